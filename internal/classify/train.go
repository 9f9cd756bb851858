package classify

import (
	"cmp"
	"context"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
	"gonum.org/v1/gonum/floats"

	"yuyi/internal/fault"
	"yuyi/internal/parallel"
	"yuyi/internal/progress"
	"yuyi/internal/train"
	"yuyi/internal/vector/sparse"
)

// Options say what is learnt, and how. A number that is 0 has its method's default, except HoldOut.
type Options struct {
	Method   string
	Label    string
	Columns  []string // the inputs; none means all but the label, "id" and those with no name
	Number   bool     // the label is a quantity, and no class
	Features Features
	HoldOut  float64 // the share of the rows that is not learnt from
	L2       float64 // scikit-learn's 1/C, or its Ridge's alpha
	Hidden   int
	Rate     float64
	Epochs   int
	Seed     uint64
}

// Texts lists the cells of the inputs that are texts.
func (o Options) Texts(t Table) (texts []string, err error) {
	columns, err := o.inputs(t)
	for _, c := range columns {
		if c.Text {
			texts = append(texts, t.cells(c.Name)...)
		}
	}
	return texts, err
}

// inputs chooses the columns to learn from, and tells texts from numbers.
func (o Options) inputs(t Table) (columns []Column, err error) {
	for _, name := range t.Columns {
		isLabel, named := strings.EqualFold(name, o.Label), indexOf(o.Columns, name) >= 0
		if isLabel && named {
			return nil, fault.Invalidf("%s is the label, so it cannot be an input; take it out of --columns", name)
		} else if named || o.Columns == nil && !isLabel && name != "" && !strings.EqualFold(name, "id") {
			columns = append(columns, Column{Name: name, Text: isText(t.numerals(name))})
		}
	}
	if columns == nil {
		return nil, fault.Invalidf("%s has no column to learn %s from; add one of texts or numbers", t.Source.Name, o.Label)
	}
	return columns, nil
}

// Loss is the mean over the rows after an epoch, or after an iteration of L-BFGS.
type Loss struct {
	Training float64  `json:"training"`
	HeldOut  *float64 `json:"held_out,omitempty"`
}

// Trained is a model, and how it came to be.
type Trained struct {
	*Model
	Report
	LossName string
	Losses   []Loss
}

// fit is a run of training. The first n rows are learnt from, and the others only watched.
type fit struct {
	*Model
	o      Options
	x      *sparse.Matrix
	y      []float64 // a class's index, or a number
	n      int
	unit   float64 // a number is learnt as so many of these from the baseline
	random *rand.Rand
	losses []Loss
}

// Train fits a model to a table that has the label and the columns. The held-out rows choose nothing.
func Train(ctx context.Context, t Table, o Options, tools Tools) (*Trained, error) {
	f := &fit{Model: &Model{Method: o.Method, Label: o.Label, Features: o.Features}, o: o, random: rand.New(rand.NewPCG(o.Seed, 0))}
	f.Made = map[string]any{"table": t.Source.Name, "digest": train.Digest(t.Columns, t.Rows)[:12], "hold_out": o.HoldOut, "seed": o.Seed}
	if err := f.prepare(ctx, t, tools); err != nil {
		return nil, err
	}
	learn, lossName := f.regression, "log loss"
	if o.Number {
		lossName = "mean squared error"
	}
	switch o.Method {
	case Perceptron:
		learn, lossName = f.perceptron, "share of mistakes"
	case MLP:
		learn = f.mlp
	}
	if err := learn(ctx); err != nil {
		return nil, err
	}
	report := f.report("training", f.x, f.y, 0, f.n)
	if f.n < len(f.y) {
		training := report.Scores[0]
		report = f.report("held-out", f.x, f.y, f.n, len(f.y))
		report.Scores = append(report.Scores, training)
	}
	return &Trained{f.Model, report, lossName, f.losses}, nil
}

// prepare turns a table into features and targets.
func (f *fit) prepare(ctx context.Context, t Table, tools Tools) (err error) {
	if f.Columns, err = f.o.inputs(t); err != nil {
		return err
	}
	for _, c := range f.Columns {
		if cells := t.cells(c.Name); c.Text && haveUnits(cells) {
			progress.Noticef(ctx, "%s is read as text, since a cell such as %q is no number; if it is a quantity, take the units out", c.Name, slices.Max(cells))
		}
	}
	if t, err = t.labelled(ctx, f.Label); err != nil {
		return err
	}
	if !f.o.Number {
		if f.Classes, err = classesOf(ctx, t, f.Label); err != nil {
			return err
		}
	}
	t.Rows, f.n = f.split(ctx, t)
	if f.y, err = f.targets(ctx, t); err != nil {
		return err
	}
	f.setBaseline()
	if f.x, err = f.features(ctx, t, tools, f.n); err == nil && f.x.Width == 0 {
		return fault.Invalidf("the training rows of %s have no words that are common enough; give a lower --min-count", t.Source.Name)
	}
	return err
}

func classesOf(ctx context.Context, t Table, label string) ([]string, error) {
	classes, folded := slices.Compact(slices.Sorted(slices.Values(t.cells(label)))), map[any]string{}
	for _, class := range classes {
		var key any = strings.TrimSuffix(strings.ToLower(norm.NFKC.String(class)), ".")
		if x, ok := number(class); ok {
			key = x
		}
		if other, ok := folded[key]; ok {
			progress.Noticef(ctx, "%s: %q and %q are two classes; if they are one, spell them alike", t.Source.Name, other, class)
		}
		folded[key] = class
	}
	switch {
	case len(classes) < 2:
		return nil, fault.Invalidf("every row of %s has the %s %q; give examples of two classes or more", t.Source.Name, label, classes[0])
	case len(classes) > 20 && 2*len(classes) > len(t.Rows):
		return nil, fault.Invalidf("%s has %d values in %d rows, so they are hardly classes; name another --label, or for a quantity give --method linear",
			label, len(classes), len(t.Rows))
	}
	return classes, nil
}

// split puts the n training rows first. It holds out the same share of each class, but never all of one.
func (f *fit) split(ctx context.Context, t Table) (rows []Row, n int) {
	groups := map[string][]Row{}
	for i, class := range t.cells(f.Label) {
		if f.o.Number {
			class = ""
		}
		groups[class] = append(groups[class], t.Rows[i])
	}
	var heldOut []Row
	for _, class := range slices.Sorted(maps.Keys(groups)) {
		group := groups[class]
		f.random.Shuffle(len(group), func(i, j int) { group[i], group[j] = group[j], group[i] })
		held := min(int(f.o.HoldOut*float64(len(group))+1e-9), len(group)-1)
		rows, heldOut = append(rows, group[held:]...), append(heldOut, group[:held]...)
	}
	if heldOut == nil && f.o.HoldOut > 0 {
		progress.Noticef(ctx, "%d rows are too few to hold any out, so the score is of the rows that were learnt", len(rows))
	}
	if repeated := f.repeated(t, rows, heldOut); repeated > 0 && slices.ContainsFunc(f.Columns, func(c Column) bool { return c.Text }) {
		progress.Noticef(ctx, "%d of the %d held-out rows repeat a training row's input, which may flatter the score", repeated, len(heldOut))
	}
	return append(rows, heldOut...), len(rows)
}

func (f *fit) repeated(t Table, training, heldOut []Row) (n int) {
	inputs := make([]string, len(training)+len(heldOut))
	t.Rows = slices.Concat(training, heldOut)
	for _, c := range f.Columns {
		for i, cell := range t.cells(c.Name) {
			inputs[i] += cell + "\x00"
		}
	}
	slices.Sort(inputs[:len(training)])
	for _, input := range inputs[len(training):] {
		if _, ok := slices.BinarySearch(inputs[:len(training)], input); ok {
			n++
		}
	}
	return n
}

// unknown is the target of a class that a model has never met.
const unknown = -1

func (m *Model) targets(ctx context.Context, t Table) (y []float64, err error) {
	if m.Classes == nil {
		if y, err = t.numbers(m.Label); err == nil && slices.ContainsFunc(y, math.IsNaN) {
			err = t.Source.Errorf(t.Rows[slices.IndexFunc(y, math.IsNaN)].Line, "%s is no number; give one, or leave the cell empty", m.Label)
		}
		return y, err
	}
	told := false
	for i, label := range t.cells(m.Label) {
		class, ok := slices.BinarySearch(m.Classes, label)
		if !ok && !told {
			progress.Noticef(ctx, "%s:%d: the model has no class %q; rows of classes that it lacks count as wrong", t.Source.Name, t.Rows[i].Line, label)
		}
		if !ok {
			class, told = unknown, true
		}
		y = append(y, float64(class))
	}
	return y, nil
}

func (f *fit) setBaseline() {
	if f.o.Number {
		f.Baseline, f.unit = scale(f.y[:f.n])
		return
	}
	sizes := make([]float64, len(f.Classes))
	for _, class := range f.y[:f.n] {
		sizes[int(class)]++
	}
	f.Baseline = float64(floats.MaxIdx(sizes))
}

// standard is a row's number as it is learnt.
func (f *fit) standard(row int) float64 { return (f.y[row] - f.Baseline) / f.unit }

// record makes layers the model's, in the label's own units, and notes their loss.
func (f *fit) record(layers ...Layer) {
	if last := &layers[len(layers)-1]; f.o.Number {
		last.Weights = floats.ScaleTo(make([]float64, len(last.Weights)), f.unit, last.Weights)
		last.biases()[0] += f.Baseline
	}
	f.Layers = layers
	loss := Loss{Training: f.meanLoss(0, f.n)}
	if f.n < len(f.y) {
		loss.HeldOut = new(f.meanLoss(f.n, len(f.y)))
	}
	f.losses = append(f.losses, loss)
}

func (f *fit) meanLoss(from, to int) float64 {
	return sumOver(from, to, func(row int) float64 {
		switch outputs, y := forward(f.Layers, f.x, row), f.y[row]; {
		case f.o.Number:
			return (outputs[0] - y) * (outputs[0] - y)
		case f.Method != Perceptron:
			return floats.LogSumExp(scores(outputs)) - scores(outputs)[int(y)]
		case f.decide(outputs) != y:
			return 1
		}
		return 0
	}) / float64(to-from)
}

// sumOver works on all cores, and adds in the same order on any number of them.
func sumOver(from, to int, term func(i int) float64) float64 {
	const run = 128
	sums := make([]float64, (to-from+run-1)/run)
	_ = parallel.Each(context.Background(), len(sums), func(_ context.Context, _, part int) error { // which cannot fail
		sum := 0.0
		for i := from + part*run; i < min(from+(part+1)*run, to); i++ {
			sum += term(i)
		}
		sums[part] = sum
		return nil
	})
	return floats.Sum(sums)
}

// epochs is the most that a method takes, which it notes.
func (f *fit) epochs(usual int) int {
	f.Made["epochs"] = cmp.Or(f.o.Epochs, usual)
	return cmp.Or(f.o.Epochs, usual)
}
