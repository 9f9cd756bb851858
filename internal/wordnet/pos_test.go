package wordnet

import "testing"

func TestKeyComposesAccents(t *testing.T) {
	if got := Key("E\u0301le\u0300ve"); got != "élève" {
		t.Errorf("got %+q", got)
	}
}
