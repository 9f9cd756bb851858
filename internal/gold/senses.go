// Package gold reads the labelled text that taggers and segmenters are trained and scored on.
package gold

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"yuyi/internal/corpus/semcor"
	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/record"
	"yuyi/internal/segment"
	"yuyi/internal/sense"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// Set is labelled text: records with targets, and the right senses of each.
type Set struct {
	Name    string
	Records []record.Record
	Senses  [][][]string // by record and target; any one of them is right
	// SemCor has the documents that are SemCor's own, from which WordNet's counts come.
	SemCor   map[string]bool
	unlisted int // words that are labelled as having no listed sense, which are left out
}

// Read reads senses from SemCor, Raganato's format or JSONL.
func Read(src text.Source) (set Set, err error) {
	set.Name, set.SemCor = filepath.Base(src.Name), map[string]bool{}
	var docs []semcor.Document
	switch stem, _, unified := strings.CutLast(src.Name, ".data.xml"); {
	case unified:
		// The keys may be compressed when the data is not, or the reverse.
		keys := stem + ".gold.key.txt"
		if found, _ := filepath.Glob(text.Unglobbed(keys) + "*"); len(found) > 0 {
			keys = found[0]
		}
		docs, err = semcor.ReadUnified(src, text.File(keys))
	case semcor.Recognises(src):
		docs, err = semcor.Read(src)
	default:
		err = set.readJSONL(src)
	}
	for _, doc := range docs {
		set.addDocument(src.Name, doc)
	}
	if err == nil && len(set.Records) == 0 {
		err = fault.Invalidf("%s holds no word with a sense; see --help for the formats", src.Name)
	}
	return set, err
}

func (g *Set) addDocument(source string, doc semcor.Document) {
	if doc.Brown {
		g.SemCor[doc.ID] = true
	}
	for _, s := range doc.Sentences {
		r := record.Record{Source: source, Doc: doc.ID, Text: s.Text, Structured: true}
		var senses [][]string
		for _, t := range s.Tokens {
			if len(t.Senses) > 0 && !t.Placeholder {
				r.Targets, senses = append(r.Targets, text.Token{Span: t.Span, Lemma: t.Lemma, POS: t.POS}), append(senses, t.Senses)
			}
		}
		if len(senses) > 0 {
			g.Records, g.Senses = append(g.Records, r), append(g.Senses, senses)
		}
	}
}

func (g *Set) readJSONL(src text.Source) error {
	for line, err := range src.Held().Records() {
		if err != nil {
			return err
		}
		r, senses, err := parseGold(line.Text)
		if err != nil {
			return src.Errorf(line.Number, "%w", err)
		}
		for i := len(senses) - 1; i >= 0; i-- {
			if slices.Contains(senses[i], sense.NoListedSense) {
				r.Targets, senses, g.unlisted = slices.Delete(r.Targets, i, i+1), slices.Delete(senses, i, i+1), g.unlisted+1
			}
		}
		if r.Source, r.Line = src.Name, line.Number; len(senses) > 0 {
			g.Records, g.Senses = append(g.Records, r), append(g.Senses, senses)
		}
	}
	return nil
}

// senseList is one id, or a list of ids any of which is right.
type senseList []string

func (l *senseList) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil {
		*l = strings.Fields(one)
		return nil
	}
	return json.Unmarshal(data, (*[]string)(l))
}

func parseGold(line string) (r record.Record, senses [][]string, err error) {
	var item struct {
		Targets []struct{ Sense senseList }

		Sentence, Word, POS string
		Start, End          *float64
		SenseID             senseList `json:"sense_id"`
	}
	if err := json.Unmarshal([]byte(line), &item); err != nil {
		return r, nil, fmt.Errorf("not a labelled record (%w); put one object on each line, with ids as strings; --help gives the formats", err)
	}
	if item.SenseID != nil && item.Targets == nil {
		r = record.Record{Text: item.Sentence, Structured: true}
		r.Targets, err = record.PlaceTargets(r.Text, []record.GivenTarget{{Start: item.Start, End: item.End, Lemma: item.Word, POS: item.POS}})
		return r, [][]string{item.SenseID}, err
	}
	if r, err = record.Parse(line); err != nil {
		return r, nil, err
	}
	for _, t := range item.Targets {
		senses = append(senses, t.Sense)
	}
	if r.Targets == nil || slices.ContainsFunc(senses, func(s []string) bool { return len(s) == 0 }) {
		return r, nil, errors.New(`a label is missing; give the record "targets", and each of them a "sense"`)
	}
	return r, senses, nil
}

// In returns the part of the set whose labelled words are in one language.
func (g *Set) In(lang text.Lang) Set {
	part := Set{Name: g.Name, SemCor: g.SemCor, unlisted: g.unlisted}
	for n, r := range g.Records {
		var senses [][]string
		r.Targets = nil
		for i, t := range g.Records[n].Targets {
			if segment.LangOfWord(t.Of(r.Text), cmp.Or(text.LangOf(r.Text), text.English)) == lang {
				r.Targets, senses = append(r.Targets, t), append(senses, g.Senses[n][i])
			}
		}
		if len(senses) > 0 {
			part.Records, part.Senses = append(part.Records, r), append(part.Senses, senses)
		}
	}
	return part
}

// CheckSenses tells of labels that the wordnet lacks: with the wrong wordnet, a
// score would be low for no fault of the tagger's.
func (g *Set) CheckSenses(ctx context.Context, wn *wordnet.Wordnet) error {
	items, unknown := 0, []string(nil)
	for _, senses := range slices.Concat(g.Senses...) {
		known := false
		for _, id := range senses {
			_, found, err := wn.SenseByID(id)
			if err != nil {
				return err
			}
			known = known || found
		}
		if items++; !known {
			unknown = append(unknown, senses[0])
		}
	}
	if len(unknown) == items {
		return fault.Invalidf("%s: wordnet %s has none of its senses, such as %q; name their wordnet with --wordnet", g.Name, wn.Info().ID, unknown[0])
	}
	if g.unlisted > 0 {
		progress.Noticef(ctx, "%s: the %d words labelled %s are left out", g.Name, g.unlisted, sense.NoListedSense)
	}
	if len(unknown) > 0 {
		progress.Noticef(ctx, "%s: %d of %d labels, such as %q, are not in wordnet %s", g.Name, len(unknown), items, unknown[0], wn.Info().ID)
	}
	return nil
}
