package cli

import (
	"fmt"

	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

func modelCommands() []face {
	return []face{
		command[struct{}, []workbench.InstalledModel]{op: workbench.ModelList, render: renderModels},
		command[workbench.ModelName, workbench.InstalledModel]{
			op: workbench.ModelRemove, render: oneRow[workbench.InstalledModel], example: "  yuyi model remove openai-community/gpt2",
		},
	}
}

func renderModels(out *output, models []workbench.InstalledModel) error {
	if out.format != table.Aligned {
		return rows(out, models)
	}
	t, err := table.NewWriter(out, out.format, out.style, "name", "kind", "type", "weights", "MB", "revision", "modified", "store")
	if err != nil {
		return err
	}
	for _, m := range models {
		if err := t.Row(m.Name, m.Kind, m.Type, m.Weights, (m.Bytes+5e5)/1e6, fmt.Sprintf("%.12s", m.Revision), m.Modified, m.Store); err != nil {
			return err
		}
	}
	return t.Close()
}
