package downstream

import (
	"context"
	"math"
	"slices"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/lm"
	"yuyi/internal/progress"
	"yuyi/internal/subword"
	"yuyi/internal/text"
	"yuyi/internal/train"
	"yuyi/internal/transformer"
)

// In subwords, as in transformers' example for SQuAD.
const (
	longestWindow   = 384
	windowOverlap   = 128
	longestQuestion = 64
	longestAnswer   = 30
)

// Passage is a text in which an answer is sought.
type Passage struct {
	Text, Doc string
	Score     float64 // the retriever's, which is added to that of each answer in it
}

// Answer is a model's. It is empty if the model finds none.
type Answer struct {
	Text    string
	Score   float64 // only to compare the answers of one model
	Passage Passage // the zero one, if it is from memory
}

// window is a question with a stretch of a passage. Its rows are the first token, which stands for no answer, and the stretch's.
type window struct {
	example
	tokens []subword.Token
}

func (m *Model) windows(question, passage string) (windows []window) {
	_, after := m.Tokenizer().Frame()
	length := min(m.MaxLength(), longestWindow)
	frame := m.Pair(strings.TrimSpace(question), text.Span{}, "", min(longestQuestion, length/2))
	head, room := frame.IDs[:len(frame.IDs)-len(after)], length-len(frame.IDs)
	for tokens := m.Tokenizer().EncodePlain(passage); len(tokens) > 0; tokens = tokens[room-min(windowOverlap, room/2):] {
		w := window{tokens: tokens[:min(room, len(tokens))]}
		if w.IDs, w.places = slices.Concat(head, lm.IDs(w.tokens), after), []int{0}; frame.Second > 0 {
			w.Second = len(w.tokens) + len(after)
		}
		for i := range w.tokens {
			w.places = append(w.places, len(head)+i)
		}
		if windows = append(windows, w); len(tokens) <= room {
			break
		}
	}
	return windows
}

// OwnPassages are the questions' contexts, which each must have.
func OwnPassages(questions []Question) (passages [][]Passage, _ error) {
	for _, q := range questions {
		if strings.TrimSpace(q.Context) == "" {
			return nil, fault.Invalidf("%s: the question has no context to read; give it one", q.place)
		}
		passages = append(passages, []Passage{{Text: q.Context, Doc: q.Title}})
	}
	return passages, nil
}

// TrainReader fine-tunes a model to find answers in their contexts, and chooses the epoch by F1.
func TrainReader(ctx context.Context, body Body, learnt, held []Question, o transformer.TuneOptions) (train.Result, error) {
	m := &Model{body, Reading, []string{"LABEL_0", "LABEL_1"}} // transformers' names for an answer's start and end
	passages, err := OwnPassages(slices.Concat(held, learnt))
	if err != nil {
		return train.Result{}, err
	}
	var examples []example
	var lost []Question
	for _, q := range learnt {
		if q.Answers != nil && q.At == (text.Span{}) {
			lost = append(lost, q)
			continue
		}
		for _, w := range m.windows(q.Text, q.Context) {
			from, to := subword.Covering(w.tokens, q.At)
			cut := w.tokens[0].Start > q.At.Start || w.tokens[len(w.tokens)-1].End < q.At.End
			if from < to && !cut {
				w.right = [2]int{1 + from, to}
			}
			examples = append(examples, w.example)
		}
	}
	if len(examples) == 0 {
		return train.Result{}, fault.Invalidf("no context has its question's answer; copy each answer from its context, or give --method closed-book")
	} else if lost != nil {
		progress.Noticef(ctx, "%d questions are left out, as their contexts lack the answer; one is at %s", len(lost), lost[0].place)
	}
	abstain := slices.ContainsFunc(learnt, func(q Question) bool { return q.Answers == nil })
	return m.tune(ctx, examples, held, func(trained *Model) (float64, error) {
		answers, err := trained.Read(ctx, held, passages, abstain)
		return meanF1(held, answers), err
	}, o)
}

// Read finds each question's best answer in its passages. An answer's score is the sum of its two ends' logits, less
// those of no answer in the same window, which makes windows comparable. With abstain, an answer needs a score above 0.
func (m *Model) Read(ctx context.Context, questions []Question, passages [][]Passage, abstain bool) ([]Answer, error) {
	type source struct {
		question int
		passage  Passage
		tokens   []subword.Token
	}
	var sources []source
	var examples []example
	for i, q := range questions {
		for _, p := range passages[i] {
			for _, w := range m.windows(q.Text, p.Text) {
				sources, examples = append(sources, source{i, p, w.tokens}), append(examples, w.example)
			}
		}
	}
	found := make([]Answer, len(examples))
	err := m.run(ctx, "passages", examples, func(i int, logits []float32) {
		s := sources[i]
		if span, score := bestSpan(s.tokens, logits); span.Start < span.End && (score > 0 || !abstain) {
			found[i] = Answer{strings.TrimSpace(span.Of(s.passage.Text)), score + s.passage.Score, s.passage}
		}
	})
	answers := make([]Answer, len(questions))
	for i, a := range found {
		if best := &answers[sources[i].question]; a.Text != "" && (best.Text == "" || a.Score > best.Score) {
			*best = a
		}
	}
	return answers, err
}

// bestSpan takes a pair of logits for no answer, and then one for each token.
func bestSpan(tokens []subword.Token, logits []float32) (span text.Span, score float64) {
	best, own := float32(math.Inf(-1)), logits[2:]
	for first := range tokens {
		for last := first; last < min(first+longestAnswer, len(tokens)); last++ {
			if sum := own[2*first] + own[2*last+1]; sum > best && tokens[first].Start < tokens[last].End {
				best, span = sum, text.Span{Start: tokens[first].Start, End: tokens[last].End}
			}
		}
	}
	return span, float64(best - logits[0] - logits[1])
}
