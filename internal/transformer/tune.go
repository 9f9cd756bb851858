package transformer

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/crc64"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gomlx/gomlx/core/graph"

	"yuyi/internal/fault"
	"yuyi/internal/train"
)

// Example is an input with its answers: a class for each token from the first,
// or Unlabelled. So the answers of a sequence are its one class.
type Example struct {
	Input
	Classes []int
}

// Unlabelled is the class of a token that adds nothing to the loss.
const Unlabelled = -1

// TokenExamples frames a text's subwords and their classes, in pieces that the model takes.
func (e *Encoder) TokenExamples(ids []int32, classes []int) (examples []Example) {
	before, after := e.tokenizer.Frame()
	for piece := range slices.Chunk(ids, e.window()) {
		if slices.Max(classes[:len(piece)]) != Unlabelled {
			examples = append(examples, Example{Input{IDs: slices.Concat(before, piece, after)},
				append(slices.Repeat([]int{Unlabelled}, len(before)), classes[:len(piece)]...)})
		}
		classes = classes[len(piece):]
	}
	return examples
}

// TuneOptions are the settings of FineTune that a user chooses. It sets Checkpoint itself.
type TuneOptions struct {
	train.Options
	Batch   int     // examples a step
	Dropout float64 // of the embeddings, and of each block's output
	Output  string  // a folder
}

// Tuning is a task to learn.
type Tuning struct {
	Task     Task
	Classes  []string
	Examples []Example
	// Score judges a classifier on held-out data. Higher is better.
	Score func(*Classifier) (float64, error)
}

// tuner is one run of FineTune.
type tuner struct {
	*Encoder
	Tuning
	TuneOptions
	// used are the subwords of the examples, in order. Only their embeddings are
	// trained, since a multilingual table is several times the rest of its model.
	used    []int32
	initial train.Weights
}

const wordTable = "embeddings.word_embeddings.weight"

// FineTune trains the whole encoder under a head, and saves the best epoch as a
// folder that transformers loads. It keeps the checkpoint's head if that has the
// same task and classes. Until the end, its work is in OUTPUT.partial, from
// which the same call resumes. The result has no weights.
func (e *Encoder) FineTune(ctx context.Context, tuning Tuning, o TuneOptions) (train.Result, error) {
	if err := e.CheckOutput(o.Output); err != nil {
		return train.Result{}, err
	}
	encoderKey, err := e.CacheKey(ctx)
	if err != nil {
		return train.Result{}, err
	}
	key, used := sha256.New(), map[int32]bool{}
	fmt.Fprintln(key, encoderKey, tuning.Task, tuning.Classes, o.Batch, o.Dropout)
	for _, example := range tuning.Examples {
		fmt.Fprintln(key, example)
		for _, id := range example.IDs {
			used[id] = true
		}
	}
	o.Checkpoint = filepath.Clean(o.Output) + ".partial"
	t := &tuner{e, tuning, o, slices.Sorted(maps.Keys(used)), train.Weights{}}
	best, err := train.Run(ctx, train.Job{
		Key: fmt.Sprintf("%x", key.Sum(nil)), Initial: t.initial, Loss: t.loss, Axes: t.axes(), Epoch: t.epoch,
		Score: func(weights train.Weights) (float64, error) {
			c, err := t.classifier(weights)
			if err != nil {
				return 0, err
			}
			score, err := t.Score(c)
			return score, errors.Join(err, c.finalize())
		},
	}, o.Options)
	if err != nil {
		return best, err
	}
	if err := t.save(ctx, best.Weights); err != nil {
		return best, err
	}
	best.Weights = nil
	return best, os.Remove(o.Checkpoint)
}

// CheckOutput refuses a folder that FineTune should not write to.
func (e *Encoder) CheckOutput(dir string) error {
	info, err := os.Stat(dir)
	if err != nil {
		return os.MkdirAll(filepath.Dir(filepath.Clean(dir)), 0o777)
	}
	if own, err := os.Stat(filepath.Dir(e.checkpoint.path)); err == nil && os.SameFile(own, info) {
		return fault.Invalidf("--output %s would overwrite the model that training starts from; choose another name", dir)
	}
	files, err := os.ReadDir(dir)
	isForeign := func(f os.DirEntry) bool { // a run that is killed as it saves leaves NAME.*.tmp
		return f.Name() != ".DS_Store" && !slices.ContainsFunc(savedFiles, func(name string) bool { return strings.HasPrefix(f.Name(), name) })
	}
	if err != nil || slices.ContainsFunc(files, isForeign) {
		return fault.Invalidf("--output %s exists, and is not a folder that training wrote; name a new folder", dir)
	}
	return nil
}

// loss is the mean cross-entropy of the labelled tokens; see batch for its inputs.
func (t *tuner) loss(g train.Graph, inputs []*graph.Node) *graph.Node {
	ids, types, positions, lengths, targets, rest := inputs[0], inputs[1], inputs[2], inputs[3], inputs[4], inputs[5:]
	b := blocks{config: &t.config, weight: func(name string, shape ...int) *graph.Node {
		// The architecture alone knows its weights, so each is read as it is asked for.
		first, err := t.first(name, shape)
		if err != nil {
			panic(err) // Run returns it
		}
		t.initial[name] = first
		return g.Weight(name)
	}}
	var buckets *graph.Node
	if t.relativeBias != "" {
		buckets, rest = rest[0], rest[1:]
	}
	if t.Dropout > 0 {
		masks := make([]*graph.Node, t.dropouts())
		for i := range masks {
			masks[i] = graph.Gather(rest[0], rest[1+i])
		}
		b.masks = &masks
	}
	x := graph.Add(graph.Gather(b.weight(wordTable, t.Vocabulary, t.Hidden), ids),
		graph.Gather(b.weight("embeddings.position_embeddings.weight", t.Positions, t.Hidden), positions))
	if t.tokenTypes {
		x = graph.Add(x, graph.Gather(b.weight("embeddings.token_type_embeddings.weight", t.TokenTypes, t.Hidden), types))
	}
	logits := b.classify(t.Task, b.hiddenStates(x, lengths, buckets, t.Layers)[t.Layers], len(t.Classes))
	return graph.Neg(graph.ReduceAllSum(graph.Mul(targets, graph.LogSoftmax(logits, 2))))
}

func isHead(name string) bool {
	return strings.HasPrefix(name, "classifier.") || strings.HasPrefix(name, "pre_classifier.")
}

// first is a weight before training. A new one is drawn as transformers draws it.
func (t *tuner) first(name string, shape []int) (train.Array, error) {
	size := 1
	for _, d := range shape {
		size *= d
	}
	_, stored := t.checkpoint.entries[name]
	if isHead(name) && !slices.Equal(t.Labels(t.Task), t.Classes) || strings.HasPrefix(name, "pooler.") && !stored {
		values, r := make([]float32, size), rand.New(rand.NewPCG(t.Seed, crc64.Checksum([]byte(name), crc64.MakeTable(crc64.ISO))))
		for i := 0; len(shape) > 1 && i < size; i++ {
			values[i] = float32(0.02 * r.NormFloat64())
		}
		return train.Array{Shape: shape, Values: values}, nil
	}
	e, err := t.checkpoint.tensor(name, shape...)
	if err != nil {
		return train.Array{}, err
	}
	if name != wordTable {
		return train.Array{Shape: shape, Values: e.floats(0, size)}, nil
	}
	rows := train.Array{Shape: []int{len(t.used), t.Hidden}}
	for _, id := range t.used {
		rows.Values = append(rows.Values, e.row(int(id))...)
	}
	return rows, nil
}
