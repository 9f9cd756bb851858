package sketch

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"unicode"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/collocation"
	"yuyi/internal/corpus/frequency"
	"yuyi/internal/corpus/search"
)

// Relation is the partners that a word has in one kind of pattern.
type Relation struct {
	Name     string    `json:"relation"`
	Count    int       `json:"count" doc:"of all its partners, listed or not"`
	Partners []Partner `json:"partners"`
}

// Partner is one cell of a sketch.
type Partner struct {
	Word      string  `json:"partner"`
	Count     int     `json:"count"`
	Frequency int     `json:"frequency" doc:"of the partner, in all the text that was searched"`
	LogDice   float64 `json:"log_dice"`
	Example   string  `json:"example"`
	CQL       string  `json:"cql" doc:"finds the cell's lines"`
}

// slot is a relation with its % filled in.
type slot struct{ relation, filler string }

// occurrence is a hit of a pattern.
type occurrence struct {
	search.Hit
	word    int // its position
	pattern int
}

// Sketch is all the occurrences of a word in its grammar's patterns.
type Sketch struct {
	*Word
	cells      map[slot]map[string][]occurrence // by partner
	vocabulary *frequency.Vocabulary
	counts     []int
}

// Collect runs the patterns.
func (w *Word) Collect(ctx context.Context) (k *Sketch, err error) {
	k = &Sketch{Word: w, cells: map[slot]map[string][]occurrence{}}
	for i, p := range w.Grammar.patterns {
		err := w.each(ctx, anySpan+with(p.cql, p.word, w.condition())+inSentence, func(s *search.Search, h search.Hit) {
			o, at, partner := occurrence{Hit: h, pattern: i}, slot{relation: p.relation}, ""
			for _, c := range s.Captures(h) {
				switch c.Label {
				case p.word:
					o.word = c.Start
				case p.partner:
					partner = w.value(w.Attribute, c.Start)
				case "3":
					at.filler = w.value(w.Attribute, c.Start)
				}
			}
			if !strings.ContainsFunc(partner, unicode.IsLetter) {
				return
			}
			if k.cells[at] == nil {
				k.cells[at] = map[string][]occurrence{}
			}
			k.cells[at][partner] = append(k.cells[at][partner], o)
		})
		if err != nil {
			return nil, err
		}
	}
	if k.vocabulary, err = frequency.NewVocabulary(ctx, w.corpus, w.Attribute, false); err == nil {
		k.counts, err = k.vocabulary.Counts(ctx, w.where)
	}
	return k, err
}

const (
	anySpan    = "(?all) "
	inSentence = " within " + corpus.Sentence
)

// Selection is which uses of the word to count, and how much to list.
type Selection struct {
	// Weight is how many uses the one at a position stands for: 0 to leave it
	// out, and over 1 in a sample. If nil, each stands for itself.
	Weight func(pos int) float64
	// Condition is what those uses meet, in CQL.
	Condition       string
	MinCount, Limit int // a Limit of 0 is all
}

// mostFillers is how many of a relation's prepositions are listed under a Limit.
const mostFillers = 4

// Relations lists the relations in the grammar's order, each with its most typical partners first.
func (k *Sketch) Relations(sel Selection) []Relation {
	if sel.Weight == nil {
		sel.Weight = func(int) float64 { return 1 }
	}
	found := map[slot]Relation{}
	for at := range k.cells {
		if r := k.relation(at, sel); len(r.Partners) > 0 {
			found[at] = r
		}
	}
	relations, listed := []Relation{}, map[string]int{}
	for _, at := range slices.SortedFunc(maps.Keys(found), func(a, b slot) int {
		return cmp.Or(k.Grammar.rank(a.relation)-k.Grammar.rank(b.relation), found[b].Count-found[a].Count, strings.Compare(a.filler, b.filler))
	}) {
		if listed[at.relation]++; listed[at.relation] <= mostFillers || sel.Limit == 0 {
			relations = append(relations, found[at])
		}
	}
	return relations
}

func (k *Sketch) relation(at slot, sel Selection) Relation {
	r := Relation{Name: strings.NewReplacer("~", k.Text, "%", at.filler).Replace(at.relation)}
	kept, weights, total := map[string][]occurrence{}, map[string]float64{}, 0.0
	for _, partner := range slices.Sorted(maps.Keys(k.cells[at])) { // in one order, so that sums round alike
		seen := map[search.Hit]bool{} // a query has each span once, whichever of its patterns match
		for _, o := range k.cells[at][partner] {
			if weight := sel.Weight(o.word); weight > 0 && !seen[o.Hit] {
				seen[o.Hit], kept[partner] = true, append(kept[partner], o)
				r.Count, weights[partner], total = r.Count+1, weights[partner]+weight, total+weight
			}
		}
	}
	for partner, occurrences := range kept {
		if len(occurrences) >= sel.MinCount {
			id, _ := k.vocabulary.Find(partner)
			score := collocation.Table{O: weights[partner], FA: total, FB: max(float64(k.counts[id]), weights[partner])}.LogDice()
			r.Partners = append(r.Partners, Partner{Word: partner, Count: len(occurrences), Frequency: k.counts[id], LogDice: score})
		}
	}
	slices.SortFunc(r.Partners, func(a, b Partner) int {
		return cmp.Or(cmp.Compare(b.LogDice, a.LogDice), strings.Compare(a.Word, b.Word))
	})
	if sel.Limit > 0 {
		r.Partners = r.Partners[:min(sel.Limit, len(r.Partners))]
	}
	for i := range r.Partners {
		p := &r.Partners[i]
		p.Example, p.CQL = k.example(kept[p.Word]), k.query(at, p.Word, sel.Condition)
	}
	return r
}

// query is the alternation of the patterns in which a cell occurs.
func (k *Sketch) query(at slot, partner, condition string) string {
	var alternatives []string
	last := -1
	for _, o := range k.cells[at][partner] {
		if o.pattern == last {
			continue
		}
		p := k.Grammar.patterns[o.pattern]
		cql := with(with(p.cql, p.word, strings.TrimSuffix(k.condition()+" & "+condition, " & ")), p.partner, k.is(partner))
		if strings.Contains(cql, "3:[") {
			cql = with(cql, "3", k.is(at.filler))
		}
		alternatives, last = append(alternatives, cql), o.pattern
	}
	if len(alternatives) == 1 {
		return anySpan + alternatives[0] + inSentence
	}
	return anySpan + "(" + strings.Join(alternatives, ") | (") + ")" + inSentence
}

// margin is how many tokens of its sentence an example has on either side of its hit.
const margin = 4

// example takes the shortest hit, and of those the one that has most of its margins.
func (k *Sketch) example(occurrences []occurrence) string {
	widened := func(o occurrence) (s *corpus.Segment, from, to int) {
		s, start := k.corpus.Locate(o.Start)
		region, _ := s.Structure(corpus.Sentence).At(start)
		from, to = s.Structure(corpus.Sentence).Span(region)
		return s, max(from, start-margin), min(to, o.End-s.Base+margin)
	}
	cost := func(o occurrence) int {
		_, from, to := widened(o)
		return 3*(o.End-o.Start) - (to - from)
	}
	s, from, to := widened(slices.MinFunc(occurrences, func(a, b occurrence) int { return cost(a) - cost(b) }))
	passage, _ := s.Passage(from, to)
	return strings.Join(strings.Fields(passage), " ")
}
