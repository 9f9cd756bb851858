// Package wndb imports Princeton's database format, in any build of it.
//
// Sense keys are made from the data files, and sense order comes from the index
// files, so neither index.sense nor lexnames is needed. Offsets serve as ids
// and are not checked against the bytes: builds differ in them, and so do
// copies whose line ends were converted.
package wndb

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
	"yuyi/internal/wordnet/counts"
	"yuyi/internal/wordnet/input"
)

const remedy = "the database is cut short or altered, so copy or download it again"

// parts names the files of each part of speech.
var parts = [...]string{wordnet.Noun: "noun", wordnet.Verb: "verb", wordnet.Adjective: "adj", wordnet.Adverb: "adv"}

// Database is the files of one database, by their standard names.
type Database struct {
	path  string
	files map[string]text.Source
}

// address is how pointers and index lines name a synset.
type address struct {
	pos    wordnet.POS
	offset int
}

type importer struct {
	*Database
	lex     *wordnet.Lexicon
	entries []entry // of lex.Synsets
	refs    map[address]wordnet.SynsetRef
}

// Import reads the whole database, and refuses one whose files disagree.
func (d *Database) Import(ctx context.Context) (*wordnet.Lexicon, error) {
	im := &importer{Database: d, lex: &wordnet.Lexicon{}, refs: map[address]wordnet.SynsetRef{}}
	var err error
	if im.lex.Info, err = d.info(); err != nil {
		return nil, err
	}
	for _, step := range []func(context.Context, wordnet.POS) error{im.readData, im.readIndex, im.readExceptions} {
		for pos := range parts {
			if err := cmp.Or(ctx.Err(), step(ctx, wordnet.POS(pos))); err != nil {
				return nil, err
			}
		}
	}
	if len(im.lex.Senses) == 0 {
		return nil, fault.Invalidf("%s holds no word; %s", d.path, remedy)
	}
	for ref := range im.entries {
		if err := im.link(wordnet.SynsetRef(ref)); err != nil {
			return nil, err
		}
	}
	im.lex.FillILIs()
	return im.lex, im.readCounts(ctx)
}

var edition = regexp.MustCompile(`WordNet ([0-9][0-9.]*) Copyright`)

// info reads the edition and the licence from the head of data.noun.
func (d *Database) info() (wordnet.Info, error) {
	var head strings.Builder
	for line, err := range d.files["data.noun"].Lines() {
		if err != nil {
			return wordnet.Info{}, err
		}
		if !isHeader(line.Text) {
			break
		}
		head.WriteString(strings.TrimSpace(strings.TrimLeft(strings.TrimSpace(line.Text), "0123456789")) + "\n")
	}
	info := wordnet.Info{Lang: text.English, Title: "WordNet database", Licence: strings.TrimSpace(head.String())}
	// A wordnet that builds on Princeton's has a second notice beside theirs.
	if m := edition.FindStringSubmatch(info.Licence); m != nil && strings.Count(info.Licence, "Copyright") == 1 {
		info.ID, info.Title, info.Version = "pwn"+strings.ReplaceAll(m[1], ".", ""), "Princeton WordNet "+m[1], m[1]
	}
	return info, nil
}

func isHeader(line string) bool { return strings.HasPrefix(line, "  ") }

// eachLine gives parse the lines of a file that hold records.
func (d *Database) eachLine(name string, parse func(number int, line string) error) error {
	source := d.files[name]
	content, err := input.All(source)
	if err != nil {
		return err
	}
	number := 0
	for line := range strings.Lines(content) {
		number++
		line, ended := strings.CutSuffix(line, "\n")
		if isHeader(line) || strings.TrimSpace(line) == "" {
			continue
		}
		if !ended {
			return source.Errorf(number, "the last line has no line end; %s", remedy)
		}
		if err := parse(number, line); err != nil {
			return source.Errorf(number, "%w; %s", err, remedy)
		}
	}
	return nil
}

func (im *importer) readExceptions(ctx context.Context, pos wordnet.POS) error {
	name := parts[pos] + ".exc"
	if _, ok := im.files[name]; !ok {
		progress.Noticef(ctx, "%s has no %s, so irregular forms will not find those entries", im.path, name)
		return nil
	}
	return im.eachLine(name, func(_ int, line string) error {
		f := fields{rest: line}
		form := f.word("a form")
		for more := true; more; more = !f.done() {
			im.lex.Exceptions = append(im.lex.Exceptions, wordnet.Exception{Form: form, Base: f.word("a base form"), POS: pos})
		}
		return f.err
	})
}

// readCounts prefers index.sense, whose rows can be checked against the senses.
// cntlist.rev gives the same counts among keys of older editions.
func (im *importer) readCounts(ctx context.Context) error {
	name := "index.sense"
	source, complete := im.files[name]
	if !complete {
		name = "cntlist.rev"
		source = im.files[name]
	}
	if source.Raw == nil {
		progress.Noticef(ctx, "%s has neither index.sense nor cntlist.rev, so its senses have no counts", im.path)
		return nil
	}
	// A row that is cut short would still read as a count.
	if err := im.eachLine(name, func(int, string) error { return nil }); err != nil {
		return err
	}
	match, err := counts.Apply(im.lex, source)
	switch senses := len(im.lex.Senses); {
	case err != nil || !complete:
		return err
	case match.Rows < senses:
		return source.Errorf(match.Rows, "it ends after %d of the %d senses; %s", match.Rows, senses, remedy)
	case match.Senses < senses:
		progress.Noticef(ctx, "%s lacks the keys of %d senses, which get no count", source.Name, senses-match.Senses)
	}
	return nil
}
