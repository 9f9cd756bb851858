package generate

import (
	"context"
	"math/rand/v2"

	"yuyi/internal/transformer"
)

// Session is a sequence that a model goes on from: a transformer.Session, whose methods these are, or an lm.Session.
type Session interface {
	Model() transformer.Writer
	IDs() []int32
	Slots() int
	Set(ctx context.Context, ids []int32) (next []float32, err error)
	Branch(ctx context.Context, branches []transformer.Branch) ([][]float32, error)
}

// drawer is a Session that can often draw a token without the whole distribution.
type drawer interface {
	Draw(ids []int32, temperature float64, random *rand.Rand) (id int32, logProb float64, ok bool)
}
