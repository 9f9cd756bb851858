package icl

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"yuyi/internal/lm"
	"yuyi/internal/probe"
	"yuyi/internal/progress"
	"yuyi/internal/train"
	"yuyi/internal/transformer"
)

func succeeds[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func tiny(corpus string) Run {
	return Run{corpus, Setting{Objects: 6, Functions: 2, Seed: 1},
		Training{transformer.Size{Layers: 1, Hidden: 16, Heads: 2, Positions: 24}, 8, 40, 4, 3e-3}, ExamOptions{Examples: 3, Questions: 20, Seed: 1}}
}

// explains says, for each task and without its script, whether some functions give an example.
func explains(task string, fs [][]int32, e []int32) bool {
	f, g, h := fs[0], fs[1], fs[2]
	switch task {
	case "evaluation":
		return f[e[0]] == e[1]
	case "inverse":
		return f[e[1]] == e[0]
	case "conjunction":
		return f[e[2]] == e[0] && g[e[2]] == e[1]
	case "link":
		return f[e[0]] == e[2] && g[e[2]] == e[1]
	case "relation":
		return slices.ContainsFunc([]int{0, 1, 2, 3, 4, 5, 6, 7}, func(x int) bool { return f[x] == e[0] && g[x] == e[1] })
	case "composition":
		return g[f[e[0]]] == e[1]
	case "composition-steps":
		return f[e[0]] == e[1] && g[e[1]] == e[2]
	case "composition3":
		return h[g[f[e[0]]]] == e[1]
	}
	return f[e[0]] == e[1] && g[e[1]] == e[2] && h[e[2]] == e[3]
}

func TestQuestionsAreWhatTheirTasksSay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seed := rapid.Uint64Range(1, 1000).Draw(t, "seed")
		g := succeeds(Setting{Objects: 8, Functions: 3, Seed: seed}.Build(""))
		for _, task := range succeeds(WorldExam(g, ExamOptions{Examples: 3, Questions: 2, Seed: seed})).Tasks {
			for _, q := range task.Questions {
				all := append(slices.Clone(q.Examples), slices.Concat(q.Query, q.Rest))
				fits := slices.ContainsFunc(arrangements(3, 3), func(order []int) bool {
					fs := [][]int32{g.World.Functions[order[0]], g.World.Functions[order[1]], g.World.Functions[order[2]]}
					last := all[len(all)-1]
					if task.Name == "classification" {
						return !slices.ContainsFunc(all, func(e []int32) bool {
							return (e[2] == last[2]) != ((fs[0][e[0]] == e[1]) == (fs[0][last[0]] == last[1])) || !slices.Contains(q.Choices, e[2])
						}) && slices.Equal(q.Right, last[2:])
					}
					right := slices.DeleteFunc(slices.Clone(q.Choices), func(answer int32) bool {
						return !explains(task.Name, fs, append(slices.Clone(last[:len(last)-1]), answer))
					})
					return !slices.ContainsFunc(all, func(e []int32) bool { return !explains(task.Name, fs, e) }) &&
						slices.Equal(right, slices.Sorted(slices.Values(q.Right)))
				})
				if copied := slices.ContainsFunc(q.Examples, func(e []int32) bool { return slices.Equal(e[:len(q.Query)], q.Query) }); !fits || copied {
					t.Fatalf("%s: %+v in %v", task.Name, q, g.World.Functions)
				}
			}
		}
	})
}

func TestTheIdealLearnerCountsTheFunctionsThatFit(t *testing.T) {
	g := succeeds(Setting{Objects: 6, Functions: 12, Seed: 2}.Build(""))
	unsure := 0
	for _, q := range succeeds(WorldExam(g, ExamOptions{Tasks: []string{"evaluation"}, Examples: 3, Questions: 50})).Tasks[0].Questions {
		for n, got := range q.Ideal {
			votes, tied := make([]int, 6), 0.0
			for _, f := range g.World.Functions {
				if !slices.ContainsFunc(q.Examples[:n], func(e []int32) bool { return f[e[0]] != e[1] }) {
					votes[f[q.Query[0]]]++
				}
			}
			for _, v := range votes {
				tied += float64(v / slices.Max(votes))
			}
			if want := float64(votes[q.Right[0]]/slices.Max(votes)) / tied; math.Abs(got-want) > 1e-9 {
				t.Fatalf("%+v with %d examples: got %v, want %v", q, n, got, want)
			} else if want > 0 && want < 1 {
				unsure++
			}
		}
	}
	if unsure == 0 {
		t.Error("no question had a tie")
	}
}

func TestLongPromptsAreKeptOutAndShortOnesCounted(t *testing.T) {
	r := tiny("pairs")
	r.Training.Steps, r.Exam.Tasks = 200, []string{"evaluation"}
	p := succeeds(r.Plan())
	exam, s, words := p.Exam, p.text, p.words
	seen := succeeds(r.Training.seen(t.Context(), s))
	holds := func(s stream, examples int) (n int) {
		var all strings.Builder
		for epoch := range r.Training.Checkpoints {
			for step := range r.Training.Steps / r.Training.Checkpoints {
				for _, w := range succeeds(s.epoch(epoch).windows(step)) {
					all.WriteString(" " + Spell(append(words, "<s>"), w) + " \n")
				}
			}
		}
		for _, q := range exam.Tasks[0].Questions {
			if strings.Contains(all.String(), " "+exam.Prompt(q, examples)+" ") {
				n++
			}
		}
		return n
	}
	for examples := range 4 {
		counted := 0
		for _, q := range exam.Tasks[0].Questions {
			if seen[s.tests.node(exam.prompt(q, examples))] {
				counted++
			}
		}
		if found := holds(s, examples); found != counted || (found == 0) != (examples == 3) {
			t.Errorf("with %d examples the text holds %d prompts, and %d were counted", examples, found, counted)
		}
	}
	if s.tests = newPrompts(&Exam{Words: exam.Words}); holds(s, 3) == 0 {
		t.Error("the text would not have held the prompts anyway")
	}
}

type stopper struct {
	progress.Record
	at   string
	stop func()
}

func (s *stopper) Notice(message string) {
	if strings.Contains(message, s.at) {
		s.stop()
	}
}

func TestAnInterruptedExperimentEndsAsAnUnbrokenOne(t *testing.T) {
	whole, broken := t.TempDir(), t.TempDir()
	plans := func() []*Plan { return []*Plan{succeeds(tiny("compositional").Plan())} }
	want := succeeds(Experiment(t.Context(), whole, plans()))[0]
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	if _, err := Experiment(progress.With(ctx, &stopper{at: "step 20 of 40", stop: stop}), broken, plans()); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	again := &stopper{at: "step 10 of", stop: func() { t.Error("training began anew") }}
	got := succeeds(Experiment(progress.With(t.Context(), again), broken, plans()))[0]
	weights := func(o Outcome) []byte { return succeeds(os.ReadFile(filepath.Join(o.Model, "model.safetensors"))) }
	if !reflect.DeepEqual(got.Scores, want.Scores) || !reflect.DeepEqual(got.Curve, want.Curve) || !slices.Equal(weights(got), weights(want)) {
		t.Error("the runs differ")
	}
	if len(got.Curve) != 4 || got.Losses[3] >= got.Losses[0] {
		t.Errorf("%d stages, and the losses %v", len(got.Curve), got.Losses)
	}
}

// follower is a language model that goes on as a function of the words so far says, and spells them in pieces of a size.
type follower struct {
	next   func(words []string) string
	pieces []string
	size   int
}

func (f *follower) Info() lm.Info {
	return lm.Info{Kind: lm.Causal, Size: len(f.pieces), Context: 1 << 12, Start: 0}
}
func (f *follower) Spell(id int32) string { return f.pieces[id] }

func (f *follower) Encode(s string) (tokens []lm.Token) {
	for word := range strings.FieldsSeq(s) {
		for piece := range slices.Chunk([]byte(" "+word), f.size) {
			tokens = append(tokens, lm.Token{ID: int32(slices.Index(f.pieces, string(piece)))})
		}
	}
	return tokens
}

func (f *follower) Predict(_ context.Context, queries []lm.Query, want lm.Want) ([][]lm.Prediction, error) {
	all := make([][]lm.Prediction, len(queries))
	for i, q := range queries {
		for place, at := range q.At {
			before := strings.ReplaceAll(lm.Text(f, q.IDs[:at]), ",", " ,")
			words, logProbs := strings.Fields(before), slices.Repeat([]float32{-9}, len(f.pieces))
			for _, whole := range [][]string{words, words[:max(len(words)-1, 0)]} { // after a word, or within one
				if ids := lm.IDs(f.Encode(strings.Join(whole, " ") + " " + f.next(whole))); len(ids) >= at && slices.Equal(ids[:at-1], q.IDs[1:at]) {
					logProbs[ids[at-1]] = 0
				}
			}
			all[i] = append(all[i], want.Answer(i, place, q.IDs[at], logProbs))
		}
	}
	return all, nil
}

func TestAModelThatKnowsTheAnswersScoresInFull(t *testing.T) {
	r := tiny("pairs")
	r.Exam.Tasks, r.Exam.Questions = []string{"composition3-steps"}, 5
	exam := succeeds(r.Plan()).Exam
	for _, size := range []int{9, 2} {
		for _, wrong := range []int32{0, 1} {
			next := map[string]string{}
			for _, q := range exam.Tasks[0].Questions {
				for i, token := range q.Rest {
					next[Spell(exam.Words, slices.Concat(exam.prompt(q, 3), q.Rest[:i]))] = exam.Words[(token+wrong*int32(i/2))%6]
				}
			}
			m := &follower{size: size, next: func(words []string) string { return next[strings.Join(words, " ")] }, pieces: []string{"", " ,", " o"}}
			for i := range 6 {
				m.pieces = append(m.pieces, fmt.Sprint(" o", i+1), fmt.Sprint(i+1))
			}
			if s := succeeds(exam.Sit(t.Context(), m, 3))[0]; s.Accuracy != float64(1-wrong) || math.Abs(s.Chance-1.0/6) > 1e-6 {
				t.Errorf("pieces of %d, wrong by %d: %+v", size, wrong, s)
			}
		}
	}
}

func TestWordTasksOfferOneRightChoiceAmongRelatedWords(t *testing.T) {
	word := func(n int) string { return string([]rune{'w', 'a' + rune(n/26), 'a' + rune(n%26)}) }
	set := &probe.Set{Relations: []probe.Relation{{Name: "antonym"}, {Name: "hypernym.noun"}, {Name: "rare", Facts: []probe.Fact{{Subject: "a", Objects: []string{"b"}}}}}}
	for n := range 200 {
		set.Relations[0].Facts = append(set.Relations[0].Facts, probe.Fact{Subject: word(n), Objects: []string{word(n + 300), "two words"}})
		set.Relations[1].Facts = append(set.Relations[1].Facts, probe.Fact{Subject: word(n), Objects: []string{word(n + 1), word(n + 7)}})
	}
	exam := succeeds(WordExam(set, ExamOptions{Examples: 2, Questions: 30}))
	offsets := map[string][]int{"antonym": {300}, "hypernym.noun": {1, 7}, "hypernym.noun-twice": {2, 8, 14}, "hypernym.noun-steps": {2, 8, 14}}
	if len(exam.Tasks) != len(offsets) {
		t.Fatalf("got %d tasks", len(exam.Tasks))
	}
	number := func(token int32) int { w := exam.Words[token]; return int(w[1]-'a')*26 + int(w[2]-'a') }
	for _, task := range exam.Tasks {
		for _, q := range task.Questions {
			var distances []int
			for _, choice := range q.Choices {
				distances = append(distances, number(choice)-number(q.Query[0]))
			}
			others := slices.DeleteFunc(slices.Clone(distances), func(d int) bool { return slices.Contains(offsets[task.Name], d) })
			if len(others) < 8 || q.chance() != 0.1 || q.Ideal[2] != 1 || task.Name == "antonym" && !slices.Contains(others, 7) {
				t.Fatalf("%s: the choices lie at %v in %+v", task.Name, distances, q)
			}
		}
	}
}

func BenchmarkLaptopTraining(b *testing.B) {
	r := Run{"compositional", Setting{Objects: 10, Functions: 4}, Presets()["laptop"].Training, ExamOptions{Examples: 6, Questions: 200}}
	r.Training.Steps, r.Training.Checkpoints = 400, 1
	p := succeeds(r.Plan())
	for b.Loop() {
		succeeds(r.Training.run(b.Context(), p.text, p.words, b.TempDir(), train.Options{OneCore: true}, func(int) error { return nil }))
	}
}
