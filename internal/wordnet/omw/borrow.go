package omw

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"yuyi/internal/wordnet"
)

// Wants reports whether a lexicon has links to English, and lacks most
// definitions or, not being English, all relations between synsets.
func Wants(lex *wordnet.Lexicon) bool {
	undefined, related, linked := 0, false, HasOffsets(lex.Info)
	for i := range lex.Synsets {
		s := &lex.Synsets[i]
		if related, linked = related || len(s.Relations) > 0, linked || s.ILI != ""; s.Definition == "" {
			undefined++
		}
	}
	return linked && lex.Info.BorrowedFrom() == "" && (2*undefined > len(lex.Synsets) || !related && lex.Info.Lang != "en")
}

// HasOffsets reports whether a wordnet says that its synsets' ids are offsets
// of WordNet 3.0: a tab file does, and so does what builds on OMW's copy of that.
func HasOffsets(info wordnet.Info) bool {
	return wordnet.Value(info.Extra, fromTab.Name) == fromTab.Value || strings.HasPrefix(wordnet.Value(info.Extra, "id"), "omw-") &&
		slices.ContainsFunc(info.Extra, func(a wordnet.Attr) bool { return a.Name == "Requires" && wordnet.Value(a.Attrs, "ref") == "omw-en" })
}

// Loan is what Borrow did.
type Loan struct {
	Linked, Unlinked       int // of the borrower's own synsets
	Definitions, Relations int
	Wordless               int // synsets added to complete the taxonomy

	Links []int // for each synset, added ones too, the lender's, or -1
}

// The reasons why nothing can be borrowed.
var (
	ErrNoLink       = errors.New("the two share no ILI, and do not both have the offsets of WordNet 3.0")
	ErrOtherOffsets = errors.New("over a tenth of its offsets are not those of WordNet 3.0, so the rest may name the wrong synsets")
)

type borrower struct {
	Loan
	lex, lender *wordnet.Lexicon
	offsets     []address                 // of the lender's synsets, if they are the link
	back        map[int]wordnet.SynsetRef // the first that links to one of the lender's
}

// Borrow gives a lexicon the definitions and synset relations that it lacks,
// marked as borrowed. Hypernyms that it has no word for become synsets without
// words, so that depths and paths are the lender's. On an error it changes nothing.
func Borrow(lex, lender *wordnet.Lexicon) (Loan, error) {
	b := &borrower{lex: lex, lender: lender, back: map[int]wordnet.SynsetRef{}}
	if err := b.link(); err != nil {
		return Loan{}, err
	}
	for ref := 0; ref < len(b.Links); ref++ { //nolint:intrange // the list grows
		if b.Links[ref] >= 0 {
			b.addHypernyms(&lender.Synsets[b.Links[ref]])
		}
	}
	for ref, link := range b.Links {
		if link >= 0 {
			b.fill(&lex.Synsets[ref], &lender.Synsets[link])
		}
	}
	if lex.Words == nil && HasOffsets(lex.Info) { // a tab file, whose order means nothing
		b.rankByEnglish()
	}
	lex.Info.MarkBorrowed(lender.Info.ID)
	return b.Loan, nil
}

func (b *borrower) link() error {
	if HasOffsets(b.lex.Info) {
		b.offsets = princetonOffsets(b.lender.Synsets)
	}
	byILI, byOffset := map[string]int{}, make(map[address]int, len(b.offsets))
	for i, s := range b.lender.Synsets {
		if s.ILI != "" {
			byILI[s.ILI] = i
		}
	}
	for i, a := range b.offsets {
		byOffset[a] = i
	}
	for ref, s := range b.lex.Synsets {
		link, ok := byILI[s.ILI]
		if a, isOffset := addressOf(s.ID); !ok && isOffset {
			link, ok = byOffset[a]
		}
		if !ok {
			b.Links, b.Unlinked = append(b.Links, -1), b.Unlinked+1
			continue
		}
		if _, taken := b.back[link]; !taken {
			b.back[link] = wordnet.SynsetRef(ref)
		}
		b.Links, b.Linked = append(b.Links, link), b.Linked+1
	}
	if b.offsets != nil && 10*b.Unlinked > len(b.Links) {
		return ErrOtherOffsets
	} else if b.Linked == 0 {
		return ErrNoLink
	}
	return nil
}

func (b *borrower) addHypernyms(of *wordnet.Synset) {
	for _, r := range of.Relations {
		link := int(r.Ref)
		if _, has := b.back[link]; has || r.To != wordnet.ToSynset || r.Type != "hypernym" && r.Type != "instance_hypernym" {
			continue
		}
		from := &b.lender.Synsets[link]
		id := from.ID
		if b.offsets != nil { // with the prefix that the others have
			id = wordnet.OffsetPrefix(b.lex.Synsets[0].ID) + b.offsets[link].String()
		}
		b.back[link], b.Links = wordnet.SynsetRef(len(b.Links)), append(b.Links, link)
		filler := wordnet.Synset{ID: id, POS: from.POS}
		filler.MarkFiller()
		b.lex.Synsets, b.Wordless = append(b.lex.Synsets, filler), b.Wordless+1
	}
}

func (b *borrower) fill(s, from *wordnet.Synset) {
	if s.Definition == "" && from.Definition != "" {
		s.BorrowDefinition(from.Definition, b.lender.Info.ID)
		b.Definitions++
	}
	s.Lexfile, s.ILI, s.Satellite = cmp.Or(s.Lexfile, from.Lexfile), cmp.Or(s.ILI, from.ILI), s.Satellite || from.Satellite && s.POS == wordnet.Adjective
	own := s.Relations
	for _, r := range from.Relations {
		target, has := b.back[int(r.Ref)]
		borrowed := wordnet.Relation{Type: r.Type, To: wordnet.ToSynset, Ref: uint32(target), Origin: wordnet.Borrowed}
		same := func(o wordnet.Relation) bool { return o.Type == r.Type && o.To == r.To && o.Ref == borrowed.Ref }
		if r.To != wordnet.ToSynset || !has || slices.ContainsFunc(own, same) {
			continue
		}
		// A synset without words is shown by its English one.
		if senses := b.lender.Synsets[r.Ref].Senses; int(target) >= b.Linked+b.Unlinked && len(senses) > 0 {
			borrowed.Lemma = b.lender.Senses[senses[0]].Lemma
		}
		s.Relations, b.Relations = append(s.Relations, borrowed), b.Relations+1
	}
}

// rankByEnglish puts first a word's senses whose synsets are commonest in
// English. It moves senses, so nothing may refer to them yet.
func (b *borrower) rankByEnglish() {
	counts := make([]int, len(b.Links))
	for ref, link := range b.Links {
		if link >= 0 {
			for _, sense := range b.lender.Synsets[link].Senses {
				counts[ref] += b.lender.Senses[sense].Count
			}
		}
	}
	slices.SortStableFunc(b.lex.Senses, func(x, y wordnet.Sense) int { return cmp.Compare(counts[y.Synset], counts[x.Synset]) })
}
