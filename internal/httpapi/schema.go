package httpapi

import (
	"cmp"
	"encoding"
	"encoding/json"
	"io"
	"maps"
	"path"
	"reflect"
	"strings"

	"yuyi/internal/workbench"
)

// schemas describes what encoding/json makes of Go's types. Structs go by name, since some hold themselves.
type schemas struct {
	named object
	names map[reflect.Type]string
}

func newSchemas() *schemas { return &schemas{object{}, map[reflect.Type]string{}} }

func (s *schemas) of(t reflect.Type) object {
	switch pointer := reflect.PointerTo(t); {
	case t.Kind() == reflect.Pointer:
		return object{"anyOf": []any{s.of(t.Elem()), object{"type": "null"}}}
	case pointer.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		return object{"type": "string"}
	case pointer.Implements(reflect.TypeFor[json.Marshaler]()):
		return object{}
	}
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Bool:
		return object{"type": "boolean"}
	case t.Kind() == reflect.String:
		return object{"type": "string"}
	case zero.CanInt() || zero.CanUint():
		return object{"type": "integer"}
	case zero.CanFloat():
		return object{"type": "number"}
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Array:
		return object{"type": []string{"array", "null"}, "items": s.of(t.Elem())}
	case t.Kind() == reflect.Map:
		return object{"type": []string{"object", "null"}, "additionalProperties": s.of(t.Elem())}
	case t.Kind() == reflect.Func && t.CanSeq2():
		return object{"type": "array", "items": s.of(t.In(0).In(0))}
	case t.Kind() == reflect.Struct:
		return s.reference(t)
	}
	return object{}
}

func (s *schemas) reference(t reflect.Type) object {
	if t.Name() == "" || strings.Contains(t.Name(), "[") {
		return object{"type": "object", "properties": s.fields(t)}
	}
	if s.names[t] == "" {
		name := t.Name()
		if s.named[name] != nil {
			name = path.Base(t.PkgPath()) + "." + name
		}
		schema := object{"type": "object"}
		s.names[t], s.named[name] = name, schema
		schema["properties"] = s.fields(t)
	}
	return object{"$ref": "#/components/schemas/" + s.names[t]}
}

func (s *schemas) fields(t reflect.Type) object {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	own, all := object{}, object{}
	for f := range t.Fields() {
		switch name, _, _ := strings.Cut(f.Tag.Get("json"), ","); {
		case name == "" && f.Anonymous && (f.Type.Kind() == reflect.Struct || f.Type.Kind() == reflect.Pointer):
			maps.Copy(all, s.fields(f.Type))
		case name != "-" && f.IsExported():
			schema := s.of(f.Type)
			// An enum is only told, since an empty string stands for none of its values.
			if doc := strings.Trim(f.Tag.Get("doc")+": "+f.Tag.Get("enum"), ": "); doc != "" {
				schema["description"] = strings.ReplaceAll(doc, "`", "")
			}
			own[cmp.Or(name, f.Name)] = schema
		}
	}
	maps.Copy(all, own)
	return all
}

// result is the schema of what workbench.WriteJSON writes.
func (s *schemas) result(t reflect.Type) object {
	type Token struct {
		Text  string  `json:"text"`
		Start int     `json:"start" doc:"in code points"`
		End   int     `json:"end"`
		Lemma string  `json:"lemma"`
		POS   string  `json:"pos"`
		Sense string  `json:"sense" doc:"absent if it has none"`
		P     float64 `json:"p"`
	}
	type Sentence struct {
		Text   string  `json:"text"`
		Tokens []Token `json:"tokens"`
	}
	type Hit struct {
		Start int    `json:"start" doc:"in tokens"`
		End   int    `json:"end"`
		Doc   string `json:"doc"`
		Left  string `json:"left"`
		Hit   string `json:"hit"`
		Right string `json:"right"`
	}
	type SearchResult struct {
		Hits []Hit `json:"hits"`
		workbench.SearchResult
		workbench.HitGroups
	}
	rows := s.of(reflect.TypeFor[[]map[string]any]())
	switch reflect.Zero(t).Interface().(type) {
	case workbench.Records:
		return s.of(reflect.TypeFor[[]Sentence]())
	case *workbench.SearchResult:
		return s.of(reflect.TypeFor[SearchResult]())
	case workbench.Frequencies, workbench.Keywords:
		return object{"allOf": []any{s.of(t), object{"type": "object", "properties": object{"rows": rows}}}}
	case workbench.Similarity:
		return object{"anyOf": []any{s.of(t), rows}}
	case interface{ WriteJSON(io.Writer) error }:
		return object{}
	}
	return s.of(t)
}
