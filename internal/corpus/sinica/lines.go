package sinica

import (
	"errors"
	"fmt"
	"strings"

	"yuyi/internal/text"
)

func layoutOf(line string) func(string) ([]Word, error) {
	switch {
	case treeLine().MatchString(line):
		return parseTree
	case mostlyTagged(strings.Fields(line)):
		return parseTagged
	}
	return parseWords
}

func mostlyTagged(fields []string) bool {
	tagged := 0
	for _, f := range fields {
		if w, _ := firstTagged(f); w.Text != "" {
			tagged++
		}
	}
	return 2*tagged > len(fields)
}

func parseWords(line string) (words []Word, err error) {
	fields := strings.Fields(line)
	if len(fields) > 1 && (mostlyTagged(fields) || treeLine().MatchString(line)) {
		return nil, errors.New("this line has tags, but the file's first line has none; remove any title, and use one layout in a file")
	}
	if strings.Count(line, "\t") == 9 && conlluWord().MatchString(line) {
		return nil, errors.New("this is CoNLL-U; give the file a name that ends in .conllu")
	}
	if 2*len(slashTag().FindAllStringIndex(line, -1)) > len(fields) {
		return nil, errors.New("these words have tags after / or _; write each as in 茶(Na), or remove the tags")
	}
	for _, f := range fields {
		words = append(words, Word{Text: f})
	}
	return words, nil
}

func parseTagged(line string) ([]Word, error) {
	words, err := Tagged(line)
	for i, w := range words {
		words[i].Tag, _ = Simplify(w.Tag)
	}
	return words, err
}

// Tagged returns the words of a line such as 我們(Nh) 喝(VC), with their tags as
// written. Spaces between the words may be missing.
func Tagged(line string) (words []Word, err error) {
	for _, field := range taggedFields(line) {
		for rest := field; rest != "" && rest != "(WHITESPACE)"; {
			var w Word
			if w, rest = firstTagged(rest); w.Text == "" {
				return nil, fmt.Errorf("%.40q has no tag; write each word as in 茶(Na), with spaces between", rest)
			}
			words = append(words, w)
		}
	}
	return words, nil
}

// taggedFields cuts a line at white space. CKIP's taggers put full-width spaces
// between words, and leave the plain one in New York(FW).
func taggedFields(line string) (fields []string) {
	pieces := strings.Split(line, "\u3000")
	for _, piece := range pieces {
		parts := strings.Fields(piece)
		if len(pieces) > 1 && len(parts) > 1 && !strings.ContainsFunc(piece, text.IsHan) && !strings.Contains(strings.Join(parts[:len(parts)-1], ""), "(") {
			parts = []string{strings.Join(parts, " ")}
		}
		fields = append(fields, parts...)
	}
	return fields
}

// firstTagged takes the last of several bracketed parts for the tag, as in A(H1N1)(FW).
func firstTagged(s string) (w Word, rest string) {
	for at := 1; at < len(s); at++ {
		size := tagSize(s[at:])
		if size == 0 || tagSize(s[at+size:]) > 0 {
			continue
		}
		// Features such as [+nom] may follow the tag, inside or after its brackets.
		w.Text, rest = s[:at], s[at+size:]
		w.Tag, w.Features, _ = strings.Cut(s[at+1:at+size-1], "[")
		for strings.HasPrefix(rest, "[") && strings.Contains(rest, "]") && !strings.HasPrefix(rest, "[(") {
			feature, after, _ := strings.Cut(rest, "]")
			w.Features, rest = w.Features+feature, after
		}
		if rest != "" && !strings.HasSuffix(rest, ")") && !strings.HasSuffix(rest, "]") {
			break
		}
		if _, isCKIP := Simplify(w.Tag); rest != "" && !isCKIP {
			continue
		}
		w.Features = strings.Join(strings.FieldsFunc(w.Features, func(r rune) bool { return r == '[' || r == ']' }), ",")
		return w, rest
	}
	return Word{}, s
}

// tagSize is the size of the bracketed tag that s begins with, or 0.
func tagSize(s string) int {
	const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	if len(s) < len("(A)") || s[0] != '(' || !strings.Contains(letters, s[1:2]) {
		return 0
	}
	if rest := strings.TrimLeft(s[1:], letters+"0123456789_+[],-"); strings.HasPrefix(rest, ")") {
		return len(s) - len(rest) + 1
	}
	return 0
}

// HasTags reports whether a line is in the tagged or the treebank layout, with CKIP's tags.
func HasTags(line string) bool {
	if !strings.Contains(line, "(") {
		return false
	}
	fields, known := strings.Fields(line), 0
	for _, f := range fields {
		w, _ := firstTagged(f)
		if _, isCKIP := Simplify(w.Tag); isCKIP {
			known++
		}
	}
	return 2*known > len(fields) || strings.Contains(line, "Head:") && treeLine().MatchString(line)
}

// Layout returns the parser for lines like this one. It keeps the tags of the tagged layout as written.
func Layout(line string) func(string) ([]Word, error) {
	if !treeLine().MatchString(line) && mostlyTagged(strings.Fields(line)) {
		return Tagged
	}
	return layoutOf(line)
}
