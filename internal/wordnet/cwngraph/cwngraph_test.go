package cwngraph

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"yuyi/internal/fault"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

func describe(examples []wordnet.Example, relations []wordnet.Relation) (s string) {
	for _, e := range examples {
		s += fmt.Sprint(" ", e.Text, e.Targets)
	}
	for _, r := range relations {
		s += fmt.Sprintf(" %s:%d:%d:%s:%s", r.Type, r.To, r.Ref, r.ID, r.Lemma)
	}
	return s + "\n"
}

// The images are written by testdata/make.py.
func TestEveryProtocol(t *testing.T) {
	const want = `90000101 茶 ㄔㄚˊ noun [Na] syn_000001 一種灌木和它的飲料。 generic:0:0:pwn_00000001N:tea
 9000010101 灌木。 山上種茶。[{9 12}] synonym:0:0:pwn_00000001N:tea
 9000010102 飲料。 喝茶。[{3 6}] 倒茶。[{3 6}]
90000102 茶 ㄔㄚˊ verb [VH nom] 90000102 褐色\é𠀀 茶色[{0 3}] 很茶[{3 6}] hypernym:1:0::
90000103 茗  noun [Na] syn_000001 茶的雅稱。 品茗。[{3 6}] similar:1:0:9000010102: generic:0:0:pwn_00000001N:tea
`
	for protocol := range 6 {
		lex, err := Import(t.Context(), text.File(fmt.Sprintf("testdata/protocol%d.pyobj", protocol)))
		if err != nil {
			t.Fatal(err)
		}
		wn, err := lex.Build()
		if err != nil {
			t.Fatal(err)
		}
		var got strings.Builder
		for _, s := range lex.Senses {
			synset := lex.Synsets[s.Synset]
			definition, _ := wn.Definition(s)
			fmt.Fprintf(&got, "%s %s %s %v %v %s %s%s", s.ID, s.Lemma, s.Zhuyin, s.POS, s.Tags, synset.ID, definition,
				describe(append(s.Examples, synset.Examples...), append(s.Relations, synset.Relations...)))
			for _, f := range s.Facets {
				fmt.Fprintf(&got, " %s %s%s", f.ID, f.Definition, describe(f.Examples, f.Relations))
			}
		}
		if got.String() != want {
			t.Errorf("protocol %d:\n%s", protocol, got.String())
		}
	}
}

func refused(t *testing.T, source text.Source, want string) {
	t.Helper()
	if _, err := Import(t.Context(), source); fault.KindOf(err) != fault.Invalid || !strings.Contains(err.Error(), want) {
		t.Fatalf("got %v, want %s", err, want)
	}
}

func TestRefusals(t *testing.T) {
	for _, name := range []string{"class2", "class4"} {
		refused(t, text.File("testdata/"+name+".pyobj"), `asks for Python code ("collections.OrderedDict")`)
	}
	for content, want := range map[string]string{
		"<html>":             "byte 0: it is not a well-formed pickle",
		"].":                 "not CwnGraph's",
		"}}\x86.":            "not CwnGraph's",
		"X\xff\xff\xff\xff":  "ends too soon",
		"Nr\xff\xff\xff\x7f": "byte 1: it is not a well-formed",
		// One node of 1 MB, named 600 times.
		"}(\x8c\x01a\x94}h\x00X\x00\x00\x10\x00" + strings.Repeat("x", 1<<20) + "s\x94" + strings.Repeat("h\x00h\x01", 600) + "u}\x86.": "unfolds to far more",
	} {
		refused(t, text.String("f", content), want)
	}
}

func TestCutShort(t *testing.T) {
	for _, name := range []string{"protocol0", "protocol4"} {
		data, err := os.ReadFile("testdata/" + name + ".pyobj")
		if err != nil {
			t.Fatal(err)
		}
		for end := 0; end < len(data); end += 7 {
			refused(t, text.String("f", string(data[:end])), "ends too soon")
		}
	}
}
