// Package kglm is the knowledge graph language model of Logan et al. (2019).
//
// An LSTM reads the words. At each place it chooses between
//
//	a word            from its vocabulary
//	a new entity      from the whole graph
//	a related entity  a parent among those mentioned so far, then one of the
//	                  parent's relations, then any tail of that
//
// and an entity is then spelt by one of its names. Facts and names are looked up and
// not learnt, so they can be edited.
package kglm

import (
	"math"
	"math/rand/v2"

	"github.com/gomlx/gomlx/core/graph"

	"yuyi/internal/lm/neural"
	"yuyi/internal/train"
)

// Design is the network's shape.
type Design struct {
	Dim    int `json:"dim"`
	Hidden int `json:"hidden"`
	Layers int `json:"layers"`
}

func (d Design) lstm() neural.LSTM {
	return neural.LSTM{Name: "lstm", Inputs: d.Dim, Hidden: d.Hidden, Layers: d.Layers}
}

// The choices at a place.
const (
	plain = iota
	fresh
	related
	choices
)

// The weights that are not learnt: [entity, width], and the log of each entity's count, [entity].
const entityVectors, entityPrior = "entities", "prior"

// initial takes the relations' vectors, of the entities' width, in the order of edge.relation.
func (d Design) initial(words, width int, relations []float32, r *rand.Rand) train.Weights {
	weights := train.Weights{
		"embedding": neural.Uniform(r, 0.5, words+2, d.Dim), // and the unknown word, and the start
		"relations": {Shape: []int{len(relations) / width, width}, Values: relations},
	}
	d.lstm().Init(weights, r)
	dense := func(name string, outputs int) {
		weights[name], weights[name+".bias"] = neural.Uniform(r, 1/math.Sqrt(float64(d.Hidden)), d.Hidden, outputs), neural.Uniform(r, 0, 1, outputs)
	}
	dense("word", words+1)
	dense("choice", choices)
	dense("parent", width)
	dense("relation", width)
	dense("recency", reach)
	return weights
}

// network asks for each weight by name. Its methods take the LSTM's outputs, [place, hidden], and give logits.
type network func(name string) *graph.Node

func (n network) dense(name string, h *graph.Node) *graph.Node {
	return train.Dense(h, n(name), n(name+".bias"))
}

func (n network) rows(table string, ids *graph.Node) *graph.Node {
	return graph.Gather(n(table), graph.InsertAxes(ids, -1))
}

// newEntities asks for what lies near parent + relation, as TransE's tails do.
func (n network) newEntities(h *graph.Node) *graph.Node {
	query := graph.Add(n.dense("parent", h), n.dense("relation", h))
	return graph.Add(graph.Einsum("nd,ed->ne", query, n(entityVectors)), graph.InsertAxes(n(entityPrior), 0))
}

// parents takes each place's local graph, [place, reach].
func (n network) parents(h, local *graph.Node) *graph.Node {
	return graph.Add(graph.Einsum("nd,npd->np", n.dense("parent", h), n.rows(entityVectors, local)), n.dense("recency", h))
}

func (n network) relations(h *graph.Node) *graph.Node {
	return graph.Einsum("nd,rd->nr", n.dense("relation", h), n("relations"))
}
