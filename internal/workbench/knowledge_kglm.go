package workbench

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"yuyi/internal/inject"
	"yuyi/internal/inject/kglm"
	"yuyi/internal/metric"
	"yuyi/internal/ops"
)

const kglmKind, kglmFile = "kglm", "model.yuyi"

// TrainKGLMRequest is the request of TrainKGLM.
type TrainKGLMRequest struct {
	NewModel
	LinkedText
	EntityVectors
	Embedding    int     "json:\"embedding\" default:\"64\" minimum:\"1\" maximum:\"4096\" doc:\"the `SIZE` of a word's vector; the paper has 400\""
	Hidden       int     "json:\"hidden\" default:\"128\" minimum:\"1\" maximum:\"4096\" doc:\"the `SIZE` of the LSTM's state; the paper has 1150\""
	Layers       int     "json:\"layers\" default:\"1\" minimum:\"1\" maximum:\"8\" doc:\"`N` layers of LSTM; the paper has 3\""
	MinCount     int     "json:\"min_count\" default:\"3\" minimum:\"1\" doc:\"the LSTM knows the words that occur `N` times\""
	MaxWords     int     "json:\"max_words\" default:\"10000\" minimum:\"1\" doc:\"and at most `N` of them; names are spelt whatever their words\""
	Sentences    int     "json:\"sentences\" default:\"10000\" minimum:\"0\" doc:\"learn from documents drawn at random, up to `N` sentences; 0 is all\""
	Epochs       int     "json:\"epochs\" default:\"10\" minimum:\"1\" doc:\"`N` passes over them\""
	LearningRate float64 "json:\"learning_rate\" default:\"0.01\" minimum:\"0\" doc:\"the highest `RATE` of Adam\""
	Dropout      float64 "json:\"dropout\" default:\"0.2\" minimum:\"0\" maximum:\"0.9\" doc:\"the `SHARE` of the LSTM's inputs and outputs that is dropped\""
	Seed         uint64  `json:"seed" default:"1" doc:"chooses the documents, the entities' vectors and the first weights"`
}

// TrainedKGLM is a model that was just stored.
type TrainedKGLM struct {
	KGLMRecord
	kglm.Summary
}

// KGLMRecord is what made it. The model keeps this.
type KGLMRecord struct {
	Name string `json:"name"`
	kglm.Options
	Text         string  `json:"text"`
	Graph        string  `json:"graph"`
	Vectors      string  `json:"vectors"`
	Epochs       int     `json:"epochs"`
	LearningRate float64 `json:"learning_rate"`
	Seed         uint64  `json:"seed"`
	Version      string  `json:"version"`
}

// TrainKGLM trains a language model that looks facts up.
var TrainKGLM = Op[TrainKGLMRequest, TrainedKGLM]{
	Name: "train kglm", Summary: "Train an LSTM that takes its facts from a graph (KGLM)", Access: ops.Write, Run: (*Workbench).trainKGLM,
	Help: `At each word it chooses a plain word, a new entity, or one that a fact links to an entity
already mentioned. 'yuyi lm edit' changes the facts with no training. Of twenty documents
or more, some are held out to choose the best epoch.` + pretrainingHelp,
}

func (w *Workbench) trainKGLM(ctx context.Context, r TrainKGLMRequest) (result TrainedKGLM, err error) {
	if err := w.checkNewModel(r.NewModel, kglmKind); err != nil {
		return result, err
	}
	library, source, err := w.linkedText(ctx, r.LinkedText, true)
	if err != nil {
		return result, err
	}
	o := kglm.Options{Dim: r.Embedding, Hidden: r.Hidden, Layers: r.Layers, Dropout: r.Dropout, MinCount: r.MinCount, MaxWords: r.MaxWords, HeldOut: true}
	result.KGLMRecord = KGLMRecord{strings.ToLower(r.Name), o, source, library.Source, "", r.Epochs, r.LearningRate, r.Seed, version}
	l := inject.Lesson{Text: sampled(ctx, library, r.Sentences, r.Seed),
		Seed: r.Seed, Epochs: r.Epochs, LearningRate: r.LearningRate, Checkpoint: w.lessonCheckpoint(r.Name, kglmKind),
	}
	if l.Knowledge, result.Vectors, err = w.entityVectors(ctx, r.EntityVectors, library.Graph, r.Seed); err != nil {
		return result, err
	}
	var learnt kglm.Learnt
	if learnt, result.Summary, err = kglm.Train(ctx, l, o); err != nil {
		return result, err
	}
	if learnt.Made = result.KGLMRecord; result.Perplexity != nil {
		*result.Perplexity = metric.Rounded(*result.Perplexity)
	}
	if err := w.storeModel(ctx, r.NewModel, kglmKind, "", func(dir string) error {
		return learnt.Write(filepath.Join(dir, kglmFile))
	}); err != nil {
		return result, err
	}
	return result, os.RemoveAll(l.Checkpoint) // another run may have removed it
}

func (*Workbench) openKGLM(_ context.Context, dir, name string) (memory, error) {
	learnt, err := kglm.Read(filepath.Join(dir, kglmFile))
	if err != nil {
		return nil, err
	}
	return learnt.Open(name)
}
