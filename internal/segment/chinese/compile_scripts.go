package chinese

import (
	"cmp"
	"math/bits"

	"golang.org/x/text/encoding/traditionalchinese"
)

// setScripts fills in each character's other form, and the script that it betrays.
func (x *lexicon) setScripts(p *pairing) {
	var lead perChar[int32] // the uses of a character's likeliest Traditional form
	own := p.inSimplified   // the uses that no other character accounts for
	for t, s := range p.simple {
		x.chars[t].key, x.chars[t].traditional = cmp.Or(s, uint16(t)), uint16(t)
		own[s] -= p.inTraditional[t]
	}
	for t, s := range p.simple {
		if s == 0 {
			continue
		}
		x.chars[t].script = traditionalOnly
		x.chars[s].script = scriptOfSimplified(rune(s))
		if uses := p.inTraditional[t]; uses > lead[s] && (uses > own[s] || x.chars[s].script != either) {
			lead[s], x.chars[s].traditional = uses, uint16(t)
		}
	}
	for r := rune(firstHan); r <= lastHan; r++ {
		if s := standard(r); s != r {
			x.chars[s].varies = true
			x.chars[r] = x.chars[s]
		}
	}
}

// scriptOfSimplified asks Big5 whether Traditional text uses r too. Its first
// level has the 5,401 everyday characters.
func scriptOfSimplified(r rune) script {
	switch code, err := traditionalchinese.Big5.NewEncoder().String(string(r)); {
	case err != nil:
		return simplifiedOnly
	case "\xA4\x40" <= code && code <= "\xC6\x7E":
		return either
	}
	return simplifiedMostly
}

// respellings returns the words that the characters' likeliest forms would
// misspell: 頭髮, 皇后. Of a word's spellings, the wordnet's come first, so that
// 公布 becomes 公佈 only if the wordnet allows it.
func (x *lexicon) respellings(p *pairing, lemmas []string) (words []string) {
	var shared, own []listed
	has := map[spelling]bool{}
	for _, lemma := range lemmas {
		if s, _ := spell(lemma); s[1] != 0 {
			has[s], own = true, append(own, listed{spelling: s})
		}
	}
	for _, list := range [][]listed{p.traditional, p.simplified} {
		for _, w := range list {
			if has[w.spelling] {
				shared = append(shared, w)
			}
		}
	}
	seen := make(map[wordKey]bool, len(p.simplified))
	for _, list := range [][]listed{shared, own, p.traditional, p.simplified} {
		for _, w := range list {
			key, regular, possible := emptyKey, true, true
			for _, c := range w.chars() {
				info := x.chars[c]
				key = key.With(uint64(info.key))
				regular = regular && x.chars[info.key].traditional == c
				possible = possible && (info.script == either || info.script == traditionalOnly)
			}
			// A character has several entries, and only the commonest tells its usual form.
			minor := w.spelling[1] == 0 && uint64(bits.Len32(uint32(w.count))) < x.find(key).frequency()
			if possible && !minor && !seen[key] {
				seen[key] = true
				if !regular {
					words = append(words, w.String())
				}
			}
		}
	}
	return words
}
