package source

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"yuyi/internal/corpus"
)

// layOut judges the document's element and the columns from the start of the file.
func (v *vertical) layOut() error {
	var elements, declared []string
	var rows [][]string
	for line := range v.headLines() {
		t, isTag := parseTag(line)
		_, names, declares := strings.Cut(line, "positional-attributes:")
		switch {
		case isTag && !t.end:
			elements = append(elements, t.name)
			if v.document == "" && len(rows) == 0 && !t.closed && !slices.Contains(neverDocuments, strings.ToLower(t.name)) {
				v.document = t.name
			}
		case declares && strings.HasPrefix(line, "<!--"):
			declared = strings.Fields(strings.TrimSuffix(names, "-->"))
		case line[0] != '<':
			rows = append(rows, strings.Split(strings.TrimRight(line, "\t"), "\t"))
		}
	}
	if i := slices.IndexFunc(elements, func(name string) bool { return name == corpus.Doc || name == "text" }); i >= 0 {
		v.document = elements[i]
	}
	v.document = cmp.Or(v.document, corpus.Doc)
	v.blankEnds = !slices.Contains(elements, corpus.Sentence) && !slices.Contains(elements, corpus.Paragraph) && hasBlankBetweenTokens(v.head)
	names := v.Columns
	if len(names) == 0 {
		names = declared
	}
	if len(names) == 0 {
		names = guessColumns(rows)
		v.noticef(1, "the columns are read as %s; --columns names them otherwise", strings.Join(names, ","))
	}
	return v.placeColumns(names)
}

var neverDocuments = []string{"corpus", "root", "vrt", "xml", "teicorpus", "s", "sentence", "p", "paragraph", "u", "g", "mw", "np", "ne", "name", "phr"}

func hasBlankBetweenTokens(head string) bool {
	runs := strings.Split(strings.TrimSpace(head), "\n\n")
	for i, run := range runs[1:] {
		if !strings.HasSuffix(runs[i], ">") && run != "" && run[0] != '<' {
			return true
		}
	}
	return false
}

// placeColumns takes "_" for no value where yuyi writes it so: in the columns of senses.
func (v *vertical) placeColumns(names []string) error {
	for _, name := range names {
		name, place := usable(name), unwanted
		if name == corpus.Word {
			place = isWord
		} else if name != "" {
			place = v.column(name)
		}
		if place != unwanted && slices.Contains(v.places, place) {
			return v.src.Errorf(1, "two columns are named %s; name each once with --columns, and write - for one that is not wanted", name)
		}
		if slices.Contains(corpus.SenseColumns, name) {
			v.blankable = append(v.blankable, place)
		}
		v.places = append(v.places, place)
	}
	if !slices.Contains(v.places, isWord) {
		return v.src.Errorf(1, "no column is named word; name them as in --columns word,pos")
	}
	return nil
}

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
		names = []string{corpus.Word, corpus.Lemma, corpus.POS, corpus.Sense, corpus.P, corpus.Facets, corpus.FacetScores}
	}
	for len(names) < width {
		names = append(names, "column"+strconv.Itoa(len(names)+1))
	}
	return names[:width]
}
