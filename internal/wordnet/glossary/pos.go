package glossary

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"yuyi/internal/wordnet"
	"yuyi/internal/wordnet/cwn"
)

// classes are the parts of speech as dictionaries write them, less any final "." or 詞.
var classes = [...]struct{ tag, names string }{
	{"NOUN", "noun,n,nouns,propn,proper noun,noun phrase,名,專有名,专有名"},
	{"VERB", "verb,v,verbs,vt,vi,v.t,v.i,aux,phrasal verb,verb phrase,動,动,及物動,不及物動,助動"},
	{"ADJ", "adjective,adj,a,s,形容,形"},
	{"ADV", "adverb,adv,r,副"},
	{"ADP", "preposition,prep,adp,介,介系,介係"},
	{"PRON", "pronoun,pron,代,代名"},
	{"CCONJ", "conjunction,conj,cconj,sconj,連,連接,连"},
	{"DET", "determiner,det,article,冠,限定"},
	{"NUM", "numeral,number,num,數,数"},
	{"INTJ", "interjection,interj,intj,嘆,歎,感嘆,叹"},
	{"PART", "particle,part,助,語助,語氣"},
	{"X", "other,x,sym,classifier,量,其他"},
	{"", "phrase,idiom,abbreviation,abbr,片語,成語,短語,短语,成语,-,—,?,n/a"},
}

var ckipTag = regexp.MustCompile(`^(N[a-hv][a-z]*|V[A-L][A-Z]?\d*|V_2|D([afk][ab]?|i|E|M)?|C(aa|ab|ba|bb)?|[APIT]|SHI|FW|nom)$`)

// PartOfSpeech reads a cell of one or more classes. A sense with none, or with
// several of a dictionary's, is Other and has no tags: it fits any content word.
func PartOfSpeech(cell string) (tags []string, pos wordnet.POS, known bool) {
	cell = strings.Trim(width.Fold.String(cell), "()[]【】 ")
	if tag, ok := className(cell); ok && !ckipTag.MatchString(cell) {
		if pos = wordnet.POSOf(tag); pos == wordnet.Other && tag != "" {
			tags = []string{tag}
		}
		return tags, pos, true
	}
	parts := strings.FieldsFunc(cell, func(r rune) bool { return strings.ContainsRune(",/;、& \n", r) })
	if !slices.ContainsFunc(parts, func(p string) bool { return !ckipTag.MatchString(p) }) {
		tags, pos = cwn.Tags(strings.Join(parts, ","))
		return tags, pos, true
	}
	for _, part := range parts {
		tag, ok := className(part)
		if !ok {
			return nil, wordnet.Other, false
		}
		tags = append(tags, tag)
	}
	if len(slices.Compact(tags)) == 1 { // "vt./vi."
		return nil, wordnet.POSOf(tags[0]), true
	}
	return nil, wordnet.Other, true
}

func className(name string) (tag string, ok bool) {
	name = strings.TrimRight(strings.ToLower(name), ".詞词")
	for _, class := range classes {
		if slices.Contains(strings.Split(class.names, ","), name) {
			return class.tag, true
		}
	}
	return "", false
}
