package web

import (
	"bytes"
	"fmt"
	"html/template"
	"maps"
	"net/url"
	"slices"
	"strings"

	"yuyi/internal/ops"
	"yuyi/internal/plot"
	"yuyi/internal/workbench"
)

// place is the address of a view, from which a template makes those of its neighbours.
type place struct {
	path string
	url.Values
}

// place is the request's fields that are not empty, at a path.
func (v *view) place(path string) place {
	return place{path, v.args(slices.Collect(maps.Keys(v.form))...)}
}

func (p place) String() string { return strings.TrimSuffix(p.path+"?"+p.Encode(), "?") }

// At has the same fields at another path.
func (p place) At(path string) place { return place{path, p.Values} }

// With sets fields, given as names and values. A value may be a list, and an empty one removes its field.
func (p place) With(pairs ...any) place {
	values := url.Values{}
	maps.Copy(values, p.Values)
	for i := 0; i+1 < len(pairs); i += 2 {
		list, isList := pairs[i+1].([]string)
		if !isList {
			list = []string{fmt.Sprint(pairs[i+1])}
		}
		if values[fmt.Sprint(pairs[i])] = list; strings.Join(list, "") == "" {
			values.Del(fmt.Sprint(pairs[i]))
		}
	}
	return place{p.path, values}
}

// All is the values of a field that may be repeated.
func (p place) All(name string) []string { return slices.Clone(p.Values[name]) }

// Without removes one value of a field.
func (p place) Without(name, value string) place {
	return p.With(name, slices.DeleteFunc(p.All(name), func(other string) bool { return other == value }))
}

// Only keeps the fields of these names.
func (p place) Only(names ...string) place {
	p = p.With()
	maps.DeleteFunc(p.Values, func(name string, _ []string) bool { return !slices.Contains(names, name) })
	return p
}

// Meaning keeps the fields of these names, and those that say how senses are found.
func (p place) Meaning(names ...string) place {
	return p.Only(append(names, "wordnet", "min_p", "no_labels", "quality", "model", "precision", "no_head")...)
}

// Except keeps the other fields.
func (p place) Except(names ...string) place {
	p = p.With()
	maps.DeleteFunc(p.Values, func(name string, _ []string) bool { return slices.Contains(names, name) })
	return p
}

// or gives a field a value if it has none.
func (p place) or(name string, value any) place {
	if p.Has(name) {
		return p
	}
	return p.With(name, value)
}

// of keeps the fields that an operation takes.
func (p place) of(operation string) url.Values {
	var names []string
	for _, f := range served(operation).Fields() {
		names = append(names, f.Name)
	}
	return p.Only(names...).Values
}

func served(name string) ops.Operation {
	all := workbench.Served()
	return all[slices.IndexFunc(all, func(op ops.Operation) bool { return op.Name == name })]
}

type menuItem struct{ Value, Label string }

// menuField is the data of the template "select".
type menuField struct {
	Name, Label, Chosen string
	Items               []menuItem
}

// Select is a menu for a field. Each item is a value followed by its label, or a list of items.
// A value that the address has and the menu lacks is added, so that it is not lost.
func (p place) Select(name, label string, items ...any) menuField {
	m := menuField{Name: name, Label: label, Chosen: strings.Join(p.All(name), ",")}
	for i := 0; i < len(items); i++ {
		if list, ok := items[i].([]menuItem); ok {
			m.Items = append(m.Items, list...)
		} else {
			m.Items, i = append(m.Items, menuItem{fmt.Sprint(items[i]), fmt.Sprint(items[i+1])}), i+1
		}
	}
	if m.Chosen != "" && !slices.ContainsFunc(m.Items, func(item menuItem) bool { return item.Value == m.Chosen }) {
		m.Items = append(m.Items, menuItem{m.Chosen, m.Chosen})
	}
	return m
}

// charts is the data of the template "charts".
type charts struct {
	Title    string
	Panels   []template.HTML
	Unlinked bool // some bar or point leads nowhere
}

// chartsOf draws an answer's figure a chart at a time, so that they flow with the page's width.
// Link gives the address of what a bar or a point stands for, or "".
func chartsOf[Result any](a *answer[Result], draw func(Result) plot.Picture, link func(of any) string) (c charts) {
	if a.Problem != nil {
		return c
	}
	f := draw(a.Value).(plot.Figure)
	a.drawn, c.Title, f.Link = true, f.Title, func(of any) string {
		to := link(of)
		c.Unlinked = c.Unlinked || to == ""
		return to
	}
	for i := range f.Charts {
		c.Panels = append(c.Panels, markup(f.Panel(i)))
	}
	return c
}

func markup(p plot.Picture) template.HTML {
	var b bytes.Buffer
	_ = p.SVG(&b)                    // a Buffer cannot fail
	return template.HTML(b.String()) //nolint:gosec // package plot escapes its text
}
