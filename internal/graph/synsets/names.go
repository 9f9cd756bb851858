package synsets

import (
	"errors"
	"math/bits"
	"slices"

	"github.com/zeebo/xxh3"

	"yuyi/internal/graph"
	"yuyi/internal/pack"
	"yuyi/internal/wordnet"
)

// names are stored, both ways, since to work one out costs more than a measure.
type names struct {
	text      string
	at, slots []uint32
}

func compileNames(wn *wordnet.Wordnet) ([]pack.Part, error) {
	n := wn.Info().Synsets
	var text []byte
	at, slots := make([]uint32, n+1), make([]uint32, 2<<bits.Len(uint(n)))
	for ref := range wordnet.SynsetRef(n) {
		name, err := wn.Name(ref)
		if err != nil {
			return nil, err
		}
		text = append(text, name...)
		at[ref+1] = uint32(len(text))
		slot := int(xxh3.HashString(name)) & (len(slots) - 1)
		for slots[slot] != 0 {
			slot = (slot + 1) & (len(slots) - 1)
		}
		slots[slot] = uint32(ref + 1)
	}
	return []pack.Part{{Name: "names", Data: text}, {Name: "names.at", Data: pack.Raw(at)}, {Name: "names.hash", Data: pack.Raw(slots)}}, nil
}

func loadNames(f *pack.File, n int) (names, error) {
	text, textErr := f.Bytes("names")
	at, atErr := pack.Array[uint32](f, "names.at")
	slots, slotsErr := pack.Array[uint32](f, "names.hash")
	if err := errors.Join(textErr, atErr, slotsErr); err != nil {
		return names{}, err
	}
	if len(at) != n+1 || !slices.IsSorted(at) || int(at[n]) != len(text) || !slices.Contains(slots, 0) ||
		bits.OnesCount(uint(len(slots))) != 1 || int(slices.Max(slots)) > n {
		return names{}, f.Damaged("its names point outside themselves")
	}
	return names{string(text), at, slots}, nil // a copy, so that callers may keep names after Close
}

// Name is what wordnet.Name calls a synset: dog.n.01.
func (x *names) Name(n graph.Node) string { return x.text[x.at[n]:x.at[n+1]] }

// None stands for no synset.
const None = ^graph.Node(0)

// Named finds the synset with exactly each name, or None.
func (x *names) Named(list []string) []graph.Node {
	// Each step is a loop of its own, so that its waits for memory overlap.
	nodes, slots, guesses := make([]graph.Node, len(list)), make([]int, len(list)), make([]string, len(list))
	mask := len(x.slots) - 1
	for i, name := range list {
		slots[i] = int(xxh3.HashString(name)) & mask
	}
	for i, slot := range slots {
		nodes[i] = graph.Node(x.slots[slot]) - 1
	}
	for i, n := range nodes {
		if n != None {
			guesses[i] = x.Name(n)
		}
	}
	for i, name := range list {
		for slot, guess := slots[i], guesses[i]; nodes[i] != None && guess != name; {
			slot = (slot + 1) & mask
			if nodes[i] = graph.Node(x.slots[slot]) - 1; nodes[i] != None {
				guess = x.Name(nodes[i])
			}
		}
	}
	return nodes
}
