package perceptron

import (
	"math/bits"

	"github.com/zeebo/xxh3"
)

// Feature is the hash of a fact about an item, such as "the next word is of":
//
//	perceptron.Template(nextWord).With(perceptron.Hash("of"))
//
// Stored models depend on these hashes, so they must never change.
type Feature uint64

// Template begins a feature. Each kind of fact needs its own number.
func Template(n int) Feature { return Feature(0x243F6A8885A308D3).With(uint64(n)) }

// With adds a value to the feature: a hash, a code point, a class. Order matters.
func (f Feature) With(value uint64) Feature {
	hi, lo := bits.Mul64(uint64(f)^value, 0x9E3779B97F4A7C15)
	return Feature(hi ^ lo)
}

// Hash turns a string into a value for With.
func Hash(s string) uint64 { return xxh3.HashString(s) }

// bucket maps the feature's high bits to [0, n).
func (f Feature) bucket(n int) int { return int(uint64(f) >> 32 * uint64(n) >> 32) }

// check tells apart the features of one bucket.
func (f Feature) check() uint16 { return uint16(f) }
