package source

import (
	"iter"
	"slices"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/ptt"
	"yuyi/internal/text"
)

// record is a row of a table, or a JSON object, whose text has no tokens.
type record struct {
	line     int
	raw      string
	text     string
	fields   []corpus.Field // as the file has them
	comments []ptt.Part     // that a crawler listed
}

func (r *reader) record(rec record) error {
	var post ptt.Post
	if r.Clean != "" {
		if post = ptt.Clean(rec.text, r.leftOut()); post.Joined {
			r.noticef(rec.line, "the post has lost its line ends, so it and any such post keep their quotations and signatures; use a crawler that keeps line ends")
		}
		rec.fields = r.withHeader(rec.fields, post)
	}
	meta, err := r.metadata(rec.line, rec.fields)
	if err != nil {
		return r.bad(rec.line, rec.raw, err)
	}
	doc := &corpus.Document{Meta: meta, Text: rec.text}
	if r.Clean == "" {
		fromWiki := strings.Contains(corpus.Lookup(meta, "url"), "?curid=")
		if fromWiki {
			doc.Text = wikiText(doc.Text)
		}
		doc.Regions = paragraphs(doc.Text, 0, fromWiki)
		return r.raw(rec.line, doc)
	}
	// A crawler may keep the whole page, and list its comments as well.
	if listed := rec.comments; len(listed) > 0 && !slices.ContainsFunc(post.Parts, func(p ptt.Part) bool { return p.Author == listed[0].Author && p.Text == listed[0].Text }) {
		post.Parts = append(post.Parts, listed...)
	}
	doc.Text, doc.Regions = layOutPost(post.Parts)
	return r.raw(rec.line, doc)
}

func (r *reader) leftOut() map[string]int {
	if r.report.LeftOut == nil {
		r.report.LeftOut = map[string]int{}
	}
	return r.report.LeftOut
}

// withHeader adds what a post's header says to its fields. Its date replaces one
// that cannot be read, since a board's index shows no year.
func (r *reader) withHeader(fields []corpus.Field, post ptt.Post) []corpus.Field {
	date := corpus.Field{Name: "date", Value: post.Date}
	if i := slices.IndexFunc(fields, func(f corpus.Field) bool { return sameName(f.Name, date.Name) }); i >= 0 {
		if _, err := parseDate(fields[i].Value, r.DateOrder, true); err != nil && date.Value != "" {
			fields[i].Value = date.Value
		}
		date.Value = ""
	}
	return merged(fields, corpus.Field{Name: "author", Value: post.Author}, corpus.Field{Name: "board", Value: post.Board}, corpus.Field{Name: "title", Value: post.Title}, date)
}

func layOutPost(parts []ptt.Part) (string, []corpus.Region) {
	var s strings.Builder
	var regions []corpus.Region
	for i, part := range parts {
		if i > 0 {
			s.WriteString("\n\n")
		}
		span := text.Span{Start: s.Len(), End: s.Len() + len(part.Text)}
		if s.WriteString(part.Text); part.Vote+part.Author == "" {
			regions = append(append(regions, corpus.Region{Name: "post", Span: span}), paragraphs(part.Text, span.Start, false)...)
			continue
		}
		regions = append(regions, corpus.Region{Name: "comment", Span: span,
			Attributes: []corpus.Field{{Name: "author", Value: part.Author}, {Name: "vote", Value: part.Vote}, {Name: "time", Value: part.Time}}})
	}
	return s.String(), regions
}

// posts reads a text file of one post or many. The first has the file's id.
func (r *reader) posts(lines iter.Seq2[text.Line, error]) error {
	var s strings.Builder
	var splitter ptt.Splitter
	start, fields := 1, r.fileMeta()
	flush := func() error {
		return r.record(record{line: start, raw: s.String(), text: s.String(), fields: fields})
	}
	for line, err := range lines {
		if err != nil {
			return err
		}
		if splitter.Begins(line.Text) && strings.TrimSpace(s.String()) != "" || s.Len() > corpus.MaxText {
			if err := flush(); err != nil {
				return err
			}
			s, start, fields = strings.Builder{}, line.Number, r.fileMeta()[1:]
		}
		s.WriteString(line.Text)
		s.WriteByte('\n')
	}
	return flush()
}
