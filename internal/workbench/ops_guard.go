package workbench

import (
	"reflect"
	"slices"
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

// use comes from the field's tag serve, or else from its name. A string that
// nobody has classed is withheld.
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
	case t.Kind() != reflect.String || len(f.Choices()) > 0:
		return asText, true
	}
	switch f.Name {
	case "a", "against_where", "answer", "at", "attribute", "b", "by", "columns", "context", "count", "definition", "drop_example",
		"example", "gloss", "hold", "hypernym", "ids", "in", "into", "kind", "like", "move_count", "move_example", "move_relation",
		"note", "number", "old_definition", "order", "pattern", "pos", "query", "question", "regex", "relate", "resample", "sense", "senses", "show", "sort",
		"synset", "text", "ticket", "type", "unit", "unrelate", "where", "who", "within", "word", "words", "zhuyin":
		return asText, true
	case "against", "borrow", "corpus", "encoding", "from_cluster", "id", "lexicon", "name", "sources", "wordnet":
		return asName, true
	case "masked_model", "model", "pos_encoder", "segment_encoder":
		return asModel, true
	case "llm", "output":
		return withheld, true
	}
	return withheld, false
}

// admit refuses a request that names what is not a client's to name.
func (r *Request) admit() error {
	if r.Access == LocalOnly {
		return fault.Invalidf("%s can be run only on the command line", r.Name)
	}
	for _, f := range r.Fields() {
		if f.use() == asText {
			continue
		}
		values, _ := f.words()
		if i := slices.IndexFunc(values, func(v string) bool { return strings.ContainsAny(v, "/\\\x00") || strings.Contains(v, "..") }); i >= 0 && f.use() == asName {
			return fault.Invalidf("%s is %.80q; it must be a name, not a path or a URL", f.Name, values[i])
		}
	}
	return nil
}
