package rosetta

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"yuyi/internal/fault"
	"yuyi/internal/table/sheet"
	"yuyi/internal/text"
	"yuyi/internal/wordnet/input"
)

// A puzzle is solved by hand in an hour. The search is slow on anything much larger.
const (
	maxPairs   = 100
	maxLetters = 200
)

const layout = `write one pair a line, as in "pelot dor = The cat sleeps.", with ? for a side that is asked`

// Read reads a puzzle: PuzzLing's JSON, a table of two columns, or lines of text.
func Read(source text.Source) (p Puzzle, err error) {
	if source, err = input.Buffered(source); err != nil {
		return p, err
	}
	var rows []sheet.Row
	content := ""
	if source.Ext() != ".xlsx" {
		if content, err = input.All(source); err != nil {
			return p, err
		}
	}
	switch separator := separatorOf(content); {
	case source.Ext() == ".json" || strings.HasPrefix(strings.TrimSpace(content), "{"):
		err = p.readJSON(source, content)
	case separator == nil || source.Ext() == ".csv" || source.Ext() == ".tsv":
		if rows, err = input.RowsUnder(source, func(r sheet.Row) bool { return englishColumn(r) >= 0 }); err == nil {
			err = p.readRows(source, rows)
		}
	default:
		err = p.readRows(source, splitLines(content, separator))
	}
	name, _, _ := strings.Cut(filepath.Base(source.Name), ".")
	p.Language, p.unnamed = cmp.Or(strings.TrimSpace(p.Language), name), strings.TrimSpace(p.Language) == ""
	return p, cmp.Or(err, p.check(source.Name))
}

func (p *Puzzle) check(name string) error {
	if len(p.Given) < 2 {
		return fault.Invalidf("%s gives fewer than two pairs; %s", name, layout)
	}
	if max(len(p.Given), len(p.Questions)) > maxPairs {
		return fault.Invalidf("%s has over %d pairs or questions, which is too many for a puzzle; keep some of them", name, maxPairs)
	}
	var sentences []string
	for _, pair := range p.Given {
		sentences = append(sentences, pair.Foreign, pair.English)
	}
	for _, q := range p.Questions {
		sentences = append(sentences, q.Text)
	}
	for _, s := range sentences {
		if utf8.RuneCountInString(s) > maxLetters {
			return fault.Invalidf("%s: %.30q... has over %d characters; divide it", name, s, maxLetters)
		} else if plain(readings(s)[0]) == "" {
			return fault.Invalidf("%s: a pair or a question has %q for its text; fill it in, or delete it", name, s)
		}
	}
	if 2*len(slices.DeleteFunc(slices.Clone(p.Given), func(pair Pair) bool { return text.LangOf(pair.English) != text.Chinese })) > len(p.Given) {
		return fault.Invalidf("%s has its translations in Chinese; give them in English", name)
	}
	return nil
}

func (p *Puzzle) readJSON(source text.Source, content string) error {
	const remedy = `write {"source_language", "train": [[foreign, English]], "test": [[foreign, English, ">" or "<"]]}`
	var file struct {
		Source      string `json:"source_language"`
		Target      string `json:"target_language"`
		Meta        string
		Train, Test [][]string
	}
	if err := input.JSON(source, content, &file, remedy); err != nil {
		return err
	}
	swapped := strings.EqualFold(file.Source, "english")
	p.Language, p.Note = cmp.Or(flag(swapped, file.Target), file.Source), file.Meta
	for i, row := range slices.Concat(file.Train, file.Test) {
		if len(row) == 2 && i >= len(file.Train) {
			row = append(row, cmp.Or(flag(asked(row[0]), "<"), ">"))
		}
		if len(row) != 2 && (i < len(file.Train) || len(row) != 3 || row[2] != ">" && row[2] != "<") {
			return fault.Invalidf("%s has the row %.200q; %s", source.Name, row, remedy)
		}
		p.add(row, swapped)
	}
	return nil
}

// asked reports whether a cell is to be filled in. After "? " it may hold the right answer.
func asked(cell string) bool {
	return strings.Trim(cell, "?？_.… ") == "" || strings.HasPrefix(cell, "? ")
}

// add takes two cells, and for a question a third that points from what is given to what is asked.
func (p *Puzzle) add(row []string, swapped bool) {
	from, to := strings.TrimSpace(row[0]), strings.TrimSpace(row[1])
	backward := len(row) > 2 && row[2] == "<"
	if backward || len(row) == 2 && swapped {
		from, to = to, from
	}
	if len(row) == 2 {
		p.Given = append(p.Given, Pair{from, to})
		return
	}
	if to = strings.TrimPrefix(to, "? "); asked(to) {
		to = ""
	}
	p.Questions = append(p.Questions, Question{from, backward == swapped, to})
}

// separatorOf gives the surest marks that divide most lines, or nil.
func separatorOf(content string) (marks []*regexp.Regexp) {
	lines := slices.DeleteFunc(strings.Split(content, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	for _, mark := range []string{`\t+`, `\s*(<?=>|<?->|[→↔⇒])\s*`, `\s+[=＝]\s+|\s+[=＝]$|^[=＝]\s+`, `\s*\|\s*`, `\s+[—–-]+\s+|—`, `[=＝]`, `\s{2,}`, `\s*:\s+`} {
		marks = append(marks, regexp.MustCompile(mark))
		divided := 0
		for _, line := range lines {
			if slices.ContainsFunc(marks, func(m *regexp.Regexp) bool { return m.MatchString(strings.TrimSpace(line)) }) {
				divided++
			}
		}
		if 2*divided > len(lines) {
			return append(marks, regexp.MustCompile(`\s+=\s+|\s+[—–]\s+`))
		}
	}
	return nil
}

func splitLines(content string, marks []*regexp.Regexp) (rows []sheet.Row) {
	numbered := regexp.MustCompile(`^(\(?(\d+|[a-z])[.)]|[*•-])\s+`)
	for i, line := range strings.Split(content, "\n") {
		line = numbered.ReplaceAllString(strings.TrimSpace(line), "")
		if strings.HasPrefix(line, "|") { // a table in Markdown
			line = strings.TrimSpace(strings.Trim(line, "|"))
		}
		if strings.Trim(line, "-=|: ") == "" {
			continue
		}
		cells := []string{line}
		if at := slices.IndexFunc(marks, func(m *regexp.Regexp) bool { return m.MatchString(line) }); at >= 0 {
			cells = marks[at].Split(line, -1)
		}
		rows = append(rows, sheet.Row{Line: i + 1, Cells: cells})
	}
	return rows
}

// englishColumn is -1 unless the row is a header.
func englishColumn(r sheet.Row) int {
	if len(r.Cells) < 2 {
		return -1
	}
	return slices.IndexFunc(r.Cells, func(cell string) bool {
		return among("english translation 英文 英語", strings.ToLower(strings.TrimSpace(cell)))
	})
}

// sides picks, under a header, the column of English and the nearest that is not empty or a number.
func sides(header []string, english int) []int {
	for _, step := range []int{-1, 1} {
		for i := english + step; i >= 0 && i < len(header); i += step {
			if name := strings.ToLower(strings.Trim(header[i], ". ")); name != "" && !among("# no id number", name) {
				return []int{min(i, english), max(i, english)}
			}
		}
	}
	return nil
}

// cellsOf leaves out a row's number, and under a header any other column but an arrow.
func cellsOf(r sheet.Row, columns []int) (cells []string) {
	for _, cell := range r.Cells {
		cells = append(cells, sheet.Unguard(strings.TrimSpace(cell)))
	}
	switch {
	case len(cells) > 1 && columns != nil:
		arrow := strings.Fields(flag(among("< >", lastOf(cells)), lastOf(cells)))
		cells = append(cells, make([]string, columns[1])...)
		return append([]string{cells[columns[0]], cells[columns[1]]}, arrow...)
	case len(cells) > 2 && text.IsDigits(strings.Trim(cells[0], ".()")):
		return cells[1:]
	}
	return cells
}

func (p *Puzzle) readRows(source text.Source, rows []sheet.Row) error {
	var pairs [][]string
	var columns []int
	english := -1
	for _, r := range rows {
		at := englishColumn(r)
		switch cells := cellsOf(r, columns); {
		case at >= 0 && sides(r.Cells, at) != nil:
			columns = sides(r.Cells, at)
			english = slices.Index(columns, at)
			p.Language = r.Cells[columns[1-english]]
		case strings.HasPrefix(cells[0], "```"):
		case strings.HasPrefix(cells[0], "#"), len(cells) == 1 && (pairs == nil || strings.HasSuffix(cells[0], ":")):
			p.Note = strings.TrimSpace(p.Note + "\n" + flag(pairs == nil, strings.TrimLeft(strings.Join(cells, " "), "# ")))
		case len(cells) == 3 && (cells[2] == ">" || cells[2] == "<"):
			pairs = append(pairs, cells)
		case len(cells) != 2:
			return source.Errorf(r.Line, "this is not two sides, but %d; %s", len(cells), layout)
		case asked(cells[0]) && asked(cells[1]):
			return source.Errorf(r.Line, "both sides are asked; give one of them")
		case asked(cells[0]) || asked(cells[1]):
			pairs = append(pairs, append(cells, cmp.Or(flag(asked(cells[0]), "<"), ">")))
		default:
			pairs = append(pairs, cells)
		}
	}
	swapped := english == 0 || english < 0 && englishness(pairs, 0) > englishness(pairs, 1)
	for _, cells := range pairs {
		p.add(cells, swapped)
	}
	return nil
}

// englishness counts the different common English words in a column.
func englishness(rows [][]string, column int) int {
	found := map[string]bool{}
	for _, row := range rows {
		for w := range strings.FieldsSeq(plain(row[column])) {
			if among("the of and is are was were will has have does did not my your his her our their i you he she we they them with for from this that one two three", w) {
				found[w] = true
			}
		}
	}
	return len(found)
}
