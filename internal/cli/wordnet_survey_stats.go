package cli

import (
	"cmp"
	"fmt"
	"reflect"

	"yuyi/internal/ops"
	"yuyi/internal/plot"
	"yuyi/internal/table"
	"yuyi/internal/wordnet/stats"
	"yuyi/internal/workbench"
)

// statsTable is one of the tables of wordnet stats.
type statsTable struct {
	name, heading string
	write         func(*output) error
	long          []statsCell
}

// statsCell is one number of a table, so that one file of rows can hold them all.
type statsCell struct {
	Table   string `json:"table"`
	Item    string `json:"item"`
	Measure string `json:"measure"`
	Value   any    `json:"value"`
}

// tabulate takes the first field of each row to name it, if keyed.
func tabulate[T any](name, heading string, keyed bool, list []T) statsTable {
	t := statsTable{name: name, heading: heading, write: func(out *output) error { return rows(out, list) }}
	for _, row := range list {
		fields, item := ops.Fields(&row), "all"
		if keyed {
			item, fields = fmt.Sprint(fields[0].Value), fields[1:]
		}
		for _, f := range fields {
			if v := reflect.Indirect(f.Value); v.IsValid() {
				t.long = append(t.long, statsCell{name, item, f.Name, v.Interface()})
			}
		}
	}
	return t
}

func renderStats(out *output, s workbench.Statistics) error {
	if s.Table == "" && out.isJSON() {
		return out.json(s)
	}
	var fits []stats.Fit
	if s.Fit != nil {
		fits = append(fits, *s.Fit)
	}
	var long []statsCell
	for i, t := range []statsTable{
		tabulate("pos", statsTitle(s), true, s.POS),
		tabulate("relations", "Relations", true, s.Relations),
		tabulate("senses", "Senses per "+statsUnit(s), true, s.Senses),
		tabulate("fit", "Zipf's law: words ∝ senses^-exponent (maximum likelihood); senses ∝ rank^-rank_exponent (least squares)", false, fits),
		tabulate("words", "The most polysemous "+statsUnit(s)+"s", true, s.Words),
	} {
		switch long = append(long, t.long...); {
		case t.name == s.Table:
			return t.write(out)
		case s.Table == "" && out.format == table.Aligned && t.long != nil:
			_, err := fmt.Fprintln(out, "\n"[:min(i, 1)]+table.Printable(t.heading))
			if err = cmp.Or(err, t.write(out)); err != nil {
				return err
			}
		}
	}
	if out.format == table.Aligned {
		return nil
	}
	return rows(out, long)
}

func statsTitle(s workbench.Statistics) string {
	if s.Title == "" {
		return s.Wordnet
	}
	return s.Title + " (" + s.Wordnet + ")"
}

func statsUnit(s workbench.Statistics) string {
	if s.Only == "other" {
		return "other word"
	}
	return cmp.Or(s.Only, "word")
}

func drawStats(s workbench.Statistics) plot.Picture {
	pos := plot.Bars{Title: "Parts of speech", Series: []string{"words", "senses", "synsets"}}
	for _, c := range s.POS[:len(s.POS)-1] { // the last is their total
		pos.Bars = append(pos.Bars, plot.Bar{Label: c.POS, Values: []float64{float64(c.Words), float64(c.Senses), float64(c.Synsets)}})
	}
	relations := plot.Bars{Title: "Links of each type"}
	for _, r := range s.Relations {
		relations.Bars = append(relations.Bars, plot.Bar{Label: r.Type, Values: []float64{float64(r.Links)}})
	}
	words := plot.Bars{Title: "The most polysemous " + statsUnit(s) + "s, by senses"}
	for _, w := range s.Words {
		words.Bars = append(words.Bars, plot.Bar{Label: w.Word, Values: []float64{float64(w.Senses)}})
	}
	figure := plot.Figure{Title: statsTitle(s)}
	add := func(name string, size int, charts ...plot.Chart) {
		if size > 0 && (s.Table == "" || s.Table == name) {
			figure.Charts = append(figure.Charts, charts...)
		}
	}
	if s.Table == "fit" {
		s.Table = "senses"
	}
	add("senses", len(s.Senses), drawZipf(s)...)
	add("pos", len(pos.Bars), pos)
	add("words", len(words.Bars), words)
	add("relations", len(relations.Bars), relations)
	return figure
}

func drawZipf(s workbench.Statistics) []plot.Chart {
	log := func(label string) plot.Axis { return plot.Axis{Label: label, Log: true} }
	unit := statsUnit(s)
	counted, ranked, rank := plot.Series{Name: "observed"}, plot.Series{Name: "first and last rank of each tie"}, 0
	for i := range s.Senses {
		f := s.Senses[len(s.Senses)-1-i]
		senses := float64(f.Senses)
		counted.Points = append(counted.Points, plot.Point{X: senses, Y: float64(f.Words)})
		ranked.Points = append(ranked.Points, plot.Point{X: float64(rank + 1), Y: senses}, plot.Point{X: float64(rank + f.Words), Y: senses})
		rank += f.Words
	}
	byCount := plot.Scatter{Title: "Senses per " + unit, X: log("senses"), Y: log(unit + "s"), Series: []plot.Series{counted}}
	byRank := plot.Scatter{Title: "Senses by rank", X: log("rank of the " + unit), Y: log("senses"), Series: []plot.Series{ranked}}
	if f := s.Fit; f != nil {
		most := s.Senses[len(s.Senses)-1].Senses
		byCount.Series = append(byCount.Series, plot.Series{
			Name: fmt.Sprintf("maximum likelihood: exponent %.2f, KS %.3f", f.Exponent, f.KS), Line: true,
			Points: []plot.Point{{X: 1, Y: f.Expected(1)}, {X: float64(most), Y: f.Expected(most)}},
		})
		byRank.Series = append(byRank.Series, plot.Series{
			Name: fmt.Sprintf("least squares: exponent %.2f, R² %.2f", f.RankExponent, f.RankR2), Line: true,
			Points: []plot.Point{{X: 1, Y: f.AtRank(1)}, {X: float64(rank), Y: f.AtRank(rank)}},
		})
	}
	return []plot.Chart{byCount, byRank}
}
