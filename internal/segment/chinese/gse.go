package chinese

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	_ "unsafe" // for go:linkname

	_ "github.com/go-ego/gse" // for its word lists
)

// gse exports its lists only as a trie that takes seconds to build, through a
// function that would link 23 MB of Japanese. So the two strings are named
// directly. Each has lines of "word frequency tag", and the Traditional one
// holds just those words of the Simplified one that conversion changes.
var (
	//go:linkname simplifiedList github.com/go-ego/gse.zhS
	simplifiedList string
	//go:linkname traditionalList github.com/go-ego/gse.zhT
	traditionalList string
)

// maxListed is the length of the longest word in a lexicon. Longer entries are
// phrases and names of institutions, which CKIP's standard cuts up.
const maxListed = 6

// spelling is a short word of characters from the Basic Multilingual Plane, padded with 0.
type spelling [maxListed]uint16

func (s *spelling) chars() []uint16 {
	if n := slices.Index(s[:], 0); n >= 0 {
		return s[:n]
	}
	return s[:]
}

// spell returns the standard spelling of a word, if a lexicon can hold it.
func spell(word string) (s spelling, ok bool) {
	n := 0
	for _, r := range word {
		if n == maxListed || !isCommonHan(r) {
			return s, false
		}
		s[n] = uint16(standard(r))
		n++
	}
	return s, n > 0
}

func (s *spelling) String() string { return string(utf16.Decode(s.chars())) }

// The block of characters that lexicons cover. Each takes three bytes in UTF-8.
const (
	firstHan, lastHan = 0x3400, 0x9FFF
	hanSize           = 3
)

func isCommonHan(r rune) bool { return firstHan <= r && r <= lastHan }

// listed is a word of gse's lists.
type listed struct {
	spelling
	count int32
	tag   uint8
}

// listedTags are the tags of gse's lists, which are jieba's. Each rare one counts
// as its first letter. Stored models depend on the order.
var listedTags = []string{
	"", "a", "ad", "an", "b", "c", "d", "e", "f", "g", "i", "j", "l", "m", "mq", "n", "ng", "nr", "nrfg", "nrt", "ns", "nt",
	"nz", "o", "p", "q", "r", "s", "t", "u", "v", "vg", "vn", "x", "y", "z", "zg",
}

func listedTag(tag string) uint8 {
	n, found := slices.BinarySearch(listedTags, tag)
	if !found {
		n = max(slices.Index(listedTags, tag[:1]), 0)
	}
	return uint8(n)
}

func parseList(list string) []listed {
	words := make([]listed, 0, strings.Count(list, "\n"))
	for line := range strings.Lines(list) {
		word, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		number, tag, _ := strings.Cut(rest, " ")
		count, _ := strconv.Atoi(number)
		if s, ok := spell(word); ok {
			words = append(words, listed{s, int32(count), listedTag(tag)})
		}
	}
	return words
}
