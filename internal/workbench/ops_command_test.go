package workbench

import (
	"net/url"
	"testing"

	"pgregory.net/rapid"

	"yuyi/internal/ops"
)

func TestACommandIsReadBack(t *testing.T) {
	word := rapid.StringOfN(rapid.SampledFrom([]rune(`a打 '"\-=_[]$`+"\n")), 1, 6, -1)
	rapid.Check(t, func(r *rapid.T) {
		form := url.Values{"name": {"c"}, "words": rapid.SliceOfN(word, 1, 3).Draw(r, "words"), "where": rapid.SliceOfN(word, 1, 2).Draw(r, "where"), "fold_case": {"true"}, "limit": {"3"}}
		request, err := CorpusFreq.Erased().DecodeForm(form)
		if err != nil {
			r.Fatal(err)
		}
		op, read, err := ops.ReadCommand(request.Command(), AssistantTools())
		if err != nil || op.Name != CorpusFreq.Name || read.Encode() != form.Encode() {
			r.Fatalf("%s is read as %s %v: %v", request.Command(), op.Name, read, err)
		}
	})
}

func TestAFlagsValueKeepsItsHyphens(t *testing.T) {
	_, form, err := ops.ReadCommand("yuyi corpus freq c --fold-case=true --where=date=2020-01", AssistantTools())
	if want := "fold_case=true&name=c&where=date%3D2020-01"; err != nil || form.Encode() != want {
		t.Errorf("got %s, %v; want %s", form.Encode(), err, want)
	}
}
