package workbench

import (
	"context"
	"slices"

	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/parallel"
	"yuyi/internal/record"
	"yuyi/internal/sense/link"
	"yuyi/internal/text"
)

// LinkingGoldRequest is the request of EvalLinking and of TrainLinker.
type LinkingGoldRequest struct {
	Gold      []text.Source `json:"gold" arg:"GOLD" required:"true" doc:"JSONL of texts whose mentions are labelled"`
	Namesakes bool          `json:"namesakes" doc:"where the gold has only a name, accept any entity of that name: for Paris, also Paris, Texas"`
	LinkerOptions
}

// LinkingScores is the result of EvalLinking.
type LinkingScores struct {
	LinkerUsed
	link.Scores
}

const linkingGoldHelp = `GOLD has a record for each text: ELEVANT's, with "labels", or what 'yuyi link'
writes, with "mentions". A label is matched to an entity by its id, or else by its
name. One that matches nothing has the right answer none.`

// EvalLinking scores the linker.
var EvalLinking = Op[LinkingGoldRequest, LinkingScores]{
	Name: "eval linking", Summary: "Score the entity linker beside the most common entity", Access: ops.Read, Help: linkingGoldHelp,
	Run: func(w *Workbench, ctx context.Context, r LinkingGoldRequest) (s LinkingScores, err error) {
		l, gold, given, err := w.linkGold(ctx, r)
		if err != nil {
			return s, err
		}
		found, err := l.linkTexts(ctx, gold, false)
		if err != nil {
			return s, err
		}
		return LinkingScores{l.made, link.Score(gold, given, found)}, nil
	},
}

// TrainLinker fits the linker's weights.
var TrainLinker = Op[LinkingGoldRequest, LinkerWeights]{
	Name: "train linker", Summary: "Fit the entity linker's weights to labelled mentions", Access: ops.Read,
	Help: linkingGoldHelp + "\n\nSave the result with --output FILE.json, and use it with --weights.",
	Run: func(w *Workbench, ctx context.Context, r LinkingGoldRequest) (result LinkerWeights, err error) {
		l, gold, given, err := w.linkGold(ctx, r)
		if err != nil {
			return result, err
		}
		weights, used := link.Fit(l.Linker.Weights, gold, given)
		if used == 0 {
			return result, fault.Invalidf("no labelled mention has a choice of answers in %s; check that --wordnet names the gold's knowledge base", l.made.Wordnet)
		}
		result = LinkerWeights{Format: linkerFormat, LinkerUsed: l.made, Mentions: used, Weights: &weights}
		for _, source := range r.Gold {
			result.Gold = append(result.Gold, source.Name)
		}
		return result, nil
	},
}

// linkGold reads gold, and links its own mentions.
func (w *Workbench) linkGold(ctx context.Context, r LinkingGoldRequest) (l *linker, gold []link.Gold, given [][]link.Mention, err error) {
	for _, source := range r.Gold {
		some, err := link.ReadGold(source)
		if err != nil {
			return nil, nil, nil, err
		}
		gold = append(gold, some...)
	}
	if l, err = w.linker(ctx, r.LinkerOptions); err == nil {
		err = l.Resolve(gold, r.Namesakes)
	}
	if err == nil && !slices.ContainsFunc(gold, func(g link.Gold) bool { return len(g.Spans()) > 0 }) {
		err = fault.Invalidf("%s has no mention to score; label some or, if they have no capitals, give --mentions all", r.Gold[0].Name)
	}
	if err == nil {
		given, err = l.linkTexts(ctx, gold, true)
	}
	return l, gold, given, err
}

// linkTexts links each text as 'link' would: at the gold's spans, or wherever it finds mentions.
func (l *linker) linkTexts(ctx context.Context, gold []link.Gold, atSpans bool) (mentions [][]link.Mention, err error) {
	batches := record.Batched(ctx, func(add func(record.Record) bool, _ func() bool) error {
		for _, g := range gold {
			r := record.Record{Text: g.Text, Structured: true}
			if atSpans {
				r.Targets = []text.Token{}
				for _, span := range g.Spans() {
					r.Targets = append(r.Targets, text.Token{Span: span})
				}
			}
			if !add(r) {
				break
			}
		}
		return nil
	})
	for batch, err := range parallel.Stream(ctx, batches, l.linkAll) {
		if err != nil {
			return nil, err
		}
		for _, r := range batch {
			mentions = append(mentions, r.Mentions)
		}
	}
	return mentions, nil
}
