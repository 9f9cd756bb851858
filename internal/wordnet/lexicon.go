package wordnet

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"math/bits"
	"slices"

	"yuyi/internal/fault"
	"yuyi/internal/pack"
)

// Lexicon is a wordnet in memory, as an importer builds it. A reference is a
// place in one of its slices, and a word's senses rank in their order here.
type Lexicon struct {
	Info       Info
	Words      []Word // if nil, writing makes one for each lemma and POS
	Senses     []Sense
	Synsets    []Synset
	Exceptions []Exception
	// NearEdits has, sorted, the keys of the senses that a lexicographer's changes touch, and of their neighbours.
	NearEdits []string
}

// Add appends a sense with a synset of its own, which shares its id and POS.
func (l *Lexicon) Add(sense Sense, definition string, examples ...Example) SenseRef {
	sense.Synset = SynsetRef(len(l.Synsets))
	l.Synsets = append(l.Synsets, Synset{ID: sense.ID, POS: sense.POS, Definition: definition, Examples: examples})
	l.Senses = append(l.Senses, sense)
	return SenseRef(len(l.Senses) - 1)
}

// Build returns the lexicon as a wordnet, without a file.
func (l *Lexicon) Build() (*Wordnet, error) {
	var b bytes.Buffer
	if err := l.Write(&b); err != nil {
		return nil, err
	}
	return Parse(l.Info.ID, b.Bytes())
}

// Write writes the file that Open reads. The same lexicon gives the same bytes.
// It first fills in the fields that are marked as set by writing.
func (l *Lexicon) Write(w io.Writer) error {
	if err := l.check(); err != nil {
		return fault.Invalidf("wordnet %s: %w; correct its source", l.Info.ID, err)
	}
	senseHash, twice := hash(len(l.Senses), func(i int) string { return l.Senses[i].ID })
	synsetHash, synsetTwice := hash(len(l.Synsets), func(i int) string { return l.Synsets[i].ID })
	if twice = cmp.Or(twice, synsetTwice); twice != "" {
		return fault.Invalidf("wordnet %s: the id %s is used twice; give each sense and synset its own", l.Info.ID, twice)
	}
	l.link()
	index := l.index()
	pos, counts := make([]POS, len(l.Senses)), make([]uint32, len(l.Senses))
	l.Info.Senses, l.Info.Synsets, l.Info.Counted = len(l.Senses), len(l.Synsets), 0
	for i := range l.Senses {
		pos[i], counts[i] = l.Senses[i].POS, uint32(l.Senses[i].Count)
		l.Info.Counted += min(l.Senses[i].Count, 1)
	}
	l.Info.Fillers = 0
	for i := range l.Synsets {
		if l.Synsets[i].Filler() {
			l.Info.Fillers++
		}
	}
	c := &codec{names: []string{""}, places: map[string]int{"": 0}}
	records := slices.Concat(
		encode(c, "words", l.Words, (*codec).word),
		encode(c, "senses", l.Senses, (*codec).sense),
		encode(c, "synsets", l.Synsets, (*codec).synset))
	if c.bad {
		return fault.Invalidf("wordnet %s is too large, or marks a target outside its example; correct its source", l.Info.ID)
	}
	return pack.Write(w, format, slices.Concat([]pack.Part{
		pack.JSONPart("info", l.Info), pack.JSONPart("names", c.names),
		array("senses.pos", pos), array("senses.count", counts),
		array("senses.hash", senseHash), array("synsets.hash", synsetHash),
	}, index, records, l.editParts())...)
}

// check refuses references and values that readers could not follow.
func (l *Lexicon) check() error {
	dangles := func(r Relation) bool {
		return r.To == ToSense && int(r.Ref) >= len(l.Senses) || r.To == ToSynset && int(r.Ref) >= len(l.Synsets)
	}
	for i := range l.Senses {
		switch s := &l.Senses[i]; {
		case s.ID == "" || s.Lemma == "":
			return fmt.Errorf("sense %d (%s%s) lacks an id or a lemma", i+1, s.ID, s.Lemma)
		case s.POS > Other || s.Count < 0 || s.Count > math.MaxUint32:
			return fmt.Errorf("the POS or the count of sense %s is out of range", s.ID)
		case int(s.Synset) >= len(l.Synsets), l.Words != nil && int(s.Word) >= len(l.Words),
			slices.ContainsFunc(s.Relations, dangles),
			slices.ContainsFunc(s.Facets, func(f Facet) bool { return slices.ContainsFunc(f.Relations, dangles) }):
			return fmt.Errorf("sense %s refers to something outside the wordnet", s.ID)
		}
	}
	for i := range l.Synsets {
		s := &l.Synsets[i]
		if slices.ContainsFunc(s.Relations, dangles) || slices.ContainsFunc(s.Senses, func(r SenseRef) bool { return int(r) >= len(l.Senses) }) {
			return fmt.Errorf("synset %s refers to something outside the wordnet", s.ID)
		}
	}
	return nil
}

// link makes the words and the synsets' members, where the importer did not.
func (l *Lexicon) link() {
	unlisted := make([]bool, len(l.Synsets))
	for i := range l.Synsets {
		unlisted[i] = l.Synsets[i].Senses == nil
	}
	for i := range l.Senses {
		if s := l.Senses[i].Synset; unlisted[s] {
			l.Synsets[s].Senses = append(l.Synsets[s].Senses, SenseRef(i))
		}
	}
	if l.Words != nil {
		return
	}
	type entry struct {
		lemma string
		pos   POS
	}
	refs := make(map[entry]WordRef, len(l.Senses))
	for i := range l.Senses {
		s := &l.Senses[i]
		ref, ok := refs[entry{s.Lemma, s.POS}]
		if !ok {
			ref = WordRef(len(l.Words))
			refs[entry{s.Lemma, s.POS}] = ref
			l.Words = append(l.Words, Word{Lemma: s.Lemma, POS: s.POS})
		}
		s.Word = ref
	}
}

// keyEntry is what the index says of one key.
type keyEntry struct {
	place      uint32
	flags      uint8
	ranks      [Other + 1]int32
	senses     []SenseRef
	exceptions []Exception
}

// keyEntries gathers the keys, and ranks the senses.
func (l *Lexicon) keyEntries() map[string]*keyEntry {
	entries := make(map[string]*keyEntry, len(l.Senses))
	entry := func(key string) *keyEntry {
		e := entries[key]
		if e == nil {
			e = &keyEntry{}
			entries[key] = e
		}
		return e
	}
	for i := range l.Senses {
		s := &l.Senses[i]
		key := Key(s.Lemma)
		e := entry(key)
		e.ranks[s.POS]++
		s.Rank = int(e.ranks[s.POS])
		e.flags |= uint8(POSSet(0).With(s.POS))
		e.senses = append(e.senses, SenseRef(i))
		for end := range len(key) {
			if key[end] == ' ' {
				entry(key[:end]).flags |= continues
			}
		}
	}
	for i := range l.Senses {
		for _, a := range l.Senses[i].Extra {
			if a.Name != alias {
				continue
			}
			e := entry(a.Value)
			if len(e.senses) == 0 {
				e.flags |= aliasOnly
			}
			e.flags, e.senses = e.flags|uint8(POSSet(0).With(l.Senses[i].POS)), append(e.senses, SenseRef(i))
		}
	}
	for _, x := range l.Exceptions {
		x.Form, x.Base = Key(x.Form), Key(x.Base)
		if e := entry(x.Form); !slices.Contains(e.exceptions, x) {
			e.exceptions = append(e.exceptions, x)
			entry(x.Base)
		}
	}
	return entries
}

func (l *Lexicon) index() []pack.Part {
	entries := l.keyEntries()
	keys := slices.Sorted(maps.Keys(entries))
	sorted := make([]*keyEntry, len(keys))
	for place, key := range keys {
		sorted[place] = entries[key]
		sorted[place].place = uint32(place)
	}
	var (
		text, flags               []byte
		senses                    []SenseRef
		bases                     []uint32
		textAt, sensesAt, basesAt = []uint32{0}, []uint32{0}, []uint32{0}
	)
	l.Info.Words = 0
	for place, e := range sorted {
		if len(e.senses) > 0 && e.flags&aliasOnly == 0 {
			l.Info.Words++
		}
		text, flags, senses = append(text, keys[place]...), append(flags, e.flags), append(senses, e.senses...)
		slices.SortStableFunc(e.exceptions, func(a, b Exception) int { return cmp.Compare(a.POS, b.POS) })
		for _, x := range e.exceptions {
			bases = append(bases, uint32(x.POS)<<baseBits|entries[x.Base].place)
		}
		textAt, sensesAt, basesAt = append(textAt, uint32(len(text))), append(sensesAt, uint32(len(senses))), append(basesAt, uint32(len(bases)))
	}
	slots, _ := hash(len(keys), func(i int) string { return keys[i] })
	return []pack.Part{
		array("keys", text), array("keys.at", textAt), array("keys.hash", slots), array("keys.flags", flags),
		array("keys.senses", senses), array("keys.senses.at", sensesAt),
		array("keys.bases", bases), array("keys.bases.at", basesAt),
	}
}

// hash fills a table, at most half full, with the strings that are not empty.
// It also returns one that occurs twice, if any does.
func hash(n int, str func(int) string) (slots []uint32, twice string) {
	slots = make([]uint32, 2<<bits.Len(uint(n)))
	for i := range n {
		s := str(i)
		for at := range probe(s, len(slots)) {
			if s == "" {
				break
			}
			if slots[at] == 0 {
				slots[at] = uint32(i + 1)
				break
			}
			if str(int(slots[at]-1)) == s {
				return slots, s
			}
		}
	}
	return slots, ""
}

func encode[T any](c *codec, name string, items []T, fields func(*codec, *T)) []pack.Part {
	c.out = nil
	at := make([]uint32, len(items)+1)
	for i := range items {
		appendRecord(c, &items[i], fields)
		at[i+1] = uint32(len(c.out))
	}
	c.bad = c.bad || len(c.out) > math.MaxUint32
	return []pack.Part{array(name, c.out), array(name+".at", at)}
}

func array[T pack.Number](name string, v []T) pack.Part {
	return pack.Part{Name: name, Data: pack.Raw(v)}
}
