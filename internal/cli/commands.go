package cli

import (
	"slices"

	"yuyi/internal/workbench"
)

func commands() []face {
	return slices.Concat(wordnetCommands(), graphCommands(), surveyCommands(), posCommands(), chineseCommands(), corpusCommands(), frequencyCommands(), []face{
		tagCommand, segmentCommand, trainWSDCommand, evalWSDCommand, wordnetExportCommand, corpusSimilarCommand,
		command[struct{}, workbench.Build]{op: workbench.Version, render: record[workbench.Build]},
	})
}
