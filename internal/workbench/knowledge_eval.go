package workbench

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/graph/triples"
	"yuyi/internal/inject"
	"yuyi/internal/inject/encoders"
	"yuyi/internal/inject/study"
	"yuyi/internal/ops"
	"yuyi/internal/probe"
	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/train"
)

// EvalKnowledgeRequest is the request of EvalKnowledge.
type EvalKnowledgeRequest struct {
	World   string   "json:\"world\" enum:\"made-up,given\" doc:\"the `WORLD` to teach (default: given, if there is text)\""
	Methods []string "json:\"method\" serve:\"text\" doc:\"compare only the methods of this `NAME`, such as base,ernie\""
	Seeds   int      "json:\"seeds\" minimum:\"0\" maximum:\"100\" doc:\"repeat all with `N` seeds (default 3; given 1)\""
	Seed    uint64   `json:"seed" default:"1" doc:"the first of them"`
	People  int      "json:\"people\" minimum:\"0\" maximum:\"1000\" doc:\"the made-up world has `N` famous people (default 16)\""
	LinkedText
	Templates []text.Source "json:\"templates\" serve:\"text\" doc:\"ask with the templates in `FILE`: relation, and template with [X] and [Y]\""
	Unrelated []text.Source "json:\"unrelated\" serve:\"text\" doc:\"measure forgetting on the text of `FILE` (default: the documents that are not trained on)\""
	Model     string        "json:\"model\" doc:\"the masked model to start from, by Hugging Face `ID` or folder (default: distilbert-base-uncased or bert-base-chinese)\""
	Sentences int           "json:\"sentences\" minimum:\"0\" doc:\"learn from `N` sentences of the text (default 600)\""
	Questions int           "json:\"questions\" minimum:\"0\" doc:\"ask at most `N` questions of each group (default 300)\""
	EntityVectors
	Epochs       int     "json:\"epochs\" minimum:\"0\" doc:\"`N` passes over the text (default 30; given 2)\""
	LearningRate float64 "json:\"learning_rate\" minimum:\"0\" doc:\"the highest `RATE` of AdamW (default 0.0015; given 0.0001)\""
	Batch        int     "json:\"batch\" default:\"32\" minimum:\"1\" doc:\"`N` texts a step\""
	TextLength
}

// KnowledgeScores is the result of EvalKnowledge.
type KnowledgeScores struct {
	KnowledgeStudy
	Methods []KnowledgeScore `json:"methods"`
}

// KnowledgeStudy is what made them.
type KnowledgeStudy struct {
	World        string   `json:"world" doc:"made-up, or the graph"`
	Text         string   `json:"text,omitempty"`
	Model        string   `json:"model,omitempty"`
	Vectors      string   `json:"vectors,omitempty"`
	Sentences    int      `json:"sentences,omitempty"`
	People       int      `json:"people,omitempty"`
	Epochs       int      `json:"epochs"`
	LearningRate float64  `json:"learning_rate"`
	Batch        int      `json:"batch"`
	Seeds        []uint64 `json:"seeds"`
	Version      string   `json:"version"`
}

// KnowledgeScore is one method's.
type KnowledgeScore struct {
	Method   string   `json:"method"`
	Score    float64  `json:"score" doc:"the share of all questions of fact that it got right"`
	Ablation *float64 `json:"ablation,omitempty" doc:"the same for its ablation"`
	inject.Outcome
}

// EvalKnowledge compares the ways to give a model knowledge.
var EvalKnowledge = Op[EvalKnowledgeRequest, KnowledgeScores]{
	Name: "eval knowledge", Summary: "Compare the ways to teach a language model a knowledge graph", Access: ops.Write, Run: (*Workbench).evalKnowledge,
	Help: `Each method learns from the same text for the same passes, and then chooses among eight
fillers of a gap: for facts that the text states, for facts that only the graph has, and
for words of unrelated text. With no text, the world and a tiny base model are made up.
JSONL has a line for each method that has an ablation, and in each the other methods.
After an interruption, the same command resumes.

` + linkedHelp,
}

func (w *Workbench) evalKnowledge(ctx context.Context, r EvalKnowledgeRequest) (result KnowledgeScores, err error) {
	given := len(r.Files) > 0 || r.Corpus != "" || r.World == "given"
	c, s := inject.Comparison{Small: !given}, &result.KnowledgeStudy
	shared := encoders.Settings{Length: r.MaxTokens}
	if given {
		s.Epochs, s.LearningRate, r.Seeds = cmp.Or(r.Epochs, 2), cmp.Or(r.LearningRate, 1e-4), cmp.Or(r.Seeds, 1)
		shared.Dropout = encoders.Plain.Default().Dropout
		shared.Analyse, err = w.analyser(ctx, r.Wordnet)
	} else {
		s.Epochs, s.LearningRate, r.Seeds = cmp.Or(r.Epochs, 30), cmp.Or(r.LearningRate, 1.5e-3), cmp.Or(r.Seeds, 3)
	}
	if err := cmp.Or(err, r.check(given)); err != nil {
		return result, err
	}
	if c.Methods, err = study.Methods(shared, commaList(r.Methods)); err != nil {
		return result, err
	}
	for i := range r.Seeds {
		c.Seeds = append(c.Seeds, r.Seed+uint64(i))
	}
	s.Batch, s.Seeds, s.Version = r.Batch, c.Seeds, version
	l, data := inject.Lesson{Options: pretrainingOptions(s.Epochs, s.LearningRate), Batch: r.Batch}, ""
	if given {
		c.Prepare, data, err = w.givenWorld(ctx, r, l, s)
	} else {
		s.World, s.People = "made-up", cmp.Or(r.People, 16)
		c.Prepare = study.MadeUp(l, s.People, cmp.Or(r.Dim, defaultEntityDim))
	}
	if err != nil {
		return result, err
	}
	c.Dir = filepath.Join(w.cacheDir(), "checkpoints", "knowledge-"+train.Digest(*s, r.Dim, r.MaxTokens, data)[:16])
	outcomes, err := c.Run(ctx)
	for _, o := range outcomes {
		score := KnowledgeScore{Method: o.Method, Score: o.Facts.Share, Outcome: o}
		if o.Ablated != nil {
			score.Ablation = &o.Ablated.Facts.Share
		}
		result.Methods = append(result.Methods, score)
	}
	return result, err
}

func (r EvalKnowledgeRequest) check(given bool) error {
	switch {
	case given && (r.World == "made-up" || r.People != 0):
		return fault.Invalidf("--world made-up and --people take no text; leave out either them or the text")
	case !given && (r.given() || r.Model+r.Vectors+r.Attribute != "" || len(r.Templates)+len(r.Unrelated)+len(r.Where)+r.Sentences+r.Questions > 0):
		return fault.Invalidf("the made-up world has its own graph, model, text and questions; to use yours, also name files or give --corpus NAME")
	}
	return nil
}

// givenWorld also returns a digest of the data.
func (w *Workbench) givenWorld(ctx context.Context, r EvalKnowledgeRequest, l inject.Lesson, s *KnowledgeStudy) (_ study.Prepare, digest string, _ error) {
	library, name, err := w.linkedText(ctx, r.LinkedText, true)
	if err != nil {
		return nil, "", err
	}
	source := inject.Source{Graph: library.Graph, Text: library.Documents, Sentences: cmp.Or(r.Sentences, 600), Questions: cmp.Or(r.Questions, 300)}
	other := inject.Library{Graph: &triples.Graph{}}
	for _, file := range r.Unrelated {
		if err := other.Read(file); err != nil {
			return nil, "", err
		}
	}
	source.Unrelated = other.Documents
	if source.Wordings, err = wordings(ctx, r, library); err != nil {
		return nil, "", err
	}
	if _, err := source.Draw(r.Seed); err != nil { // before the long jobs
		return nil, "", err
	}
	const smallerMasked = "distilbert/distilbert-base-uncased"
	base, err := w.maskedBase(ctx, r.Model, smallerMasked, library.Documents)
	if err != nil {
		return nil, "", err
	}
	s.World, s.Text, s.Model, l.Base = library.Source, name, base.Name(), base.Name()
	s.Sentences = min(source.Sentences, inject.Sentences(source.Text))
	l.Knowledge, s.Vectors, err = w.entityVectors(ctx, r.EntityVectors, library.Graph, r.Seed)
	return study.Real(l, source), train.Digest(base.Fingerprint(), library.Entities, library.Triples, source.Text, source.Unrelated, source.Wordings, source.Questions), err
}

// wordings are those given or else, for a wordnet, those of 'probe facts' that suit any word class or nouns.
func wordings(ctx context.Context, r EvalKnowledgeRequest, l *inject.Library) (inject.Wordings, error) {
	templates, err := probe.ReadTemplates(ctx, r.Templates)
	if len(r.Templates) == 0 && r.Wordnet != "" {
		templates = probe.WordnetTemplates(inject.LangOf(l.Documents))
	}
	byRelation := map[string][]string{}
	for _, t := range templates {
		name := strings.TrimSuffix(t.Relation, ".noun")
		byRelation[name] = append(byRelation[name], t.Text)
	}
	wordings, plain := inject.Word(l.Graph, byRelation)
	if err == nil && plain && len(l.Relations) > 0 {
		progress.Noticef(ctx, "no relation has a template, so they are asked as %q; give better ones with --templates", wordings[0][0])
	}
	return wordings, err
}
