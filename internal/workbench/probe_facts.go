package workbench

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/probe"
	"yuyi/internal/progress"
	"yuyi/internal/text"
)

// FactOptions choose facts, a model and what it chooses among. Requests embed them.
type FactOptions struct {
	Files     []text.Source `json:"files" arg:"DIR" text:"no" doc:"LAMA's folder or archive, or tables of facts"`
	Set       string        "json:\"set\" enum:\"trex,google-re,squad,conceptnet\" doc:\"which `SET` of LAMA, if not the first that is there\""
	Wordnet   string        "json:\"wordnet\" doc:\"make the facts from the relations of the wordnet with this `ID`\""
	MinCount  int           "json:\"min_count\" default:\"1\" minimum:\"0\" doc:\"of a wordnet with counts, ask only about words counted `N` times\""
	Relations []string      "json:\"relation\" serve:\"text\" doc:\"take only the relations with these `NAMES`, such as P19,P20\""
	Templates []text.Source "json:\"templates\" serve:\"text\" doc:\"templates, in a `FILE` or folder: a table with relation, template and weight, or LPAQA's\""
	LanguageModel
	StartOption
	Candidates string      "json:\"candidates\" enum:\"auto,vocabulary,model,objects\" default:\"auto\" doc:\"`WHAT` the model chooses among: the set's vocabulary, all its own tokens, or the relation's objects of any length\""
	Vocabulary text.Source "json:\"vocabulary\" doc:\"the vocabulary of candidates, a `FILE` with one word a line\""
	ProbeSample
}

// FactsProvenance is what made a result about facts.
type FactsProvenance struct {
	Set        string `json:"set" doc:"one of LAMA's, own, or a wordnet"`
	Candidates string `json:"candidates"`
	StartToken bool   `json:"start_token"`
	ProbeSample
	LMProvenance
}

// factSet reads the facts, all of them, and the templates that were given.
func (w *Workbench) factSet(ctx context.Context, o FactOptions) (set *probe.Set, given []probe.Template, err error) {
	if (o.Files == nil) == (o.Wordnet == "") || o.Wordnet != "" && o.Set != "" {
		return nil, nil, fault.Invalidf("give one source of facts: LAMA's folder with or without --set, a table, or --wordnet ID")
	}
	if given, err = probe.ReadTemplates(ctx, o.Templates); err != nil {
		return nil, nil, err
	}
	if o.Wordnet == "" {
		set, err = probe.ReadSet(ctx, o.Files, o.Set)
	} else if wn, failed := w.wordnet(ctx, o.Wordnet); failed != nil {
		err = failed
	} else {
		set, err = probe.WordnetSet(wn, given, o.MinCount)
	}
	if err == nil && o.Vocabulary.Raw != nil {
		set.Vocabulary, err = probe.ReadVocabulary(o.Vocabulary)
	}
	if err != nil {
		return nil, nil, err
	}
	return set, given, set.Keep(o.Relations)
}

// asker samples the facts and opens the model.
func (w *Workbench) asker(ctx context.Context, o FactOptions, set *probe.Set) (*probe.Asker, FactsProvenance, error) {
	made := FactsProvenance{Set: set.Name, Candidates: o.Candidates, ProbeSample: o.ProbeSample}
	fallback := defaultMasked
	if set.Chinese() {
		fallback = defaultChineseMasked
	}
	switch auto := o.Candidates == "auto" || o.Candidates == ""; {
	case o.Candidates == "vocabulary" && set.Vocabulary == nil, !auto && o.Candidates != "vocabulary" && o.Vocabulary.Raw != nil:
		return nil, made, fault.Invalidf("--candidates vocabulary and --vocabulary FILE go together; give both or neither")
	case auto && set.Vocabulary != nil:
		made.Candidates = "vocabulary"
	case auto && set.Chinese(): // few models have a token for a whole Chinese word
		made.Candidates = "objects"
	case auto:
		made.Candidates = "model"
		if slices.Contains(probe.LAMASets(), set.Name) {
			progress.Noticef(ctx, "there is no common_vocab_cased.txt, so the model chooses among all its tokens; for LAMA's published scores name it with --vocabulary")
		}
	case o.Candidates == "model":
		set.Vocabulary = nil
	}
	set.Sample(o.Sample, o.Seed)
	m, err := w.languageModel(ctx, o.LanguageModel, fallback)
	if err != nil {
		return nil, made, err
	}
	made.LMProvenance, made.StartToken = lmProvenance(m), startsWith(m, o.StartToken)
	return &probe.Asker{Model: m, Set: set, Start: o.StartToken, Objects: made.Candidates == "objects"}, made, nil
}

// ProbeFactsRequest is the request of ProbeFacts.
type ProbeFactsRequest struct {
	FactOptions
	Top      int    "json:\"top\" minimum:\"0\" doc:\"use only each relation's `N` heaviest of --templates (default all)\""
	UHN      bool   `json:"uhn" doc:"leave out the facts that the subject's name gives away, as LAMA-UHN does"`
	UHNModel string "json:\"uhn_model\" serve:\"model\" doc:\"the `ID` of the model that guesses from names, if not the one probed\""
	By       string "json:\"by\" enum:\"relation,fact\" default:\"relation\" doc:\"give a row for each `UNIT`\""
	ProbeItems
	Sharding
}

// FactsResult is the result of ProbeFacts.
type FactsResult struct {
	probe.FactSummary
	Unfiltered *probe.FactSummary `json:"unfiltered,omitempty" doc:"with uhn, the scores before its filters"`
	Items      []probe.Answer     `json:"items,omitempty" doc:"if asked for by fact"`

	By        string           `json:"by"`
	UHNModel  string           `json:"uhn_model,omitempty"`
	Templates []probe.Template `json:"templates"`
	FactsProvenance
}

// ProbeFacts tests a model on facts.
var ProbeFacts = Op[ProbeFactsRequest, FactsResult]{
	Name: "probe facts", Summary: "Test which facts a language model can complete",
	Access: ops.Read, Run: (*Workbench).probeFacts,
	Help: `The facts are LAMA's, a wordnet's relations, or a table with the columns subject,
object, relation and template, such as "[X] was born in [Y] ." Several templates
for a relation are used together, by their weights. The default model is
` + defaultMasked + `, or bert-base-chinese for Chinese facts.`,
}

func (w *Workbench) probeFacts(ctx context.Context, r ProbeFactsRequest) (result FactsResult, err error) {
	if r.UHNModel != "" && !r.UHN || r.Top > 0 && r.Templates == nil {
		return result, fault.Invalidf("--uhn-model needs --uhn, and --top needs --templates; add the one, or leave out the other")
	}
	set, given, err := w.factSet(ctx, r.FactOptions)
	if err != nil {
		return result, err
	}
	if without := set.Use(given, r.Top); given != nil && len(without) == len(set.Relations) {
		return result, fault.Invalidf("--templates has none for any relation, such as %s; name each one's relation in a column headed relation", without[0])
	} else if given != nil && without != nil {
		progress.Noticef(ctx, "--templates has none for %s, so these keep their own", strings.Join(without, ", "))
	}
	asker, made, err := w.asker(ctx, r.FactOptions, set)
	if err != nil {
		return result, err
	}
	guesser := asker.Model
	if r.UHNModel != "" {
		if guesser, err = w.languageModel(ctx, LanguageModel{Model: r.UHNModel, Precision: r.Precision}, ""); err != nil {
			return result, err
		}
	}
	if r.UHN {
		asker.Guesser = guesser
	}
	if asker.Parts, err = w.parts(r.Sharding, set, made, w.modelState(r.Model), r.UHN, guesser.Info().Name, w.modelState(r.UHNModel)); err != nil {
		return result, err
	}
	answers, err := saved(r.Items, func() ([]probe.Answer, error) { return asker.Ask(ctx) })
	if err != nil {
		return result, err
	}
	result = FactsResult{FactSummary: probe.SummariseFacts(answers, set.Pooled, r.UHN), By: r.By, Templates: []probe.Template{}, FactsProvenance: made}
	if r.UHN {
		result.Unfiltered, result.UHNModel = new(probe.SummariseFacts(answers, set.Pooled, false)), guesser.Info().Name
	}
	if r.By == "fact" {
		result.Items = answers
	}
	for _, relation := range set.Relations {
		result.Templates = append(result.Templates, relation.Templates...)
	}
	return result, reportSkips(ctx, result.Facts, result.Skips)
}

// reportSkips says why facts were left out, and fails if all were.
func reportSkips(ctx context.Context, asked int, skips []probe.Skip) error {
	var lines []string
	for _, s := range skips {
		lines = append(lines, fmt.Sprintf("skipped %d of the facts: %s", s.Facts, s.Reason))
	}
	if asked == 0 {
		return fault.Invalidf("no fact is left to score (%s); choose another model, template or --candidates", strings.Join(lines, "; "))
	}
	for _, line := range lines {
		progress.Noticef(ctx, "%s", line)
	}
	return nil
}
