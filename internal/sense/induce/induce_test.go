package induce

import (
	"context"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"yuyi/internal/cluster"
	"yuyi/internal/text"
	"yuyi/internal/transformer"
	"yuyi/internal/vector"
)

// planted makes uses whose vectors lie near the axis of their group, and whose substitute is their group's.
func planted(groups []int, substitute func(group int) int) (cluster.Distances, []profile) {
	random := rand.New(rand.NewPCG(1, 2))
	var points [][]float32
	var profiles []profile
	for _, g := range groups {
		point := make([]float32, 16)
		for i := range point {
			point[i] = random.Float32() / 20
		}
		point[g] = 1
		points, profiles = append(points, vector.Normalise(point)), append(profiles, profile{{ID: substitute(g), Score: 1}})
	}
	d, _ := cluster.CosineDistances(context.Background(), points)
	return d, profiles
}

func TestSubstitutesDecideWhichGroupsAreSenses(t *testing.T) {
	groups := []int{0, 1, 2, 0, 1, 2, 0, 1, 2}
	for _, c := range []struct {
		substitutes []int
		options     Options
		want        [][]int
	}{
		{[]int{0, 1, 2}, Options{}, [][]int{{0, 3, 6}, {1, 4, 7}, {2, 5, 8}}},
		{[]int{0, 1, 0}, Options{}, [][]int{{0, 3, 6, 2, 5, 8}, {1, 4, 7}}},
		{[]int{0, 0, 0}, Options{}, [][]int{{0, 3, 6, 1, 4, 7, 2, 5, 8}}},
		{[]int{0, 0, 0}, Options{Clusters: 3}, [][]int{{0, 3, 6}, {1, 4, 7}, {2, 5, 8}}},
		{[]int{0, 1, 2}, Options{MinSize: 4}, [][]int{{0, 1, 2, 3, 4, 5, 6, 7, 8}}},
	} {
		d, profiles := planted(groups, func(g int) int { return c.substitutes[g] })
		if got := partition(d, profiles, 0.8, c.options); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%v, %v: got %v", c.substitutes, c.options, got)
		}
	}
}

func TestEachUseIsInOneOfTheClustersAskedFor(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		groups := rapid.SliceOfN(rapid.IntRange(0, 15), 1, 40).Draw(t, "groups")
		wanted := rapid.IntRange(0, len(groups)).Draw(t, "clusters")
		d, profiles := planted(groups, func(g int) int { return g / 2 })
		clusters := partition(d, profiles, 0.8, Options{Clusters: wanted})
		all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(clusters...))))
		if len(all) != len(groups) || len(slices.Concat(clusters...)) != len(groups) || wanted > 0 && len(clusters) != wanted {
			t.Fatalf("got %v", clusters)
		}
	})
}

func TestResultIsTheSameOnAnyNumberOfCores(t *testing.T) {
	encoder, err := transformer.Load(t.Context(), "../../transformer/testdata/bert-masked", transformer.FP32)
	if err != nil {
		t.Fatal(err)
	}
	defer encoder.Close()
	in, err := New(encoder, text.Chinese)
	if err != nil {
		t.Fatal(err)
	}
	random, characters := rand.New(rand.NewPCG(1, 2)), strings.Split("打茶喝今天我他有個了的", "")
	uses := make([]Use, 300)
	for i := range uses {
		random.Shuffle(len(characters), reflect.Swapper(characters))
		left := strings.Join(characters[:i%6], "")
		uses[i] = Use{left + "電話" + strings.Join(characters[6:], ""), text.Span{Start: len(left), End: len(left + "電話")}}
	}
	run := func(cores int) (*Senses, [][]string) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(cores))
		s, err := in.Induce(t.Context(), "電話", uses, Options{Clusters: 3})
		if err != nil {
			t.Fatal(err)
		}
		substitutes, err := s.Substitutes(t.Context(), 5, slices.Values([]string{"電話", "今天", "喝茶", "天天", "茶", "買票", "今天"}))
		if err != nil {
			t.Fatal(err)
		}
		return s, substitutes
	}
	a, substitutes := run(1)
	if b, again := run(3); !reflect.DeepEqual(a.Distances, b.Distances) || !reflect.DeepEqual(a.Clusters, b.Clusters) || !reflect.DeepEqual(substitutes, again) {
		t.Error("the result depends on the number of cores")
	}
	if got := slices.Sorted(slices.Values(substitutes[0])); !slices.Equal(got, []string{"今天", "喝茶"}) {
		t.Errorf("the substitutes are %v; want the lexicon's other words of two known characters", got)
	}
}

func TestAFormIsDiscounted(t *testing.T) {
	var vectors [][]float32
	var forms []string
	for i := range 40 {
		v := make([]float32, 4)
		v[i%2], v[2+i/20] = 1, 1.5 // a sense, and a form that outweighs it
		vectors, forms = append(vectors, vector.Normalise(v)), append(forms, []string{"bank", "banks"}[i/20])
	}
	discountForms(vectors, forms)
	if sense, form := vector.Dot(vectors[0], vectors[20]), vector.Dot(vectors[0], vectors[1]); sense <= form {
		t.Errorf("the cosine is %g for one sense, and %g for one form", sense, form)
	}
}

// The references are from the task's own scorer, cluster-comparison-tools.
func TestScoresEqualTheOfficialScorers(t *testing.T) {
	read := func(lines string) Key {
		key, err := ReadKey(text.String("key", lines))
		if err != nil {
			t.Fatal(err)
		}
		return key
	}
	gold := read("w a x/4\nw b x/4 y/2\nw c y/5\nw d y/3 z/4\nw e z/1\nw f x/2\nw g x/3\n")
	got := gold.Score(read("w a 1/1 2/0.3\nw b 1\nw c 2/2 1/1.5\nw d 2/1 !! a comment\nw e 2/1\nw f 1/1\nw extra 3/1\n"))
	for i, want := range []float64{0.4507936507936508, 0.6571428571428571, 0.5347523536635285, 0.4850318555886683} {
		if have := []float64{got.Precision, got.Recall, got.BCubed, got.NMI}[i]; !(math.Abs(have-want) < 1e-12) {
			t.Errorf("score %d is %v, want %v", i, have, want)
		}
	}
}
