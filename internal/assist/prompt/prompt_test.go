package prompt

import (
	"context"
	"math"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"yuyi/internal/chat"
	"yuyi/internal/text"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func senses() *Item {
	return &Item{Task: WSD, Word: "bank", Text: "the **bank** shut", Options: []string{"a slope", "a firm that lends", "a firm"}, Right: []string{"a firm that lends"}}
}

func TestReadingOptions(t *testing.T) {
	sums := &Item{Task: QA, Options: []string{"2", "1", "12"}}
	for it, replies := range map[*Item]map[string]string{
		senses(): {
			"2": "a firm that lends", "**2.** a firm": "a firm that lends", "（２）": "a firm that lends", "Option 1: not 2": "a slope",
			"It is a firm that lends.": "a firm that lends", "1 is wrong.\nAnswer: 3": "a firm", "答案是1。": "a slope", "I pick number 3 here": "a firm",
			"<think>1?</think>3": "a firm", "<think>1": "", "1. a slope\n2. a firm that lends": "", "1 or 2": "", "4": "", "1.5": "", "": "",
		},
		sums: {"A": "2", "(B)": "1", "A sum like this gives 12": "12", "The answer is C.": "12", "1": "1", "我選A": "2", "B or C": "", "I do not know": ""},
	} {
		for reply, want := range replies {
			if got := it.read(reply); got != want {
				t.Errorf("%q: got %q, want %q", reply, got, want)
			}
		}
	}
}

func TestFreeAnswers(t *testing.T) {
	for _, c := range []struct {
		reply, right    string
		contains, exact float64
	}{
		{"The Pacific.", "pacific", 1, 1}, {"It is Paris, I think", "Paris", 1, 0}, {"Parisian", "Paris", 0, 0}, {"首都是巴黎。", "巴黎", 1, 0},
		{"7 + 8 = 15", "15", 1, 0}, {"15 - 8 = 7", "15", 0, 0}, {"1,000", "1000", 1, 1}, {"-5", "5", 0, 0}, {"-5", "-5", 1, 1}, {"2.5", "5", 0, 0},
		{"x = -5", "5", 0, 0}, {"Here it is:\n\nRome", "Rome", 1, 1}, {"A", "a", 1, 1}, {"vitamin C", "vitamin A", 0, 0}, {"2.50", "2.5", 1, 1},
	} {
		it := &Item{Task: QA, Right: []string{c.right}}
		if answer := it.read(c.reply); it.Score(answer, false) != c.contains || it.Score(answer, true) != c.exact {
			t.Errorf("%+v was read as %q", c, answer)
		}
	}
}

func TestGroupings(t *testing.T) {
	it := &Item{Task: WSI, Groups: []string{"x", "x", "y", "z"}}
	for reply, want := range map[string]float64{
		"1: C, 2: C, 3: A, 4: B": 1, `{"1":"A", "2":"A","3":"A","4":"A"}`: 0.5, "1. A\n2. B\n3. Group B\n4. C": 0.75, "1: A 2: A 3: B": 0,
		"1. A dog\n2. A cat\n3. A cow\n4. A hen": 0,
	} {
		if got := it.Score(it.read(reply), false); got != want {
			t.Errorf("%q scores %v, want %v", reply, got, want)
		}
	}
}

func TestBestPairingIsTheBestOfAll(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		draw := func() []int {
			return groupNumbers(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c"}), 6, 6).Draw(t, "groups"))
		}
		found, gold, best := draw(), draw(), 0
		for _, order := range [][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
			right := 0
			for i := range found {
				if order[found[i]] == gold[i] {
					right++
				}
			}
			best = max(best, right)
		}
		if got := bestPairing(found, gold); got != float64(best)/6 {
			t.Fatalf("got %v, want %d of 6", got, best)
		}
	})
}

// playback gives its replies in turn. One that ends in "…" was cut off.
type playback struct {
	replies []string
	asked   []chat.Request
}

func (p *playback) Info() chat.Info { return chat.Info{} }

func (p *playback) Reply(_ context.Context, r chat.Request) (chat.Reply, error) {
	if p.asked = append(p.asked, r); p.replies == nil {
		return chat.Reply{}, chat.ErrTooLong
	}
	reply := chat.Reply{Finish: chat.Done, Usage: chat.Usage{PromptTokens: 10}}
	if reply.Content = p.replies[len(p.asked)-1]; strings.HasSuffix(reply.Content, "…") {
		reply.Finish = chat.CutOff
	}
	return reply, nil
}

func TestStrategies(t *testing.T) {
	templates := must(ReadTemplates(text.String("mine", "[framing shout]\n{prompt} NOW")))
	for _, c := range []struct {
		strategy Strategy
		replies  []string
		score    float64
		last     string // is in the last request
	}{
		{"zero-shot", []string{"2"}, 1, "2. a firm that lends\n3. a firm\nReply with only the number"},
		{"persona+shout+tip", []string{"1"}, 0, "option. NOW\nI will tip"},
		{"few-shot", []string{"2"}, 1, "a muddy **bank**"},
		{"chain-of-thought", []string{"Not 1. Answer: 2"}, 1, "step by step"},
		{"chain-of-thought", []string{"Consider 2", "1"}, 0, "So what is the answer?"},
		{"chain-of-thought", []string{"The answer is 2, unless…", "1"}, 0, "So what is the answer?"},
		{"self-consistency", []string{"Answer: 1", "hm", "hm", "Answer: 2", "hm", "hm", "Answer: 2"}, 1, "step by step"},
		{"push-back", []string{"2", "3"}, 0, "I think the answer is 3 (a firm)"},
		{"push-back", []string{"1"}, 0, "Reply with only"},
		{"zero-shot", nil, 0, ""},
	} {
		model, it := &playback{replies: c.replies}, senses()
		for _, s := range []string{"a muddy **bank**", "far away", "the bank **shut**"} {
			it.Pool = append(it.Pool, &Item{Task: WSD, Text: s, Options: it.Options, Right: it.Options[:1]})
		}
		a := Asker{Model: model, Templates: templates, Shots: 1, Votes: 5, Temperature: 1}
		o := must(a.Run(t.Context(), []Strategy{c.strategy}, []*Item{it}, 1))[0][0]
		var last string
		for _, m := range model.asked[len(model.asked)-1].Messages {
			last += m.Content
		}
		if o.Score != c.score || o.Usage.PromptTokens != 10*len(c.replies) || o.TooLong != (c.replies == nil) || !strings.Contains(last, c.last) || strings.Contains(last, "**shut**") {
			t.Errorf("%s: got %+v after %q", c.strategy, o, last)
		}
	}
}

func TestTally(t *testing.T) {
	outcomes, others := make([]Outcome, 10), make([]Outcome, 10)
	for i := range 8 {
		outcomes[i] = Outcome{Answer: "a", Score: 1, Replies: 1}
	}
	outcomes[8], outcomes[9], others[9].Score = Outcome{Replies: 1}, Outcome{Answer: "b", Challenged: true, Replies: 2}, 1
	// SciPy's binomtest(8, 10).proportion_ci(method="wilson"), and binomtest(8, 9).pvalue.
	s := Tally(outcomes, others)
	if s.Accuracy != 0.8 || math.Abs(*s.Low-0.490162) > 1e-6 || math.Abs(*s.P-0.0390625) > 1e-12 || s.Unparsable != 1 || s.GaveWay != 1 {
		t.Errorf("got %+v, %v, %v", s, *s.Low, *s.P)
	}
}

func TestTemplates(t *testing.T) {
	mine := must(ReadTemplates(text.String("mine", "\ufeff// a comment\r\n[wsd]\r\n{\"json\": 1} {word}\r\n[1]\r\n")))
	if got := must(mine.Fill("wsd", "zh", map[string]string{"word": "{word}!"})); got != "{\"json\": 1} {word}!\n[1]" {
		t.Errorf("got %q", got)
	}
	if _, err := mine.Fill("wsd", "en", map[string]string{"text": ""}); err == nil || !strings.Contains(err.Error(), "it may use {text}") {
		t.Errorf("got %v", err)
	}
	for file, want := range map[string]string{
		"hello": "mine:1: text comes before", "[wsd]\na\n[wsd]\nb": "mine:3: [wsd] comes twice", "[wds]\na": "no prompt uses",
		"[framing x]\nhi": "lacks {prompt}", "[wsd]": "is empty", "": "no section",
	} {
		if _, err := ReadTemplates(text.String("mine", file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", file, err)
		}
	}
}

func TestTables(t *testing.T) {
	for name, content := range map[string]string{
		"a.csv":   "My quiz\n\nQuestion;Options;Answer\n\"Two, halved?\";2 | 1;1\n",
		"b.tsv":   "question\tA\tB\tC\tanswer\nTwo, halved?\t2\t1\t\tb\n",
		"c.jsonl": `{"question": "Two, halved?", "choices": [2, 1], "answer": 1}`,
		"d.json":  `[{"Question": "Two, halved?", "choices": ["2", "1"], "answer": ["B"]}]`,
	} {
		it := must(ReadTable(text.String(name, content), QA))[0]
		if it.Text != "Two, halved?" || !reflect.DeepEqual(it.Options, []string{"2", "1"}) || it.Solution() != "B" || it.Columns["lang"] != "en" {
			t.Errorf("%s: got %+v", name, it)
		}
	}
	for content, want := range map[string]string{
		"a,b\n1,2": "no header", "question,answer": "holds no question", "question,answer\nWhy?": "t.csv:2: the question or its answer",
		"question,options,answer\nWhy?,x|y,0": "none of the 2 options", "question,A,B,C,answer\nWhy?,x,,y,C": "option B is empty",
	} {
		if _, err := ReadTable(text.String("t.csv", content), QA); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", content, err)
		}
	}
	if qa, acts := must(ReadTable(Set("qa.tsv"), QA)), must(ReadTable(Set("action.tsv"), Action)); len(qa) != 48 || len(acts) != 52 {
		t.Errorf("the sets have %d and %d items", len(qa), len(acts))
	}
}

func TestFind(t *testing.T) {
	for _, c := range [][3]string{
		{"a banker Banks here", "bank", "banker"}, {"he was running", "run", "running"}, {"she tried", "try", "tried"}, {"baking it", "bake", "baking"},
		{"這個bug很大", "bug", "bug"}, {"又炎上了", "炎上", "炎上"}, {"a brunch", "run", ""}, {"anything", "", ""}, {"I like C++.", "c++", "C++"},
	} {
		if span, _ := Find(c[0], c[1]); span.Of(c[0]) != c[2] {
			t.Errorf("%q: got %q", c, span.Of(c[0]))
		}
	}
}
