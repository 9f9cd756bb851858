package workbench

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/fault"
	"yuyi/internal/inject/knn"
	"yuyi/internal/lm"
	"yuyi/internal/metric"
	"yuyi/internal/ops"
	"yuyi/internal/text"
	"yuyi/internal/transformer"
)

const knnKind = "knn"

// WrittenText names documents that are read as they are written. Requests embed it.
type WrittenText struct {
	Files  []text.Source `json:"files" arg:"FILE" text:"no" doc:"plain text, a document to each file, or JSONL"`
	Corpus string        "json:\"corpus\" doc:\"read the corpus `NAME`, in place of files\""
	Where  []string      "json:\"where\" doc:\"take only the text whose metadata meets `CONDITION`, such as genre=news or date=2019..2020-06\""
}

// TrainKNNRequest is the request of TrainKNN.
type TrainKNNRequest struct {
	NewModel
	WrittenText
	LanguageModel
	Neighbours  int      "json:\"neighbours\" default:\"128\" minimum:\"1\" maximum:\"4096\" doc:\"a prediction draws on the `K` nearest contexts; the paper has 1024\""
	Lambda      float64  "json:\"lambda\" minimum:\"0\" maximum:\"0.99\" doc:\"give the neighbours this constant `SHARE` of each prediction (default: tuned, and less the further they are)\""
	Temperature float64  "json:\"temperature\" minimum:\"0\" maximum:\"1e9\" doc:\"divide their squared distances by `T` (default: tuned)\""
	HeldOut     int      "json:\"held_out\" default:\"20000\" minimum:\"0\" doc:\"tune on `N` tokens, or a tenth of the text if that is less\""
	Unscored    []string "json:\"unscored\" serve:\"text\" doc:\"neither store nor score the tokens of `TEXT`, such as <unk>; may be repeated\""
	Seed        uint64   `json:"seed" default:"1" doc:"chooses the held-out documents, and the index's clusters"`
}

// TrainedKNN is the result of TrainKNN.
type TrainedKNN struct {
	Name string `json:"name"`
	knn.Summary
}

// TrainKNN builds a datastore.
var TrainKNN = Op[TrainKNNRequest, TrainedKNN]{
	Name: "train knn", Summary: "Give a causal model a memory of some text (kNN-LM)", Access: ops.Write, Run: (*Workbench).trainKNN,
	Help: `Each context of the text is stored with the token that followed it, at about 3 KB for
GPT-2. No weight changes. How much the nearest contexts count is tuned on documents
that are hidden from the search meanwhile. A run that was stopped goes on where it was.
Then see 'yuyi lm neighbours', 'yuyi lm edit' and 'yuyi eval knn', or give --model NAME
to a command of lm or probe. The default model is ` + defaultCausal + ".",
}

func (w *Workbench) trainKNN(ctx context.Context, r TrainKNNRequest) (result TrainedKNN, err error) {
	if err := w.checkNewModel(r.NewModel, knnKind); err != nil {
		return result, err
	}
	texts, source, err := w.writtenTexts(ctx, r.WrittenText)
	if err != nil {
		return result, err
	}
	base := cmp.Or(r.Model, defaultCausal)
	if kind := w.modelKind(base); kind != "" && kind != transformerKind {
		return result, w.wrongKind(base, "a causal transformer")
	}
	d, err := w.decoder(ctx, base, forScoring(r.Precision))
	if err != nil {
		return result, err
	}
	if exists(base) { // a folder, which must be found from anywhere
		if base, err = filepath.Abs(base); err != nil {
			return result, err
		}
	}
	o := knn.Options{HeldOut: r.HeldOut, Checkpoints: filepath.Join(w.cacheDir(), "checkpoints"),
		Version: version, Base: base, Source: source, Unscored: r.Unscored, Seed: r.Seed,
		Neighbours: r.Neighbours, Lambda: r.Lambda, Temperature: r.Temperature,
	}
	result.Name = strings.ToLower(r.Name)
	err = w.storeModel(ctx, r.NewModel, knnKind, "", func(dir string) (err error) {
		result.Summary, err = knn.Build(ctx, dir, d, texts, o)
		return err
	})
	roundScores(result.HeldOut)
	return result, err
}

func roundScores(scores []knn.Score) {
	for i := range scores {
		s := &scores[i]
		s.Perplexity, s.Reduction, s.Low, s.High = metric.Rounded(s.Perplexity), metric.Rounded(s.Reduction), metric.Rounded(s.Low), metric.Rounded(s.High)
	}
}

// writtenTexts reads files as 'lm score' does, and names what was read.
func (w *Workbench) writtenTexts(ctx context.Context, r WrittenText) (texts []knn.Text, source string, err error) {
	switch {
	case (r.Corpus == "") == (len(r.Files) == 0):
		return nil, "", fault.Invalidf("name files or give --corpus NAME, and not both")
	case r.Corpus != "":
		return w.corpusTexts(ctx, CorpusOptions{CorpusName{r.Corpus}, r.Where})
	case len(r.Where) > 0:
		return nil, "", fault.Invalidf("--where is for a corpus; make one of the files with 'yuyi corpus add'")
	}
	for _, src := range r.Files {
		for passages, err := range verbatim(ctx, src, ops.Defaults[SegmentRequest](), documentScope, trimmed) {
			if err != nil {
				return nil, "", err
			}
			for _, p := range passages {
				first := p.records[0]
				texts = append(texts, knn.Text{Name: first.Source, Line: first.Line, Text: string(p.text), Verbatim: p.plain})
			}
		}
	}
	if source = r.Files[0].Name; len(r.Files) > 1 {
		source += fmt.Sprintf(" and %d more files", len(r.Files)-1)
	}
	return texts, source, nil
}

func (w *Workbench) corpusTexts(ctx context.Context, o CorpusOptions) (texts []knn.Text, source string, err error) {
	c, where, err := w.subcorpus(ctx, o)
	if err != nil {
		return nil, "", err
	}
	for _, s := range c.Segments {
		for doc, span := range s.Docs.Spans() {
			for _, part := range where.Within(s.Base+span.Start, s.Base+span.End) {
				passage, _ := s.Passage(part.Start-s.Base, part.End-s.Base)
				texts = append(texts, knn.Text{Name: corpus.Lookup(s.Docs.Fields(doc), corpus.ID), Text: passage})
			}
		}
	}
	return texts, TextUsed{Corpus: c.Name + "@" + c.Digest()[:12], Where: o.Where}.String(), nil
}

func (w *Workbench) openKNN(ctx context.Context, dir, name string) (memory, error) {
	return knn.Open(ctx, dir, name, func(base string, p transformer.Precision) (*transformer.Decoder, error) {
		return w.decoder(ctx, base, p)
	})
}

// Datastore names a kNN-LM. Requests embed it.
type Datastore struct {
	Model string "json:\"model\" required:\"true\" doc:\"the `NAME` of a model that 'yuyi train knn' made\""
}

func (w *Workbench) datastore(ctx context.Context, o Datastore) (*knn.Model, error) {
	m, err := storedMemory(knnKind)(w, ctx, LanguageModel{Model: o.Model})
	store, _ := m.(*knn.Model)
	return store, err
}

// EvalKNNRequest is the request of EvalKNN.
type EvalKNNRequest struct {
	WrittenText
	Datastore
	Stride int "json:\"stride\" minimum:\"0\" doc:\"move the base's window by `N` tokens (default half of it); longer is faster\""
}

// KNNScores is the result of EvalKNN.
type KNNScores struct {
	LMProvenance
	Datastore knn.Settings `json:"datastore"`
	Text      string       `json:"text"`
	Stride    int          `json:"stride"`
	Scores    []knn.Score  `json:"scores"`
}

// EvalKNN measures what a datastore is worth.
var EvalKNN = Op[EvalKNNRequest, KNNScores]{
	Name: "eval knn", Summary: "Compare a kNN-LM's perplexity with its base's, and with controls", Access: ops.Read,
	Help: `Give text that is not in the datastore. It is read as by 'yuyi lm score', but for the
datastore's --unscored. The controls were tuned on the same held-out text as the model: the
base mixed with a bigram model of the datastore's text, and the paper's constant lambda.`,
	Run: func(w *Workbench, ctx context.Context, r EvalKNNRequest) (KNNScores, error) {
		texts, source, err := w.writtenTexts(ctx, r.WrittenText)
		if err != nil {
			return KNNScores{}, err
		}
		m, err := w.datastore(ctx, r.Datastore)
		if err != nil {
			return KNNScores{}, err
		}
		_, stride, err := lm.Options{Stride: r.Stride}.Window(m.Info())
		if err != nil {
			return KNNScores{}, err
		}
		scores, err := m.Evaluate(ctx, texts, stride)
		roundScores(scores)
		return KNNScores{lmProvenance(m), m.Settings, source, stride, scores}, err
	},
}

// LMNeighboursRequest is the request of LMNeighbours.
type LMNeighboursRequest struct {
	Text string `json:"text" arg:"TEXT" required:"true" doc:"the start of a text, in quotation marks"`
	Datastore
	Top int "json:\"top\" default:\"5\" minimum:\"1\" maximum:\"4096\" doc:\"list `N` tokens, and as many neighbours\""
	StartOption
}

// Recollection is the result of LMNeighbours.
type Recollection struct {
	LMProvenance
	knn.Explanation
}

// LMNeighbours shows where a prediction comes from.
var LMNeighbours = Op[LMNeighboursRequest, Recollection]{
	Name: "lm neighbours", Summary: "Show the stored contexts from which a kNN-LM predicts the next token", Access: ops.Read,
	Help: "The token is the one after TEXT, or at its first [MASK] or ___.",
	Run: func(w *Workbench, ctx context.Context, r LMNeighboursRequest) (Recollection, error) {
		m, err := w.datastore(ctx, r.Datastore)
		if err != nil {
			return Recollection{}, err
		}
		x, err := m.Explain(ctx, lm.Gap{Before: lm.ParseTemplate(r.Text)[0]}, r.StartToken, r.Top)
		x.Share = significant(x.Share)
		for i, n := range x.Next {
			x.Next[i].P, x.Next[i].Base, x.Next[i].Recalled = significant(n.P), significant(n.Base), significant(n.Recalled)
		}
		for i, n := range x.Neighbours {
			x.Neighbours[i].Weight, x.Neighbours[i].Distance = significant(n.Weight), metric.Rounded(n.Distance)
		}
		return Recollection{lmProvenance(m), x}, err
	},
}
