package transformer

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/text"
)

// tinyTuning is the data of write_training in bench/tiny_encoders.py.
func tinyTuning(e *Encoder) Tuning {
	t := Tuning{Task: Tokens, Score: func(*Classifier) (float64, error) { return 0, nil }}
	if t.Classes = e.Labels(Tokens); t.Classes != nil {
		t.Examples = append(e.TokenExamples(e.Subwords("the bank money"), []int{0, Unlabelled, 1}), e.TokenExamples(e.Subwords("喝 茶"), []int{1, 1})...)
		return t
	}
	t.Task, t.Classes = Sequences, e.Labels(Sequences)
	for i, pair := range [][2]string{{"the bank", "money"}, {"喝 茶", "the river bank"}, {"she sat on the bank of a river today", "the land beside some water"}} {
		t.Examples = append(t.Examples, Example{e.Pair(pair[0], text.Span{}, pair[1], 30), []int{1 - i%2}})
	}
	return t
}

// tinyLogits has a row for each example, which for tokens is that of its first.
func tinyLogits(t *testing.T, c *Classifier, examples []Example) (logits [][]float32) {
	for _, example := range examples {
		rows, err := c.Classify(t.Context(), []Input{example.Input})
		if c.task == Tokens {
			var all [][][]float32
			all, err = c.ClassifyTokens(t.Context(), [][]int32{nil, example.IDs[1 : len(example.IDs)-1]})
			rows = slices.Concat(all...)
		}
		if err != nil {
			t.Fatal(err)
		}
		logits = append(logits, rows[0])
	}
	return logits
}

// lossLog collects each epoch's loss, and can stop the run after some steps.
type lossLog struct {
	losses []float64
	steps  int
	stop   func()
}

func (l *lossLog) Notice(message string) {
	var epoch int
	var loss float64
	if n, _ := fmt.Sscanf(message, "epoch %d: loss %f", &epoch, &loss); n == 2 {
		l.losses = append(l.losses, loss)
	}
}
func (l *lossLog) Start(string, int64, progress.Unit) progress.Task { return l }
func (l *lossLog) Done()                                            {}
func (l *lossLog) Add(n int64) {
	if l.steps -= int(n); l.steps == 0 && l.stop != nil {
		l.stop()
	}
}

func TestClassifiersAndTheirTrainingEqualPyTorchs(t *testing.T) {
	for _, name := range []string{"bert-pairs", "distilbert-pairs", "roberta-pairs", "bert", "mpnet"} {
		t.Run(name, func(t *testing.T) {
			var want struct {
				Logits []json.RawMessage
				Losses []float64
			}
			data, _ := os.ReadFile(filepath.Join("testdata", name, "training.json"))
			if err := json.Unmarshal(data, &want); err != nil {
				t.Fatal(err)
			}
			e := load(t, filepath.Join("testdata", name), FP32)
			tuning := tinyTuning(e)
			c, err := e.Classifier(tuning.Task)
			if err != nil {
				t.Fatal(err)
			}
			for i, got := range tinyLogits(t, c, tuning.Examples) {
				rows := make([][]float32, 2)
				if json.Unmarshal(want.Logits[i], &rows[1]) != nil {
					_ = json.Unmarshal(want.Logits[i], &rows)
				}
				if d := distance(got, rows[1]); !(d < 1e-4) { // sums are taken in another order
					t.Errorf("example %d has logits %v, want %v", i, got, rows[1])
				}
			}
			var last [][]float32
			log, epoch := &lossLog{}, 0.0
			tuning.Score = func(c *Classifier) (float64, error) {
				last, epoch = tinyLogits(t, c, tuning.Examples), epoch+1
				return epoch, nil
			}
			o := TuneOptions{Epochs: 5, LearningRate: 0.003, WeightDecay: 0.01, Batch: 9, Output: filepath.Join(t.TempDir(), "new")}
			if _, err := e.FineTune(progress.With(t.Context(), log), tuning, o); err != nil {
				t.Fatal(err)
			}
			// The notices have four decimals.
			if !slices.EqualFunc(log.losses, want.Losses, func(a, b float64) bool { return math.Abs(a-b) < 2e-4 }) {
				t.Errorf("losses %v, want %v", log.losses, want.Losses)
			}
			if c, err = load(t, o.Output, FP32).Classifier(tuning.Task); err != nil {
				t.Fatal(err)
			}
			if saved := tinyLogits(t, c, tuning.Examples); !slices.EqualFunc(saved, last, slices.Equal) {
				t.Errorf("the saved model gives %v, and the trained one %v", saved, last)
			}
		})
	}
}

func TestAResumedTuningSavesTheSameBytes(t *testing.T) {
	e := load(t, "testdata/bert", FP32) // it has no pooler, and another head
	tuning := tinyTuning(load(t, "testdata/bert-pairs", FP32))
	var saved [2][]byte
	for i := range saved {
		epoch := 0.0
		tuning.Score = func(*Classifier) (float64, error) { epoch++; return epoch, nil }
		o := TuneOptions{Seed: 1, Epochs: 3, LearningRate: 0.003, Batch: 2, Dropout: 0.1, Output: filepath.Join(t.TempDir(), "new")}
		if i == 1 {
			ctx, stop := context.WithCancel(t.Context())
			if _, err := e.FineTune(progress.With(ctx, &lossLog{steps: 3, stop: stop}), tuning, o); err == nil {
				t.Fatal("it was not interrupted")
			}
		}
		if _, err := e.FineTune(t.Context(), tuning, o); err != nil {
			t.Fatal(err)
		}
		saved[i], _ = os.ReadFile(filepath.Join(o.Output, "model.safetensors"))
	}
	if len(saved[0]) == 0 || !bytes.Equal(saved[0], saved[1]) {
		t.Error("the weights differ")
	}
}

func TestAPairKeepsItsTargetWithinItsLimit(t *testing.T) {
	e := load(t, "testdata/bert-pairs", FP32)
	rapid.Check(t, func(t *rapid.T) {
		draw := func(name string, least int) int { return rapid.IntRange(least, 60).Draw(t, name) }
		left, right, second, limit := draw("left", 0), draw("right", 0), draw("second", 0), draw("limit", 5)
		in := e.Pair(strings.Repeat("a ", left)+"bank"+strings.Repeat(" b", right), text.Span{Start: 2 * left, End: 2*left + 4}, strings.Repeat("c ", second), limit)
		if len(in.IDs) != min(left+right+second+4, limit, e.Positions) || !slices.Contains(in.IDs[:len(in.IDs)-in.Second], e.Subwords("bank")[0]) {
			t.Fatalf("got %v", in)
		}
	})
}

func TestAClassifierIsLoadedStrictly(t *testing.T) {
	if _, err := load(t, "testdata/bert", FP32).Classifier(Sequences); err == nil || fault.KindOf(err) != fault.Unsupported {
		t.Errorf("another task: got %v", err)
	}
	e := load(t, "testdata/bert-pairs", FP32)
	delete(e.checkpoint.entries, "pooler.dense.bias")
	if _, err := e.Classifier(Sequences); err == nil || !strings.Contains(err.Error(), "no tensor pooler.dense.bias") {
		t.Errorf("a missing tensor: got %v", err)
	}
}

func TestVocabTxtStandsInForTokenizerJSON(t *testing.T) {
	e, dir := load(t, "testdata/bert", FP32), t.TempDir()
	var vocab strings.Builder
	for id := range e.tokenizer.Size() {
		vocab.WriteString(e.tokenizer.Piece(int32(id)) + "\r\n")
	}
	for _, err := range []error{
		os.CopyFS(dir, os.DirFS("testdata/bert")), os.Remove(filepath.Join(dir, "tokenizer.json")),
		os.WriteFile(filepath.Join(dir, "vocab.txt"), []byte(vocab.String()), 0o666),
		os.WriteFile(filepath.Join(dir, "tokenizer_config.json"), []byte("{}"), 0o666),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	const s = "The Bánks 喝茶 ?"
	if got, want := load(t, dir, FP32).Subwords(s), e.Subwords(s); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
