package fast

import (
	"sort"
	"unicode"
	"unicode/utf8"

	"yuyi/internal/text"
)

// unit is a run of letters and digits, a Chinese character or a mark. Units need
// no segmenter, so a word is read alike in raw text, in a corpus and as a target.
type unit struct {
	start, end int32
	// shape is a word's capital and ending, or a character with the next.
	key, shape key
	han        bool
	weight     float32  // near 0 for the commonest words; 0 if it has no vector
	word       int32    // its row among the words
	roles      [2]int32 // the rows of its key and its shape
}

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9'
	}
	return !text.IsHan(r) && unicode.In(r, unicode.L, unicode.N, unicode.M)
}

// split appends the units of s, without their rows.
func split(units []unit, s string) []unit {
	const ending = 2 // letters
	var last uint64  // runes, the latest lowest
	inWord, capital := false, key(0)
	for i, r := range s {
		letter := isWordRune(r)
		if !letter && (unicode.IsSpace(r) || unicode.IsControl(r)) {
			inWord = false
			continue
		}
		han := !letter && text.IsHan(r)
		if n := len(units); han && n > 0 && units[n-1].han {
			units[n-1].shape = units[n-1].key.with(key(r))
		}
		if !inWord || !letter {
			units, last, capital = append(units, unit{start: int32(i), key: 1, han: han}), 0, 2
			if unicode.IsUpper(r) {
				capital = 3
			}
		}
		_, size := utf8.DecodeRuneInString(s[i:])
		if r = unicode.ToLower(r); unicode.IsDigit(r) {
			r = '0'
		}
		u := &units[len(units)-1]
		inWord, last = letter, last<<8|uint64(r&0xFF)
		u.end, u.key, u.shape = int32(i+size), u.key.with(key(r)), capital
		if letter {
			u.shape = capital.with(key(last & (1<<(8*ending) - 1)))
		}
	}
	return units
}

// Text is a sentence as a model sees it.
type Text []unit

// Read finds the model's rows for the units of s.
func (m *Model) Read(s string) Text {
	return m.lookUp(split(make([]unit, 0, len(s)/4+1), s))
}

func (m *Model) lookUp(t Text) Text {
	for i := range t {
		u := &t[i]
		u.roles = [2]int32{int32(m.roles.find(u.key)), int32(m.roles.find(u.shape))}
		if u.word = int32(m.words.find(u.key)); u.word != absent {
			u.weight = m.weights.values[u.word]
		}
	}
	return t
}

// use is a word in its sentence: the units from one up to another.
type use struct {
	Text
	from, to int
}

func (t Text) use(word text.Span) use {
	from := sort.Search(len(t), func(i int) bool { return int(t[i].end) > word.Start })
	return use{t, from, max(from, sort.Search(len(t), func(i int) bool { return int(t[i].start) >= word.End }))}
}

// at is nil beyond the sentence.
func (t Text) at(i int) *unit {
	if i < 0 || i >= len(t) {
		return nil
	}
	return &t[i]
}

// A unit that weighs more than this is a content word.
const contentWeight = 0.5

// content is the nearest content word from a place on, in one direction: often a subject or an object.
func (t Text) content(from, step int) *unit {
	const reach = 6
	for i := range reach {
		if u := t.at(from + i*step); u == nil || u.word == absent || u.weight > contentWeight {
			return u
		}
	}
	return nil
}

// The places of a use's neighbours.
const (
	itself = iota
	left1
	left2
	left3
	right1
	right2
	right3
	leftContent
	rightContent
	places
)

func (u use) neighbours() [places]*unit {
	return [places]*unit{u.at(u.from), u.at(u.from - 1), u.at(u.from - 2), u.at(u.from - 3), u.at(u.to), u.at(u.to + 1), u.at(u.to + 2),
		u.content(u.from-1, -1), u.content(u.to, 1)}
}
