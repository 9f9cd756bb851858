package layer

import (
	"context"
	"errors"
	"math"
	"slices"
	"sort"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/match"
	"yuyi/internal/corpus/search"
	"yuyi/internal/parallel"
	"yuyi/internal/text"
)

// entries are the outlines of some of a wordnet's keys, sorted, less a beginning of depth bytes that they share.
type entries struct {
	sorted []string
	depth  int
}

func (s *Set) entries(sp speller) (e entries) {
	for key, senses := range sp.index.Keys() {
		if slices.ContainsFunc(senses, s.has) {
			e.sorted = append(e.sorted, sp.outline(key))
		}
	}
	slices.Sort(e.sorted)
	return e
}

// after keeps those that go on with piece.
func (e entries) after(piece string) entries {
	rest := e.sorted[sort.Search(len(e.sorted), func(i int) bool { return e.sorted[i][e.depth:] >= piece }):]
	n := corpus.Gallop(0, len(rest), func(i int) bool { return !strings.HasPrefix(rest[i][e.depth:], piece) })
	return entries{rest[:n], e.depth + len(piece)}
}

// whole reports whether one of them ends here, and open whether one goes on.
func (e entries) whole() bool { return len(e.sorted) > 0 && len(e.sorted[0]) == e.depth }
func (e entries) open() bool  { return len(e.sorted) > 0 && len(e.sorted[len(e.sorted)-1]) > e.depth }

// column is an attribute from which a token's forms may come.
type column struct {
	*corpus.Attribute
	*formTable
	// For each value: the initials of its forms, and its place in beginnings, whose first is empty.
	initials, begins []uint32
	beginnings       []beginning
}

// beginning is the entries that a value's forms begin. Most are mere words, such as "theropod" for "the", which a space rules out.
type beginning struct {
	rests            []entries
	touching, spaced uint32 // the initials that may follow it, with no gap and with one
}

// initial is a bit for the first byte. Each letter has its own.
func initial(s string) uint32 {
	switch {
	case s == "":
		return 0
	case 'a' <= s[0] && s[0] <= 'z':
		return 1 << (s[0] - 'a')
	}
	return 1 << (26 + s[0]%6)
}

func (e entries) initials() (set uint32) {
	for _, entry := range e.sorted {
		set |= initial(entry[e.depth:])
	}
	return set
}

// finder finds the tokens of a segment that spell some entries, alone or with their neighbours.
type finder struct {
	speller
	*found
	entries    entries
	columns    []column
	gaps       *corpus.Attribute
	joints     []corpus.Joint
	phrases    bool // several tokens may be one entry
	anyWritten bool // some token may begin one as it is written, which differs from its word

	// Each goroutine has its own of these.
	ids   [3][]uint32 // of each column, and of the gaps
	spelt []int       // the positions of the entries that it found
}

// found is a segment's candidates.
type found struct {
	segment *corpus.Segment
	alone   map[*corpus.Attribute][]bool // for each value, whether a token that has it is one
	joined  map[int]bool                 // by position, the rest
}

func (l *Layer) find(ctx context.Context, set *Set, into *found) (err error) {
	s, info := into.segment, set.wordnet.Info()
	f := finder{english: info.Lang == text.English, found: into}
	f.gaps, f.joints = s.Joints()
	f.phrases = f.english || info.HasTerms()
	if f.index, err = set.wordnet.Index(); err == nil && !f.english {
		f.fold, err = l.tagger.Fold()
	}
	if err != nil {
		return err
	}
	f.entries = set.entries(f.speller)
	for a := range into.alone {
		table, tableErr := f.table(ctx, a, s.CacheDir(l.cacheDir), set.wordnet.Digest())
		if tableErr != nil {
			return tableErr
		}
		defer func() { err = errors.Join(err, table.file.Close()) }()
		f.columns = append(f.columns, column{Attribute: a, formTable: table})
	}
	for i := range f.columns {
		f.byValue(&f.columns[i])
	}
	f.anyWritten = slices.ContainsFunc(s.Respellings(), func(written string) bool {
		return slices.ContainsFunc(f.forms(written), func(form string) bool { return form != "" && len(f.entries.after(form).sorted) > 0 })
	})
	if !f.phrases && !f.anyWritten {
		return nil
	}
	// In order, since most tokens begin some entry of a large set, and their lists of positions would miss the cache.
	const stretch = 1 << 14
	finders := slices.Repeat([]finder{f}, parallel.Workers())
	err = parallel.Each(ctx, (s.Tokens+stretch-1)/stretch, func(_ context.Context, worker, i int) error {
		finders[worker].scan(i*stretch, min((i+1)*stretch, s.Tokens))
		return nil
	})
	for _, own := range finders {
		for _, pos := range own.spelt {
			into.joined[pos] = true
		}
	}
	return err
}

// byValue notes the values that are entries, and what may follow those that begin one.
func (f *finder) byValue(c *column) {
	alone := f.alone[c.Attribute]
	c.initials, c.begins, c.beginnings = make([]uint32, c.Len()), make([]uint32, c.Len()), make([]beginning, 1)
	for id := range c.Len() {
		var b beginning
		for form := range c.of(id) {
			if c.initials[id] |= initial(form); form == "" || form == " " {
				c.initials[id] = math.MaxUint32 // what follows it counts
			}
			rest := f.entries.after(form)
			if alone[id] = alone[id] || rest.whole(); f.phrases && form != "" && rest.open() {
				b.rests, b.spaced = append(b.rests, rest), b.spaced|rest.after(" ").initials()
				b.touching |= b.spaced | rest.initials()
			}
		}
		if !f.english {
			b.spaced = b.touching
		}
		if b.rests != nil {
			c.begins[id], c.beginnings = uint32(len(c.beginnings)), append(c.beginnings, b)
		}
	}
}

// scan follows the entries that begin in [from, to).
func (f *finder) scan(from, to int) {
	n := min(to+1, f.segment.Tokens) - from // with the token after
	read := func(a *corpus.Attribute, ids []uint32) []uint32 { return a.IDs(slices.Grow(ids[:0], n)[:n], from) }
	f.ids[len(f.columns)] = read(f.gaps, f.ids[len(f.columns)])
	gaps := f.ids[len(f.columns)]
	for i, c := range f.columns {
		f.ids[i] = read(c.Attribute, f.ids[i])
	}
	for i := 0; f.anyWritten && i < to-from; i++ {
		if f.joints[gaps[i]].Respelt { // how it is written is none of its values
			f.walk(f.entries, from+i, from+i)
		}
	}
	for own, c := range f.columns {
		for i, id := range f.ids[own][:n-1] {
			b := &c.beginnings[c.begins[id]]
			next := b.spaced
			if f.joints[gaps[i]].Touches {
				next = b.touching
			}
			if next != 0 && f.mayBegin(i+1, next) {
				for _, rest := range b.rests {
					f.cross(rest, from+i, from+i)
				}
			}
		}
	}
}

// mayBegin reports whether a token of the stretch may have one of the initials.
func (f *finder) mayBegin(i int, initials uint32) bool {
	for own := range f.columns {
		if f.columns[own].initials[f.ids[own][i]]&initials != 0 {
			return true
		}
	}
	return f.joints[f.ids[len(f.columns)][i]].Respelt
}

func (f *finder) joint(pos int) corpus.Joint { return f.joints[f.gaps.ID(pos)] }

// longestPhrase is in tokens, and no less than the taggers allow.
const longestPhrase = 14

// cross goes from the token at pos to the next, with what is left of the entries that began at from.
func (f *finder) cross(rest entries, from, pos int) {
	if pos+1 == f.segment.Tokens || pos-from == longestPhrase {
		return
	}
	if !f.english || f.joint(pos).Touches {
		f.walk(rest, from, pos+1)
	}
	if rest = rest.after(" "); rest.open() {
		f.walk(rest, from, pos+1)
	}
}

// walk takes the token at pos in each of its forms.
func (f *finder) walk(e entries, from, pos int) {
	var buffer [8]string
	tried := buffer[:0]
	try := func(form string) {
		if slices.Contains(tried, form) {
			return
		}
		tried = append(tried, form)
		if form == " " { // a hyphen may also be nothing: e-mail
			f.cross(e, from, pos)
		}
		rest := e.after(form)
		if rest.whole() {
			for p := from; p <= pos; p++ {
				f.spelt = append(f.spelt, p)
			}
		}
		if f.phrases && rest.open() {
			f.cross(rest, from, pos)
		}
	}
	for _, c := range f.columns {
		for form := range c.of(c.ID(pos)) {
			try(form)
		}
	}
	if !f.joint(pos).Respelt {
		return
	}
	if written, _ := f.segment.Written(pos); written != f.segment.Attribute(corpus.Word).At(pos) {
		for _, form := range f.forms(written) {
			try(form)
		}
	}
}

// candidates are the tokens of a segment that are spelt like a word of one of the sets.
func (l *Layer) candidates(ctx context.Context, s *corpus.Segment, sets []*Set) (search.Candidates, error) {
	word, lemma := s.Attribute(corpus.Word), s.Attribute(corpus.Lemma)
	all := &found{s, map[*corpus.Attribute][]bool{word: make([]bool, word.Len())}, map[int]bool{}}
	if lemma.Stored() {
		all.alone[lemma] = make([]bool, lemma.Len())
	}
	for _, set := range sets {
		if err := l.find(ctx, set, all); err != nil {
			return search.Candidates{}, err
		}
	}
	words, lemmas := all.alone[word], all.alone[lemma]
	inPhrases := slices.Clone(words)
	for pos := range all.joined {
		inPhrases[word.ID(pos)] = true
	}
	values := map[string]match.Set{corpus.Word: setOf(inPhrases)}
	if lemmas != nil {
		values[corpus.Lemma] = setOf(lemmas)
	}
	return search.Candidates{Values: values, Holds: func(pos int) bool {
		return words[word.ID(pos)] || lemmas != nil && lemmas[lemma.ID(pos)] || all.joined[pos]
	}}, nil
}

func setOf(members []bool) (set match.Set) {
	for id, member := range members {
		if member {
			set.Add(id, id+1)
		}
	}
	return set
}
