package subword

import (
	"iter"
	"regexp"
	"strings"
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
	translated, ok := translate(source)
	re, err := regexp.Compile("(?m)" + translated)
	if !ok || err != nil || re.MatchString("") {
		l.unsupported("the regular expression `%s`", source)
		return nil
	}
	return func(chars []char) iter.Seq2[int, int] {
		return func(yield func(int, int) bool) {
			s, done, end := spell(chars), 0, 0
			for _, match := range re.FindAllStringIndex(s, -1) {
				start := end + utf8.RuneCountInString(s[done:match[0]])
				end, done = start+utf8.RuneCountInString(s[match[0]:match[1]]), match[1]
				if !yield(start, end) {
					return
				}
			}
		}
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
