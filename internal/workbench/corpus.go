package workbench

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"yuyi/internal/corpus/store"
	"yuyi/internal/corpus/subset"
	"yuyi/internal/fault"
	"yuyi/internal/progress"
)

// CorpusName names a stored corpus. Requests embed it.
type CorpusName struct {
	Name string `json:"name" arg:"NAME" required:"true" doc:"the name of a corpus"`
}

// CorpusOptions name a corpus, or a part of one. Requests embed them.
type CorpusOptions struct {
	CorpusName
	Where []string "json:\"where\" doc:\"take only the text whose metadata meets `CONDITION`, such as genre=news or date=2019..2020-06\""
}

func (w *Workbench) corpora() store.Store { return store.Store(filepath.Join(w.home, "corpora")) }

// corpus opens a corpus as it is now. It stays open, and the same, until the workbench closes.
func (w *Workbench) corpus(name string) (*store.Corpus, error) {
	corpora := w.storeOf(name)
	state := corpora.State(name)
	c, err := sharedWhile(w, "corpus "+strings.ToLower(name)+" "+state,
		func(*Workbench) bool { return corpora.State(name) == state },
		func() (*store.Corpus, error) { return corpora.Open(name) })
	return c, w.explainAbsent(name, err)
}

// explainAbsent adds a remedy to the error for a corpus that does not exist.
func (w *Workbench) explainAbsent(name string, err error) error {
	if !errors.Is(err, store.ErrAbsent) {
		return err
	}
	if unfinished, _ := w.corpora().Unfinished(); slices.Contains(unfinished, strings.ToLower(name)) {
		return fmt.Errorf("%w yet; wait for its 'yuyi corpus add' or, if that was stopped, give the same command again", err)
	}
	if names, _ := w.corpora().Names(); len(names) > 0 {
		return fmt.Errorf("%w; make it with 'yuyi corpus add %s FILE', or name one of %s", err, name, strings.Join(names, ", "))
	}
	return fmt.Errorf("%w; make it with 'yuyi corpus add %s FILE'", err, name)
}

// subcorpus opens a corpus, and finds the tokens that --where asks for.
func (w *Workbench) subcorpus(ctx context.Context, o CorpusOptions) (*store.Corpus, subset.Subset, error) {
	if strings.ContainsAny(o.Name, ",，、") {
		return nil, nil, fault.Invalidf("%s names several corpora, which only freq and keywords take; name one, or join them with 'yuyi corpus merge'", o.Name)
	}
	c, err := w.corpus(o.Name)
	if err != nil {
		return nil, nil, err
	}
	where, err := subset.Where(ctx, c.Corpus, o.Where)
	if err == nil && len(where) == 0 && len(o.Where) > 0 {
		progress.Noticef(ctx, "no text of %s meets --where %s; loosen the condition", c.Name, strings.Join(o.Where, " --where "))
	}
	return c, where, err
}
