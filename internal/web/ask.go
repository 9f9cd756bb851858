package web

import (
	"net/url"
	"strings"

	"yuyi/internal/ops"
	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

func askRoutes() []route {
	return []route{page("/ask", "ask", "Ask", askPage), page("/cited", "cited", "Source", citedPage)}
}

type askData struct {
	Corpora   corpusChoice
	Questions []string // which the script asks, the oldest first
}

func askPage(v *view) (_ any, err error) {
	here := v.place("/ask")
	d := askData{Questions: append(here.All("history"), here.All("question")...)}
	v.title = v.get("question")
	d.Corpora, err = v.corpora()
	return d, err
}

// citedPage opens the view of a cited command or, if no page has one, shows what the command prints.
func citedPage(v *view) (any, error) {
	op, args, err := ops.ReadCommand(v.get("command"), workbench.AssistantTools())
	if err != nil {
		return nil, err
	}
	if to := pageFor(op.Name, args); to != "" {
		return nil, redirect(to)
	}
	var printed strings.Builder
	a := call(v, workbench.Op[any, any]{Name: op.Name}, args, func(result any) error {
		return v.api.Renderers[op.Name].Write(v.ctx, ops.Capped(&printed, 4<<20, "run the command in a terminal"), table.Aligned, result)
	})
	return struct {
		*answer[any]
		Printed string
	}{a, printed.String()}, nil
}

// pageFor is the address that shows an operation's result, or "". It states the defaults that a page would set otherwise.
func pageFor(operation string, args url.Values) string {
	p := place{"/search", args}.With("corpus", args.Get("name"), "name", "", "count", "")
	if p.Get("ignore_case") == "true" {
		p = p.With("match", "any-case", "ignore_case", "")
	}
	counting := p.or("no_punct", false).or("limit", 20)
	switch {
	case operation == workbench.Search.Name && p.Has("by"):
		return p.With("view", "frequency").String()
	case operation == workbench.Search.Name:
		return p.String()
	case operation == workbench.CorpusCollocates.Name:
		return counting.With("view", "collocates").String()
	case operation == workbench.CorpusFreq.Name:
		return counting.With("view", "words").String()
	case operation == workbench.CorpusKeywords.Name:
		return counting.With("view", "keywords").String()
	case operation == workbench.CorpusSimilar.Name:
		return p.With("view", "similar", "query", p.Get("text"), "text", "").or("limit", 10).String()
	case operation == workbench.SenseFreq.Name:
		return place{"/senses", args}.String()
	case operation == workbench.SenseTrend.Name && !p.Has("inside"):
		return place{"/senses", args}.With("view", "trend").String()
	case operation == workbench.WordnetShow.Name:
		return place{"/word", args}.String()
	}
	return ""
}
