package workbench

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"yuyi/internal/corpus/cql"
	"yuyi/internal/corpus/sketch"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// CorpusSketchRequest is the request of CorpusSketch.
type CorpusSketchRequest struct {
	CorpusOptions
	Word     string "json:\"word\" arg:\"WORD\" required:\"true\" doc:\"a lemma, or a form of one\""
	POS      string "json:\"pos\" enum:\"noun,verb,adjective,adverb\" doc:\"the word's `CLASS`, if not its commonest\""
	Limit    int    "json:\"limit\" default:\"8\" minimum:\"0\" doc:\"list `N` partners in each relation; 0 lists all\""
	MinCount int    "json:\"min_count\" default:\"2\" minimum:\"1\" doc:\"list only partners that occur `N` times in a relation\""
	ByOrder  bool   `json:"by_order" doc:"find relations by tags and word order, even if the corpus has dependencies"`
	NoSenses bool   `json:"no_senses" doc:"sketch only the word as a whole, which needs no tagging"`
	SampleOptions
	MeaningOptions
	TimeLimit
}

// WordSketch is the result of CorpusSketch.
type WordSketch struct {
	Word      string            `json:"word"`
	POS       string            `json:"pos"`
	Uses      int               `json:"uses"`
	Relations []sketch.Relation `json:"relations"`
	Senses    []SenseSketch     `json:"senses" doc:"the commonest first"`
	Examined  int               `json:"examined" doc:"the uses whose senses were looked at; under uses if they are a sample"`

	Corpus     string   `json:"corpus"`
	Digest     string   `json:"corpus_digest"`
	Where      []string `json:"where,omitempty"`
	Version    string   `json:"version"`
	Grammar    string   `json:"grammar"`
	Convention string   `json:"convention"`
	Seed       uint64   `json:"seed"`
	MeaningProvenance
}

// SenseSketch is the sketch of those examined uses that have one sense.
type SenseSketch struct {
	Sense      string            `json:"sense"`
	Lemma      string            `json:"lemma" doc:"the word, or a multiword that holds it"`
	Definition string            `json:"definition"`
	Uses       int               `json:"uses"`
	Relations  []sketch.Relation `json:"relations"`
}

// CorpusSketch sketches a word.
var CorpusSketch = Op[CorpusSketchRequest, WordSketch]{
	Name: "corpus sketch", Summary: "List a word's typical partners by grammatical pattern, for each of its senses",
	Access: ops.Read, Run: (*Workbench).sketch,
	Help: `Partners are ranked by logDice. JSON, CSV and xlsx give each with an example and
the CQL that finds its lines. In a corpus without senses, the word's sentences
are tagged first, or a sample of them, and the tags are kept.`,
}

func (w *Workbench) sketch(ctx context.Context, r CorpusSketchRequest) (WordSketch, error) {
	c, where, err := w.subcorpus(ctx, r.CorpusOptions)
	if err != nil {
		return WordSketch{}, err
	}
	limited, cancel := r.limit(ctx)
	defer cancel()
	word, err := sketch.Find(limited, c.Corpus, where, strings.TrimSpace(r.Word), r.POS, r.ByOrder)
	if err != nil {
		return WordSketch{}, err
	}
	k, err := word.Collect(limited)
	if err != nil {
		return WordSketch{}, err
	}
	selection := sketch.Selection{MinCount: r.MinCount, Limit: r.Limit}
	result := WordSketch{
		Word: word.Text, POS: word.Class, Uses: len(word.Uses), Relations: k.Relations(selection), Senses: []SenseSketch{},
		Corpus: c.Name, Digest: c.Digest(), Where: r.Where, Version: version, Grammar: word.Grammar.Name, Seed: r.Seed,
		Convention: "logDice of the relation's count and the partner's frequency",
	}
	if len(result.Relations) == 0 {
		progress.Noticef(ctx, "%s has no partner that occurs %d times in a pattern; --min-count 1 lists all", word.Text, r.MinCount)
	}
	if r.NoSenses {
		return result, nil
	}
	senses := w.corpusSenses(ctx, c, r.MeaningOptions)
	err = r.addSenses(&result, k, selection, senses)
	if isAbsent(err) && len(r.Wordnets)+len(r.Models) == 0 {
		progress.Noticef(ctx, "the senses are left out: %v", err)
		return result, nil
	}
	result.MeaningProvenance = senses.provenance()
	return result, err
}

// weigh weighs the uses to examine: all that have stored senses, and at most r.Sample others.
func (r CorpusSketchRequest) weigh(s *corpusSenses, uses []int) map[int]float64 {
	weights := map[int]float64{}
	var untagged []int
	for _, pos := range uses {
		if segment, _ := s.corpus.Locate(pos); segment.Tagged() {
			weights[pos] = 1
		} else {
			untagged = append(untagged, pos)
		}
	}
	sample := r.sample(untagged)
	n := len(sample)
	if n < len(untagged) {
		progress.Noticef(s.ctx, "senses are counted in a random %d of the %d uses that have none stored; --sample 0 tags them all", n, len(untagged))
	}
	for _, pos := range sample {
		weights[pos] = float64(len(untagged)) / float64(n)
	}
	return weights
}

func (r CorpusSketchRequest) addSenses(result *WordSketch, k *sketch.Sketch, selection sketch.Selection, s *corpusSenses) error {
	wn, err := s.wordnet(cmp.Or(text.LangOf(k.Text), s.lang()))
	if err != nil {
		return err
	}
	s.use(wn)
	weights := r.weigh(s, k.Uses)
	positions := slices.Sorted(maps.Keys(weights))
	tags, err := s.tags(positions)
	if err != nil {
		return err
	}
	bySense := map[string]map[int]float64{}
	for i, tag := range tags {
		for id := range strings.SplitSeq(tag.Sense, ";") {
			if id == "" || tag.P < r.MinP {
				continue
			}
			if bySense[id] == nil {
				bySense[id] = map[int]float64{}
			}
			bySense[id][positions[i]] = weights[positions[i]]
		}
	}
	for id, uses := range bySense {
		name, err := senseName(wn, id)
		if err != nil {
			return err
		}
		sketched := SenseSketch{Sense: id, Lemma: name.Lemma, Definition: name.Definition, Uses: len(uses)}
		selection.Weight, selection.Condition = func(pos int) float64 { return uses[pos] }, "sense="+cql.Quote(id)
		if wordnet.Key(sketched.Lemma) != wordnet.Key(k.Text) { // with =, the word would stand for the whole of its multiword
			selection.Condition = "!(sense!=" + cql.Quote(id) + ")"
		}
		sketched.Relations = k.Relations(selection)
		result.Senses = append(result.Senses, sketched)
	}
	slices.SortFunc(result.Senses, func(a, b SenseSketch) int { return cmp.Or(b.Uses-a.Uses, strings.Compare(a.Sense, b.Sense)) })
	result.Examined = len(positions)
	return nil
}
