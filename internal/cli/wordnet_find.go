package cli

import (
	"slices"
	"strings"

	"yuyi/internal/retrieve"
	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

var wordnetFindCommand = command[workbench.WordnetFindRequest, workbench.FoundSenses]{
	op: workbench.WordnetFind, render: renderFoundSenses,
	example: `  yuyi wordnet find 'phobia$' --in lemma --limit 0
  yuyi wordnet find '\briver\b.*\bsea\b' --in definition --pos noun
  yuyi wordnet find '^打.$' --in lemma
  yuyi wordnet find --like "fear of open places"
  yuyi wordnet find --like 幫人看病的人 --wordnet all`,
}

func renderFoundSenses(out *output, result workbench.FoundSenses) error {
	switch {
	case out.format == table.JSON:
		return out.json(result)
	case out.format != table.Aligned:
		return rows(out, result.Senses)
	case len(result.Senses) == 0:
		return nil
	}
	// A terminal has room only for the columns that tell something.
	columns, skip := []string{"wordnet", "field", "id", "words", "text"}, 1
	if slices.ContainsFunc(result.Senses, func(s workbench.FoundSense) bool { return s.Wordnet != result.Senses[0].Wordnet }) {
		skip = 0
	}
	if result.Model != "" {
		columns[1], columns[4] = "score", "definition"
	}
	w, err := table.NewWriter(out, out.format, out.style, columns[skip:]...)
	if err != nil {
		return err
	}
	for _, s := range result.Senses {
		cells := []any{s.Wordnet, string(s.Field), s.ID, s.Lemma, s.Text}
		if s.Score != nil {
			cells[1], cells[3] = *s.Score, strings.Join(append([]string{s.Lemma}, s.Synonyms[:min(len(s.Synonyms), 2)]...), ", ")
		}
		if s.Field == retrieve.Lemma || s.Score != nil || s.Text == s.Definition {
			cells[4] = definitionLine(s.SenseSummary)
		}
		if err := w.Row(cells[skip:]...); err != nil {
			return err
		}
	}
	return w.Close()
}
