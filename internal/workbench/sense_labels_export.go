package workbench

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/semcor"
	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/segment"
	"yuyi/internal/segment/english"
	"yuyi/internal/sense/labels"
	"yuyi/internal/sense/layer"
	"yuyi/internal/table"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// The formats of labels, besides table.JSONL.
const (
	Decisions table.Format = "labels"
	SemCor    table.Format = "semcor"
	Raganato  table.Format = "raganato"
)

// SenseLabelsExportRequest is the request of SenseLabelsExport.
type SenseLabelsExportRequest struct {
	LabelFilter
	Keys Sink "json:\"keys\" format:\"text\" doc:\"write the senses of the format raganato to `FILE` (default X.gold.key.txt, beside --output X.data.xml)\""
}

// SenseLabelsExport writes labels out.
var SenseLabelsExport = Op[SenseLabelsExportRequest, ExportedCorpus]{
	Name: "sense labels export", Summary: "Write out labels, for another machine or as sense-tagged text", Access: ops.Read, Run: (*Workbench).exportLabels,
	Help: `The formats, with the extensions that name them, are
  labels    .labels    the default: every decision, for 'yuyi sense labels import'
  jsonl     .jsonl     sentences with targets, for 'yuyi train wsd' and 'yuyi eval wsd'
  semcor    .xml       SemCor's XML, as NLTK reads it
  raganato  .data.xml  the unified format of WSD data, with its file of keys
The last three need --corpus, and hold its sentences that have a label in force.`,
}

func (w *Workbench) exportLabels(ctx context.Context, r SenseLabelsExportRequest) (ExportedCorpus, error) {
	return func(out io.Writer, format table.Format) error {
		switch {
		case (format == Raganato) != (r.Keys != nil):
			return fault.Invalidf("the format raganato, and no other, has a second file; give --output X.data.xml, or --format raganato with --keys FILE")
		case format == Decisions || format == table.Aligned:
			return w.writeDecisions(ctx, out, r.LabelFilter)
		case format != table.JSONL && format != SemCor && format != Raganato:
			return fault.Invalidf("labels are exported as labels, jsonl, semcor or raganato; 'yuyi sense labels list' writes them as %s", format)
		}
		s, docs, err := w.labelledText(ctx, r.LabelFilter)
		switch {
		case err != nil:
			return err
		case format == SemCor:
			return semcor.Write(out, docs)
		case format == table.JSONL:
			return writeTargets(out, docs)
		}
		return writeUnified(ctx, out, r.Keys, s.lang(), docs)
	}, nil
}

func (w *Workbench) writeDecisions(ctx context.Context, out io.Writer, f LabelFilter) error {
	all, err := w.readLabels(ctx, labels.AsMade)
	if err != nil {
		return err
	}
	if all = slices.DeleteFunc(all, func(d *labels.Decision) bool { return !f.takes(d) }); f.Corpus != "" {
		c, err := w.corpus(f.Corpus)
		if err != nil {
			return err
		}
		_, misfits, err := labels.Place(ctx, c.Corpus, all)
		if err != nil {
			return err
		}
		all = slices.DeleteFunc(all, func(d *labels.Decision) bool { return misfits[d] != "" && d.Corpus != c.Name })
	}
	if len(all) == 0 {
		progress.Noticef(ctx, "there are no such labels, so the export is empty")
	}
	records := table.NewRecords(out, table.JSONL)
	for _, d := range all {
		record, err := table.Marshal(d)
		if err = cmp.Or(err, records.Write(record)); err != nil {
			return err
		}
	}
	return records.Close()
}

// labelledText gives a corpus's sentences that have a sense in force, or "no listed sense".
func (w *Workbench) labelledText(ctx context.Context, f LabelFilter) (s *corpusSenses, docs []semcor.Document, err error) {
	if f.Corpus == "" {
		return nil, nil, fault.Invalidf("--corpus is missing; give the corpus whose sentences are to be written")
	}
	c, err := w.corpus(f.Corpus)
	if err != nil {
		return nil, nil, err
	}
	s = w.corpusSenses(ctx, c, MeaningOptions{Wordnets: f.Wordnets})
	spots, err := s.labelsInForce()
	if err != nil {
		return nil, nil, err
	}
	spots = slices.DeleteFunc(slices.Clone(spots), func(spot labels.Spot) bool { return spot.Verdict == labels.Boundary || !f.takes(spot.Decisive()) })
	for lastDoc := -1; len(spots) > 0; {
		from, to := layer.Unit(c.Corpus, spots[0].From)
		own := spots.Within(from, to)
		sentence, err := s.labelledSentence(from, own)
		if err != nil {
			return nil, nil, err
		}
		part, local := c.Locate(from)
		if doc, _ := part.Docs.At(local); part.Base+part.Docs.Start(doc) != lastDoc {
			docs, lastDoc = append(docs, semcor.Document{ID: part.Docs.Attribute(corpus.ID).At(doc)}), part.Base+part.Docs.Start(doc)
		}
		docs[len(docs)-1].Sentences, spots = append(docs[len(docs)-1].Sentences, sentence), spots[len(own):]
	}
	if docs == nil {
		return nil, nil, fault.Errorf(fault.NotFound, "corpus %s has no such label in force; 'yuyi sense review --corpus %[1]s' makes some", c.Name)
	}
	progress.Noticef(ctx, "corpus %s@%.12s, %s", c.Name, c.Digest(), s.provenance())
	return s, docs, nil
}

// labelledSentence makes one token of each labelled multiword.
func (s *corpusSenses) labelledSentence(start int, spots labels.Spots) (sentence semcor.Sentence, err error) {
	analysed, err := s.Analysed(s.corpus.Corpus, start)
	if err != nil {
		return sentence, err
	}
	sentence.Text = analysed.Text
	for i := 0; i < len(analysed.Tokens); i++ {
		t := analysed.Tokens[i]
		token := semcor.Token{Span: t.Span, Lemma: t.Lemma, POS: t.POS}
		if !english.IsUPOS(t.POS) {
			token.Tag, token.POS = t.POS, wordnet.POSOf(t.POS).UPOS()
		}
		if spot := spots.At(start + i); spot != nil {
			d := spot.Decisive()
			i = min(spot.To-start, len(analysed.Tokens)) - 1
			token.End, token.Lemma, token.Unlisted = analysed.Tokens[i].End, d.Lemma, spot.Verdict == labels.Unlisted
			if err := s.describeLabel(&token, d); err != nil {
				return sentence, err
			}
		}
		sentence.Tokens = append(sentence.Tokens, token)
	}
	return sentence, nil
}

func (s *corpusSenses) describeLabel(token *semcor.Token, d *labels.Decision) error {
	if d.Sense == "" {
		return nil
	}
	wn, err := s.wordnetInUse(d.Wordnet)
	if err != nil {
		return err
	}
	ref, _, err := wn.SenseByID(d.Sense)
	if err != nil {
		return err
	}
	sense, err := wn.Sense(ref)
	if token.Senses, token.Lemma, token.Rank = []string{sense.ID}, sense.Lemma, sense.Rank; sense.POS != wordnet.Other {
		token.POS = sense.POS.UPOS()
	}
	return err
}

// writeTargets writes what readGold reads. A Chinese word keeps the tagger's own CKIP tag, which is only evidence.
func writeTargets(out io.Writer, docs []semcor.Document) error {
	type target struct {
		Start int    `json:"start"`
		End   int    `json:"end"`
		Lemma string `json:"lemma"`
		POS   string `json:"pos,omitempty"`
		Sense string `json:"sense"`
	}
	records := table.NewRecords(out, table.JSONL)
	for _, doc := range docs {
		for _, s := range doc.Sentences {
			var targets []target
			offsets := text.OffsetsOf(s.Text)
			for _, t := range s.Tokens {
				if segment.LangOfWord(t.Of(s.Text), text.English) == text.Chinese {
					t.POS = t.Tag
				}
				if t.Unlisted || t.Senses != nil {
					targets = append(targets, target{offsets.Point(t.Start), offsets.Point(t.End), t.Lemma, t.POS, cmp.Or(strings.Join(t.Senses, ""), string(labels.Unlisted))})
				}
			}
			record, err := table.Marshal(struct {
				Doc     string   `json:"doc"`
				Text    string   `json:"text"`
				Targets []target `json:"targets"`
			}{doc.ID, s.Text, targets})
			if err = cmp.Or(err, records.Write(record)); err != nil {
				return err
			}
		}
	}
	return records.Close()
}

func writeUnified(ctx context.Context, out io.Writer, keys Sink, lang text.Lang, docs []semcor.Document) error {
	unlisted := 0
	for _, doc := range docs {
		for _, s := range doc.Sentences {
			for _, t := range s.Tokens {
				if t.Unlisted {
					unlisted++
				} else if id := strings.Join(t.Senses, ""); len(strings.Fields(id)) > 1 {
					return fault.Errorf(fault.Unsupported, "the sense id %q has a space, which a file of keys cannot hold; export as jsonl", id)
				}
			}
		}
	}
	if unlisted > 0 {
		progress.Noticef(ctx, "the format cannot say \"no listed sense\", so %d such words are written as unlabelled", unlisted)
	}
	return keys(func(gold io.Writer, _ table.Format) error { return semcor.WriteUnified(out, gold, string(lang), docs) })
}

// addLabels gives a request the labels of its corpora as files, and their wordnet if it names none.
func (w *Workbench) addLabels(ctx context.Context, r *TrainWSDRequest) error {
	for _, name := range r.Corpora {
		s, docs, err := w.labelledText(ctx, LabelFilter{Corpus: name, Wordnets: strings.Fields(r.Wordnet)})
		if err != nil {
			return err
		}
		var jsonl strings.Builder
		if err := writeTargets(&jsonl, docs); err != nil {
			return err
		}
		own, _, err := s.wordnetID(s.lang())
		if err != nil {
			return err
		}
		r.Files, r.Wordnet = append(r.Files, text.String(name+" (labels)", jsonl.String())), cmp.Or(r.Wordnet, own)
	}
	return nil
}
