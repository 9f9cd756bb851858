//go:build unix

package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
)

// terminal is a command that runs in a pseudo-terminal.
type terminal struct {
	*testing.T
	cmd    *exec.Cmd
	pty    *os.File
	output chan string
}

func inTerminal(t *testing.T, args ...string) *terminal {
	term := &terminal{T: t, cmd: exec.Command("yuyi", args...), output: make(chan string, 1000)}
	var err error
	if term.pty, err = pty.StartWithSize(term.cmd, &pty.Winsize{Rows: 20, Cols: 80}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _, _ = term.cmd.Process.Kill(), term.cmd.Wait(), term.pty.Close() })
	go func() {
		defer close(term.output)
		for buffer := make([]byte, 1<<16); ; {
			n, err := term.pty.Read(buffer)
			if term.output <- string(buffer[:n]); err != nil {
				return
			}
		}
	}()
	return term
}

// press types keys, and returns what is shown up to the awaited text.
func (term *terminal) press(keys, awaited string) (shown string) {
	term.Helper()
	_, _ = term.pty.WriteString(keys) // a failure shows as the lack of an answer
	for !strings.Contains(shown, awaited) {
		select {
		case more, open := <-term.output:
			if shown += more; open {
				continue
			}
		case <-time.After(time.Minute):
		}
		term.Fatalf("after %q there is no %q in\n%s", keys, awaited, shown)
	}
	return shown
}

// reviewable makes a corpus "c" with four uses of a word that has 120 senses.
func reviewable(t *testing.T) (run func(...string) string) {
	dir := t.TempDir()
	t.Setenv("YUYI_HOME", filepath.Join(dir, "home"))
	t.Setenv("HF_HUB_OFFLINE", "1")
	t.Setenv("YUYI_MIRROR", "off")
	t.Setenv("NO_COLOR", "1")
	run = func(args ...string) string {
		t.Helper()
		out, err := exec.Command("yuyi", args...).CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %v\n%s", args, err, out)
		}
		return string(out)
	}
	glossary := "id,lemma,pos,definition\n"
	for i := range 120 {
		glossary += fmt.Sprintf("bank-%d,bank,noun,meaning number %[1]d\n", i+1)
	}
	for name, content := range map[string]string{"g.csv": glossary, "c.txt": "Far off. A bank. One bank. My bank. The bank. Later on."} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	run("wordnet", "add", filepath.Join(dir, "g.csv"), "--id", "pwn30")
	run("corpus", "add", "c", filepath.Join(dir, "c.txt"))
	return run
}

func answers(run func(...string) string, args ...string) (all []string) {
	for line := range strings.Lines(run(append([]string{"sense", "labels", "list", "--format", "tsv"}, args...)...)) {
		all = append(all, strings.Split(line, "\t")[12])
	}
	return all[1:]
}

func TestABlindReviewInATerminal(t *testing.T) {
	run, args := reviewable(t), []string{"sense", "review", "bank", "--corpus", "c", "--random", "4", "--who", "a"}
	term := inTerminal(t, args...)
	if shown := term.press("", "q quit"); strings.ContainsAny(shown, "*%") || strings.Contains(shown, "Far off") || strings.Count(shown, "\n") > 19 {
		t.Errorf("the screen tells too much:\n%s", shown)
	}
	term.press("\r", "does nothing")
	term.press("w", "Far off")
	term.press("\x1b[C", "page 2 of")
	term.press("\x1b[D", "page 1 of")
	term.press("\x1b[1;5B\x1bOP2", "stored: bank = bank-2")
	term.press("/number 117\r1", "= bank-117")
	term.press("u", "undone: bank-117")
	term.press("n", "3 of 4")
	_ = term.cmd.Process.Kill()

	term = inTerminal(t, args...)
	term.press("", "blind  3 of 4")
	term.press("b", "4 of 4")
	term.press("s", "That was the last")
	term.press("q", "decisions stored: 2")
	if got := fmt.Sprint(answers(run), answers(run, "--state", "undone")); got != "[bank-2 no-listed-sense wrong-boundary skip] [bank-117]" {
		t.Error(got)
	}
}

func TestAReviewInATerminalGoesOnUntilNothingIsLeft(t *testing.T) {
	run, model := reviewable(t), "../transformer/testdata/bert"
	term := inTerminal(t, "sense", "review", "bank", "--corpus", "c", "--limit", "3", "--model", model)
	term.press("", "* 1 ")
	term.press("\r", "2 of 3")
	term.press("y", "3 of 3")
	term.press("A", "4 of 4")
	term.press("u", "3 of 4")
	term.press("\x03", "decisions stored: 2")
	if err := term.cmd.Wait(); err != nil {
		t.Error(err)
	}
	term = inTerminal(t, "sense", "review", "--corpus", "c", "--model", model)
	term.press("", "1 of 2")
	term.press("1", "2 of 2")
	term.press("1", "nothing more is worth a look")
	if got := answers(run, "--state", "in-force"); len(got) != 4 {
		t.Error(got)
	}
}
