package cli

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"yuyi/internal/corpus/frequency"
	"yuyi/internal/plot"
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

// mostPanels is the most senses that a trend's figure shows.
const mostPanels = 6

func drawSenseTrend(t workbench.SenseTrends) plot.Picture {
	if t.Changes != nil {
		n, remark := firstOf(len(t.Changes), mostBars, "words")
		bars := plot.Bars{Title: "Cramér's V beyond chance; * q < 0.05" + remark}
		for _, c := range t.Changes[:n] {
			if c.Q != nil && *c.Q < 0.05 {
				c.Word += " *"
			}
			bars.Bars = append(bars.Bars, plot.Bar{Label: c.Word, Values: []float64{math.Round(100*c.Change) / 100}})
		}
		return plot.Figure{Title: "Change of senses in " + t.Corpus + ", by " + t.By, Charts: []plot.Chart{bars}}
	}
	var groups []workbench.ShareGroup
	for _, s := range t.Series {
		groups = append(groups, s.Groups...)
	}
	axis, at := trendAxis(t, groups)
	senses := trendSenses(t)
	n, remark := firstOf(len(senses), mostPanels, "senses")
	figure := plot.Figure{Title: fmt.Sprintf("Senses of %s in %s%s%s", t.Word, t.Corpus, basisNote(groups), remark)}
	if t.Inside != nil {
		figure.Title = fmt.Sprintf("Positions of %s in the words of %s", t.Word, t.Corpus)
	}
	for _, name := range senses[:n] {
		chart := axis
		chart.Title = senseLabel(t.Word, name)
		if name.Lemma != "" {
			chart.Title = name.Sense + " " + chart.Title
		}
		for _, series := range t.Series {
			line := plot.Line{Name: series.Within}
			for _, s := range series.Senses {
				if s.Sense == name.Sense {
					line.Estimates = append(line.Estimates, plot.Estimate{At: at[s.Group], Value: 100 * s.Share, Low: 100 * s.Low, High: 100 * s.High})
				}
			}
			chart.Lines = append(chart.Lines, line)
		}
		figure.Charts = append(figure.Charts, chart)
	}
	return figure
}

// trendAxis spaces the groups by their times if they have them, and else evenly. All panels share its scale.
func trendAxis(t workbench.SenseTrends, groups []workbench.ShareGroup) (axis plot.Lines, at map[string]float64) {
	axis, at = plot.Lines{X: t.By, Y: "% of uses, with 95% interval"}, map[string]float64{}
	timed := true
	for i, group := range t.Order {
		moment, ok := frequency.Moment(group)
		at[group], timed = moment, timed && ok && (i == 0 || moment > at[t.Order[i-1]])
	}
	for i, group := range t.Order {
		if !timed {
			at[group] = float64(i)
		}
		label := group
		if slices.ContainsFunc(groups, func(g workbench.ShareGroup) bool { return g.Group == group && g.Unfamiliar }) {
			label, axis.X = group+"*", t.By+" (* unlike the text that the tagger knows)"
		}
		axis.Moments = append(axis.Moments, plot.Moment{Label: label, At: at[group]})
	}
	for _, series := range t.Series {
		for _, s := range series.Senses {
			axis.Top = max(axis.Top, 100*min(s.High, 1.5*s.Share))
		}
	}
	return axis, at
}

// trendSenses lists the senses by the highest share that they reach.
func trendSenses(t workbench.SenseTrends) (senses []workbench.SenseName) {
	var all []workbench.SenseShare
	for _, series := range t.Series {
		all = append(all, series.Senses...)
	}
	slices.SortStableFunc(all, func(a, b workbench.SenseShare) int { return cmp.Compare(b.Share, a.Share) })
	for _, s := range all {
		if s.Share >= leastShown && !slices.Contains(senses, s.SenseName) {
			senses = append(senses, s.SenseName)
		}
	}
	return senses
}
