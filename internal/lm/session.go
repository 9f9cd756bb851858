package lm

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/transformer"
)

// Session lets package generate write with any causal model. It has no cache,
// and it never offers an unknown or special token, but for the end of a text.
type Session struct {
	model   Model
	info    Info
	special []int32
	sampler Sampler // nil if the model has none
	ids     []int32
	slots   [][]int32 // the sequence up to each
}

// Sampler draws the token after some ids, never an unknown or special one but for the end, and gives
// the model's own log-probability of it. It may fail, if that leaves its other draws exact. It is safe for concurrent use.
type Sampler func(ids []int32, temperature float64, random *rand.Rand) (id int32, logProb float64, ok bool)

// Sampling is a Model that can draw without computing the whole distribution, unless its Sampler is nil.
type Sampling interface{ Sampler() Sampler }

// NewSession begins an empty sequence, and gives a prompt's ids: after the start token, if that is wanted or needed.
func NewSession(ctx context.Context, m Model, prompt string, start bool) (*Session, []int32, error) {
	s, tokens := &Session{model: m, info: m.Info()}, m.Encode(prompt)
	if s.info.Kind != Causal {
		return nil, nil, fault.Invalidf("model %s is masked, and only a causal one goes on from a text; use 'yuyi lm fill' or 'yuyi lm sample'", s.info.Name)
	}
	if i := slices.IndexFunc(tokens, func(t Token) bool { return !Knows(m, t) }); i >= 0 {
		progress.Noticef(ctx, "model %s does not know %.40q", s.info.Name, tokens[i].Of(prompt))
	}
	s.special = slices.DeleteFunc(idsWhere(m, func(spelling string) bool { return spelling == "" }), func(id int32) bool { return id == s.Ends()[0] })
	if m, ok := m.(Sampling); ok {
		s.sampler = m.Sampler()
	}
	head, err := startOf(s.info, start || len(tokens) == 0)
	return s, append(head, IDs(tokens)...), err
}

// Model is the session itself.
func (s *Session) Model() transformer.Writer { return s }

// Ends has the one token that ends a text. If that is no sentence, it is what begins the next.
func (s *Session) Ends() []int32 {
	if s.info.Sentences {
		return []int32{s.info.End}
	}
	return []int32{s.info.Start}
}

// Context leaves room for the place that is asked for.
func (s *Session) Context() int { return s.info.Context - 1 }

// Spell is the model's.
func (s *Session) Spell(id int32) string { return s.model.Spell(id) }

// Check refuses a prompt that is too long.
func (s *Session) Check(ids []int32) error {
	if len(ids) > s.Context() {
		return fault.Invalidf("a text of %d tokens is too long for model %s, which reads %d; shorten it", len(ids), s.info.Name, s.Context())
	}
	return nil
}

// IDs are as for transformer.Session, and so are the methods below.
func (s *Session) IDs() []int32 { return s.ids }

// Slots is the number in use.
func (s *Session) Slots() int { return len(s.slots) }

// Set makes ids the whole sequence, and returns the log-probabilities of the next token.
func (s *Session) Set(ctx context.Context, ids []int32) ([]float32, error) {
	s.ids, s.slots = slices.Clone(ids), nil
	for n := range ids {
		s.slots = append(s.slots, s.ids[:n+1])
	}
	next, err := s.after(ctx, [][]int32{s.ids})
	return next[0], err
}

// Draw is the model's Sampler, and fails if there is none.
func (s *Session) Draw(ids []int32, temperature float64, random *rand.Rand) (id int32, logProb float64, ok bool) {
	if s.sampler == nil {
		return 0, 0, false
	}
	return s.sampler(ids, temperature, random)
}

// Branch returns the log-probabilities of the token after each branch.
func (s *Session) Branch(ctx context.Context, branches []transformer.Branch) ([][]float32, error) {
	for _, b := range branches {
		s.slots = append(s.slots, append(slices.Clip(s.slots[b.After]), b.ID))
	}
	return s.after(ctx, s.slots[len(s.slots)-len(branches):])
}

func (s *Session) after(ctx context.Context, sequences [][]int32) ([][]float32, error) {
	queries, next := make([]Query, len(sequences)), make([][]float32, len(sequences))
	for i, ids := range sequences {
		queries[i] = Query{append(slices.Clip(ids), None), []int{len(ids)}}
	}
	_, err := s.model.Predict(ctx, queries, Want{Distribution: func(i, _ int, logProbs []float32) {
		next[i] = slices.Clone(logProbs)
		for _, id := range s.special {
			next[i][id] = float32(math.Inf(-1))
		}
	}})
	return next, err
}
