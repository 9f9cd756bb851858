// Package figure draws the results of operations, for --plot and for the web pages alike.
// Each bar and point says what it stands for, so that a page can make it a link.
package figure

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

// Count is what a bar or a point of Frequencies or Keywords stands for.
type Count struct {
	Item      []string
	Group     []string // a label for each criterion, if there are groups
	Reference bool     // it was counted in the reference
}

// The most that a figure shows. It says so if there is more.
const (
	MostBars  = 40
	mostLines = 8
)

// FirstOf is n or, if that is too many, most with a remark for a title.
func FirstOf(n, most int, what string) (int, string) {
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

// Frequencies has bars for items or groups, or lines if the groups are times.
func Frequencies(f workbench.Frequencies) plot.Picture {
	figure := plot.Figure{Title: "Frequencies in " + NameCounted(f.Counted, false)}
	if f.By == nil {
		n, remark := FirstOf(f.Items.Len(), MostBars, "items")
		bars := plot.Bars{Title: "Count of each " + strings.Join(f.Attributes, " / ") + remark}
		for i := range n {
			bars.Bars = append(bars.Bars, plot.Bar{Label: itemLabel(f.Items, i), Values: []float64{float64(f.Items.Counts[i])}, Of: []any{Count{Item: f.Items.Item(i)}}})
		}
		figure.Charts = []plot.Chart{bars}
		return figure
	}
	items, remark := FirstOf(f.Items.Len(), mostLines, "items")
	figure.Title += remark
	for criterion := range slices.Backward(f.By) {
		if t, ok := newTimeline(&f, criterion); ok {
			figure.Charts = t.charts(items)
			return figure
		}
	}
	groups, remark := FirstOf(len(f.Groups), MostBars, "groups")
	for item := range items {
		bars := plot.Bars{Title: itemLabel(f.Items, item) + ", per million" + remark}
		for group := range groups {
			bars.Bars = append(bars.Bars, plot.Bar{
				Label: groupLabel(f.Groups[group].Labels), Values: []float64{f.In(item, group).PerMillion},
				Of: []any{Count{Item: f.Items.Item(item), Group: f.Groups[group].Labels}},
			})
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
		n, remark := FirstOf(len(t.series), mostLines, "groups")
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
		line.Estimates = append(line.Estimates, plot.Estimate{
			At: t.at[group], Value: rate.PerMillion, Low: rate.Low, High: rate.High, Of: Count{Item: t.Items.Item(item), Group: t.Groups[group].Labels},
		})
	}
	return line
}

// Keywords has the scores beside the rates on both sides.
func Keywords(k workbench.Keywords) plot.Picture {
	focus, reference := NameCounted(k.Focus, false), NameCounted(k.Reference, false)
	n, remark := FirstOf(k.Items.Len(), MostBars, "items")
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
		sides := []any{Count{Item: k.Items.Item(i)}, Count{Item: k.Items.Item(i), Reference: true}}
		rates.Bars = append(rates.Bars, plot.Bar{Label: label, Of: sides, Values: []float64{
			frequency.PerMillion(key.Count, key.Tokens), frequency.PerMillion(key.ReferenceCount, key.ReferenceTokens),
		}})
		if k.Negative {
			key, sides = key.Reversed(), sides[1:]
		}
		scores.Bars = append(scores.Bars, plot.Bar{Label: label, Values: []float64{score(key)}, Of: sides})
	}
	return plot.Figure{Title: title + focus + " against " + reference + remark, Charts: []plot.Chart{scores, rates}}
}

// NameCounted names the corpora, and the part of them that was counted.
func NameCounted(c workbench.Counted, digests bool) string {
	var names []string
	for _, name := range c.Corpora {
		if !digests {
			name, _, _ = strings.Cut(name, "@")
		}
		names = append(names, name)
	}
	name := strings.Join(names, ", ")
	if c.Rest {
		name = "the rest of " + name
	}
	if len(c.Where) > 0 {
		name += " (" + strings.Join(c.Where, ", ") + ")"
	}
	return name
}
