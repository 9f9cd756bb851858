package transformer

import (
	"context"
	"slices"

	"yuyi/internal/fault"
)

// Session is a sequence that grows, with its KV cache. It is not safe for
// concurrent use. After an error in the model's run it is empty.
type Session struct {
	cache *cache
	ids   []int32 // of the first slots; any after them are branches
}

// NewSession begins an empty sequence.
func (d *Decoder) NewSession() *Session { return &Session{cache: d.newCache()} }

// Close empties the session, and frees its cache without waiting for the collector.
func (s *Session) Close() {
	s.Cut(0)
	s.cache.free()
}

// Decoder is the session's model.
func (s *Session) Decoder() *Decoder { return s.cache.d }

// Writer is what generating needs of a model, beside its probabilities.
type Writer interface {
	Ends() []int32
	Context() int
	Check(ids []int32) error
	Spell(id int32) string
}

// Model is Decoder, as a Writer.
func (s *Session) Model() Writer { return s.cache.d }

// Spell returns the bytes that a token adds to a text.
func (d *Decoder) Spell(id int32) string { return d.Tokenizer().Text(id) }

// IDs are the tokens so far. They must not be changed.
func (s *Session) IDs() []int32 { return s.ids }

// Set makes ids the whole sequence, and runs only what follows the prefix that it shares with the old one.
func (s *Session) Set(ctx context.Context, ids []int32) (next []float32, err error) {
	if err := s.cache.d.Check(ids); err != nil {
		return nil, err
	}
	s.Cut(min(commonPrefix(s.ids, ids), len(ids)-1, len(s.cache.tokens)))
	var tokens []token
	for at := len(s.ids); at < len(ids); at++ {
		tokens = append(tokens, token{ids[at], at - 1, at})
	}
	all, err := s.grow(ctx, tokens, len(tokens)-1)
	if err != nil {
		return nil, err
	}
	s.ids = slices.Clone(ids)
	return all[0], nil
}

// grow returns the distributions after the tokens from one on.
func (s *Session) grow(ctx context.Context, tokens []token, wanted int) (next [][]float32, err error) {
	d := s.cache.d
	err = s.cache.run(ctx, tokens, 0, d.Layers, func(from int, states []float32) error {
		return d.logits(states[min(max(wanted-from, 0)*d.Hidden, len(states)):], func(_ int, logits []float32) error {
			total, _, err := d.summarise(logits)
			next = append(next, logProbs(logits, total))
			return err
		})
	})
	if err != nil {
		s.Cut(0)
	}
	return next, err
}

// Cut keeps the first n tokens, and no branch.
func (s *Session) Cut(n int) {
	n = min(max(n, 0), len(s.ids))
	s.ids, s.cache.tokens = s.ids[:n], s.cache.tokens[:min(n, len(s.cache.tokens))]
}

// Branch is a token that follows a slot. The sequence's tokens have the
// slots from 0, and each branch takes the next that is free.
type Branch struct {
	After int
	ID    int32
}

// Slots is the number in use, and so the slot of the next branch.
func (s *Session) Slots() int { return len(s.cache.tokens) }

// Branch runs many continuations for little more than the price of one, and returns the
// log-probabilities of the token after each. They stay until the sequence is next changed or cut.
func (s *Session) Branch(ctx context.Context, branches []Branch) ([][]float32, error) {
	tokens := make([]token, len(branches))
	for i, b := range branches {
		if b.After < 0 || b.After >= s.Slots() {
			return nil, fault.Invalidf("a session of %d slots has no slot %d", s.Slots(), b.After)
		}
		tokens[i] = token{b.ID, b.After, s.cache.tokens[b.After].position + 1}
		if err := s.cache.d.check([]int32{b.ID}, tokens[i].position+1); err != nil {
			return nil, err
		}
	}
	return s.grow(ctx, tokens, 0)
}
