package cli

import (
	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

var corpusExportCommand = command[workbench.CorpusExportRequest, workbench.ExportedCorpus]{
	op:      workbench.CorpusExport,
	formats: []table.Format{workbench.Vertical, workbench.CoNLLU, workbench.Parquet, workbench.Plain},
	render:  func(out *output, write workbench.ExportedCorpus) error { return write(out, out.format) },
	example: `  yuyi corpus export news --output news.vrt
  yuyi corpus export posts --where date=2020 --output posts.parquet
  yuyi corpus export talks --where speaker=Ann --format conllu`,
}
