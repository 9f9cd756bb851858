package fuzz

import (
	"bytes"
	"context"
	"strings"
	"testing"

	"yuyi/internal/graph/encyclopedia"
	"yuyi/internal/graph/synsets"
	"yuyi/internal/graph/triples"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
	"yuyi/internal/wordnet/catalogue"
	"yuyi/internal/wordnet/counts"
	"yuyi/internal/wordnet/cwngraph"
	"yuyi/internal/wordnet/glossary"
	"yuyi/internal/wordnet/ic"
	"yuyi/internal/wordnet/lmf"
	"yuyi/internal/wordnet/omw"
	"yuyi/internal/wordnet/validate"
)

// stored wants a lexicon that was written to open again.
func stored(tb testing.TB, lex *wordnet.Lexicon, err error) (*wordnet.Wordnet, error) {
	var b bytes.Buffer
	if err == nil {
		err = lex.Write(&b)
	}
	if err != nil {
		return nil, err
	}
	wn, err := wordnet.Parse("wordnet", b.Bytes())
	if err != nil {
		tb.Fatal(err)
	}
	return wn, nil
}

func lexicon(read func(context.Context, text.Source) (*wordnet.Lexicon, error)) func(*testing.T, text.Source) error {
	return func(t *testing.T, src text.Source) error {
		lex, err := read(t.Context(), src)
		return errOf(stored(t, lex, err))
	}
}

func wordnetFolder(t *testing.T, dir string) error {
	lex, err := catalogue.Read(t.Context(), dir)
	return errOf(stored(t, lex, err))
}

func FuzzWNDB(f *testing.F)     { folder(f, `wordnet/testdata/wndb/`, wordnetFolder) }
func FuzzCWN(f *testing.F)      { folder(f, `wordnet/testdata/cwn/cwn_`, wordnetFolder) }
func FuzzPickle(f *testing.F)   { file(f, `\.pyobj$`, lexicon(cwngraph.Import)) }
func FuzzOMW(f *testing.F)      { file(f, `\.tab$`, lexicon(omw.Read)) }
func FuzzGlossary(f *testing.F) { file(f, `glossary.txtar/|/terms\.csv$`, lexicon(glossary.Import)) }

func FuzzLMF(f *testing.F) {
	folder(f, `lmf/testdata/.*\.xml$`, func(t *testing.T, dir string) error {
		lexicons, err := catalogue.ReadAll(t.Context(), dir, lmf.Options{})
		for _, lex := range lexicons {
			refuses(t, errOf(stored(t, lex, nil)))
		}
		return err
	})
}

func miniature(f *testing.F) *wordnet.Lexicon {
	lex, err := catalogue.Read(f.Context(), "../wordnet/testdata/wndb")
	if err != nil {
		f.Fatal(err)
	}
	return lex
}

func FuzzSenseCounts(f *testing.F) {
	lex := miniature(f)
	file(f, `counts?\.\w+$|cntlist`, func(_ *testing.T, src text.Source) error { return errOf(counts.Apply(lex, src)) })
}

func FuzzInformationContent(f *testing.F) {
	wn, err := stored(f, miniature(f), nil)
	if err != nil {
		f.Fatal(err)
	}
	g, err := synsets.Open(f.Context(), wn, "")
	if err != nil {
		f.Fatal(err)
	}
	file(f, `wordnet_graph.txtar/`, func(t *testing.T, src text.Source) error { return errOf(ic.Read(t.Context(), g, src, 1)) },
		"ic.dat", "wnver::a\n1740n 12 ROOT\n2084071n 3.5\n")
}

func FuzzDefiningVocabulary(f *testing.F) {
	file(f, `wordnet_survey.txtar/`, func(t *testing.T, src text.Source) error { return errOf(validate.ReadVocabulary(t.Context(), src)) })
}

func FuzzTriples(f *testing.F) {
	file(f, `(link|vectors_entities|knowledge).txtar/.*\.[ct]sv$`, func(t *testing.T, src text.Source) error {
		refuses(t, new(triples.Graph).ReadEntities(t.Context(), src))
		return new(triples.Graph).Read(t.Context(), src)
	})
}

func FuzzEncyclopedia(f *testing.F) {
	f.Add("Ann Lee (singer)", "Ann Lee (singer)\nAnn B. Lee (born 1950), also called \"AL\" (A.L.), is a singer. Lee lives in Wales.")
	f.Add("臺灣大學", "國立臺灣大學，簡稱臺大，是一所大學。臺大在臺北。")
	f.Add("Wales", "Wales is a country. Welsh people live there.")
	f.Fuzz(func(t *testing.T, title, body string) {
		page := encyclopedia.Page{Title: strings.ToValidUTF8(title, "?"), Text: strings.ToValidUTF8(body, "?")}
		var g triples.Graph
		skipped, err := encyclopedia.Read(t.Context(), &g, func(yield func(encyclopedia.Page, error) bool) { yield(page, nil) })
		if err != nil || skipped+len(g.Entities) != 1 {
			t.Fatalf("%d entities, %d skipped, %v", len(g.Entities), skipped, err)
		}
	})
}

const docRED = `[{"title": "A", "sents": [["Ann", "saw", "Paris"]], "labels": [{"h": 0, "t": 1, "r": "P1", "evidence": [0]}], "vertexSet":
	[[{"name": "Ann", "sent_id": 0, "pos": [0, 1], "type": "PER"}], [{"name": "Paris", "sent_id": 0, "pos": [2, 3], "type": "LOC"}]]}]`

func FuzzDocRED(f *testing.F) {
	f.Add(docRED)
	f.Fuzz(func(t *testing.T, s string) {
		refuses(t, errOf(new(triples.Graph).ReadDocRED(text.String("a.json", s))))
	})
}
