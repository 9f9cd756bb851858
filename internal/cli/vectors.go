package cli

import (
	"yuyi/internal/corpus/source"
	"yuyi/internal/workbench"
)

func vectorCommands() []face {
	return []face{
		command[workbench.VectorsTrainRequest, workbench.SpaceInfo]{
			op: workbench.VectorsTrain(), render: renderSpace, extensions: source.Extensions,
			example: "  yuyi vectors train wiki --method sgns --corpus wiki --dim 100 --epochs 5 --window 5 --min-count 5",
		},
	}
}

func renderSpace(out *output, s workbench.SpaceInfo) error {
	if out.isJSON() {
		return out.json(s)
	}
	type row struct {
		Name    string  `json:"name"`
		Method  string  `json:"method"`
		Items   int     `json:"items"`
		Dim     int     `json:"dim"`
		Seconds float64 `json:"seconds"`
	}
	return oneRow(out, row{s.Name, s.Method, s.Items, s.Dim, s.Seconds})
}
