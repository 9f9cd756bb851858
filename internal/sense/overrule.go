package sense

import (
	"slices"

	"yuyi/internal/text"
)

// Overrule makes one of a label's choices its answer, on the word of a chat model.
// The choices keep the tagger's probabilities.
func (t *Tagger) Overrule(l *Label, id string) (err error) {
	i := slices.IndexFunc(l.Choices, func(c Choice) bool { return c.ID == id })
	l.Overruled = l.Choices[0].ID
	l.Choices = slices.Concat(l.Choices[i:i+1], l.Choices[:i], l.Choices[i+1:])
	l.sense, _, err = t.SenseByID(id)
	return err
}

// Lang is that of the wordnet whose senses the label has.
func (l *Label) Lang() text.Lang { return l.lang }
