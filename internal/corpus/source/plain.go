package source

import (
	"errors"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/recording"
	"yuyi/internal/text"
)

// plain reads a file as one document, or with --clean as one for each post.
func (r *reader) plain() error {
	file, err := r.src.Open()
	if err != nil {
		return err
	}
	defer file.Close()
	if r.Clean != "" {
		return r.posts(r.src.LinesOf(file))
	}
	item := Item{Line: 1, Raw: true}
	emit := func(s string) error {
		item.Document = &corpus.Document{Meta: r.fileMeta(), Text: s, Regions: paragraphs(s, 0, false)}
		err := r.emit(item)
		item.Line, item.Part = item.Line+strings.Count(s, "\n"), nextPart(item.Part)
		return err
	}
	var held []byte
	for buffer := make([]byte, 32<<10); ; {
		n, err := file.Read(buffer)
		if held = append(held, buffer[:n]...); len(held) > corpus.MaxText {
			s := string(held)
			s = s[:firstPart(s)]
			if err := emit(s); err != nil {
				return err
			}
			held = held[:copy(held, held[len(s):])]
		}
		if errors.Is(err, io.EOF) {
			return emit(string(held))
		}
		if err != nil {
			return err
		}
	}
}

// firstPart is how much of a text fits in a document, up to the end of a
// paragraph, or failing that of a sentence, a line or a word.
func firstPart(s string) int {
	if len(s) <= corpus.MaxText {
		return len(s)
	}
	const from = corpus.MaxText / 2
	for _, end := range []string{"\n\n", ".\n", "。\n", "。", ". ", "\n", " "} {
		if at := strings.LastIndex(s[from:corpus.MaxText], end); at >= 0 {
			return from + at + len(end)
		}
	}
	at := corpus.MaxText
	for !utf8.RuneStart(s[at]) {
		at--
	}
	return at
}

// paragraphs finds them in a text that begins at an offset. One ends at a blank
// line and before an indented one, or else at each line's end.
func paragraphs(s string, offset int, eachLine bool) (regions []corpus.Region) {
	within := false
	for line := range strings.Lines(s) {
		words := strings.TrimSpace(line)
		if words != "" && (!within || eachLine || strings.HasPrefix(line, "　　")) {
			regions = append(regions, corpus.Region{Name: corpus.Paragraph, Start: offset + strings.Index(line, words)})
		}
		if within = words != ""; within {
			regions[len(regions)-1].End = offset + strings.Index(line, words) + len(words)
		}
		offset += len(line)
	}
	return regions
}

// raw passes on a document that has no tokens yet, in parts if it is long.
func (r *reader) raw(line int, doc *corpus.Document) error {
	if len(doc.Text) <= corpus.MaxText {
		return r.emit(Item{Document: doc, Line: line, Raw: true})
	}
	for from, part := 0, 0; from < len(doc.Text); part = nextPart(part) {
		to := from + firstPart(doc.Text[from:])
		piece := &corpus.Document{Meta: doc.Meta, Text: doc.Text[from:to]}
		for _, region := range doc.Regions {
			if region.Overlaps(text.Span{Start: from, End: to}) || region.Start == from || region.Start == len(doc.Text) && region.Start == to {
				region.Start, region.End = max(region.Start, from)-from, min(region.End, to)-from
				piece.Regions = append(piece.Regions, region)
			}
		}
		if err := r.emit(Item{Document: piece, Line: line, Raw: true, Part: part}); err != nil {
			return err
		}
		from = to
	}
	return nil
}

// wiki reads WikiExtractor's <doc> elements, in which each line is a paragraph.
func (r *reader) wiki() error {
	var meta []corpus.Field
	var body strings.Builder
	start := 0 // the line of the open <doc>
	for line, err := range r.src.Lines() {
		t, isTag := parseTag(line.Text)
		switch isTag = isTag && t.name == corpus.Doc; {
		case err != nil:
		case isTag && t.end && start > 0:
			err, start = r.article(start, meta, body.String()), 0
		case isTag && !t.end:
			if start > 0 {
				err = r.unclosed(start, body.String())
			}
			body = strings.Builder{}
			meta, start = r.named(t.attributes()), line.Number
		case start > 0:
			body.WriteString(line.Text)
			body.WriteByte('\n')
		case strings.TrimSpace(line.Text) != "":
			err = r.bad(line.Number, line.Text, r.src.Errorf(line.Number, "the line is outside any <doc>; check that the file is whole, and is WikiExtractor's output"))
		}
		if err != nil {
			return err
		}
	}
	if start > 0 {
		return r.unclosed(start, body.String())
	}
	return nil
}

func (r *reader) unclosed(line int, body string) error {
	return r.bad(line, body, r.src.Errorf(line, "<doc> is never closed; the file may be cut short, so extract it again or add </doc>"))
}

func (r *reader) article(line int, meta []corpus.Field, s string) error {
	s = wikiText(strings.Trim(s, "\n"))
	return r.raw(line, &corpus.Document{Meta: meta, Text: s, Regions: paragraphs(s, 0, true)})
}

var wikiEntities = sync.OnceValue(func() *strings.Replacer { return xmlEntities() })

// wikiText undoes WikiExtractor's escapes, or AT&amp;T would hold the word amp.
func wikiText(s string) string {
	if !strings.Contains(s, "&") {
		return s
	}
	return wikiEntities().Replace(s)
}

func (r *reader) recording(format string) error {
	return r.recorded(recording.Read(r.ctx, r.src, format, r.Options.Options))
}

// recorded names the documents of a transcript by their file, and by number if there are several.
func (r *reader) recorded(docs iter.Seq2[*corpus.Document, error]) error {
	n := 0
	for doc, err := range docs {
		if err != nil {
			return err
		}
		meta := r.fileMeta()
		if n++; n > 1 {
			meta[0].Value += ":" + strconv.Itoa(n)
		}
		doc.Meta = merged(doc.Meta, meta...)
		if err := r.raw(1, doc); err != nil {
			return err
		}
	}
	return nil
}

// merged adds the fields that have a value, where there is none yet.
func merged(fields []corpus.Field, more ...corpus.Field) []corpus.Field {
	for _, f := range more {
		switch i := slices.IndexFunc(fields, func(g corpus.Field) bool { return g.Name == f.Name }); {
		case f.Value == "":
		case i < 0:
			fields = append(fields, f)
		case fields[i].Value == "":
			fields[i] = f
		}
	}
	return fields
}
