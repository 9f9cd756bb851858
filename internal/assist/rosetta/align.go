package rosetta

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"
)

const (
	beamWidth   = 10
	longestForm = 24
)

// offers are forms that a concept may take at a stated cost, whatever the counts say.
type offers func(c *concept) []formCount

// aligner finds and prices the cuts of one sentence.
type aligner struct {
	*counts
	*example
	pricers []pricer
	prefix  []float64 // the cost of the letters before each place
	pairs   []pairCost
}

// pairCost is worked out when it is first needed.
type pairCost struct {
	order float64
	join  [2]float64
}

func (m *counts) aligner(x *example) *aligner {
	n := len(x.concepts)
	a := &aligner{m, x, make([]pricer, n), make([]float64, len(x.letters)+1), make([]pairCost, n*n)}
	for i := range x.concepts {
		a.pricers[i] = m.pricer(&x.concepts[i])
	}
	for i := range len(x.letters) {
		a.prefix[i+1] = a.prefix[i] + m.cost[x.letters[i]]
	}
	return a
}

// place is the cost of speaking concept c after those that are used, of which last is the last.
func (a *aligner) place(used uint64, last, c int, joined bool) (cost float64) {
	n, returns := len(a.concepts), false
	for rest := used; rest != 0; rest &= rest - 1 {
		u := bits.TrailingZeros64(rest)
		if a.pairs[u*n+c].order == 0 {
			p, weight := a.before(a.analysis, u, c), orderAcrossWeight
			if a.concepts[u].node == a.concepts[c].node {
				weight = orderWithinWeight
			}
			a.pairs[u*n+c].order, a.pairs[c*n+u].order = -weight*math.Log(p), -weight*math.Log(1-p)
		}
		cost += a.pairs[u*n+c].order
		returns = returns || a.concepts[u].node == a.concepts[c].node
	}
	if last < 0 {
		return 0
	}
	if from := a.concepts[last].node; returns && from != a.concepts[c].node && from.parent != a.concepts[c].node {
		cost += returnCost
	}
	pair := &a.pairs[last*n+c]
	if pair.join[0] == 0 {
		p := a.join(&a.concepts[last], &a.concepts[c])
		pair.join = [2]float64{-math.Log(p), -math.Log(1 - p)}
	}
	if joined {
		return cost + pair.join[0]
	}
	return cost + pair.join[1]
}

func (a *aligner) skip(at int) float64 {
	if a.letters[at] == space {
		return 0
	}
	return a.cost[a.letters[at]] + unexplainedCost
}

// price is the length of the sentence's description by these cuts, given the counts.
func (a *aligner) price(cuts []cut) (cost float64) {
	for _, p := range a.pricers {
		cost += p.silent
	}
	var used, word uint64
	at, last := 0, -1
	for _, c := range cuts {
		if strings.IndexByte(a.letters[at:c.start], space) >= 0 {
			cost, word = cost+a.strays(word), 0
		}
		word |= 1 << c.concept
		p := &a.pricers[c.concept]
		cost += a.place(used, last, c.concept, c.start == 0 || a.letters[c.start-1] != space)
		cost += p.price(a.letters[c.start:c.end], a.prefix[c.end]-a.prefix[c.start]) - p.silent
		for ; at < c.start; at++ {
			cost += a.skip(at)
		}
		at, last, used = c.end, c.concept, used|1<<c.concept
	}
	for ; at < len(a.letters); at++ {
		cost += a.skip(at)
	}
	return cost + a.strays(word) + a.strandings(used)
}

// stranded reports whether concept c marks a word that is not spoken.
func (a *analysis) stranded(c int, used uint64) bool {
	host := a.concepts[c].host
	return host >= 0 && used>>host&1 == 0 && a.concepts[host].kind != verb
}

// strays is the cost of a word's affixes that mark a word of some other phrase.
func (a *analysis) strays(word uint64) (cost float64) {
	if word&(word-1) == 0 {
		return 0
	}
	for rest := word; rest != 0; rest &= rest - 1 {
		c := &a.concepts[bits.TrailingZeros64(rest)]
		if c.host < 0 || word>>c.host&1 == 1 {
			continue
		}
		for others := word; others != 0; others &= others - 1 {
			if d := &a.concepts[bits.TrailingZeros64(others)]; d.content && d.node != c.node && d.node.parent != c.node {
				cost += strayCost
				break
			}
		}
	}
	return cost
}

// strandings is the cost of affixes with no word, and of persons with no sign.
func (a *analysis) strandings(used uint64) (cost float64) {
	for c := range a.concepts {
		if used>>c&1 == 1 && a.stranded(c, used) {
			cost += strandedCost
		}
		if who := &a.concepts[c]; who.kind == pronoun && who.gloss != "3SG" && used&who.signs == 0 {
			cost += lostPersonCost
		}
	}
	return cost
}

type edge struct {
	end, concept int
	cost         float64
}

// edges lists the cuts that may start at each place. If the lexicon is open, a new form may run
// between any two places where a word or a known form starts or ends.
func (a *aligner) edges(offered offers, open bool) [][]edge {
	s := a.letters
	edges, seam := make([][]edge, len(s)+1), make([]bool, len(s)+1)
	for c := range a.concepts {
		p := &a.pricers[c]
		forms := p.known
		if offered != nil {
			forms = append(slices.Clip(offered(&a.concepts[c])), forms...)
		}
		for _, f := range forms {
			for at := 0; ; at++ {
				found := strings.Index(s[at:], f.form)
				if found < 0 {
					break
				}
				at += found
				edges[at] = append(edges[at], edge{at + len(f.form), c, p.spoken + f.n - p.silent})
				seam[at], seam[at+len(f.form)] = true, true
			}
		}
	}
	for start := 0; open && start < len(s); start++ {
		if s[start] == space || start > 0 && !seam[start] && s[start-1] != space {
			continue
		}
		for end, spaces := start+1, 0; end <= len(s) && spaces < 2 && (end-start <= longestForm || spaces == 0); end++ {
			if s[end-1] == space {
				spaces++
			} else if wordEnd := end == len(s) || s[end] == space; wordEnd || seam[end] && spaces == 0 {
				for c := range a.pricers {
					if p := &a.pricers[c]; p.content || end-start <= 9 {
						edges[start] = append(edges[start], edge{end, c, p.price(s[start:end], a.prefix[end]-a.prefix[start]) - p.silent})
					}
				}
			}
		}
	}
	return edges
}

type state struct {
	used, word uint64 // the concepts so far, and those of the last word
	cost, rank float64
	last       int32
	from, slot int16 // the state before it
}

// beam holds the best states that end at one place.
type beam struct {
	states [beamWidth]state
	n      int
}

// add ranks a state also by what the concepts that it has used could have saved later.
func (b *beam) add(s state, saving []float64) {
	if b.n == beamWidth && s.cost >= b.states[beamWidth-1].rank {
		return
	}
	s.rank = s.cost
	for used := s.used; used != 0; used &= used - 1 {
		s.rank += saving[bits.TrailingZeros64(used)]
	}
	at := slices.IndexFunc(b.states[:b.n], func(t state) bool { return t.used == s.used && t.last == s.last })
	switch {
	case at < 0 && b.n < beamWidth:
		at, b.n = b.n, b.n+1
	case at < 0 && s.rank < b.states[beamWidth-1].rank:
		at = beamWidth - 1
	case at < 0 || s.rank >= b.states[at].rank:
		return
	}
	for ; at > 0 && b.states[at-1].rank > s.rank; at-- {
		b.states[at] = b.states[at-1]
	}
	b.states[at] = s
}

// best searches for the cheapest cuts, from left to right.
func (a *aligner) best(offered offers, open bool) (cuts []cut) {
	edges, n, size := a.edges(offered, open), len(a.concepts), len(a.letters)
	saving := make([]float64, (size+1)*n)
	for at := size - 1; at >= 0; at-- {
		copy(saving[at*n:(at+1)*n], saving[(at+1)*n:])
		for _, e := range edges[at] {
			saving[at*n+e.concept] = max(saving[at*n+e.concept], a.prefix[e.end]-a.prefix[at]-e.cost)
		}
	}
	beams, placed := make([]beam, size+1), make([]float64, n)
	beams[0].add(state{last: -1}, nil)
	for at := range size {
		for slot, s := range beams[at].states[:beams[at].n] {
			if s.rank > beams[at].states[0].rank+beamMargin {
				break
			}
			past := state{s.used, s.word, s.cost + a.skip(at), 0, s.last, int16(at), int16(slot)}
			if a.letters[at] == space {
				past.word, past.cost = 0, past.cost+a.strays(s.word)
			}
			beams[at+1].add(past, saving[(at+1)*n:])
			var priced uint64
			for _, e := range edges[at] {
				bit := uint64(1) << e.concept
				if to := &beams[e.end]; s.used&bit != 0 || to.n == beamWidth && s.cost+e.cost >= to.states[beamWidth-1].rank {
					continue
				}
				if priced&bit == 0 {
					placed[e.concept], priced = a.place(s.used, int(s.last), e.concept, at == 0 || a.letters[at-1] != space), priced|bit
				}
				beams[e.end].add(state{s.used | bit, s.word | bit, s.cost + e.cost + placed[e.concept], 0, int32(e.concept), int16(at), int16(slot)}, saving[e.end*n:])
			}
		}
	}
	s := slices.MinFunc(beams[size].states[:beams[size].n], func(s, t state) int {
		return cmp.Compare(s.cost+a.strays(s.word)+a.strandings(s.used), t.cost+a.strays(t.word)+a.strandings(t.used))
	})
	for at := size; at > 0; {
		before := beams[s.from].states[s.slot]
		if before.used != s.used {
			cuts = append(cuts, cut{int(s.from), at, int(s.last)})
		}
		at, s = int(s.from), before
	}
	slices.Reverse(cuts)
	return cuts
}
