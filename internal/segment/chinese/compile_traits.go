package chinese

import (
	"math/bits"
	"slices"
)

// tally counts a character's places in gse's words.
type tally struct {
	aloneTokens, boundTokens                       int
	words, prefix, suffix, surname, given, foreign int
	endings                                        [64]int32 // by listed tag
}

func (x *lexicon) setTraits(words []listed) {
	tallies := map[uint16]*tally{}
	var byChar perChar[*tally]
	for r := firstHan; r <= lastHan; r++ {
		key := x.chars[r].key
		if tallies[key] == nil {
			tallies[key] = &tally{}
		}
		byChar[r] = tallies[key]
	}
	for _, w := range words {
		x.count(w, &byChar)
	}
	for r := firstHan; r <= lastHan; r++ {
		t := byChar[r]
		x.chars[r].traits = traits{
			free:      scale(64 * t.aloneTokens / (t.boundTokens + 50)),
			prefix:    scale(t.prefix / 4),
			suffix:    scale(t.suffix / 8),
			surname:   scale(t.surname * 32 / (t.words + 30)),
			given:     scale(t.given * 16 / (t.words + 10)),
			foreign:   scale(t.foreign * 32 / (t.words + 10)),
			endingTag: uint8(slices.Index(t.endings[:], slices.Max(t.endings[:]))),
		}
	}
}

// scale is a logarithm from 0 to 7.
func scale(n int) uint8 { return uint8(min(bits.Len(uint(n)), 7)) }

func (x *lexicon) count(w listed, byChar *perChar[*tally]) {
	chars, tag := w.chars(), listedTags[w.tag]
	first, last := byChar[chars[0]], byChar[chars[len(chars)-1]]
	if len(chars) == 1 {
		first.aloneTokens += int(w.count)
		return
	}
	last.endings[w.tag]++
	name := tag == "nr" || tag == "nrfg"
	for i, c := range chars {
		t := byChar[c]
		t.words++
		t.boundTokens += int(w.count)
		switch {
		case tag == "nrt" || name && len(chars) > 3:
			t.foreign++
		case name && len(chars) == 3 && i == 0:
			t.surname++
		case name && len(chars) == 3:
			t.given++
		}
	}
	if len(chars) == 3 && !name {
		common := func(a, b uint16) bool {
			return x.find(emptyKey.With(uint64(x.chars[a].key)).With(uint64(x.chars[b].key))).frequency() > 5
		}
		switch head, tail := common(chars[0], chars[1]), common(chars[1], chars[2]); {
		case head && !tail:
			last.suffix++
		case tail && !head:
			first.prefix++
		}
	}
}
