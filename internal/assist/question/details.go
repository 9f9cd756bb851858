package question

import (
	"cmp"
	"slices"
	"strings"

	"yuyi/internal/assist/check"
)

// question fills in what the reading says, over what it takes from the earlier question.
func (r *reading) question() Question {
	var q Question
	if r.follows {
		q = *r.earlier
		q.Earlier, q.Cues = nil, slices.Clone(q.Cues)
	}
	q.Kind, q.Lang = r.kind, r.language(r.frame)
	q.Ignored, _ = r.ignored()
	for _, c := range r.frame {
		q.Cues = append(q.Cues, c.cues...)
	}
	r.takeWords(&q)
	r.takeText(&q)
	if !r.follows && (q.Kind == Related || q.Kind == IsRelated) {
		q.Relation = r.relation()
	}
	r.takeNumbers(&q)
	r.takeScope(&q)
	r.takeLogic(&q)
	return q
}

func (r *reading) takeWords(q *Question) {
	var words []string
	for _, w := range r.words {
		switch {
		case !w.carried:
			words = append(words, r.spelling(w.span))
		case r.earlier == nil:
		case len(r.words) == 2:
			words = append(words, r.earlier.Words[:min(1, len(r.earlier.Words))]...)
			q.Earlier = r.earlier
		default:
			words, q.Earlier = r.earlier.Words, r.earlier
			if !r.follows {
				q.POS = r.earlier.POS
			}
		}
	}
	if i := r.classifier(); i >= 0 && len(words) == 2 {
		words = slices.Delete(words, i, i+1)
	}
	if pair := q.Kind == Compare || q.Kind == Similarity || q.Kind == IsRelated; r.follows && pair && len(words) == 1 && len(q.Words) == 2 {
		before := r.textOf(r.frame.at(r.first() - 1).span)
		if slices.Contains([]string{"with", "to", "跟", "和", "與"}, before) {
			words = []string{q.Words[0], words[0]}
		} else {
			words = append(words, q.Words[1])
		}
	}
	if r.follows && q.Earlier == nil {
		if q.Rank = 0; q.Kind == WordFor || q.Kind == Like {
			q.Text, words = strings.Join(words, " "), nil
		} else if q.Kind == Size || q.Kind == TopWords {
			q.Kind = Count
		}
	}
	q.Words = words
}

func (r *reading) takeText(q *Question) {
	switch {
	case r.text != span{}:
		s := r.text
		if s.to < len(r.tokens) && !r.isQuotation(s) && q.Kind != WordFor && strings.ContainsAny(r.tokens[s.to].key, ".。!") && r.tokens[s.to].class == mark {
			s.to++
		}
		if q.Text = r.textOf(s); len(r.words) == 1 && r.words[0].overlaps(s) {
			q.Text = strings.Replace(q.Text, r.tokens[r.words[0].from].Of(r.source), q.Words[0], 1)
		}
	case r.earlier == nil || r.earlier.Text == "" || r.earlier.Kind == WordFor:
	case q.Kind == Like && q.Text == "":
		q.Text = r.earlier.Text
	case q.Kind == InSentence && len(q.Words) > 0 && r.holds(r.earlier.Text, q.Words[0]):
		q.Text = r.earlier.Text
	case q.Kind == InSentence:
		if q.Text = ""; r.follows {
			q.Kind = Define
		}
	}
	if q.Kind == Like && q.Text == "" {
		q.Earlier = r.earlier // whose answer may have quoted one
	}
}

func (r *reading) numberAt(c piece) int {
	if numbers := check.Numbers(r.textOf(c.span)); len(numbers) > 0 {
		return int(min(numbers[0].Value, 1e6))
	}
	return 1
}

func (r *reading) takeNumbers(q *Question) {
	f := r.frame
	for i, c := range f {
		switch {
		case !c.has("number|ordinal") || slices.Contains(r.years(), r.numberAt(c)):
		case c.has("ordinal") && f.at(i+1).has("number"): // "the first three"
		case c.has("ordinal") || r.textOf(f.at(i-1).span) == "第" || f.at(i-1).has("sense") && r.tokens[c.from].class == latin:
			q.Rank = r.numberAt(c)
		case !c.has("stop") || f.at(i+1).has("example|sentence"):
			q.N = r.numberAt(c)
		}
	}
	where := r.dates()
	for _, c := range f {
		where = append(where, c.values("where:")...)
	}
	if where != nil {
		q.Where = where
	}
}

func (c cues) values(prefix string) (values []string) {
	for _, name := range c {
		if value, ok := strings.CutPrefix(name, prefix); ok {
			values = append(values, value)
		}
	}
	slices.Sort(values)
	return values[:min(1, len(values))]
}

func (r *reading) takeScope(q *Question) {
	if r.earlier != nil {
		q.Corpus = r.earlier.Corpus
	}
	var classes []string
	for i, c := range r.frame {
		q.Corpus = cmp.Or(append(c.values("corpus:"), q.Corpus)...)
		if by := c.values("by:"); len(by) > 0 && len(q.Where) == 0 {
			q.By = by[0]
		}
		for _, unit := range []string{"period", "genre", "century", "decade", "year", "month"} {
			if c.has(unit) && !c.has(named) && (len(q.Where) == 0 || q.Kind == Trend) {
				q.By = unit
			}
		}
		for _, pos := range []string{"noun", "verb", "adjective", "adverb"} {
			if c.has(pos) {
				classes = append(classes, pos)
				if r.first() >= 0 && (i+1 == r.first() || r.first() < i && i <= r.first()+3 && !r.frame[r.first():i].has("of|what")) {
					q.Cues = append(q.Cues, "own_pos") // it is the word's, and not its partners'
				}
			}
		}
	}
	if len(classes) == 1 && q.Kind != PartOfSpeech && (q.Has("own_pos") || !slices.Contains([]string{"derivation", "pertainym", "attribute"}, q.Relation)) {
		q.POS = classes[0]
	}
}
