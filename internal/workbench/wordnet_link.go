package workbench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
	"yuyi/internal/wordnet/catalogue"
	"yuyi/internal/wordnet/lmf"
	"yuyi/internal/wordnet/omw"
)

// installedInfos describes the installed wordnets that can be opened.
func (w *Workbench) installedInfos() (infos []wordnet.Info) {
	ids, _ := w.wordnets().IDs() // a store that cannot be read fails when it is written
	for _, id := range ids {
		if info, err := w.wordnetInfo(id); err == nil {
			infos = append(infos, info)
		}
	}
	return infos
}

// lexicon is a wordnet without its changes, which could not be undone in what is built on it.
func (w *Workbench) lexicon(ctx context.Context, id string) (*wordnet.Lexicon, error) {
	wn, err := w.wordnet(ctx, id)
	if err != nil {
		return nil, err
	}
	return wn.Base().Lexicon()
}

// base finds the installed wordnet that an extension names.
func (w *Workbench) base(ctx context.Context, id, version string) (*wordnet.Lexicon, error) {
	found, cause := "", "that is not installed"
	for _, info := range w.installedInfos() {
		if lmf.IDOf(info) == id && info.Version != version {
			cause = fmt.Sprintf("the installed %s is version %s", info.ID, info.Version)
		} else if lmf.IDOf(info) == id && (found == "" || strings.EqualFold(info.ID, id)) {
			found = info.ID
		}
	}
	if found == "" {
		return nil, errors.New(cause + "; add it first, or choose another lexicon of the file with --lexicon")
	}
	return w.lexicon(ctx, found)
}

// lenders lists the English wordnets to try, best first: the one that the
// lexicon requires, pwn30 if offsets link to it, oewn, and the rest by id.
func (w *Workbench) lenders(lex *wordnet.Lexicon) (ids []string) {
	var required, others []string
	for _, info := range w.installedInfos() {
		requires := func(a wordnet.Attr) bool {
			return a.Name == "Requires" && wordnet.Value(a.Attrs, "ref") == lmf.IDOf(info)
		}
		switch {
		case info.Lang != text.English || info.ID == lex.Info.ID || info.BorrowedFrom() != "":
		case slices.ContainsFunc(lex.Info.Extra, requires):
			required = append(required, info.ID)
		case info.ID == catalogue.OEWN:
			others = slices.Insert(others, 0, info.ID)
		default:
			others = append(others, info.ID)
		}
	}
	if omw.HasOffsets(lex.Info) {
		required = append(required, catalogue.PWN30)
	}
	return append(required, others...)
}

// borrow completes a lexicon that has only words, from the wordnet named or else the best that links to it.
func (w *Workbench) borrow(ctx context.Context, lex *wordnet.Lexicon, from string) error {
	ids := []string{from}
	switch {
	case from == "none", from == "" && !omw.Wants(lex):
		return nil
	case lex.Info.BorrowedFrom() != "":
		return fault.Invalidf("%s has borrowed from %s already; leave out --borrow", lex.Info.ID, lex.Info.BorrowedFrom())
	case from == "":
		ids = w.lenders(lex)
	}
	var absent error
	for _, id := range ids {
		lender, err := w.lexicon(ctx, id)
		if from == "" && isAbsent(err) {
			absent = err
			continue
		} else if err != nil {
			return err
		}
		loan, err := omw.Borrow(lex, lender)
		if from == "" && errors.Is(err, omw.ErrNoLink) {
			continue
		} else if err != nil {
			return fault.Invalidf("%s cannot borrow from %s: %w; name another with --borrow, or give --borrow none", lex.Info.ID, id, err)
		}
		if err := w.lendMeasures(ctx, lex, id, loan); err != nil {
			return err
		}
		progress.Noticef(ctx, "%s borrows %d definitions and %d relations from %s, and %d hypernyms that it has no word for; %d of its %d synsets have no link there",
			lex.Info.ID, loan.Definitions, loan.Relations, id, loan.Wordless, loan.Unlinked, loan.Linked+loan.Unlinked)
		return nil
	}
	progress.Noticef(ctx, "%s lacks definitions or relations and cannot borrow them; add an English wordnet that it links to (pwn30 for offsets, oewn for ILIs), then add %[1]s again with --force: %v",
		lex.Info.ID, cmp.Or(absent, errors.New("none is installed")))
	return nil
}

func (w *Workbench) lendMeasures(ctx context.Context, lex *wordnet.Lexicon, lender string, loan omw.Loan) error {
	wn, err := w.wordnet(ctx, lender)
	if err != nil {
		return err
	}
	g, err := w.synsetGraph(ctx, wn.Base())
	if err == nil {
		g.Lend(lex, loan.Links)
	}
	return err
}

// addSpellings lets the tagger, which looks up Traditional words, find those of
// a Simplified wordnet. A word such as 诚实+的 is also found by its stem.
func (w *Workbench) addSpellings(ctx context.Context, lex *wordnet.Lexicon) error {
	// CKIP tags mark a wordnet of Taiwan's.
	if lex.Info.Lang != text.Chinese || slices.ContainsFunc(lex.Senses, func(s wordnet.Sense) bool { return s.Tags != nil }) {
		return nil
	}
	zh, err := w.openChinese(WordOptions{}, nil)
	if err != nil {
		return err
	}
	simplified := 0
	for i := range lex.Senses {
		if _, changed := zh.Traditional(lex.Senses[i].Lemma); changed {
			simplified++
		}
	}
	// About half of the words of a Simplified wordnet show their script.
	convert := 5*simplified > len(lex.Senses)
	for i := range lex.Senses {
		s, word := &lex.Senses[i], lex.Senses[i].Lemma
		if stem, particle, ok := strings.Cut(word, "+"); ok && slices.Contains([]string{"的", "地", "得"}, particle) {
			word = stem
		}
		if s.AddAlias(word); convert {
			const lead = "这这这这，" // settles the script, which one word may not show
			traditional, _ := zh.Traditional(lead + word)
			s.AddAlias(traditional[len(lead):])
		}
	}
	if convert {
		progress.Noticef(ctx, "%s is in Simplified characters; its words will also be found by their likeliest Traditional spellings", lex.Info.ID)
	}
	return nil
}

// checkAnalysable refuses a wordnet in a language whose text yuyi cannot analyse.
func checkAnalysable(info wordnet.Info) error {
	if info.Lang.Analysed() {
		return nil
	}
	return fault.Errorf(fault.Unsupported, "wordnet %s is in the language %q, and yuyi analyses only English and Chinese; look its words up with 'yuyi wordnet show WORD --wordnet %[1]s'", info.ID, info.Lang)
}
