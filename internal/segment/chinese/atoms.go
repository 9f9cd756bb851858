package chinese

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"

	"yuyi/internal/text"
)

// kind is the class of an atom: a piece of text that is never cut.
type kind uint8

const (
	space   kind = iota
	han          // one Chinese character
	numeral      // one of 一二三 and the like
	digits       // a number, which may join characters: 1992年, 第3
	// The rest are tokens by themselves.
	percentage
	latin
	foreign // a URL, or a word in another script
	mark    // punctuation, a symbol, an emoji
)

func (k kind) joins() bool { return han <= k && k <= digits }

// nextAtom returns the kind and size of the atom that s begins with.
func nextAtom(s string) (k kind, size int) {
	r, size := utf8.DecodeRuneInString(s)
	switch {
	case isCommonHan(r) && !isNumeral(r):
		if len(s) == size || 0xE4 <= s[size] && s[size] <= 0xE9 { // the usual case: another character follows
			return han, size
		}
		k = han
	case r == '，' || r == '。' || r == '、':
		k = mark
	case isNumeral(r):
		k = numeral
		// A decimal point holds its neighbours together: 三．五.
		if dot, n := utf8.DecodeRuneInString(s[size:]); isDot(dot) {
			if next, m := utf8.DecodeRuneInString(s[size+n:]); isNumeral(next) {
				size += n + m
			}
		}
	case unicode.IsSpace(r):
		return space, size
	case text.IsHan(r):
		k = han
	case unicode.IsLetter(r) || unicode.IsDigit(r):
		if n := urlSize(s); n > 0 {
			return foreign, n
		}
		return alphanumeric(s)
	default:
		return mark, markSize(s, r)
	}
	return k, size + attachedSize(s[size:])
}

func isNumeral(r rune) bool {
	switch r {
	case '○', '〇', '零', '一', '二', '兩', '三', '四', '五', '六', '七', '八', '九', '十', '廿', '卅', '百', '千', '萬', '億', '兆':
		return true
	}
	return false
}

func isDot(r rune) bool { return r == '.' || r == '．' || r == '‧' || r == '·' || r == '﹒' }

// attachedSize measures the combining marks, variation selectors and joiners that s begins with.
func attachedSize(s string) int {
	for i, r := range s {
		if isCommonHan(r) || r < 0x300 || r == '，' || !unicode.IsMark(r) && r != '\u200D' && r != '\u200C' {
			return i
		}
	}
	return len(s)
}

// markSize measures one grapheme, or a run of dots or dashes.
func markSize(s string, r rune) int {
	if strings.ContainsRune("…⋯—─－-.．～", r) {
		size := len(s) - len(strings.TrimLeft(s, string(r)))
		return size + attachedSize(s[size:])
	}
	g := graphemes.FromString(s)
	g.Next()
	// A few rare marks join the next character, even if that is a space.
	return len(strings.TrimRightFunc(g.Value(), unicode.IsSpace))
}

// urlSize measures the URL that s begins with, if any. It ends at the first
// character outside ASCII, since Chinese text puts no space after it.
func urlSize(s string) int {
	for _, scheme := range [...]string{"http://", "https://", "ftp://", "www."} {
		if len(s) > len(scheme) && strings.EqualFold(s[:len(scheme)], scheme) {
			if end := strings.IndexFunc(s, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"<>`, r) }); end >= 0 {
				s = s[:end]
			}
			closers := ".,;:!?']"
			if !strings.Contains(s, "(") {
				closers += ")"
			}
			return len(strings.TrimRight(s, closers))
		}
	}
	return 0
}

func isAlphanumeric(r rune) bool {
	return !text.IsHan(r) && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

// alphanumeric measures a run of letters and digits, with what links them.
func alphanumeric(s string) (k kind, size int) {
	k = digits
	for {
		r, n := utf8.DecodeRuneInString(s[size:])
		if unicode.IsLetter(r) {
			script := foreign
			if r < utf8.RuneSelf || unicode.Is(unicode.Latin, r) {
				script = latin
			}
			if k != digits && k != script {
				return k, size
			}
			k = script
		}
		size += n
		size += attachedSize(s[size:])
		next, n := utf8.DecodeRuneInString(s[size:])
		switch {
		case isAlphanumeric(next):
		case links(r, next, s[size+n:]):
			size += n
		case k == digits && (next == '%' || next == '％' || next == '‰'):
			return percentage, size + n + attachedSize(s[size+n:])
		default:
			return k, size
		}
	}
}

// links reports whether a mark joins the character before it to the text after it.
func links(before, link rune, rest string) bool {
	after, _ := utf8.DecodeRuneInString(rest)
	switch {
	case !isAlphanumeric(after):
		return false
	case unicode.IsDigit(before) && unicode.IsDigit(after):
		if link == ',' { // 1,000 is one number and 1,2 is two
			head := rest[:min(len(rest), 4)]
			return len(head)-len(strings.TrimLeft(head, "0123456789")) == 3
		}
		return isDot(link) || link == ':' || link == '/'
	case after >= utf8.RuneSelf && !unicode.Is(unicode.Latin, after):
		return false
	}
	return link == '@' || link == '_' || unicode.IsLetter(before) && strings.ContainsRune("-'’.&", link)
}
