package workbench

import (
	"slices"
	"strings"
	"testing"

	"yuyi/internal/text"
)

func TestFamiliarItemsLeaveOutNamesAndPunctuation(t *testing.T) {
	for lang, c := range map[text.Lang][2]string{
		text.English: {"Ann's dog, 3 cats", "s dog cats"},
		text.Chinese: {"回家了，3個人。好", "回家 家了 個人"},
	} {
		if got := strings.Join(slices.Collect(familiarItems(c[0], lang)), " "); got != c[1] {
			t.Errorf("%s gives %q, want %q", c[0], got, c[1])
		}
	}
}
