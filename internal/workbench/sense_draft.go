package workbench

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"yuyi/internal/assist/prompt"
	"yuyi/internal/chat"
	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/sense"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
	"yuyi/internal/wordnet/curate"
	"yuyi/internal/wordnet/cwn"
)

// SenseDraftRequest is the request of SenseDraft.
type SenseDraftRequest struct {
	Word        string   `json:"word" arg:"WORD" doc:"a word that the wordnet lacks, or lacks a sense of"`
	Corpus      string   "json:\"corpus\" doc:\"take its uses from the corpus `NAME`\""
	Where       []string "json:\"where\" doc:\"take only the text whose metadata meets `CONDITION`, such as genre=news or date=2019..2020-06\""
	FromCluster string   "json:\"from_cluster\" doc:\"take the uses of a cluster of 'yuyi sense induce', `NAME:NUMBER`\""
	Examples    []string "json:\"example\" doc:\"take this `SENTENCE` as a use, in which <brackets> may mark the word; may be repeated\""
	POS         string   "json:\"pos\" enum:\"noun,verb,adjective,adverb\" doc:\"the sense's `CLASS`, if the model is not to choose it\""
	Uses        int      "json:\"uses\" default:\"6\" minimum:\"1\" maximum:\"100\" doc:\"show the model `N` uses\""
	Temperature float64  "json:\"temperature\" minimum:\"0\" maximum:\"2\" doc:\"sample at the temperature `T`, for another draft\""
	Seed        uint64   "json:\"seed\" default:\"1\" doc:\"`N` chooses the uses and the sample\""
	Wordnet     string   "json:\"wordnet\" doc:\"draft for the wordnet with this `ID` (default by script: pwn30 or cwn)\""
	PromptOptions
	SenseOptions
}

// Draft is a sense that a model wrote, and that is in no wordnet until a person accepts it.
type Draft struct {
	Number     int             `json:"number"`
	State      string          `json:"state" enum:"waiting,accepted,rejected"`
	Wordnet    string          `json:"wordnet"`
	Sense      string          `json:"sense" doc:"the id that it gets if it is accepted"`
	Word       string          `json:"word"`
	POS        string          `json:"pos"`
	Definition string          `json:"definition"`
	Examples   []DraftExample  `json:"examples"`
	Relations  []DraftRelation `json:"relations"`
	Warnings   []string        `json:"warnings" doc:"what code found wrong with it"`

	WrittenBy chat.Info `json:"written_by" doc:"the model that wrote the definition and chose the relations"`
	Uses      []string  `json:"uses" doc:"those that it was shown"`
	Similar   []string  `json:"similar" doc:"the ids of the entries that it was shown"`
	Source    string    `json:"source" doc:"of the uses"`
	Templates string    `json:"templates" doc:"their digest"`
	Seed      uint64    `json:"seed"`
	When      string    `json:"when"`
	Version   string    `json:"version"`
	Review    string    `json:"review,omitempty" doc:"who accepted or rejected it, and why"`
}

// DraftExample is a sentence with its word in <brackets>.
type DraftExample struct {
	Text         string `json:"text"`
	ModelWritten bool   `json:"model_written" doc:"if not, it is one of the uses"`
}

// DraftRelation leads to a sense that the wordnet has.
type DraftRelation struct {
	Type       string `json:"type"`
	ID         string `json:"id"`
	Lemma      string `json:"lemma"`
	Definition string `json:"definition"`
}

// SenseDraft has a chat model write an entry.
var SenseDraft = Op[SenseDraftRequest, Draft]{
	Name: "sense draft", Summary: "Have a chat model draft a missing sense from its uses, for you to review", Access: ops.Write, Run: (*Workbench).draftSense,
	Help: `The uses come from --corpus, --from-cluster or --example. If the wordnet has the word, a corpus
gives those labelled "no listed sense" or, if there are none, those least like its senses.
The model is also shown a few similar entries.

The draft changes nothing until 'yuyi sense drafts accept', and stays marked as model-written.`,
}

// draftUse is a sentence with its word.
type draftUse struct {
	text string
	word text.Span
}

func (u draftUse) bracketed() string {
	return cleanText(u.text[:u.word.Start] + "<" + u.word.Of(u.text) + ">" + u.text[u.word.End:])
}

// drafting is a draft in the making.
type drafting struct {
	SenseDraftRequest
	w     *Workbench
	wn    *wordnet.Wordnet
	draft Draft
	uses  []draftUse
}

func (w *Workbench) draftSense(ctx context.Context, r SenseDraftRequest) (Draft, error) {
	if given := slices.DeleteFunc([]bool{r.Corpus != "", r.FromCluster != "", len(r.Examples) > 0}, func(b bool) bool { return !b }); len(given) != 1 {
		return Draft{}, fault.Invalidf("a draft is made from uses; give one of --corpus, --from-cluster and --example")
	}
	d := &drafting{SenseDraftRequest: r, w: w}
	if d.Word = cleanText(strings.ReplaceAll(r.Word, "_", " ")); r.FromCluster != "" {
		if err := d.clusterUses(); err != nil {
			return Draft{}, err
		}
	}
	if d.Word == "" {
		return Draft{}, fault.Invalidf("WORD is missing; give the word, or a cluster with --from-cluster")
	}
	id, err := editableID(r.Wordnet)
	if err != nil {
		return Draft{}, err
	}
	if id == "" {
		id = w.wordnetFor(ctx, d.Word)
	}
	if d.wn, err = w.wordnet(ctx, id); err != nil {
		return Draft{}, err
	}
	a, err := w.prompter(ctx, r.PromptOptions, EvalPromptsRequest{Seed: r.Seed, Temperature: r.Temperature})
	if err == nil && r.Corpus != "" {
		err = d.corpusUses(ctx)
	} else if err == nil {
		err = d.givenUses()
	}
	if err == nil {
		a.AnswerTokens = cmp.Or(r.AnswerTokens, 400)
		err = d.write(ctx, a)
	}
	if err != nil {
		return Draft{}, err
	}
	return w.storeDraft(ctx, d.draft)
}

func (d *drafting) clusterUses() error {
	in, cluster, err := d.w.inducedCluster(d.FromCluster)
	if err != nil {
		return err
	}
	if d.Word != "" && wordnet.Key(d.Word) != wordnet.Key(in.Word) {
		return fault.Invalidf("the cluster %s has uses of %s, not of %s; choose one of that word's", d.FromCluster, in.Word, d.Word)
	}
	d.Word, d.POS, d.draft.Source = cmp.Or(d.Word, in.Word), cmp.Or(d.POS, cluster.POS, in.POS), "cluster "+d.FromCluster+" of corpus "+in.Corpus+"@"+in.Digest[:min(12, len(in.Digest))]
	for _, u := range slices.Concat(cluster.Examples, in.Uses) {
		if u.Cluster == cluster.Cluster {
			d.addUse(draftUse{u.Left + u.Match + u.Right, text.Span{Start: len(u.Left), End: len(u.Left + u.Match)}})
		}
	}
	return nil
}

func (d *drafting) addUse(u draftUse) {
	if len(d.uses) < d.Uses && !slices.ContainsFunc(d.uses, func(other draftUse) bool { return other.text == u.text }) {
		d.uses = append(d.uses, u)
	}
}

func (d *drafting) givenUses() error {
	for _, marked := range d.Examples {
		u, found := d.useIn(marked)
		if !found {
			return fault.Invalidf("--example %q does not seem to hold %s; mark the word with <brackets>", marked, d.Word)
		}
		d.uses, d.draft.Source = append(d.uses, u), "given"
	}
	return nil
}

// useIn finds the word where a sentence marks it, or else by its spelling.
func (d *drafting) useIn(sentence string) (u draftUse, found bool) {
	for _, e := range cwn.Examples(d.Word, []string{cleanText(sentence)}) {
		if u.text = e.Text; len(e.Targets) > 0 {
			return draftUse{e.Text, e.Targets[0]}, true
		}
		u.word, found = prompt.Find(e.Text, d.Word)
	}
	return u, found
}

// draftSample is how many uses are searched for those that fit no sense.
const draftSample = 200

func (d *drafting) corpusUses(ctx context.Context) error {
	o := UseOptions{Corpus: d.Corpus, Where: d.Where, POS: d.POS}
	o.Wordnets, o.SenseOptions = []string{d.wn.Info().ID}, d.SenseOptions
	word, err := d.w.uses(ctx, WordInCorpus{d.Word, o})
	if err != nil {
		return err
	}
	if word.Lemma != wordnet.Key(d.Word) {
		d.Word = word.Lemma
	}
	d.draft.Source = "corpus " + word.corpus.Name + "@" + word.corpus.Digest()[:12]
	spots, err := word.senses.labelsInForce()
	if err != nil {
		return err
	}
	var positions []int
	for _, spot := range spots {
		if _, is := slices.BinarySearch(word.Positions, spot.From); is && spot.String() == sense.NoListedSense {
			positions = append(positions, spot.From)
		}
	}
	if positions != nil {
		d.draft.Source += ", labelled " + sense.NoListedSense
	} else if positions, err = d.leastListed(ctx, word); err != nil {
		return err
	}
	for _, position := range positions {
		u := word.sentence(position)
		d.addUse(draftUse{u.Text, u.Span})
	}
	return nil
}

// leastListed is a sample of the uses, with those first that are least like the word's senses, if it has any.
func (d *drafting) leastListed(ctx context.Context, word *wordUses) ([]int, error) {
	known, err := d.sensesOf(d.Word, d.POS)
	if len(known) == 0 || err != nil {
		return SampleOptions{d.Uses, d.Seed}.sample(word.Positions), err
	}
	positions := SampleOptions{draftSample, d.Seed}.sample(word.Positions)
	readings, err := word.senses.readings(positions)
	doubts := map[int]float64{}
	for i, reading := range readings {
		if len(reading.Choices) > 0 { // where the tagger cannot judge Unlisted, its doubt among the senses decides
			doubts[positions[i]] = reading.Unlisted + (1-reading.Choices[0].P)/1000
		}
	}
	slices.SortStableFunc(positions, func(a, b int) int { return cmp.Compare(doubts[b], doubts[a]) })
	d.draft.Source += ", least like the listed senses"
	progress.Noticef(ctx, "%s has %s already, and the uses least like its senses may not share a meaning; a cluster of 'yuyi sense induce' is a surer source", d.wn.Info().ID, d.Word)
	return positions, err
}

// sensesOf lists a word's senses in a class, or for "" in all.
func (d *drafting) sensesOf(word, class string) (senses []SenseSummary, err error) {
	index, err := d.wn.Index()
	if err != nil {
		return nil, err
	}
	for _, ref := range index.Senses(wordnet.Key(word)) {
		e, err := readEntry(d.wn, ref)
		if err != nil {
			return nil, err
		}
		if class == "" || e.sense.POS.String() == class {
			senses = append(senses, e.SenseSummary)
		}
	}
	return senses, nil
}

// like finds the entries of other words that are most like a text.
func (d *drafting) like(ctx context.Context, description, class string, n int) (senses []SenseSummary, err error) {
	r := ops.Defaults[WordnetFindRequest]()
	r.Like, r.Wordnets, r.ModelOptions, r.Shortlist, r.Limit = strings.ToValidUTF8(description[:min(len(description), 1500)], ""), []string{d.wn.Info().ID}, d.ModelOptions, 200, 40
	if class != "" {
		r.POS = []string{class}
	}
	found, err := d.w.findSenses(ctx, r)
	for _, s := range found.Senses {
		if len(senses) < n && !d.isOwn(s.SenseSummary) {
			senses = append(senses, s.SenseSummary)
		}
	}
	return senses, err
}

func (d *drafting) isOwn(s SenseSummary) bool {
	return slices.ContainsFunc(append([]string{s.Lemma}, s.Synonyms...), func(word string) bool { return wordnet.Key(word) == wordnet.Key(d.Word) })
}

func entryLines(senses []SenseSummary) (lines []string) {
	for _, s := range senses {
		lines = append(lines, s.Lemma+": "+s.Definition)
	}
	return lines
}

func (d *drafting) write(ctx context.Context, a *prompt.Asker) error {
	brief := prompt.Brief{Word: d.Word, Class: d.POS, Lang: cmp.Or(d.PromptLang, string(d.wn.Info().Lang))}
	var sentences []string
	for _, u := range d.uses {
		brief.Uses, sentences, d.draft.Uses = append(brief.Uses, prompt.Marked(u.text, u.word)), append(sentences, u.text), append(d.draft.Uses, u.bracketed())
	}
	own, err := d.sensesOf(d.Word, d.POS)
	if err != nil {
		return err
	}
	similar, err := d.like(ctx, strings.Join(sentences, " "), d.POS, 4)
	if err != nil {
		return err
	}
	// A word such as 打 has more senses than a small model can read.
	brief.Senses, brief.Entries = entryLines(own[:min(len(own), 20)]), entryLines(similar)
	entry, err := a.Draft(ctx, brief)
	if err != nil {
		return err
	}
	r := &d.draft
	r.Wordnet, r.Sense, r.Word, r.POS, r.Definition = d.wn.Info().ID, curate.NewID(d.Word), d.Word, entry.POS, cleanText(entry.Definition)
	r.WrittenBy, r.Templates, r.Seed, r.When, r.Version = a.Model.Info(), a.Templates.Digest(), d.Seed, time.Now().Format(time.RFC3339), version
	r.Relations, r.Warnings, r.Similar = []DraftRelation{}, []string{}, []string{}
	for _, s := range similar {
		r.Similar = append(r.Similar, s.ID)
	}
	d.check(entry, slices.Concat(own, similar))
	return d.relate(ctx, a, brief, entry)
}

// check keeps the examples that hold the word, and warns of what small models get wrong.
func (d *drafting) check(entry prompt.Entry, shown []SenseSummary) {
	r := &d.draft
	for _, u := range d.uses[:min(len(d.uses), 3)] {
		r.Examples = append(r.Examples, DraftExample{Text: u.bracketed()})
	}
	seen := slices.Clone(d.uses)
	for _, sentence := range entry.Examples {
		u, found := d.useIn(strings.NewReplacer("*", "", "<", "", ">", "").Replace(sentence))
		if !found {
			r.Warnings = append(r.Warnings, "an example without the word was dropped: "+cleanText(sentence))
		} else if !slices.ContainsFunc(seen, func(other draftUse) bool { return strings.Contains(cleanText(other.text), u.text) }) {
			r.Examples, seen = append(r.Examples, DraftExample{u.bracketed(), true}), append(seen, u)
		}
	}
	if _, circular := prompt.Find(r.Definition, d.Word); circular {
		r.Warnings = append(r.Warnings, "the definition uses the word itself")
	}
	if utf8.RuneCountInString(entry.Definition) >= prompt.MaxLength {
		r.Warnings = append(r.Warnings, "the definition is very long, and may be cut short")
	}
	if lang := d.wn.Info().Lang; lang.Analysed() && text.LangOf(r.Definition) != lang {
		r.Warnings = append(r.Warnings, "the definition is not in "+lang.Name())
	}
	bare := strings.ToLower(strings.TrimRight(r.Definition, ".。"))
	for _, s := range shown {
		if other := strings.ToLower(strings.TrimRight(s.Definition, ".。")); other != "" && (strings.Contains(bare, other) || strings.Contains(other, bare)) {
			r.Warnings = append(r.Warnings, "the definition repeats that of "+s.Lemma+" "+s.ID)
		}
	}
}

// relate has the model choose among entries by number, so that no relation leads to a sense that it made up.
func (d *drafting) relate(ctx context.Context, a *prompt.Asker, brief prompt.Brief, entry prompt.Entry) error {
	genus, err := d.sensesOf(entry.Genus, entry.POS)
	if err != nil {
		return err
	}
	near, err := d.like(ctx, entry.Definition, entry.POS, 6)
	if err != nil {
		return err
	}
	var candidates []SenseSummary
	for _, s := range slices.Concat(genus[:min(len(genus), 4)], near) {
		if !d.isOwn(s) && !slices.ContainsFunc(candidates, func(other SenseSummary) bool { return other.Synset == s.Synset }) {
			candidates = append(candidates, s)
		}
	}
	chosen, err := a.Relate(ctx, brief, entry.Definition, entryLines(candidates))
	for _, c := range chosen {
		s := candidates[c.Entry]
		d.draft.Relations = append(d.draft.Relations, DraftRelation{c.Type, s.ID, s.Lemma, s.Definition})
	}
	return err
}
