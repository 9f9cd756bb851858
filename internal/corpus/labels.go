package corpus

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"github.com/zeebo/xxh3"

	"yuyi/internal/pack"
)

// Label overrules the tagger for the tokens [From, To) of a corpus, which then are one word or
// multiword with this sense and P 1, or with none if it is "". If it cuts into a multiword of
// the tagger's, the rest of that has no sense.
type Label struct {
	From, To          int
	Sense, Lemma, POS string
}

// Labels are in order, and do not overlap.
type Labels []Label

// Within returns those that hold any of the tokens [from, to).
func (l Labels) Within(from, to int) Labels {
	l = l[sort.Search(len(l), func(i int) bool { return l[i].To > from }):]
	return l[:Gallop(0, len(l), func(i int) bool { return l[i].From >= to })]
}

// Merged maps the ids of senses that were merged away to those of the senses that took them in.
type Merged map[string]string

// in is the part that concerns a segment's senses, by their whole values: a token may have several, as "a;b".
func (m Merged) in(s *Segment) Merged {
	values := Merged{}
	for id, senses := 0, s.Attribute(Sense); len(m) > 0 && id < senses.Len(); id++ {
		var now []string
		for sense := range strings.SplitSeq(senses.Value(id), ";") {
			if sense = cmp.Or(m[sense], sense); !slices.Contains(now, sense) {
				now = append(now, sense)
			}
		}
		if value := strings.Join(now, ";"); value != senses.Value(id) {
			values[senses.Value(id)] = value
		}
	}
	return values
}

// Relabelled returns the corpus with labels and merged senses in place of those that it stores. Segments
// that are not Tagged stay as they are. The new columns are kept in cacheDir, the latest for
// each segment. Call release when done with it, and close only the original.
func (c *Corpus) Relabelled(ctx context.Context, labels Labels, merged Merged, cacheDir string) (_ *Corpus, release func() error, err error) {
	var patches []*Segment
	segments := make([]*Segment, len(c.Segments))
	release = func() error { return (&Corpus{Segments: patches}).Close() }
	for i, s := range c.Segments {
		segments[i] = new(*s)
		if !s.Tagged() {
			continue
		}
		if own, values := labels.Within(s.Base, s.End()), merged.in(s); len(own)+len(values) > 0 {
			patch, err := s.openPatch(ctx, own, values, filepath.Join(s.CacheDir(cacheDir), "labelled"))
			if err != nil {
				return nil, nil, errors.Join(err, release())
			}
			patches = append(patches, patch)
			segments[i].graft(patch)
		}
	}
	return New(c.Name, segments...), release, nil
}

func (s *Segment) openPatch(ctx context.Context, labels Labels, merged Merged, dir string) (*Segment, error) {
	var hash xxh3.Hasher
	fmt.Fprint(&hash, merged)
	for _, l := range labels {
		fmt.Fprintf(&hash, "%d %d %q %q %q", l.From-s.Base, l.To-s.Base, l.Sense, l.Lemma, l.POS)
	}
	path := filepath.Join(dir, fmt.Sprintf("%016x", hash.Sum64()))
	if patch, err := OpenSegment(path); err == nil {
		if patch.file.Verify() == nil {
			return patch, nil
		}
		_ = patch.Close()
	}
	var data bytes.Buffer
	if err := s.patch(labels, merged).Write(ctx, &data); err != nil {
		return nil, err
	}
	file, err := pack.Parse(path, data.Bytes(), format)
	if err != nil {
		return nil, err
	}
	_ = os.RemoveAll(dir) // a cache that cannot be written costs only time
	_ = pack.Replace(path, func(w io.Writer) error { _, err := data.WriteTo(w); return err })
	return segmentOf(file)
}

// graft takes a patch's attributes and multiwords.
func (s *Segment) graft(patch *Segment) {
	s.attributes = slices.Clone(s.attributes)
	for i, a := range s.attributes {
		if replaced := patch.Attribute(a.Name); i > 0 && replaced.Stored() {
			s.attributes[i] = replaced
		}
	}
	s.multiwords = patch.multiwords
	s.structures = slices.DeleteFunc(slices.Clone(s.structures), func(st *Structure) bool { return st.Name == Multiword })
	if patch.multiwords.docs != nil {
		s.structures = append(s.structures, patch.multiwords)
	}
}

// patch builds a segment of the same shape, with only what labels change.
func (s *Segment) patch(labels Labels, merged Merged) *Builder {
	b, multiwords := NewBuilder(), &regions{name: Multiword}
	b.tokens, b.hashes = s.Tokens, make([]uint64, s.Docs.Len())
	type region struct {
		from, to int
		fields   []Field
	}
	changed := map[int]string{} // senses, by position
	for doc := range s.Docs.Len() {
		start, end := s.Docs.Span(doc)
		b.structures[0].add(doc, start, end, nil)
		var kept []region
		for r, last := s.multiwords.Of(doc); r < last; r++ {
			from, to := s.multiwords.Span(r)
			if len(labels.Within(s.Base+from, s.Base+to)) == 0 {
				kept = append(kept, region{from, to, s.multiwords.Fields(r)})
				continue
			}
			for pos := from; pos < to; pos++ {
				changed[pos] = ""
			}
		}
		for _, l := range labels.Within(s.Base+start, s.Base+end) {
			for pos := l.From; pos < l.To; pos++ {
				changed[pos-s.Base] = l.Sense
			}
			if l.To-l.From > 1 && l.Sense != "" {
				kept = append(kept, region{l.From - s.Base, l.To - s.Base, []Field{{Lemma, l.Lemma}, {POS, l.POS}}})
			}
		}
		slices.SortStableFunc(kept, func(a, b region) int { return a.from - b.from })
		for _, r := range kept {
			multiwords.add(doc, r.from, r.to, r.fields)
		}
	}
	if len(multiwords.starts) > 0 || s.multiwords.docs != nil {
		b.structures = append(b.structures, multiwords)
	}
	for _, name := range SenseColumns {
		if a := s.Attribute(name); a.Stored() {
			b.columns.named(name).copyChanged(a, changed, merged)
		}
	}
	return b
}

// copyChanged fills a column from an attribute, but for the tokens that have a new sense.
func (c *column) copyChanged(a *Attribute, senses map[int]string, merged Merged) {
	for pos := range a.items {
		switch sense, changed := senses[pos]; {
		case !changed && a.Name == Sense:
			c.add(cmp.Or(merged[a.At(pos)], a.At(pos)))
		case !changed:
			c.add(a.At(pos))
		case a.Name == Sense:
			c.add(sense)
		case a.Name == P && sense != "":
			c.add("1")
		default:
			c.add("")
		}
	}
}
