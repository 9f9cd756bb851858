package sinica

import "strings"

// UPOS returns the universal tag that is nearest to a CKIP tag. The two
// standards cut the classes differently, so this is approximate.
func UPOS(tag string) string {
	if IsMark(tag) {
		return "PUNCT"
	}
	// A longer prefix comes before a shorter one.
	for _, class := range [][2]string{
		{"Nb", "PROPN"}, {"Nh", "PRON"}, {"Neu", "NUM"}, {"Ne", "DET"}, {"Ng", "ADP"}, {"N", "NOUN"},
		{"VHC", "VERB"}, {"VH", "ADJ"}, {"V", "VERB"}, {"SHI", "AUX"}, {"A", "ADJ"},
		{"DE", "PART"}, {"DM", "NUM"}, {"Di", "AUX"}, {"D", "ADV"}, {"P", "ADP"},
		{"Ca", "CCONJ"}, {"C", "SCONJ"}, {"T", "PART"}, {"I", "INTJ"},
	} {
		if strings.HasPrefix(tag, class[0]) {
			return class[1]
		}
	}
	return "X"
}
