package wordnet

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"yuyi/internal/text"
)

// Near returns up to limit words that are spelt nearly as the query: the fewest
// edits first, then the commonest. Characters that fold makes equal, such as a
// Simplified one and its Traditional forms, cost no edit.
func (w *Wordnet) Near(query string, fold func(rune) rune, limit int) ([]string, error) {
	x, err := w.Index()
	if err != nil {
		return nil, err
	}
	// Of a name or a sense key that leads nowhere, the word may still be right.
	key, _, _ := strings.Cut(Key(query), "%")
	if word, _, _, ok := splitName(query); ok {
		key = word
	}
	found := x.near(key, fold)
	lemmas := make([]string, min(len(found), limit))
	for i := range lemmas {
		sense, err := w.Sense(x.Senses(found[i].key)[0])
		if err != nil {
			return nil, err
		}
		lemmas[i] = sense.Lemma
	}
	return lemmas, nil
}

type nearWord struct {
	key          string
	edits, count int
}

func (x *Index) near(key string, fold func(rune) rune) (found []nearWord) {
	want := []rune(strings.Map(fold, key))
	// Any more edits, and a short word would be near to most others.
	most := min(len(want)-1, 1)
	if len(want) > 4 && !strings.ContainsFunc(key, text.IsHan) {
		most = 2
	}
	rows := make([]int, 3*(len(want)+1))
	for place := 0; place < len(x.flags); place++ {
		word := x.key(uint32(place))
		edits, hopeless := editDistance(word, fold, want, most, rows)
		if hopeless > 0 {
			place = x.lastWith(word[:hopeless], place)
		} else if edits <= most && x.isWord(place) {
			near := nearWord{key: word, edits: edits}
			for pos := range Other + 1 {
				near.count += x.Count(word, pos)
			}
			found = append(found, near)
		}
	}
	slices.SortStableFunc(found, func(a, b nearWord) int { return cmp.Or(a.edits-b.edits, b.count-a.count) })
	return found
}

// lastWith finds the last key with the prefix of the one at place. It is seldom far.
func (x *Index) lastWith(prefix string, place int) int {
	lacks := func(at int) bool { return at >= len(x.flags) || !strings.HasPrefix(x.key(uint32(at)), prefix) }
	step := 1
	for ; !lacks(place + step); step *= 2 {
		place += step
	}
	return place + sort.Search(step-1, func(i int) bool { return lacks(place + 1 + i) })
}

// editDistance counts the insertions, deletions, replacements and swaps of
// neighbours that turn a, folded, into b. Beyond most it gives up, and tells how many
// bytes of a made it hopeless. Its working space, rows, holds three times len(b)+1.
func editDistance(a string, fold func(rune) rune, b []rune, most int, rows []int) (edits, hopeless int) {
	n := len(b) + 1
	older, old, row := rows[:n], rows[n:2*n], rows[2*n:]
	for j := range row {
		row[j] = j
	}
	before := rune(-1)
	for at := 0; at < len(a); {
		r, size := utf8.DecodeRuneInString(a[at:])
		r, at = fold(r), at+size
		older, old, row = old, row, older
		row[0] = old[0] + 1
		for j := range b {
			row[j+1] = min(old[j], old[j+1], row[j]) + 1
			if r == b[j] {
				row[j+1] = old[j]
			} else if j > 0 && r == b[j-1] && before == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
		if before = r; slices.Min(row) > most {
			return most + 1, at
		}
	}
	return row[len(b)], 0
}
