package prompt

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// retriever finds examples. It remembers each text's terms, since items share their pools.
type retriever map[*Item][]string

func (r retriever) terms(it *Item) []string {
	if r[it] == nil {
		r[it] = terms(it.Text)
	}
	return r[it]
}

// examples are the n items of the pool that share the most with an item's text, by the
// rarity of their terms there. The likest comes last, next to the question.
// The question itself, also in another language, is never among them.
func (r retriever) examples(it *Item, n int) []*Item {
	bare := func(it *Item) string { return strings.ReplaceAll(it.Text, "**", "") }
	own := bare(it)
	pool := slices.DeleteFunc(slices.Clone(it.Pool), func(other *Item) bool { return bare(other) == own || it.ID != "" && other.ID == it.ID })
	holders := map[string]int{}
	for _, term := range r.terms(it) {
		holders[term] = 0
	}
	for _, other := range pool {
		for _, term := range r.terms(other) {
			if _, wanted := holders[term]; wanted {
				holders[term]++
			}
		}
	}
	scores := make(map[*Item]float64, len(pool))
	for _, other := range pool {
		for _, term := range r.terms(other) {
			if holders[term] > 0 {
				scores[other] += math.Log(1+float64(len(pool))/float64(holders[term])) / math.Sqrt(float64(len(r.terms(other))))
			}
		}
	}
	slices.SortStableFunc(pool, func(a, b *Item) int { return cmp.Compare(scores[b], scores[a]) })
	best := slices.Clone(pool[:min(n, len(pool))])
	slices.Reverse(best)
	return best
}
