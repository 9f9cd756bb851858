package cli

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

func wordnetCommands() []face {
	return []face{
		command[workbench.WordnetAddRequest, workbench.InstalledWordnet]{
			op: workbench.WordnetAdd, render: oneRow[workbench.InstalledWordnet],
			example: `  yuyi wordnet add cwn
  yuyi wordnet add ~/WordNet-3.1/dict --id pwn31
  yuyi wordnet add CwnWeb --id mine --counts counts.csv`,
		},
		command[struct{}, []workbench.InstalledWordnet]{op: workbench.WordnetList, render: rows[workbench.InstalledWordnet]},
		command[workbench.WordnetRemoveRequest, workbench.RemovedWordnet]{op: workbench.WordnetRemove, render: oneRow[workbench.RemovedWordnet]},
		brief{command[workbench.WordnetShowRequest, workbench.WordSenses]{
			op: workbench.WordnetShow, render: renderWordSenses,
			example: `  yuyi wordnet show bank
  yuyi wordnet show "gave up"
  yuyi wordnet show 打 --output 打.xlsx
  yuyi wordnet show bank%1:17:01:: --format json
  yuyi wordnet show dog.n.01
  yuyi wordnet show i46360 --wordnet all`,
		}},
		wordnetFindCommand,
	}
}

// brief is a command so short that one collection of garbage would be an eighth of its time.
type brief struct{ face }

func (b brief) cobra(w *workbench.Workbench) *cobra.Command {
	cmd := b.face.cobra(w)
	cmd.PreRun = func(*cobra.Command, []string) { debug.SetGCPercent(300) }
	return cmd
}

func renderWordSenses(out *output, result workbench.WordSenses) error {
	if out.isJSON() {
		return out.json(result)
	}
	if out.format == table.Aligned {
		entries := make([]string, len(result.Senses))
		for i, sense := range result.Senses {
			entries[i] = dictionaryEntry(sense, result.Wordnet != sense.Wordnet, out.style)
		}
		_, err := io.WriteString(out, strings.Join(entries, "\n"))
		return err
	}
	w, err := table.NewWriter(out, out.format, out.style,
		"id", "lemma", "pos", "rank", "count", "zhuyin", "definition", "examples", "synset", "relations",
		"facets", "translations", "name", "ili", "wordnet", "definition_from")
	if err != nil {
		return err
	}
	// Examples have commas of their own.
	cell := func(items []string) string { return strings.Join(items, " | ") }
	for _, s := range result.Senses {
		var facets []string
		for _, f := range s.Facets {
			facets = append(facets, shownFacetLine(f))
		}
		if err := w.Row(s.ID, s.Lemma, s.POS, s.Rank, s.Count, s.Zhuyin, s.Definition, cell(s.Examples), s.Synset, cell(senseRelationLines(s)),
			cell(facets), cell(translationLines(s)), s.Name, s.ILI, s.Wordnet, s.DefinitionFrom); err != nil {
			return err
		}
	}
	return w.Close()
}

func dictionaryEntry(s workbench.ShownSense, withWordnet bool, style table.Style) string {
	head := []string{s.Lemma, s.Zhuyin, s.POS, s.ID, s.Name}
	if s.Count > 0 {
		head = append(head, fmt.Sprintf("count %d", s.Count))
	}
	if s.Edited != "" {
		head = append(head, "("+s.Edited+")")
	}
	if s.DraftedBy != "" {
		head = append(head, "(model-written: "+s.DraftedBy+")")
	}
	if withWordnet {
		head = append(head, "in "+s.Wordnet)
	}
	title := table.Printable(strings.Join(slices.DeleteFunc(head, func(s string) bool { return s == "" }), "  "))
	if style.Bold {
		title = "\x1b[1m" + title + "\x1b[0m"
	}
	lines := []string{title}
	add := func(depth int, paragraphs ...string) {
		indent := strings.Repeat("    ", depth)
		for _, paragraph := range paragraphs {
			for _, line := range table.Wrap(table.Printable(paragraph), cmp.Or(style.Width, math.MaxInt)-len(indent)) {
				if line != "" {
					lines = append(lines, indent+line)
				}
			}
		}
	}
	add(1, definitionLine(s.SenseSummary))
	add(1, quoted(s.Examples)...)
	for _, f := range s.Facets {
		add(1, "facet "+shownFacetLine(f))
		add(2, append(quoted(f.Examples), relationLines(f.Relations)...)...)
	}
	add(1, append(senseRelationLines(s), translationLines(s)...)...)
	if len(s.FormerIDs) > 0 {
		add(1, "merged from: "+strings.Join(s.FormerIDs, ", "))
	}
	return strings.Join(lines, "\n") + "\n"
}

func definitionLine(s workbench.SenseSummary) string {
	if s.DefinitionFrom != "" {
		return s.Definition + " (borrowed from " + s.DefinitionFrom + ")"
	}
	return s.Definition
}

func quoted(examples []string) (lines []string) {
	for _, example := range examples {
		lines = append(lines, `"`+example+`"`)
	}
	return lines
}

func shownFacetLine(f workbench.ShownFacet) string {
	if f.Added {
		return f.ID + " (added): " + f.Definition
	}
	return f.ID + ": " + f.Definition
}

func translationLines(s workbench.ShownSense) (lines []string) {
	for _, t := range s.Translations {
		lines = append(lines, fmt.Sprintf("in %s (%s): %s", t.Wordnet, t.Lang, strings.Join(t.Words, ", ")))
	}
	return lines
}

// senseRelationLines puts the other words of a sense's synset first.
func senseRelationLines(s workbench.ShownSense) []string {
	var synonyms []workbench.ShownRelation
	for _, lemma := range s.Synonyms {
		r := workbench.ShownRelation{Type: "synonym", Lemma: lemma, Origin: "stated"}
		if s.SynsetInferred {
			r.Origin = "inferred"
		}
		if !slices.ContainsFunc(s.Relations, func(own workbench.ShownRelation) bool { return own.Type == r.Type && own.Lemma == lemma }) {
			synonyms = append(synonyms, r)
		}
	}
	return relationLines(append(synonyms, s.Relations...))
}

// relationLines gives "hypernym: slope, incline" for each type and origin of relation.
func relationLines(relations []workbench.ShownRelation) (lines []string) {
	targets := map[string][]string{}
	for _, r := range relations {
		label, name := r.Type, cmp.Or(r.Lemma, r.ID)
		if r.Origin != "stated" {
			label += " (" + r.Origin + ")"
		}
		if r.Missing {
			name += " (missing)"
		}
		if targets[label] == nil {
			lines = append(lines, label)
		}
		if !slices.Contains(targets[label], name) {
			targets[label] = append(targets[label], name)
		}
	}
	for i, label := range lines {
		lines[i] += ": " + strings.Join(targets[label], ", ")
	}
	return lines
}
