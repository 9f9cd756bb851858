package english

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"yuyi/internal/text"
)

// Tokens cuts a sentence as the English Web Treebank does. Every character but
// white space is in exactly one token. A run of Chinese characters is one token.
func Tokens(s string) []text.Span {
	spans := make([]text.Span, 0, len(s)/4+1)
	for at := 0; at < len(s); {
		r, size := utf8.DecodeRuneInString(s[at:])
		if isSpace(r) {
			at += size
			continue
		}
		n := addressLength(s[at:])
		switch {
		case n > 0:
		case text.IsHan(r):
			n = len(s) - at - len(strings.TrimLeftFunc(s[at:], func(r rune) bool { return text.IsHan(r) || unicode.IsMark(r) }))
		case isWordRune(r) || prefixesWord(s, at):
			n = size + wordLength(s[at:], size)
			spans = appendWord(spans, s, text.Span{Start: at, End: at + n})
			at += n
			continue
		default:
			n = markLength(s[at:])
		}
		spans = append(spans, text.Span{Start: at, End: at + n})
		at += n
	}
	return spans
}

func isLetter(b byte) bool     { return 'a' <= b|0x20 && b|0x20 <= 'z' }
func isDigit(b byte) bool      { return '0' <= b && b <= '9' }
func isApostrophe(r rune) bool { return r == '\'' || r == '’' }
func isHyphen(r rune) bool     { return r == '-' || r == '‐' || r == '‑' }

func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\u200B' || r == '\uFEFF' }

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		return isLetter(byte(r)) || isDigit(byte(r))
	}
	// The soft hyphen and the joiners stand inside words. U+2139 is both a letter and an emoji.
	return (unicode.In(r, unicode.L, unicode.M, unicode.N) || r == '\u00AD' || r == '\u200C' || r == '\u200D') && !text.IsHan(r) && r != 'ℹ'
}

func startsWord(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return isWordRune(r) && !unicode.IsMark(r)
}

// prefixesWord reports whether the mark at s[at] belongs to the word after it:
// #tag, @name, .5, '90s, 'em, and the 's of "U.S.'s".
func prefixesWord(s string, at int) bool {
	r, size := utf8.DecodeRuneInString(s[at:])
	rest := s[at+size:]
	switch {
	case rest == "":
		return false
	case r == '#' || r == '@':
		return isLetter(rest[0])
	case r == '.':
		return isDigit(rest[0]) && (at == 0 || s[at-1] == ' ' || s[at-1] == '$')
	case isApostrophe(r):
		n := 0
		for n < len(rest) && n < 4 && (isLetter(rest[n]) || isDigit(rest[n])) {
			n++
		}
		word := strings.ToLower(rest[:n])
		next, _ := utf8.DecodeRuneInString(rest[n:])
		decade := n == 3 && isDigit(word[0]) && word[1:] == "0s"
		return !isWordRune(next) && !isApostrophe(next) && next != '.' && (isClitic(word) || word == "em") || decade
	}
	return false
}

func isClitic(s string) bool {
	return s == "s" || s == "m" || s == "d" || s == "re" || s == "ve" || s == "ll"
}

// addressLength measures the URL or e-mail address that begins s, if any.
func addressLength(s string) int {
	const longestName = 64
	n := 0
	for n < len(s) && n < longestName && (isLetter(s[n]) || isDigit(s[n]) || n > 0 && (s[n] == '.' || s[n] == '_' || s[n] == '-' || s[n] == '+')) {
		n++
	}
	name, rest := s[:n], s[n:]
	switch {
	case n == 0 || n < 5 && (rest == "" || rest[0] == ' '):
		return 0
	case len(rest) > 1 && rest[0] == '@' && startsWord(rest[1:]):
		host := strings.TrimLeftFunc(rest[1:], func(r rune) bool { return isWordRune(r) || r == '.' || r == '-' })
		return len(strings.TrimRight(s[:len(s)-len(host)], ".-"))
	case strings.HasPrefix(rest, "://") && !strings.Contains(name, "."), n > 4 && name[3] == '.' && strings.EqualFold(name[:3], "www"),
		strings.HasPrefix(rest, "/") && hasDomainEnding(name):
		return urlLength(s)
	}
	return 0
}

func hasDomainEnding(name string) bool {
	dot := strings.LastIndexByte(name, '.')
	switch strings.ToLower(name[dot+1:]) {
	case "com", "org", "net", "edu", "gov", "io", "co", "ly", "uk", "tw":
		return dot > 0
	}
	return false
}

func urlLength(s string) int {
	depth, end := 0, 0
	for i, r := range s {
		switch r {
		case '(', '[':
			depth++
			continue
		case ')', ']':
			depth--
		}
		if depth < 0 || r <= ' ' || r == '"' || r == '<' || r == '>' || r >= utf8.RuneSelf && !isWordRune(r) {
			break
		}
		if !strings.ContainsRune(".,;:!?'", r) {
			end = i + utf8.RuneLen(r)
		}
	}
	return end
}

// wordLength measures the rest of a word, of which s[:from] is known.
func wordLength(s string, from int) int {
	n := from
	for n < len(s) {
		if isLetter(s[n]) {
			n++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[n:])
		if r == ' ' || !isWordRune(r) && !joins(s[:n], r, s[n+size:]) {
			break
		}
		n += size
	}
	return n - from
}

// joins reports whether a mark that comes after word belongs to it.
func joins(word string, mark rune, rest string) bool {
	if !startsWord(rest) {
		return mark == '.' && keepsPeriod(word, rest) || mark == '/' && word == "w"
	}
	digits := isDigit(word[len(word)-1]) && isDigit(rest[0])
	switch {
	case mark == '.':
		// Not "end.Next", where a space was left out.
		runOn := len(word) > 1 && word[len(word)-1] >= 'a' && len(rest) > 1 && 'A' <= rest[0] && rest[0] <= 'Z' && (rest[1] >= 'a' || rest[1] == ' ')
		return !runOn
	case mark == ',':
		return digits && leadingDigits(rest) == 3
	case mark == ':':
		return digits
	case mark == '/':
		return digits || len(word) == 1 && isLetter(word[0]) && !startsWord(rest[1:])
	case mark == '&':
		return len(word) <= 2 && word[0] <= 'Z' && rest[0] <= 'Z'
	case isHyphen(mark):
		return digits && isDigit(word[0]) && isCode(word, rest) || isPrefix(word) && !isDigit(rest[0])
	}
	return mark == '_' || isApostrophe(mark)
}

func leadingDigits(s string) int {
	n := 0
	for n < len(s) && isDigit(s[n]) {
		n++
	}
	return n
}

// isCode tells a telephone number or a date such as 2024-01-31 from a range.
func isCode(word, rest string) bool {
	n := leadingDigits(rest)
	third := len(rest) > n+1 && rest[n] == '-' && isDigit(rest[n+1])
	return third || strings.Contains(word, "-") || len(word) <= 3 && n == 4
}

// isPrefix lists what the treebank keeps with its hyphen.
func isPrefix(word string) bool {
	if len(word) > 7 {
		return false
	}
	switch strings.ToLower(word) {
	case "e", "x", "anti", "bi", "co", "counter", "de", "ex", "extra", "inter", "intra", "macro", "micro", "mid", "mini", "mis", "multi", "neo",
		"non", "over", "pan", "post", "pre", "pro", "pseudo", "quasi", "re", "semi", "sub", "super", "trans", "tri", "ultra", "un", "vice":
		return true
	}
	return false
}

func keepsPeriod(word, rest string) bool {
	kind := abbreviationOf(word)
	if kind == notAbbreviated || strings.HasPrefix(rest, "..") {
		return false
	}
	rest = strings.TrimLeft(rest, " \"'”’)]")
	if kind == numbering {
		return rest != "" && isDigit(rest[0])
	}
	return rest != "" || isDotted(word)
}

// appendWord cuts off clitics and units: do|n't, can|not, 5|km.
func appendWord(spans []text.Span, s string, word text.Span) []text.Span {
	const mostClitics = 3
	var ends [mostClitics]int
	n := 0
	for ; n < mostClitics; n++ {
		cut := lastCut(word.Of(s))
		if cut <= 0 {
			break
		}
		ends[n], word.End = word.End, word.Start+cut
	}
	spans = append(spans, word)
	for n--; n >= 0; n-- {
		word = text.Span{Start: word.End, End: ends[n]}
		spans = append(spans, word)
	}
	return spans
}

// lastCut is where the last part of a word begins, or 0 if it has one part.
func lastCut(word string) int {
	if isDigit(word[0]) {
		unit := strings.TrimLeft(word, "0123456789.,:")
		switch strings.ToLower(unit) {
		case "am", "pm", "a.m.", "p.m.", "k", "m", "km", "cm", "mm", "kg", "mg", "ml", "lb", "lbs", "oz", "ft", "mph",
			"gb", "mb", "min", "mins", "hr", "hrs", "yr", "yrs", "bn":
			return len(word) - len(unit)
		}
	}
	for i := len(word) - 2; i > 0 && i >= len(word)-5; i-- {
		if word[i] != '\'' && !strings.HasPrefix(word[i:], "’") {
			continue
		}
		end := strings.ToLower(strings.TrimLeftFunc(word[i:], isApostrophe))
		switch {
		case end == "t" && word[i-1]|0x20 == 'n':
			return i - 1
		case isClitic(end) && !isDigit(word[i-1]):
			return i
		}
	}
	return fusedCut(word)
}

// fusedCut cuts the contractions that are written with no apostrophe.
func fusedCut(word string) int {
	var buffer [8]byte
	if len(word) > len(buffer) || word == "IM" {
		return 0
	}
	for i := range len(word) {
		buffer[i] = word[i] | 0x20
	}
	switch string(buffer[:len(word)]) {
	case "cannot", "gonna", "wanna", "gotta", "outta":
		return 3
	case "dont", "doesnt", "didnt", "cant", "wont", "isnt", "arent", "wasnt", "werent", "hasnt", "havent", "hadnt",
		"couldnt", "wouldnt", "shouldnt", "aint", "ive", "youre", "theyre", "youve":
		return len(word) - 2
	case "im", "thats", "whats", "theres":
		return len(word) - 1
	}
	return 0
}

// markLength measures the punctuation, emoticon or emoji that begins s.
func markLength(s string) int {
	n := emoticonLength(s)
	switch {
	case n > 0:
	case strings.IndexByte(".!?", s[0]) >= 0:
		n = len(s) - len(strings.TrimLeft(s, ".!?"))
	case strings.IndexByte("-=*_+~$#<>/\\`'", s[0]) >= 0:
		n = len(s) - len(strings.TrimLeft(s, s[:1]))
	case s[0] < utf8.RuneSelf:
		n = 1
	}
	if n > 0 && (n == len(s) || s[n] < utf8.RuneSelf) {
		return n
	}
	n = max(n-1, 0)
	cluster, _, _, _ := uniseg.FirstGraphemeClusterInString(s[n:], -1)
	if space := strings.IndexFunc(cluster, isSpace); space > 0 { // a few Arabic signs cluster with whatever follows
		return n + space
	}
	return n + len(cluster)
}

func emoticonLength(s string) int {
	if strings.IndexByte(":;=<^", s[0]) < 0 {
		return 0
	}
	for _, face := range [...]string{":-)", ":-(", ";-)", ":-D", ":-P", ":'(", "^_^", ":)", ":(", ";)", ":D", ":P", ":p", "=)", "<3"} {
		if strings.HasPrefix(s, face) && !startsWord(s[len(face):]) {
			return len(face)
		}
	}
	return 0
}
