package wordnet

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"yuyi/internal/fault"
	"yuyi/internal/text"
)

// everyField is the content of testdata/v1.yuyi.
func everyField() *Lexicon {
	extra := []Attr{{Name: "Form", Value: "teas", Attrs: []Attr{{Name: "Tag", Value: "plural"}}}}
	example := Example{Text: "a cup of 茶", Targets: []text.Span{{Start: 9, End: 12}}, Extra: extra}
	relations := []Relation{
		{Type: "hypernym", To: ToSynset, Ref: 1, Origin: Inferred},
		{Type: "similar", To: ToSense, Ref: 1, ID: "facet-1", Origin: Borrowed, Extra: extra},
		{Type: "antonym", ID: "gone-1", Lemma: "gone"},
	}
	return &Lexicon{
		Info:  Info{ID: "v1", Lang: text.English, Title: "Every field", Version: "1", Licence: "none", Extra: extra},
		Words: []Word{{ID: "w1", Lemma: "Green tea", Extra: extra}, {Lemma: "茶", POS: Adjective}},
		Senses: []Sense{
			{ID: "s1", Lemma: "Green tea", Count: 300, Relations: relations, Examples: []Example{example}, Frames: []string{"Somebody ----s"}, Extra: extra},
			{
				ID: "s2", Lemma: "茶", POS: Adjective, Word: 1, Tags: []string{"A", "nom"}, Zhuyin: "ㄔㄚˊ", Position: "ip",
				Facets: []Facet{{ID: "facet-1", Definition: "the plant", Tags: []string{"Na"}, Examples: []Example{example}, Relations: relations, Extra: extra}},
			},
		},
		Synsets: []Synset{
			{ID: "y1", Definition: "a drink", Examples: []Example{example}, Senses: []SenseRef{1, 0}, Relations: relations, Lexfile: "noun.food", ILI: "i1", Extra: extra},
			{ID: "y2", POS: Adjective, Satellite: true},
		},
		Exceptions: []Exception{{Form: "chai", Base: "green_tea", POS: Noun}},
	}
}

type fataler interface {
	Helper()
	Fatalf(string, ...any)
}

func equal[T any](t fataler, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got  %+v\nwant %+v", got, want)
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// holds checks a wordnet against the lexicon that was written to it.
func holds(t fataler, w *Wordnet, lex *Lexicon) {
	equal(t, w.Info(), lex.Info)
	for i, want := range lex.Words {
		equal(t, must(w.Word(WordRef(i))), want)
	}
	for i, want := range lex.Senses {
		equal(t, must(w.Sense(SenseRef(i))), want)
		ref, found, err := w.SenseByID(want.ID)
		equal(t, []any{ref, found, err}, []any{SenseRef(i), true, nil})
	}
	for i, want := range lex.Synsets {
		equal(t, must(w.Synset(SynsetRef(i))), want)
		ref, found, err := w.SynsetByID(want.ID)
		equal(t, []any{ref, found, err}, []any{SynsetRef(i), true, nil})
	}
	_, found, err := w.SenseByID("absent")
	equal(t, []any{found, err}, []any{false, nil})
}

// The file was written by the first release. It must never be written again.
func TestVersion1StillOpens(t *testing.T) {
	w := must(Open(filepath.Join("testdata", "v1.yuyi")))
	defer w.Close()
	lex := everyField()
	holds(t, must(lex.Build()), lex)
	holds(t, w, lex)
	x := must(w.Index())
	equal(t, slices.Collect(x.Words()), []string{"green tea", "茶"})
	equal(t, x.BaseForms("chai", Noun), []string{"green tea"})
	equal(t, x.Count("green tea", Noun), 300)
	equal(t, x.Continues("green"), true)
}

func TestIndexAgreesWithAScan(t *testing.T) {
	lemmas, pos := rapid.StringMatching(`[aA茶Ａ]{1,2}([ _][ab]){0,2}`), rapid.SampledFrom([]POS{Noun, Verb, Adjective, Adverb, Other})
	rapid.Check(t, func(t *rapid.T) {
		lex := &Lexicon{}
		for i := range rapid.IntRange(0, 30).Draw(t, "senses") {
			lex.Add(Sense{ID: fmt.Sprint(i), Lemma: lemmas.Draw(t, "lemma"), POS: pos.Draw(t, "pos"), Count: rapid.IntRange(0, 1<<20).Draw(t, "count")},
				rapid.String().Draw(t, "definition"), Example{Text: rapid.String().Draw(t, "example")})
			lex.Exceptions = append(lex.Exceptions, Exception{lemmas.Draw(t, "form"), fmt.Sprint(i), pos.Draw(t, "pos")})
		}
		w := must(lex.Build())
		holds(t, w, lex)
		x, key, p := must(w.Index()), Key(lemmas.Draw(t, "query")), pos.Draw(t, "pos")
		var (
			senses      []SenseRef
			set         POSSet
			words       []string
			bases       []string
			count, rank int
			longer      bool
		)
		for i, s := range lex.Senses {
			words, longer = append(words, Key(s.Lemma)), longer || strings.HasPrefix(Key(s.Lemma), key+" ")
			if e := lex.Exceptions[i]; Key(e.Form) == key && e.POS == p {
				bases = append(bases, e.Base)
			}
			if Key(s.Lemma) != key {
				continue
			}
			if senses, set = append(senses, SenseRef(i)), set.With(s.POS); s.POS == p {
				count, rank = count+s.Count, rank+1
				equal(t, s.Rank, rank)
			}
		}
		slices.Sort(words)
		equal(t, fmt.Sprint(x.Senses(key), x.POS(key), x.Count(key, p), x.Continues(key), x.Exceptions(key, p), slices.Collect(x.Words())),
			fmt.Sprint(senses, set, count, longer, bases, slices.Compact(words)))
	})
}

func TestLookupsDoNotAllocate(t *testing.T) {
	x := must(must(everyField().Build()).Index())
	found := 0
	equal(t, testing.AllocsPerRun(10, func() {
		found = int(x.POS(Key("茶"))) + x.Count("green tea", Noun) + len(x.Exceptions("chai", Noun)) + len(x.Senses("absent"))
	}), 0)
	equal(t, found, 1<<Adjective+300+1)
}

func TestBaseForms(t *testing.T) {
	lex := &Lexicon{Info: Info{Lang: text.English}, Exceptions: []Exception{
		{"gave", "give", Verb}, {"saw", "see", Verb}, {"bed", "bed", Verb}, {"axes", "axis", Noun}, {"axes", "ax", Noun},
	}}
	for pos, lemmas := range map[POS]string{
		Noun:      "US,u,boss,Bos,axis,ax,glass,glasses,attorney general,city,fireman",
		Verb:      "give up,see,saw,be,bed,hope,hop,look after",
		Adjective: "nice",
	} {
		for lemma := range strings.SplitSeq(lemmas, ",") {
			lex.Add(Sense{ID: lemma, Lemma: lemma, POS: pos}, "")
		}
	}
	x := must(must(lex.Build()).Index())
	for _, c := range []struct {
		form string
		pos  POS
		want string
	}{
		{"us", Noun, "us"}, {"boss", Noun, "boss"}, {"axes", Noun, "axis,ax"}, {"glasses", Noun, "glasses,glass"},
		{"cities", Noun, "city"}, {"firemen", Noun, "fireman"}, {"attorneys general", Noun, "attorney general"},
		{"gave up", Verb, "give up"}, {"looking after", Verb, "look after"}, {"saw", Verb, "saw,see"}, {"bed", Verb, "bed"},
		{"hoped", Verb, "hope,hop"}, {"nicest", Adjective, "nice"}, {"cities", Verb, ""}, {"", Noun, ""}, {"s ", Other, ""},
	} {
		equal(t, strings.Join(x.BaseForms(c.form, c.pos), ","), c.want)
	}
}

func TestKey(t *testing.T) {
	for lemma, want := range map[string]string{"New_York": "new york", "ＧＧ": "gg", "Ａ　Ｂ＿c": "a b c", "打": "打", "École": "école"} {
		equal(t, Key(lemma), want)
	}
}

func TestPOSOf(t *testing.T) {
	for want, tags := range map[POS]string{
		Noun: "NOUN PROPN Na Nab Ncd Nd Nv nom", Verb: "VERB AUX VC VH11 V_2 SHI", Adjective: "ADJ A", Adverb: "ADV D Dfa Dbb",
		Other: "NUM DET ADP DE DE7 DM Nh Nf Neu Ng P Caa FW X",
	} {
		for tag := range strings.FieldsSeq(tags) {
			equal(t, tag+" "+POSOf(tag).String(), tag+" "+want.String())
		}
	}
}

func TestWriteRefuses(t *testing.T) {
	for message, spoil := range map[string]func(*Lexicon){
		"s1 is used twice":       func(l *Lexicon) { l.Senses[1].ID = "s1" },
		"y1 is used twice":       func(l *Lexicon) { l.Synsets[1].ID = "y1" },
		"lacks an id or a lemma": func(l *Lexicon) { l.Senses[0].Lemma = "" },
		"out of range":           func(l *Lexicon) { l.Senses[0].Count = -1 },
		"sense s2 refers":        func(l *Lexicon) { l.Senses[1].Synset = 2 },
		"synset y2 refers":       func(l *Lexicon) { l.Synsets[1].Relations = []Relation{{To: ToSense, Ref: 2}} },
		"outside its example":    func(l *Lexicon) { l.Senses[0].Examples[0].Text = "tea" },
	} {
		lex := everyField()
		spoil(lex)
		if _, err := lex.Build(); fault.KindOf(err) != fault.Invalid || !strings.Contains(err.Error(), message) {
			t.Errorf("got %v, want %q", err, message)
		}
	}
}

func TestDamageIsReported(t *testing.T) {
	whole := must(os.ReadFile(filepath.Join("testdata", "v1.yuyi")))
	_, err := Parse("cut", whole[:len(whole)/2])
	equal(t, fault.KindOf(err), fault.Damaged)

	w := must(Parse("altered", bytes.ReplaceAll(whole, []byte("a drink"), []byte("a drunk"))))
	_, err = w.Synset(0)
	equal(t, fault.KindOf(err), fault.Damaged)

	_, err = must(Parse("altered", bytes.ReplaceAll(whole, []byte("green tea"), []byte("green sea")))).Index()
	equal(t, fault.KindOf(err), fault.Damaged)

	_, err = w.Sense(2)
	equal(t, fault.KindOf(err), fault.Damaged)
}
