// Package sketch lists a word's typical partners by grammatical pattern.
package sketch

import (
	"embed"
	"regexp"
	"slices"
	"strings"
)

// A grammar is some of these files, end to end. Their lines are
//
//	# a comment
//	$name TEXT        $name stands for TEXT from here on
//	= NAME / NAME     a relation, as token 1 sees it and as token 2 does; the second may be empty
//	CQL               one of its patterns, within a sentence, with the labels 1 and 2
//
// In a name, ~ is the word, and % is the token labelled 3. What a pattern takes
// outside its labels must follow from them, so that a pair is one hit.
//
//go:embed grammars
var files embed.FS

// Classes are the word classes, of which every grammar has a $name.
var Classes = []string{"noun", "verb", "adjective", "adverb"}

// Grammar is the patterns of one tag set.
type Grammar struct {
	Name     string
	macros   map[string]string
	patterns []pattern
}

// pattern is one way for a word to stand in a relation.
type pattern struct {
	relation      string
	cql           string
	word, partner string // their labels
}

// The grammars that there are.
const (
	UPOS         = "upos"
	Penn         = "penn"
	CKIP         = "ckip"
	Dependencies = "dependencies"
)

// Load returns one of the grammars.
func Load(name string) *Grammar {
	g, macro := &Grammar{Name: name, macros: map[string]string{}}, regexp.MustCompile(`\$[a-z]+`)
	expand := func(s string) string {
		return macro.ReplaceAllStringFunc(strings.TrimSpace(s), func(name string) string { return g.macros[name[1:]] })
	}
	var names []string
	for _, file := range map[string][]string{
		UPOS: {"upos", "english"}, Penn: {"penn", "english"}, CKIP: {"chinese"}, Dependencies: {"upos", "dependencies"},
	}[name] {
		data, _ := files.ReadFile("grammars/" + file + ".txt") // it is embedded
		for line := range strings.Lines(string(data)) {
			switch first, rest, _ := strings.Cut(strings.TrimSpace(line), " "); {
			case first == "" || first == "#":
			case first == "=":
				names = strings.Split(rest+" ", " / ")
			case first[0] == '$' && g.macros[first[1:]] == "":
				g.macros[first[1:]] = expand(rest)
			default:
				g.add(names[0], strings.TrimSpace(names[1]), expand(line))
			}
		}
	}
	return g
}

func (g *Grammar) add(first, second, cql string) {
	if head, dependent, ok := strings.Cut(cql, " > "); ok {
		constraint := " :: " + dependent[:1] + ".head = " + head[:1] + ".index"
		g.add(first, second, head+" []* "+dependent+constraint)
		g.add(first, second, dependent+" []* "+head+constraint)
		return
	}
	g.patterns = append(g.patterns, pattern{first, cql, "1", "2"})
	if second != "" {
		g.patterns = append(g.patterns, pattern{second, cql, "2", "1"})
	}
}

// Class is the condition that a token of one of the Classes meets.
func (g *Grammar) Class(name string) string { return g.macros[name] }

// rank orders relations as the grammar does.
func (g *Grammar) rank(relation string) int {
	return slices.IndexFunc(g.patterns, func(p pattern) bool { return p.relation == relation })
}

// with adds a condition to the token that has a label.
func with(cql, label, condition string) string {
	before, after, _ := strings.Cut(cql, label+":[")
	quoted := false
	end := strings.IndexFunc(after, func(r rune) bool {
		quoted = quoted != (r == '"')
		return r == ']' && !quoted
	})
	return before + label + ":[" + condition + " & (" + after[:end] + ")" + after[end:]
}
