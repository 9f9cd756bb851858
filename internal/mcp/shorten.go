package mcp

import (
	"bytes"
	"encoding/json/jsontext"
	"fmt"
	"maps"
	"math"
	"slices"
	"sort"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/table"
)

// node is a JSON value that keeps the order of its fields.
type node struct {
	kind   jsontext.Kind
	scalar []byte
	name   string // in its object
	parts  []node
}

func parse(d *jsontext.Decoder) (n node, err error) {
	if n.kind = d.PeekKind(); n.kind != '{' && n.kind != '[' {
		value, err := d.ReadValue()
		n.scalar = bytes.Clone(value)
		return n, err
	}
	for _, err = d.ReadToken(); err == nil && d.PeekKind() != '}' && d.PeekKind() != ']'; {
		name := ""
		if n.kind == '{' {
			token, err := d.ReadToken()
			if err != nil {
				return n, err
			}
			name = token.String()
		}
		var part node
		part, err = parse(d)
		part.name = name
		n.parts = append(n.parts, part)
	}
	if err == nil {
		_, err = d.ReadToken()
	}
	return n, err
}

// cut says how many items a list keeps: one that is in no other list, and one that is.
type cut struct{ outer, inner int }

// writing is one attempt to fit a value.
type writing struct {
	cut
	size int
	out  []byte
	left map[string][2]int // by path: the items kept, and all
}

func (w *writing) write(n node, path string, inList bool) {
	if n.scalar != nil || len(w.out) > w.size {
		w.out = append(w.out, n.scalar...)
		return
	}
	parts, closer := n.parts, byte('}')
	if n.kind == '[' {
		most := w.outer
		if inList {
			most = w.inner
		}
		// Lists of numbers may belong together, as an interval's two ends do.
		if len(parts) > most && (parts[0].kind != '0' || len(parts) > 16) {
			parts = parts[:most]
		}
		counts := w.left[path]
		w.left[path], closer, inList = [2]int{counts[0] + len(parts), counts[1] + len(n.parts)}, ']', true
	}
	w.out = append(w.out, byte(n.kind))
	for _, part := range parts {
		switch {
		case n.kind == '[':
			w.write(part, path+"[]", true)
		case inList && (string(part.scalar) == `""` || part.kind == '[' && len(part.parts) == 0):
			continue
		default:
			w.out = append(table.AppendString(w.out, part.name), ':')
			w.write(part, path+"."+part.name, inList)
		}
		w.out = append(w.out, ',')
	}
	w.out = append(bytes.TrimSuffix(w.out, []byte(",")), closer)
}

// shorten fits JSON into size bytes by cutting lists, and says which. No string
// is cut, so a quotation stays whole. Rows lose their empty fields.
func shorten(data []byte, size int) (short []byte, leftOut []string, err error) {
	root, err := parse(jsontext.NewDecoder(bytes.NewReader(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)))
	if err != nil {
		return nil, nil, err
	}
	var w *writing
	fits := func(c cut) bool {
		w = &writing{cut: c, size: size, left: map[string][2]int{}}
		w.write(root, "result", false)
		return len(w.out) <= size
	}
	longest := func(at func(n int) cut) int { return sort.Search(size, func(n int) bool { return !fits(at(n + 1)) }) }
	c := cut{math.MaxInt, math.MaxInt}
	// The details of an object's rows go first. A list's items, such as tagged sentences, stay whole if one can.
	for _, inner := range []int{3, 1} {
		if root.kind == '{' && !fits(c) {
			c.inner = inner
		}
	}
	if !fits(c) {
		c.outer = max(longest(func(n int) cut { return cut{n, c.inner} }), 1)
	}
	if !fits(c) {
		c.inner = longest(func(n int) cut { return cut{1, n} })
	}
	if !fits(c) {
		return nil, nil, fault.Invalidf("not even one row of the result fits in %d bytes; raise %s", size, sizeField)
	}
	for _, path := range slices.Sorted(maps.Keys(w.left)) {
		if counts := w.left[path]; counts[0] < counts[1] {
			leftOut = append(leftOut, fmt.Sprintf("%s: %d of %d are shown", strings.TrimPrefix(path, "result."), counts[0], counts[1]))
		}
	}
	return w.out, leftOut, nil
}
