// Package transformer runs pretrained transformers on GoMLX: the encoders of the
// BERT family, and the decoders GPT-2, Llama and their kin.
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

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/graph"

	"yuyi/internal/device"
	"yuyi/internal/fault"
)

// Encoder turns text into hidden states. It is safe for concurrent use.
type Encoder struct {
	pretrained
	types       entry
	fingerprint string

	mu     sync.Mutex
	graphs map[string]*device.Program // by the layers that they return, or by a head's name
}

// Load opens the model in a folder or on the hub. Weights are read when a layer first needs them.
func Load(ctx context.Context, name string, precision Precision) (*Encoder, error) {
	e := &Encoder{precision: precision.Resolve(), graphs: map[string]*device.Program{}}
	if err := e.open(ctx, name, Masked); err != nil {
		return nil, err
	}
	if err := e.openEmbeddings(); err != nil {
		_ = e.checkpoint.Close()
		return nil, err
	}
	e.fingerprint = e.sampleWeights()
	return e, nil
}

func (e *Encoder) openEmbeddings() (err error) {
	if e.window() < 4 {
		return fault.Errorf(fault.Unsupported, "model %s has only %d positions; choose another encoder", e.model.Name, e.Positions)
	}
	if err = e.openTables(); err != nil || !e.tokenTypes {
		return err
	}
	e.types, err = e.checkpoint.tensor(typeTable, e.TokenTypes, e.Hidden)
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

// Close releases the model.
func (e *Encoder) Close() (err error) {
	for _, g := range e.graphs {
		err = errors.Join(err, g.Close())
	}
	return errors.Join(err, e.checkpoint.Close())
}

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
	for _, name := range append([]string{"config.json", filepath.Base(e.tokenizerFiles[0])}, e.checkpoint.files...) {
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
	axes := [][]string{{"batch", "token", ""}, {"batch"}}
	if e.relativeBias != "" {
		axes = append(axes, []string{"token", "token"})
	}
	g, err := device.NewProgram(func(weight device.Weight, inputs []*graph.Node) (outputs []*graph.Node) {
		b := e.frozen(weight, e.precision)
		var buckets *graph.Node
		if e.relativeBias != "" {
			buckets = inputs[2]
		}
		states := b.hiddenStates(graph.ConvertDType(inputs[0], e.precision.states()), inputs[1], buckets, slices.Max(layers))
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
