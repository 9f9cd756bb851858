package web

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"unicode/utf8"

	"yuyi/internal/fault"
	"yuyi/internal/metric"
	"yuyi/internal/record"
	"yuyi/internal/sense"
	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

func tagRoutes() []route {
	return []route{page("/tag", "tag", "Tag", tagPage), part("/tag/result", "tag-result", tagResult), raw(http.MethodPost, "/tag/corrected", sendCorrected)}
}

// The page's script fills in the form, since a long text is in the URL's fragment.
func tagPage(v *view) (any, error) { return call(v, workbench.WordnetList, nil), nil }

type tagData struct {
	Offers    []offer
	Answer    *answer[workbench.Records]
	Sentences []taggedSentence
	Words     []taggedWord // those that have senses, for the script
	Writable  bool
}

type taggedSentence struct {
	Text   string
	Pieces []piece
}

// piece is a word that has senses, and its place among them, or the text between two such words.
type piece struct {
	Text   string
	Word   int // or -1
	Unsure bool
	Marks  string // the punctuation after a word, which must not begin a line
}

type taggedWord struct {
	Sentence int           `json:"sentence"` // from 1
	Start    int           `json:"start"`
	End      int           `json:"end"`
	Text     string        `json:"text"`
	Lemma    string        `json:"lemma"`
	POS      string        `json:"pos"`
	Choices  []senseChoice `json:"choices"` // the tagger's answer first
	Facets   []sense.Facet `json:"facets"`
}

type senseChoice struct {
	Sense      string  `json:"sense"`
	P          float64 `json:"p"`
	Definition string  `json:"definition"`
}

const longestText = 30_000

func tagResult(v *view) (any, error) {
	d := &tagData{Writable: v.offers(workbench.CorpusAdd.Name)}
	if v.get("wordnet") == "" {
		if d.Offers = v.lacking(v.get("text")); len(d.Offers) > 0 {
			return d, nil
		}
	}
	return d, d.tag(v)
}

func (d *tagData) tag(v *view) error {
	if n := utf8.RuneCountInString(v.get("text")); n == 0 {
		return fault.Invalidf("%s", v.t("There is no text. Paste some, or drop a file."))
	} else if n > longestText {
		return fault.Invalidf("%s", v.t("The text has over {1} characters. Add it as a corpus on the page Corpora, or tag a part of it.", longestText))
	}
	args := v.args("text", "wordnet", "quality", "model", "facets")
	args.Set("input", "text")
	args.Set("top", "5")
	d.Answer = call(v, workbench.Tag, args, func(records workbench.Records) error {
		for batch, err := range records.Batches {
			if err != nil {
				return err
			}
			for i := range batch {
				d.add(&batch[i])
			}
		}
		return nil
	})
	return d.Answer.Err()
}

func (d *tagData) add(r *record.Record) {
	const sure = 0.6
	s, points, at := taggedSentence{Text: r.Text}, []rune(r.Text), 0
	for _, w := range r.Words() {
		if w.Label == nil {
			continue
		}
		word := taggedWord{len(d.Sentences) + 1, w.Start, w.End, w.Text, w.Lemma, w.POS, nil, w.Label.Facets}
		for _, c := range w.Label.Ranked() {
			word.Choices = append(word.Choices, senseChoice{c.ID, metric.Rounded(c.P), c.Definition})
		}
		s.Pieces = append(s.Pieces, piece{string(points[at:w.Start]), -1, false, ""}, piece{w.Text, len(d.Words), word.Choices[0].P < sure, ""})
		d.Words, at = append(d.Words, word), w.End
	}
	s.Pieces = append(s.Pieces, piece{string(points[at:]), -1, false, ""})
	for i := 2; i < len(s.Pieces); i += 2 {
		after := &s.Pieces[i]
		rest := strings.TrimLeft(after.Text, ".,;:!?)。，、；：！？」』）")
		s.Pieces[i-1].Marks, after.Text = strings.TrimSuffix(after.Text, rest), rest
	}
	d.Sentences = append(d.Sentences, s)
}

type correctedRow struct {
	Sentence    int     `json:"sentence"`
	Start       int     `json:"start"`
	End         int     `json:"end"`
	Text        string  `json:"text"`
	Lemma       string  `json:"lemma"`
	POS         string  `json:"pos"`
	Sense       string  `json:"sense"`
	Corrected   bool    `json:"corrected"`
	TaggerSense string  `json:"tagger_sense"`
	TaggerP     float64 `json:"tagger_p"`
	Context     string  `json:"context"`
}

// sendCorrected writes the words with the user's corrections, each a field fix=SENTENCE:START:END:SENSE.
func sendCorrected(v *view) error {
	d, fixes := &tagData{}, map[string]string{}
	if err := d.tag(v); err != nil {
		return err
	}
	for _, fix := range v.form["fix"] {
		if parts := strings.SplitN(fix, ":", 4); len(parts) == 4 {
			fixes[strings.Join(parts[:3], ":")] = parts[3]
		}
	}
	rows := make([]correctedRow, len(d.Words))
	for i, w := range d.Words {
		fix, own := fixes[fmt.Sprintf("%d:%d:%d", w.Sentence, w.Start, w.End)], w.Choices[0]
		rows[i] = correctedRow{w.Sentence, w.Start, w.End, w.Text, w.Lemma, w.POS, cmp.Or(fix, own.Sense), fix != "", own.Sense, own.P, d.Sentences[w.Sentence-1].Text}
	}
	v.out.Header().Set("Content-Type", "text/csv; charset=utf-8")
	_, _ = fmt.Fprint(v.out, table.CSV.Mark())
	return table.Write(v.out, table.CSV, table.Style{}, rows)
}
