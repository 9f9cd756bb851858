package corpus

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"yuyi/internal/pack"
)

// A column grows by chunks, so that it is never copied.
const chunkItems = 1 << 14

// column is an attribute that is being built. Until it is written, its values
// are numbered as they come.
type column struct {
	name   string
	ids    map[string]uint32
	values []string
	bytes  int // of the values

	full   [][]uint32
	filled []uint32

	// Values of one byte or none are most gaps, and need no hashing. Each id has one added.
	short [257]uint32
}

func newColumn(name string) *column { return &column{name: name, ids: map[string]uint32{}} }

func (c *column) items() int { return len(c.full)*chunkItems + len(c.filled) }

func (c *column) add(value string) {
	if len(c.filled) == chunkItems {
		c.full, c.filled = append(c.full, c.filled), make([]uint32, 0, chunkItems)
	}
	if len(value) > 1 {
		c.filled = append(c.filled, c.id(value))
		return
	}
	known := &c.short[256]
	if value != "" {
		known = &c.short[value[0]]
	}
	if *known == 0 {
		*known = c.id(value) + 1
	}
	c.filled = append(c.filled, *known-1)
}

func (c *column) id(value string) uint32 {
	id, ok := c.ids[value]
	if !ok {
		value = strings.Clone(value) // or it would keep its whole document alive
		id = uint32(len(c.values))
		c.ids[value], c.values, c.bytes = id, append(c.values, value), c.bytes+len(value)
	}
	return id
}

// padTo gives "" to the items that lacked the attribute.
func (c *column) padTo(items int) {
	for range items - c.items() {
		c.add("")
	}
}

// size is roughly the memory that it takes, in bytes.
func (c *column) size() int { return 4*c.items() + c.bytes + 96*len(c.values) }

func (c *column) header() attributeHeader { return attributeHeader{c.name, len(c.values)} }

// order lists the values' numbers, sorted by value.
func (c *column) order() []uint32 {
	// With a value's first bytes at hand, few comparisons miss the cache.
	type entry struct {
		head uint64
		id   uint32
	}
	entries := make([]entry, len(c.values))
	for id, value := range c.values {
		var head [8]byte
		copy(head[:], value)
		entries[id] = entry{binary.BigEndian.Uint64(head[:]), uint32(id)}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if a.head != b.head {
			return cmp.Compare(a.head, b.head)
		}
		return strings.Compare(c.values[a.id], c.values[b.id])
	})
	order := make([]uint32, len(entries))
	for i, e := range entries {
		order[i] = e.id
	}
	return order
}

// parts returns its sections: those of the lists of positions too, if it is indexed.
func (c *column) parts(key string, indexed bool) []pack.Part {
	order, chunks := c.order(), append(c.full, c.filled) //nolint:gocritic // c.full keeps its length
	values, offsets := make([]byte, 0, c.bytes), newIntsWriter(len(order)+1, c.bytes)
	rank := make([]uint32, len(order))
	for i, id := range order {
		offsets.add(len(values))
		values, rank[id] = append(values, c.values[id]...), uint32(i)
	}
	offsets.add(len(values))
	ids, counts := newIntsWriter(c.items(), len(order)-1), make([]uint32, len(order))
	for _, chunk := range chunks {
		for _, id := range chunk {
			ids.add(int(rank[id]))
			counts[id]++
		}
	}
	parts := []pack.Part{{Name: key + ".values", Data: values}, offsets.part(key + ".offsets"), ids.part(key + ".ids")}
	if !indexed {
		return parts
	}

	tokens, writers := c.items(), make([]listWriter, len(order))
	before, lists := make([]int, len(order)+1), make([]int, len(order)+1)
	for i, id := range order {
		n := int(counts[id])
		width, step, size := listShape(n, tokens)
		writers[id] = listWriter{uint(lists[i]), uint(lists[i]) + uint(n)*width, uint8(width), uint8(step)}
		before[i+1], lists[i+1] = before[i]+n, lists[i]+size
	}
	postings := make([]uint64, lists[len(order)]/64+2)
	for i, chunk := range chunks {
		for j, id := range chunk {
			writers[id].add(postings, uint(i*chunkItems+j))
		}
	}
	return append(parts, intsPart(key+".counts", before, tokens), intsPart(key+".lists", lists, 64*len(postings)),
		pack.Part{Name: key + ".postings", Data: pack.Raw(postings)})
}
