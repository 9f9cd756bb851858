package english

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// abbreviation says what a period after a word may mean.
type abbreviation uint8

const (
	notAbbreviated abbreviation = iota
	leading                     // something always follows: Mr., e.g.
	trailing                    // it may also end the sentence: Inc., U.S., J.
	numbering                   // an ordinary word, unless a number follows: No. 5
)

func abbreviationOf(word string) abbreviation {
	if len(word) > 12 {
		return notAbbreviated
	}
	first, size := utf8.DecodeRuneInString(word)
	capital := unicode.IsUpper(first)
	switch strings.ToLower(word) {
	case "mr", "mrs", "messrs", "mme", "mlle", "prof", "capt", "lt", "sgt", "cpl", "cmdr", "supt", "pvt",
		"e.g", "i.e", "cf", "viz", "vs", "approx", "esp", "incl":
		return leading
	case "ms", "gen", "gov", "sen", "rep", "rev", "hon", "col", "maj", "adm", "pres", "mt", "fr":
		if capital && word != strings.ToUpper(word) {
			return leading
		}
	case "dr", "drs", "st", "sts", "jr", "sr", "esq", "inc", "corp", "ltd", "co", "bros", "dept", "univ", "assn", "govt",
		"ave", "blvd", "rd", "ft", "etc", "al", "ibid", "ph.d", "lb", "lbs", "oz", "hr", "hrs", "yr", "yrs", "sq", "tbsp", "tsp",
		"feb", "apr", "jul", "aug", "sep", "sept", "oct", "nov", "dec", "tue", "tues", "thu", "thurs", "fri",
		"calif", "fla", "conn", "mich", "minn", "tenn", "ariz", "colo", "okla", "eds", "pp", "ps", "v":
		return trailing
	case "no", "nos", "fig", "figs", "eq", "vol", "ch", "chap", "sec", "art", "p", "ext", "tel", "ca", "c", "est",
		"jan", "mar", "jun", "mon", "wed", "sat", "sun", "ed", "op", "ref", "apt", "min", "max", "ex":
		if size < len(word) || !capital {
			return numbering
		}
	}
	if capital && size == len(word) || isDotted(word) {
		return trailing
	}
	return notAbbreviated
}

// isDotted reports whether word is letters between periods, as U.S and a.m are.
func isDotted(word string) bool {
	for i := range len(word) {
		if i%2 == 0 && !isLetter(word[i]) || i%2 == 1 && word[i] != '.' {
			return false
		}
	}
	return len(word) >= 3 && len(word)%2 == 1
}

// PeriodEnds reports whether a period ends a sentence. Before is the sentence
// up to the period, and after is the text from the next word on.
func PeriodEnds(before, after string) bool {
	word := before[len(strings.TrimRightFunc(before, func(r rune) bool { return r == '.' || isWordRune(r) || isApostrophe(r) })):]
	word = strings.TrimLeftFunc(word, isApostrophe)
	after = strings.TrimLeft(after, "\"'“‘([")
	switch abbreviationOf(word) {
	case leading:
		return false
	case trailing:
		return opensSentence(after)
	case numbering:
		return after == "" || !isDigit(after[0])
	}
	isItemNumber := word == before && len(word) <= 8 && strings.Trim(word, "0123456789.") == "" && len(word) != 4
	return !isItemNumber
}

// opensSentence reports whether s begins with a word that has a capital only
// at the start of a sentence.
func opensSentence(s string) bool {
	n := 0
	for n < len(s) && n < 16 && isLetter(s[n]) {
		n++
	}
	if n == 0 || s[0] > 'Z' || n == 1 && strings.HasPrefix(s[1:], ".") {
		return false
	}
	switch strings.ToLower(s[:n]) {
	case "the", "a", "an", "this", "that", "these", "those", "there", "here", "some", "many", "most", "all", "each", "both", "one", "no",
		"i", "you", "he", "she", "it", "we", "they", "my", "your", "his", "her", "its", "our", "their",
		"everyone", "everything", "nobody", "nothing", "someone", "such", "other", "another",
		"and", "but", "or", "so", "yet", "then", "now", "however", "also", "thus", "therefore", "meanwhile", "still", "later", "today",
		"if", "when", "while", "although", "because", "since", "after", "before", "as", "in", "on", "at", "for", "by", "with", "from", "to",
		"what", "who", "why", "how", "where", "which", "is", "are", "was", "were", "do", "does", "did", "can", "could", "would",
		"please", "thanks", "thank", "let", "not", "yes", "mr", "mrs":
		return true
	}
	return false
}
