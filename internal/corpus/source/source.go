// Package source turns users' files, of any format, into a stream of documents.
package source

import (
	"context"
	"iter"

	"yuyi/internal/corpus"
	"yuyi/internal/text"
)

// Options says how to read. Its tags are those of a workbench request.
type Options struct {
	Format     string   `json:"input" default:"auto" enum:"auto,text,jsonl,table,vertical,conllu,sinica,semcor,wikiextractor,elan,textgrid,srt,vtt" doc:"the files' format; auto goes by name and content"`
	TextColumn string   `json:"text_column" doc:"the column or JSON field, by its \x60NAME\x60, that holds the text (default text)"`
	DateColumn []string `json:"date_column" doc:"a column or field, by its \x60NAME\x60, that holds dates, besides those named date and the like"`
	DateOrder  string   `json:"date_order" enum:"dmy,mdy,roc" doc:"how to read 01/02/2024; roc reads 109/1/5 as 2020-01-05"`
	Columns    []string `json:"columns" doc:"the \x60NAMES\x60 of a vertical file's columns, such as word,pos,lemma"`
	Clean      string   `json:"clean" enum:"ptt" doc:"leave out what is not the authors' own text: ptt for posts of PTT's boards"`
	// BadRow is given each row that cannot be read, and reading goes on unless
	// it fails. If it is nil, the first bad row is an error.
	BadRow func(BadRow) error `json:"-"`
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
}

// Extensions are those of the files that a folder is searched for.
var Extensions = []string{
	"", ".txt", ".text", ".md", ".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".xlsx",
	".vrt", ".vert", ".conllu", ".xml", ".eaf", ".textgrid", ".srt", ".vtt",
}

// Read yields the documents of src, the same on every run, each with an id. An
// error ends them. The report may be nil.
func Read(ctx context.Context, src text.Source, o Options, report *Report) iter.Seq2[Item, error] {
	return func(func(Item, error) bool) {}
}
