package workbench

import (
	"testing"

	"yuyi/internal/fault"
)

func TestWordnetIsOpenedAfreshAfterAChange(t *testing.T) {
	t.Setenv("YUYI_HOME", t.TempDir())
	t.Setenv("YUYI_WORDNET_PATH", t.TempDir())
	t.Setenv("YUYI_MIRROR", "off")
	w, ctx := New(), t.Context()
	defer w.Close()
	if _, err := w.wordnet(ctx, "pwn30"); fault.KindOf(err) != fault.Unavailable {
		t.Errorf("first use with no download: got %v", err)
	}
	for layout, senses := range map[string]int{"wndb": 31, "cwn": 13} {
		if _, err := WordnetAdd.Call(ctx, w, WordnetAddRequest{Source: "../wordnet/testdata/" + layout, ID: "pwn30", Force: true}); err != nil {
			t.Fatal(err)
		}
		if wn, err := w.wordnet(ctx, "PWN30"); err != nil || wn.Info().Senses != senses {
			t.Errorf("after adding %s: got another wordnet, or %v", layout, err)
		}
	}
	if _, err := WordnetRemove.Call(ctx, w, WordnetRemoveRequest{ID: "pwn30"}); err != nil {
		t.Fatal(err)
	}
	if _, err := w.localWordnet(ctx, "pwn30"); fault.KindOf(err) != fault.NotFound {
		t.Errorf("after removing: got %v", err)
	}
}
