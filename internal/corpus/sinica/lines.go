package sinica

import (
	"errors"
	"fmt"
	"strings"
)

func layoutOf(line string) func(string) ([]word, error) {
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
		if strings.Contains(f, "(") && taggedWord().MatchString(f) {
			tagged++
		}
	}
	return 2*tagged > len(fields)
}

func parseWords(line string) (words []word, err error) {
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
		words = append(words, word{text: f})
	}
	return words, nil
}

func parseTagged(line string) (words []word, err error) {
	for f := range strings.FieldsSeq(line) {
		m := taggedWord().FindStringSubmatch(f)
		if m == nil {
			return nil, fmt.Errorf("%.40q has no tag; write each word as in 茶(Na), with spaces between", f)
		}
		tag, _ := Simplify(m[2])
		words = append(words, word{m[1], tag})
	}
	return words, nil
}
