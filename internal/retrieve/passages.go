package retrieve

import (
	"sort"
	"strings"

	"yuyi/internal/bitset"
	"yuyi/internal/corpus"
	"yuyi/internal/corpus/subset"
	"yuyi/internal/text"
	"yuyi/internal/vector"
)

// shelf is the passages of one segment: the regions of a structure.
type shelf struct {
	*corpus.Segment
	regions *corpus.Structure
	first   int         // its first passage's number in the corpus
	marks   bitset.Bits // a bit for each passage that may be found
	// Of the passages that are not empty:
	passages, tokens int
	// Of those that may be found:
	wanted, wantedTokens int
}

// newShelf wants the passages that have a token in where.
func newShelf(segment *corpus.Segment, unit string, where subset.Subset) *shelf {
	s := &shelf{Segment: segment, regions: segment.Structure(unit)}
	s.marks = bitset.New(s.regions.Len())
	where = where[where.After(s.Base):]
	for i, span := range s.regions.Spans() {
		start, end := span.Start, span.End
		if start == end {
			continue
		}
		s.passages, s.tokens = s.passages+1, s.tokens+end-start
		for len(where) > 0 && where[0].End <= s.Base+start {
			where = where[1:]
		}
		if len(where) > 0 && where[0].Start < s.Base+end {
			s.marks.Set(i)
			s.wanted, s.wantedTokens = s.wanted+1, s.wantedTokens+end-start
		}
	}
	return s
}

func (s *shelf) wants(passage int) bool { return s.marks.Has(passage) }

// offer adds the wanted passages that have a score.
func (s *shelf) offer(best *vector.Best, scores []float32) {
	for p, score := range scores {
		if score > 0 && s.wants(p) {
			best.Add(s.first+p, score)
		}
	}
}

// embeddedTokens is how much of a passage its vector stands for.
const embeddedTokens = 512

// opening is the text of a passage that is embedded.
func (s *shelf) opening(passage int) string {
	start, end := s.regions.Span(passage)
	opening, _ := s.Passage(start, min(end, start+embeddedTokens))
	return opening
}

// shelves are in the corpus's order.
type shelves []*shelf

// locate finds a passage by its number in the corpus.
func (all shelves) locate(id int) (s *shelf, passage int) {
	s = all[sort.Search(len(all), func(i int) bool { return all[i].first > id })-1]
	return s, id - s.first
}

// Passage is a stretch of a corpus that is like a query, with all that a citation needs.
type Passage struct {
	Text       string
	Meta       []corpus.Field // of its document
	Start, End int            // its tokens in the corpus
	Offsets    text.Span      // its code points in the document's text
	Clip       *corpus.Clip   // its time, in a recording
	Speaker    string
	// Score is what it is ranked by. BM25 and Cosine are nil where that ranking does not reach it.
	Score        float32
	BM25, Cosine *float32
}

// cite reads the ranked passages, and each of their documents once.
func (all shelves) cite(ranked []vector.Neighbour) []Passage {
	order := make([]int, len(ranked))
	for i := range order {
		order[i] = i
	}
	sort.Slice(order, func(i, j int) bool { return ranked[order[i]].ID < ranked[order[j]].ID })
	passages := make([]Passage, len(ranked))
	var document *corpus.Document
	var offsets text.Offsets
	var held subset.Range
	for _, i := range order {
		s, region := all.locate(ranked[i].ID)
		start, end := s.regions.Span(region)
		p := Passage{Start: s.Base + start, End: s.Base + end, Score: ranked[i].Score}
		if p.Start >= held.End {
			doc, _ := s.Docs.At(start)
			from, to := s.Docs.Span(doc)
			document, held = s.Spelt(doc), subset.Range{Start: s.Base + from, End: s.Base + to}
			document.Meta = s.Docs.Fields(doc)
			offsets = text.OffsetsOf(document.Text)
		}
		span := text.Span{Start: document.Tokens[p.Start-held.Start].Start, End: document.Tokens[p.End-1-held.Start].End}
		p.Text, p.Meta = strings.Clone(span.Of(document.Text)), document.Meta
		p.Offsets = text.Span{Start: offsets.Point(span.Start), End: offsets.Point(span.End)}
		if clip, timed := s.Clip(start, end); timed {
			p.Clip = &clip
		}
		turns := s.Structure(corpus.Utterance)
		if turn, ok := turns.At(start); ok {
			if _, last := turns.Span(turn); end <= last {
				p.Speaker = turns.Attribute(corpus.Speaker).At(turn)
			}
		}
		passages[i] = p
	}
	return passages
}
