package cli

import (
	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

func surveyCommands() []face {
	return []face{
		plotted[workbench.WordnetStatsRequest, workbench.Statistics]{
			command[workbench.WordnetStatsRequest, workbench.Statistics]{
				op: workbench.WordnetStats, render: renderStats,
				example: `  yuyi wordnet stats
  yuyi wordnet stats cwn --plot cwn.svg
  yuyi wordnet stats --table words --pos verb --top 100 --output verbs.xlsx`,
			}, drawStats,
		},
		plotted[workbench.WordnetGraphRequest, workbench.Neighbourhood]{
			command[workbench.WordnetGraphRequest, workbench.Neighbourhood]{
				op: workbench.WordnetGraph, render: renderNeighbourhood, formats: []table.Format{svgFormat, dotFormat},
				example: `  yuyi wordnet graph dog --output dog.svg
  yuyi wordnet graph 打 --senses 20 --output 打.svg
  yuyi wordnet graph dog.n.01 --type hypernym --depth 20 --format dot | dot -Tpdf > dog.pdf`,
			}, drawNeighbourhood,
		},
		judging{command[workbench.WordnetValidateRequest, workbench.Validation]{
			op: workbench.WordnetValidate,
			example: `  yuyi wordnet validate cwn
  yuyi wordnet validate mine.xml --output findings.xlsx
  yuyi wordnet validate mine.csv --vocabulary defining-words.txt --strict`,
		}},
	}
}
