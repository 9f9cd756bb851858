package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"yuyi/internal/fault"
	"yuyi/internal/figure"
	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

type searchCommand struct{}

func (searchCommand) name() string { return workbench.Search.Name }

func (searchCommand) cobra(w *workbench.Workbench) *cobra.Command {
	cmd := plotted[workbench.SearchRequest, *workbench.SearchResult]{command[workbench.SearchRequest, *workbench.SearchResult]{
		op: workbench.Search, render: renderSearch,
		example: `  yuyi search news 颱風 --sort R1
  yuyi search wiki '[lemma="eat"] []{0,2} [isa="animal.n.01"]' --show sense
  yuyi search wiki '"strong" a:[pos="NOUN"]' --by a.lemma
  yuyi search ptt 機車 --by board,date:year --plot trend.svg
  yuyi search wiki bank --sample 200 --context s --output sample.xlsx`,
	}, figure.English.Groups}.cobra(w)
	checkPlot, flags := cmd.PreRunE, cmd.Flags()
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		if flags.Changed("plot") && !flags.Changed("by") {
			return runError{fault.Invalidf("--plot draws groups; add --by, as in --by date:year")}
		}
		var asked workbench.SearchRequest
		asked.Sample, _ = flags.GetInt("sample")
		asked.By, _ = flags.GetStringArray("by")
		if asked.Whole() && !flags.Changed("limit") && !flags.Changed("page") {
			_ = flags.Set("limit", "0") // it is a valid number
		}
		return checkPlot(cmd, args)
	}
	return cmd
}

func renderSearch(out *output, r *workbench.SearchResult) error {
	switch {
	case r.Lines != nil:
		return renderLines(out, r)
	case r.Groups != nil:
		return renderGroups(out, r)
	case out.isJSON():
		return out.json(r)
	case out.format != table.Aligned:
		return oneRow(out, struct {
			Total    int    `json:"total"`
			Strategy string `json:"strategy"`
			Tokens   int    `json:"tokens"`
		}{r.Total, string(r.Strategy), r.Tokens})
	}
	_, err := fmt.Fprintln(out, r.Total)
	out.notice(r.Source())
	return err
}

// footer ends a page of a list, and says what made it: under a table, and else
// in a notice, where no program takes it for a row.
func footer(out *output, noun string, offset, shown, total int, made ...string) error {
	line := fmt.Sprintf("%s %d-%d of %d", noun, offset+1, offset+shown, total)
	switch {
	case total == 0:
		line = "no " + noun
	case shown == 0:
		line = fmt.Sprintf("no %s this far: there are %d", noun, total)
	case offset+shown < total:
		line += " (--limit 0 gives all)"
	}
	line = strings.Join(append([]string{line}, made...), "; ")
	if out.format != table.Aligned {
		out.notice(line)
		return nil
	}
	lines := []string{table.Printable(line)}
	if out.style.Width > 0 {
		lines = table.Wrap(lines[0], out.style.Width)
	}
	if shown > 0 {
		lines = slices.Insert(lines, 0, "")
	}
	_, err := io.WriteString(out, strings.Join(lines, "\n")+"\n")
	return err
}

// hitsCounted tells of all the hits, and of the sample if there is one.
func hitsCounted(r *workbench.SearchResult) string {
	all := fmt.Sprintf("%d hits, %.2f per million", r.Total, r.PerMillion)
	if r.Sample > 0 {
		return fmt.Sprintf("a sample of %d (seed %d) from %s", min(r.Sample, r.Total), *r.Seed, all)
	}
	return all
}

func renderGroups(out *output, r *workbench.SearchResult) error {
	if out.format == table.JSON {
		return out.json(struct {
			*workbench.SearchResult
			*workbench.HitGroups
		}{r, r.Groups})
	}
	own := []string{"hits", "percent", "tokens", "per_million"}
	if r.Sample > 0 {
		own = own[:2]
	}
	columns := slices.Clone(r.Groups.By)
	for i, name := range columns {
		if slices.Contains(own, name) {
			columns[i] = "by." + name
		}
	}
	t, err := table.NewWriter(out, out.format, out.style, append(columns, own...)...)
	if err != nil {
		return err
	}
	for _, g := range r.Groups.Rows {
		var cells []any
		for _, value := range g.Values {
			if out.format == table.Aligned {
				value = cmp.Or(value, workbench.NoValue)
			}
			cells = append(cells, value)
		}
		if cells = append(cells, g.Hits, g.Percent, g.Tokens, nil); g.PerMillion != nil {
			cells[len(cells)-1] = *g.PerMillion
		}
		if err := t.Row(cells[:len(columns)+len(own)]...); err != nil {
			return err
		}
	}
	if err := t.Close(); err != nil {
		return err
	}
	return footer(out, "groups", r.Offset, len(r.Groups.Rows), r.Groups.Total, hitsCounted(r), r.Source())
}
