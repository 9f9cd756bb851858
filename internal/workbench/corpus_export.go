package workbench

import (
	"context"
	"io"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/export"
	"yuyi/internal/ops"
	"yuyi/internal/segment/english"
	"yuyi/internal/table"
)

// The formats of analysed text, besides those of package table.
const (
	CoNLLU   table.Format = "conllu"
	Vertical table.Format = "vertical"
	Parquet  table.Format = "parquet"
	Plain    table.Format = "text"
)

// ExportedCorpus writes a corpus in the given format.
type ExportedCorpus func(io.Writer, table.Format) error

// CorpusExportRequest is the request of CorpusExport.
type CorpusExportRequest struct {
	CorpusOptions
	LabelOptions
}

// CorpusExport gives all of a corpus, or a part.
var CorpusExport = Op[CorpusExportRequest, ExportedCorpus]{
	Name: "corpus export", Summary: "Write out a corpus, or a part of it", Access: ops.Read, Run: (*Workbench).exportCorpus,
	Help: `The formats are
  vertical        the default, for CWB and Sketch Engine; 'yuyi corpus add' reads all of it back
  conllu          for the tools of Universal Dependencies
  jsonl, json     a record for each document, with its original text, its tokens and its regions
  parquet         a row for each token, with its metadata, for DuckDB, pandas and R
  csv, tsv, xlsx  the same rows
  text            the original text alone`,
}

func (w *Workbench) exportCorpus(ctx context.Context, r CorpusExportRequest) (ExportedCorpus, error) {
	c, where, err := w.subcorpus(ctx, r.CorpusOptions)
	if err != nil {
		return nil, err
	}
	senses := w.corpusSenses(ctx, c, MeaningOptions{LabelOptions: r.LabelOptions})
	if c, err = senses.labelled(); err != nil {
		return nil, err
	}
	used := senses.noticeExported()
	s := export.Selection{Corpus: c.Corpus}
	if len(r.Where) > 0 {
		s.Where = where
	}
	return func(out io.Writer, format table.Format) error {
		switch format {
		case Vertical, table.Aligned:
			return s.WriteVertical(ctx, out)
		case CoNLLU:
			return s.WriteCoNLLU(ctx, out, english.IsUPOS)
		case table.JSONL:
			return s.WriteJSONL(ctx, out)
		case table.JSON:
			return s.WriteJSON(ctx, out)
		case Plain:
			return s.WriteText(ctx, out)
		case Parquet:
			return s.WriteParquet(ctx, out, []corpus.Field{
				{Name: "yuyi.version", Value: version}, {Name: "yuyi.corpus", Value: c.Name},
				{Name: "yuyi.digest", Value: c.Digest()}, {Name: "yuyi.where", Value: strings.Join(r.Where, "\n")},
				{Name: "yuyi.labels", Value: used},
			}...)
		}
		return s.WriteTable(ctx, out, format)
	}, nil
}
