package chinese

import (
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"

	"yuyi/internal/corpus/sinica"
	"yuyi/internal/fault"
	"yuyi/internal/table/sheet"
	"yuyi/internal/text"
)

// ReadDict reads a user's dictionary: a word a line, then an optional frequency
// and an optional tag in either order, separated by spaces, tabs, commas or
// semicolons. The tag is CKIP's or jieba's. The frequency has no effect, since
// a user's word always wins. A header row may name the columns.
func ReadDict(src text.Source) (entries []Entry, err error) {
	if ext := src.Ext(); ext == ".json" || ext == ".jsonl" {
		return nil, src.Errorf(1, "a dictionary cannot be a %s file; save it as CSV, or as text with a word a line", ext)
	}
	var columns []int // of word and tag, if a header names them
	for row, err := range sheet.List(src) {
		if err != nil {
			return nil, err
		}
		cells := row.Cells
		if row.Raw != "" { // each line of text may have its own separator
			if cells, err = splitCells(row.Raw); err != nil {
				return nil, src.Errorf(row.Line, "%w; check the quotation marks", err)
			}
		}
		if !slices.ContainsFunc(cells, func(c string) bool { return c != "" }) || cells[0] == "#" || strings.HasPrefix(cells[0], "# ") {
			continue
		}
		// What stands above a header is a title.
		if named := header(cells, len(entries) == 0); named != nil && len(entries) <= 1 && columns == nil {
			entries, columns = nil, named
			continue
		}
		e, err := parseEntry(cells, columns)
		if err != nil {
			return nil, src.Errorf(row.Line, "%w", err)
		}
		entries = append(entries, e)
	}
	if len(entries) == 0 {
		return nil, fault.Invalidf("%s holds no words; write one a line, or leave out --dict", src.Name)
	}
	return entries, nil
}

// splitCells splits at the line's first separator, or else peels a frequency
// and a tag off its end: as in jieba's files, a word may hold spaces.
func splitCells(line string) ([]string, error) {
	line = strings.Trim(line, " \u3000\u00A0\uFEFF")
	if i := strings.IndexAny(line, "\t,;，"); i >= 0 || strings.HasPrefix(line, `"`) {
		r := csv.NewReader(strings.NewReader(line))
		if i >= 0 {
			r.Comma, _ = utf8.DecodeRuneInString(line[i:])
		}
		cells, err := r.Read()
		if parse, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, parse.Err
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		return cells, err
	}
	fields := strings.Fields(line)
	if len(fields) == 0 || fields[0] == "#" || header(fields, false) != nil {
		return fields, nil
	}
	n := len(fields)
	for n > max(1, len(fields)-2) {
		_, isTag := ckipTag(fields[n-1])
		// What follows a Chinese word, or its frequency, is meant as a column even if it is misspelt.
		before := strings.TrimRight(strings.Join(fields[:n-1], ""), "0123456789")
		last, _ := utf8.DecodeLastRuneInString(before)
		if !isTag && !isFrequency(fields[n-1]) && !text.IsHan(last) {
			break
		}
		n--
	}
	return append([]string{strings.Join(fields[:n], " ")}, fields[n:]...), nil
}

// header returns the columns of word and tag (-1 for none), if cells name them.
func header(cells []string, first bool) []int {
	column := func(names ...string) int {
		return slices.IndexFunc(cells, func(c string) bool { return slices.Contains(names, strings.ToLower(c)) })
	}
	word := column("word", "words", "lemma", "term", "詞", "詞彙", "詞語", "詞條", "词", "词汇", "词语", "词条")
	tag := column("pos", "tag", "詞性", "詞類", "词性", "词类")
	frequency := column("frequency", "freq", "count", "weight", "詞頻", "頻率", "词频", "频率")
	// Alone on the first line, 詞彙 is more likely a word than a header.
	if word < 0 || tag < 0 && frequency < 0 && (!first || text.LangOf(cells[word]) == text.Chinese) {
		return nil
	}
	return []int{word, tag}
}

func parseEntry(cells []string, columns []int) (Entry, error) {
	if columns != nil {
		var picked []string
		for _, c := range columns {
			if 0 <= c && c < len(cells) {
				picked = append(picked, cells[c])
			} else {
				picked = append(picked, "")
			}
		}
		cells = picked
	}
	e := Entry{Word: cells[0]}
	if e.Word == "" {
		return e, errors.New("the row has no word; put it in the first column, or name its column \"word\"")
	}
	for _, cell := range cells[1:] {
		if cell == "" || isFrequency(cell) {
			continue
		}
		var ok bool
		if e.POS, ok = ckipTag(cell); !ok {
			return e, fmt.Errorf("%.40q is neither a frequency nor a tag of CKIP (Na, VC) or jieba (n, v); "+
				"write one word a line, or add a header row that names the columns word and pos", cell)
		}
	}
	return e, nil
}

func isFrequency(s string) bool {
	if s = width.Narrow.String(s); !strings.ContainsAny(s, "0123456789") {
		return false
	}
	_, err := strconv.ParseFloat(strings.ReplaceAll(strings.ReplaceAll(s, ",", ""), " ", ""), 64)
	return err == nil
}

// ckipTag returns the CKIP tag that s names. It is "" for those of jieba's tags,
// such as v, that cover several of CKIP's.
func ckipTag(s string) (tag string, ok bool) {
	if tag, ok := sinica.Simplify(s); ok {
		return tag, true
	}
	switch strings.ToLower(s) {
	case "n":
		return "Na", true
	case "nr", "nrt", "nrfg", "nz", "nw", "per":
		return "Nb", true
	case "ns", "nt", "loc", "org":
		return "Nc", true
	case "t", "time":
		return "Nd", true
	case "eng":
		return "FW", true
	}
	if slices.Contains(listedTags, strings.ToLower(s)) {
		return "", true
	}
	if i := slices.IndexFunc(sinica.Tags, func(t string) bool { return strings.EqualFold(t, s) }); i >= 0 {
		return sinica.Tags[i], true
	}
	return "", slices.Contains(strings.Fields("ag dg df h k mg rg rr rz tg ud ug uj ul uv uz vi vq w xc"), s)
}
