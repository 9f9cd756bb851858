package labels

import (
	"cmp"
	"encoding/binary"
	"maps"
	"path"
	"slices"

	"github.com/zeebo/xxh3"

	"yuyi/internal/corpus"
	"yuyi/internal/wordnet"
)

// Order returns some uses, given in the corpus's order, in that of a draw.
//
// Each gets a lot: a hash of the seed, its document's name and the characters from it on. So
// the first N of any set of uses are a uniform sample of that set, and much the same sample
// in a part of the corpus, on another machine, or after text is added or cut otherwise.
func (d Draw) Order(c *corpus.Corpus, uses []int) []int {
	type lot struct {
		hash uint64
		pos  int
	}
	lots, seen := make([]lot, len(uses)), make(map[uint64]uint64, len(uses))
	var key []byte
	for i, pos := range uses {
		s, local := c.Locate(pos)
		doc, _ := s.Docs.At(local)
		key = append(append(key[:0], path.Base(s.Docs.Attribute(corpus.ID).At(doc))...), 0)
		place := xxh3.Hash(append(key, characters(s, local, s.Docs.End(doc), 24)...))
		key = key[:0]
		for _, n := range []uint64{d.Seed, place, seen[place]} { // repeats of a phrase get lots of their own
			key = binary.LittleEndian.AppendUint64(key, n)
		}
		lots[i] = lot{xxh3.Hash(key), pos}
		seen[place]++
	}
	slices.SortFunc(lots, func(a, b lot) int { return cmp.Or(cmp.Compare(a.hash, b.hash), a.pos-b.pos) })
	order := make([]int, len(lots))
	for i, l := range lots {
		order[i] = l.pos
	}
	return order
}

// Audited is a use that chance chose, with the answer of someone who could not see the tagger's.
type Audited struct {
	Pos int
	Answer
}

// Audit is a uniform random sample of some uses, without replacement.
type Audit struct {
	Labels  []Audited // in the corpus's order
	Skipped int       // uses of the sample that got no answer, and are not among Labels
	// Stranded are blind labels that are left out, since their draw has a gap.
	Stranded int
	Seeds    []uint64
}

// leastBeforeGap is the fewest uses that count of a draw that has labels after a gap.
//
// A gap is no accident: it is the first use of appended text, or of a sense that was split. The N
// before it have none of that kind, whose share is about 1/N, so that is their bias.
const leastBeforeGap = 100

// Audit takes, from each draw of a word, the uses up to the first that nobody has seen blind.
func (s Spots) Audit(c *corpus.Corpus, word string, uses []int) (audit Audit) {
	blind := map[int]Answer{}
	own := map[uint64][]*Decision{} // by seed
	for _, pos := range uses {
		if spot := s.At(pos); spot != nil && spot.blind().Verdict != "" {
			blind[pos] = spot.blind()
			for _, p := range spot.All {
				if p.Blind != nil && wordnet.Key(p.Blind.Word) == wordnet.Key(word) {
					own[p.Blind.Seed] = append(own[p.Blind.Seed], p.Decision)
				}
			}
		}
	}
	audit.Seeds = slices.Sorted(maps.Keys(own))
	var drawn []int
	for _, seed := range audit.Seeds {
		order := Draw{word, seed}.Order(c, uses)
		if gap := slices.IndexFunc(order, func(pos int) bool { return blind[pos].Verdict == "" }); gap >= 0 {
			order = order[:gap]
		}
		if len(order) >= leastBeforeGap || s.beyond(order, own[seed]) == 0 {
			drawn = append(drawn, order...)
		}
	}
	slices.Sort(drawn)
	for _, pos := range slices.Compact(drawn) {
		if blind[pos].Verdict == Skipped {
			audit.Skipped++
		} else {
			audit.Labels = append(audit.Labels, Audited{pos, blind[pos]})
		}
	}
	audit.Stranded = s.beyond(drawn, slices.Concat(slices.Collect(maps.Values(own))...))
	return audit
}

// beyond counts the places of decisions that are at none of some uses. A decision may hold
// at several, as in "side by side" or in two copies of a text.
func (s Spots) beyond(uses []int, decisions []*Decision) int {
	reached := map[*Decision]bool{}
	for _, pos := range uses {
		for _, p := range s.At(pos).All {
			reached[p.Decision] = true
		}
	}
	places := map[Anchor]bool{}
	for _, d := range decisions {
		if !reached[d] {
			places[d.Anchor] = true
		}
	}
	return len(places)
}

// blind is the answer of those who could not see the tagger's, or of whoever settled a conflict
// between them. It is zero if there is none, or if it must be given again.
func (s *Spot) blind() Answer {
	var answers []Placed
	var skip Answer
	for _, p := range s.All {
		switch {
		case p.Blind == nil:
		case p.Verdict == Skipped:
			skip = p.Answer
		default:
			answers = slices.DeleteFunc(answers, func(old Placed) bool { return old.Who == p.Who })
			if skip = (Answer{}); !p.Requeued {
				answers = append(answers, p)
			}
		}
	}
	best, votes := commonest(answers)
	switch {
	case votes == 0:
		return skip
	case votes < len(answers) && !s.Conflict && s.Verdict != "":
		return s.Answer
	}
	return best.Answer
}
