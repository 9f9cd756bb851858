package workbench

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"yuyi/internal/cluster"
	"yuyi/internal/corpus"
	"yuyi/internal/corpus/sketch"
	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/record"
	"yuyi/internal/sense/induce"
	"yuyi/internal/text"
	"yuyi/internal/transformer"
)

// InduceOptions say how uses are clustered. Requests embed them.
type InduceOptions struct {
	Clusters    int    "json:\"clusters\" minimum:\"0\" maximum:\"100\" doc:\"make `N` clusters (default as many as the uses show)\""
	MinSize     int    "json:\"min_size\" minimum:\"0\" maximum:\"5000\" doc:\"a cluster has at least `N` uses (default one in a hundred, or 2)\""
	MaskedModel string "json:\"masked_model\" doc:\"the masked language model that reads the uses, by Hugging Face `ID` or folder\""
}

func (o InduceOptions) options() induce.Options {
	return induce.Options{Clusters: o.Clusters, MinSize: o.MinSize}
}

// SenseInduceRequest is the request of SenseInduce.
type SenseInduceRequest struct {
	WordInCorpus
	InduceOptions
	Sample      int    "json:\"sample\" default:\"500\" minimum:\"0\" maximum:\"5000\" doc:\"cluster a random `N` of the uses; 0 takes all, up to 5000\""
	Seed        uint64 "json:\"seed\" default:\"1\" doc:\"`N` chooses the sample\""
	Examples    int    "json:\"examples\" default:\"3\" minimum:\"1\" doc:\"give `N` examples of each cluster\""
	Substitutes int    "json:\"substitutes\" default:\"8\" minimum:\"0\" maximum:\"100\" doc:\"give `N` substitutes for each cluster\""
	NoSenses    bool   `json:"no_senses" doc:"do not match the clusters to a wordnet"`
	Name        string "json:\"name\" doc:\"store the result as `NAME`, in place of the word\""
}

// SenseInduce clusters a word's uses.
var SenseInduce = Op[SenseInduceRequest, Induction]{
	Name: "sense induce", Summary: "Cluster a word's uses into senses, and flag those that the wordnet lacks",
	Access: ops.Write, Run: (*Workbench).induce,
	Help: `The clusters owe nothing to a wordnet, and the word need not be in one. They are
then matched to its senses by the tagger, which --model and --head choose.

JSONL, CSV, TSV and xlsx have a row for each use, with its cluster. The latest
result of each name is kept for 'yuyi sense add --from-cluster NAME:NUMBER'.`,
}

func (w *Workbench) inducer(ctx context.Context, lang text.Lang, model string, precision transformer.Precision) (*induce.Inducer, error) {
	encoder, err := w.encoder(ctx, cmp.Or(model, induce.DefaultModel(lang)), precision)
	if err != nil {
		return nil, err
	}
	return shared(w, fmt.Sprintln("inducer", lang, encoder.Name(), encoder.Precision()), func() (*induce.Inducer, error) { return induce.New(encoder, lang) })
}

func (w *Workbench) induce(ctx context.Context, r SenseInduceRequest) (Induction, error) {
	word, err := w.uses(ctx, r.WordInCorpus)
	if err != nil {
		return Induction{}, err
	}
	inducer, err := w.inducer(ctx, word.Lang, r.MaskedModel, r.Precision)
	if err != nil {
		return Induction{}, err
	}
	in := Induction{
		Name: cmp.Or(strings.TrimSpace(r.Name), word.Lemma), Word: word.Lemma, POS: r.POS, Lang: word.Lang, Total: len(word.Positions),
		Model: inducer.Model(), Numbers: r.Precision.Resolve(), Corpus: word.corpus.Name, Digest: word.corpus.Digest(), Where: r.Where, Version: version, Seed: r.Seed,
	}
	var uses []induce.Use
	for _, pos := range (SampleOptions{Sample: cmp.Or(r.Sample, induce.MaxUses), Seed: r.Seed}).sample(word.Positions) {
		u := word.sentence(pos)
		uses = append(uses, u)
		in.Uses = append(in.Uses, InducedUse{Position: pos, Left: u.Text[:u.Start], Match: u.Of(u.Text), Right: u.Text[u.End:]})
	}
	if len(uses) < 20 {
		progress.Noticef(ctx, "the clusters of fewer than 20 uses are unreliable")
	}
	found, err := inducer.Induce(ctx, word.Lemma, uses, r.options())
	if err != nil {
		return Induction{}, err
	}
	if err := in.describe(ctx, word, found, r); err != nil {
		return Induction{}, err
	}
	if !r.NoSenses {
		err = in.match(word, found)
		if isAbsent(err) && len(r.Wordnets)+len(r.Models) == 0 {
			progress.Noticef(ctx, "the clusters are not matched to senses: %v", err)
		} else if err != nil {
			return Induction{}, err
		}
	}
	for c := range in.Clusters {
		for _, i := range found.Typical(c, r.Examples) {
			in.Clusters[c].Examples = append(in.Clusters[c].Examples, in.Uses[i])
		}
	}
	return in, w.storeInduction(in)
}

func (in *Induction) describe(ctx context.Context, word *wordUses, found *induce.Senses, r SenseInduceRequest) error {
	places, err := cluster.Map(ctx, found.Distances, r.Seed)
	if err != nil {
		return err
	}
	substitutes, err := found.Substitutes(ctx, r.Substitutes, word.lexicon())
	if err != nil {
		return err
	}
	for c, members := range found.Clusters {
		for _, i := range members {
			in.Uses[i].Cluster, in.Uses[i].X, in.Uses[i].Y = c+1, math.Round(places[i][0]*1e3)/1e3, math.Round(places[i][1]*1e3)/1e3
		}
		in.Clusters = append(in.Clusters, InducedCluster{
			Cluster: c + 1, Size: len(members), Share: float64(len(members)) / float64(len(in.Uses)), POS: r.POS,
			Substitutes: append([]string{}, substitutes[c]...), Senses: []MatchedSense{},
		})
	}
	return in.findClasses(word)
}

// findClasses gives each cluster the class that most of its uses are tagged with in the corpus.
func (in *Induction) findClasses(word *wordUses) error {
	if in.POS != "" || word.Tokens > 1 || word.corpus.CheckAttribute(corpus.POS) != nil {
		return nil //nolint:nilerr // a corpus need not have tags
	}
	most := make([]int, len(in.Clusters))
	for _, class := range sketch.Classes {
		inClass, err := word.senses.uses(word.where, word.Lemma, class)
		if err != nil && fault.KindOf(err) == fault.NotFound {
			continue
		} else if err != nil {
			return err
		}
		counts := make([]int, len(in.Clusters))
		for _, u := range in.Uses {
			if _, ok := slices.BinarySearch(inClass.Positions, u.Position); ok {
				counts[u.Cluster-1]++
			}
		}
		for c, n := range counts {
			if n > most[c] {
				most[c], in.Clusters[c].POS = n, class
			}
		}
	}
	return nil
}

// sentence is the one that holds a use, or as much of it as is near.
func (u *wordUses) sentence(position int) induce.Use {
	const reach = 60
	s, pos := u.corpus.Locate(position)
	from, to := around(s, pos, u.Tokens, reach, corpus.Sentence)
	to = max(to, pos+u.Tokens) // a phrase may run over the end of a sentence
	passage, tokens := s.Passage(from, to)
	return induce.Use{Text: record.BlankControls(passage), Start: tokens[pos-from].Start, End: tokens[pos-from+u.Tokens-1].End}
}

// lexicon is the words of the corpus.
func (u *wordUses) lexicon() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, s := range u.corpus.Segments {
			for words, id := s.Attribute(corpus.Word), 0; id < words.Len(); id++ {
				if !yield(words.Value(id)) {
					return
				}
			}
		}
	}
}
