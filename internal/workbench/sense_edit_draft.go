package workbench

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"yuyi/internal/fault"
	"yuyi/internal/graph/synsets"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
	"yuyi/internal/wordnet/curate"
	"yuyi/internal/wordnet/cwn"
	"yuyi/internal/wordnet/glossary"
)

// draft turns what a person typed into a change. Names such as bank.n.02 and the
// numbers of examples shift with each change, so it puts ids and texts in their place.
// It keeps its first error.
type draft struct {
	curate.Change
	w       *Workbench
	wn      *wordnet.Wordnet
	notices []string
	err     error
}

func (d *draft) check(err error) { d.err = cmp.Or(d.err, err) }

func (d *draft) failf(format string, args ...any) { d.check(fault.Invalidf(format, args...)) }

func cleanText(s string) string { return glossary.OneLine(norm.NFC.String(s)) }

func (d *draft) subject(kind curate.Kind, name string) ShownSense {
	s := d.sense(name)
	d.Kind, d.Sense, d.Lemma = kind, s.ID, s.Lemma
	return s
}

// create makes the change's sense a new one.
func (d *draft) create(id string, class SenseClass) {
	if d.Sense = cmp.Or(id, curate.NewID(d.Lemma)); id != "" {
		if refs, err := d.wn.Resolve(id); err != nil || len(refs) > 0 || strings.ContainsAny(id, " ;|") {
			d.failf("--id %q names something else, or holds a space, a semicolon or a bar; choose another", id)
		}
	}
	if d.classify(class); d.Synset == "" {
		d.NewSynset = "syn_" + d.Sense
	}
}

func (d *draft) classify(class SenseClass) {
	if class.POS != "" {
		d.Class = d.class(class.POS)
	}
	if class.Synset == "new" {
		d.NewSynset = "syn_" + curate.NewID(d.Lemma)
	} else if class.Synset != "" {
		_, d.Synset = d.target(class.Synset)
	}
}

func (d *draft) class(name string) *curate.Class {
	cell := name
	if d.wn.Info().Lang != text.Chinese { // N and A are then no CKIP tags
		cell = strings.ToLower(name)
	}
	tags, pos, known := glossary.PartOfSpeech(cell)
	if !known {
		d.failf("--pos is %q; it must be noun, verb, adjective, adverb, other, a UPOS tag or, for Chinese, CKIP tags such as VC,nom", name)
	}
	return &curate.Class{POS: pos, Tags: tags}
}

// guessClass gives a new sense, if none was named, the class of its synonym, its hypernym or its cluster.
func (d *draft) guessClass(ofCluster string) {
	like := d.Synset
	if i := slices.IndexFunc(d.Relate, func(l curate.Link) bool { return slices.Contains(synsets.Upward, l.Type) }); like == "" && i >= 0 {
		like = d.Relate[i].Target
	}
	switch {
	case d.Class != nil || d.err != nil:
	case like != "":
		d.Class = d.classOf(like)
	case ofCluster != "":
		d.Class = d.class(ofCluster)
	case d.wn.Info().Glossary():
		d.Class = &curate.Class{POS: wordnet.Other}
	default:
		d.failf("--pos is missing; give the new sense's part of speech, or a --hypernym or --synset to take it from")
	}
}

// classOf is the class of the sense or synset with an id.
func (d *draft) classOf(id string) *curate.Class {
	ref, found, err := d.wn.SenseByID(id)
	if d.check(err); !found {
		synsetRef, _, err := d.wn.SynsetByID(id)
		d.check(err)
		synset, err := d.wn.Synset(synsetRef)
		if d.check(err); len(synset.Senses) == 0 {
			return &curate.Class{POS: synset.POS}
		}
		ref = synset.Senses[0]
	}
	sense, err := d.wn.Sense(ref)
	d.check(err)
	return &curate.Class{POS: sense.POS, Tags: sense.Tags}
}

func (d *draft) fill(c SenseContent) {
	d.Definition, d.Zhuyin, d.Rank = cleanText(c.Definition), cleanText(c.Zhuyin), c.Rank
	for _, marked := range c.Examples {
		examples := cwn.Examples(d.Lemma, []string{cleanText(marked)})
		if len(examples) == 0 {
			d.failf("--example is blank; give a sentence that uses %s", d.Lemma)
			return
		}
		d.Examples = append(d.Examples, curate.ExampleOf(examples[0]))
	}
	if c.FromCluster != "" {
		d.cluster(c.FromCluster)
	}
	for _, name := range c.Hypernyms {
		d.relate("hypernym", name)
	}
	for _, relation := range c.Relate {
		kind, name, ok := strings.Cut(relation, "=")
		if !ok {
			d.failf("--relate is %q; write a type and a sense, as in antonym=cold.a.01", relation)
		}
		d.relate(relationType(kind), name)
	}
}

func relationType(kind string) string {
	return cwn.RelationType(strings.ToLower(strings.TrimSpace(kind)))
}

func (d *draft) relate(kind, name string) {
	id, _ := d.target(name)
	d.Relate = append(d.Relate, curate.Link{Type: kind, Target: id})
}

// clusterExamples is how many of a cluster's uses become examples.
const clusterExamples = 5

func (d *draft) cluster(id string) {
	in, cluster, err := d.w.inducedCluster(id)
	if d.check(err); err == nil && wordnet.Key(in.Word) != wordnet.Key(d.Lemma) {
		d.failf("the cluster %s has uses of %s, not of %s; choose one of that word's", id, in.Word, d.Lemma)
	}
	if ref, found, _ := d.wn.SenseByID(d.Senses()[len(d.From)]); found && d.Class == nil && cluster.POS != "" {
		if s, err := d.wn.Sense(ref); err == nil && s.POS != wordnet.Other && s.POS.String() != cluster.POS {
			d.notices = append(d.notices, fmt.Sprintf("the class of the cluster %s is mostly %s, and that of %s is %s; if it is not the one meant, 'yuyi sense undo' takes this back", id, cluster.POS, s.ID, s.POS))
		}
	}
	taken := 0
	for _, use := range cluster.Examples {
		// A letter at the end keeps the spaces that border on the word.
		left := strings.TrimSuffix(glossary.OneLine(use.Left+"x"), "x")
		word, right := glossary.OneLine(use.Match), strings.TrimPrefix(glossary.OneLine("x"+use.Right), "x")
		example := curate.Example{Text: left + word + right, Targets: [][2]int{{len(left), len(left) + len(word)}}}
		if taken < clusterExamples && !slices.ContainsFunc(d.Examples, func(e curate.Example) bool { return e.Text == example.Text }) {
			d.Examples, taken = append(d.Examples, example), taken+1
		}
	}
}

func (d *draft) replaceHypernyms(old ShownSense, with []string) {
	for _, r := range old.Relations {
		if l := (curate.Link{Type: r.Type, Target: r.ID}); len(with) > 0 && r.Type == "hypernym" && !slices.Contains(d.Unrelate, l) {
			d.Unrelate = append(d.Unrelate, l)
		}
	}
}

func (d *draft) count(value string) {
	if value == "" {
		return
	}
	n, err := strconv.ParseUint(value, 10, 31)
	if d.Count = new(int(n)); err != nil {
		d.failf("the count is %q; it must be a whole number, 0 or more", value)
	}
}

// share is count, or a percentage of a whole.
func (d *draft) share(value string, whole int) {
	number, ok := strings.CutSuffix(value, "%")
	if !ok {
		d.count(value)
		return
	}
	percent, err := strconv.ParseFloat(number, 64)
	if d.Count = new(int(math.Round(float64(whole) * percent / 100))); err != nil || !(0 <= percent && percent <= 100) {
		d.failf("the share is %q; it must be from 0%% to 100%%", value)
	}
}
