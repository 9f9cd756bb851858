package fast

import "slices"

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

// collocate sums a sense's weights for some features, and perhaps lists their rows.
func (m *Model) collocate(features []key, sense key, rows *[]int) (sum float32) {
	for _, f := range features {
		if row := m.collocations.find(sense.with(f)); row != absent {
			if sum += m.collocations.values[row]; rows != nil {
				*rows = append(*rows, row)
			}
		}
	}
	return sum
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
					all = append(all, s.key.with(f))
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
	squares    []float32
	features   []key
	rows, ends []int
	errors     []float64
}

func (l *collocationLearner) learn(c *lesson, rate float32) {
	l.features, l.rows, l.ends, l.errors = c.features(l.features[:0]), l.rows[:0], append(l.ends[:0], 0), l.errors[:0]
	for _, s := range c.senses {
		l.errors = append(l.errors, float64(l.collocate(l.features, s.key, &l.rows)))
		l.ends = append(l.ends, len(l.rows))
	}
	c.compare(l.errors)
	for i, e := range l.errors {
		for _, row := range l.rows[l.ends[i]:l.ends[i+1]] {
			l.squares[row] += float32(e * e)
			l.collocations.values[row] -= rate * collocationRate * float32(e) / sqrt(l.squares[row]+2)
		}
	}
}
