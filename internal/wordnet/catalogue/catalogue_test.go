package catalogue

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"yuyi/internal/download"
	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/wordnet/cwn"
)

type notices struct{ strings.Builder }

func (n *notices) Notice(message string)                          { n.WriteString(message + "\n") }
func (*notices) Start(string, int64, progress.Unit) progress.Task { return progress.Silent{} }

func (n *notices) want(t *testing.T, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(n.String(), part) {
			t.Errorf("no notice says %q:\n%s", part, n.String())
		}
	}
}

// mirror serves files locally, and hides this machine's own copies.
func mirror(t *testing.T) fstest.MapFS {
	files := fstest.MapFS{}
	server := httptest.NewServer(http.FileServerFS(files))
	t.Cleanup(server.Close)
	t.Setenv("YUYI_MIRROR", server.URL+"/")
	t.Setenv("YUYI_WORDNET_PATH", t.TempDir())
	return files
}

// pin puts miniature content on the mirror in place of a request's file.
func pin(t *testing.T, files fstest.MapFS, r *download.Request, fixture string) {
	content, err := os.ReadFile(fixture)
	if err != nil {
		t.Fatal(err)
	}
	files[path.Base(r.URL)] = &fstest.MapFile{Data: content}
	r.SHA256, r.Size = fmt.Sprintf("%x", sha256.Sum256(content)), 0
}

func zipped(t *testing.T) string {
	var b bytes.Buffer
	w, name := zip.NewWriter(&b), filepath.Join(t.TempDir(), "wordnet.zip")
	if err := errors.Join(w.AddFS(os.DirFS("../testdata/wndb")), w.Close(), os.WriteFile(name, b.Bytes(), 0o666)); err != nil {
		t.Fatal(err)
	}
	return name
}

func TestDownloadCWN(t *testing.T) {
	files, e, told := mirror(t), chinese(), &notices{}
	if len(e.files) != cwn.Files || path.Base(e.files[49].URL) != cwn.FileName(49) || len(e.files[49].SHA256) != 64 {
		t.Fatalf("the pinned files are %v", e.files)
	}
	e.files = e.files[:2]
	for i := range e.files {
		pin(t, files, &e.files[i], "../testdata/cwn/"+cwn.FileName(i))
	}
	pin(t, files, &e.counts, "../testdata/cwn/counts.json")
	lex, err := e.Get(progress.With(t.Context(), told), t.TempDir())
	if err != nil || len(lex.Senses) != 13 || lex.Senses[0].Count != 80 {
		t.Fatalf("got %+v, %v", lex, err)
	}
	told.want(t, cwn.Terms, "5 of 7 rows matched")
}

func TestDownloadArchive(t *testing.T) {
	files, e := mirror(t), princeton()
	_, err := e.Get(t.Context(), t.TempDir())
	if fault.KindOf(err) != fault.Unavailable || !strings.Contains(err.Error(), "yuyi wordnet add PATH --id pwn30") {
		t.Errorf("absent from the mirror: got %v", err)
	}
	files["WordNet-3.0.tar.gz"] = &fstest.MapFile{Data: []byte("something else")}
	if _, err := e.Get(t.Context(), t.TempDir()); fault.KindOf(err) != fault.Damaged {
		t.Errorf("other content: got %v", err)
	}
	e.files[0].URL = "wordnet.zip"
	pin(t, files, &e.files[0], zipped(t))
	if lex, err := e.Get(t.Context(), t.TempDir()); err != nil || len(lex.Senses) != 31 {
		t.Errorf("got %v", err)
	}
}

func TestInstalledCopy(t *testing.T) {
	broken, copied := t.TempDir(), zipped(t)
	if err := os.WriteFile(filepath.Join(broken, "data.noun"), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	t.Setenv("YUYI_MIRROR", "off")
	t.Setenv("YUYI_WORDNET_PATH", strings.Join([]string{"absent", t.TempDir(), broken, copied}, string(filepath.ListSeparator)))
	e, told := princeton(), &notices{}
	ctx := progress.With(t.Context(), told)
	if lex, err := e.Installed(ctx); lex != nil || err != nil {
		t.Fatalf("the miniature passed for WordNet 3.0 (%v)", err)
	}
	e.version, e.senses, e.synsets = "", 31, 24
	if lex, err := e.Get(ctx, t.TempDir()); err != nil || len(lex.Senses) != 31 {
		t.Fatal(err)
	}
	told.want(t, "has no data.verb", "which is not pwn30", "taking pwn30 from "+copied)
}

func TestPlaces(t *testing.T) {
	t.Setenv("YUYI_WORDNET_PATH", "")
	t.Setenv("WNSEARCHDIR", "search")
	t.Setenv("WNHOME", "home")
	t.Setenv("NLTK_DATA", "nltk")
	places := princetonPlaces()
	want := []string{"search", "home", filepath.Join("nltk", "corpora", "wordnet"), filepath.Join("nltk", "corpora", "wordnet.zip")}
	if !slices.Equal(places[:4], want) || places[len(places)-1] != "/usr/share/wordnet" {
		t.Errorf("got %v", places)
	}
}
