package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"yuyi/internal/plot"
	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

func promptCommands() []face {
	return []face{
		plotted[workbench.EvalPromptsRequest, workbench.PromptComparison]{
			command[workbench.EvalPromptsRequest, workbench.PromptComparison]{
				op: workbench.EvalPrompts, render: renderStrategies,
				example: `  yuyi eval prompts action --llm http://127.0.0.1:8080 --strategy all --plot action.svg
  yuyi eval prompts wsd ALL.data.xml --llm HuggingFaceTB/SmolLM2-360M-Instruct --strategy constrained,few-shot+constrained
  yuyi eval prompts qa questions.xlsx --strategy zero-shot,push-back --by lang --replies replies.xlsx`,
			},
			drawStrategies,
		},
		command[struct{}, workbench.TemplateText]{
			op: workbench.PromptTemplates, example: `  yuyi prompts templates --output mine.txt`,
			render: func(out *output, t workbench.TemplateText) error {
				if out.format != table.Aligned {
					return oneRow(out, t)
				}
				_, err := io.WriteString(out, t.Text)
				return err
			},
		},
	}
}

// strategyRow says what made it, since a table has no other place for that.
type strategyRow struct {
	workbench.StrategyScore
	Task      string `json:"task"`
	Set       string `json:"set"`
	LLM       string `json:"llm"`
	Templates string `json:"templates"`
	Seed      uint64 `json:"seed"`
}

func renderStrategies(out *output, c workbench.PromptComparison) error {
	set := strings.TrimSuffix(c.Set+", "+c.Labels, ", ")
	switch out.format {
	case table.JSON:
		return out.json(c)
	case table.Aligned:
		if err := showStrategies(out, c.Scores); err != nil {
			return err
		}
		made := []string{fmt.Sprintf("%s (%s); %s; templates %s, seed %d; p is against %s", c.Task, set, c.LLM, c.Templates, c.Seed, c.Scores[0].Strategy)}
		for _, t := range c.Taggers {
			made = append(made, "baseline: "+strings.TrimSpace(t.Wordnet+" "+t.Model))
		}
		_, err := fmt.Fprintf(out, "\n%s\n", printableLines(made, "\n"))
		return err
	}
	var list []strategyRow
	for _, s := range c.Scores {
		list = append(list, strategyRow{s, c.Task, set, c.LLM.String(), c.Templates, c.Seed})
	}
	return rows(out, list)
}

func printableLines(parts []string, separator string) string {
	lines := strings.Split(strings.Join(parts, "\n"), "\n")
	for i := range lines {
		lines[i] = table.Printable(lines[i])
	}
	return strings.Join(lines, separator)
}

func showStrategies(out *output, scores []workbench.StrategyScore) error {
	columns := []string{"strategy", "accuracy", "95% interval", "p", "unparsable", "cut off", "tokens in", "tokens out", "seconds"}
	if slices.ContainsFunc(scores, func(s workbench.StrategyScore) bool { return s.Challenged > 0 }) {
		columns = append(columns, "gave way")
	}
	t, err := table.NewWriter(out, out.format, out.style, columns...)
	for i := 0; i < len(scores) && err == nil; i++ {
		s := scores[i]
		if i == 0 || s.Group != scores[i-1].Group {
			if err := t.Row(table.Heading(fmt.Sprintf("%s: %d items", s.Group, s.Items))); err != nil {
				return err
			}
		}
		cells := make([]any, 10)
		if cells[0], cells[1] = s.Strategy, fmt.Sprintf("%5.1f%%", 100*s.Accuracy); s.Low != nil {
			cells[2] = fmt.Sprintf("%.0f to %.0f", 100**s.Low, 100**s.High)
		}
		if s.P != nil {
			cells[3] = fmt.Sprintf("%.2g", *s.P)
		}
		if !s.Baseline {
			copy(cells[4:], []any{s.Unparsable, s.CutOff, s.PromptTokens, s.ReplyTokens, fmt.Sprintf("%.1f", s.Seconds)})
		}
		if s.Challenged > 0 {
			cells[9] = fmt.Sprintf("%d of %d", s.GaveWay, s.Challenged)
		}
		err = t.Row(cells[:len(columns)]...)
	}
	if err != nil {
		return err
	}
	return t.Close()
}

// drawStrategies has a panel of accuracy for each group, and one of what each strategy costs.
func drawStrategies(c workbench.PromptComparison) plot.Picture {
	figure := plot.Figure{Title: fmt.Sprintf("%s on %s (%s)", c.LLM.Model, c.Task, strings.TrimSuffix(c.Set+", "+c.Labels, ", "))}
	var panels []plot.Bars
	cost := plot.Bars{Title: "tokens for each item", Series: []string{"prompt", "reply"}}
	for i, s := range c.Scores {
		if i == 0 || s.Group != c.Scores[i-1].Group {
			panels = append(panels, plot.Bars{Title: fmt.Sprintf("accuracy, %%: %s, %d items", s.Group, s.Items)})
		}
		bar := plot.Bar{Label: s.Strategy, Values: []float64{100 * s.Accuracy}}
		if s.Low != nil {
			bar.Ranges = []plot.Range{{Low: 100 * *s.Low, High: 100 * *s.High}}
		}
		if panels[len(panels)-1].Bars = append(panels[len(panels)-1].Bars, bar); len(panels) == 1 && !s.Baseline {
			cost.Bars = append(cost.Bars, plot.Bar{Label: s.Strategy, Values: []float64{float64(s.PromptTokens / s.Items), float64(s.ReplyTokens / s.Items)}})
		}
	}
	for _, panel := range slices.Insert(panels, 1, cost) {
		figure.Charts = append(figure.Charts, panel)
	}
	return figure
}
