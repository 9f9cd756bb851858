package web

import (
	"net/url"
	"slices"
	"strings"

	"yuyi/internal/workbench"
)

// corpusMenus is what a corpus has to choose from.
type corpusMenus struct {
	Attributes []menuItem // of the tokens
	Groups     []menuItem // metadata, with dates cut to units
	Metadata   []menuItem
	Trends     []string // the groups that make a trend, the likeliest first
	Conditions []string // for --where
	Tags       []string // parts of speech
	Lemmas     bool
	Sentences  bool
}

// digest is that of the chosen corpus's content, or "" if there is no such corpus.
func (c corpusChoice) digest() string {
	for _, corpus := range c.All {
		if strings.EqualFold(corpus.Name, c.Chosen) {
			return corpus.Digest
		}
	}
	return ""
}

// menusOf describes the chosen corpus once for each content, since that reads all its values.
func (v *view) menusOf(c corpusChoice) (m corpusMenus) {
	if c.digest() == "" {
		return m
	}
	key := v.tag + c.digest()
	if known, ok := v.menus.Load(key); ok {
		return known.(corpusMenus)
	}
	info := call(v, workbench.CorpusInfo, url.Values{"name": {c.Chosen}})
	m.Sentences = info.Value.Sentences > 0
	labels := map[string]string{"word": v.t("word form"), "lemma": v.t("lemma"), "pos": v.t("part of speech"), "sense": v.t("sense")}
	for _, column := range info.Value.Columns {
		switch column.Name {
		case "pos":
			m.Tags = v.tagsOf(c.Chosen)
		case "lemma":
			m.Lemmas = true
		}
		if label, named := labels[column.Name]; named {
			m.Attributes = append(m.Attributes, menuItem{strings.Clone(column.Name), label})
		} else if column.Name != "p" {
			m.Attributes = append(m.Attributes, menuItem{strings.Clone(column.Name), strings.Clone(column.Name)})
		}
	}
	for _, field := range info.Value.Metadata {
		m.addMetadata(v, field)
	}
	m.Trends = trendsOf(info.Value.Metadata)
	if info.Problem == nil {
		v.menus.Store(key, m)
	}
	return m
}

// tagsOf lists a corpus's parts of speech, the commonest first.
func (v *view) tagsOf(corpus string) (tags []string) {
	items := call(v, workbench.CorpusFreq, url.Values{"name": {corpus}, "attribute": {"pos"}, "limit": {"200"}}).Value.Items
	for i := 0; items != nil && i < items.Len(); i++ {
		tags = append(tags, strings.Clone(items.Item(i)[0]))
	}
	return tags
}

// describes reports whether metadata says what kind of text it is, and not only where.
func describes(name string) bool {
	structure, own, _ := strings.Cut(name, ".")
	return !slices.Contains([]string{"time", "annotation", "mw"}, structure) && own != "start" && own != "end" && name != "id" && name != "media"
}

func trendsOf(metadata []workbench.ValueSummary) (dates []string) {
	const mostGroups = 40
	var others []string
	for _, m := range metadata {
		switch {
		case m.Distinct < 2 || !describes(m.Name):
		case m.From != "" && m.From[:len("2006")] == m.To[:len("2006")]:
			dates = append(dates, m.Name+":month", m.Name+":day")
		case m.From != "":
			dates = append(dates, m.Name+":year", m.Name+":decade", m.Name+":month")
		case m.Distinct <= mostGroups:
			others = append(others, strings.Clone(m.Name))
		}
	}
	return append(dates, others...)
}

func (m *corpusMenus) addMetadata(v *view, field workbench.ValueSummary) {
	name := strings.Clone(field.Name)
	if !describes(name) {
		return
	}
	m.Metadata = append(m.Metadata, menuItem{name, name})
	if field.From == "" {
		m.Groups = append(m.Groups, menuItem{name, name})
		at := len(m.Conditions)
		if field.Distinct > 1 && field.Distinct == len(field.Samples) {
			at = 0 // a genre is a better example than a title
		}
		for i, value := range field.Samples {
			m.Conditions = slices.Insert(m.Conditions, at+i, name+"="+value)
		}
		return
	}
	m.Conditions = slices.Insert(m.Conditions, 0, name+"="+field.From[:len("2006")]+".."+field.To[:len("2006")])
	for _, unit := range []menuItem{{"year", v.t("year")}, {"month", v.t("month")}, {"day", v.t("day")}, {"decade", v.t("decade")}, {"century", v.t("century")}} {
		m.Groups = append(m.Groups, menuItem{name + ":" + unit.Value, name + " · " + unit.Label})
	}
}

// WithSense is the attributes, and the sense even where it must be found on demand.
func (m corpusMenus) WithSense(label string) []menuItem {
	if sense := (menuItem{"sense", label}); !slices.Contains(m.Attributes, sense) {
		return append(slices.Clip(m.Attributes), sense)
	}
	return m.Attributes
}

// At is the attributes of the tokens at a place, such as R1.
func (m corpusMenus) At(place, label string) (items []menuItem) {
	for _, a := range m.Attributes {
		if slices.Contains([]string{"word", "lemma", "pos"}, a.Value) {
			items = append(items, menuItem{place + "." + a.Value, label + " · " + a.Label})
		}
	}
	return items
}

// Annotations is WithSense but for the word itself.
func (m corpusMenus) Annotations(sense string) []menuItem {
	return slices.DeleteFunc(slices.Clone(m.WithSense(sense)), func(a menuItem) bool { return a.Value == "word" })
}
