package cli

import (
	"fmt"
	"math"
	"strings"

	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

func renderTrend(out *output, t workbench.SenseTrends) error {
	switch {
	case out.format == table.JSON:
		return out.json(t)
	case out.format == table.Aligned:
		return showTrend(&report{output: out}, t)
	case t.Inside != nil:
		return rows(out, t.Inside.Productivity)
	case t.Changes != nil:
		return rows(out, t.Changes)
	}
	var all []shareRow
	for _, s := range t.Series {
		all = append(all, shareRows(s.Within, s.ShareTable)...)
	}
	return rows(out, all)
}

func showTrend(r *report, t workbench.SenseTrends) error {
	for i, s := range t.Series {
		title := t.Word + " by " + t.By
		if t.Hold != "" {
			title += ", with " + t.Hold + " held at " + s.Within
		}
		if i > 0 {
			r.printf("")
		}
		r.shares(title, t.Word, s.ShareTable)
	}
	if t.Firsts != nil {
		r.firsts(t.Firsts)
	}
	if t.Inside != nil {
		r.inside(t.Inside, t.Order)
	}
	var changes [][]any
	for _, c := range t.Changes {
		changes = append(changes, []any{c.Word, c.Uses, c.Change, probability(c.P), probability(c.Q), string(c.Basis), c.Sense,
			fmt.Sprintf("%s %.0f%% → %s %.0f%%", c.From, 100*c.FromShare, c.To, 100*c.ToShare), c.Definition})
	}
	r.table([]string{"word", "uses", "change", "p", "q", "basis", "sense", "moved most", "definition"}, changes)
	return r.end(t.ShareProvenance)
}

func (r *report) firsts(firsts []workbench.SenseFirst) {
	var cells [][]any
	for _, f := range firsts {
		head := []any{f.Sense, f.Established, f.First}
		for _, e := range f.Candidates {
			sure := fmt.Sprintf("%.2f", e.P)
			if e.Labelled {
				sure = "label"
			}
			cells, head = append(cells, append(head, e.Group, e.Start, sure, e.String())), []any{nil, nil, nil}
		}
	}
	r.section("Senses in the order in which they are established (three sure uses), with candidates for the first")
	r.table([]string{"sense", "established", "first", "group", "start", "p", "candidate"}, cells)
}

func (r *report) inside(inside *workbench.InsideWords, groups []string) {
	var cells [][]any
	for _, p := range inside.Productivity {
		var rarefied any
		if p.Rarefied != nil {
			rarefied = fmt.Sprintf("%.1f", *p.Rarefied)
		}
		if p.Position != "alone" && p.Tokens > 0 {
			cells = append(cells, []any{p.Position, p.Group, p.Tokens, int(math.Round(p.PerMillion)), p.Types, p.NewTypes, p.Hapaxes, p.P, rarefied, strings.Join(p.Commonest, " ")})
		}
	}
	r.section("Productivity")
	r.table([]string{"position", "group", "tokens", "per million", "types", "new", "hapaxes", "hapaxes/tokens", "types in 100", "commonest"}, cells)
	cells = nil
	for _, t := range inside.Types {
		row := []any{t.Word, t.Position, t.Count}
		for _, n := range t.Counts {
			row = append(row, n)
		}
		cells = append(cells, row)
	}
	r.section("Types")
	r.table(append([]string{"word", "position", "count"}, groups...), cells)
}
