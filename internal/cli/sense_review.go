package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"yuyi/internal/progress"
	"yuyi/internal/sense/labels"
	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

// reviewCommand asks a person at a terminal, and else writes the queue.
type reviewCommand struct{}

func (reviewCommand) name() string { return workbench.SenseReview.Name }

func (reviewCommand) cobra(w *workbench.Workbench) *cobra.Command {
	op, s := workbench.SenseReview, &session{w: w}
	op.Run = func(w *workbench.Workbench, ctx context.Context, r workbench.SenseReviewRequest) (workbench.ReviewQueue, error) {
		s.ctx, s.request = ctx, r
		return workbench.SenseReview.Run(w, ctx, r)
	}
	return command[workbench.SenseReviewRequest, workbench.ReviewQueue]{op: op, render: s.render, example: `  yuyi sense review --corpus wiki
  yuyi sense review 開 --corpus news --random 100
  yuyi sense review bank --corpus wiki --output bank.xlsx`}.cobra(w)
}

// session is one sitting.
type session struct {
	w       *workbench.Workbench
	ctx     context.Context
	request workbench.SenseReviewRequest
	queue   workbench.ReviewQueue // with the items of every batch so far
	made    []workbench.LabelRow  // one for each item before the present one
	keys    chan rune
	view
}

func (s *session) render(out *output, q workbench.ReviewQueue) error {
	s.queue = q
	if len(q.Items) == 0 {
		progress.Noticef(s.ctx, "%s", s.nothingLeft())
	}
	switch {
	case out.format == table.JSON:
		return out.json(q)
	case out.format == table.JSONL:
		return rows(out, q.Items)
	case out.format != table.Aligned:
		return rows(out, q.Rows(s.request.Who))
	case len(q.Items) == 0:
		return nil
	case out.Writer != os.Stdout || !isTerminal(os.Stdout) || !isTerminal(os.Stdin):
		progress.Noticef(s.ctx, "there is no terminal to ask in; add --output FILE.xlsx, fill in its answers, and give it to 'yuyi sense labels import'")
		lines := table.NewKWIC(out, out.style, "start", "suggested", "left", "hit", "right")
		for _, item := range q.Items {
			if err := lines.Row(item.Start, item.Suggested, item.Left, item.Hit, item.Right); err != nil {
				return err
			}
		}
		return lines.Close()
	}
	s.bold = out.style.Bold
	err := s.run()
	_, _ = fmt.Fprintf(out, "decisions stored: %d, by %s; 'yuyi sense labels list' shows them\n", len(s.made), q.Who)
	return err
}

func (s *session) nothingLeft() string {
	if s.queue.Blind {
		return fmt.Sprintf("%s has done the draw; a larger --random goes on with it, and --skipped offers the skips again", s.queue.Who)
	}
	return "nothing more is worth a look; another --seed or a larger --sample weighs other uses, and --skipped offers the skips again"
}

var errQuit = errors.New("quit")

// run asks about one batch after another. Each is ranked with the labels of the last.
func (s *session) run() error {
	s.keys = make(chan rune)
	go readKeys(os.Stdin, s.keys)
	for {
		if err := s.batch(); errors.Is(err, errQuit) || err == nil && (s.queue.Blind || len(s.request.At) > 0) {
			return nil
		} else if err != nil {
			return err
		}
		s.request.Skipped = false // or a skip would come straight back
		next, err := workbench.SenseReview.Call(s.ctx, s.w, s.request)
		if err != nil {
			return err
		}
		if len(next.Items) == 0 {
			progress.Noticef(s.ctx, "%s", s.nothingLeft())
			return nil
		}
		s.queue.Items = append(s.queue.Items, next.Items...)
	}
}

// batch takes over the terminal until the items are decided. The last of all can still be undone.
func (s *session) batch() error {
	before, err := term.MakeRaw(int(os.Stdin.Fd()))
	if err != nil {
		return err
	}
	fmt.Print("\x1b[?1049h") // the other screen, so that what was there comes back
	defer func() { fmt.Print("\x1b[?1049l"); _ = term.Restore(int(os.Stdin.Fd()), before) }()
	s.dropKeys()
	for len(s.made) < len(s.queue.Items) || s.queue.Blind || len(s.request.At) > 0 {
		width, height, _ := term.GetSize(int(os.Stdout.Fd()))
		fmt.Print("\x1b[H\x1b[2J" + strings.Join(s.draw(s.queue, len(s.made), width, height), "\r\n"))
		select {
		case <-s.ctx.Done():
			return context.Cause(s.ctx)
		case key, open := <-s.keys:
			if !open || key == keyInterrupt || key == keyEnd {
				return errQuit
			}
			if err := s.press(key); err != nil {
				return err
			}
		}
	}
	return nil
}

// dropKeys ignores what was typed during a wait, which would decide on words unseen.
func (s *session) dropKeys() {
	for open := true; open; {
		select {
		case _, open = <-s.keys:
		case <-time.After(20 * time.Millisecond):
			return
		}
	}
}

// The keys that are no letters.
const (
	keyInterrupt = 3
	keyEnd       = 4
	keyEscape    = 27
	keyDelete    = 127
	keyForward   = -1
	keyBack      = -2
)

// readKeys sends a key for each arrow and page key, and none for other escape sequences, whose letters would choose senses.
func readKeys(from io.Reader, keys chan<- rune) {
	defer close(keys)
	for in := bufio.NewReader(from); ; {
		key, _, err := in.ReadRune()
		if err != nil {
			return
		}
		if key != keyEscape || in.Buffered() == 0 {
			keys <- key
			continue
		}
		var sequence []byte
		for in.Buffered() > 0 && (len(sequence) < 2 || sequence[len(sequence)-1] < '@' || string(sequence) == "[[") {
			next, _ := in.ReadByte() // it is in the buffer
			sequence = append(sequence, next)
		}
		switch string(sequence[1:]) {
		case "B", "C", "6~":
			keys <- keyForward
		case "A", "D", "5~":
			keys <- keyBack
		}
	}
}

func (s *session) press(key rune) error {
	s.message = ""
	if s.typing {
		s.typeKey(key)
		return nil
	}
	if 0xFF01 <= key && key <= 0xFF5E { // as a Chinese input method types it
		key -= 0xFEE0
	}
	switch {
	case key == 'u':
		return s.undo()
	case key == 'q':
		return errQuit
	case len(s.made) == len(s.queue.Items):
		return nil
	}
	item := s.queue.Items[len(s.made)]
	verdicts := map[rune]labels.Verdict{'n': labels.Unlisted, 'b': labels.Boundary, 's': labels.Skipped}
	switch choice := strings.IndexRune(senseKeys, key); {
	case verdicts[key] != "":
		return s.decide(item, string(verdicts[key]))
	case (key == '\r' || key == 'y') && item.Suggested != "":
		return s.decide(item, item.Suggested)
	case choice >= 0 && choice < len(s.shown):
		return s.decide(item, s.shown[choice].ID)
	case key == 'w':
		s.wide, s.page = !s.wide, 0
	case key == 'e':
		s.examples, s.page = !s.examples, 0
	case key == ' ' || key == keyForward:
		s.page++
	case key == keyBack:
		s.page--
	case key == '/' || key == keyEscape:
		s.typing, s.filter, s.page = key == '/', nil, 0
	default:
		s.message = "that key does nothing here"
	}
	return nil
}

func (s *session) typeKey(key rune) {
	switch s.page = 0; {
	case key == '\r':
		s.typing = false
	case key == keyEscape:
		s.typing, s.filter = false, nil
	case key == keyDelete || key == '\b':
		s.filter = s.filter[:max(len(s.filter)-1, 0)]
	case unicode.IsGraphic(key):
		s.filter = append(s.filter, key)
	}
}

func (s *session) decide(item workbench.ReviewItem, answer string) error {
	row, err := workbench.SenseLabelsAdd.Call(s.ctx, s.w, workbench.SenseLabelsAddRequest{Ticket: item.Ticket, Answer: answer, Who: s.queue.Who})
	if err == nil {
		s.made = append(s.made, row)
		s.next("stored: " + item.Hit + " = " + answer)
	}
	return err
}

func (s *session) undo() error {
	if len(s.made) == 0 {
		s.message = "nothing to undo in this sitting; 'yuyi sense labels undo' takes back earlier decisions"
		return nil
	}
	last := s.made[len(s.made)-1]
	_, err := workbench.SenseLabelsUndo.Call(s.ctx, s.w, workbench.SenseLabelsUndoRequest{IDs: []string{last.ID}, Who: last.Who})
	if err == nil {
		s.made = slices.Delete(s.made, len(s.made)-1, len(s.made))
		s.next("undone: " + last.Answer)
	}
	return err
}
