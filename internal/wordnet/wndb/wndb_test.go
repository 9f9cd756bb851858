package wndb

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ulikunitz/xz"
	"pgregory.net/rapid"

	"yuyi/internal/fault"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

const fixture = "../testdata/wndb"

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// edited is the fixture with its files changed. An empty result removes a file.
func edited(edit func(name, content string) string) *Database {
	d := &Database{path: "dict", files: map[string]text.Source{}}
	for _, name := range fileNames {
		if content := edit(name, string(must(os.ReadFile(filepath.Join(fixture, name))))); content != "" {
			d.files[name] = text.String(name, content)
		}
	}
	return d
}

func TestImport(t *testing.T) {
	lex := must(must(Find(fixture)).Import(t.Context()))
	w := must(lex.Build())
	for id, want := range map[string]string{
		"bank%1:17:01::":         `bank 1 25 noun.object "" [] []`,
		"bank%1:14:00::":         `bank 2 20 noun.group "" [] [derivation bank%2:40:00::]`,
		"new_york%1:15:01::":     `New York 1 16 noun.location "" [] []`,
		"earth%1:17:00::":        `Earth 1 5 noun.object "" [] []`,
		"sit%2:35:00::":          `sit 1 50 verb.contact "" [Somebody ----s Somebody ----s PP] [antonym stand%2:35:00::]`,
		"sit_down%2:35:00::":     `sit down 1 8 verb.contact "" [Somebody ----s] []`,
		"galore%5:00:00:big:00":  `galore 1 0 adj.all "ip" [] []`,
		"quickly%4:02:00::":      `quickly 1 15 adv.all "" [] [pertainym quick%3:00:00::]`,
		"domestic_dog%1:05:00::": `domestic dog 1 0 noun.animal "" [] []`,
	} {
		s := must(w.Sense(must(w.Resolve(id))[0]))
		var relations []string
		for _, r := range s.Relations {
			relations = append(relations, r.Type, lex.Senses[r.Ref].ID)
		}
		if got := fmt.Sprintf("%s %d %d %s %q %v %v", s.Lemma, s.Rank, s.Count, lex.Synsets[s.Synset].Lexfile, s.Position, s.Frames, relations); got != want {
			t.Errorf("%s:\n got %s\nwant %s", id, got, want)
		}
	}
	goose := lex.Synsets[lex.Senses[must(w.Resolve("geese"))[0]].Synset]
	if r := goose.Relations[0]; r.Type != "hypernym" || r.To != wordnet.ToSynset || lex.Synsets[r.Ref].Definition != "a living thing that moves and feeds" {
		t.Errorf("a goose has the relation %+v", r)
	}
}

func TestBuildsGiveTheSameWordnet(t *testing.T) {
	want := must(must(Find(fixture)).Import(t.Context()))
	for name, edit := range map[string]func(name, content string) string{
		"no index.sense": func(name, content string) string { return map[bool]string{true: content}[name != "index.sense"] },
		"Windows":        func(_, content string) string { return "\ufeff" + strings.ReplaceAll(content, "\n", "\r\n") + "\r\n" },
	} {
		if got := must(edited(edit).Import(t.Context())); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: the wordnet differs", name)
		}
	}
}

func TestEdition(t *testing.T) {
	for head, want := range map[string]string{
		"  14 WordNet 3.1 Copyright 2011 by Princeton University.  \n":                                  "pwn31",
		"  1 Another Wordnet Copyright 2020\n  2 WordNet 3.1 Copyright 2011 by Princeton University.\n": "",
	} {
		if info := must(edited(func(_, content string) string { return head + content }).info()); info.ID != want {
			t.Errorf("%q gives the id %q, want %q", head, info.ID, want)
		}
	}
}

func TestMalformed(t *testing.T) {
	for _, c := range []struct{ file, old, new, want string }{
		{"data.noun", " 17 n 01 river", " 99 n 01 river", `data.noun:6: found "99" where a lexicographer`},
		{"data.noun", "n 01 river", "v 01 river", "data.noun:6: a synset of type v"},
		{"data.noun", "river 0 001 @", "river 0 001 ?", `data.noun:6: found "?" where a pointer`},
		{"data.noun", "river 0 001 @", "river 0 002 @", "data.noun:6: the line ends where a pointer"},
		{"data.noun", "river 0 001 @ 0", "river 0 001 @ 9", "data.noun:6: data.noun has no synset 9"},
		{"data.verb", "+ 22 01", "+ 22 03", `data.verb:4: found "03" where a frame's word`},
		{"data.adv", " 0101 ", " 0102 ", "data.adv:3: a pointer names a word"},
		{"data.adv", "ran quickly\"  \n", "ran", "data.adv:3: the last line has no line end"},
		{"index.adv", "quickly r", "slowly r", "index.adv:3: synset"},
		{"index.adv", "quickly r", "  quickly r", "data.adv:3: index.adv lacks this sense of quickly"},
		{"noun.exc", " goose", "", "noun.exc:1: the line ends where a base form"},
	} {
		_, err := edited(func(name, content string) string {
			if name == c.file {
				return strings.Replace(content, c.old, c.new, 1)
			}
			return content
		}).Import(t.Context())
		if fault.KindOf(err) != fault.Invalid || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}

func TestTruncatedIsRefused(t *testing.T) {
	files := rapid.SampledFrom(append(slices.Clone(fileNames[:8]), "index.sense"))
	rapid.Check(t, func(t *rapid.T) {
		file := files.Draw(t, "file")
		_, err := edited(func(name, content string) string {
			if name == file {
				return content[:rapid.IntRange(1, len(content)-1).Draw(t, "size")]
			}
			return content
		}).Import(t.Context())
		if fault.KindOf(err) != fault.Invalid {
			t.Fatalf("got %v", err)
		}
	})
}

func TestSplitGloss(t *testing.T) {
	for gloss, want := range map[string]string{
		` a bird  `:                                `a bird []`,
		`a bird; "it flew"; "it sang"`:             `a bird ["it flew" "it sang"]`,
		`a bird: "it flew; it sang"- A Poet; "so"`: `a bird ["it flew; it sang" "so"]`,
		`fly, e.g., "birds fly"`:                   `fly ["birds fly"]`,
		`(of birds) "it flew"`:                     `(of birds) ["it flew"]`,
		`a bird, as in "early bird"; "it flew"`:    `a bird, as in "early bird" ["it flew"]`,
		`a bird (e.g., "the wren"); "it flew"`:     `a bird (e.g., "the wren") ["it flew"]`,
		`a bird; "it flew"; (rare)`:                `a bird; (rare) ["it flew"]`,
		`a bird; "it flew`:                         `a bird ["it flew"]`,
		`a bird; "it flew"; it sang"; "it sat"`:    `a bird ["it flew" "it sang" "it sat"]`,
		`a bird; "it flew; "it sang"`:              `a bird ["it flew" "it sang"]`,
		`a bird (small; "it flew"`:                 `a bird (small ["it flew"]`,
	} {
		definition, examples := splitGloss(gloss)
		texts := []string{}
		for _, e := range examples {
			texts = append(texts, e.Text)
		}
		if got := fmt.Sprintf("%s %q", definition, texts); got != want {
			t.Errorf("%s:\n got %s\nwant %s", gloss, got, want)
		}
	}
}

// under puts the fixture in each of the folders.
func under(dirs ...string) fs.FS {
	tree := fstest.MapFS{"README": {}}
	for _, dir := range dirs {
		for _, name := range fileNames {
			tree[dir+"/"+name] = &fstest.MapFile{Data: must(os.ReadFile(filepath.Join(fixture, name)))}
		}
	}
	return tree
}

func archive(t *testing.T, name string, tree fs.FS) []byte {
	var b bytes.Buffer
	var err error
	if name == "a.zip" {
		w := zip.NewWriter(&b)
		err = errors.Join(w.AddFS(tree), w.Close())
	} else {
		compressor := io.WriteCloser(gzip.NewWriter(&b))
		if name == "a.tar.xz" {
			compressor = must(xz.NewWriter(&b))
		}
		w := tar.NewWriter(compressor)
		err = errors.Join(w.AddFS(tree), w.Close(), compressor.Close())
	}
	if err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

func find(t *testing.T, name string, content []byte) (*Database, error) {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o666); err != nil {
		t.Fatal(err)
	}
	return Find(path)
}

func TestArchives(t *testing.T) {
	want := must(must(Find(fixture)).Import(t.Context()))
	for _, name := range []string{"a.zip", "a.tar.gz", "a.tar.xz"} {
		content := archive(t, name, under("WordNet/dict"))
		if got := must(must(find(t, name, content)).Import(t.Context())); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: the wordnet differs", name)
		}
		for _, size := range []int{len(content) / 2, len(content) - 4} {
			if _, err := find(t, name, content[:size]); fault.KindOf(err) != fault.Invalid || !strings.Contains(err.Error(), "cut short") {
				t.Errorf("%s cut to %d bytes: got %v", name, size, err)
			}
		}
		if _, err := find(t, name, archive(t, name, under("a", "b"))); err == nil || !strings.Contains(err.Error(), "both a/ and b/") {
			t.Errorf("%s with two databases: got %v", name, err)
		}
		if _, err := find(t, name, archive(t, name, under())); !errors.Is(err, ErrNone) {
			t.Errorf("%s with no database: got %v", name, err)
		}
	}
}

func TestOversizedMemberIsNotRead(t *testing.T) {
	var b bytes.Buffer
	if err := tar.NewWriter(&b).WriteHeader(&tar.Header{Name: "data.noun", Size: maxKept + 1}); err != nil {
		t.Fatal(err)
	}
	if _, err := find(t, "a.tar", b.Bytes()); err == nil || !strings.Contains(err.Error(), "more than 256 MB") {
		t.Errorf("got %v", err)
	}
}

func TestFolders(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, under("dict")); err != nil {
		t.Fatal(err)
	}
	if _, err := Find(dir); err != nil {
		t.Errorf("the parent of dict: %v", err)
	}
	if err := os.Remove(filepath.Join(dir, "dict", "index.adv")); err != nil {
		t.Fatal(err)
	}
	if _, err := Find(dir); err == nil || !strings.Contains(err.Error(), "has no index.adv") {
		t.Errorf("got %v", err)
	}
}
