package cli

import (
	"slices"

	"yuyi/internal/workbench"
)

func commands() []face {
	return slices.Concat(wordnetCommands(), graphCommands(), surveyCommands(), posCommands(), chineseCommands(), corpusCommands(), frequencyCommands(), shareCommands(), induceCommands(), labelCommands(), curationCommands(), draftCommands(), promptCommands(), puzzleCommands(), lmCommands(), classicLMCommands(), loraCommands(), downstreamCommands(), memoryCommands(), modelCommands(), vectorCommands(), entityCommands(), classifierCommands(), vectorUseCommands(), probeCommands(), iclCommands(), knowledgeCommands(), []face{
		searchCommand{}, askCommand(), lmGenerateCommand(), collocatesCommand,
		tagCommand, segmentCommand, trainWSDCommand, evalWSDCommand, wordnetExportCommand, corpusExportCommand, sketchCommand, corpusSimilarCommand, passageCommand,
		serveCommand{}, mcpCommand{}, doctorCommand,
		command[struct{}, workbench.Build]{op: workbench.Version, render: oneRow[workbench.Build]},
	})
}
