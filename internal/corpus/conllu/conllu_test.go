package conllu

import (
	"fmt"
	"strings"
	"testing"

	"yuyi/internal/fault"
	"yuyi/internal/text"
)

// rows expands lines of "ID FORM LEMMA UPOS [MISC]" to ten columns.
func rows(s string) string {
	var out strings.Builder
	for line := range strings.Lines(s) {
		f := append(strings.Fields(line), "_")
		if len(f) < 5 || f[0] == "#" {
			out.WriteString(line)
			continue
		}
		fmt.Fprintf(&out, "%s\t_\t_\t_\t_\t_\t%s\n", strings.Join(f[:4], "\t"), f[4])
	}
	return out.String()
}

func show(file string) (string, error) {
	var out strings.Builder
	for s, err := range Read(text.String("a.conllu", file)) {
		if err != nil {
			return "", err
		}
		fmt.Fprintf(&out, "%d %t %s:", s.Line, s.ParagraphStart, s.Text)
		for _, t := range s.Tokens {
			fmt.Fprintf(&out, " %s/%s/%s", t.Of(s.Text), t.Lemma, t.UPOS)
		}
		out.WriteByte('\n')
	}
	return out.String(), nil
}

func TestRead(t *testing.T) {
	file := rows(`# newdoc id = a
# text = Zoë  won't.
1 Zoë Zoë PROPN
2-3 won't _ _ SpaceAfter=No
2 wo will AUX
3 n't not PART
3.1 go go VERB
4 . . PUNCT


1-2 du _ _
1 de de ADP
2 le le DET
3 pain _ NOUN SpaceAfter=No
4 ! ! PUNCT`)
	want := "1 true Zoë  won't.: Zoë/Zoë/PROPN wo/will/AUX n't/not/PART ././PUNCT\n" +
		"11 false du pain!: du/de/ADP du/le/DET pain//NOUN !/!/PUNCT\n"
	for _, file := range []string{file, "\uFEFF" + strings.ReplaceAll(file, "\n", "\r\n")} {
		if got, err := show(file); got != want || err != nil {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	for file, want := range map[string]string{
		"plain text\n":                   "a.conllu:1: CoNLL-U has 10 columns",
		"1 a a X\n1 b b X":               `a.conllu:2: the word's ID is "1"`,
		"1-x a a X":                      `a.conllu:1: "1-x" is not a range`,
		"1-3 ab _ _\n1 a a X":            "a.conllu:1: the sentence ends before word 3",
		"# text = a c\n1 a a X\n2 b b X": `a.conllu:3: the sentence's "# text" does not continue with "b"`,
		"# text = a c\n1 a a X":          `a.conllu:2: the sentence's "# text" goes on`,
	} {
		if _, err := show(rows(file)); fault.KindOf(err) != fault.Invalid || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", file, err, want)
		}
	}
}
