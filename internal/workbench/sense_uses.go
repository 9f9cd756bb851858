package workbench

import (
	"cmp"
	"context"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/cql"
	"yuyi/internal/corpus/search"
	"yuyi/internal/corpus/sketch"
	"yuyi/internal/corpus/store"
	"yuyi/internal/corpus/subset"
	"yuyi/internal/draw"
	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/sense"
	"yuyi/internal/sense/layer"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// UseOptions say where a word's uses are sought. Requests whose WORD is optional embed them.
type UseOptions struct {
	Corpus string   "json:\"corpus\" required:\"true\" doc:\"the `NAME` of a corpus\""
	Where  []string "json:\"where\" doc:\"take only the text whose metadata meets `CONDITION`, such as genre=news or date=2019..2020-06\""
	POS    string   "json:\"pos\" enum:\"noun,verb,adjective,adverb\" doc:\"take only the uses in one `CLASS`\""
	MeaningOptions
}

// WordInCorpus names a word in a corpus. Requests embed it.
type WordInCorpus struct {
	Word string `json:"word" arg:"WORD" required:"true" doc:"a lemma, or a form of one"`
	UseOptions
}

// SampleOptions limit the uses that are read by a model. Requests embed them.
type SampleOptions struct {
	Sample int    "json:\"sample\" default:\"2000\" minimum:\"0\" doc:\"of the uses that need tagging, take a random `N` at most; 0 takes all\""
	Seed   uint64 "json:\"seed\" default:\"1\" doc:\"`N` chooses the sample\""
}

// sample is a uniform sample of positions, in order. With the same seed, a larger one holds a smaller.
func (o SampleOptions) sample(positions []int) []int {
	return draw.InOrder(rand.New(rand.NewPCG(o.Seed, 0)), positions, o.Sample)
}

// wordUses is where a word stands in a corpus.
type wordUses struct {
	Lemma     string
	Lang      text.Lang
	Tests     []string // CQL's condition on each token
	Tokens    int      // in each use: more than one for "give up"
	Positions []int    // of each use's first token, in order

	corpus *store.Corpus
	where  subset.Subset
	senses *corpusSenses
}

// uses finds a word in all its forms, whatever sense it has: also in a name or a
// multiword. It needs no model, and a wordnet only for English without lemmas.
// It is an error if there are none.
func (w *Workbench) uses(ctx context.Context, r WordInCorpus) (*wordUses, error) {
	c, where, err := w.subcorpus(ctx, CorpusOptions{CorpusName{r.Corpus}, r.Where})
	if err != nil {
		return nil, err
	}
	return w.corpusSenses(ctx, c, r.MeaningOptions).uses(where, r.Word, r.POS)
}

func (s *corpusSenses) uses(where subset.Subset, word, class string) (*wordUses, error) {
	c, parts := s.corpus, strings.Fields(wordnet.Key(word))
	if len(parts) == 0 {
		return nil, fault.Invalidf("WORD is blank; give a lemma, or a form of one")
	}
	if err := c.CheckAttribute(corpus.POS); err != nil && class != "" {
		return nil, fault.Invalidf("--pos needs parts of speech, and %w", err)
	}
	u := &wordUses{Lang: cmp.Or(text.LangOf(word), s.lang()), Tokens: len(parts), corpus: c, where: where, senses: s}
	lemmas := make([]string, len(parts))
	for i, part := range parts {
		var condition string
		var err error
		if lemmas[i], condition, err = u.spell(part, len(parts) == 1); err != nil {
			return nil, err
		}
		if class != "" && len(parts) == 1 {
			condition = "(" + condition + ") & (" + classCondition(u.Lang, class) + ")"
		}
		u.Tests = append(u.Tests, condition)
	}
	if u.Lemma = strings.Join(lemmas, " "); u.Lemma != strings.Join(parts, " ") {
		progress.Noticef(s.ctx, "%s is taken as a form of %s", word, u.Lemma)
	}
	var err error
	if u.Positions, err = u.find("[" + strings.Join(u.Tests, "][") + "]"); err == nil && len(u.Positions) == 0 {
		err = fault.Errorf(fault.NotFound, "%q is no %s of the text that was searched; give it as 'yuyi search %s' shows its tokens", word, cmp.Or(class, "word"), c.Name)
	}
	return u, err
}

// classCondition is met by a class's tags in any of the language's tag sets.
func classCondition(lang text.Lang, class string) string {
	own := sketch.Penn
	if lang == text.Chinese {
		own = sketch.CKIP
	}
	grammars := classGrammars()
	return "(" + grammars[sketch.UPOS].Class(class) + ") | (" + strings.TrimSuffix(grammars[own].Class(class), " & !$helper") + ")"
}

var classGrammars = sync.OnceValue(func() map[string]*sketch.Grammar {
	return map[string]*sketch.Grammar{sketch.UPOS: sketch.Load(sketch.UPOS), sketch.Penn: sketch.Load(sketch.Penn), sketch.CKIP: sketch.Load(sketch.CKIP)}
})

// spell returns a word's lemma, and the condition that its forms meet. Alone, a
// word that is only a form stands for its commonest lemma.
func (u *wordUses) spell(word string, alone bool) (lemma, condition string, err error) {
	is := func(attribute, value string) string { return attribute + "=" + cql.Quote(value) + "%c" }
	if hasLemmas(u.corpus.Corpus) {
		if !alone {
			return word, is(corpus.Lemma, word) + " | " + is(corpus.Word, word), nil
		}
		// Some treebanks leave lemmas blank.
		asLemma := func(word string) string {
			return is(corpus.Lemma, word) + " | " + is(corpus.Lemma, "") + " & " + is(corpus.Word, word)
		}
		word, err = u.commonestLemma(word, asLemma(word), is(corpus.Word, word))
		return word, asLemma(word), err
	}
	if u.Lang != text.English {
		return word, is(corpus.Word, word), nil
	}
	wn, err := u.senses.wordnet(u.Lang)
	if err != nil {
		return "", "", err
	}
	index, err := wn.Index()
	if err != nil {
		return "", "", err
	}
	if bases := sense.Lookups(nil, index, word); alone && len(bases) > 0 && !slices.Contains(bases, word) {
		word = bases[0]
	}
	return word, u.formsOf(index, word), nil
}

func hasLemmas(c *corpus.Corpus) bool {
	return !slices.ContainsFunc(c.Segments, func(s *corpus.Segment) bool { return !s.Attribute(corpus.Lemma).Stored() })
}

// commonestLemma is the word if it is a lemma, else that of most of the tokens that are spelt so.
func (u *wordUses) commonestLemma(word, asLemma, asForm string) (string, error) {
	positions, err := u.find("[" + asLemma + "]")
	if err != nil || len(positions) > 0 {
		return word, err
	}
	positions, err = u.find("[" + asForm + "]")
	counts := map[string]int{}
	for _, pos := range positions {
		s, local := u.corpus.Locate(pos)
		lemma := wordnet.Key(s.Attribute(corpus.Lemma).At(local))
		if counts[lemma]++; counts[lemma] > counts[word] {
			word = lemma
		}
	}
	return word, err
}

// formsOf is the condition that a token inflects an English lemma. If the corpus
// has tags, they tell "saw", the verb, from "saw", the tool.
func (u *wordUses) formsOf(index *wordnet.Index, lemma string) string {
	conditions := map[string]bool{corpus.Word + "=" + cql.Quote(lemma) + "%c": true}
	tagged := u.corpus.CheckAttribute(corpus.POS) == nil
	stem, irregular := lemma[:max(len(lemma)-3, 1)], index.Irregular(lemma)
	for _, s := range u.corpus.Segments {
		for words, id := s.Attribute(corpus.Word), 0; id < words.Len(); id++ {
			form := wordnet.Key(words.Value(id))
			if form == lemma || !strings.HasPrefix(form, stem) && !slices.Contains(irregular, form) {
				continue
			}
			for i, pos := range []wordnet.POS{wordnet.Noun, wordnet.Verb, wordnet.Adjective, wordnet.Adverb} {
				if !slices.Contains(index.BaseForms(form, pos), lemma) {
					continue
				}
				condition := corpus.Word + "=" + cql.Quote(form) + "%c"
				if tagged && index.POS(form) != 0 {
					condition = "(" + condition + " & (" + classCondition(text.English, sketch.Classes[i]) + "))"
				}
				conditions[condition] = true
			}
		}
	}
	return strings.Join(slices.Sorted(maps.Keys(conditions)), " | ")
}

func (u *wordUses) find(query string) (positions []int, err error) {
	q, err := cql.Parse(query, false)
	if err != nil {
		return nil, err
	}
	s, err := search.Compile(u.senses.ctx, u.corpus.Corpus, q, search.Options{Where: u.where})
	if err != nil {
		return nil, err
	}
	for hits, err := range s.Hits(u.senses.ctx) {
		if err != nil {
			return nil, err
		}
		for _, h := range hits {
			positions = append(positions, h.Start)
		}
	}
	return positions, nil
}

// readings gives the tokens at some positions the tagger's distribution over all
// their senses, with its prior. They are kept in the cache. Stored senses and
// people's labels play no part.
func (s *corpusSenses) readings(positions []int) ([]layer.Reading, error) {
	all := sync.OnceValues(func() (*pipeline, error) {
		p, err := s.newPipeline()
		if err == nil {
			p.Top = math.MaxInt
		}
		return p, err
	})
	return layer.New(everySense{s, all}, s.w.cacheDir()).Readings(s.ctx, s.corpus.Corpus, positions)
}

// everySense is a layer.Tagger that lists all of a word's senses.
type everySense struct {
	*corpusSenses
	all func() (*pipeline, error)
}

// Tag implements layer.Tagger.
func (e everySense) Tag(ctx context.Context, sentences []*sense.Sentence) error {
	p, err := e.all()
	if err != nil {
		return err
	}
	return p.tagAnalysed(ctx, sentences)
}
