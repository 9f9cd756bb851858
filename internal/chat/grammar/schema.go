package grammar

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"yuyi/internal/table"
)

// schema is the keywords of JSON Schema that are enforced. Of an integer's range,
// that is all if it is narrow, and else only the sign.
type schema struct {
	Type                 types
	Properties           properties
	Required             []string
	Items                *schema
	Enum                 []json.RawMessage
	Const                json.RawMessage
	AnyOf, OneOf         []*schema
	Ref                  string             `json:"$ref"`
	Defs                 map[string]*schema `json:"$defs"`
	MinItems, MinLength  int
	MaxItems, MaxLength  *int
	Minimum, Maximum     *float64
	AdditionalProperties json.RawMessage

	references map[reference]*node // of the root
}

type reference struct {
	to   string
	next *node
}

// UnmarshalJSON also takes the schema true, which allows anything.
func (s *schema) UnmarshalJSON(data []byte) error {
	if string(data) == "true" {
		return nil
	}
	type plain schema
	return json.Unmarshal(data, (*plain)(s))
}

type types []string

func (t *types) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]string)(t))
}

// properties keep their order, in which a model is to think of them.
type properties []property

type property struct {
	name   string
	schema *schema
}

func (p *properties) UnmarshalJSON(data []byte) error {
	d := json.NewDecoder(bytes.NewReader(data))
	if open, err := d.Token(); err != nil || open != json.Delim('{') {
		return errors.New("properties must be an object")
	}
	for *p = (properties{}); d.More(); {
		name, err := d.Token()
		s := &schema{}
		if err = cmp.Or(err, d.Decode(s)); err != nil {
			return err
		}
		*p = append(*p, property{fmt.Sprint(name), s})
	}
	return nil
}

// Schema begins a JSON value that fits a schema, on one line. An object has only the
// properties that are declared, in their order. A $ref must lead into the schema's own $defs.
func Schema(text json.RawMessage) (*State, error) {
	n, err := compile(text, &node{final: true})
	if err != nil {
		return nil, err
	}
	return begin(n)
}

// Call begins {"name": NAME, "arguments": ARGUMENTS}, where each name has its own schema.
func Call(schemas map[string]json.RawMessage) (*State, error) {
	calls, end := either(), literal("}", &node{final: true})
	for name, text := range schemas {
		arguments, err := compile(text, end)
		if err != nil {
			return nil, fmt.Errorf("tool %s: %w", name, err)
		}
		calls.forks = append(calls.forks, literal(quoted(name)+`, "arguments": `, arguments))
	}
	return begin(literal(`{"name": `, calls))
}

func begin(n *node) (*State, error) {
	if s := start(n); s != nil {
		return s, nil
	}
	return nil, errors.New("no value fits the schema")
}

func quoted(s string) string { return string(table.AppendString(nil, s)) }

func compile(text json.RawMessage, next *node) (*node, error) {
	root := &schema{references: map[reference]*node{}}
	if err := json.Unmarshal(text, root); err != nil {
		return nil, fmt.Errorf("not a JSON Schema: %w", err)
	}
	if err := root.check(root); err != nil {
		return nil, err
	}
	return root.value(root, next), nil
}

// The methods below are the root's, which has the definitions.

func (s *schema) target(ref string) *schema {
	if ref == "#" {
		return s
	}
	return s.Defs[strings.TrimPrefix(ref, "#/$defs/")]
}

func (s *schema) check(part *schema) error {
	if part == nil {
		return nil
	}
	if part.Ref != "" && s.target(part.Ref) == nil {
		return fmt.Errorf("the schema has no %s", part.Ref)
	}
	parts := slices.Concat(part.AnyOf, part.OneOf, []*schema{part.Items})
	for _, p := range part.Properties {
		parts = append(parts, p.schema)
	}
	for _, def := range part.Defs {
		parts = append(parts, def)
	}
	for _, p := range parts {
		if err := s.check(p); err != nil {
			return err
		}
	}
	return nil
}

func (s *schema) value(part *schema, next *node) *node {
	part, forks := cmp.Or(part, &schema{}), either()
	switch {
	case part.Ref != "":
		// One node for each use, so that a reference which leads only to itself comes to an end.
		use := reference{part.Ref, next}
		if s.references[use] == nil {
			s.references[use] = lazily(func() *node { return s.value(s.target(part.Ref), next) })
		}
		return s.references[use]
	case part.Const != nil:
		return constants([]json.RawMessage{part.Const}, next)
	case part.Enum != nil:
		return constants(part.Enum, next)
	case part.AnyOf != nil || part.OneOf != nil:
		for _, branch := range slices.Concat(part.AnyOf, part.OneOf) {
			forks.forks = append(forks.forks, s.value(branch, next))
		}
		return forks
	}
	kinds := part.Type
	if kinds == nil && part.Properties != nil {
		kinds = types{"object"}
	} else if kinds == nil {
		kinds = types{"string", "number", "boolean", "null", "array", "object"}
	}
	for _, kind := range kinds {
		forks.forks = append(forks.forks, lazily(func() *node { return s.typed(kind, part, next) }))
	}
	return forks
}

func constants(values []json.RawMessage, next *node) *node {
	var texts []string
	for _, v := range values {
		var b bytes.Buffer
		_ = json.Compact(&b, v) // it has been parsed
		// Go writes < as \u003c, which a model would not.
		if s := ""; v[0] == '"' && json.Unmarshal(v, &s) == nil {
			b = *bytes.NewBufferString(quoted(s))
		}
		texts = append(texts, b.String())
	}
	return literals(texts, next)
}

func limit(most *int) int { return *cmp.Or(most, new(-1)) }

func (s *schema) typed(kind string, part *schema, next *node) *node {
	switch kind {
	case "string":
		return str(part.MinLength, limit(part.MaxLength), next)
	case "integer", "number":
		return number(part, kind == "number", next)
	case "boolean":
		return literals([]string{"true", "false"}, next)
	case "null":
		return literal("null", next)
	case "array":
		return literal("[", list(part.MinItems, limit(part.MaxItems), func(next *node) *node { return s.value(part.Items, next) }, literal("]", next)))
	case "object":
		return literal("{", s.members(part, literal("}", next)))
	}
	return either()
}

// mark is a comma or a colon, with or without a space.
func mark(m string, next *node) *node { return literal(m, either(next, literal(" ", next))) }

func list(least, most int, item func(*node) *node, next *node) *node {
	if most == 0 {
		return next
	}
	some := item(repeat(least-1, most-1, func(next *node) *node { return mark(",", item(next)) }, next))
	if least > 0 {
		return some
	}
	return either(next, some)
}

func (s *schema) members(part *schema, end *node) *node {
	if part.Properties == nil && string(part.AdditionalProperties) != "false" {
		var values *schema
		_ = json.Unmarshal(part.AdditionalProperties, &values) // if it is absent, any value will do
		return list(0, -1, func(next *node) *node { return str(0, -1, mark(":", s.value(values, next))) }, end)
	}
	first, later := end, end // what follows if no member has been written, and if one has
	for _, p := range slices.Backward(part.Properties) {
		member := literal(quoted(p.name), mark(":", s.value(p.schema, later)))
		if slices.Contains(part.Required, p.name) {
			first, later = member, mark(",", member)
		} else {
			first, later = either(member, first), either(mark(",", member), later)
		}
	}
	return first
}

func str(least, most int, next *node) *node {
	return literal(`"`, repeat(least, most, character, literal(`"`, next)))
}

// character is one of a JSON string, in valid UTF-8.
func character(next *node) *node {
	hex := func(next *node) *node {
		return either(span('0', '9', next), span('a', 'f', next), span('A', 'F', next))
	}
	one := span(0x80, 0xBF, next)
	two := span(0x80, 0xBF, one)
	return either(
		span(' ', '!', next), span('#', '[', next), span(']', '~', next),
		literal(`\`, either(literals(strings.Split(`"\/nrt`, ""), next), literal("u", repeat(4, 4, hex, next)))),
		span(0xC2, 0xDF, one), span(0xE0, 0xE0, span(0xA0, 0xBF, one)), span(0xE1, 0xEC, two), span(0xED, 0xED, span(0x80, 0x9F, one)), span(0xEE, 0xEF, two),
		span(0xF0, 0xF0, span(0x90, 0xBF, two)), span(0xF1, 0xF3, span(0x80, 0xBF, two)), span(0xF4, 0xF4, span(0x80, 0x8F, two)),
	)
}

// number has at most 15 digits on each side of the point, so that it ends.
func number(part *schema, fraction bool, next *node) *node {
	least, most := *cmp.Or(part.Minimum, new(math.Inf(-1))), *cmp.Or(part.Maximum, new(math.Inf(1)))
	if !fraction && most-least <= 1000 && math.Abs(least) < 1e15 {
		var all []string
		for n := int(math.Ceil(least)); float64(n) <= most; n++ {
			all = append(all, strconv.Itoa(n))
		}
		return literals(all, next)
	}
	digit := func(next *node) *node { return span('0', '9', next) }
	if fraction {
		next = either(next, literal(".", repeat(1, 15, digit, next)))
	}
	whole := span('1', '9', repeat(0, 14, digit, next))
	if least < 1 && (fraction || least <= 0) {
		whole = either(whole, literal("0", next))
	}
	if least < 0 {
		return either(whole, literal("-", whole))
	}
	return whole
}
