package workbench

import (
	"context"
	"slices"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/store"
	"yuyi/internal/ops"
	"yuyi/internal/parallel"
	"yuyi/internal/progress"
)

// CorpusInfoRequest is the request of CorpusInfo.
type CorpusInfoRequest struct {
	CorpusName
	Verify bool `json:"verify" doc:"first read the whole corpus, and check every checksum"`
}

// CorpusDetails is the result of CorpusInfo.
type CorpusDetails struct {
	CorpusSummary
	Types      int              `json:"types" doc:"distinct words, case respected"`
	Sentences  int              `json:"sentences"`
	Verified   bool             `json:"verified"`
	Columns    []ValueSummary   `json:"token_attributes"`
	Structures []StructureCount `json:"structures"`
	Metadata   []ValueSummary   `json:"metadata" doc:"the attributes of documents and of other structures"`
	Tiers      []string         `json:"tiers"`
	Settings   store.Settings   `json:"settings"`
	Sources    []store.Addition `json:"sources"`
}

// StructureCount is how many regions of a name a corpus has.
type StructureCount struct {
	Name    string `json:"name"`
	Regions int    `json:"regions"`
}

// ValueSummary describes an attribute of the tokens or of a structure.
type ValueSummary struct {
	Name     string   `json:"name"`
	Distinct int      `json:"distinct"`
	Filled   int      `json:"filled" doc:"tokens or regions that have a value"`
	Of       int      `json:"of"`
	Samples  []string `json:"samples" doc:"all the values, if they are few"`
	From     string   `json:"from,omitempty" doc:"the first, if all are dates"`
	To       string   `json:"to,omitempty"`
}

// CorpusInfo describes a corpus.
var CorpusInfo = Op[CorpusInfoRequest, CorpusDetails]{
	Name: "corpus info", Summary: "Show what a corpus holds, and how it was made", Access: ops.Read, Run: (*Workbench).describeCorpus,
}

func (w *Workbench) describeCorpus(ctx context.Context, r CorpusInfoRequest) (d CorpusDetails, err error) {
	c, err := w.corpus(r.Name)
	if err == nil && r.Verify {
		err = c.Verify()
	}
	if err != nil {
		return d, err
	}
	d = CorpusDetails{CorpusSummary: summaryOf(c), Sentences: c.Count(corpus.Sentence), Verified: r.Verify, Tiers: []string{}, Settings: c.Settings}
	if d.Sources, err = c.History(); err != nil {
		return d, err
	}
	var keys []corpus.Key
	for _, name := range c.Attributes {
		keys = append(keys, corpus.Key{Name: name})
	}
	for _, structure := range c.Structures {
		d.Structures = append(d.Structures, StructureCount{structure, c.Count(structure)})
		for _, name := range c.Fields(structure) {
			keys = append(keys, corpus.Key{Structure: structure, Name: name})
		}
	}
	summaries := make([]ValueSummary, len(keys))
	err = parallel.Each(ctx, len(keys), func(_ context.Context, _, i int) error {
		summaries[i] = summariseValues(c.Corpus, keys[i])
		return nil
	})
	d.Columns, d.Metadata, d.Types = summaries[:len(c.Attributes)], summaries[len(c.Attributes):], summaries[0].Distinct
	eachValue(c.Corpus, corpus.Key{Structure: corpus.Annotation, Name: corpus.Tier}, func(tier string) { d.Tiers = append(d.Tiers, strings.Clone(tier)) })
	return d, err
}

// eachValue visits an attribute's distinct values but "", in order.
func eachValue(c *corpus.Corpus, key corpus.Key, visit func(string)) {
	type cursor struct {
		*corpus.Attribute
		id    int
		value string
	}
	var cursors []cursor // in order of their values
	insert := func(a *corpus.Attribute, id int) {
		if id < a.Len() {
			next := cursor{a, id, a.Value(id)}
			at, _ := slices.BinarySearchFunc(cursors, next, func(a, b cursor) int { return strings.Compare(b.value, a.value) })
			cursors = slices.Insert(cursors, at, next)
		}
	}
	for _, s := range c.Segments {
		insert(key.Of(s), 0)
	}
	for last := ""; len(cursors) > 0; {
		least := cursors[len(cursors)-1]
		if cursors = cursors[:len(cursors)-1]; least.value != last {
			last = least.value
			visit(last)
		}
		insert(least.Attribute, least.id+1)
	}
}

func summariseValues(c *corpus.Corpus, key corpus.Key) ValueSummary {
	const few, shown = 12, 4
	v := ValueSummary{Name: strings.TrimPrefix(strings.TrimPrefix(key.Structure+"."+key.Name, corpus.Doc+"."), "."), Of: c.Tokens, Samples: []string{}}
	if key.Structure != "" {
		v.Of = c.Count(key.Structure)
	}
	dates, last := key.Structure != "" && key.Name != corpus.ID, ""
	eachValue(c, key, func(value string) {
		if v.Distinct++; v.Distinct <= few {
			v.Samples = append(v.Samples, strings.Clone(value))
		}
		if last = value; dates {
			_, _, dates = corpus.Period(value)
		}
	})
	if dates && v.Distinct > 0 {
		v.From, v.To = v.Samples[0], strings.Clone(last)
	}
	if v.Distinct > few {
		v.Samples = firstValues(c, key, shown)
	}
	v.Filled = v.Of - countBlank(c, key)
	return v
}

// itemsOf is how many tokens or regions of a segment have the attribute.
func itemsOf(s *corpus.Segment, key corpus.Key) int {
	if key.Structure == "" {
		return s.Tokens
	}
	return s.Structure(key.Structure).Len()
}

// firstValues are in the order of the text, since the first by the alphabet are mostly marks.
func firstValues(c *corpus.Corpus, key corpus.Key, n int) (values []string) {
	for _, s := range c.Segments {
		a := key.Of(s)
		for i, items := 0, itemsOf(s, key); i < items && len(values) < n && a.Stored(); i++ {
			if value := a.At(i); value != "" && !slices.Contains(values, value) {
				values = append(values, strings.Clone(value))
			}
		}
	}
	return values
}

func countBlank(c *corpus.Corpus, key corpus.Key) (n int) {
	for _, s := range c.Segments {
		switch a, items := key.Of(s), itemsOf(s, key); {
		case items == 0 || a.Value(0) != "":
		case key.Structure == "":
			n += a.Count(0, 1)
		default:
			for i := range items {
				if a.ID(i) == 0 {
					n++
				}
			}
		}
	}
	return n
}

// noticeUneven tells of attributes that only some documents have, since a query
// on one silently misses the others. Senses are found on demand where they are lacking.
func noticeUneven(ctx context.Context, c *corpus.Corpus) {
	optional := []string{corpus.Sense, corpus.P, corpus.Facets, corpus.FacetScores, "feats", "misc"} // many tokens rightly have none
	var uneven []string
	for _, name := range c.Attributes {
		if !slices.Contains(optional, name) && slices.ContainsFunc(c.Segments, func(s *corpus.Segment) bool { return lacks(s, name) }) {
			uneven = append(uneven, name)
		}
	}
	if len(uneven) > 0 {
		progress.Noticef(ctx, "some documents of %s have no %s, so a query on that misses them; 'yuyi corpus info %[1]s' has the counts", c.Name, strings.Join(uneven, " or "))
	}
}

// lacks reports whether all the tokens of some document lack an attribute.
func lacks(s *corpus.Segment, name string) bool {
	a := s.Attribute(name)
	if s.Tokens == 0 || a.Value(0) != "" {
		return false
	}
	for doc := range s.Docs.Len() {
		start, end := s.Docs.Span(doc)
		at := start
		for at < end && a.ID(at) == 0 {
			at++
		}
		if at == end && start < end {
			return true
		}
	}
	return false
}
