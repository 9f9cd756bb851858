package workbench

import (
	"context"

	"yuyi/internal/assist/rosetta"
	"yuyi/internal/chat"
	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/segment/english"
	"yuyi/internal/text"
)

// SolverOptions set the ways of solving a puzzle. Requests embed them.
type SolverOptions struct {
	Seed     uint64 "json:\"seed\" default:\"1\" doc:\"`N` chooses the symbolic searches' starts and the model's proposals\""
	Searches int    "json:\"searches\" default:\"8\" minimum:\"1\" maximum:\"64\" doc:\"the symbolic solver keeps the best of `N` searches\""
	LLMOptions
	Depth           int "json:\"depth\" default:\"4\" minimum:\"0\" maximum:\"20\" doc:\"the tree search has at most `N` rounds\""
	Beam            int "json:\"beam\" default:\"2\" minimum:\"1\" maximum:\"10\" doc:\"it keeps the best `N` hypotheses after each\""
	Branches        int "json:\"branches\" default:\"3\" minimum:\"1\" maximum:\"10\" doc:\"it asks for `N` proposals to extend each of them\""
	ReasoningTokens int "json:\"reasoning_tokens\" serve:\"no\" default:\"512\" minimum:\"1\" doc:\"a chain of thought has at most `N` tokens\""
	AnswerTokens    int "json:\"answer_tokens\" serve:\"no\" minimum:\"0\" doc:\"allow an answer or a proposal `N` tokens; a reasoning model needs thousands (default 64 and 320)\""
}

// The methods.
const (
	symbolicMethod = "symbolic"
	treeMethod     = "tree"
	directMethod   = "direct"
	thoughtMethod  = "chain-of-thought"
)

// SolveRequest is the request of Solve.
type SolveRequest struct {
	File   text.Source `json:"file" arg:"FILE" required:"true" doc:"the puzzle: lines of pairs, a table, or PuzzLing's JSON"`
	Method string      "json:\"method\" enum:\"symbolic,tree,direct,chain-of-thought\" doc:\"the `METHOD` (default symbolic, or tree with --llm)\""
	SolverOptions
}

// Solution is the result of Solve.
type Solution struct {
	Language string               `json:"language"`
	Method   string               `json:"method"`
	Answers  []PuzzleAnswer       `json:"answers"`
	Grammar  *rosetta.Description `json:"grammar,omitempty" doc:"of the methods symbolic and tree"`
	Steps    []rosetta.Step       `json:"steps,omitempty" doc:"of the method tree"`
	LLM      *chat.Info           `json:"llm,omitempty"`
	Spent    rosetta.Spent        `json:"spent,omitzero"`
	Seed     uint64               `json:"seed"`
	Version  string               `json:"version"`
}

// PuzzleAnswer is a translation that a puzzle asks for.
type PuzzleAnswer struct {
	Direction string `json:"direction" doc:"to-english or from-english"`
	Question  string `json:"question"`
	Answer    string `json:"answer" doc:"a word that the grammar lacks is left in English, in angle brackets"`
	Right     string `json:"right,omitempty" doc:"the puzzle's own answer, if it has one"`
	Exact     *bool  `json:"exact,omitempty"`
}

// Solve solves a Rosetta-stone puzzle.
var Solve = Op[SolveRequest, Solution]{
	Name: "solve", Summary: "Solve a translation puzzle of the Linguistics Olympiad, and show the grammar", Access: ops.Read, Run: (*Workbench).solve,
	Help: `Write one pair a line, with ? for what is asked, in either direction:
  kanu mi lopa = The dog sees me.
  ? = The cat sees the dog.
A table of two columns and PuzzLing's JSON are read too. One language is English.

The method symbolic needs no model. With tree, a chat model proposes morphemes and
orders, and code keeps those that best re-derive the given pairs. Both print the lexicon
and rules that they found. The methods direct and chain-of-thought only ask the model.`,
}

func (w *Workbench) solve(ctx context.Context, r SolveRequest) (Solution, error) {
	named := r.LLM != "" && r.LLM != "none"
	switch {
	case r.Method == "" && named:
		r.Method = treeMethod
	case r.Method == symbolicMethod && named:
		return Solution{}, fault.Invalidf("the method symbolic uses no model; leave out --llm, or choose tree")
	case r.Method == "":
		r.Method = symbolicMethod
	}
	p, err := rosetta.Read(r.File)
	if err != nil {
		return Solution{}, err
	}
	if p.Questions == nil && (r.Method == directMethod || r.Method == thoughtMethod) {
		return Solution{}, fault.Invalidf("%s asks nothing; add a line with ? for one side", r.File.Name)
	}
	var model chat.Model
	if r.Method != symbolicMethod {
		if model, err = w.openLLM(ctx, r.LLMOptions); err != nil {
			return Solution{}, err
		}
	}
	task := progress.Start(ctx, "solving", int64(len(p.Questions)), progress.Items)
	defer task.Done()
	s, err := w.solvePuzzle(ctx, p, r.Method, r.SolverOptions, model, task)
	noticeUnusable(ctx, r.Method, s.Spent)
	return s, err
}

func noticeUnusable(ctx context.Context, method string, spent rosetta.Spent) {
	if spent.Unusable > 0 {
		progress.Noticef(ctx, "%s: %d of %d replies could not be used; if they were cut off, raise --answer-tokens", method, spent.Unusable, spent.Replies)
	}
}

func (w *Workbench) solvePuzzle(ctx context.Context, p rosetta.Puzzle, method string, o SolverOptions, model chat.Model, task progress.Task) (s Solution, err error) {
	s = Solution{Language: p.Language, Method: method, Answers: []PuzzleAnswer{}, Seed: o.Seed, Version: version}
	asker := &rosetta.Asker{Model: model, AnswerTokens: o.AnswerTokens, ReasoningTokens: o.ReasoningTokens, Seed: o.Seed}
	answer := func(i int) (string, error) { return asker.Translate(ctx, p, p.Questions[i], method == thoughtMethod) }
	if method == symbolicMethod || method == treeMethod {
		var g *rosetta.Grammar
		if g, s.Steps, err = w.findGrammar(ctx, p, method, o, asker); err != nil {
			return s, err
		}
		s.Grammar, answer = new(g.Describe()), func(i int) (string, error) { return g.Answer(i), ctx.Err() }
	}
	for i, q := range p.Questions {
		a := PuzzleAnswer{Direction: "from-english", Question: q.Text, Right: q.Right}
		if a.Answer, err = answer(i); err != nil {
			return s, err
		}
		if q.ToEnglish {
			a.Direction = "to-english"
		}
		if q.Right != "" {
			a.Exact = new(rosetta.Mark(a.Answer, q.Right).Exact)
		}
		s.Answers = append(s.Answers, a)
		task.Add(1)
	}
	if s.Spent = asker.Spent; method != symbolicMethod {
		s.LLM = new(model.Info())
	}
	return s, nil
}

// findGrammar tags English with no wordnet, so that what is installed does not change an answer.
func (w *Workbench) findGrammar(ctx context.Context, p rosetta.Puzzle, method string, o SolverOptions, asker *rosetta.Asker) (*rosetta.Grammar, []rosetta.Step, error) {
	tagger, err := shared(w, "english", english.Shipped)
	if err != nil {
		return nil, nil, err
	}
	e, err := rosetta.Prepare(p, english.New(tagger, nil))
	if err != nil {
		return nil, nil, err
	}
	if method == treeMethod {
		return asker.Search(ctx, e, rosetta.Tree{Depth: o.Depth, Beam: o.Beam, Branches: o.Branches})
	}
	g, err := e.Induce(ctx, o.Searches, o.Seed)
	return g, nil, err
}
