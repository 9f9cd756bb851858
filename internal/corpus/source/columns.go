package source

import (
	"strconv"
	"strings"

	"yuyi/internal/corpus"
)

// guessColumns names a vertical file's columns from its first rows.
func guessColumns(rows [][]string) []string {
	width, alike, tagged := 1, [3]int{}, true
	for _, row := range rows {
		width = max(width, len(row))
		for i := 1; i < min(len(row), len(alike)); i++ {
			if strings.EqualFold(row[i], row[0]) {
				alike[i]++
			}
		}
		if len(row) > 4 {
			p, err := strconv.ParseFloat(row[4], 64)
			tagged = tagged && (row[3] == "_" && row[4] == "_" || row[3] != "_" && err == nil && p <= 1)
		}
	}
	names := []string{corpus.Word, corpus.POS, corpus.Lemma}
	if alike[1] > alike[2] && (width > 2 || 2*alike[1] > len(rows)) {
		names[1], names[2] = names[2], names[1]
	}
	if tagged && (width == 5 || width == 7) { // as yuyi tag writes them
		names = []string{corpus.Word, corpus.Lemma, corpus.POS, corpus.Sense, corpus.P, "facets", "facet_scores"}
	}
	for len(names) < width {
		names = append(names, "column"+strconv.Itoa(len(names)+1))
	}
	return names[:width]
}
