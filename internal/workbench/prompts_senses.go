package workbench

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"yuyi/internal/assist/prompt"
	"yuyi/internal/draw"
	"yuyi/internal/fault"
	"yuyi/internal/gold"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/record"
	"yuyi/internal/segment"
	"yuyi/internal/sense"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// everySense is a pipeline that lists all of a word's senses.
func (w *Workbench) everySense(ctx context.Context, wordnets []string, o SenseOptions) (*pipeline, error) {
	request := ops.Defaults[TagRequest]()
	request.Wordnets, request.SenseOptions, request.Top = wordnets, o, math.MaxInt
	return w.pipeline(ctx, request)
}

func (p *pipeline) provenance() (all []Provenance) {
	for _, lang := range []text.Lang{text.English, text.Chinese} {
		if made, ok := p.made.Load(lang); ok {
			all = append(all, made.(Provenance))
		}
	}
	return all
}

// targetRecord is a sentence on its own, with one word to tag.
func targetRecord(sentence string, target text.Token) record.Record {
	return record.Record{Text: sentence, Structured: true, Targets: []text.Token{target}}
}

// labelTargets tags records that have one target each. A label is nil if the tagger gave none.
func (p *pipeline) labelTargets(ctx context.Context, records []record.Record) (labels []*sense.Label, err error) {
	set := gold.Set{Records: records, Senses: slices.Repeat([][][]string{{nil}}, len(records))}
	err = p.tagGold(ctx, set, false, false, func(l *sense.Label, _ []string) error {
		labels = append(labels, l)
		return nil
	})
	return labels, err
}

func langOfUse(sentence string, word text.Span) text.Lang {
	return segment.LangOfWord(word.Of(sentence), cmp.Or(text.LangOf(sentence), text.English))
}

// senseQuestion asks which of some senses a word has. The options are in the wordnet's order.
type senseQuestion struct {
	*prompt.Item
	ids, byID []string // the senses and their options, which stay in step when the item is shuffled
}

// newSenseQuestion offers the likeliest senses: all, if most is 0.
func newSenseQuestion(wn *wordnet.Wordnet, sentence string, word text.Span, l *sense.Label, most int) (q senseQuestion, err error) {
	q.Item = &prompt.Item{Task: prompt.WSD, Lang: string(text.LangOf(sentence)), Word: word.Of(sentence), Text: prompt.Marked(sentence, word)}
	choices, refs := slices.Clone(l.Choices[:min(cmp.Or(most, math.MaxInt), len(l.Choices))]), map[string]wordnet.SenseRef{}
	for _, c := range choices {
		if refs[c.ID], _, err = wn.SenseByID(c.ID); err != nil {
			return q, err
		}
	}
	slices.SortFunc(choices, func(a, b sense.Choice) int { return cmp.Compare(refs[a.ID], refs[b.ID]) })
	for _, c := range choices {
		option := cmp.Or(c.Definition, c.ID)
		if slices.Contains(q.Options, option) {
			option += " (" + c.ID + ")"
		}
		q.Options, q.ids = append(q.Options, option), append(q.ids, c.ID)
	}
	q.byID = slices.Clone(q.Options)
	return q, nil
}

// options are those of some senses, as far as they are offered.
func (q senseQuestion) options(ids ...string) (options []string) {
	for _, id := range ids {
		if i := slices.Index(q.ids, id); i >= 0 {
			options = append(options, q.byID[i])
		}
	}
	return options
}

// addExample offers the same senses for another sentence, whose answer is known.
func (q senseQuestion) addExample(sentence string, word text.Span, ids ...string) {
	if right := q.options(ids...); right != nil {
		q.Pool = append(q.Pool, &prompt.Item{
			Task: q.Task, Lang: q.Lang, Word: word.Of(sentence), Text: prompt.Marked(sentence, word), Columns: q.Columns, Options: q.byID, Right: right,
		})
	}
}

// addOwnExamples takes the wordnet's, which the tagger reads too.
func (q senseQuestion) addOwnExamples(wn *wordnet.Wordnet) error {
	for _, id := range q.ids {
		ref, _, err := wn.SenseByID(id)
		if err != nil {
			return err
		}
		e, err := readEntry(wn, ref)
		if err != nil {
			return err
		}
		for _, example := range slices.Concat(e.sense.Examples, e.synset.Examples) {
			i := slices.IndexFunc(example.Targets, func(t text.Span) bool { return t.Of(example.Text) == e.Lemma })
			if span, found := prompt.Find(example.Text, e.Lemma); i >= 0 {
				q.addExample(example.Text, example.Targets[i], id)
			} else if found {
				q.addExample(example.Text, span, id)
			}
		}
	}
	return nil
}

// labelledUse is one target of a labelled set.
type labelledUse struct {
	record *record.Record
	target text.Token
	senses []string
}

func usesOf(g gold.Set) (uses []labelledUse) {
	for n := range g.Records {
		for i, t := range g.Records[n].Targets {
			uses = append(uses, labelledUse{&g.Records[n], t, g.Senses[n][i]})
		}
	}
	return uses
}

// columns are what a use can be grouped by: its record's other fields, and what is known of its word.
func (u labelledUse) columns(l *sense.Label) map[string]string {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal([]byte("{"+strings.TrimSuffix(string(u.record.Fields), ",")+"}"), &fields) // they have been parsed
	delete(fields, "targets")
	columns := map[string]string{"lang": string(langOfUse(u.record.Text, u.target.Span)), "lemma": l.Lemma, "pos": l.POS, "doc": u.record.Doc}
	for name, cell := range prompt.Cells(fields) {
		columns[name] = strings.Join(cell, "|")
	}
	return columns
}

// usableUses leaves out a language whose wordnet is absent, if there is another.
func (p *pipeline) usableUses(ctx context.Context, gold gold.Set) (uses []labelledUse, err error) {
	var absent error
	for _, lang := range []text.Lang{text.English, text.Chinese} {
		own := gold.In(lang)
		if len(own.Records) == 0 {
			continue
		}
		wn, err := p.wordnets.open[lang]()
		if isAbsent(err) {
			absent = err
			continue
		} else if err != nil {
			return nil, err
		}
		if err := own.CheckSenses(ctx, wn); err != nil {
			return nil, err
		}
		uses = append(uses, usesOf(own)...)
	}
	if uses == nil {
		return nil, absent
	} else if absent != nil {
		progress.Noticef(ctx, "%s: some words are left out: %v", gold.Name, absent)
	}
	return uses, nil
}

// senseSet draws words until enough have a choice of senses. The tagger reads each sentence alone, as the chat model does.
func (w *Workbench) senseSet(ctx context.Context, r EvalPromptsRequest) (*promptSet, error) {
	asked, err := gold.Read(r.File)
	solved := map[string][]labelledUse{} // by sense
	if err == nil && r.Examples.Raw != nil {
		var examples gold.Set
		examples, err = gold.Read(r.Examples)
		for _, u := range usesOf(examples) {
			solved[u.senses[0]] = append(solved[u.senses[0]], u)
		}
	}
	if err != nil {
		return nil, err
	}
	p, err := w.everySense(ctx, r.Wordnets, r.SenseOptions)
	if err != nil {
		return nil, err
	}
	uses, err := p.usableUses(ctx, asked)
	if err != nil {
		return nil, err
	}
	draw.Shuffle(rand.New(rand.NewPCG(r.Seed, 0)), uses)
	set, wanted := &promptSet{}, cmp.Or(r.Sample, len(uses))
	for len(uses) > 0 && len(set.items) < wanted {
		var records []record.Record
		for _, u := range uses[:min(wanted-len(set.items), len(uses))] {
			records = append(records, targetRecord(u.record.Text, u.target))
		}
		labels, err := p.labelTargets(ctx, records)
		for i := 0; i < len(labels) && err == nil; i++ {
			if l := labels[i]; l != nil && len(l.Choices) > 1 && (r.Unsure == 0 || l.Choices[0].P < r.Unsure) {
				err = p.addQuestion(set, uses[i], l, r.MaxOptions, solved)
			}
		}
		if uses = uses[len(records):]; err != nil {
			return nil, err
		}
	}
	if set.taggers = p.provenance(); set.items == nil {
		return nil, fault.Invalidf("%s has no word with several senses to choose from, or none that --unsure lets through; name another set", asked.Name)
	} else if len(uses) > 0 {
		progress.Noticef(ctx, "a random %d of the words with several senses are asked; --sample 0 asks all", wanted)
	}
	return set, nil
}

func (p *pipeline) addQuestion(set *promptSet, u labelledUse, l *sense.Label, most int, solved map[string][]labelledUse) error {
	wn, err := p.wordnets.open[langOfUse(u.record.Text, u.target.Span)]()
	if err != nil {
		return err
	}
	q, err := newSenseQuestion(wn, u.record.Text, u.target.Span, l, most)
	if err != nil {
		return err
	}
	q.Right, q.Columns = q.options(u.senses...), u.columns(l)
	set.items = append(set.items, q.Item)
	for _, baseline := range [][2]string{{"tagger", l.Choices[0].ID}, {"commonest sense", l.Baseline}} {
		o := prompt.Outcome{Answer: baseline[1]}
		if slices.Contains(u.senses, o.Answer) {
			o.Score = 1
		}
		set.record(baseline[0], o)
	}
	if len(solved) == 0 {
		return q.addOwnExamples(wn)
	}
	const enough = 200 // of one sense, to retrieve from
	for _, id := range q.ids {
		for _, example := range solved[id][:min(len(solved[id]), enough)] {
			q.addExample(example.record.Text, example.target.Span, example.senses...)
		}
	}
	return nil
}
