package assist

import (
	"cmp"
	"slices"
	"strings"
)

// shareTable is the part of "sense freq" and "sense trend" that answers use.
type shareTable struct {
	Groups []struct {
		Group, Basis   string
		Uses, Examined int
	}
	Senses []share
}

type share struct {
	Group, Sense, Definition string
	Share, Low, High, Count  float64
}

func (s share) cite(r *result) source {
	return r.citeSense(sense{ID: s.Sense, Definition: s.Definition})
}

// real leaves out what is no sense, and what the commands' tables leave out for its rarity.
func (t shareTable) real(group string) []share {
	return slices.DeleteFunc(slices.Clone(t.Senses), func(s share) bool { return s.Group != group || s.Definition == "" || s.Share < 0.01 })
}

func (f *finding) surveying(word string) request {
	return request{"word": word, "corpus": f.Corpus, "where": f.Where, "pos": f.POS, "wordnet": f.Lexicon.Wordnet(word)}
}

func (f *finding) warn(t shareTable) {
	for _, g := range t.Groups {
		if g.Basis == "unaudited" {
			f.remark(f.words("These are a tagger's estimates, and carry its errors. Audit them with yuyi sense review before you publish them.",
				"這些是標記器的估計，含有它的錯誤；發表前請用 yuyi sense review 查核。"))
			return
		}
	}
}

func (f *finding) senseShares(word string) {
	if !f.meansCorpus() {
		f.commonestInWordnet(word)
		return
	}
	if _, ok := f.corpus(); !ok {
		return
	}
	if f.By != "" {
		f.trend(word)
		return
	}
	if _, ok := f.lookUp(word); !ok {
		return
	}
	var t shareTable
	r := f.call("sense freq", f.surveying(word), &t)
	if f.excuse() {
		return
	}
	shares := t.real("")
	if len(shares) == 0 {
		f.deny(f.words("No use of %s in %s has a listed sense.", "%s在 %s 中的用例都沒有詞網所列的詞義。", f.named(word), f.place()), r.cite())
		return
	}
	top := shares[0]
	f.sense = top.Sense
	f.state(f.words("The commonest sense of %[1]s in %[2]s is %[3]s (%[4]s), with %.1[5]f%% of its uses (%[6]d in all; interval %.1[7]f%% to %.1[8]f%%).",
		"%[1]s在 %[2]s 中最常見的詞義是%[3]s（%[4]s），佔 %[6]d 筆用例的 %.1[5]f%%（區間 %.1[7]f%% 至 %.1[8]f%%）。",
		f.named(word), f.place(), f.quote(top.Definition), top.Sense, 100*top.Share, t.Groups[0].Uses, 100*top.Low, 100*top.High), top.cite(r))
	usual := 2
	if f.Has("share|many|often") || !f.Has("common") {
		usual = mostSenses
	}
	for _, s := range shares[1:min(len(shares), cmp.Or(f.N, usual+1))] {
		f.state(f.words("Then comes %s (%s), with %.1f%%.", "其次是%s（%s），佔 %.1f%%。", f.quote(s.Definition), s.Sense, 100*s.Share), s.cite(r))
	}
	if f.Has("many|often") {
		var counts []string
		for _, s := range shares {
			if s.Count >= 1 {
				counts = append(counts, f.words("%s (%.0f)", "%s（%.0f 次）", s.Sense, s.Count))
			}
		}
		f.state(f.words("Uses of each, rounded: %s.", "各詞義的次數（四捨五入）：%s。", f.list(counts)), r.cite())
	}
	f.warn(t)
}

func (f *finding) commonestInWordnet(word string) {
	e, ok := f.lookUp(word)
	if !ok {
		return
	}
	top := slices.MaxFunc(e.senses, func(a, b sense) int { return cmp.Compare(a.Count, b.Count) })
	if top.Count == 0 {
		f.deny(f.words("The wordnet has no counts for %s, so I have no evidence; a corpus could give some.", "詞網沒有%s的詞義次數，所以找不到證據；可以改用語料庫。", f.named(word)), e.cite())
		return
	}
	f.sense = top.ID
	f.state(f.words("By the wordnet's own counts, the commonest sense of %s is %s (%s, count %d).", "依詞網本身的統計，%s最常見的詞義是%s（%s，%d 次）。",
		f.named(e.lemma), f.quote(top.Definition), top.ID, top.Count), e.citeSense(top))
}

// trend counts a word or its senses in groups, by time unless the question says otherwise.
func (f *finding) trend(word string) {
	c, ok := f.corpus()
	if !ok {
		return
	}
	if len(f.Where) > 1 && f.By == "" {
		f.By, _, _ = strings.Cut(f.Where[1], "=")
	}
	by := c.grouping(f.By)
	if by == "" {
		f.deny(f.words("%s has no dates or other such metadata to follow, so I have no evidence.", "%s 沒有可供分組的日期或其他資料，所以找不到證據。", f.corpusLabel()), c.cite())
		return
	}
	if f.Has("sense|mean") {
		f.senseTrend(word, by)
		return
	}
	query := f.spelt(word)
	if f.absent(word, query) {
		return
	}
	var h hits
	r := f.call("search", f.in(request{"query": query, "by": by, "limit": 0}), &h)
	if f.excuse() {
		return
	}
	overTime := by == c.grouping("") || strings.Contains(by, ":")
	if !strings.Contains(by, ":") && overTime { // such groups come by their hits
		order := c.Metadata[slices.IndexFunc(c.Metadata, func(m field) bool { return m.Name == by })].Samples
		slices.SortStableFunc(h.Groups, func(a, b group) int {
			if by == "year" {
				return cmp.Compare(a.Values[0], b.Values[0])
			}
			return cmp.Compare(slices.Index(order, a.Values[0]), slices.Index(order, b.Values[0]))
		})
	}
	f.stateGroups(word, by, slices.DeleteFunc(h.Groups, func(g group) bool { return g.Values[0] == "" }), r)
}

func (f *finding) stateGroups(word, by string, groups []group, r *result) {
	if len(groups) == 0 {
		f.deny(f.words("No text that has %s has that metadata.", "含有%s的文本都沒有這項資料。", f.quote(word)), r.cite())
		return
	}
	peak := slices.MaxFunc(groups, func(a, b group) int { return cmp.Compare(a.PerMillion, b.PerMillion) })
	first, last := groups[0], groups[len(groups)-1]
	f.state(f.words("In %[1]s, the rate of %[2]s is highest in %[3]s.", "在 %[1]s 中，%[2]s的相對頻率以 %[3]s 最高。", f.place(), f.named(word), peak.Values[0]), r.cite())
	if (strings.Contains(by, ":") || by == "year") && first.PerMillion != last.PerMillion {
		change := f.words("rose", "上升")
		if last.PerMillion < first.PerMillion {
			change = f.words("fell", "下降")
		}
		f.state(f.words("From %s to %s its rate %s; that is not a test of significance.", "從 %s 到 %s，相對頻率%s（未經顯著性檢定）。", first.Values[0], last.Values[0], change), r.cite())
	}
	some(f, groups, 60, r, func(g group) {
		f.state(f.words("%s: %d %s, %.3f per million tokens.", "%s：%d %s，每百萬詞 %.3f 次。", g.Values[0], g.Hits, f.words(plural(g.Hits, "time"), "次"), g.PerMillion), r.cite())
	})
}

func (f *finding) senseTrend(word, by string) {
	var trend struct{ Series []shareTable }
	ask := f.surveying(word)
	ask["by"] = by
	r := f.call("sense trend", ask, &trend)
	if f.excuse() {
		return
	}
	for _, t := range trend.Series {
		for _, g := range t.Groups {
			if shares := t.real(g.Group); len(shares) > 0 {
				top := slices.MaxFunc(shares, func(a, b share) int { return cmp.Compare(a.Share, b.Share) })
				f.state(f.words("%[1]s: the commonest sense of %[2]s is %[3]s (%[4]s), with %.1[5]f%% of its uses (%[6]d in all).", "%[1]s：%[2]s最常見的詞義是%[3]s（%[4]s），佔 %[6]d 筆用例的 %.1[5]f%%。",
					g.Group, f.named(word), f.quote(top.Definition), top.Sense, 100*top.Share, g.Uses), top.cite(r))
			}
		}
		f.warn(t)
	}
}
