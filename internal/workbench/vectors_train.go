package workbench

import (
	"context"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"time"

	"yuyi/internal/embed"
	"yuyi/internal/fault"
	"yuyi/internal/ops"
)

// VectorsTrainRequest is the request of VectorsTrain. It holds the options that
// several methods share, and embeds those of each family of methods.
type VectorsTrainRequest struct {
	NewModel
	Method       string  `json:"method" default:"sgns" serve:"text" doc:"how the vectors are made: one of the methods above"`
	Dim          int     `json:"dim" minimum:"0" maximum:"1e5" doc:"dimensions of a vector (default: the method's)"`
	Window       int     `json:"window" minimum:"0" maximum:"1e4" doc:"words on each side that are a word's context (default: the method's)"`
	Epochs       int     `json:"epochs" minimum:"0" maximum:"1e6" doc:"passes over the data (default: the method's)"`
	Seed         uint64  `json:"seed" default:"1" doc:"the seed of all that is drawn by chance"`
	LearningRate float64 "json:\"learning_rate\" minimum:\"0\" maximum:\"1e3\" doc:\"the first `RATE` of learning (default: the method's)\""
	Negatives    int     `json:"negatives" minimum:"0" maximum:"1e4" doc:"wrong answers that are drawn for each right one (default: the method's)"`
	TrainingText
	GraphOptions
	Word2VecOptions
	CountOptions
	DerivedOptions
	ModelOptions
}

// vectorMethod is one way to make a space.
type vectorMethod struct {
	name, summary string
	// options are the JSON names of the fields that it uses; optionsOf lists a group's. Any other is refused.
	options []string
	// train writes the defaults that it chooses into the request, so that they are recorded.
	// To the space's Made it adds only what the options do not say, such as the corpus's digest.
	train func(*Workbench, context.Context, *VectorsTrainRequest) (*embed.Space, error)
}

func vectorMethods() []vectorMethod {
	return slices.Concat[[]vectorMethod](
		// Each family of methods is a line here.
		countMethods(),
		word2vecMethods(),
		entityMethods(),
		derivedMethods(),
	)
}

// optionsOf lists the fields of a group of options, and then more.
func optionsOf[Group any](more ...string) (names []string) {
	for _, f := range ops.Fields(new(Group)) {
		names = append(names, f.Name)
	}
	return append(names, more...)
}

// SpaceInfo describes a stored space.
type SpaceInfo struct {
	Name  string `json:"name"`
	Items int    `json:"items"`
	embed.Info
	Seconds float64 `json:"seconds,omitempty" doc:"that making it took"`
}

// VectorsTrain makes a space and stores it. It is a function, since its help comes from the methods.
func VectorsTrain() Op[VectorsTrainRequest, SpaceInfo] {
	lines := []string{"The methods are"}
	for _, m := range vectorMethods() {
		lines = append(lines, fmt.Sprintf("  %-13s %s", m.name, m.summary))
	}
	return Op[VectorsTrainRequest, SpaceInfo]{
		Name: "vectors train", Summary: "Make vectors for words, senses, texts or entities", Access: ops.Write, Run: (*Workbench).trainVectors,
		Help: strings.Join(lines, "\n") + "\nAn option that the method does not use is refused. With --threads 1, one seed gives the same bytes.",
	}
}

func (w *Workbench) trainVectors(ctx context.Context, r VectorsTrainRequest) (SpaceInfo, error) {
	method, err := r.method()
	if err != nil {
		return SpaceInfo{}, err
	}
	return w.makeSpace(ctx, r.NewModel, func() (*embed.Space, error) {
		space, err := method.train(w, ctx, &r)
		if err != nil {
			return nil, err
		}
		space.Method = method.name
		for _, f := range ops.Fields(&r) {
			if slices.Contains(method.options, f.Name) {
				recordOption(&space.Info, f)
			}
		}
		return space, nil
	})
}

// method finds the request's method, and refuses the options of others.
func (r *VectorsTrainRequest) method() (vectorMethod, error) {
	methods := vectorMethods()
	using := func(option string) (names []string) {
		for _, m := range methods {
			if option == "method" || slices.Contains(m.options, option) {
				names = append(names, m.name)
			}
		}
		return names
	}
	r.Method = strings.ToLower(r.Method)
	i := slices.Index(using("method"), r.Method)
	if i < 0 {
		return vectorMethod{}, fault.Invalidf("--method is %q; it must be one of %s", r.Method, strings.Join(using("method"), ", "))
	}
	used, defaults := optionsOf[NewModel](append(methods[i].options, "method")...), ops.Fields(new(ops.Defaults[VectorsTrainRequest]()))
	for n, f := range ops.Fields(r) {
		if !slices.Contains(used, f.Name) && !f.Value.IsZero() && !reflect.DeepEqual(f.Value.Interface(), defaults[n].Value.Interface()) {
			return vectorMethod{}, fault.Invalidf("--method %s does not use %s, which is for %s; leave it out", r.Method, f.Label(), strings.Join(using(f.Name), ", "))
		}
	}
	return methods[i], nil
}

// recordOption notes an option among what made a space, unless the method has. A file is noted by its name.
func recordOption(info *embed.Info, f ops.Field) {
	if _, noted := info.Made[f.Name]; noted || f.Value.IsZero() && f.Tag.Get("default") == "" || f.Value.Kind() == reflect.Func {
		return
	}
	value := f.Value.Interface()
	if f.IsSource() {
		var names []string
		for _, file := range f.Sources() {
			names = append(names, file.Name)
		}
		value = names
	}
	info.Note(f.Name, value)
}

// makeSpace stores what build returns, if the name is free.
func (w *Workbench) makeSpace(ctx context.Context, m NewModel, build func() (*embed.Space, error)) (SpaceInfo, error) {
	if err := w.checkNewModel(m, vectorsKind); err != nil {
		return SpaceInfo{}, err
	}
	start := time.Now()
	space, err := build()
	if err != nil {
		return SpaceInfo{}, err
	}
	space.Note("yuyi", version)
	if err := w.storeModel(ctx, m, vectorsKind, space.Method, space.Write); err != nil {
		return SpaceInfo{}, err
	}
	_ = os.RemoveAll(w.indexDir(m.Name)) // of the space that it replaces
	s, err := w.openSpace(ctx, SpaceOptions{Name: m.Name})
	if err == nil && s.WorthAnIndex() {
		s.index(ctx) // now, so that no search has to wait
	}
	return SpaceInfo{strings.ToLower(m.Name), len(space.Items), space.Info, time.Since(start).Round(time.Millisecond).Seconds()}, err
}

// space opens a stored space.
func (w *Workbench) space(name string) (*embed.Stored, error) {
	return openModel(w, name, vectorsKind, embed.Open)
}
