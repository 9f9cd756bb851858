package lmf

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"yuyi/internal/fault"
	"yuyi/internal/wordnet"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func fixture(name string) string { return string(must(os.ReadFile(filepath.Join("testdata", name)))) }

func parse(t *testing.T, content string) ([]*wordnet.Lexicon, error) {
	return Read(t.Context(), []File{{"a.xml", content}}, Options{Base: func(id, version string) (*wordnet.Lexicon, error) {
		if id != "pond" || version != "2" {
			return nil, errors.New("that is not installed")
		}
		return must(parse(t, fixture("base.xml")))[0].Copy()
	}})
}

func senses(t *testing.T, lex *wordnet.Lexicon, word string) (found []wordnet.Sense) {
	t.Helper()
	w := must(lex.Build())
	for _, ref := range must(w.Resolve(word)) {
		found = append(found, must(w.Sense(ref)))
	}
	return found
}

func TestRead(t *testing.T) {
	lexicons := must(parse(t, fixture("base.xml")))
	lex := lexicons[0]
	geese, honk, synset := senses(t, lex, "geese"), senses(t, lex, "honk")[0], lex.Synsets[0]
	for _, c := range []struct{ got, want any }{
		{fmt.Sprint(len(lexicons), lex.Info.Lang, " ", lexicons[1].Info.Lang), "2en sv"},
		{geese[0].ID + " " + geese[1].ID, "goose%1:05:00:: goose%1:15:00::"},
		{geese[0].Count, 7},
		{geese[0].Relations[0].Type + " " + lex.Senses[geese[0].Relations[0].Ref].Lemma, "sound honk"},
		{strings.Join(honk.Frames, "; "), "Something ----s; Something ----s at somebody"},
		{lex.Synsets[honk.Synset].POS, wordnet.Verb},
		{lex.Synsets[honk.Synset].ILI, ""},
		{synset.Definition, "a loud bird & a <good> swimmer!"},
		{synset.Examples[0].Text, "two  geese"},
		{synset.Lexfile + " " + synset.ILI, "noun.animal i1"},
		{fmt.Sprint(synset.Relations[0].To, synset.Relations[0].ID), fmt.Sprint(wordnet.ToMissing, "elsewhere-1")},
		{lex.Senses[lex.Synsets[1].Senses[0]].Lemma, "fowl"},
	} {
		if c.got != c.want {
			t.Errorf("got %v, want %v", c.got, c.want)
		}
	}
}

func TestExtension(t *testing.T) {
	lex := must(parse(t, fixture("extension.xml")))[0]
	goose := senses(t, lex, "goose")
	if len(goose) != 3 || goose[0].Count != 8 || goose[2].ID != "plus-goose-2" || len(lex.Synsets[1].Examples) != 1 || lex.Synsets[4].Relations[0].Ref != 1 {
		t.Errorf("got %+v", lex)
	}
	for from, want := range map[string]string{
		`version="2"`:       "a.xml:5: pond-plus extends pond x: that is not installed",
		`id="pond-goose-1"`: "a.xml:8: the base has no Sense x",
	} {
		name, _, _ := strings.Cut(from, "=")
		if _, err := parse(t, strings.Replace(fixture("extension.xml"), from, name+`="x"`, 1)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestKeysInIDs(t *testing.T) {
	for _, c := range [][3]string{
		{"-ap-tween__4.02.00..", "'tween", "'tween%4:02:00::"},
		{"-apos-tween__4.02.00..", "'tween", "'tween%4:02:00::"},
		{"rock--ap-n-ap--roll__1.10.00..", "rock-'n'-roll", "rock-'n'-roll%1:10:00::"},
		{"well--fed__5.00.00.well--off.01", "well-fed", "well-fed%5:00:00:well-off:01"},
		{"st._john__1.18.00..", "St. John", "st._john%1:18:00::"},
		{"a__b", "a", ""},
	} {
		if got := keyInID(c[0], c[1]); got != c[2] {
			t.Errorf("%s: got %s, want %s", c[0], got, c[2])
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := fixture("base.xml")
	want := must(must(parse(t, clean))[1].Build()).Digest()
	for name, content := range map[string]string{
		"mark":    "\uFEFF" + clean,
		"CRLF":    strings.ReplaceAll(clean, "\n", "\r\n"),
		"quotes":  strings.ReplaceAll(clean, `"`, "'"),
		"UTF-16":  must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.Replace(clean, "UTF-8", "UTF-16", 1))),
		"Latin-1": strings.NewReplacer("UTF-8", "ISO-8859-1", "å", "\xe5", "ː", "&#720;").Replace(clean),
	} {
		if got, err := parse(t, content); err != nil || must(got[1].Build()).Digest() != want {
			t.Errorf("%s: another result (%v)", name, err)
		}
	}
}

func TestMalformedFilesNameTheirLine(t *testing.T) {
	for _, c := range [][3]string{
		{`1.4.dtd">`, `1.4.dtd" [<!ENTITY own SYSTEM "extension.xml">]>`, "2: the DOCTYPE has declarations"},
		{"a feathered", "a &own;", `40: "&own" is not one of XML's own entities`},
		{"a feathered", "a &#0;", `40: "&#0" is not one`},
		{"a feathered", "a <b>feathered</b>", "40: <Definition> may hold only text"},
		{"a feathered", "a \xff", "40: bytes that are not valid UTF-8"},
		{`<Count>4</Count>`, `<Count>four</Count>`, `15: the count is "four"`},
		{`<Count>4</Count>`, `<Cont>4</Cont>`, "15: WN-LMF has no <Cont> inside <Sense>"},
		{"</Sense>", "", "17: <Sense> of line 12 is not closed"},
		{`"bird" partOfSpeech="n"`, `"bird" partOfSpeech="noun"`, `19: partOfSpeech is "noun"`},
		{`writtenForm="bird"`, `writtenForm=bird`, "19: the tag is cut short"},
		{`writtenForm="bird"`, `writtenForm="` + strings.Repeat("a", 2000) + `"`, "19: writtenForm is over 1000 bytes"},
		{`id="pond-fowl-1"`, `id="pond-bird-1"`, "24: the id pond-bird-1 is used twice"},
		{`synset="pond-00000003-v"`, `synset="x"`, "28: the file has no synset x"},
		{`subcat="intransitive"`, `subcat="x"`, "28: the lexicon has no <SyntacticBehaviour> x"},
		{`note="common"`, `note="yuyi {"`, "9: the note that yuyi wrote is damaged"},
		{`id="damm"`, `id="pond"`, "51: a second lexicon has the id pond"},
	} {
		_, err := parse(t, strings.Replace(fixture("base.xml"), c[0], c[1], 1))
		if fault.KindOf(err) != fault.Invalid || !strings.HasPrefix(err.Error(), "a.xml:"+c[2]) {
			t.Errorf("got %v, want %s", err, c[2])
		}
	}
	whole := strings.TrimSpace(fixture("base.xml"))
	for end := range len(whole) {
		if _, err := parse(t, whole[:end]); fault.KindOf(err) != fault.Invalid {
			t.Fatalf("cut at byte %d: got %v", end, err)
		}
	}
}

func TestArchives(t *testing.T) {
	dir, content := t.TempDir(), []byte(fixture("base.xml"))
	save := func(name string, data []byte) string {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o666); err != nil {
			t.Fatal(err)
		}
		return filepath.Join(dir, name)
	}
	gzipped := func(data []byte) []byte {
		var b bytes.Buffer
		w := gzip.NewWriter(&b)
		must(w.Write(data))
		must(0, w.Close())
		return b.Bytes()
	}
	zipped := func(data []byte) []byte {
		var b bytes.Buffer
		w := zip.NewWriter(&b)
		must(0, errors.Join(w.AddFS(fstest.MapFS{"p/pond.xml": {Data: data}, "p/other.xml": {Data: []byte("<a/>")}}), w.Close()))
		return b.Bytes()
	}
	tarred := func(data []byte) []byte {
		var b bytes.Buffer
		w := tar.NewWriter(&b)
		must(0, w.WriteHeader(&tar.Header{Name: "link.xml", Typeflag: tar.TypeSymlink, Linkname: "a.xml.gz"}))
		must(0, w.WriteHeader(&tar.Header{Name: "up/../pond.xml", Size: int64(len(data))}))
		must(w.Write(data))
		must(0, w.Close())
		return gzipped(b.Bytes())
	}
	for name, pack := range map[string]func([]byte) []byte{"a.xml.gz": gzipped, "a.zip": zipped, "a.tgz": tarred} {
		if files, err := Find(save(name, pack(content))); err != nil || len(files) != 1 || files[0].Content != string(content) {
			t.Errorf("%s: got %d files, %v", name, len(files), err)
		}
		if _, err := Find(save(name, pack(content)[:400])); fault.KindOf(err) != fault.Invalid {
			t.Errorf("%s, cut short: got %v", name, err)
		}
		if _, err := Find(save(name, pack(slices.Concat(content, bytes.Repeat([]byte(" "), 2*slack))))); err == nil || !strings.Contains(err.Error(), "unpacks to over") {
			t.Errorf("%s, padded: got %v", name, err)
		}
	}
	if entries := must(os.ReadDir(dir)); len(entries) != 3 {
		t.Errorf("something was unpacked: %v", entries)
	}
}
