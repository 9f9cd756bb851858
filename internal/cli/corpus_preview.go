package cli

import (
	"fmt"

	"yuyi/internal/corpus/source"
	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

func previewCommand() face {
	return command[workbench.CorpusPreviewRequest, source.Preview]{op: workbench.CorpusPreview, render: renderPreview, example: "  yuyi corpus preview posts.csv"}
}

func renderPreview(out *output, p source.Preview) error {
	if out.isJSON() {
		return out.json(p)
	}
	if len(p.Columns) == 0 {
		p.Columns = []string{"line"}
		out.notice("the format is " + p.Format)
	} else {
		out.notice(fmt.Sprintf("the format is %s; the text seems to be in --text-column %q", p.Format, p.Text))
	}
	w, err := table.NewWriter(out, out.format, out.style, p.Columns...)
	for i := 0; i < len(p.Rows) && err == nil; i++ {
		cells := make([]any, len(p.Rows[i]))
		for j, cell := range p.Rows[i] {
			cells[j] = cell
		}
		err = w.Row(cells...)
	}
	if err != nil {
		return err
	}
	return w.Close()
}
