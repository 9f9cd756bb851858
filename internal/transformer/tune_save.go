package transformer

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"yuyi/internal/device"
	"yuyi/internal/pack"
	"yuyi/internal/train"
)

// entries are trained weights as a checkpoint's tensors, with the whole table of words.
func (t *tuner) entries(weights train.Weights) map[string]entry {
	entries := map[string]entry{}
	for name, w := range weights {
		if name == wordTable {
			all := slices.Clone(t.words.floats(0, t.Vocabulary*t.Hidden))
			for row, id := range t.used {
				copy(all[int(id)*t.Hidden:], w.Values[row*t.Hidden:][:t.Hidden])
			}
			w = train.Array{Shape: t.words.Shape, Values: all}
		}
		entries[name] = entry{DType: "F32", Shape: w.Shape, data: pack.Raw(w.Values)}
	}
	return entries
}

// classifier runs trained weights. It has no file, so it is finalized and not closed.
func (t *tuner) classifier(weights train.Weights) (*Classifier, error) {
	e := &Encoder{pretrained: t.pretrained, graphs: map[string]*device.Program{}}
	e.precision = FP32
	e.checkpoint = &checkpoint{path: t.Checkpoint, remedy: "delete it, and lower --learning-rate", entries: t.entries(weights)}
	return &Classifier{e, t.Classes, t.Task}, e.openEmbeddings()
}

// savedFiles are in the order of writing: a folder with no config.json is no model.
var savedFiles = []string{"model.safetensors", "tokenizer.json", "tokenizer_config.json", "config.json"}

func (t *tuner) save(ctx context.Context, weights train.Weights) error {
	config, err := t.savedConfig(ctx)
	if err != nil {
		return err
	}
	tokenizer, err := t.tokenizerJSON()
	if err != nil {
		return err
	}
	// The generic class takes tokenizer.json as it is, where a model's own would apply its defaults.
	inputs := []string{"input_ids", "attention_mask"}
	if t.tokenTypes && t.TokenTypes > 1 {
		inputs = append(inputs, "token_type_ids")
	}
	settings := map[string]any{"tokenizer_class": "PreTrainedTokenizerFast", "model_input_names": inputs,
		"pad_token": t.tokenizer.Piece(int32(t.Pad)), "model_max_length": t.Positions - t.firstPosition()}
	asJSON := func(value any) func(io.Writer) error {
		return func(w io.Writer) error {
			encoder := json.NewEncoder(w)
			encoder.SetIndent("", "  ")
			return encoder.Encode(value)
		}
	}
	for i, write := range []func(io.Writer) error{
		func(w io.Writer) error { return writeSafetensors(w, t.prefix, t.entries(weights)) },
		func(w io.Writer) error { _, err := w.Write(tokenizer); return err },
		asJSON(settings), asJSON(config),
	} {
		if err := pack.Replace(filepath.Join(t.Output, savedFiles[i]), write); err != nil {
			return err
		}
	}
	return nil
}

// savedConfig is the first model's, with the new head and a record of the run.
func (t *tuner) savedConfig(ctx context.Context) (config map[string]any, _ error) {
	path, err := t.model.File(ctx, "config.json")
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, &config); err != nil {
		return nil, err
	}
	for _, stale := range []string{"num_labels", "_num_labels", "problem_type", "torch_dtype", "tokenizer_class", "_name_or_path"} {
		delete(config, stale)
	}
	byID, byLabel := map[string]string{}, map[string]int{}
	for id, label := range t.Classes {
		byID[strconv.Itoa(id)], byLabel[label] = label, id
	}
	class := map[string]string{"bert": "Bert", "distilbert": "DistilBert", "roberta": "Roberta", "xlm-roberta": "XLMRoberta", "mpnet": "MPNet"}[t.Type]
	maps.Copy(config, map[string]any{
		"architectures": []string{class + string(t.Task)}, "id2label": byID, "label2id": byLabel, "dtype": "float32",
		"yuyi_training": map[string]any{"from": t.Name(), "examples": len(t.Examples), "seed": t.Seed,
			"epochs": t.Epochs, "learning_rate": t.LearningRate, "batch": t.Batch, "dropout": t.Dropout},
	})
	return config, nil
}

// writeSafetensors puts the prefix before the names of the encoder's tensors.
func writeSafetensors(w io.Writer, prefix string, entries map[string]entry) error {
	header, names, at := map[string]any{"__metadata__": map[string]string{"format": "pt"}}, slices.Sorted(maps.Keys(entries)), 0
	for _, name := range names {
		e := entries[name]
		e.Offsets, at = [2]int{at, at + len(e.data)}, at+len(e.data)
		if !isHead(name) {
			name = prefix + name
		}
		header[name] = e
	}
	data, err := json.Marshal(header)
	for len(data)%8 != 0 { // so that the tensors are aligned
		data = append(data, ' ')
	}
	if err == nil {
		_, err = w.Write(append(binary.LittleEndian.AppendUint64(nil, uint64(len(data))), data...))
	}
	for i := 0; err == nil && i < len(names); i++ {
		_, err = w.Write(entries[names[i]].data)
	}
	return err
}
