package wordnet

import (
	"strings"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// POS is a coarse part of speech. The values are stored.
type POS uint8

// The parts of speech. Satellites are adjectives.
const (
	Noun POS = iota
	Verb
	Adjective
	Adverb
	Other
)

func (p POS) String() string {
	return [...]string{"noun", "verb", "adjective", "adverb", "other"}[min(p, Other)]
}

// UPOS is the Universal Dependencies tag of the class.
func (p POS) UPOS() string { return [...]string{"NOUN", "VERB", "ADJ", "ADV", "X"}[min(p, Other)] }

// POSSet is a set of parts of speech.
type POSSet uint8

// Has reports whether p is in the set.
func (s POSSet) Has(p POS) bool { return s&(1<<p) != 0 }

// With returns the set with p added.
func (s POSSet) With(p POS) POSSet { return s | 1<<p }

// POSOf returns the coarse class of a UPOS tag, or of a CKIP tag in its short
// form (Na, VC) or its long one (Nab, VC2). CKIP's stative verbs stay verbs,
// and its pronouns, classifiers, determiners and postpositions are Other.
func POSOf(tag string) POS {
	switch tag {
	case "NOUN", "PROPN", "N", "nom":
		return Noun
	case "AUX", "SHI":
		return Verb
	case "ADJ", "A":
		return Adjective
	case "ADV", "D":
		return Adverb
	}
	switch {
	case strings.HasPrefix(tag, "V"):
		return Verb
	case len(tag) < 2:
		return Other
	case tag[0] == 'N' && strings.IndexByte("abcdv", tag[1]) >= 0:
		return Noun
	case tag[0] == 'D' && 'a' <= tag[1] && tag[1] <= 'z': // not DE, DM or DET
		return Adverb
	}
	return Other
}

// Key is the form under which a lemma is looked up: lower case, with a space
// for "_", full-width Latin made narrow and accents composed. Stored files depend on it.
func Key(lemma string) string {
	// Folding allocates, and only these blocks have anything to fold.
	if strings.ContainsFunc(lemma, func(r rune) bool { return r == '\u3000' || 0xFF00 <= r && r <= 0xFFEF }) {
		lemma = width.Fold.String(lemma)
	}
	if strings.ContainsFunc(lemma, func(r rune) bool { return 0x300 <= r && r <= 0x36F }) {
		lemma = norm.NFC.String(lemma) // macOS and some PDFs write accents apart
	}
	return strings.ReplaceAll(strings.ToLower(lemma), "_", " ")
}
