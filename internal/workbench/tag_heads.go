package workbench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"yuyi/internal/progress"
	"yuyi/internal/sense"
	"yuyi/internal/text"
	"yuyi/internal/transformer"
	"yuyi/internal/wordnet"
)

// tagger pairs a wordnet with the user's head if that is of its language, else
// with the first of its usual heads that suits the encoder.
func (w *Workbench) tagger(ctx context.Context, wn *wordnet.Wordnet, o SenseOptions, own *sense.Head) (*tagger, error) {
	lang := wn.Info().Lang
	if own != nil && own.Lang == lang {
		return w.taggerWith(ctx, wn, o.ModelOptions, own)
	}
	if o.Quality == sense.Fast {
		head, err := w.fastHead(ctx, wn)
		if err != nil {
			return nil, err
		}
		return w.taggerWith(ctx, wn, o.ModelOptions, head)
	}
	if o.NoHead {
		return w.taggerWith(ctx, wn, o.ModelOptions, nil)
	}
	if o.model(lang) != "" {
		return w.taggerOver(ctx, wn, o.ModelOptions)
	}
	if o.Quality == sense.Best {
		if best, err := w.shippedHead(lang, sense.Best); err != nil {
			return nil, err
		} else if best != nil {
			return w.bestTagger(ctx, wn, o.ModelOptions, best)
		}
	}
	head, err := w.installedHead(wn)
	if head == nil && err == nil {
		if o.Quality == sense.Best {
			progress.Noticef(ctx, "%s has one tagger for balanced and best; 'yuyi train wsd --examples --wordnet %s --install' trains a head for it", lang.Name(), wn.Info().ID)
		}
		head, err = w.shippedHead(lang, sense.Balanced)
	}
	if err != nil {
		return nil, err
	}
	return w.taggerWith(ctx, wn, o.ModelOptions, head)
}

// taggerOver is the tagger for an encoder that the user named.
func (w *Workbench) taggerOver(ctx context.Context, wn *wordnet.Wordnet, o ModelOptions) (*tagger, error) {
	lang := wn.Info().Lang
	encoder, err := w.encoder(ctx, o.model(lang), o.Precision)
	if err != nil {
		return nil, err
	}
	if encoder.Labels(transformer.Sequences) != nil {
		return w.pairTagger(ctx, wn, encoder)
	}
	installed, err := w.installedHead(wn)
	if err != nil {
		return nil, err
	}
	if installed != nil && installed.Fits(encoder) {
		return w.taggerWith(ctx, wn, o, installed)
	}
	head, err := w.shippedHeadOver(lang, encoder)
	if err != nil {
		return nil, err
	}
	if head == nil && (installed != nil || lang == text.English) {
		progress.Noticef(ctx, "no shipped or installed head is for %s, so senses are scored from the wordnet alone; 'yuyi train wsd' makes one", o.model(lang))
	}
	return w.taggerWith(ctx, wn, o, head)
}

func (w *Workbench) bestTagger(ctx context.Context, wn *wordnet.Wordnet, o ModelOptions, head *sense.Head) (*tagger, error) {
	best, err := w.taggerWith(ctx, wn, o, head)
	if err != nil {
		return nil, err
	}
	if head, err = w.shippedHead(head.Lang, sense.Balanced); err != nil {
		return nil, err
	}
	balanced, err := w.taggerWith(ctx, wn, o, head)
	if err != nil {
		return nil, err
	}
	made := best.made
	made.Model, made.Head = made.Model+"+"+balanced.made.Model, made.Head+"+"+balanced.made.Head
	return &tagger{sense.Join(best.Tagger, balanced.Tagger), made}, nil
}

// taggerWith scores from the wordnet alone if the head is nil.
func (w *Workbench) taggerWith(ctx context.Context, wn *wordnet.Wordnet, o ModelOptions, head *sense.Head) (*tagger, error) {
	if head != nil && head.IsFast() {
		return w.fastTagger(wn, o, head)
	}
	encoder, err := w.encoderFor(ctx, wn.Info().Lang, o, head)
	if err != nil {
		return nil, err
	}
	made := Provenance{version, wn.Signature(), encoder.Name(), encoder.Precision(), "none"}
	if head != nil {
		made.Head = head.Digest()[:12]
	}
	return shared(w, fmt.Sprint("tagger ", made), func() (*tagger, error) {
		t, err := sense.New(ctx, wn, encoder, head, w.cacheDir())
		return &tagger{t, made}, err
	})
}

// encoderFor is the one that the user named, or else the head's, or else the language's.
func (w *Workbench) encoderFor(ctx context.Context, lang text.Lang, o ModelOptions, head *sense.Head) (*transformer.Encoder, error) {
	if head == nil || o.model(lang) != "" {
		return w.encoder(ctx, cmp.Or(o.model(lang), sense.DefaultModel(lang)), o.Precision)
	}
	// The cached revision serves, unless the hub's model has moved on since the head was trained.
	if head.Shipped() {
		id, _, _ := strings.Cut(head.Model, "@")
		if encoder, err := w.encoder(ctx, id, o.Precision); err != nil || head.Fits(encoder) {
			return encoder, err
		}
	}
	return w.encoder(ctx, head.Model, o.Precision)
}

func (w *Workbench) shippedHead(lang text.Lang, quality sense.Quality) (*sense.Head, error) {
	return shared(w, fmt.Sprintln("head", lang, quality), func() (*sense.Head, error) { return sense.ShippedHead(lang, quality) })
}

// shippedHeadOver is nil if no shipped head was trained over the encoder.
func (w *Workbench) shippedHeadOver(lang text.Lang, encoder *transformer.Encoder) (*sense.Head, error) {
	for _, quality := range []sense.Quality{sense.Balanced, sense.Best} {
		if head, err := w.shippedHead(lang, quality); err != nil || head != nil && head.Fits(encoder) {
			return head, err
		}
	}
	return nil, nil
}

// headPath is where a wordnet's own head is installed.
func (w *Workbench) headPath(wn *wordnet.Wordnet) string {
	return filepath.Join(w.home, "heads", wn.Info().ID+".yuyi")
}

// installedHead is nil if the wordnet has none.
func (w *Workbench) installedHead(wn *wordnet.Wordnet) (*sense.Head, error) {
	return headAt(w.headPath(wn), wn)
}

func headAt(path string, wn *wordnet.Wordnet) (*sense.Head, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	head, err := sense.ParseHead(path, data)
	if err != nil || head.Lang != wn.Info().Lang { // another wordnet had this id
		return nil, err
	}
	return head, nil
}

// prepare computes all of a wordnet's sense vectors.
func (w *Workbench) prepare(ctx context.Context, wn *wordnet.Wordnet, o TaggerOptions) error {
	t, err := w.tagger(ctx, wn, SenseOptions{TaggerOptions: o}, nil)
	if err != nil {
		return err
	}
	if t.IsFast() {
		progress.Noticef(ctx, "%s is ready", wn.Info().ID)
		return nil
	}
	n, err := t.Prepare(ctx)
	if err == nil {
		progress.Noticef(ctx, "computed %d sense vectors; %s is ready", n, wn.Info().ID)
	}
	return err
}
