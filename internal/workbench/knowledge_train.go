package workbench

import (
	"cmp"
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"yuyi/internal/inject"
	"yuyi/internal/inject/encoders"
	"yuyi/internal/lm"
	"yuyi/internal/metric"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/record"
	"yuyi/internal/text"
	"yuyi/internal/train"
	"yuyi/internal/transformer"
)

// Pretraining is what the trainers of a masked model have in common. Requests embed it.
type Pretraining struct {
	NewModel
	LinkedText
	Model        string  "json:\"model\" doc:\"the masked model to start from, by Hugging Face `ID` or folder (default: bert-base-cased or bert-base-chinese)\""
	Sentences    int     "json:\"sentences\" default:\"4000\" minimum:\"0\" doc:\"learn from documents drawn at random, up to `N` sentences; 0 is all\""
	Epochs       int     "json:\"epochs\" default:\"2\" minimum:\"1\" doc:\"`N` passes over them\""
	LearningRate float64 "json:\"learning_rate\" default:\"0.0001\" minimum:\"0\" doc:\"the highest `RATE` of AdamW\""
	Batch        int     "json:\"batch\" default:\"32\" minimum:\"1\" doc:\"`N` texts a step\""
	TextLength
	Seed uint64 `json:"seed" default:"1" doc:"chooses the documents, the masks and the new weights"`
}

// TextLength says how much a masked model reads at once in training. Requests embed it.
type TextLength struct {
	MaxTokens int "json:\"max_tokens\" minimum:\"0\" doc:\"join a document's sentences into texts of up to `N` subwords (default: one sentence each)\""
}

// TrainMaskedRequest is the request of TrainMasked.
type TrainMaskedRequest struct {
	Pretraining
	Mask     encoders.Masking "json:\"mask\" enum:\"token,word,entity,phrase,salient\" default:\"salient\" doc:\"the `UNIT` that is masked\""
	MaskRate float64          "json:\"mask_rate\" default:\"0.15\" minimum:\"0.001\" maximum:\"1\" doc:\"mask this `SHARE` of the units; salient takes one of each sentence\""
}

// TrainFusedRequest is the request of TrainERNIE and TrainKnowBERT.
type TrainFusedRequest struct {
	TrainMaskedRequest
	EntityVectors
}

// TrainWKLMRequest is the request of TrainWKLM.
type TrainWKLMRequest struct {
	Pretraining
	MaskRate float64 "json:\"mask_rate\" default:\"0.05\" minimum:\"0\" maximum:\"1\" doc:\"mask this `SHARE` of the subwords outside mentions; 0 leaves out the masked-LM loss\""
}

// TaughtEncoder is a model that was just stored.
type TaughtEncoder struct {
	EncoderRecord
	Losses []float32 `json:"losses" doc:"of each step, in nats"`
}

// EncoderRecord is what made it. Its config.json has this as yuyi_training.
type EncoderRecord struct {
	Name   string `json:"name"`
	Folder string `json:"folder,omitempty" doc:"which transformers loads, unless the model needs entities"`
	encoders.Settings
	NextSentence bool    `json:"next_sentence" doc:"whether that was predicted too"`
	From         string  `json:"from"`
	Text         string  `json:"text"`
	Graph        string  `json:"graph,omitempty"`
	Vectors      string  `json:"vectors,omitempty"`
	Sentences    int     `json:"sentences"`
	Tokens       int     `json:"tokens"`
	Epochs       int     `json:"epochs"`
	LearningRate float64 `json:"learning_rate"`
	Batch        int     `json:"batch"`
	Loss         float64 `json:"loss" doc:"the mean of the last epoch"`
	Seed         uint64  `json:"seed"`
	Version      string  `json:"version"`
}

const pretrainingHelp = "\n\n" + linkedHelp + `

Give --model NAME to a command of lm or probe. After an interruption, the same command resumes.`

// TrainMasked goes on with a masked model's pretraining.
var TrainMasked = Op[TrainMaskedRequest, TaughtEncoder]{
	Name: "train masked", Summary: "Teach a masked model some text, by masking tokens, words, entities, phrases or salient spans", Access: ops.Write,
	Help: "A salient span is a name, a date, or a mention of the graph's entities. No graph is needed." + pretrainingHelp,
	Run: func(w *Workbench, ctx context.Context, r TrainMaskedRequest) (TaughtEncoder, error) {
		return w.teachEncoder(ctx, encoders.Plain, TrainFusedRequest{TrainMaskedRequest: r})
	},
}

// TrainWKLM trains by replacing entities.
var TrainWKLM = Op[TrainWKLMRequest, TaughtEncoder]{
	Name: "train wklm", Summary: "Teach a masked model to spot mentions that were replaced by others of their type (WKLM)", Access: ops.Write,
	Help: "Entities with no type are sorted by the relation that they are a tail of." + pretrainingHelp,
	Run: func(w *Workbench, ctx context.Context, r TrainWKLMRequest) (TaughtEncoder, error) {
		return w.teachEncoder(ctx, encoders.WKLM, TrainFusedRequest{TrainMaskedRequest: TrainMaskedRequest{r.Pretraining, encoders.ByToken, r.MaskRate}})
	},
}

// TrainERNIE fuses entities with tokens.
var TrainERNIE = Op[TrainFusedRequest, TaughtEncoder]{
	Name: "train ernie", Summary: "Fuse the vectors of a graph's entities into a masked model's upper layers (ERNIE)", Access: ops.Write,
	Help: "In use, the model takes each name as the entity that it most often means." + pretrainingHelp,
	Run: func(w *Workbench, ctx context.Context, r TrainFusedRequest) (TaughtEncoder, error) {
		return w.teachEncoder(ctx, encoders.ERNIE, r)
	},
}

// TrainKnowBERT puts a linker in an encoder.
var TrainKnowBERT = Op[TrainFusedRequest, TaughtEncoder]{
	Name: "train knowbert", Summary: "Give a masked model a linker to a graph's entities, between its layers (KnowBERT)", Access: ops.Write,
	Help: "In use, the model weighs the candidates of each name by their context." + pretrainingHelp,
	Run: func(w *Workbench, ctx context.Context, r TrainFusedRequest) (TaughtEncoder, error) {
		return w.teachEncoder(ctx, encoders.KnowBERT, r)
	},
}

func (w *Workbench) teachEncoder(ctx context.Context, method encoders.Method, r TrainFusedRequest) (result TaughtEncoder, err error) {
	kind := transformerKind
	if method.Fuses() {
		kind = string(method)
	}
	if err := w.checkNewModel(r.NewModel, kind); err != nil {
		return result, err
	}
	library, source, err := w.linkedText(ctx, r.LinkedText, method != encoders.Plain || r.Mask == encoders.ByEntity)
	if err != nil {
		return result, err
	}
	l := inject.Lesson{Graph: library.Graph, Batch: r.Batch, Options: pretrainingOptions(r.Epochs, r.LearningRate)}
	l.Seed, l.Checkpoint, l.Text = r.Seed, w.lessonCheckpoint(r.Name, string(method)), sampled(ctx, library, r.Sentences, r.Seed)
	base, err := w.maskedBase(ctx, r.Model, defaultMasked, l.Text)
	if err != nil {
		return result, err
	}
	s := method.Default()
	s.Mask, s.Rate, s.Length = r.Mask, r.MaskRate, r.MaxTokens
	if s.Analyse, err = w.analyser(ctx, r.Wordnet); err == nil && method.Fuses() {
		l.Knowledge, result.Vectors, err = w.entityVectors(ctx, r.EntityVectors, library.Graph, r.Seed)
	}
	if err != nil {
		return result, err
	}
	t, err := encoders.Train(ctx, base, l, s)
	if err != nil {
		return result, err
	}
	result = TaughtEncoder{EncoderRecord{strings.ToLower(r.Name), "", s, t.NextSentence, base.Name(), source, library.Source, result.Vectors,
		t.Sentences, t.Tokens, r.Epochs, r.LearningRate, r.Batch, metric.Rounded(t.Epochs[r.Epochs-1].Loss), r.Seed, version}, t.Losses}
	if err := w.storeModel(ctx, r.NewModel, kind, string(method), func(dir string) error {
		defer func() { result.Folder = dir }()
		return t.Save(dir, result.EncoderRecord)
	}); err != nil {
		return result, err
	}
	return result, os.RemoveAll(l.Checkpoint) // another run may have removed it
}

func (w *Workbench) lessonCheckpoint(name, method string) string {
	return filepath.Join(w.cacheDir(), "checkpoints", strings.ToLower(name)+"."+method)
}

// sampled is the documents to learn from.
func sampled(ctx context.Context, l *inject.Library, sentences int, seed uint64) []inject.Document {
	taken, _ := inject.Sample(l.Documents, sentences, rand.New(rand.NewPCG(seed, 0)))
	if all := inject.Sentences(l.Documents); inject.Sentences(taken) < all {
		progress.Noticef(ctx, "learning from %d of the %d sentences; give --sentences 0 to learn from all", sentences, all)
	}
	return taken
}

// pretrainingOptions adds BERT's own weight decay and clipping.
func pretrainingOptions(epochs int, rate float64) train.Options {
	return train.Options{Epochs: epochs, LearningRate: rate, WeightDecay: 0.01, Clip: 1}
}

// maskedBase opens the model that was named, or else the one for the text's language.
func (w *Workbench) maskedBase(ctx context.Context, name, english string, documents []inject.Document) (*transformer.Encoder, error) {
	if kind := w.modelKind(name); kind != "" && kind != transformerKind {
		return nil, w.wrongKind(name, "a plain masked model")
	}
	chinese := inject.LangOf(documents) == text.Chinese
	if chinese {
		name = cmp.Or(name, defaultChineseMasked)
	}
	e, err := w.encoder(ctx, cmp.Or(name, english), transformer.FP32)
	if err != nil {
		return nil, err
	}
	if _, err = e.MaskedLM(); err == nil && chinese && !e.ReadsChinese() {
		progress.Noticef(ctx, "the text is Chinese, and model %s lacks many of its characters; try --model %s", e.Name(), defaultChineseMasked)
	}
	return e, err
}

// analyser finds a sentence's words and tags, as 'yuyi segment' does.
func (w *Workbench) analyser(ctx context.Context, wordnet string) (func(string) (text.Sentence, error), error) {
	wordnets, err := w.chooseWordnets(ctx, strings.Fields(wordnet), w.localWordnet)
	if err != nil {
		return nil, err
	}
	segmenter, err := w.segmenter(ctx, ops.Defaults[WordOptions](), wordnets.optional)
	return func(s string) (text.Sentence, error) { return segmenter.Analyse(record.BlankControls(s)) }, err
}

func (w *Workbench) storedFused(ctx context.Context, o LanguageModel) (lm.Model, error) {
	if forScoring(o.Precision) != transformer.FP32 {
		progress.Noticef(ctx, "model %s runs only in fp32", o.Model)
	}
	return openModel(w, o.Model, w.modelKind(o.Model), func(dir string) (*encoders.Model, error) {
		return encoders.Open(ctx, dir, strings.ToLower(o.Model))
	})
}
