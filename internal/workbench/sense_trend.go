package workbench

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/sense"
	"yuyi/internal/sense/prevalence"
)

// SenseTrendRequest is the request of SenseTrend.
type SenseTrendRequest struct {
	Word string `json:"word" arg:"WORD" doc:"a lemma, or a form of one; with none, words are ranked by how much they changed"`
	UseOptions
	ShareOptions
	Hold       []string "json:\"hold\" doc:\"hold `METADATA` constant, such as genre\""
	Inside     bool     `json:"inside" doc:"count WORD inside other words, by position and by type, in place of its senses"`
	Words      int      "json:\"words\" default:\"40\" minimum:\"0\" doc:\"with no WORD, examine the `N` commonest words that have several senses; 0 examines all\""
	WordSample int      "json:\"word_sample\" default:\"200\" minimum:\"0\" doc:\"with no WORD, tag at most `N` uses of each, in place of --sample; 0 tags all\""
	Limit      int      "json:\"limit\" default:\"20\" minimum:\"0\" doc:\"list `N` of the words that changed, or of those that hold WORD; 0 lists all\""
}

// SenseTrends is the result of SenseTrend. It has Series, Changes or Inside.
type SenseTrends struct {
	Word    string        `json:"word,omitempty"`
	Order   []string      `json:"order" doc:"the groups"`
	Hold    string        `json:"hold,omitempty"`
	Series  []TrendSeries `json:"series,omitempty" doc:"one, unless what is held constant has no value that all the groups share"`
	Firsts  []SenseFirst  `json:"firsts,omitempty" doc:"the senses in the order in which they are established"`
	Changes []WordChange  `json:"changes,omitempty" doc:"the most changed first"`
	Inside  *InsideWords  `json:"inside,omitempty"`
	ShareProvenance
}

// TrendSeries is shares over groups that can be compared.
type TrendSeries struct {
	Within string `json:"within" doc:"the values of what is held constant, which each group has in the same mix"`
	ShareTable
}

// SenseFirst is when a sense appears.
type SenseFirst struct {
	SenseName
	First       string         `json:"first" doc:"the first group with a sure use"`
	Established string         `json:"established" doc:"the first with three sure uses; empty if there is none"`
	Candidates  []SenseExample `json:"candidates" doc:"sure uses from the first groups, to be read before they are cited"`
}

// SenseTrend follows senses over ordered groups.
var SenseTrend = Op[SenseTrendRequest, SenseTrends]{
	Name: "sense trend", Summary: "Follow the shares of a word's senses over time, or rank the words that changed",
	Access: ops.Read, Run: (*Workbench).senseTrend,
	Help: `Shares are estimated as in 'yuyi sense freq'. Groups are put in order of their
dates or numbers (grade 2 before grade 10), or else as the corpus has them;
--order overrules that. With --by grade or --by age, the order in which senses
are established is that of their acquisition. A sure use is a labelled one, or
one with a probability of --min-p, by default 0.7.`,
}

func (w *Workbench) senseTrend(ctx context.Context, r SenseTrendRequest) (result SenseTrends, err error) {
	s, err := w.survey(ctx, r.UseOptions, r.ShareOptions, r.Hold...)
	switch {
	case err != nil:
		return result, err
	case len(s.by) != 1:
		return result, fault.Invalidf("a trend runs over one kind of metadata; give --by with one, such as period, date:year or grade, and another with --hold")
	case r.Inside && (r.Word == "" || r.POS != ""):
		return result, fault.Invalidf("--inside needs WORD, and takes no --pos")
	case r.Inside:
		err = s.inside(&result, r)
	case r.Word == "":
		err = s.changes(&result, r)
	default:
		err = s.trend(&result, r.Word)
	}
	if err == nil && s.byPlace {
		s.note("the names of the groups give them no order, so they are as the corpus has them; --order gives another")
	}
	result.Hold, result.ShareProvenance = strings.Join(r.Hold, ","), s.provenance()
	return result, err
}

func (s *survey) trend(result *SenseTrends, word string) error {
	w, err := s.study(word)
	if err != nil {
		return err
	}
	if err = w.follow(result); err == nil {
		result.Firsts = w.firsts(result.Order)
	}
	return err
}

// follow adds the word's series to the result.
func (w *surveyed) follow(result *SenseTrends) error {
	if result.Word, result.Order = w.Lemma, groupsOf(w.cells); len(result.Order) < 2 {
		return fault.Invalidf("%s occurs only%s, and a trend needs two groups; 'yuyi sense freq' gives its shares there", w.Lemma, inGroups(result.Order))
	}
	series := w.series()
	if series == nil {
		return w.confounded()
	}
	for _, cells := range series {
		result.Series = append(result.Series, TrendSeries{cells[0].stratum, w.table(cells, true)})
	}
	if w.held == nil {
		w.noteGenres()
	} else {
		w.noteStrata(series)
	}
	return nil
}

func (s *survey) confounded() error {
	if s.held == nil {
		return fault.Invalidf("no word has two groups that can be compared, as one is audited and the other is not; give --no-labels")
	}
	return fault.Invalidf("%s is wholly confounded with %s: no %[1]s has uses in two groups, so it cannot be held constant, and any change may be one of %[1]s", s.held[0].Label, s.by[0].Label)
}

func groupsOf(cells []*cell) (groups []string) {
	for _, c := range cells {
		groups = append(groups, c.Group)
	}
	return slices.Compact(groups)
}

// series holds the strata constant. If some are in every group, it is one series
// with those in a fixed mix. Else each stratum with two groups is a series.
func (w *surveyed) series() (series [][]*cell) {
	if w.held == nil {
		return [][]*cell{w.cells}
	}
	var strata []string
	cells := map[string][]*cell{}
	for _, c := range w.cells {
		if cells[c.stratum] = append(cells[c.stratum], c); len(cells[c.stratum]) == 1 {
			strata = append(strata, c.stratum)
		}
	}
	var everywhere [][]*cell
	groups := len(groupsOf(w.cells))
	for _, stratum := range strata {
		if own := cells[stratum]; len(own) == groups {
			everywhere = append(everywhere, own)
		} else if len(own) > 1 {
			series = append(series, own)
		}
	}
	if everywhere == nil {
		return series
	}
	return [][]*cell{standardise(everywhere)}
}

// standardise gives each group the mix of strata that all of them have together.
func standardise(strata [][]*cell) (groups []*cell) {
	mix, total := make([]float64, len(strata)), 0.0
	for i, cells := range strata {
		for _, c := range cells {
			mix[i], total = mix[i]+float64(c.Uses), total+float64(c.Uses)
		}
	}
	for i := range mix {
		mix[i] /= total
	}
	for g := range strata[0] {
		var parts []*cell
		for _, cells := range strata {
			parts = append(parts, cells[g])
		}
		groups = append(groups, join(parts, mix))
	}
	return groups
}

// join makes one cell of a group's strata. Its shares have the given mix, and its counts their own.
func join(parts []*cell, mix []float64) *cell {
	all := &cell{Group: parts[0].Group, Basis: Gold, tags: make([]int, len(parts[0].tags))}
	var shares [][]prevalence.Share
	var strata []string
	uses := map[int]prevalence.Use{}
	for _, c := range parts {
		all.Uses, all.Examined, all.Units, all.Audited = all.Uses+c.Uses, all.Examined+c.Examined, all.Units+c.Units, all.Audited+c.Audited
		if c.Novelty != nil && (all.Novelty == nil || *c.Novelty > *all.Novelty) {
			all.Novelty, all.Unfamiliar = c.Novelty, c.Unfamiliar
		}
		if all.Basis == Gold || c.Basis == Unaudited {
			all.Basis = c.Basis
		}
		for k, n := range c.tags {
			all.tags[k] += n
		}
		for i, pos := range c.sample {
			uses[pos] = c.uses[i]
		}
		all.positions, shares, strata = append(all.positions, c.positions...), append(shares, c.shares), append(strata, c.stratum)
	}
	all.stratum, all.sample = strings.Join(strata, " + "), slices.Sorted(maps.Keys(uses))
	for _, pos := range all.sample {
		all.uses = append(all.uses, uses[pos])
	}
	own := make([]float64, len(parts))
	for i, c := range parts {
		own[i] = float64(c.Uses) / float64(all.Uses)
	}
	all.shares, all.counts = prevalence.Standardise(shares, mix), prevalence.Standardise(shares, own)
	return all
}

func (w *surveyed) noteStrata(series [][]*cell) {
	held, left := w.held[0].Label, 0
	for _, c := range w.cells {
		left += c.Uses
	}
	for _, c := range slices.Concat(series...) {
		left -= c.Uses
	}
	if len(series) > 1 || len(series[0]) < len(groupsOf(w.cells)) {
		w.note("no %s is in every group, so each is a series of its own; between series, %[1]s is wholly confounded with %s", held, w.by[0].Label)
	}
	if left > 0 {
		w.note("%d uses are left out, as other groups lack their %s", left, held)
	}
}

// noteGenres warns, if the corpus has genres, of neighbouring groups that share none.
func (w *surveyed) noteGenres() {
	key, err := w.text.Metadata("genre")
	if err != nil || key == w.by[0].Key {
		return
	}
	var breaks []string
	var before map[string]bool
	for i, c := range w.cells {
		genres, shared := map[string]bool{}, false
		for _, pos := range c.positions {
			genre := key.At(w.text.Locate(pos))
			genres[genre], shared = true, shared || before[genre]
		}
		if before = genres; i > 0 && !shared {
			breaks = append(breaks, w.cells[i-1].Group+" to "+c.Group)
		}
	}
	if breaks != nil {
		w.note("genre is wholly confounded with %s from %s, so a change there may be one of genre; --hold genre compares like with like", w.by[0].Label, strings.Join(breaks, ", "))
	}
}

const (
	sureEnough     = 0.7
	establishedAt  = 3 // sure uses in one group
	firstsToBeRead = 3
)

// firsts lists the senses that have a sure use, by when they are established and then by when they appear.
func (w *surveyed) firsts(groups []string) (firsts []SenseFirst) {
	seen := make([]map[string][]sighting, len(w.names)) // by group
	for _, c := range w.cells {
		for k, own := range w.sightings(c, cmp.Or(w.MinP, sureEnough)) {
			if seen[k] == nil {
				seen[k] = map[string][]sighting{}
			}
			seen[k][c.Group] = append(seen[k][c.Group], own...)
		}
	}
	for _, k := range w.ranked(w.cells) {
		f := SenseFirst{SenseName: w.names[k]}
		for _, group := range groups {
			own := seen[k][group]
			if f.Candidates = append(f.Candidates, w.earliest(own, firstsToBeRead-len(f.Candidates))...); len(own) > 0 {
				f.First = cmp.Or(f.First, group)
			}
			if len(own) >= establishedAt {
				f.Established = cmp.Or(f.Established, group)
			}
		}
		if f.First != "" && f.Sense != sense.NoListedSense && f.Sense != wrongBoundary {
			firsts = append(firsts, f)
		}
	}
	rank := func(group string) int { return (slices.Index(groups, group) + len(groups) + 1) % (len(groups) + 1) } // none comes last
	slices.SortStableFunc(firsts, func(a, b SenseFirst) int {
		return cmp.Or(rank(a.Established)-rank(b.Established), rank(a.First)-rank(b.First))
	})
	return firsts
}

// earliest takes a group's uses by their dates if the group is a unit of time, and else the best.
func (w *surveyed) earliest(seen []sighting, n int) (examples []SenseExample) {
	if w.by[0].Unit == "" {
		return w.best(seen, n)
	}
	date := func(s sighting) string { return w.by[0].At(w.text.Locate(s.pos)) }
	slices.SortStableFunc(seen, func(a, b sighting) int { return strings.Compare(date(a), date(b)) })
	for _, s := range seen[:min(n, len(seen))] {
		examples = append(examples, w.example(s))
	}
	return examples
}
