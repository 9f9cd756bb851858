package synsets

import "yuyi/internal/wordnet"

// Downward lists the types that lead down the taxonomy. The slice must not be changed.
func Downward() []string { return downward }

// Placed reports whether most synsets of a part of speech have a hypernym.
func (g *Graph) Placed(pos wordnet.POS) bool { return g.taxonomies[pos].Full }
