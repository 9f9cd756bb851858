package segment

import (
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func pieces(t rapid.TB, r io.Reader, ends LineEnds) (all []Piece) {
	for p, err := range Sentences(r, ends) {
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, p)
	}
	return all
}

func split(t rapid.TB, s string, ends LineEnds) string {
	var texts []string
	for _, p := range pieces(t, strings.NewReader(s), ends) {
		texts = append(texts, p.Text)
	}
	return strings.Join(texts, "|")
}

// A "|" stands for the space between two sentences, and a "¦" for a break with no space.
func TestSentenceEnds(t *testing.T) {
	for _, want := range []string{
		"Dr. Lee met Mr. J. R. Wu at 3.30 p.m. on Jan. 5.|They talked.",
		"He moved to the U.S.|Then the U.S. Army called, e.g. Tom did.",
		"Take plan B.|It is No. 5, see Fig. 2 and Wu et al. (2020).|I said no.|Nobody came.",
		`"Really?" she asked.|"Yes!"|He left.|(It was late.)|We stayed.`,
		"Well... maybe . . . or not...|Nobody knows?!|no idea.|ok",
		"1. Open example.com first.|It opened in 1999.|2000 was next.[3]|Good! 😀|Bye.",
		"So do I.|We can't.|Smith was John's.|Bo left.",
		"今天下雨。¦你去嗎？¦他說：「不去！」¦我說：「好。」¦「真的？」他問。",
		"他等了很久……還是走了。¦長三.五公尺。¦圓周率是3.14，對嗎?¦對!¦我用 Node.js 寫。¦Fine.|好",
		`他說"好。"¦我走了。¦"再見。"`,
		"他讀了《誰怕誰？》這本書。¦「好！」，他說。",
	} {
		in := strings.NewReplacer("|", " ", "¦", "").Replace(want)
		if got := split(t, in, Auto); got != strings.ReplaceAll(want, "¦", "|") {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

const wrapped = `The Weir
The river had risen in the night, and by morning the ferryman and Mr.
Hale had given up all thought of crossing. They sat by the fire with
Agnes, who told them what she had seen from the top of the mill, and
waited.`

func TestLineEnds(t *testing.T) {
	for _, c := range []struct {
		in   string
		ends LineEnds
		want string
	}{
		{wrapped, Auto, "The Weir|The river had risen in the night, and by morning the ferryman and Mr. Hale had given up all thought of crossing.|" +
			"They sat by the fire with Agnes, who told them what she had seen from the top of the mill, and waited."},
		{"She sat on the\nbank of the river.\n", Auto, "She sat on the bank of the river."},
		{"She sat on the\nbank of the river.\n", Break, "She sat on the|bank of the river."},
		{"She sat on the\n \t\nbank.", Join, "She sat on the|bank."},
		{"Rain stops play\nMayor opens bridge\nPrices rise again\n", Auto, "Rain stops play|Mayor opens bridge|Prices rise again"},
		{"the cat sat down\nthe dog ran away\nthe bird sang\n", Auto, "the cat sat down|the dog ran away|the bird sang"},
		{"lol ok\nthis place is great. five stars\nmeh\nnever again\n", Auto, "lol ok|this place is great.|five stars|meh|never again"},
		{"Chapter One\nIt was dark.\nNobody came.", Auto, "Chapter One|It was dark.|Nobody came."},
		{"You will need:\n- a pen and\n- some paper.", Auto, "You will need:|- a pen and|- some paper."},
		{"今天天氣\n很好。", Auto, "今天天氣|很好。"},
		{"今天天氣\n很好。", Join, "今天天氣很好。"},
		{" \n\n", Auto, ""},
	} {
		if got := split(t, c.in, c.ends); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", c.ends, got, c.want)
		}
	}
}

func TestPlaces(t *testing.T) {
	got := pieces(t, strings.NewReader("\nIt ran to the\nsea. It fell\nthere.\n\n\n好。"), Auto)
	want := []Piece{{"It ran to the sea.", 2, true}, {"It fell there.", 3, false}, {"好。", 7, true}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLongLinesAreCutAtTheBestPlace(t *testing.T) {
	for unit, ending := range map[string]string{"one two, three ": ",", "one two ": "o", "天地，玄黃": "，", "👩‍🔬": "👩‍🔬", "Go on. ": "Go on."} {
		all := pieces(t, strings.NewReader("Title\n"+strings.Repeat(unit, 20_000)+"\nEnd"), Auto)
		for _, p := range all[1 : len(all)-2] {
			if !strings.HasSuffix(p.Text, ending) && !strings.HasSuffix(p.Text, "one") || p.Line != 2 || utf8.RuneCountInString(p.Text) > MaxSentence {
				t.Fatalf("%q: a piece on line %d ends in %q", unit, p.Line, p.Text[len(p.Text)-5:])
			}
		}
		if last := all[len(all)-1]; len(all) < 20 || last != (Piece{"End", 3, false}) {
			t.Errorf("%q: %d pieces, the last %v", unit, len(all), last)
		}
	}
}

func TestNoTextIsLost(t *testing.T) {
	bits := []string{"a", "The", "the ", "Mr", " ", "\n", "\n\n", ".", "!", "…", `"`, ")", "[1]", "。", "？", "「", "」", "好", "😀", "\u0301", "\u3000", "1"}
	rapid.Check(t, func(t *rapid.T) {
		var in strings.Builder
		for _, bit := range rapid.SliceOf(rapid.SampledFrom(bits)).Draw(t, "bits") {
			in.WriteString(strings.Repeat(bit, rapid.SampledFrom([]int{1, 1, 1, 1, 1, 1, 1, 2, 40, 12_000}).Draw(t, "times")))
		}
		var out strings.Builder
		for _, p := range pieces(t, strings.NewReader(in.String()), rapid.SampledFrom([]LineEnds{Auto, Break, Join}).Draw(t, "ends")) {
			if p.Text == "" || p.Text != strings.TrimSpace(p.Text) || strings.Contains(p.Text, "\n") || !utf8.ValidString(p.Text) ||
				utf8.RuneCountInString(p.Text) > MaxSentence+2*longestRun {
				t.Fatalf("bad piece %q", p.Text)
			}
			out.WriteString(p.Text)
		}
		if strings.Join(strings.Fields(out.String()), "") != strings.Join(strings.Fields(in.String()), "") {
			t.Fatal("the text changed")
		}
	})
}

func TestAnErrorComesAfterTheTextBeforeIt(t *testing.T) {
	broken := errors.New("broken")
	var got []any
	for p, err := range Sentences(io.MultiReader(strings.NewReader("One.\n"), iotest.ErrReader(broken)), Auto) {
		got = append(got, p.Text, err)
	}
	if want := []any{"One.", nil, "", broken}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}
