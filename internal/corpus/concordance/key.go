package concordance

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/cql"
	"yuyi/internal/corpus/subset"
	"yuyi/internal/fault"
)

// Key is something to show, sort or group by. It is written
//
//	[-][PLACE.]ATTRIBUTE[:UNIT]    or    [-]PLACE[:lower]
//
// where the place is the hit and the attribute is the word unless given.
// Metadata is that of the place's first token.
type Key struct {
	subset.Criterion
	Place      Place
	Descending bool
	Lower      bool
}

// Place is some tokens in or near a hit.
type Place struct {
	Side string // Hit, Left, Right, or "" for a label
	// N picks one token, from 1: of the hit, or outwards from it. -1 is the hit's
	// last. For a label it is its number.
	N int
}

// The sides of a Place.
const (
	Hit   = "hit"
	Left  = "left"
	Right = "right"
)

// IsMetadata reports whether the key is of regions, and so has one value.
func (k Key) IsMetadata() bool { return k.Structure != "" }

// IsInline reports whether the key is of each token of the hit, or of a context.
func (k Key) IsInline() bool { return !k.IsMetadata() && k.Place.Side != "" && k.Place.N == 0 }

// Dated returns the first key that has a unit of time, or -1.
func Dated(keys []Key) int { return slices.IndexFunc(keys, func(k Key) bool { return k.Unit != "" }) }

// Tagged reports whether all of a corpus came with senses.
func Tagged(c *corpus.Corpus) bool {
	return !slices.ContainsFunc(c.Segments, func(s *corpus.Segment) bool { return s.Tokens > 0 && !s.Tagged() })
}

// Keys reads the keys that a flag lists, with commas between them.
func (v *View) Keys(flag string, lists []string) (keys []Key, err error) {
	for name := range strings.FieldsFuncSeq(strings.Join(lists, ","), func(r rune) bool { return r == ',' || r == '，' }) {
		key, err := v.key(strings.TrimSpace(name))
		if err == nil && key.Descending && flag != "--sort" {
			err = fault.Invalidf("only --sort takes a minus sign")
		}
		if err != nil {
			return nil, fmt.Errorf("%s %s: %w", flag, name, err)
		}
		keys = withKey(keys, key)
	}
	if len(keys) == 0 && len(lists) > 0 {
		return nil, fault.Invalidf("%s is empty; name an attribute, such as word", flag)
	}
	return keys, nil
}

func withKey(keys []Key, k Key) []Key {
	if slices.ContainsFunc(keys, func(other Key) bool { other.Label = k.Label; return other == k }) {
		return keys
	}
	return append(keys, k)
}

// Shown reads the keys of --show. The attributes of a hit or a context come
// after its words, and a sense with its probability.
func (v *View) Shown(lists []string) (shown []Key, err error) {
	keys, err := v.Keys("--show", lists)
	beside := func(k Key, name string) Key {
		label := k.Label[:strings.LastIndex(k.Label, ".")+1] + name
		if k.IsInline() {
			label = strings.TrimPrefix(k.Place.Side+"."+name, Hit+".")
		}
		return Key{Label: label, Name: name, Place: k.Place}
	}
	for _, k := range keys {
		if k.IsInline() {
			shown = withKey(shown, beside(k, corpus.Word))
		}
		if shown = withKey(shown, k); k.Key == (corpus.Key{Name: corpus.Sense}) && (v.Sense != nil || slices.Contains(v.Corpus.Attributes, corpus.P)) {
			shown = withKey(shown, beside(k, corpus.P))
		}
	}
	return shown, err
}

func (v *View) key(label string) (k Key, err error) {
	name, descending := strings.CutPrefix(label, "-")
	name, lower := strings.CutSuffix(name, ":lower")
	k = Key{Place: Place{Side: Hit}, Descending: descending, Lower: lower}
	name, unit, _ := strings.Cut(name, ":")
	if k.Key, err = v.attribute(name); err != nil {
		before, after, dotted := strings.Cut(name, ".")
		place, ok := v.place(before)
		if !ok {
			return k, fmt.Errorf("%w; a place is one of %s", err, strings.Join(append([]string{"hit, left, right, L1, R1, H1 and so on"}, v.Search.Labels()...), ", "))
		}
		if k.Place, name = place, after; !dotted {
			name = corpus.Word
		}
		if k.Key, err = v.attribute(name); err != nil {
			return k, err
		}
	}
	if unit != "" {
		by, err := subset.By(v.Corpus, []string{name + ":" + unit})
		if err != nil {
			_, cause, _ := strings.Cut(err.Error(), ": ")
			return k, fault.Invalidf("%s", cause)
		}
		k.Criterion = by[0]
	}
	k.Label = label
	return k, nil
}

// IsSense reports whether the key is of what a tagger gives.
func (k Key) IsSense() bool { return !k.IsMetadata() && (k.Name == corpus.Sense || k.Name == corpus.P) }

func (v *View) attribute(name string) (corpus.Key, error) {
	if (name == corpus.Sense || name == corpus.P) && v.Sense != nil {
		return corpus.Key{Name: name}, nil
	}
	return v.Corpus.KeyNamed(name)
}

func (v *View) place(name string) (Place, bool) {
	if i := slices.Index(v.Search.Labels(), name); i >= 0 {
		return Place{N: i}, true
	}
	switch name {
	case Hit, Left, Right:
		return Place{Side: name}, true
	case cql.First:
		return Place{Hit, 1}, true
	case cql.Last:
		return Place{Hit, -1}, true
	case "":
		return Place{}, false
	}
	side := map[string]string{"H": Hit, "L": Left, "R": Right}[strings.ToUpper(name[:1])]
	n, err := strconv.Atoi(name[1:])
	return Place{side, n}, side != "" && err == nil && n > 0 && n <= Unlimited
}
