package web

import (
	"html/template"
	"iter"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/httpapi"
	"yuyi/internal/ops"
	"yuyi/internal/plot"
	"yuyi/internal/progress"
	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

// answer is an operation's result, or else its Problem. It lasts until the response is written.
type answer[Result any] struct {
	Value   Result
	Problem *httpapi.Problem
	Command string
	Notices []string
	Next    int // the offset of the next page, or 0

	v     *view
	name  string
	args  url.Values
	all   bool // a table's export has all rows
	drawn bool
}

// call runs an operation when it is the user's turn. Its arguments are those of the HTTP API.
// A result that is made as it is read, such as a concordance, must be read by read.
func call[Request, Result any](v *view, op workbench.Op[Request, Result], args url.Values, read ...func(Result) error) *answer[Result] {
	a := &answer[Result]{v: v, name: op.Name, args: args}
	request, err := v.request(op.Name, args)
	if err == nil {
		record := v.watched()
		err = v.run(request, record, func(result any) (err error) {
			a.Value = result.(Result)
			for i := 0; i < len(read) && err == nil; i++ {
				err = read[i](a.Value)
			}
			return err
		})
		a.Command, a.Notices, a.Next = request.Command(), record.Notices(), request.Next()
	}
	if err != nil {
		a.Value, a.Problem = *new(Result), v.problem(err)
	}
	return a
}

// Err is the Problem, for a handler that cannot go on without the result.
func (a *answer[Result]) Err() error {
	if a.Problem == nil {
		return nil
	}
	return a.Problem
}

// offers reports whether the server has an operation, which a read-only one may not.
func (v *view) offers(name string) bool {
	return slices.ContainsFunc(v.api.Operations, func(op ops.Operation) bool { return op.Name == name })
}

func (v *view) request(name string, args url.Values) (*ops.Request, error) {
	for _, op := range v.api.Operations {
		if op.Name == name && (op.Access == ops.Read || v.r.Method == http.MethodPost) {
			return op.DecodeForm(args)
		}
	}
	return nil, fault.Errorf(fault.Unsupported, "%s", v.t("Nothing can be changed here. If the server was started with --read-only, start it without."))
}

// run ends the turn once use returns, but keeps the request's resources open
// until the response is written, since a result may point into their files.
func (v *view) run(request *ops.Request, record *progress.Record, use func(any) error) error {
	ctx, cancel := ops.Within(progress.With(v.ctx, record), v.api.Timeout, "ask for less, or start the server with a longer --timeout")
	v.ends = append(v.ends, cancel)
	ctx, done, err := v.api.Turn(ctx, request.Operation, max(v.r.ContentLength, 0))
	if err != nil {
		return err
	}
	defer done()
	next, stop := iter.Pull(func(yield func(struct{}) bool) {
		err = v.w.Do(ctx, request, func(result any) error {
			if err := use(result); err != nil {
				return err
			}
			yield(struct{}{})
			return nil
		})
	})
	v.ends = append(v.ends, stop)
	next()
	return err
}

// whole makes a table's export give all rows and not one page. A figure's is still the one that is shown.
func (a *answer[Result]) whole() *answer[Result] {
	a.all = true
	return a
}

const svg table.Format = "svg"

// draw shows the figure that --plot draws, which then has an export.
func (a *answer[Result]) draw(p plot.Picture) template.HTML {
	a.drawn = true
	return markup(p)
}

type export struct{ Label, URL, File string }

// Exports lists the files that the command writes, and its figure if that has been shown.
func (a *answer[Result]) Exports() (list []export) {
	for _, format := range []table.Format{svg, table.CSV, table.XLSX, "conllu", table.JSON} {
		if slices.Contains(a.v.api.Renderers[a.name].Formats, format) && (format != svg || a.drawn) {
			to := place{"/v1/" + strings.ReplaceAll(a.name, " ", "/"), a.args}.With("format", format)
			if a.all && format != svg {
				to = to.With("limit", 0).Except("offset", "page")
			}
			label := map[table.Format]string{table.XLSX: "Excel", "conllu": "CoNLL-U"}[format]
			if label == "" {
				label = strings.ToUpper(string(format))
			}
			list = append(list, export{label, to.String(), strings.ReplaceAll(a.name, " ", "-") + "." + string(format)})
		}
	}
	return list
}

// corpusChoice is the data of the template "corpus-field".
type corpusChoice struct {
	All    []workbench.CorpusSummary
	Chosen string // or "", if there is no corpus
}

// corpora chooses the corpus that the request names, or else the one last chosen, or else the first.
func (v *view) corpora() (corpusChoice, error) {
	list := call(v, workbench.CorpusList, nil)
	c := corpusChoice{All: list.Value, Chosen: v.get("corpus")}
	for i, corpus := range c.All {
		if v.get("corpus") == "" && (i == 0 || corpus.Name == httpapi.Cookie(v.r, corpusCookie)) {
			c.Chosen = corpus.Name
		} else if corpus.Name == v.get("corpus") {
			v.remember(corpusCookie, corpus.Name)
		}
	}
	return c, list.Err()
}
