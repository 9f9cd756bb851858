package workbench

import (
	"context"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/wordnet"
	"yuyi/internal/wordnet/stats"
)

// WordnetStatsRequest is the request of WordnetStats.
type WordnetStatsRequest struct {
	ID    string `json:"id" arg:"ID" default:"pwn30" doc:"the id of an installed wordnet"`
	Table string "json:\"table\" enum:\"pos,relations,senses,fit,words\" doc:\"give only this `TABLE`\""
	POS   string "json:\"pos\" enum:\"noun,verb,adjective,adverb,other\" doc:\"take only senses of this `POS` for senses, fit and words\""
	Top   int    "json:\"top\" default:\"20\" minimum:\"0\" doc:\"list the `N` most polysemous words\""
}

// Statistics is the result of WordnetStats.
type Statistics struct {
	Wordnet string `json:"wordnet"`
	Title   string `json:"title"`
	Only    string `json:"only,omitempty" doc:"the part of speech that senses, fit and words are of"`
	Table   string `json:"-"`
	stats.Stats
}

// WordnetStats counts what a wordnet holds.
var WordnetStats = Op[WordnetStatsRequest, Statistics]{
	Name: "wordnet stats", Summary: "Count a wordnet's words, senses and relations", Access: ops.Read, Run: (*Workbench).wordnetStats,
	Help: `ID is pwn30 if left out. The tables are
  pos        words, senses and synsets of each part of speech
  relations  links of each type
  senses     how many words have each number of senses
  fit        Zipf's law for that distribution, by maximum likelihood and by rank
  words      the words with the most senses`,
}

func (w *Workbench) wordnetStats(ctx context.Context, r WordnetStatsRequest) (Statistics, error) {
	wn, err := w.wordnetArgument(ctx, r.ID)
	if err != nil {
		return Statistics{}, err
	}
	counted, err := stats.Count(wn, posNamed(r.POS), r.Top)
	if err == nil && counted.Fit == nil {
		progress.Noticef(ctx, "Zipf's law is not fitted, since no two words differ in their number of senses")
	}
	return Statistics{r.ID, wn.Info().Title, r.POS, r.Table, counted}, err
}

// wordnetArgument is wordnet for a command that has no flag --wordnet to recommend.
func (w *Workbench) wordnetArgument(ctx context.Context, id string) (*wordnet.Wordnet, error) {
	wn, err := w.wordnet(ctx, id)
	if fault.KindOf(err) == fault.NotFound {
		err = fault.Errorf(fault.NotFound, "%s", strings.Replace(err.Error(), "give --wordnet", "name", 1))
	} else if err == nil {
		noticeEdits(ctx, wn)
	}
	return wn, err
}

// posNamed is the part of speech with a name, or for "" all of them.
func posNamed(name string) (set wordnet.POSSet) {
	for pos := range wordnet.Other + 1 {
		if name == "" || name == pos.String() {
			set = set.With(pos)
		}
	}
	return set
}
