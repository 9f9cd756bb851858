// Package check holds a sentence against the evidence that it cites.
//
// It proves that each quotation, number and id is in that evidence, and that most
// of the other words are. It does not prove that the sentence follows from it.
package check

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"yuyi/internal/text"
)

// Evidence is a statement, and the results of the tools that it was made from.
type Evidence struct {
	Statement string
	About     string    // the word that was looked up, which the statement may leave unsaid
	Texts     []string  // each string in the results
	Numbers   []float64 // each number in them, and the length of each list
}

// Flaw is why a sentence may not be shown.
type Flaw struct {
	Kind Kind
	Text string // what is at fault, which may be invented
}

// Kind is a kind of flaw.
type Kind string

// The kinds.
const (
	BadQuotation Kind = "quotation"
	BadNumber    Kind = "number"
	BadID        Kind = "id"
	BadCitation  Kind = "citation"
	Unsupported  Kind = "unsupported"
)

// Checker checks the sentences of one answer.
type Checker struct {
	Asked []string             // the user's own words, which may be quoted
	Words []string             // those of them that are asked about
	IsID  func(id string) bool // whether a wordnet has it
}

// fold makes ① and ３ plain digits, so that no number hides, and evens out white space.
func fold(s string) string {
	visible := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, s)
	return strings.Join(strings.Fields(norm.NFKC.String(visible)), " ")
}

func blank(s string, span text.Span) string {
	return s[:span.Start] + strings.Repeat("\x00", span.End-span.Start) + s[span.End:]
}

// Citations takes the marks such as [2] out of a sentence.
func Citations(sentence string) (bare string, cited []int) {
	outside := sentence
	for _, q := range Quotations(sentence, false) {
		outside = blank(outside, q.Outer)
	}
	for _, at := range slices.Backward(patterns().citation.FindAllStringIndex(outside, -1)) {
		for digits := range strings.FieldsFuncSeq(sentence[at[0]:at[1]], func(r rune) bool { return r < '0' || r > '9' }) {
			n, _ := strconv.Atoi(digits)
			cited = append(cited, n)
		}
		sentence = sentence[:at[0]] + sentence[at[1]:]
	}
	slices.Sort(cited)
	return strings.TrimSpace(sentence), slices.Compact(cited)
}

// Unlisted takes the bullet or the number of a list, and Markdown's emphasis, off a sentence.
func Unlisted(sentence string) string {
	return patterns().bullet.ReplaceAllString(strings.ReplaceAll(sentence, "**", ""), "")
}

// HasWords is false of mere punctuation.
func HasWords(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool { return unicode.In(r, unicode.L, unicode.N) })
}

// Facts checks a sentence's quotations, ids and numbers. Each must be in a tool's
// result, and in the statement that was made from it. It returns nil if all are.
func (c Checker) Facts(sentence string, evidence []Evidence) *Flaw {
	s := fold(sentence)
	var results, statements []string
	for _, e := range evidence {
		statements = append(statements, fold(e.Statement))
		for _, t := range e.Texts {
			results = append(results, fold(t))
		}
	}
	sourced := func(part string) bool { return anyHas(statements, part) && anyHas(results, part) }
	// A source's own quotation marks need not pair up, so its whole texts are set aside first.
	for _, t := range results {
		if len(t) > 2 && strings.ContainsAny(t, `"“”「」『』`) && anyHas(statements, t) {
			s = strings.ReplaceAll(s, t, "\x00")
		}
	}
	for _, q := range Quotations(s, false) {
		if passesForCount(q.Of(s), s[q.Outer.End:], results) {
			s = blank(blank(s, text.Span{Start: q.Outer.Start, End: q.Start}), text.Span{Start: q.End, End: q.Outer.End})
			continue
		}
		for part := range strings.SplitSeq(q.Of(s), "\x00") {
			if part = strings.Trim(part, " .,;。"); sourced(part) {
				continue
			}
			if !slices.ContainsFunc(c.Asked, func(asked string) bool { return has(fold(asked), part) }) {
				return &Flaw{BadQuotation, part}
			}
			if !anyHas(statements, part) && len(Numbers(part)) > 0 { // the user's guess is no evidence
				return &Flaw{BadNumber, part}
			}
		}
		s = blank(s, q.Outer)
	}
	for _, at := range patterns().id.FindAllStringIndex(s, -1) {
		id := s[at[0]:at[1]]
		for !slices.Contains(results, id) && text.IsHan([]rune(id)[0]) { // Chinese has no space before a name such as 狗.n.01
			id = string([]rune(id)[1:])
		}
		if !slices.Contains(results, id) || !anyHas(statements, id) || strings.ContainsAny(id, "%.") && !c.IsID(id) {
			return &Flaw{BadID, s[at[0]:at[1]]}
		}
		s = blank(s, text.Span{Start: at[1] - len(id), End: at[1]})
	}
	if i := strings.IndexFunc(s, func(r rune) bool { return r > unicode.MaxASCII && r != '〇' && unicode.IsNumber(r) }); i >= 0 {
		return &Flaw{BadNumber, string([]rune(s[i:])[0])} // in a script that is not read
	}
	for _, n := range Numbers(s) {
		if !slices.ContainsFunc(evidence, func(e Evidence) bool { return e.gives(n, s) }) {
			return &Flaw{BadNumber, n.Of(s)}
		}
	}
	return nil
}

// passesForCount is true of a number in quotation marks that is not a word under discussion.
// It is checked as a number, or any passage that has it would vouch for it.
func passesForCount(quoted, after string, results []string) bool {
	for _, n := range Numbers(quoted) {
		if !HasWords(patterns().unit.ReplaceAllString(quoted[n.End:], "") + quoted[:n.Start]) {
			return !slices.Contains(results, quoted) || countFollows(after)
		}
	}
	return false
}

// countFollows reports whether the text after a number says that it counts senses, times or the like.
func countFollows(after string) bool {
	return patterns().unit.MatchString(strings.TrimLeft(after, "\x00"))
}

// has is true if part is in s as whole words. Only its first letter may differ in case.
func has(s, part string) bool {
	inWord := func(r rune) bool { return !text.IsHan(r) && (unicode.IsLetter(r) || unicode.IsDigit(r)) }
	runes := []rune(part)
	if len(runes) == 0 {
		return true
	}
	for _, first := range []rune{runes[0], unicode.SimpleFold(runes[0])} {
		part = string(first) + string(runes[1:])
		for at := 0; ; at++ {
			i := strings.Index(s[at:], part)
			if i < 0 {
				break
			}
			at += i
			before, after := s[:at], s[at+len(part):]
			starts := !inWord(first) || strings.TrimRightFunc(before, inWord) == before
			if starts && (!inWord(runes[len(runes)-1]) || strings.TrimLeftFunc(after, inWord) == after) {
				return true
			}
		}
	}
	return false
}

func anyHas(texts []string, part string) bool {
	return slices.ContainsFunc(texts, func(s string) bool { return has(s, part) })
}

// gives reports whether the evidence has a number of a sentence.
func (e Evidence) gives(n Number, sentence string) bool {
	statement := fold(e.Statement)
	// It may be part of a name or a text, such as pwn30, 2019-06 or "two wheels".
	for _, t := range e.Texts {
		if t = fold(t); strings.Contains(t, n.Of(sentence)) && has(statement, t) && repeats(sentence, n.Span, t) {
			return true
		}
	}
	for _, q := range Quotations(statement, false) {
		statement = blank(statement, q.Outer)
	}
	for _, at := range patterns().id.FindAllStringIndex(statement, -1) {
		statement = blank(statement, text.Span{Start: at[0], End: at[1]})
	}
	return !n.Ordinal && slices.ContainsFunc(Numbers(statement), func(stated Number) bool {
		return stated.Percent == n.Percent && slices.ContainsFunc(e.Numbers, func(v float64) bool { return stated.Is(v) && n.Is(v) })
	}) || n.Ordinal && n.Value == 1
}

// repeats reports whether a number stands in the sentence as it does in a source's text:
// with all of that text around it, or with the word that follows it.
func repeats(sentence string, n text.Span, source string) bool {
	for start := max(n.End-len(source), 0); start <= n.Start; start++ {
		if strings.HasPrefix(sentence[start:], source) {
			return start+len(source) > n.End || !countFollows(sentence[n.End:]) // a year or a word is no count
		}
	}
	next := patterns().nextWord.FindString(sentence[n.End:])
	return next != "" && !countFollows(sentence[n.End:]) && has(source, n.Of(sentence)+next)
}
