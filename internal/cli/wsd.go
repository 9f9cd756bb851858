package cli

import (
	"yuyi/internal/sense"
	"yuyi/internal/workbench"
)

var trainWSDCommand = command[workbench.TrainWSDRequest, sense.Trained]{
	op: workbench.TrainWSD, render: record[sense.Trained],
	example: `  yuyi train wsd semcor3.0.tar.xz --examples --output head.yuyi
  yuyi tag essay.txt --head head.yuyi`,
}

var evalWSDCommand = command[workbench.EvalWSDRequest, []workbench.WSDScore]{
	op: workbench.EvalWSD, render: rows[workbench.WSDScore],
	example: `  yuyi eval wsd ALL.data.xml
  yuyi eval wsd --examples 200 --wordnet cwn`,
}
