package rosetta

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"yuyi/internal/segment/english"
	"yuyi/internal/text"
)

// word is an English token.
type word struct {
	text, lower, lemma, pos string
	tag                     string // as in you.PL
}

// pronouns has each as a subject, an object and an owner.
const pronouns = `1SG:I,me,my 1PL:we,us,our 2SG:you,you,your 3SG:he,him,his 3SG:she,her,her 3SG:it,it,its 3PL:they,them,their 2SG:thou,thee,thy`

const (
	articles  = "the a an this that these those every each some no another"
	modals    = "will shall would can could may might must should"
	whNouns   = "who whom what"
	whAdverbs = "where when why how"
)

func among(list, w string) bool {
	for item := range strings.SplitSeq(list, " ") {
		if item == w {
			return true
		}
	}
	return false
}

// pronounOf gives the person and the three forms of the pronoun that w is one of.
func pronounOf(w string) (person string, forms []string) {
	for entry := range strings.SplitSeq(pronouns, " ") {
		if forms := strings.Split(entry[4:], ","); slices.Contains(forms, w) || w == "i" && forms[0] == "I" {
			return entry[:3], forms
		}
	}
	return "", nil
}

var patterns = sync.OnceValue(func() (p struct{ anyone, is, token, choice, optional, tag *regexp.Regexp }) {
	p.anyone = regexp.MustCompile(`(?i)\(?\b(he|she|him|her|his|it)(?:\s*/\s*(?:he|she|him|her|his|its?)\b)+\)?`)
	p.is = regexp.MustCompile(`(?i)\b(he|she|it|who|that|there|what|where)'s\b`)
	p.token = regexp.MustCompile(`'s\b|([\pL\pM\pN]+(?:-[\pL\pN]+)*)(?:(?:\.| ?\()((?i:\d?(?:SG|PL|DU|ANY)\d?\b-?)))?`)
	p.choice = regexp.MustCompile(`\(([^()]+/[^()]+)\)`)
	p.optional = regexp.MustCompile(`\[([^\[\]]+)\]`)
	p.tag = regexp.MustCompile(`\.(SG|PL2-|PL2|PL3|PL)`)
	return p
})

// tokenise tags the first reading of a sentence, with its contractions spelt out.
func tokenise(tagger *english.Analyser, s string) (words []word) {
	re := patterns()
	s = readings(re.anyone.ReplaceAllString(tidy(s), "$1.ANY"))[0]
	s = strings.NewReplacer("can't", "can not", "cannot", "can not", "won't", "will not", "n't", " not", "'m ", " am ",
		"'re ", " are ", "'ve ", " have ", "'ll ", " will ", "s' ", "s 's ").Replace(re.is.ReplaceAllString(s, "$1 is"))
	var line string
	var spans []text.Span
	for _, m := range re.token.FindAllStringSubmatch(s, -1) {
		w := word{text: m[1], tag: strings.ToUpper(m[2])}
		if m[1] == "" {
			w.text = m[0]
		}
		w.lower = strings.ToLower(w.text)
		if person, _ := pronounOf(lastOf(words).lower); person != "" && among("two both all", w.lower) {
			words[len(words)-1].tag = " " + w.lower
			continue
		}
		words, spans = append(words, w), append(spans, text.Span{Start: len(line), End: len(line) + len(w.text)})
		line += w.text + " "
	}
	if end := strings.TrimRight(s, `'") `); strings.HasSuffix(end, ".") || strings.HasSuffix(end, "?") {
		spans, line = append(spans, text.Span{Start: len(line), End: len(line) + 1}), line+end[len(end)-1:]
	}
	if words != nil {
		for i, t := range tagger.Tag(line, spans)[:len(words)] {
			words[i].lemma, words[i].pos = strings.ToLower(t.Lemma), t.POS
		}
	}
	return words
}

func lastOf[T any](list []T) (last T) {
	if len(list) > 0 {
		last = list[len(list)-1]
	}
	return last
}

func (w word) verbal() bool { return w.pos == "VERB" || w.pos == "AUX" }

// retag lets the sentences of a puzzle correct each other, since the tagger has little to go by in
// "The dog chases the cat". Where most have a verb, so does each.
func retag(sentences [][]word) {
	votes, clauses := map[string]int{}, 0
	for _, words := range sentences {
		for i, w := range words {
			if i > 0 && (words[i-1].lemma == "be" || words[i-1].lower == "not") && w.lower == w.lemma {
				for _, lemma := range english.Lemmas(nil, w.lower) {
					if english.Inflect(lemma, "ing") == w.lower && len(lemma) > 2 && !strings.HasSuffix(w.lower, "thing") && words[i].lemma == w.lower {
						words[i].lemma, words[i].pos = lemma, "VERB"
					}
				}
			}
			if i > 0 && among("the a an my your his our their", words[i-1].lower) && w.pos != "ADJ" && w.pos != "NUM" {
				if votes[w.lemma]--; w.verbal() && !strings.HasSuffix(w.lower, "ed") && !strings.HasSuffix(w.lower, "ing") {
					words[i].pos = "NOUN"
				}
			} else if w.pos == "VERB" {
				votes[w.lemma]++
			}
		}
		if slices.ContainsFunc(words, word.verbal) {
			clauses++
		}
	}
	for _, words := range sentences {
		if 2*clauses <= len(sentences) || slices.ContainsFunc(words, func(w word) bool { return w.pos == "VERB" || w.lemma == "be" || w.lemma == "have" }) {
			continue
		}
		best, most := -1, 0
		for i := 1; i < len(words); i++ {
			w, before := words[i], words[i-1]
			if !among("NOUN PROPN ADJ ADP ADV", w.pos) || !among("NOUN PROPN PRON AUX PART", before.pos) || before.lower == "'s" {
				continue
			}
			score := 2 + 2*max(min(votes[w.lemma], 1), -1)
			if among("PRON AUX PART", before.pos) || strings.HasSuffix(w.lower, "s") != strings.HasSuffix(before.lower, "s") {
				score++
			}
			if w.pos == "ADP" && w.lower != "like" {
				score = 0
			}
			if score > most {
				best, most = i, score
			}
		}
		if best >= 0 {
			words[best].pos = "VERB"
			for _, lemma := range english.Lemmas(nil, words[best].lower) {
				if votes[lemma] > 0 {
					words[best].lemma = lemma
				}
			}
		}
	}
}
