package workbench

import (
	"bufio"
	"context"
	"iter"
	"slices"
	"strings"
	"unicode"

	"yuyi/internal/fault"
	"yuyi/internal/lm"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/record"
	"yuyi/internal/segment"
	"yuyi/internal/text"
	"yuyi/internal/wordnet/input"
)

// StartOption gives a causal model something to predict a first word from. Requests embed it.
type StartOption struct {
	StartToken bool `json:"start_token" doc:"put a causal model's start token before the text, so that the first word is predicted too"`
}

// startsWith reports whether a model is given its start token.
func startsWith(m lm.Model, asked bool) bool {
	return asked && m.Info().Kind == lm.Causal || m.Info().Sentences
}

// ScoringOptions say what a model sees of a sentence when it scores a token. Requests embed them.
type ScoringOptions struct {
	StartOption
	Masking lm.Masking "json:\"masking\" enum:\"token,word\" default:\"token\" doc:\"`WHAT` a masked model does not see: the token, or also the rest of its word\""
}

// ReadingOptions say what a model reads. Requests embed them.
type ReadingOptions struct {
	LanguageModel
	ScoringOptions
	Scope  string "json:\"scope\" enum:\"sentence,document\" doc:\"the `EXTENT` that is read as one text\""
	Window int    "json:\"window\" minimum:\"0\" doc:\"read at most `N` tokens at once, to save memory or to compare models (default all that the model takes)\""
	Stride int    "json:\"stride\" minimum:\"0\" doc:\"move a causal model's window by `N` tokens (default half of it, or an eighth of --context)\""
	SegmentRequest
}

const (
	sentenceScope = "sentence"
	documentScope = "document"
)

// passage is what a model reads as one text: a record, or those of a document.
type passage struct {
	text    []byte
	records []record.Record
	offsets []int // of each record in the text
	plain   bool  // it is a whole file, as it is written
}

func (p *passage) add(r record.Record) {
	if n := len(p.records); n > 0 && (text.LangOf(r.Text) != text.Chinese || text.LangOf(p.records[n-1].Text) != text.Chinese) {
		p.text = append(p.text, ' ')
	}
	p.records, p.offsets, p.text = append(p.records, r), append(p.offsets, len(p.text)), append(p.text, r.Text...)
}

// passagesOf yields a source's passages in batches. A document is a file of
// plain text, or consecutive records with the same "doc".
func passagesOf(ctx context.Context, src text.Source, r SegmentRequest, scope string) iter.Seq2[[]passage, error] {
	r.Files = []text.Source{src}
	return func(yield func([]passage, error) bool) {
		var open passage
		for batch, err := range r.input().Batches(ctx) {
			var whole []passage
			for _, record := range batch {
				if len(open.records) > 0 && record.Doc != open.records[0].Doc {
					whole, open = append(whole, open), passage{}
				}
				if open.add(record); scope != documentScope || record.Structured && record.Doc == "" {
					whole, open = append(whole, open), passage{}
				}
			}
			if !yield(whole, err) || err != nil {
				return
			}
		}
		if len(open.records) > 0 {
			yield([]passage{open}, nil)
		}
	}
}

// verbatim is passagesOf, but keeps a document of plain text as it is written, line ends and all, but for what end takes off.
func verbatim(ctx context.Context, src text.Source, r SegmentRequest, scope string, end func(text.Source, string) string) iter.Seq2[[]passage, error] {
	if scope != documentScope || r.Input == "jsonl" {
		return passagesOf(ctx, src, r, scope)
	}
	return func(yield func([]passage, error) bool) {
		head, src, file, err := src.Peek(4096)
		if err != nil {
			yield(nil, err)
			return
		}
		defer file.Close()
		if r.Input != "text" && record.IsJSONL(src, bufio.NewReader(strings.NewReader(head))) {
			passagesOf(ctx, src, r, scope)(yield)
			return
		}
		p := passage{plain: true}
		all, err := input.All(src)
		p.add(record.Record{Source: src.Name, Line: 1, Text: end(src, all), Structured: true})
		yield([]passage{p}, err)
	}
}

// asTyped leaves out the line break that ends a file, which a model would take for a part of the text.
func asTyped(src text.Source, all string) string {
	if src.Name == ops.LiteralName {
		return all
	}
	return strings.TrimSuffix(all, "\n")
}

func trimmed(_ text.Source, all string) string { return strings.TrimRightFunc(all, unicode.IsSpace) }

// textScorer scores passages.
type textScorer struct {
	model     lm.Model
	options   lm.Options
	segmenter *segment.Segmenter
	lines     segment.LineEnds
	unnamed   bool // the model is the default
}

func (w *Workbench) textScorer(ctx context.Context, o ReadingOptions) (*textScorer, error) {
	wordnets, err := w.chooseWordnets(ctx, o.Wordnets, w.localWordnet)
	if err != nil {
		return nil, err
	}
	r := &textScorer{options: lm.Options{Start: o.StartToken, Masking: o.Masking, Stride: o.Stride}, lines: o.Lines, unnamed: o.Model == ""}
	if r.segmenter, err = w.segmenter(ctx, o.WordOptions, wordnets.ifPresent); err != nil {
		return nil, err
	}
	if r.model, err = w.languageModel(ctx, o.LanguageModel, defaultCausal); err == nil && o.Window > 0 {
		r.model, err = lm.Within(r.model, o.Window)
	}
	return r, err
}

// words places the words of a passage, whatever its records' targets.
func (r *textScorer) words(p passage) (spans []text.Span, err error) {
	for i, record := range p.records {
		record.Targets = nil
		if err := record.Analyse(r.segmenter, r.lines); err != nil {
			return nil, err
		}
		for _, s := range record.Sentences {
			for _, t := range s.Tokens {
				spans = append(spans, t.Moved(p.offsets[i]+s.Offset))
			}
		}
	}
	return spans, nil
}

// encode cuts a passage into tokens. A tokeniser knows no Chinese words, so where
// those are to be masked they come from the segmenter.
func (r *textScorer) encode(ctx context.Context, p passage) ([]lm.Token, error) {
	s := string(p.text)
	tokens := r.model.Encode(s)
	if r.unnamed && text.LangOf(s) == text.Chinese {
		progress.Noticef(ctx, "%s knows little Chinese; name a model that does with --model, such as %s", defaultCausal, defaultChineseMasked)
	}
	if strings.Contains(s, "\u00a0") && !slices.Equal(lm.IDs(tokens), lm.IDs(r.model.Encode(strings.ReplaceAll(s, "\u00a0", " ")))) {
		progress.Noticef(ctx, "the text has no-break spaces, which this model does not take for spaces; replace them unless they are meant")
	}
	if r.model.Info().Kind != lm.Masked || r.options.Masking != lm.MaskWord || !strings.ContainsFunc(s, text.IsHan) {
		return tokens, nil
	}
	spans, err := r.words(p)
	for _, word := range lm.Words(s, tokens, spans) {
		for t := word.From; t < word.To && strings.ContainsFunc(word.Of(s), text.IsHan); t++ {
			tokens[t].Continues = t > word.From
		}
	}
	return tokens, err
}

func (r *textScorer) encodeAll(ctx context.Context, passages []passage) (texts [][]lm.Token, err error) {
	texts = make([][]lm.Token, len(passages))
	for i := 0; i < len(passages) && err == nil; i++ {
		texts[i], err = r.encode(ctx, passages[i])
	}
	return texts, err
}

func (r *textScorer) score(ctx context.Context, texts [][]lm.Token, o lm.Options) ([]lm.Scored, error) {
	total := 0
	for _, tokens := range texts {
		total += len(tokens)
	}
	o.Task = progress.Start(ctx, "tokens", int64(total), progress.Items)
	defer o.Task.Done()
	return lm.Score(ctx, r.model, texts, o)
}

// Reading is how a result's tokens were predicted.
type Reading struct {
	LMProvenance
	StartToken bool       `json:"start_token,omitempty"`
	Masking    lm.Masking `json:"masking,omitempty"`
	Scope      string     `json:"scope"`
	Window     int        `json:"window" doc:"the most tokens that were read at once"`
	Stride     int        `json:"stride"`
	Boundaries bool       `json:"boundaries,omitempty"`
}

func (r *textScorer) reading(scope string) (made Reading, err error) {
	made = Reading{LMProvenance: lmProvenance(r.model), Scope: scope, Boundaries: r.options.Boundaries}
	if made.Kind == lm.Masked {
		made.Masking = r.options.Masking
	} else {
		made.StartToken = startsWith(r.model, r.options.Start)
	}
	if scope == documentScope && r.model.Info().Sentences {
		return made, fault.Invalidf("model %s learnt each sentence alone, and cannot read a document; leave out --scope", made.Model)
	}
	made.Window, made.Stride, err = r.options.Window(r.model.Info())
	return made, err
}
