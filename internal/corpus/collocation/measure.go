// Package collocation counts the words around a query's hits, and measures how
// strongly each is drawn to them.
package collocation

import "math"

// Table is the counts from which association is measured: A and B occur O times
// together, FA and FB times in all, among N tokens. A measure is NaN or infinite
// where it is undefined.
type Table struct{ O, FA, FB, N float64 }

// Expected is what O would be by chance.
func (t Table) Expected() float64 { return t.FA * t.FB / t.N }

// LogDice does not depend on N. It is 14 if A and B always occur together.
func (t Table) LogDice() float64 { return 14 + math.Log2(2*t.O/(t.FA+t.FB)) }

// MI is pointwise mutual information, in bits.
func (t Table) MI() float64 { return math.Log2(t.O / t.Expected()) }

// MI3 is MI with O cubed, which favours frequent pairs.
func (t Table) MI3() float64 { return t.MI() + 2*math.Log2(t.O) }

// TScore is the excess of O over chance, in standard errors.
func (t Table) TScore() float64 { return (t.O - t.Expected()) / math.Sqrt(t.O) }

// LogLikelihood is G² over the four cells. It has no sign, and is NaN if a cell
// is negative. For a word that occurs a times in n tokens and b times in m
// others, the table is {a, n, a + b, n + m}.
func (t Table) LogLikelihood() float64 {
	cell := func(observed, row, column float64) float64 {
		switch expected := row * column / t.N; {
		case observed < 0:
			return math.NaN()
		case observed == 0:
			return 0
		default: // the last cell is near its expected value, where Log loses digits
			return observed * math.Log1p((observed-expected)/expected)
		}
	}
	notA, notB := t.N-t.FA, t.N-t.FB
	return max(0, 2*(cell(t.O, t.FA, t.FB)+cell(t.FA-t.O, t.FA, notB)+cell(t.FB-t.O, notA, t.FB)+cell(notA-t.FB+t.O, notA, notB)))
}
