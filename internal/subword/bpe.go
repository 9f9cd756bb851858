package subword

import (
	"fmt"
	"slices"
	"unicode/utf8"
)

// bpe starts from characters and keeps merging the neighbours that come first
// in the list of merges, the leftmost of equals first.
type bpe struct {
	vocabulary  *trie
	ranks       pairTable // (id, id) to the place in the list
	merged      []int32   // by rank
	unknown     int32     // if none, a character that is no piece is left out
	bytes       []int32   // with byte_fallback, the piece of each byte, in which such a character is spelt
	fuseUnknown bool      // neighbours that are unknown make one piece
	wholeWords  bool      // a word that is a piece is not merged up to
}

func (l *loader) bpe(m *modelFile, vocabulary *trie) model {
	for _, option := range []string{"dropout", "continuing_subword_prefix", "end_of_word_suffix"} {
		if v := optional[any](l, m.Settings, option, false); v != false && v != "" && v != 0.0 {
			l.unsupported("BPE with %s", option)
		}
	}
	if m.Merges == nil {
		l.damaged(`"merges" is missing`)
	}
	b := &bpe{vocabulary: vocabulary, ranks: newPairTable(len(m.Merges)), merged: make([]int32, len(m.Merges)), unknown: none,
		fuseUnknown: optional(l, m.Settings, "fuse_unk", false), wholeWords: optional(l, m.Settings, "ignore_merges", false)}
	if optional(l, m.Settings, "byte_fallback", false) {
		for value := range 256 {
			b.bytes = append(b.bytes, vocabulary.get(fmt.Sprintf("<0x%02X>", value)))
		}
	}
	if unknown := optional(l, m.Settings, "unk_token", ""); unknown != "" {
		b.unknown = l.id(vocabulary, unknown)
	}
	for rank, pair := range m.Merges {
		left, right := l.id(vocabulary, pair[0]), l.id(vocabulary, pair[1])
		b.merged[rank] = l.id(vocabulary, pair[0]+pair[1])
		if l.err != nil {
			break
		}
		b.ranks.set(left, right, int32(rank))
	}
	return b
}

type bpeMemory struct {
	symbols      []symbol
	queue        mergeQueue
	afterUnknown bool
}

// symbol is a piece in a doubly linked list.
type symbol struct {
	id             int32
	size           int32 // in bytes of UTF-8
	previous, next int32
	rank           int32 // of the merge with the next, or none
}

func (m *bpe) split(e *encoder, word []char) {
	if m.wholeWords {
		for length, id := range m.vocabulary.prefixes(root, word) {
			if length == len(word) && !e.hides(id) {
				e.emit(id, word)
				return
			}
		}
	}
	w := &e.bpe
	w.symbols, w.queue = slices.Grow(w.symbols[:0], len(word)), slices.Grow(w.queue, len(word))
	w.afterUnknown = false
	for _, c := range word {
		if id := m.vocabulary.value(m.vocabulary.edges.get(root, c.r)); id != none {
			w.add(id, utf8.RuneLen(c.r))
		} else {
			m.addUnknown(w, string(c.r))
		}
	}
	e.tokens = slices.Grow(e.tokens, m.merge(w))

	// Pieces are laid end to end by size, as Hugging Face lays them, so those
	// after a character that was left out stand too early in their word.
	first, excess := 0, 0 // excess: the bytes of word[first] that earlier pieces cover
	for i := 0; i < len(w.symbols); i = int(w.symbols[i].next) {
		last := first
		for excess += int(w.symbols[i].size); excess > utf8.RuneLen(word[last].r); last++ {
			excess -= utf8.RuneLen(word[last].r)
		}
		e.emit(w.symbols[i].id, word[first:last+1])
		if first = last; excess == utf8.RuneLen(word[last].r) {
			first, excess = last+1, 0
		}
	}
}

func (w *bpeMemory) add(id int32, size int) {
	i := int32(len(w.symbols))
	w.symbols, w.afterUnknown = append(w.symbols, symbol{id, int32(size), i - 1, i + 1, none}), false
}

func (m *bpe) addUnknown(w *bpeMemory, character string) {
	switch {
	case m.bytes != nil && !slices.ContainsFunc([]byte(character), func(b byte) bool { return m.bytes[b] == none }):
		for _, b := range []byte(character) {
			w.add(m.bytes[b], 1)
		}
	case m.fuseUnknown && w.afterUnknown:
		w.symbols[len(w.symbols)-1].size += int32(len(character))
	case m.unknown != none:
		w.add(m.unknown, len(character))
		w.afterUnknown = true
	}
}

// merge returns how many symbols are left.
func (m *bpe) merge(w *bpeMemory) int {
	symbols, count, left := w.symbols, int32(len(w.symbols)), len(w.symbols)
	consider := func(i int32) {
		s := &symbols[i]
		if s.rank = none; s.next < count {
			s.rank = m.ranks.get(s.id, symbols[s.next].id)
		}
		if s.rank != none {
			w.queue.push(uint64(s.rank)<<32 | uint64(i))
		}
	}
	for i := range count {
		consider(i)
	}
	for len(w.queue) > 0 {
		top := w.queue.pop()
		rank, i := int32(top>>32), int32(top)
		s := &symbols[i]
		if s.rank != rank {
			continue // one of the two has been merged since
		}
		right := &symbols[s.next]
		s.id, s.size, s.next, right.rank = m.merged[rank], s.size+right.size, right.next, none
		if s.next < count {
			symbols[s.next].previous = i
		}
		left--
		consider(i)
		if s.previous != none {
			consider(s.previous)
		}
	}
	return left
}

// mergeQueue is a binary min-heap of rank<<32 | position. With container/heap,
// each push would allocate.
type mergeQueue []uint64

func (q *mergeQueue) push(x uint64) {
	h := *q
	i := len(h)
	h = append(h, x)
	for ; i > 0 && h[(i-1)/2] > x; i = (i - 1) / 2 {
		h[i] = h[(i-1)/2]
	}
	h[i], *q = x, h
}

func (q *mergeQueue) pop() uint64 {
	h := *q
	n := len(h) - 1
	top, x, i := h[0], h[n], 0
	for child := 1; child < n; child = 2*i + 1 {
		if child+1 < n && h[child+1] < h[child] {
			child++
		}
		if x <= h[child] {
			break
		}
		h[i], i = h[child], child
	}
	h[i], *q = x, h[:n]
	return top
}
