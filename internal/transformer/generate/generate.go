// Package generate continues a text with a causal model: greedily, by sampling,
// by beam search, or by looking ahead.
package generate

import (
	"context"
	"errors"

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
	// Allow, if set, says whether a token may come next; the end tokens are asked about too.
	// Greedy search asks about the likeliest first, and stops at the first yes.
	Allow func(id int32) bool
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
func Text(ctx context.Context, s *transformer.Session, prompt []int32, o Options, each func(Token) error) (Result, error) {
	return Result{}, errors.ErrUnsupported
}
