package transformer

import (
	"context"
	"os"

	"yuyi/internal/subword"
)

// loadTokenizer reads tokenizer.json or else, as older checkpoints of BERT have only that, vocab.txt.
func (e *Encoder) loadTokenizer(ctx context.Context) error {
	path, err := e.model.File(ctx, "tokenizer.json")
	if err == nil {
		e.tokenizerFiles = []string{path}
		e.tokenizer, err = subword.Load(path)
		return err
	}
	for _, name := range []string{"vocab.txt", "tokenizer_config.json"} {
		path, missing := e.model.File(ctx, name)
		if missing != nil || e.positionsAfterPad {
			return err
		}
		e.tokenizerFiles = append(e.tokenizerFiles, path)
	}
	data, err := e.tokenizerJSON()
	if err == nil {
		e.tokenizer, err = subword.Parse(e.tokenizerFiles[0], data)
	}
	return err
}

func (e *Encoder) tokenizerJSON() ([]byte, error) {
	if len(e.tokenizerFiles) == 1 {
		return os.ReadFile(e.tokenizerFiles[0])
	}
	return subword.FromVocab(e.tokenizerFiles[0], e.tokenizerFiles[1])
}
