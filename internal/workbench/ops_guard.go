package workbench

import (
	"os"
	"reflect"
	"strings"

	"yuyi/internal/fault"
)

// use is what an operation does with a field's string, and so what a client may put there.
type use string

const (
	withheld use = "no"    // only the command line may set it
	asText   use = "text"  // it is never opened, so it may be anything
	asName   use = "name"  // of something in the store
	asModel  use = "model" // a model that is installed or catalogued
)

// use comes from the field's tag serve, or else from its name. A string or a
// file that nobody has classed is withheld.
func (f Field) use() use {
	u, _ := f.classed()
	return u
}

func (f Field) classed() (use, bool) {
	if u, ok := f.Tag.Lookup("serve"); ok {
		return use(u), true
	}
	t := f.Value.Type()
	if t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	switch {
	case t.Kind() == reflect.Func: // a Sink
		return withheld, true
	case f.IsSource():
		return fileUse(f.Name)
	case t.Kind() != reflect.String || len(f.Choices()) > 0:
		return asText, true
	}
	switch f.Name {
	case "a", "against_where", "answer", "at", "attribute", "b", "by", "columns", "context", "count", "date_column", "definition", "drop_example",
		"example", "gloss", "hold", "hypernym", "ids", "in", "into", "kind", "like", "move_count", "move_example", "move_relation",
		"note", "number", "old_definition", "order", "pattern", "pos", "query", "question", "regex", "relate", "resample", "sense", "senses", "show", "sort",
		"synset", "text", "text_column", "ticket", "tier", "type", "unit", "unrelate", "where", "who", "within", "word", "words", "zhuyin":
		return asText, true
	case "against", "borrow", "corpus", "encoding", "from_cluster", "id", "lexicon", "name", "sources", "wordnet":
		return asName, true
	case "masked_model", "model", "pos_encoder", "segment_encoder":
		return asModel, true
	case "llm", "media", "output":
		return withheld, true
	}
	return withheld, false
}

// fileUse withholds a file that may name other things, as a head names its encoder.
func fileUse(name string) (_ use, classed bool) {
	switch name {
	case "answers", "counts", "dict", "facets", "file", "files", "gold", "ic", "key", "model", "pairs", "pos_model", "query_file",
		"segmenter", "stoplist", "teacher", "vocabulary":
		return asText, true
	}
	return withheld, name == "head"
}

// Check refuses a request that is out of its bounds, or names what is not a client's to name. Do calls it.
func (w *Workbench) Check(r *Request) error {
	if r.Access == LocalOnly {
		return fault.Invalidf("%s can be run only on the command line", r.Name)
	}
	for _, f := range r.Fields() {
		if err := f.check(); err != nil {
			return err
		}
		if f.use() == asText || f.IsSource() {
			continue
		}
		for _, value := range f.strings() {
			if err := w.admit(f, value); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *Workbench) admit(f Field, value string) error {
	switch {
	case value == "":
	case f.use() == asModel:
		// Some fields take a language first, so the value must pass with it and without.
		if lang, name, ok := strings.Cut(value, "="); ok && (lang == "en" || lang == "zh") && !exists(value) {
			value = name
		}
		return w.CheckModel(value)
	case strings.ContainsAny(value, "/\\\x00") || strings.HasPrefix(value, ".") || len(value) > 250:
		return fault.Invalidf("%s is %.80q; it must be a name, not a path or a URL", f.Name, value)
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
