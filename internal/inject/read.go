package inject

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/semcor"
	"yuyi/internal/corpus/subset"
	"yuyi/internal/fault"
	"yuyi/internal/graph/triples"
	"yuyi/internal/progress"
	"yuyi/internal/segment"
	"yuyi/internal/text"
)

// Library gathers documents whose mentions are of one graph's entities.
type Library struct {
	*triples.Graph
	Documents []Document

	linked  int
	unknown []string // labels that are no entity's id

	aliases      map[string]meaning
	longestAlias int
}

type meaning struct{ entity, count int }

// Read adds a file: DocRED's JSON, whose facts join the graph; JSONL; SemCor; or plain
// text, in which a blank line ends a document and the entities' names are the mentions.
func (l *Library) Read(source text.Source) error {
	switch ext := source.Ext(); {
	case ext == ".json":
		return l.readDocRED(source)
	case ext == ".jsonl" || ext == ".ndjson":
		return l.readJSONL(source)
	case semcor.Recognises(source):
		return l.readSemCor(source)
	}
	file, err := source.Open()
	if err != nil {
		return err
	}
	defer file.Close()
	for piece, err := range segment.Sentences(file, segment.Auto) {
		if err != nil {
			return err
		}
		l.add(source.Name, piece.ParagraphStart, Sentence{piece.Text, l.named(piece.Text)})
	}
	return nil
}

// named finds the aliases that are whole words, as they are written, each as the entity that it most often means.
func (l *Library) named(s string) (mentions []Mention) {
	if l.aliases == nil {
		l.aliases = map[string]meaning{}
		for n, e := range l.Entities {
			for _, a := range e.Aliases {
				if had, ok := l.aliases[a.Text]; !ok || a.Count > had.count {
					l.aliases[a.Text], l.longestAlias = meaning{n, a.Count}, max(l.longestAlias, len(a.Text))
				}
			}
		}
	}
	var edges []int
	last := ' '
	for at, r := range s + " " {
		if !InWord(last) || !InWord(r) {
			edges = append(edges, at)
		}
		last = r
	}
	for i, start := range edges {
		for j := i + 1; j < len(edges) && edges[j]-start <= l.longestAlias; j++ {
			if m, ok := l.aliases[s[start:edges[j]]]; ok {
				mentions = append(mentions, Mention{text.Span{Start: start, End: edges[j]}, m.entity})
			}
		}
	}
	return mentions
}

// InWord is true of a character that makes one word with another such.
func InWord(r rune) bool { return (unicode.IsLetter(r) || unicode.IsDigit(r)) && !text.IsHan(r) }

// add keeps the longest of the mentions that overlap.
func (l *Library) add(document string, begins bool, s Sentence) {
	slices.SortStableFunc(s.Mentions, func(a, b Mention) int { return cmp.Compare(b.End-b.Start, a.End-a.Start) })
	var kept []Mention
	for _, m := range s.Mentions {
		if !slices.ContainsFunc(kept, func(k Mention) bool { return k.Overlaps(m.Span) }) {
			if kept = append(kept, m); m.Entity != NoEntity {
				l.linked++
			}
		}
	}
	slices.SortFunc(kept, func(a, b Mention) int { return cmp.Compare(a.Start, b.Start) })
	if begins || len(l.Documents) == 0 {
		l.Documents = append(l.Documents, Document{Name: document})
	}
	if d := &l.Documents[len(l.Documents)-1]; strings.TrimSpace(s.Text) != "" {
		d.Sentences = append(d.Sentences, Sentence{s.Text, kept})
	}
}

// mention takes the first of the ids, which are separated by ";", that the graph has.
func (l *Library) mention(span text.Span, ids string) Mention {
	for id := range strings.SplitSeq(ids, ";") {
		if n, ok := l.Entity(id); ok {
			return Mention{span, n}
		}
	}
	if ids != "" && ids != "none" {
		l.unknown = append(l.unknown, ids)
	}
	return Mention{span, NoEntity}
}

func (l *Library) readDocRED(source text.Source) error {
	documents, err := l.ReadDocRED(source)
	l.Source = strings.TrimPrefix(l.Source+", "+source.Name, ", ")
	for _, d := range documents {
		for i, words := range d.Sentences {
			s, starts := Sentence{Text: strings.Join(words, " ")}, []int{0}
			for j, word := range words {
				starts = append(starts, starts[j]+len(word)+1)
			}
			for _, m := range d.Mentions {
				if m.Sentence == i {
					s.Mentions = append(s.Mentions, Mention{text.Span{Start: starts[m.From], End: starts[m.To] - 1}, m.Entity})
				}
			}
			l.add(d.Title, i == 0, s)
		}
	}
	return err
}

func (l *Library) readSemCor(source text.Source) error {
	documents, err := semcor.Read(source)
	for _, d := range documents {
		for i, tagged := range d.Sentences {
			s := Sentence{Text: tagged.Text}
			for _, t := range tagged.Tokens {
				if t.Placeholder {
					s.Mentions = append(s.Mentions, Mention{t.Span, NoEntity})
				} else if len(t.Senses) > 0 {
					s.Mentions = append(s.Mentions, l.mention(t.Span, strings.Join(t.Senses, ";")))
				}
			}
			l.add(d.ID, i == 0, s)
		}
	}
	return err
}

// readJSONL takes what 'yuyi link' and 'yuyi tag' write, and Linked WikiText-2. Records in a row with the same "doc", or none, are a document.
func (l *Library) readJSONL(source text.Source) error {
	const shape = `{"text": "...", "mentions": [{"start": 0, "end": 5, "entity": "ID"}]}`
	last, first := "", true
	for line, err := range source.Records() {
		if err != nil {
			return err
		}
		if isArticle, err := l.readArticle(source, line); err != nil {
			return err
		} else if isArticle {
			continue
		}
		type label struct {
			Start, End    float64
			Entity, Sense string
		}
		var record struct {
			Text             *string
			Doc              json.RawMessage
			Mentions, Tokens []label
		}
		if err := source.DecodeRecord(line, &record, "write each line as "+shape); err != nil {
			return err
		} else if record.Text == nil {
			return source.Errorf(line.Number, "the record has another shape than %s; correct it", shape)
		}
		s, offsets := Sentence{Text: *record.Text}, text.OffsetsOf(*record.Text)
		senses := slices.DeleteFunc(record.Tokens, func(t label) bool { return t.Sense == "" })
		for _, m := range append(record.Mentions, senses...) {
			start, ok1 := offsets.Byte(int(m.Start))
			end, ok2 := offsets.Byte(int(m.End))
			if !ok1 || !ok2 || start >= end {
				return source.Errorf(line.Number, `a mention from %v to %v covers none of the text; "start" and "end" count code points from 0, and the end is exclusive`, m.Start, m.End)
			}
			s.Mentions = append(s.Mentions, l.mention(text.Span{Start: start, End: end}, cmp.Or(m.Entity, m.Sense)))
		}
		doc := string(record.Doc)
		l.add(cmp.Or(strings.Trim(doc, `"`), source.Name), first || doc != last, s)
		last, first = doc, false
	}
	return nil
}

// AddCorpus adds the sentences that begin in where, or all if it is nil. The attribute has
// the ids of the tokens' entities. With none, the entities' names are the mentions.
func (l *Library) AddCorpus(c *corpus.Corpus, where subset.Subset, attribute string) {
	for _, s := range c.Segments {
		sentences, ids, doc := s.Structure(corpus.Sentence), s.Attribute(attribute), -1
		for _, span := range sentences.Spans() {
			if span.Start == span.End || where != nil && len(where.Within(s.Base+span.Start, s.Base+span.Start+1)) == 0 {
				continue
			}
			passage, tokens := s.Passage(span.Start, span.End)
			sentence := Sentence{Text: passage}
			if attribute == "" {
				sentence.Mentions, tokens = l.named(passage), nil
			}
			for i, token := range tokens {
				switch id := ids.At(span.Start + i); {
				case id == "":
				case i > 0 && id == ids.At(span.Start+i-1):
					sentence.Mentions[len(sentence.Mentions)-1].End = token.End
				default:
					sentence.Mentions = append(sentence.Mentions, l.mention(token, id))
				}
			}
			begins := doc < 0 || span.Start >= s.Docs.End(doc)
			for doc < 0 || span.Start >= s.Docs.End(doc) {
				doc++
			}
			l.add(corpus.Lookup(s.Docs.Fields(doc), corpus.ID), begins, sentence)
		}
	}
}

// Check refuses a library that has no text or, if links are needed, none of them.
func (l *Library) Check(ctx context.Context, needsLinks bool) error {
	l.Documents = slices.DeleteFunc(l.Documents, func(d Document) bool { return len(d.Sentences) == 0 })
	switch {
	case len(l.Documents) == 0:
		return fault.Invalidf("there is no text to learn from; name files that have some, or give --corpus NAME")
	case needsLinks && l.linked == 0 && len(l.unknown) > 0:
		return fault.Invalidf("the graph has none of the text's entities, such as %q; name their graph with --wordnet, --triples or --entities", l.unknown[0])
	case needsLinks && l.linked == 0:
		return fault.Invalidf("the text mentions no entity of the graph; give their names with --entities, or mark the mentions as --help says")
	case len(l.unknown) > 0 && len(l.Entities) > 0:
		progress.Noticef(ctx, "%d of %d labels, such as %q, are of no entity in the graph", len(l.unknown), l.linked+len(l.unknown), l.unknown[0])
	}
	return nil
}
