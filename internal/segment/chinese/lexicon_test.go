package chinese

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"unsafe"
)

func TestCacheIsRebuiltOrDoneWithout(t *testing.T) {
	_ = analyser(t, Options{})
	paths, _ := filepath.Glob(filepath.Join(cacheDir, "chinese", "*-none.yuyi"))
	if len(paths) != 1 {
		t.Fatalf("cached: %v", paths)
	}
	good, _ := os.ReadFile(paths[0])
	damaged := bytes.Clone(good)
	damaged[len(damaged)/2]++
	dir := t.TempDir()
	path := filepath.Join(dir, "chinese", filepath.Base(paths[0]))
	if err := os.CopyFS(dir, os.DirFS(cacheDir)); err != nil || os.WriteFile(path, damaged, 0o666) != nil {
		t.Fatal("cannot copy the cache", err)
	}
	// Nothing can be written under a file, even by root.
	for _, cache := range []string{dir, path} {
		if got := show(analyser(t, Options{CacheDir: cache}).Analyse("我們喜歡音樂"), lemma); got != "我們 喜歡 音樂" {
			t.Error(got)
		}
	}
	if rebuilt, _ := os.ReadFile(path); !bytes.Equal(rebuilt, good) {
		t.Error("the damaged lexicon was not replaced by an equal of the first")
	}
}

func TestStoredCharHasItsSize(t *testing.T) {
	if size := unsafe.Sizeof(char{}); size != 20 {
		t.Errorf("char takes %d bytes; change lexiconFormat's version", size)
	}
}
