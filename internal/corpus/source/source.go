// Package source turns users' files, of any format, into a stream of documents.
package source

import (
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/recording"
	"yuyi/internal/progress"
	"yuyi/internal/text"
)

// Options says how to read. Its tags are those of a workbench request.
type Options struct {
	Format     string   "json:\"input\" default:\"auto\" enum:\"auto,text,jsonl,table,vertical,conllu,sinica,semcor,wikiextractor,elan,textgrid,srt,vtt\" doc:\"the files' `FORMAT`, if not by name and content\""
	TextColumn string   "json:\"text_column\" doc:\"the column or JSON field, by its `NAME`, that holds the text (default text)\""
	DateColumn []string "json:\"date_column\" doc:\"a column or field, by its `NAME`, that must hold dates, or none (default date)\""
	DateOrder  string   "json:\"date_order\" enum:\"dmy,mdy,roc\" doc:\"`ORDER` of a date such as 01/02/2024, or roc for 109/1/5\""
	Columns    []string "json:\"columns\" doc:\"the `NAMES` of a vertical file's columns, such as word,pos,lemma\""
	Clean      string   "json:\"clean\" enum:\"ptt\" doc:\"leave out the headers, quotations and signatures of this `KIND` of post\""
	recording.Options
	// BadRow is given each row that cannot be read, and reading goes on unless
	// it fails. If it is nil, the first bad row is an error.
	BadRow func(BadRow) error `json:"-"`
	// Together are all the files that are being read, since one may need another.
	Together []text.Source `json:"-"`
}

// BadRow is a row, a line or a sentence that was not read.
type BadRow struct {
	Source string `json:"source"`
	Line   int    `json:"line"`  // where it begins
	Error  string `json:"error"` // "file:line: cause; remedy"
	Row    string `json:"row"`   // as the file has it
}

// Item is a document and where it was found. The reader keeps no part of it.
type Item struct {
	*corpus.Document
	Source string
	Line   int
	Raw    bool // Tokens are still to be found
	Part   int  // 2, 3, ... for the later parts of a document that was cut; else 0
}

// Report counts what Read did not pass on as it was. One may serve many files in turn.
type Report struct {
	BadRows int            `json:"bad_rows"`
	Cut     int            `json:"cut,omitempty"`      // documents that were cut into parts
	LeftOut map[string]int `json:"left_out,omitempty"` // by --clean, for each kind, such as "quoted lines"

	told map[string]bool // the notices that are given once for all files
}

// Extensions are those of the files that a folder is searched for.
var Extensions = []string{
	"", ".txt", ".text", ".md", ".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".xlsx",
	".vrt", ".vert", ".conllu", ".xml", ".eaf", ".textgrid", ".srt", ".vtt",
}

// DescribesFolder reports whether a file is a README or the like, and so no part of the corpus beside it.
func DescribesFolder(path string) bool {
	name, _, _ := strings.Cut(filepath.Base(path), ".")
	first, _, _ := strings.Cut(name, "-")
	return strings.EqualFold(name, "readme") || slices.Contains([]string{"README", "LICENSE", "LICENCE", "COPYING", "CITATION"}, first) || name == "SOURCE"
}

// Read yields the documents of src, the same on every run, each with an id. An
// error ends them. It opens src once. The report may be nil.
func Read(ctx context.Context, src text.Source, o Options, report *Report) iter.Seq2[Item, error] {
	return func(yield func(Item, error) bool) {
		o.Columns, o.DateColumn = listed(o.Columns), listed(o.DateColumn)
		r := &reader{ctx: ctx, Options: o, report: cmp.Or(report, &Report{}), yield: yield, fields: map[string]field{}, told: map[string]bool{}}
		if r.report.told == nil {
			r.report.told = map[string]bool{}
		}
		r.Told = r.report.told
		if err := r.read(src); err != nil && !errors.Is(err, errStopped) {
			yield(Item{}, err)
		}
	}
}

// listed takes a,b as it takes a flag that is given twice.
func listed(values []string) (all []string) {
	for value := range strings.SplitSeq(strings.Join(values, ","), ",") {
		if value = strings.TrimSpace(value); value != "" {
			all = append(all, value)
		}
	}
	return all
}

var errStopped = errors.New("no more documents are wanted")

// reader is the reading of one source.
type reader struct {
	Options
	ctx    context.Context
	src    text.Source
	head   string // the start of the text, to judge its layout by
	report *Report
	yield  func(Item, error) bool
	fields map[string]field // by the name that the file has for each
	told   map[string]bool
	last   *draft // of the last JSON record with tokens, whose columns the next keeps

	peek func(members) error // takes JSON records in place of yield, for a Preview
}

const headSize = 32 << 10

func (r *reader) read(src text.Source) (err error) {
	if r.partner(src, keysSuffix, dataSuffix) >= 0 {
		return nil // it is read with that one
	}
	if strings.HasPrefix(filepath.Base(src.Name), "~$") {
		progress.Noticef(r.ctx, "left out %s, which Excel keeps beside a workbook that is open", src.Name)
		return nil
	}
	var file io.Closer
	if r.head, r.src, file, err = src.Peek(headSize); err != nil {
		return err
	}
	defer file.Close()
	format := r.Format
	if format == "" || format == "auto" {
		format = r.detect()
	}
	if err := r.checkOptions(format); err != nil {
		return err
	}
	if err := r.readAs(format); err != nil {
		return err
	}
	r.noticeAbsentDates()
	return nil
}

func (r *reader) readAs(format string) error {
	switch format {
	case "text":
		return r.plain()
	case "jsonl":
		return r.json()
	case "table":
		return r.table()
	case "vertical":
		return r.vertical()
	case "conllu":
		return r.conllu()
	case "sinica":
		return r.sinica()
	case "semcor":
		return r.semcor()
	case "wikiextractor":
		return r.wiki()
	}
	return r.recording(format)
}

// noticef gives one notice of each kind for a file, at the first line that calls for it.
func (r *reader) noticef(line int, format string, args ...any) {
	if !r.told[format] {
		r.told[format] = true
		progress.Noticef(r.ctx, "%s:%d: "+format, append([]any{r.src.Name, line}, args...)...)
	}
}

// bad sets a row aside, or returns the error if the user has not asked for that.
func (r *reader) bad(line int, row string, err error) error {
	if r.BadRow == nil {
		return err
	}
	r.report.BadRows++
	return cmp.Or(r.BadRow(BadRow{r.src.Name, line, err.Error(), row}), context.Cause(r.ctx))
}

// emit passes on a document, or a part of one. One that has no id is named by its place.
func (r *reader) emit(item Item) error {
	id := corpus.Lookup(item.Meta, corpus.ID)
	if id == "" {
		id = filepath.ToSlash(r.src.Name) + ":" + strconv.Itoa(item.Line)
	}
	if item.Part == 2 {
		r.report.Cut++
		r.noticef(item.Line, "the document is long, so it is cut into parts: %s, %s#2 and so on", id, id)
	}
	if item.Part > 0 {
		id += "#" + strconv.Itoa(item.Part)
	}
	meta := append(make([]corpus.Field, 0, len(item.Meta)+1), corpus.Field{Name: corpus.ID, Value: id})
	for _, f := range item.Meta {
		if f.Name != corpus.ID {
			meta = append(meta, f)
		}
	}
	item.Meta, item.Source = meta, r.src.Name
	if err := context.Cause(r.ctx); err != nil {
		return err
	}
	if !r.yield(item, nil) {
		return errStopped
	}
	return nil
}

// nextPart numbers the part that follows another.
func nextPart(part int) int { return max(part, 1) + 1 }

// fileMeta is the metadata of a document that is a whole file.
func (r *reader) fileMeta() []corpus.Field {
	meta := []corpus.Field{{Name: corpus.ID, Value: filepath.ToSlash(r.src.Name)}, {Name: "file", Value: filepath.Base(r.src.Name)}}
	if folder := filepath.Base(filepath.Dir(r.src.Name)); !slices.Contains([]string{".", "..", string(filepath.Separator)}, folder) {
		meta = append(meta, corpus.Field{Name: "folder", Value: folder})
	}
	return meta
}
