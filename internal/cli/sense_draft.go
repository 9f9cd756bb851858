package cli

import (
	"fmt"
	"slices"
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
	Number     int    `json:"number"`
	State      string `json:"state"`
	Wordnet    string `json:"wordnet"`
	Word       string `json:"word"`
	POS        string `json:"pos"`
	Definition string `json:"definition"`
	Examples   string `json:"examples"`
	Relations  string `json:"relations"`
	Warnings   string `json:"warnings"`
	WrittenBy  string `json:"written_by"`
	Source     string `json:"source"`
	Review     string `json:"review"`
}

// draftRowOf gives each item of a list a line of its cell, since sentences hold commas.
func draftRowOf(d workbench.Draft) draftRow {
	var examples, relations, warnings []string
	for i, e := range d.Examples {
		if examples = append(examples, fmt.Sprint(i+1, ". ", e.Text)); e.ModelWritten {
			examples[i] += " (model-written)"
		}
	}
	for _, r := range d.Relations {
		relations = append(relations, fmt.Sprintf("%s: %s %s, %s", r.Type, r.Lemma, r.ID, r.Definition))
	}
	for _, warning := range d.Warnings {
		warnings = append(warnings, "warning: "+warning)
	}
	return draftRow{
		d.Number, d.State, d.Wordnet, d.Word, d.POS, d.Definition,
		strings.Join(examples, "\n"), strings.Join(relations, "\n"), strings.Join(warnings, "\n"), d.WrittenBy.String(), d.Source, d.Review,
	}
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
		heading := fmt.Sprintf("draft %d, %s: %s (%s) for %s", d.Number, strings.TrimSpace(d.State+" "+d.Review), d.Word, d.POS, d.Wordnet)
		parts := slices.DeleteFunc([]string{heading, d.Definition, d.Examples, d.Relations, d.Warnings, "model-written: " + d.WrittenBy + "; uses: " + d.Source},
			func(s string) bool { return s == "" })
		if _, err := fmt.Fprintln(out, printableLines(parts, "\n    ")); err != nil {
			return err
		}
	}
	return nil
}
