// Package glossary imports a table of words and definitions as a wordnet.
package glossary

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
	"yuyi/internal/wordnet/cwn"
	"yuyi/internal/wordnet/input"
)

// The columns that a table of facets has too.
var (
	Definition = input.Column{Headings: []string{"definition", "gloss", "meaning", "def", "description", "explanation", "definitions",
		"定義", "釋義", "解釋", "詞義", "意思", "意義", "說明", "定义", "释义", "解释", "词义", "意义", "说明"}}
	Examples = input.Column{Optional: true, Repeats: true, Headings: []string{"examples", "example", "example sentence", "example sentences", "sentence", "usage",
		"例句", "例子", "範例", "用例", "范例"}}
)

var columns = []input.Column{
	{Headings: []string{"word", "lemma", "term", "headword", "entry", "words", "terms",
		"詞", "詞彙", "詞條", "詞目", "詞語", "單字", "單詞", "術語", "字詞", "詞形", "词", "词汇", "词条", "词目", "词语", "单词", "术语"}},
	Definition,
	{Optional: true, Headings: []string{"sense id", "id", "sense key", "詞義編號", "編號", "代碼", "词义编号", "编号"}},
	{Optional: true, Headings: []string{"pos", "part of speech", "word class", "upos", "詞性", "詞類", "词性", "词类"}},
	Examples,
}

// Is reports whether a file's name is that of a table.
func Is(path string) bool {
	return slices.Contains([]string{".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls"}, text.File(path).Ext())
}

// Import makes a sense of each row. Its Info.ID is empty.
func Import(ctx context.Context, source text.Source) (*wordnet.Lexicon, error) {
	rows, err := input.Table(ctx, source, columns...)
	if err != nil {
		return nil, err
	}
	lex := &wordnet.Lexicon{Info: wordnet.Info{Title: "Glossary " + filepath.Base(source.Name)}}
	lex.Info.MarkGlossary()
	lines, ranks, seen := map[string]int{}, map[string]int{}, map[[4]string]wordnet.SenseRef{}
	var word string
	var continued []int
	for _, row := range rows {
		definition, id, class := OneLine(row.Cells[1]), row.Cells[2], row.Cells[3]
		if row.Cells[0] != "" {
			word = OneLine(strings.ReplaceAll(norm.NFC.String(row.Cells[0]), "_", " "))
		} else { // as merged cells leave it
			continued = append(continued, row.Line)
		}
		if word == "" || definition == "" {
			return nil, source.Errorf(row.Line, "the row lacks its word or its definition; fill it in, or delete the row")
		}
		key, examples := wordnet.Key(word), ExamplesIn(row.Cells[4], word)
		if ref, again := seen[[4]string{key, definition, id, class}]; again { // a row for each example
			lex.Synsets[ref].Examples = append(lex.Synsets[ref].Examples, examples...)
			continue
		}
		sense := wordnet.Sense{ID: id, Lemma: word}
		if ranks[key]++; id == "" {
			sense.ID = fmt.Sprintf("%s-%d", strings.ReplaceAll(key, " ", "_"), ranks[key])
		}
		if first, twice := lines[sense.ID]; twice {
			return nil, source.Errorf(row.Line, "the id %s is that of line %d too; give each sense its own, or delete the column", sense.ID, first)
		}
		var known bool
		if sense.Tags, sense.POS, known = PartOfSpeech(class); !known {
			return nil, source.Errorf(row.Line, "%.40q is no part of speech that yuyi knows; write noun, verb, adjective, adverb, other, or a UPOS or CKIP tag, or leave it empty", class)
		}
		lines[sense.ID], seen[[4]string{key, definition, id, class}] = row.Line, lex.Add(sense, definition, examples...)
	}
	if continued != nil {
		progress.Noticef(ctx, "%s: rows with no word (%d, from line %d) are taken as further senses of the word above", source.Name, len(continued), continued[0])
	}
	lex.Info.Lang, err = language(ctx, source.Name, lex.Senses)
	return lex, err
}

// OneLine makes each run of white space in a cell one space.
func OneLine(cell string) string { return strings.Join(strings.Fields(cell), " ") }

// ExamplesIn reads a cell of examples, which line ends or bars divide.
func ExamplesIn(cell, word string) []wordnet.Example {
	return cwn.Examples(word, strings.FieldsFunc(cell, func(r rune) bool { return r == '\n' || r == '|' || r == '｜' }))
}

// language is that of most of the words.
func language(ctx context.Context, name string, senses []wordnet.Sense) (text.Lang, error) {
	words := map[text.Lang][]string{}
	for i := range senses {
		lang := text.LangOf(senses[i].Lemma)
		words[lang] = append(words[lang], senses[i].Lemma)
	}
	most, other := text.Chinese, text.English
	if len(words[other]) > len(words[most]) {
		most, other = other, most
	}
	if len(words[most]) == 0 {
		return "", fault.Invalidf("%s has no word in Latin letters or Chinese characters; a glossary has a row for each sense, under the headings word and definition", name)
	}
	if strays := words[other]; strays != nil {
		progress.Noticef(ctx, "%s is taken as %s, so its %s words (%d, such as %s) will not be tagged; give them a glossary of their own",
			name, most.Name(), other.Name(), len(strays), strays[0])
	}
	return most, nil
}
