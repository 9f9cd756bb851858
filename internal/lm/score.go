package lm

import (
	"cmp"
	"context"
	"slices"
	"unicode"
	"unicode/utf8"

	"yuyi/internal/fault"
	"yuyi/internal/progress"
)

// Masking is what a masked model is kept from seeing when it scores a token.
type Masking string

// The ways to mask.
const (
	MaskToken Masking = "token" // the token alone: Salazar et al.'s pseudo-log-likelihood
	MaskWord  Masking = "word"  // and the rest of its word: Kauf and Ivanova's PLL-word-l2r
)

// Options say what each token of a text is predicted from. With the zero value
// that is as much of the text as the model takes, and nothing else.
type Options struct {
	Start   bool // a causal model's start token begins every window
	Masking Masking
	Context int // the most other tokens of the text that a prediction sees
	// Stride is how far a causal model's window moves. With 0 that is half the
	// window, or an eighth if Context is set, as it is then the context that is studied.
	Stride int
	// Boundaries moves the probability that a space comes next from the token that
	// holds the space to the one before (Oh and Schuler; Pimentel and Meister).
	Boundaries bool
	Entropy    bool
	Task       progress.Task // is told of the tokens done, unless nil
}

// Scored is a text's tokens, and a prediction for each but the first Skipped.
type Scored struct {
	Tokens      []Token
	Predictions []Prediction // as many as Tokens
	Skipped     int          // 1 if a causal model has nothing to predict the first token from
}

// LogProb is the sum over the tokens that were predicted.
func (s Scored) LogProb() (sum float64) {
	for _, p := range s.Predictions {
		sum += p.LogProb
	}
	return sum
}

// LogProbs returns each text's log-probability, or pseudo-log-likelihood.
// Texts that begin alike are fastest side by side.
func LogProbs(ctx context.Context, m Model, texts []string, o Options) ([]float64, error) {
	tokens := make([][]Token, len(texts))
	for i, s := range texts {
		tokens[i] = m.Encode(s)
	}
	scored, err := Score(ctx, m, tokens, o)
	sums := make([]float64, len(scored))
	for i, s := range scored {
		sums[i] = s.LogProb()
	}
	return sums, err
}

// Score predicts the tokens of texts of any length.
func Score(ctx context.Context, m Model, texts [][]Token, o Options) ([]Scored, error) {
	w, err := windowOf(m.Info(), o)
	if err != nil {
		return nil, err
	}
	scored := make([]Scored, len(texts))
	b := batch{model: m, want: Want{Entropy: o.Entropy}, task: o.Task}
	if o.Boundaries {
		b.want.Class = idsWhere(m, endsWord)
	}
	for i, tokens := range texts {
		s := Scored{Tokens: tokens, Skipped: min(w.skipped(), len(tokens))}
		if o.Boundaries {
			tokens = append(slices.Clip(tokens), Token{ID: None})
		}
		s.Predictions = make([]Prediction, len(tokens))
		for from := w.skipped(); from < len(tokens); {
			query := w.query(tokens, from)
			into := s.Predictions[from:]
			if err := b.add(ctx, query, func(p []Prediction) { copy(into, p) }); err != nil {
				return nil, err
			}
			from += len(query.At)
		}
		scored[i] = s
	}
	err = b.flush(ctx)
	for i := 0; o.Boundaries && i < len(scored); i++ {
		scored[i].moveBoundaries(m)
	}
	return scored, err
}

// endsWord is true of a token that begins with white space, and of one that ends a text.
func endsWord(spelling string) bool {
	first, _ := utf8.DecodeRuneInString(spelling)
	return spelling == "" || unicode.IsSpace(first)
}

// idsWhere lists the ids whose spellings pass a test.
func idsWhere(m Model, test func(spelling string) bool) (ids []int32) {
	for id := range int32(m.Info().Size) {
		if test(m.Spell(id)) {
			ids = append(ids, id)
		}
	}
	return ids
}

// moveBoundaries uses up the prediction that follows the last token.
func (s *Scored) moveBoundaries(m Model) {
	for i := s.Skipped; i < len(s.Predictions); i++ {
		if i < len(s.Tokens) && !endsWord(m.Spell(s.Tokens[i].ID)) {
			continue
		}
		if s.Predictions[i].LogProb -= s.Predictions[i].Class; i > s.Skipped {
			s.Predictions[i-1].LogProb += s.Predictions[i].Class
		}
	}
	s.Predictions = s.Predictions[:len(s.Tokens)]
}

// window is how much of a text a query holds.
type window struct {
	kind         Kind
	masking      Masking
	start        []int32
	size, stride int // in the text's own tokens
}

func windowOf(info Info, o Options) (w window, err error) {
	w = window{kind: info.Kind, masking: o.Masking}
	if w.start, err = startOf(info, o.Start); err != nil {
		return w, err
	}
	if o.Boundaries && w.kind == Masked {
		return w, fault.Invalidf("--boundaries corrects a causal model, and %s is a masked one; leave it out", info.Name)
	}
	w.size = info.Context - len(w.start)
	usual := w.size / 2
	if 0 < o.Context && o.Context < w.size-1 {
		w.size, usual = o.Context+1, (o.Context+1)/8
	}
	w.stride = cmp.Or(o.Stride, usual, 1)
	if most := w.size - w.skipped(); w.kind == Causal && w.stride > most {
		return w, fault.Invalidf("--stride is %d, which would leave tokens unscored in windows of %d; give at most %d", w.stride, w.size, most)
	}
	return w, nil
}

// Window returns the most tokens of a text in one query and, for a causal model, how far that moves.
func (o Options) Window(info Info) (size, stride int, err error) {
	w, err := windowOf(info, o)
	if info.Kind == Masked {
		w.stride = 1
	}
	return w.size, w.stride, err
}

// startOf returns the ids to put before a text. A masked model adds its own.
func startOf(info Info, wanted bool) ([]int32, error) {
	switch {
	case !wanted || info.Kind == Masked:
		return nil, nil
	case info.Start == None:
		return nil, fault.Errorf(fault.Unsupported, "model %s names no start token, so it cannot predict the first word of a text; leave out --start-token", info.Name)
	}
	return []int32{info.Start}, nil
}

func (w window) skipped() int {
	if w.kind == Causal {
		return 1 - len(w.start)
	}
	return 0
}

// query predicts one token or more, beginning with tokens[from].
func (w window) query(tokens []Token, from int) (q Query) {
	if w.kind == Masked {
		first := max(min(from-w.size/2, len(tokens)-w.size), 0)
		q = Query{appendIDs(nil, tokens[first:min(first+w.size, len(tokens))]), []int{from - first}}
		for i := from - first + 1; w.masking == MaskWord && i < len(q.IDs) && tokens[first+i].Continues; i++ {
			q.IDs[i] = None
		}
		return q
	}
	// These are the windows of Hugging Face's recipe for perplexity.
	first := 0
	if from >= w.size {
		first = from + w.stride - w.size
	}
	end := min(first+w.size, len(tokens))
	q.IDs = appendIDs(append(q.IDs, w.start...), tokens[first:end])
	for at := from; at < end; at++ {
		q.At = append(q.At, len(w.start)+at-first)
	}
	return q
}

func appendIDs(ids []int32, tokens []Token) []int32 {
	for _, t := range tokens {
		ids = append(ids, t.ID)
	}
	return ids
}

// batchIDs bounds the queries in hand: a masked model needs a copy of a text for each token.
const batchIDs = 1 << 15

// batch gathers queries, and hands each one's predictions to its receiver.
type batch struct {
	model Model
	want  Want
	task  progress.Task

	queries   []Query
	receivers []func([]Prediction)
	ids       int
}

func (b *batch) add(ctx context.Context, q Query, receive func([]Prediction)) error {
	b.queries, b.receivers = append(b.queries, q), append(b.receivers, receive)
	if b.ids += len(q.IDs); b.ids < batchIDs {
		return nil
	}
	return b.flush(ctx)
}

func (b *batch) flush(ctx context.Context) error {
	if len(b.queries) == 0 {
		return nil
	}
	predictions, err := b.model.Predict(ctx, b.queries, b.want)
	if err != nil {
		return err
	}
	for i, p := range predictions {
		if b.receivers[i](p); b.task != nil {
			b.task.Add(int64(len(p)))
		}
	}
	b.queries, b.receivers, b.ids = nil, nil, 0
	return nil
}
