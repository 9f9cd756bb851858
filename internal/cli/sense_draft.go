package cli

import (
	"fmt"
	"strings"

	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

func draftCommands() []face {
	return []face{
		command[workbench.SenseDraftRequest, workbench.Draft]{
			op: workbench.SenseDraft, render: renderDraft,
			example: `  yuyi sense draft smartphone --corpus wiki --llm http://127.0.0.1:8080
  yuyi sense draft --from-cluster cloud:2
  yuyi sense draft 炎上 --example 他的貼文<炎上>了。 --example 道歉影片又<炎上>了。`,
		},
		command[workbench.SenseDraftsListRequest, []workbench.Draft]{
			op: workbench.SenseDraftsList, render: renderDrafts, example: `  yuyi sense drafts list --state all --output drafts.xlsx`,
		},
		changeCommand(workbench.SenseDraftsAccept, `  yuyi sense drafts accept 1
  yuyi sense drafts accept 2 --definition "servers reached over a network" --drop-example 4 --unrelate antonym`),
		command[workbench.DraftVerdict, workbench.Draft]{
			op: workbench.SenseDraftsReject, render: renderDraft, example: `  yuyi sense drafts reject 3 --note "the uses are of a name"`,
		},
	}
}

func renderDraft(out *output, d workbench.Draft) error {
	if out.isJSON() {
		return out.json(d)
	}
	return renderDrafts(out, []workbench.Draft{d})
}

type draftRow struct {
	Number     int      `json:"number"`
	State      string   `json:"state"`
	Wordnet    string   `json:"wordnet"`
	Word       string   `json:"word"`
	POS        string   `json:"pos"`
	Definition string   `json:"definition"`
	Examples   []string `json:"examples"`
	Relations  []string `json:"relations"`
	Warnings   []string `json:"warnings"`
	WrittenBy  string   `json:"written_by"`
	Source     string   `json:"source"`
	Review     string   `json:"review"`
}

func draftRowOf(d workbench.Draft) draftRow {
	row := draftRow{d.Number, d.State, d.Wordnet, d.Word, d.POS, d.Definition, nil, nil, d.Warnings, d.WrittenBy.String(), d.Source, d.Review}
	for i, e := range d.Examples {
		if row.Examples = append(row.Examples, fmt.Sprint(i+1, ". ", e.Text)); e.ModelWritten {
			row.Examples[i] += " (model-written)"
		}
	}
	for _, r := range d.Relations {
		row.Relations = append(row.Relations, fmt.Sprintf("%s: %s %s, %s", r.Type, r.Lemma, r.ID, r.Definition))
	}
	return row
}

func renderDrafts(out *output, drafts []workbench.Draft) error {
	if out.isJSON() {
		return rows(out, drafts)
	}
	var list []draftRow
	for _, d := range drafts {
		list = append(list, draftRowOf(d))
	}
	if out.format != table.Aligned {
		return rows(out, list)
	}
	for _, d := range list {
		lines := []string{fmt.Sprintf("draft %d, %s: %s (%s) for %s", d.Number, strings.TrimSpace(d.State+" "+d.Review), d.Word, d.POS, d.Wordnet), d.Definition}
		lines = append(append(lines, d.Examples...), d.Relations...)
		for _, warning := range d.Warnings {
			lines = append(lines, "warning: "+warning)
		}
		lines = append(lines, "model-written: "+d.WrittenBy+"; uses: "+d.Source)
		if _, err := fmt.Fprintln(out, strings.Join(printableLines(strings.Join(lines, "\n")), "\n    ")); err != nil {
			return err
		}
	}
	return nil
}
