package cli

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"

	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

func lmGenerateCommand() face {
	return command[workbench.GenerateRequest, *workbench.Generation]{
		op: workbench.LMGenerate, readsText: true, render: renderGeneration,
		example: `  yuyi lm generate --text 'She sat on the bank of' --top-p 0.9 --seed 7
  yuyi lm generate --text 'What is a synset?' --chat
  yuyi lm generate --text 'The old man' --lookahead --max-tokens 5`,
	}
}

func renderGeneration(out *output, g *workbench.Generation) error {
	switch {
	case out.format == table.JSON:
		return g.WriteJSON(out)
	case out.format == table.JSONL:
		if err := eachStep(g, func(_ int, step workbench.GenerationStep) error { return out.json(step) }); err != nil {
			return err
		}
		return out.json(g)
	case g.Method == "beam":
		if err := eachStep(g, func(int, workbench.GenerationStep) error { return nil }); err != nil {
			return err
		}
		return renderBeams(out, g)
	case out.format != table.Aligned:
		return stepRows(out, g)
	case g.Method == "lookahead":
		return renderDecisions(out, g)
	}
	shown := g.Prompt // with the first step, so that an error leaves nothing half written
	err := eachStep(g, func(_ int, step workbench.GenerationStep) error {
		_, err := io.WriteString(out, shown+step.Text)
		shown = ""
		return err
	})
	if err == nil && !strings.HasSuffix(g.Text, "\n") {
		_, err = fmt.Fprintln(out)
	}
	return err
}

func eachStep(g *workbench.Generation, do func(n int, step workbench.GenerationStep) error) error {
	n := 0
	for step, err := range g.Steps {
		if n++; err == nil {
			err = do(n, step)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// renderBeams gives people each text whole, where a table would cut it to a line.
func renderBeams(out *output, g *workbench.Generation) (err error) {
	if out.format != table.Aligned {
		return rows(out, g.Beams)
	}
	for i := 0; i < len(g.Beams) && err == nil; i++ {
		b := g.Beams[i]
		_, err = fmt.Fprintf(out, "%s%d. score %.3f, log-probability %.2f, %d tokens\n%s%s\n", strings.Repeat("\n", min(i, 1)), i+1, b.Score, b.LogProb, b.Tokens, g.Prompt, b.Text)
	}
	return noted(out, err, g.String())
}

// stepRows has a row for each token, or for each candidate.
func stepRows(out *output, g *workbench.Generation) error {
	columns := []string{"step", "text", "id", "log_prob"}
	if g.Method == "lookahead" {
		columns = []string{"step", "word", "log_prob", "value", "standard_error", "chosen"}
	}
	w, err := table.NewWriter(out, out.format, out.style, columns...)
	if err != nil {
		return err
	}
	err = eachStep(g, func(n int, step workbench.GenerationStep) (err error) {
		if step.Candidates == nil {
			err = w.Row(n, step.Text, int(step.IDs[0]), step.LogProb)
		}
		for i := 0; i < len(step.Candidates) && err == nil; i++ {
			c := step.Candidates[i]
			err = w.Row(n, c.Word, c.LogProb, c.Value, c.StandardError, c.Chosen)
		}
		if err != nil {
			return err
		}
		return w.Flush()
	})
	if err != nil {
		return err
	}
	return w.Close()
}

// renderDecisions has columns of fixed widths, so that each step is shown when it is made.
func renderDecisions(out *output, g *workbench.Generation) error {
	const wordWidth = 22
	var b strings.Builder
	fmt.Fprintf(&b, "step  %-*s  log_prob    value  standard_error\n", wordWidth, "word")
	err := eachStep(g, func(n int, step workbench.GenerationStep) error {
		label := strconv.Itoa(n)
		for _, c := range step.Candidates {
			mark := map[bool]string{true: "  chosen"}[c.Chosen]
			fmt.Fprintf(&b, "%4s  %s  %8.2f %8.2f  %14.2f%s\n", label, runewidth.FillRight(strconv.Quote(c.Word), wordWidth), c.LogProb, c.Value, c.StandardError, mark)
			label = ""
		}
		_, err := io.WriteString(out, b.String())
		b.Reset()
		return err
	})
	if err == nil {
		_, err = fmt.Fprintf(out, "\n%s%s\n", g.Prompt, g.Text)
	}
	return noted(out, err, g.String())
}
