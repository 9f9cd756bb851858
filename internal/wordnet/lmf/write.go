package lmf

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"slices"
	"strconv"
	"strings"

	"yuyi/internal/progress"
	"yuyi/internal/wordnet"
)

const header = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.4.dtd">`

type writer struct {
	printer
	*names
	lex     *wordnet.Lexicon
	entries [][]int            // each word's senses
	forms   map[entry][]string // the irregular forms that are still to be written
	placed  bool               // senses need their places in their notes
}

// Write writes a lexicon from Wordnet.Lexicon as WN-LMF 1.4.
func Write(ctx context.Context, out io.Writer, lex *wordnet.Lexicon) error {
	w := &writer{Writer: bufio.NewWriterSize(out, 1<<16), names: namesOf(lex), lex: lex, entries: make([][]int, len(lex.Words))}
	for i := range lex.Senses {
		w.entries[lex.Senses[i].Word] = append(w.entries[lex.Senses[i].Word], i)
	}
	w.placed = !w.keepsOrder()
	w.begin()
	w.lexicon()
	for i := 0; i < len(lex.Words) && ctx.Err() == nil; i++ {
		w.entry(i)
	}
	for i := 0; i < len(lex.Synsets) && ctx.Err() == nil; i++ {
		w.synset(i)
	}
	w.children(lex.Info.Extra, "SyntacticBehaviour")
	return w.finish(ctx)
}

func (w *writer) begin() {
	w.put(header)
	w.start("LexicalResource")
	w.attr("xmlns:dc", "https://globalwordnet.github.io/schemas/dc/")
}

// finish writes the frames, and ends the lexicon and the file.
func (w *writer) finish(ctx context.Context) error {
	for _, frame := range w.frames {
		w.start("SyntacticBehaviour")
		w.attr("id", w.frameIDs[frame])
		w.attr("subcategorizationFrame", frame)
		w.end()
	}
	w.end()
	w.end()
	if w.put("\n"); w.replaced > 0 {
		progress.Noticef(ctx, "%d control characters, which XML cannot hold, are written as U+FFFD", w.replaced)
	}
	return cmp.Or(ctx.Err(), w.Flush())
}

// n is a sense's attribute "n".
func n(s *wordnet.Sense) string { return cmp.Or(wordnet.Value(s.Extra, "n"), strconv.Itoa(s.Rank)) }

// keepsOrder reports whether entries and ranks alone would give the senses their order again.
func (w *writer) keepsOrder() bool {
	var standings []standing
	for _, senses := range w.entries {
		for i, ref := range senses {
			standings = append(standings, standingOf(&w.lex.Senses[ref], numberOr(n(&w.lex.Senses[ref]), i+1)))
		}
	}
	refs := slices.Concat(w.entries...)
	return slices.IsSortedFunc(ranked(standings), func(a, b int) int { return cmp.Compare(refs[a], refs[b]) })
}

func languageOf(info wordnet.Info) string {
	return cmp.Or(wordnet.Value(info.Extra, "language"), string(info.Lang), "und")
}

func (w *writer) lexicon() {
	info := w.lex.Info
	w.start("Lexicon")
	w.attr("id", w.id)
	w.attr("label", info.Title)
	w.attr("language", languageOf(info))
	w.attr("email", wordnet.Value(info.Extra, "email"))
	w.attr("license", info.Licence)
	w.attr("version", cmp.Or(info.Version, noVersion))
	n := note{Exceptions: w.gatherForms()}
	if w.made {
		n.ID = &info.ID
	}
	w.attrs(info.Extra, n, "id", "language", "email")
	w.children(info.Extra, "Requires")
}

// gatherForms gives irregular forms to their entries, and returns those that Form elements cannot restore.
func (w *writer) gatherForms() (noted []noteException) {
	w.forms = map[entry][]string{}
	stated, bases := map[wordnet.Exception]bool{}, map[entry]int{}
	for _, x := range w.lex.Exceptions {
		bases[entry{x.Form, x.POS}]++
	}
	for _, word := range w.lex.Words {
		key := wordnet.Key(word.Lemma)
		w.forms[entry{key, word.POS}] = nil
		for _, a := range word.Extra {
			if a.Name == "Form" && placeOf("LexicalEntry", a) != inNote {
				stated[wordnet.Exception{Form: wordnet.Key(wordnet.Value(a.Attrs, "writtenForm")), Base: key, POS: word.POS}] = true
			}
		}
	}
	for _, x := range w.lex.Exceptions {
		forms, isEntry := w.forms[entry{x.Base, x.POS}]
		write := w.made && isEntry && !stated[x] && x.Form != x.Base
		if write {
			w.forms[entry{x.Base, x.POS}] = append(forms, x.Form)
		}
		if !write && !stated[x] || bases[entry{x.Form, x.POS}] > 1 {
			noted = append(noted, noteException(x))
		}
	}
	return noted
}

// identifier writes an element's ids, and returns what its note must say of them.
// imported gives the id that the element would get from a dc:identifier.
func (w *writer) identifier(xmlID, id string, extra []wordnet.Attr, imported func(identifier string) string) (n note) {
	w.attr("id", xmlID)
	identifier := wordnet.Value(extra, "dc:identifier")
	if identifier == "" && id != xmlID {
		identifier = id
	}
	if w.optional("dc:identifier", identifier); imported(identifier) != id {
		n.ID = &id
	}
	return n
}

func (w *writer) entry(ref int) {
	word, id := &w.lex.Words[ref], w.words[ref]
	key := wordnet.Key(word.Lemma)
	w.start("LexicalEntry")
	n := w.identifier(id, word.ID, word.Extra, func(identifier string) string { return w.wordID(id, identifier, word) })
	if w.made && key != word.Lemma && wordnet.Value(word.Extra, "index") == "" {
		w.attr("index", key)
	}
	w.attrs(word.Extra, n, "dc:identifier")
	var lemma wordnet.Attr
	if i := slices.IndexFunc(word.Extra, func(a wordnet.Attr) bool { return a.Name == "Lemma" && placeOf("LexicalEntry", a) != inNote }); i >= 0 {
		lemma = word.Extra[i]
	}
	w.start("Lemma")
	w.attr("writtenForm", word.Lemma)
	w.attr("partOfSpeech", cmp.Or(wordnet.Value(lemma.Attrs, "partOfSpeech"), letterOf(word.POS)))
	w.rest(lemma, "partOfSpeech")
	w.children(word.Extra, "Form")
	for _, form := range w.forms[entry{key, word.POS}] {
		w.start("Form")
		w.attr("writtenForm", form)
		w.end()
	}
	for i, sense := range w.entries[ref] {
		w.sense(sense, word, i+1)
	}
	w.children(word.Extra, "SyntacticBehaviour")
	w.end()
}

func (w *writer) sense(ref int, word *wordnet.Word, place int) {
	s, id := &w.lex.Senses[ref], w.senses[ref]
	w.start("Sense")
	note := w.identifier(id, s.ID, s.Extra, func(identifier string) string { return w.senseID(id, identifier, word.Lemma) })
	w.attr("synset", w.synsets[s.Synset])
	if n(s) != strconv.Itoa(place) || place != s.Rank {
		w.attr("n", n(s))
	}
	if s.Position == "a" || s.Position == "p" || s.Position == "ip" {
		w.attr("adjposition", s.Position)
	} else {
		note.Position = s.Position
	}
	frames := make([]string, len(s.Frames))
	for i, frame := range s.Frames {
		frames[i] = w.frameIDs[frame]
	}
	w.optional("subcat", strings.Join(frames, " "))
	if w.placed {
		note.Place = ref + 1
	}
	if s.Lemma != word.Lemma || s.POS != word.POS {
		note.Lemma, note.POS = s.Lemma, &s.POS
	}
	note.Tags, note.Zhuyin, note.Facets, note.Relations = s.Tags, s.Zhuyin, w.facets(s.Facets), w.noted(s.Relations, "SenseRelation")
	w.attrs(s.Extra, note, "id", "dc:identifier", "n")
	w.relations(s.Relations, "SenseRelation")
	w.examples(s.Examples)
	w.counts(s)
	w.end()
}

// counts writes the source's counts, unless others have replaced them.
func (w *writer) counts(s *wordnet.Sense) {
	sum := 0
	for _, a := range s.Extra {
		if a.Name == "Count" {
			count, _ := strconv.Atoi(strings.TrimSpace(a.Value)) // checked on import
			sum += count
		}
	}
	if sum == s.Count {
		w.children(s.Extra, "Count")
	} else if s.Count > 0 {
		w.start("Count")
		w.endWith(strconv.Itoa(s.Count))
	}
}
