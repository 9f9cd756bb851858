package cli

import (
	"fmt"
	"io"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/table"
	"yuyi/internal/wordnet/curate"
	"yuyi/internal/workbench"
)

func curationCommands() []face {
	return []face{
		changeCommand(workbench.SenseAdd, `  yuyi sense add ghost --pos verb --definition "end all contact without warning" --example "He ghosted her."
  yuyi sense add labradoodle --hypernym dog.n.01 --definition "a cross of Labrador and poodle"
  yuyi sense add doggo --synset dog.n.01
  yuyi sense add 炎上 --pos VH --definition 在網路上遭到大量批評。 --example 他的貼文<炎上>了。
  yuyi sense add --from-cluster cloud:2 --definition "servers reached over a network"`),
		changeCommand(workbench.SenseEdit, `  yuyi sense edit bank.n.02 --definition "a firm that keeps and lends money" --rank 1
  yuyi sense edit bank.n.02 --drop-example 2 --example "My bank shuts at four."
  yuyi sense edit bank.n.02 --unrelate hyponym=acquirer --relate mero_part=vault.n.02`),
		changeCommand(workbench.SenseSplit, `  yuyi sense split bank.n.01 --definition "the land beside a river" --move-example 2 --move-relation hyponym=riverbank --move-count 60%
  yuyi sense split cloud.n.01 --from-cluster cloud:2 --definition "a mass of dust or smoke"`),
		changeCommand(workbench.SenseMerge, `  yuyi sense merge bank.n.02 bank.n.09
  yuyi sense merge bank.n.09 --into bank.n.02 --definition "a financial institution, or its premises"`),
		changeCommand(workbench.SenseRemove, `  yuyi sense remove bank.n.10 --note "not in our corpus"`),
		command[workbench.SenseHistoryRequest, []workbench.ChangeRecord]{
			op: workbench.SenseHistory, render: renderHistory,
			example: `  yuyi sense history
  yuyi sense history bank --output bank.xlsx`,
		},
		changeCommand(workbench.SenseUndo, `  yuyi sense undo
  yuyi sense undo 3 --wordnet cwn`),
		changeCommand(workbench.SenseRedo, `  yuyi sense redo`),
		command[workbench.LogOption, curate.Log]{
			op: workbench.ChangesExport, render: renderChanges, example: `  yuyi sense changes export --wordnet cwn --output changes.jsonl`,
		},
		command[workbench.ChangesImportRequest, []workbench.ImportedChanges]{
			op: workbench.ChangesImport, render: rows[workbench.ImportedChanges], example: `  yuyi sense changes import changes.jsonl`,
		},
	}
}

func changeCommand[Request any](op workbench.Op[Request, workbench.SenseChange], example string) face {
	return command[Request, workbench.SenseChange]{op: op, example: example, render: renderChange}
}

func renderChange(out *output, c workbench.SenseChange) error {
	if out.isJSON() {
		return out.json(c)
	}
	if out.format != table.Aligned {
		return oneRow(out, struct {
			workbench.ChangeRecord
			workbench.LabelEffects
		}{c.ChangeRecord, c.LabelEffects})
	}
	head := []string{fmt.Sprintf("change %d to %s %s: %s %s", c.Number, c.Wordnet, c.State, c.Kind, c.Sense)}
	counts := [...]int{c.LabelsMoved, c.LabelsQueued, c.LabelsRestored}
	for i, what := range [...]string{"moved", "queued for review again", "restored"} {
		if counts[i] > 0 {
			head = append(head, fmt.Sprintf("labels %s: %d", what, counts[i]))
		}
	}
	parts := []string{table.Printable(strings.Join(head, "; ")) + "\n"}
	for _, s := range c.Senses {
		parts = append(parts, dictionaryEntry(s, false, out.style))
	}
	_, err := io.WriteString(out, strings.Join(parts, "\n"))
	return err
}

// renderHistory gives a terminal a paragraph for each change, since a definition does not fit beside ten columns.
func renderHistory(out *output, records []workbench.ChangeRecord) error {
	if out.format != table.Aligned {
		return rows(out, records)
	}
	for _, r := range records {
		lines := []string{fmt.Sprintf("%s %d  %s %s  %s  %s  %s", r.Wordnet, r.Number, r.Kind, r.Word, r.Sense, r.Who, r.When), r.Change, r.Note}
		if r.Detail != "" {
			lines = append(lines, r.State+": "+r.Detail)
		}
		for i, line := range lines {
			if line == "" {
				continue
			}
			if _, err := fmt.Fprintln(out, strings.Repeat("    ", min(i, 1))+table.Printable(line)); err != nil {
				return err
			}
		}
	}
	return nil
}

func renderChanges(out *output, log curate.Log) error {
	if out.format != table.Aligned && out.format != table.JSONL {
		return fault.Invalidf("changes are exported as JSONL; name the file .jsonl, or for a table use 'yuyi sense history'")
	}
	return log.Write(out)
}
