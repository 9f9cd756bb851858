package cli

import (
	"fmt"
	"strconv"
	"strings"

	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

func memoryCommands() []face {
	return []face{
		command[workbench.TrainKNNRequest, workbench.TrainedKNN]{
			op: workbench.TrainKNN, render: renderDatastore, extensions: []string{".txt", ".jsonl"},
			example: "  yuyi train knn notes notes/\n  yuyi train knn news --corpus brown --where genre=news --precision bf16",
		},
		command[workbench.EvalKNNRequest, workbench.KNNScores]{
			op: workbench.EvalKNN, extensions: []string{".txt", ".jsonl"}, example: "  yuyi eval knn test.jsonl --model notes",
			render: func(out *output, s workbench.KNNScores) error {
				return rowsAndNotes(out, s, s.Scores, fmt.Sprintf("%s, over %s, on %s", s.LMProvenance, s.Datastore.Base, s.Text))
			},
		},
		command[workbench.LMNeighboursRequest, workbench.Recollection]{
			op: workbench.LMNeighbours, render: renderRecollection, example: `  yuyi lm neighbours "Dante was born in" --model notes`,
		},
		command[workbench.TrainKGLMRequest, workbench.TrainedKGLM]{
			op: workbench.TrainKGLM, render: renderKGLM, extensions: linkedExtensions(),
			example: "  yuyi train kglm poets lives.txt --triples poets.tsv\n  yuyi lm fill --model poets 'Dante was born in ___.'",
		},
		command[workbench.LMEditRequest, []workbench.MemoryEdit]{
			op: workbench.LMEdit, render: rows[workbench.MemoryEdit],
			example: `  yuyi lm edit notes --remove "born in Florence" --add "Dante was born in Ravenna."
  yuyi lm edit poets --remove "Dante | born in" --add "Dante | born in | Ravenna"
  yuyi lm edit poets --undo 2`,
		},
	}
}

func renderDatastore(out *output, t workbench.TrainedKNN) error {
	made := fmt.Sprintf("%s: %d contexts of %s, by %s in %s, seed %d", t.Name, t.Entries, t.Source, t.Base, t.Precision, t.Seed)
	mix := fmt.Sprintf("%d neighbours, temperature %.3g, lambda %.3g, decay %.3g", t.Neighbours, t.Temperature, t.Lambda, t.Decay)
	if t.HeldOut == nil && out.format == table.Aligned {
		_, err := fmt.Fprintf(out, "%s\n%s\n", table.Printable(made), mix)
		return err
	}
	return rowsAndNotes(out, t, t.HeldOut, "on the held-out text that they were tuned on", made, mix)
}

func renderKGLM(out *output, t workbench.TrainedKGLM) error {
	if out.format != table.Aligned {
		return oneRow(out, t)
	}
	return oneRow(out, t.Summary)
}

func renderRecollection(out *output, r workbench.Recollection) error {
	if out.format != table.Aligned {
		return rowsAndNotes(out, r, r.Neighbours)
	}
	for i := range r.Next {
		r.Next[i].Token = strconv.Quote(r.Next[i].Token)
	}
	type row struct {
		Weight   float64 `json:"weight"`
		Distance float64 `json:"distance"`
		Place    string  `json:"place"`
		Context  string  `json:"context"`
	}
	list := make([]row, len(r.Neighbours))
	for i, n := range r.Neighbours {
		list[i] = row{n.Weight, n.Distance, strings.TrimSuffix(fmt.Sprint(n.Source, ":", n.Line), ":0"), n.Before + "[" + n.Token + "]" + n.After}
	}
	if err := noted(out, rows(out, r.Next), fmt.Sprintf("the neighbours have %.3g of the prediction:", r.Share)); err != nil {
		return err
	}
	return noted(out, rows(out, list), r.String())
}
