package probe

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/subword"
	"yuyi/internal/text"
	"yuyi/internal/wordnet/input"
)

// Translation is one language's side of a parallel text.
type Translation struct {
	Language string
	Lines    []string // in FLORES each file's last is followed by an empty one, as Petrov et al. (2023) have it
}

// ReadParallel reads one table with a column for each language, or files whose
// lines correspond. A file is named after its language (eng_Latn.dev, en.txt,
// text.en), and those of one language are joined.
func ReadParallel(ctx context.Context, sources []text.Source) (sides []Translation, err error) {
	if sources, err = unpacked(sources, ".dev", ".devtest", ".txt"); err != nil {
		return nil, err
	}
	other := func(s text.Source) bool { return !isFLORES(s) }
	if flores := slices.DeleteFunc(slices.Clone(sources), other); len(flores) > 0 && len(flores) < len(sources) {
		progress.Noticef(ctx, "left out %s and any other file that is not named as FLORES names its own", sources[slices.IndexFunc(sources, other)].Name)
		sources = flores
	}
	if len(sources) == 1 {
		sides, err = parallelTable(sources[0])
	} else {
		sides, err = parallelFiles(sources)
	}
	if err != nil {
		return nil, err
	}
	if len(sides) < 2 {
		return nil, fault.Invalidf("the input has fewer than two languages; give a file for each, or a table with a column for each")
	}
	return sides, dropUntranslated(ctx, sides)
}

func isFLORES(s text.Source) bool { return s.Ext() == ".dev" || s.Ext() == ".devtest" }

func languageOf(s text.Source) string {
	if slices.Contains([]string{"", ".txt", ".text", ".dev", ".devtest"}, s.Ext()) {
		return stem(s)
	}
	return s.Ext()[1:]
}

func parallelFiles(sources []text.Source) (sides []Translation, err error) {
	var counts []int
	for _, files := range grouped(sources, languageOf) {
		side, count := Translation{Language: languageOf(files[0])}, 0
		for _, s := range files {
			content, err := input.All(s)
			if err != nil {
				return nil, err
			}
			lines, n := parallelLines(s, content)
			side.Lines, count = append(side.Lines, lines...), count+n
		}
		if sides, counts = append(sides, side), append(counts, count); len(side.Lines) != len(sides[0].Lines) {
			return nil, fault.Invalidf("%s has %d lines in %s, and %d in %s; give the same sentences in each language, one a line", files[0].Name,
				count, side.Language, counts[0], sides[0].Language)
		}
	}
	return sides, nil
}

// parallelLines trims lines as a table's cells are trimmed, but leaves FLORES's as Petrov et al. do.
func parallelLines(s text.Source, content string) (lines []string, n int) {
	if isFLORES(s) {
		lines = strings.Split(strings.TrimRight(content, "\n"), "\n")
		return append(lines, ""), len(lines)
	}
	for line := range strings.SplitSeq(strings.TrimRightFunc(content, unicode.IsSpace), "\n") {
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines, len(lines)
}

func parallelTable(s text.Source) (sides []Translation, err error) {
	rows, err := input.Rows(s)
	if err != nil {
		return nil, err
	}
	rows = slices.DeleteFunc(rows, func(r input.Row) bool { return strings.HasPrefix(r.Cells[0], "# ") })
	header := slices.IndexFunc(rows, func(r input.Row) bool { return len(r.Cells) > 1 })
	if header < 0 {
		return nil, nil
	}
	for _, name := range rows[header].Cells {
		sides = append(sides, Translation{Language: name})
	}
	for _, row := range rows[header+1:] {
		if len(row.Cells) > len(sides) {
			return nil, s.Errorf(row.Line, "the row has %d cells, not %d; head each column with its language, and put a cell that holds the separator in quotation marks", len(row.Cells), len(sides))
		}
		for i, cell := range append(row.Cells, make([]string, len(sides)-len(row.Cells))...) {
			sides[i].Lines = append(sides[i].Lines, cell)
		}
	}
	return slices.DeleteFunc(sides, func(t Translation) bool { // a column of row numbers
		all := strings.Join(t.Lines, "")
		return all == "" || text.IsDigits(all) || strings.EqualFold(t.Language, "id")
	}), nil
}

// dropUntranslated deletes from every side the lines that only some have.
func dropUntranslated(ctx context.Context, sides []Translation) error {
	kept, whole, lines := 0, 0, len(sides[0].Lines)
	for line := range lines {
		have := 0
		for _, side := range sides {
			if side.Lines[kept] = side.Lines[line]; strings.TrimSpace(side.Lines[line]) != "" {
				have++
			}
		}
		if have == len(sides) {
			whole++
		}
		if have == 0 || have == len(sides) {
			kept++
		}
	}
	for i := range sides {
		sides[i].Lines = sides[i].Lines[:kept]
	}
	if whole == 0 {
		return fault.Invalidf("no line has text in every language; give the same sentences in each")
	}
	if kept < lines {
		progress.Noticef(ctx, "left out %d of the lines, which are empty in some language", lines-kept)
	}
	return nil
}

// Reference finds the side that is in a language, or by default the English one, or else the first.
func Reference(sides []Translation, language string) (int, error) {
	names := []string{language}
	if language == "" {
		names = []string{"eng_Latn", "en", "eng", "English", "英文", "英語", sides[0].Language}
	}
	var all []string
	for _, side := range sides {
		all = append(all, side.Language)
	}
	for _, name := range names {
		if at := slices.IndexFunc(all, func(own string) bool { return strings.EqualFold(own, name) }); at >= 0 {
			return at, nil
		}
	}
	return 0, fault.Errorf(fault.NotFound, "the text has no language %q; it has %s", language, strings.Join(all, ", "))
}

// TokenCount is what a tokeniser makes of one side.
type TokenCount struct {
	Tokens, Unknown, Characters int
	ByLine                      []int // the space before a line counts with it
}

// CountTokens joins a side's lines with spaces and cuts them at once, without special tokens.
func CountTokens(t *subword.Tokenizer, side Translation) TokenCount {
	whole := strings.Join(side.Lines, " ")
	tokens := t.EncodePlain(whole)
	c := TokenCount{Tokens: len(tokens), Characters: utf8.RuneCountInString(whole), ByLine: make([]int, len(side.Lines))}
	line, end := 0, len(side.Lines[0])
	for _, token := range tokens {
		for token.End > end {
			line++
			end += 1 + len(side.Lines[line])
		}
		if c.ByLine[line]++; t.Special(token.ID) { // plain text has no other special token
			c.Unknown++
		}
	}
	return c
}

// Premium is what a language pays for the same content as the reference language.
type Premium struct {
	Tokenizer    string  `json:"tokenizer"`
	Language     string  `json:"language"`
	Tokens       int     `json:"tokens"`
	Premium      float64 `json:"premium" doc:"its tokens over the reference language's"`
	ContextShare float64 `json:"context_share" doc:"how much content a context window holds, beside the reference language"`
	Lines        float64 `json:"lines_in_context"`
	Cost         float64 `json:"cost" doc:"of the whole text"`
	PerToken     float64 `json:"characters_per_token"`
	Unknown      float64 `json:"unknown" doc:"the share of its tokens that stand for text which the tokeniser lacks"`
}

// PremiumOf compares a side's count with the reference's, for a context in tokens and a price for a million.
func PremiumOf(side Translation, c, reference TokenCount, context int, price float64) Premium {
	lines := len(slices.DeleteFunc(slices.Clone(side.Lines), func(line string) bool { return strings.TrimSpace(line) == "" }))
	return Premium{
		Language: side.Language, Tokens: c.Tokens, Premium: share(c.Tokens, reference.Tokens), ContextShare: share(reference.Tokens, c.Tokens),
		Lines: float64(context) * share(lines, c.Tokens), Cost: price * float64(c.Tokens) / 1e6,
		PerToken: share(c.Characters, c.Tokens), Unknown: share(c.Unknown, c.Tokens),
	}
}
