package workbench

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/recording"
	"yuyi/internal/corpus/store"
	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/sense/layer"
	"yuyi/internal/text"
)

// CorpusPassageRequest is the request of CorpusPassage.
type CorpusPassageRequest struct {
	CorpusName
	At      string `json:"at" arg:"POSITION" required:"true" doc:"a token's position, the start that 'yuyi search' gives"`
	Length  int    "json:\"length\" default:\"1\" minimum:\"1\" maximum:\"1e6\" doc:\"take `N` tokens as the hit\""
	Context int    "json:\"context\" default:\"120\" minimum:\"0\" maximum:\"1e6\" doc:\"give `N` tokens on each side, within the document\""
}

// Quotation is some tokens in their sentence, and that in its document. The five parts are a stretch of the original text.
type Quotation struct {
	Start  int    `json:"start" doc:"the position of its first token"`
	End    int    `json:"end"`
	Doc    string `json:"doc"`
	Before string `json:"before" doc:"some of the text before its sentence"`
	Left   string `json:"left"`
	Hit    string `json:"hit"`
	Right  string `json:"right"`
	After  string `json:"after"`
}

// Passage is the result of CorpusPassage.
type Passage struct {
	Quotation
	Whole     bool              `json:"whole" doc:"it is all of its document"`
	Meta      map[string]string `json:"meta" doc:"of its document, and of the other regions that hold its first token"`
	ClipStart *float64          `json:"clip_start,omitempty" doc:"in seconds"`
	ClipEnd   *float64          `json:"clip_end,omitempty"`
	Corpus    string            `json:"corpus"`
	Digest    string            `json:"corpus_digest"`
}

// CorpusPassage gives the text at a position.
var CorpusPassage = Op[CorpusPassageRequest, Passage]{
	Name: "corpus passage", Summary: "Show the text around a position, with its metadata", Access: ops.Read, Run: (*Workbench).passageAt,
}

func tokenAt(c *store.Corpus, label, position string) (int, error) {
	pos, err := strconv.Atoi(position)
	if err != nil || pos < 0 || pos >= c.Tokens {
		return 0, fault.Invalidf("%s is %q; give a token's position in corpus %s, from 0 to %d", label, position, c.Name, c.Tokens-1)
	}
	return pos, nil
}

func (w *Workbench) passageAt(_ context.Context, r CorpusPassageRequest) (p Passage, err error) {
	c, err := w.corpus(r.Name)
	if err != nil {
		return p, err
	}
	if p.Start, err = tokenAt(c, "POSITION", r.At); err != nil {
		return p, err
	}
	s, local := c.Locate(p.Start)
	doc, _ := s.Docs.At(local)
	first, last := s.Docs.Span(doc)
	p.End = min(p.Start+r.Length, s.Base+last)
	p.quote(c.Corpus, r.Context)
	p.Whole = p.Start-r.Context <= s.Base+first && p.End+r.Context >= s.Base+last
	p.Corpus, p.Digest, p.Meta = c.Name, c.Digest(), map[string]string{}
	for _, structure := range c.Structures {
		for _, name := range c.Fields(structure) {
			if value := (corpus.Key{Structure: structure, Name: name}).At(s, local); value != "" && structure != corpus.Time {
				p.Meta[strings.TrimPrefix(structure+"."+name, corpus.Doc+".")] = strings.Clone(value)
			}
		}
	}
	p.Doc = p.Meta[corpus.ID]
	if clip, timed := s.Clip(local, p.End-s.Base); timed {
		p.ClipStart, p.ClipEnd = &clip.Start, &clip.End
	}
	return p, nil
}

// quote fills in the text, up to a number of tokens on each side.
func (q *Quotation) quote(c *corpus.Corpus, wider int) {
	s, local := c.Locate(q.Start)
	doc, _ := s.Docs.At(local)
	first, last := s.Docs.Span(doc)
	from, _ := layer.Unit(c, q.Start)
	_, to := layer.Unit(c, q.End-1)
	first, last = max(s.Base+first, q.Start-wider), min(s.Base+last, q.End+wider)
	passage, tokens := s.Passage(first-s.Base, last-s.Base)
	at := func(pos int) text.Span { return tokens[min(max(pos, first), last-1)-first] }
	a, b, end, z := at(from).Start, at(q.Start).Start, at(q.End-1).End, at(to-1).End
	q.Before, q.Left, q.Hit, q.Right, q.After = passage[:a], passage[a:b], passage[b:end], passage[end:z], passage[z:]
}

// Recording opens the audio or video of the document at a position. Whoever wrote a transcript
// chose that name, so the file must lie in a folder from which the corpus's transcripts were added.
func (w *Workbench) Recording(name, position string) (f *os.File, err error) {
	defer fault.Recover(&err)
	session := w.Session()
	defer session.Close()
	c, err := session.corpus(name)
	if err != nil {
		return nil, err
	}
	pos, err := tokenAt(c, "the position", position)
	if err != nil {
		return nil, err
	}
	history, err := c.History()
	if err != nil {
		return nil, err
	}
	var folders []string
	for _, addition := range history {
		folders = append(folders, addition.Folders...)
	}
	media := strings.Clone(corpus.Key{Structure: corpus.Doc, Name: corpus.Media}.At(c.Locate(pos)))
	if f = recording.Open(media, folders); f == nil {
		return nil, fault.Errorf(fault.NotFound, "the recording %.200q is not in a folder that corpus %s was added from; put it beside its transcript",
			path.Base(filepath.ToSlash(media)), c.Name)
	}
	return f, nil
}
