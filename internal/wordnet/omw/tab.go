// Package omw reads the tab files of the Open Multilingual Wordnet, and lets a
// wordnet that has only words borrow the rest from an English one.
package omw

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// In Info.Extra, this says that the synsets' ids are offsets of Princeton's WordNet 3.0.
var fromTab = wordnet.Attr{Name: "offsets", Value: "pwn30"}

var (
	rowStart = regexp.MustCompile(`(?m)^\d{8}-[nvasr]\t([\w-]+:)?(lemma|def|exe)\b`)
	offsetID = regexp.MustCompile(`(?:^|-)(\d{8})-([nvasr])$`)
)

const remedy = "a row is an offset such as 02084071-n, a type such as cmn:lemma, and a word, with tabs between them"

// Find returns a tab file, or the one in a folder. It reports whether there is one.
func Find(path, encoding string) (source text.Source, found bool, err error) {
	entries, err := os.ReadDir(path)
	if err != nil {
		source = text.File(path)
		source.Encoding = encoding
		return source, isTab(source), nil //nolint:nilerr // it is not a folder
	}
	for _, e := range entries {
		if file := text.File(filepath.Join(path, e.Name())); strings.HasPrefix(e.Name(), "wn-") && file.Ext() == ".tab" {
			if found {
				return source, false, fault.Invalidf("%s has several tab files; name one, such as %s", path, file.Name)
			}
			file.Encoding = encoding
			source, found = file, true
		}
	}
	return source, found, nil
}

// isTab tells OMW's rows from other tables by the head of the file.
func isTab(source text.Source) bool {
	if !slices.Contains([]string{".tab", ".tsv", ".txt"}, source.Ext()) {
		return false
	}
	for line, err := range source.Lines() {
		if err != nil || line.Number > 100 || rowStart.MatchString(line.Text) {
			return err == nil && line.Number <= 100 || source.Ext() == ".tab" && strings.HasPrefix(filepath.Base(source.Name), "wn-")
		}
	}
	return false
}

type tabReader struct {
	*wordnet.Lexicon
	language string
	synsets  map[address]wordnet.SynsetRef
	senses   map[string]bool
	skipped  int
}

// Read imports a tab file. A sense's id is its synset's and its word: 02084071-n-狗.
func Read(ctx context.Context, source text.Source) (*wordnet.Lexicon, error) {
	const largest = 64 << 20
	size := 0
	r := &tabReader{Lexicon: &wordnet.Lexicon{}, synsets: map[address]wordnet.SynsetRef{}, senses: map[string]bool{}}
	for line, err := range source.Lines() {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if size += len(line.Text) + 1; size > largest {
			return nil, source.Errorf(line.Number, "the file holds over %d MB; check that it is the right one", largest>>20)
		}
		cells := strings.SplitN(strings.TrimSpace(line.Text), "\t", 5)
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		if strings.HasPrefix(cells[0], "#") {
			r.header(cells)
		} else if cells[0] != "" {
			if cause := r.row(cells); cause != "" {
				return nil, source.Errorf(line.Number, "%s; %s", cause, remedy)
			}
		}
	}
	if len(r.Senses) == 0 || r.language == "" {
		return nil, source.Errorf(1, "the file has no word, or names no language; %s", remedy)
	}
	if r.skipped > 0 {
		progress.Noticef(ctx, "%s: %d rows are left out, which repeat a word or are not of the types lemma, def and exe", source.Name, r.skipped)
	}
	r.Info.ID, r.Info.Lang, r.Info.Title = "omw-"+r.language, wordnet.LangOfTag(r.language), cmp.Or(r.Info.Title, filepath.Base(source.Name))
	r.Info.Extra = append(r.Info.Extra, fromTab)
	return r.Lexicon, nil
}

// header reads "# title, language, address, licence". Other lines with # are comments.
func (r *tabReader) header(cells []string) {
	if len(cells) < 2 || r.language != "" {
		return
	}
	cells = append(cells, "", "")
	r.Info.Title, r.language, r.Info.Licence = strings.TrimLeft(cells[0], "# "), cells[1], cells[3]
	if cells[2] != "" {
		r.Info.Extra = []wordnet.Attr{{Name: "url", Value: cells[2]}}
	}
}

// row returns what is wrong with a row, or "".
func (r *tabReader) row(cells []string) string {
	at, ok := addressOf(cells[0])
	if !ok || len(cells[0]) != len("02084071-n") {
		return "the row does not begin with an offset"
	}
	if len(cells) < 3 {
		return "the row is cut short"
	}
	kind := cells[1]
	if language, rest, ok := strings.Cut(kind, ":"); ok && language != "lemma" {
		if kind, r.language = rest, cmp.Or(r.language, language); wordnet.LangOfTag(language) != wordnet.LangOfTag(r.language) {
			return "the row is in " + language + " and the file in " + r.language + ", but a file holds one language"
		}
	}
	ref, ok := r.synsets[at]
	if !ok {
		ref = wordnet.SynsetRef(len(r.Synsets))
		r.synsets[at], r.Synsets = ref, append(r.Synsets, wordnet.Synset{ID: at.String(), POS: at.pos})
	}
	// A definition or an example comes after its number.
	switch synset, value := &r.Synsets[ref], cells[len(cells)-1]; kind {
	case "lemma":
		lemma := strings.ReplaceAll(cells[2], "_", " ")
		id := synset.ID + "-" + strings.ReplaceAll(lemma, " ", "_")
		if lemma == "" || len(lemma) > 1000 {
			return "the row's word is empty, or over 1000 bytes long"
		}
		if r.senses[id] {
			r.skipped++
		} else {
			r.senses[id], r.Senses = true, append(r.Senses, wordnet.Sense{ID: id, Lemma: lemma, POS: at.pos, Synset: ref})
		}
	case "def":
		synset.Definition = strings.TrimPrefix(synset.Definition+"; "+value, "; ")
	case "exe":
		synset.Examples = append(synset.Examples, wordnet.Example{Text: value})
	default:
		r.skipped++
	}
	return ""
}
