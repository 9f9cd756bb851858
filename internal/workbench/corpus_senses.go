package workbench

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/store"
	"yuyi/internal/sense"
	"yuyi/internal/sense/labels"
	"yuyi/internal/sense/layer"
	"yuyi/internal/text"
	"yuyi/internal/transformer"
)

// corpusSenses is a corpus's senses as one request sees them. It opens nothing before it needs it.
type corpusSenses struct {
	*layer.Layer
	MeaningOptions
	ctx    context.Context
	w      *Workbench
	corpus *store.Corpus

	lang          func() text.Lang // of most of the text
	pipeline      func() (*pipeline, error)
	identities    map[text.Lang]func() (string, error)
	decisions     func() (*corpusLabels, error)
	labelled      func() (*store.Corpus, error) // call it before the Layer is asked for tags
	moves         func() (labels.Moves, error)
	merged        func() (map[string]string, error)
	labelsInForce func() (labels.Spots, error)

	mu   sync.Mutex
	made MeaningProvenance
}

// MeaningProvenance says what made the senses of a result.
type MeaningProvenance struct {
	Wordnets []string     `json:"wordnets,omitempty"`
	Taggers  []Provenance `json:"taggers,omitempty"`
	MinP     float64      `json:"min_p,omitempty"`
	Labels   []LabelsUsed `json:"labels,omitempty" doc:"of each corpus that has some"`
}

// String is for a table's line. It is empty if no senses were used.
func (m MeaningProvenance) String() string {
	var parts []string
	for _, id := range m.Wordnets {
		parts = append(parts, "wordnet "+id)
	}
	for _, t := range m.Taggers {
		parts = append(parts, fmt.Sprintf("model %s in %s, head %s", t.Model, t.Numbers, t.Head))
	}
	if m.MinP > 0 {
		parts = append(parts, fmt.Sprint("p ≥ ", m.MinP))
	}
	for _, l := range m.Labels {
		parts = append(parts, l.String())
	}
	return strings.Join(slices.Compact(parts), ", ")
}

func (w *Workbench) corpusSenses(ctx context.Context, c *store.Corpus, o MeaningOptions) *corpusSenses {
	s := &corpusSenses{MeaningOptions: o, ctx: ctx, w: w, corpus: c, identities: map[text.Lang]func() (string, error){}}
	s.Layer = layer.New(s, w.cacheDir())
	s.lang, s.pipeline = sync.OnceValue(func() text.Lang { return langOf(c) }), sync.OnceValues(s.newPipeline)
	s.moves, s.merged = sync.OnceValues(s.labelMoves), sync.OnceValues(s.mergedSenses)
	s.decisions, s.labelsInForce, s.labelled = sync.OnceValues(s.placeLabels), sync.OnceValues(s.findInForce), sync.OnceValues(s.applyLabels)
	for _, lang := range []text.Lang{text.English, text.Chinese} {
		s.identities[lang] = sync.OnceValues(func() (string, error) { return s.identity(lang) })
	}
	for _, t := range c.Settings.Taggers {
		wn, _ := c.Settings.Wordnet(t.Lang)
		s.made.Taggers = append(s.made.Taggers, Provenance{Wordnet: fmt.Sprintf("%s@%.12s", wn.ID, wn.Digest), Model: t.Model, Numbers: transformer.Precision(t.Precision), Head: t.Head})
	}
	return s
}

// langOf is the language that a corpus was said to have, or else that of an even sample of it.
func langOf(c *store.Corpus) text.Lang {
	if c.Settings.Lang != "" {
		return c.Settings.Lang
	}
	const samples, tokens = 64, 16
	chinese := 0
	for i := range min(samples, c.Tokens) {
		s, pos := c.Locate(c.Tokens * i / min(samples, c.Tokens))
		switch passage, _ := s.Passage(pos, min(pos+tokens, s.Tokens)); text.LangOf(passage) {
		case text.Chinese:
			chinese++
		case text.English:
			chinese--
		}
	}
	if chinese > 0 {
		return text.Chinese
	}
	return text.English
}

// untagged reports whether any senses have to be found on demand.
func (s *corpusSenses) untagged() bool {
	return slices.ContainsFunc(s.corpus.Segments, func(segment *corpus.Segment) bool { return !segment.Tagged() })
}

// newPipeline tags as the corpus's settings say, but for what the request overrules.
func (s *corpusSenses) newPipeline() (*pipeline, error) {
	settings, err := s.corpus.Load()
	if err != nil {
		return nil, err
	}
	r := tagRequestOf(settings)
	if len(s.Models) > 0 || s.Head.Raw != nil || s.NoHead || s.Quality != "" {
		r.Head, r.NoHead, r.Models, r.Quality = s.Head, s.NoHead, s.Models, s.Quality
	}
	if s.Precision != "" && s.Precision != transformer.Auto {
		r.Precision = s.Precision
	}
	r.Wordnets = nil
	for _, lang := range []text.Lang{text.English, text.Chinese} {
		// With one wordnet named, the lack of the other is a notice and no error.
		id, named, err := s.wordnetID(lang)
		if err != nil {
			return nil, err
		}
		if named || lang == s.lang() {
			r.Wordnets = append(r.Wordnets, id)
		}
	}
	return s.w.pipeline(s.ctx, r)
}

// Analyse implements layer.Tagger.
func (s *corpusSenses) Analyse(given []text.Sentence) ([]*sense.Sentence, error) {
	p, err := s.pipeline()
	if err != nil {
		return nil, err
	}
	return p.analyseFixed(given)
}

// Tag implements layer.Tagger.
func (s *corpusSenses) Tag(ctx context.Context, sentences []*sense.Sentence) error {
	p, err := s.pipeline()
	if err != nil {
		return err
	}
	return p.tagAnalysed(ctx, sentences)
}

// Fold implements layer.Tagger.
func (s *corpusSenses) Fold() (func(rune) rune, error) {
	wn, err := s.wordnet(text.Chinese)
	if err != nil {
		return nil, err
	}
	zh, err := s.w.openChinese(WordOptions{}, wn)
	if err != nil {
		return nil, err
	}
	return zh.Fold, nil
}

// Identity implements layer.Tagger. A second language's tagger is part of it only where its script is.
func (s *corpusSenses) Identity(passage string) (string, error) {
	own, err := s.identities[s.lang()]()
	if err != nil {
		return "", err
	}
	isForeign := text.IsHan
	if s.lang() == text.Chinese {
		isForeign = func(r rune) bool { return unicode.Is(unicode.Latin, r) }
	}
	if !strings.ContainsFunc(passage, isForeign) {
		return own, nil
	}
	other, err := s.identities[s.otherLang()]()
	return own + other, err
}

func (s *corpusSenses) otherLang() text.Lang {
	if s.lang() == text.Chinese {
		return text.English
	}
	return text.Chinese
}

func (s *corpusSenses) identity(lang text.Lang) (string, error) {
	p, err := s.pipeline()
	if err != nil {
		return "", err
	}
	wn, err := p.wordnets.ifPresent(lang)
	if wn == nil {
		return "", err
	}
	t, err := p.taggers[lang]()
	if err != nil {
		return "", err
	}
	encoder, err := t.EncoderKey(s.ctx)
	made := t.made
	made.Wordnet = strings.Replace(wn.Base().Signature(), unedited, "", 1)
	identity := fmt.Appendln(nil, made, encoder, p.Lang)
	for _, f := range s.corpus.Settings.Files {
		identity = fmt.Appendln(identity, f.Flag, f.Encoding, f.Digest)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.made.Taggers = append(s.made.Taggers, t.made)
	return string(identity), err
}

// provenance covers what has been used so far.
func (s *corpusSenses) provenance() MeaningProvenance {
	s.mu.Lock()
	defer s.mu.Unlock()
	byWordnet := func(a, b Provenance) int { return strings.Compare(a.Wordnet, b.Wordnet) }
	return MeaningProvenance{slices.Sorted(slices.Values(s.made.Wordnets)), slices.SortedStableFunc(slices.Values(s.made.Taggers), byWordnet), s.MinP, s.made.Labels}
}
