package workbench

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/frequency"
	"yuyi/internal/fault"
	"yuyi/internal/sense/prevalence"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// WordChange is how much a word's shares differ between groups.
type WordChange struct {
	Word     string   `json:"word"`
	Uses     int      `json:"uses"`
	Examined int      `json:"examined"`
	Change   float64  `json:"change" doc:"Cramér's V, less what chance would give"`
	P        *float64 `json:"p" doc:"null if there is too little to test"`
	Q        *float64 `json:"q" doc:"the false discovery rate among the words tested"`
	Basis    Basis    `json:"basis"`

	Sense      string  `json:"sense" doc:"the one that moved most"`
	From       string  `json:"from"`
	FromShare  float64 `json:"from_share"`
	To         string  `json:"to"`
	ToShare    float64 `json:"to_share"`
	Definition string  `json:"definition"`
}

// leastInGroup is the fewest uses with which a group counts towards a word's change.
const leastInGroup = 10

func (s *survey) changes(result *SenseTrends, r SenseTrendRequest) error {
	var words []*surveyed
	err := s.eachAmbiguous(2*leastInGroup, func(w *surveyed) bool {
		w.cells = slices.DeleteFunc(w.cells, func(c *cell) bool { return c.Uses < leastInGroup })
		if len(groupsOf(w.cells)) > 1 && (s.POS != "" || mostlyContent(w.wordUses)) {
			w.draw(SampleOptions{r.WordSample, r.Seed})
			words = append(words, w)
		}
		return r.Words == 0 || len(words) < r.Words
	})
	if err == nil && words == nil {
		err = fault.Errorf(fault.NotFound, "no word with several senses has %d uses in each of two groups; take larger groups, or name a WORD", leastInGroup)
	}
	if err == nil {
		err = s.read(words...)
	}
	if err != nil {
		return err
	}
	if result.Changes = s.rankChanges(words); result.Changes == nil {
		return s.confounded()
	}
	result.Changes = result.Changes[:min(cmp.Or(r.Limit, len(result.Changes)), len(result.Changes))]
	groups := s.wholeGroups(words)
	result.Order = groupsOf(groups)
	return s.judge(words[0].wordnet, groups)
}

func (s *survey) rankChanges(words []*surveyed) (changes []WordChange) {
	var p []*float64
	for _, w := range words {
		w.estimate()
		if change, ok := w.change(); ok {
			changes, p = append(changes, change), append(p, change.P)
			w.noteStranded()
		}
	}
	if changes == nil {
		return nil
	}
	for i, q := range falseDiscovery(p) {
		changes[i].Q = q
	}
	slices.SortStableFunc(changes, func(a, b WordChange) int { return cmp.Compare(b.Change, a.Change) })
	s.note("%d words were compared: the commonest that have several senses, and %d uses in each of two groups; --words takes more", len(p), leastInGroup)
	if slices.ContainsFunc(changes, func(c WordChange) bool { return c.Basis == Unaudited }) {
		s.note("no audit: a change may be one in the tagger's errors; read a word's examples with 'yuyi sense trend WORD'")
	}
	if slices.Contains(p, nil) && !s.closed {
		s.note("some words have too few uses or documents for a test; raise --word-sample or, for this text alone, give --resample none")
	}
	return changes
}

// wholeGroups has a cell for each group, with what was tagged of all the words.
func (s *survey) wholeGroups(words []*surveyed) (groups []*cell) {
	named := map[string]*cell{}
	for _, w := range words {
		for _, c := range w.cells {
			if named[c.Group] == nil {
				named[c.Group] = &cell{Group: c.Group, Basis: c.Basis}
				groups = append(groups, named[c.Group])
			}
			named[c.Group].sample = append(named[c.Group].sample, c.sample...)
		}
	}
	slices.SortFunc(groups, func(a, b *cell) int { return slices.Min(a.sample) - slices.Min(b.sample) })
	sortByGroup(s.grouper, groups, func(c *cell) string { return c.Group })
	return groups
}

// change adds up the tests of the word's series, which are independent.
func (w *surveyed) change() (c WordChange, ok bool) {
	var all prevalence.Test
	var tests int
	c.Word, c.Basis = w.Lemma, Gold
	for _, cells := range w.series() {
		t := w.compare(cells, w.ranked(cells), false)
		if t == nil {
			continue
		}
		all.Chi2, all.DF, c.Change, tests = all.Chi2+t.Chi2, all.DF+t.DF, c.Change+t.Beyond*t.Beyond, tests+1
		cells = slices.DeleteFunc(slices.Clone(cells), func(own *cell) bool { return !slices.Contains(t.Groups, own.Group) })
		for _, own := range cells {
			if c.Uses, c.Examined = c.Uses+own.Uses, c.Examined+own.Examined; c.Basis == Gold || own.Basis == Unaudited {
				c.Basis = own.Basis
			}
		}
		most := slices.MaxFunc(t.Senses, func(a, b SenseContrast) int { return cmp.Compare(a.Difference, b.Difference) })
		if most.Difference >= math.Abs(c.ToShare-c.FromShare) {
			k, low, high := w.number(most.Sense), slices.Index(t.Groups, most.Lowest), slices.Index(t.Groups, most.Highest)
			from, to := cells[min(low, high)], cells[max(low, high)]
			c.Sense, c.Definition, c.From, c.FromShare, c.To, c.ToShare = most.Sense, w.names[k].Definition, from.Group, from.shares[k].Value, to.Group, to.shares[k].Value
		}
	}
	if c.Change = math.Sqrt(c.Change / float64(tests)); all.DF > 0 {
		c.P = new(all.P())
	}
	return c, tests > 0
}

// eachAmbiguous offers the words that have several senses and at least some
// uses, the commonest first, while more returns true.
func (s *survey) eachAmbiguous(least int, more func(*surveyed) bool) error {
	lang := s.senses.lang()
	wn, err := s.senses.wordnet(lang)
	if err != nil {
		return err
	}
	index, err := wn.Index()
	if err != nil {
		return err
	}
	counts, err := s.countWords()
	if err != nil {
		return err
	}
	maps.DeleteFunc(counts, func(word string, n int) bool {
		return n < least || text.LangOf(word) != lang || len(index.Senses(word)) < 2
	})
	for _, word := range slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) }) {
		w, err := s.divide(word)
		if fault.KindOf(err) == fault.NotFound {
			continue
		} else if err != nil {
			return err
		}
		if w.Lemma == word && !more(w) { // else it is a form, whose lemma has its own turn
			break
		}
	}
	return nil
}

// countWords counts the words of the text by their keys.
func (s *survey) countWords() (map[string]int, error) {
	counter, err := frequency.NewCounter(s.ctx, s.text, frequency.Spec{Attributes: []string{s.wordAttribute()}, N: 1})
	if err != nil {
		return nil, err
	}
	list, err := counter.Count(s.ctx, frequency.Options{Where: s.where, MinCount: 1, Sort: frequency.ByCount})
	if err != nil {
		return nil, err
	}
	counts := make(map[string]int, list.Len())
	for i := range list.Len() {
		counts[wordnet.Key(list.Item(i)[0])] += list.Counts[i]
	}
	return counts, nil
}

func (s *survey) wordAttribute() string {
	if hasLemmas(s.text) {
		return corpus.Lemma
	}
	return corpus.Word
}

// mostlyContent reports whether a word is mostly a noun, a verb or an adjective. It is true in a corpus with no tags.
func mostlyContent(u *wordUses) bool {
	const looks = 50
	content := 0
	for i := range looks {
		tag := corpus.Key{Name: corpus.POS}.At(u.corpus.Locate(u.Positions[i*len(u.Positions)/looks]))
		open := slices.Contains([]wordnet.POS{wordnet.Noun, wordnet.Verb, wordnet.Adjective}, wordnet.POSOf(tag)) && tag != "AUX" && tag != "SHI"
		if open || tag == "" || strings.HasPrefix(tag, "NN") || strings.HasPrefix(tag, "JJ") {
			content++
		}
	}
	return content > looks/2
}
