package rosetta

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"yuyi/internal/chat"
	"yuyi/internal/segment/english"
	"yuyi/internal/text"
)

// The languages here are made up.
const keluna = `mikat rona sul = The dog sees the bird.
ronat mika sul = The bird sees the dog.
mikarit pelo vanen = The dogs chased the cat.
pelot ronari van = The cat chases the birds.
pelot dor = The cat sleeps.
ronarit doren = The birds slept.
ni mika ma sul = I do not see the dog.
tovat ma doren = The child did not sleep.
? pelorit tova sulen = The cats saw the child.
? ni mikari ma van = I do not chase the dogs.
tovarit rona ma vanen = ? The children did not chase the bird.
ni doren = ? I slept.
`

// The plural follows the stem's last vowel.
const harmony = `tolu = house
tolular = houses
tolularda = in the houses
kemi = boat
kemiler = boats
kemida = in the boat
pasular = stones
pasuda = in the stone
nefiler = trees
nefi = tree
sibi = river
goru = hill
? sibiler = rivers
? gorularda = in the hills
nefilerda = ? in the trees
`

func tagger(t *testing.T) *english.Analyser {
	t.Helper()
	model, err := english.Shipped()
	if err != nil {
		t.Fatal(err)
	}
	return english.New(model, nil)
}

func prepare(t *testing.T, content string) *Evidence {
	t.Helper()
	p, err := Read(text.String("puzzle.txt", content))
	if err != nil {
		t.Fatal(err)
	}
	e, err := Prepare(p, tagger(t))
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func checkAnswers(t *testing.T, g *Grammar) {
	t.Helper()
	for i, q := range g.Questions {
		if got := g.Answer(i); !Mark(got, q.Right).Exact {
			t.Errorf("%s: got %q, want %q", q.Text, got, q.Right)
		}
	}
}

func TestSymbolicSolverFindsAffixesOrderAndVariants(t *testing.T) {
	for content, wanted := range map[string][]string{
		keluna:  {"[-t] SUBJECT", "[-en] PAST", "clause: subject < object < verb"},
		harmony: {"[-da] in", "noun < number < case"},
	} {
		e := prepare(t, content)
		g, err := e.Induce(t.Context(), 4, 1)
		if err != nil {
			t.Fatal(err)
		}
		checkAnswers(t, g)
		d := g.Describe()
		for _, part := range wanted {
			if !strings.Contains(fmt.Sprint(d), part) || d.Score.Rederived != len(e.Given) {
				t.Errorf("want %q and every pair, in %v", part, d)
			}
		}
		for i := range e.Questions {
			e.Questions[i].Right = ""
		}
		if again, _ := e.Induce(t.Context(), 4, 1); !reflect.DeepEqual(again.Describe(), d) {
			t.Error("the same seed, without the answers, gave another grammar")
		}
	}
}

func TestEnglishIsWordedAsItWasRead(t *testing.T) {
	tagger := tagger(t)
	for _, s := range []string{
		"the boy's mother has not seen us", "does the old woman love you.PL?", "where have you seen the children?", "who hits the man?",
		"we two will be eating an apple", "(he/she) was bitten by my dogs", "I want to read these books", "the men gave her the knives",
		"the man that is always carrying stones is following the king", "the sons of the merchant", "is the teacher a liar?", "they used to swim",
	} {
		sp := spelling{}
		m := (&parser{words: tokenise(tagger, s), question: strings.HasSuffix(s, "?"), spelling: sp}).sentence()
		if got := sp.english(m); got != strings.TrimSuffix(s, "?") {
			t.Errorf("got %q, want %q", got, s)
		}
	}
}

func TestLayoutsGiveOnePuzzle(t *testing.T) {
	want := Puzzle{Given: []Pair{{"ka mi:", "The dog sleeps."}, {"ka lo", "Does the dog run?"}}, Questions: []Question{{"It is.", false, ""}, {"lo", true, ""}}}
	for name, content := range map[string]string{
		"a.txt":  "\ufeffA title\r\n\r\n1. ka mi: = The dog sleeps.\r\n2. ka lo = Does the dog run?\r\nTranslate:\r\na) ? = It is.\r\nb) lo = ???\r\n",
		"b.txt":  "The dog sleeps. — ka mi:\nDoes the dog run? — ka lo\nIt is. — ?\n____ — lo\n",
		"c.txt":  "ka mi:\tThe dog sleeps.\nka lo\tDoes the dog run?\n?\tIt is.\nlo\t?\n",
		"d.md":   "| Kalo | English |\n|---|---|\n| ka mi: | The dog sleeps. |\n| ka lo | Does the dog run? |\n| ? | It is. |\n| lo | ? |\n",
		"e.csv":  "No;English;Kalo;Notes\n1;The dog sleeps.;ka mi:;long vowel\n2;Does the dog run?;ka lo\n3;It is.;?\n4;?;lo\n",
		"f.json": `{"train": [["ka mi:", "The dog sleeps."], ["ka lo", "Does the dog run?"]], "test": [["", "It is.", "<"], ["lo", "", ">"]]}`,
	} {
		got, err := Read(text.String(name, content))
		if got.Language, got.Note, got.unnamed = "", "", false; err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
	for content, message := range map[string]string{
		"":                               "fewer than two pairs",
		"a = b\nc = d\ne f\ng = h":       "p.txt:3: this is not two sides",
		"a = b\nc = d\n? = ?":            "both sides are asked",
		`{"train": [["a"], ["b", "c"]]}`: "has the row",
		"a = 狗在睡覺\nb = 貓在跑步":             "in English",
	} {
		if _, err := Read(text.String("p.txt", content)); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("%q: got %v, want %q", content, err, message)
		}
	}
}

// A pair that is said to be re-derived is the given sentence, whatever the English.
func TestAnyWordsMakeAGrammar(t *testing.T) {
	tagger := tagger(t)
	sentence := func(words string) *rapid.Generator[string] {
		return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(strings.Fields(words)), 1, 5), func(w []string) string { return strings.Join(w, " ") })
	}
	foreign, gloss := sentence("ka kami lo milo ŋú a"), sentence("the a dog dogs 's of to is not will has who that her we.PL two runs seen big ? in do % used")
	rapid.Check(t, func(t *rapid.T) {
		p := Puzzle{Questions: []Question{{Text: foreign.Draw(t, "asked"), ToEnglish: true}, {Text: gloss.Draw(t, "asked")}}}
		for range 2 {
			p.Given = append(p.Given, Pair{foreign.Draw(t, "foreign"), gloss.Draw(t, "English")})
		}
		e, err := Prepare(p, tagger)
		if err != nil {
			t.Fatal(err)
		}
		g, _ := e.Induce(t.Context(), 1, 1)
		g.Answer(0)
		g.Answer(1)
		for _, d := range g.Describe().Derivations {
			if d.Rederived != (strings.ReplaceAll(strings.ToLower(d.Derived), "-", "") == d.Foreign) {
				t.Fatalf("%+v", d)
			}
		}
	})
}

// scripted gives its replies in turn, and then the last again.
type scripted struct {
	replies []string
	err     error
	asked   []string
}

func (s *scripted) Info() chat.Info { return chat.Info{} }

func (s *scripted) Reply(_ context.Context, r chat.Request) (chat.Reply, error) {
	s.asked = append(s.asked, fmt.Sprint(r.Messages))
	return chat.Reply{Content: s.replies[min(len(s.asked), len(s.replies))-1], Finish: chat.Done}, s.err
}

func proposal(claims, order string) string {
	var list []string
	for c := range strings.FieldsSeq(claims) {
		form, gloss, _ := strings.Cut(c, "=")
		list = append(list, fmt.Sprintf(`{"form": %q, "gloss": %q}`, form, gloss))
	}
	return fmt.Sprintf("Here:\n```json\n{\"morphemes\": [%s], \"order\": [%s]}\n```", strings.Join(list, ","), order)
}

func TestTreeKeepsWhatRederivesThePairs(t *testing.T) {
	model := &scripted{replies: []string{
		proposal("sul=dog zzz=cat mika=unicorn", ""),
		proposal("mika=dog rona=bird pelo=cat sul=see -t=subject", `"verb", "object", "subject"`),
		"no JSON",
		proposal("van=chase dor=sleep tova=child", ""),
		proposal("-ri=PLURAL -en=PAST ma=not ni=1SG", `"subject", "object", "verb"`),
	}}
	a, e := &Asker{Model: model}, prepare(t, keluna)
	g, steps, err := a.Search(t.Context(), e, Tree{Depth: 9, Beam: 1, Branches: 2})
	if err != nil {
		t.Fatal(err)
	}
	checkAnswers(t, g)
	if len(steps) != 6 || steps[0].Kept || !steps[1].Kept || steps[4].Parent != 4 || steps[4].Rederived != 8 || a.Unusable != 1 {
		t.Errorf("%d unusable, steps %+v", a.Unusable, steps)
	}
	if !slices.Contains(steps[0].Rejected, "zzz = cat") || !slices.Contains(steps[1].Rejected, "verb < object < subject") || !slices.Contains(steps[4].Accepted, "subject < object < verb") {
		t.Errorf("steps %+v", steps)
	}
	if !strings.Contains(model.asked[2], "mika = dog") || !strings.Contains(model.asked[2], "should be mikarit pelo vanen") || strings.Contains(fmt.Sprint(model.asked), "pelorit") {
		t.Errorf("the prompt should tell what stands and what fails, and no answer: %s", model.asked[2])
	}
}

func TestAnswersAreTakenFromReplies(t *testing.T) {
	e := prepare(t, keluna)
	for _, c := range []struct {
		reason  bool
		replies []string
	}{
		{false, []string{"Sure, here it is:\n\n\"I slept.\"\nThat is all."}},
		{false, []string{"<think>Answer: no</think>ni doren = I slept."}},
		{true, []string{"Translation: ni is I.\n**Answer:** I slept."}},
		{true, []string{"ni is I, and", "I slept."}},
	} {
		a := &Asker{Model: &scripted{replies: c.replies}}
		if got, err := a.Translate(t.Context(), e.Puzzle, e.Questions[3], c.reason); got != "I slept." || err != nil || a.Replies != len(c.replies) {
			t.Errorf("%q: got %q, %v", c.replies, got, err)
		}
	}
	a := &Asker{Model: &scripted{replies: []string{""}, err: chat.ErrTooLong}}
	if got, err := a.Translate(t.Context(), e.Puzzle, e.Questions[0], false); got != "" || err != nil || a.Unusable != 1 {
		t.Errorf("a prompt that does not fit: got %q, %v", got, err)
	}
	down := errors.New("down")
	a.Model = &scripted{replies: []string{""}, err: down}
	if _, _, err := a.Search(t.Context(), e, Tree{1, 1, 1}); !errors.Is(err, down) {
		t.Errorf("a failing server: got %v", err)
	}
}

func TestMarkAndTally(t *testing.T) {
	for _, c := range []struct {
		answer, right string
		exact         bool
	}{
		{"she sees you", "(He/She) sees you.SG.", true}, {"a boy", "[the] boy", false}, {"boy", "[the] boy", true},
		{"o'pa", "O’pa.", true}, {"(cat/dog)", "dog", false}, {"", "dog", false},
	} {
		if got := Mark(c.answer, c.right); got.Exact != c.exact || c.exact && got.ChrF.Score() < 99.999 {
			t.Errorf("%q for %q: got %+v", c.answer, c.right, got)
		}
	}
	right, wrong := slices.Repeat([]Marked{Mark("a", "a")}, 50), slices.Repeat([]Marked{Mark("a", "b")}, 50)
	if r := Tally([][]Marked{right, wrong}, 1); r.Exact != 0.5 || r.ExactLow != 0 || r.ExactHigh != 1 {
		t.Errorf("two puzzles that differ say little: %+v", r)
	}
	if r := Tally([][]Marked{wrong}, 1); r.Right != 0 || r.ExactHigh < 0.07 || r.ExactHigh > 0.072 {
		t.Errorf("none of 50 has Wilson's interval: %+v", r)
	}
}
