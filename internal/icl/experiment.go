package icl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"yuyi/internal/fault"
	"yuyi/internal/icl/cag"
	"yuyi/internal/lm"
	"yuyi/internal/pack"
	"yuyi/internal/parallel"
	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/train"
	"yuyi/internal/transformer"
)

// Setting is a world and a grammar over it.
type Setting struct {
	Objects   int     `json:"objects"`
	Functions int     `json:"functions"`
	Zipf      float64 `json:"zipf"`
	Seed      uint64  `json:"seed"`
	Grammar   string  `json:"grammar,omitempty" doc:"its text, if it is not the default one"`
}

// Build makes the world and reads the grammar, which messages call by the name.
func (s Setting) Build(name string) (*cag.Grammar, error) {
	return cag.Parse(text.String(name, cmp.Or(s.Grammar, Compositional)), cag.NewWorld(s.Objects, s.Functions, s.Zipf, s.Seed))
}

// Run is all that decides one model and its scores.
type Run struct {
	Corpus   string      `json:"corpus"`
	Setting  Setting     `json:"setting,omitzero"`
	Training Training    `json:"training,omitzero"`
	Exam     ExamOptions `json:"exam"`
}

// Outcome is a run, as far as it has come. It is kept beside the model, in outcomeFile.
type Outcome struct {
	Run
	Model  string    `json:"model" doc:"its folder"`
	Scores []Score   `json:"scores" doc:"after training"`
	Curve  []Stage   `json:"curve,omitempty" doc:"the scores with the most examples, at each checkpoint"`
	Losses []float32 `json:"losses,omitempty" doc:"the mean loss before each checkpoint, in nats"`
}

// Stage is a checkpoint's scores.
type Stage struct {
	Step   int     `json:"step"`
	Scores []Score `json:"scores"`
}

const (
	outcomeFile = "icl.json"
	// revision changes with anything here that changes a run's result, so that no older one is taken for it.
	revision = 1
)

// ReadOutcome reads what made the model in a folder. It returns nil if the laboratory did not.
func ReadOutcome(dir string) (o *Outcome, _ error) {
	data, err := os.ReadFile(filepath.Join(dir, outcomeFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if err := pack.Unseal(data, &o); err != nil || o == nil || o.Setting.Objects < 2 || o.Setting.Objects > MostObjects || o.Setting.Functions < 1 || o.Setting.Functions > MostFunctions {
		return nil, fault.Errorf(fault.Damaged, "%s is damaged; delete its folder to train the model again", filepath.Join(dir, outcomeFile))
	}
	o.Model = dir
	return o, nil
}

// The largest world. The ideal learner holds an example for each object and each three functions.
const (
	MostObjects   = 100
	MostFunctions = 30
)

func (o *Outcome) save() error {
	kept := *o
	kept.Model = "" // the folder may move
	return pack.WriteSealed(filepath.Join(o.Model, outcomeFile), kept)
}

// Experiment trains and tests a model for each run, in a folder of its own under dir.
// It goes on from where an earlier call stopped, and repeats no run that has ended.
func Experiment(ctx context.Context, dir string, plans []*Plan) ([]Outcome, error) {
	outcomes := make([]Outcome, len(plans))
	// One core gains more from a model of its own than from half of a narrow one's, and gives the same bytes each time.
	narrow := !slices.ContainsFunc(plans, func(p *Plan) bool { return p.run.Training.Hidden > 256 })
	work := func(ctx context.Context, _, i int) (err error) {
		r, name := plans[i].run, plans[i].run.Corpus
		if r.Setting.Functions != plans[0].run.Setting.Functions || r.Setting.Functions != plans[len(plans)-1].run.Setting.Functions {
			name += fmt.Sprintf(", %d functions", r.Setting.Functions)
		}
		outcomes[i], err = plans[i].carryOut(progress.Within(ctx, name), filepath.Join(dir, r.Corpus+"-"+train.Digest(revision, r)[:12]), narrow)
		return err
	}
	if narrow {
		return outcomes, parallel.Each(ctx, len(plans), work)
	}
	for i := range plans {
		if err := work(ctx, 0, i); err != nil {
			return nil, err
		}
	}
	return outcomes, nil
}

// Pretrained is the Corpus of a run whose model came from elsewhere.
const Pretrained = "pretrained"

// Introduced sets the exam of a model from elsewhere, which is first shown the world.
func (r Run) Introduced() (*Exam, error) {
	g, e, err := r.exam()
	if err == nil {
		e.introduce(g.World)
	}
	return e, err
}

func (r Run) exam() (*cag.Grammar, *Exam, error) {
	g, err := r.Setting.Build("the grammar")
	if err != nil {
		return nil, nil, err
	}
	e, err := WorldExam(g, r.Exam)
	return g, e, err
}

// Plan is a run with its exam and its training text. It serves one training.
type Plan struct {
	Exam  *Exam
	run   Run
	text  stream
	words []string // the spelling of the tokens
}

// Plan refuses a run that could not be made.
func (r Run) Plan() (*Plan, error) {
	g, e, err := r.exam()
	if err != nil {
		return nil, err
	}
	for _, t := range e.Tasks {
		if need := 1 + len(e.prompt(t.Questions[0], e.Examples)) + t.Steps; need > r.Training.Positions {
			return nil, fault.Invalidf("task %s with %d examples takes %d tokens, and the window has %d; raise --window, or lower --examples", t.Name, e.Examples, need, r.Training.Positions)
		}
	}
	words := g.Vocabulary()
	s := stream{tests: newPrompts(e), start: int32(len(words)), seed: r.Setting.Seed, window: r.Training.Positions, batch: r.Training.Batch}
	s.Corpus, err = NewCorpus(r.Corpus, g, r.Setting.Seed)
	return &Plan{e, r, s, words}, err
}

func (p *Plan) carryOut(ctx context.Context, dir string, oneCore bool) (Outcome, error) {
	r, exam, s, words := p.run, p.Exam, p.text, p.words
	o, err := ReadOutcome(dir)
	if o == nil {
		o = &Outcome{Run: r, Model: dir}
	}
	if err != nil || o.Scores != nil {
		return *o, err
	}
	checkpoint := filepath.Join(dir, "training.partial")
	losses, err := r.Training.run(ctx, s, words, dir, train.Options{Checkpoint: checkpoint, OneCore: oneCore}, func(step int) error {
		scores, err := sit(ctx, exam, dir, exam.Examples)
		if err != nil {
			return err
		}
		progress.Noticef(ctx, "step %d of %d: %s %.1f%% with %d examples", step, r.Training.Steps, scores[0].Task, 100*scores[0].Accuracy, exam.Examples)
		o.Curve = append(slices.DeleteFunc(o.Curve, func(s Stage) bool { return s.Step >= step }), Stage{step, scores})
		return o.save()
	})
	if err != nil {
		return *o, err
	}
	seen, err := r.Training.seen(ctx, s)
	if err != nil {
		return *o, err
	}
	if o.Scores, err = sit(ctx, exam, dir, 0); err != nil {
		return *o, err
	}
	exam.describe(o.Scores, s.Grammar)
	for i, score := range o.Scores {
		held := 0
		for _, q := range exam.task(score.Task).Questions {
			if seen[s.tests.node(exam.prompt(q, score.Examples))] {
				held++
			}
		}
		o.Scores[i].Seen = new(float64(held) / float64(score.Questions))
	}
	o.Losses = losses
	if err := o.save(); err != nil {
		return *o, err
	}
	return *o, os.RemoveAll(checkpoint) // another run may have removed it
}

// sit tests the saved model, so that a score is also that of the files.
func sit(ctx context.Context, e *Exam, dir string, fewest int) ([]Score, error) {
	d, err := transformer.LoadDecoder(ctx, dir, transformer.FP32)
	if err != nil {
		return nil, err
	}
	scores, err := e.Sit(ctx, lm.FromDecoder(d), fewest)
	return scores, errors.Join(err, d.Close())
}
