package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"yuyi/internal/fault"
	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

// judging is wordnet validate, which fails only after its report is written whole.
type judging struct {
	command[workbench.WordnetValidateRequest, workbench.Validation]
}

func (j judging) cobra(w *workbench.Workbench) *cobra.Command {
	var result workbench.Validation
	j.render = func(out *output, v workbench.Validation) error {
		result = v
		return renderValidation(out, v)
	}
	cmd := j.command.cobra(w)
	cmd.PostRunE = func(*cobra.Command, []string) error {
		if result.Valid {
			return nil
		}
		return runError{fault.Errorf(fault.Failed, "%s", verdict(result))}
	}
	return cmd
}

func verdict(v workbench.Validation) string {
	return fmt.Sprintf("%s has %s and %s", v.Wordnet, quantity(v.Errors, "error"), quantity(v.Warnings, "warning"))
}

// shownFindings is how many of each kind a table for reading shows.
const shownFindings = 10

func renderValidation(out *output, v workbench.Validation) error {
	if out.format == table.JSON {
		return out.json(v)
	}
	if out.format != table.Aligned {
		return rows(out, v.Findings)
	}
	var b strings.Builder
	rest := v.Findings
	for _, kind := range v.Summary {
		shown := kind.Findings
		if !v.All {
			shown = min(shown, shownFindings)
		}
		for _, f := range rest[:shown] {
			place := strings.TrimSpace(f.ID + " " + f.Word)
			if f.Line != nil {
				place = fmt.Sprintf("%s:%d: %s", f.File, *f.Line, place)
			}
			fmt.Fprintln(&b, table.Printable(fmt.Sprintf("%s: %s: %s [%s]", place, f.Severity, f.Message, f.Kind)))
		}
		if rest = rest[kind.Findings:]; shown < kind.Findings {
			fmt.Fprintf(&b, "... and %d more; --kind %s lists them all\n", kind.Findings-shown, kind.Kind)
		}
		if shown > 0 {
			b.WriteString("\n")
		}
	}
	_, err := fmt.Fprint(out, b.String())
	if err = cmp.Or(err, rows(out, v.Summary)); err == nil && v.Valid {
		_, err = fmt.Fprintln(out, "\n"+table.Printable(verdict(v)))
	}
	return err
}
