package corpus

import (
	"errors"
	"slices"
	"sort"

	"yuyi/internal/pack"
)

// Segment is one immutable file of a corpus. Its methods count positions from
// its own start, and report a damaged file by fault.Raise. It is safe for
// concurrent use.
type Segment struct {
	Base   int // its first token's position in the corpus
	Tokens int
	Docs   *Structure

	file        *pack.File
	attributes  []*Attribute // Word first
	gaps, leads *Attribute
	structures  []*Structure // Docs first
	multiwords  *Structure
	hashes      *pack.Section
}

// OpenSegment maps the file that a Builder wrote.
func OpenSegment(path string) (*Segment, error) {
	file, err := pack.Open(path, format)
	if err != nil {
		return nil, err
	}
	return segmentOf(file)
}

func segmentOf(file *pack.File) (*Segment, error) {
	s := &Segment{file: file}
	var h header
	err := file.JSON("header", &h)
	if err == nil {
		err = s.load(&h)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return s, nil
}

// loader finds sections, and keeps the first error.
type loader struct {
	file *pack.File
	err  error
}

func (l *loader) section(name string) *pack.Section {
	section, err := l.file.Section(name)
	if l.err == nil {
		l.err = err
	}
	return section
}

func (l *loader) ints(name string, largest int) ints { return ints{l.section(name), widthOf(largest)} }

func (l *loader) attribute(key string, h attributeHeader, items int) *Attribute {
	a := &Attribute{Name: h.Name, items: items, distinct: h.Values, values: l.section(key + ".values"), ids: l.ints(key+".ids", h.Values-1)}
	if l.err == nil {
		a.offsets = l.ints(key+".offsets", a.values.Len())
	}
	return a
}

func (s *Segment) load(h *header) error {
	if len(h.Structures) == 0 || len(h.Attributes) == 0 {
		return s.file.Damaged("it has no documents")
	}
	l := loader{file: s.file}
	for i, ah := range h.Attributes {
		a := l.attribute(tokenKey(i), ah, h.Tokens)
		if a.postings = l.section(tokenKey(i) + ".postings"); l.err == nil {
			a.counts, a.lists = l.ints(tokenKey(i)+".counts", h.Tokens), l.ints(tokenKey(i)+".lists", 8*a.postings.Len())
		}
		s.attributes = append(s.attributes, a)
	}
	for i, sh := range h.Structures {
		key := structureKey(i)
		st := &Structure{
			Name: sh.Name, Nested: sh.Nested, regions: sh.Regions,
			starts: l.ints(key+".starts", h.Tokens), ends: l.ints(key+".ends", h.Tokens), firsts: l.ints(key+".firsts", sh.Regions),
		}
		for j, ah := range sh.Attributes {
			st.attributes = append(st.attributes, l.attribute(fieldKey(i, j), ah, sh.Regions))
		}
		s.structures = append(s.structures, st)
		st.docs = s.structures[0]
	}
	s.Tokens, s.Docs, s.multiwords = h.Tokens, s.structures[0], s.Structure(Multiword)
	s.gaps, s.leads = l.attribute("gaps", h.Gaps, h.Tokens), l.attribute("leads", h.Leads, s.Docs.Len())
	s.hashes = l.section("hashes")
	return l.err
}

// Close unmaps the file.
func (s *Segment) Close() error { return s.file.Close() }

// Digest identifies the segment's content.
func (s *Segment) Digest() string { return s.file.Digest() }

// End is the position in the corpus after its last token.
func (s *Segment) End() int { return s.Base + s.Tokens }

// Attribute returns the tokens' named attribute, which is blank if this segment lacks it.
func (s *Segment) Attribute(name string) *Attribute { return named(s.attributes, name, s.Tokens) }

// Structure returns the named structure, which is empty if this segment lacks it.
func (s *Segment) Structure(name string) *Structure {
	if i := slices.IndexFunc(s.structures, func(st *Structure) bool { return st.Name == name }); i >= 0 {
		return s.structures[i]
	}
	return &Structure{Name: name}
}

// Tagged reports whether its documents came with senses.
func (s *Segment) Tagged() bool { return s.Attribute(Sense).Stored() }

// Continues reports whether the token at pos is in a multiword, and not its first.
func (s *Segment) Continues(pos int) bool {
	region, ok := s.multiwords.At(pos)
	return ok && s.multiwords.Start(region) < pos
}

// Holds reports whether one of its documents has the given Fingerprint.
func (s *Segment) Holds(fingerprint uint64) bool {
	at := func(i int) uint64 { return s.hashes.Uint64(8 * uint(i)) }
	i := sort.Search(s.Docs.Len(), func(i int) bool { return at(i) >= fingerprint })
	return i < s.Docs.Len() && at(i) == fingerprint
}
