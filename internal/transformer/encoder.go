// Package transformer runs pretrained transformers on GoMLX: for now the
// encoders of the BERT family.
package transformer

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/dtypes/bfloat16"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"yuyi/internal/device"
	"yuyi/internal/fault"
	"yuyi/internal/hub"
	"yuyi/internal/progress"
	"yuyi/internal/subword"
)

// Encoder turns text into hidden states. It is safe for concurrent use.
type Encoder struct {
	config
	model      *hub.Model
	precision  Precision
	tokenizer  *subword.Tokenizer
	checkpoint *checkpoint
	// The embeddings are summed outside the graph, straight from the file.
	words, positions, types entry
	fingerprint             string
	tokenizerFiles          []string

	backend compute.Backend
	mu      sync.Mutex
	graphs  map[string]*device.Program // by the layers that they return, or by a head's name
}

// Load opens the model in a folder or on the hub. Weights are read when a layer first needs them.
func Load(ctx context.Context, name string, precision Precision) (*Encoder, error) {
	model, err := hub.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	e := &Encoder{model: model, precision: precision.Resolve(), graphs: map[string]*device.Program{}}
	// The config comes first, so that a foreign model is refused before its weights are downloaded.
	path, err := model.File(ctx, "config.json")
	if err != nil {
		return nil, err
	}
	if e.config, err = readConfig(path, model); err != nil {
		return nil, err
	}
	if err = e.loadTokenizer(ctx); err != nil {
		return nil, err
	}
	if path, err = model.File(ctx, "model.safetensors"); err != nil {
		return nil, err
	}
	if e.checkpoint, err = openCheckpoint(path, e.prefix, model.Remedy()); err != nil {
		return nil, err
	}
	if err = e.openEmbeddings(); err == nil {
		e.fingerprint = e.sampleWeights()
		e.backend, err = device.Backend()
	}
	if err != nil {
		_ = e.checkpoint.Close()
		return nil, err
	}
	if !SIMD {
		progress.Noticef(ctx, "this build lacks SIMD, so models run many times slower; rebuild with 'make build', which sets GOEXPERIMENT=simd")
	}
	return e, nil
}

func (e *Encoder) openEmbeddings() (err error) {
	// GoMLX would raise no error for an id or a position beyond its table.
	if e.tokenizer.Size() > e.Vocabulary {
		return e.checkpoint.damaged("it embeds %d tokens, but tokenizer.json has %d", e.Vocabulary, e.tokenizer.Size())
	}
	if e.window() < 4 {
		return fault.Errorf(fault.Unsupported, "model %s has only %d positions; choose another encoder", e.model.Name, e.Positions)
	}
	if e.words, err = e.checkpoint.tensor("embeddings.word_embeddings.weight", e.Vocabulary, e.Hidden); err != nil {
		return err
	}
	if e.positions, err = e.checkpoint.tensor("embeddings.position_embeddings.weight", e.Positions, e.Hidden); err != nil || !e.tokenTypes {
		return err
	}
	e.types, err = e.checkpoint.tensor("embeddings.token_type_embeddings.weight", e.TokenTypes, e.Hidden)
	return err
}

// sampleWeights hashes the start of each layer's matrices: any training changes them.
func (e *Encoder) sampleWeights() string {
	h := sha256.New()
	fmt.Fprintln(h, e.Type, e.Vocabulary, e.Hidden, e.Layers, e.Heads, e.Activation)
	for i := range e.Layers {
		for _, name := range []string{e.query, e.key, e.value, e.attentionOutput, e.expand, e.contract} {
			data := e.checkpoint.entries[fmt.Sprintf("%s%d.%s.weight", e.layer, i, name)].data
			h.Write(data[:min(len(data), 4096)])
		}
	}
	return hex.EncodeToString(h.Sum(nil)[:16])
}

// Verify checks the weights of a hub model, once for each state of their file; see hub.Model.Verify.
func (e *Encoder) Verify(markDir string) error { return e.model.Verify("model.safetensors", markDir) }

// Close releases the model.
func (e *Encoder) Close() error {
	return errors.Join(e.finalize(), e.checkpoint.Close())
}

func (e *Encoder) finalize() (err error) {
	for _, g := range e.graphs {
		err = errors.Join(err, g.Close())
	}
	return err
}

// Name is the folder, or the hub id with its revision.
func (e *Encoder) Name() string { return e.model.String() }

// Precision is the one in use, never Auto.
func (e *Encoder) Precision() Precision { return e.precision }

// Width is the size of one layer's hidden state.
func (e *Encoder) Width() int { return e.Hidden }

// Depth is the number of layers.
func (e *Encoder) Depth() int { return e.Layers }

// Reads reports whether the vocabulary can tell apart the characters of a
// sample, which must all differ. Those that it lacks become one token.
func (e *Encoder) Reads(sample string) bool {
	ids := map[int32]bool{}
	for _, id := range e.Subwords(sample) {
		ids[id] = true
	}
	return 2*len(ids) > utf8.RuneCountInString(sample)
}

// ReadsChinese tries a few everyday characters.
func (e *Encoder) ReadsChinese() bool { return e.Reads("喝茶打電話個買票") }

// Fingerprint recognises the same weights under any name, so that what was
// trained over them is used with no others.
func (e *Encoder) Fingerprint() string { return e.fingerprint }

// CacheKey changes whenever the hidden states may.
func (e *Encoder) CacheKey(ctx context.Context) (string, error) {
	key := fmt.Sprint(e.fingerprint, e.precision, e.model.Revision) + device.Key()
	if e.model.Revision != "" {
		return key, nil
	}
	// A folder has no revision, and its files may be edited in place.
	for _, name := range []string{"config.json", filepath.Base(e.tokenizerFiles[0]), "model.safetensors"} {
		path, err := e.model.File(ctx, name)
		if err != nil {
			return "", err
		}
		info, err := os.Stat(path)
		if err != nil {
			return "", err
		}
		key += fmt.Sprint(" ", info.Size(), " ", info.ModTime().UnixNano())
	}
	return key, nil
}

// graphFor returns the graph that stops at the deepest of the layers and
// returns their states. One graph serves every batch size and length.
func (e *Encoder) graphFor(layers []int) (*device.Program, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	key := fmt.Sprint(layers)
	if g := e.graphs[key]; g != nil {
		return g, nil
	}
	if len(layers) == 0 || slices.Min(layers) < 0 || slices.Max(layers) > e.Layers {
		return nil, fault.Invalidf("model %s has layers 0 to %d, not %v", e.model.Name, e.Layers, layers)
	}
	dtype := map[Precision]dtypes.DType{FP32: dtypes.Float32, BF16: dtypes.BFloat16}[e.precision]
	axes := [][]string{{"batch", "token", ""}, {"batch"}}
	if e.relativeBias != "" {
		axes = append(axes, []string{"token", "token"})
	}
	g, err := device.NewProgram(func(weight device.Weight, inputs []*graph.Node) (outputs []*graph.Node) {
		b := e.frozen(weight, dtype)
		var buckets *graph.Node
		if e.relativeBias != "" {
			buckets = inputs[2]
		}
		states := b.hiddenStates(graph.ConvertDType(inputs[0], dtype), inputs[1], buckets, slices.Max(layers))
		for _, layer := range layers {
			outputs = append(outputs, graph.ConvertDType(states[layer], dtypes.Float32))
		}
		return outputs
	}, axes...)
	if err != nil {
		return nil, err
	}
	e.graphs[key] = g
	return g, nil
}

func (e *Encoder) constant(name string, shape shapes.Shape) (*tensors.Tensor, error) {
	stored, err := e.checkpoint.tensor(name, shape.Dimensions...)
	if err != nil {
		return nil, err
	}
	t, err := tensors.FromShapeForBackend(e.backend, 0, shape)
	if err != nil {
		return nil, err
	}
	values := stored.floats(0, shape.Size())
	return t, t.MutableFlatData(func(flat any) {
		if halves, ok := flat.([]bfloat16.BFloat16); ok {
			for i, v := range values {
				halves[i] = bfloat16.FromFloat32(v)
			}
		} else {
			copy(flat.([]float32), values)
		}
	})
}
