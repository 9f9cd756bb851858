package probe

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"unicode"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/subset"
	"yuyi/internal/fault"
	"yuyi/internal/parallel"
	"yuyi/internal/progress"
	"yuyi/internal/text"
)

const (
	mostBetween = 10 // tokens between a subject and its object, as in LPAQA
	leastFacts  = 2  // a template that is seen with one fact alone is an accident
)

// Mine finds templates in a corpus: the words between a subject and its object
// in one sentence (LPAQA's middle-word prompts). A template's weight is the
// number of facts that it was seen with.
func Mine(ctx context.Context, c *corpus.Corpus, where subset.Subset, set *Set) ([]Template, error) {
	if c.Count(corpus.Sentence) == 0 {
		return nil, fault.Errorf(fault.Unsupported, "corpus %s marks no sentences, so no templates can be mined from it; add it from plain text", c.Name)
	}
	m := newMiner(set)
	found := make([]map[sighting]bool, parallel.Workers())
	for i := range found {
		found[i] = map[sighting]bool{}
	}
	task := progress.Start(ctx, "mining", int64(c.Count(corpus.Sentence)), progress.Items)
	defer task.Done()
	for _, segment := range c.Segments {
		const step = 4096
		sentences := segment.Structure(corpus.Sentence)
		if sentences == nil {
			continue
		}
		err := parallel.Each(ctx, (sentences.Len()+step-1)/step, func(_ context.Context, worker, part int) error {
			end := min((part+1)*step, sentences.Len())
			for i := part * step; i < end; i++ {
				from, to := sentences.Span(i)
				if at := corpus.Gallop(0, len(where), func(r int) bool { return where[r].End > segment.Base+from }); at < len(where) && where[at].Start <= segment.Base+from {
					sentence, tokens := segment.Passage(from, to)
					m.read(sentence, tokens, found[worker])
				}
			}
			task.Add(int64(end - part*step))
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	for _, more := range found[1:] {
		maps.Copy(found[0], more)
	}
	return tally(found[0]), nil
}

// sighting is a template that was seen with a fact.
type sighting struct{ relation, template, subject string }

func tally(sightings map[sighting]bool) (templates []Template) {
	counts := map[Template]int{}
	for s := range sightings {
		counts[Template{Relation: s.relation, Text: s.template, Origin: "mined"}]++
	}
	for t, n := range counts {
		if t.Weight = float64(n); n >= leastFacts {
			templates = append(templates, t)
		}
	}
	slices.SortFunc(templates, func(a, b Template) int {
		return cmp.Or(strings.Compare(a.Relation, b.Relation), cmp.Compare(b.Weight, a.Weight), strings.Compare(a.Text, b.Text))
	})
	return templates
}

type link struct{ relation, object string }

// miner has each subject's links, and nil for each beginning of a subject at which a token may end.
type miner map[string][]link

func newMiner(set *Set) miner {
	m := miner{}
	inWord := func(r rune) bool { return unicode.IsLetter(r) && !text.IsHan(r) }
	for _, r := range set.Relations {
		for _, f := range r.Facts {
			last := rune(0)
			for at, c := range f.Subject {
				if start := f.Subject[:at]; at > 0 && last != ' ' && (!inWord(last) || !inWord(c)) && m[start] == nil {
					m[start] = nil
				}
				last = c
			}
			for _, object := range f.Objects {
				m[f.Subject] = append(m[f.Subject], link{r.Name, object})
			}
		}
	}
	return m
}

func (m miner) read(sentence string, tokens []text.Span, found map[sighting]bool) {
	for first := range tokens {
		for last := first; last < len(tokens); last++ {
			x := text.Span{Start: tokens[first].Start, End: tokens[last].End}
			links, begun := m[x.Of(sentence)]
			if !begun {
				break
			}
			for _, l := range links {
				near := tokens[max(first-mostBetween-1, 0):min(last+mostBetween+2, len(tokens))]
				for _, t := range near {
					y := text.Span{Start: t.Start, End: t.Start + len(l.object)}
					if !strings.HasPrefix(sentence[t.Start:], l.object) || !slices.ContainsFunc(tokens, func(u text.Span) bool { return u.End == y.End }) {
						continue
					}
					if template := between(sentence, x, y); template != "" {
						found[sighting{l.relation, template, x.Of(sentence)}] = true
					}
				}
			}
		}
	}
}

// between is the template that joins a subject and an object, or "" if nothing stands between them.
func between(sentence string, x, y text.Span) string {
	first, second := subjectSlot, objectSlot
	if y.Start < x.Start {
		x, y, first, second = y, x, second, first
	}
	if x.End >= y.Start {
		return ""
	}
	middle, stop := sentence[x.End:y.Start], " ."
	if strings.TrimSpace(middle) == "" || strings.Contains(middle, "[") {
		return ""
	}
	if text.LangOf(sentence) == text.Chinese {
		stop = "。"
	}
	return strings.Join(strings.Fields(first+middle+second), " ") + stop
}
