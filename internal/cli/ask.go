package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"yuyi/internal/assist"
	"yuyi/internal/fault"
	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

// asking is a command that, with no question, holds a conversation on standard input.
type asking struct {
	command[workbench.AskRequest, *workbench.Reply]
}

func askCommand() face {
	return asking{command[workbench.AskRequest, *workbench.Reply]{
		op: workbench.Ask, render: renderReply,
		example: `  yuyi ask "打 有幾個意思？"
  yuyi ask "Which sense of bank is commonest?" --corpus mine
  yuyi ask 'Find sentences like "the parcel came late"' --file reviews.csv
  yuyi ask --corpus mine --llm http://localhost:8080   # a conversation, with a model`,
	}}
}

func (c asking) cobra(w *workbench.Workbench) *cobra.Command {
	var talk *conversation
	c.render = func(out *output, r *workbench.Reply) error {
		if talk == nil {
			return renderReply(out, r)
		}
		return talk.hold(out, r)
	}
	cmd := c.command.cobra(w)
	cmd.Use, cmd.Args = strings.Replace(cmd.Use, "QUESTION", "[QUESTION]", 1), cobra.ArbitraryArgs
	cmd.Long += "\n\nWith no QUESTION, each line of standard input is one, and may follow on from the last."
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		question := strings.Join(args, " ") // people forget the quotation marks
		if len(args) == 0 {
			talk = newConversation(cmd.Context())
			if question = talk.next(); question == "" && (talk.terminal || talk.err != nil) {
				return talk.err
			}
		}
		return run(cmd, []string{question})
	}
	return cmd
}

type conversation struct {
	ctx      context.Context
	lines    *bufio.Scanner
	terminal bool
	err      error
}

func newConversation(ctx context.Context) *conversation {
	c := &conversation{ctx: ctx, lines: bufio.NewScanner(os.Stdin), terminal: isTerminal(os.Stdin)}
	if c.terminal {
		fmt.Fprintln(os.Stderr, "Ask in English or Chinese; quit ends the conversation.")
	}
	return c
}

// next is "" at the end.
func (c *conversation) next() string {
	for {
		if c.terminal {
			fmt.Fprint(os.Stderr, "> ")
		}
		read := make(chan bool, 1)
		go func() { read <- c.lines.Scan() }()
		select {
		case <-c.ctx.Done():
			c.err = c.ctx.Err()
			return ""
		case more := <-read:
			line := strings.TrimSpace(strings.TrimPrefix(c.lines.Text(), "\ufeff"))
			if err := c.lines.Err(); err != nil {
				c.err = runError{fault.Invalidf("a question cannot be read (%v); give one to a line", err)}
			}
			if !more || line == "quit" || line == "exit" {
				return ""
			} else if line != "" {
				return line
			}
		}
	}
}

// hold goes on after a failed question only in a terminal, where the user sees that it failed.
func (c *conversation) hold(out *output, r *workbench.Reply) error {
	if out.format == table.JSON {
		out.format = table.JSONL
	} else if out.format != table.Aligned && out.format != table.JSONL {
		return fault.Invalidf("a conversation is not one table; give --format jsonl, or one QUESTION")
	}
	for err := renderReply(out, r); ; {
		if err != nil && (!c.terminal || c.ctx.Err() != nil) {
			return err
		} else if err != nil {
			printError(err.Error())
		}
		question := c.next()
		if question == "" {
			return c.err
		}
		if out.format == table.Aligned {
			fmt.Fprintln(out)
		}
		var next *workbench.Reply
		if next, err = r.Next(question); err == nil {
			r, err = next, renderReply(out, next)
		}
	}
}

// answerRow is a sentence with one of its sources.
type answerRow struct {
	Sentence string `json:"sentence"`
	assist.Citation
}

func renderReply(out *output, r *workbench.Reply) (err error) {
	var show func(assist.Sentence)
	var watch func(assist.Step)
	write := func(lines ...string) {
		for _, line := range lines {
			_, failure := fmt.Fprintln(out, table.Printable(line))
			err = cmp.Or(err, failure)
		}
	}
	switch {
	case out.format == table.Aligned:
		show, watch = func(s assist.Sentence) { write(s.Text) }, showStep
	case out.format == table.JSONL && r.Streams():
		show = func(s assist.Sentence) { err = cmp.Or(err, out.json(map[string]any{"sentence": s})) }
	case !out.isJSON():
		watch = showStep
	}
	if failure := r.Find(show, watch); failure != nil || err != nil {
		return cmp.Or(failure, err)
	}
	if out.isJSON() {
		return out.json(r)
	} else if out.format != table.Aligned {
		return rows(out, answerRows(r.Answer))
	}
	if len(r.Citations) > 0 {
		write("")
	}
	for _, c := range r.Citations {
		write(fmt.Sprintf("[%d] %s%s", c.N, placeOf(c), c.Command))
	}
	if r.WordedBy != "rules" {
		write("", "model: "+r.Model.String())
	}
	return err
}

func placeOf(c assist.Citation) string {
	switch {
	case c.Sense != "":
		return "sense " + c.Sense + " in "
	case c.Start != nil:
		return fmt.Sprintf("doc %s, token %d in ", c.Doc, *c.Start)
	}
	return ""
}

func answerRows(a assist.Answer) (list []answerRow) {
	for line := range strings.SplitSeq(a.Answer, "\n") {
		before := len(list)
		marks := line[strings.LastIndex(line, " ")+1:]
		for _, c := range a.Citations {
			if strings.Contains(marks, fmt.Sprintf("[%d]", c.N)) {
				list = append(list, answerRow{line, c})
			}
		}
		if len(list) == before {
			list = append(list, answerRow{Sentence: line})
		}
	}
	return list
}

func showStep(s assist.Step) {
	if s.Detail != "" {
		s.Text += " (" + s.Detail + ")"
	}
	printError(s.Step + ": " + s.Text)
}
