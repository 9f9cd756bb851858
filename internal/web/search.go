package web

import (
	"net/http"
	"regexp"
	"strings"

	"yuyi/internal/corpus/cql"
	"yuyi/internal/workbench"
)

func searchRoutes() []route {
	return []route{
		page("/search", "search", "Search", searchPage),
		part("/search/result", "search-result", func(v *view) (any, error) {
			d, err := newSearch(v)
			if err == nil {
				d.find(v)
			}
			return d, err
		}),
		raw(http.MethodGet, "/search/filter", addFilter),
		page("/passage", "passage", "Passage", passagePage),
		part("/search/passage", "passage-text", passagePage),
		raw(http.MethodGet, "/media", sendMedia),
	}
}

type searchData struct {
	Here    place
	Corpora corpusChoice
	Menus   corpusMenus
	View    string
	Mode    string // of the query's form
	Later   bool   // the result may take long, so it is a part that shows its progress

	Lines      *kwic
	Groups     *answer[*workbench.SearchResult]
	Collocates *answer[workbench.Collocates]
	Words      *answer[workbench.Frequencies]
	Keywords   *answer[workbench.Keywords]
	Similar    *answer[workbench.SimilarPassages]
	Table      linkedTable
	Charts     charts
}

// The rows on a page.
const pageRows = 50

func newSearch(v *view) (d *searchData, err error) {
	d = &searchData{View: v.get("view", "lines"), Mode: v.get("mode", "simple")}
	if d.Corpora, err = v.corpora(); err != nil {
		return nil, err
	}
	d.Here, d.Menus = v.place("/search").With("corpus", d.Corpora.Chosen), v.menusOf(d.Corpora)
	if !v.form.Has("mode") && strings.ContainsAny(v.get("query"), `"[`) {
		d.Mode = "cql"
	}
	if d.Mode != "simple" || d.View == "similar" {
		d.Here = d.Here.Except("match")
	}
	return d, nil
}

func searchPage(v *view) (any, error) {
	d, err := newSearch(v)
	if err != nil || d.Corpora.Chosen == "" {
		return d, err
	}
	v.title = v.get("query")
	meaning := regexp.MustCompile(`sense|synset|isa|\bp\b`).MatchString(strings.Join(append(d.Here.All("filter"), v.get("query"), v.get("show"), v.get("sort")), " "))
	if d.Later = d.Ready() && (d.View != "lines" || meaning); !d.Later {
		d.find(v)
	}
	return d, nil
}

// Ready reports whether enough has been given for the view.
func (d *searchData) Ready() bool {
	if d.View == "keywords" {
		return d.Here.Has("against") || d.Here.Has("where") || d.Here.Has("against_where")
	}
	return d.View == "words" || d.Here.Has("query")
}

// Query keeps what the views share.
func (d *searchData) Query() place {
	return d.Here.Meaning("corpus", "query", "mode", "match", "parts", "where", "filter", "strategy", "ignore_case")
}

// arguments are the page's fields as the operations name them, with a simple query as CQL if it needs to be.
func (d *searchData) arguments() place {
	p := d.Here.With("name", d.Corpora.Chosen).or("limit", pageRows)
	words := strings.Fields(p.Get("query"))
	for i, word := range words {
		switch quoted := cql.Quote(word); p.Get("match") {
		case "lemma":
			words[i] = "[lemma=" + quoted + "%c | word=" + quoted + "%c]"
		case "part":
			words[i] = `".*` + quoted[1:len(quoted)-1] + `.*"%c`
		case "any-case":
			return p.With("ignore_case", true)
		default:
			return p
		}
	}
	return p.With("query", strings.Join(words, " "))
}

func (d *searchData) find(v *view) {
	switch p := d.arguments(); {
	case !d.Ready():
	case d.View == "frequency":
		d.findGroups(v, p.or("by", "word"))
	case d.View == "collocates":
		d.findCollocates(v, p.or("no_punct", true))
	case d.View == "words":
		d.findWords(v, p.or("no_punct", true))
	case d.View == "keywords":
		d.findKeywords(v, p.or("no_punct", true))
	case d.View == "similar":
		d.Similar = call(v, workbench.CorpusSimilar, p.With("text", p.Get("query")).Except("prepare").of(workbench.CorpusSimilar.Name))
	default:
		d.Lines = concordanceOf(v, p.Except("by", "count"))
	}
}

// addFilter writes the menus' choices as a --filter.
func addFilter(v *view) error {
	p := v.place("/search")
	key := p.Get("place") + "." + p.Get("test")
	if p.Get("keep") == "no" {
		key += "!"
	}
	filters := append(p.All("filter"), key+"~"+p.Get("value"))
	return redirect(p.Except("place", "test", "keep", "value", "offset").With("filter", filters).String())
}
