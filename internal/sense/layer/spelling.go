package layer

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
	"golang.org/x/text/unicode/norm"

	"yuyi/internal/corpus"
	"yuyi/internal/pack"
	"yuyi/internal/parallel"
	"yuyi/internal/segment/english"
	"yuyi/internal/sense"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// speller says under which of a wordnet's keys a word might be found. It errs
// towards too many: a sentence is screened before it is tagged.
type speller struct {
	index   *wordnet.Index
	english bool
	fold    func(rune) rune // makes Simplified, Traditional and variant characters one; nil in English
}

// outline is the same for all spellings that the tagger might take for one.
func (sp speller) outline(s string) string {
	if strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		s = norm.NFKD.String(s)
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '-' || r == '_' || r == '‐':
			return ' '
		case r < utf8.RuneSelf:
		case sp.fold != nil && text.IsHan(r):
			return sp.fold(sp.fold(r)) // a Simplified character may be the Traditional form of another
		case unicode.Is(unicode.Mn, r):
			return -1
		}
		return unicode.ToLower(r)
	}, s)
}

// forms are the outlines of a word and of all that it may inflect.
func (sp speller) forms(word string) []string {
	forms := []string{word}
	if sp.english {
		forms = english.Lemmas(nil, word)
		for _, lemma := range forms {
			forms = sense.Lookups(forms, sp.index, lemma)
		}
	}
	for i, form := range forms {
		forms[i] = sp.outline(form)
	}
	slices.Sort(forms)
	return slices.Compact(forms)
}

// formTable has the forms of each value of an attribute. Its sections are
//
//	forms  each form, and a NUL after it
//	at     uint64 for each value and one more: where its forms begin
//
// Raise its version with any change to how English is lemmatised or Chinese folded.
type formTable struct {
	file  *pack.File
	forms string
	at    []uint64
}

func (t *formTable) of(id int) iter.Seq[string] {
	return strings.SplitSeq(t.forms[t.at[id]:t.at[id+1]-1], "\x00")
}

// share is how many values one core spells at a time. An attribute with fewer is not worth a file.
const share = 1 << 13

func (sp speller) table(ctx context.Context, a *corpus.Attribute, cacheDir, wordnetDigest string) (*formTable, error) {
	if a.Len() <= share {
		cacheDir = ""
	}
	return pack.Cached[*formTable]{
		Dir: cacheDir, Name: fmt.Sprintf("forms-%.24s-%x.yuyi", wordnetDigest, xxh3.HashString(a.Name)),
		Format:  pack.Format{Kind: "word forms", Version: 1, Remedy: "delete it"},
		Compile: func() ([]pack.Part, error) { return sp.compile(ctx, a) },
		Load: func(f *pack.File) (*formTable, error) {
			forms, err := f.Bytes("forms")
			if err != nil {
				return nil, err
			}
			at, err := pack.Array[uint64](f, "at")
			return &formTable{f, string(forms), at}, err
		},
	}.Open()
}

func (sp speller) compile(ctx context.Context, a *corpus.Attribute) ([]pack.Part, error) {
	at, shares := make([]uint64, a.Len()+1), make([][]byte, (a.Len()+share-1)/share)
	err := parallel.Each(ctx, len(shares), func(_ context.Context, _, i int) error {
		for id := i * share; id < min(a.Len(), (i+1)*share); id++ {
			forms := strings.Join(sp.forms(a.Value(id)), "\x00") + "\x00"
			shares[i], at[id+1] = append(shares[i], forms...), uint64(len(forms))
		}
		return nil
	})
	for id := range a.Len() {
		at[id+1] += at[id]
	}
	return []pack.Part{{Name: "forms", Data: slices.Concat(shares...)}, {Name: "at", Data: pack.Raw(at)}}, err
}
