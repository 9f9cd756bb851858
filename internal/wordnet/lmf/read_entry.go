package lmf

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"yuyi/internal/wordnet"
)

// identify takes the dc:identifier that an element's id in the model came from.
func identify(e *element, n *note, xmlID, id string) string {
	if n.ID != nil {
		id = *n.ID
	}
	if id != xmlID && id == e.get("dc:identifier") {
		e.take("dc:identifier")
	}
	return id
}

// pos takes a part of speech, unless the model cannot tell it from another.
func (b *builder) pos(e *element) wordnet.POS {
	letter := e.get("partOfSpeech")
	pos, ok := posOf(letter)
	if !ok {
		b.fail(e.at, "partOfSpeech is %.20q; it must be one of the letters %s", letter, letters)
	}
	if letter == letterOf(pos) {
		e.take("partOfSpeech")
	}
	return pos
}

func (b *builder) entry(e *element) {
	ref, n := len(b.Words), b.note(e)
	id := b.declare(e, part{wordKind, ref})
	isLemma := func(c element) bool { return c.name == "Lemma" }
	i := slices.IndexFunc(e.children, isLemma)
	if i < 0 || slices.ContainsFunc(e.children[i+1:], isLemma) {
		b.fail(e.at, "entry %s must have one <Lemma>; correct it", id)
		return
	}
	lemma := &e.children[i]
	b.short(lemma, "writtenForm")
	w := wordnet.Word{Lemma: b.required(lemma, "writtenForm"), POS: b.pos(lemma)}
	w.ID = identify(e, n, id, b.wordID(id, e.get("dc:identifier"), &w))
	if b.made && e.get("index") == wordnet.Key(w.Lemma) {
		e.take("index")
	}
	if w.Extra = e.extras(); len(lemma.attrs)+len(lemma.children) > 0 {
		w.Extra = append(w.Extra, lemma.whole())
	}
	b.Words = append(b.Words, w)
	b.entryContent(ref, e, n)
}

func (b *builder) externalEntry(e *element) {
	if ref, ok := b.external(e, wordKind); ok {
		b.entryContent(ref, e, &noNote)
	}
}

func (b *builder) entryContent(ref int, e *element, n *note) {
	w := &b.Words[ref]
	var senses []string
	for i := range e.children {
		switch c := &e.children[i]; c.name {
		case "Form":
			form := c.get("writtenForm")
			// An irregular form says all that there is to say of a plain one.
			if !b.made || len(c.attrs)+len(c.children) > 1 || form != wordnet.Key(form) {
				w.Extra = append(w.Extra, c.whole())
			}
			b.Exceptions = append(b.Exceptions, wordnet.Exception{Form: b.required(c, "writtenForm"), Base: w.Lemma, POS: w.POS})
		case "Sense":
			senses = append(senses, c.get("id"))
			b.sense(c, ref, len(senses))
		case "ExternalSense":
			senses = append(senses, c.get("id"))
			if ref, ok := b.external(c, senseKind); ok {
				b.senseContent(&b.Senses[ref], c)
			}
		case "ExternalLemma", "ExternalForm":
			b.externalForm(w, c)
		}
	}
	for i := range e.children {
		if c := &e.children[i]; c.name == "SyntacticBehaviour" && len(senses) == 0 && c.get("senses") == "" {
			w.Extra, b.frames[c.get("id")] = append(w.Extra, c.whole()), b.short(c, "subcategorizationFrame")
		} else if c.name == "SyntacticBehaviour" {
			b.behaviour(c, senses)
		}
	}
	w.Extra = tidy("LexicalEntry", append(w.Extra, n.Extra...))
}

// externalForm adds pronunciations and tags to a lemma or a form of the base.
func (b *builder) externalForm(w *wordnet.Word, e *element) {
	name, id := strings.TrimPrefix(e.name, "External"), e.take("id")
	i := slices.IndexFunc(w.Extra, func(a wordnet.Attr) bool { return a.Name == name && wordnet.Value(a.Attrs, "id") == id })
	switch more := e.whole().Attrs; {
	case i >= 0:
		w.Extra[i].Attrs = tidy(name, append(w.Extra[i].Attrs, more...))
	case name == "Form":
		b.fail(e.at, "the base's entry has no form %s; correct the id", id)
	case more != nil:
		w.Extra = append(w.Extra, wordnet.Attr{Name: name, Attrs: tidy(name, more)})
	}
}

// behaviour reads a frame, which belongs to the senses that it names, or else to those of its entry.
func (b *builder) behaviour(e *element, senses []string) {
	const maxImplied = 200 // or a small file could stand for the square of its size
	if named := e.take("senses"); named != "" {
		senses = strings.Fields(named)
	} else if len(senses) > maxImplied {
		b.fail(e.at, "the frame would belong to %d senses; name them in the attribute senses", len(senses))
	}
	frame := b.short(e, "subcategorizationFrame")
	if id := e.get("id"); id != "" {
		if b.frames[id] = frame; !strings.HasPrefix(id, b.id+string(frameKind)) {
			b.Info.Extra = append(b.Info.Extra, e.whole())
		}
	}
	b.behaviours = append(b.behaviours, behaviour{e.at, frame, senses})
}

func (b *builder) sense(e *element, word, place int) {
	w, n := &b.Words[word], b.note(e)
	id := b.declare(e, part{senseKind, len(b.Senses)})
	s := wordnet.Sense{
		Lemma: cmp.Or(n.Lemma, w.Lemma), POS: min(*cmp.Or(n.POS, &w.POS), wordnet.Other), Word: wordnet.WordRef(word),
		Tags: n.Tags, Zhuyin: n.Zhuyin, Position: cmp.Or(e.take("adjposition"), n.Position),
	}
	key := b.senseID(id, e.get("dc:identifier"), w.Lemma)
	if n.ID == nil && b.keys[key] {
		key, b.repeated = id, b.repeated+1
	}
	if s.ID = identify(e, n, id, key); b.keys[s.ID] || s.ID == "" {
		b.fail(e.at, "another sense has the id %q; give each its own", s.ID)
	}
	if b.keys[s.ID] = true; s.ID != id && !strings.HasPrefix(id, madeID(b.id, senseKind, s.ID)) {
		e.attrs = append(e.attrs, attribute{"id", id})
	}
	p := pendingSense{at: e.at, synset: b.required(e, "synset"), subcat: e.take("subcat"), n: e.take("n"), place: n.Place}
	p.standing = standingOf(&s, numberOr(p.n, place))
	s.Extra = e.extras()
	b.senseContent(&s, e)
	s.Relations, s.Extra = b.withNoted(s.Relations, n.Relations), tidy("Sense", append(s.Extra, n.Extra...))
	for _, f := range n.Facets {
		facet := wordnet.Facet{ID: f.ID, Definition: f.Definition, Tags: f.Tags, Relations: b.withNoted(nil, f.Relations), Extra: f.Extra}
		for _, x := range f.Examples {
			facet.Examples = append(facet.Examples, wordnet.Example{Text: x.Text, Targets: b.spans(e, x.Text, x.Targets), Extra: x.Extra})
		}
		s.Facets = append(s.Facets, facet)
	}
	b.Senses, b.pending = append(b.Senses, s), append(b.pending, p)
}

func numberOr(s string, otherwise int) int {
	if s == "" {
		return otherwise
	}
	if n, err := strconv.ParseInt(strings.TrimSpace(s), 10, 24); err == nil {
		return int(n)
	}
	return otherwise
}

// senseContent adds an element's children to a sense. Counts add up.
func (b *builder) senseContent(s *wordnet.Sense, e *element) {
	var counts []wordnet.Attr
	if s.Count > 0 && wordnet.Value(s.Extra, "Count") == "" { // of the base
		counts = append(counts, wordnet.Attr{Name: "Count", Value: strconv.Itoa(s.Count)})
	}
	for i := range e.children {
		switch c := &e.children[i]; c.name {
		case "SenseRelation":
			s.Relations = append(s.Relations, b.relation(c))
		case "Example":
			s.Examples = append(s.Examples, b.example(c))
		case "Count":
			n, err := strconv.ParseUint(strings.TrimSpace(c.text), 10, 31)
			if err != nil || int(n) > math.MaxInt32-s.Count {
				b.fail(c.at, "the count is %.20q; it must be a whole number below two thousand million", c.text)
			}
			s.Count, counts = s.Count+int(n), append(counts, c.whole())
		}
	}
	if len(counts) != 1 || counts[0].Attrs != nil || s.Count == 0 || counts[0].Value != strconv.Itoa(s.Count) {
		s.Extra = tidy("Sense", append(s.Extra, counts...))
	}
}
