package workbench

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"

	"yuyi/internal/fault"
	"yuyi/internal/lm"
	"yuyi/internal/metric"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/text"
)

// LMFillRequest is the request of LMFill.
type LMFillRequest struct {
	Text       string   `json:"text" arg:"TEXT" required:"true" doc:"a text in quotation marks, with [MASK] or ___ for each gap"`
	Top        int      "json:\"top\" default:\"5\" minimum:\"1\" maximum:\"1000\" doc:\"list the `N` likeliest answers of each length\""
	Tokens     int      "json:\"tokens\" default:\"1\" minimum:\"1\" maximum:\"16\" doc:\"try answers of up to `N` tokens\""
	Candidates []string "json:\"candidate\" serve:\"text\" doc:\"score this `ANSWER`, of any length, in place of a search\""
	LanguageModel
	StartOption
}

// Fillings is the result of LMFill.
type Fillings struct {
	LMProvenance
	Answers []Filling `json:"answers"`
}

// Filling is an answer for each gap.
type Filling struct {
	Rank           int      `json:"rank"`
	Answer         []string `json:"answer" doc:"one for each gap"`
	Tokens         int      `json:"tokens"`
	P              float64  `json:"p" doc:"of a masked model, given that the answer has so many tokens"`
	LogProbability *float64 `json:"log_probability" doc:"null if p is zero"`
	Text           string   `json:"text"`

	logProb float64
}

// LMFill fills a text's gaps.
var LMFill = Op[LMFillRequest, Fillings]{
	Name: "lm fill", Summary: "List the likeliest words for the gaps in a text",
	Access: ops.Read, Run: (*Workbench).lmFill,
	Help: `Several gaps, and answers of several tokens, are filled together by beam search.
A masked model is told how many tokens to give, so each length has its own
probabilities. A causal model reads only what comes before a gap.
The default model is ` + defaultMasked + ", or " + defaultChineseMasked + " for Chinese.",
}

// maskedModelFor is the model that was named, or else a masked one for the template's language.
func (w *Workbench) maskedModelFor(ctx context.Context, o LanguageModel, t lm.Template) (lm.Model, error) {
	if t.Lang() == text.Chinese {
		return w.languageModel(ctx, o, defaultChineseMasked)
	}
	return w.languageModel(ctx, o, defaultMasked)
}

func (w *Workbench) lmFill(ctx context.Context, r LMFillRequest) (result Fillings, err error) {
	t := lm.ParseTemplate(r.Text)
	switch {
	case len(t) == 1:
		return result, fault.Invalidf(`TEXT has no gap; mark one with [MASK] or ___, as in "The river burst its ___."`)
	case len(t) > 2 && len(r.Candidates) > 0:
		return result, fault.Invalidf("--candidate is for one gap, and TEXT has %d; fill in the others", len(t)-1)
	}
	m, err := w.maskedModelFor(ctx, r.LanguageModel, t)
	if err != nil {
		return result, err
	}
	if m.Info().Kind == lm.Causal && text.LangOf(t[len(t)-1]) != "" {
		progress.Noticef(ctx, "a causal model does not read the words after the last gap; a masked one does")
	}
	var found []lm.Filling
	if len(r.Candidates) > 0 {
		found, err = lm.Try(ctx, m, t, r.Candidates, r.StartToken)
	} else {
		found, err = lm.Fill(ctx, m, t, lm.FillOptions{Top: r.Top, Tokens: r.Tokens, Start: r.StartToken})
	}
	result.LMProvenance = lmProvenance(m)
	for i, f := range found {
		answer := Filling{P: significant(math.Exp(f.LogProb)), LogProbability: finite(f.LogProb), logProb: metric.Rounded(f.LogProb)}
		for _, ids := range f.IDs {
			answer.Answer, answer.Tokens = append(answer.Answer, lm.Text(m, ids)), answer.Tokens+len(ids)
		}
		if len(r.Candidates) > 0 {
			answer.Answer[0] = r.Candidates[i]
		}
		answer.Text = t.With(answer.Answer)
		result.Answers = append(result.Answers, answer)
	}
	slices.SortStableFunc(result.Answers, func(a, b Filling) int { return cmp.Compare(b.logProb, a.logProb) })
	for i := range result.Answers {
		result.Answers[i].Rank = i + 1
	}
	return result, err
}

// significant keeps four digits of a probability, however small.
func significant(p float64) float64 {
	p, _ = strconv.ParseFloat(strconv.FormatFloat(p, 'g', 4, 64), 64) // it was just written
	return p
}
