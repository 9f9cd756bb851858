package layer

import (
	"context"
	"errors"
	"iter"
	"slices"
	"sort"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/match"
	"yuyi/internal/corpus/search"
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
}

// finder finds the tokens of a segment that spell some entries, alone or with their neighbours.
type finder struct {
	speller
	*found
	entries entries
	columns []column
	touches func(pos int) bool
	phrases bool // several tokens may be one entry
	respelt bool // some token is written as something else than its word, and that may matter
}

// found is a segment's candidates.
type found struct {
	segment *corpus.Segment
	alone   map[*corpus.Attribute][]bool // for each value, whether a token that has it is one
	joined  map[int]bool                 // by position, the rest
}

func (l *Layer) find(ctx context.Context, set *Set, into *found) (err error) {
	s, info := into.segment, set.wordnet.Info()
	f := finder{english: info.Lang == text.English, found: into, touches: s.Touching()}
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
		f.columns = append(f.columns, column{a, table})
	}
	respellings := s.Respellings()
	f.respelt = len(respellings) > 0
	for _, c := range f.columns {
		if err := f.byValue(ctx, c); err != nil {
			return err
		}
	}
	// How a token is written has no list of positions.
	if slices.ContainsFunc(respellings, func(written string) bool {
		whole, open := f.begins(slices.Values(f.forms(written)))
		return whole || open
	}) {
		for pos := range s.Tokens {
			if written, _ := s.Written(pos); written != s.Attribute(corpus.Word).At(pos) {
				f.walk(f.entries, pos, pos)
			}
		}
	}
	return nil
}

// begins reports whether one of the forms is an entry, and whether one may begin a phrase.
func (f *finder) begins(forms iter.Seq[string]) (whole, open bool) {
	for form := range forms {
		rest := f.entries.after(form)
		whole, open = whole || rest.whole(), open || f.phrases && form != "" && rest.open()
	}
	return whole, open
}

func (f *finder) byValue(ctx context.Context, c column) error {
	alone := f.alone[c.Attribute]
	var starts []entries
	for id := range c.Len() {
		whole, open := f.begins(c.of(id))
		if alone[id] = alone[id] || whole; !open {
			continue
		}
		if err := context.Cause(ctx); err != nil {
			return err
		}
		// Most are mere beginnings of words, such as "the" of "theropod", which a space rules out.
		spaced := !f.english
		starts = starts[:0]
		for form := range c.of(id) {
			if rest := f.entries.after(form); rest.open() {
				starts, spaced = append(starts, rest), spaced || rest.after(" ").open()
			}
		}
		for at := c.Positions(id); at.Pos != corpus.Done; at.Next() {
			if !spaced && !f.touches(at.Pos) {
				continue
			}
			for _, rest := range starts {
				f.cross(rest, at.Pos, at.Pos)
			}
		}
	}
	return nil
}

// longestPhrase is in tokens, and no less than the taggers allow.
const longestPhrase = 14

// cross goes from the token at pos to the next, with what is left of the entries that began at from.
func (f *finder) cross(rest entries, from, pos int) {
	if pos+1 == f.segment.Tokens || pos-from == longestPhrase {
		return
	}
	if !f.english || f.touches(pos) {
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
				f.joined[p] = true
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
	if !f.respelt {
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
