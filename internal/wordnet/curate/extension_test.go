package curate

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"yuyi/internal/fault"
	"yuyi/internal/wordnet"
	"yuyi/internal/wordnet/catalogue"
	"yuyi/internal/wordnet/export"
	"yuyi/internal/wordnet/lmf"
)

// checkExtension checks that the base with the extension has all that the edited wordnet has.
func checkExtension(t *testing.T, rt *rapid.T, base, wn *wordnet.Wordnet) {
	var xml bytes.Buffer
	if err := lmf.WriteExtension(t.Context(), &xml, must(base.Lexicon()), must(wn.Lexicon())); fault.KindOf(err) == fault.Invalid {
		xml.Reset()
	} else {
		must(0, err)
	}
	for _, m := range regexp.MustCompile(` (?:target|synset)=("[^"]*")`).FindAllSubmatch(xml.Bytes(), -1) {
		if n := bytes.Count(xml.Bytes(), append([]byte(" id="), m[1]...)); n != 1 {
			rt.Fatalf("%s is declared %d times in\n%s", m[1], n, &xml)
		}
	}
	extended := base
	if xml.Len() > 0 {
		path := filepath.Join(t.TempDir(), "x.xml")
		must(0, os.WriteFile(path, xml.Bytes(), 0o666))
		extended = must(must(catalogue.ReadAll(t.Context(), path, lmf.Options{Base: func(string, string) (*wordnet.Lexicon, error) { return base.Lexicon() }}))[0].Build())
	}
	for _, s := range must(wn.Lexicon()).Senses {
		ref, found, _ := extended.SenseByID(s.ID)
		if _, old, _ := base.SenseByID(s.ID); !found || !old && must(extended.Synset(must(extended.Sense(ref)).Synset)).ID != must(wn.Synset(s.Synset)).ID {
			rt.Fatalf("%s is lost or moved in\n%s", s.ID, &xml)
		}
	}
	have := slices.Collect(export.Triples(must(extended.Lexicon())))
	for _, s := range must(wn.Lexicon()).Synsets {
		for _, r := range s.Relations {
			if to, ok := r.Synset(); ok && !slices.ContainsFunc(have, func(x export.Triple) bool {
				return x.Subject == s.ID && x.Predicate == r.Type && x.Object == must(wn.Synset(to)).ID
			}) {
				rt.Fatalf("a %s of %s is lost in\n%s", r.Type, s.ID, &xml)
			}
		}
	}
}
