package workbench

import (
	"cmp"
	"context"
	"math/rand/v2"
	"os/user"
	"slices"
	"strings"

	"yuyi/internal/corpus/subset"
	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/sense/labels"
)

// Person names who decides. Requests embed it.
type Person struct {
	Who string "json:\"who\" doc:\"the `NAME` of the person who decides (default your login name)\""
}

func (p Person) name() (string, error) {
	if who := strings.TrimSpace(p.Who); who != "" {
		return who, nil
	}
	login, err := user.Current()
	if err != nil {
		return "", fault.Invalidf("your login name is unknown (%w); give --who NAME", err)
	}
	return login.Username, nil
}

// SenseReviewRequest is the request of SenseReview.
type SenseReviewRequest struct {
	Word string `json:"word" arg:"WORD" doc:"a lemma, or a form of one; without it, any word"`
	UseOptions
	Person
	Random  int      "json:\"random\" minimum:\"0\" maximum:\"1e6\" doc:\"label `N` uses drawn at random, without seeing the tagger's answers\""
	At      []string "json:\"at\" doc:\"offer just the token at `POSITION`, the start that 'yuyi search' gives\""
	Skipped bool     `json:"skipped" doc:"offer again what you skipped"`
	Limit   int      "json:\"limit\" default:\"50\" minimum:\"0\" doc:\"offer `N` uses at a time, or with 0 all; a draw is offered whole\""
	SampleOptions
}

// ReviewQueue is the result of SenseReview.
type ReviewQueue struct {
	Items []ReviewItem `json:"items"`
	Blind bool         `json:"blind"`
	Done  int          `json:"done" doc:"the uses of the draw that this person has already answered or skipped"`

	Who     string   `json:"who"`
	Corpus  string   `json:"corpus"`
	Digest  string   `json:"corpus_digest"`
	Where   []string `json:"where,omitempty"`
	Version string   `json:"version"`
	Seed    uint64   `json:"seed"`
	MeaningProvenance
}

// SenseReview lists the uses that a person should label next. It stores nothing.
var SenseReview = Op[SenseReviewRequest, ReviewQueue]{
	Name: "sense review", Summary: "Check the tagger where it is least sure, or label a random sample blind",
	Access: ops.Read, Run: (*Workbench).review,
	Help: `In a terminal each use is shown with its senses, and one key decides. Each
decision is stored at once, and from then on overrules the tagger. Conflicts and
labels whose sense has changed come first. Without WORD, the words of a fifth as
many sentences as --sample are weighed.

--random N collects the labels with which 'yuyi sense freq' corrects its
estimate. The same command resumes, and a larger N goes on with the same draw.

With --output or --format, or without a terminal, the uses are written as a
table. Fill in its column "answer", and give it to 'yuyi sense labels import'.`,
}

// reviewing is one request's view of a corpus and its labels.
type reviewing struct {
	SenseReviewRequest
	senses  *corpusSenses
	where   subset.Subset
	word    *wordUses // nil without WORD
	spots   labels.Spots
	anchors labels.Anchors
}

func (r SenseReviewRequest) check() error {
	switch {
	case r.NoLabels || r.MinP > 0:
		return fault.Invalidf("--no-labels and --min-p do not bear on a review; leave them out")
	case len(r.At) > 0 && (r.Random > 0 || r.Word != "" || len(r.Where) > 0):
		return fault.Invalidf("--at names the very tokens, so it takes no WORD, --where or --random; leave out one or the other")
	case r.POS != "" && r.Word == "":
		return fault.Invalidf("--pos needs a WORD; give one, or leave it out")
	}
	return nil
}

func (w *Workbench) review(ctx context.Context, request SenseReviewRequest) (q ReviewQueue, err error) {
	r := &reviewing{SenseReviewRequest: request}
	if r.Who, err = r.name(); cmp.Or(err, r.check()) != nil {
		return q, cmp.Or(err, r.check())
	}
	c, where, err := w.subcorpus(ctx, CorpusOptions{CorpusName{r.Corpus}, r.Where})
	if err != nil {
		return q, err
	}
	r.senses, r.where, r.anchors = w.corpusSenses(ctx, c, r.MeaningOptions), where, labels.AnchorsOf(c.Corpus)
	if r.Word != "" {
		if r.word, err = r.senses.uses(where, r.Word, r.POS); err != nil {
			return q, err
		}
	}
	known, err := r.senses.decisions()
	if err != nil {
		return q, err
	}
	r.spots = known.Spots
	q = ReviewQueue{Blind: r.Random > 0, Who: r.Who, Corpus: c.Name, Digest: c.Digest(), Where: r.Where, Version: version, Seed: r.Seed}
	switch {
	case q.Blind:
		q.Items, q.Done, err = r.drawn()
	case len(r.At) > 0:
		q.Items, err = r.named()
	default:
		q.Items, err = r.ranked()
	}
	if q.Items == nil {
		q.Items = []ReviewItem{}
	}
	q.MeaningProvenance = r.senses.provenance()
	return q, err
}

// seen reports whether this person need not be asked about a token.
func (r *reviewing) seen(pos int, blind bool) bool {
	spot := r.spots.At(pos)
	if spot == nil {
		return false
	}
	answered, skipped := spot.Seen(r.Who, blind)
	if !blind {
		answered = len(spot.Latest) > 0 && !spot.Open()
	}
	return answered || skipped && !r.Skipped
}

// shuffled yields the tokens of the text in a random order, without listing them.
func (r *reviewing) shuffled(yield func(pos int) bool) {
	random, moved, before := rand.New(rand.NewPCG(r.Seed, 1)), map[int]int{}, []int{0}
	for _, run := range r.where {
		before = append(before, before[len(before)-1]+run.End-run.Start)
	}
	for left := r.where.Tokens(); left > 0; left-- {
		i := random.IntN(left)
		token := i + moved[i]
		moved[i] = left - 1 + moved[left-1] - i
		run, _ := slices.BinarySearch(before, token+1)
		if !yield(r.where[run-1].Start + token - before[run-1]) {
			return
		}
	}
}

// drawn gives those of the draw's first uses that are still to do. It runs no tagger.
func (r *reviewing) drawn() (items []ReviewItem, done int, err error) {
	draw, order := &labels.Draw{Seed: r.Seed}, r.shuffled
	if r.word != nil {
		draw.Word = r.word.Lemma
		order = slices.Values(draw.Order(r.senses.corpus.Corpus, r.word.Positions))
	}
	for pos := range order {
		if done+len(items) == r.Random {
			return items, done, nil
		}
		item, err := r.item(pos, nil, draw)
		switch {
		case err != nil:
			return nil, 0, err
		case len(item.Senses) == 0 && r.word != nil:
			return nil, 0, r.noSenses()
		case len(item.Senses) == 0:
		case r.seen(pos, true):
			done++
		default:
			items = append(items, item)
		}
	}
	if done+len(items) < r.Random {
		progress.Noticef(r.senses.ctx, "there are only %d uses, so the draw has them all", done+len(items))
	}
	return items, done, nil
}

func (r *reviewing) noSenses() error {
	id, _, err := r.senses.wordnetID(r.word.Lang)
	return cmp.Or(err, fault.Errorf(fault.NotFound, "wordnet %s has no sense of %s; add some with 'yuyi sense add', or name another with --wordnet", id, r.word.Lemma))
}

func (r *reviewing) named() (items []ReviewItem, err error) {
	var positions []int
	for field := range strings.FieldsFuncSeq(strings.Join(r.At, ","), isListSeparator) {
		pos, err := tokenAt(r.senses.corpus, "--at", field)
		if err != nil {
			return nil, err
		}
		positions = append(positions, pos)
	}
	readings, err := r.senses.readings(positions)
	for i := 0; err == nil && i < len(positions); i++ {
		items = append(items, ReviewItem{})
		items[i], err = r.item(positions[i], &readings[i], nil)
	}
	return items, err
}
