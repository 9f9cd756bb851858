package frequency

import (
	"math"
	"slices"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/subset"
)

// Dispersion is how evenly an item is spread over the tokens that were counted.
type Dispersion struct {
	Documents int // that hold it
	// ARF is Savický and Hlaváčová's average reduced frequency: the count if the
	// item is evenly spaced, and near 1 if it is all in one place.
	ARF float64
	// DP is Gries's deviation of proportions over the documents: 0 if each has
	// the item in proportion to its size, and near 1 if a small one has all.
	DP float64
}

// documents is a subset divided by document.
type documents struct {
	Partition
	before []int // for each part and for the end, the subset's tokens before it
}

func documentsOf(c *corpus.Corpus, where subset.Subset) *documents {
	d := &documents{before: []int{0}}
	for _, s := range c.Segments {
		for doc := 0; doc < s.Docs.Len() && len(where) > 0; doc++ {
			_, end := s.Docs.Span(doc)
			start, group := s.Base+s.Docs.Start(doc), len(d.Groups)
			for end += s.Base; start < end && len(where) > 0 && where[0].Start < end; {
				if len(d.Groups) == group {
					d.Groups = append(d.Groups, Group{})
				}
				r := subset.Range{Start: max(start, where[0].Start), End: min(end, where[0].End)}
				d.add(Part{r, group})
				d.before = append(d.before, d.before[len(d.before)-1]+r.End-r.Start)
				if start = r.End; where[0].End == r.End {
					where = where[1:]
				}
			}
		}
	}
	return d
}

type groupCount struct{ group, count int }

// In is the item's count in a group of Options.Groups.
func (d *Detail) In(group int) int {
	if i, found := slices.BinarySearchFunc(d.groups, group, func(g groupCount, group int) int { return g.group - group }); found {
		return d.groups[i].count
	}
	return 0
}

// spread gauges an item's dispersion, its counts in groups, or both.
type spread struct {
	documents *documents
	groups    *Partition
	sort      Sort

	walked
	tally tally
	runs  []run
	ids   []uint32
}

// walked is what is known of an item so far.
type walked struct {
	Dispersion
	part, groupPart int
	first, last     int // places among the subset's tokens
	held            int // by the current document
}

func (s *spread) add(positions []int, count int) {
	if s.groups != nil {
		if s.tally.counts == nil {
			s.tally = newTally(len(s.groups.Groups))
		}
		s.ids = s.ids[:0]
		for _, pos := range positions {
			if pos >= s.groups.Parts[s.groupPart].End {
				s.groupPart = s.groups.seek(s.groupPart, pos)
			}
			s.ids = append(s.ids, uint32(s.groups.Parts[s.groupPart].Group))
		}
		s.tally.add(s.ids)
	}
	for i := 0; s.documents != nil && i < len(positions); i++ {
		d, pos := s.documents, positions[i]
		if pos >= d.Parts[s.part].End {
			next := d.seek(s.part, pos)
			if d.Parts[next].Group != d.Parts[s.part].Group {
				s.leaveDocument(count)
			}
			s.part = next
		}
		place := d.before[s.part] + pos - d.Parts[s.part].Start
		if s.held++; s.Documents == 0 && s.held == 1 {
			s.first = place
		} else {
			s.addGap(place-s.last, count)
		}
		s.last = place
	}
}

func (s *spread) tokens() int { return s.documents.before[len(s.documents.Parts)] }

func (s *spread) addGap(gap, count int) {
	s.ARF += min(float64(gap)*float64(count)/float64(s.tokens()), 1)
}

// leaveDocument adds to DP, which is the sum of the excesses, since the shortfalls equal them.
func (s *spread) leaveDocument(count int) {
	if s.held > 0 {
		size := s.documents.Groups[s.documents.Parts[s.part].Group].Tokens
		s.DP += math.Max(0, float64(s.held)/float64(count)-float64(size)/float64(s.tokens()))
		s.Documents, s.held = s.Documents+1, 0
	}
}

func (s *spread) finish(_ []uint32, count int) (int, Detail, bool) {
	if s.documents != nil {
		s.leaveDocument(count)
		s.addGap(s.first+s.tokens()-s.last, count) // the text is a circle
	}
	d := Detail{Dispersion: s.Dispersion, score: s.ARF}
	if s.sort == ByDocuments {
		d.score = float64(s.Documents)
	}
	s.runs = s.tally.drain(s.runs[:0], nil, 1)
	for _, r := range s.runs {
		d.groups = append(d.groups, groupCount{int(r.id), r.count})
	}
	s.walked = walked{}
	return count, d, true
}
