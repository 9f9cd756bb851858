package english

import (
	"cmp"
	"maps"
	"slices"
)

// profile is what a word is like wherever it occurs: its commonest tag, its
// second if that is not rare, and whether it usually has a capital. It lets
// the tagger look ahead, and knows the many words that only raw text has.
// The zero value is an unknown word's.
type profile uint16

const (
	profileBits = 11
	tagBits     = 5
)

func (p profile) first() uint64 { return uint64(p) & (1<<tagBits - 1) }

// has reports whether t is among the word's usual tags.
func (p profile) has(t tag) bool {
	return p.first() == uint64(t)+1 || uint64(p)>>tagBits&(1<<tagBits-1) == uint64(t)+1
}

// profiles is a hash table with linear probing. A slot holds 21 bits of a
// word's hash over its profile, or 0.
type profiles []uint32

const longestProbe = 16

func (t profiles) home(hash uint64) int { return int(hash >> 32 * uint64(len(t)-longestProbe) >> 32) }

func (t profiles) of(hash uint64) profile {
	for _, slot := range t[t.home(hash):][:longestProbe] {
		if slot == 0 || (slot^uint32(hash))>>profileBits == 0 {
			return profile(slot & (1<<profileBits - 1))
		}
	}
	return 0
}

// usage counts one word's occurrences.
type usage struct {
	tags            [tagCount]int32
	total, capitals int32 // capitals is the balance of capital over small letters, inside sentences
}

// census counts words by hash.
type census map[uint64]*usage

func (c census) add(words []word) {
	for i := range words {
		w := &words[i]
		if w.tag == noTag {
			continue
		}
		u := c[w.hash]
		if u == nil {
			u = &usage{}
			c[w.hash] = u
		}
		u.tags[w.tag]++
		u.total++
		switch {
		case w.casing == lowerCase:
			u.capitals -= 2 // titles and names give capitals to common words too
		case w.casing != caseless && i > 0:
			u.capitals++
		}
	}
}

func (u *usage) profile() profile {
	tags := u.tags
	first := slices.Index(tags[:], slices.Max(tags[:]))
	tags[first] = 0
	p := profile(first + 1)
	if most := slices.Max(tags[:]); 12*most > u.total {
		p |= profile(slices.Index(tags[:], most)+1) << tagBits
	}
	if u.capitals > 0 {
		p |= 1 << (2 * tagBits)
	}
	return p
}

// profiles keeps the commonest words. It leaves out the rare ones even where
// there is room, so that training meets unknown words as tagging will.
func (c census) profiles() profiles {
	const fewestUses, mostWords = 3, 80_000
	hashes := slices.DeleteFunc(slices.Collect(maps.Keys(c)), func(h uint64) bool { return c[h].total < fewestUses })
	slices.SortFunc(hashes, func(a, b uint64) int { return cmp.Or(cmp.Compare(c[b].total, c[a].total), cmp.Compare(a, b)) })
	hashes = hashes[:min(len(hashes), mostWords)]
	t := make(profiles, len(hashes)*3/2+longestProbe)
	for _, hash := range hashes {
		slots := t[t.home(hash):][:longestProbe]
		if free := slices.Index(slots, 0); free >= 0 {
			slots[free] = uint32(hash)>>profileBits<<profileBits | uint32(c[hash].profile())
		}
	}
	return t
}
