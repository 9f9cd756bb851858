package assist

import (
	"cmp"
	"slices"
	"strings"

	"yuyi/internal/fault"
)

func (f *finding) statePassage(r *result, quote, doc string, start int) {
	f.passage = cmp.Or(f.passage, flat(quote))
	f.state(f.quote(quote), source{Citation{Command: r.command, Quote: strings.TrimSpace(quote), Corpus: f.Corpus, Doc: doc, Start: &start}, r})
}

func (f *finding) examples(word string) {
	n := cmp.Or(f.N, 5)
	if f.meansCorpus() && f.Rank == 0 && (f.sense == "" || f.Has("corpus")) {
		c, ok := f.corpus()
		if !ok {
			return
		}
		query := f.spelt(word)
		if h, _ := f.hits(query); h.Total == 0 && slices.Contains(c.Attributes, "lemma") {
			query = f.query(word, "lemma", false)
		}
		if !f.absent(word, query) {
			f.passages(query, n, c)
		}
		if f.status == Answered || f.Has("corpus") || f.File != "" {
			return
		}
	}
	e, ok := f.lookUp(word)
	found := 0
	// Each sense gives one before any gives another.
	for round := 0; round < n && found < n; round++ {
		for _, s := range e.senses {
			if examples := s.examples(); round < len(examples) && found < n {
				cited := e.citeSense(s)
				cited.Quote, f.passage = examples[round], cmp.Or(f.passage, examples[round])
				f.state(f.words("%s is the wordnet's example of %s.", "%s是詞網的例句，詞義為 %s", f.quote(cited.Quote), f.gloss(s)), cited)
				found++
			}
		}
	}
	if ok && found == 0 {
		f.deny(f.words("The wordnet has no example of %s.", "詞網沒有%s的例句。", f.named(word)), e.cite())
	}
}

// examples leaves out those that show only a synonym, if any show the word.
func (s sense) examples() []string {
	all := slices.Clone(s.Examples)
	for _, facet := range s.Facets {
		all = append(all, facet.Examples...)
	}
	return slices.DeleteFunc(all, func(example string) bool {
		has := func(word string) bool { return strings.Contains(strings.ToLower(example), strings.ToLower(word)) }
		return !has(s.Lemma) && slices.ContainsFunc(s.Synonyms, has)
	})
}

func (f *finding) passages(query string, n int, c corpusInfo) {
	var h hits
	ask := f.in(request{"query": query, "sample": n})
	if c.Sentences > 0 {
		ask["context"] = "s"
	}
	r := f.call("search", ask, &h)
	for _, hit := range h.Hits {
		if sentence := hit.Left + hit.Hit + hit.Right; !slices.ContainsFunc(f.claims, func(c claim) bool { return c.Statement == f.quote(sentence) }) {
			f.statePassage(r, sentence, hit.Doc, hit.Start)
		}
	}
}

func (f *finding) like() {
	if f.Text == "" {
		f.needs(f.words("Like which sentence? Give it in quotation marks.", "要找和哪一句相似的句子？請用「」標出。"))
		return
	}
	if _, ok := f.corpus(); !ok {
		return
	}
	var found struct {
		Passages []struct {
			Text, Doc string
			Start     int
		}
	}
	ask := f.in(request{"text": f.Text, "limit": cmp.Or(f.N, 5)})
	r := f.call("corpus similar", ask, &found)
	opening := f.words("These passages of %s are the nearest, the best first. They may not be near.", "以下是 %s 中最接近的段落，依相近程度排列；未必真的相近。", f.place())
	if f.err != nil && fault.KindOf(f.err) == fault.Unavailable {
		f.err, ask["method"] = nil, "bm25"
		r = f.call("corpus similar", ask, &found)
		opening = f.words("No encoder could be had, so these passages of %s are ranked by shared words.", "無法取得編碼器，所以 %s 的這些段落是依共同的詞排列。", f.place())
	}
	if f.excuse() {
		return
	} else if len(found.Passages) == 0 {
		f.deny(f.words("%s has no passage like that.", "%s 中沒有相似的段落。", f.place()), r.cite())
		return
	}
	f.remark(opening)
	for _, p := range found.Passages {
		f.statePassage(r, p.Text, p.Doc, p.Start)
	}
	f.passage = f.Text
}
