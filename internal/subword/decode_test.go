package subword

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func roundTrip(t *Tokenizer, s string) string {
	var ids []int32
	for _, token := range t.Encode(s) {
		ids = append(ids, token.ID)
	}
	return t.Decode(ids)
}

func TestDecodeUndoesEncode(t *testing.T) {
	tokenizers := map[string]*Tokenizer{}
	for _, c := range decode[expected](fixture("expected")).Cases {
		if slices.Contains([]string{"Llama 2", "Llama 3", "wordpiece"}, c.Name) {
			tokenizers[c.Name] = must(loadString(t, vary(c.Base, c.Parts)))
		}
	}
	if got := roundTrip(tokenizers["wordpiece"], "The banks"); got != " the banks" {
		t.Errorf("WordPiece gives %q", got)
	}
	rapid.Check(t, func(t *rapid.T) {
		s := "a" + strings.ReplaceAll(rapid.String().Draw(t, "text"), "▁", "")
		if two, three := roundTrip(tokenizers["Llama 2"], s), roundTrip(tokenizers["Llama 3"], s+"<mask>"); two != " "+s || three != strings.TrimSpace(s)+"<mask>" {
			t.Fatalf("got %q and %q", two, three)
		}
	})
}
