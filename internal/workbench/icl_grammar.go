package workbench

import (
	"cmp"
	"context"
	"iter"
	"math/rand/v2"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/icl"
	"yuyi/internal/icl/cag"
	"yuyi/internal/ops"
	"yuyi/internal/text"
)

// ICLWorld chooses a made-up world, and a grammar over it. Requests embed it.
type ICLWorld struct {
	Preset  string      "json:\"preset\" enum:\"laptop,14m,21m,42m,85m\" default:\"laptop\" doc:\"take the sizes that are not given from `NAME`\""
	Objects int         "json:\"objects\" minimum:\"0\" maximum:\"100\" doc:\"the world has `N` objects (laptop 10; others 30)\""
	Zipf    float64     "json:\"zipf\" minimum:\"0\" maximum:\"3\" doc:\"the object or function of rank k is as frequent as 1/k to this `POWER`; 0 is uniform\""
	Grammar text.Source "json:\"grammar\" serve:\"text\" doc:\"the compositional grammar is that of `FILE` (default: what 'yuyi icl grammar' prints)\""
	Seed    uint64      "json:\"seed\" default:\"1\" doc:\"`N` chooses the world, and all else that is random\""
}

// ICLSetting is an ICLWorld of one number of functions.
type ICLSetting struct {
	ICLWorld
	Functions int "json:\"functions\" minimum:\"0\" maximum:\"30\" doc:\"the world has `N` functions (laptop 4; others 10)\""
}

func (o ICLWorld) preset() icl.Preset { return icl.Presets()[cmp.Or(o.Preset, "laptop")] }

// setting reads the grammar, which may be read only once.
func (o ICLWorld) setting(functions int) (s icl.Setting, _ *cag.Grammar, _ error) {
	const longest = 1 << 20
	s = icl.Setting{Objects: cmp.Or(o.Objects, o.preset().Objects), Functions: cmp.Or(functions, o.preset().Functions), Zipf: o.Zipf, Seed: o.Seed}
	if s.Objects < 2 {
		return s, nil, fault.Invalidf("--objects is 1; a world needs at least 2")
	}
	if o.Grammar.Raw != nil {
		var all strings.Builder
		for line, err := range o.Grammar.Lines() {
			if err != nil {
				return s, nil, err
			} else if all.WriteString(line.Text + "\n"); all.Len() > longest {
				return s, nil, o.Grammar.Errorf(line.Number, "a grammar may be 1 MB long; is this the right file?")
			}
		}
		s.Grammar = cmp.Or(all.String(), "\n")
	}
	g, err := s.Build(cmp.Or(o.Grammar.Name, "the grammar"))
	return s, g, err
}

// ICLGrammar gives the default grammar, as a start for one's own.
var ICLGrammar = Op[struct{}, string]{
	Name: "icl grammar", Summary: "Print the default compositional grammar", Access: ops.Read,
	Run: func(*Workbench, context.Context, struct{}) (string, error) { return icl.Compositional, nil },
}

// WorldRow is an object of a world.
type WorldRow struct {
	Object string   `json:"object"`
	Values []string `json:"values" doc:"of f1, f2 and so on"`
}

// ICLShowWorld lists a world.
var ICLShowWorld = Op[ICLSetting, []WorldRow]{
	Name: "icl world", Summary: "Show a made-up world's objects and functions", Access: ops.Read,
	Run: func(_ *Workbench, _ context.Context, r ICLSetting) (rows []WorldRow, _ error) {
		_, g, err := r.setting(r.Functions)
		for object := 0; err == nil && object < g.World.Objects; object++ {
			row := WorldRow{Object: cag.ObjectName(object)}
			for _, f := range g.World.Functions {
				row.Values = append(row.Values, cag.ObjectName(int(f[object])))
			}
			rows = append(rows, row)
		}
		return rows, err
	},
}

// ICLSampleRequest is the request of ICLSample.
type ICLSampleRequest struct {
	ICLSetting
	Corpus    string "json:\"corpus\" enum:\"compositional,no-loops,no-variables,hmm,pairs\" default:\"compositional\" doc:\"the `KIND` of corpus\""
	Documents int    "json:\"documents\" default:\"10\" minimum:\"1\" doc:\"draw `N` documents\""
	MaxTokens int    "json:\"max_tokens\" default:\"64\" minimum:\"1\" maximum:\"100000\" doc:\"cut each after `N` tokens\""
}

// SampledDocument is a made-up text. One of the HMMs has no derivation.
type SampledDocument struct {
	Text       string   `json:"text"`
	Script     string   `json:"script,omitempty" doc:"what was run to write it"`
	Derivation string   `json:"derivation,omitempty" doc:"the script, with each symbol in brackets around its expansion"`
	Rules      *int     `json:"rules,omitempty" doc:"the derivation's description length"`
	Bits       *float64 `json:"bits,omitempty" doc:"minus the logarithm of its probability"`
}

// ICLSample draws from a corpus of the laboratory.
var ICLSample = Op[ICLSampleRequest, iter.Seq2[SampledDocument, error]]{
	Name: "icl sample", Summary: "Draw documents from a grammar, with their derivations", Access: ops.Read, Run: (*Workbench).iclSample,
}

func (*Workbench) iclSample(ctx context.Context, r ICLSampleRequest) (iter.Seq2[SampledDocument, error], error) {
	_, g, err := r.setting(r.Functions)
	if err != nil {
		return nil, err
	}
	corpus, err := icl.NewCorpus(r.Corpus, g, r.Seed)
	return func(yield func(SampledDocument, error) bool) {
		random, words := rand.New(rand.NewPCG(r.Seed, 0)), g.Vocabulary()
		for range r.Documents {
			d, err := corpus.Draw(nil, r.MaxTokens, random)
			row := SampledDocument{Text: icl.Spell(words, d.Tokens)}
			if d.Script != nil {
				row.Script, row.Derivation = corpus.Grammar.Format(d.Script, false), corpus.Grammar.Format(d.Script, true)
				row.Rules, row.Bits = &d.Cost.Rules, &d.Cost.Bits
			}
			if err = cmp.Or(err, context.Cause(ctx)); !yield(row, err) || err != nil {
				return
			}
		}
	}, err
}

// ICLComplexityRequest is the request of ICLComplexity.
type ICLComplexityRequest struct {
	Scripts []string `json:"scripts" arg:"SCRIPT" serve:"text" doc:"scripts such as 'for x { x f(x) , }' (default: those of the tasks)"`
	ICLSetting
	Corpus   string "json:\"corpus\" enum:\"compositional,no-loops,no-variables,pairs\" default:\"compositional\" doc:\"take the grammar of this `KIND` of corpus\""
	Examples int    "json:\"examples\" minimum:\"0\" maximum:\"50\" doc:\"the prompt has `N` examples before its query (laptop 6; others 10)\""
}

// ScriptComplexity has no numbers if the grammar cannot derive the script.
type ScriptComplexity struct {
	Task      string   `json:"task"`
	Length    *int     `json:"description_length" doc:"the rules of the cheapest derivation of one example"`
	Bits      *float64 `json:"bits" doc:"minus the logarithm of that derivation's probability"`
	Iteration *int     `json:"iteration_complexity" doc:"the further rules that repeat it for each example and the query"`
	Bound     *int     `json:"bound" doc:"their sum, which bounds the errors over the prompt up to a constant"`
	Script    string   `json:"script"`
}

// ICLComplexity gives the terms of Hahn and Goyal's theorem.
var ICLComplexity = Op[ICLComplexityRequest, []ScriptComplexity]{
	Name: "icl complexity", Summary: "Compute description lengths, iteration complexities and the theorem's bound", Access: ops.Read, Run: (*Workbench).iclComplexity,
	Help: `A script that is one for or some is taken as a relation, whose block writes one example.
Of any other script, only the length of its cheapest derivation is given.`,
}

func (*Workbench) iclComplexity(_ context.Context, r ICLComplexityRequest) (rows []ScriptComplexity, _ error) {
	_, g, err := r.setting(r.Functions)
	if err != nil {
		return nil, err
	}
	corpus, err := icl.NewCorpus(r.Corpus, g, r.Seed)
	if err != nil {
		return nil, err
	}
	for _, script := range r.Scripts {
		rows = append(rows, ScriptComplexity{Script: script})
	}
	for i := 0; i < len(icl.Recipes()) && r.Scripts == nil; i++ {
		rows = append(rows, ScriptComplexity{Task: icl.Recipes()[i].Name, Script: icl.Recipes()[i].Script})
	}
	for i := range rows {
		row := &rows[i]
		script, err := g.ParseScript("the script", row.Script)
		if err != nil {
			return nil, err
		}
		if c, ok := corpus.Grammar.Complexity(script, cmp.Or(r.Examples, r.preset().Examples)+1); ok {
			row.Length, row.Bits, row.Iteration, row.Bound = &c.Length.Rules, &c.Length.Bits, &c.Iteration, new(c.Bound())
		} else if cost, ok := corpus.Grammar.Length(script); ok {
			row.Length, row.Bits = &cost.Rules, &cost.Bits
		}
	}
	return rows, nil
}
