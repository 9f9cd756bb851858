package subset

import (
	"fmt"
	"testing"
	"time"

	"pgregory.net/rapid"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/corpustest"
)

func TestNarrowedChoosesJustItsGroup(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		first := time.Date(rapid.SampledFrom([]int{999, 1999, 2020}).Draw(r, "year"), 12, 20, 0, 0, 0, 0, time.UTC)
		var docs []*corpus.Document
		for i := range 12 {
			date := first.Add(time.Duration(rapid.IntRange(0, 4000).Draw(r, "hours")) * time.Hour).Format(corpus.DateLayout)
			docs = append(docs, corpustest.Doc("word\n", fmt.Sprint("id=", i), "date="+date[:rapid.SampledFrom([]int{4, 7, 10, 19}).Draw(r, "length")],
				"genre="+rapid.SampledFrom([]string{"a", "a b", "a.b", "1..3", "2"}).Draw(r, "genre")))
		}
		c, criterion := corpustest.Build(t, docs), rapid.SampledFrom([]string{"genre", "date"}).Draw(r, "name")
		if unit := rapid.SampledFrom(append([]string{""}, Units...)).Draw(r, "unit"); criterion == "date" && unit != "" {
			criterion += ":" + unit
		}
		by, err := By(c, []string{criterion})
		if err != nil {
			return // no date is that exact
		}
		group := by.At(c.Segments[0], 0)[0]
		conditions, ok := Narrowed(nil, criterion, group)
		if !ok {
			return
		}
		chosen, err := Where(t.Context(), c, conditions)
		for pos := range c.Tokens {
			if in := chosen.Within(pos, pos+1).Tokens() > 0; err != nil || in != (by.At(c.Segments[0], pos)[0] == group) {
				r.Fatalf("%s %s as %s: token %d is in: %t; %v", criterion, group, conditions, pos, in, err)
			}
		}
	})
}
