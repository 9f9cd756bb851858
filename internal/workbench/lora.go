package workbench

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"yuyi/internal/draw"
	"yuyi/internal/fault"
	"yuyi/internal/inject/textbook"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/transformer"
)

// TrainLoRARequest is the request of TrainLoRA.
type TrainLoRARequest struct {
	LessonOptions
	Model        string                "json:\"model\" default:\"HuggingFaceTB/SmolLM2-135M-Instruct\" doc:\"the chat model, by Hugging Face `ID` or folder, or an adapter to go on from\""
	Output       string                "json:\"output\" required:\"true\" doc:\"the `FOLDER` of the adapter\""
	Lessons      int                   "json:\"lessons\" default:\"2000\" minimum:\"0\" doc:\"learn at most `N` of a wordnet's lessons; 0 is all\""
	HeldOut      text.Source           "json:\"held_out\" doc:\"choose the best pass by the lessons in `FILE` (default: the wordnet's dev words, or a twentieth of the files)\""
	Rank         int                   "json:\"rank\" minimum:\"0\" maximum:\"1024\" doc:\"the `RANK` of what is added to each matrix (default 8)\""
	Alpha        float64               "json:\"alpha\" minimum:\"0\" doc:\"scale what is added by `ALPHA` over the rank (default: twice the rank)\""
	Targets      []string              "json:\"target\" doc:\"adapt only the matrices of this `NAME`, such as q_proj,v_proj (default: all in the layers)\""
	Precision    transformer.Precision "json:\"precision\" enum:\"fp32,bf16,int8\" default:\"fp32\" doc:\"`FORMAT` of the base model's layers; int8 takes a quarter of the memory\""
	Epochs       int                   "json:\"epochs\" default:\"1\" minimum:\"1\" doc:\"`N` passes over the lessons\""
	LearningRate float64               "json:\"learning_rate\" default:\"0.001\" minimum:\"0\" doc:\"the highest `RATE` of AdamW\""
	Batch        int                   "json:\"batch\" default:\"4\" minimum:\"1\" doc:\"`N` lessons a step\""
}

// TrainedAdapter is the result of TrainLoRA.
type TrainedAdapter struct {
	AdapterSummary
	Losses []float32 `json:"losses" doc:"of each step, in nats"`
}

// AdapterSummary is what of it fits in a row.
type AdapterSummary struct {
	Output  string  `json:"output"`
	Lessons int     `json:"lessons"`
	HeldOut int     `json:"held_out"`
	Epoch   int     `json:"epoch" doc:"the one that was saved"`
	Bits    float64 `json:"held_out_bits" doc:"for each token of the answers"`
	LessonProvenance
}

// TrainLoRA fine-tunes a chat model.
var TrainLoRA = Op[TrainLoRARequest, TrainedAdapter]{
	Name: "train lora", Summary: "Teach a chat model a wordnet, or your own conversations, with a LoRA adapter", Access: ops.LocalOnly, Run: (*Workbench).trainLoRA,
	Help: lessonHelp + `

The adapter is a folder that PEFT loads, and that --model and --llm take.
After an interruption, the same command resumes.`,
}

// Enough to tell one pass from the next, at a small part of a pass's cost.
const heldOutLessons = 100

func (w *Workbench) trainLoRA(ctx context.Context, r TrainLoRARequest) (result TrainedAdapter, _ error) {
	lessons, held, err := w.lessonsToLearn(ctx, r, &result.LessonProvenance)
	if err != nil {
		return result, err
	}
	base, err := transformer.OpenBase(ctx, w.storedModel(r.Model), r.Precision)
	if err != nil {
		return result, err
	}
	if err := w.verify(base); err != nil {
		return result, err
	}
	defer base.Close()
	if base.Base() != "" && (r.Rank != 0 || r.Alpha != 0 || r.Targets != nil) {
		return result, fault.Invalidf("%s is an adapter, which keeps its rank, alpha and targets; leave those out, or name its base model, %s", r.Model, base.Base())
	}
	learnt, tooLong := textbook.Spell(ctx, base, lessons, r.MaxTokens)
	exam, err := textbook.Spell(ctx, base, held, r.MaxTokens)
	if err := cmp.Or(tooLong, err); err != nil {
		return result, err
	}
	rank := cmp.Or(r.Rank, 8)
	best, err := base.Adapt(ctx, transformer.LoRA{Rank: rank, Alpha: cmp.Or(r.Alpha, 2*float64(rank)), Targets: commaList(r.Targets)}, textbook.Examples(learnt),
		func(d *transformer.Decoder) (float64, error) {
			marks, err := textbook.Examine(ctx, d, exam)
			return -marks.BitsPerToken(), err
		}, transformer.TuneOptions{Seed: r.Seed, Epochs: r.Epochs, LearningRate: r.LearningRate, Clip: 1, Batch: r.Batch, Output: r.Output})
	result.Output, result.Lessons, result.HeldOut, result.Epoch, result.Bits, result.Losses = r.Output, len(learnt), len(exam), best.Epoch, -best.Score, best.Losses
	result.Model, result.Precision = base.Name(), r.Precision
	return result, err
}

func (w *Workbench) lessonsToLearn(ctx context.Context, r TrainLoRARequest, made *LessonProvenance) (lessons, held []textbook.Lesson, err error) {
	if lessons, err = w.lessons(ctx, r.LessonOptions, textbook.Train, r.Lessons, made); err != nil {
		return nil, nil, err
	}
	switch {
	case r.HeldOut.Raw != nil:
		held, err = textbook.Read(r.HeldOut)
	case r.Wordnet != "":
		r.Files = nil
		held, err = w.lessons(ctx, r.LessonOptions, textbook.Dev, heldOutLessons, made)
	case len(lessons) < 2:
		err = fault.Invalidf("one lesson is too few to hold any out; add more, or give --held-out")
	default:
		draw.Shuffle(rand.New(rand.NewPCG(r.Seed, 0)), lessons)
		n := min(max(len(lessons)/20, 1), heldOutLessons)
		lessons, held = lessons[n:], lessons[:n]
	}
	if slices.ContainsFunc(lessons, func(l textbook.Lesson) bool { return l.Split == textbook.Test }) {
		progress.Noticef(ctx, "the files have lessons of test words, so 'yuyi eval lora --wordnet' will overrate this adapter")
	}
	return lessons, held, err
}

// EvalLoRARequest is the request of EvalLoRA.
type EvalLoRARequest struct {
	LessonOptions
	LanguageModel
	Lessons int "json:\"lessons\" default:\"800\" minimum:\"0\" doc:\"set at most `N` lessons of a wordnet's test words; 0 is all\""
}

// AdapterScore is a row of EvalLoRA.
type AdapterScore struct {
	textbook.Comparison
	LessonProvenance
}

// EvalLoRA compares an adapter with its base.
var EvalLoRA = Op[EvalLoRARequest, []AdapterScore]{
	Name: "eval lora", Summary: "Compare a LoRA adapter with its base model, on words that training never shows", Access: ops.LocalOnly, Run: (*Workbench).evalLoRA,
	Help: lessonHelp + `

Bits also fall when a model has only learnt the style of the answers. Accuracy
is that of the likeliest choice, and does not depend on style.`,
}

func (w *Workbench) evalLoRA(ctx context.Context, r EvalLoRARequest) (rows []AdapterScore, _ error) {
	if r.Model == "" {
		return nil, fault.Invalidf("--model is missing; name the adapter's folder")
	}
	made := LessonProvenance{Precision: forScoring(r.Precision)}
	lessons, err := w.lessons(ctx, r.LessonOptions, textbook.Test, r.Lessons, &made)
	if err != nil {
		return nil, err
	}
	adapter, err := w.openAdapter(ctx, r.Model, made.Precision)
	if err != nil {
		return nil, err
	}
	defer adapter.Close()
	exam, err := textbook.Spell(ctx, adapter, lessons, r.MaxTokens)
	if err != nil {
		return nil, err
	}
	var marks [2]textbook.Marks
	for i, name := range []string{adapter.Base(), adapter.Name()} { // one at a time, to spare memory
		d, err := transformer.LoadDecoder(ctx, name, made.Precision)
		if err != nil {
			return nil, err
		}
		marks[i], err = textbook.Examine(ctx, d, exam)
		if err := cmp.Or(err, d.Close()); err != nil {
			return nil, err
		}
	}
	made.Model = adapter.Name()
	for _, c := range textbook.Compare(exam, marks[0], marks[1]) {
		rows = append(rows, AdapterScore{c, made})
	}
	return rows, nil
}

func (w *Workbench) openAdapter(ctx context.Context, name string, precision transformer.Precision) (transformer.Base, error) {
	adapter, err := transformer.OpenBase(ctx, w.storedModel(name), precision)
	if err != nil {
		return adapter, err
	} else if adapter.Base() == "" {
		_ = adapter.Close()
		return adapter, fault.Invalidf("model %s is not an adapter; name a folder that 'yuyi train lora' or PEFT wrote", name)
	}
	return adapter, w.verify(adapter)
}

// ModelMergeRequest is the request of ModelMerge.
type ModelMergeRequest struct {
	Adapter string `json:"adapter" arg:"ADAPTER" required:"true" doc:"the folder of a LoRA adapter"`
	Output  string "json:\"output\" required:\"true\" doc:\"the `FOLDER` of the merged model\""
}

// MergedModel is the result of ModelMerge.
type MergedModel struct {
	Output  string `json:"output"`
	Adapter string `json:"adapter"`
	Base    string `json:"base"`
}

// ModelMerge makes an adapter a model of its own.
var ModelMerge = Op[ModelMergeRequest, MergedModel]{
	Name: "model merge", Summary: "Save a LoRA adapter and its base as one model, which transformers loads", Access: ops.LocalOnly,
	Run: func(w *Workbench, ctx context.Context, r ModelMergeRequest) (MergedModel, error) {
		adapter, err := w.openAdapter(ctx, r.Adapter, transformer.Int8) // the least memory, as nothing is run
		if err != nil {
			return MergedModel{}, err
		}
		defer adapter.Close()
		return MergedModel{r.Output, adapter.Name(), adapter.Base()}, adapter.Merge(ctx, r.Output)
	},
}
