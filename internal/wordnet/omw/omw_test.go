package omw

import (
	"errors"
	"reflect"
	"strings"
	"testing"

	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

const tab = "# Made up\tcmn\thttp://example.org/\tCC0\n" +
	"00613018-v\tcmn:lemma\t忘\n00613036-v\tcmn:lemma\t忘\n00613036-v\tcmn:lemma\t忘\n" +
	"01681477-a\tcmn:lemma\t新\n01681477-a\tcmn:def\t0\t不舊\n01681477-a\tcmn:exe\t0\t新書\n"

func read(t *testing.T, content string) *wordnet.Lexicon {
	t.Helper()
	lex, err := Read(t.Context(), text.String("a.tab", content))
	if err != nil {
		t.Fatal(err)
	}
	return lex
}

// english stands for WordNet 3.0. Its first two synsets have the third as their hypernym.
func english(ids ...string) *wordnet.Lexicon {
	lex := &wordnet.Lexicon{Info: wordnet.Info{ID: "english"}}
	for i, word := range []string{"forget", "omit", "fail", "new"} {
		lex.Add(wordnet.Sense{ID: ids[i], Lemma: word, Count: i}, "to "+word)
		if lex.Synsets[i].Senses = []wordnet.SenseRef{wordnet.SenseRef(i)}; i < 2 {
			lex.Synsets[i].Relations = []wordnet.Relation{{Type: "hypernym", To: wordnet.ToSynset, Ref: 2}}
		}
	}
	return lex
}

func princeton(t *testing.T) *wordnet.Lexicon {
	sum := princetonSum
	t.Cleanup(func() { princetonSum = sum })
	princetonSum = fingerprint([]address{{613018, wordnet.Verb}, {613036, wordnet.Verb}, {2422967, wordnet.Verb}, {1681477, wordnet.Adjective}})
	return english("00613018-v", "00613036-v", "02422967-v", "01681477-s")
}

func TestBorrowByOffset(t *testing.T) {
	// In Debian's build, 00613036 is another synset.
	for _, lender := range []*wordnet.Lexicon{princeton(t), english("00613036-v", "00613054-v", "02422967-v", "01681478-s")} {
		lex := read(t, tab)
		if !Wants(lex) || lex.Info.Lang != text.Chinese || lex.Info.ID != "omw-cmn" {
			t.Fatalf("got %+v", lex.Info)
		}
		loan, err := Borrow(lex, lender)
		if err != nil || !reflect.DeepEqual(loan, Loan{Linked: 3, Definitions: 3, Relations: 2, Wordless: 1, Links: []int{0, 1, 3, 2}}) || Wants(lex) {
			t.Fatalf("got %+v, %v", loan, err)
		}
		omit, own, fail := lex.Synsets[1], lex.Synsets[2], lex.Synsets[3]
		if omit.Definition != "to omit" || omit.BorrowedFrom() != "english" || own.Definition != "不舊" || own.BorrowedFrom() != "" || fail.ID != "02422967-v" {
			t.Errorf("got %+v", lex.Synsets)
		}
		if !fail.Filler() || own.Filler() {
			t.Errorf("only the added synset is a filler: %+v", lex.Synsets)
		}
		if r := omit.Relations[0]; r.Ref != 3 || r.Origin != wordnet.Borrowed || r.Lemma != "fail" {
			t.Errorf("got %+v", r)
		}
		if len(lex.Senses) != 3 || lex.Senses[1].ID != "00613036-v-忘" {
			t.Errorf("the commoner sense is not first: %+v", lex.Senses)
		}
	}
}

func TestOtherOffsetsLinkNothing(t *testing.T) {
	lender, lex := princeton(t), read(t, tab)
	if _, err := Borrow(lex, english("00613018-v", "00613036-v", "02422999-v", "01681477-s")); !errors.Is(err, ErrNoLink) || lex.Synsets[0].Definition != "" {
		t.Errorf("another edition as the lender: got %v", err)
	}
	if _, err := Borrow(read(t, tab+"00000001-n\tcmn:lemma\t茶\n"), lender); !errors.Is(err, ErrOtherOffsets) {
		t.Errorf("another edition as the borrower: got %v", err)
	}
}

func TestBadRowsNameTheirLine(t *testing.T) {
	for row, want := range map[string]string{
		"613018-v\tcmn:lemma\t忘": "does not begin with an offset", "00613018-v\tcmn:lemma": "cut short", "00613018-v\tjpn:lemma\t忘": "one language",
	} {
		if _, err := Read(t.Context(), text.String("a.tab", tab+row)); err == nil || !strings.HasPrefix(err.Error(), "a.tab:8: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v", row, err)
		}
	}
}
