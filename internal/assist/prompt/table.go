package prompt

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/table/sheet"
	"yuyi/internal/text"
	"yuyi/internal/wordnet/input"
)

//go:embed sets
var sets embed.FS

// Set is a small built-in set. A model wrote and labelled each.
func Set(file string) text.Source {
	return text.Source{Name: file, Raw: func() (io.ReadCloser, error) { return sets.Open("sets/" + file) }}
}

// row is a table's row by its headings, in lower case. A cell of JSON may be a list.
type row struct {
	line  int
	cells map[string][]string
}

func questionHeadings() []string {
	return []string{"question", "text", "command", "sentence", "prompt", "問題", "題目", "指令"}
}

func answerHeadings() []string { return []string{"answer", "answers", "gold", "label", "答案"} }

// take removes the first cell that has one of the headings.
func (r row) take(headings ...string) []string {
	for _, h := range headings {
		if cell, ok := r.cells[h]; ok {
			delete(r.cells, h)
			return cell
		}
	}
	return nil
}

// alternatives cuts a lone cell at its bars.
func alternatives(cell []string) (list []string) {
	if len(cell) == 1 {
		cell = strings.Split(strings.ReplaceAll(cell[0], "｜", "|"), "|")
	}
	for _, s := range cell {
		if s = oneLine(s); s != "" {
			list = append(list, s)
		}
	}
	return list
}

// ReadTable reads questions with their answers, from a table or JSONL.
func ReadTable(source text.Source, task Task) (items []*Item, err error) {
	read := readSheet
	if source.Ext() == ".jsonl" || source.Ext() == ".ndjson" || source.Ext() == ".json" {
		read = readRecords
	}
	rows, err := read(source)
	if err != nil {
		return nil, err
	}
	for _, r := range rows {
		it, err := r.item(task)
		if err != nil {
			return nil, source.Errorf(r.line, "%w", err)
		}
		items = append(items, it)
	}
	if items == nil {
		return nil, fault.Invalidf("%s holds no question; give it the columns question and answer, and a row for each", source.Name)
	}
	return items, nil
}

func (r row) item(task Task) (*Item, error) {
	it := &Item{Task: task, Columns: map[string]string{}}
	for name, cell := range r.cells {
		it.Columns[name] = strings.Join(cell, "|")
	}
	it.Text, it.Right = strings.Join(r.take(questionHeadings()...), "\n"), alternatives(r.take(answerHeadings()...))
	it.ID, it.Word, it.Wrong = it.Columns["id"], cmp.Or(it.Columns["word"], it.Columns["verb"]), it.Columns["wrong"]
	if it.Options = alternatives(r.take("options", "choices", "選項")); it.Options == nil && r.cells["a"] != nil && (r.cells["b"] != nil || r.cells["c"] != nil) {
		for letter := 'a'; r.cells[string(letter)] != nil; letter++ {
			it.Options = append(it.Options, oneLine(it.Columns[string(letter)]))
		}
		if gap := 'a' + rune(len(it.Options)); r.cells[string(gap+1)] != nil {
			return nil, fmt.Errorf("option %c is empty, and a later one is not; fill it in, or move the others up", gap-'a'+'A')
		}
	}
	lang, _, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(cmp.Or(it.Columns["lang"], it.Columns["language"])), "_", "-"), "-")
	if it.Lang = lang; len(lang) != 2 {
		it.Lang = string(text.LangOf(it.Text))
	}
	if _, given := it.Columns["lang"]; !given {
		it.Columns["lang"] = cmp.Or(it.Columns["language"], it.Lang)
	}
	_, holdsWord := Find(it.Text, it.Word)
	switch {
	case strings.TrimSpace(it.Text) == "" || it.Right == nil:
		return nil, fmt.Errorf("the question or its answer is missing; fill both in, or delete the row")
	case task == Action && (it.Options == nil || !holdsWord):
		return nil, fmt.Errorf("an action needs its options, and a word that the command holds; give the columns command, word, options and answer")
	case it.Options == nil && slices.ContainsFunc(it.Right, func(s string) bool { return tokens(s) == nil }):
		return nil, fmt.Errorf("the answer %q has no letter or digit, so no reply could match it; spell it out, or give options", it.Right[0])
	}
	return it, it.resolve(r.cells["a"] != nil)
}

// resolve turns answers that are letters or numbers into their options. Where the options
// have letters for headings, a letter means its column even if it is also some option's text.
func (it *Item) resolve(byLetter bool) error {
	for i, right := range it.Right {
		if it.Options == nil {
			break
		}
		at := slices.IndexFunc(it.Options, func(o string) bool { return strings.EqualFold(o, right) })
		if letter := strings.ToLower(strings.Trim(right, "().")); len(letter) == 1 && letter >= "a" && (at < 0 || byLetter) {
			at = int(letter[0] - 'a')
		} else if n, err := strconv.Atoi(right); err == nil && at < 0 {
			at = n - 1
		}
		if at < 0 || at >= len(it.Options) {
			return fmt.Errorf("the answer %q is none of the %d options; give its text, its letter, or its number from 1", right, len(it.Options))
		}
		it.Right[i] = it.Options[at]
	}
	return nil
}

func headings(r sheet.Row) (names []string) {
	for _, cell := range r.Cells {
		names = append(names, strings.ToLower(oneLine(cell)))
	}
	return names
}

func isHeader(r sheet.Row) bool {
	has := func(wanted []string) bool {
		return slices.ContainsFunc(headings(r), func(h string) bool { return slices.Contains(wanted, h) })
	}
	return has(questionHeadings()) && has(answerHeadings())
}

func readSheet(source text.Source) (rows []row, err error) {
	all, err := input.RowsUnder(source, isHeader)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(all, isHeader)
	if at < 0 {
		return nil, fault.Invalidf("%s has no header; head its columns question and answer, and perhaps options", source.Name)
	}
	names := headings(all[at])
	for _, r := range all[at+1:] {
		if r = r.Unmerged(); len(r.Cells) > len(names) {
			return nil, source.Errorf(r.Line, "the row has %d cells, not %d; put a cell that holds the separator in quotation marks", len(r.Cells), len(names))
		}
		cells := map[string][]string{}
		for i, name := range names {
			if cells[name] = nil; i < len(r.Cells) && r.Cells[i] != "" {
				cells[name] = []string{sheet.Unguard(r.Cells[i])}
			}
		}
		if !slices.Equal(headings(r), names) {
			rows = append(rows, row{r.Line, cells})
		}
	}
	return rows, nil
}

// readRecords reads objects that need not have a line each, or one array of them.
func readRecords(source text.Source) (rows []row, err error) {
	var lines strings.Builder
	last := 1
	for line, err := range source.AtMost(128 << 20).Records() {
		if err != nil {
			return nil, err
		}
		lines.WriteString(strings.Repeat("\n", line.Number-last) + line.Text)
		last = line.Number
	}
	content := lines.String()
	d := json.NewDecoder(strings.NewReader(content))
	closing := ""
	if strings.HasPrefix(strings.TrimSpace(content), "[") {
		_, _ = d.Token() // it is that bracket
		closing = "]"
	}
	for line, counted := 1, 0; d.More(); {
		at := len(content) - len(strings.TrimLeft(content[d.InputOffset():], ", \t\n"))
		line, counted = line+strings.Count(content[counted:at], "\n"), at
		var record map[string]json.RawMessage
		if err := d.Decode(&record); err != nil {
			return nil, source.Errorf(line, `not a JSON object (%w); write {"question": ..., "answer": ...}`, err)
		}
		rows = append(rows, row{line, Cells(record)})
	}
	// More is false at a stray bracket too, and the records after it would be lost.
	if rest := strings.TrimSpace(content[d.InputOffset():]); rest != closing {
		return nil, source.Errorf(1+strings.Count(content[:d.InputOffset()], "\n"), "the records end here, and the file does not, or its list is never closed; write an object on each line, or one list of them")
	}
	return rows, nil
}

// Cells spells a record's values, each as a list of strings, under its names in lower case.
func Cells(record map[string]json.RawMessage) map[string][]string {
	cells := map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(record)) {
		list := []json.RawMessage{record[name]}
		if bytes.HasPrefix(record[name], []byte("[")) {
			list = nil
			_ = json.Unmarshal(record[name], &list) // it has been parsed
		}
		var cell []string
		for _, value := range list {
			s := ""
			if json.Unmarshal(value, &s) != nil {
				s = string(value)
			}
			cell = append(cell, s)
		}
		cells[strings.ToLower(name)] = cell
	}
	return cells
}
