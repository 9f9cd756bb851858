package workbench

import (
	"yuyi/internal/corpus/store"
	"yuyi/internal/segment"
	"yuyi/internal/text"
	"yuyi/internal/transformer"
)

// tagRequestOf is the request that analyses and tags as a corpus's settings
// say. They come from Corpus.Load. Its pipeline's tagFixed tags as --tag does.
func tagRequestOf(s store.Settings) TagRequest {
	r := TagRequest{Top: 1}
	r.Wordnets, r.Lang, r.Lines = s.Named, s.Lang, segment.LineEnds(s.Lines)
	r.Models, r.Precision, r.NoHead = s.Models, transformer.Precision(s.Precision), s.NoHead
	for _, f := range s.Files {
		src := text.String(f.Name, string(f.Data))
		src.Encoding = f.Encoding
		switch f.Flag {
		case "dict":
			r.Dict = append(r.Dict, src)
		case "pos_model":
			r.POSModel = src
		case "segmenter":
			r.Segmenter = src
		case "head":
			r.Head = src
		}
	}
	return r
}
