package validate

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"yuyi/internal/wordnet"
)

// farthest is how many words may part two of an entry's, as in "gave the whole thing up" and 睡了一個好覺.
const farthest = 6

// placeholders stand in an entry for any words: "lose one's temper".
var placeholders = []string{"one's", "oneself", "someone", "someone's", "somebody", "somebody's", "something"}

func (c *checker) examples(ctx context.Context) error {
	for p := range c.parts {
		if len(p.examples) == 0 || len(p.senses) == 0 {
			continue
		}
		lemmas := make([]string, len(p.senses))
		for i, ref := range p.senses {
			lemmas[i] = c.senses[ref].Lemma
		}
		for _, example := range p.examples {
			has, err := c.hasWord(example, lemmas)
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			if has {
				continue
			}
			marks := ""
			if len(example.Targets) > 0 {
				marks = "; it marks " + example.Targets[0].Of(example.Text)
			}
			c.report(p.place, ExampleLacksWord, `its example "%s" lacks %s%s`, example.Text, strings.Join(lemmas, ", "), marks)
		}
	}
	return nil
}

func (c *checker) hasWord(example wordnet.Example, lemmas []string) (bool, error) {
	in := func(s string, words []word) bool {
		return slices.ContainsFunc(lemmas, func(lemma string) bool { return holds(s, words, lemma) })
	}
	var targets []string // a word's halves may be any distance apart
	for _, target := range example.Targets {
		targets = append(targets, target.Of(example.Text))
	}
	marked := strings.Join(targets, " ")
	if in(marked, c.words(marked)) || in(example.Text, c.words(example.Text)) {
		return true, nil
	}
	words, err := c.analysed(example.Text, false)
	return in(example.Text, words), err
}

// inflects also tries plain endings, for a word that is an entry only inside a phrase: "eked out".
func (w word) inflects(base string) bool {
	ending, ok := strings.CutPrefix(w.forms[0], strings.TrimSuffix(base, "e"))
	return slices.Contains(w.forms, base) || ok && len(base) > 2 && (ending == "ed" || ending == "ing" || w.forms[0] == base+"s")
}

// holds reports whether the words of s include those of a lemma, in order.
func holds(s string, words []word, lemma string) bool {
	wanted := cut(lemma)
	if len(wanted) == 0 { // a sign, such as "%"
		return strings.Contains(key(s), key(lemma))
	}
	if kept := slices.DeleteFunc(slices.Clone(wanted), func(w word) bool { return slices.Contains(placeholders, w.forms[0]) }); len(kept) > 0 {
		wanted = kept
	}
	latest := make([]int, len(wanted)) // where each start of the lemma last ended, from 1
	for i, w := range words {
		for j := len(wanted) - 1; j >= 0; j-- {
			if w.inflects(wanted[j].forms[0]) && (j == 0 || latest[j-1] > 0 && i-latest[j-1] <= farthest) {
				latest[j] = i + 1
			}
		}
	}
	return latest[len(wanted)-1] > 0
}
