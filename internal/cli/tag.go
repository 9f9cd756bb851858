package cli

import (
	"bufio"
	"errors"
	"strings"
	"unicode"

	"yuyi/internal/metric"
	"yuyi/internal/record"
	"yuyi/internal/sense"
	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

var tagCommand = command[workbench.TagRequest, workbench.Records]{
	op: workbench.Tag, readsText: true, formats: []table.Format{workbench.CoNLLU, workbench.Vertical}, render: renderRecords,
	example: `  yuyi tag --text "She sat on the bank of the river."
  yuyi tag --text 我今天打了一通電話 --top 3
  yuyi tag --text 埔里種的茶很好喝 --facets
  yuyi tag posts.jsonl.gz --output tagged.jsonl`,
}

var segmentCommand = command[workbench.SegmentRequest, workbench.Records]{
	op: workbench.Segment, readsText: true, formats: []table.Format{workbench.CoNLLU, workbench.Vertical}, render: renderRecords,
	example: `  yuyi segment --text "我今天有個 meeting"
  yuyi segment novel.txt --dict names.txt --output novel.conllu`,
}

// recordWriter is one format of analysed text.
type recordWriter struct {
	write        func(*record.Record) error
	flush, close func() error
}

func renderRecords(out *output, records workbench.Records) error {
	w, err := newRecordWriter(out, records.Top, records.Facets, records.Referred)
	if err != nil {
		return err
	}
	for batch, err := range records.Batches {
		for i := 0; err == nil && i < len(batch); i++ {
			err = w.write(&batch[i])
		}
		if err == nil {
			err = w.flush()
		}
		if err != nil {
			return err
		}
	}
	return w.close()
}

func newRecordWriter(out *output, top int, facets, referred bool) (recordWriter, error) {
	switch out.format {
	case table.JSON, table.JSONL:
		stream := table.NewRecords(out, out.format)
		var line []byte
		return recordWriter{func(r *record.Record) error {
			line = r.AppendJSON(line[:0], top)
			return stream.Write(line)
		}, stream.Flush, stream.Close}, nil
	case workbench.CoNLLU:
		return newCoNLLUWriter(bufio.NewWriter(out)), nil
	case workbench.Vertical:
		return newVerticalWriter(bufio.NewWriter(out), top > 0, facets, referred), nil
	}
	return newWordTable(out, top, facets, referred)
}

// newWordTable has a row for each word, and one for each further sense of it.
// The aligned table is for reading: it has sentences for headings, and no marks.
func newWordTable(out *output, top int, facets, referred bool) (recordWriter, error) {
	reading := out.format == table.Aligned
	columns := []string{"source", "line", "sentence", "start", "end", "text", "lemma", "pos", "rank", "sense", "p", "definition"}
	if top == 0 {
		columns = columns[:8]
	} else if facets && !reading {
		columns = append(columns, "facets", "facet_scores")
	}
	width := len(columns)
	shown := func(cells []any) []any { return cells[:width] }
	if top > 0 && !reading {
		if columns = append(columns, "unlisted"); referred {
			columns = append(columns, "decided_by", "tagger_sense")
		}
		shown = func(cells []any) []any { return append(cells[:width:width], cells[14:]...)[:len(columns)] }
	}
	if reading {
		columns = append([]string{"word", "lemma", "pos"}, columns[min(9, len(columns)):]...)
		shown = func(cells []any) []any { return append(cells[5:8:8], cells[9:]...)[:len(columns)] }
	}
	t, err := table.NewWriter(out, out.format, out.style, columns...)
	if err != nil {
		return recordWriter{}, err
	}
	before := 0 // sentences in earlier records
	return recordWriter{func(r *record.Record) (err error) {
		headed := -1
		for n, w := range r.Words() {
			if reading && n != headed {
				headed, err = n, errors.Join(err, t.Row(table.Heading(r.Sentences[n].Text)))
			}
			cells := []any{r.Source, r.Line, before + n + 1, w.Start, w.End, w.Text, w.Lemma, w.POS, 16: nil}
			if isMark := strings.TrimFunc(w.Text, unicode.IsPunct) == ""; w.Label != nil {
				err = errors.Join(err, senseRows(t, w.Label, cells, shown, reading))
			} else if !reading || !isMark {
				err = errors.Join(err, t.Row(shown(cells)...))
			}
			if err != nil {
				return err
			}
		}
		before += len(r.Sentences)
		return nil
	}, t.Flush, t.Close}, nil
}

// senseRows writes a word's senses after the first eight of its cells.
func senseRows(t table.Writer, l *sense.Label, cells []any, shown func([]any) []any, reading bool) (err error) {
	var unlisted, decidedBy, overruled any
	if l.Unlisted > 0 {
		unlisted = metric.Rounded(l.Unlisted)
	}
	if l.Overruled != "" {
		decidedBy, overruled = "llm", l.Overruled
	}
	facets := l.Facets
	for rank, c := range l.Ranked() {
		if reading && rank > 0 {
			clear(cells)
		} else if reading && l.Overruled != "" {
			c.Definition = "[llm] " + c.Definition
		}
		holding, scores := facetCells(facets)
		err = errors.Join(err, t.Row(shown(append(cells[:8], rank+1, c.ID, metric.Rounded(c.P), c.Definition, holding, scores, unlisted, decidedBy, overruled))...))
		for i := 0; reading && i < len(facets); i++ {
			err = errors.Join(err, t.Row(nil, nil, nil, nil, nil, facetLine(facets[i])))
		}
		facets = nil // they are the first sense's
	}
	return err
}
