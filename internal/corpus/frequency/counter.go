package frequency

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"yuyi/internal/bitset"
	"yuyi/internal/corpus"
	"yuyi/internal/corpus/match"
	"yuyi/internal/corpus/subset"
	"yuyi/internal/fault"
	"yuyi/internal/parallel"
)

// Spec says what an item is: N tokens in a row, each known by its Attributes.
// With corpus.Sense among them, a multiword is one token, and a token that has
// no sense is in no item.
type Spec struct {
	Attributes []string
	N          int
	FoldCase   bool
	// Within is the structure whose edges no item crosses, nor then a document's.
	// With "", only the ends of the subset and the Breaks stop an item.
	Within  string
	Breaks  []int // positions whose token is in no item with the one before
	Filters []Filter
}

// Filter keeps the items whose tokens pass a test.
type Filter struct {
	Attribute string
	Token     int // counted from 0, or Every or Some
	// A token passes if it matches Pattern or, without one, has one of Values.
	Pattern *match.Pattern
	Values  []string
	Not     bool
}

// Which of an item's tokens must pass a filter.
const (
	Every = -1
	Some  = -2
)

// NoPunctuation leaves out the items that have a token with no letter and no digit.
func NoPunctuation() Filter {
	return Filter{Attribute: corpus.Word, Token: Every, Pattern: match.Func(func(word string) bool {
		return strings.ContainsFunc(word, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) })
	})}
}

// Counter counts the items of one Spec in one corpus.
type Counter struct {
	Spec
	corpus       *corpus.Corpus
	vocabularies map[string]*Vocabulary
	columns      []column    // an item's key has an id for each, a token at a time
	marked       []tested    // the filters that no column can apply
	continues    bitset.Bits // the tokens of multiwords after the first, if they are skipped
}

type column struct {
	*Vocabulary
	token int
	drop  []bool // by id, or nil
}

type tested struct {
	*Vocabulary
	token int
	pass  []bool
}

// NewCounter prepares to count.
func NewCounter(ctx context.Context, c *corpus.Corpus, spec Spec) (*Counter, error) {
	return (&Counter{corpus: c, vocabularies: map[string]*Vocabulary{}}).with(ctx, spec)
}

// with returns a counter for another spec, which folds case as this one does.
func (k *Counter) with(ctx context.Context, spec Spec) (*Counter, error) {
	k = &Counter{Spec: spec, corpus: k.corpus, vocabularies: k.vocabularies}
	filters := spec.Filters
	if slices.Contains(spec.Attributes, corpus.Sense) {
		filters = append(slices.Clip(filters), Filter{Attribute: corpus.Sense, Token: Every, Values: []string{""}, Not: true})
		k.markMultiwords()
	}
	for token := range spec.N {
		for _, attribute := range spec.Attributes {
			v, err := k.vocabulary(ctx, attribute)
			if err != nil {
				return nil, err
			}
			k.columns = append(k.columns, column{Vocabulary: v, token: token})
		}
	}
	for _, f := range filters {
		if err := k.addFilter(ctx, f); err != nil {
			return nil, err
		}
	}
	return k, nil
}

func (k *Counter) vocabulary(ctx context.Context, attribute string) (v *Vocabulary, err error) {
	if v = k.vocabularies[attribute]; v == nil {
		if v, err = NewVocabulary(ctx, k.corpus, attribute, k.FoldCase); err == nil {
			k.vocabularies[attribute] = v
		}
	}
	return v, err
}

func (k *Counter) markMultiwords() {
	k.continues = bitset.New(k.corpus.Tokens)
	for _, s := range k.corpus.Segments {
		multiwords := s.Structure(corpus.Multiword)
		for region := range multiwords.Len() {
			start, end := multiwords.Span(region)
			k.continues.Fill(s.Base+start+1, s.Base+end)
		}
	}
}

func (k *Counter) addFilter(ctx context.Context, f Filter) error {
	v, err := k.vocabulary(ctx, f.Attribute)
	if err != nil {
		return err
	}
	pass, err := f.table(ctx, v)
	if err != nil {
		return err
	}
	if !slices.Contains(k.Attributes, f.Attribute) || f.Token == Some && k.N > 1 {
		k.marked = append(k.marked, tested{v, f.Token, pass})
		return nil
	}
	for i := range k.columns {
		if c := &k.columns[i]; c.Vocabulary == v && (f.Token < 0 || f.Token == c.token) {
			if c.drop == nil {
				c.drop = make([]bool, v.Len())
			}
			for id, passes := range pass {
				c.drop[id] = c.drop[id] || !passes
			}
		}
	}
	return nil
}

// table tells which of a vocabulary's values pass.
func (f Filter) table(ctx context.Context, v *Vocabulary) ([]bool, error) {
	pass := slices.Repeat([]bool{f.Not}, v.Len())
	for _, value := range f.Values {
		if id, found := v.Find(value); found {
			pass[id] = !f.Not
		}
	}
	for i := 0; f.Pattern != nil && i < len(v.lexicons); i++ {
		set, err := f.Pattern.Select(ctx, v.lexicons[i].Attribute)
		if err != nil {
			return nil, err
		}
		for _, run := range set {
			for id := run.From; id < run.To; id++ {
				pass[v.ID(i, id)] = !f.Not
			}
		}
	}
	return pass, nil
}

// checkTagged refuses to count senses where some text was never tagged.
func (k *Counter) checkTagged(where subset.Subset) error {
	untagged := 0
	for _, s := range k.corpus.Segments {
		if k.continues != nil && !s.Tagged() {
			untagged += where.Within(s.Base, s.End()).Tokens()
		}
	}
	if untagged > 0 {
		return fault.Invalidf("%d of the %d tokens of %s have not been tagged with senses, so the counts would be too low; "+
			"add the text with --tag, or choose the tagged part with --where", untagged, where.Tokens(), k.corpus.Name)
	}
	return nil
}

// starts returns the positions at which an item lies wholly in a subset, and passes the marked filters.
func (k *Counter) starts(ctx context.Context, where subset.Subset) (bitset.Bits, error) {
	marks := make([]bitset.Bits, len(k.marked))
	for i, t := range k.marked {
		var err error
		if marks[i], err = t.mark(ctx, where); err != nil {
			return nil, err
		}
	}
	inside := marksOf(where, k.corpus.Tokens)
	for i, word := range k.continues {
		inside[i] &^= word
	}
	starts, joined := slices.Clone(inside), k.joined(where)
	for token := k.N - 1; ; token-- {
		for i, t := range k.marked {
			if t.token == Every || t.token == token {
				starts.And(marks[i])
			}
		}
		if token == 0 {
			break
		}
		starts.And(joined)
		pull(starts, k.continues)
		starts.And(inside)
	}
	for i, t := range k.marked {
		if t.token == Some {
			some := slices.Clone(marks[i])
			for range k.N - 1 {
				pull(some, k.continues)
				some.Or(marks[i])
			}
			starts.And(some)
		}
	}
	return starts, nil
}

// joined returns the tokens that may be in one item with the token before.
func (k *Counter) joined(where subset.Subset) bitset.Bits {
	if k.N == 1 {
		return nil
	}
	joined := marksOf(where, k.corpus.Tokens)
	for _, pos := range k.Breaks {
		joined.Unset(pos)
	}
	for _, s := range k.corpus.Segments {
		if k.Within == "" || len(where.Within(s.Base, s.End())) == 0 {
			continue
		}
		for _, regions := range slices.Compact([]*corpus.Structure{s.Docs, s.Structure(k.Within)}) {
			for region := range regions.Len() {
				if start, end := regions.Span(region); start < end {
					joined.Unset(s.Base + start)
					joined.Unset(s.Base + end)
				}
			}
		}
	}
	return joined
}

// mark returns the tokens of a subset that pass.
func (t tested) mark(ctx context.Context, where subset.Subset) (bitset.Bits, error) {
	marks := bitset.New(t.corpus.Tokens)
	return marks, parallel.Each(ctx, t.corpus.Tokens/piece+1, func(_ context.Context, _, i int) error {
		t.scan(where.Within(i*piece, (i+1)*piece), func(ids []uint32, from int) {
			for j, id := range ids {
				if t.pass[id] {
					marks.Set(from + j)
				}
			}
		})
		return nil
	})
}
