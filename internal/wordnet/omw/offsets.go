package omw

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"yuyi/internal/wordnet"
)

// address is a synset's offset. Satellites count as adjectives, as in OMW.
type address struct {
	offset int
	pos    wordnet.POS
}

func (a address) String() string { return fmt.Sprintf("%08d-%c", a.offset, "nvar"[a.pos]) }

// addressOf reads the end of an id such as omw-cmn-02084071-n.
func addressOf(id string) (address, bool) {
	m := offsetID.FindStringSubmatch(id[max(len(id)-len("-02084071-n"), 0):])
	if m == nil {
		return address{}, false
	}
	offset, _ := strconv.Atoi(m[1])
	return address{offset, wordnet.POS(strings.Index("nvar", strings.ReplaceAll(m[2], "s", "a")))}, true
}

// fromDebian gives Princeton's offset for one of Debian's build, whose
// corrections lengthen a few lines.
func fromDebian(a address) address {
	switch {
	case a.pos == wordnet.Verb && 613036 <= a.offset && a.offset < 2422967:
		a.offset -= 18
	case a.pos == wordnet.Adjective && a.offset >= 1681478:
		a.offset--
	}
	return a
}

// princetonSum is the fingerprint of the 117,659 offsets of Princeton's WordNet 3.0.
var princetonSum uint64 = 0xff737a18f9abdf91

func fingerprint(addresses []address) (sum uint64) {
	for _, a := range addresses {
		sum += xxh3.HashString(a.String())
	}
	return sum
}

// princetonOffsets returns each synset's offset in Princeton's own build of
// WordNet 3.0, or nil unless they are, all together, exactly that build's.
func princetonOffsets(synsets []wordnet.Synset) []address {
	addresses := make([]address, len(synsets))
	for i := range synsets {
		addresses[i], _ = addressOf(synsets[i].ID)
	}
	if fingerprint(addresses) == princetonSum {
		return addresses
	}
	for i := range addresses {
		addresses[i] = fromDebian(addresses[i])
	}
	if fingerprint(addresses) == princetonSum {
		return addresses
	}
	return nil
}
