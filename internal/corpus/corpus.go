// Package corpus stores tokenised text with its attributes and structures.
//
// A corpus is a list of immutable, memory-mapped segments. Nothing that can be
// asked of it depends on where one ends and the next begins. Its formats,
// queries and statistics are in the packages beneath.
//
// Reading a damaged segment calls fault.Raise, so a goroutine that reads one
// defers fault.Recover, as those of package parallel do.
package corpus

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"sort"
	"strings"

	"yuyi/internal/fault"
)

// Corpus is safe for concurrent use. Its methods count positions from its first token.
type Corpus struct {
	Name       string
	Segments   []*Segment
	Tokens     int
	Attributes []string // of the tokens, Word first
	Structures []string // Doc first

	fields map[string][]string // each structure's attributes
}

// New joins open segments, which then belong to the corpus.
func New(name string, segments ...*Segment) *Corpus {
	c := &Corpus{Name: name, Segments: segments, Attributes: []string{Word}, Structures: []string{Doc}, fields: map[string][]string{}}
	for _, s := range segments {
		s.Base, c.Tokens = c.Tokens, c.Tokens+s.Tokens
		for _, a := range s.attributes {
			c.Attributes = withName(c.Attributes, a.Name)
		}
		for _, st := range s.structures {
			c.Structures = withName(c.Structures, st.Name)
			for _, a := range st.attributes {
				c.fields[st.Name] = withName(c.fields[st.Name], a.Name)
			}
		}
	}
	return c
}

func withName(names []string, name string) []string {
	if slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}

// Close closes the segments.
func (c *Corpus) Close() (err error) {
	for _, s := range c.Segments {
		err = errors.Join(err, s.Close())
	}
	return err
}

// Digest identifies the segments' content.
func (c *Corpus) Digest() string {
	hash := sha256.New()
	for _, s := range c.Segments {
		hash.Write([]byte(s.Digest()))
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// Count is the number of a structure's regions.
func (c *Corpus) Count(structure string) (n int) {
	for _, s := range c.Segments {
		n += s.Structure(structure).Len()
	}
	return n
}

// SegmentAt returns the number of the segment that holds the token at pos, or
// the number of segments if pos is past the last.
func (c *Corpus) SegmentAt(pos int) int {
	return sort.Search(len(c.Segments), func(i int) bool { return c.Segments[i].End() > pos })
}

// Locate returns the segment that holds the token at pos, and its position there.
func (c *Corpus) Locate(pos int) (s *Segment, local int) {
	s = c.Segments[c.SegmentAt(pos)]
	return s, pos - s.Base
}

// Fields lists a structure's attributes.
func (c *Corpus) Fields(structure string) []string { return c.fields[structure] }

// CheckAttribute refuses a name that is no attribute of the tokens.
func (c *Corpus) CheckAttribute(name string) error {
	if slices.Contains(c.Attributes, name) {
		return nil
	}
	return fault.Invalidf("corpus %s has no attribute %q; it has %s", c.Name, name, strings.Join(c.Attributes, ", "))
}

// StructureNamed returns the structure that a user's name stands for: CQP's
// users know a document as "text", and the commonest may be spelt out.
func (c *Corpus) StructureNamed(name string) (string, error) {
	short := map[string]string{"text": Doc, "document": Doc, "paragraph": Paragraph, "sentence": Sentence, "utterance": Utterance}[name]
	switch {
	case slices.Contains(c.Structures, name):
		return name, nil
	case short == Doc || slices.Contains(c.Structures, short):
		return short, nil
	}
	return "", fault.Invalidf("corpus %s has no structure %q; it has %s", c.Name, name, strings.Join(c.Structures, ", "))
}

// Key names an attribute of the tokens or, with a structure, of its regions.
type Key struct{ Structure, Name string }

// Of returns the attribute in a segment.
func (k Key) Of(s *Segment) *Attribute {
	if k.Structure == "" {
		return s.Attribute(k.Name)
	}
	return s.Structure(k.Structure).Attribute(k.Name)
}

// At returns the value for the token at a position in a segment: "" outside any region.
func (k Key) At(s *Segment, pos int) string {
	if k.Structure == "" {
		return k.Of(s).At(pos)
	}
	if region, ok := s.Structure(k.Structure).At(pos); ok {
		return k.Of(s).At(region)
	}
	return ""
}

// Metadata finds the attribute of regions that a user's name stands for: a
// document's (genre), another structure's if only one has it (speaker), or that
// of a structure named with it (u.speaker, or CQP's u_speaker). An
// attribute's own name comes first: doc_id may be a column beside id.
func (c *Corpus) Metadata(name string) (Key, error) {
	var found, qualified []Key
	var all []string
	for _, st := range c.Structures {
		for _, field := range c.fields[st] {
			if field == name && st == Doc {
				return Key{Doc, name}, nil
			}
			if before, ok := strings.CutSuffix(name, field); ok && strings.LastIndexAny(before, "._") == len(before)-1 && before != "" {
				if named, _ := c.StructureNamed(before[:len(before)-1]); named == st {
					qualified = append(qualified, Key{st, field})
				}
			}
			if st == Annotation { // it holds no tokens
				continue
			}
			if field == name {
				found = append(found, Key{st, name})
			}
			all = append(all, strings.TrimPrefix(st+"."+field, Doc+"."))
		}
	}
	if found == nil && qualified != nil {
		return qualified[0], nil
	}
	switch len(found) {
	case 0:
		return Key{}, fault.Invalidf("corpus %s has no metadata %q; it has %s", c.Name, name, strings.Join(all, ", "))
	case 1:
		return found[0], nil
	}
	return Key{}, fault.Invalidf("several structures of corpus %s have %q; write %s.%[2]s or %[4]s.%[2]s", c.Name, name, found[0].Structure, found[1].Structure)
}

// KeyNamed is Metadata, unless the name is of an attribute of the tokens.
func (c *Corpus) KeyNamed(name string) (Key, error) {
	missing := c.CheckAttribute(name)
	if missing == nil {
		return Key{Name: name}, nil
	}
	key, err := c.Metadata(name)
	if err != nil {
		return key, fault.Invalidf("%w; and %s", missing, strings.TrimPrefix(err.Error(), "corpus "+c.Name+" has "))
	}
	return key, nil
}
