package workbench

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"yuyi/internal/assist/prompt"
	"yuyi/internal/draw"
	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/record"
	"yuyi/internal/sense"
	"yuyi/internal/sense/induce"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

func (w *Workbench) promptSet(ctx context.Context, r EvalPromptsRequest) (*promptSet, error) {
	if r.Task == "wsd" || r.Task == "code-switched" {
		return w.senseSet(ctx, r)
	}
	if r.MaxOptions > 0 || r.Unsure > 0 || len(r.Wordnets) > 0 {
		return nil, fault.Invalidf("--max-options, --unsure and --wordnet are for the tasks wsd and code-switched; leave them out")
	}
	read := func(file text.Source) ([]*prompt.Item, error) { return prompt.ReadTable(file, prompt.Task(r.Task)) }
	uses := map[*prompt.Item][]induce.Use{}
	if r.Task == "wsi" {
		read = func(file text.Source) ([]*prompt.Item, error) { return r.groupings(file, uses) }
	}
	all, err := read(r.File)
	pool := all
	if err == nil && r.Examples.Raw != nil {
		pool, err = read(r.Examples)
	}
	if err != nil {
		return nil, err
	}
	set := &promptSet{}
	for _, i := range r.sampleOf(ctx, len(all)) {
		set.items, all[i].Pool = append(set.items, all[i]), pool
	}
	switch r.Task {
	case "wsi":
		err = w.induceGroupings(ctx, set, uses, r)
	case "action":
		err = w.tagActions(ctx, set, r)
	}
	return set, err
}

func (r EvalPromptsRequest) sampleOf(ctx context.Context, n int) []int {
	places := make([]int, n)
	for i := range places {
		places[i] = i
	}
	if 0 < r.Sample && r.Sample < n {
		progress.Noticef(ctx, "a random %d of the %d items are asked; --sample 0 asks all", r.Sample, n)
	}
	return SampleOptions{r.Sample, r.Seed}.sample(places)
}

// groupings deals each word's uses into hands. It notes each item's uses.
func (r EvalPromptsRequest) groupings(file text.Source, uses map[*prompt.Item][]induce.Use) (items []*prompt.Item, err error) {
	instances, gold, err := EvalWSIRequest{File: file, MinUses: r.Uses}.read()
	if err != nil {
		return nil, err
	}
	draw.Shuffle(rand.New(rand.NewPCG(r.Seed, 1)), instances)
	hands := map[string][]induce.Instance{}
	for _, i := range instances {
		if len(gold[i.Word][i.ID]) == 0 {
			continue
		}
		if hands[i.Word] = append(hands[i.Word], i); len(hands[i.Word]) < r.Uses {
			continue
		}
		lemma, class, _ := strings.CutLast(i.Word, ".")
		it := &prompt.Item{Task: prompt.WSI, Word: wordnet.Key(lemma), Lang: string(text.LangOf(i.Text))}
		var lines []string
		for _, use := range hands[i.Word] {
			weights := gold[use.Word][use.ID]
			it.Groups = append(it.Groups, slices.MaxFunc(slices.Sorted(maps.Keys(weights)), func(a, b string) int { return cmp.Compare(weights[a], weights[b]) }))
			lines, uses[it] = append(lines, prompt.Marked(use.Text, use.Span)), append(uses[it], induce.Use{Text: record.BlankControls(use.Text), Span: use.Span})
		}
		it.Text, it.Columns = prompt.Numbered(lines), map[string]string{"lang": it.Lang, "word": it.Word, "pos": class}
		items, hands[i.Word] = append(items, it), nil
	}
	if items == nil {
		return nil, fault.Invalidf("%s has no word with %d labelled uses; lower --uses", file.Name, r.Uses)
	}
	return items, nil
}

// induceGroupings gives 'sense induce' just the uses that the chat model is given.
func (w *Workbench) induceGroupings(ctx context.Context, set *promptSet, uses map[*prompt.Item][]induce.Use, r EvalPromptsRequest) error {
	for _, it := range set.items {
		lang := cmp.Or(text.LangOf(it.Word), text.English)
		inducer, err := w.inducer(ctx, lang, r.model(lang), r.Precision)
		if err != nil {
			return err
		}
		found, err := inducer.Induce(ctx, it.Word, uses[it], induce.Options{})
		if err != nil {
			return err
		}
		var groups []string
		for _, label := range found.Labels() {
			groups = append(groups, strconv.Itoa(label))
		}
		set.answer("sense induce", it, prompt.Grouping(groups))
		set.madeBy(Provenance{Version: version, Model: inducer.Model(), Numbers: r.Precision.Resolve()})
	}
	return nil
}

func (s *promptSet) madeBy(made Provenance) {
	if !slices.Contains(s.taggers, made) {
		s.taggers = append(s.taggers, made)
	}
}

// tagActions runs the tagger with a glossary for each language, in which an item's options are its word's senses.
func (w *Workbench) tagActions(ctx context.Context, set *promptSet, r EvalPromptsRequest) error {
	p, err := w.everySense(ctx, nil, r.SenseOptions)
	if err != nil {
		return err
	}
	glossaries, listed := map[text.Lang]*wordnet.Lexicon{}, map[string]bool{}
	var records []record.Record
	for _, it := range set.items {
		lang := cmp.Or(text.LangOf(it.Word), text.English)
		if glossaries[lang] == nil {
			glossaries[lang] = &wordnet.Lexicon{Info: wordnet.Info{ID: "acts-" + string(lang), Lang: lang}}
			glossaries[lang].Info.MarkGlossary()
		}
		for _, act := range it.Options {
			if id := fmt.Sprintf("%s: %s", wordnet.Key(it.Word), act); !listed[id] {
				listed[id] = true
				glossaries[lang].Add(wordnet.Sense{ID: id, Lemma: it.Word, POS: wordnet.Verb}, act)
			}
		}
		span, _ := prompt.Find(it.Text, it.Word) // reading the table has checked that
		records = append(records, targetRecord(it.Text, text.Token{Span: span, Lemma: it.Word}))
	}
	for lang, glossary := range glossaries {
		if p.wordnets.named[lang], err = glossary.Build(); err != nil {
			return err
		}
	}
	labels, err := p.labelTargets(ctx, records)
	for i := range labels {
		it, answer := set.items[i], ""
		for _, c := range cmp.Or(labels[i], &sense.Label{}).Choices {
			if answer == "" && slices.Contains(it.Options, c.Definition) {
				answer = c.Definition
			}
		}
		set.answer("tagger", it, answer)
	}
	set.taggers = p.provenance()
	return err
}
