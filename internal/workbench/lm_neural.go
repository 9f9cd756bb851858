package workbench

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"yuyi/internal/corpus/tokens"
	"yuyi/internal/lm/neural"
	"yuyi/internal/metric"
	"yuyi/internal/ops"
	"yuyi/internal/train"
)

// TrainLSTMRequest is the request of TrainLSTM.
type TrainLSTMRequest struct {
	NewModel
	TrainingText
	Dim          int     "json:\"dim\" default:\"128\" minimum:\"1\" maximum:\"4096\" doc:\"a token's vector has `N` dimensions\""
	Hidden       int     "json:\"hidden\" default:\"256\" minimum:\"1\" maximum:\"4096\" doc:\"a hidden layer has `N` units\""
	Layers       int     "json:\"layers\" default:\"1\" minimum:\"1\" maximum:\"8\" doc:\"stack `N` hidden layers\""
	Dropout      float64 "json:\"dropout\" default:\"0.2\" minimum:\"0\" maximum:\"0.9\" doc:\"drop this `SHARE` of the vectors' and the last layer's units\""
	Epochs       int     "json:\"epochs\" default:\"5\" minimum:\"1\" doc:\"at most `N` passes over the data\""
	Patience     int     "json:\"patience\" default:\"2\" minimum:\"0\" doc:\"stop after `N` passes that do not improve the held-out score; 0 never stops early\""
	LearningRate float64 "json:\"learning_rate\" default:\"0.005\" minimum:\"1e-9\" doc:\"the highest `RATE` of AdamW\""
	Seed         uint64  "json:\"seed\" default:\"1\" doc:\"`SEED` of the first weights, the order of sentences and dropout\""
}

// TrainFeedForwardRequest is the request of TrainFeedForward.
type TrainFeedForwardRequest struct {
	TrainLSTMRequest
	Order int "json:\"order\" default:\"5\" minimum:\"2\" maximum:\"64\" doc:\"predict each token from the `N`-1 before it\""
}

// NeuralLM is a model that was just stored, and keeps all this but its name.
type NeuralLM struct {
	Model   string `json:"model,omitempty"`
	Version string `json:"version"`
	neural.Design
	Vocabulary   int           `json:"vocabulary" doc:"with <unk>, <s> and </s>"`
	Dropout      float64       `json:"dropout"`
	LearningRate float64       `json:"learning_rate"`
	Seed         uint64        `json:"seed"`
	Text         TextUsed      `json:"text"`
	HeldOut      int           `json:"held_out" doc:"sentences"`
	Perplexity   float64       `json:"perplexity" doc:"of the held-out sentences, with their unknown words and ends"`
	Epochs       []NeuralEpoch `json:"epochs"`
}

// NeuralEpoch is one pass over the text.
type NeuralEpoch struct {
	Epoch      int     `json:"epoch"`
	Loss       float64 `json:"loss" doc:"in nats a token, with dropout"`
	Perplexity float64 `json:"held_out_perplexity"`
	Kept       bool    `json:"kept"`
}

const neuralHelp = `The vocabulary is the 10,000 commonest words, with their case, and the rest are <unk>.
Time grows with the text and with --max-words. One sentence in twenty, up to 2,000,
is held out to choose the best pass. After an interruption, the same command resumes.
Use the model with --model NAME.`

// TrainLSTM trains a recurrent language model.
var TrainLSTM = Op[TrainLSTMRequest, NeuralLM]{
	Name: "train lstm", Summary: "Train an LSTM language model of words or characters", Help: neuralHelp, Access: ops.Write,
	Run: func(w *Workbench, ctx context.Context, r TrainLSTMRequest) (NeuralLM, error) {
		return w.trainNeuralLM(ctx, r, lstmKind, 0)
	},
}

// TrainFeedForward trains a language model that reads a window.
var TrainFeedForward = Op[TrainFeedForwardRequest, NeuralLM]{
	Name: "train feedforward", Summary: "Train a feed-forward language model: an MLP over a window of words or characters", Help: neuralHelp, Access: ops.Write,
	Run: func(w *Workbench, ctx context.Context, r TrainFeedForwardRequest) (NeuralLM, error) {
		return w.trainNeuralLM(ctx, r.TrainLSTMRequest, feedForwardKind, r.Order-1)
	},
}

func (w *Workbench) trainNeuralLM(ctx context.Context, r TrainLSTMRequest, kind string, window int) (result NeuralLM, err error) {
	if err := w.checkNewModel(r.NewModel, kind); err != nil {
		return result, err
	}
	sentences, t, err := w.sentencesOf(ctx, r.TrainingText, tokens.Options{MaxWords: 10000})
	if err != nil {
		return result, err
	}
	defer t.Close()
	design := neural.Design{Window: window, Dim: r.Dim, Hidden: r.Hidden, Layers: r.Layers}
	o := train.Options{Seed: r.Seed, Epochs: r.Epochs, Patience: r.Patience, LearningRate: r.LearningRate, WeightDecay: 0.01,
		Checkpoint: filepath.Join(w.cacheDir(), "checkpoints", strings.ToLower(r.Name)+"."+kind)}
	trained, err := neural.Train(ctx, sentences, design, r.Dropout, o)
	if err != nil {
		return result, err
	}
	made := NeuralLM{Version: version, Design: design, Vocabulary: sentences.Size(), Dropout: r.Dropout, LearningRate: r.LearningRate,
		Seed: r.Seed, Text: t.Used, HeldOut: trained.HeldOut, Perplexity: metric.Rounded(-trained.Score)}
	for i, e := range trained.Epochs {
		made.Epochs = append(made.Epochs, NeuralEpoch{i + 1, metric.Rounded(e.Loss), metric.Rounded(-e.Score), i+1 == trained.Epoch})
	}
	err = w.storeModel(ctx, r.NewModel, kind, "", func(path string) error {
		return neural.Write(path, sentences.Vocabulary, design, trained.Weights, made)
	})
	if err != nil {
		return result, err
	}
	made.Model = r.Name
	return made, os.RemoveAll(o.Checkpoint) // another run may have removed it
}
