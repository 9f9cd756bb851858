package sinica

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Tags is CKIP's simplified tag set, without the tags of punctuation. Nv is a
// verb used as a noun. Stored files depend on the order.
var Tags = []string{
	"A", "Caa", "Cab", "Cba", "Cbb", "D", "Da", "DE", "Dfa", "Dfb", "Di", "Dk", "DM", "FW", "I",
	"Na", "Nb", "Nc", "Ncd", "Nd", "Nep", "Neqa", "Neqb", "Nes", "Neu", "Nf", "Ng", "Nh", "Nv", "P", "SHI", "T",
	"V_2", "VA", "VAC", "VB", "VC", "VCL", "VD", "VE", "VF", "VG", "VH", "VHC", "VI", "VJ", "VK", "VL",
}

var fineTag = pattern(`^(?:(?:N[abcdfh]|D[abcdghj]|Cb[abc]|T)[a-i]{0,3}|(?:V[A-L]|P|Nv|DE)\d+)$`)

// Simplify reduces a fine CKIP tag (Nab, VC31[+NEG]) to its simplified one (Na,
// VC). It returns any other tag as it is, and false.
func Simplify(fine string) (tag string, isCKIP bool) {
	tag, _, _ = strings.Cut(fine, "[")
	if slices.Contains(Tags, tag) || IsMark(tag) {
		return tag, true
	}
	switch tag { // those that are not an extension of their simplified tag
	case "Cbab":
		return "Cba", true
	case "Cbaa", "Cbca", "Cbcb":
		return "Cbb", true
	case "Dab":
		return "D", true
	case "VA2":
		return "VAC", true
	case "VC1":
		return "VCL", true
	case "VH16", "VH22":
		return "VHC", true
	case "V_11", "V_12":
		return "SHI", true
	case "Str":
		return "DE", true
	}
	if fineTag().MatchString(tag) {
		for ; tag != ""; tag = tag[:len(tag)-1] {
			if slices.Contains(Tags, tag) {
				return tag, true
			}
		}
	}
	return fine, false
}

// IsMark reports whether tag is one of those for punctuation.
func IsMark(tag string) bool { return strings.HasSuffix(tag, "CATEGORY") }

// MarkTag returns the tag of a punctuation mark, and FW for any other symbol.
func MarkTag(mark string) string {
	r, _ := utf8.DecodeRuneInString(mark)
	switch r {
	case '，', ',', '﹐':
		return "COMMACATEGORY"
	case '。', '｡', '.', '．', '﹒':
		if utf8.RuneCountInString(mark) > 1 {
			return "ETCCATEGORY"
		}
		return "PERIODCATEGORY"
	case '、', '､', '﹑':
		return "PAUSECATEGORY"
	case '？', '?', '﹖':
		return "QUESTIONCATEGORY"
	case '！', '!', '﹗':
		return "EXCLAMATIONCATEGORY"
	case '：', ':', '﹕', '︰':
		return "COLONCATEGORY"
	case '；', ';', '﹔':
		return "SEMICOLONCATEGORY"
	case '…', '⋯':
		return "ETCCATEGORY"
	case '·', '‧', '•', '・':
		return "DOTCATEGORY"
	case '─', '～', '~':
		return "DASHCATEGORY"
	case '"', '\'', '＂', '＇':
		return "PARENTHESISCATEGORY"
	}
	switch {
	case unicode.Is(unicode.Pd, r):
		return "DASHCATEGORY"
	case unicode.In(r, unicode.Ps, unicode.Pe, unicode.Pi, unicode.Pf):
		return "PARENTHESISCATEGORY"
	}
	return "FW"
}
