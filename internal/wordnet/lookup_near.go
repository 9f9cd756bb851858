package wordnet

import (
	"cmp"
	"slices"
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
	var (
		other []rune
		rows  = make([]int, 3*(len(want)+1))
	)
	for word := range x.Words() {
		if n := utf8.RuneCountInString(word); n < len(want)-most || n > len(want)+most {
			continue
		}
		other = other[:0]
		for _, r := range word {
			other = append(other, fold(r))
		}
		if edits := editDistance(other, want, most, rows); edits <= most {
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

// editDistance counts the insertions, deletions, replacements and swaps of
// neighbours that turn a into b, and gives up beyond most. Its working space,
// rows, holds three times len(b)+1.
func editDistance(a, b []rune, most int, rows []int) int {
	n := len(b) + 1
	older, old, row := rows[:n], rows[n:2*n], rows[2*n:]
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range b {
			row[j+1] = min(old[j], old[j+1], row[j]) + 1
			if a[i] == b[j] {
				row[j+1] = old[j]
			} else if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
		if slices.Min(row) > most {
			return most + 1
		}
	}
	return row[len(b)]
}
