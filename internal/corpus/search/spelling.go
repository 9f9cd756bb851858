package search

import (
	"slices"
	"strings"
	"unicode"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/cql"
	"yuyi/internal/corpus/match"
	"yuyi/internal/text"
)

// A text of more characters than longestSpelling is sought only as one token.
const (
	longestSpelling = 200
	longestPiece    = 24
)

// joined is the tokens that follow the one before with no space.
type joined struct{ guess }

func (joined) holds(r *run, pos int) bool {
	s, _ := r.locate(pos - 1)
	if s == nil {
		return false
	}
	_, gap := s.Written(pos - 1 - s.Base)
	return gap == ""
}

// speller finds the ways to make a text from a corpus's words. So a user need not
// know how 打電話 or don't was cut, and it may have been cut in several ways.
type speller struct {
	*walker
	text       []rune
	ignoreCase bool
	between    *pattern // what must hold between two pieces
	ways       map[[2]int]*pattern
}

func (w *walker) spelling(n cql.Spelling) *pattern {
	s := speller{w, []rune(n.Text), n.IgnoreCase, sequence(), map[[2]int]*pattern{}}
	whole := s.word(0, len(s.text))
	// "into" is not "in to", but "cannot" may have been cut.
	if !strings.ContainsFunc(n.Text, func(r rune) bool { return text.IsHan(r) || !unicode.In(r, unicode.L, unicode.N, unicode.M) }) {
		if s.between = assert(joined{}); whole != nil {
			return whole
		}
	}
	if len(s.text) <= longestSpelling {
		whole = s.spell(0, len(s.text))
	}
	if whole == nil {
		return token(or())
	}
	return whole
}

// word is the token of the characters [from, to), or nil if the corpus has none.
func (s *speller) word(from, to int) *pattern {
	word := string(s.text[from:to])
	flags := match.Flags{Literal: true, IgnoreCase: s.ignoreCase && strings.ToUpper(word) != strings.ToLower(word)}
	if !flags.IgnoreCase && !slices.ContainsFunc(s.corpus.Segments, func(segment *corpus.Segment) bool {
		_, found := segment.Attribute(corpus.Word).Find(word)
		return found
	}) {
		return nil
	}
	c := s.cond(cql.Test{Attribute: corpus.Word, Op: "=", Value: cql.Name{Text: word}, Flags: flags})
	if c.traits().share == 0 {
		return nil
	}
	return token(c)
}

// spell chooses the word that holds the middle character, which keeps the pattern small.
func (s *speller) spell(from, to int) *pattern {
	way, known := s.ways[[2]int{from, to}]
	if known {
		return way
	}
	var choices []*pattern
	middle := (from + to) / 2
	for start := from; start <= middle; start++ {
		for end := middle + 1; end <= to; end++ {
			if end-start > longestPiece && end-start < len(s.text) {
				continue
			}
			parts := []*pattern{s.word(start, end)}
			if parts[0] != nil && start > from {
				parts = []*pattern{s.spell(from, start), s.between, parts[0]}
			}
			if parts[0] != nil && end < to {
				parts = append(parts, s.between, s.spell(end, to))
			}
			if !slices.Contains(parts, nil) {
				choices = append(choices, sequence(parts...))
			}
		}
	}
	if len(choices) == 1 {
		way = choices[0]
	} else if choices != nil {
		way = choice(choices...)
	}
	s.ways[[2]int{from, to}] = way
	return way
}
