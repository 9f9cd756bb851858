package link

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// Gold is a text whose mentions have been labelled.
type Gold struct {
	Text   string
	Scored text.Span // only here are all mentions labelled
	Labels []Label
}

// Label is a mention of a Gold.
type Label struct {
	text.Span
	ID, Name string // both are "" if the mention means no entity of any knowledge base
	// Optional labels need not be found: dates, numbers, pronouns, and the parts of a longer mention.
	Optional bool
	// Right are the ids that count as right, once Resolve has seen it: only "" if the knowledge base lacks the entity.
	Right []string
}

// ReadGold reads JSONL as ELEVANT's benchmarks have it, or as 'yuyi link' writes it.
func ReadGold(source text.Source) (all []Gold, _ error) {
	const shape = `{"text": "...", "mentions": [{"start": 0, "end": 5, "entity": "ID"}]}, or ELEVANT's with "labels"`
	type shaped struct {
		Text             *string
		Scored           *[2]*float64 `json:"evaluation_span"`
		Labels, Mentions []goldLabel
	}
	err := text.EachRecord(source.Held(), "write each line as "+shape, func(line int, record shaped) (err error) {
		if record.Text == nil || record.Labels == nil && record.Mentions == nil {
			return source.Errorf(line, "the record has another shape than %s; correct it", shape)
		}
		g, offsets := Gold{Text: *record.Text, Scored: text.Span{End: len(*record.Text)}}, text.OffsetsOf(*record.Text)
		place := func(given [2]*float64) (text.Span, error) {
			if given[0] == nil || given[1] == nil {
				return text.Span{}, source.Errorf(line, "a span lacks its start or its end; give both")
			}
			points := [2]float64{*given[0], *given[1]}
			start, ok1 := offsets.Byte(int(points[0]))
			end, ok2 := offsets.Byte(int(points[1]))
			if !ok1 || !ok2 || start >= end || strings.TrimSpace(g.Text[start:end]) == "" {
				return text.Span{}, source.Errorf(line, "the span from %v to %v covers none of the text; offsets count code points from 0, and the end is exclusive", points[0], points[1])
			}
			return text.Span{Start: start, End: end}, nil
		}
		if record.Scored != nil {
			if g.Scored, err = place(*record.Scored); err != nil {
				return err
			}
		}
		for _, given := range append(record.Labels, record.Mentions...) {
			label := given.label()
			if label.Span, err = place(cmp.Or(given.Span, [2]*float64{given.Start, given.End})); err != nil {
				return err
			}
			g.Labels = append(g.Labels, label)
		}
		all = append(all, g)
		return nil
	})
	return all, err
}

type goldLabel struct {
	Span                  [2]*float64
	Start, End            *float64
	Entity, Name          string
	EntityID              string `json:"entity_id"`
	Parent                *int
	Coref, Optional, Desc bool
}

func (g goldLabel) label() Label {
	l := Label{ID: cmp.Or(g.Entity, g.EntityID), Name: g.Name}
	l.Optional = g.Parent != nil || g.Coref || g.Optional || g.Desc || l.ID == "QUANTITY" || l.ID == "DATETIME"
	if l.ID == "<NIL>" || l.ID == "none" || strings.HasPrefix(l.ID, "Unknown") {
		l.ID, l.Name = "", ""
	}
	return l
}

// Resolve finds the labels' entities: by id, else by name. A name is a title,
// else a title less its qualifier, else another alias of several words. With
// namesakes, the first two count alike. Unless l seeks concepts, labels with no capital become optional.
func (l *Linker) Resolve(gold []Gold, namesakes bool) error {
	k := l.knowledge()
	for _, g := range gold {
		for i := range g.Labels {
			label := &g.Labels[i]
			if words := label.Of(g.Text); !l.Concepts && words == strings.ToLower(words) && strings.ContainsFunc(words, unicode.IsLower) {
				label.Optional = true
			}
			right, err := k.named(*label, namesakes)
			if err != nil {
				return err
			}
			if label.Right = right; right == nil {
				label.Right = []string{""}
			}
		}
	}
	return nil
}

func (k *knowledge) named(label Label, namesakes bool) ([]string, error) {
	ref, found, err := k.Wordnet.SynsetByID(label.ID)
	if !found && err == nil && strings.Count(label.ID, ".") > 1 { // dog.n.01
		var refs []wordnet.SynsetRef
		if refs, err = k.Wordnet.ResolveSynsets(label.ID); len(refs) == 1 {
			ref, found = refs[0], true
		}
	}
	if err != nil {
		return nil, err
	} else if found {
		e, err := k.entity(ref)
		if err != nil {
			return nil, err
		}
		return []string{e.id}, nil
	}
	key := wordnet.Key(label.Name)
	senses, err := k.sensesOf(key)
	var titles, qualified, others []string
	for _, s := range senses {
		switch e, err := k.entity(s.synset); {
		case err != nil:
			return nil, err
		case wordnet.Key(e.name) == key:
			titles = append(titles, e.id)
		case e.base == key:
			qualified = append(qualified, e.id)
		case strings.Contains(key, " ") && !strings.Contains(e.base, key):
			others = append(others, e.id)
		}
	}
	if namesakes {
		titles = append(titles, qualified...)
	}
	lists := [][]string{titles, qualified, others}
	return lists[max(slices.IndexFunc(lists, func(ids []string) bool { return ids != nil }), 0)], err
}

// Spans are those of the labels that must be found.
func (g Gold) Spans() []text.Span {
	spans := []text.Span{}
	for _, l := range g.required() {
		spans = append(spans, l.Span)
	}
	return spans
}

func (g Gold) required() []Label {
	return slices.DeleteFunc(slices.Clone(g.Labels), func(l Label) bool { return l.Optional })
}
