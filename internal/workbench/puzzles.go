package workbench

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	"yuyi/internal/assist/rosetta"
	"yuyi/internal/chat"
	"yuyi/internal/draw"
	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/text"
)

// EvalPuzzlesRequest is the request of EvalPuzzles.
type EvalPuzzlesRequest struct {
	Files     []text.Source `json:"files" arg:"FILE" required:"true" doc:"PuzzLing's folder, or puzzles with their answers"`
	Methods   []string      "json:\"method\" serve:\"text\" doc:\"compare these `METHODS`, separated by commas (default all four if a chat model is named, else symbolic)\""
	Languages []string      "json:\"language\" serve:\"text\" doc:\"take only the puzzles in these `LANGUAGES`, separated by commas\""
	Sample    int           "json:\"sample\" minimum:\"0\" doc:\"ask a random `N` questions of each puzzle (default all)\""
	SolverOptions
	ProbeItems
}

// PuzzleScores is the result of EvalPuzzles.
type PuzzleScores struct {
	Scores  []PuzzleScore            `json:"scores"`
	Spent   map[string]rosetta.Spent `json:"spent,omitempty" doc:"by method"`
	LLM     *chat.Info               `json:"llm,omitempty"`
	Seed    uint64                   `json:"seed"`
	Version string                   `json:"version"`
}

// PuzzleScore is a method's score on some questions.
type PuzzleScore struct {
	Group  string `json:"group" doc:"all, to-english, from-english, or a puzzle's language"`
	Method string `json:"method"`
	rosetta.Result
}

// EvalPuzzles scores the solvers.
var EvalPuzzles = Op[EvalPuzzlesRequest, PuzzleScores]{
	Name: "eval puzzles", Summary: "Score the puzzle solvers by exact match and chrF", Access: ops.Read, Run: (*Workbench).evalPuzzles,
	Help: `The methods are direct, chain-of-thought, tree and symbolic: see 'yuyi solve'. In lines
or a table, a question's answer follows its "? ". Puzzles without answers are left out.
Replies are cached, so a run that was stopped resumes.`,
}

type puzzleItem struct {
	Puzzle     string  `json:"puzzle"`
	Method     string  `json:"method"`
	Direction  string  `json:"direction"`
	Question   string  `json:"question"`
	Answer     string  `json:"answer"`
	Right      string  `json:"right"`
	Exact      bool    `json:"exact"`
	ChrF       float64 `json:"chrf"`
	puzzleFrom int
}

func (w *Workbench) evalPuzzles(ctx context.Context, r EvalPuzzlesRequest) (result PuzzleScores, err error) {
	result = PuzzleScores{Spent: map[string]rosetta.Spent{}, Seed: r.Seed, Version: version}
	methods, err := w.puzzleMethods(r)
	if err != nil {
		return result, err
	}
	puzzles, err := r.puzzles(ctx)
	if err != nil {
		return result, err
	}
	var model chat.Model
	if !slices.Equal(methods, []string{symbolicMethod}) {
		if model, err = w.openLLM(ctx, r.LLMOptions); err != nil {
			return result, err
		}
		result.LLM = new(model.Info())
	}
	questions := 0
	for _, p := range puzzles {
		questions += len(p.Questions)
	}
	task := progress.Start(ctx, "solving", int64(questions*len(methods)), progress.Items)
	defer task.Done()
	items, err := saved(r.Items, func() (items []puzzleItem, err error) {
		for _, method := range methods {
			var spent rosetta.Spent
			for n, p := range puzzles {
				s, err := w.solvePuzzle(ctx, p, method, r.SolverOptions, model, task)
				if err != nil {
					return nil, err
				}
				spent.Add(s.Spent)
				for _, a := range s.Answers {
					m := rosetta.Mark(a.Answer, a.Right)
					items = append(items, puzzleItem{p.Language, method, a.Direction, a.Question, a.Answer, a.Right, m.Exact, m.ChrF.Score(), n})
				}
			}
			if noticeUnusable(ctx, method, spent); method != symbolicMethod {
				result.Spent[method] = spent
			}
		}
		return items, nil
	})
	result.Scores = scorePuzzles(items, puzzles, methods, r.Seed)
	return result, err
}

func (w *Workbench) puzzleMethods(r EvalPuzzlesRequest) (methods []string, err error) {
	all, named := []string{directMethod, thoughtMethod, treeMethod, symbolicMethod}, commaList(r.Methods)
	for _, name := range named {
		if name = strings.ToLower(name); name == "all" {
			return all, nil
		} else if !slices.Contains(all, name) {
			return nil, fault.Invalidf("--method is %q; it must be all, or some of %s", name, strings.Join(all, ", "))
		} else if !slices.Contains(methods, name) {
			methods = append(methods, name)
		}
	}
	switch {
	case methods != nil:
		return methods, nil
	case w.hasLLM(r.LLMOptions):
		return all, nil
	}
	return []string{symbolicMethod}, nil
}

// puzzles reads those that have answers, each once: PuzzLing's folder has some twice.
func (r EvalPuzzlesRequest) puzzles(ctx context.Context) (puzzles []rosetta.Puzzle, err error) {
	unanswered, repeated := 0, 0
	for _, file := range r.Files {
		p, err := rosetta.Read(file)
		if err != nil {
			return nil, err
		}
		p.Questions = slices.DeleteFunc(p.Questions, func(q rosetta.Question) bool { return q.Right == "" })
		switch {
		case len(p.Questions) == 0:
			unanswered++
		case slices.ContainsFunc(puzzles, p.Repeats):
			repeated++
		default:
			puzzles = append(puzzles, p)
		}
	}
	if puzzles == nil {
		return nil, fault.Invalidf(`no puzzle has an answer; name PuzzLing's public_reference_data_dev, or write each answer after its "? "`)
	}
	if unanswered+repeated > 0 {
		progress.Noticef(ctx, "left out %d puzzles that have no answers, and %d that repeat another", unanswered, repeated)
	}
	slices.SortStableFunc(puzzles, func(a, b rosetta.Puzzle) int { return strings.Compare(a.Language, b.Language) })
	if puzzles, err = inLanguages(puzzles, r.Languages); r.Sample == 0 {
		return puzzles, err
	}
	for i, p := range puzzles {
		draw.Shuffle(rand.New(rand.NewPCG(r.Seed, 0)), p.Questions)
		puzzles[i].Questions = p.Questions[:min(r.Sample, len(p.Questions))]
	}
	return puzzles, err
}

func inLanguages(puzzles []rosetta.Puzzle, flags []string) ([]rosetta.Puzzle, error) {
	var known, wanted []string
	for _, p := range puzzles {
		known = append(known, strings.ToLower(p.Language))
	}
	for name := range strings.FieldsFuncSeq(strings.ToLower(strings.Join(flags, ",")), func(r rune) bool { return r == ',' }) {
		if wanted = append(wanted, strings.TrimSpace(name)); !slices.Contains(known, strings.TrimSpace(name)) {
			return nil, fault.Invalidf("--language is %q; the puzzles are in %s", name, strings.Join(slices.Compact(known), ", "))
		}
	}
	return slices.DeleteFunc(puzzles, func(p rosetta.Puzzle) bool {
		return wanted != nil && !slices.Contains(wanted, strings.ToLower(p.Language))
	}), nil
}

func scorePuzzles(items []puzzleItem, puzzles []rosetta.Puzzle, methods []string, seed uint64) (scores []PuzzleScore) {
	score := func(group string, has func(puzzleItem) bool) {
		for _, method := range methods {
			marked := make([][]rosetta.Marked, len(puzzles))
			for _, it := range items {
				if it.Method == method && has(it) {
					marked[it.puzzleFrom] = append(marked[it.puzzleFrom], rosetta.Mark(it.Answer, it.Right))
				}
			}
			if marked = slices.DeleteFunc(marked, func(m []rosetta.Marked) bool { return m == nil }); len(marked) > 0 {
				scores = append(scores, PuzzleScore{group, method, rosetta.Tally(marked, seed)})
			}
		}
	}
	for _, group := range []string{"all", "to-english", "from-english"} {
		score(group, func(it puzzleItem) bool { return group == "all" || it.Direction == group })
	}
	for n, p := range puzzles {
		score(p.Language, func(it puzzleItem) bool { return it.puzzleFrom == n })
	}
	return scores
}
