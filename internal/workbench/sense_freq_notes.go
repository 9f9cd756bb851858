package workbench

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// fewUnits is the number of documents under which they, and not the uses, set an interval's width.
const fewUnits = 10

func (w *surveyed) noteLimits() {
	var uses, examined, skipped int
	var unaudited, few []string
	for _, c := range w.cells {
		uses, examined, skipped = uses+c.Uses, examined+c.Examined, skipped+c.audit.Skipped
		if c.Basis == Unaudited {
			unaudited = append(unaudited, c.Group)
		}
		if !w.closed && c.Units < fewUnits && c.Examined > 2*c.Units {
			few = append(few, c.Group)
		}
	}
	count := func(n int, format string) {
		if n > 0 {
			w.note(format, n)
		}
	}
	count(w.ungrouped, "%d uses are left out, as they are in none of the groups")
	count(w.untagged, "%d uses are left out, as the corpus's gold senses pass them over; --retag tags them all")
	count(skipped, "%d uses of the audit were skipped, and are taken to be like the rest; hard cases seldom are")
	w.noteStranded()
	w.noteGold()
	if w.MinP > 0 {
		w.note("--min-p chooses the examples; a share takes every use, since leaving out the doubtful would bias it")
	}
	if examined < uses {
		w.note("a random %d of the %d uses were examined; --sample 0 takes them all", examined, uses)
	}
	if few != nil {
		w.note("the uses%s are in under %d units of --resample %s, which say little about other text; --resample none gives intervals for this text alone", inGroups(few), fewUnits, w.Resample)
	}
	if unaudited != nil {
		where := ""
		if len(w.by) > 0 {
			where = fmt.Sprintf(", with --where for each group (%d labels at least),", leastAudit)
		}
		if len(w.held) > 0 {
			where = fmt.Sprintf(", with --where for each %s of each group (%d labels at least),", w.held[0].Label, leastAudit)
		}
		w.note("no audit%s: the shares carry the tagger's errors, and the intervals do not; '%s'%s corrects them", inGroups(unaudited), w.reviewCommand(), where)
	}
}

// noteStranded tells of the blind labels that correct nothing.
func (w *surveyed) noteStranded() {
	stranded, few := 0, 0
	for _, c := range w.cells {
		if c.Basis != Gold {
			stranded += c.audit.Stranded
		}
		if c.Basis == Unaudited {
			few += len(c.audit.Labels)
		}
	}
	if stranded > 0 {
		w.note("%d blind labels of %s are not in the audit, as their draw has uses with no answer, whose lack would bias it: the text, the senses or the options have changed, or rows were left blank; "+
			"'%s' asks for those", stranded, w.Lemma, w.reviewCommand())
	}
	if few > 0 {
		w.note("%d blind labels of %s only overrule the tagger, as an audit needs %d in a group", few, w.Lemma, leastAudit)
	}
}

// noteGold warns that a new sense has none of the uses that came with their senses.
func (w *surveyed) noteGold() {
	gold := func(pos int) bool { segment, _ := w.text.Locate(pos); return w.gold[segment] }
	if w.wordnet != nil && w.wordnet.Info().Edits > 0 && slices.ContainsFunc(w.Positions, gold) {
		w.note("%s has been edited, and gold senses follow only its merges; if senses of %s were added, split or removed, review it or give --retag", w.wordnet.Info().ID, w.Lemma)
	}
}

// reviewCommand draws from the same uses.
func (w *surveyed) reviewCommand() string {
	words := []string{"yuyi", "sense", "review", w.Lemma, "--corpus", w.Corpus}
	if w.POS != "" {
		words = append(words, "--pos", w.POS)
	}
	for _, condition := range w.Where {
		words = append(words, "--where", condition)
	}
	for _, id := range w.Wordnets {
		words = append(words, "--wordnet", id)
	}
	for _, c := range w.cells {
		if seeds := c.audit.Seeds; len(seeds) > 0 && !slices.Contains(seeds, 1) {
			words = append(words, "--seed", fmt.Sprint(seeds[0]))
			break
		}
	}
	for i, word := range words {
		if strings.ContainsAny(word, " <>|!*'") {
			words[i] = `"` + word + `"`
		}
	}
	return strings.Join(words, " ") + " --random 100"
}

// inGroups names some groups for a note, or none if there is no grouping.
func inGroups(groups []string) string {
	const most = 8
	groups = slices.Compact(slices.Clone(groups))
	if cmp.Or(groups...) == "" {
		return ""
	}
	if len(groups) > most {
		return fmt.Sprintf(" in %s and %d more", strings.Join(groups[:most], ", "), len(groups)-most)
	}
	return " in " + strings.Join(groups, ", ")
}
