package workbench

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"yuyi/internal/inject/downstream"
	"yuyi/internal/inject/encoders"
	"yuyi/internal/progress"
	"yuyi/internal/retrieve"
	"yuyi/internal/text"
	"yuyi/internal/train"
	"yuyi/internal/transformer"
)

// The models that fine-tuning for a task starts from: small enough for 20 minutes on two cores.
const (
	defaultTaskEncoder = "sentence-transformers/all-MiniLM-L6-v2"
	defaultTaskMasked  = "distilbert/distilbert-base-uncased"
)

// TaskTraining is what the trainers of downstream tasks share. Requests embed it.
type TaskTraining struct {
	Output       string      "json:\"output\" required:\"true\" doc:\"the `FOLDER` of the new model\""
	Model        string      "json:\"model\" doc:\"the encoder to start from, by Hugging Face `ID`, folder or stored name (default: a small one for the language)\""
	HeldOut      text.Source "json:\"held_out\" doc:\"choose the best pass by the examples in `FILE` (default: a tenth of the others)\""
	LearningRate float64     "json:\"learning_rate\" minimum:\"0\" maximum:\"1\" doc:\"the highest `RATE` of AdamW (default: 0.0001, or 0.00003 for a model wider than 512)\""
	Batch        int         "json:\"batch\" default:\"16\" minimum:\"1\" maximum:\"1024\" doc:\"`N` examples a step\""
	Seed         uint64      "json:\"seed\" default:\"1\" doc:\"`SEED` of the split, the order, dropout and the new head\""
}

const taskHelp = `

--model may be one that 'yuyi train masked', wklm, ernie or knowbert stored. Train its base
in the same way, and give both results to eval, to see whether the knowledge helped.
After an interruption, the same command resumes.`

// TrainedTask is the result of training for a downstream task.
type TrainedTask struct {
	TaskSummary
	Losses []float32 `json:"losses" doc:"of each step, in nats"`
}

// TaskSummary is what of it fits in a row.
type TaskSummary struct {
	Output   string  `json:"output"`
	Examples int     `json:"examples"`
	HeldOut  int     `json:"held_out"`
	Epoch    int     `json:"epoch" doc:"the one that was saved"`
	F1       float64 `json:"held_out_f1" doc:"macro-F1 of labels, or SQuAD's F1 of answers; it chose the epoch, so it flatters"`
	From     string  `json:"from"`
	Seed     uint64  `json:"seed"`
	Version  string  `json:"version"`
}

// taskData is the examples of one task, and how to read them.
type taskData[T any] struct {
	read  func(text.Source) ([]T, error)
	group func(T) string
	text  func(T) string
}

func (d taskData[T]) readAll(files ...text.Source) (all []T, _ error) {
	for _, file := range files {
		more, err := d.read(file)
		if err != nil {
			return nil, err
		}
		all = append(all, more...)
	}
	return all, nil
}

// split gives at most limit examples to learn from, and others to choose by.
func (d taskData[T]) split(ctx context.Context, files []text.Source, o TaskTraining, limit int) (learnt, held []T, _ error) {
	all, err := d.readAll(files...)
	if err != nil {
		return nil, nil, err
	}
	spare := len(all)
	if o.HeldOut.Raw != nil {
		held, err = d.read(o.HeldOut)
		learnt = downstream.Sample(all, limit, o.Seed)
	} else {
		learnt, held, err = downstream.Split(all, d.group, limit, o.Seed)
		spare -= len(held)
	}
	if err == nil && len(learnt) < spare {
		progress.Noticef(ctx, "learning from %d of %d examples; give --examples 0 for all", len(learnt), spare)
	}
	return learnt, held, err
}

func (d taskData[T]) chinese(examples []T) bool {
	var sample strings.Builder
	for _, e := range examples[:min(len(examples), 50)] {
		sample.WriteString(d.text(e) + " ")
	}
	return text.LangOf(sample.String()) == text.Chinese
}

// startTask opens the model that training starts from, and settles the options.
func (w *Workbench) startTask(ctx context.Context, o TaskTraining, task downstream.Task, chinese bool, epochs int) (downstream.Body, transformer.TuneOptions, error) {
	usual := [2]string{defaultTaskEncoder, retrieve.MultilingualModel}
	if task == downstream.ClosedBook {
		usual = [2]string{defaultTaskMasked, defaultChineseMasked}
	}
	if chinese {
		usual[0] = usual[1]
	}
	body, err := w.body(ctx, cmp.Or(o.Model, usual[0]), transformer.FP32)
	if err != nil {
		return body, transformer.TuneOptions{}, err
	}
	if chinese && !body.ReadsChinese() {
		progress.Noticef(ctx, "the text is Chinese, and model %s lacks many of its characters; try --model %s", body.Name(), usual[1])
	}
	rate := 1e-4
	if body.Width() > 512 {
		rate = 3e-5
	}
	options := pretrainingOptions(epochs, cmp.Or(o.LearningRate, rate))
	options.Seed = o.Seed
	return body, transformer.TuneOptions{Options: options, Batch: o.Batch, Dropout: 0.1, Output: o.Output}, nil
}

// body opens an encoder, with what it does between its layers.
func (w *Workbench) body(ctx context.Context, name string, precision transformer.Precision) (b downstream.Body, err error) {
	m := w.manifestOf(name)
	switch {
	case exists(name):
	case encoders.Method(m.Kind).Fuses():
		name = w.modelItem(name).Path(filepath.Base(m.File))
	case m.Kind != "" && m.Kind != transformerKind:
		return b, w.wrongKind(name, "an encoder")
	}
	if b.Encoder, err = w.encoder(ctx, name, precision); err != nil {
		return b, err
	}
	fusion, err := encoders.OpenFusion(name, b.Encoder)
	if fusion != nil {
		b.Fusion = fusion
	}
	return b, err
}

func (o TaskTraining) result(from downstream.Body, learnt, held int, best train.Result) TrainedTask {
	return TrainedTask{TaskSummary{o.Output, learnt, held, best.Epoch, best.Score, cmp.Or(o.Model, from.Name()), o.Seed, version}, best.Losses}
}
