package cli

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"yuyi/internal/workbench"
)

// TestAnAuditCorrectsABadTagger runs a review and an estimate end to end. The
// encoder has random weights, and four uses in five are of the river.
func TestAnAuditCorrectsABadTagger(t *testing.T) {
	const river, money = "bank%1:17:01::", "bank%1:14:00::"
	dir := t.TempDir()
	yuyi := func(result any, args ...string) {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), "yuyi", append(args, "--format", "json")...)
		cmd.Env = append(os.Environ(), "YUYI_HOME="+dir, "HF_HUB_OFFLINE=1", "YUYI_MIRROR=off")
		out, err := cmd.Output()
		if err == nil && result != nil {
			err = json.Unmarshal(out, result)
		}
		if err != nil {
			t.Fatal(args, err)
		}
	}
	var vertical strings.Builder
	for i := range 60 {
		fmt.Fprintf(&vertical, "<doc id=\"%d\" half=\"%d\">\n<s>\n%s\tNOUN\nbank\tNOUN\n%[1]d\tNUM\n</s>\n</doc>\n", i, i%2, []string{"money", "river"}[min(i%5, 1)])
	}
	path := filepath.Join(dir, "text.vrt")
	if err := os.WriteFile(path, []byte(vertical.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	yuyi(nil, "wordnet", "add", "../wordnet/testdata/wndb", "--id", "pwn30")
	yuyi(nil, "corpus", "add", "text", path, "--columns", "word,pos")
	var queue struct {
		Items []struct{ Ticket, Left string }
	}
	yuyi(&queue, "sense", "review", "bank", "--corpus", "text", "--random", "40", "--who", "one")
	for _, item := range queue.Items {
		yuyi(nil, "sense", "labels", "add", item.Ticket, map[bool]string{true: river, false: money}[strings.Contains(item.Left, "river")], "--who", "one")
	}

	freq := []string{"sense", "freq", "bank", "--corpus", "text", "--model", "../transformer/testdata/bert"}
	var audited, unaudited, halves workbench.SenseFrequencies
	yuyi(&audited, append(freq, "--sample", "10")...)
	yuyi(&unaudited, append(freq, "--no-labels")...)
	yuyi(&halves, append(freq, "--by", "half")...)
	if g, top := audited.Groups[0], audited.Senses[0]; g.Basis != workbench.Audited || g.Audited != 40 || g.Examined > 50 ||
		top.Sense != river || math.Abs(top.Share-0.8) > 0.1 || top.CountLow > 48 || top.CountHigh < 48 || top.LabelsLow == nil {
		t.Errorf("%+v\n%+v", g, top)
	}
	if last := audited.Senses[len(audited.Senses)-1]; last.Sense != "wrong-boundary" || last.Share != 0 || last.High == 0 {
		t.Errorf("%+v", last)
	}
	if unaudited.Groups[0].Basis != workbench.Unaudited || !strings.Contains(strings.Join(unaudited.Notes, ""), "no audit") {
		t.Errorf("%+v", unaudited)
	}
	if g := halves.Groups; g[0].Audited+g[1].Audited != 40 || halves.Test == nil || *halves.Test.P < 0.05 {
		t.Errorf("%+v\n%+v", g, halves.Test)
	}

	// A split leaves gaps in the draw. The result keeps a note of the labels behind them, in all groups together.
	var split workbench.SenseFrequencies
	yuyi(nil, "sense", "split", river, "--definition", "the edge of a lake")
	yuyi(&split, append(freq, "--by", "half")...)
	left, counted := 0, 0
	for _, item := range queue.Items {
		if !strings.Contains(item.Left, "river") {
			left++
		}
	}
	for _, note := range split.Notes {
		var n int
		if _, err := fmt.Sscanf(note, "%d blind labels", &n); err == nil {
			counted += n
		}
	}
	if left == 0 || counted != left {
		t.Errorf("%d labels are left: %q", left, split.Notes)
	}
}
