package search

import (
	"yuyi/internal/corpus"
	"yuyi/internal/corpus/match"
)

// Senses is all that the engine knows of wordnets and taggers. Its functions
// are called from several goroutines.
type Senses interface {
	// Expand says which senses pass a test, such as isa="animal.n.01". For the
	// attribute "sense" it is asked only if some segment is not Tagged.
	Expand(attribute string, value *match.Pattern) (Meaning, error)
	// Tag gives the sense of a token in a segment that is not Tagged, or of the
	// multiword that holds it. If its sentence has not been tagged yet, the
	// engine takes the test as passed, so the search's result is not to be used:
	// the caller tags the sentences that were asked for and compiles the search
	// again, until none is asked for.
	Tag(s *corpus.Segment, pos int) (sense string, p float64, known bool)
	// Continues is Segment.Continues for such a token, and false if it is not known.
	Continues(s *corpus.Segment, pos int) bool
}

// Meaning is a set of senses.
type Meaning struct {
	Has func(sense string) bool // "" is a token with no sense
	// Candidates is called for each segment that is not Tagged.
	Candidates func(s *corpus.Segment) (Candidates, error)
}

// Candidates are the tokens of a segment that a tagger might give one of the
// senses. No other token's Tag is asked for. Any token is one if Values is nil.
type Candidates struct {
	// Values has, by the name of an attribute, values of which a candidate has at least one.
	Values map[string]match.Set
	// Holds, if not nil, narrows that down: a word of a multiword is a candidate only beside the others.
	Holds func(pos int) bool
}
