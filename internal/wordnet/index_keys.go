package wordnet

import "iter"

// Keys yields each key that has senses, aliases among them, with its senses.
func (x *Index) Keys() iter.Seq2[string, []SenseRef] {
	return func(yield func(string, []SenseRef) bool) {
		for place := range x.flags {
			if senses := x.senses[x.sensesAt[place]:x.sensesAt[place+1]]; len(senses) > 0 && !yield(x.key(uint32(place)), senses) {
				return
			}
		}
	}
}
