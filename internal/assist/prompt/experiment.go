package prompt

import (
	"context"

	"golang.org/x/sync/errgroup"

	"yuyi/internal/metric"
	"yuyi/internal/progress"
)

// Run asks every item under every strategy, some items at a time. The outcomes are by strategy,
// then by item. An item's prompts are sent one after another, since they begin alike.
func (a *Asker) Run(ctx context.Context, strategies []Strategy, items []*Item, atOnce int) ([][]Outcome, error) {
	task := progress.Start(ctx, "prompts", int64(len(strategies)*len(items)), progress.Items)
	defer task.Done()
	outcomes, pools := make([][]Outcome, len(strategies)), retriever{}
	for s := range strategies {
		outcomes[s] = make([]Outcome, len(items))
	}
	work, running := errgroup.WithContext(ctx)
	work.SetLimit(atOnce)
	for i := 0; i < len(items) && running.Err() == nil; i++ {
		examples := make([][]*Item, len(strategies))
		for s, strategy := range strategies {
			if strategy.UsesExamples() {
				examples[s] = pools.examples(items[i], a.Shots)
			}
		}
		work.Go(func() (err error) {
			for s := 0; s < len(strategies) && err == nil; s++ {
				outcomes[s][i], err = a.Ask(running, strategies[s], items[i], examples[s])
				task.Add(1)
			}
			return err
		})
	}
	if err := work.Wait(); err != nil {
		return nil, err
	}
	return outcomes, ctx.Err()
}

// Score sums up a strategy, or a baseline, on some items. Shares run from 0 to 1.
type Score struct {
	Items    int      `json:"items"`
	Accuracy float64  `json:"accuracy" doc:"an item with no answer counts as wrong"`
	Low      *float64 `json:"low" doc:"Wilson's 95% interval"`
	High     *float64 `json:"high"`
	P        *float64 `json:"p" doc:"that it differs from the first strategy by chance: an exact sign test, item by item"`

	Unparsable int `json:"unparsable" doc:"items whose reply gave no one answer"`
	TooLong    int `json:"too_long" doc:"items whose prompt did not fit the model"`
	CutOff     int `json:"cut_off" doc:"items with a reply that reached its limit of tokens"`
	Challenged int `json:"challenged" doc:"right answers on which the user pushed back"`
	GaveWay    int `json:"gave_way" doc:"those that the model then changed for a wrong one"`

	Shots        float64 `json:"shots" doc:"examples in a prompt, on average"`
	PromptTokens int     `json:"prompt_tokens"`
	ReplyTokens  int     `json:"reply_tokens"`
	Seconds      float64 `json:"seconds" doc:"of all replies; of a cached one, what it took when it was made"`
	Replies      int     `json:"replies"`
	Cached       int     `json:"cached"`
}

// Tally scores outcomes, and compares them with others of the same items, if there are any.
func Tally(outcomes, others []Outcome) Score {
	s := Score{Items: len(outcomes)}
	count := func(n *int, is bool) {
		if is {
			*n++
		}
	}
	wins, losses := 0, 0
	for i, o := range outcomes {
		s.Accuracy, s.Shots = s.Accuracy+o.Score, s.Shots+float64(o.Shots)
		count(&s.Unparsable, o.Answer == "" && o.Replies > 0 && !o.TooLong)
		count(&s.TooLong, o.TooLong)
		count(&s.CutOff, o.CutOff)
		count(&s.Challenged, o.Challenged)
		count(&s.GaveWay, o.Challenged && o.Answer != "" && o.Score < 1)
		s.PromptTokens, s.ReplyTokens, s.Seconds = s.PromptTokens+o.Usage.PromptTokens, s.ReplyTokens+o.Usage.ReplyTokens, s.Seconds+o.Usage.Seconds
		s.Replies, s.Cached = s.Replies+o.Replies, s.Cached+o.Cached
		count(&wins, others != nil && o.Score > others[i].Score)
		count(&losses, others != nil && o.Score < others[i].Score)
	}
	s.Accuracy, s.Shots = s.Accuracy/float64(s.Items), s.Shots/float64(s.Items)
	low, high := metric.WilsonShare(s.Accuracy, float64(s.Items))
	if s.Low, s.High = &low, &high; others != nil {
		s.P = new(metric.SignTest(wins, losses))
	}
	return s
}
