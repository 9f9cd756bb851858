// Package generate continues a text with a causal model: greedily, by sampling,
// by beam search, or by looking ahead.
package generate

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"yuyi/internal/fault"
	"yuyi/internal/transformer"
)

// Options say how each token is chosen. The zero value is greedy, and goes on until the model stops.
type Options struct {
	MaxTokens   int     // 0 for as many as the context holds
	Temperature float64 // 0 is greedy
	TopK        int     // 0 for all
	TopP        float64 // 0 for all
	Seed        uint64
	Stop        []string // the text ends before the first of these
	Fresh       bool     // the prompt shows nothing, so the first token brings no space
	// Allow, if set, says whether a token may come next; the end tokens are asked about too.
	// Greedy search asks about the likeliest first, and stops at the first yes.
	Allow func(id int32) bool
}

// Check refuses what any way of generating would.
func (o Options) Check(model transformer.Writer, prompt []int32) error {
	if slices.Contains(o.Stop, "") {
		return fault.Invalidf("a text to stop at is empty; leave it out")
	}
	return model.Check(prompt)
}

// Token is one step.
type Token struct {
	ID int32
	// Text is what can be shown now. It lacks a character's first bytes until
	// the rest have come, and what may turn out to begin a Stop.
	Text    string
	LogProb float64 // the model's own, in nats
}

// Finish is why generation ended.
type Finish string

// The reasons.
const (
	End     Finish = "end"     // an end token, or Allow allowed nothing
	Stopped Finish = "stop"    // one of Stop
	Length  Finish = "length"  // MaxTokens
	Full    Finish = "context" // the model's context
)

// Result is the continuation.
type Result struct {
	IDs     []int32 // with the end token, if there was one
	Text    string
	LogProb float64
	Finish  Finish
}

// Text continues a prompt. A session that holds the start of the prompt is
// spared reading it again. each, if not nil, is called for every token before
// the next is chosen; its Texts add up to the result's, and its error ends the work.
func Text(ctx context.Context, s Session, prompt []int32, o Options, each func(Token) error) (Result, error) {
	d, err := newDraft(s.Model(), prompt, o)
	if err != nil {
		return Result{}, err
	}
	chooser := newChooser(o, 0)
	for d.Finish == "" {
		token, ok, err := chooser.next(ctx, s, slices.Concat(prompt, d.IDs))
		if err != nil {
			return d.Result, err
		} else if !ok {
			d.Finish = End // what is held has not been shown, and is dropped
			break
		}
		if token.Text = d.add(token.ID, token.LogProb); each != nil {
			if err := each(token); err != nil {
				return d.Result, err
			}
		}
	}
	return d.Result, nil
}

// draft is a continuation so far. A copy can go its own way.
type draft struct {
	Result
	model transformer.Writer
	stop  []string
	fresh bool
	held  string // what cannot be shown yet
	most  int
	room  int // how many tokens the context lets follow the prompt
}

func newDraft(model transformer.Writer, prompt []int32, o Options) (draft, error) {
	// The last token is written and never read.
	return draft{model: model, stop: o.Stop, fresh: o.Fresh, most: o.MaxTokens, room: model.Context() + 1 - len(prompt)}, o.Check(model, prompt)
}

// add takes a token, and returns the text that can now be shown.
func (d *draft) add(id int32, logProb float64) string {
	d.IDs, d.LogProb = append(slices.Clip(d.IDs), id), d.LogProb+logProb
	if slices.Contains(d.model.Ends(), id) {
		d.Finish = End
	} else if d.held += d.model.Spell(id); d.fresh && len(d.IDs) == 1 {
		d.held = strings.TrimPrefix(d.held, " ")
	}
	first := len(d.held)
	for _, stop := range d.stop {
		if at := strings.Index(d.held, stop); at >= 0 {
			first, d.Finish = min(first, at), Stopped
		}
	}
	d.held = d.held[:first]
	switch {
	case d.Finish != "":
	case len(d.IDs) == d.most:
		d.Finish = Length
	case len(d.IDs) >= d.room:
		d.Finish = Full
	}
	n := 0
	for n < len(d.held) && (d.Finish != "" || !d.mayGrow(d.held[n:])) {
		_, size := utf8.DecodeRuneInString(d.held[n:])
		n += size
	}
	shown := strings.ToValidUTF8(d.held[:n], "\uFFFD")
	d.Text, d.held = d.Text+shown, d.held[n:]
	return shown
}

// mayGrow reports whether the end of a text may become a character, or a Stop.
func (d *draft) mayGrow(end string) bool {
	return !utf8.FullRuneInString(end) || slices.ContainsFunc(d.stop, func(stop string) bool { return strings.HasPrefix(stop, end) })
}
