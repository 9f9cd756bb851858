package fuzz

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"yuyi/internal/assist/prompt"
	"yuyi/internal/assist/rosetta"
	"yuyi/internal/classify"
	"yuyi/internal/graph/triples"
	"yuyi/internal/icl/cag"
	"yuyi/internal/inject"
	"yuyi/internal/inject/downstream"
	"yuyi/internal/inject/textbook"
	"yuyi/internal/probe"
	"yuyi/internal/segment"
	"yuyi/internal/segment/chinese"
	"yuyi/internal/segment/english"
	"yuyi/internal/sense/induce"
	"yuyi/internal/sense/labels"
	"yuyi/internal/sense/link"
	"yuyi/internal/text"
	"yuyi/internal/wordnet/curate"
)

func plainly[T any](read func(text.Source) (T, error)) func(*testing.T, text.Source) error {
	return func(_ *testing.T, src text.Source) error { return errOf(read(src)) }
}

func FuzzPuzzle(f *testing.F) { file(f, `puzzles_solve.txtar/`, plainly(rosetta.Read)) }
func FuzzTemplates(f *testing.F) {
	file(f, `prompts_chat.txtar/.*\.txt$`, plainly(prompt.ReadTemplates))
}
func FuzzDictionary(f *testing.F)  { file(f, `chinese.txtar/`, plainly(chinese.ReadDict)) }
func FuzzLinkingGold(f *testing.F) { file(f, `link.txtar/.*\.jsonl$`, plainly(link.ReadGold)) }
func FuzzLessons(f *testing.F)     { file(f, `lessons\.jsonl$`, plainly(textbook.Read)) }

func FuzzQuiz(f *testing.F) {
	file(f, `prompts_chat.txtar/.*\.csv$`, func(_ *testing.T, src text.Source) error { return errOf(prompt.ReadTable(src, prompt.QA)) })
}

func FuzzSenseval(f *testing.F) {
	file(f, `sense_induce.txtar/`, func(t *testing.T, src text.Source) error {
		refuses(t, errOf(induce.ReadKey(src)))
		return errOf(induce.ReadSenseval(src))
	})
}

func FuzzChanges(f *testing.F) { file(f, `/changes\.jsonl$`, plainly(curate.ReadEvents)) }

func FuzzTicket(f *testing.F) {
	f.Add(labels.Ticket{}.String())
	f.Fuzz(func(t *testing.T, s string) { refuses(t, errOf(labels.ParseTicket(s))) })
}

func FuzzProbes(f *testing.F) {
	file(f, `probe_probe.txtar/`, func(t *testing.T, src text.Source) error {
		sources := []text.Source{src}
		refuses(t, errOf(probe.ReadPairs(t.Context(), sources)))
		refuses(t, errOf(probe.ReadTemplates(t.Context(), sources)))
		refuses(t, errOf(probe.ReadParallel(t.Context(), sources)))
		refuses(t, errOf(probe.ReadVocabulary(src)))
		return errOf(probe.ReadSet(t.Context(), sources, ""))
	})
}

func FuzzLabelledTexts(f *testing.F) {
	file(f, `classifier_counts.txtar/`, func(t *testing.T, src text.Source) error { return errOf(classify.Read(t.Context(), src, "text")) })
}

func FuzzDownstream(f *testing.F) {
	file(f, `downstream.txtar/`, func(t *testing.T, src text.Source) error {
		for _, task := range []downstream.Task{downstream.Relations, downstream.Types} {
			refuses(t, errOf(downstream.Reader{Task: task, Text: "text", Labelled: true}.Read(t.Context(), src)))
		}
		return errOf(downstream.ReadQuestions(t.Context(), src, true))
	}, "docred.json", docRED, "squad.json",
		`{"data": [{"paragraphs": [{"context": "a river", "qas": [{"id": "1", "question": "what?", "answers": [{"text": "river", "answer_start": 2}]}]}]}]}`)
}

func FuzzLinkedText(f *testing.F) {
	file(f, `knowledge.txtar/`, func(_ *testing.T, src text.Source) error {
		l := inject.Library{Graph: new(triples.Graph)}
		l.State("cat", "home", "house")
		return l.Read(src)
	}, "docred.json", docRED)
}

func FuzzGrammar(f *testing.F) {
	f.Add(`Text -> Scope [4] | Scope Text
Scope -> for x { Block , } [2] | some x { Block "stop" }
Block -> Item [3] | Item Block
Item -> ? [4] | f2(f(x)) | o | o3 | * | let y = f(?) { y Block } | if f(?) = ? { Item } else { Item } [0.5] | Scope [0.3]`,
		`some x { x let x = f1(x) { f2(f1(x)) } if f2(x) = o1 { "stop" } else { x } , }`)
	f.Fuzz(func(t *testing.T, rules, script string) {
		g, err := cag.Parse(text.String("a.cag", rules), cag.NewWorld(5, 2, 0, 1))
		if refuses(t, err); err != nil {
			return
		}
		refuses(t, errOf(g.ParseScript("script", script)))
		r := rand.New(rand.NewPCG(1, 1))
		if s, _, ok := g.Derive(r); ok && slices.ContainsFunc(g.Yield(nil, s, 50, r), func(token int32) bool { return int(token) >= len(g.Vocabulary()) }) {
			t.Error("a token is outside the vocabulary")
		}
	})
}

func FuzzSentences(f *testing.F) {
	f.Add("Dr. Lee can't pay $1,000.50 (see http://a.example/b). \"Why?\" 他說：「好。」\n\ne.g. :-)")
	f.Fuzz(func(t *testing.T, s string) {
		s = strings.ToValidUTF8(s, "?") // as package text ensures
		var ends segment.LineEnds
		refuses(t, drain(segment.Sentences(strings.NewReader(s), ends)))
		end := 0
		for _, token := range english.Tokens(s) {
			if token.Start < end || token.End <= token.Start || token.End > len(s) {
				t.Fatalf("%q has the token %v after %d", s, token, end)
			}
			end = token.End
		}
	})
}
