package wordnet

import (
	"strconv"
	"strings"
)

// The interlingual index began by numbering the synsets of WordNet 3.0 in the
// order of its files. So that wordnet has ILIs although its files give none, and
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

// ILI returns a synset's id in the interlingual index, or "".
func (w *Wordnet) ILI(ref SynsetRef) (string, error) {
	synset, err := w.Synset(ref)
	if err != nil || synset.ILI != "" {
		return synset.ILI, err
	}
	if princeton, err := w.inPrincetonOrder(); !princeton {
		return "", err
	}
	last := len(princetonFiles) - 1
	for int(ref) < princetonFiles[last].firstRef {
		last--
	}
	return "i" + strconv.Itoa(princetonFiles[last].firstILI+int(ref)-princetonFiles[last].firstRef), nil
}

func (w *Wordnet) inPrincetonOrder() (bool, error) {
	if w.info.Version != "3.0" || w.info.Synsets != 117_659 {
		return false, nil
	}
	for _, file := range princetonFiles {
		if id, err := decode(w, w.synsets, uint32(file.firstRef), (*codec).string); err != nil || !strings.HasSuffix(id, file.firstID) {
			return false, err
		}
	}
	return true, nil
}

func (w *Wordnet) byILI(number int) (refs []SynsetRef, err error) {
	princeton, err := w.inPrincetonOrder()
	if err != nil {
		return nil, err
	}
	for _, file := range princetonFiles {
		if place := number - file.firstILI; princeton && 0 <= place && place < file.length {
			return []SynsetRef{SynsetRef(file.firstRef + place)}, nil
		}
	}
	ili := "i" + strconv.Itoa(number)
	for ref := range SynsetRef(w.info.Synsets) {
		if synset, err := w.Synset(ref); err != nil {
			return nil, err
		} else if synset.ILI == ili {
			refs = append(refs, ref)
		}
	}
	return refs, nil
}
