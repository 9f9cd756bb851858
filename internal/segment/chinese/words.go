package chinese

import (
	"math"
	"strings"
	"unicode/utf8"

	"yuyi/internal/perceptron"
	"yuyi/internal/text"
)

const (
	// Every span of up to maxFree atoms is a candidate word. A longer one must be
	// listed, or look like a number or a transliterated name.
	maxFree = 4
	maxWord = 32
	// padding is how many empty atoms stand at each end of a clause.
	padding = 2
	// maxStretch is the most atoms that are cut, or tokens that are tagged, at one
	// time. It bounds the working memory for text with no punctuation.
	maxStretch = 4096
)

// atom is a character or a number, within a clause.
type atom struct {
	char
	start  int
	kind   kind
	symbol uint64           // the character, or the shape of the number
	words  [maxListed]entry // of the strings that begin here, by length from 1
	// chain is how many atoms up to this one could all be of one number or name.
	chain uint8
}

// clause is a run of atoms with no space, punctuation or foreign word among them.
type clause struct {
	*lexicon
	atoms    []atom // padded; the first padding after them starts where they end
	nodes    []node
	features []perceptron.Feature
}

type node struct {
	score int64
	link  int // the start of the best word that ends here; once cut has chosen, the end of the next
}

func (c *clause) reset() { c.atoms = append(c.atoms[:0], make([]atom, padding)...) }

func (c *clause) isEmpty() bool { return len(c.atoms) == padding }

func (c *clause) add(k kind, s string, start int) {
	a := atom{start: start, kind: k, symbol: c.symbolOf(k, s)}
	a.char = c.char(rune(a.symbol))
	if k == digits || len(s) != hanSize { // it is no part of a listed word
		a.key, a.alone = 0, a.alone&^continues
	}
	if k != han || a.foreign >= 2 || isNumberPart(rune(a.symbol)) {
		a.chain = min(c.atoms[len(c.atoms)-1].chain+1, maxWord)
	}
	c.atoms = append(c.atoms, a)
}

func isNumberPart(r rune) bool {
	return r == '點' || r == '多' || r == '餘' || r == '幾' || r == '分' || r == '之'
}

// year is the symbol of four digits.
const year = 'Y'

// symbolOf is a character in its standard form. The treebank has few
// digits, so they pass for a numeral of like size, unless they could be a year.
func (x *lexicon) symbolOf(k kind, s string) uint64 {
	if k == digits {
		switch n := utf8.RuneCountInString(s); {
		case n <= 2:
			return '七'
		case n == 4 && !strings.ContainsFunc(s, isDot):
			return year
		}
		return '百'
	}
	r, _ := utf8.DecodeRuneInString(s)
	if x.char(r).varies {
		r = standard(r)
	}
	return uint64(r)
}

// close ends the clause at a byte offset, and looks up its strings.
func (c *clause) close(end int) {
	for range padding {
		c.atoms = append(c.atoms, atom{start: end})
	}
	for i := padding; i < len(c.atoms)-padding; i++ {
		a := &c.atoms[i]
		key := emptyKey.With(uint64(a.key))
		a.words[0] = a.alone
		for n := 1; n < maxListed && a.words[n-1]&continues != 0 && c.atoms[i+n].key != 0; n++ {
			key = key.With(uint64(c.atoms[i+n].key))
			a.words[n] = c.find(key)
		}
	}
}

// entry returns what the lexicon knows of the atoms [from, to).
func (c *clause) entry(from, to int) entry {
	if to-from > maxListed {
		return 0
	}
	return c.atoms[from].words[to-from-1]
}

// earliest is the first atom that a word ending before atom to may start at.
func (c *clause) earliest(to int) int {
	return max(padding, to-min(max(maxListed, int(c.atoms[to-2].chain)+2), maxWord))
}

func (c *clause) isCandidate(from, to int) bool {
	return to-from <= maxFree || c.entry(from, to).isWord() || int(c.atoms[to-2].chain) >= to-from-2
}

// insideNumber reports whether a cut before atom i would surely break a number,
// as in 三千|五百 or 3|萬. Shorter runs are the model's to judge: 統一|十年, 萬一.
func (c *clause) insideNumber(i int) bool {
	ll, l, r, rr := &c.atoms[i-2], &c.atoms[i-1], &c.atoms[i], &c.atoms[i+1]
	switch {
	case l.kind < numeral || r.kind < numeral:
		return false
	case r.isPlace():
		return l.kind == digits || ll.kind >= numeral || rr.kind >= numeral && l.symbol != '一'
	case r.symbol == '兩' && rr.kind < numeral: // taels
		return false
	}
	return (l.isPlace() || l.symbol == '零') && ll.kind >= numeral
}

func (a *atom) isPlace() bool {
	return a.kind == numeral && strings.ContainsRune("十百千萬億兆", rune(a.symbol))
}

// cut yields the best sequence of words, by Viterbi's algorithm over spans. A
// sequence scores the sum of its words and of the gaps between them.
func (c *clause) cut(m *perceptron.EdgeModel, yield func(text.Span)) {
	last := len(c.atoms) - padding
	c.nodes = append(c.nodes[:0], make([]node, padding+1)...)
	for to := padding + 1; to <= last; to++ {
		best := node{score: math.MinInt64}
		for from := c.earliest(to); from < to; from++ {
			if c.isCandidate(from, to) {
				c.features = c.wordFeatures(c.features[:0], from, to)
				if score := c.nodes[from].score + int64(m.Score(c.features)); score > best.score {
					best = node{score, from}
				}
			}
		}
		if to < last {
			c.features = c.gapFeatures(c.features[:0], to)
			best.score += int64(m.Score(c.features))
			if c.insideNumber(to) {
				best.score += math.MinInt32
			}
		}
		c.nodes = append(c.nodes, best)
	}
	for at, next := last, 0; at >= padding; {
		at, next, c.nodes[at].link = c.nodes[at].link, at, next
	}
	for at := padding; at < last; at = c.nodes[at].link {
		yield(text.Span{Start: c.atoms[at].start, End: c.atoms[c.nodes[at].link].start})
	}
}

// scan walks part of s. It calls onClause whenever c holds a whole clause, and
// onOther for each atom that is a token by itself.
func (c *clause) scan(s string, part text.Span, onClause func(), onOther func(text.Span)) {
	c.reset()
	flush := func(end int) {
		if !c.isEmpty() {
			c.close(end)
			onClause()
			c.reset()
		}
	}
	for at := part.Start; at < part.End; {
		k, size := nextAtom(s[at:part.End])
		if k.joins() {
			if len(c.atoms) >= maxStretch {
				flush(at)
			}
			c.add(k, s[at:at+size], at)
		} else {
			flush(at)
			if k != space {
				onOther(text.Span{Start: at, End: at + size})
			}
		}
		at += size
	}
	flush(part.End)
}
