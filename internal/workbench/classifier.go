package workbench

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"yuyi/internal/classify"
	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/text"
	"yuyi/internal/transformer"
	"yuyi/internal/wordnet"
)

// TrainClassifierRequest is the request of TrainClassifier.
type TrainClassifierRequest struct {
	NewModel
	File       text.Source `json:"file" arg:"TABLE" required:"true" doc:"CSV, TSV, xlsx or JSONL, with a header and a row for each example"`
	Label      string      "json:\"label\" default:\"label\" serve:\"text\" doc:\"the `COLUMN` to predict\""
	Columns    []string    "json:\"columns\" doc:\"predict it from these `COLUMNS`, separated by commas (default: all others but id)\""
	Method     string      "json:\"method\" enum:\"perceptron,logistic,linear,mlp\" default:\"logistic\" doc:\"the kind of `MODEL`\""
	Regression bool        `json:"regression" doc:"let an MLP predict a quantity, as linear does, and not a class"`
	HoldOut    float64     "json:\"hold_out\" default:\"0.2\" minimum:\"0\" maximum:\"0.95\" doc:\"the `SHARE` of each class's rows that is scored and not learnt from\""
	Features   string      "json:\"features\" enum:\"tf-idf,counts,sum,weighted-sum,encoder\" doc:\"`HOW` a text becomes numbers (default: tf-idf; with --from, weighted-sum; with --model, encoder)\""
	NGrams     int         "json:\"ngrams\" minimum:\"0\" maximum:\"5\" doc:\"count runs of up to `N` words (default 1)\""
	MinCount   int         "json:\"min_count\" minimum:\"0\" doc:\"count only those that the training rows have `N` times\""
	MaxWords   int         "json:\"max_words\" minimum:\"0\" doc:\"count only the `N` commonest (default 50000)\""
	From       string      "json:\"from\" serve:\"name\" doc:\"the `SPACE` of word vectors that are summed\""
	ModelOptions
	L2           float64 "json:\"l2\" minimum:\"0\" maximum:\"1e12\" doc:\"`STRENGTH` of a regression's penalty on large weights (default: 1, but none for linear on numbers alone)\""
	Hidden       int     "json:\"hidden\" minimum:\"0\" maximum:\"4096\" doc:\"`N` units in an MLP's hidden layer (default 64)\""
	LearningRate float64 "json:\"learning_rate\" minimum:\"0\" maximum:\"10\" doc:\"an MLP's highest `RATE` (default 0.01)\""
	Epochs       int     "json:\"epochs\" minimum:\"0\" maximum:\"1e6\" doc:\"at most `N` passes over the rows (default: the method's)\""
	Seed         uint64  "json:\"seed\" default:\"1\" doc:\"`SEED` of the split, the order of rows and an MLP's first weights\""
}

// ClassifierScores is the result of TrainClassifier and EvalClassifier.
type ClassifierScores struct {
	Name    string         `json:"name"`
	Label   string         `json:"label"`
	Texts   []string       `json:"texts" doc:"the columns that are read as texts"`
	Numbers []string       `json:"numbers"`
	Made    map[string]any `json:"made"`
	classify.Report
	Weights []classify.Weight `json:"weights,omitempty" doc:"the strongest of a linear model's"`
	Loss    string            `json:"loss,omitempty" doc:"what the losses measure"`
	Losses  []classify.Loss   `json:"losses,omitempty"`
}

// TrainClassifier fits a model to a table and stores it.
var TrainClassifier = Op[TrainClassifierRequest, ClassifierScores]{
	Name: "train classifier", Summary: "Fit a perceptron, a regression or an MLP to a labelled table", Access: ops.Write, Run: (*Workbench).trainClassifier,
	Help: `A column is numbers, which are standardised, or texts in English or Chinese. The vocabulary,
the idf and the scales come from the training rows alone, and the held-out rows choose nothing.
linear predicts a quantity, and the others a class. Apply the model with 'yuyi classify', and
score it on another table with 'yuyi eval classifier'.`,
}

func (w *Workbench) trainClassifier(ctx context.Context, r TrainClassifierRequest) (result ClassifierScores, err error) {
	if err := w.checkNewModel(r.NewModel, classifierKind); err != nil {
		return result, err
	}
	o := classify.Options{
		Method: r.Method, Label: cmp.Or(r.Label, "label"), Number: r.Regression || r.Method == classify.Linear,
		HoldOut: r.HoldOut, L2: r.L2, Hidden: r.Hidden, Rate: r.LearningRate, Epochs: r.Epochs, Seed: r.Seed,
	}
	for name := range strings.FieldsFuncSeq(strings.Join(r.Columns, ","), func(r rune) bool { return r == ',' }) {
		o.Columns = append(o.Columns, strings.TrimSpace(name))
	}
	table, err := classify.Read(ctx, r.File, append([]string{o.Label}, o.Columns...)...)
	if err != nil {
		return result, err
	}
	texts, err := o.Texts(table)
	if err != nil {
		return result, err
	}
	if o.Features, err = r.features(len(texts) > 0); err != nil {
		return result, err
	}
	needs := classify.Needs{Vectors: classify.Tool{Name: r.From}}
	if o.Features.Kind == classify.Encoder {
		encoder, err := w.sentenceEncoder(ctx, r.ModelOptions, slices.ContainsFunc(texts, isChinese), false)
		if err != nil {
			return result, err
		}
		needs.Encoder = classify.Tool{Name: anywhere(encoder.Name()), Precision: string(encoder.Precision())}
	}
	tools, err := w.classifierTools(ctx, &needs)
	if err != nil {
		return result, err
	}
	trained, err := classify.Train(ctx, table, o, tools)
	if err != nil {
		return result, err
	}
	trained.Needs, trained.Made["yuyi"] = needs, version
	result = classifierScores(r.Name, trained.Model, trained.Report)
	result.Weights, result.Loss, result.Losses = trained.Weights(10), trained.LossName, trained.Losses
	return result, w.storeModel(ctx, r.NewModel, classifierKind, r.Method, trained.Write)
}

// features also refuses the options that would have no effect.
func (r TrainClassifierRequest) features(hasText bool) (f classify.Features, err error) {
	usual := classify.TFIDF
	if r.From != "" {
		usual = classify.WeightedSum
	} else if r.Models != nil {
		usual = classify.Encoder
	}
	if hasText {
		f.Kind = cmp.Or(r.Features, usual)
	}
	counted, summed := f.Kind == classify.TFIDF || f.Kind == classify.Counts, f.Kind == classify.Sum || f.Kind == classify.WeightedSum
	for _, option := range []struct {
		unused     bool
		name, user string
	}{
		{r.Features != "" && !hasText, "--features is", "a table with a column of texts"},
		{r.NGrams+r.MinCount+r.MaxWords > 0 && !counted, "--ngrams, --min-count and --max-words are", "texts, with --features tf-idf or counts"},
		{r.From != "" && !summed, "--from is", "texts, with --features sum or weighted-sum"},
		{(r.Models != nil || cmp.Or(r.Precision, transformer.Auto) != transformer.Auto) && f.Kind != classify.Encoder, "--model and --precision are", "texts, with --features encoder"},
		{r.L2 > 0 && r.Method != classify.Logistic && r.Method != classify.Linear, "--l2 is", "--method logistic or linear"},
		{(r.Hidden > 0 || r.LearningRate > 0) && r.Method != classify.MLP, "--hidden and --learning-rate are", "--method mlp"},
		{r.Regression && r.Method != classify.MLP && r.Method != classify.Linear, "--regression is", "--method mlp or linear"},
	} {
		if option.unused {
			return f, fault.Invalidf("%s only for %s", option.name, option.user)
		}
	}
	if counted {
		f.NGrams, f.MinCount, f.MaxWords = cmp.Or(r.NGrams, 1), cmp.Or(r.MinCount, 1), cmp.Or(r.MaxWords, 50_000)
	} else if summed && r.From == "" {
		return f, fault.Invalidf("--features %s needs word vectors; give --from SPACE, one that 'yuyi model list' shows", f.Kind)
	}
	return f, nil
}

// classifierTools opens what a model needs. It notes the digests, or checks those that are noted.
func (w *Workbench) classifierTools(ctx context.Context, needs *classify.Needs) (tools classify.Tools, err error) {
	pin := func(t *classify.Tool, digest string) error {
		if t.Digest == "" {
			t.Digest = digest
		} else if t.Digest != digest {
			return fault.Invalidf("%s has changed since the classifier was trained on it; train the classifier again, with --force", t.Name)
		}
		return nil
	}
	if needs.Encoder.Name != "" {
		encoder, err := w.encoder(ctx, needs.Encoder.Name, transformer.Precision(needs.Encoder.Precision))
		if err != nil {
			return tools, err
		}
		tools.Encode = func(ctx context.Context, texts []string) ([][]float32, error) {
			vectors, _, err := embedAll(ctx, encoder, texts)
			return vectors, err
		}
		digest := encoder.Fingerprint()
		if pooling, err := encoder.Pooling(ctx); err != nil {
			return tools, err
		} else if pooling != transformer.MeanTokens {
			digest += " " + string(pooling)
		}
		return tools, pin(&needs.Encoder, digest)
	}
	// With no wordnet, a text has the same words whatever is installed.
	segmenter, err := w.segmenter(ctx, WordOptions{}, func(text.Lang) (*wordnet.Wordnet, error) { return nil, nil })
	if err != nil {
		return tools, err
	}
	if tools.Segmenter = segmenter.WithoutMultiwords(); needs.Vectors.Name == "" {
		return tools, nil
	}
	space, err := w.openSpace(ctx, SpaceOptions{Name: needs.Vectors.Name})
	if err != nil {
		return tools, err
	}
	attribute := space.attribute()
	if !slices.Contains([]string{"", "word", "lemma"}, attribute) {
		return tools, fault.Invalidf("space %s has vectors of %s, which a table's texts lack; name a space of words or lemmas", space.name, attribute)
	}
	tools.Vectors, tools.Lemmas = space.Stored, attribute == "lemma"
	return tools, pin(&needs.Vectors, space.Digest()[:12])
}

func classifierScores(name string, m *classify.Model, report classify.Report) ClassifierScores {
	s := ClassifierScores{Name: strings.ToLower(name), Label: m.Label, Made: m.Description(), Report: report, Texts: []string{}, Numbers: []string{}}
	for _, c := range m.Columns {
		if c.Text {
			s.Texts = append(s.Texts, c.Name)
		} else {
			s.Numbers = append(s.Numbers, c.Name)
		}
	}
	return s
}
