package curate

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"yuyi/internal/text"
	"yuyi/internal/wordnet"
	"yuyi/internal/wordnet/catalogue"
	"yuyi/internal/wordnet/export"
	"yuyi/internal/wordnet/lmf"
	"yuyi/internal/wordnet/validate"
)

// tangle has few words and many relations, so that changes meet.
func tangle() *wordnet.Wordnet {
	lex := &wordnet.Lexicon{Info: wordnet.Info{ID: "tangle", Lang: text.English}}
	for i := range 12 {
		word := []string{"ant", "bee", "cow"}[i%3]
		lex.Add(wordnet.Sense{ID: fmt.Sprint(word, i), Lemma: word, Count: i}, fmt.Sprint("meaning ", i), wordnet.Example{Text: fmt.Sprint(i, " ", word, "s")})
	}
	link := func(from, to int, kind string) {
		lex.Synsets[from].Relations = append(lex.Synsets[from].Relations, wordnet.Relation{Type: kind, To: wordnet.ToSynset, Ref: uint32(to)})
	}
	for i := 1; i < 12; i++ {
		link(i, i/2, "hypernym")
		link(i/2, i, "hyponym")
	}
	lex.Senses = append(lex.Senses, wordnet.Sense{ID: "emmet", Lemma: "emmet", Synset: 3})
	return must(lex.Build())
}

func throughLMF(t *testing.T, wn *wordnet.Wordnet, alter func([]byte) []byte) *wordnet.Wordnet {
	var xml bytes.Buffer
	must(0, lmf.Write(t.Context(), &xml, must(wn.Lexicon())))
	path := filepath.Join(t.TempDir(), "w.xml")
	must(0, os.WriteFile(path, alter(xml.Bytes()), 0o666))
	return must(must(catalogue.ReadAll(t.Context(), path, lmf.Options{}))[0].Build())
}

// drawChange draws a change that names things which exist, and may or may not apply.
func drawChange(t *rapid.T, wn *wordnet.Wordnet, n int) Change {
	lex := must(wn.Lexicon())
	pick := func(senses []wordnet.Sense) wordnet.Sense { return rapid.SampledFrom(senses).Draw(t, "sense") }
	sometimes := func() bool { return rapid.IntRange(0, 4).Draw(t, "sometimes") == 4 }
	s, fresh := pick(lex.Senses), fmt.Sprint("new-", n)
	var examples []string
	var links []Link
	for synset := range export.Synsets(lex) {
		if i := slices.IndexFunc(synset.Senses, func(member export.Sense) bool { return member.ID == s.ID }); i >= 0 {
			examples = slices.DeleteFunc(slices.Concat(synset.Examples, synset.Senses[i].Examples), func(string) bool { return !sometimes() })
			for _, r := range slices.Concat(synset.Relations, synset.Senses[i].Relations) {
				if sometimes() {
					links = append(links, Link{r.Type, r.ID})
				}
			}
		}
	}
	c := Change{Kind: rapid.SampledFrom([]Kind{Merge, Split, Edit, Add, Merge, Edit, Remove}).Draw(t, "kind"), Sense: s.ID, Lemma: s.Lemma}
	class := &Class{POS: rapid.SampledFrom([]wordnet.POS{s.POS, wordnet.Noun, wordnet.Verb}).Draw(t, "pos"), Tags: s.Tags}
	switch c.Kind {
	case Add:
		c.Sense, c.Lemma, c.Class = fresh, rapid.SampledFrom([]string{s.Lemma, "Ant", "new word", "新詞"}).Draw(t, "word"), class
	case Split:
		c.Sense, c.From, c.MoveExamples, c.MoveRelations, c.Count = fresh, []string{s.ID}, examples, links, new(s.Count/2)
	case Edit:
		if c.DropExamples, c.Unrelate = examples, links; sometimes() {
			c.Class = class
		}
	case Merge:
		c.From = []string{pick(slices.DeleteFunc(slices.Clone(lex.Senses), func(o wordnet.Sense) bool { return o.Lemma != s.Lemma })).ID}
	}
	if c.Kind != Merge && sometimes() {
		c.Synset = lex.Synsets[pick(lex.Senses).Synset].ID
	} else if c.Sense == fresh || c.Kind == Edit && sometimes() {
		c.NewSynset = "syn_" + fresh
	}
	if c.NewSynset != "" || sometimes() {
		c.Definition = fmt.Sprint("a <new> definition & ", n)
	}
	if sometimes() {
		c.Examples = []Example{{Text: c.Lemma + " " + fresh, Targets: [][2]int{{0, len(c.Lemma)}}}}
	}
	if sometimes() {
		c.Rank = rapid.IntRange(1, 3).Draw(t, "rank")
	}
	for sometimes() {
		c.Relate = append(c.Relate, Link{rapid.SampledFrom([]string{"hypernym", "hyponym", "antonym", "mero_part"}).Draw(t, "type"), pick(lex.Senses).ID})
	}
	return c
}

func compiled(base *wordnet.Wordnet, log Log) (*wordnet.Wordnet, Misfits) {
	lex, misfits, err := Compile(base, log)
	if must(0, err); lex == nil {
		return base, misfits
	}
	return must(lex.Build()), misfits
}

func logged(log Log, c Change) Log {
	event := NewEvent("w", "someone", "")
	event.Change = &c
	return append(slices.Clip(log), event)
}

func undone(log Log, number int) Log {
	event := NewEvent("w", "someone", "")
	event.Undoes = log.Entries()[number-1].ID
	return append(slices.Clip(log), event)
}

func total(wn *wordnet.Wordnet) (sum int) {
	for _, s := range must(wn.Lexicon()).Senses {
		sum += s.Count
	}
	return sum
}

func TestAnyChangesLeaveASoundWordnetAndCanBeUndone(t *testing.T) {
	read := func(folder string) *wordnet.Wordnet {
		lex := must(catalogue.Read(t.Context(), "../testdata/"+folder))
		lex.Info.ID = folder
		return must(lex.Build())
	}
	// Without yuyi's notes an export is like any other maker's file, whose ids are kept.
	foreign := throughLMF(t, tangle(), func(xml []byte) []byte { return bytes.ReplaceAll(xml, []byte(`note="yuyi `), []byte(`note="`)) })
	for name, base := range map[string]*wordnet.Wordnet{"tangle": tangle(), "wndb": read("wndb"), "cwn": read("cwn"), "lmf": foreign} {
		t.Run(name, func(t *testing.T) {
			applied := map[Kind]int{}
			rapid.Check(t, func(rt *rapid.T) {
				for _, entry := range checkChanges(t, rt, base) {
					applied[entry.Change.Kind]++
				}
			})
			if len(applied) < 5 {
				t.Errorf("some kind of change never applied: %v", applied)
			}
		})
	}
}

// checkChanges returns the changes that applied.
func checkChanges(t *testing.T, rt *rapid.T, base *wordnet.Wordnet) []Entry {
	var all, good Log
	wn, digests, resolvable := base, []string{base.Digest()}, map[string]bool{}
	for n := range rapid.IntRange(1, 12).Draw(rt, "changes") {
		c := drawChange(rt, wn, n)
		all = logged(all, c)
		next, misfits := compiled(base, all)
		if misfits[n+1] != "" {
			if next.Digest() != wn.Digest() {
				rt.Fatalf("a refused change left a trace: %s", misfits[n+1])
			}
			continue
		}
		if c.Kind != Remove && total(next) != total(wn) {
			rt.Fatalf("%+v took the counts from %d to %d", c, total(wn), total(next))
		}
		for _, id := range c.Senses() {
			resolvable[id] = true
		}
		for id := range resolvable {
			if ref, _, _ := wn.SenseByID(id); c.Kind == Remove && must(wn.Sense(ref)).ID == c.Sense {
				delete(resolvable, id)
			} else if _, found, _ := next.SenseByID(id); !found {
				rt.Fatalf("%s is lost after %+v", id, c)
			}
		}
		if ref, _, _ := next.SenseByID(c.Sense); c.Rank > 0 && c.Kind != Remove && must(next.Sense(ref)).Rank != c.Rank {
			rt.Fatalf("%+v did not give its rank", c)
		}
		wn, good, digests = next, append(good, all[n]), append(digests, next.Digest())
	}
	checkSound(t, rt, base, wn)
	checkExtension(t, rt, base, wn)

	var file bytes.Buffer
	if must(0, good.Write(&file)); len(good) > 0 {
		good = must(ReadEvents(text.String("file", file.String())))
	}
	entries := good.Entries()
	for n := len(entries); n >= 0; n-- {
		if got, _ := compiled(base, good); got.Digest() != digests[n] {
			rt.Fatalf("undoing back to change %d gives another wordnet than there was", n)
		}
		if n > 0 {
			good = undone(good, n)
		}
	}
	return entries
}

func checkSound(t *testing.T, rt *rapid.T, base, wn *wordnet.Wordnet) {
	for _, kind := range []validate.Kind{validate.Dangling, validate.Cycle, validate.NoDefinition, validate.MissingInverse} {
		o := validate.Options{Kinds: []validate.Kind{kind}}
		was, now := must(validate.Check(t.Context(), base, o)), must(validate.Check(t.Context(), wn, o))
		if len(now) > len(was) {
			rt.Fatalf("new findings: %+v", now)
		}
	}
	lex := must(wn.Lexicon())
	for ref, s := range lex.Senses {
		if synset := lex.Synsets[s.Synset]; !slices.Contains(synset.Senses, wordnet.SenseRef(ref)) || lex.Words[s.Word].POS != s.POS || lex.Words[s.Word].Lemma != s.Lemma {
			rt.Fatalf("%+v is not of its synset or its word", s)
		}
	}
	again := throughLMF(t, wn, func(xml []byte) []byte { return xml })
	want, got := slices.Collect(export.Synsets(lex)), slices.Collect(export.Synsets(must(again.Lexicon())))
	if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(must(again.Merged()), must(wn.Merged())) {
		rt.Fatalf("an export reads back as\n%+v\nand not as\n%+v", got, want)
	}
}
