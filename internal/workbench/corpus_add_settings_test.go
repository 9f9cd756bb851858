package workbench

import (
	"testing"

	"yuyi/internal/corpus/store"
	"yuyi/internal/transformer"
)

func TestAnAppendKeepsThePrecisionThatAutoChose(t *testing.T) {
	for _, c := range []struct {
		asked   string
		taggers []store.Tagger
		want    transformer.Precision
	}{
		{"auto", []store.Tagger{{}, {Precision: "bf16"}}, transformer.BF16},
		{"auto", []store.Tagger{{}}, transformer.Auto},
		{"fp32", []store.Tagger{{Precision: "bf16"}}, transformer.FP32},
	} {
		if got := tagRequestOf(store.Settings{Precision: c.asked, Taggers: c.taggers}).Precision; got != c.want {
			t.Errorf("%s, %v: got %s, want %s", c.asked, c.taggers, got, c.want)
		}
	}
}
