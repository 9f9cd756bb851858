package wordnet

import (
	"strconv"
	"strings"
)

// The interlingual index began by numbering the synsets of WordNet 3.0 in the
// order of its files. So that wordnet gets ILIs although its files give none, and
// in Debian's build too, whose offsets differ and whose order does not.
var princetonFiles = [...]struct {
	firstID          string
	firstRef, length int
	firstILI         int
}{
	{"00001740-n", 0, 82_115, 35_545},
	{"00001740-v", 82_115, 13_767, 21_778},
	{"00001740-a", 95_882, 18_156, 1},
	{"00001740-r", 114_038, 3_621, 18_157},
}

// ILINumber reads an id of the interlingual index, such as i46360.
func ILINumber(ili string) (int, bool) {
	digits, ok := strings.CutPrefix(ili, "i")
	n, err := strconv.ParseUint(digits, 10, 28)
	return int(n), ok && err == nil
}

// FillILIs gives the synsets their ILIs, if the lexicon is WordNet 3.0 in the order of its files.
func (l *Lexicon) FillILIs() {
	if l.Info.Version != "3.0" || len(l.Synsets) != 117_659 {
		return
	}
	for _, file := range princetonFiles {
		if !strings.HasSuffix(l.Synsets[file.firstRef].ID, file.firstID) {
			return
		}
	}
	for _, file := range princetonFiles {
		for i := range file.length {
			l.Synsets[file.firstRef+i].ILI = "i" + strconv.Itoa(file.firstILI+i)
		}
	}
}

func (w *Wordnet) byILI(number int) (refs []SynsetRef, err error) {
	ili := "i" + strconv.Itoa(number)
	// Its place in WordNet 3.0 is tried first, to spare a search.
	for _, file := range princetonFiles {
		if place := number - file.firstILI; 0 <= place && place < file.length && w.info.Synsets == 117_659 {
			ref := SynsetRef(file.firstRef + place)
			if synset, err := w.Synset(ref); err != nil || synset.ILI == ili {
				return []SynsetRef{ref}, err
			}
		}
	}
	for ref := range SynsetRef(w.info.Synsets) {
		if synset, err := w.Synset(ref); err != nil {
			return nil, err
		} else if synset.ILI == ili {
			refs = append(refs, ref)
		}
	}
	return refs, nil
}
