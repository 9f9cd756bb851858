package cli

import "yuyi/internal/workbench"

func commands() []face {
	return []face{
		command[struct{}, workbench.Build]{op: workbench.Version, render: record[workbench.Build]},
	}
}
