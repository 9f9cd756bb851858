// Package labels keeps what people decide about the senses of words in a text.
//
// A decision names its place by document and code points, so it holds in any
// corpus that has that text, however it is cut into tokens. Decisions are only
// ever added or marked as undone, so those of several machines merge in any order.
package labels

import (
	"cmp"
	"strings"
	"time"

	"yuyi/internal/wordnet"
)

// Verdict is the kind of a decision.
type Verdict string

// The verdicts.
const (
	Listed   Verdict = "sense" // one of the wordnet's senses is right
	Unlisted Verdict = "no-listed-sense"
	Boundary Verdict = "wrong-boundary"
	Skipped  Verdict = "skip" // the person gave no answer
)

// Answer is what a person says of a word.
type Answer struct {
	Verdict Verdict `json:"verdict"`
	Sense   string  `json:"sense,omitempty"` // if Listed
}

// String is the sense, or else the verdict.
func (a Answer) String() string { return cmp.Or(a.Sense, string(a.Verdict)) }

// Anchor is a place in a document, with enough text to find it again.
type Anchor struct {
	Doc    string `json:"doc"`
	Start  int    `json:"start"` // in code points
	End    int    `json:"end"`
	Before string `json:"before"`
	Text   string `json:"text"`
	After  string `json:"after"`
	Tokens int    `json:"tokens"`      // into which Text was cut
	Print  Print  `json:"fingerprint"` // of the whole document
}

// Draw is a uniform random order of a word's uses.
type Draw struct {
	Word string `json:"word"` // "" for all words
	Seed uint64 `json:"seed"`
}

// Decision is one person's answer for one use of a word.
type Decision struct {
	ID     string `json:"id"`
	Corpus string `json:"corpus"` // in which it was made
	Anchor
	Lemma   string `json:"lemma"`
	POS     string `json:"pos,omitempty"`
	Wordnet string `json:"wordnet"` // its id
	Answer
	Who  string    `json:"who"`
	When time.Time `json:"when"`
	// Blind is the draw that chose the use, if the tagger's answer was hidden.
	Blind *Draw `json:"blind,omitempty"`
	// Settles has the ids of decisions in conflict that the person saw, and overruled.
	Settles []string `json:"settles,omitempty"`
	// Knew names the changes to its word that were in force when the question was asked.
	Knew   []string  `json:"knew,omitempty"`
	Undone time.Time `json:"undone,omitzero"`

	// Requeued means that its sense was changed afterwards, so it counts for nothing.
	Requeued bool `json:"-"`
}

// Word is the lemma that was asked about.
func (d *Decision) Word() string {
	if d.Blind != nil && d.Blind.Word != "" {
		return d.Blind.Word
	}
	return wordnet.Key(d.Lemma)
}

// By reports whether a person made it. A name's letter case does not count.
func (d *Decision) By(who string) bool { return strings.EqualFold(d.Who, who) }

func byTime(a, b *Decision) int { return cmp.Or(a.When.Compare(b.When), strings.Compare(a.ID, b.ID)) }
