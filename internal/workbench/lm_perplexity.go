package workbench

import (
	"context"
	"iter"
	"math"
	"strings"
	"unicode/utf8"

	"yuyi/internal/corpus/tokens"
	"yuyi/internal/fault"
	"yuyi/internal/lm"
	"yuyi/internal/ngram"
	"yuyi/internal/ops"
	"yuyi/internal/parallel"
	"yuyi/internal/progress"
	"yuyi/internal/record"
	"yuyi/internal/text"
	"yuyi/internal/transformer"
)

// LMPerplexityRequest is the request of LMPerplexity.
type LMPerplexityRequest struct {
	Files     []text.Source         `json:"files" arg:"FILE" doc:"plain text or JSONL"`
	Models    []string              "json:\"model\" required:\"true\" doc:\"a causal model's `NAME`, Hugging Face id or folder; give several to compare them\""
	Sentences string                "json:\"sentences\" enum:\"lines,found\" doc:\"`WHAT` the sentences are (default lines if a model learnt from lines, and else found by the segmenter)\""
	NoEnds    bool                  `json:"no_ends" doc:"do not count the end of each sentence as a token"`
	Precision transformer.Precision "json:\"precision\" enum:\"auto,fp32,int16,bf16,int8\" default:\"auto\" doc:\"`FORMAT` of a transformer's numbers; auto is fp32\""
}

// Perplexities is the result of LMPerplexity.
type Perplexities struct {
	Version   string       `json:"version"`
	Sentences int          `json:"sentences"`
	By        string       `json:"sentences_by" doc:"lines, or found by the segmenter"`
	Words     int          `json:"words" doc:"what stands between spaces if a model was cut so, and else the segmenter's tokens"`
	Ends      bool         `json:"ends" doc:"each sentence's end counts as a token, and as a word"`
	Models    []Perplexity `json:"models"`
}

// Perplexity is what one model makes of all the sentences. A figure is null if a token had probability zero.
type Perplexity struct {
	Model string `json:"model"`
	Likelihood
	Known   *float64 `json:"perplexity_known" doc:"by token, without the unknown ones"`
	PerWord *float64 `json:"perplexity_per_word" doc:"which compares models with different tokens, if none is unknown"`
}

// LMPerplexity compares models on one text.
var LMPerplexity = Op[LMPerplexityRequest, Perplexities]{
	Name: "lm perplexity", Summary: "Compare the perplexity of language models on a text, by token, word and character",
	Access: ops.Read, Run: (*Workbench).perplexity,
	Help: `Each sentence is read alone, after the model's start token. Its end counts as a token,
as in KenLM, if every model learnt where sentences end. A word that a model lacks gets
the probability of <unk>, which flatters a small vocabulary; perplexity_known leaves
those out. Models with different tokens compare by word or by character only.`,
}

// scoredBatch is some sentences, and each model's likelihood of them.
type scoredBatch struct {
	sentences   []string
	records     []record.Record // of each, if the segmenter found them
	words       int
	likelihoods []Likelihood
}

func (w *Workbench) perplexity(ctx context.Context, r LMPerplexityRequest) (result Perplexities, err error) {
	result = Perplexities{Version: version, By: r.Sentences, Ends: !r.NoEnds}
	scorers, spaced := make([]*textScorer, len(r.Models)), false
	for i, name := range r.Models {
		o := ops.Defaults[ReadingOptions]()
		o.LanguageModel, o.StartToken = LanguageModel{name, r.Precision}, true
		if scorers[i], err = w.textScorer(ctx, o); err != nil {
			return result, err
		}
		info := scorers[i].model.Info()
		if info.Kind != lm.Causal {
			return result, fault.Invalidf("%s is a masked model, which has no perplexity; 'yuyi lm score' gives its pseudo-log-likelihood", name)
		}
		if m, ok := scorers[i].model.(*wordModel); ok && m.vocabulary.Split != "" {
			if spaced = spaced || m.vocabulary.Split == tokens.Spaces; result.By == "" {
				result.By = "lines"
			}
		}
		result.Ends, result.Models = result.Ends && info.Sentences, append(result.Models, Perplexity{Model: info.Name})
	}
	unscored := linesIn(ctx, r.Files)
	if result.By != "lines" {
		unscored, result.By = sentencesIn(ctx, r.Files), "found"
	}
	for b, err := range parallel.Stream(ctx, unscored, func(ctx context.Context, b *scoredBatch) error { return b.score(ctx, scorers, spaced, result.Ends) }) {
		if err != nil {
			return result, err
		}
		result.Sentences, result.Words = result.Sentences+len(b.sentences), result.Words+b.words
		for i, l := range b.likelihoods {
			result.Models[i].add(l)
		}
	}
	return result, result.finish(ctx)
}

// linesIn has a sentence for each line that is not blank.
func linesIn(ctx context.Context, files []text.Source) iter.Seq2[*scoredBatch, error] {
	return func(yield func(*scoredBatch, error) bool) {
		task := progress.Start(ctx, "text", -1, progress.Bytes)
		defer task.Done()
		b, size := &scoredBatch{}, 0
		for _, src := range files {
			for line, err := range src.Lines() {
				if err != nil {
					yield(nil, err)
					return
				} else if s := strings.TrimSpace(line.Text); s != "" {
					b.sentences, size = append(b.sentences, s), size+len(s)
				}
				if size >= record.BatchBytes {
					if task.Add(int64(size)); !yield(b, nil) {
						return
					}
					b, size = &scoredBatch{sentences: make([]string, 0, len(b.sentences))}, 0
				}
			}
		}
		yield(b, nil)
	}
}

// sentencesIn has those that the segmenter finds.
func sentencesIn(ctx context.Context, files []text.Source) iter.Seq2[*scoredBatch, error] {
	read := ops.Defaults[SegmentRequest]()
	read.Files = files
	return func(yield func(*scoredBatch, error) bool) {
		for records, err := range read.input().Batches(ctx) {
			b := &scoredBatch{records: records}
			for _, r := range records {
				b.sentences = append(b.sentences, r.Text)
			}
			if !yield(b, err) {
				return
			}
		}
	}
}

func (b *scoredBatch) score(ctx context.Context, scorers []*textScorer, spaced, ends bool) error {
	for _, s := range scorers {
		total, err := b.likelihood(ctx, s.model, ends)
		if b.likelihoods = append(b.likelihoods, total); err != nil {
			return err
		}
	}
	for i, sentence := range b.sentences {
		if spaced {
			for range tokens.Cut(sentence, tokens.Spaces) {
				b.words++
			}
			continue
		}
		var p passage
		if b.records != nil {
			p.add(b.records[i])
		} else {
			p.add(record.Record{Text: sentence, Structured: true})
		}
		words, err := scorers[0].words(p)
		if b.words += len(words); err != nil {
			return err
		}
	}
	return nil
}

func (b *scoredBatch) likelihood(ctx context.Context, m lm.Model, ends bool) (total Likelihood, err error) {
	if cut, ok := m.(*wordModel); ok {
		if ngrams, ok := cut.Model.(*ngram.Model); ok {
			return b.summed(ngrams.Sum(&cut.vocabulary, b.sentences, ends), ends), nil
		}
	}
	texts := make([][]lm.Token, len(b.sentences))
	for i, sentence := range b.sentences {
		texts[i] = m.Encode(sentence)
	}
	scored, err := lm.Score(ctx, m, texts, lm.Options{Start: true, End: ends})
	for i := 0; err == nil && i < len(scored); i++ {
		total.add(likelihoodOf(m, []byte(b.sentences[i]), scored[i]))
	}
	return total, err
}

func (b *scoredBatch) summed(sum ngram.Sum, ends bool) Likelihood {
	l := Likelihood{Tokens: sum.Tokens, Unknown: sum.Unknown, Zeros: sum.Zeros, logProb: sum.LogProb, knownLogProb: sum.KnownLogProb}
	for _, sentence := range b.sentences {
		l.Characters, l.bytes = l.Characters+utf8.RuneCountInString(sentence), l.bytes+len(sentence)
	}
	if ends {
		l.Ends = len(b.sentences)
	}
	return l
}

func (p *Perplexities) finish(ctx context.Context) error {
	for i := range p.Models {
		m := &p.Models[i]
		if m.rated(); m.Tokens == 0 {
			return fault.Invalidf("the text has no token for %s to predict; give some sentences", m.Model)
		}
		m.noticeZeros(ctx, m.Model)
		m.Known, m.PerWord = finite(math.Exp(-m.knownLogProb/float64(m.Tokens-m.Unknown))), finite(math.Exp(-m.logProb/float64(p.Words+m.Ends)))
	}
	return nil
}
