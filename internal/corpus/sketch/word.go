package sketch

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/cql"
	"yuyi/internal/corpus/search"
	"yuyi/internal/corpus/subset"
	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/text"
)

// Word is a word of one class in a corpus, with the grammar that fits its tags.
type Word struct {
	Text, Class string
	Attribute   string // that names words: the lemma if the corpus has one
	Grammar     *Grammar
	Uses        []int // positions, in order

	corpus *corpus.Corpus
	where  subset.Subset
}

// Find looks a word up. With no class it takes the word's commonest, and with
// byOrder it leaves a corpus's dependencies unused.
func Find(ctx context.Context, c *corpus.Corpus, where subset.Subset, word, class string, byOrder bool) (*Word, error) {
	if err := c.CheckAttribute(corpus.POS); err != nil {
		return nil, fmt.Errorf("a sketch needs parts of speech, and %w; add it from raw text, or name a column pos with --columns", err)
	}
	w := &Word{Text: word, Attribute: corpus.Lemma, corpus: c, where: where}
	if c.CheckAttribute(corpus.Lemma) != nil {
		w.Attribute = corpus.Word
		progress.Noticef(ctx, "corpus %s has no lemmas, so each form is a word of its own", c.Name)
	}
	all, err := w.positions(ctx, w.is(word))
	if err == nil && len(all) == 0 {
		all, err = w.lemmatise(ctx)
	}
	if err != nil {
		return nil, err
	}
	grammars := []string{UPOS, Penn}
	if text.LangOf(w.Text) == text.Chinese {
		grammars = []string{CKIP}
	}
	if !byOrder && !slices.ContainsFunc(c.Segments, lacksDependencies) {
		grammars = slices.Insert(grammars, 0, Dependencies)
	}
	for _, name := range grammars {
		if err := w.classify(ctx, Load(name), class); err != nil || w.Grammar != nil {
			return w, err
		}
	}
	return nil, fault.Invalidf("%s is no %s in corpus %s, where its commonest tag is %q; a sketch needs UPOS or Penn tags for English and CKIP's for Chinese",
		w.Text, cmp.Or(class, "noun, verb, adjective or adverb"), c.Name, w.commonest(corpus.POS, all))
}

func lacksDependencies(s *corpus.Segment) bool {
	return !s.Attribute(corpus.Index).Stored() || !s.Attribute("head").Stored() || s.Attribute("deprel").Len() < 2
}

// is is the condition that a token is a word.
func (w *Word) is(word string) string { return w.Attribute + "=" + cql.Quote(word) }

// condition is what the word's uses meet.
func (w *Word) condition() string { return w.is(w.Text) + " & " + w.Grammar.Class(w.Class) }

// lemmatise takes the word for a form, in any case, and goes on with its commonest lemma.
func (w *Word) lemmatise(ctx context.Context) ([]int, error) {
	forms, err := w.positions(ctx, corpus.Word+"="+cql.Quote(w.Text)+"%c")
	if err != nil {
		return nil, err
	}
	if len(forms) == 0 {
		return nil, fault.Errorf(fault.NotFound, "%q is no word of the text that was searched; give one token, as 'yuyi search %s' shows them", w.Text, w.corpus.Name)
	}
	given := w.Text
	w.Text = w.commonest(w.Attribute, forms)
	progress.Noticef(ctx, "%s is taken as a form of %s", given, w.Text)
	return w.positions(ctx, w.is(w.Text))
}

func (w *Word) commonest(attribute string, positions []int) (best string) {
	counts := map[string]int{}
	for _, pos := range positions {
		value := w.value(attribute, pos)
		if counts[value]++; counts[value] > counts[best] {
			best = value
		}
	}
	return best
}

func (w *Word) value(attribute string, pos int) string {
	s, local := w.corpus.Locate(pos)
	return s.Attribute(attribute).At(local)
}

// classify adopts a grammar if the word has a class in it.
func (w *Word) classify(ctx context.Context, g *Grammar, wanted string) error {
	var found []string
	for _, class := range Classes {
		if wanted != "" && class != wanted {
			continue
		}
		uses, err := w.positions(ctx, w.is(w.Text)+" & "+g.Class(class))
		if err != nil {
			return err
		}
		if len(uses) > 0 {
			found = append(found, fmt.Sprintf("%s %d", class, len(uses)))
		}
		if len(uses) > len(w.Uses) {
			w.Grammar, w.Class, w.Uses = g, class, uses
		}
	}
	if len(found) > 1 {
		progress.Noticef(ctx, "%s has several classes (%s); this is the %s, and --pos chooses another", w.Text, strings.Join(found, ", "), w.Class)
	}
	return nil
}

func (w *Word) positions(ctx context.Context, condition string) (positions []int, err error) {
	err = w.each(ctx, "["+condition+"]", func(_ *search.Search, h search.Hit) { positions = append(positions, h.Start) })
	return positions, err
}

func (w *Word) each(ctx context.Context, query string, use func(*search.Search, search.Hit)) error {
	q, err := cql.Parse(query, false)
	if err != nil {
		return err
	}
	s, err := search.Compile(ctx, w.corpus, q, search.Options{Where: w.where})
	if err != nil {
		return err
	}
	for hits, err := range s.Hits(ctx) {
		if err != nil {
			return err
		}
		for _, h := range hits {
			use(s, h)
		}
	}
	return nil
}
