package workbench

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/source"
	"yuyi/internal/fault"
	"yuyi/internal/graph/encyclopedia"
	"yuyi/internal/graph/triples"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/wordnet/store"
)

// WordnetBuildRequest is the request of WordnetBuild.
type WordnetBuildRequest struct {
	ID     string        `json:"id" arg:"ID" required:"true" doc:"an id for the new wordnet"`
	Files  []text.Source `json:"files" arg:"PAGES" text:"no" doc:"documents with a title: WikiExtractor's output, JSONL or a table"`
	Corpus string        "json:\"corpus\" doc:\"take the pages from the corpus `NAME`\""
	Where  []string      "json:\"where\" doc:\"take only the text whose metadata meets `CONDITION`, such as genre=news or date=2019..2020-06\""
	GraphOptions
	Force bool `json:"force" doc:"replace a different wordnet of the same id"`
}

// WordnetBuild makes a knowledge base.
var WordnetBuild = Op[WordnetBuildRequest, InstalledWordnet]{
	Name: "wordnet build", Summary: "Make a knowledge base from encyclopedia pages or tables of entities", Access: ops.Write, Run: (*Workbench).buildWordnet,
	Help: `The result is a wordnet for 'yuyi link': an entity is a synset, an alias a word, and
a description a definition. A page's aliases come from its title and first
sentence, and are counted in all the pages. --entities adds entities, or aliases of
the pages' own, whose ids are their titles with _ for spaces.`,
}

func (w *Workbench) buildWordnet(ctx context.Context, r WordnetBuildRequest) (built InstalledWordnet, err error) {
	if r.ID, err = store.CleanID(r.ID); err != nil {
		return built, err
	}
	g, ofPages := &triples.Graph{}, r.Corpus != "" || len(r.Files) > 0
	switch {
	case !ofPages && !r.given():
		return built, fault.Invalidf("there is nothing to build from; name files of pages, or give --corpus, --entities or --triples")
	case r.Corpus != "" && len(r.Files) > 0, r.Corpus == "" && len(r.Where) > 0:
		return built, fault.Invalidf("the pages come from files, or from --corpus and perhaps --where; give one of the two")
	case r.Wordnet != "":
		g, err = w.knowledgeGraph(ctx, GraphOptions{Wordnet: r.Wordnet})
	}
	if err == nil && ofPages {
		err = w.addPages(ctx, g, r)
	}
	if err == nil {
		err = r.addTables(ctx, g)
	}
	if err != nil {
		return built, err
	}
	lex, err := g.Lexicon(ofPages)
	if err != nil {
		return built, err
	}
	lex.Info.ID = r.ID
	defer w.forgetWordnet(r.ID)
	err = w.wordnets().Add(ctx, lex, r.Force)
	return installedWordnet(r.ID, lex.Info), err
}

func (w *Workbench) addPages(ctx context.Context, g *triples.Graph, r WordnetBuildRequest) error {
	if i := slices.IndexFunc(r.Files, func(s text.Source) bool { return s.Live }); i >= 0 {
		return fault.Invalidf("pages are read twice, and %s is a pipe; save it as a file", r.Files[i].Name)
	}
	pages, name := filePages(ctx, r.Files), ""
	if r.Corpus == "" {
		if name = r.Files[0].Name; len(r.Files) > 1 {
			name += " and others"
		}
	} else {
		c, where, err := w.subcorpus(ctx, CorpusOptions{CorpusName{r.Corpus}, r.Where})
		if err != nil {
			return err
		}
		name, pages = "corpus "+c.Name, func(yield func(encyclopedia.Page, error) bool) {
			for _, s := range c.Segments {
				for doc, span := range s.Docs.Spans() {
					if len(where.Within(s.Base+span.Start, s.Base+span.End)) > 0 && !yield(titledPage(s.Docs.Fields(doc), s.Spelt(doc).Text), nil) {
						return
					}
				}
			}
		}
	}
	g.AddSource(name)
	before := len(g.Entities)
	skipped, err := encyclopedia.Read(ctx, g, pages)
	if err == nil && len(g.Entities) == before {
		return fault.Invalidf("%s has no article with a title; give each document a field or column named title", name)
	} else if skipped > 0 {
		progress.Noticef(ctx, "left out %d pages that are no articles: categories, lists, pages of a name's meanings, and those with no text or no title of their own", skipped)
	}
	return err
}

func filePages(ctx context.Context, files []text.Source) iter.Seq2[encyclopedia.Page, error] {
	return func(yield func(encyclopedia.Page, error) bool) {
		for _, file := range files {
			for item, err := range source.Read(ctx, file, ops.Defaults[source.Options](), &source.Report{}) {
				if err != nil {
					yield(encyclopedia.Page{}, err)
					return
				} else if !yield(titledPage(item.Meta, item.Text), nil) {
					return
				}
			}
		}
	}
}

func titledPage(meta []corpus.Field, body string) encyclopedia.Page {
	title := ""
	for _, f := range meta {
		if strings.EqualFold(f.Name, "title") || f.Name == "標題" {
			title = cmp.Or(title, strings.Join(strings.Fields(f.Value), " "))
		}
	}
	return encyclopedia.Page{Title: title, Text: body}
}
