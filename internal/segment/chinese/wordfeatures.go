package chinese

import "yuyi/internal/perceptron"

// feature packs a template's number with its values, of which 56 bits count, so
// that one multiplication hashes both.
func feature(template, values uint64) perceptron.Feature {
	return emptyKey.With(values<<8 | template)
}

// two packs a value with a symbol.
func two(value, symbol uint64) uint64 { return value<<21 | symbol }

// small packs values of at most six bits.
func small(a, b, c, d uint64) uint64 { return a<<18 | b<<12 | c<<6 | d }

// standing is 0 to 3: whether the wordnet has a word, and whether lacking it means anything.
func (x *lexicon) standing(e entry) uint64 {
	n := uint64(e&inWordnet) / uint64(inWordnet)
	if x.Broad {
		n += 2
	}
	return n
}

var grades = [32]uint8{0, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4}

// grade is 0 for an unknown string, then 1 to 4 for ever commoner words. A word
// of the wordnet has at least 2.
func (e entry) grade() uint64 { return uint64(max(grades[e.frequency()], uint8(e&inWordnet))) }

func (e entry) known() uint64 { return min(e.grade(), 1) }

// class is the atom's kind, with digits as numerals.
func (a *atom) class() uint64 { return uint64(min(a.kind, numeral)) }

// repeats is 1 if two atoms are the same character, as in 看看 or 高高興興.
func repeats(a, b *atom) uint64 {
	if a.symbol == b.symbol && a.kind == han {
		return 1
	}
	return 0
}

// gapFeatures describes a cut before atom i.
func (c *clause) gapFeatures(f []perceptron.Feature, i int) []perceptron.Feature {
	ll, l, r, rr := &c.atoms[i-2], &c.atoms[i-1], &c.atoms[i], &c.atoms[i+1]
	before, across, after := ll.words[1], l.words[1], r.words[1]
	repeated := repeats(ll, l) | repeats(l, r)<<1 | repeats(r, rr)<<2 | repeats(ll, r)<<3 | repeats(l, rr)<<4
	f = append(f,
		feature(0, l.symbol),
		feature(1, r.symbol),
		feature(2, two(l.symbol, r.symbol)),
		feature(3, two(ll.symbol, l.symbol)),
		feature(4, two(r.symbol, rr.symbol)),
		feature(5, small(ll.class(), l.class(), r.class(), rr.class())<<6|repeated),
		feature(6, small(0, before.grade(), across.grade(), after.grade())),
		feature(7, small(0, l.alone.listedTag(), r.alone.listedTag(), across.known())),
		feature(8, two(before.listedTag(), r.symbol)),
		feature(9, two(after.listedTag(), l.symbol)),
		feature(10, small(uint64(l.foreign), uint64(r.foreign), before.known(), after.known())),
	)
	if l.kind != han || r.kind != han {
		f = append(f,
			feature(11, two(l.class()<<6|rr.class(), r.symbol)),
			feature(12, two(r.class()<<6|ll.class(), l.symbol)),
			feature(13, small(l.class(), r.alone.listedTag(), r.alone.senseTag(0), after.known())),
		)
	}
	return f
}

// wordFeatures describes the atoms [from, to) as a word.
func (c *clause) wordFeatures(f []perceptron.Feature, from, to int) []perceptron.Feature {
	atoms, e := c.atoms[from:to], c.entry(from, to)
	n := uint64(min(len(atoms), maxListed))
	identity, kinds := emptyKey, han
	for i := range atoms {
		identity, kinds = identity.With(atoms[i].symbol), max(kinds, atoms[i].kind)
	}
	f = append(f, identity, feature(20, small(0, n, e.frequency(), c.standing(e))))
	if e.isWord() {
		f = append(f,
			feature(21, small(0, n, e.listedTag(), min(e.grade(), 3))),
			feature(22, small(0, n, e.senseTag(0), c.standing(e))),
			feature(23, c.atoms[from-1].symbol).With(uint64(identity)),
			feature(24, c.atoms[to].symbol).With(uint64(identity)),
		)
	}
	if n == 1 {
		return append(f, feature(25, small(0, 0, uint64(atoms[0].free), uint64(atoms[0].suffix))))
	}
	class := n<<1 | e.known()
	f = append(f, feature(26, two(class, atoms[0].symbol)), feature(27, two(class, atoms[len(atoms)-1].symbol)))
	if kinds != han {
		f = c.numberFeatures(f, from, to, class)
	}
	return c.partFeatures(f, from, to, class)
}

// numberFeatures describes a word with every number in it made alike, so that 三月 speaks for 11月.
func (c *clause) numberFeatures(f []perceptron.Feature, from, to int, class uint64) []perceptron.Feature {
	atoms, pattern, shape := c.atoms[from:to], feature(28, 0), uint64(0)
	plain := uint64(0) // digits without a place, which tell 一九九二年 from 九十二年
	for i := range atoms {
		isHan := atoms[i].kind == han
		switch {
		case isHan:
			pattern = pattern.With(atoms[i].symbol)
		case atoms[i].symbol == year:
			plain += 4
		case !atoms[i].isPlace():
			plain++
		}
		if i == 0 || isHan != (atoms[i-1].kind == han) {
			pattern, shape = pattern.With(0), shape<<2|atoms[i].class()
		}
	}
	return append(f, pattern, pattern.With(min(plain/3, 1)+1), pattern.With(c.atoms[from-1].symbol+3), feature(29, shape<<6|class))
}

// partFeatures describes how a word is built: from a stem and an affix, as a name, or of two words.
func (c *clause) partFeatures(f []perceptron.Feature, from, to int, class uint64) []perceptron.Feature {
	first, second, last := &c.atoms[from], &c.atoms[from+1], &c.atoms[to-1]
	e, head, tail := c.entry(from, to), c.entry(from, to-1), c.entry(from+1, to)
	foreign := feature(30, small(class, uint64(first.foreign), uint64(second.foreign), uint64(last.foreign)))
	switch to - from {
	case 2:
		return append(f,
			feature(31, small(0, e.grade(), uint64(first.free), uint64(last.free))),
			feature(32, small(0, e.listedTag(), head.listedTag(), tail.listedTag())),
			feature(33, small(class, uint64(first.surname), uint64(first.given), uint64(last.given))),
			feature(34, two(class<<6|head.listedTag(), last.symbol)),
			feature(35, two(class<<6|tail.listedTag(), first.symbol)),
		)
	case 3:
		return append(f, foreign,
			feature(36, small(0, e.grade(), head.grade(), tail.grade())),
			feature(37, small(0, class, head.grade(), uint64(last.suffix))),
			feature(38, small(0, class, tail.grade(), uint64(first.prefix))),
			feature(39, small(class, uint64(first.surname), uint64(second.given), uint64(last.given))),
			feature(40, small(0, class, head.listedTag(), last.alone.listedTag())),
			feature(41, two(head.known(), last.symbol)),
			feature(42, two(tail.known(), first.symbol)),
			feature(43, small(class, uint64(first.surname), min(head.grade(), 2), tail.grade())),
		)
	}
	left, right := c.entry(from, from+2), c.entry(to-2, to)
	repeated := repeats(first, second) | repeats(&c.atoms[to-2], last)<<1 | repeats(first, &c.atoms[from+2])<<2
	return append(f, foreign,
		feature(44, small(class, left.grade(), right.grade(), head.known())),
		feature(45, small(class, e.listedTag(), min(left.grade(), 2), min(right.grade(), 2))),
		feature(46, small(0, 0, class, repeated)),
	)
}
