package validate

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"yuyi/internal/wordnet/lmf"
)

// element is the start tag of something that has an id.
type element struct {
	position
	place
	name       string
	start, end int    // in the file
	synset     string // of a sense
	lexiconEnd *int   // where its lexicon's end tag starts; 0 in an extension, whose base may hold its synset
}

// declaring are the elements that have ids of their own, the most referred to last.
var declaring = []string{"Form", "SyntacticBehaviour", "LexicalEntry", "Sense", "Synset"}

// MendLMF reports duplicate ids and senses with no synset, and changes the files
// in memory so that the importer takes them. No line moves. What is not
// well-formed UTF-8 is left for the importer to read, or to refuse.
func MendLMF(files []lmf.File) Source {
	s := Source{targets: map[string]bool{}, stubs: map[string]bool{}}
	outlines, synsets := make([][]element, len(files)), map[string]bool{}
	for i, file := range files {
		outlines[i] = s.outline(file)
		for _, e := range outlines[i] {
			if e.name == "Synset" {
				synsets[e.id] = true
			}
			if e.name == "Synset" || e.name == "Sense" {
				s.targets[e.id] = true
			}
		}
	}
	for i, elements := range outlines {
		edits := slices.Concat(s.duplicates(files[i].Content, elements), s.orphans(elements, synsets))
		slices.SortStableFunc(edits, func(a, b edit) int { return a.at - b.at })
		var mended strings.Builder
		done := 0
		for _, e := range edits {
			mended.WriteString(files[i].Content[done:e.at] + e.insert)
			done = e.at
		}
		files[i].Content = mended.String() + files[i].Content[done:]
	}
	return s
}

// outline lists a file's elements, and notes their lines. It is nil for a file that cannot be parsed.
func (s *Source) outline(file lmf.File) (elements []element) {
	d := xml.NewDecoder(strings.NewReader(file.Content))
	d.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	lemma, lexiconEnd := "", new(int)
	for {
		line, _ := d.InputPos()
		start := int(d.InputOffset())
		token, err := d.RawToken()
		if errors.Is(err, io.EOF) {
			return elements
		} else if err != nil {
			return nil
		}
		if end, ok := token.(xml.EndElement); ok && end.Name.Local == "Lexicon" {
			*lexiconEnd = start
		}
		tag, ok := token.(xml.StartElement)
		switch name := tag.Name.Local; {
		case !ok:
		case name == "Lexicon" || name == "LexiconExtension":
			lexiconEnd = new(int)
		case name == "Lemma":
			lemma = attribute(tag, "writtenForm")
		case name == "ExternalLexicalEntry":
			lemma = ""
		case slices.Contains(declaring, name) && attribute(tag, "id") != "":
			e := element{position{file.Name, line}, place{id: attribute(tag, "id")}, name, start, int(d.InputOffset()), attribute(tag, "synset"), lexiconEnd}
			if name == "Sense" {
				e.word = lemma
				s.note(member(e.synset, lemma), e.position)
			}
			s.note(e.id, e.position)
			s.note(attribute(tag, "identifier"), e.position)
			elements = append(elements, e)
		}
	}
}

func attribute(tag xml.StartElement, name string) string {
	if i := slices.IndexFunc(tag.Attr, func(a xml.Attr) bool { return a.Name.Local == name }); i >= 0 {
		return tag.Attr[i].Value
	}
	return ""
}

// edit adds text to a file.
type edit struct {
	at     int
	insert string
}

// duplicates leaves each id to the element that references most likely mean, and renames the others.
func (s *Source) duplicates(content string, elements []element) (edits []edit) {
	throughID := regexp.MustCompile(`^<\S+(?:\s+[^\s=]+\s*=\s*(?:"[^"]*"|'[^']*'))*?\s+id\s*=\s*(?:"[^"]*"|'[^']*')`)
	owners := make(map[string]*element, len(elements))
	for i := range elements {
		e := &elements[i]
		owner := owners[e.id]
		if owner == nil {
			owners[e.id] = e
			continue
		}
		s.Findings = append(s.Findings, e.of(e.finding(DuplicateID, "this %s has the id of the %s on line %d", e.name, owner.name, owner.line)))
		if slices.Index(declaring, e.name) > slices.Index(declaring, owner.name) {
			s.lines[e.id] = e.position
			owners[e.id], e = e, owner
		}
		if through := throughID.FindString(content[e.start:e.end]); through != "" {
			suffix := fmt.Sprintf(" (duplicate %d)", len(s.Findings))
			s.note(e.id+suffix, e.position)
			edits = append(edits, edit{e.start + len(through) - len(`"`), suffix})
		}
	}
	return edits
}

// orphans gives each sense whose synset is absent an empty one.
func (s *Source) orphans(elements []element, synsets map[string]bool) (edits []edit) {
	for _, e := range elements {
		if e.synset == "" || synsets[e.synset] || *e.lexiconEnd == 0 {
			continue
		}
		s.Findings = append(s.Findings, e.of(e.finding(Dangling, "its synset %s does not exist", e.synset)))
		if _, taken := s.lines[e.synset]; !taken && !s.stubs[e.synset] {
			var id strings.Builder
			_ = xml.EscapeText(&id, []byte(e.synset)) // a Builder cannot fail
			s.stubs[e.synset], edits = true, append(edits, edit{*e.lexiconEnd, `<Synset id="` + id.String() + `" ili=""/>`})
		}
	}
	return edits
}
