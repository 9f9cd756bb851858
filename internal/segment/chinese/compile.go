package chinese

import (
	"math/bits"
	"slices"
	"strings"

	"yuyi/internal/corpus/sinica"
	"yuyi/internal/pack"
	"yuyi/internal/wordnet"
)

// broadWordnet is how many words with CKIP tags make a wordnet comparable to
// CWN, which has about 9,600 and with which the shipped model is trained.
const broadWordnet = 5000

// compile makes the sections of a lexicon from gse's lists and a wordnet, which may be nil.
func compile(w *wordnet.Wordnet) ([]pack.Part, error) {
	p := pairLists(parseList(simplifiedList), parseList(traditionalList))
	// Prefixes add about half as many keys again, so the table ends two thirds full.
	words := len(p.simplified)
	if w != nil {
		words += maxListed * w.Info().Words / 2
	}
	x := &lexicon{slots: make([]uint64, words*9/4), chars: make([]char, lastHan+1)}
	x.setScripts(p)
	for _, list := range [][]listed{p.simplified, p.traditional} {
		for _, word := range list {
			x.addListed(word)
		}
	}
	x.setTraits(p.simplified)
	var lemmas []string
	if w != nil {
		var err error
		if lemmas, err = x.addWordnet(w); err != nil {
			return nil, err
		}
	}
	respelt := x.respellings(p, lemmas)
	variants := slices.DeleteFunc(lemmas, func(word string) bool {
		return !strings.ContainsFunc(word, func(r rune) bool { return x.char(r).varies })
	})
	for r := rune(firstHan); r <= lastHan; r++ {
		x.chars[r].alone = x.find(emptyKey.With(uint64(x.chars[r].key)))
	}
	return []pack.Part{
		pack.JSONPart("info", x.lexiconInfo),
		{Name: "slots", Data: pack.Raw(x.slots)},
		{Name: "chars", Data: rawChars(x.chars)},
		{Name: "respelt", Data: []byte(strings.Join(respelt, "\n"))},
		{Name: "variants", Data: []byte(strings.Join(variants, "\n"))},
	}, nil
}

// add makes room for a word and its prefixes, and returns the word's slot.
func (x *lexicon) add(chars []uint16) *uint64 {
	key := emptyKey
	var slot *uint64
	for _, c := range chars {
		if slot != nil {
			*slot |= uint64(continues)
		}
		key = key.With(uint64(x.chars[c].key))
		slot = x.slot(key)
		*slot |= uint64(key) >> 32 << 32
	}
	return slot
}

// addListed keeps the commonest of the words that share a key.
func (x *lexicon) addListed(w listed) {
	slot := x.add(w.chars())
	if frequency := uint64(bits.Len32(uint32(max(w.count, 1)))); frequency > entry(*slot).frequency() {
		*slot = *slot&^(1<<senseTagBits-1<<frequencyBits) | frequency<<frequencyBits | uint64(w.tag)<<listedTagBits
	}
}

// addWordnet adds the wordnet's words, and returns those that a lexicon can hold.
func (x *lexicon) addWordnet(w *wordnet.Wordnet) (lemmas []string, err error) {
	index, err := w.Index()
	if err != nil {
		return nil, err
	}
	senses := map[*uint64][]wordnet.SenseRef{}
	for word := range index.Words() {
		if s, ok := spell(word); ok {
			slot := x.add(s.chars())
			senses[slot] = append(senses[slot], index.Senses(word)...)
			lemmas = append(lemmas, word)
		}
	}
	tagged := 0
	for slot, refs := range senses {
		tags, err := commonestTags(w, refs)
		if err != nil {
			return nil, err
		}
		*slot |= uint64(inWordnet) | tags<<senseTagBits
		if tags != 0 {
			tagged++
		}
	}
	x.Broad = tagged >= broadWordnet
	return lemmas, nil
}

// commonestTags packs the three tags that most senses have. It ignores the
// senses' counts, which a user may not have installed.
func commonestTags(w *wordnet.Wordnet, refs []wordnet.SenseRef) (packed uint64, err error) {
	votes := make([]int, len(sinica.Tags))
	for _, ref := range refs {
		sense, err := w.Sense(ref)
		if err != nil {
			return 0, err
		}
		for _, tag := range sense.Tags {
			tag, _ = sinica.Simplify(tag)
			if i := slices.Index(sinica.Tags, tag); i >= 0 {
				votes[i]++
			}
		}
	}
	for n := range 3 {
		if i := slices.Index(votes, slices.Max(votes)); votes[i] > 0 {
			packed, votes[i] = packed|uint64(i+1)<<(6*n), 0
		}
	}
	return packed, nil
}
