package wndb

import (
	"regexp"
	"strings"
	"unicode"

	"yuyi/internal/wordnet"
)

// splitGloss parts `definition; "example"- author; "example"; (note)`.
// Quoted words within the definition stay there, as in `a demand, especially in
// the phrase "the call of duty"`, and a note after the examples joins it.
func splitGloss(gloss string) (definition string, examples []wordnet.Example) {
	start := firstExample(gloss)
	definition = strings.Trim(gloss[:start], " ;:,")
	definition = strings.TrimRight(strings.TrimSuffix(definition, "e.g."), " ;:,")
	pieces := strings.Split(balance(gloss[start:]), `"`)
	for i := 1; i+1 < len(pieces); i += 2 {
		example := wordnet.Example{Text: strings.TrimSpace(pieces[i])}
		after := strings.Trim(pieces[i+1], " ;:,")
		if strings.HasPrefix(after, "-") {
			var author string
			author, after, _ = strings.Cut(strings.TrimLeft(after, "- "), ";")
			example.Extra = []wordnet.Attr{{Name: "source", Value: strings.TrimSpace(author)}}
		}
		if after != "or" && strings.ContainsFunc(after, unicode.IsLetter) {
			definition += "; " + strings.TrimSpace(after)
		}
		if example.Text != "" {
			examples = append(examples, example)
		}
	}
	return strings.TrimPrefix(definition, "; "), examples
}

// firstExample finds the first opening quote that follows punctuation, outside brackets.
func firstExample(gloss string) int {
	depth, quoted, previous := 0, false, byte(';')
	for i := range len(gloss) {
		switch c := gloss[i]; c {
		case ' ':
			continue
		case '(':
			depth++
		case ')':
			depth--
		case '"':
			// A few definitions never close their bracket.
			inBrackets := depth > 0 && strings.Contains(gloss[i:], ")")
			if !quoted && !inBrackets && strings.IndexByte(";:,).", previous) >= 0 {
				return i
			}
			quoted = !quoted
		}
		previous = gloss[i]
	}
	return len(gloss)
}

var betweenExamples = regexp.MustCompile(`" *; *"?|; *"`)

// balance mends a list of examples in which a quotation mark is missing.
func balance(examples string) string {
	if strings.Count(examples, `"`)%2 == 0 {
		return examples
	}
	var mended strings.Builder
	for _, example := range betweenExamples.Split(examples, -1) {
		mended.WriteString(`"` + strings.ReplaceAll(strings.Trim(example, `" `), `"`, "'") + `"`)
	}
	return mended.String()
}
