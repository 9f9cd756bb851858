package fast

import (
	"math"
	"slices"
)

// features are facts about a use. Each has a weight for the senses that it was met with.
func (u use) features(all []key) []key {
	var k [places]key
	for i, n := range u.neighbours() {
		if n != nil {
			k[i] = n.key
		}
	}
	for n, pair := range [...][2]key{
		{k[itself]}, {k[left1]}, {k[right1]}, {k[left2]}, {k[right2]}, {k[leftContent]}, {k[rightContent]},
		{k[left2], k[left1]}, {k[left1], k[right1]}, {k[right1], k[right2]}, {k[left1], k[itself]}, {k[itself], k[right1]},
	} {
		all = append(all, key(n+1).with(pair[0]).with(pair[1]))
	}
	const reach = 4
	for d := range reach {
		for _, n := range [2]*unit{u.at(u.from - 1 - d), u.at(u.to + d)} {
			if n != nil && n.weight > contentWeight {
				all = append(all, n.key)
			}
			if n != nil && n.han {
				all = append(all, n.shape)
			}
		}
	}
	return all
}

// A collocation's key is that of a word and a feature, plus a mark for the sense.
// So one look finds a feature's weights for all of a word's senses.
const marks = 1 << 14

func firstKey(lemma, feature key) key { return min(lemma.with(feature), math.MaxUint32-marks) }

// hit is a weight that applies to one of the candidates.
type hit struct{ sense, row int }

// collocator is room to find weights in.
type collocator struct {
	features []key
	marked   [marks]uint16 // one more than the place of the candidate with each mark
	hits     []hit
}

// collocate lists the weights that apply to a use. They last until the next call.
func (c *collocator) collocate(t *table, u use, senses []*Sense) []hit {
	c.features, c.hits = u.features(c.features[:0]), c.hits[:0]
	// Candidates may be of several words, as those of "glasses" are.
	for from, to := 0, 0; from < len(senses); from = to {
		for ; to < len(senses) && senses[to].lemma == senses[from].lemma; to++ {
			c.marked[senses[to].mark] = uint16(to + 1)
		}
		for _, f := range c.features {
			first := firstKey(senses[from].lemma, f)
			for row := int(t.starts[first>>t.shift]); row < len(t.keys) && t.keys[row] < first+marks; row++ {
				if mark := t.keys[row] - first; mark < marks && c.marked[mark] != 0 {
					c.hits = append(c.hits, hit{int(c.marked[mark]) - 1, row})
				}
			}
		}
		for _, s := range senses[from:to] {
			c.marked[s.mark] = 0
		}
	}
	return c.hits
}

// collocationsOf lists features with the senses that they were met with: at most n, the commonest.
func collocationsOf(lessons []lesson, n int) []key {
	var all, features []key
	for i := range lessons {
		c := &lessons[i]
		features = c.features(features[:0])
		for j, s := range c.senses {
			if c.Shares[j] >= likely {
				for _, f := range features {
					all = append(all, firstKey(s.lemma, f)+s.mark)
				}
			}
		}
	}
	slices.Sort(all)
	for least := 1; ; least++ {
		var kept []key
		for i := least - 1; i < len(all) && len(kept) <= n; i++ {
			if first := i - least + 1; all[i] == all[first] && (first == 0 || all[first-1] != all[i]) {
				kept = append(kept, all[i])
			}
		}
		if len(kept) <= n {
			return kept
		}
	}
}

const collocationRate = 0.4

// collocationLearner is logistic regression by AdaGrad.
type collocationLearner struct {
	*Model
	collocator
	squares []float32
	errors  []float64
}

func (l *collocationLearner) learn(c *lesson, rate float32) {
	hits := l.collocate(&l.collocations, c.use, c.senses)
	l.errors = append(l.errors[:0], make([]float64, len(c.senses))...)
	for _, h := range hits {
		l.errors[h.sense] += float64(l.collocations.values[h.row])
	}
	c.compare(l.errors)
	for _, h := range hits {
		e := float32(l.errors[h.sense])
		l.squares[h.row] += e * e
		l.collocations.values[h.row] -= rate * collocationRate * e / sqrt(l.squares[h.row]+2)
	}
}
