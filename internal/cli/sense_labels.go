package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

func labelCommands() []face {
	return []face{
		reviewCommand{}, labelsExportCommand{},
		command[workbench.SenseLabelsListRequest, []workbench.LabelRow]{
			op: workbench.SenseLabelsList, render: renderLabels,
			example: "  yuyi sense labels list bank\n  yuyi sense labels list --corpus wiki --state problem",
		},
		command[workbench.SenseLabelsAddRequest, workbench.LabelRow]{op: workbench.SenseLabelsAdd, render: oneRow[workbench.LabelRow]},
		command[workbench.SenseLabelsUndoRequest, []workbench.LabelRow]{op: workbench.SenseLabelsUndo, render: renderLabels},
		command[workbench.SenseLabelsImportRequest, workbench.ImportedLabels]{
			op: workbench.SenseLabelsImport, render: renderImported,
			example: "  yuyi sense labels import laptop.labels\n  yuyi sense labels import bank.xlsx --who coder2",
		},
		command[workbench.SenseLabelsAgreementRequest, []workbench.WordAgreement]{
			op: workbench.SenseLabelsAgreement, render: rows[workbench.WordAgreement],
			example: "  yuyi sense labels agreement 開 --blind\n  yuyi sense labels agreement --corpus news --by-word",
		},
	}
}

// renderLabels leaves to the other formats the columns that would not fit a screen.
func renderLabels(out *output, list []workbench.LabelRow) error {
	if out.format != table.Aligned {
		return rows(out, list)
	}
	lines, err := table.NewWriter(out, out.format, out.style, "id", "who", "state", "answer", "context")
	for i := 0; err == nil && i < len(list); i++ {
		err = lines.Row(list[i].ID, list[i].Who, list[i].State, list[i].Answer, list[i].Context)
	}
	if err != nil {
		return err
	}
	return lines.Close()
}

func renderImported(out *output, r workbench.ImportedLabels) error {
	if out.isJSON() {
		return out.json(r)
	}
	if err := oneRow(out, r.LabelCounts); err != nil || out.format != table.Aligned || len(r.Agreement) == 0 {
		return err
	}
	if _, err := fmt.Fprintln(out); err != nil {
		return err
	}
	return rows(out, r.Agreement)
}

// labelsExportCommand names its formats, and its second file, by the extensions that they have in the field.
type labelsExportCommand struct{}

func (labelsExportCommand) name() string { return workbench.SenseLabelsExport.Name }

func (labelsExportCommand) cobra(w *workbench.Workbench) *cobra.Command {
	cmd := command[workbench.SenseLabelsExportRequest, workbench.ExportedCorpus]{
		op: workbench.SenseLabelsExport, render: corpusExportCommand.render,
		formats: []table.Format{workbench.Decisions, workbench.SemCor, workbench.Raganato},
		example: "  yuyi sense labels export --output laptop.labels\n  yuyi sense labels export --corpus wiki --output wiki.data.xml",
	}.cobra(w)
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		flags := cmd.Flags()
		format, path := flags.Lookup("format").Value, flags.Lookup("output").Value.String()
		stem, unified := strings.CutSuffix(path, ".data.xml")
		if format.String() == "" && strings.HasSuffix(path, ".xml") {
			_ = format.Set(string(map[bool]table.Format{true: workbench.Raganato, false: workbench.SemCor}[unified])) // any string will do
		}
		if unified && format.String() == string(workbench.Raganato) && !flags.Changed("keys") {
			return flags.Set("keys", stem+".gold.key.txt")
		}
		return nil
	}
	return cmd
}
