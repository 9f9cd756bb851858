package workbench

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
	"yuyi/internal/segment"
	"yuyi/internal/sense"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// goldSet is labelled text: records with targets, and the right senses of each.
type goldSet struct {
	name    string
	records []Record
	senses  [][][]string // by record and target; any one of them is right
	// semCor has the documents that are SemCor's own, from which WordNet's counts come.
	semCor   map[string]bool
	unlisted int // words that are labelled as having no listed sense, which are left out
}

const goldHelp = `FILE is one of
  SemCor     its folder, its tar archive or one XML file, as NLTK has it
  X.data.xml with X.gold.key.txt beside it, as in Raganato's evaluation sets
  JSONL      {"text", "targets": [{"start", "end", "sense"}]}, with optional
             "lemma", "pos" and "doc"; or one word a line, as {"sentence",
             "start", "end", "word", "pos", "sense_id"}`

func readGold(src text.Source) (set goldSet, err error) {
	set.name, set.semCor = filepath.Base(src.Name), map[string]bool{}
	var docs []semcor.Document
	switch stem, _, unified := strings.CutLast(src.Name, ".data.xml"); {
	case unified:
		// The keys may be compressed when the data is not, or the reverse.
		keys := stem + ".gold.key.txt"
		if found, _ := filepath.Glob(globEscapes.Replace(keys) + "*"); len(found) > 0 {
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
	if err == nil && len(set.records) == 0 {
		err = fault.Invalidf("%s holds no word with a sense; see --help for the formats", src.Name)
	}
	return set, err
}

var globEscapes = strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]")

func (g *goldSet) addDocument(source string, doc semcor.Document) {
	if doc.Brown {
		g.semCor[doc.ID] = true
	}
	for _, s := range doc.Sentences {
		r := Record{Source: source, Doc: doc.ID, Text: s.Text, structured: true}
		var senses [][]string
		for _, t := range s.Tokens {
			if len(t.Senses) > 0 && !t.Placeholder {
				r.targets, senses = append(r.targets, text.Token{Span: t.Span, Lemma: t.Lemma, POS: t.POS}), append(senses, t.Senses)
			}
		}
		if len(senses) > 0 {
			g.records, g.senses = append(g.records, r), append(g.senses, senses)
		}
	}
}

func (g *goldSet) readJSONL(src text.Source) error {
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
				r.targets, senses, g.unlisted = slices.Delete(r.targets, i, i+1), slices.Delete(senses, i, i+1), g.unlisted+1
			}
		}
		if r.Source, r.Line = src.Name, line.Number; len(senses) > 0 {
			g.records, g.senses = append(g.records, r), append(g.senses, senses)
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

func parseGold(line string) (r Record, senses [][]string, err error) {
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
		r = Record{Text: item.Sentence, structured: true}
		r.targets, err = placeTargets(r.Text, []givenTarget{{item.Start, item.End, item.Word, item.POS}})
		return r, [][]string{item.SenseID}, err
	}
	if r, err = parseRecord(line); err != nil {
		return r, nil, err
	}
	for _, t := range item.Targets {
		senses = append(senses, t.Sense)
	}
	if r.targets == nil || slices.ContainsFunc(senses, func(s []string) bool { return len(s) == 0 }) {
		return r, nil, errors.New(`a label is missing; give the record "targets", and each of them a "sense"`)
	}
	return r, senses, nil
}

// in returns the part of the set whose labelled words are in one language.
func (g *goldSet) in(lang text.Lang) goldSet {
	part := goldSet{name: g.name, semCor: g.semCor, unlisted: g.unlisted}
	for n, r := range g.records {
		var senses [][]string
		r.targets = nil
		for i, t := range g.records[n].targets {
			if segment.LangOfWord(t.Of(r.Text), cmp.Or(text.LangOf(r.Text), text.English)) == lang {
				r.targets, senses = append(r.targets, t), append(senses, g.senses[n][i])
			}
		}
		if len(senses) > 0 {
			part.records, part.senses = append(part.records, r), append(part.senses, senses)
		}
	}
	return part
}

// checkSenses tells of labels that the wordnet lacks: with the wrong wordnet, a
// score would be low for no fault of the tagger's.
func (g *goldSet) checkSenses(ctx context.Context, wn *wordnet.Wordnet) error {
	items, unknown := 0, []string(nil)
	for _, senses := range slices.Concat(g.senses...) {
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
		return fault.Invalidf("%s: wordnet %s has none of its senses, such as %q; name their wordnet with --wordnet", g.name, wn.Info().ID, unknown[0])
	}
	if g.unlisted > 0 {
		progress.Noticef(ctx, "%s: the %d words labelled %s are left out", g.name, g.unlisted, sense.NoListedSense)
	}
	if len(unknown) > 0 {
		progress.Noticef(ctx, "%s: %d of %d labels, such as %q, are not in wordnet %s", g.name, len(unknown), items, unknown[0], wn.Info().ID)
	}
	return nil
}
