package workbench

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"yuyi/internal/corpus/store"
	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/segment"
	"yuyi/internal/sense"
	"yuyi/internal/text"
	"yuyi/internal/transformer"
)

// tagRequestOf is the request that analyses and tags as a corpus's settings
// say. They come from Corpus.Load.
func tagRequestOf(s store.Settings) TagRequest {
	r := TagRequest{Top: 1}
	r.Wordnets, r.Lang, r.Lines = s.Named, s.Lang, segment.LineEnds(s.Lines)
	r.Models, r.Precision, r.NoHead = s.Models, transformer.Precision(s.Precision), s.NoHead
	r.Quality = sense.Quality(s.Quality)
	for _, t := range s.Taggers { // auto differs among machines, and a corpus should not
		if r.Precision == transformer.Auto && t.Precision != "" {
			r.Precision = transformer.Precision(t.Precision)
		}
	}
	r.ChineseEncoders = ChineseEncoders{s.SegmentEncoder, s.POSEncoder}
	for _, f := range s.Files {
		src := text.String(f.Name, string(f.Data))
		src.Encoding = f.Encoding
		switch f.Flag {
		case "dict":
			r.Dict = append(r.Dict, src)
		case "pos_model":
			r.POSModel = src
		case "segmenter":
			r.Segmenter = src
		case "head":
			r.Head = src
		}
	}
	return r
}

// settings are those of a new corpus.
func (r CorpusAddRequest) settings() (store.Settings, error) {
	s := store.Settings{Lang: r.Lang, Lines: string(r.Lines), Named: commaList(r.Wordnets), Tag: r.Tag, Models: r.Models, NoHead: r.NoHead}
	s.SegmentEncoder, s.POSEncoder = anywhere(r.SegmentEncoder), anywhere(r.POSEncoder)
	if r.Tag {
		s.Precision, s.Quality = string(r.Precision), string(r.Quality)
	} else if len(r.Models) > 0 || r.NoHead || r.Head.Raw != nil || r.Quality != "" {
		return s, fault.Invalidf("--quality, --model, --head and --no-head say how senses are tagged; add --tag")
	}
	flags := []string{"pos_model", "segmenter", "head"}
	for i, src := range append([]text.Source{r.POSModel, r.Segmenter, r.Head}, r.Dict...) {
		plain := filepath.Base(src.Name)
		if !strings.EqualFold(filepath.Ext(plain), src.Ext()) { // the copy is not compressed
			plain = strings.TrimSuffix(plain, filepath.Ext(plain))
		}
		f, err := userModel(src, func(_ string, data []byte) (*store.File, error) {
			return &store.File{Flag: "dict", Name: plain, Encoding: src.Encoding, Digest: fmt.Sprintf("%x", sha256.Sum256(data))[:12], Data: data}, nil
		})
		if err != nil {
			return s, err
		}
		if f == nil {
			continue
		}
		if i < len(flags) {
			f.Flag = flags[i]
		}
		s.Files = append(s.Files, *f)
	}
	return s, nil
}

// changedWordnets says how each wordnet that the settings record differs from the one in the store.
func (w *Workbench) changedWordnets(ctx context.Context, s store.Settings) (changes []string) {
	for _, was := range s.Wordnets {
		id := cmp.Or(was.ID, defaultWordnet(was.Lang))
		now, _, err := w.openInstalled(ctx, id)
		if err != nil {
			if was.ID != "" {
				changes = append(changes, "wordnet "+id+" is no longer installed")
			}
			continue
		}
		switch {
		case was.ID == "":
			changes = append(changes, was.Lang.Name()+" had no wordnet, and now has "+id)
		case now.Digest() == was.Digest:
		case now.Info().Edits > 0 && w.pinned == nil: // a pinned one would have opened as it was
			changes = append(changes, "wordnet "+id+" has been edited since")
		default:
			changes = append(changes, "wordnet "+id+" has other content now")
		}
		_ = now.Close()
	}
	return changes
}

// appendSettings are a corpus's settings, as far as they can still be followed.
func (w *Workbench) appendSettings(ctx context.Context, c *store.Corpus) (store.Settings, error) {
	s, err := c.Load()
	if err != nil {
		return s, err
	}
	had := s
	had.Wordnets = slices.DeleteFunc(slices.Clone(s.Wordnets), func(wn store.Wordnet) bool { return wn.ID == "" })
	if changes := w.changedWordnets(ctx, had); s.Tag && len(changes) > 0 {
		return s, fault.Invalidf("corpus %s cannot be tagged as before: %s; install it as it was, or make a new corpus", c.Name, strings.Join(changes, ", and "))
	}
	for _, change := range w.changedWordnets(ctx, s) {
		progress.Noticef(ctx, "%s, so the new text is analysed a little differently from the rest of %s", change, c.Name)
	}
	installed, err := w.wordnets().IDs()
	s.Named = slices.DeleteFunc(slices.Clone(s.Named), func(id string) bool {
		id, _ = installedID(id)
		return !slices.Contains(installed, id)
	})
	return s, err
}

// used adds the wordnets and taggers that the pipeline has met to settings.
func (p *pipeline) used(s store.Settings) store.Settings {
	s.Wordnets, s.Taggers = slices.Clone(s.Wordnets), slices.Clone(s.Taggers)
	for _, lang := range []text.Lang{text.English, text.Chinese} {
		if _, met := p.wordnets.met.Load(lang); met || p.wordnets.named[lang] != nil {
			now := store.Wordnet{Lang: lang}
			if wn, err := p.wordnets.open[lang](); err == nil {
				now.ID, now.Digest, now.Edits = wn.Info().ID, wn.Digest(), wn.Info().Edits
			}
			s.Use(now)
		}
		if made, ok := p.made.Load(lang); ok {
			made := made.(Provenance)
			s.Credit(store.Tagger{Lang: lang, Model: made.Model, Precision: string(made.Numbers), Head: made.Head})
		}
	}
	return s
}
