package workbench

import (
	"context"

	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/probe"
	"yuyi/internal/progress"
	"yuyi/internal/text"
)

// ProbePromptsRequest is the request of ProbePrompts.
type ProbePromptsRequest struct {
	FactOptions
	Train       []text.Source "json:\"train\" serve:\"text\" doc:\"training facts, in a `FILE`, folder or archive (default those of half the subjects)\""
	TrainSample int           "json:\"train_sample\" default:\"100\" minimum:\"0\" doc:\"choose and weigh on `N` training facts of each relation; 0 takes all\""
	Corpus      string        "json:\"corpus\" doc:\"mine templates from the corpus with this `NAME`\""
	Where       []string      "json:\"where\" doc:\"mine only the text whose metadata meets `CONDITION`\""
	Paraphrase  bool          `json:"paraphrase" doc:"also reword each relation's template, by the probed model or by --llm; the default with no other source"`
	Pool        int           "json:\"pool\" default:\"30\" minimum:\"1\" doc:\"try at most `N` templates from each source\""
	Top         int           "json:\"top\" default:\"5\" minimum:\"1\" doc:\"keep `N` templates for each relation\""
	Save        Sink          "json:\"save\" doc:\"write the chosen templates and their weights to `FILE`, for 'probe facts --templates'\""
	ProbeItems
	LLMOptions
	Sharding
}

// PromptsResult is the result of ProbePrompts.
type PromptsResult struct {
	probe.PromptSummary

	TrainSample int    `json:"train_sample"`
	Corpus      string `json:"corpus,omitempty"`
	Digest      string `json:"corpus_digest,omitempty"`
	LLM         string `json:"llm,omitempty"`
	FactsProvenance
}

// ProbePrompts looks for better templates.
var ProbePrompts = Op[ProbePromptsRequest, PromptsResult]{
	Name: "probe prompts", Summary: "Find and weigh the templates that draw most facts from a language model",
	Access: ops.Read, Run: (*Workbench).probePrompts,
	Help: `This is LPAQA's method. Templates are given, mined from a corpus or paraphrased.
They are chosen and weighed on training facts alone, and then compared with the
manual template on the test facts. The time grows with --pool times --train-sample.`,
}

// promptedAnswer is a test fact, asked with the chosen templates and with the manual one.
type promptedAnswer struct {
	probe.Answer
	ManualBest string `json:"manual_best"`
	ManualRank *int   `json:"manual_rank"`
}

func (w *Workbench) probePrompts(ctx context.Context, r ProbePromptsRequest) (result PromptsResult, err error) {
	set, given, err := w.factSet(ctx, r.FactOptions)
	if err != nil {
		return result, err
	}
	search, err := w.promptSearch(ctx, r, set, given, &result)
	if err != nil {
		return result, err
	}
	asker, made, err := w.asker(ctx, r.FactOptions, set)
	if err != nil {
		return result, err
	}
	result.TrainSample, result.FactsProvenance = r.TrainSample, made
	plain := search
	plain.Chat = nil // the result names it
	if asker.Parts, err = w.parts(r.Sharding, set, plain, result, w.modelState(r.Model)); err != nil {
		return result, err
	}
	_, err = saved(r.Save, func() ([]probe.Template, error) {
		_, err := saved(r.Items, func() (items []promptedAnswer, err error) {
			trials, err := asker.Prompts(ctx, search)
			if err != nil {
				return nil, err
			}
			if trials == nil {
				return nil, fault.Invalidf("no relation has both training facts and a template; give --train facts whose relations have the same names, and --templates or --corpus")
			}
			for _, t := range trials {
				for i, a := range t.ByWeights {
					items = append(items, promptedAnswer{a, t.ByManual[i].Best, t.ByManual[i].Rank})
				}
			}
			result.PromptSummary = probe.SummarisePrompts(trials)
			return items, reportSkips(ctx, result.Facts, result.Skips)
		})
		return result.Templates, err
	})
	return result, err
}

// promptSearch gathers the training facts and the templates, and notes their sources in the result.
func (w *Workbench) promptSearch(ctx context.Context, r ProbePromptsRequest, set *probe.Set, given []probe.Template, result *PromptsResult) (s probe.Search, err error) {
	s = probe.Search{Sources: [][]probe.Template{given}, Paraphrase: r.Paraphrase || given == nil && r.Corpus == "", Pool: r.Pool, Top: r.Top, Facts: r.TrainSample, Seed: r.Seed}
	if r.Where != nil && r.Corpus == "" {
		return s, fault.Invalidf("--where chooses a part of a corpus; add --corpus NAME")
	}
	if r.Train == nil {
		s.Train = set.Split(r.Seed)
		progress.Noticef(ctx, "there is no --train, so the facts of half the subjects train and the others test")
	} else if s.Train, err = probe.ReadSet(ctx, r.Train, ""); err != nil {
		return s, err
	} else if n := s.Train.Exclude(set); n > 0 {
		progress.Noticef(ctx, "left out %d of the training facts, which are test facts too", n)
	}
	if r.Corpus != "" {
		c, where, err := w.subcorpus(ctx, CorpusOptions{CorpusName{r.Corpus}, r.Where})
		if err != nil {
			return s, err
		}
		mined, err := probe.Mine(ctx, c.Corpus, where, s.Train)
		if err != nil {
			return s, err
		}
		if mined == nil {
			progress.Noticef(ctx, "corpus %s gave no template: none joins the subject and object of two training facts", c.Name)
		}
		s.Sources, result.Corpus, result.Digest = append(s.Sources, mined), c.Name, c.Digest()
	}
	if r.LLM != "" && r.LLM != "none" { // only when asked for: a configured server is not sent facts unasked
		if s.Chat, err = w.openLLM(ctx, r.LLMOptions); err == nil {
			result.LLM = s.Chat.Info().String()
		}
	}
	return s, err
}
