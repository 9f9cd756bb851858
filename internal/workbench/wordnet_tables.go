package workbench

import (
	"context"
	"errors"
	"os"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
	"yuyi/internal/wordnet/catalogue"
	"yuyi/internal/wordnet/cwngraph"
	"yuyi/internal/wordnet/facets"
	"yuyi/internal/wordnet/glossary"
	"yuyi/internal/wordnet/lmf"
)

// read imports the source. Its name marks a pickle, and a glossary is a table that is nothing else.
func (r WordnetAddRequest) read(ctx context.Context, o lmf.Options) ([]*wordnet.Lexicon, error) {
	source := text.File(r.Source)
	source.Encoding = r.Encoding
	read := cwngraph.Import
	if !cwngraph.Is(r.Source) {
		lexicons, err := catalogue.ReadAll(ctx, r.Source, o)
		if err == nil || !glossary.Is(r.Source) || !errors.Is(err, catalogue.ErrUnknown) {
			return lexicons, err
		}
		read = glossary.Import
	}
	lex, err := read(ctx, source)
	return []*wordnet.Lexicon{lex}, err
}

// amends reports whether the request only adds counts or facets to an installed wordnet.
func (w *Workbench) amends(r WordnetAddRequest) bool {
	// With --force, an id that can be downloaded is got afresh.
	if _, known := catalogue.Lookup(strings.ToLower(r.Source)); r.Facets.Raw == nil && r.Counts.Raw == nil || r.Force && known && r.ID == "" {
		return false
	}
	_, noPath := os.Stat(r.Source)
	_, absent := w.wordnetInfo(r.Source)
	return noPath != nil && absent == nil
}

// amend adds counts or facets to an installed wordnet, or to a copy of it under --id.
func (w *Workbench) amend(ctx context.Context, r WordnetAddRequest) ([]string, error) {
	if r.Borrow != "" || r.Lexicon != "" {
		return nil, fault.Invalidf("%s is installed, and --borrow and --lexicon are for importing; leave them out, or name its file", r.Source)
	}
	wn, err := w.localWordnet(ctx, r.Source)
	if err != nil {
		return nil, err
	}
	lex, err := wn.Base().Lexicon()
	if err != nil {
		return nil, err
	}
	if r.ID == "" || r.ID == lex.Info.ID {
		r.ID, r.Force = lex.Info.ID, true
	}
	lex.Info.ID = r.ID
	return []string{r.ID}, w.storeWordnet(ctx, lex, r)
}

// storeWordnet applies the user's tables, and installs the result.
func (w *Workbench) storeWordnet(ctx context.Context, lex *wordnet.Lexicon, r WordnetAddRequest) error {
	if r.Counts.Raw != nil {
		if err := catalogue.Count(ctx, lex, r.Counts); err != nil {
			return err
		}
	}
	if r.Facets.Raw != nil {
		if err := facets.Apply(ctx, lex, r.Facets); err != nil {
			return err
		}
	}
	defer w.forgetWordnet(lex.Info.ID)
	return w.wordnets().Add(ctx, lex, r.Force)
}
