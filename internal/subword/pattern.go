package subword

import (
	"iter"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A pattern yields the start and end of each match. None is empty.
type pattern func(chars []char) iter.Seq2[int, int]

// each matches single characters of a class.
func each(in class) pattern {
	return func(chars []char) iter.Seq2[int, int] {
		return func(yield func(int, int) bool) {
			for i, c := range chars {
				if classOf(c.r)&in != 0 && !yield(i, i+1) {
					return
				}
			}
		}
	}
}

// pattern reads {"String": ...} or {"Regex": ...}.
func (l *loader) pattern(c component) pattern {
	spec := need[component](l, c, "pattern")
	source := optional(l, spec, "Regex", "")
	if source == "" {
		source = regexp.QuoteMeta(need[string](l, spec, "String"))
	}
	// The one look-ahead in common use ends the expressions of Llama 3 and Qwen.
	before, sparesSpace := strings.CutSuffix(source, `|\s+(?!\S)|\s+`)
	if sparesSpace {
		before += `|(\s+)`
	}
	translated, ok := translate(before)
	re, err := regexp.Compile("(?m)" + translated)
	if !ok || err != nil || re.MatchString("") {
		l.unsupported("the regular expression `%s`", source)
		return nil
	}
	find := func(s string) [][]int { return re.FindAllStringIndex(s, -1) }
	if sparesSpace {
		find = func(s string) [][]int { return findSparingSpace(re, s) }
	}
	return func(chars []char) iter.Seq2[int, int] {
		return func(yield func(int, int) bool) {
			s, done, end := spell(chars), 0, 0
			if sparesSpace {
				s = strings.Map(hideYoung, s)
			}
			for _, match := range find(s) {
				start := end + utf8.RuneCountInString(s[done:match[0]])
				end, done = start+utf8.RuneCountInString(s[match[0]:match[1]]), match[1]
				if !yield(start, end) {
					return
				}
			}
		}
	}
}

// hideYoung makes a symbol of a letter or number that Hugging Face's Unicode lacks.
func hideYoung(r rune) rune {
	if classOf(r)&(letter|number) == 0 && (unicode.IsLetter(r) || unicode.IsNumber(r)) {
		return utf8.RuneError
	}
	return r
}

// findSparingSpace leaves the last of several spaces, if the expression's last group took them, to what follows.
func findSparingSpace(re *regexp.Regexp, s string) (matches [][]int) {
	for done := 0; ; {
		match := re.FindStringSubmatchIndex(s[done:])
		if match == nil {
			return matches
		}
		start, end := done+match[0], done+match[1]
		if _, size := utf8.DecodeLastRuneInString(s[:end]); match[len(match)-1] >= 0 && end < len(s) && end-size > start {
			end -= size
		}
		matches, done = append(matches, []int{start, end}), end
	}
}

// translate turns an Oniguruma expression into one for package regexp, whose
// \s and \d know only ASCII. It fails on what both would accept but read
// differently; regexp itself refuses look-around and back-references.
func translate(source string) (string, bool) {
	const spaces = `\t-\r\x{85}\p{Z}`
	var out strings.Builder
	inClass := false
	for i := 0; i < len(source); i++ {
		part, rest := source[i:i+1], source[i:]
		if part == `\` && len(rest) > 1 {
			part = rest[:2]
			i++
		}
		switch {
		case part == `\s` && inClass:
			part = spaces
		case part == `\s`:
			part = "[" + spaces + "]"
		case part == `\S` && !inClass:
			part = "[^" + spaces + "]"
		case part == `\d`:
			part = `\p{Nd}`
		case part == `\D`:
			part = `\P{Nd}`
		case len(part) == 2 && strings.ContainsAny(part, "SwWbBQ"),
			inClass && (part == "[" || strings.HasPrefix(rest, "&&")),
			!inClass && strings.HasPrefix(rest, "(?") && !strings.HasPrefix(rest, "(?:") && !strings.HasPrefix(rest, "(?i:"),
			!inClass && strings.HasPrefix(rest, "{,"):
			return "", false
		case part == "[" || part == "]":
			inClass = part == "["
		}
		out.WriteString(part)
	}
	return out.String(), true
}
