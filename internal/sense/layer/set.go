package layer

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"yuyi/internal/corpus/match"
	"yuyi/internal/fault"
	"yuyi/internal/graph"
	"yuyi/internal/graph/synsets"
	"yuyi/internal/progress"
	"yuyi/internal/wordnet"
)

// Set is some of one wordnet's senses.
type Set struct {
	wordnet *wordnet.Wordnet
	refs    []bool
	ids     map[string]bool
}

func newSet(wn *wordnet.Wordnet) *Set {
	return &Set{wn, make([]bool, wn.Info().Senses), map[string]bool{}}
}

// Len is the number of senses.
func (s *Set) Len() int { return len(s.ids) }

func (s *Set) has(ref wordnet.SenseRef) bool { return s.refs[ref] }

func (s *Set) add(refs ...wordnet.SenseRef) error {
	for _, ref := range refs {
		id, _, err := s.wordnet.Lemma(ref)
		if err != nil {
			return err
		}
		s.refs[ref], s.ids[id] = true, true
	}
	return nil
}

// ByID returns the senses whose ids match, or those of senses merged into them. It is fault.NotFound if none does.
func ByID(wn *wordnet.Wordnet, p *match.Pattern) (*Set, error) {
	set, matches := newSet(wn), p.Matcher()
	for ref := range wordnet.SenseRef(wn.Info().Senses) {
		id, _, err := wn.Lemma(ref)
		if err != nil {
			return nil, err
		}
		if matches(id) {
			set.refs[ref], set.ids[id] = true, true
		}
	}
	merged, err := wn.Merged()
	for former, heir := range merged {
		if err == nil && matches(former) {
			err = set.add(heir)
		}
	}
	if err != nil {
		return nil, err
	}
	if set.Len() == 0 {
		return nil, fault.Errorf(fault.NotFound, `wordnet %s has no sense "%s"; 'yuyi wordnet show WORD' lists a word's ids`, wn.Info().ID, p.Source)
	}
	return set, nil
}

// BySupersense returns the senses in the lexicographer files that match. It is fault.NotFound if none does.
func BySupersense(wn *wordnet.Wordnet, p *match.Pattern) (*Set, error) {
	set, matches, files := newSet(wn), p.Matcher(), map[string]bool{}
	for ref := range wordnet.SynsetRef(wn.Info().Synsets) {
		synset, err := wn.Synset(ref)
		if err != nil {
			return nil, err
		}
		if synset.Lexfile == "" {
			continue
		}
		if files[synset.Lexfile] = true; matches(synset.Lexfile) {
			if err := set.add(synset.Senses...); err != nil {
				return nil, err
			}
		}
	}
	switch id := wn.Info().ID; {
	case len(files) == 0:
		return nil, fault.Errorf(fault.NotFound, "wordnet %s has no supersenses (lexicographer files); use isa, or choose another with --wordnet", id)
	case set.Len() == 0:
		return nil, fault.Errorf(fault.NotFound, `wordnet %s has no supersense "%s"; it has %s`, id, p.Source, strings.Join(slices.Sorted(maps.Keys(files)), ", "))
	}
	return set, nil
}

// Names splits a value such as dog.n.01|cat.n.01. Those who write it as a regular expression may keep their brackets and escapes.
func Names(value string) []string {
	if inner, ok := strings.CutPrefix(value, "("); ok {
		value = strings.TrimSuffix(inner, ")")
	}
	return strings.Split(strings.ReplaceAll(value, `\`, ""), "|")
}

// BySynset returns the senses of the one synset that a name stands for and, if
// below, those of all its kinds and instances. It is fault.NotFound if there is none.
func BySynset(ctx context.Context, g *synsets.Graph, name string, below bool) (*Set, error) {
	name, id := strings.Join(strings.Fields(name), " "), g.Wordnet.Info().ID
	nodes, err := g.Resolve(name)
	switch {
	case err != nil:
		return nil, err
	case len(nodes) == 0:
		return nil, fault.Errorf(fault.NotFound, `wordnet %s has no synset "%s"; give a name such as dog.n.01 or an id, not a regular expression; 'yuyi wordnet show WORD' lists them`, id, name)
	case len(nodes) > 1:
		return nil, ambiguous(g, name, nodes)
	}
	if below {
		for step := range g.Walk(nodes[:1], synsets.Downward(), 0) {
			nodes = append(nodes, step.To)
		}
	}
	set := newSet(g.Wordnet)
	for _, n := range nodes {
		synset, err := g.Wordnet.Synset(wordnet.SynsetRef(n))
		if err == nil {
			err = set.add(synset.Senses...)
		}
		if err != nil {
			return nil, err
		}
	}
	if set.Len() == 0 {
		return nil, fault.Errorf(fault.NotFound, `wordnet %s has no word for "%s"; choose another synset, or another wordnet with --wordnet`, id, name)
	}
	if below && !g.Placed(g.POS(nodes[0])) {
		progress.Noticef(ctx, `isa="%s" reached %d of the %d senses of %s, whose hyponym relations are sparse, so it may miss much; add other senses with |`,
			name, set.Len(), g.Wordnet.Info().Senses, id)
	}
	return set, nil
}

func ambiguous(g *synsets.Graph, name string, nodes []graph.Node) error {
	var list strings.Builder
	for _, n := range nodes {
		synset, err := g.Wordnet.Synset(wordnet.SynsetRef(n))
		if err != nil {
			return err
		}
		fmt.Fprintf(&list, "\n  %s  %s  %s", g.Name(n), synset.ID, synset.Definition)
	}
	return fault.Invalidf(`"%s" has %d meanings in wordnet %s; name one, or several with |:%s`, name, len(nodes), g.Wordnet.Info().ID, list.String())
}
