package corpus_test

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

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/corpustest"
	"yuyi/internal/fault"
	"yuyi/internal/text"
)

func randomDocument(t *rapid.T) *corpus.Document {
	gap := rapid.SampledFrom([]string{"", " ", "\n\n", "\u3000", " \x1b "})
	d := &corpus.Document{Text: gap.Draw(t, "lead"), Columns: []corpus.Column{{Name: corpus.Word, Values: []string{}}, {Name: corpus.POS, Values: []string{}}}, Tokens: []text.Span{}}
	for range rapid.IntRange(0, 12).Draw(t, "tokens") {
		written := rapid.SampledFrom([]string{"a", "du", "打", "two words"}).Draw(t, "token")
		words := []string{written}
		if written == "du" {
			words = []string{"de", "le"}
		}
		for _, word := range words {
			d.Tokens = append(d.Tokens, text.Span{Start: len(d.Text), End: len(d.Text) + len(written)})
			d.Columns[0].Values = append(d.Columns[0].Values, word)
			d.Columns[1].Values = append(d.Columns[1].Values, rapid.SampledFrom([]string{"", "N", "V"}).Draw(t, "pos"))
		}
		d.Text += written + gap.Draw(t, "gap")
	}
	if rapid.Bool().Draw(t, "meta") {
		d.Meta = []corpus.Field{{Name: "genre", Value: rapid.StringN(1, 5, -1).Draw(t, "genre")}}
	}
	if n := len(d.Tokens); n > 0 {
		last := d.Tokens[rapid.IntRange(0, n-1).Draw(t, "last")]
		d.Regions = []corpus.Region{{Name: "q", Start: d.Tokens[0].Start, End: last.End, Attributes: d.Meta}}
	}
	return d
}

func TestDocumentsComeBackWhole(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		docs := rapid.SliceOfN(rapid.Custom(randomDocument), 0, 5).Draw(r, "docs")
		docs = append(docs, rapid.Custom(randomDocument).Filter(func(d *corpus.Document) bool { return len(d.Tokens) > 0 }).Draw(r, "last"))
		s := corpustest.Build(t, docs).Segments[0]
		for i, want := range docs {
			if got := s.Document(i); !reflect.DeepEqual(got, want) {
				r.Fatalf("got %+v\nwant %+v", got, want)
			}
			if !s.Holds(corpus.Fingerprint(" "+want.Text+"\u3000")) || s.Holds(corpus.Fingerprint(want.Text+"x")) {
				r.Fatalf("the fingerprint of %q is wrong", want.Text)
			}
		}
	})
}

func TestPositionListsAgreeWithTheColumn(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		var words []string
		for range rapid.IntRange(1, 12).Draw(r, "runs") {
			run := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c", "d"}), 1, 3).Draw(r, "run")
			words = append(words, slices.Repeat(run, rapid.SampledFrom([]int{1, 1, 7, 300}).Draw(r, "times"))...)
		}
		a := corpustest.Build(t, []*corpus.Document{corpustest.Doc(strings.Join(words, " "))}).Segments[0].Attribute(corpus.Word)
		from := rapid.IntRange(0, len(words)).Draw(r, "from")
		for id := range a.Len() {
			cursor, marks, n := a.Positions(id), make([]uint64, len(words)/64+1), 0
			cursor.Seek(from)
			cursor.Mark(marks, 0, len(words))
			for pos, word := range words {
				wanted := word == a.Value(id) && pos >= from
				if a.At(pos) != word || wanted != (cursor.Pos == pos) || wanted != (marks[pos/64]>>(pos%64)&1 == 1) {
					r.Fatalf("%s is wrong at %d", a.Value(id), pos)
				}
				if wanted {
					cursor.Next()
				}
				if word == a.Value(id) {
					n++
				}
			}
			if cursor.Pos != corpus.Done || a.Count(id, id+1) != n {
				r.Fatalf("%s does not occur %d times", a.Value(id), n)
			}
		}
	})
}

func TestAChangedByteIsAnErrorAndNeverAnotherText(t *testing.T) {
	doc, b := corpustest.Doc("the/D old/A dog/N\n打/V", "id=1"), corpus.NewBuilder()
	var whole bytes.Buffer
	if err := b.Add(doc); err != nil || b.Write(t.Context(), &whole) != nil {
		t.Fatal(err)
	}
	read := func(data []byte) (got string, err error) {
		defer fault.Recover(&err)
		path := filepath.Join(t.TempDir(), "segment")
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		s, err := corpus.OpenSegment(path)
		if err != nil {
			return "", err
		}
		defer s.Close()
		return fmt.Sprint(s.Document(0), s.Attribute(corpus.Word).Positions(1).Pos), nil
	}
	want, _ := read(whole.Bytes())
	refused := 0
	for i := 0; i < whole.Len(); i += 7 {
		data := bytes.Clone(whole.Bytes())
		data[i] ^= 4
		if got, err := read(data); fault.KindOf(err) == fault.Damaged {
			refused++
		} else if got != want {
			t.Fatalf("with byte %d changed: %s, %v", i, got, err)
		}
	}
	if refused == 0 {
		t.Error("no change was noticed")
	}
}

func TestMetadataIsFoundByEachOfItsNames(t *testing.T) {
	d := corpustest.Doc("a b", "genre=news", "post_id=7")
	for _, name := range []string{"u", "q"} {
		d.Regions = append(d.Regions, corpus.Region{Name: name, End: 1, Attributes: []corpus.Field{{Name: "who", Value: name}, {Name: name + name, Value: "1"}}})
	}
	c := corpustest.Build(t, []*corpus.Document{d})
	for name, want := range map[string]string{
		"genre": "{doc genre}", "text_genre": "{doc genre}", "doc.post_id": "{doc post_id}", "uu": "{u uu}", "q_who": "{q who}",
		"who": "write u.who or q.who", "genr": "it has genre, post_id, u.who",
	} {
		if key, err := c.Metadata(name); !strings.Contains(fmt.Sprint(key, err), want) {
			t.Errorf("%s is %v, %v; want %s", name, key, err, want)
		}
	}
}
