package workbench

import (
	"context"
	"fmt"
	"path/filepath"

	"yuyi/internal/fault"
	"yuyi/internal/sense"
	"yuyi/internal/wordnet"
)

// fastHead is the one installed for the wordnet, or else its language's, or else one built from its examples.
func (w *Workbench) fastHead(ctx context.Context, wn *wordnet.Wordnet) (*sense.Head, error) {
	head, err := headAt(w.fastHeadPath(wn), wn)
	if head == nil && err == nil {
		head, err = w.shippedHead(wn.Info().Lang, sense.Fast)
	}
	if head != nil || err != nil {
		return head, err
	}
	return shared(w, "fast head "+wn.Base().Digest(), func() (*sense.Head, error) { return sense.BuiltFast(ctx, wn, w.cacheDir()) })
}

func (w *Workbench) fastHeadPath(wn *wordnet.Wordnet) string {
	return filepath.Join(w.home, "heads", "fast", wn.Info().ID+".yuyi")
}

func (w *Workbench) fastTagger(wn *wordnet.Wordnet, o ModelOptions, head *sense.Head) (*tagger, error) {
	if name := o.model(head.Lang); name != "" {
		return nil, fault.Invalidf("the fast tagger uses no encoder, so --model %s contradicts it; leave out one", name)
	}
	made := Provenance{version, wn.Signature(), string(sense.Fast), "int8", head.Digest()[:12]}
	return shared(w, fmt.Sprint("tagger ", made), func() (*tagger, error) {
		t, err := sense.NewFast(wn, head)
		return &tagger{t, made}, err
	})
}
