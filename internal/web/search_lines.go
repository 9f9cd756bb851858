package web

import (
	"cmp"
	"mime"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/concordance"
	"yuyi/internal/workbench"
)

// kwic is a page of a concordance.
type kwic struct {
	*answer[*workbench.SearchResult]
	Columns []string // of --show
	Rows    []kwicRow
	Pages   pager
}

type kwicRow struct {
	concordance.Line
	Length int
	Cells  []link
}

// Short names the document without its folders.
func (r kwicRow) Short() string {
	return cmp.Or(r.Doc[strings.LastIndexAny(r.Doc, `/\`)+1:], strconv.Itoa(r.Start))
}

// mostRows keeps an address with a huge limit from filling the memory.
const mostRows = 1000

func limited(p place) place {
	if n, err := strconv.Atoi(p.Get("limit")); err == nil && (n == 0 || n > mostRows) {
		return p.With("limit", mostRows)
	}
	return p
}

func concordanceOf(v *view, p place) *kwic {
	k := &kwic{}
	k.answer = call(v, workbench.Search, limited(p).of(workbench.Search.Name), func(r *workbench.SearchResult) error {
		var shown []int
		for i, key := range r.Lines.Keys {
			if key.Name != corpus.Word || key.Place != (concordance.Place{Side: concordance.Hit}) {
				shown, k.Columns = append(shown, i), append(k.Columns, r.Lines.Names[i])
			}
		}
		r.Lines.Brief = true
		for lines, err := range r.Lines.Lines() {
			if err != nil {
				return err
			}
			for _, line := range lines {
				row := kwicRow{Line: line, Length: line.End - line.Start}
				for _, i := range shown {
					row.Cells = append(row.Cells, kwicCell(r.Lines.Keys[i], line.Values[i]))
				}
				k.Rows = append(k.Rows, row)
			}
		}
		return nil
	}).whole()
	if r := k.Value; r != nil {
		k.Pages = pagerOf(v, r.Offset, len(k.Rows), min(r.Total, cmp.Or(r.Sample, r.Total)), k.Next)
	}
	return k
}

func kwicCell(key concordance.Key, values []string) link {
	if !key.IsSense() {
		return link{Label: strings.Join(values, " ")}
	}
	values = slices.Compact(slices.DeleteFunc(slices.Clone(values), func(value string) bool { return value == "" }))
	cell := link{Label: strings.Join(values, " ")}
	if len(values) == 1 && key.Name == corpus.Sense {
		cell.URL = address("/word", "word", values[0])
	}
	return cell
}

// pager is the data of the template "pager".
type pager struct {
	From, To, Total int // a Total of 0 is unknown
	Previous, Next  string
}

func pagerOf(v *view, offset, shown, total, next int) pager {
	here, p := v.place("/search"), pager{From: offset + 1, To: offset + shown, Total: total}
	if offset > 0 {
		rows, _ := strconv.Atoi(v.get("limit"))
		p.Previous = here.With("offset", max(offset-cmp.Or(rows, pageRows), 0)).String()
	}
	if next > 0 {
		p.Next = here.With("offset", next).String()
	}
	return p
}

type passageData struct {
	*answer[workbench.Passage]
	Here  place
	Wider int
}

func passagePage(v *view) (any, error) {
	d := passageData{Here: v.place("/passage").or("context", 60)}
	d.answer = call(v, workbench.CorpusPassage, d.Here.With("name", v.get("corpus")).of(workbench.CorpusPassage.Name))
	context, _ := strconv.Atoi(d.Here.Get("context"))
	v.title, d.Wider = d.Value.Hit, 3*max(context, 20)
	return d, nil
}

// sendMedia takes a position and not a file's name, so that it can reach nothing but a document's own recording.
func sendMedia(v *view) error {
	f, err := v.w.Recording(v.get("corpus"), v.get("at"))
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err == nil {
		v.out.Header().Set("Content-Type", cmp.Or(mime.TypeByExtension(filepath.Ext(info.Name())), "application/octet-stream"))
		http.ServeContent(v.out, v.r, "", info.ModTime(), f)
	}
	return err
}
