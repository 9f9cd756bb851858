package cli

import (
	"fmt"
	"math"
	"slices"

	"yuyi/internal/figure"
	"yuyi/internal/plot"
	"yuyi/internal/probe"
	"yuyi/internal/workbench"
)

// shareBar has an estimate with its interval, and then values that have none.
func shareBar(label string, value, low, high float64, others ...float64) plot.Bar {
	bar := plot.Bar{Label: label, Values: append([]float64{value}, others...), Ranges: []plot.Range{{Low: low, High: high}}}
	for i, v := range bar.Values {
		if bar.Values[i] = math.Round(v*1000) / 1000; i > 0 {
			bar.Ranges = append(bar.Ranges, plot.Range{Low: v, High: v})
		}
	}
	return bar
}

func drawPairs(r workbench.PairsResult) plot.Picture {
	drawn := plot.Figure{Title: "Minimal pairs: " + figure.ShortModel(r.Model)}
	bar := func(label string, a probe.PairScore) plot.Bar { return shareBar(label, a.Accuracy, a.Low, a.High) }
	chance := shareBar("(chance)", 0.5, 0.5, 0.5)
	overview := plot.Bars{Title: "Accuracy, with 95% intervals", Bars: []plot.Bar{bar("(all)", r.PairScore), chance}}
	for _, p := range r.Phenomena {
		overview.Bars = append(overview.Bars, bar(p.Phenomenon, p.PairScore))
		panel := plot.Bars{Title: p.Phenomenon, Bars: []plot.Bar{chance}}
		for _, q := range r.Paradigms {
			if q.Phenomenon == p.Phenomenon {
				panel.Bars = append(panel.Bars, bar(q.Paradigm, q.PairScore))
			}
		}
		if r.By == "paradigm" {
			drawn.Charts = append(drawn.Charts, panel)
		}
	}
	drawn.Charts = slices.Insert(drawn.Charts, 0, plot.Chart(overview))
	return drawn
}

func drawFacts(r workbench.FactsResult) plot.Picture {
	panel := func(title string, s probe.FactSummary) plot.Chart {
		bar := func(label string, p probe.FactScore) plot.Bar {
			return shareBar(label, p.P1, p.Low, p.High, p.Majority)
		}
		bars := plot.Bars{Title: title, Series: []string{"model, with a 95% interval", "commonest object"}, Bars: []plot.Bar{bar("(mean)", s.FactScore)}}
		for _, relation := range s.Relations {
			bars.Bars = append(bars.Bars, bar(relation.Relation+" "+relation.Label, relation.FactScore))
		}
		return bars
	}
	drawn := plot.Figure{Title: fmt.Sprintf("Facts of %s: %s", r.Set, figure.ShortModel(r.Model)), Charts: []plot.Chart{panel("P@1", r.FactSummary)}}
	if r.Unfiltered != nil {
		drawn.Charts = []plot.Chart{panel("P@1", *r.Unfiltered), panel("P@1 after UHN", r.FactSummary)}
	}
	return drawn
}

func drawPromptGains(r workbench.PromptsResult) plot.Picture {
	bar := func(label string, c probe.Comparison) plot.Bar {
		return plot.Bar{Label: label, Values: shareBar(label, c.Manual, 0, 0, c.Weighted, c.Majority).Values}
	}
	bars := plot.Bars{Title: "P@1 on the test facts", Series: []string{"manual", "chosen and weighted", "commonest object"}, Bars: []plot.Bar{bar("(mean)", r.Comparison)}}
	for _, g := range r.Relations {
		bars.Bars = append(bars.Bars, bar(g.Relation, g.Comparison))
	}
	return plot.Figure{Title: fmt.Sprintf("Templates for %s: %s", r.Set, figure.ShortModel(r.Model)), Charts: []plot.Chart{bars}}
}

// drawFairness has the tokenisers side by side on one scale, in the first one's order of languages.
func drawFairness(r workbench.FairnessResult) plot.Picture {
	var bars plot.Bars
	bars.Title = "Tokens for the same text, beside " + r.Reference
	for i, p := range r.Premiums {
		if i == 0 || p.Tokenizer != r.Premiums[i-1].Tokenizer {
			bars.Series = append(bars.Series, p.Tokenizer)
		}
		at := slices.IndexFunc(bars.Bars, func(b plot.Bar) bool { return b.Label == p.Language })
		if at < 0 {
			at, bars.Bars = len(bars.Bars), append(bars.Bars, plot.Bar{Label: p.Language})
		}
		bars.Bars[at].Values = append(bars.Bars[at].Values, math.Round(p.Premium*100)/100)
	}
	return plot.Figure{Title: "Token premiums", Charts: []plot.Chart{bars}}
}
