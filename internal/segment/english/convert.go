package english

import (
	"strings"

	"yuyi/internal/corpus/semcor"
)

// convert cuts a SemCor sentence as Tokens does, and narrows each word's tags
// to those that SemCor's label allows under the treebank's conventions. Where
// several remain, as inside "took place", a first tagger chooses among them.
func convert(s semcor.Sentence) []word {
	words := wordsOf(s.Text, Tokens(s.Text))
	for i, t := range s.Tokens {
		from, to := covered(words, t.Span)
		switch {
		case to-from == 1 && words[from].Span == t.Span:
			words[from].allowed = allowedAlone(s, i, &words[from])
		case to-from > 1:
			allowParts(words[from:to], t)
		}
	}
	for i := range words {
		if set := allowedByForm(&words[i], wordAt(words, i+1)); set != 0 {
			words[i].allowed = set
		}
		words[i].tag = words[i].allowed.only()
	}
	return words
}

func oneOf(s, list string) bool { return s != "" && strings.Contains(" "+list+" ", " "+s+" ") }

// allowedByForm is for words whose tag in the treebank does not follow SemCor's; 0 for the rest.
func allowedByForm(w, next *word) tagSet {
	switch w.lower {
	case "something", "anything", "nothing", "everything", "someone", "anyone", "everyone", "somebody", "anybody", "nobody", "everybody", "none":
		return setOf(pron)
	case "not", "n't":
		return setOf(part)
	case "ca", "wo", "could", "would", "should", "shall", "'ll", "'d", "'m", "'re":
		return setOf(aux)
	case "the", "an", "every", "another":
		return setOf(det)
	case "please":
		if w.allowed.has(verb) {
			return setOf(verb, intj)
		}
		return setOf(intj)
	case "yes", "oh":
		return setOf(intj)
	case "one":
		if next.lower == "of" {
			return setOf(num)
		}
		return setOf(num, pron, noun)
	case "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve", "fifteen", "twenty", "thirty", "forty", "fifty",
		"hundred", "thousand", "million", "billion":
		return setOf(num)
	case "%", "$":
		return setOf(sym)
	case "/", "*":
		return setOf(sym, punct)
	case "-", ",", ".", `"`:
		return setOf(punct)
	case "'":
		return setOf(punct, part)
	}
	if isDigit(w.form[0]) && strings.Trim(w.form, "0123456789.,:/-") == "" {
		return setOf(num)
	}
	return 0
}

// neighbours reads SemCor's labels around one token.
type neighbours struct {
	semcor.Sentence
	at int
}

func (n neighbours) tag(offset int) tag {
	if i := n.at + offset; i >= 0 && i < len(n.Tokens) {
		return tagOf(n.Tokens[i].POS)
	}
	return noTag
}

// form is the first word of a token, in lower case.
func (n neighbours) form(offset int) string {
	if n.tag(offset) == noTag {
		return ""
	}
	form, _, _ := strings.Cut(n.Tokens[n.at+offset].Of(n.Text), " ")
	return strings.ToLower(form)
}

// skip is the offset of the next token whose tag is not in set.
func (n neighbours) skip(set tagSet) int {
	offset := 1
	for set.has(n.tag(offset)) && n.form(offset) != "to" {
		offset++
	}
	return offset
}

func (n neighbours) isVerb(offset int) bool { return n.tag(offset) == verb || n.tag(offset) == aux }

func (n neighbours) isGerund(offset int) bool {
	return n.isVerb(offset) && strings.HasSuffix(n.form(offset), "ing")
}

// opensClause reports whether a subject and its verb come next.
func (n neighbours) opensClause() bool {
	after := n.skip(setOf(det, adj, noun, propn, pron, num, adv))
	return oneOf(n.form(1), "i he she we they") || after > 1 && n.isVerb(after) && !n.isGerund(after)
}

func (n neighbours) opensNounPhrase() bool {
	return setOf(noun, propn, adj, num).has(n.tag(1))
}

func allowedAlone(s semcor.Sentence, i int, w *word) tagSet {
	n, class := neighbours{s, i}, tagOf(s.Tokens[i].POS)
	capital := w.casing == titleCase || w.casing == upperCase
	opening := i == 0 || n.tag(-1) == punct && n.form(-1) != ","
	if set := n.functionWord(w.lower); set != 0 {
		return set
	}
	switch untagged := len(s.Tokens[i].Senses) == 0; {
	case class == verb || class == aux:
		return n.verb(w.lower, class)
	case class == noun && capital && opening:
		return setOf(noun, propn)
	case class == noun && capital, class == propn && s.Tokens[i].Placeholder:
		return setOf(propn)
	case class == propn:
		return setOf(propn, adj, noun, intj)
	case class == adp || class == sconj:
		return n.preposition(w.lower)
	case class == adv && oneOf(w.lower, "up out off down on in over"):
		return setOf(adv, adp)
	case class == adv && oneOf(w.lower, "well today tomorrow yesterday tonight"):
		return setOf(adv, intj, noun)
	case class == adj && (strings.HasSuffix(w.lower, "ed") || strings.HasSuffix(w.lower, "ing")):
		return setOf(adj, verb)
	case class == other, class == adv && untagged && !strings.HasSuffix(w.lower, "ly"):
		// "in" and "which" of "in which" are each labelled RB.
		return anyTag
	}
	return setOf(class)
}

// functionWord is 0 for a word that needs no rule of its own.
func (n neighbours) functionWord(form string) tagSet {
	switch form {
	case "this", "these", "those", "which", "what", "whatever":
		switch {
		case !n.opensNounPhrase():
			return setOf(pron)
		case form[0] == 't':
			return setOf(det)
		}
		return setOf(det, pron)
	case "that":
		return n.that()
	case "there":
		switch {
		case n.isVerb(n.skip(setOf(adv))):
			return setOf(pron)
		case oneOf(n.form(-1), "is are was were n't"):
			return setOf(adv, pron)
		}
		return setOf(adv)
	case "about", "around", "over":
		if n.tag(1) == num && (form == "about" || n.tag(-1) == adp) {
			return setOf(adv)
		}
	case "all", "some", "any", "each", "no", "both", "either", "neither":
		return setOf(det, adv, cconj, intj)
	case "such", "half", "quite":
		if n.tag(1) == det {
			return setOf(det)
		}
	case "many", "several", "few", "other":
		return setOf(adj)
	case "to":
		if n.isVerb(n.skip(setOf(adv))) && !n.isGerund(1) {
			return setOf(part)
		}
		return n.preposition(form)
	}
	return 0
}

// that ignores SemCor's tag, which is IN for most determiners too.
func (n neighbours) that() tagSet {
	head := n.skip(setOf(adj))
	singular := n.tag(head) == noun && !strings.HasSuffix(n.Tokens[n.at+head].Of(n.Text), "s")
	opens := n.at == 0 || n.tag(-1) == adp || n.form(-1) == `"`
	switch {
	case n.isVerb(n.skip(setOf(adv))) && !n.isGerund(1), n.tag(1) == punct && n.form(1) != "," && n.form(1) != `"`:
		return setOf(pron)
	case singular && (opens || !n.opensClause() && n.tag(head+1) != adp):
		return setOf(det)
	case singular:
		return setOf(det, sconj)
	case opens && !n.opensClause():
		return setOf(pron)
	case oneOf(n.form(-1), "fact idea belief evidence view hope feeling possibility conclusion assumption impression conviction doubt"):
		return setOf(sconj)
	case n.tag(-1) == noun || n.tag(-1) == pron || n.tag(1) == adp || n.tag(1) == punct || n.tag(1) == adv:
		return setOf(sconj, pron)
	}
	return setOf(sconj)
}

func (n neighbours) verb(form string, class tag) tagSet {
	main := n.skip(setOf(adv, part))
	switch {
	case oneOf(form, "be am is are was were been being 's"):
		if n.form(-1) == "there" || n.form(-2) == "there" && n.tag(-1) != pron || n.form(1) == "there" && n.tag(1) == pron {
			return setOf(verb)
		}
		return setOf(aux)
	case !oneOf(form, "have has had having 've do does did"):
		return setOf(class)
	case n.isVerb(main) || n.tag(1) == part && n.form(1) != "to":
		return setOf(aux)
	case class == verb || n.form(1) == "to":
		return setOf(verb)
	}
	return setOf(aux, verb)
}

// preposition follows the treebank, in which one that introduces a clause is a conjunction.
func (n neighbours) preposition(form string) tagSet {
	switch {
	case oneOf(form, "if whether although unless whereas while"), n.isGerund(1) && n.tag(2) != noun:
		return setOf(sconj)
	case oneOf(form, "as since before after until till like than because though once so"):
		if n.opensClause() || form == "as" && n.isVerb(1) {
			return setOf(sconj)
		}
		return setOf(adp, sconj, adv)
	case n.isGerund(1), form == "for" && n.form(2) == "to":
		return setOf(adp, sconj)
	case n.tag(1) == punct || n.tag(1) == adp:
		return setOf(adp, adv, part)
	}
	return setOf(adp)
}

// allowParts narrows the words of a multiword or a hyphenated word.
func allowParts(words []word, t semcor.Token) {
	class := tagOf(t.POS)
	for i := range words {
		w := &words[i]
		capital := w.casing == titleCase || w.casing == upperCase
		switch {
		case class == propn && capital, class == noun && capital && w.Start > 0:
			w.allowed = setOf(propn)
			if i < len(words)-1 {
				w.allowed = setOf(propn, adj)
			}
		case class == verb && i == 0 && words[1].lower != "-" && words[1].Start > w.End:
			w.allowed = setOf(verb)
			if oneOf(w.lower, "be am is are was were been being 's") {
				w.allowed = setOf(aux)
			}
		case class == noun && i == len(words)-1:
			w.allowed = setOf(noun, adp, adv, adj)
		}
	}
}
