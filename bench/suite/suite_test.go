package main

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"yuyi/internal/ops"
	"yuyi/internal/workbench"
)

func TestEveryOperationHasACase(t *testing.T) {
	timed, names := map[string]bool{}, map[string]bool{}
	for _, b := range benchmarks() {
		op := operation(b.run).Name
		if op == "" || names[b.name()] {
			t.Errorf("%q names no operation, or needs a variant of its own", b.run)
		}
		timed[op], names[b.name()] = true, true
	}
	for _, op := range workbench.Operations() {
		if !timed[op.Name] {
			t.Errorf("%s has no case; add one in bench/suite", op.Name)
		}
	}
}

func TestCasesUseDeclaredFlags(t *testing.T) {
	for _, b := range benchmarks() {
		if operation(b.run).Access == ops.LocalOnly {
			continue
		}
		if _, err := newForm(b.arguments()); err != nil {
			t.Errorf("%s: %v", b.name(), err)
		}
	}
}

func TestInputsAndPeersExist(t *testing.T) {
	var commands []string
	var peers []peer
	for _, b := range benchmarks() {
		commands, peers = append(slices.Concat(commands, b.before), b.run, b.needs), append(peers, b.peer)
	}
	for _, m := range makers() {
		commands, peers = append(commands, m.run...), append(peers, m.shell)
	}
	for _, p := range peers {
		commands = append(commands, p.python, p.shell)
		if module, call, ok := strings.Cut(p.python, "."); ok {
			source, _ := os.ReadFile(filepath.Join("..", "peers", module+".py"))
			if function := words(call)[0]; !strings.Contains(string(source), "\ndef "+function+"(") {
				t.Errorf("bench/peers has no %s.%s", module, function)
			}
		}
	}
	for _, match := range placeholder.FindAllStringSubmatch(strings.ReplaceAll(strings.Join(commands, " "), "n/n}", "1/1}"), -1) {
		if _, ok := makers()[match[1]]; !ok && !slices.Contains([]string{"", "try", "data", "tmp", "self", "ticket", "cwn"}, match[1]) {
			t.Errorf("nothing makes %s", match[0])
		}
	}
}

func TestExtract(t *testing.T) {
	for _, c := range []struct{ output, path, want string }{
		{"a\nb\n", "lines", "2"},
		{`{"total": 21000000}`, "total", "21000000"},
		{`{"command": "yuyi", "result": {"near": [{"item": "cat"}]}}`, "near.0.item", "cat"},
		{`{"t": [{"x": 1}, {"x": 2}]}` + "\n" + `{"t": [{"x": 0.5}]}`, "*.t.*.x", "3.5"},
		{`{"near": []}`, "near.0.item", ""},
		{`{"near": []}`, "near.*.x", ""},
		{`{"x": 1}` + "\n" + `{"error": "stopped"}`, "*.x", ""},
		{"", "total", ""},
	} {
		if got, err := extract([]byte(c.output), c.path); got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%s of %s is %q, %v; want %q", c.path, c.output, got, err, c.want)
		}
	}
}

func TestPeerMustAgree(t *testing.T) {
	if exists(gnuTime) != nil || exists("/proc") != nil {
		t.Skip("the suite needs Linux and GNU time")
	}
	j := &job{suite: &suite{}, ctx: t.Context(), tmp: t.TempDir()}
	for script, agrees := range map[string]bool{"echo 100": true, "echo 100.5": true, "echo 102": false, "true": false, "echo 100; false": false} {
		b := benchmark{answer: "total", within: 0.01, peer: shell("peer", script)}
		if err := j.measurePeer(b, &result{Answer: "100"}, false); (err == nil) != agrees {
			t.Errorf("%s: %v", script, err)
		}
	}
	err := j.measurePeer(benchmark{peer: shell("peer", "true", "no-such-program")}, &result{}, false)
	if _, ok := errors.AsType[missing](err); !ok {
		t.Errorf("a peer that is not installed gave %v", err)
	}
}

func TestResultsSurviveACutLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "results.jsonl")
	if err := os.WriteFile(path, []byte(`{"case": "tag", "size": "small"}`+"\n"+`{"case": "ta`), 0o666); err != nil {
		t.Fatal(err)
	}
	if err := (results{}).add(path, result{Case: "tag", Size: "large"}); err != nil {
		t.Fatal(err)
	}
	if all, err := readResults(path); err != nil || len(all) != 2 {
		t.Errorf("read %v, %v", all, err)
	}
}

func TestTableHidesNothing(t *testing.T) {
	cases := []benchmark{
		{run: "tag {1/1}", peer: peer{name: "A"}, answer: "lines"},
		{run: "segment", peer: peer{name: "B"}},
		{run: "version"},
		{run: "search"},
	}
	all := results{
		{"tag", "small"}:     {CLI: cost{Seconds: 1}, Peer: cost{Seconds: 1.5}},
		{"tag", "large"}:     {CLI: cost{Seconds: 2}, Failed: "they differ"},
		{"segment", "small"}: {CLI: cost{Seconds: 1}, Missing: "b is not on the PATH"},
		{"version", "small"}: {CLI: cost{Seconds: 1}},
	}
	var out strings.Builder
	printMarkdown(&out, cases, all)
	for _, want := range []string{"**1.5**", "| tag | A; FAILED: they differ |", "| segment | B; MISSING: b is not on the PATH |", "| version | none |", "| search | none; not run |"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("the table lacks %s:\n%s", want, &out)
		}
	}
}
