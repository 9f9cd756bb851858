package semcor

import (
	"cmp"
	"strings"
)

// SemCor gives marks no tag.
var pennMarks = map[string]string{
	",": ",", ".": ".", "?": ".", "!": ".", ";": ":", ":": ":", "-": ":", "$": "$", "&": "CC", "*": "NFP",
	"``": "``", "`": "``", "''": "''", "'": "''", "(": "-LRB-", "[": "-LRB-", ")": "-RRB-", "]": "-RRB-",
}

var uposOfPenn = map[string]string{
	"NN": "NOUN", "NNS": "NOUN", "NNP": "PROPN", "NNPS": "PROPN", "NP": "PROPN", "NPS": "PROPN",
	"VB": "VERB", "VBD": "VERB", "VBG": "VERB", "VBN": "VERB", "VBP": "VERB", "VBZ": "VERB", "MD": "AUX",
	"JJ": "ADJ", "JJR": "ADJ", "JJS": "ADJ", "RB": "ADV", "RBR": "ADV", "RBS": "ADV", "WRB": "ADV",
	"PRP": "PRON", "PRP$": "PRON", "PP": "PRON", "WP": "PRON", "WP$": "PRON", "WDT": "PRON", "EX": "PRON",
	"DT": "DET", "PDT": "DET", "IN": "ADP", "RP": "ADP", "TO": "ADP", "CC": "CCONJ", "CD": "NUM",
	"POS": "PART", "UH": "INTJ", "SYM": "SYM", "$": "SYM",
	",": "PUNCT", ".": "PUNCT", ":": "PUNCT", "``": "PUNCT", "''": "PUNCT", "-LRB-": "PUNCT", "-RRB-": "PUNCT", "NFP": "PUNCT",
}

// uposOfKey is the class that a sense key names, or "" if it is not a key.
func uposOfKey(key string) string {
	_, sense, _ := strings.Cut(key, "%")
	class, _, _ := strings.Cut(sense, ":")
	return uposOfClass[class]
}

var uposOfClass = map[string]string{"1": "NOUN", "2": "VERB", "3": "ADJ", "4": "ADV", "5": "ADJ"}

// setUPOS converts Penn tags, so far as a word and its neighbour decide.
// It leaves "before" an ADP and "this" a DET, whatever follows them.
func setUPOS(s Sentence) {
	for i := range s.Tokens {
		t := &s.Tokens[i]
		t.POS = cmp.Or(uposOfPenn[t.Tag], "X")
		switch {
		case t.Placeholder:
			t.POS = "PROPN"
		case len(t.Senses) > 0:
			t.POS = cmp.Or(uposOfKey(t.Senses[0]), t.POS)
		case t.Tag == "TO" && i+1 < len(s.Tokens) && strings.HasPrefix(s.Tokens[i+1].Tag, "VB"):
			t.POS = "PART"
		default:
			t.POS = refine(t.POS, t.Of(s.Text))
		}
	}
}

// refine tells apart, among words without a sense, what older tag sets do not.
func refine(upos, form string) string {
	switch strings.ToLower(form) {
	case "not", "n't":
		return "PART"
	case "be", "am", "is", "are", "was", "were", "been", "being", "'s", "'m", "'re", "'ve", "'d", "'ll",
		"have", "has", "had", "having", "do", "does", "did",
		"can", "ca", "could", "may", "might", "must", "shall", "should", "will", "wo", "would":
		if upos == "VERB" {
			return "AUX"
		}
	case "that", "if", "whether", "because", "although", "though", "while", "unless", "whereas":
		if upos == "ADP" {
			return "SCONJ"
		}
	}
	return upos
}
