package workbench

import (
	"context"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"yuyi/internal/embed/evaluate"
	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/wordnet/input"
)

// EvalVectorsRequest is the request of EvalVectors.
type EvalVectorsRequest struct {
	Names []string      `json:"names" arg:"NAME" required:"true" serve:"name" doc:"the names of one or more spaces"`
	Sets  []text.Source "json:\"set\" required:\"true\" serve:\"text\" doc:\"a `FILE` of rated pairs or of analogies, or a folder of them\""
	evaluate.Options
	Columns string "json:\"columns\" doc:\"the two `COLUMNS` of a pair's words, by heading or number\""
	Rating  string "json:\"rating\" serve:\"text\" doc:\"the `COLUMN` of a pair's rating (default: the first of numbers after the words)\""
}

// VectorScores is the result of EvalVectors.
type VectorScores struct {
	Spaces []string `json:"spaces" doc:"name@digest"`
	evaluate.Options
	Scores []evaluate.Score `json:"scores"`
}

// EvalVectors scores spaces.
var EvalVectors = Op[EvalVectorsRequest, VectorScores]{
	Name: "eval vectors", Summary: "Score spaces side by side on word similarity and analogies", Access: ops.Read, Run: (*Workbench).evalVectors,
	Help: `A set of pairs has two words and a rating in each row, and is scored by Spearman's correlation.
A set of analogies has four words in each row, under lines such as ": capitals", and is scored by accuracy.
An item with an unknown word is left out, as in gensim, so a model that knows less may have an easier
test. Look at the coverage, and compare with --common.`,
}

func (w *Workbench) evalVectors(ctx context.Context, r EvalVectorsRequest) (VectorScores, error) {
	result := VectorScores{Options: r.Options}
	var models []evaluate.Model
	for name := range strings.SplitSeq(strings.Join(r.Names, ","), ",") {
		s, err := w.openSpace(ctx, SpaceOptions{Name: name})
		if err != nil {
			return result, err
		}
		models, result.Spaces = append(models, evaluate.Model{Name: s.name, Stored: s.Stored}), append(result.Spaces, s.Space)
	}
	for _, set := range r.Sets {
		scores, err := r.score(ctx, set, models)
		if err != nil {
			return result, err
		}
		result.Scores = append(result.Scores, scores...)
	}
	return result, nil
}

func (r EvalVectorsRequest) score(ctx context.Context, set text.Source, models []evaluate.Model) ([]evaluate.Score, error) {
	rows, err := input.Rows(set)
	if err != nil {
		return nil, err
	}
	name := filepath.Base(set.Name)
	var words []string
	if analogies := readAnalogies(ctx, set, rows); analogies != nil {
		for _, a := range analogies {
			words = append(words, a.Words[:]...)
		}
		scores, err := r.Analogies(ctx, name, analogies, models)
		r.noticeLowCoverage(ctx, scores, models, r.Among, words)
		return scores, err
	}
	pairs, err := r.ratedPairs(ctx, set, rows)
	if err != nil {
		return nil, err
	}
	for _, p := range pairs {
		words = append(words, p.A, p.B)
	}
	scores := r.Pairs(name, pairs, models)
	r.noticeLowCoverage(ctx, scores, models, 0, words)
	return scores, nil
}

// noticeLowCoverage names some missing words, which show at a glance if a set is in another script or language.
// The scores begin with each model's on the whole set.
func (r EvalVectorsRequest) noticeLowCoverage(ctx context.Context, scores []evaluate.Score, models []evaluate.Model, among int, words []string) {
	for m, s := range scores[:min(len(models), len(scores))] {
		if s.Coverage < 0.5 {
			lacking := strings.Join(r.Lacking(models[m], among, words), ", ")
			progress.Noticef(ctx, "%s covers only %.0f%% of %s; among the words that it lacks are %.200s", s.Model, 100*s.Coverage, s.Set, lacking)
		}
	}
}

// rating reads a number with a decimal point or comma.
func rating(cell string) (float64, bool) {
	x, err := strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	return x, err == nil && !math.IsNaN(x) && !math.IsInf(x, 0)
}

// readAnalogies returns none unless most rows are four words.
func readAnalogies(ctx context.Context, set text.Source, rows []input.Row) (analogies []evaluate.Analogy) {
	var section string
	var others []int
	unrated := 0
	for _, row := range rows {
		cells := row.Cells
		if len(cells) == 1 {
			cells = strings.Fields(cells[0])
		}
		switch line := strings.Join(cells, " "); {
		case strings.HasPrefix(line, ":"):
			section = strings.TrimSpace(line[1:])
		case len(cells) == 4 && !strings.HasPrefix(line, "# "):
			analogies = append(analogies, evaluate.Analogy{Section: section, Words: [4]string(cells)})
			if !slices.ContainsFunc(cells, func(cell string) bool { _, ok := rating(cell); return ok }) {
				unrated++
			}
		case !strings.HasPrefix(line, "#"):
			others = append(others, row.Line)
		}
	}
	if 2*unrated <= len(analogies)+len(others) && (section == "" || len(analogies) <= len(others)) {
		return nil
	} else if len(others) > 0 {
		progress.Noticef(ctx, "%s: left out the lines that are not four words: %d, the first at line %d", set.Name, len(others), others[0])
	}
	return analogies
}

func (r EvalVectorsRequest) ratedPairs(ctx context.Context, set text.Source, rows []input.Row) (pairs []evaluate.Pair, err error) {
	t, err := pairsIn(progress.With(ctx, &progress.Record{}), set, rows, r.Columns) // few sets have a header, so that is no news
	if err != nil {
		return nil, err
	}
	var numeric []int
	for column, heading := range t.header {
		rated := 0
		for _, row := range t.rows {
			if _, ok := rating(row.Number(column)); ok {
				rated++
			}
		}
		chosen := strings.EqualFold(r.Rating, heading) || r.Rating == strconv.Itoa(column+1) || r.Rating == "" && column > max(t.a, t.b)
		if 2*rated > len(t.rows) && (column == t.a || column == t.b) {
			return nil, set.Errorf(t.rows[0].Line, "column %d has numbers, not words; name the columns of the words with --columns", column+1)
		} else if 2*rated > len(t.rows) && chosen {
			numeric = append(numeric, column)
		}
	}
	if numeric == nil {
		return nil, fault.Invalidf("%s has no column of ratings, and is no set of analogies; give each row two words and a number, or four words, or check --rating", set.Name)
	} else if len(numeric) > 1 {
		progress.Noticef(ctx, "%s: the ratings are those of column %d, %s; to choose another, give --rating", set.Name, numeric[0]+1, t.header[numeric[0]])
	}
	for _, row := range t.rows {
		if x, ok := rating(row.Number(numeric[0])); ok && (row.Cells[t.a] == "" || row.Cells[t.b] == "") {
			progress.Noticef(ctx, "%s:%d: the row lacks a word, so it is left out", set.Name, row.Line)
		} else if ok {
			pairs = append(pairs, evaluate.Pair{A: row.Cells[t.a], B: row.Cells[t.b], Rating: x})
		} else if !strings.HasPrefix(row.Cells[0], "#") {
			progress.Noticef(ctx, "%s:%d: %.30q is no rating, so the row is left out", set.Name, row.Line, row.Cells[numeric[0]])
		}
	}
	if pairs == nil {
		return nil, fault.Invalidf("no row of %s has two words and a rating; name the columns of the words with --columns", set.Name)
	}
	return pairs, nil
}
