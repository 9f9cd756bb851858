package workbench

import (
	"context"
	"iter"
	"slices"
	"strings"
	"unicode"

	"yuyi/internal/ops"
	"yuyi/internal/parallel"
	"yuyi/internal/progress"
	"yuyi/internal/record"
	"yuyi/internal/sense"
	"yuyi/internal/text"
)

// SegmentRequest is the request of Segment.
type SegmentRequest struct {
	Files    []text.Source `json:"files" arg:"FILE" doc:"plain text or JSONL"`
	Wordnets []string      "json:\"wordnet\" doc:\"use the wordnet `ID` for its language, in place of pwn30 or cwn\""
	Input    string        "json:\"input\" enum:\"auto,text,jsonl\" default:\"auto\" doc:\"`FORMAT` of the input\""
	WordOptions
	ShardOption
}

// TagRequest is the request of Tag.
type TagRequest struct {
	SegmentRequest
	Top            int     "json:\"top\" default:\"1\" minimum:\"1\" doc:\"list each word's `N` likeliest senses\""
	Connected      bool    `json:"connected" doc:"read each file as one connected text, whose earlier sentences give the topic, as a JSONL doc does"`
	Facets         bool    `json:"facets" doc:"also score each facet of the chosen sense; several may hold at once"`
	FacetThreshold float64 "json:\"facet_threshold\" default:\"0.03\" minimum:\"-2\" maximum:\"2\" doc:\"the `SCORE` from which a facet holds\""
	SenseOptions
	Provenance bool `json:"provenance" doc:"tell which version, wordnets and models made the result"`
	ReferralOptions
}

func (r SegmentRequest) input() record.Input {
	return record.Input{Files: r.Files, Format: r.Input, Lines: r.Lines, Shard: r.Shard}
}

func (r TagRequest) input() record.Input {
	in := r.SegmentRequest.input()
	in.Connected = r.Connected
	return in
}

// Records is a stream of results, in the order of the input. They come in
// batches, and an error ends them. It can be read once.
type Records struct {
	Batches iter.Seq2[[]record.Record, error]
	// Top is the most senses that a word lists: 0 if none were sought.
	Top    int
	Facets bool // were sought
	// Referred says that a chat model may have decided some words.
	Referred bool
}

const inputHelp = `FILE is a file, a folder or "-", and may be compressed (gz, xz, zst). Plain text
gives a result for each sentence. JSONL gives one for each record's "text" and
keeps its other fields; a record's "targets" name the only words to analyse.`

// Segment finds words, lemmas and parts of speech.
var Segment = Op[SegmentRequest, Records]{
	Name: "segment", Summary: "Find the words of English or Chinese text, with lemmas and parts of speech",
	Access: ops.Read, Run: (*Workbench).segment,
	Help: inputHelp + "\n\nInstalled wordnets improve the result, but none is needed and nothing is downloaded.",
}

// Tag finds word senses.
var Tag = Op[TagRequest, Records]{
	Name: "tag", Summary: "Tag English or Chinese text with word senses",
	Access: ops.Read, Run: (*Workbench).tag,
	Help: inputHelp + `

Each word is looked up in its own language's wordnet: pwn30, which is installed
on first use, or cwn ('yuyi wordnet add cwn'). A word is slow the first time it
is met, while vectors for its senses are computed.`,
}

func (w *Workbench) segment(ctx context.Context, r SegmentRequest) (Records, error) {
	wordnets, err := w.chooseWordnets(ctx, r.Wordnets, w.localWordnet)
	if err != nil {
		return Records{}, err
	}
	segmenter, err := w.segmenter(ctx, r.WordOptions, wordnets.optional)
	if err != nil {
		return Records{}, err
	}
	return Records{Batches: parallel.Stream(ctx, r.input().Batches(ctx), func(_ context.Context, batch []record.Record) error {
		for i := range batch {
			if err := batch[i].Analyse(segmenter, r.Lines); err != nil {
				return err
			}
		}
		return nil
	})}, nil
}

func (w *Workbench) tag(ctx context.Context, r TagRequest) (Records, error) {
	if r.LLM != "" && r.LLM != "none" {
		return w.tagWithLLM(ctx, r)
	}
	p, err := w.pipeline(ctx, r)
	if err != nil {
		return Records{}, err
	}
	return Records{parallel.Stream(ctx, r.input().Batches(ctx), p.tag), r.Top, r.Facets, false}, nil
}

// analyse finds a batch's words in place, and returns its sentences ready to tag.
func (p *pipeline) analyse(ctx context.Context, batch []record.Record) (sentences []*sense.Sentence, err error) {
	for i := range batch {
		if err := batch[i].Analyse(p.segmenter, p.Lines); err != nil {
			return nil, err
		}
		before := slices.Clip(batch[i].Before)
		for j := range batch[i].Sentences {
			s := &batch[i].Sentences[j].Sentence
			if s.Hidden, s.Before = batch[i].Hidden, before; batch[i].Doc != "" || p.Connected {
				before = append(before, s.Text)
			}
			sentences = append(sentences, s)
		}
	}
	return sentences, p.setContexts(ctx, sentences)
}

// setContexts gives sentences the text that the encoder is to read.
func (p *pipeline) setContexts(ctx context.Context, sentences []*sense.Sentence) error {
	for _, s := range sentences {
		traditional, converted, err := p.segmenter.Traditional(s.Text)
		if err != nil {
			return err
		}
		if strings.ContainsFunc(s.Text, func(r rune) bool { return r > 0x3040 && unicode.In(r, unicode.Hiragana, unicode.Katakana) }) {
			progress.Noticef(ctx, "some of the text looks Japanese; its kanji are tagged as if they were Chinese")
		} else if converted {
			progress.Noticef(ctx, "some of the text is in Simplified characters, and is read as Traditional; lemmas show the forms that were looked up")
		}
		// Some tokenisers lose count of offsets after a control character.
		s.Context = record.BlankControls(traditional)
	}
	return nil
}

// tag analyses and tags a batch in place.
func (p *pipeline) tag(ctx context.Context, batch []record.Record) error {
	sentences, err := p.analyse(ctx, batch)
	if err != nil {
		return err
	}
	return p.label(ctx, sentences)
}

// analyseFixed readies for tagAnalysed sentences whose tokens are settled, as a
// corpus's are. A token has its span, and perhaps a Lemma and a POS of any tag set.
func (p *pipeline) analyseFixed(given []text.Sentence) ([]*sense.Sentence, error) {
	sentences := make([]*sense.Sentence, len(given))
	for i, g := range given {
		s, err := p.segmenter.Fixed(record.BlankControls(g.Text), g.Tokens)
		if err != nil {
			return nil, err
		}
		sentences[i] = &sense.Sentence{Sentence: s}
	}
	return sentences, nil
}

func (p *pipeline) tagAnalysed(ctx context.Context, sentences []*sense.Sentence) error {
	if err := p.setContexts(ctx, sentences); err != nil {
		return err
	}
	return p.label(ctx, sentences)
}

// label tags sentences that have their words and contexts.
func (p *pipeline) label(ctx context.Context, sentences []*sense.Sentence) error {
	for _, lang := range []text.Lang{text.English, text.Chinese} {
		tagger, err := p.taggerFor(ctx, lang, sentences)
		// One record may hold a whole book, whose states would not fit in memory.
		for rest := sentences; err == nil && tagger != nil && len(rest) > 0; {
			n := 0
			for size := 0; n < len(rest) && size < 2*record.BatchBytes; n++ {
				size += len(rest[n].Text)
			}
			err = parallel.Paced(ctx, func() error { return p.w.tagTogether(ctx, tagger, rest[:n], p.Top) })
			if err == nil && p.Facets {
				err = p.scoreFacets(ctx, lang, rest[:n])
			}
			rest = rest[n:]
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *pipeline) scoreFacets(ctx context.Context, lang text.Lang, sentences []*sense.Sentence) error {
	scorer, err := p.facets[lang]()
	if scorer == nil {
		return err
	}
	return scorer.Score(ctx, sentences)
}

// facetScorer is nil for a wordnet with no facets.
func (p *pipeline) facetScorer(ctx context.Context, lang text.Lang) (*sense.FacetScorer, error) {
	t, err := p.taggers[lang]()
	if err != nil {
		return nil, err
	}
	scorer, err := t.Facets(func(s string) (text.Sentence, error) { return p.segmenter.Analyse(record.BlankControls(s)) }, p.FacetThreshold)
	if scorer == nil && err == nil {
		progress.Noticef(ctx, "%s has no facets to score; 'yuyi wordnet add %[1]s --facets TABLE' adds some", t.Info().ID)
	}
	return scorer, err
}
