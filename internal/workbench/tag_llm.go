package workbench

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"sync"

	"yuyi/internal/assist/prompt"
	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/parallel"
	"yuyi/internal/progress"
	"yuyi/internal/record"
	"yuyi/internal/sense"
	"yuyi/internal/text"
)

// ReferralOptions say which words a chat model decides. Only --llm itself turns that on:
// a model in the configuration never gets text that is being tagged.
type ReferralOptions struct {
	PromptOptions
	Unsure     float64 "json:\"unsure\" serve:\"no\" default:\"0.5\" minimum:\"0\" maximum:\"1\" doc:\"with --llm, send the words whose likeliest sense has a probability under `P`\""
	MaxOptions int     "json:\"max_options\" serve:\"no\" default:\"5\" minimum:\"0\" doc:\"with --llm, offer the tagger's `N` likeliest senses; 0 offers all\""
	Strategy   string  "json:\"strategy\" serve:\"no\" default:\"constrained\" doc:\"with --llm, ask by this `STRATEGY` of 'yuyi eval prompts'\""
	ParallelOption
}

// referee lets a chat model decide the words of which a pipeline is unsure.
type referee struct {
	*pipeline
	wanted   TagRequest // whose Top and Facets the pipeline has left to it
	asker    *prompt.Asker
	strategy prompt.Strategy

	sync.Mutex                               // batches take turns, so that --llm-parallel holds
	words, sent, changed, unanswered, tokens int
}

func (w *Workbench) tagWithLLM(ctx context.Context, r TagRequest) (Records, error) {
	a, err := w.prompter(ctx, r.PromptOptions, ops.Defaults[EvalPromptsRequest]())
	if err != nil {
		return Records{}, err
	}
	strategies, err := a.Templates.Strategies([]string{r.Strategy})
	if err != nil {
		return Records{}, err
	}
	if len(strategies) > 1 || strategies[0].PushesBack() {
		return Records{}, fault.Invalidf("--strategy is %s; tagging takes one, and not push-back, which needs the right answer", r.Strategy)
	}
	ref := &referee{wanted: r, asker: a, strategy: strategies[0]}
	r.Top, r.Facets = max(r.Top, cmp.Or(r.MaxOptions, 1<<30), 2), false
	if ref.pipeline, err = w.pipeline(ctx, r); err != nil {
		return Records{}, err
	}
	batches := parallel.Stream(ctx, r.input().Batches(ctx), ref.tag)
	return Records{Batches: ref.reported(ctx, batches), Top: ref.wanted.Top, Facets: ref.wanted.Facets, Referred: true}, nil
}

func (r *referee) reported(ctx context.Context, batches iter.Seq2[[]record.Record, error]) iter.Seq2[[]record.Record, error] {
	return func(yield func([]record.Record, error) bool) {
		for batch, err := range batches {
			if !yield(batch, err) || err != nil {
				return
			}
		}
		progress.Noticef(ctx, "%d of %d tagged words were put to %s (%s, templates %s, %d tokens); it changed %d, and gave no answer for %d",
			r.sent, r.words, r.asker.Model.Info(), r.strategy, r.asker.Templates.Digest(), r.tokens, r.changed, r.unanswered)
	}
}

func (r *referee) tag(ctx context.Context, batch []record.Record) error {
	sentences, err := r.analyse(ctx, batch)
	if err == nil {
		err = r.label(ctx, sentences)
	}
	if err == nil {
		err = r.decide(ctx, sentences)
	}
	for _, s := range sentences {
		for i := range s.Labels {
			s.Labels[i].Choices = s.Labels[i].Choices[:min(r.wanted.Top, len(s.Labels[i].Choices))]
		}
	}
	for _, lang := range []text.Lang{text.English, text.Chinese} {
		if _, tagged := r.made.Load(lang); err == nil && tagged && r.wanted.Facets {
			err = r.scoreFacets(ctx, lang, sentences)
		}
	}
	return err
}

// referral is a word that is put to the model.
type referral struct {
	senseQuestion
	label  *sense.Label
	tagger *tagger
}

func (r *referee) decide(ctx context.Context, sentences []*sense.Sentence) error {
	r.Lock()
	defer r.Unlock()
	var referrals []referral
	var items []*prompt.Item
	for _, s := range sentences {
		r.words += len(s.Labels)
		for i := range s.Labels {
			if l := &s.Labels[i]; len(l.Choices) > 1 && l.Choices[0].P < r.Unsure && l.Answer().ID != sense.NoListedSense {
				q, err := r.refer(s, l)
				if referrals, items = append(referrals, q), append(items, q.Item); err != nil {
					return err
				}
			}
		}
	}
	outcomes, err := r.asker.Run(ctx, []prompt.Strategy{r.strategy}, items, max(r.Parallel, 1))
	for i := 0; i < len(referrals) && err == nil; i++ {
		q, o := referrals[i], outcomes[0][i]
		r.sent, r.tokens = r.sent+1, r.tokens+o.Usage.PromptTokens+o.Usage.ReplyTokens
		at := slices.Index(q.byID, o.Answer)
		if at < 0 {
			r.unanswered++
			continue
		}
		if q.ids[at] != q.label.Choices[0].ID {
			r.changed++
		}
		err = q.tagger.Overrule(q.label, q.ids[at])
	}
	return err
}

// refer words a question as 'eval prompts' does with its defaults, so that its score holds here.
func (r *referee) refer(s *sense.Sentence, l *sense.Label) (q referral, err error) {
	if q.tagger, err = r.taggers[l.Lang()](); err != nil {
		return q, err
	}
	q.label = l
	if q.senseQuestion, err = newSenseQuestion(q.tagger.Wordnet, s.Text, text.Span{Start: s.Tokens[l.From].Start, End: s.Tokens[l.To-1].End}, l, r.MaxOptions); err != nil {
		return q, err
	}
	if r.strategy.UsesExamples() {
		err = q.addOwnExamples(q.tagger.Wordnet)
	}
	r.arrange([]*prompt.Item{q.Item}, true, r.asker.Seed)
	return q, err
}
