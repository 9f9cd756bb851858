package cli

import (
	"fmt"
	"strings"

	"yuyi/internal/corpus/sketch"
	"yuyi/internal/plot"
	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

var sketchCommand = plotted[workbench.CorpusSketchRequest, workbench.WordSketch]{
	command[workbench.CorpusSketchRequest, workbench.WordSketch]{
		op: workbench.CorpusSketch, render: renderSketch,
		example: "  yuyi corpus sketch wiki bank\n  yuyi corpus sketch news 打 --where date=2020 --output 打.xlsx",
	},
	drawSketch,
}

// sketchRow is one cell. Those of the word as a whole have no sense.
type sketchRow struct {
	Sense         string `json:"sense"`
	Definition    string `json:"definition"`
	Relation      string `json:"relation"`
	RelationCount int    `json:"relation_count"`
	sketch.Partner
}

func renderSketch(out *output, s workbench.WordSketch) error {
	switch out.format {
	case table.JSON:
		return out.json(s)
	case table.Aligned:
		return showSketch(out, s)
	}
	var cells []sketchRow
	for _, part := range append([]workbench.SenseSketch{{Relations: s.Relations}}, s.Senses...) {
		for _, r := range part.Relations {
			for _, p := range r.Partners {
				cells = append(cells, sketchRow{part.Sense, part.Definition, r.Name, r.Count, p})
			}
		}
	}
	return rows(out, cells)
}

func showSketch(out *output, s workbench.WordSketch) error {
	if err := showRelations(out, fmt.Sprintf("%s (%s): %d uses", s.Word, s.POS, s.Uses), s.Relations); err != nil {
		return err
	}
	for _, sense := range s.Senses {
		heading := fmt.Sprintf("\n%s %s, %d of %d uses: %s", sense.Lemma, sense.Sense, sense.Uses, s.Examined, sense.Definition)
		if err := showRelations(out, heading, sense.Relations); err != nil {
			return err
		}
	}
	made := fmt.Sprintf("corpus %s@%.12s, grammar %s, %s", s.Corpus, s.Digest, s.Grammar, s.Convention)
	if senses := s.String(); senses != "" {
		made += "; " + senses
	}
	if 0 < s.Examined && s.Examined < s.Uses {
		made += fmt.Sprintf("; senses from a sample, seed %d", s.Seed)
	}
	_, err := fmt.Fprintf(out, "\n%s\n", made)
	return err
}

func showRelations(out *output, heading string, relations []sketch.Relation) error {
	if _, err := fmt.Fprintln(out, strings.TrimSuffix(heading, ": ")); err != nil || len(relations) == 0 {
		return err
	}
	lines, err := table.NewWriter(out, out.format, out.style, "relation", "count", "partners (count, logDice)")
	if err != nil {
		return err
	}
	for _, r := range relations {
		var partners []string
		for _, p := range r.Partners {
			partners = append(partners, fmt.Sprintf("%s (%d, %.1f)", p.Word, p.Count, p.LogDice))
		}
		if err := lines.Row(r.Name, r.Count, strings.Join(partners, "  ")); err != nil {
			return err
		}
	}
	return lines.Close()
}

// drawSketch has a panel for each relation of the word, and one of partners for each sense.
func drawSketch(s workbench.WordSketch) plot.Picture {
	figure := plot.Figure{Title: fmt.Sprintf("%s (%s) in %s: logDice", s.Word, s.POS, s.Corpus)}
	bar := func(label string, p sketch.Partner) plot.Bar {
		return plot.Bar{Label: label, Values: []float64{max(p.LogDice, 0)}}
	}
	for _, r := range s.Relations {
		panel := plot.Bars{Title: r.Name}
		for _, p := range r.Partners {
			panel.Bars = append(panel.Bars, bar(p.Word, p))
		}
		figure.Charts = append(figure.Charts, panel)
	}
	for _, sense := range s.Senses {
		panel := plot.Bars{Title: fmt.Sprintf("%s %.28s", sense.Sense, sense.Definition)}
		for _, r := range sense.Relations {
			panel.Bars = append(panel.Bars, bar(r.Name+": "+r.Partners[0].Word, r.Partners[0]))
		}
		if len(panel.Bars) > 0 {
			figure.Charts = append(figure.Charts, panel)
		}
	}
	return figure
}
