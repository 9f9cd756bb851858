// Package facets adds the facets in a user's table to a lexicon's senses.
package facets

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
	"yuyi/internal/wordnet/glossary"
	"yuyi/internal/wordnet/input"
)

var columns = []input.Column{
	{Headings: []string{"sense", "senses", "sense id", "sense ids", "sense key", "詞義編號", "词义编号", "id", "編號", "编号"}},
	glossary.Definition,
	{Optional: true, Headings: []string{"facet id", "facet", "義面編號", "義面", "义面编号", "义面", "id"}},
	glossary.Examples,
}

// Apply gives each sense that the table names the table's facets, in place of
// those that it had. A row may name several senses, for a wordnet that lists
// a word's facets as senses.
func Apply(ctx context.Context, lex *wordnet.Lexicon, source text.Source) error {
	rows, err := input.Table(ctx, source, columns...)
	if err != nil {
		return err
	}
	if len(rows) == 0 {
		return fault.Invalidf("%s has no rows; give each facet one, with its sense's id and a definition", source.Name)
	}
	ids, facets := input.SenseIDs(lex.Senses), map[int][]wordnet.Facet{}
	for _, row := range rows {
		if row.Cells[0] == "" || row.Cells[1] == "" {
			return source.Errorf(row.Line, "the row lacks its sense's id or its definition; fill it in, or delete the row")
		}
		for _, id := range senseIDs(row.Cells[0], ids) {
			ref, ok := ids.Find(id)
			if !ok {
				return source.Errorf(row.Line, "the wordnet has no sense %.60q; 'yuyi wordnet show WORD' lists a word's ids", id)
			}
			sense := &lex.Senses[ref]
			facet := wordnet.Facet{
				ID:         cmp.Or(glossary.OneLine(row.Cells[2]), fmt.Sprintf("%s-f%d", sense.ID, len(facets[ref])+1)),
				Definition: glossary.OneLine(row.Cells[1]), Examples: glossary.ExamplesIn(row.Cells[3], sense.Lemma),
			}
			if slices.ContainsFunc(facets[ref], func(f wordnet.Facet) bool { return f.ID == facet.ID }) || len(facets[ref]) == most {
				return source.Errorf(row.Line, "sense %s has the facet %s already, or has %d; put all of a facet's examples in one row, divided by |", sense.ID, facet.ID, most)
			}
			if strings.Contains(row.Cells[2], ",") {
				return source.Errorf(row.Line, "the facet's id %.60q has a comma, which divides ids in results; write it without", facet.ID)
			}
			facet.MarkAdded()
			facets[ref] = append(facets[ref], facet)
		}
	}
	replaced := 0
	for _, ref := range slices.Sorted(maps.Keys(facets)) {
		if len(facets[ref]) == 1 {
			return fault.Invalidf("%s gives sense %s only one facet; facets are known by contrast, so give it two or more", source.Name, lex.Senses[ref].ID)
		}
		replaced += len(lex.Senses[ref].Facets)
	}
	for ref, own := range facets {
		lex.Senses[ref].Facets = own
	}
	progress.Noticef(ctx, "%s: %d rows gave facets to %d senses, in place of the %d that they had", source.Name, len(rows), len(facets), replaced)
	return nil
}

// most bounds a sense's facets, each of which is compared with the others.
const most = 32

func senseIDs(cell string, ids input.IDs) []string {
	if _, whole := ids.Find(cell); whole {
		return []string{cell}
	}
	return strings.FieldsFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("|,;、，", r) })
}
