package classify

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"yuyi/internal/segment"
	"yuyi/internal/segment/english"
	"yuyi/internal/text"
)

// The references are from scikit-learn 1.9, after its StandardScaler or TfidfVectorizer.
const measured = `a,b,two,three,amount
1,200,0,0,3.5
2,150,0,0,4
3,400,0,1,9
4,100,1,2,5.5
5,350,0,1,11
6,300,1,1,10
7,120,1,2,9.5
8,380,1,0,15
2,390,1,1,7
`

func tableOf(t *testing.T, csv string) Table {
	table, err := Read(t.Context(), text.String("rows.csv", csv))
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func tools() Tools {
	return Tools{Segmenter: segment.New(segment.Options{English: func() (*english.Analyser, error) {
		model, err := english.Shipped()
		return english.New(model, nil), err
	}})}
}

func trained(t *testing.T, csv string, o Options) *Trained {
	t.Helper()
	m, err := Train(t.Context(), tableOf(t, csv), o, tools())
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// predicted has each row's probability, or its number.
func predicted(t *testing.T, m *Model, csv string) (values []float64) {
	predictions, err := m.Predict(t.Context(), tableOf(t, csv), tools())
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range predictions {
		if p.Number != nil {
			p.P = p.Number
		}
		values = append(values, *p.P)
	}
	return values
}

// near allows for features in float32, and for where L-BFGS stops.
func near(t *testing.T, got []float64, want ...float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-5 }) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLogisticRegressionIsScikitLearns(t *testing.T) {
	for label, want := range map[string][]float64{ // probabilities, then accuracy, macro F1 and log loss
		"two":   {0.699734, 0.599347, 0.591075, 0.602447, 0.61064, 0.709569, 0.819623, 0.822663, 0.674785, 0.777778, 0.775, 0.522808},
		"three": {0.51917, 0.513669, 0.760351, 0.527293, 0.633745, 0.479701, 0.689047, 0.638308, 0.752577, 0.888889, 0.896296, 0.607033},
	} {
		m := trained(t, measured, Options{Method: Logistic, Label: label, Columns: []string{"a", "b"}})
		near(t, append(predicted(t, m.Model, measured), *m.Scores[0].Accuracy, *m.Scores[0].MacroF1, m.Losses[len(m.Losses)-1].Training), want...)
	}
	m := trained(t, "text,label\nA good film,1\ngood and funny,1\na bad film,0\ndull and bad bad,0\nfunny film,1\n",
		Options{Method: Logistic, Label: "label", Features: Features{Kind: TFIDF}})
	near(t, predicted(t, m.Model, "text\na good story\nbad and dull\n"), 0.648398, 0.520908)
}

func TestLinearRegressionIsScikitLearns(t *testing.T) {
	o := Options{Method: Linear, Number: true, Label: "amount", Columns: []string{"a", "b"}}
	m := trained(t, measured, o)
	weights, s := m.Weights(10), m.Scores[0]
	near(t, []float64{weights[0].Weight, weights[1].Weight, weights[2].Weight, *s.RMSE, *s.MAE, *s.R2, *m.Scores[1].R2},
		1.223011, 0.015001, -0.869543, 0.423657, 0.315109, 0.985051, 0)
	o.L2 = 2
	near(t, predicted(t, trained(t, measured, o).Model, measured), 4.198969, 4.579282, 8.736094, 5.969326, 10.126137, 10.506451, 9.250283, 13.532977, 7.60048)
}

// The references are of Perceptron(shuffle=False, max_iter=3, tol=None).
func TestPerceptronIsScikitLearns(t *testing.T) {
	for label, want := range map[string][]float64{
		"two":   {0.338358, -0.823353, 1},
		"three": {1.305094, -2.078483, 0.531705, 0.344659, 1.512672, -1.158439, 0, -1, -1},
	} {
		m, table := trained(t, measured, Options{Method: Perceptron, Label: label, Columns: []string{"a", "b"}}), tableOf(t, measured)
		f, l := &fit{Model: m.Model}, newLayer(2, m.outputs())
		f.x, _ = m.features(t.Context(), table, Tools{}, 0)
		f.y, _ = m.targets(t.Context(), table)
		for range 3 {
			f.perceptronEpoch(l, []int{0, 1, 2, 3, 4, 5, 6, 7, 8})
		}
		near(t, l.Weights, want...)
	}
}

func TestOnlyTheMLPLearnsXOR(t *testing.T) {
	const gates = "a,b,and,xor\n0,0,0,0\n0,1,0,1\n1,0,0,1\n1,1,1,0\n"
	for seed := range uint64(5) {
		accuracy := func(method, gate string) float64 {
			return *trained(t, gates, Options{Method: method, Label: gate, Columns: []string{"a", "b"}, HoldOut: 0.2, Seed: seed}).Scores[0].Accuracy
		}
		if got := []float64{accuracy(MLP, "xor"), accuracy(Perceptron, "and"), accuracy(Perceptron, "xor"), accuracy(Logistic, "xor")}; got[0] < 1 || got[1] < 1 || got[2] > 0.75 || got[3] > 0.75 {
			t.Errorf("with seed %d the accuracies are %v", seed, got)
		}
	}
}

func TestMLPFitsACurveAndThreeClasses(t *testing.T) {
	r, csv := rand.New(rand.NewPCG(1, 0)), "x,square,ring\n"
	for range 200 {
		x := 6*r.Float64() - 3
		csv += fmt.Sprintf("%v,%v,%v\n", x, 1000+50*x*x, int(math.Abs(x)))
	}
	curve := trained(t, csv, Options{Method: MLP, Label: "square", Number: true, Columns: []string{"x"}, HoldOut: 0.2})
	rings := trained(t, csv, Options{Method: MLP, Label: "ring", Columns: []string{"x"}, HoldOut: 0.2})
	if *curve.Scores[0].R2 < 0.99 || *rings.Scores[0].Accuracy < 0.9 || curve.Scores[0].Rows != 40 {
		t.Errorf("R² is %v and accuracy %v", *curve.Scores[0].R2, *rings.Scores[0].Accuracy)
	}
	path := filepath.Join(t.TempDir(), "model")
	if err := curve.Write(path); err != nil {
		t.Fatal(err)
	}
	if loaded, err := Load(path); err != nil || !slices.Equal(predicted(t, loaded, csv), predicted(t, curve.Model, csv)) {
		t.Errorf("the stored model differs, or %v", err)
	}
}

// Each row has a word of its own, so the vocabulary tells which rows were learnt.
func TestHeldOutRowsLeaveNoTrace(t *testing.T) {
	rows := []string{"text,size,label"}
	for i := range 20 {
		rows = append(rows, fmt.Sprintf("word%c common,%d,%d", 'a'+i, i*i, i%2))
	}
	for _, method := range []string{Perceptron, Logistic, MLP} {
		o := Options{Method: method, Label: "label", Features: Features{Kind: TFIDF}, HoldOut: 0.3, Epochs: 20, Seed: 3}
		first, changed, heldOut := trained(t, strings.Join(rows, "\n"), o), slices.Clone(rows), 0
		for i := range 20 {
			if !slices.Contains(first.Columns[0].Words, fmt.Sprintf("word%c", 'a'+i)) {
				changed[i+1], heldOut = fmt.Sprintf("common other words,-999,%d", i%2), heldOut+1
			}
		}
		second := trained(t, strings.Join(changed, "\n"), o)
		if heldOut != 6 || !reflect.DeepEqual(first.Columns, second.Columns) || !reflect.DeepEqual(first.Layers, second.Layers) {
			t.Errorf("%s: changing %d held-out rows changed the model", method, heldOut)
		}
	}
}

func TestRegressionIsTheSameOnAnyCores(t *testing.T) {
	csv, random := "text,label\n", rand.New(rand.NewPCG(1, 2))
	for range 600 {
		class := random.IntN(3)
		csv += fmt.Sprintf("w%d w%d w%d,c%d\n", random.IntN(300), random.IntN(20), class+random.IntN(3), class)
	}
	on := func(cores int) *Trained {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		return trained(t, csv, Options{Method: Logistic, Label: "label", HoldOut: 0.2, Features: Features{Kind: TFIDF}})
	}
	if one, five := on(1), on(5); !slices.Equal(one.Layers[0].Weights, five.Layers[0].Weights) || !reflect.DeepEqual(one.Losses, five.Losses) {
		t.Error("the weights or the losses differ")
	}
}
