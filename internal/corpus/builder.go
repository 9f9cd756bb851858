package corpus

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"yuyi/internal/pack"
	"yuyi/internal/parallel"
)

// builderBytes is the memory at which a segment is full: some 30 million
// tokens of two attributes. Writing it takes about half as much again.
const builderBytes = 448 << 20

// Builder makes one segment, in memory.
type Builder struct {
	tokens      int
	columns     columns
	gaps, leads *column
	structures  []*regions // Doc first
	hashes      []uint64
	tagged      bool
	placed      []placed // scratch space
}

type columns []*column

func (cs *columns) named(name string) *column {
	i := slices.IndexFunc(*cs, func(c *column) bool { return c.name == name })
	if i < 0 {
		i, *cs = len(*cs), append(*cs, newColumn(name))
	}
	return (*cs)[i]
}

// regions is a structure that is being built.
type regions struct {
	name                 string
	starts, ends, firsts []int
	reach                int // the furthest end
	nested               bool
	columns              columns
}

// placed is a region, by its tokens.
type placed struct {
	from, to int
	*Region
}

// NewBuilder returns an empty builder.
func NewBuilder() *Builder {
	return &Builder{columns: columns{newColumn(Word)}, gaps: newColumn(""), leads: newColumn(""), structures: []*regions{{name: Doc}}}
}

// Tokens is the number of tokens so far.
func (b *Builder) Tokens() int { return b.tokens }

// Documents is the number of documents so far.
func (b *Builder) Documents() int { return len(b.hashes) }

// Fits is false if the document should begin a new segment: because this one
// is full, or because just one of them has senses.
func (b *Builder) Fits(d *Document) bool {
	if b.Documents() == 0 {
		return true
	}
	if b.tokens > 0 && len(d.Tokens) > 0 && b.tagged != (d.Column(Sense) != nil) {
		return false
	}
	size := b.gaps.size() + b.leads.size()
	for _, c := range b.columns {
		size += c.size()
	}
	for _, s := range b.structures {
		size += 8 * (2*len(s.starts) + len(s.firsts))
		for _, c := range s.columns {
			size += c.size()
		}
	}
	return size < builderBytes
}

// Add copies a document in. An attribute that only some documents have is ""
// in the others. It fails, and adds nothing, if the document breaks the rules of its type.
func (b *Builder) Add(d *Document) error {
	if err := d.check(); err != nil {
		return fmt.Errorf("document %s: %w", Lookup(d.Meta, ID), err)
	}
	doc := b.Documents()
	b.structures[0].add(doc, b.tokens, b.tokens+len(d.Tokens), d.Meta)
	b.addRegions(doc, d)
	b.addText(d)
	for _, given := range d.Columns {
		if given.Name == Word || len(d.Tokens) == 0 {
			continue
		}
		c := b.columns.named(given.Name)
		c.padTo(b.tokens)
		for _, value := range given.Values {
			c.add(value)
		}
		b.tagged = b.tagged || given.Name == Sense
	}
	b.tokens, b.hashes = b.tokens+len(d.Tokens), append(b.hashes, Fingerprint(d.Text))
	return nil
}

func (d *Document) check() error {
	for i, t := range d.Tokens {
		if t.Start < 0 || t.Start >= t.End || t.End > len(d.Text) || i > 0 && t.Start < d.Tokens[i-1].End && t != d.Tokens[i-1] {
			return fmt.Errorf("token %d is empty or out of order", i)
		}
	}
	for i, c := range d.Columns {
		if len(c.Values) != len(d.Tokens) || slices.ContainsFunc(d.Columns[:i], func(other Column) bool { return other.Name == c.Name }) {
			return fmt.Errorf("column %s does not have one value for each token", c.Name)
		}
	}
	for _, r := range d.Regions {
		if r.Name == Doc || r.Start > r.End {
			return fmt.Errorf("it cannot hold a region %s from %d to %d", r.Name, r.Start, r.End)
		}
	}
	return nil
}

func (b *Builder) addText(d *Document) {
	words, lead := d.Column(Word), d.Text
	if len(d.Tokens) > 0 {
		lead = d.Text[:d.Tokens[0].Start]
	}
	b.leads.add(lead)
	for i, t := range d.Tokens {
		next := len(d.Text)
		if i+1 < len(d.Tokens) {
			next = max(d.Tokens[i+1].Start, t.End)
		}
		word, gap := t.Of(d.Text), d.Text[t.End:next]
		written := word
		if words != nil {
			word = words[i]
		}
		if i > 0 && t == d.Tokens[i-1] {
			written = ""
		}
		if word != written {
			gap = respelt + written + respelt + gap
		}
		b.columns[0].add(word)
		b.gaps.add(gap)
	}
}

func (b *Builder) addRegions(doc int, d *Document) {
	b.placed = b.placed[:0]
	for i := range d.Regions {
		from, to := d.TokensOf(d.Regions[i].Span)
		b.placed = append(b.placed, placed{from, to, &d.Regions[i]})
	}
	slices.SortStableFunc(b.placed, func(p, q placed) int {
		if p.from == q.from && p.from < min(p.to, q.to) {
			return q.to - p.to
		}
		return cmp.Or(p.from-q.from, p.to-q.to)
	})
	for _, p := range b.placed {
		i := slices.IndexFunc(b.structures, func(s *regions) bool { return s.name == p.Name })
		if i < 0 {
			i, b.structures = len(b.structures), append(b.structures, &regions{name: p.Name})
		}
		b.structures[i].add(doc, b.tokens+p.from, b.tokens+p.to, p.Attributes)
	}
}

func (s *regions) add(doc, start, end int, fields []Field) {
	s.reachDoc(doc)
	for _, f := range fields {
		if c := s.columns.named(f.Name); c.items() <= len(s.starts) {
			c.padTo(len(s.starts))
			c.add(f.Value)
		}
	}
	s.starts, s.ends = append(s.starts, start), append(s.ends, end)
	s.nested, s.reach = s.nested || start < s.reach, max(s.reach, end)
}

func (s *regions) reachDoc(doc int) {
	for len(s.firsts) <= doc {
		s.firsts = append(s.firsts, len(s.starts))
	}
}

// Write writes the segment. The same documents always give the same bytes.
func (b *Builder) Write(ctx context.Context, w io.Writer) error {
	var jobs []func() []pack.Part
	attribute := func(c *column, items int, key string, indexed bool) attributeHeader {
		c.padTo(items)
		jobs = append(jobs, func() []pack.Part { return c.parts(key, indexed) })
		return c.header()
	}
	h := header{Tokens: b.tokens}
	for i, c := range b.columns {
		h.Attributes = append(h.Attributes, attribute(c, b.tokens, tokenKey(i), true))
	}
	h.Gaps, h.Leads = attribute(b.gaps, b.tokens, "gaps", false), attribute(b.leads, b.Documents(), "leads", false)
	for i, s := range b.structures {
		s.reachDoc(b.Documents())
		sh, key := structureHeader{Name: s.name, Regions: len(s.starts), Nested: s.nested}, structureKey(i)
		for j, c := range s.columns {
			sh.Attributes = append(sh.Attributes, attribute(c, sh.Regions, fieldKey(i, j), false))
		}
		h.Structures = append(h.Structures, sh)
		jobs = append(jobs, func() []pack.Part {
			return []pack.Part{intsPart(key+".starts", s.starts, b.tokens), intsPart(key+".ends", s.ends, b.tokens), intsPart(key+".firsts", s.firsts, sh.Regions)}
		})
	}
	parts := make([][]pack.Part, len(jobs))
	if err := parallel.Each(ctx, len(jobs), func(_ context.Context, _, i int) error { parts[i] = jobs[i](); return nil }); err != nil {
		return err
	}
	slices.Sort(b.hashes)
	first := []pack.Part{pack.JSONPart("header", h), {Name: "hashes", Data: pack.Raw(b.hashes)}}
	return pack.Write(w, format, append(first, slices.Concat(parts...)...)...)
}
