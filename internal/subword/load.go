package subword

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"yuyi/internal/fault"
)

// file is tokenizer.json. Its truncation, padding and decoder are not read.
type file struct {
	AddedTokens   []addedToken `json:"added_tokens"`
	Normalizer    component    `json:"normalizer"`
	PreTokenizer  component    `json:"pre_tokenizer"`
	PostProcessor component    `json:"post_processor"`
	Model         modelFile    `json:"model"`
}

type modelFile struct {
	Vocab    vocabFile `json:"vocab"`
	Merges   []merge   `json:"merges"`
	Settings component `json:",embed"`
}

// component is a stage's settings. Which it must have depends on its type.
type component map[string]jsontext.Value

// Load reads a tokenizer.json. A stage or an option that this package lacks is
// refused by name.
func Load(path string) (*Tokenizer, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.Errorf(fault.NotFound, "%s: no such file; choose a model that comes with a tokenizer.json", path)
	} else if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse is Load for the content of a tokenizer.json. The path is for messages.
func Parse(path string, data []byte) (*Tokenizer, error) {
	l := &loader{path: path}
	var f file
	// Looking for repeated names would double the time.
	err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &f, jsontext.AllowDuplicateNames(true))
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		l.damaged("the file is cut short after %d bytes", len(data))
	case err != nil:
		l.damaged("not a tokeniser in JSON (%v)", err)
	case len(f.Model.Vocab.pieces) == 0:
		l.damaged("the file has no vocabulary")
	default:
		if t := l.tokenizer(&f); l.err == nil {
			return t, nil
		}
	}
	return nil, l.err
}

// loader keeps the first error, so that reading settings needs no checks.
// After an error, what its methods return must not be run.
type loader struct {
	path     string
	err      error
	spelling spelling
}

func (l *loader) damaged(format string, args ...any) {
	if l.err == nil {
		l.err = fault.Errorf(fault.Damaged, "%s: %s; delete it, then download or copy it again", l.path, fmt.Sprintf(format, args...))
	}
}

func (l *loader) unsupported(format string, args ...any) {
	if l.err == nil {
		l.err = fault.Errorf(fault.Unsupported, "%s: %s is not supported; choose a model with a tokeniser like that of BERT, RoBERTa, XLM-R or GPT-2",
			l.path, fmt.Sprintf(format, args...))
	}
}

func (l *loader) tokenizer(f *file) *Tokenizer {
	t := &Tokenizer{}
	vocabulary := l.index(&f.Model.Vocab, t)
	t.model = l.model(&f.Model, vocabulary)
	if f.Normalizer != nil {
		t.normalizers = l.normalizers(f.Normalizer)
	}
	if f.PreTokenizer != nil {
		t.preTokenizers = l.preTokenizers(f.PreTokenizer)
	}
	if f.PostProcessor != nil {
		l.postProcessor(f.PostProcessor, &t.post)
	}
	if l.err != nil {
		return nil
	}
	t.spelling = l.spelling
	t.addTokens(f.AddedTokens, vocabulary)
	for _, id := range slices.Concat(t.Frame()) {
		if t.Piece(id) == "" {
			l.damaged("the template's id %d is not in the vocabulary", id)
		}
	}
	return t
}

func (l *loader) model(m *modelFile, vocabulary *trie) model {
	implied := "WordLevel" // older files name no type
	switch {
	case m.Merges != nil:
		implied = "BPE"
	case m.Vocab.scores != nil:
		implied = "Unigram"
	case m.Settings["continuing_subword_prefix"] != nil:
		implied = "WordPiece"
	}
	switch name := optional(l, m.Settings, "type", implied); name {
	case "WordPiece":
		l.spelling = wordPieces
		return l.wordPiece(m, vocabulary)
	case "BPE":
		return l.bpe(m, vocabulary)
	case "Unigram":
		return l.unigram(m, vocabulary)
	default:
		l.unsupported("the model %q", name)
		return nil
	}
}

func (l *loader) id(vocabulary *trie, piece string) int32 {
	id := vocabulary.get(piece)
	if id == none {
		l.damaged("the piece %q is used but is not in the vocabulary", piece)
	}
	return id
}

func (c component) has(key string) bool { return c[key] != nil && c[key].Kind() != jsontext.KindNull }

func need[T any](l *loader, c component, key string) T {
	var value T
	if !c.has(key) {
		l.damaged("%q is missing", key)
	} else if err := json.Unmarshal(c[key], &value); err != nil {
		l.damaged("%q is malformed (%v)", key, err)
	}
	return value
}

func optional[T any](l *loader, c component, key string, fallback T) T {
	if !c.has(key) {
		return fallback
	}
	return need[T](l, c, key)
}

func sequence[T any](l *loader, c component, key string, read func(component) []T) []T {
	var all []T
	for _, part := range need[[]component](l, c, key) {
		all = append(all, read(part)...)
	}
	return all
}
