package workbench

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/frequency"
	"yuyi/internal/corpus/subset"
	"yuyi/internal/fault"
)

// grouper knows a token's group, its stratum, and the unit in which it is resampled.
type grouper struct {
	text     *corpus.Corpus
	by, held subset.Grouping
	order    []string // as the user gave it
	// byPlace means that some groups had no order but that of the corpus.
	byPlace bool

	closed bool       // nothing is resampled
	unit   corpus.Key // with no Name, each of the structure's regions
	units  map[string]int
}

func newGrouper(c *corpus.Corpus, o ShareOptions, hold []string) (g *grouper, err error) {
	g = &grouper{text: c, closed: o.Resample == "none", unit: corpus.Key{Structure: corpus.Doc}, units: map[string]int{}}
	if g.by, err = subset.By(c, o.By); err != nil {
		return nil, err
	}
	if g.held, err = subset.By(c, hold); err != nil {
		return nil, fault.Invalidf("%s", strings.Replace(err.Error(), "--by", "--hold", 1))
	}
	if structure, err := c.StructureNamed(o.Resample); err == nil {
		g.unit.Structure = structure
	} else if !g.closed {
		if g.unit, err = c.Metadata(o.Resample); err != nil {
			return nil, fmt.Errorf("--resample takes doc, none or metadata, and %w", err)
		}
	}
	for name := range strings.FieldsFuncSeq(strings.Join(o.Order, ","), func(r rune) bool { return r == ',' || r == '，' }) {
		g.order = append(g.order, strings.TrimSpace(name))
	}
	return g, g.checkOrder()
}

func (g *grouper) checkOrder() error {
	if g.order == nil {
		return nil
	}
	if len(g.by) != 1 {
		return fault.Invalidf("--order names the groups of one kind of metadata; give --by with one")
	}
	var all []string
	for _, s := range g.text.Segments {
		for a, id := g.by[0].Of(s), 0; id < a.Len(); id++ {
			all = append(all, g.by[0].Group(a.Value(id)))
		}
	}
	slices.Sort(all)
	all = slices.DeleteFunc(slices.Compact(all), func(group string) bool { return group == "" })
	for i, name := range g.order {
		if !slices.Contains(all, name) {
			return fault.Invalidf("--order: no %s is %q; corpus %s has text%s", g.by[0].Label, name, g.text.Name, inGroups(all))
		}
		if slices.Index(g.order, name) < i {
			return fault.Invalidf("--order has %q twice; name each group once", name)
		}
	}
	return nil
}

// groupAt is not ok for a token that lacks a value, or that --order leaves out.
func (g *grouper) groupAt(s *corpus.Segment, pos int) (group, stratum string, ok bool) {
	by, held := g.by.At(s, pos), g.held.At(s, pos)
	group, stratum = strings.Join(by, ", "), strings.Join(held, ", ")
	return group, stratum, !slices.Contains(by, "") && !slices.Contains(held, "") && (g.order == nil || slices.Contains(g.order, group))
}

// unitAt numbers the unit of the token at a position in the corpus. A token that has none takes its document.
func (g *grouper) unitAt(pos int) int {
	s, local := g.text.Locate(pos)
	regions := s.Structure(g.unit.Structure)
	region, inside := regions.At(local)
	if inside && g.unit.Name == "" {
		return s.Base + regions.Start(region)
	}
	if value := g.unit.At(s, local); value != "" {
		if g.units[value] == 0 {
			g.units[value] = -1 - len(g.units)
		}
		return g.units[value]
	}
	doc, _ := s.Docs.At(local)
	return s.Base + s.Docs.Start(doc)
}

// sortByGroup orders items, given in the order of the corpus, by their groups: as the user
// said, or by time or number, or by the numbers in names that are otherwise alike.
func sortByGroup[T any](g *grouper, items []T, group func(T) string) {
	var groups []string
	ranks := map[string]int{}
	for _, item := range items {
		if _, seen := ranks[group(item)]; !seen {
			ranks[group(item)], groups = 0, append(groups, group(item))
		}
	}
	if g.order != nil {
		groups = g.order
	} else if !frequency.SortInTime(groups) {
		g.byPlace = true
	}
	for rank, name := range groups {
		ranks[name] = rank
	}
	slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(ranks[group(a)], ranks[group(b)]) })
}
