package workbench

import (
	"cmp"
	"context"
	"slices"

	"yuyi/internal/ops"
	"yuyi/internal/sense"
	"yuyi/internal/sense/prevalence"
)

// ShareOptions say how shares are estimated and shown. Requests embed them.
type ShareOptions struct {
	By       []string "json:\"by\" doc:\"compare the groups of `METADATA`, such as genre or date:year\""
	Order    []string "json:\"order\" doc:\"take these `GROUPS` in this order, such as tang,song,ming\""
	Resample string   "json:\"resample\" default:\"doc\" doc:\"the `UNIT` that the corpus is a sample of: doc, metadata such as author, or none for intervals about this text alone\""
	Retag    bool     `json:"retag" doc:"tag even the text that has gold senses, and leave those unused"`
	Examples int      "json:\"examples\" default:\"1\" minimum:\"0\" doc:\"give `N` typical examples of each sense in each group\""
	Glosses  []string "json:\"gloss\" doc:\"show your own words in place of a sense's definition, as `ID=TEXT`\""
	SampleOptions
}

// SenseFreqRequest is the request of SenseFreq.
type SenseFreqRequest struct {
	WordInCorpus
	ShareOptions
}

// SenseFrequencies is the result of SenseFreq.
type SenseFrequencies struct {
	Word string `json:"word"`
	ShareTable
	ShareProvenance
}

// ShareProvenance says what made some shares, and what to beware of.
type ShareProvenance struct {
	Notes    []string `json:"notes"`
	Corpus   string   `json:"corpus"`
	Digest   string   `json:"corpus_digest"`
	Where    []string `json:"where,omitempty"`
	POS      string   `json:"pos,omitempty"`
	By       string   `json:"by,omitempty"`
	Resample string   `json:"resample"`
	Seed     uint64   `json:"seed"`
	Version  string   `json:"version"`
	MeaningProvenance
}

// ShareTable is each sense's share in each group.
type ShareTable struct {
	Groups []ShareGroup `json:"groups" doc:"one with no name, unless groups were asked for"`
	Senses []SenseShare `json:"senses" doc:"group by group, each with the same senses, the commonest overall first"`
	Test   *GroupTest   `json:"test,omitempty"`
	// Uses is CQL's condition on each token of the word, by which a search finds what was counted.
	Uses []string `json:"-"`
}

// Basis is what an estimate rests on.
type Basis string

// The bases.
const (
	Gold      Basis = "gold"      // every use that was examined has a label
	Audited   Basis = "audited"   // the tagger, corrected by blind labels of random uses
	Unaudited Basis = "unaudited" // the tagger, whose errors are in no interval
)

// ShareGroup is the uses of a word in one group.
type ShareGroup struct {
	Group      string   `json:"group"`
	Uses       int      `json:"uses"`
	Examined   int      `json:"examined" doc:"under uses if they are a sample"`
	Units      int      `json:"units" doc:"the documents, or what else is resampled, that those are in"`
	Audited    int      `json:"audited" doc:"the blind, random labels that were used"`
	Basis      Basis    `json:"basis"`
	Novelty    *float64 `json:"novelty" doc:"the share of nearby words or pairs of characters that the wordnet's own text lacks"`
	Unfamiliar bool     `json:"unfamiliar" doc:"the text is unlike what the tagger knows"`
}

// SenseName says which sense an id is.
type SenseName struct {
	Sense      string `json:"sense"`
	Lemma      string `json:"lemma" doc:"the word, or a multiword that holds it"`
	POS        string `json:"pos"`
	Definition string `json:"definition"`
}

// SenseShare is one sense in one group. Shares run from 0 to 1, and intervals are at 95%.
type SenseShare struct {
	Group string `json:"group"`
	SenseName
	Share      float64        `json:"share"`
	Low        float64        `json:"low"`
	High       float64        `json:"high"`
	Count      float64        `json:"count"`
	CountLow   float64        `json:"count_low" doc:"in this corpus, so no documents are resampled"`
	CountHigh  float64        `json:"count_high"`
	Tags       int            `json:"tags" doc:"the examined uses where it is the label or, uncorrected, the likeliest"`
	LabelsLow  *float64       `json:"labels_low" doc:"the interval that the audit alone would give"`
	LabelsHigh *float64       `json:"labels_high"`
	Basis      Basis          `json:"basis"`
	Examples   []SenseExample `json:"examples"`
}

// GroupTest says whether groups differ.
type GroupTest struct {
	Groups []string        `json:"groups" doc:"those that were compared"`
	Chi2   float64         `json:"chi2" doc:"Rao and Scott's"`
	DF     int             `json:"df"`
	P      *float64        `json:"p" doc:"null if there is too little to test"`
	V      float64         `json:"cramers_v" doc:"with the groups weighed by their effective sizes"`
	Beyond float64         `json:"cramers_v_beyond_chance"`
	Senses []SenseContrast `json:"senses"`
}

// SenseContrast compares groups in one sense.
type SenseContrast struct {
	Sense      string   `json:"sense"`
	Lowest     string   `json:"lowest"`
	Highest    string   `json:"highest"`
	Difference float64  `json:"difference" doc:"of the shares in those two groups"`
	H          float64  `json:"cohens_h"`
	P          *float64 `json:"p" doc:"null if the sense is too rare to test"`
	Q          *float64 `json:"q" doc:"the false discovery rate among the senses tested"`
	Trend      *float64 `json:"trend_z,omitempty" doc:"Cochran and Armitage's, over the groups' ranks: above 0 for a rise"`
}

// SenseFreq estimates how often each sense of a word is used.
var SenseFreq = Op[SenseFreqRequest, SenseFrequencies]{
	Name: "sense freq", Summary: "Estimate how often each sense of a word is used",
	Access: ops.Read, Run: (*Workbench).senseFreq,
	Help: `Gold senses are counted. Otherwise a sample of the uses is tagged, and the shares
are corrected for the tagger's prior. They still carry its errors, until
'yuyi sense review WORD --corpus NAME --random 100' has given an audit to correct
them by. A share's 95% interval resamples documents; a count's is for this corpus.`,
}

func (w *Workbench) senseFreq(ctx context.Context, r SenseFreqRequest) (result SenseFrequencies, err error) {
	s, err := w.survey(ctx, r.UseOptions, r.ShareOptions)
	if err != nil {
		return result, err
	}
	word, err := s.study(r.Word)
	if err != nil {
		return result, err
	}
	result.Word, result.ShareTable = word.Lemma, word.table(word.cells, false)
	result.ShareProvenance = s.provenance()
	return result, nil
}

// table gives the result for some cells, which are in order.
func (w *surveyed) table(cells []*cell, ordered bool) (t ShareTable) {
	ranked := w.ranked(cells)
	t.Uses = w.Tests
	for _, c := range cells {
		t.Groups = append(t.Groups, c.ShareGroup)
		examples := w.examples(c)
		for _, k := range ranked {
			own, count, uses := c.shares[k], c.counts[k], float64(c.Uses)
			row := SenseShare{
				Group: c.Group, SenseName: w.names[k], Share: own.Value, Low: own.Low, High: own.High, Tags: c.tags[k], Basis: c.Basis,
				Count: uses * count.Value, CountLow: uses * count.Here.Low, CountHigh: uses * count.Here.High, Examples: append([]SenseExample{}, examples[k]...),
			}
			if c.alone != nil {
				row.LabelsLow, row.LabelsHigh = &c.alone[k].Low, &c.alone[k].High
			}
			t.Senses = append(t.Senses, row)
		}
	}
	t.Test = w.compare(cells, ranked, ordered)
	return t
}

// ranked lists the senses by their mean share, and then the answers that are no sense.
func (w *surveyed) ranked(cells []*cell) []int {
	ranked, sums := make([]int, len(w.names)), make([]float64, len(w.names))
	for k, name := range w.names {
		for _, c := range cells {
			sums[k] += c.shares[k].Value
		}
		if ranked[k] = k; name.Sense == sense.NoListedSense || name.Sense == wrongBoundary {
			sums[k] = -1
		}
	}
	slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(sums[b], sums[a]) })
	return ranked
}

// compare is nil for fewer than two groups. A corrected share is never compared
// with one that has the tagger's bias, which would pass for a difference.
func (w *surveyed) compare(cells []*cell, ranked []int, ordered bool) *GroupTest {
	alike := slices.DeleteFunc(slices.Clone(cells), func(c *cell) bool { return c.Basis == Unaudited })
	if len(alike) < 2 {
		alike = slices.DeleteFunc(slices.Clone(cells), func(c *cell) bool { return c.Basis != Unaudited })
	}
	if len(alike) < len(cells) && len(cells) > 1 {
		w.note("unaudited groups are not tested against the others, since the tagger's errors would pass for a difference")
	}
	if len(alike) < 2 {
		return nil
	}
	t := &GroupTest{}
	var groups [][]prevalence.Share
	for _, c := range alike {
		t.Groups, groups = append(t.Groups, c.Group), append(groups, c.shares)
	}
	c := prevalence.Compare(groups)
	if t.Chi2, t.DF, t.V, t.Beyond = c.Chi2, c.DF, c.V, c.Beyond; c.DF > 0 {
		t.P = new(c.P())
	}
	var p []*float64
	for _, k := range ranked {
		own := c.Senses[k]
		row := SenseContrast{
			Sense: w.names[k].Sense, Lowest: t.Groups[own.Least], Highest: t.Groups[own.Most],
			Difference: groups[own.Most][k].Value - groups[own.Least][k].Value, H: own.H,
		}
		if own.DF > 0 {
			if row.P = new(own.P()); ordered {
				row.Trend = &own.Trend
			}
		}
		t.Senses, p = append(t.Senses, row), append(p, row.P)
	}
	for i, q := range falseDiscovery(p) {
		t.Senses[i].Q = q
	}
	return t
}

// falseDiscovery gives a q for each p that is not nil.
func falseDiscovery(p []*float64) []*float64 {
	var tested []float64
	for _, own := range p {
		if own != nil {
			tested = append(tested, *own)
		}
	}
	all, q := make([]*float64, len(p)), prevalence.FalseDiscovery(tested)
	for i := range p {
		if p[i] != nil {
			all[i], q = &q[0], q[1:]
		}
	}
	return all
}
