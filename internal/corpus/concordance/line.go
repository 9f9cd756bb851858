package concordance

import (
	"context"
	"iter"
	"slices"
	"unicode/utf8"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/search"
	"yuyi/internal/parallel"
)

// Layout is what a line holds besides its text.
type Layout struct {
	Keys    []Key
	Offsets bool
	// Brief leaves out the middle of a very long hit or capture, for a table that could not show it.
	Brief bool
}

// Line is a hit in its context. Left, Text and Right together are a stretch of
// the original text. Where a hit runs into another document, Text has a line end.
type Line struct {
	search.Hit
	Doc               string // the id of its first token's document
	Left, Text, Right string
	Values            [][]string // for each key, those of its tokens
	Captures          []Capture

	// With Layout.Offsets: the hit's start in Doc and its end in LastDoc, in code points.
	CharStart, CharEnd int
	LastDoc            string

	// In a recording:
	Media, Speaker string
	Clip           corpus.Clip
	Timed          bool
}

// Capture is what a label took.
type Capture struct {
	search.Capture
	Text string
}

// Recorded reports whether the corpus has speakers or times.
func (v *View) Recorded() bool {
	return slices.Contains(v.Corpus.Structures, corpus.Time) || slices.Contains(v.Corpus.Fields(corpus.Utterance), corpus.Speaker)
}

// Render makes the hits' lines on all cores, and yields them in order, a share
// at a time. Add puts a line into a share, which begins as the zero T. The
// line is its to keep.
func Render[T any](ctx context.Context, v *View, hits Hits, layout Layout, add func(T, *Line) T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var none T
		writers := make([]*writer, parallel.Workers())
		for shares, err := range v.rounds(ctx, hits) {
			done := make([]T, len(shares))
			if err == nil {
				err = parallel.Each(ctx, len(shares), func(_ context.Context, worker, i int) error {
					if writers[worker] == nil {
						writers[worker] = v.writer(ctx, layout)
					}
					var line Line
					for _, h := range shares[i] {
						line = writers[worker].line(h)
						done[i] = add(done[i], &line)
					}
					return nil
				})
			}
			if err != nil {
				yield(none, err)
				return
			}
			for _, share := range done {
				if !yield(share, nil) {
					return
				}
			}
		}
	}
}

// writer makes lines, for one goroutine.
type writer struct {
	*reader
	Layout
	recorded, labelled bool
	id, media, speaker *column
	text               []byte
	speller            corpus.Speller

	// The token at counted has that many code points before it in the document that starts at countedDoc.
	countedDoc, counted, points int
}

func (v *View) writer(ctx context.Context, layout Layout) *writer {
	field := func(structure, name string) *column {
		c := &column{regions: finder{corpus: v.Corpus, name: structure}}
		c.Structure, c.Name = structure, name
		return c
	}
	return &writer{
		reader: v.reader(ctx, layout.Keys), Layout: layout, recorded: v.Recorded(), labelled: len(v.Search.Labels()) > 0, countedDoc: -1,
		id: field(corpus.Doc, corpus.ID), media: field(corpus.Doc, corpus.Media), speaker: field(corpus.Utterance, corpus.Speaker),
	}
}

func (w *writer) line(h search.Hit) Line {
	l := Line{Hit: h, Doc: w.value(w.id, h.Start), Values: make([][]string, len(w.columns))}
	from, to := w.bounds.Around(h)
	start := w.firstWritten(h.Start)
	w.text = w.text[:0]
	w.spell(min(w.firstWritten(from), start), start)
	left := len(w.text)
	hit := w.spellBriefly(start, h.End)
	end := hit
	if to > h.End {
		end = w.spell(h.End, to)
	}
	text := string(w.text[:end])
	l.Left, l.Text, l.Right = text[:left], text[left:hit], text[hit:]

	for i := range w.columns {
		from, to := w.span(&w.columns[i], h)
		head, tail := w.ends(from, to)
		l.Values[i] = make([]string, 0, head-from+to-tail)
		for pos := from; pos < to; pos++ {
			if pos == head {
				pos = tail
			}
			l.Values[i] = append(l.Values[i], w.value(&w.columns[i], pos))
		}
	}
	if w.labelled {
		for _, c := range w.capturesOf(h) {
			if w.text, end = w.text[:0], 0; c.Start < c.End {
				end = w.spellBriefly(w.firstWritten(c.Start), c.End)
			}
			l.Captures = append(l.Captures, Capture{c, string(w.text[:end])})
		}
	}
	if w.Offsets {
		last := w.firstWritten(h.End - 1)
		s, pos := w.Corpus.Locate(last)
		token, _ := s.Written(pos)
		l.CharStart, l.CharEnd, l.LastDoc = w.offset(start), w.offset(last)+utf8.RuneCountInString(token), w.value(w.id, last)
	}
	if w.recorded {
		s, pos := w.Corpus.Locate(h.Start)
		l.Media, l.Speaker = w.value(w.media, h.Start), w.value(w.speaker, h.Start)
		l.Clip, l.Timed = s.Clip(pos, min(h.End-s.Base, s.Tokens))
	}
	return l
}

// firstWritten returns the token that has the text of the one at pos: of words
// that are written as one, only the first has.
func (w *writer) firstWritten(pos int) int {
	w.bounds.docs.seek(pos)
	for s := w.bounds.docs.segment; ; pos-- {
		if token, _ := s.Written(pos - s.Base); token != "" || pos == w.bounds.docs.start {
			return pos
		}
	}
}

// ends returns the tokens [head, tail) that a line leaves out of [from, to).
func (w *writer) ends(from, to int) (head, tail int) {
	const kept = 100 // at each end: more than a table shows
	if w.Brief && to-from > 2*kept {
		return from + kept, to - kept
	}
	return to, to
}

func (w *writer) spellBriefly(from, to int) (end int) {
	head, tail := w.ends(from, to)
	if end = w.spell(from, head); tail < to {
		end = w.spell(tail, to)
	}
	return end
}

// spell adds the tokens [from, to) and the gaps after them to the text, and
// returns where the last token ends there.
func (w *writer) spell(from, to int) (end int) {
	for docs := &w.bounds.docs; from < to; {
		docs.seek(from)
		s, until := docs.segment, min(to, docs.end)
		w.text, end = w.speller.Append(w.text, s, from-s.Base, until-s.Base)
		w.tick(until - from)
		if from = until; from < to {
			w.text = append(w.text, '\n')
		}
	}
	return end
}

// offset returns the number of code points before a token in its document. It
// counts from its last answer, if that was in the same one.
func (w *writer) offset(pos int) int {
	docs := &w.bounds.docs
	docs.seek(pos)
	s := docs.segment
	if w.countedDoc != docs.start {
		w.countedDoc, w.counted, w.points = docs.start, docs.start, utf8.RuneCountInString(s.Lead(docs.region))
	}
	length := func() int {
		token, gap := s.Written(w.counted - s.Base)
		return utf8.RuneCountInString(token) + utf8.RuneCountInString(gap)
	}
	for ; w.counted < pos; w.counted++ {
		w.points += length()
	}
	for w.counted > pos {
		w.counted--
		w.points -= length()
	}
	return w.points
}
