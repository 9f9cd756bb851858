package workbench

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/cql"
	"yuyi/internal/corpus/frequency"
	"yuyi/internal/fault"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// InsideWords is the words that hold a character, or a run of letters.
type InsideWords struct {
	Productivity []Productivity `json:"productivity"`
	Types        []InsideType   `json:"types" doc:"the commonest first"`
}

// Productivity is the words of one group that have it in one position.
type Productivity struct {
	Group      string   `json:"group"`
	Position   string   `json:"position"`
	Tokens     int      `json:"tokens"`
	PerMillion float64  `json:"per_million"`
	Types      int      `json:"types"`
	NewTypes   int      `json:"new_types" doc:"those that no earlier group has"`
	Hapaxes    int      `json:"hapaxes" doc:"the types that the group has once"`
	P          float64  `json:"productivity" doc:"Baayen's: hapaxes over tokens"`
	Rarefied   *float64 `json:"types_in_100" doc:"expected in 100 of the tokens, which compares groups of different sizes"`
	Commonest  []string `json:"commonest"`
}

// InsideType is one word.
type InsideType struct {
	Word     string `json:"word"`
	Position string `json:"position"`
	Count    int    `json:"count"`
	First    string `json:"first" doc:"the first group that has it"`
	Counts   []int  `json:"counts" doc:"in each group"`
}

// positionIn takes a word that has the part twice by the last.
func positionIn(word, part string) string {
	switch {
	case word == part:
		return "alone"
	case strings.HasSuffix(word, part):
		return "final"
	case strings.LastIndex(word, part) == 0:
		return "initial"
	}
	return "medial"
}

// inside treats positions as senses that are known, which gives them the same intervals and tests.
func (s *survey) inside(result *SenseTrends, r SenseTrendRequest) (err error) {
	part, attribute := strings.Trim(wordnet.Key(r.Word), " -"), s.wordAttribute()
	u := &wordUses{Lemma: part, Lang: text.LangOf(part), Tokens: 1, corpus: s.senses.corpus, where: s.where, senses: s.senses}
	quoted := cql.Quote(part)
	if u.Positions, err = u.find(`[` + attribute + `=".*` + quoted[1:len(quoted)-1] + `.*"%c]`); err != nil {
		return err
	}
	w, words := s.of(u), map[int]string{}
	for _, position := range []string{"alone", "initial", "medial", "final"} {
		w.number(position)
	}
	w.fill(func(pos int) bool {
		words[pos] = wordnet.Key(corpus.Key{Name: attribute}.At(s.text.Locate(pos)))
		w.truths[pos] = w.weights(positionIn(words[pos], part))
		return true
	})
	if part == "" || len(w.cells) == 0 {
		return fault.Errorf(fault.NotFound, "%q is in no word of the groups that were searched; give a character, or some letters", r.Word)
	}
	w.draw(s.SampleOptions)
	w.estimate()
	w.noteLimits()
	if err := w.follow(result); err != nil {
		return err
	}
	if u.Lang == text.Chinese {
		s.note("words are as the corpus was segmented; in Classical Chinese many of them are the segmenter's mistakes, which pass for new types")
	}
	result.Inside, err = w.productivity(words, result.Order)
	if err == nil {
		types := &result.Inside.Types
		*types = (*types)[:min(cmp.Or(r.Limit, len(*types)), len(*types))]
	}
	return err
}

func (w *surveyed) productivity(words map[int]string, groups []string) (*InsideWords, error) {
	partition, err := frequency.Divide(w.ctx, w.text, w.survey.where, w.by)
	if err != nil {
		return nil, err
	}
	types := map[string]*InsideType{}
	for _, c := range w.cells {
		g := slices.Index(groups, c.Group)
		for _, pos := range c.positions {
			word := words[pos]
			if types[word] == nil {
				types[word] = &InsideType{Word: strings.Clone(word), Position: positionIn(word, w.Lemma), First: c.Group, Counts: make([]int, len(groups))}
			}
			types[word].Counts[g]++
			types[word].Count++
		}
	}
	inside := &InsideWords{}
	for _, word := range slices.Sorted(maps.Keys(types)) {
		inside.Types = append(inside.Types, *types[word])
	}
	slices.SortStableFunc(inside.Types, func(a, b InsideType) int { return b.Count - a.Count })
	for _, position := range w.names {
		for g, group := range groups {
			row := productivityOf(inside.Types, position.Sense, g, group)
			size := slices.IndexFunc(partition.Groups, func(own frequency.Group) bool { return own.Labels[0] == group })
			row.PerMillion = frequency.PerMillion(row.Tokens, partition.Groups[size].Tokens)
			inside.Productivity = append(inside.Productivity, row)
		}
	}
	return inside, nil
}

func productivityOf(types []InsideType, position string, g int, group string) Productivity {
	const draws, shown = 100, 5
	types = slices.DeleteFunc(slices.Clone(types), func(t InsideType) bool { return t.Position != position || t.Counts[g] == 0 })
	slices.SortStableFunc(types, func(a, b InsideType) int { return b.Counts[g] - a.Counts[g] })
	row := Productivity{Group: group, Position: position, Types: len(types), Commonest: []string{}}
	for i, t := range types {
		if row.Tokens += t.Counts[g]; t.Counts[g] == 1 {
			row.Hapaxes++
		}
		if t.First == group {
			row.NewTypes++
		}
		if i < shown {
			row.Commonest = append(row.Commonest, t.Word)
		}
	}
	if row.P = float64(row.Hapaxes) / float64(max(row.Tokens, 1)); row.Tokens >= draws {
		row.Rarefied = new(0.0)
		for _, t := range types {
			missed := 1.0
			for i := range draws {
				missed *= float64(max(row.Tokens-t.Counts[g]-i, 0)) / float64(row.Tokens-i)
			}
			*row.Rarefied += 1 - missed
		}
	}
	return row
}
