package cli

import (
	"slices"

	"yuyi/internal/workbench"
)

func commands() []face {
	return slices.Concat(wordnetCommands(), graphCommands(), surveyCommands(), posCommands(), chineseCommands(), []face{
		tagCommand, segmentCommand, trainWSDCommand, evalWSDCommand, wordnetExportCommand,
		command[struct{}, workbench.Build]{op: workbench.Version, render: record[workbench.Build]},
	})
}
