package workbench

import (
	"cmp"
	"slices"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/match"
	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/sense"
	"yuyi/internal/sense/layer"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// wordnetID is a language's wordnet: the request's, else the corpus's, else the default.
func (s *corpusSenses) wordnetID(lang text.Lang) (id string, named bool, err error) {
	chosen, err := s.w.chooseWordnets(s.ctx, s.Wordnets, s.w.wordnet)
	if err != nil {
		return "", false, err
	}
	if wn := chosen.named[lang]; wn != nil {
		return wn.Info().ID, true, nil
	}
	own, _ := s.corpus.Settings.Wordnet(lang)
	return cmp.Or(own.ID, defaultWordnet(lang)), slices.ContainsFunc(s.corpus.Settings.Named, func(id string) bool { return strings.EqualFold(id, own.ID) }), nil
}

// wordnet opens a language's wordnet. That of the corpus's lesser language is not downloaded.
func (s *corpusSenses) wordnet(lang text.Lang) (*wordnet.Wordnet, error) {
	id, _, err := s.wordnetID(lang)
	switch {
	case err != nil:
		return nil, err
	case lang == s.lang():
		return s.w.wordnet(s.ctx, id)
	}
	return s.w.localWordnet(s.ctx, id)
}

// use records that a result depends on a wordnet, and warns if stored senses may not be its.
func (s *corpusSenses) use(wn *wordnet.Wordnet) {
	info, c := wn.Info(), s.corpus
	name := wn.Signature()
	s.mu.Lock()
	defer s.mu.Unlock()
	if slices.Contains(s.made.Wordnets, name) {
		return
	}
	s.made.Wordnets = append(s.made.Wordnets, name)
	own, _ := c.Settings.Wordnet(info.Lang)
	switch tagged := c.Settings.Tag && own.ID != ""; {
	case tagged && own.ID != info.ID:
		progress.Noticef(s.ctx, "corpus %s was tagged with wordnet %s, so only the sense ids that %s shares with it can match", c.Name, own.ID, info.ID)
	case tagged && info.Edits == 0 && !strings.HasPrefix(wn.Digest(), own.Digest):
		progress.Noticef(s.ctx, "wordnet %s has changed since corpus %s was tagged with it; senses that are new or have other ids match nothing until the corpus is added again", own.ID, c.Name)
	case !tagged && info.Lang == s.lang():
		if id := foreignSense(c.Corpus, wn); id != "" {
			progress.Noticef(s.ctx, "corpus %s has senses such as %s, which wordnet %s lacks, so they match nothing; name their wordnet with --wordnet", c.Name, id, info.ID)
		}
	}
}

// foreignSense is one of a segment's stored senses if the wordnet lacks most of a sample of them.
func foreignSense(c *corpus.Corpus, wn *wordnet.Wordnet) string {
	const samples = 16
	for _, s := range c.Segments {
		var lacked []string
		senses := s.Attribute(corpus.Sense)
		for i := range samples {
			id, _, _ := strings.Cut(senses.Value((senses.Len()-1)*(i+1)/samples), ";")
			if _, found, _ := wn.SenseByID(id); id != "" && !found {
				lacked = append(lacked, id)
			}
		}
		if len(lacked) > samples/2 {
			return lacked[0]
		}
	}
	return ""
}

// expand is a layer.Expander.
func (s *corpusSenses) expand(attribute string, value *match.Pattern) (sets []*layer.Set, err error) {
	if attribute == corpus.Sense || attribute == "supersense" {
		return s.matching(attribute, value)
	}
	for _, name := range layer.Names(value.Source) {
		set, err := s.synset(name, attribute == "isa")
		if err != nil {
			return nil, err
		}
		sets = append(sets, set)
	}
	return sets, nil
}

// matching takes the senses of both languages whose ids or supersenses match.
func (s *corpusSenses) matching(attribute string, value *match.Pattern) (sets []*layer.Set, err error) {
	find := layer.BySupersense
	if attribute == corpus.Sense {
		find = layer.ByID
	}
	var missing error
	for _, lang := range []text.Lang{s.lang(), s.otherLang()} {
		var set *layer.Set
		wn, err := s.wordnet(lang)
		if err == nil {
			set, err = find(wn, value)
		}
		switch {
		case isAbsent(err) && (wn != nil || lang != s.lang()):
			missing = cmp.Or(missing, err)
		case err != nil:
			return nil, err
		default:
			sets = append(sets, set)
			s.use(wn)
		}
		// A Chinese corpus's few English words are no answer, unless their wordnet was asked for.
		if missing != nil && attribute != corpus.Sense && len(s.Wordnets) == 0 {
			break
		}
	}
	if len(sets) == 0 && (attribute != corpus.Sense || !value.Matcher()("") && !value.Matcher()(sense.NoListedSense)) {
		return nil, missing
	}
	return sets, nil
}

// synset reads a name in the wordnet of the corpus's language, or else in the other's.
func (s *corpusSenses) synset(name string, below bool) (set *layer.Set, err error) {
	langs := []text.Lang{s.lang(), s.otherLang()}
	if text.LangOf(name) == text.Chinese {
		langs = []text.Lang{text.Chinese}
	}
	var missing error
	for _, lang := range langs {
		var g scopedGraph
		wn, err := s.wordnet(lang)
		if err != nil && missing == nil {
			return nil, err
		}
		if err == nil {
			g, err = s.w.scopedGraph(s.ctx, GraphScope{Wordnet: wn.Info().ID}, name)
		}
		if err == nil {
			set, err = layer.BySynset(s.ctx, g.Graph, name, below)
		}
		if fault.KindOf(err) == fault.NotFound {
			missing = cmp.Or(missing, err)
			continue
		}
		if err == nil && lang != s.lang() {
			progress.Noticef(s.ctx, `"%s" is read in wordnet %s, so it matches only the %s words of this %s corpus`, name, wn.Info().ID, lang.Name(), s.lang().Name())
		}
		if err == nil {
			s.use(wn)
		}
		return set, err
	}
	return nil, missing
}
