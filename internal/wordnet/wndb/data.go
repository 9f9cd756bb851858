package wndb

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"yuyi/internal/wordnet"
)

// entry is what a data line holds that can be resolved only after all are read.
type entry struct {
	line     int
	lexfile  int
	members  []member
	pointers []pointer
}

type member struct {
	word     string // with "_", in its own case
	lexID    int
	position string
	frames   []string
	sense    wordnet.SenseRef
	indexed  bool // sense is set
}

type pointer struct {
	relation string
	target   address
	from, to int // members, from 1; 0 for the synset itself
}

// fields reads a line's fields in turn, and keeps the first error.
type fields struct {
	rest string
	err  error
}

func (f *fields) done() bool { return f.err != nil || strings.TrimSpace(f.rest) == "" }

func (f *fields) fail(found, wanted string) {
	switch {
	case f.err != nil:
	case found == "":
		f.err = fmt.Errorf("the line ends where %s should be", wanted)
	default:
		f.err = fmt.Errorf("found %.40q where %s should be", found, wanted)
	}
}

func (f *fields) word(wanted string) (word string) {
	word, f.rest, _ = strings.Cut(strings.TrimLeft(f.rest, " "), " ")
	if word == "" {
		f.fail("", wanted)
	}
	return word
}

// number reads a number in [0, limit).
func (f *fields) number(wanted string, base, limit int) int {
	word := f.word(wanted)
	n, err := strconv.ParseUint(word, base, 31)
	if err != nil || int(n) >= limit {
		f.fail(word, wanted)
		return 0
	}
	return int(n)
}

func (f *fields) offset() int { return f.number("a synset offset", 10, 1e9) }

// count reads how many items follow, which the line must have room for.
func (f *fields) count(wanted string, base int) int { return f.number(wanted, base, len(f.rest)) }

func (f *fields) pos() (wordnet.POS, string) {
	letter := f.word("a part of speech")
	if i := strings.Index("nvars", letter); i >= 0 && len(letter) == 1 {
		return [...]wordnet.POS{wordnet.Noun, wordnet.Verb, wordnet.Adjective, wordnet.Adverb, wordnet.Adjective}[i], letter
	}
	f.fail(letter, "a part of speech")
	return 0, ""
}

// readData reads lines of the form
//
//	offset lexfile type words (word lexid)... pointers (symbol offset pos fromto)... [frames (+ frame word)...] | gloss
func (im *importer) readData(_ context.Context, pos wordnet.POS) error {
	return im.eachLine("data."+parts[pos], func(number int, line string) error {
		columns, gloss, hasGloss := strings.Cut(line, "|")
		f := fields{rest: columns}
		at := address{pos, f.offset()}
		e := entry{line: number, lexfile: f.number("a lexicographer file's number", 10, len(lexfiles))}
		own, letter := f.pos()
		e.members, e.pointers = f.members(pos), f.pointers()
		if pos == wordnet.Verb && !f.done() {
			f.frames(e.members)
		}
		if !f.done() {
			f.fail(f.word(""), "the gloss")
		}
		_, twice := im.refs[at]
		switch {
		case f.err != nil:
			return f.err
		case !hasGloss || len(e.members) == 0:
			return errors.New("the synset lacks its words or its gloss")
		case own != pos:
			return fmt.Errorf("a synset of type %s does not belong in this file", letter)
		case twice:
			return fmt.Errorf("offset %08d is used twice", at.offset)
		}
		synset := wordnet.Synset{ID: fmt.Sprintf("%08d-%s", at.offset, letter), POS: pos, Satellite: letter == "s", Lexfile: lexfiles[e.lexfile]}
		synset.Definition, synset.Examples = splitGloss(gloss)
		im.refs[at] = wordnet.SynsetRef(len(im.entries))
		im.entries, im.lex.Synsets = append(im.entries, e), append(im.lex.Synsets, synset)
		return nil
	})
}

func (f *fields) members(pos wordnet.POS) []member {
	members := make([]member, f.count("the number of words", 16))
	for i := range members {
		m := &members[i]
		m.word, m.lexID = f.word("a word"), f.number("a lexical id", 16, 100)
		if open := strings.LastIndexByte(m.word, '('); pos == wordnet.Adjective && open > 0 && strings.HasSuffix(m.word, ")") {
			m.word, m.position = m.word[:open], m.word[open+1:len(m.word)-1]
		}
	}
	return members
}

func (f *fields) pointers() []pointer {
	pointers := make([]pointer, f.count("the number of pointers", 10))
	for i := range pointers {
		p := &pointers[i]
		symbol := f.word("a pointer")
		if p.relation = relations[symbol]; p.relation == "" {
			f.fail(symbol, "a pointer")
		}
		p.target.offset = f.offset()
		p.target.pos, _ = f.pos()
		words := f.number("a pointer's source and target", 16, 1<<16)
		p.from, p.to = words>>8, words&0xff
	}
	return pointers
}

func (f *fields) frames(members []member) {
	for range f.count("the number of frames", 10) {
		if plus := f.word("a frame"); plus != "+" {
			f.fail(plus, "a frame")
		}
		number, word := f.number("a frame's number", 10, 100), f.number("a frame's word", 16, len(members)+1)
		frame := strconv.Itoa(number) // later wordnets add frames of their own
		if 1 <= number && number <= len(frames) {
			frame = frames[number-1]
		}
		for i := range members {
			if word == 0 || word == i+1 {
				members[i].frames = append(members[i].frames, frame)
			}
		}
	}
}
