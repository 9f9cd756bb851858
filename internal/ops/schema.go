package ops

import (
	"reflect"
	"strconv"
	"strings"
)

// Schema is the JSON Schema of the operation's request.
func (o Operation) Schema() map[string]any {
	properties, required := map[string]any{}, []string{}
	for _, f := range o.Fields() {
		properties[f.Name] = f.schema()
		if f.Tag.Get("required") == "true" && f.Value.IsZero() {
			required = append(required, f.Name)
		}
	}
	return map[string]any{"type": "object", "properties": properties, "required": required, "additionalProperties": false}
}

func (f Field) schema() map[string]any {
	s := map[string]any{"type": jsonType(f.Value.Type())}
	switch {
	case f.IsSource() && f.Name == "text":
		s["type"] = "string"
	case f.IsSource() && f.Value.Kind() == reflect.Slice:
		s["items"] = uploadSchema()
	case f.IsSource():
		s = uploadSchema()
	case f.Value.Kind() == reflect.Slice:
		s["items"] = map[string]any{"type": "string"}
	case !f.Value.IsZero():
		s["default"] = f.Value.Interface()
	}
	if s["description"] = strings.ReplaceAll(f.Tag.Get("doc"), "`", ""); len(f.Choices()) > 0 {
		s["enum"] = f.Choices()
	}
	if f.Value.CanUint() {
		s["minimum"] = 0
	}
	for _, bound := range []string{"minimum", "maximum"} {
		if n, err := strconv.ParseFloat(f.Tag.Get(bound), 64); err == nil {
			s[bound] = n
		}
	}
	return s
}

func uploadSchema() map[string]any {
	property := func(doc string) map[string]any { return map[string]any{"type": "string", "description": doc} }
	return map[string]any{"anyOf": []any{property("the file's text"), map[string]any{
		"type": "object", "additionalProperties": false, "properties": map[string]any{
			"name": property("its extension tells the format"), "text": property("its text"),
			"base64": property("its bytes, in place of text"),
		},
	}}}
}

func jsonType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Bool:
		return "boolean"
	case reflect.String:
		return "string"
	case reflect.Float64:
		return "number"
	case reflect.Slice:
		return "array"
	case reflect.Struct:
		return "object"
	default:
		return "integer"
	}
}
