package wordnet

import (
	"encoding/binary"
	"math"
	"slices"

	"yuyi/internal/text"
)

// A record is its fields, in the order in which the functions below name them:
//
//	number  an unsigned varint; a flag is 0 or 1
//	string  its length in bytes, then UTF-8
//	name    a number: the place of a string in the section "names"
//	list    its length, then each item as a string that holds a record
//
// Fields missing from the end of a record are zero, and fields beyond the known
// ones are ignored. So a field may be added at the end, and nowhere else.

func (c *codec) word(w *Word) {
	c.string(&w.ID)
	c.string(&w.Lemma)
	number(c, &w.POS)
	list(c, &w.Extra, (*codec).attr)
}

// A sense's POS and count are columns of their own.
func (c *codec) sense(s *Sense) {
	c.string(&s.ID)
	c.string(&s.Lemma)
	number(c, &s.Rank)
	number(c, &s.Word)
	number(c, &s.Synset)
	list(c, &s.Relations, (*codec).relation)
	list(c, &s.Frames, (*codec).name)
	c.name(&s.Position)
	list(c, &s.Tags, (*codec).name)
	c.string(&s.Zhuyin)
	list(c, &s.Facets, (*codec).facet)
	list(c, &s.Examples, (*codec).example)
	list(c, &s.Extra, (*codec).attr)
}

func (c *codec) synset(s *Synset) {
	c.string(&s.ID)
	number(c, &s.POS)
	c.flag(&s.Satellite)
	c.string(&s.Definition)
	list(c, &s.Examples, (*codec).example)
	list(c, &s.Senses, number[SenseRef])
	list(c, &s.Relations, (*codec).relation)
	c.name(&s.Lexfile)
	c.string(&s.ILI)
	list(c, &s.Extra, (*codec).attr)
}

func (c *codec) facet(f *Facet) {
	c.string(&f.ID)
	c.string(&f.Definition)
	list(c, &f.Tags, (*codec).name)
	list(c, &f.Examples, (*codec).example)
	list(c, &f.Relations, (*codec).relation)
	list(c, &f.Extra, (*codec).attr)
}

func (c *codec) example(e *Example) {
	c.string(&e.Text)
	list(c, &e.Targets, (*codec).span)
	list(c, &e.Extra, (*codec).attr)
	for _, t := range e.Targets {
		c.bad = c.bad || t.Start > t.End || t.End > len(e.Text)
	}
}

func (c *codec) span(s *text.Span) {
	number(c, &s.Start)
	number(c, &s.End)
}

func (c *codec) relation(r *Relation) {
	c.name(&r.Type)
	number(c, &r.To)
	number(c, &r.Ref)
	number(c, &r.Origin)
	c.string(&r.ID)
	c.string(&r.Lemma)
	list(c, &r.Extra, (*codec).attr)
}

func (c *codec) attr(a *Attr) {
	c.name(&a.Name)
	c.string(&a.Value)
	list(c, &a.Attrs, (*codec).attr)
}

// codec reads or writes records, so that their layout is stated once.
type codec struct {
	names []string
	bad   bool // a value is out of range

	in string // what is left of the record being read

	places map[string]int // of names; nil when reading
	out    []byte
	keep   int // the end in out of the last field that is not zero
}

func (c *codec) writing() bool { return c.places != nil }

func (c *codec) put(n int) {
	c.bad = c.bad || n < 0 || n > math.MaxInt32
	c.out = binary.AppendUvarint(c.out, uint64(n))
	if n != 0 {
		c.keep = len(c.out)
	}
}

func (c *codec) get() int {
	n := 0
	for i := 0; i < len(c.in) && i < binary.MaxVarintLen32; i++ {
		n |= int(c.in[i]&0x7f) << (7 * i)
		if c.in[i] < 0x80 {
			c.in = c.in[i+1:]
			return n
		}
	}
	c.bad = c.bad || c.in != ""
	return 0
}

// length reads a number of bytes or items that must fit in the record.
func (c *codec) length() int {
	n := c.get()
	if n > len(c.in) {
		c.bad = true
		return 0
	}
	return n
}

func number[T ~uint8 | ~uint32 | ~int](c *codec, v *T) {
	if c.writing() {
		c.put(int(*v))
	} else {
		*v = T(c.get())
	}
}

func (c *codec) flag(v *bool) {
	switch {
	case !c.writing():
		*v = c.get() != 0
	case *v:
		c.put(1)
	default:
		c.put(0)
	}
}

func (c *codec) string(s *string) {
	if !c.writing() {
		n := c.length()
		*s, c.in = c.in[:n], c.in[n:]
		return
	}
	c.put(len(*s))
	if *s != "" {
		c.out = append(c.out, *s...)
		c.keep = len(c.out)
	}
}

func (c *codec) name(s *string) {
	if c.writing() {
		place, ok := c.places[*s]
		if !ok {
			place = len(c.names)
			c.places[*s], c.names = place, append(c.names, *s)
		}
		c.put(place)
	} else if place := c.get(); place < len(c.names) {
		*s = c.names[place]
	} else {
		c.bad = true
	}
}

func list[T any](c *codec, items *[]T, fields func(*codec, *T)) {
	if c.writing() {
		c.put(len(*items))
		for i := range *items {
			start := len(c.out)
			appendRecord(c, &(*items)[i], fields)
			var size [binary.MaxVarintLen64]byte
			c.out = slices.Insert(c.out, start, binary.AppendUvarint(size[:0], uint64(len(c.out)-start))...)
			c.keep = len(c.out)
		}
		return
	}
	n := c.length()
	if n == 0 {
		return
	}
	*items = make([]T, n)
	for i := range *items {
		size := c.length()
		rest := c.in[size:]
		c.in = c.in[:size]
		fields(c, &(*items)[i])
		c.in = rest
	}
}

// appendRecord writes a record without the zero fields at its end.
func appendRecord[T any](c *codec, v *T, fields func(*codec, *T)) {
	c.keep = len(c.out)
	fields(c, v)
	c.out = c.out[:c.keep]
}
