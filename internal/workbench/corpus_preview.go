package workbench

import (
	"context"

	"yuyi/internal/corpus/source"
	"yuyi/internal/ops"
	"yuyi/internal/text"
)

// CorpusPreviewRequest is the request of CorpusPreview.
type CorpusPreviewRequest struct {
	File   text.Source `json:"file" arg:"FILE" required:"true" doc:"a file for 'yuyi corpus add', or the start of one"`
	Format string      "json:\"input\" default:\"auto\" enum:\"auto,text,jsonl,table\" doc:\"the file's `FORMAT`, if not by name and content\""
}

// CorpusPreview shows how a file begins.
var CorpusPreview = Op[CorpusPreviewRequest, source.Preview]{
	Name: "corpus preview", Summary: "Show a file's format, columns and first rows, before it is added", Access: ops.Read,
	Run: func(_ *Workbench, ctx context.Context, r CorpusPreviewRequest) (source.Preview, error) {
		return source.Peek(ctx, r.File, r.Format)
	},
}
