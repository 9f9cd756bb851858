package assist

import (
	"cmp"
	"slices"
	"strings"

	"yuyi/internal/text"
)

// corpusInfo is the part of "corpus info" that answers use.
type corpusInfo struct {
	*result                             `json:"-"`
	Tokens, Documents, Types, Sentences int
	Attributes                          []string
	Metadata                            []field
}

type field struct {
	Name, From, To string
	Distinct       int
	Samples        []string
}

func (f *finding) info(corpus string) (c corpusInfo) {
	c.result = f.call("corpus info", request{"name": corpus}, &c)
	return c
}

// values lists the fields, with their values if those are few.
func (c corpusInfo) values() map[string][]string {
	fields := map[string][]string{}
	for _, m := range c.Metadata {
		if m.Name == "id" || strings.HasPrefix(m.Name, "mw.") { // "verb" does not mean the multiwords that are verbs
			continue
		}
		if fields[m.Name] = nil; m.From == "" && m.Distinct <= len(m.Samples) {
			fields[m.Name] = slices.DeleteFunc(m.Samples, text.IsDigits)
		}
	}
	return fields
}

// timeField is the metadata that holds a year or a date, or "".
func (c corpusInfo) timeField() string {
	if i := slices.IndexFunc(c.Metadata, func(m field) bool { return m.From != "" && m.Name != "id" || m.Name == "year" }); i >= 0 {
		return c.Metadata[i].Name
	}
	return ""
}

// grouping turns what a question calls a grouping into the corpus's own, or "". With none, it is by time.
func (c corpusInfo) grouping(by string) string {
	fields, dates := c.values(), c.timeField()
	if _, ok := fields[by]; ok && (by != dates || by == "year") {
		return by
	}
	switch unit := slices.Contains([]string{"century", "decade", "year", "month"}, by); {
	case dates == "year" && !unit:
		return dates
	case dates != "" && unit:
		return dates + ":" + by
	case dates != "" && by != "genre":
		m := c.Metadata[slices.IndexFunc(c.Metadata, func(m field) bool { return m.Name == dates })]
		if len(m.From) > 4 && len(m.To) > 4 && m.From[:4] == m.To[:4] {
			return dates + ":month"
		}
		return dates + ":year"
	}
	for _, name := range []string{"period", "era", "dynasty", "decade", "time", "month", "grade", "age", "時期", "朝代", "年代", "年份"} {
		if _, ok := fields[name]; ok && by != "genre" {
			return name
		}
	}
	return ""
}

func (f *finding) corpora() (names []string) {
	var list []struct{ Name string }
	f.call("corpus list", request{}, &list)
	for _, c := range list {
		names = append(names, c.Name)
	}
	return names
}

// corpusIfAny is the corpus that the question or the user named, or else the only one.
func (f *finding) corpusIfAny() string {
	name := cmp.Or(f.Corpus, f.Assistant.Corpus)
	if all := f.corpora(); name == "" && len(all) == 1 {
		return all[0]
	}
	return name
}

// meansCorpus is for the questions that a wordnet can answer too.
func (f *finding) meansCorpus() bool {
	return f.Has("corpus") || !f.Has("wordnet") && cmp.Or(f.Corpus, f.Assistant.Corpus) != ""
}

func (f *finding) corpusLabel() string {
	name := cmp.Or(f.Corpus, f.Assistant.Corpus)
	if f.File != "" && name == f.Assistant.Corpus {
		return f.File
	}
	return name
}

// place names the text that is meant.
func (f *finding) place() string {
	if len(f.Where) == 0 {
		return f.corpusLabel()
	}
	return f.words("%s (%s)", "%s（%s）", f.corpusLabel(), f.list(f.Where))
}

// corpus asks for one if there is none.
func (f *finding) corpus() (c corpusInfo, ok bool) {
	if f.Corpus = f.corpusIfAny(); f.Corpus == "" {
		f.needs(f.words("That needs a corpus: name one with --corpus, or give your own data with --file.", "這個問題需要語料：請用 --corpus 指定語料庫，或用 --file 提供自己的資料。"))
		return c, false
	}
	c = f.info(f.Corpus)
	f.Where = slices.Clone(f.Where)
	for i, condition := range f.Where {
		if rest, dated := strings.CutPrefix(condition, "date"); dated && strings.ContainsAny(rest[:1], "=<>") {
			if f.Where[i] = c.timeField() + rest; c.timeField() == "" {
				f.deny(f.words("%s has no dates, so I have no evidence.", "%s 沒有日期資料，所以找不到證據。", f.corpusLabel()), c.cite())
				return c, false
			}
		}
	}
	return c, f.err == nil
}

// in completes a request about the corpus.
func (f *finding) in(r request) request {
	r["name"], r["where"] = f.Corpus, f.Where
	return r
}
