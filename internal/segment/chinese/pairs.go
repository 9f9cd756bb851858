package chinese

import "cmp"

// perChar has a value for each character that lexicons cover.
type perChar[T any] [lastHan + 1]T

// pairing learns how each character is simplified by comparing gse's two lists.
// A word has the same count and tag in both, so 頭髮 3096 n and 头发 3096 n are
// a vote for 髮 → 发 once 頭 → 头 is known.
type pairing struct {
	simplified, traditional     []listed
	inSimplified, inTraditional perChar[int32]  // uses in words of two characters or more
	simple                      perChar[uint16] // 0 if not known to differ
}

func pairLists(simplified, traditional []listed) *pairing {
	p := &pairing{simplified: simplified, traditional: traditional}
	countUses(&p.inSimplified, simplified)
	countUses(&p.inTraditional, traditional)
	for range 2 { // the second round reaches characters that occur only beside other changed ones
		p.elect(p.vote())
	}
	return p
}

func countUses(uses *perChar[int32], words []listed) {
	for i := range words {
		if chars := words[i].chars(); len(chars) > 1 {
			for _, c := range chars {
				uses[c]++
			}
		}
	}
}

// blanked is a word with one character left out.
func blanked(w listed, at int) listed {
	w.spelling[at] = 1
	return w
}

type pair struct{ traditional, simplified uint16 }

// vote counts, for each unpaired Traditional character, what Simplified words
// have in its place. The pair with 0 counts the words that were tried.
func (p *pairing) vote() map[pair]int {
	open := map[listed][]uint16{}
	var wanted perChar[bool] // saves most look-ups in the second round
	votes := map[pair]int{}
	for _, w := range p.traditional {
		unknown, at := 0, 0
		for k, c := range w.chars() {
			if p.simple[c] != 0 {
				w.spelling[k] = p.simple[c]
			} else if p.inTraditional[c] > p.inSimplified[c] {
				unknown, at = unknown+1, k
			}
		}
		if key := blanked(w, at); unknown == 1 && w.spelling[1] != 0 {
			open[key] = append(open[key], w.spelling[at])
			votes[pair{w.spelling[at], 0}]++
			wanted[key.spelling[0]], wanted[key.spelling[1]] = true, true
		}
	}
	for _, w := range p.simplified {
		for k, c := range w.chars() {
			if key := blanked(w, k); wanted[key.spelling[0]] && wanted[key.spelling[1]] {
				for _, t := range open[key] {
					votes[pair{t, c}]++
				}
			}
		}
	}
	return votes
}

// elect gives each character the partner with the most votes and, of equals,
// the one that is used about as often.
func (p *pairing) elect(votes map[pair]int) {
	distance := func(x pair) int32 {
		d := p.inSimplified[x.simplified] - p.inTraditional[x.traditional]
		return max(d, -d) + 8*p.inTraditional[x.simplified]
	}
	for x, n := range votes {
		if x.simplified == 0 || x.simplified == x.traditional || 2*n < votes[pair{x.traditional, 0}] {
			continue
		}
		if n == 1 && distance(x) > 3 { // one word in common is chance, unless both characters are rare
			continue
		}
		held := pair{x.traditional, p.simple[x.traditional]}
		if held.simplified == 0 ||
			cmp.Or(cmp.Compare(votes[held], n), cmp.Compare(distance(x), distance(held)), cmp.Compare(x.simplified, held.simplified)) < 0 {
			p.simple[x.traditional] = x.simplified
		}
	}
}
