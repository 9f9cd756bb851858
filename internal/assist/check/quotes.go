package check

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"yuyi/internal/text"
)

// Quotation is what stands between quotation marks.
type Quotation struct {
	text.Span
	Outer text.Span // with the marks
}

// Quotations finds the outermost quotations, in any of the marks of English and
// Chinese. With typed, it reads what people type: *stars* and <brackets> also
// quote, and a mark that is never closed does not. Else that runs to the end.
func Quotations(s string, typed bool) (found []Quotation) {
	for at := 0; at < len(s); {
		open, size := utf8.DecodeRuneInString(s[at:])
		closers := closersOf(open, typed)
		if closers == "" || isApostrophe(open) && endsInLetter(s[:at]) {
			at += size
			continue
		}
		start := at + size
		end := closing(s[start:], open, closers)
		switch {
		case end >= 0:
			_, closer := utf8.DecodeRuneInString(s[start+end:])
			found = append(found, Quotation{text.Span{Start: start, End: start + end}, text.Span{Start: at, End: start + end + closer}})
			at = start + end + closer
		case typed || isApostrophe(open):
			at = start
		default:
			return append(found, Quotation{text.Span{Start: start, End: len(s)}, text.Span{Start: at, End: len(s)}})
		}
	}
	return found
}

func closersOf(open rune, typed bool) string {
	const opening, closing = `"'“‘「『«„＂｢〝《〈‹` + "`" + `*<【`, `"'”’」』»“＂｣〞》〉›` + "`" + `*>】`
	i := strings.IndexRune(opening, open)
	if i < 0 || !typed && strings.ContainsRune("*<【", open) {
		return ""
	}
	closers := string([]rune(closing)[utf8.RuneCountInString(opening[:i])])
	if typed && (open == '“' || open == '"') {
		return `"”`
	}
	return closers
}

// closing finds the mark that closes a quotation, past those nested in it, or gives -1.
func closing(s string, open rune, closers string) int {
	depth := 0
	for i, r := range s {
		switch {
		case strings.ContainsRune(closers, r):
			if next, _ := utf8.DecodeRuneInString(s[i+utf8.RuneLen(r):]); isApostrophe(r) && unicode.Is(unicode.Latin, next) {
				continue
			}
			if depth--; depth < 0 {
				return i
			}
		case r == open:
			depth++
		}
	}
	return -1
}

func isApostrophe(r rune) bool { return r == '\'' || r == '‘' || r == '’' }

func endsInLetter(s string) bool {
	r, _ := utf8.DecodeLastRuneInString(s)
	return unicode.Is(unicode.Latin, r) || unicode.IsDigit(r)
}

// Sentences cuts text after each line and sentence, never in a quotation, and keeps a
// citation with the sentence before it. The rest may still be continued.
func Sentences(s string) (sentences []string, rest string) {
	quotes, start := Quotations(s, false), 0
	for at := 0; at < len(s); {
		r, size := utf8.DecodeRuneInString(s[at:])
		if len(quotes) > 0 && quotes[0].Outer.Start <= at {
			// A quotation's own full stop ends the sentence if a citation follows.
			r, _ = utf8.DecodeLastRuneInString(quotes[0].Of(s))
			at, size, quotes = quotes[0].Outer.End, 0, quotes[1:]
			if r == '\n' || patterns().trailing.FindString(s[at:]) == "" {
				continue
			}
		}
		if at += size; !strings.ContainsRune(".!?。！？\n", r) {
			continue
		}
		end := at
		if r != '\n' {
			end += len(patterns().trailing.FindString(s[at:]))
		}
		next := strings.TrimLeft(s[end:], " ")
		abbreviated := r == '.' && patterns().abbreviated.MatchString(s[start:at])
		if r == '\n' || next != "" && !patterns().opening.MatchString(next) && !abbreviated && (r > unicode.MaxASCII || unicode.IsSpace(rune(s[end]))) {
			if sentence := strings.TrimSpace(s[start:end]); sentence != "" {
				sentences = append(sentences, sentence)
			}
			start, at = end, end
		}
	}
	return sentences, s[start:]
}
