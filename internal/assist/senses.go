package assist

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"yuyi/internal/text"
)

// mostSenses are listed of a word, unless all are asked for.
const mostSenses = 20

// sense is the part of "wordnet show" and "wordnet find" that answers use.
type sense struct {
	ID, Lemma, POS, Definition, Wordnet, Synset, Zhuyin, Text string
	Synonyms, Examples                                        []string
	Count                                                     int
	Score                                                     float64
	SynsetInferred                                            bool `json:"synset_inferred"`
	Facets                                                    []struct{ Examples []string }
	Relations                                                 []struct{ Type, ID, Lemma string }
	Translations                                              []struct {
		Lang  text.Lang
		Words []string
	}
}

func (r *result) citeSense(s sense) source {
	return source{Citation{Command: r.command, Sense: s.ID, Wordnet: s.Wordnet, Definition: s.Definition}, r}
}

// posPatterns match the tags of each class: Universal Dependencies', Penn's and CKIP's.
func posPattern(class string) string {
	return map[string]string{
		"noun": "NOUN|NNS?|N[abcdv].*", "verb": "V.*", "adjective": "ADJ|JJ.?|A", "adverb": "ADV|RB.?|D|D[afk].*",
	}[class]
}

func (f *finding) posName(tag string) string {
	for _, names := range [][3]string{{"NOUN", "noun", "名詞"}, {"VERB", "verb", "動詞"}, {"ADJ", "adjective", "形容詞"}, {"ADV", "adverb", "副詞"}} {
		if tag == names[0] || tag == names[1] {
			return f.words(names[1], names[2])
		}
	}
	return tag
}

// named is the word that is asked about, with the part of speech if one is.
func (f *finding) named(word string) string {
	if f.POS == "" {
		return f.quote(word)
	}
	return f.words("the %s %s", "%s%s", f.posName(f.POS), f.quote(word))
}

func (f *finding) gloss(s sense) string {
	return f.words("%s (%s) %s", "%s（%s）%s", s.Lemma, f.posName(s.POS), f.quote(s.Definition))
}

// entry is the senses of a word that the question means.
type entry struct {
	*result
	lemma  string
	senses []sense
	others []string // the lemmas that it may also be a form of
}

func sameWord(a, b string) bool {
	return strings.EqualFold(strings.ReplaceAll(a, "_", " "), strings.ReplaceAll(b, "_", " "))
}

// lookUp says so if there are no senses.
func (f *finding) lookUp(word string) (e entry, ok bool) {
	var shown struct {
		Senses      []sense
		Suggestions []string
	}
	e.result = f.call("wordnet show", request{"word": word, "wordnet": f.Lexicon.Wordnet(word)}, &shown)
	if len(shown.Senses) == 0 {
		sentence := f.words("The wordnet has no entry for %s, so I have no evidence.", "詞網沒有收錄%s，所以找不到證據。", f.quote(word))
		if f.deny(sentence, e.cite()); len(shown.Suggestions) > 0 {
			f.deny(f.words("Near spellings: %s.", "相近的寫法：%s。", f.list(shown.Suggestions)), e.cite())
		}
		return e, false
	}
	if e.senses = shown.Senses; f.POS != "" {
		e.senses = f.ofClass(e.senses)
	}
	if len(e.senses) > 0 {
		if e.lemma = e.senses[0].Lemma; slices.ContainsFunc(e.senses, func(s sense) bool { return s.Lemma == word }) {
			e.lemma = word
		}
		e.senses = slices.DeleteFunc(e.senses, func(s sense) bool {
			if !sameWord(s.Lemma, e.lemma) && !slices.Contains(e.others, s.Lemma) {
				e.others = append(e.others, s.Lemma)
			}
			return !sameWord(s.Lemma, e.lemma)
		})
	}
	if i := slices.IndexFunc(e.senses, func(s sense) bool { return s.ID == f.sense }); i >= 0 {
		e.senses = e.senses[i : i+1]
	} else if f.Rank > 0 {
		if e.senses = e.senses[min(f.Rank-1, len(e.senses)):min(f.Rank, len(e.senses))]; len(e.senses) > 0 {
			f.sense = e.senses[0].ID
		}
	}
	if len(e.senses) == 0 {
		f.deny(f.words("The wordnet has no such sense of %s.", "詞網中，%s沒有這樣的詞義。", f.named(word)), e.cite())
	}
	return e, len(e.senses) > 0
}

// ofClass asks the wordnet, which knows the class of each tag.
func (f *finding) ofClass(senses []sense) (kept []sense) {
	for i, s := range senses {
		if s.POS == strings.ToUpper(s.POS) && len(s.POS) > 2 && !text.IsHan([]rune(s.Lemma)[0]) {
			if f.posName(s.POS) == f.posName(f.POS) {
				kept = append(kept, s)
			}
		} else if i == 0 || s.Lemma != senses[i-1].Lemma {
			found, _ := f.findLemma(s.Lemma, 0)
			for _, s := range senses {
				if slices.ContainsFunc(found.Senses, func(t sense) bool { return t.ID == s.ID }) {
					kept = append(kept, s)
				}
			}
		}
	}
	return kept
}

type foundSenses struct {
	Total  int
	Senses []sense
}

// findLemma is the one command that prints a word's number of senses.
func (f *finding) findLemma(lemma string, limit int) (found foundSenses, r *result) {
	r = f.call("wordnet find", request{
		"pattern": "^" + regexp.QuoteMeta(lemma) + "$", "in": "lemma", "pos": f.POS, "limit": limit, "wordnet": f.Lexicon.Wordnet(lemma),
	}, &found)
	return found, r.asJSON()
}

// asJSON cites a result for a number that its table leaves out.
func (r result) asJSON() *result {
	if before, after, ok := strings.Cut(r.command, " -- "); ok && !strings.Contains(before, "'") {
		r.command = before + " --format json -- " + after
	} else {
		r.command += " --format json"
	}
	return &r
}

func (f *finding) countSenses(word string) {
	e, ok := f.lookUp(word)
	if !ok {
		return
	}
	for i, lemma := range append([]string{e.lemma}, e.others...) {
		found, r := f.findLemma(lemma, 0)
		has := f.words("%s has %d %s in the wordnet.", "%s在詞網中有 %d 個%s。", f.named(lemma), found.Total, f.words(plural(found.Total, "sense"), "詞義"))
		if i > 0 || !sameWord(word, lemma) {
			has = f.words("%s is a form of %s; %s", "%s是%s的一種形式；%s", f.quote(word), f.quote(lemma), has)
		}
		f.state(capital(has), r.cite(), e.cite())
	}
}

func plural(n int, noun string) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}

func capital(s string) string {
	if rest, ok := strings.CutPrefix(s, "the "); ok {
		return "The " + rest
	}
	return s
}

// some calls each for the first items, as many as were asked for or else usual, and says if there are more.
func some[T any](f *finding, items []T, usual int, r *result, each func(T)) {
	n := min(cmp.Or(f.N, usual), len(items))
	if f.Has("every") {
		n = len(items)
	}
	for _, item := range items[:n] {
		each(item)
	}
	if n < len(items) && f.N == 0 {
		f.deny(f.words("The command lists the rest.", "其餘請見這道指令的結果。"), r.cite())
	}
}

func (f *finding) define(word string) {
	if e, ok := f.lookUp(word); ok {
		f.listSenses(e, mostSenses)
		if len(e.others) > 0 {
			f.state(f.words("%s is also a form of %s.", "%s也是 %s 的一種形式。", f.quote(word), f.list(e.others)), e.cite())
		}
	}
}

func (f *finding) listSenses(e entry, most int) {
	some(f, e.senses, most, e.result, func(s sense) {
		f.state(f.words("%s (%s) means %s.", "%s（%s）的意思是%s", s.Lemma, f.posName(s.POS), f.quote(s.Definition)), e.citeSense(s))
	})
}

func distinct[T any](items []T, values func(T) []string) (all []string) {
	for _, item := range items {
		for _, value := range values(item) {
			if value != "" && !slices.Contains(all, value) {
				all = append(all, value)
			}
		}
	}
	return all
}

func (f *finding) partsOfSpeech(word string) {
	if e, ok := f.lookUp(word); ok {
		tags := distinct(e.senses, func(s sense) []string { return strings.Split(f.posName(s.POS), ",") })
		f.state(f.words("The wordnet lists %s as: %s.", "%s在詞網中的詞性：%s。", f.quote(e.lemma), f.list(tags)), e.cite())
	}
}

func (f *finding) pronounce(word string) {
	e, ok := f.lookUp(word)
	if sounds := distinct(e.senses, func(s sense) []string { return []string{s.Zhuyin} }); len(sounds) > 0 {
		f.state(f.words("%s is read %s.", "%s的注音是 %s。", f.quote(e.lemma), f.list(sounds)), e.cite())
	} else if ok {
		f.deny(f.words("The wordnet gives no pronunciation of %s.", "詞網沒有記載%s的讀音。", f.quote(word)), e.cite())
	}
}

// translate looks in every wordnet, since the default one of a language may have no links.
func (f *finding) translate(word string) {
	var shown struct{ Senses []sense }
	r := f.call("wordnet show", request{"word": word, "wordnet": "all"}, &shown)
	foreign := func(s sense) (words []string) {
		for _, t := range s.Translations {
			if t.Lang != text.LangOf(word) {
				words = append(words, t.Words...)
			}
		}
		return distinct(words, func(w string) []string { return []string{w} })
	}
	linked := slices.DeleteFunc(shown.Senses, func(s sense) bool {
		return foreign(s) == nil || f.POS != "" && f.posName(s.POS) != f.posName(f.POS) || f.sense != "" && s.ID != f.sense
	})
	if len(linked) == 0 {
		f.deny(f.words("No installed wordnet has a translation of %s, so I have no evidence.", "已安裝的詞網都沒有%s的翻譯，所以找不到證據。", f.quote(word)), r.cite())
	}
	some(f, linked, mostSenses, r, func(s sense) {
		f.state(f.words("%s translates as: %s.", "%s的翻譯：%s。", f.gloss(s), f.list(foreign(s))), r.citeSense(s))
	})
}

func (f *finding) wordFor() {
	if f.Text == "" {
		f.needs(f.words("What should the word mean? Put the description in quotation marks.", "要找什麼意思的詞？請用「」標出描述。"))
		return
	}
	var found foundSenses
	limit, wordnet := cmp.Or(f.N, 5), f.Lexicon.Wordnet(f.Text)
	// One who copies a definition wants its word, which needs no encoder.
	r := f.call("wordnet find", request{"pattern": "^" + regexp.QuoteMeta(f.Text) + `[.。]?$`, "in": "definition", "limit": limit, "wordnet": wordnet}, &found)
	if found.Total == 0 {
		r = f.call("wordnet find", request{"like": f.Text, "limit": limit, "pos": f.POS, "wordnet": wordnet}, &found)
		f.remark(f.words("These words have the nearest definitions, the best first. Read them, since none may fit.", "以下是定義最接近的詞，依相近程度排列；未必都合適，請自行判斷。"))
	}
	for i, s := range found.Senses {
		if i == 0 {
			f.word, f.sense = s.Lemma, s.ID
		}
		f.state(f.words("%s (%s) means %s.", "%s（%s）的意思是%s", f.list(append([]string{s.Lemma}, s.Synonyms...)), f.posName(s.POS), f.quote(s.Definition)), r.citeSense(s))
	}
}

func (f *finding) matching(part string) string {
	switch {
	case f.Has("pattern"):
	case f.Has("starts"):
		return f.words("begin with %s", "以%s開頭", f.quote(part))
	case f.Has("ends"):
		return f.words("end with %s", "以%s結尾", f.quote(part))
	}
	return f.words("match %s", "符合%s", f.quote(part))
}

// match searches the wordnet's words, definitions or examples, or the corpus's words.
func (f *finding) match(part string) {
	pattern, field := regexp.QuoteMeta(part), "lemma"
	switch {
	case f.Has("pattern"):
		pattern = part
	case f.Has("starts"):
		pattern = "^" + pattern
	case f.Has("ends"):
		pattern += "$"
	}
	switch {
	case f.Has("example"):
		field = "example"
	case f.Has("sense"):
		field = "definition"
	case f.Has("corpus") && !f.Has("wordnet"):
		f.commonest(".*(?:"+pattern+").*", part)
		return
	}
	var found foundSenses
	r := f.call("wordnet find", request{"pattern": pattern, "in": field, "pos": f.POS, "limit": cmp.Or(f.N, mostSenses), "wordnet": f.Lexicon.Wordnet(part)}, &found).asJSON()
	if f.excuse() {
		return
	}
	where := map[string]string{"lemma": f.words("word", "詞形"), "example": f.words("example", "例句"), "definition": f.words("definition", "定義")}[field]
	f.state(f.words("Senses whose %ss %s: %d.", "%s%s的詞義有 %d 個。", where, f.matching(part), found.Total), r.cite())
	for _, s := range found.Senses {
		f.state(f.gloss(s), r.citeSense(s))
	}
}
