package cli

import (
	"yuyi/internal/sense"
	"yuyi/internal/workbench"
)

var trainWSDCommand = command[workbench.TrainWSDRequest, sense.Trained]{
	op: workbench.TrainWSD, render: oneRow[sense.Trained],
	example: `  yuyi train wsd labels.jsonl --output head.yuyi
  yuyi tag essay.txt --head head.yuyi
  yuyi train wsd --examples --wordnet cwn --install
  yuyi train wsd --method fast --teacher tagged.jsonl --examples --wordnet cwn --install`,
}

var evalWSDCommand = command[workbench.EvalWSDRequest, []workbench.WSDScore]{
	op: workbench.EvalWSD, render: rows[workbench.WSDScore],
	example: `  yuyi eval wsd ALL.data.xml
  yuyi eval wsd ALL.data.xml --quality best --raw
  yuyi eval wsd --examples 200 --wordnet cwn`,
}
