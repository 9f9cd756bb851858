package english

import (
	"strings"
	"testing"
)

func TestInflect(t *testing.T) {
	for _, forms := range []string{
		"walk walks walking walked walked", "cry cries crying cried cried", "play plays playing played played", "stop stops stopping stopped stopped",
		"love loves loving loved loved", "die dies dying died died", "push pushes pushing pushed pushed", "visit visits visiting visited visited",
		"see sees seeing saw seen", "go goes going went gone", "do does doing did done", "have has having had had", "run runs running ran run",
		"hit hits hitting hit hit", "beat beats beating beat beaten", "show shows showing showed shown", "want wants wanting wanted wanted",
	} {
		want := strings.Fields(forms)
		for i, ending := range []string{"s", "ing", "ed", "en"} {
			if got := Inflect(want[0], ending); got != want[i+1] {
				t.Errorf("%s + %s: got %s, want %s", want[0], ending, got, want[i+1])
			}
		}
	}
	for lemma, want := range map[string]string{"dog": "dogs", "child": "children", "woman": "women", "knife": "knives", "sheep": "sheep", "omen": "omens", "box": "boxes"} {
		if got := Plural(lemma); got != want {
			t.Errorf("the plural of %s: got %s, want %s", lemma, got, want)
		}
	}
}
