package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"yuyi/internal/corpus/frequency"
	"yuyi/internal/corpus/frequency/keyness"
	"yuyi/internal/plot"
	"yuyi/internal/workbench"
)

// The most that a figure shows. It says so if there is more.
const (
	mostBars  = 40
	mostLines = 8
)

// firstOf is n or, if that is too many, most with a remark for a title.
func firstOf(n, most int, what string) (int, string) {
	if n <= most {
		return n, ""
	}
	return most, fmt.Sprintf(" (first %d %s)", most, what)
}

func itemLabel(list *frequency.List, i int) string { return strings.Join(list.Item(i), " / ") }

func groupLabel(labels []string) string {
	shown := make([]string, len(labels))
	for i, label := range labels {
		shown[i] = cmp.Or(label, workbench.NoValue)
	}
	return strings.Join(shown, ", ")
}

func drawFrequencies(f workbench.Frequencies) plot.Picture {
	figure := plot.Figure{Title: "Frequencies in " + nameCounted(f.Counted, false)}
	if f.By == nil {
		n, remark := firstOf(f.Items.Len(), mostBars, "items")
		bars := plot.Bars{Title: "Count of each " + strings.Join(f.Attributes, " / ") + remark}
		for i := range n {
			bars.Bars = append(bars.Bars, plot.Bar{Label: itemLabel(f.Items, i), Values: []float64{float64(f.Items.Counts[i])}})
		}
		figure.Charts = []plot.Chart{bars}
		return figure
	}
	items, remark := firstOf(f.Items.Len(), mostLines, "items")
	figure.Title += remark
	for criterion := range slices.Backward(f.By) {
		if t, ok := newTimeline(&f, criterion); ok {
			figure.Charts = t.charts(items)
			return figure
		}
	}
	groups, remark := firstOf(len(f.Groups), mostBars, "groups")
	for item := range items {
		bars := plot.Bars{Title: itemLabel(f.Items, item) + ", per million" + remark}
		for group := range groups {
			bars.Bars = append(bars.Bars, plot.Bar{Label: groupLabel(f.Groups[group].Labels), Values: []float64{f.In(item, group).PerMillion}})
		}
		figure.Charts = append(figure.Charts, bars)
	}
	return figure
}

// timeline is the groups of a result, arranged along one criterion that is a time or a number.
type timeline struct {
	*workbench.Frequencies
	axis   plot.Lines
	at     map[int]float64  // by group
	series []string         // the other criteria's labels
	groups map[string][]int // of each series, in order of time
}

func newTimeline(f *workbench.Frequencies, criterion int) (t timeline, ok bool) {
	t = timeline{Frequencies: f, axis: plot.Lines{X: f.By[criterion], Y: "per million, with 95% interval"}, at: map[int]float64{}, groups: map[string][]int{}}
	var dated []int
	for group, g := range f.Groups {
		label := g.Labels[criterion]
		if label == "" {
			t.axis.X = f.By[criterion] + " (text with none is left out)"
			continue
		}
		if t.at[group], ok = frequency.Moment(label); !ok {
			return t, false
		}
		dated = append(dated, group)
	}
	slices.SortStableFunc(dated, func(a, b int) int { return cmp.Compare(t.at[a], t.at[b]) })
	for _, group := range dated {
		labels := f.Groups[group].Labels
		t.axis.Moments = append(t.axis.Moments, plot.Moment{Label: labels[criterion], At: t.at[group]})
		series := groupLabel(slices.Concat(labels[:criterion], labels[criterion+1:]))
		if t.groups[series] == nil {
			t.series = append(t.series, series)
		}
		t.groups[series] = append(t.groups[series], group)
	}
	slices.Sort(t.series)
	t.axis.Moments = slices.Compact(t.axis.Moments)
	return t, len(t.axis.Moments) > 1
}

// charts is one chart with a line for each item or, if there are other criteria, one for each item.
func (t timeline) charts(items int) (charts []plot.Chart) {
	chart := t.axis
	for item := range items {
		if len(t.By) == 1 {
			chart.Lines = append(chart.Lines, t.line(itemLabel(t.Items, item), item, t.groups[""]))
			continue
		}
		n, remark := firstOf(len(t.series), mostLines, "groups")
		chart.Title, chart.Lines = itemLabel(t.Items, item)+remark, nil
		for _, series := range t.series[:n] {
			chart.Lines = append(chart.Lines, t.line(series, item, t.groups[series]))
		}
		charts = append(charts, chart)
	}
	if charts == nil {
		chart.Title = "By " + t.By[0]
		charts = []plot.Chart{chart}
	}
	return charts
}

func (t timeline) line(name string, item int, groups []int) plot.Line {
	line := plot.Line{Name: name}
	for _, group := range groups {
		rate := t.In(item, group)
		line.Estimates = append(line.Estimates, plot.Estimate{At: t.at[group], Value: rate.PerMillion, Low: rate.Low, High: rate.High})
	}
	return line
}

func drawKeywords(k workbench.Keywords) plot.Picture {
	focus, reference := nameCounted(k.Focus, false), nameCounted(k.Reference, false)
	n, remark := firstOf(k.Items.Len(), mostBars, "items")
	title, score := "Keywords of ", keyness.Named(k.Measure, k.Smoothing)
	scores := plot.Bars{Title: "Keyness: " + strings.ReplaceAll(k.Measure, "-r", " r")}
	if k.Measure == "simple-maths" {
		scores.Title = "Keyness: simple maths, adding " + strconv.FormatFloat(k.Smoothing, 'f', -1, 64)
	}
	if k.Negative {
		title, scores.Title = "Negative keywords of ", scores.Title+", of the reference"
	}
	rates := plot.Bars{Title: "Per million", Series: []string{focus, reference}}
	for i := range n {
		key, label := k.Contrast(i), itemLabel(k.Items, i)
		rates.Bars = append(rates.Bars, plot.Bar{Label: label, Values: []float64{
			frequency.PerMillion(key.Count, key.Tokens), frequency.PerMillion(key.ReferenceCount, key.ReferenceTokens),
		}})
		if k.Negative {
			key = key.Reversed()
		}
		scores.Bars = append(scores.Bars, plot.Bar{Label: label, Values: []float64{score(key)}})
	}
	return plot.Figure{Title: title + focus + " against " + reference + remark, Charts: []plot.Chart{scores, rates}}
}
