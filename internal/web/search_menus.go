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
		if name := strings.Clone(column.Name); name == "pos" {
			m.Tags = column.Samples
		} else if name == "lemma" {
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
	if info.Problem == nil {
		v.menus.Store(key, m)
	}
	return m
}

func (m *corpusMenus) addMetadata(v *view, field workbench.ValueSummary) {
	name := strings.Clone(field.Name)
	if structure, own, _ := strings.Cut(name, "."); structure == "time" || structure == "annotation" || own == "start" || own == "end" || name == "id" || name == "media" {
		return
	}
	m.Metadata = append(m.Metadata, menuItem{name, name})
	if field.From == "" {
		m.Groups = append(m.Groups, menuItem{name, name})
		for _, value := range field.Samples {
			m.Conditions = append(m.Conditions, name+"="+value)
		}
		return
	}
	m.Conditions = append(m.Conditions, name+"="+field.From[:len("2006")]+".."+field.To[:len("2006")])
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
