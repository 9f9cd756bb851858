package workbench

import (
	"context"
	"maps"
	"slices"

	"yuyi/internal/corpus/frequency"
	"yuyi/internal/corpus/subset"
	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/parallel"
	"yuyi/internal/sense/prevalence"
)

// EvalFreqRequest is the request of EvalFreq.
type EvalFreqRequest struct {
	Words []string `json:"words" arg:"WORD" doc:"the words to score, in place of all that have several senses"`
	UseOptions
	HeldOut bool "json:\"held_out\" doc:\"take only the one document in twenty that 'yuyi train wsd' holds out\""
	MinUses int  "json:\"min_uses\" default:\"10\" minimum:\"2\" doc:\"score a word in the corpus, or in a document, if it has `N` gold senses there\""
	Audit   int  "json:\"audit\" default:\"100\" minimum:\"10\" doc:\"simulate audits of `N` labels, for words with half as many uses again\""
	Trials  int  "json:\"trials\" default:\"500\" minimum:\"1\" doc:\"simulate `N` audits of each such word\""
	SampleOptions
}

// FreqScores is the result of EvalFreq.
type FreqScores struct {
	Distances []prevalence.Distances `json:"distances"`
	Audits    []prevalence.Coverage  `json:"audits"`
	ShareProvenance
}

// EvalFreq scores SenseFreq's estimates.
var EvalFreq = Op[EvalFreqRequest, FreqScores]{
	Name: "eval freq", Summary: "Score estimates of senses' shares against a corpus with gold senses",
	Access: ops.Read, Run: (*Workbench).evalFreq,
	Help: `The gold senses are hidden, and shares are estimated as in 'yuyi sense freq'. The
first table gives their mean total variation distance from the gold shares. The
second gives how often intervals hold the gold share when gold senses stand in
for an audit, and their mean width, over the senses that occur.`,
}

func (w *Workbench) evalFreq(ctx context.Context, r EvalFreqRequest) (scores FreqScores, err error) {
	s, err := w.survey(ctx, r.UseOptions, ShareOptions{Resample: "doc", SampleOptions: r.SampleOptions})
	if err != nil {
		return scores, err
	}
	if !slices.ContainsFunc(s.text.Segments, isGold) {
		return scores, fault.Invalidf("corpus %s has no gold senses; add one that has, such as SemCor, with 'yuyi corpus add'", s.text.Name)
	}
	if r.HeldOut {
		s.where = s.heldOut()
	}
	words, err := s.goldWords(r)
	if err == nil {
		err = s.read(words...)
	}
	if err != nil {
		return scores, err
	}
	// A use is scored only if it has a gold sense, so each estimate is told that some listed sense fits.
	for pos, reading := range words[0].readings {
		reading.Unlisted = 0
		words[0].readings[pos] = reading
	}
	var wholes, documents, large []prevalence.Sample
	for _, word := range words {
		uses := word.gather()
		sample := prevalence.Sample{Uses: uses, Total: len(uses), Senses: len(word.names)}
		if wholes = append(wholes, sample); 2*len(uses) >= 3*r.Audit {
			large = append(large, sample)
		}
		documents = append(documents, slices.DeleteFunc(sample.Documents(), func(d prevalence.Sample) bool { return d.Total < r.MinUses })...)
	}
	scores.Distances = []prevalence.Distances{prevalence.Measure("a word in the corpus", wholes)}
	if documents != nil {
		scores.Distances = append(scores.Distances, prevalence.Measure("a word in a document", documents))
	}
	trials := make([][]prevalence.Coverage, len(large))
	err = parallel.Each(ctx, len(large), func(_ context.Context, _, i int) error {
		trials[i] = prevalence.Simulate(large[i], r.Audit, r.Trials, r.Seed)
		return nil
	})
	if scores.Audits = prevalence.MeanCoverage(trials); len(large) == 0 {
		s.note("no word has %d gold senses, so no audit is simulated; --audit makes it smaller", (3*r.Audit+1)/2)
	}
	scores.ShareProvenance = s.provenance()
	return scores, err
}

// heldOut is the documents of the subset that a head trained on the whole corpus would not learn from.
func (s *survey) heldOut() (held subset.Subset) {
	const oneIn = 20
	n := 0
	for _, segment := range s.text.Segments {
		for doc := range segment.Docs.Len() {
			if from, to := segment.Docs.Span(doc); n%oneIn == oneIn/2 {
				held.Add(subset.Range{Start: segment.Base + from, End: segment.Base + to})
			}
			n++
		}
	}
	if s.where == nil {
		s.where = frequency.Whole(s.text)
	}
	return append(subset.Subset{}, s.where.Intersect(held)...)
}

// goldWords gives each word one cell: a sample of its uses that have a gold sense, to be tagged.
func (s *survey) goldWords(r EvalFreqRequest) (words []*surveyed, err error) {
	add := func(w *surveyed) bool {
		if len(w.truths) >= r.MinUses {
			w.cells = []*cell{{Basis: Unaudited, sample: r.sample(slices.Sorted(maps.Keys(w.truths)))}}
			words = append(words, w)
		}
		return true
	}
	if len(r.Words) == 0 {
		err = s.eachAmbiguous(r.MinUses, add)
	}
	for _, word := range r.Words {
		w, err := s.divide(word)
		if err != nil {
			return nil, err
		}
		add(w)
	}
	if err == nil && words == nil {
		err = fault.Errorf(fault.NotFound, "no word has %d gold senses in that text; lower --min-uses", r.MinUses)
	}
	return words, err
}
