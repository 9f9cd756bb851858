package workbench

import (
	"cmp"
	"context"
	"io"
	"path/filepath"
	"slices"
	"strconv"

	"yuyi/internal/fault"
	"yuyi/internal/icl"
	"yuyi/internal/ops"
	"yuyi/internal/probe"
	"yuyi/internal/shard"
	"yuyi/internal/table"
)

// ProbeICLRequest is the request of ProbeICL.
type ProbeICLRequest struct {
	ICLWorld
	Functions []string "json:\"functions\" serve:\"text\" doc:\"the world has `N` functions, or with 4,6,8 each number in turn (laptop 4; others 10)\""
	Corpora   []string "json:\"corpus\" serve:\"text\" doc:\"train only on this `KIND`: compositional, no-loops, no-variables, hmm, pairs\""
	ICLExam
	ICLTraining
	LanguageModel
	Wordnet  string "json:\"wordnet\" doc:\"with --model, make the tasks of the relations of wordnet `ID`\""
	MinCount int    "json:\"min_count\" default:\"3\" minimum:\"0\" doc:\"ask only about words that the wordnet has counted `N` times, if it has counts\""
	Sharding
}

// ICLExam says what is asked.
type ICLExam struct {
	Tasks     []string "json:\"task\" serve:\"text\" doc:\"set only the task of this `NAME`, such as evaluation,inverse\""
	Examples  int      "json:\"examples\" minimum:\"0\" maximum:\"50\" doc:\"ask with 0 to `N` examples (laptop 6; others 10)\""
	Questions int      "json:\"questions\" minimum:\"0\" maximum:\"5000\" doc:\"ask `N` questions of each task (default 200; of a pretrained model, 50)\""
	Prompts   Sink     "json:\"prompts\" doc:\"also write each question, with its most examples and its right answers, to `FILE`\""
}

// ICLTraining overrules a preset's model.
type ICLTraining struct {
	Layers       int     "json:\"layers\" minimum:\"0\" maximum:\"48\" doc:\"the model has `N` layers\""
	Width        int     "json:\"width\" minimum:\"0\" maximum:\"2048\" doc:\"its states have `N` dimensions\""
	Heads        int     "json:\"heads\" minimum:\"0\" maximum:\"64\" doc:\"each layer has `N` heads of attention\""
	Window       int     "json:\"window\" minimum:\"0\" maximum:\"1024\" doc:\"it reads `N` tokens at once\""
	Batch        int     "json:\"batch\" minimum:\"0\" maximum:\"4096\" doc:\"`N` windows a step\""
	Steps        int     "json:\"steps\" minimum:\"0\" maximum:\"10000000\" doc:\"train for `N` steps, rounded up to the same number before each checkpoint\""
	Checkpoints  int     "json:\"checkpoints\" minimum:\"0\" maximum:\"1000\" doc:\"save and test the model `N` times\""
	LearningRate float64 "json:\"learning_rate\" minimum:\"0\" doc:\"the highest `RATE` of AdamW\""
	Models       string  "json:\"models\" serve:\"no\" doc:\"keep the models under `FOLDER` (default: in the cache)\""
}

// ICLScores is the result of ProbeICL.
type ICLScores struct {
	Version   string        `json:"version"`
	Wordnet   string        `json:"wordnet,omitempty"`
	Outcomes  []icl.Outcome `json:"models"`
	Attention *Attention    `json:"attention,omitempty" doc:"of the first model that was trained, over the first question"`
}

// ProbeICL runs Hahn and Goyal's experiment.
var ProbeICL = Op[ProbeICLRequest, ICLScores]{
	Name: "probe icl", Summary: "Test whether in-context learning emerges from a corpus, or test a model for it", Access: ops.Write, Run: (*Workbench).probeICL,
	Help: `It trains a small GPT-2 on each of five corpora over a made-up world, and sets it tasks
that are shown only by examples. After an interruption, the same command resumes, and a
model that has been trained is not trained again. With --model it trains nothing. A model
from elsewhere is shown the world's table first or, with --wordnet, asked about words.`,
}

func (w *Workbench) probeICL(ctx context.Context, r ProbeICLRequest) (result ICLScores, err error) {
	if r.Model != "" || r.Wordnet != "" {
		return w.probeModelICL(ctx, r)
	}
	runs, err := r.runs()
	if err != nil {
		return result, err
	}
	plans := make([]*icl.Plan, len(runs))
	for i, run := range runs { // all before the long jobs
		if plans[i], err = run.Plan(); err != nil {
			return result, err
		}
	}
	exam := plans[0].Exam
	if err := r.writePrompts(exam); err != nil {
		return result, err
	}
	dir := cmp.Or(r.Models, filepath.Join(w.cacheDir(), "icl"))
	parts, err := w.parts(r.Sharding, runs, dir)
	if err != nil {
		return result, err
	}
	// A shard has only to say that its models are in their folders.
	if r.Sharding != (Sharding{}) {
		_, err = shard.Run(ctx, parts, len(runs), func(from, to int) ([]bool, error) {
			_, err := icl.Experiment(ctx, dir, plans[from:to])
			return make([]bool, to-from), err
		})
	}
	if err != nil {
		return result, err
	}
	if result.Outcomes, err = icl.Experiment(ctx, dir, plans); err != nil {
		return result, err
	}
	prompt := exam.Prompt(exam.Tasks[0].Questions[0], min(exam.Examples, 4))
	attention, err := w.lmAttention(ctx, LMAttentionRequest{Model: result.Outcomes[0].Model, Text: prompt, Mean: true})
	result.Version, result.Attention = version, &attention
	return result, err
}

func (r ProbeICLRequest) functions() (numbers []int, _ error) {
	for _, written := range commaList(r.Functions) {
		n, err := strconv.Atoi(written)
		if err != nil || n < 1 || n > icl.MostFunctions {
			return nil, fault.Invalidf("--functions has %q; give numbers from 1 to %d, such as 4 or 4,6,8", written, icl.MostFunctions)
		}
		numbers = append(numbers, n)
	}
	if slices.Sort(numbers); numbers == nil {
		return []int{r.preset().Functions}, nil
	}
	return slices.Compact(numbers), nil
}

func (r ProbeICLRequest) exam(objects, questions int) icl.ExamOptions {
	// A task such as the inverse has only some two thirds of the objects as queries.
	return icl.ExamOptions{Tasks: commaList(r.Tasks), Examples: cmp.Or(r.Examples, min(r.preset().Examples, objects*2/3)), Questions: cmp.Or(r.Questions, questions), Seed: r.Seed}
}

func (r ProbeICLRequest) runs() (runs []icl.Run, _ error) {
	p := r.preset()
	t := icl.Training{
		Layers: cmp.Or(r.Layers, p.Layers), Hidden: cmp.Or(r.Width, p.Hidden), Heads: cmp.Or(r.Heads, p.Heads), Positions: cmp.Or(r.Window, p.Positions),
		Batch: cmp.Or(r.Batch, p.Batch), Steps: cmp.Or(r.Steps, p.Steps), LearningRate: cmp.Or(r.LearningRate, p.LearningRate),
	}
	t.Checkpoints = min(cmp.Or(r.Checkpoints, p.Checkpoints), t.Steps)
	t.Steps = (t.Steps + t.Checkpoints - 1) / t.Checkpoints * t.Checkpoints
	if t.Hidden%t.Heads != 0 {
		return nil, fault.Invalidf("--width %d cannot be shared among %d heads; give --heads a number that divides it", t.Hidden, t.Heads)
	}
	numbers, err := r.functions()
	if err != nil {
		return nil, err
	}
	setting, _, err := r.setting(numbers[0])
	corpora := commaList(r.Corpora)
	if len(corpora) == 0 {
		corpora = icl.Corpora()
	}
	for _, setting.Functions = range numbers {
		for i, corpus := range corpora {
			if slices.Index(corpora, corpus) == i {
				runs = append(runs, icl.Run{Corpus: corpus, Setting: setting, Training: t, Exam: r.exam(setting.Objects, 200)})
			}
		}
	}
	return runs, err
}

func (r ICLExam) writePrompts(e *icl.Exam) error {
	if r.Prompts == nil {
		return nil
	}
	return r.Prompts(func(out io.Writer, format table.Format) error {
		return table.Write(out, format, table.Style{}, e.Paper())
	})
}

// probeModelICL trains nothing.
func (w *Workbench) probeModelICL(ctx context.Context, r ProbeICLRequest) (result ICLScores, _ error) {
	if r.ICLTraining != (ICLTraining{}) || r.Corpora != nil || r.Sharding != (Sharding{}) {
		return result, fault.Invalidf("--model and --wordnet test a model as it is; leave out either them, or --corpus, --shard and the options of training")
	}
	numbers, err := r.functions()
	if err != nil {
		return result, err
	}
	own, err := icl.ReadOutcome(w.storedModel(cmp.Or(r.Model, defaultCausal)))
	if err != nil {
		return result, err
	}
	ownWorld := own != nil && r.Wordnet == ""
	if (ownWorld || r.Wordnet != "") && (r.Objects != 0 || r.Zipf != 0 || r.Functions != nil || r.Grammar.Raw != nil) {
		return result, fault.Invalidf("a wordnet, or a model of the laboratory, has a world of its own; leave out --objects, --functions, --zipf and --grammar")
	}
	setting, _, err := r.setting(numbers[0])
	if err != nil {
		return result, err
	}
	m, err := w.languageModel(ctx, r.LanguageModel, defaultCausal)
	if err != nil {
		return result, err
	}
	for _, setting.Functions = range numbers {
		o := icl.Outcome{Model: m.Info().Name, Corpus: icl.Pretrained, Setting: setting, Exam: r.exam(setting.Objects, 50)}
		if ownWorld {
			o.Run = own.Run
			o.Exam = icl.ExamOptions{Tasks: commaList(r.Tasks), Examples: cmp.Or(r.Examples, own.Exam.Examples), Questions: cmp.Or(r.Questions, own.Exam.Questions), Seed: own.Exam.Seed}
		}
		exam, err := w.iclExam(ctx, r, &o, &result)
		if err != nil {
			return result, err
		}
		if o.Scores, err = exam.Sit(ctx, m, 0); err != nil {
			return result, err
		}
		result.Version, result.Outcomes = version, append(result.Outcomes, o)
	}
	return result, nil
}

func (w *Workbench) iclExam(ctx context.Context, r ProbeICLRequest, o *icl.Outcome, result *ICLScores) (exam *icl.Exam, err error) {
	if r.Wordnet == "" && o.Corpus == icl.Pretrained {
		exam, err = o.Introduced()
	} else if r.Wordnet == "" {
		var plan *icl.Plan
		if plan, err = o.Plan(); err == nil {
			exam = plan.Exam
		}
	} else if wn, failed := w.wordnet(ctx, r.Wordnet); failed != nil {
		return nil, failed
	} else if set, failed := probe.WordnetSet(wn, nil, r.MinCount); failed != nil {
		return nil, failed
	} else {
		result.Wordnet, o.Setting = set.Name, icl.Setting{}
		exam, err = icl.WordExam(set, o.Exam)
	}
	if err == nil && result.Outcomes == nil {
		err = r.writePrompts(exam)
	}
	return exam, err
}
