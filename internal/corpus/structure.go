package corpus

import (
	"slices"
	"sort"
)

// Structure is the regions of one name in one segment, such as its sentences.
// They are in order of their starts and then, but for empty ones, the longest
// first. Documents are in the order in which they were added.
type Structure struct {
	Name   string
	Nested bool // some of its regions overlap

	regions              int
	starts, ends, firsts ints
	attributes           []*Attribute
	docs                 *Structure
}

// Len is the number of regions.
func (s *Structure) Len() int { return s.regions }

// Span returns a region's tokens [start, end), counted from the segment's start.
func (s *Structure) Span(region int) (start, end int) { return s.starts.at(region), s.ends.at(region) }

// Start is a region's first token.
func (s *Structure) Start(region int) int { return s.starts.at(region) }

// End is the token after a region's last.
func (s *Structure) End(region int) int { return s.ends.at(region) }

// After returns the first region that starts after pos, or Len.
func (s *Structure) After(pos int) int {
	return sort.Search(s.regions, func(i int) bool { return s.starts.at(i) > pos })
}

// At returns the innermost region that holds the token at pos.
func (s *Structure) At(pos int) (region int, ok bool) {
	region = s.After(pos) - 1
	first := region
	if s.Nested {
		first, _ = s.Of(s.docs.After(pos) - 1)
	}
	for ; region >= max(first, 0); region-- {
		if s.ends.at(region) > pos {
			return region, true
		}
	}
	return 0, false
}

// Of returns the regions [from, to) of a document.
func (s *Structure) Of(doc int) (from, to int) { return s.firsts.at(doc), s.firsts.at(doc + 1) }

// Attribute returns the named attribute, which is blank if this segment lacks it.
func (s *Structure) Attribute(name string) *Attribute { return named(s.attributes, name, s.regions) }

// Fields returns those of a region's attributes that have a value.
func (s *Structure) Fields(region int) (fields []Field) {
	for _, a := range s.attributes {
		if value := a.At(region); value != "" {
			fields = append(fields, Field{a.Name, value})
		}
	}
	return fields
}

func named(attributes []*Attribute, name string, items int) *Attribute {
	if i := slices.IndexFunc(attributes, func(a *Attribute) bool { return a.Name == name }); i >= 0 {
		return attributes[i]
	}
	return blank(name, items)
}

// Gallop is sort.Search over [from, to), for an answer that is likely to be near from.
func Gallop(from, to int, reached func(int) bool) int {
	for step := 1; from < to; step *= 2 {
		probe := min(from+step, to) - 1
		if reached(probe) {
			return from + sort.Search(probe-from, func(i int) bool { return reached(from + i) })
		}
		from = probe + 1
	}
	return to
}
