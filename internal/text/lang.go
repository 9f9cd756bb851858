package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Lang is a language's ISO 639-1 code. The zero value is "not known".
type Lang string

// The languages that yuyi analyses.
const (
	English Lang = "en"
	Chinese Lang = "zh"
)

// Analysed reports whether yuyi can find the language's words.
func (l Lang) Analysed() bool { return l == English || l == Chinese }

// Name is the language's name in English, for messages.
func (l Lang) Name() string {
	switch l {
	case English:
		return "English"
	case Chinese:
		return "Chinese"
	}
	return string(l)
}

// IsHan reports whether r is a Chinese character.
func IsHan(r rune) bool {
	return 0x4E00 <= r && r <= 0x9FFF || r >= 0x2E80 && unicode.Is(unicode.Han, r)
}

// IsWide reports whether r is written with no space between it and its like: a
// Chinese character, kana, zhuyin, or a mark or full-width form that goes with them.
func IsWide(r rune) bool {
	return IsHan(r) || 0x3000 <= r && r <= 0x312F || 0xFE30 <= r && r <= 0xFE6F || 0xFF00 <= r && r <= 0xFFEF
}

// LangOf tells a text's language from its script, or returns "" if it has
// neither Chinese characters nor Latin letters. It weighs characters against
// Latin words, and a tie is Chinese: Chinese borrows English words far more
// often than the reverse.
func LangOf(s string) Lang {
	han, latinWords, inWord := 0, 0, false
	for _, r := range s {
		latin := 'a' <= r|0x20 && r|0x20 <= 'z'
		if r >= utf8.RuneSelf {
			if IsHan(r) {
				han++
			} else {
				latin = unicode.Is(unicode.Latin, r)
			}
		}
		if latin && !inWord {
			latinWords++
		}
		inWord = latin
	}
	switch {
	case han == 0 && latinWords == 0:
		return ""
	case han >= latinWords:
		return Chinese
	}
	return English
}

// IsDigits reports whether s is a whole number in ASCII digits.
func IsDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }
