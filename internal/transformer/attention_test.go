package transformer

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"testing"
)

// bench/icl.py wrote the maps, which are rounded to six places.
func TestAttentionIsThatOfTransformers(t *testing.T) {
	for _, name := range []string{"gpt2", "qwen3"} {
		var want struct {
			IDs  []int32
			Maps [][][][]float64
		}
		dir := filepath.Join("testdata", name)
		if err := json.Unmarshal(succeeds(os.ReadFile(filepath.Join(dir, "attention.json"))), &want); err != nil || len(want.Maps) != 2 {
			t.Fatal(err, len(want.Maps))
		}
		got := succeeds(loadDecoder(t, dir, Int8).Attention(want.IDs))
		for layer, heads := range want.Maps {
			for head, rows := range heads {
				for i, row := range rows {
					for j, share := range row[:i+1] {
						if ours := float64(got[layer][head][i][j]); !(math.Abs(ours-share) < 2e-5) {
							t.Fatalf("%s, layer %d, head %d: token %d gives %d a share of %v, want %v", name, layer, head, i, j, ours, share)
						}
					}
				}
			}
		}
	}
}
