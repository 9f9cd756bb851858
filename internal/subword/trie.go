package subword

import "math/bits"

// none stands for a missing id, node or value.
const none = -1

// pairTable maps pairs of non-negative numbers to a number. It does the work
// of map[[2]int32]int32, on which both loading and encoding would spend most
// of their time.
type pairTable struct {
	slots []pairSlot // a power of two of them, at most half full; linear probing
	used  int
}

type pairSlot struct {
	a, b, value int32 // a is stored plus one, so that zero marks a free slot
}

func newPairTable(capacity int) pairTable {
	return pairTable{slots: make([]pairSlot, 2<<bits.Len(uint(capacity)))}
}

func (t *pairTable) slot(a, b int32) *pairSlot {
	const golden = 0x9E3779B97F4A7C15 // Fibonacci hashing
	mask := uint64(len(t.slots) - 1)
	for i := (uint64(a)<<32 | uint64(b)) * golden >> bits.LeadingZeros64(mask); ; i = (i + 1) & mask {
		if s := &t.slots[i]; s.a == 0 || s.a == a+1 && s.b == b {
			return s
		}
	}
}

func (t *pairTable) get(a, b int32) int32 {
	if s := t.slot(a, b); s.a != 0 {
		return s.value
	}
	return none
}

func (t *pairTable) set(a, b, value int32) {
	if 2*(t.used+1) > len(t.slots) {
		old := t.slots
		t.slots = make([]pairSlot, 2*len(old))
		for _, s := range old {
			if s.a != 0 {
				*t.slot(s.a-1, s.b) = s
			}
		}
	}
	s := t.slot(a, b)
	if s.a == 0 {
		t.used++
	}
	*s = pairSlot{a + 1, b, value}
}

// trie maps strings to numbers, a character at a time.
type trie struct {
	edges  pairTable // (node, character) to node
	values []int32   // by node
}

const root = 0

func newTrie(keys int) *trie {
	nodes := 2 * keys // about right for real vocabularies
	return &trie{newPairTable(nodes), append(make([]int32, 0, nodes+1), none)}
}

func (t *trie) set(key string, value int32) {
	node := int32(root)
	for _, r := range key {
		next := t.edges.get(node, r)
		if next == none {
			next = int32(len(t.values))
			t.values = append(t.values, none)
			t.edges.set(node, r, next)
		}
		node = next
	}
	t.values[node] = value
}

// walk returns the node that s leads to from a node, or none.
func (t *trie) walk(node int32, s string) int32 {
	for _, r := range s {
		if node == none {
			break
		}
		node = t.edges.get(node, r)
	}
	return node
}

func (t *trie) value(node int32) int32 {
	if node == none {
		return none
	}
	return t.values[node]
}

func (t *trie) get(key string) int32 { return t.value(t.walk(root, key)) }

// prefixes yields the length and value of each key below a node that chars
// starts with, shortest first.
func (t *trie) prefixes(node int32, chars []char) func(yield func(int, int32) bool) {
	return func(yield func(int, int32) bool) {
		for i := 0; i < len(chars) && node != none; i++ {
			node = t.edges.get(node, chars[i].r)
			if v := t.value(node); v != none && !yield(i+1, v) {
				return
			}
		}
	}
}
