package search

import (
	"fmt"
	"strings"
	"testing"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/corpustest"
)

func TestPositionsGoPastFourBillion(t *testing.T) {
	const size, times = 1 << 18, 1<<14 + 1
	filler := one(t, corpustest.Doc(strings.Repeat("a ", size))).Segments[0]
	segments := make([]*corpus.Segment, times)
	for i := range segments {
		segments[i] = new(*filler) // one file, mapped once
	}
	c := corpus.New("large", append(segments, one(t, corpustest.Doc("b a c")).Segments[0])...)
	const last = size * times
	expect(t, c, Options{}, map[string]string{
		`"a" "b"`:              fmt.Sprint([]Hit{{last - 1, last + 1}}),
		`"b" []* "c" within s`: fmt.Sprint([]Hit{{last, last + 3}}),
	})
	s, _ := compiledFor(t, c, `"a"`, Options{})
	if n, err := s.Count(t.Context()); n != last+1 || err != nil {
		t.Errorf("counted %d, %v", n, err)
	}
}
