package workbench

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/concordance"
	"yuyi/internal/corpus/cql"
	"yuyi/internal/corpus/frequency"
	"yuyi/internal/corpus/search"
	"yuyi/internal/corpus/subset"
	"yuyi/internal/fault"
	"yuyi/internal/progress"
)

// SearchRequest asks for a query's hits: their number, their lines or their groups.
type SearchRequest struct {
	CorpusOptions
	Count   bool     `json:"count" doc:"give only the number of hits"`
	Context string   "json:\"context\" default:\"10\" doc:\"`SIZE` of the context: tokens on each side, or a structure such as s\""
	Show    []string "json:\"show\" doc:\"also give `KEYS`, such as pos, sense, id, genre or R1.lemma\""
	Offsets bool     `json:"offsets" doc:"also give each hit's place in its document, in code points"`
	Sort    []string "json:\"sort\" doc:\"sort by `KEYS`, such as hit, left, R1,R2 or -date\""
	By      []string "json:\"by\" doc:\"count the hits by `KEYS`, such as lemma, a.word or board,date:year\""
	Sample  int      "json:\"sample\" minimum:\"0\" maximum:\"1e15\" doc:\"take `N` hits at random\""
	Seed    uint64   "json:\"seed\" default:\"1\" doc:\"the `NUMBER` that picks the sample\""
	FilterOption
	Paging
	QueryOptions
}

// Whole reports whether all rows are given unless a limit is: a sample, or groups over time.
func (r SearchRequest) Whole() bool {
	by := strings.Join(r.By, ",")
	return r.Sample > 0 && by == "" || slices.ContainsFunc(subset.Units, func(unit string) bool { return strings.Contains(by, ":"+unit) })
}

// FilterOption keeps some of a query's hits. Requests embed it.
type FilterOption struct {
	Filters []string "json:\"filter\" serve:\"text\" doc:\"keep the hits that pass `TEST`, such as R1.pos=NOUN, L3..R3~river or hit!=Bank; may be repeated\""
}

// Paging picks a stretch of a long list. Requests embed it.
type Paging struct {
	Limit  int "json:\"limit\" default:\"20\" minimum:\"0\" maximum:\"1e9\" doc:\"give `N` rows; 0 for all\""
	Page   int "json:\"page\" default:\"1\" minimum:\"1\" maximum:\"1e9\" doc:\"give page `N`, of --limit rows each\""
	Offset int "json:\"offset\" minimum:\"0\" maximum:\"1e15\" doc:\"skip `N` rows\""
}

func (p Paging) check() error {
	switch {
	case p.Page > 1 && p.Limit == 0:
		return fault.Invalidf("--limit 0 puts everything on one page; give another limit, or --offset in place of --page")
	case p.Page > 1 && p.Offset > 0:
		return fault.Invalidf("both --page and --offset are given; give one or the other")
	}
	return nil
}

func (p Paging) skipped() int { return p.Offset + (p.Page-1)*p.Limit }

func pageOf[T any](list []T, p Paging) []T {
	if list = list[min(p.skipped(), len(list)):]; p.Limit > 0 {
		return list[:min(p.Limit, len(list))]
	}
	return list
}

// Searched says what was searched for, and where.
type Searched struct {
	Corpus   string          `json:"corpus"`
	Digest   string          `json:"digest"`
	Version  string          `json:"version"`
	Where    []string        `json:"where,omitempty"`
	Tokens   int             `json:"tokens"` // that were searched
	Query    string          `json:"query"`  // as canonical CQL
	Strategy search.Strategy `json:"strategy"`
	MeaningProvenance
	Filters []string `json:"filters,omitempty"`
}

// Source is a short line for a table.
func (s Searched) Source() string {
	line := fmt.Sprintf("strategy %s; %d tokens of corpus %s@%.12s", s.Strategy, s.Tokens, s.Corpus, s.Digest)
	if len(s.Where) > 0 {
		line += " where " + strings.Join(s.Where, ", ")
	}
	if len(s.Filters) > 0 {
		line += "; filter " + strings.Join(s.Filters, ", ")
	}
	return strings.TrimSuffix(line+"; "+s.String(), "; ")
}

// SearchResult has Lines or Groups, or neither if only the count was asked for.
type SearchResult struct {
	Searched
	// Total is the number of all hits. With Lines, it is set once they have been read.
	Total      int     `json:"total"`
	PerMillion float64 `json:"per_million"`
	Sample     int     `json:"sample,omitempty"` // how many were asked for
	Seed       *uint64 `json:"seed,omitempty"`
	Offset     int     `json:"offset"` // the rows before this page

	Lines  *Concordance `json:"-"`
	Groups *HitGroups   `json:"-"`
}

// Search finds a query in a corpus.
var Search = Op[SearchRequest, *SearchResult]{
	Name:    "search",
	Summary: "Find a word, a phrase or a CQL query in a corpus",
	Help: `Shows the first hits in their context, and the number of all. A query can name a
sense or a branch of a wordnet, as in [isa="animal.n.01"].

A KEY is an attribute of the hit (pos), metadata (genre, date:year), or a place:
hit, left, right, L1 (the first token to the left), R1, H1 (the hit's first) or a
label. A place may name an attribute (R1.pos). Add :lower to ignore case, and in
--sort put - in front to reverse. A sample, or groups over time, are shown whole
unless --limit is given.`,
	Run: (*Workbench).search,
}

func (r SearchRequest) check() error {
	forLines := len(r.Show)+len(r.Sort) > 0 || r.Offsets
	switch {
	case r.Count && (forLines || len(r.By) > 0 || r.Sample > 0):
		return fault.Invalidf("--count gives one number, so it takes no --by, --sample, --sort, --show or --offsets; leave out one or the other")
	case len(r.By) > 0 && forLines:
		return fault.Invalidf("--by gives groups in place of lines, so it takes no --sort, --show or --offsets; leave out one or the other")
	}
	return r.Paging.check()
}

// searching is a query that is ready to run, and what its results share.
type searching struct {
	Searched
	view    *concordance.View
	senses  *corpusSenses
	where   subset.Subset
	query   *cql.Query
	options QueryOptions
}

func (w *Workbench) searching(ctx context.Context, in CorpusOptions, o QueryOptions) (*searching, error) {
	c, where, err := w.subcorpus(ctx, in)
	if err != nil {
		return nil, err
	}
	q, err := w.query(ctx, c, where, o)
	if err != nil {
		return nil, err
	}
	s := &searching{
		Searched: Searched{c.Name, c.Digest(), version, in.Where, where.Tokens(), q.Query.String(), q.Strategy, q.Made, nil},
		view:     &concordance.View{Corpus: c.Corpus, Search: q.Search}, where: where, query: q.Query, options: o,
	}
	if q.senses == nil {
		q.senses = w.corpusSenses(ctx, c, o.MeaningOptions)
	}
	if s.senses = q.senses; !concordance.Tagged(c.Corpus) {
		s.view.Sense = q.SenseAt
		s.view.Continues = func(segment *corpus.Segment, pos int) bool {
			tag, _ := s.senses.At(segment, pos)
			return tag.Continues
		}
	}
	noticeUnmatched(ctx, c.Name, q.Unmatched)
	return s, nil
}

// noticeUnmatched tells of values that occur nowhere, since a slip in one gives no error, only too few hits.
func noticeUnmatched(ctx context.Context, name string, tests []string) {
	const few = 3
	if len(tests) > few {
		tests = append(tests[:few:few], fmt.Sprintf("%d more", len(tests)-few))
	}
	if len(tests) > 0 {
		progress.Noticef(ctx, "nothing in corpus %s has %.300s; a value is matched whole, in one token, and in its own case unless %%c follows. 'yuyi corpus info %[1]s' shows some",
			name, strings.Join(tests, ", or "))
	}
}

// useLabels lays people's labels over the senses that the view reads.
func (s *searching) useLabels() error {
	c, err := s.senses.labelled()
	if err == nil {
		s.view.Corpus, s.Labels = c.Corpus, s.senses.provenance().Labels
	}
	return err
}

// tag finds the senses that the keys will read of some hits, if the corpus does not store them.
func (s *searching) tag(ctx context.Context, keys []concordance.Key, of concordance.Selection) error {
	if !slices.ContainsFunc(keys, concordance.Key.IsSense) {
		return nil
	}
	if err := s.useLabels(); err != nil || s.view.Sense == nil {
		return err
	}
	limited, cancel := s.options.limit(ctx)
	defer cancel()
	positions, err := s.view.Untagged(limited, s.view.Select(limited, of, new(int)), keys)
	if err == nil {
		_, err = s.senses.Tags(ctx, s.view.Corpus, positions)
	}
	s.MeaningProvenance = s.senses.provenance()
	return err
}

// filter lays filters on the view, which must have its context.
func (s *searching) filter(ctx context.Context, o FilterOption) error {
	for _, written := range o.Filters {
		f, err := s.view.ParseFilter(written)
		if err == nil {
			err = s.tag(ctx, f.Keys, concordance.Selection{})
		}
		if err != nil {
			return err
		}
		s.view.Filters, s.Filters = append(s.view.Filters, f), append(s.Filters, written)
	}
	return nil
}

func (w *Workbench) search(ctx context.Context, r SearchRequest) (*SearchResult, error) {
	if err := r.check(); err != nil {
		return nil, err
	}
	s, err := w.searching(ctx, r.CorpusOptions, r.QueryOptions)
	if err != nil {
		return nil, err
	}
	if s.view.Context, err = concordance.ParseContext(s.view.Corpus, r.Context); err != nil {
		return nil, err
	}
	if err := s.filter(ctx, r.FilterOption); err != nil {
		return nil, err
	}
	result := &SearchResult{Sample: r.Sample, Offset: r.skipped()}
	if r.Sample > 0 {
		result.Seed = &r.Seed
	}
	if !r.Count && len(r.By) == 0 {
		result.Lines, err = s.concordance(ctx, r, result)
		result.Searched = s.Searched
		return result, err
	}
	by, err := s.view.Keys("--by", r.By)
	if err == nil {
		err = s.tag(ctx, by, concordance.Selection{Sample: r.Sample, Seed: r.Seed})
	}
	if result.Searched = s.Searched; err != nil {
		return nil, err
	}
	ctx, cancel := r.limit(ctx)
	defer cancel()
	if r.Count {
		result.Total, err = s.view.Count(ctx)
	} else {
		result.Groups, result.Total, err = s.groups(ctx, r, by)
	}
	if err != nil {
		return nil, err
	}
	s.finish(ctx, result)
	return result, nil
}

// finish completes a result whose Total is known.
func (s *searching) finish(ctx context.Context, result *SearchResult) {
	result.PerMillion = frequency.PerMillion(result.Total, max(s.Tokens, 1))
	if result.Total == 0 {
		s.advise(ctx)
	}
}

// advise says what may have been meant by a bare word or phrase that has no hits.
func (s *searching) advise(ctx context.Context) {
	sequence, _ := s.query.Pattern.(cql.Sequence)
	var words []string
	for _, node := range sequence {
		if spelling, ok := node.(cql.Spelling); ok {
			words = append(words, spelling.Text)
		}
	}
	if len(words) == 0 || len(s.Filters) > 0 {
		return
	}
	hitsOf := func(source string, ignoreCase bool) (n int) { // advice that fails is left unsaid
		if q, err := cql.Parse(source, ignoreCase); err == nil {
			if other, err := search.Compile(ctx, s.view.Corpus, q, search.Options{Strategy: s.Strategy, Where: s.where}); err == nil {
				n, _ = other.Count(ctx)
			}
		}
		return n
	}
	phrase := strings.Join(words, " ")
	switch {
	case slices.ContainsFunc(words, func(word string) bool { return len(word) > 1 && strings.ContainsAny(word, `*+?|\^${(`) }):
		progress.Noticef(ctx, `a bare word is taken letter for letter; a regular expression goes in double quotes, within the shell's own, as in '"%s"', and .* stands for any letters`,
			strings.Join(words, `" "`))
	case !s.options.IgnoreCase && strings.ToLower(phrase) != strings.ToUpper(phrase):
		if n := hitsOf(phrase, true); n > 0 {
			progress.Noticef(ctx, "%s occurs only in another case; --ignore-case finds %d", phrase, n)
		}
	}
}
