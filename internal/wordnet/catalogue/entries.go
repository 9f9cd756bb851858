package catalogue

import (
	_ "embed"
	"os"
	"path/filepath"
	"strings"

	"yuyi/internal/download"
	"yuyi/internal/text"
	"yuyi/internal/wordnet/cwn"
)

// The ids in the catalogue.
const (
	PWN30 = "pwn30"
	CWN   = "cwn"
)

// Lookup finds the entry with an id.
func Lookup(id string) (Entry, bool) {
	switch id {
	case PWN30:
		return princeton(), true
	case CWN:
		return chinese(), true
	}
	return release(id)
}

func princeton() Entry {
	return Entry{
		ID: PWN30, Lang: text.English, home: "https://wordnetcode.princeton.edu/3.0/",
		files: []download.Request{{
			URL: "https://wordnetcode.princeton.edu/3.0/WordNet-3.0.tar.gz", Label: "WordNet 3.0",
			Size: 11_537_239, SHA256: "640db279c949a88f61f851dd54ebbb22d003f8b90b85267042ef85a3781d3a52",
		}},
		places: princetonPlaces(), version: "3.0", senses: 206_941, synsets: 117_659,
	}
}

// princetonPlaces lists where WordNet's own programs, NLTK and Debian keep it.
// Debian's comes last, because its offsets are not Princeton's.
func princetonPlaces() []string {
	if list := os.Getenv("YUYI_WORDNET_PATH"); list != "" {
		return filepath.SplitList(list)
	}
	nltk := filepath.SplitList(os.Getenv("NLTK_DATA"))
	home, _ := os.UserHomeDir()
	for _, root := range []string{home, os.Getenv("APPDATA"), os.Getenv("VIRTUAL_ENV"), os.Getenv("CONDA_PREFIX"), "/usr", "/usr/local"} {
		if root != "" {
			nltk = append(nltk, filepath.Join(root, "nltk_data"), filepath.Join(root, "share", "nltk_data"), filepath.Join(root, "lib", "nltk_data"))
		}
	}
	places := []string{os.Getenv("WNSEARCHDIR"), os.Getenv("WNHOME")}
	for _, dir := range nltk {
		places = append(places, filepath.Join(dir, "corpora", "wordnet"), filepath.Join(dir, "corpora", "wordnet.zip"))
	}
	return append(places, "/usr/local/WordNet-3.0", "/usr/share/wordnet")
}

// cwnSums is sha256sum's output for the export's files at the commit below.
//
//go:embed cwn.sha256
var cwnSums string

func chinese() Entry {
	const (
		export = "https://raw.githubusercontent.com/lopentu/CwnWeb/ffa10e85de7fd8277932c6838cb5e4c8367aa896/cwn_web/"
		counts = "https://raw.githubusercontent.com/lopentu/lopetools/57f21656f24831e6d0c8905c9d61e9136dbd7b00/data/senseid_to_metadata.json"
	)
	e := Entry{
		ID: CWN, Lang: text.Chinese, home: "https://github.com/lopentu/CwnWeb", terms: cwn.Terms,
		counts: download.Request{URL: counts, SHA256: "e36850b2dc0f9e3c56af261fd41886e69d11488a0c382ca5be1b5a7702d645f3"},
	}
	for line := range strings.Lines(cwnSums) {
		sum, name, _ := strings.Cut(strings.TrimSpace(line), "  ")
		e.files = append(e.files, download.Request{URL: export + name, SHA256: sum})
	}
	return e
}
