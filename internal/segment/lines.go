package segment

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"yuyi/internal/text"
)

// LineEnds says what a single line end means. A blank line always ends a sentence.
type LineEnds string

// The readings of a line end.
const (
	Auto  LineEnds = "auto"  // a space in hard-wrapped English, and otherwise a break; also the zero value
	Break LineEnds = "break" // always the end of a sentence
	Join  LineEnds = "join"  // never the end of a sentence
)

const (
	// Prose is wrapped at a width in this range. Narrower text has to show
	// by its words that it runs on.
	narrowestWrap, widestWrap = 55, 160
	// judgedTogether is how many lines of a paragraph are held back to be judged.
	judgedTogether = 32
)

// wrapping judges whether the lines of a paragraph are hard-wrapped prose.
// One line end seldom tells, so each casts a vote.
type wrapping struct {
	width   int
	wrapped bool
}

// judge reads consecutive lines. The last verdict breaks a tie.
func (w wrapping) judge(lines []string) wrapping {
	next, votes, prose := wrapping{}, 0, false
	for _, line := range lines {
		if n := utf8.RuneCountInString(line); n <= widestWrap {
			next.width = max(next.width, n)
		}
		prose = prose || endsInStop(line) || strings.Contains(line, ". ")
	}
	for i, line := range lines[1:] {
		votes += next.vote(lines[i], line)
	}
	next.wrapped = votes > 0 && (prose || w.wrapped) || votes == 0 && w.wrapped
	return next
}

func (w wrapping) vote(line, next string) int {
	switch full := w.full(line, next); {
	case len(line) > 4*widestWrap || startsItem(next):
		return -1
	case endsInStop(line):
		if full && w.width >= narrowestWrap && !stopEnds(line, next) {
			return 1
		}
		return -1
	case dangles(line) && (full || startsLower(next)), full && startsLower(next):
		return 2
	case full && w.width >= narrowestWrap:
		return 1
	}
	return -1
}

// full reports whether the next line's first word would barely have fitted on line.
func (w wrapping) full(line, next string) bool {
	word, _, _ := strings.Cut(next, " ")
	n := utf8.RuneCountInString(line)
	return n <= widestWrap && 100*(n+1+len(word)) > 85*w.width
}

// joins reports whether a sentence may run on from line to next.
func (w wrapping) joins(line, next string) bool {
	if !w.wrapped || startsItem(next) || strings.HasPrefix(line, "#") || isChinese(line) || isChinese(next) {
		return false
	}
	return w.full(line, next) || !endsInStop(line) && (startsLower(next) || dangles(line))
}

func isChinese(line string) bool { return text.LangOf(line) == text.Chinese }

func endsInStop(line string) bool {
	r, _ := utf8.DecodeLastRuneInString(strings.TrimRight(line, closers))
	return isStop(r)
}

// stopEnds tells the stop that ends a line from the period of a "Mr.".
func stopEnds(line, next string) bool {
	last := line[strings.LastIndexByte(line, ' ')+1:]
	return sentenceEnd(last+" "+next) <= len(last)
}

func startsLower(line string) bool {
	r, _ := utf8.DecodeRuneInString(strings.TrimLeft(line, "\"'“‘("))
	return unicode.IsLower(r)
}

// startsItem reports whether a line begins with a bullet, a heading's mark or an item's number.
func startsItem(line string) bool {
	word, _, _ := strings.Cut(line, " ")
	mark := strings.TrimLeft(word, "0123456789")
	if digits := len(word) - len(mark); digits > 0 {
		return digits <= 2 && (mark == "." || mark == ")")
	}
	return word == "-" || word == "*" || word == "•" || strings.Trim(word, "#") == ""
}

// dangles reports whether a line ends in a word or mark that ends no heading or post.
func dangles(line string) bool {
	switch line[strings.LastIndexByte(line, ' ')+1:] {
	case "the", "a", "an", "of", "to", "in", "at", "by", "for", "from", "with", "and", "or", "but", "that", "as", "than", "his", "their", "its":
		return true
	}
	return strings.HasSuffix(line, ",") && len(line) >= narrowestWrap/2
}

// joint is what stands for a line end inside a sentence: nothing between Chinese characters.
func joint(line, next string) string {
	last, _ := utf8.DecodeLastRuneInString(line)
	first, _ := utf8.DecodeRuneInString(next)
	if text.IsWide(last) && text.IsWide(first) {
		return ""
	}
	return " "
}
