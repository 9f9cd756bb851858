package workbench

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/wordnet"
	"yuyi/internal/wordnet/curate"
)

func (d *draft) show(ref wordnet.SenseRef) ShownSense {
	shown, err := showSense(d.wn, ref)
	d.check(err)
	return shown
}

func showSense(wn *wordnet.Wordnet, ref wordnet.SenseRef) (ShownSense, error) {
	entry, err := readEntry(wn, ref)
	if err != nil {
		return ShownSense{}, err
	}
	return entry.show(wn)
}

// sense finds the one sense that a name stands for.
func (d *draft) sense(name string) (none ShownSense) {
	name = cleanText(name)
	refs, err := d.wn.Resolve(name)
	d.check(err)
	merged, err := d.wn.Merged()
	d.check(err)
	switch heir, former := merged[name]; {
	case former:
		d.failf("%s was merged into %s; name that, or undo the merge", name, d.show(heir).ID)
	case len(refs) == 0:
		d.check(fault.Errorf(fault.NotFound, "wordnet %s has no sense %q; 'yuyi wordnet show WORD' lists a word's ids, and --wordnet chooses another wordnet", d.wn.Info().ID, name))
	case len(refs) > 1:
		var list strings.Builder
		for _, ref := range refs {
			s := d.show(ref)
			fmt.Fprintf(&list, "\n  %s  %s  %s", s.ID, s.Lemma, s.Definition)
		}
		d.failf("%q has %d senses in wordnet %s; name one by its id:%s", name, len(refs), d.wn.Info().ID, list.String())
	default:
		return d.show(refs[0])
	}
	return none
}

// target finds a sense or, by the id of a synset of several words or none, that synset.
func (d *draft) target(name string) (id, synset string) {
	senses, err := d.wn.Resolve(cleanText(name))
	d.check(err)
	refs, err := d.wn.ResolveSynsets(cleanText(name))
	if d.check(err); len(refs) == 1 && len(senses) != 1 {
		found, err := d.wn.Synset(refs[0])
		d.check(err)
		return found.ID, found.ID
	}
	s := d.sense(name)
	return s.ID, s.Synset
}

// examplesOf finds a sense's examples by their numbers, their texts, or parts that only one has.
func (d *draft) examplesOf(s ShownSense, flag string, names []string) (texts []string) {
	for _, name := range names {
		found := slices.DeleteFunc(slices.Clone(s.Examples), func(e string) bool { return !strings.Contains(e, name) })
		if n, err := strconv.Atoi(name); err == nil {
			if found = nil; 1 <= n && n <= len(s.Examples) {
				found = s.Examples[n-1 : n]
			}
		} else if slices.Contains(found, name) {
			found = []string{name}
		}
		if len(found) != 1 || name == "" {
			var list strings.Builder
			for i, example := range s.Examples {
				fmt.Fprintf(&list, "\n  %d  %s", i+1, example)
			}
			d.failf("%s %q fits %d of the examples of %s; give the number of one of its %d%s", flag, name, len(found), s.ID, len(s.Examples), list.String())
		} else if !slices.Contains(texts, found[0]) {
			texts = append(texts, found[0])
		}
	}
	return texts
}

// relationsOf finds a sense's relations: all of a type, or the one whose target a name may stand for.
func (d *draft) relationsOf(s ShownSense, flag string, names []string) (links []curate.Link) {
	relations := s.Relations
	for _, facet := range s.Facets {
		relations = slices.Concat(relations, facet.Relations)
	}
	for _, name := range names {
		kind, target, named := strings.Cut(name, "=")
		ids := d.idsOf(cleanText(target))
		var found []curate.Link
		for _, r := range relations {
			l := curate.Link{Type: r.Type, Target: r.ID}
			if r.Type == relationType(kind) && (!named || slices.Contains(ids, r.ID) || r.Lemma == target) && !slices.Contains(found, l) {
				found = append(found, l)
			}
		}
		if len(found) == 0 || named && len(found) > 1 {
			var list strings.Builder
			for _, r := range relations {
				fmt.Fprintf(&list, "\n  %s=%s  %s", r.Type, r.ID, r.Lemma)
			}
			d.failf("%s %s fits %d of the relations of %s; give one of its %d%s", flag, name, len(found), s.ID, len(relations), list.String())
		}
		links = append(links, slices.DeleteFunc(found, func(l curate.Link) bool { return slices.Contains(links, l) })...)
	}
	return links
}

// idsOf lists a name, and the ids of the senses and synsets that it may stand for.
func (d *draft) idsOf(name string) []string {
	refs, err := d.wn.Resolve(name)
	d.check(err)
	ids := []string{name}
	for _, ref := range refs {
		s := d.show(ref)
		ids = append(ids, s.ID, s.Synset)
	}
	return ids
}
