// Package counts gives a lexicon's senses their frequencies, from lopetools'
// JSON, from WordNet's cntlist.rev or index.sense, or from a table.
package counts

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
	"yuyi/internal/wordnet/input"
)

// Match says how much of a file of counts applied.
type Match struct {
	Rows      int
	Matched   int // rows that gave a sense its count
	OtherWord int // rows left out because their word is not their sense's
	Senses    int // distinct senses among the matched rows
}

type matcher struct {
	Match
	source text.Source
	senses []wordnet.Sense
	ids    input.IDs
	sums   map[int]int
	lost   []int
}

// Apply replaces all the lexicon's counts with the source's. Rows for one sense
// add up. A source that matches no sense is refused.
func Apply(lex *wordnet.Lexicon, source text.Source) (Match, error) {
	source, err := input.Buffered(source)
	if err != nil {
		return Match{}, err
	}
	m := &matcher{source: source, senses: lex.Senses, ids: input.SenseIDs(lex.Senses), sums: map[int]int{}}
	// A workbook is not text, and any other fault comes again in reading the table.
	if content, notText := input.All(source); notText == nil && strings.HasPrefix(strings.TrimSpace(content), "{") {
		err = m.readJSON(content)
	} else {
		err = m.readTable()
	}
	if err != nil {
		return Match{}, err
	}
	if m.Matched == 0 {
		example := ""
		if len(lex.Senses) > 0 {
			example = ", such as " + lex.Senses[len(lex.Senses)/2].ID + ","
		}
		return Match{}, fault.Invalidf("%s: no row names a sense of this wordnet; give each row a sense id%s and its count", source.Name, example)
	}
	for ref := range lex.Senses {
		lex.Senses[ref].SetCount(m.sums[ref])
	}
	for _, ref := range m.lost {
		lex.Senses[ref].LoseCount()
	}
	m.Senses = len(m.sums)
	return m.Match, nil
}

func (m *matcher) add(ref int, count string) bool {
	n, err := strconv.ParseUint(count, 10, 32)
	if err != nil || m.sums[ref]+int(n) > math.MaxUint32 {
		return false
	}
	m.Matched++
	m.sums[ref] += int(n)
	return true
}

func (m *matcher) readJSON(content string) error {
	const layout = `JSON counts have the form {"SENSE ID": {"sense_count": 12}}`
	var rows map[string]struct {
		Lemma string  `json:"lemma"`
		Count *uint32 `json:"sense_count"`
	}
	if err := input.JSON(m.source, content, &rows, layout); err != nil {
		return err
	}
	m.Rows = len(rows)
	for _, id := range slices.Sorted(maps.Keys(rows)) {
		ref, ok := m.ids.Find(id)
		switch row := rows[id]; {
		case !ok:
		case row.Count == nil:
			return fault.Invalidf("%s: sense %s has no sense_count; %s", m.source.Name, id, layout)
		// In lopetools such a row counts a stray token that was given the sense, not the sense.
		case wordnet.Key(cmp.Or(row.Lemma, m.senses[ref].Lemma)) != wordnet.Key(m.senses[ref].Lemma):
			m.OtherWord++
			m.lost = append(m.lost, ref)
		default:
			m.Matched++
			m.sums[ref] += int(*row.Count)
		}
	}
	return nil
}
