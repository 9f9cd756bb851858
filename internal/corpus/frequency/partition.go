package frequency

import (
	"context"
	"slices"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/subset"
	"yuyi/internal/fault"
	"yuyi/internal/parallel"
)

// Partition divides a subset's tokens among groups.
type Partition struct {
	Groups []Group
	Parts  []Part // in order; together they are the subset
}

// Group is the tokens that have the same metadata. It is never empty.
type Group struct {
	Labels []string // one for each criterion: "" for no value
	Tokens int
}

// Part is a run of tokens of one group.
type Part struct {
	subset.Range
	Group int
}

// Divide groups the tokens of where, or all if it is nil, by metadata. The
// groups are in order of their labels, with "" last.
func Divide(ctx context.Context, c *corpus.Corpus, where subset.Subset, by subset.Grouping) (*Partition, error) {
	for _, criterion := range by {
		if criterion.Structure == "" {
			return nil, fault.Invalidf("--by %s: it is an attribute of the tokens, and these groups are of metadata, such as a genre or date:year", criterion.Label)
		}
	}
	if where == nil {
		where = Whole(c)
	}
	pieces := make([]*partitioner, len(c.Segments))
	err := parallel.Each(ctx, len(pieces), func(_ context.Context, _, i int) error {
		s := c.Segments[i]
		pieces[i] = divideSegment(s, where.Within(s.Base, s.End()), by)
		return nil
	})
	if err != nil {
		return nil, err
	}
	var labels [][]string
	for _, piece := range pieces {
		for _, g := range piece.Groups {
			labels = append(labels, g.Labels)
		}
	}
	slices.SortFunc(labels, compareLabels)
	var all partitioner
	for _, l := range labels {
		all.group(l)
	}
	for _, piece := range pieces {
		numbers := make([]int, len(piece.Groups))
		for i, g := range piece.Groups {
			numbers[i] = all.group(g.Labels)
		}
		for _, part := range piece.Parts {
			all.add(Part{part.Range, numbers[part.Group]})
		}
	}
	return &all.Partition, nil
}

// Whole is all the tokens of a corpus.
func Whole(c *corpus.Corpus) subset.Subset { return subset.Of([]subset.Range{{End: c.Tokens}}) }

func compareLabels(a, b []string) int {
	return slices.CompareFunc(a, b, func(a, b string) int {
		if a == "" || b == "" {
			return len(b) - len(a)
		}
		return strings.Compare(a, b)
	})
}

// At returns the group of the token at a position in the corpus, if it is in the subset.
func (p *Partition) At(pos int) (group int, ok bool) {
	if i := p.seek(0, pos); i < len(p.Parts) && p.Parts[i].Start <= pos {
		return p.Parts[i].Group, true
	}
	return 0, false
}

// seek returns the first part, from the given one on, that ends after pos.
func (p *Partition) seek(from, pos int) int {
	return corpus.Gallop(from, len(p.Parts), func(i int) bool { return p.Parts[i].End > pos })
}

func (p *Partition) add(part Part) {
	p.Groups[part.Group].Tokens += part.End - part.Start
	if last := len(p.Parts) - 1; last >= 0 && p.Parts[last].Group == part.Group && p.Parts[last].End == part.Start {
		p.Parts[last].End = part.End
	} else {
		p.Parts = append(p.Parts, part)
	}
}

type partitioner struct {
	Partition
	numbers map[string]int
}

// group returns the number of a group, which it adds if it is new.
func (p *partitioner) group(labels []string) int {
	key := strings.Join(labels, "\x00")
	number, ok := p.numbers[key]
	if !ok {
		if p.numbers == nil {
			p.numbers = map[string]int{}
		}
		number, p.numbers[key] = len(p.Groups), len(p.Groups)
		p.Groups = append(p.Groups, Group{Labels: slices.Clone(labels)})
	}
	return number
}

func divideSegment(s *corpus.Segment, where subset.Subset, by subset.Grouping) *partitioner {
	p, labels, readers := &partitioner{}, make([]string, len(by)), make([]labeller, len(by))
	for i, criterion := range by {
		readers[i] = labeller{criterion: criterion, regions: s.Structure(criterion.Structure), values: criterion.Of(s), groups: map[int]string{}}
	}
	for _, r := range where {
		for pos, end := r.Start-s.Base, 0; pos < r.End-s.Base; pos = end {
			end = r.End - s.Base
			for i := range readers {
				labels[i], end = readers[i].at(pos, end)
			}
			p.add(Part{subset.Range{Start: s.Base + pos, End: s.Base + end}, p.group(labels)})
		}
	}
	return p
}

// labeller reads one criterion at rising positions in a segment.
type labeller struct {
	criterion subset.Criterion
	regions   *corpus.Structure
	values    *corpus.Attribute
	next      int            // the first region that starts after the last position
	groups    map[int]string // by value, since reading a date is slow
}

// at returns a token's label, and how far up to end the tokens surely share it.
func (l *labeller) at(pos, end int) (label string, until int) {
	l.next = corpus.Gallop(l.next, l.regions.Len(), func(i int) bool { return l.regions.Start(i) > pos })
	if l.next < l.regions.Len() {
		end = min(end, l.regions.Start(l.next))
	}
	region, ok := l.next-1, false
	if region >= 0 {
		_, last := l.regions.Span(region)
		ok = last > pos
	}
	if !ok {
		if region, ok = l.regions.At(pos); !ok {
			return "", end
		}
	}
	id := l.values.ID(region)
	if label, ok = l.groups[id]; !ok {
		label = l.criterion.Group(l.values.Value(id))
		l.groups[id] = label
	}
	_, last := l.regions.Span(region)
	return label, min(end, last)
}
