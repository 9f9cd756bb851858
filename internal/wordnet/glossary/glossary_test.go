package glossary

import (
	"fmt"
	"strings"
	"testing"

	"yuyi/internal/fault"
	"yuyi/internal/text"
)

func TestImport(t *testing.T) {
	for content, want := range map[string]string{
		"Term,Meaning,Example\nbank,shore,a <bank>|b\n,firm\nBank,shore,c\ngive_up,stop\n": "en bank-1 bank shore 3; bank-2 bank firm 0; give_up-1 give up stop 0; ",
		"編號\t詞彙\t釋義\n007\t茶\t飲料\n\t打\t敲\n\tGG\t完了\n":                                       "zh 007 茶 飲料 0; 打-1 打 敲 0; gg-1 GG 完了 0; ",
		"café,a\ncafe\u0301,b\n": "en café-1 café a 0; café-2 café b 0; ",
		"bank,河岸\n":              "en bank-1 bank 河岸 0; ",
	} {
		lex, err := Import(t.Context(), text.String("f", content))
		if err != nil {
			t.Fatal(err)
		}
		var got strings.Builder
		for i, s := range lex.Senses {
			fmt.Fprintf(&got, "%s %s %s %d; ", s.ID, s.Lemma, lex.Synsets[i].Definition, len(lex.Synsets[i].Examples))
		}
		if got := string(lex.Info.Lang) + " " + got.String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestPartOfSpeech(t *testing.T) {
	for cell, want := range map[string]string{
		"": "other []", "n.": "noun []", "(Noun)": "noun []", "VERB": "verb []", "ADJ": "adjective []", "vt./vi.": "verb []", "n/v": "other []",
		"形容詞": "adjective []", "prep.": "other [ADP]", "Na": "noun [Na]", "nom, VC": "verb [VC nom]", "Nf": "other [Nf]", "V": "verb []", "N": "noun []",
	} {
		if tags, pos, known := PartOfSpeech(cell); !known || fmt.Sprint(pos, " ", tags) != want {
			t.Errorf("%q: got %v %v %v, want %s", cell, pos, tags, known, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for content, want := range map[string]string{
		"word,definition\n":                "f has no word",
		"word,definition\nдом,house\n":     "f has no word",
		"word,definition\na,b\nc,\n":       "f:3: the row lacks",
		"word,definition,id\na,b,1\nc,d,1": "f:3: the id 1 is that of line 2",
		"word,definition,pos\na,b,Vreb":    `f:2: "Vreb" is no part of speech`,
	} {
		if _, err := Import(t.Context(), text.String("f", content)); fault.KindOf(err) != fault.Invalid || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
}
