package chinese

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"unsafe"

	"yuyi/internal/pack"
	"yuyi/internal/perceptron"
	"yuyi/internal/wordnet"
)

// A compiled lexicon has the sections
//
//	info      JSON: lexiconInfo
//	slots     uint64: a hash table, with linear probing, of 32 bits of a key's hash
//	          over an entry; 0 is empty
//	chars     a char for each code point up to lastHan
//	respelt   lines: Traditional words that converting character by character gets wrong
//	variants  lines: the wordnet's words that have a character with variants
//
// Keys are in Simplified characters, whatever the text. That folds 了解 and 瞭解,
// or 周圍 and 週圍, of which the lists have only one.
//
// Change the version with anything that changes what compile makes.
var lexiconFormat = pack.Format{Kind: "chinese-lexicon", Version: 2, Remedy: "delete it"}

// entry is what a lexicon knows of a string; 0 if nothing.
type entry uint32

const (
	continues     entry = 1 << iota // some word begins with the string
	inWordnet                       // the wordnet has it
	frequencyBits = 2               // 5 bits: the length of its count in bits, or 0 if gse lacks it
	listedTagBits = 7               // 6 bits: an index into listedTags
	senseTagBits  = 13              // 3 times 6 bits: its senses' commonest tags, as 1 + an index into sinica.Tags
)

func (e entry) isWord() bool          { return e&^continues != 0 }
func (e entry) frequency() uint64     { return uint64(e >> frequencyBits & 31) }
func (e entry) listedTag() uint64     { return uint64(e >> listedTagBits & 63) }
func (e entry) senseTag(n int) uint64 { return uint64(e >> (senseTagBits + 6*n) & 63) }
func (e entry) senseTags() uint64     { return uint64(e >> senseTagBits) }

// char is what a lexicon knows of a character. It is stored as it is, in 20 bytes.
type char struct {
	alone       entry  // as a word by itself
	key         uint16 // its Simplified form
	traditional uint16 // its likeliest Traditional form
	script      script
	varies      bool // it has variants, or is one
	_           [3]byte
	traits
}

// traits tell how a character behaves in gse's words, on coarse scales. They
// let a little training text speak for characters that it lacks.
type traits struct {
	free           uint8 // stands alone, against within words
	prefix, suffix uint8 // makes a word of three characters from one of two
	surname, given uint8 // in Chinese names
	foreign        uint8 // in transliterated names
	endingTag      uint8 // the commonest listed tag of words that end in it
}

type lexiconInfo struct {
	// Broad is whether the wordnet is so large that a word's absence from it is evidence.
	Broad bool `json:"broad"`
}

// lexicon is gse's words and a wordnet's, in one table.
type lexicon struct {
	lexiconInfo
	file     *pack.File
	slots    []uint64
	chars    []char
	respelt  func() map[wordKey]string
	variants func() map[string][]string // by standard spelling
}

// wordKey is the hash of a string of characters.
type wordKey = perceptron.Feature

const emptyKey wordKey = 0x452821E638D01377

func (x *lexicon) char(r rune) char {
	if isCommonHan(r) {
		return x.chars[r]
	}
	return char{}
}

func (x *lexicon) key(word string) wordKey {
	key := emptyKey
	for _, r := range word {
		key = key.With(uint64(x.char(r).key))
	}
	return key
}

// slot returns the place that holds key, or the empty one where it belongs.
func (x *lexicon) slot(key wordKey) *uint64 {
	for i := uint64(uint32(key)) * uint64(len(x.slots)) >> 32; ; i++ {
		if i == uint64(len(x.slots)) {
			i = 0
		}
		if s := &x.slots[i]; *s == 0 || *s>>32 == uint64(key>>32) {
			return s
		}
	}
}

func (x *lexicon) find(key wordKey) entry { return entry(*x.slot(key)) }

// openLexicon reads the lexicon for a wordnet, which may be nil, from the
// cache, or else compiles it and tries to keep it there.
func openLexicon(w *wordnet.Wordnet, cacheDir string) (*lexicon, error) {
	source := "none"
	if w != nil {
		source = w.Digest()[:24]
	}
	// The lists' sizes stand for gse's version; hashing them would take a millisecond or two.
	name := fmt.Sprintf("lexicon-%d-%d-%d-%s.yuyi", lexiconFormat.Version, len(simplifiedList), len(traditionalList), source)
	return pack.Cached[*lexicon]{
		Dir: cacheDir, Name: filepath.Join("chinese", name), Format: lexiconFormat,
		Compile: func() ([]pack.Part, error) { return compile(w) }, Load: readLexicon,
	}.Open()
}

func readLexicon(f *pack.File) (*lexicon, error) {
	x := &lexicon{file: f}
	err := f.JSON("info", &x.lexiconInfo)
	section := func(name string) (data []byte) {
		if err == nil {
			data, err = f.Bytes(name)
		}
		return data
	}
	x.slots, x.chars = pack.View[uint64](section("slots")), viewChars(section("chars"))
	respelt, variants := section("respelt"), section("variants")
	if err != nil {
		return nil, err
	}
	if len(x.slots) == 0 || len(x.chars) != lastHan+1 {
		return nil, f.Damaged("a section has the wrong size")
	}
	x.respelt = sync.OnceValue(func() map[wordKey]string {
		words := map[wordKey]string{}
		for word := range strings.FieldsSeq(string(respelt)) {
			words[x.key(word)] = word
		}
		return words
	})
	x.variants = sync.OnceValue(func() map[string][]string {
		words := map[string][]string{}
		for word := range strings.FieldsSeq(string(variants)) {
			key := strings.Map(standard, word)
			words[key] = append(words[key], word)
		}
		return words
	})
	return x, nil
}

func viewChars(b []byte) []char {
	return unsafe.Slice((*char)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/int(unsafe.Sizeof(char{})))
}

func rawChars(chars []char) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(chars))), len(chars)*int(unsafe.Sizeof(char{})))
}
