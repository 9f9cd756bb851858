package gold

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"yuyi/internal/corpus/semcor"
	"yuyi/internal/text"
)

// Training, too, treats SemCor apart: it starts afresh, and takes each text's uses out of the counts.
func TestSemCorIsKnownByItsTextsAndNotItsFormat(t *testing.T) {
	bank := semcor.Sentence{Text: "bank", Tokens: []semcor.Token{{End: 4, POS: "NOUN", Senses: []string{"bank%1:14:00::"}}}}
	for id, want := range map[string]int{"br-a01": 1, "story.txt": 0, "br-new": 0} {
		docs, dir := []semcor.Document{{ID: id, Sentences: []semcor.Sentence{bank}}}, t.TempDir()
		var nltk, data, keys strings.Builder
		if semcor.Write(&nltk, docs) != nil || semcor.WriteUnified(&data, &keys, "en", docs) != nil {
			t.Fatal("cannot write")
		}
		for name, content := range map[string]string{"semcor.xml": nltk.String(), "semcor.data.xml": data.String(), "semcor.gold.key.txt": keys.String()} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		for _, name := range []string{"semcor.xml", "semcor.data.xml"} {
			set, err := Read(text.File(filepath.Join(dir, name)))
			if err != nil || len(set.SemCor) != want || set.SemCor[set.Records[0].Doc] != (want == 1) {
				t.Errorf("%s in %s: SemCor's are %v (%v)", id, name, set.SemCor, err)
			}
		}
	}
}
