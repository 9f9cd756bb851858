package internal

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The layers of docs/architecture.md, lowest first, by top folder.
var layers = [][]string{
	{"text", "fault", "bitset", "draw", "matmul", "pack", "table", "plot", "metric", "progress", "parallel", "cluster", "shelf", "shard", "sqlite"},
	{"wordnet", "graph", "corpus", "vector", "hub", "download"},
	{"device", "subword", "transformer", "lm", "ngram", "chat", "train", "perceptron", "embed"},
	{"segment", "sense", "record", "gold", "ingest", "retrieve", "probe", "classify", "inject", "icl"},
	{"assist"},
	{"ops", "workbench"},
	{"figure", "cli", "httpapi", "mcp", "web", "fuzz"},
}

func layerOf(path string) int {
	top, _, _ := strings.Cut(filepath.ToSlash(path), "/")
	return slices.IndexFunc(layers, func(row []string) bool { return slices.Contains(row, top) })
}

// The compiler refuses cycles within a layer.
func TestPackagesImportOnlyFromTheirLayerOrBelow(t *testing.T) {
	imports := 0
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || filepath.Dir(path) == "." {
			return err
		}
		if layerOf(path) < 0 {
			t.Errorf("%s is in no layer; add its package to this test and to docs/architecture.md", path)
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			if imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "yuyi/internal/"); ours {
				if imports++; layerOf(imported) > layerOf(path) {
					t.Errorf("%s imports %s, from a layer above its own", path, imported)
				}
			}
		}
		return nil
	})
	if err != nil || imports == 0 {
		t.Fatalf("checked %d imports: %v", imports, err)
	}
}
