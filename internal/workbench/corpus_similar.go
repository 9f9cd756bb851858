package workbench

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/store"
	"yuyi/internal/fault"
	"yuyi/internal/metric"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/retrieve"
	"yuyi/internal/text"
)

// CorpusSimilarRequest is the request of CorpusSimilar.
type CorpusSimilarRequest struct {
	CorpusOptions
	Text      string          `json:"text" arg:"TEXT" doc:"a sentence or a question, in quotation marks"`
	Method    retrieve.Method "json:\"method\" enum:\"hybrid,embedding,bm25\" default:\"hybrid\" doc:\"`METHOD` of ranking\""
	Unit      string          "json:\"unit\" doc:\"what a passage is: sentence, paragraph, utterance, document or another `STRUCTURE` (default sentence, or else document)\""
	Limit     int             "json:\"limit\" default:\"10\" minimum:\"0\" doc:\"list at most `N` passages; 0 means all\""
	Prepare   bool            `json:"prepare" doc:"first embed and index every passage that is not yet; then TEXT may be left out"`
	Shortlist int             "json:\"shortlist\" default:\"200\" minimum:\"1\" doc:\"where there is no index, embed the `N` best passages by BM25\""
	ModelOptions
}

// SimilarPassages is the result of CorpusSimilar.
type SimilarPassages struct {
	Version   string          `json:"version"`
	Corpus    string          `json:"corpus" doc:"name@digest"`
	Where     []string        `json:"where,omitempty"`
	Query     string          `json:"query"`
	Unit      string          `json:"unit" doc:"the structure whose regions are the passages"`
	Method    retrieve.Method `json:"method"`
	Model     string          `json:"model,omitempty"`
	Precision string          `json:"precision,omitempty"`
	Pooling   string          `json:"pooling,omitempty"`
	Reach     retrieve.Reach  `json:"reach,omitempty" doc:"how fully embeddings were compared: exact, approximate or shortlist"`
	Total     int             `json:"total" doc:"how many passages could have been found"`
	Unindexed int             `json:"unindexed,omitempty" doc:"how many of them only through the shortlist"`

	Passages []SimilarPassage `json:"passages"`
}

// SimilarPassage is a passage with its scores and its place.
type SimilarPassage struct {
	Rank      int               `json:"rank"`
	Method    retrieve.Method   `json:"method"`
	Reach     retrieve.Reach    `json:"reach,omitempty"`
	Score     float64           `json:"score" doc:"what it is ranked by"`
	BM25      *float64          `json:"bm25,omitempty"`
	Cosine    *float64          `json:"cosine,omitempty"`
	Doc       string            `json:"doc" doc:"its document's id"`
	Start     int               `json:"start" doc:"its first token's position in the corpus"`
	End       int               `json:"end"`
	CharStart int               `json:"char_start" doc:"in code points of its document's text"`
	CharEnd   int               `json:"char_end"`
	Text      string            `json:"text"`
	Speaker   string            `json:"speaker,omitempty"`
	Media     string            `json:"media,omitempty"`
	ClipStart *float64          `json:"clip_start,omitempty" doc:"in seconds"`
	ClipEnd   *float64          `json:"clip_end,omitempty"`
	Meta      map[string]string `json:"meta" doc:"its document's other metadata"`
}

// CorpusSimilar finds passages by their words, their meaning or both.
var CorpusSimilar = Op[CorpusSimilarRequest, SimilarPassages]{
	Name: "corpus similar", Summary: "Find the passages that are most like a sentence",
	Access: ops.Read, Run: (*Workbench).similar,
	Help: `bm25 ranks by shared words, embedding by a sentence encoder's cosine, and hybrid
fuses the two rankings. A small corpus is embedded on first use. In a large one,
only BM25's best passages are, until --prepare has built its index.`,
}

func (r CorpusSimilarRequest) check() error {
	const longest = 20_000
	switch {
	case r.Text == "" && !r.Prepare:
		return fault.Invalidf("TEXT is missing; give a sentence or a question, in quotation marks")
	case len(r.Text) > longest:
		return fault.Invalidf("TEXT has %d bytes; give at most %d", len(r.Text), longest)
	case r.Method == retrieve.BM25 && (r.Prepare || len(r.Models) > 0):
		return fault.Invalidf("--method bm25 uses no encoder; leave out --prepare and --model, or choose another method")
	}
	return nil
}

func (w *Workbench) similar(ctx context.Context, r CorpusSimilarRequest) (result SimilarPassages, err error) {
	r.Text, r.Method = strings.Join(strings.Fields(r.Text), " "), cmp.Or(r.Method, retrieve.Hybrid)
	if err := r.check(); err != nil {
		return result, err
	}
	c, where, err := w.subcorpus(ctx, r.CorpusOptions)
	if err != nil {
		return result, err
	}
	result = SimilarPassages{
		Version: version, Corpus: c.Name + "@" + c.Digest()[:12], Where: r.Where, Query: r.Text, Method: r.Method, Passages: []SimilarPassage{},
	}
	if result.Unit, err = passageUnit(c.Corpus, r.Unit); err != nil {
		return result, err
	}
	library, err := retrieve.NewLibrary(ctx, c.Corpus, result.Unit, where)
	if err != nil {
		return result, err
	}
	if result.Total = library.Passages; library.Outside > 0 {
		progress.Noticef(ctx, "%d tokens are in no <%s>, and cannot be found; --unit document reaches them", library.Outside, result.Unit)
	}
	if r.Method != retrieve.BM25 {
		if library.Embedder, err = w.embedder(ctx, c, r); err != nil {
			return result, err
		}
		e := library.Embedder
		result.Model, result.Precision, result.Pooling = e.Encoder.Name(), string(e.Encoder.Precision()), string(e.Pooling)
	}
	if r.Prepare {
		if err := library.Prepare(ctx); err != nil || r.Text == "" {
			return result, err
		}
	}
	found, err := library.Similar(ctx, retrieve.Query{
		Text: r.Text, Method: r.Method, Limit: r.Limit, Shortlist: r.Shortlist,
		Terms: func() ([]retrieve.Term, error) { return w.queryTerms(ctx, c, r.Text) },
	})
	if err == nil {
		result.take(ctx, found, r.Shortlist)
	}
	return result, err
}

func passageUnit(c *corpus.Corpus, unit string) (string, error) {
	if unit == "" && !slices.Contains(c.Structures, corpus.Sentence) {
		return corpus.Doc, nil
	}
	return c.StructureNamed(cmp.Or(unit, corpus.Sentence))
}

// embedder is multilingual unless both corpus and query are English.
func (w *Workbench) embedder(ctx context.Context, c *store.Corpus, r CorpusSimilarRequest) (*retrieve.Embedder, error) {
	encoder, err := w.sentenceEncoder(ctx, r.ModelOptions, text.LangOf(r.Text) == text.Chinese || retrieve.HasChinese(c.Corpus), false)
	if err != nil {
		return nil, err
	}
	return retrieve.NewEmbedder(ctx, encoder, w.cacheDir())
}

// queryTerms analyses a query as the corpus's text was.
func (w *Workbench) queryTerms(ctx context.Context, c *store.Corpus, query string) ([]retrieve.Term, error) {
	return retrieve.Terms(query, func(english string) (text.Sentence, error) {
		settings, err := c.Load()
		if err != nil {
			return text.Sentence{}, err
		}
		wordnets, err := w.chooseWordnets(ctx, settings.Named, w.localWordnet)
		if err != nil {
			return text.Sentence{}, err
		}
		segmenter, err := w.segmenter(ctx, WordOptions{Lang: text.English, POSModel: tagRequestOf(settings).POSModel}, wordnets.ifPresent)
		if err != nil {
			return text.Sentence{}, err
		}
		return segmenter.Analyse(english)
	})
}

func (s *SimilarPassages) take(ctx context.Context, found retrieve.Found, shortlist int) {
	if s.Reach, s.Unindexed = found.Reach, found.Unindexed; s.Unindexed > 0 {
		progress.Noticef(ctx, "%d of %d passages have no index for this model, so of those only the best %d by BM25 were embedded; add --prepare to build it, which first says how long it will take",
			s.Unindexed, s.Total, shortlist)
	}
	if len(found.Passages) == 0 && s.Total > 0 {
		progress.Noticef(ctx, "no passage has a word of the text")
	}
	rounded := func(score *float32) *float64 {
		if score == nil {
			return nil
		}
		return new(metric.Rounded(float64(*score)))
	}
	for i, p := range found.Passages {
		passage := SimilarPassage{
			Rank: i + 1, Method: s.Method, Reach: s.Reach, Score: *rounded(&p.Score), BM25: rounded(p.BM25), Cosine: rounded(p.Cosine),
			Doc: corpus.Lookup(p.Meta, corpus.ID), Start: p.Start, End: p.End, CharStart: p.Offsets.Start, CharEnd: p.Offsets.End,
			Text: p.Text, Speaker: p.Speaker, Media: corpus.Lookup(p.Meta, corpus.Media), Meta: map[string]string{},
		}
		if p.Clip != nil {
			passage.ClipStart, passage.ClipEnd = &p.Clip.Start, &p.Clip.End
		}
		for _, f := range p.Meta {
			if f.Name != corpus.ID && f.Name != corpus.Media {
				passage.Meta[f.Name] = f.Value
			}
		}
		s.Passages = append(s.Passages, passage)
	}
}
