package assist

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"yuyi/internal/text"
)

// query is the CQL for a word's tokens, by an attribute. A plain word or phrase needs none.
func (f *finding) query(word, attribute string, anyCase bool) string {
	if strings.HasPrefix(word, "[") || attribute == "word" && f.POS == "" && !anyCase && !strings.ContainsAny(word, `"'[]()<>`) {
		return word
	}
	var tokens []string
	for part := range strings.FieldsSeq(word) {
		test := attribute + `="` + strings.ReplaceAll(regexp.QuoteMeta(part), `"`, `\"`) + `"`
		if anyCase {
			test += "%c"
		}
		if f.POS != "" && tokens == nil {
			test += ` & pos="` + posPattern(f.POS) + `"`
		}
		tokens = append(tokens, "["+test+"]")
	}
	return strings.Join(tokens, " ")
}

type hits struct {
	Total      int
	PerMillion float64 `json:"per_million"`
	Hits       []hit
	Groups     []group
}

type group struct {
	Values     []string
	Hits       int
	PerMillion float64 `json:"per_million"`
}

type hit struct {
	Start                 int
	Doc, Left, Hit, Right string
}

func (f *finding) hits(query string) (h hits, r *result) {
	r = f.call("search", f.in(request{"query": query, "count": true}), &h)
	return h, r
}

// spelt is the word as the corpus has it: in the user's Simplified characters, or in any case, if only so.
func (f *finding) spelt(word string) (query string) {
	query = f.query(word, "word", false)
	if h, _ := f.hits(query); h.Total > 0 {
		return query
	}
	other := f.query(word, "word", text.LangOf(word) == text.English)
	for i := 0; i < len(f.checker.Asked); i += 2 {
		if at := strings.Index(f.checker.Asked[i+1], word); at >= 0 && text.LangOf(word) == text.Chinese {
			other = f.query(f.checker.Asked[i][at:at+len(word)], "word", false)
		}
	}
	if h, _ := f.hits(other); h.Total > 0 {
		return other
	}
	return query
}

func (f *finding) counts() {
	c, ok := f.corpus()
	if !ok {
		return
	}
	var totals []int
	var sources []source
	for _, word := range f.Words {
		if f.By != "" || len(f.Where) > 1 {
			f.trend(word)
			continue
		}
		total, r := f.count(word, c)
		totals, sources = append(totals, total), append(sources, r.cite())
	}
	if len(totals) == 2 && totals[0] != totals[1] && f.status == Answered {
		f.state(f.words("So %s is the more frequent.", "因此%s較常出現。", f.quote(f.Words[slices.Index(totals, slices.Max(totals))])), sources...)
	}
}

func (f *finding) count(word string, c corpusInfo) (int, *result) {
	type way struct{ query, how string }
	ways := []way{{f.query(word, "word", false), ""}}
	if text.LangOf(word) == text.Chinese {
		ways[0].query = f.spelt(word)
	} else {
		ways = append(ways, way{f.query(word, "word", true), f.words("In any case, ", "不分大小寫，")})
		if slices.Contains(c.Attributes, "lemma") {
			ways = append(ways, way{f.query(word, "lemma", false), f.words("As a lemma, in all its forms, ", "作為詞元（含各種形式），")})
		}
		if f.Has("lemma") {
			ways = ways[len(ways)-1:]
		} else if f.Has("anycase") {
			ways = ways[1:]
		}
	}
	var totals []int
	var first *result
	for i, w := range ways {
		h, r := f.hits(w.query)
		if first = cmp.Or(first, r); f.excuse() {
			return 0, r
		}
		if i > 0 && (h.Total == 0 || slices.Contains(totals, h.Total)) {
			continue
		}
		totals = append(totals, h.Total)
		f.state(capital(w.how+f.words("%[1]s occurs %[2]d %[3]s in %[4]s.", "%[1]s在 %[4]s 中出現 %[2]d %[3]s。", f.named(word), h.Total, f.words(plural(h.Total, "time"), "次"), f.place())), r.cite())
		if f.Has("rate") {
			f.state(f.words("That is %.2f per million tokens.", "相當於每百萬詞 %.2f 次。", h.PerMillion), r.asJSON().cite())
		}
	}
	for _, unit := range [][4]string{{"document", "doc", "documents", "篇文件"}, {"sentence", "s", "sentences", "個句子"}} {
		if f.Has(unit[0]) && f.Has("many|share") && (unit[1] == "doc" || c.Sentences > 0) {
			h, r := f.hits("<" + unit[1] + "/> containing " + cql(ways[0].query))
			f.state(f.words("It is in %d of the %s.", "它出現在 %d %s中。", h.Total, f.words(unit[2], unit[3])), r.cite())
		}
	}
	return totals[0], first
}

// cql spells out a query that is a plain word or phrase, which cannot stand in a larger one.
func cql(query string) string {
	if strings.HasPrefix(query, "[") {
		return query
	}
	return `"` + strings.Join(strings.Fields(regexp.QuoteMeta(query)), `" "`) + `"`
}

// containing counts, and shows, the sentences or documents that have all of the words, or none.
func (f *finding) containing() {
	c, ok := f.corpus()
	if !ok {
		return
	}
	query, unit, operator := "<s/>", f.words("Sentences", "句子"), " containing "
	if c.Sentences == 0 || f.Has("document") && !f.Has("sentence") {
		query, unit = "<doc/>", f.words("Documents", "文件")
	}
	have, and := f.words("that have", "含有"), f.words(" and ", "和")
	if f.Has("lacking") {
		operator, have, and = " !containing ", f.words("that do not have", "不含"), f.words(" or ", "或")
	}
	var quoted []string
	for _, word := range f.Words {
		query, quoted = query+operator+"("+cql(f.spelt(word))+")", append(quoted, f.named(word))
	}
	h, r := f.hits(query)
	if f.excuse() {
		return
	}
	f.state(f.words("%[1]s of %[2]s %[3]s %[4]s: %[5]d.", "%[2]s 中%[3]s%[4]s的%[1]s數：%[5]d。", unit, f.place(), have, strings.Join(quoted, and), h.Total), r.cite())
	if h.Total > 0 && !f.Has("many|often") && strings.HasPrefix(query, "<s/>") {
		f.passages(query, cmp.Or(f.N, 5), c)
	}
}

func (f *finding) size() {
	if f.Has("wordnet") {
		var list []struct {
			ID                     string
			Words, Senses, Synsets int
		}
		r := f.call("wordnet list", request{}, &list)
		for _, w := range list {
			f.state(f.words("The wordnet %s has %d words, %d senses and %d synsets.", "詞網 %s 有 %d 個詞、%d 個詞義、%d 個同義詞集。", w.ID, w.Words, w.Senses, w.Synsets), r.cite())
		}
		if list == nil {
			f.deny(f.words("No wordnet is installed.", "尚未安裝任何詞網。"), r.cite())
		}
		return
	}
	c, ok := f.corpus()
	if ok && len(f.Where) > 0 {
		if h, r := f.hits("[]"); !f.excuse() {
			f.state(f.words("%s has %d tokens.", "%s有 %d 個詞。", f.place(), h.Total), r.cite())
		}
	} else if ok {
		f.state(f.words("%s has %d tokens, with punctuation, of %d distinct words; sentences: %d; documents: %d.", "%s 有 %d 個詞（含標點），不重複的詞 %d 個；句子 %d 個；文件 %d 篇。",
			f.place(), c.Tokens, c.Types, c.Sentences, c.Documents), c.cite())
	}
}

func (f *finding) topWords() { f.commonest("", "") }

// commonest lists the corpus's words, or those that match the pattern that was made of a part.
func (f *finding) commonest(pattern, part string) {
	if _, ok := f.corpus(); !ok {
		return
	}
	var list struct{ Rows []map[string]any }
	ask, attribute := request{"no_punct": true, "limit": cmp.Or(f.N, f.Rank, 10), "pos": posPattern(f.POS), "regex": pattern}, "word"
	if f.Has("lemma") {
		attribute = "lemma"
	}
	if ask["attribute"] = attribute; f.Has("ngram2") {
		ask["ngram"] = 2
	} else if f.Has("ngram3") {
		ask["ngram"] = 3
	}
	most, which := ask["limit"].(int), cmp.Or(f.posName(f.POS), f.words("word", "詞"))
	if pattern != "" {
		ask["limit"], which = 0, f.words("such %s", "這類%s", which)
	}
	r := f.call("corpus freq", f.in(ask), &list)
	if f.excuse() {
		return
	}
	if pattern != "" && len(list.Rows) > 0 {
		f.state(f.words("Distinct words of %[1]s that %[2]s: %[3]d.", "%[1]s 中%[2]s的詞有 %[3]d 種。", f.place(), f.matching(part), len(list.Rows)), r.cite())
	}
	var items []string
	for _, row := range list.Rows[:min(most, len(list.Rows))] {
		items = append(items, f.words("%v (%.0f)", "%v（%.0f 次）", row[attribute], row["count"]))
	}
	if items == nil {
		f.deny(f.words("%s has no such words.", "%s 中沒有這樣的詞。", f.place()), r.cite())
		return
	}
	f.word, _ = list.Rows[0][attribute].(string)
	f.state(f.words("The commonest %[1]ss in %[2]s, with their counts: %[3]s.", "%[2]s 中最常見的%[1]s：%[3]s。", which, f.place(), f.list(items)), r.cite())
}

// absent says that the corpus lacks a word, if it does.
func (f *finding) absent(word, query string) bool {
	h, r := f.hits(query)
	if f.excuse() {
		return true
	}
	if h.Total == 0 {
		f.deny(capital(f.words("%s does not occur in %s, so I have no evidence there.", "%s沒有出現在 %s 中，所以找不到證據。", f.named(word), f.place())), r.cite())
	}
	return h.Total == 0
}

func (f *finding) collocates(word string) {
	if _, ok := f.corpus(); !ok {
		return
	}
	// In "which adjectives go with tea", the part of speech is the partners'.
	class := f.POS
	defer func() { f.POS = class }()
	partners := posPattern(class)
	if f.POS = ""; f.Has("own_pos") {
		f.POS, partners = class, ""
	}
	query := f.spelt(word)
	if f.absent(word, query) {
		return
	}
	ask := f.in(request{"query": query, "no_punct": true, "limit": cmp.Or(f.N, 10), "pos": partners})
	what := f.words("strongest collocates (by logDice) of", "最強的搭配詞（依 logDice）")
	if f.Has("follows") {
		ask["left"], ask["right"], ask["measure"], what = 0, 1, "count", f.words("commonest words just after", "後面最常接的詞")
	} else if f.Has("precedes") {
		ask["left"], ask["right"], ask["measure"], what = 1, 0, "count", f.words("commonest words just before", "前面最常見的詞")
	}
	var found struct {
		Collocates []struct {
			Collocate string
			O         int
		}
	}
	r := f.call("corpus collocates", ask, &found)
	if len(found.Collocates) == 0 { // as in a small corpus
		ask["min_count"] = 1
		r = f.call("corpus collocates", ask, &found)
	}
	var items []string
	for _, c := range found.Collocates {
		items = append(items, f.words("%s (%d)", "%s（%d 次）", c.Collocate, c.O))
	}
	if f.excuse() {
		return
	} else if items == nil {
		f.deny(f.words("%s has no such collocates in %s.", "%s在 %s 中沒有這樣的搭配詞。", f.quote(word), f.place()), r.cite())
		return
	}
	f.state(f.words("The %[1]s %[2]s in %[3]s, with their counts together: %[4]s.", "%[2]s在 %[3]s 中%[1]s：%[4]s。", what, f.named(word), f.place(), f.list(items)), r.cite())
}
