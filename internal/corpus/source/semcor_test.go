package source

import (
	"testing"

	"yuyi/internal/text"
)

func TestTheUnifiedFormatsFilesPairUpCompressedOrNot(t *testing.T) {
	r := &reader{}
	for _, name := range []string{"b.gold.key.txt", "a.gold.key.txt.old", "a.gold.key.txt.gz", "a.data.xml"} {
		r.Together = append(r.Together, text.File(name))
	}
	for name, want := range map[string]int{"a.data.xml": 2, "b.data.xml.xz": 0, "c.data.xml": -1, "a.xml": -1} {
		if got := r.partner(text.File(name), dataSuffix, keysSuffix); got != want {
			t.Errorf("%s goes with file %d, not %d", name, got, want)
		}
	}
}
