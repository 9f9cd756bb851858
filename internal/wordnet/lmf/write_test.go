package lmf

import (
	"encoding/xml"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

type failer interface{ Fatalf(string, ...any) }

// roundTrip checks that an export reads back as the same stored file, and returns the export.
func roundTrip(t *testing.T, f failer, lex *wordnet.Lexicon) string {
	stored := must(lex.Build())
	var out strings.Builder
	must(0, Write(t.Context(), &out, must(stored.Lexicon())))
	checkXML(f, out.String())
	again, err := parse(t, out.String())
	if err != nil {
		f.Fatalf("%v\n%s", err, out.String())
	}
	want, got := must(stored.Lexicon()), must(again[0].Copy())
	if !reflect.DeepEqual(got, want) || must(got.Build()).Digest() != stored.Digest() {
		f.Fatalf("got  %+v\nwant %+v\n%s", got, want, out.String())
	}
	return out.String()
}

// checkXML reads a file with another parser, and checks the DTD's rules for ids.
func checkXML(f failer, content string) {
	var ids, references []string
	for decoder := xml.NewDecoder(strings.NewReader(content)); ; {
		token, err := decoder.Token()
		if err == io.EOF { //nolint:errorlint // it is not wrapped
			break
		} else if err != nil {
			f.Fatalf("%v\n%s", err, content)
		}
		start, _ := token.(xml.StartElement)
		for _, a := range start.Attr {
			switch a.Name.Local {
			case "id":
				if !isName(a.Value) || slices.Contains(ids, a.Value) {
					f.Fatalf("the id %q is malformed or repeated\n%s", a.Value, content)
				}
				ids = append(ids, a.Value)
			case "synset", "target", "members", "subcat":
				references = append(references, strings.Fields(a.Value)...)
			}
		}
	}
	for _, id := range references {
		if !slices.Contains(ids, id) {
			f.Fatalf("nothing has the id %q\n%s", id, content)
		}
	}
}

func TestExportKeepsWhatAFileSays(t *testing.T) {
	var exported string
	for _, lex := range append(must(parse(t, fixture("base.xml"))), must(parse(t, fixture("extension.xml")))...) {
		exported += roundTrip(t, t, lex)
	}
	for _, want := range []string{
		`language="en-GB"`, `dc:source="made up"`, `note="common"`, `<Pronunciation variety="GB">guːs<`, `<Form id="pond-geese" writtenForm="geese">`,
		`<Tag category="use">common<`, `<Sense id="pond-goose-1" dc:identifier="goose%1:05:00::"`, `<Count dc:source="north">3<`, `ili="in"`,
		`relType="other" dc:type="sound" target="pond-honk-1" confidenceScore="0.5"`, `<Definition language="fr">un oiseau<`,
		`<SyntacticBehaviour id="intransitive"`, `<Requires ref="pond" version="2"/>`, "elsewhere-1",
	} {
		if !strings.Contains(exported, want) {
			t.Errorf("the export lacks %s", want)
		}
	}
}

// drawer makes up a lexicon, from few enough strings that they collide.
type drawer struct {
	*rapid.T
	senses, synsets int
}

func (d drawer) number(n int) int { return rapid.IntRange(0, n-1).Draw(d.T, "number") }

func (d drawer) of(choices ...string) string { return choices[d.number(len(choices))] }

func (d drawer) text() string {
	return rapid.StringOfN(rapid.RuneFrom([]rune("ab茶𠀀 \t\n\r<>&\"';#]")), 0, 6, -1).Draw(d.T, "text")
}

func (d drawer) lemma() string { return d.of("a", "A", "a b", "a_b", "茶", "o'a", "a%") }

func (d drawer) id(i int) string {
	return fmt.Sprintf(d.of("%d", "x%d", "0['%d']01", "a%%1:05:%02d::", "a__1.05.%02d..", "s-%d", "茶 %d"), i)
}

func some[T any](d drawer, one func() T) (list []T) {
	for range d.number(3) {
		list = append(list, one())
	}
	return list
}

func (d drawer) extra() []wordnet.Attr {
	own := some(d, func() wordnet.Attr { return wordnet.Attr{Name: d.of("spelling", "count lost"), Value: d.text()} })
	return append([]wordnet.Attr{{Name: "dc:source", Value: d.text()}, {Name: "note", Value: d.text()}}[:d.number(3)], own...)
}

func (d drawer) example() wordnet.Example {
	e := wordnet.Example{Text: d.text(), Extra: d.extra()}
	e.Targets = some(d, func() text.Span { return text.Span{Start: d.number(len(e.Text) + 1), End: len(e.Text)} })
	return e
}

func (d drawer) relation() wordnet.Relation {
	r := wordnet.Relation{
		Type: d.of("hypernym", "antonym", "other", "異體"), To: wordnet.TargetKind(d.number(3)), Origin: wordnet.Origin(d.number(3)),
		ID: d.of("", "x1"), Lemma: d.of("", "a"), Extra: d.extra(),
	}
	r.Ref = uint32(d.number([]int{1, d.senses, d.synsets}[r.To]))
	return r
}

func (d drawer) lexicon() *wordnet.Lexicon {
	lex := &wordnet.Lexicon{Info: wordnet.Info{
		ID: d.of("mine", "2nd", "詞"), Lang: text.Lang(d.of("en", "zh")), Title: d.text(), Version: d.of("", "1"), Licence: d.text(), Extra: d.extra(),
	}}
	for i := range d.synsets {
		s := wordnet.Synset{
			ID: d.id(i), POS: wordnet.POS(d.number(5)), Definition: d.text(), Lexfile: d.text(), ILI: d.of("", "i1"),
			Examples: some(d, d.example), Relations: some(d, d.relation), Extra: d.extra(),
		}
		s.Satellite = s.POS == wordnet.Adjective && d.number(2) == 0
		lex.Synsets = append(lex.Synsets, s)
	}
	for i := range d.senses {
		s := wordnet.Sense{
			ID: d.id(i), Lemma: d.lemma(), POS: wordnet.POS(d.number(5)), Count: d.number(3), Synset: wordnet.SynsetRef(d.number(d.synsets)),
			Tags: some(d, d.text), Zhuyin: d.text(), Frames: some(d, d.text), Position: d.of("", "ip", "odd"),
			Examples: some(d, d.example), Relations: some(d, d.relation), Extra: d.extra(),
		}
		s.Facets = some(d, func() wordnet.Facet {
			return wordnet.Facet{ID: d.id(i), Definition: d.text(), Tags: some(d, d.text), Examples: some(d, d.example), Relations: some(d, d.relation), Extra: d.extra()}
		})
		members := &lex.Synsets[s.Synset].Senses
		*members, lex.Senses = slices.Insert(*members, d.number(len(*members)+1), wordnet.SenseRef(i)), append(lex.Senses, s)
	}
	for range d.number(6) {
		lex.Exceptions = append(lex.Exceptions, wordnet.Exception{Form: d.lemma(), Base: d.lemma(), POS: wordnet.POS(d.number(2))})
	}
	return lex
}

func TestExportAndImportLoseNothing(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		roundTrip(t, r, drawer{r, rapid.IntRange(1, 8).Draw(r, "senses"), rapid.IntRange(1, 4).Draw(r, "synsets")}.lexicon())
	})
}
