//go:build unix

package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// staging is what testdata/docs.txtar says.
type staging struct {
	makes, skips []string
	standIns     map[string]string
	flags        [][2]string // for commands that have the first, the second
}

func stage(l *lab) staging {
	table, s := must(txtar.ParseFile("testdata/docs.txtar")), staging{standIns: map[string]string{}}
	l.inputs = slices.Concat(l.inputs, must(txtar.ParseFile("testdata/readers.txtar")).Files, table.Files)
	for line := range strings.Lines(string(table.Comment)) {
		kind, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		left, right, _ := strings.Cut(rest, ": ")
		switch kind {
		case "model":
			for id := range strings.FieldsSeq(right) {
				check(os.Symlink("models--test--"+left, filepath.Join(l.hub, "models--"+strings.ReplaceAll(id, "/", "--"))))
			}
		case "make":
			s.makes = append(s.makes, rest)
		case "use":
			for arg := range strings.FieldsSeq(right) {
				s.standIns[arg] = left
			}
		case "add":
			for command := range strings.SplitSeq(right, ", ") {
				s.flags = append(s.flags, [2]string{command, left})
			}
		case "skip":
			s.skips = append(s.skips, strings.Split(right, ", ")...)
		}
	}
	return s
}

// line spells a command for the shell, or is "" if it is not to be run.
func (s staging) line(args []string) string {
	typed := " " + strings.Join(args, " ") + " "
	has := func(words string) bool { return strings.Contains(typed, " "+words+" ") }
	var words []string
	for _, arg := range args {
		if standIn, ok := s.standIns[arg]; ok {
			arg = standIn
		}
		// An address without a stand-in is somebody's server, and a variable is a folder of real data.
		if strings.Contains(arg, "://") || strings.Contains(strings.TrimSuffix(arg, "$"), "$") {
			return ""
		}
		words = append(words, "'"+strings.ReplaceAll(arg, "'", `'\''`)+"'")
	}
	if slices.ContainsFunc(s.skips, has) {
		return ""
	}
	for _, rule := range s.flags {
		if has(rule[0]) {
			words = append(words, rule[1])
		}
	}
	return strings.Join(words, " ")
}

// Each page's commands run in their order, in a store of its own.
func TestCommandsInTheDocsRun(t *testing.T) {
	l := newLab(t)
	s := stage(l)
	desk := l.sandbox(t, nil)
	check(os.CopyFS(filepath.Join(desk.dir, "examples"), os.DirFS("../../examples")))
	for _, command := range s.makes {
		desk.succeed(command)
	}
	files, run := readTree(desk.dir), 0
	for _, page := range pages(t) {
		name := filepath.Base(page)
		if name == "reference.md" || strings.HasPrefix(name, "tutorial") {
			continue
		}
		var lines []string
		for _, c := range commandsIn(t, page) {
			if line := s.line(c.args); line != "" {
				lines = append(lines, line)
			}
		}
		if run += len(lines); len(lines) == 0 {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			box := l.sandbox(t, files)
			for _, line := range lines {
				if o := box.run(line); o.status != 0 {
					t.Errorf("yuyi %s: correct it, or give it what it needs in testdata/docs.txtar\n%s", line, o.stderr)
				}
			}
		})
	}
	if t.Logf("%d commands", run); run < 200 {
		t.Errorf("only %d commands are run", run)
	}
}
