package validate

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/wordnet/input"
)

// Vocabulary is the words and phrases that definitions may use.
type Vocabulary struct {
	entries []string // keys, sorted
	// hasWords is false for a list of Chinese characters, which may then form any word.
	hasWords bool
}

// ReadVocabulary reads a list with an entry on each line, or a table with a column headed "word".
func ReadVocabulary(ctx context.Context, source text.Source) (*Vocabulary, error) {
	source, err := input.Buffered(source)
	if err != nil {
		return nil, err
	}
	// A plain list is not searched for a header, since "word" may be one of its words.
	rows, err := input.Rows(source)
	if slices.ContainsFunc(rows, func(r input.Row) bool { return len(r.Cells) > 1 }) {
		rows, err = input.Table(ctx, source, input.Column{Headings: []string{"word", "lemma", "headword", "詞", "詞彙", "詞語", "字"}})
	}
	if err != nil {
		return nil, err
	}
	v := &Vocabulary{}
	for _, row := range rows {
		entry := ""
		for _, w := range cut(row.Cells[0]) {
			entry = join(entry, w.forms[0])
		}
		if entry != "" && !strings.HasPrefix(row.Cells[0], "#") {
			v.entries = append(v.entries, entry)
			v.hasWords = v.hasWords || utf8.RuneCountInString(entry) > 1 && strings.ContainsFunc(entry, unspaced)
		}
	}
	slices.Sort(v.entries)
	if v.entries = slices.Compact(v.entries); len(v.entries) == 0 {
		return nil, fault.Invalidf("%s holds no word; list the vocabulary with a word on each line", source.Name)
	}
	progress.Noticef(ctx, "%s has %d entries", source.Name, len(v.entries))
	return v, nil
}

func join(phrase, word string) string {
	if first, _ := utf8.DecodeRuneInString(word); phrase == "" || unspaced(first) {
		return phrase + word
	}
	return phrase + " " + word
}

// reach is the most words that complete an entry which begins with phrase, or 0.
func (v *Vocabulary) reach(phrase string, words []word) (most int) {
	if len(words) == 0 {
		return 0
	}
	forms := words[0].forms
	for i, form := range forms {
		longer := join(phrase, form)
		at, found := slices.BinarySearch(v.entries, longer)
		if form == "" || slices.Contains(forms[:i], form) || at == len(v.entries) || !strings.HasPrefix(v.entries[at], longer) {
			continue
		}
		if rest := v.reach(longer, words[1:]); found || rest > 0 {
			most = max(most, 1+rest)
		}
	}
	return most
}

// outside lists the words that no entry covers, each once. Numbers are always allowed.
func (v *Vocabulary) outside(words []word) (forms []string) {
	covered := 0
	for i, w := range words {
		covered = max(covered, i+v.reach("", words[i:]))
		if first, _ := utf8.DecodeRuneInString(w.forms[0]); i >= covered && !unicode.IsNumber(first) && !slices.Contains(forms, w.forms[0]) {
			forms = append(forms, w.forms[0])
		}
	}
	return forms
}

func (c *checker) definitions(ctx context.Context) error {
	for p := range c.parts {
		if blank(p.definition) {
			continue
		}
		words, err := c.analysed(p.definition, c.Vocabulary.hasWords)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if outside := c.Vocabulary.outside(words); outside != nil {
			c.report(p.place, OutsideVocabulary, "its definition uses %s", strings.Join(outside, ", "))
		}
	}
	return nil
}
