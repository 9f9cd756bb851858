package cli

import "yuyi/internal/workbench"

func posCommands() []face {
	return []face{
		command[workbench.TrainPOSRequest, workbench.TrainedPOS]{
			op: workbench.TrainPOS, render: oneRow[workbench.TrainedPOS],
			example: `  yuyi train pos en_ewt-ud-train.conllu --output english.yuyi
  yuyi train pos mine.conllu semcor3.0.tar.xz --raw corpus.txt --wordnet pwn30 --output english.yuyi`,
		},
		command[workbench.EvalPOSRequest, workbench.POSScores]{
			op: workbench.EvalPOS, render: oneRow[workbench.POSScores],
			example: `  yuyi eval pos en_ewt-ud-test.conllu
  yuyi eval pos mine.conllu --pos-model english.yuyi --wordnet none --format json`,
		},
	}
}
