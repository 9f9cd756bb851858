package workbench

import (
	"context"
	"io"
	"iter"

	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/wordnet"
	"yuyi/internal/wordnet/export"
	"yuyi/internal/wordnet/lmf"
)

// WordnetExportRequest is the request of WordnetExport.
type WordnetExportRequest struct {
	ID        string `json:"id" arg:"ID" required:"true" doc:"the id of an installed wordnet"`
	Extension bool   `json:"extension" doc:"write only what your changes add, as a WN-LMF extension of the installed wordnet"`
}

// ExportedWordnet is a whole wordnet, in whichever form is asked of it.
type ExportedWordnet struct {
	WriteLMF func(io.Writer) error
	Synsets  iter.Seq[export.Synset]
	Triples  iter.Seq[export.Triple]
}

// WordnetExport gives all of a wordnet.
var WordnetExport = Op[WordnetExportRequest, ExportedWordnet]{
	Name: "wordnet export", Summary: "Write out a whole wordnet", Access: ops.Read, Run: (*Workbench).exportWordnet,
	Help: `The formats are
  xml             WN-LMF 1.4, the default, which 'yuyi wordnet add' reads back with nothing lost
  jsonl, json     a record for each synset, with its senses
  triples         subject, predicate and object, with tabs between them and no header
  csv, tsv, xlsx  the triples with a header, and the origin of each`,
}

func (w *Workbench) exportWordnet(ctx context.Context, r WordnetExportRequest) (ExportedWordnet, error) {
	wn, err := w.wordnetArgument(ctx, r.ID)
	if err != nil {
		return ExportedWordnet{}, err
	}
	lex, err := wn.Lexicon()
	if err != nil {
		return ExportedWordnet{}, err
	}
	if lex.Info.ID, _ = installedID(lex.Info.ID); r.Extension {
		return exportExtension(ctx, wn, lex)
	}
	if lender := lex.Info.BorrowedFrom(); lender != "" {
		progress.Noticef(ctx, "%s holds definitions or relations borrowed from %s, whose terms apply to them", lex.Info.ID, lender)
	}
	return ExportedWordnet{func(out io.Writer) error { return lmf.Write(ctx, out, lex) }, export.Synsets(lex), export.Triples(lex)}, nil
}

// exportExtension has no form but WN-LMF.
func exportExtension(ctx context.Context, wn *wordnet.Wordnet, edited *wordnet.Lexicon) (ExportedWordnet, error) {
	if wn.Base() == wn {
		return ExportedWordnet{}, fault.Invalidf("%s has no changes to export as an extension; 'yuyi sense add' and 'yuyi sense drafts accept' make some", wn.Info().ID)
	}
	base, err := wn.Base().Lexicon()
	if err != nil {
		return ExportedWordnet{}, err
	}
	base.Info.ID = edited.Info.ID
	return ExportedWordnet{WriteLMF: func(out io.Writer) error { return lmf.WriteExtension(ctx, out, base, edited) }}, nil
}
