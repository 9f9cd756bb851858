package workbench

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/pack"
	"yuyi/internal/text"
	"yuyi/internal/transformer"
	"yuyi/internal/wordnet"
)

// Induction is a word's uses in clusters. The latest of each name is stored.
type Induction struct {
	Name     string           `json:"name" doc:"cluster 2 is NAME:2"`
	Word     string           `json:"word"`
	POS      string           `json:"pos" doc:"noun, verb, adjective or adverb; empty if the uses are of any class"`
	Lang     text.Lang        `json:"lang"`
	Total    int              `json:"total" doc:"the word's uses, of which those in uses are a sample"`
	Clusters []InducedCluster `json:"clusters" doc:"the largest first"`
	Uses     []InducedUse     `json:"uses" doc:"in the order of the corpus"`

	Model   string                `json:"masked_model"`
	Numbers transformer.Precision `json:"masked_model_precision"`
	Corpus  string                `json:"corpus"`
	Digest  string                `json:"corpus_digest"`
	Where   []string              `json:"where,omitempty"`
	Version string                `json:"version"`
	Seed    uint64                `json:"seed"`
	MeaningProvenance
}

// InducedCluster is uses that seem to share a sense.
type InducedCluster struct {
	Cluster     int            `json:"cluster" doc:"its number, from 1"`
	Size        int            `json:"size"`
	Share       float64        `json:"share" doc:"of the sample"`
	POS         string         `json:"pos" doc:"the commonest class of its uses, if the corpus tells"`
	Substitutes []string       `json:"substitutes" doc:"words that could stand in the word's place, the most telling first"`
	Examples    []InducedUse   `json:"examples" doc:"the most typical first"`
	Senses      []MatchedSense `json:"senses" doc:"the wordnet's senses that are found in it, the commonest first"`
	Coverage    *float64       `json:"coverage" doc:"how well the wordnet covers it, from 0 to 1; null if it was not matched"`
	Uncovered   bool           `json:"uncovered" doc:"no sense seems to cover it"`
	Doubtful    bool           `json:"doubtful" doc:"it is uncovered, or nearly"`
}

// MatchedSense is a sense, and its mean probability over a cluster's uses.
type MatchedSense struct {
	Sense      string  `json:"sense"`
	Lemma      string  `json:"lemma" doc:"the word, or a multiword that holds it"`
	Share      float64 `json:"share"`
	Definition string  `json:"definition"`
}

// InducedUse is one use of the word. Left, Match and Right join to its sentence.
type InducedUse struct {
	Cluster  int     `json:"cluster"`
	Position int     `json:"position" doc:"of the token, from 0"`
	Left     string  `json:"left"`
	Match    string  `json:"match"`
	Right    string  `json:"right"`
	Sense    string  `json:"sense" doc:"its label or else the tagger's likeliest, if it was matched"`
	X        float64 `json:"x" doc:"its place on a map where like uses are near"`
	Y        float64 `json:"y"`
}

func inductionFormat() pack.Format {
	return pack.Format{Kind: "induction", Version: 1, Remedy: "run 'yuyi sense induce' again"}
}

// inductionPath hashes the name, since a word need not be a safe name for a file.
func (w *Workbench) inductionPath(name string) string {
	return filepath.Join(w.cacheDir(), "induced", fmt.Sprintf("%.12x.yuyi", sha256.Sum256([]byte(wordnet.Key(name)))))
}

func (w *Workbench) storeInduction(in Induction) error {
	return pack.WriteFile(w.inductionPath(in.Name), inductionFormat(), pack.JSONPart("induction", in))
}

// InductionName is the request of SenseClusters.
type InductionName struct {
	Name string `json:"name" arg:"NAME" required:"true" doc:"the word of a 'yuyi sense induce', or its --name"`
}

// SenseClusters gives an induction again.
var SenseClusters = Op[InductionName, Induction]{
	Name: "sense clusters", Summary: "Show the clusters that 'yuyi sense induce' stored, without running a model", Access: ops.Read,
	Run: func(w *Workbench, _ context.Context, r InductionName) (Induction, error) {
		return w.storedInduction(r.Name)
	},
}

func (w *Workbench) storedInduction(name string) (in Induction, err error) {
	f, err := pack.Open(w.inductionPath(name), inductionFormat())
	if errors.Is(err, fs.ErrNotExist) {
		return in, fault.Errorf(fault.NotFound, "no induction is named %q; make one with 'yuyi sense induce %s --corpus NAME'", name, name)
	} else if err != nil {
		return in, err
	}
	defer f.Close()
	err = f.JSON("induction", &in)
	return in, err
}

// inducedCluster reads the stored cluster that is named as NAME:NUMBER, and the induction that it is part of.
func (w *Workbench) inducedCluster(id string) (in Induction, c InducedCluster, err error) {
	colon := strings.LastIndex(id, ":")
	number, err := strconv.Atoi(id[colon+1:])
	if colon < 1 || err != nil {
		return in, c, fault.Invalidf("%q names no cluster; give the name of an induction and a cluster's number, as in bank:2", id)
	}
	if in, err = w.storedInduction(strings.TrimSpace(id[:colon])); err != nil {
		return in, c, err
	}
	if number < 1 || number > len(in.Clusters) {
		return in, c, fault.Errorf(fault.NotFound, "the induction %s has no cluster %d; its clusters are 1 to %d", in.Name, number, len(in.Clusters))
	}
	return in, in.Clusters[number-1], nil
}
