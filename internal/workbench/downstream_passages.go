package workbench

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/fault"
	"yuyi/internal/inject/downstream"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/retrieve"
	"yuyi/internal/text"
)

// Retrieval says where the passages for a question are sought. Requests embed it.
type Retrieval struct {
	Corpus   string   "json:\"corpus\" doc:\"retrieve from the corpus of this `NAME`\""
	Where    []string "json:\"where\" doc:\"take only its text whose metadata meets `CONDITION`\""
	Unit     string   "json:\"unit\" doc:\"what its passages are: sentence, paragraph, document or another `STRUCTURE` (default paragraph, or else document)\""
	Passages int      "json:\"passages\" default:\"5\" minimum:\"1\" maximum:\"1000\" doc:\"read the `N` best passages\""
}

// retrievePassages ranks by BM25. With no corpus named, the passages are the contexts of all questions.
func (w *Workbench) retrievePassages(ctx context.Context, o Retrieval, asked, all []downstream.Question) (passages [][]downstream.Passage, err error) {
	if o.Corpus == "" {
		o.Unit = corpus.Doc
		if o.Corpus, err = w.contextsCorpus(ctx, all); err != nil {
			return nil, err
		}
	}
	c, where, err := w.subcorpus(ctx, CorpusOptions{CorpusName{Name: o.Corpus}, o.Where})
	if err != nil {
		return nil, err
	}
	unit := corpus.Doc
	if o.Unit != "" {
		if unit, err = c.StructureNamed(o.Unit); err != nil {
			return nil, err
		}
	} else if slices.Contains(c.Structures, corpus.Paragraph) {
		unit = corpus.Paragraph
	}
	library, err := retrieve.NewLibrary(ctx, c.Corpus, unit, where)
	if err != nil {
		return nil, err
	} else if library.Outside > 0 {
		progress.Noticef(ctx, "%d tokens are in no <%s>, so no answer is sought there; see --unit", library.Outside, unit)
	}
	task := progress.Start(ctx, "retrieving", int64(len(asked)), progress.Items)
	defer task.Done()
	passages = make([][]downstream.Passage, len(asked))
	for i, q := range asked {
		found, err := library.Similar(ctx, retrieve.Query{Text: q.Text, Method: retrieve.BM25, Limit: o.Passages, Shortlist: 1,
			Terms: func() ([]retrieve.Term, error) { return w.queryTerms(ctx, c, q.Text) }})
		if err != nil {
			return nil, err
		}
		for _, p := range found.Passages {
			passages[i] = append(passages[i], downstream.Passage{Text: p.Text, Doc: corpus.Lookup(p.Meta, corpus.ID), Score: float64(p.Score)})
		}
		task.Add(1)
	}
	return passages, nil
}

// contextsCorpus is a corpus in the cache, with a document for each context that differs.
func (w *Workbench) contextsCorpus(ctx context.Context, questions []downstream.Question) (string, error) {
	var lines strings.Builder
	seen, encoder := map[string]bool{"": true}, json.NewEncoder(&lines)
	for _, q := range questions {
		if !seen[q.Context] {
			seen[q.Context] = true
			if err := encoder.Encode(map[string]string{"id": fmt.Sprintf("context %d", len(seen)-1), "text": q.Context}); err != nil {
				return "", err
			}
		}
	}
	if lines.Len() == 0 {
		return "", fault.Invalidf("the questions have no contexts to retrieve from; give --corpus NAME")
	}
	r := ops.Defaults[AskRequest]()
	r.File = text.String("contexts.jsonl", lines.String())
	return w.fileCorpus(ctx, r)
}
