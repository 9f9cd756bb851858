package catalogue

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"testing"
	"testing/fstest"

	"github.com/ulikunitz/xz"

	"yuyi/internal/fault"
)

func TestDownloadLMF(t *testing.T) {
	files, dir := mirror(t), t.TempDir()
	content, err := os.ReadFile("../lmf/testdata/base.xml")
	if err != nil {
		t.Fatal(err)
	}
	content = bytes.ReplaceAll(bytes.ReplaceAll(content, []byte("pond"), []byte("oewn")), []byte("damm"), []byte("omw-sv"))
	var plain, archive bytes.Buffer
	gz := gzip.NewWriter(&plain)
	_, wrote := gz.Write(content)
	compressed, err := xz.NewWriter(&archive)
	members := tar.NewWriter(compressed)
	if err := errors.Join(wrote, gz.Close(), err, members.AddFS(fstest.MapFS{"omw-sv/omw-sv.xml": {Data: content}}), members.Close(), compressed.Close()); err != nil {
		t.Fatal(err)
	}
	for id, c := range map[string]struct {
		file   string
		data   []byte
		senses int
	}{OEWN: {"english-wordnet-2025-plus.xml.gz", plain.Bytes(), 5}, "omw-sv": {"omw-sv-2.0.tar.xz", archive.Bytes(), 1}} {
		e, _ := Lookup(id)
		// With no checksum, a bad download must not stay in the cache.
		files[c.file] = &fstest.MapFile{Data: c.data[:len(c.data)/2]}
		if _, err := e.Get(t.Context(), dir); fault.KindOf(err) != fault.Invalid {
			t.Errorf("%s, cut short: got %v", id, err)
		}
		files[c.file].Data = c.data
		if lex, err := e.Get(t.Context(), dir); err != nil || lex.Info.ID != id || lex.Info.Lang != e.Lang || len(lex.Senses) != c.senses {
			t.Errorf("%s: got %+v, %v", id, lex, err)
		}
	}
}
