package downstream

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/lm"
	"yuyi/internal/subword"
	"yuyi/internal/text"
	"yuyi/internal/train"
	"yuyi/internal/transformer"
)

// Instance is a text with the two mentions of a relation, or the one of a type.
type Instance struct {
	ID, Text string
	Mentions []text.Span
	Label    string // may be "", if it is only to be predicted
	Group    string // its document, or else its text
	place    string // for messages
}

// Labels that differ only in case are one class, which keeps the first spelling.
func sameLabel(label string) func(string) bool {
	return func(other string) bool { return strings.EqualFold(label, other) }
}

// TrainLabels fine-tunes a model for Relations or Types, and chooses the epoch by macro-F1.
func TrainLabels(ctx context.Context, body Body, task Task, learnt, held []Instance, o transformer.TuneOptions) (train.Result, error) {
	m := &Model{Body: body, Task: task}
	for _, in := range learnt {
		if !slices.ContainsFunc(m.Classes, sameLabel(in.Label)) {
			m.Classes = append(m.Classes, in.Label)
		}
	}
	if slices.Sort(m.Classes); len(m.Classes) < 2 {
		return train.Result{}, fault.Invalidf("every example to learn from is labelled %s; add examples of another label", m.Classes[0])
	}
	examples, err := m.marked(slices.Concat(learnt, held)) // a held-out one that is too long fails now
	if err != nil {
		return train.Result{}, err
	}
	for i, in := range learnt {
		examples[i].right[0] = slices.IndexFunc(m.Classes, sameLabel(in.Label))
	}
	return m.tune(ctx, examples[:len(learnt)], held, func(trained *Model) (float64, error) {
		labels, err := trained.Label(ctx, held)
		if err != nil {
			return 0, err
		}
		return trained.tally(held, labels).macroF1(), nil
	}, o)
}

// Label is the likeliest class of an instance.
type Label struct {
	Class string
	P     float64
}

// Label takes a model of Relations or Types.
func (m *Model) Label(ctx context.Context, instances []Instance) ([]Label, error) {
	examples, err := m.marked(instances)
	if err != nil {
		return nil, err
	}
	labels := make([]Label, len(instances))
	return labels, m.run(ctx, "examples", examples, func(i int, logits []float32) {
		best, p := likeliest(logits)
		labels[i] = Label{m.Classes[best], p}
	})
}

// The markers stand on both sides of the first mention and of the second. They are
// marks that every vocabulary has, so a model needs no new embeddings.
const markers = "@#"

// mostMarked is the subwords around the mentions that are read.
const mostMarked = 256

// marked reads each instance at its opening markers.
func (m *Model) marked(instances []Instance) (examples []example, _ error) {
	before, after := m.Tokenizer().Frame()
	room := min(m.MaxLength(), mostMarked) - len(before) - len(after)
	for _, in := range instances {
		marked, spans := in.marked()
		tokens := m.Tokenizer().EncodePlain(marked)
		var places []int
		end := 0
		for _, span := range spans {
			from, to := subword.Covering(tokens, span)
			places, end = append(places, from), max(end, to)
		}
		first := slices.Min(places)
		if end-first > room {
			return nil, fault.Invalidf("%s: from the first mention's start to the last one's end are %d subwords, and %d can be read; shorten the text between", in.place, end-first, room)
		}
		from := max(min((first+end-room+1)/2, len(tokens)-room), 0)
		for i := range places {
			places[i] += len(before) - from
		}
		examples = append(examples, example{IDs: slices.Concat(before, lm.IDs(tokens[from:min(from+room, len(tokens))]), after), places: places})
	}
	return examples, nil
}

// marked is the text with markers, and where each mention lies with its own. Mentions may overlap.
func (in Instance) marked() (string, []text.Span) {
	type edge struct {
		at, opens, mention int
	}
	var edges []edge
	for i, m := range in.Mentions {
		edges = append(edges, edge{m.Start, 1, i}, edge{m.End, 0, i})
	}
	slices.SortStableFunc(edges, func(a, b edge) int { return cmp.Or(a.at-b.at, a.opens-b.opens) })
	marked, spans, done := "", make([]text.Span, len(in.Mentions)), 0
	for _, e := range edges {
		marked = strings.TrimSpace(fmt.Sprintf("%s %c", strings.TrimSpace(marked+" "+strings.TrimSpace(in.Text[done:e.at])), markers[e.mention]))
		if done, spans[e.mention].End = e.at, len(marked); e.opens == 1 {
			spans[e.mention].Start = len(marked) - 1
		}
	}
	return strings.TrimSpace(marked + " " + strings.TrimSpace(in.Text[done:])), spans
}
