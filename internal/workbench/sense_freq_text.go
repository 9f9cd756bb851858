package workbench

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"

	"yuyi/internal/corpus"
	"yuyi/internal/sense/prevalence"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// SenseExample is a use in its sentence.
type SenseExample struct {
	Group    string  `json:"group"`
	Start    int     `json:"start" doc:"the token's position in the corpus"`
	Doc      string  `json:"doc"`
	Left     string  `json:"left"`
	Hit      string  `json:"hit"`
	Right    string  `json:"right"`
	P        float64 `json:"p" doc:"after the correction of the prior"`
	Labelled bool    `json:"labelled" doc:"its sense is a gold one or a person's, and not the tagger's"`
}

// String has the word in brackets.
func (e SenseExample) String() string { return e.Left + "[" + e.Hit + "]" + e.Right }

// sighting is a use with its likeliest sense.
type sighting struct {
	prevalence.Weight
	pos      int
	labelled bool
}

// sightings lists, for each sense, the uses of a cell that have it with a probability of at least least.
func (w *surveyed) sightings(c *cell, least float64) [][]sighting {
	all := make([][]sighting, len(w.names))
	for _, pos := range c.positions {
		s := sighting{prevalence.Likeliest(w.truths[pos]), pos, true}
		if s.P == 0 {
			i, examined := slices.BinarySearch(c.sample, pos)
			if !examined {
				continue
			}
			s = sighting{prevalence.Likeliest(c.uses[i].Guess), pos, false}
		}
		if s.labelled || s.P >= least {
			all[s.Sense] = append(all[s.Sense], s)
		}
	}
	return all
}

// examples gives each sense its typical uses.
func (w *surveyed) examples(c *cell) [][]SenseExample {
	examples := make([][]SenseExample, len(w.names))
	for k, seen := range w.sightings(c, w.MinP) {
		examples[k] = w.best(seen, w.Examples)
	}
	return examples
}

// exampleReach is in tokens, on each side.
const exampleReach = 10

// best takes labelled uses and then the surest, with enough context to read, and from different documents if it can.
func (w *surveyed) best(seen []sighting, n int) (examples []SenseExample) {
	type rated struct {
		sighting
		merit float64
	}
	all := make([]rated, len(seen))
	for i, s := range seen {
		segment, local := w.corpus.Locate(s.pos)
		from, to := around(segment, local, w.Tokens, exampleReach, corpus.Sentence)
		if all[i] = (rated{s, s.P + 0.01*float64(min(to-from, exampleReach))}); s.labelled {
			all[i].merit++
		}
	}
	slices.SortStableFunc(all, func(a, b rated) int { return cmp.Compare(b.merit, a.merit) })
	var spare []SenseExample
	for i := 0; i < len(all) && len(examples) < n; i++ {
		e := w.example(all[i].sighting)
		if !slices.ContainsFunc(examples, func(old SenseExample) bool { return old.Doc == e.Doc || old.String() == e.String() }) {
			examples = append(examples, e)
		} else if len(spare) < n {
			spare = append(spare, e)
		}
	}
	return append(examples, spare[:min(len(spare), n-len(examples))]...)
}

func (w *surveyed) example(s sighting) SenseExample {
	segment, local := w.corpus.Locate(s.pos)
	from, to := around(segment, local, w.Tokens, exampleReach, corpus.Sentence)
	passage, spans := segment.Passage(from, to)
	start, end := spans[local-from].Start, spans[min(local+w.Tokens, to)-from-1].End
	oneLine := strings.NewReplacer("\r\n", " ", "\n", " ").Replace
	doc := strings.Clone(corpus.Key{Structure: corpus.Doc, Name: corpus.ID}.At(segment, local))
	group, _, _ := w.groupAt(segment, local)
	return SenseExample{group, s.pos, doc, oneLine(passage[:start]), oneLine(passage[start:end]), oneLine(passage[end:]), s.P, s.labelled}
}

// around is some tokens with up to reach more on each side, within their region of a structure or else their document.
func around(s *corpus.Segment, pos, tokens, reach int, structure string) (from, to int) {
	regions := s.Structure(structure)
	region, inside := regions.At(pos)
	if !inside {
		regions = s.Docs
		region, _ = regions.At(pos)
	}
	from, to = regions.Span(region)
	return max(from, pos-reach), min(to, pos+tokens+reach)
}

// A group is unfamiliar if the wordnet's definitions and examples, from which
// the tagger knows its senses, lack more than a share of the items around the
// word. docs/sense-frequency.md has the measurements.
const (
	unfamiliarEnglish = 0.12
	unfamiliarChinese = 0.35
	leastKnownItems   = 500_000 // a smaller wordnet lacks much of any text
	leastJudgedItems  = 100
)

// judge tells of cells whose text is unlike what the tagger knows.
func (s *survey) judge(wn *wordnet.Wordnet, cells []*cell) error {
	cells = slices.DeleteFunc(slices.Clone(cells), func(c *cell) bool { return c.Basis == Gold })
	if wn == nil || len(cells) == 0 {
		return nil
	}
	lang, known, found := wn.Info().Lang, map[string]bool{}, make([][]string, len(cells))
	for i, c := range cells {
		found[i] = s.itemsAround(SampleOptions{300, s.Seed}.sample(c.sample), lang)
		for _, item := range found[i] {
			known[item] = false
		}
	}
	if n, err := markKnown(wn, known); err != nil || n < leastKnownItems {
		return err
	}
	limit, what := unfamiliarEnglish, "words"
	if lang == text.Chinese {
		limit, what = unfamiliarChinese, "pairs of characters"
	}
	var unfamiliar []string
	for i, c := range cells {
		if n := len(found[i]); n >= leastJudgedItems {
			c.Novelty = new(float64(len(slices.DeleteFunc(found[i], func(item string) bool { return known[item] }))) / float64(n))
			if c.Unfamiliar = *c.Novelty > limit; c.Unfamiliar {
				unfamiliar = append(unfamiliar, c.Group)
			}
		}
	}
	if unfamiliar != nil {
		s.note("the text%s is unlike what the tagger knows: over %.0f%% of its %s are nowhere in wordnet %s; expect more wrong senses and word boundaries, and senses that are not listed",
			inGroups(unfamiliar), 100*limit, what, wn.Info().ID)
	}
	return nil
}

func (s *survey) itemsAround(positions []int, lang text.Lang) (found []string) {
	for _, pos := range positions {
		segment, local := s.text.Locate(pos)
		from, to := around(segment, local, 1, 2*exampleReach, corpus.Doc)
		passage, _ := segment.Passage(from, to)
		if lemmas := segment.Attribute(corpus.Lemma); lang == text.Chinese && lemmas.Stored() { // they are Traditional
			passage = ""
			for at := from; at < to; at++ {
				_, gap := segment.Written(at)
				passage += lemmas.At(at) + gap
			}
		}
		found = slices.AppendSeq(found, familiarItems(passage, lang))
	}
	return found
}

// familiarItems are a text's pairs of Han characters, or its words with no capital, since names are new in any text.
func familiarItems(passage string, lang text.Lang) iter.Seq[string] {
	return func(yield func(string) bool) {
		if lang != text.Chinese {
			for word := range strings.FieldsFuncSeq(passage, func(r rune) bool { return !unicode.IsLetter(r) }) {
				if !strings.ContainsFunc(word, unicode.IsUpper) && !yield(word) {
					return
				}
			}
			return
		}
		last := -1
		for i, r := range passage {
			if !text.IsHan(r) {
				last = -1
				continue
			}
			if last >= 0 && !yield(passage[last:i+len(string(r))]) {
				return
			}
			last = i
		}
	}
}

// markKnown marks those of some items that a wordnet's text has, and counts all of that text's.
func markKnown(wn *wordnet.Wordnet, known map[string]bool) (n int, err error) {
	info := wn.Info()
	mark := func(examples []wordnet.Example) {
		for _, e := range examples {
			for item := range familiarItems(e.Text, info.Lang) {
				if was, wanted := known[item]; wanted && !was {
					known[item] = true
				}
				n++
			}
		}
	}
	for ref := range wordnet.SynsetRef(info.Synsets) { //nolint:gosec // a count of references
		synset, err := wn.Synset(ref)
		if err != nil {
			return 0, err
		}
		mark(append(synset.Examples, wordnet.Example{Text: synset.Definition}))
	}
	for ref := range wordnet.SenseRef(info.Senses) { //nolint:gosec // a count of references
		sense, err := wn.Sense(ref)
		if err != nil {
			return 0, err
		}
		mark(append(sense.Examples, wordnet.Example{Text: sense.Lemma}))
	}
	return n, nil
}
