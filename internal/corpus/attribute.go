package corpus

import (
	"encoding/binary"
	"sort"
	"unsafe"

	"yuyi/internal/pack"
)

// Attribute is a value for each token, or for each region of a structure, in
// one segment. Its distinct values are numbered in the order of their bytes.
// The strings that it returns are valid until the segment is closed.
type Attribute struct {
	Name string

	items, distinct             int
	values, postings            *pack.Section
	offsets, ids, counts, lists ints
}

// blank stands for an attribute that a segment lacks: each item has "".
func blank(name string, items int) *Attribute {
	return &Attribute{Name: name, items: items, distinct: 1}
}

// Stored is false for an attribute that this segment lacks.
func (a *Attribute) Stored() bool { return a.values != nil }

// Len is the number of distinct values.
func (a *Attribute) Len() int { return a.distinct }

// Value returns the value that has the given number.
func (a *Attribute) Value(id int) string { return a.text(a.offsets.two(id)) }

// Values returns the values [from, to), end to end.
func (a *Attribute) Values(from, to int) string { return a.text(a.offsets.at(from), a.offsets.at(to)) }

func (a *Attribute) text(start, end int) string {
	if !a.Stored() {
		return ""
	}
	b := a.values.Range(start, end)
	return unsafe.String(unsafe.SliceData(b), len(b))
}

// Offset is where a value begins in Values(0, Len()).
func (a *Attribute) Offset(id int) int { return a.offsets.at(id) }

// Find returns the number of a value or, if there is none, of the first after it.
func (a *Attribute) Find(value string) (id int, found bool) {
	id = sort.Search(a.distinct, func(i int) bool { return a.Value(i) >= value })
	return id, id < a.distinct && a.Value(id) == value
}

// ID is the number of an item's value.
func (a *Attribute) ID(item int) int { return a.ids.at(item) }

// At is an item's value.
func (a *Attribute) At(item int) string { return a.Value(a.ID(item)) }

// IDs fills ids with those of the items that begin at from, and returns it.
func (a *Attribute) IDs(ids []uint32, from int) []uint32 {
	data, bit := a.ids.view(from, from+len(ids))
	width, mask := a.ids.width, uint64(1)<<a.ids.width-1
	for i := range ids {
		ids[i] = uint32(binary.LittleEndian.Uint64(data[bit/8:bit/8+8]) >> (bit % 8) & mask)
		bit += width
	}
	return ids
}

// between returns the values of the items [from, to).
func (a *Attribute) between(from, to int) []string {
	values := make([]string, to-from)
	var ids [256]uint32
	var recent [16]string // an attribute with few values needs no more
	var recentIDs [len(recent)]uint32
	for done := 0; done < len(values); done += len(ids) {
		for i, id := range a.IDs(ids[:min(len(ids), len(values)-done)], from+done) {
			if slot := id % uint32(len(recent)); recentIDs[slot] != id+1 {
				recent[slot], recentIDs[slot] = a.Value(int(id)), id+1
			}
			values[done+i] = recent[id%uint32(len(recent))]
		}
	}
	return values
}

// Count is the number of tokens whose values are in [from, to).
func (a *Attribute) Count(from, to int) int {
	if !a.Stored() {
		return (to - from) * a.items
	}
	return a.counts.at(to) - a.counts.at(from)
}

// Positions returns a cursor at the first token that has a value. The attribute must be Stored.
func (a *Attribute) Positions(id int) Cursor {
	from, to, n := a.lists.at(id), a.lists.at(id+1), a.Count(id, id+1)
	c := Cursor{words: pack.View[uint64](a.postings.Range(from/64*8, to/64*8+16)), n: n, lows: from % 64}
	c.width, c.step, _ = listShape(n, a.items)
	c.highs = c.lows + n*int(c.width)
	c.Rewind()
	return c
}
