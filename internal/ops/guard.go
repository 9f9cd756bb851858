package ops

import (
	"os"
	"reflect"
	"strings"

	"yuyi/internal/fault"
)

// Use is what an operation does with a field's string, and so what a client may put there.
type Use string

// The uses.
const (
	Withheld Use = "no"    // only the command line may set it
	AsText   Use = "text"  // it is never opened, so it may be anything
	AsName   Use = "name"  // of something in the store
	AsModel  Use = "model" // a model that is installed or catalogued
)

// Use comes from the field's tag serve, or else from its name. A string or a
// file that nobody has classed is withheld.
func (f Field) Use() Use {
	u, _ := f.Classed()
	return u
}

// Classed is Use, and whether anybody chose it.
func (f Field) Classed() (Use, bool) {
	if u, ok := f.Tag.Lookup("serve"); ok {
		return Use(u), true
	}
	t := f.Value.Type()
	if t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	switch {
	case t.Kind() == reflect.Func: // a Sink
		return Withheld, true
	case f.IsSource():
		return fileUse(f.Name)
	case t.Kind() != reflect.String || len(f.Choices()) > 0:
		return AsText, true
	}
	switch f.Name {
	case "a", "against_where", "answer", "at", "attribute", "b", "by", "columns", "context", "count", "date_column", "definition", "drop_example",
		"example", "gloss", "hold", "hypernym", "ids", "in", "into", "kind", "like", "move_count", "move_example", "move_relation",
		"note", "number", "old_definition", "order", "pattern", "pos", "query", "question", "regex", "relate", "resample", "sense", "senses", "show", "sort",
		"synset", "text", "text_column", "ticket", "tier", "type", "unit", "unrelate", "where", "who", "within", "word", "words", "zhuyin":
		return AsText, true
	case "against", "borrow", "corpus", "encoding", "from_cluster", "id", "lexicon", "name", "sources", "wordnet":
		return AsName, true
	case "masked_model", "model", "pos_encoder", "segment_encoder":
		return AsModel, true
	case "llm", "media", "output":
		return Withheld, true
	}
	return Withheld, false
}

// fileUse withholds a file that may name other things, as a head names its encoder.
func fileUse(name string) (_ Use, classed bool) {
	switch name {
	case "answers", "counts", "dict", "facets", "file", "files", "gold", "ic", "key", "model", "pairs", "pos_model", "query_file",
		"segmenter", "stoplist", "teacher", "vocabulary":
		return AsText, true
	}
	return Withheld, name == "head"
}

// Check refuses a request that is out of its bounds, or names what is not a client's to name. A model is for checkModel to judge.
func (r *Request) Check(checkModel func(name string) error) error {
	if r.Access == LocalOnly {
		return fault.Invalidf("%s can be run only on the command line", r.Name)
	}
	for _, f := range r.Fields() {
		if err := f.check(); err != nil {
			return err
		}
		if f.Use() == AsText || f.IsSource() {
			continue
		}
		for _, value := range f.strings() {
			if err := f.Admit(value, checkModel); err != nil {
				return err
			}
		}
	}
	return nil
}

// Admit refuses a value of a field that names a model or something in the store.
func (f Field) Admit(value string, checkModel func(string) error) error {
	switch {
	case value == "":
	case f.Use() == AsModel:
		// Some fields take a language first, so the value must pass with it and without.
		if lang, name, ok := strings.Cut(value, "="); ok && (lang == "en" || lang == "zh") {
			if _, err := os.Stat(value); err != nil {
				value = name
			}
		}
		return checkModel(value)
	case strings.ContainsAny(value, "/\\\x00") || strings.HasPrefix(value, ".") || len(value) > 250:
		return fault.Invalidf("%s is %.80q; it must be a name, not a path or a URL", f.Name, value)
	}
	return nil
}
