package cwn

import (
	"slices"
	"strings"
	"unicode/utf8"

	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// Examples cleans a word's examples, and turns marks such as <打> into targets.
func Examples(lemma string, raw []string) (examples []wordnet.Example) {
	// Some senses have all their examples as one list of characters.
	if len(raw) > 1 && !slices.ContainsFunc(raw, func(s string) bool { return utf8.RuneCountInString(s) > 1 }) {
		raw = strings.Split(strings.Join(raw, ""), "\n")
	}
	for _, marked := range raw {
		if e := unmark(lemma, Unwrap(marked)); e.Text != "" {
			examples = append(examples, e)
		}
	}
	return examples
}

// Unwrap removes the line ends of text that was wrapped, even in mid-word.
func Unwrap(s string) string {
	return strings.TrimSpace(strings.ReplaceAll(strings.ReplaceAll(s, "\r", ""), "\n", ""))
}

// unmark takes the marks out of "他<打>了電話". Other brackets stay, as in "P<0.05".
func unmark(lemma, marked string) (e wordnet.Example) {
	var plain strings.Builder
	for marked != "" {
		target, size := mark(lemma, marked)
		if size == 0 {
			plain.WriteByte(marked[0])
			marked = marked[1:]
			continue
		}
		word := strings.TrimSpace(target)
		start := plain.Len() + strings.Index(target, word)
		e.Targets = append(e.Targets, text.Span{Start: start, End: start + len(word)})
		plain.WriteString(target)
		marked = marked[size:]
	}
	e.Text = plain.String()
	return e
}

// mark returns the marked word that s begins with, and its size with the marks.
func mark(lemma, s string) (target string, size int) {
	if rest, ok := strings.CutPrefix(s, "<"); ok {
		if end := strings.IndexAny(rest, "<>"); end > 0 && rest[end] == '>' && strings.TrimSpace(rest[:end]) != "" {
			return rest[:end], end + len("<>")
		}
	}
	// The headword alone is also known by full-width marks, or by one of the two.
	for _, marks := range [...][2]string{{"＜", "＞"}, {"<", ""}, {"", ">"}} {
		rest, opens := strings.CutPrefix(s, marks[0])
		if rest, has := strings.CutPrefix(rest, lemma); opens && has && strings.HasPrefix(rest, marks[1]) {
			return lemma, len(marks[0]) + len(lemma) + len(marks[1])
		}
	}
	return "", 0
}
