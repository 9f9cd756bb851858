package lmf

import (
	"encoding/json"
	"strings"

	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// notePrefix begins a "note" attribute that holds a note as JSON.
const notePrefix = "yuyi "

// note holds what the model says of an element and valid WN-LMF cannot.
// Exported files depend on it: add fields, and change none.
type note struct {
	ID    *string        `json:"id,omitempty"` // where the element's attributes would give another
	Extra []wordnet.Attr `json:"extra,omitempty"`

	// Of a lexicon: irregular forms that have no entry to stand in, or several bases in an order.
	Exceptions []noteException `json:"exceptions,omitempty"`

	// Of a sense.
	Place    int          `json:"place,omitempty"` // from 1, among all senses
	POS      *wordnet.POS `json:"pos,omitempty"`
	Tags     []string     `json:"tags,omitempty"`
	Zhuyin   string       `json:"zhuyin,omitempty"`
	Position string       `json:"position,omitempty"`
	Facets   []noteFacet  `json:"facets,omitempty"`

	// Of a sense or a relation.
	Lemma string `json:"lemma,omitempty"`

	// Of a sense or a synset: those whose targets are missing, or of a kind not allowed.
	Relations []noteRelation `json:"relations,omitempty"`

	// Of a relation.
	Type   string         `json:"type,omitempty"`
	Origin wordnet.Origin `json:"origin,omitempty"`

	// Of an example, in bytes.
	Targets [][2]int `json:"targets,omitempty"`
}

type noteException struct {
	Form string      `json:"form"`
	Base string      `json:"base"`
	POS  wordnet.POS `json:"pos"`
}

type noteRelation struct {
	Place  int            `json:"place,omitempty"` // from 0, among its source's relations
	Type   string         `json:"type"`
	Target string         `json:"target,omitempty"` // an id in the file
	ID     string         `json:"id,omitempty"`
	Lemma  string         `json:"lemma,omitempty"`
	Origin wordnet.Origin `json:"origin,omitempty"`
	Extra  []wordnet.Attr `json:"extra,omitempty"`
}

type noteFacet struct {
	ID         string         `json:"id"`
	Definition string         `json:"definition,omitempty"`
	Tags       []string       `json:"tags,omitempty"`
	Examples   []noteExample  `json:"examples,omitempty"`
	Relations  []noteRelation `json:"relations,omitempty"`
	Extra      []wordnet.Attr `json:"extra,omitempty"`
}

type noteExample struct {
	Text    string         `json:"text"`
	Targets [][2]int       `json:"targets,omitempty"`
	Extra   []wordnet.Attr `json:"extra,omitempty"`
}

func pairs(spans []text.Span) (out [][2]int) {
	for _, s := range spans {
		out = append(out, [2]int{s.Start, s.End})
	}
	return out
}

func (s *scanner) spans(e *element, example string, pairs [][2]int) (out []text.Span) {
	for _, p := range pairs {
		if p[0] < 0 || p[0] > p[1] || p[1] > len(example) {
			s.fail(e.at, "the note marks a target outside its example; correct or remove the note")
		}
		out = append(out, text.Span{Start: p[0], End: p[1]})
	}
	return out
}

var noNote note

// note takes an element's note, if yuyi wrote it. The result must not be changed.
func (s *scanner) note(e *element) *note {
	if !strings.HasPrefix(e.get("note"), notePrefix+"{") {
		return &noNote
	}
	var n note
	if err := json.Unmarshal([]byte(e.take("note")[len(notePrefix):]), &n); err != nil {
		s.fail(e.at, "the note that yuyi wrote is damaged (%v); correct or remove it", err)
	}
	return &n
}

// extras returns the attributes that nothing has taken.
func (e *element) extras() (extra []wordnet.Attr) {
	for _, a := range e.attrs {
		extra = append(extra, wordnet.Attr{Name: a.name, Value: a.value})
	}
	return extra
}

// whole returns an element with all that it holds.
func (e *element) whole() wordnet.Attr {
	a := wordnet.Attr{Name: e.name, Value: e.text, Attrs: e.extras()}
	for i := range e.children {
		a.Attrs = append(a.Attrs, e.children[i].whole())
	}
	a.Attrs = tidy(e.name, a.Attrs)
	return a
}
