package cli

import (
	"bufio"
	"fmt"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

const (
	lmfFormat     table.Format = "xml"
	triplesFormat table.Format = "triples"
)

var wordnetExportCommand = command[workbench.WordnetExportRequest, workbench.ExportedWordnet]{
	op: workbench.WordnetExport, formats: []table.Format{lmfFormat, triplesFormat}, render: renderExport,
	example: `  yuyi wordnet export pwn30 --output pwn30.xml
  yuyi wordnet export cwn --output cwn.jsonl
  yuyi wordnet export cwn --extension --output mine.xml
  yuyi wordnet export pwn30 --format triples | grep hypernym`,
}

func renderExport(out *output, result workbench.ExportedWordnet) error {
	switch {
	case out.format == lmfFormat || out.format == table.Aligned:
		return result.WriteLMF(out)
	case result.Synsets == nil:
		return fault.Invalidf("an extension is written as WN-LMF alone; name the file .xml, or leave out --extension")
	case out.isJSON():
		return exportRecords(out, result)
	case out.format == triplesFormat:
		w, oneCell := bufio.NewWriter(out), strings.NewReplacer("\t", " ", "\n", " ", "\r", " ").Replace
		for t := range result.Triples {
			if _, err := fmt.Fprintf(w, "%s\t%s\t%s\n", oneCell(t.Subject), oneCell(t.Predicate), oneCell(t.Object)); err != nil {
				return err
			}
		}
		return w.Flush()
	}
	w, err := table.NewWriter(out, out.format, out.style, "subject", "predicate", "object", "origin")
	if err != nil {
		return err
	}
	for t := range result.Triples {
		if err := w.Row(t.Subject, t.Predicate, t.Object, t.Origin); err != nil {
			return err
		}
	}
	return w.Close()
}

func exportRecords(out *output, result workbench.ExportedWordnet) error {
	records := table.NewRecords(out, out.format)
	for synset := range result.Synsets {
		data, err := table.Marshal(synset)
		if err == nil {
			err = records.Write(data)
		}
		if err != nil {
			return err
		}
	}
	return records.Close()
}
