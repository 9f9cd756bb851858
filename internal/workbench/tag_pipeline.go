package workbench

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/segment"
	"yuyi/internal/sense"
	"yuyi/internal/text"
	"yuyi/internal/transformer"
	"yuyi/internal/wordnet"
)

// ModelOptions choose an encoder. Requests embed them.
type ModelOptions struct {
	Models    []string              "json:\"model\" doc:\"the encoder, by Hugging Face `ID` or folder; en=ID or zh=ID names it for one language\""
	Precision transformer.Precision "json:\"precision\" enum:\"auto,fp32,int16,bf16\" default:\"auto\" doc:\"`FORMAT` of the encoder's numbers\""
}

// model is the encoder that the user named for a language, or "".
func (o ModelOptions) model(lang text.Lang) (name string) {
	for _, m := range o.Models {
		if own, ok := strings.CutPrefix(m, string(lang)+"="); ok {
			return own
		}
		if !strings.HasPrefix(m, "en=") && !strings.HasPrefix(m, "zh=") {
			name = m
		}
	}
	return name
}

// TaggerOptions choose among the taggers that need no file. Requests embed them.
type TaggerOptions struct {
	Quality sense.Quality "json:\"quality\" enum:\"fast,balanced,best\" doc:\"`LEVEL` of accuracy against speed (default balanced, or a corpus's own)\""
	ModelOptions
}

// SenseOptions choose how senses are scored. Requests embed them.
type SenseOptions struct {
	TaggerOptions
	Head   text.Source "json:\"head\" doc:\"score senses with `FILE`, from 'yuyi train wsd'\""
	NoHead bool        `json:"no_head" doc:"score senses from the wordnet alone, with nothing trained"`
}

// wordnetChoice gives each language its wordnet, opened when first needed.
type wordnetChoice struct {
	ctx   context.Context
	named map[text.Lang]*wordnet.Wordnet
	open  map[text.Lang]func() (*wordnet.Wordnet, error)
	met   sync.Map // has each language whose wordnet was asked for
}

type wordnetOpener = func(ctx context.Context, id string) (*wordnet.Wordnet, error)

// chooseWordnets opens the named wordnets at once, and leaves the defaults to open.
func (w *Workbench) chooseWordnets(ctx context.Context, ids []string, open wordnetOpener) (*wordnetChoice, error) {
	c := &wordnetChoice{ctx: ctx, named: map[text.Lang]*wordnet.Wordnet{}, open: map[text.Lang]func() (*wordnet.Wordnet, error){}}
	for _, id := range ids {
		wn, err := w.wordnet(ctx, id)
		if err == nil {
			err = checkAnalysable(wn.Info())
		}
		if err != nil {
			return nil, err
		}
		lang := wn.Info().Lang
		if other := c.named[lang]; other != nil && other != wn {
			return nil, fault.Invalidf("wordnets %s and %s are both %s; give --wordnet once for each language", other.Info().ID, id, lang.Name())
		}
		c.named[lang] = wn
	}
	for _, lang := range []text.Lang{text.English, text.Chinese} {
		c.open[lang] = sync.OnceValues(func() (*wordnet.Wordnet, error) {
			c.met.Store(lang, true)
			if wn := c.named[lang]; wn != nil {
				return wn, nil
			}
			return open(ctx, defaultWordnet(lang))
		})
	}
	return c, nil
}

func isAbsent(err error) bool {
	return err != nil && (fault.KindOf(err) == fault.NotFound || fault.KindOf(err) == fault.Unavailable)
}

// ifPresent is nil for a wordnet that cannot be had.
func (c *wordnetChoice) ifPresent(lang text.Lang) (*wordnet.Wordnet, error) {
	if wn, err := c.open[lang](); !isAbsent(err) {
		return wn, err
	}
	return nil, nil
}

// optional is ifPresent, with a notice: results differ without the wordnet.
func (c *wordnetChoice) optional(lang text.Lang) (*wordnet.Wordnet, error) {
	if _, err := c.open[lang](); isAbsent(err) {
		progress.Noticef(c.ctx, "%s is analysed without a wordnet, a little less well: %v", lang.Name(), err)
	}
	return c.ifPresent(lang)
}

// pipeline is what tags a request's text. It sets a language up when it meets it.
type pipeline struct {
	TagRequest
	w         *Workbench
	segmenter *segment.Segmenter
	wordnets  *wordnetChoice
	taggers   map[text.Lang]func() (*tagger, error)
	facets    map[text.Lang]func() (*sense.FacetScorer, error)
	made      sync.Map // the Provenance of each language that was tagged
}

// tagger is a sense tagger with the names of its parts.
type tagger struct {
	*sense.Tagger
	made Provenance
}

// Provenance says what made a result.
type Provenance struct {
	Version string                `json:"version"`
	Wordnet string                `json:"wordnet"`
	Model   string                `json:"model"`
	Numbers transformer.Precision `json:"model_precision"`
	Head    string                `json:"head"`
}

func (w *Workbench) pipeline(ctx context.Context, r TagRequest) (*pipeline, error) {
	head, err := userModel(r.Head, sense.ParseHead)
	if err != nil {
		return nil, err
	}
	if head != nil && r.NoHead {
		return nil, fault.Invalidf("--head and --no-head contradict each other; give one")
	}
	if r.Quality == sense.Best && (r.NoHead || head != nil && head.Lang == text.English) {
		return nil, fault.Invalidf("--quality best names a head, so --no-head or an English --head contradicts it; give one")
	}
	if r.Quality == sense.Fast && (r.NoHead || head != nil && !head.IsFast()) {
		return nil, fault.Invalidf("--quality fast uses no encoder, and --no-head or that --head needs one; leave out one")
	}
	p := &pipeline{TagRequest: r, w: w, taggers: map[text.Lang]func() (*tagger, error){}, facets: map[text.Lang]func() (*sense.FacetScorer, error){}}
	if p.wordnets, err = w.chooseWordnets(ctx, r.Wordnets, w.wordnet); err != nil {
		return nil, err
	}
	for lang, open := range p.wordnets.open {
		p.taggers[lang] = sync.OnceValues(func() (*tagger, error) {
			wn, err := open()
			if err != nil {
				return nil, err
			}
			if lender := wn.Info().BorrowedFrom(); lender != "" {
				progress.Noticef(ctx, "wordnet %s borrows its definitions from %s", wn.Info().ID, lender)
			}
			t, err := w.tagger(ctx, wn, r.SenseOptions, head)
			if err != nil {
				return nil, err
			}
			if p.made.Store(lang, t.made); r.Provenance {
				progress.Noticef(ctx, "%s: yuyi %s, wordnet %s, model %s in %s, head %s",
					lang.Name(), t.made.Version, t.made.Wordnet, t.made.Model, t.made.Numbers, t.made.Head)
			}
			return t, nil
		})
		p.facets[lang] = sync.OnceValues(func() (*sense.FacetScorer, error) { return p.facetScorer(ctx, lang) })
	}
	p.segmenter, err = w.segmenter(ctx, r.WordOptions, p.wordnets.ifPresent)
	return p, err
}

// taggerFor returns nil if the sentences need no tagger for the language.
//
// A sentence whose wordnet is missing is an error. A foreign word within a
// sentence gets only a notice, as does a language that the user's own choice
// of wordnets leaves out.
func (p *pipeline) taggerFor(ctx context.Context, lang text.Lang, sentences []*sense.Sentence) (*tagger, error) {
	present, needed := false, false
	for _, s := range sentences {
		if slices.ContainsFunc(s.Tokens, func(t text.Token) bool { return t.Lang == lang && text.LangOf(t.Of(s.Text)) != "" }) {
			present, needed = true, needed || s.Lang == lang
		}
		present = present || s.Lang == lang && len(s.Tokens) > 0 && p.wordnets.named[lang] != nil
	}
	if !present {
		return nil, nil
	}
	if _, err := p.wordnets.open[lang](); isAbsent(err) && (!needed || len(p.wordnets.named) > 0) {
		progress.Noticef(ctx, "%s words are left without senses: %v", lang.Name(), err)
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("cannot tag %s: %w", lang.Name(), err)
	}
	return p.taggers[lang]()
}

func (w *Workbench) encoder(ctx context.Context, name string, precision transformer.Precision) (*transformer.Encoder, error) {
	// A model that is trained again has a new folder, so a server does not go on with the old one.
	folder := w.storedModel(name)
	return shared(w, fmt.Sprintln("encoder", folder, precision.Resolve()), func() (*transformer.Encoder, error) {
		if err := w.checkManifest(name); err != nil {
			return nil, err
		}
		e, err := transformer.Load(ctx, folder, precision)
		if err != nil {
			return nil, err
		}
		return e, w.verify(e)
	})
}
