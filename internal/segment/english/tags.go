package english

import (
	"math/bits"
	"slices"
)

// tag is a UPOS tag. The values are the tagger's classes, and are stored.
type tag uint8

const (
	noun tag = iota
	propn
	verb
	aux
	adj
	adv
	pron
	det
	adp
	sconj
	cconj
	part
	num
	intj
	punct
	sym
	other
	tagCount
	noTag = tagCount // beyond the sentence, or not known
)

var tagNames = [tagCount]string{
	"NOUN", "PROPN", "VERB", "AUX", "ADJ", "ADV", "PRON", "DET", "ADP", "SCONJ", "CCONJ", "PART", "NUM", "INTJ", "PUNCT", "SYM", "X",
}

func (t tag) String() string { return tagNames[t] }

// tagOf returns noTag for what is not a UPOS tag.
func tagOf(name string) tag {
	if i := slices.Index(tagNames[:], name); i >= 0 {
		return tag(i)
	}
	return noTag
}

// IsUPOS reports whether name is one of the 17 universal tags.
func IsUPOS(name string) bool { return tagOf(name) != noTag }

// tagSet holds the tags that a word may have.
type tagSet uint32

const anyTag tagSet = 1<<tagCount - 1

func setOf(tags ...tag) (s tagSet) {
	for _, t := range tags {
		s |= 1 << t
	}
	return s
}

func (s tagSet) has(t tag) bool { return s>>t&1 != 0 }

// only returns the set's one tag, or noTag if it has several.
func (s tagSet) only() tag {
	if s&(s-1) != 0 {
		return noTag
	}
	return tag(bits.TrailingZeros32(uint32(s)))
}
