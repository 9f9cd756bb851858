package cli

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

func wordnetCommands() []face {
	return []face{
		command[workbench.WordnetAddRequest, workbench.InstalledWordnet]{
			op: workbench.WordnetAdd, render: record[workbench.InstalledWordnet],
			example: `  yuyi wordnet add cwn
  yuyi wordnet add ~/WordNet-3.1/dict --id pwn31
  yuyi wordnet add CwnWeb --id mine --counts counts.csv`,
		},
		command[struct{}, []workbench.InstalledWordnet]{op: workbench.WordnetList, render: rows[workbench.InstalledWordnet]},
		command[workbench.WordnetRemoveRequest, workbench.RemovedWordnet]{op: workbench.WordnetRemove, render: record[workbench.RemovedWordnet]},
		command[workbench.WordnetShowRequest, workbench.WordSenses]{
			op: workbench.WordnetShow, render: renderWordSenses,
			example: `  yuyi wordnet show bank
  yuyi wordnet show "gave up"
  yuyi wordnet show 打 --output 打.xlsx
  yuyi wordnet show bank%1:17:01:: --format json`,
		},
	}
}

func renderWordSenses(out *output, result workbench.WordSenses) error {
	if out.isJSON() {
		return out.json(result)
	}
	if out.format == table.Aligned {
		entries := make([]string, len(result.Senses))
		for i, sense := range result.Senses {
			entries[i] = dictionaryEntry(sense, out.style)
		}
		_, err := io.WriteString(out, strings.Join(entries, "\n"))
		return err
	}
	w, err := table.NewWriter(out, out.format, out.style,
		"id", "lemma", "pos", "rank", "count", "zhuyin", "definition", "examples", "synset", "relations")
	if err != nil {
		return err
	}
	for _, s := range result.Senses {
		// Examples have commas of their own.
		examples, relations := strings.Join(s.Examples, " | "), strings.Join(relationLines(s), " | ")
		if err := w.Row(s.ID, s.Lemma, s.POS, s.Rank, s.Count, s.Zhuyin, s.Definition, examples, s.Synset, relations); err != nil {
			return err
		}
	}
	return w.Close()
}

func dictionaryEntry(s workbench.ShownSense, style table.Style) string {
	const indent = "    "
	head := []string{s.Lemma, s.Zhuyin, s.POS, s.ID}
	if s.Count > 0 {
		head = append(head, fmt.Sprintf("count %d", s.Count))
	}
	entry := table.Printable(strings.Join(slices.DeleteFunc(head, func(s string) bool { return s == "" }), "  "))
	if style.Bold {
		entry = "\x1b[1m" + entry + "\x1b[0m"
	}
	paragraphs := []string{s.Definition}
	for _, example := range s.Examples {
		paragraphs = append(paragraphs, `"`+example+`"`)
	}
	lines := []string{entry}
	for _, paragraph := range append(paragraphs, relationLines(s)...) {
		lines = append(lines, table.Wrap(table.Printable(paragraph), cmp.Or(style.Width, math.MaxInt)-len(indent))...)
	}
	return strings.Join(lines, "\n"+indent) + "\n"
}

// relationLines gives "hypernym: slope, incline" for each type of relation.
func relationLines(s workbench.ShownSense) (lines []string) {
	types, targets := []string{"synonym"}, map[string][]string{"synonym": slices.Clone(s.Synonyms)}
	for _, r := range s.Relations {
		if !slices.Contains(types, r.Type) {
			types = append(types, r.Type)
		}
		name := cmp.Or(r.Lemma, r.ID)
		if r.Missing {
			name += " (missing)"
		}
		if !slices.Contains(targets[r.Type], name) {
			targets[r.Type] = append(targets[r.Type], name)
		}
	}
	for _, t := range types {
		if len(targets[t]) > 0 {
			lines = append(lines, t+": "+strings.Join(targets[t], ", "))
		}
	}
	return lines
}
