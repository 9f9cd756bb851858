package match

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
)

// Go's classes are ASCII. These are Unicode's, as in CQP, so that \w matches 打.
var classes = [][2]string{
	{`\w`, `\p{L}\p{N}_`}, {`\d`, `\p{Nd}`}, {`\s`, `\p{Z}\t\n\v\f\r`},
	{`[:alpha:]`, `\p{L}`}, {`[:alnum:]`, `\p{L}\p{N}`}, {`[:upper:]`, `\p{Lu}`}, {`[:lower:]`, `\p{Ll}`},
	{`[:digit:]`, `\p{Nd}`}, {`[:punct:]`, `\p{P}$+<=>\^|~` + "`"}, {`[:space:]`, `\p{Z}\t\n\v\f\r`},
}

// unicodeClasses rewrites an expression's classes.
func unicodeClasses(expression string) string {
	var b strings.Builder
	opened := -1 // where the members of the present brackets begin
	for i := 0; i < len(expression); {
		rest, size := expression[i:], 1
		if rest[0] == '\\' {
			size = min(2, len(rest))
		}
		out := rest[:size]
		for _, class := range classes {
			escape := class[0][0] == '\\'
			switch negated := escape && out == strings.ToUpper(class[0]); {
			case opened >= 0 && strings.HasPrefix(rest, class[0]):
				out, size = class[1], len(class[0])
			case opened >= 0 && negated:
				out = others(class[1])
			case negated:
				out = "[^" + class[1] + "]"
			case out == class[0]:
				out = "[" + class[1] + "]"
			}
		}
		switch {
		case out == "[" && opened < 0:
			opened = i + len(rest) - len(strings.TrimPrefix(rest[1:], "^"))
		case out == "]" && i > opened:
			opened = -1
		}
		b.WriteString(out)
		i += size
	}
	return b.String()
}

// others lists the characters that are not in a class, since brackets cannot be nested.
func others(class string) (ranges string) {
	re, _ := syntax.Parse("[^"+class+"]", syntax.Perl) // each of classes is well formed
	for pair := range slices.Chunk(re.Rune, 2) {
		ranges += fmt.Sprintf(`\x{%x}-\x{%x}`, pair[0], pair[1])
	}
	return ranges
}

// unanchored drops ^ and $ at the ends, where they say nothing.
func unanchored(re *syntax.Regexp) *syntax.Regexp {
	if re.Op != syntax.OpConcat {
		return re
	}
	if re.Sub[0].Op == syntax.OpBeginText {
		re.Sub = re.Sub[1:]
	}
	if len(re.Sub) > 1 && re.Sub[len(re.Sub)-1].Op == syntax.OpEndText {
		re.Sub = re.Sub[:len(re.Sub)-1]
	}
	if len(re.Sub) == 1 {
		return re.Sub[0]
	}
	return re
}

// required returns the longest text that it finds in every match.
func required(re *syntax.Regexp) (longest string) {
	switch re.Op {
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase == 0 {
			return string(re.Rune)
		}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, sub := range re.Sub {
			if part := required(sub); len(part) >= len(longest) {
				longest = part
			}
		}
	default:
	}
	return longest
}
