package workbench

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/wordnet/curate"
)

// ChangeOptions say which wordnet is changed, by whom and why. Requests embed them.
type ChangeOptions struct {
	Wordnet string "json:\"wordnet\" doc:\"change the wordnet with this `ID` (default by script: pwn30 or cwn)\""
	AuthorOptions
}

// AuthorOptions go into the history with a change. Requests embed them.
type AuthorOptions struct {
	Person
	Note string "json:\"note\" doc:\"keep this `REASON` in the history\""
}

// SenseContent is what any change may give a sense. Requests embed it.
type SenseContent struct {
	Definition  string   "json:\"definition\" doc:\"its definition, as `TEXT`\""
	Examples    []string "json:\"example\" doc:\"add this `SENTENCE`, in which <brackets> may mark the word; may be repeated\""
	FromCluster string   "json:\"from_cluster\" doc:\"add the typical uses of a cluster of 'yuyi sense induce', `NAME:NUMBER`, as examples\""
	Hypernyms   []string "json:\"hypernym\" doc:\"put it under this `SENSE`, in place of its present hypernyms; may be repeated\""
	Relate      []string "json:\"relate\" doc:\"add a relation and its inverse, as `TYPE=SENSE`; may be repeated\""
	Rank        int      "json:\"rank\" minimum:\"0\" doc:\"make it sense `N` of its word and part of speech\""
	Zhuyin      string   "json:\"zhuyin\" doc:\"its `READING`\""
}

// SenseClass is a sense's part of speech and synset. Requests embed it.
type SenseClass struct {
	POS    string "json:\"pos\" doc:\"its `CLASS`: noun, verb, adjective, adverb, other, a UPOS tag, or CKIP tags such as VC,nom\""
	Synset string "json:\"synset\" doc:\"make it a synonym of this `SENSE`, in that one's synset; or new, for a synset of its own\""
}

// NewSenseOption names a new sense. Requests embed it.
type NewSenseOption struct {
	ID string "json:\"id\" doc:\"the new sense's `ID` (default: its word and ten random characters)\""
}

// SenseArgument is the sense that a change is made to. Requests embed it.
type SenseArgument struct {
	Sense string `json:"sense" arg:"SENSE" required:"true" doc:"a sense's id, a name such as bank.n.02, or a word that has one sense"`
}

// SenseAddRequest is the request of SenseAdd.
type SenseAddRequest struct {
	Word string `json:"word" arg:"WORD" doc:"a word that the wordnet has or lacks"`
	SenseClass
	SenseContent
	Count string "json:\"count\" doc:\"its count, `N`, which tells the tagger how common it is\""
	NewSenseOption
	ChangeOptions
}

// SenseAdd adds a sense.
var SenseAdd = Op[SenseAddRequest, SenseChange]{
	Name: "sense add", Summary: "Add a sense or a word to a wordnet", Access: ops.Write,
	Help: `The installed wordnet is never altered: changes are laid over it, and every command
uses them at once. 'yuyi sense history' lists them, 'yuyi sense undo' takes one back,
and --wordnet pwn30:base is pwn30 without them.

The word's labels that say "no listed sense" are offered for review again.`,
	Run: func(w *Workbench, ctx context.Context, r SenseAddRequest) (SenseChange, error) {
		word, class := r.Word, ""
		if r.FromCluster != "" {
			in, cluster, err := w.inducedCluster(r.FromCluster)
			if err != nil {
				return SenseChange{}, err
			}
			word, class = cmp.Or(word, in.Word), cmp.Or(cluster.POS, in.POS)
		}
		if word = cleanText(strings.ReplaceAll(word, "_", " ")); word == "" {
			return SenseChange{}, fault.Invalidf("WORD is missing; give the word, or a cluster with --from-cluster")
		}
		return w.change(ctx, r.ChangeOptions, word, func(d *draft) {
			d.Kind, d.Lemma = curate.Add, word
			d.create(r.ID, r.SenseClass)
			d.fill(r.SenseContent)
			d.count(r.Count)
			d.guessClass(class)
			if lang := text.LangOf(word); lang != "" && lang != d.wn.Info().Lang && d.wn.Info().Lang.Analysed() {
				progress.Noticef(ctx, "%s is %s, so the %s word %s will not be tagged with it", d.wn.Info().ID, d.wn.Info().Lang.Name(), lang.Name(), word)
			}
		})
	},
}

// SenseEditRequest is the request of SenseEdit.
type SenseEditRequest struct {
	SenseArgument
	SenseClass
	SenseContent
	DropExamples []string "json:\"drop_example\" doc:\"delete this `EXAMPLE`: its number, from 1, or a part of its text; may be repeated\""
	Unrelate     []string "json:\"unrelate\" doc:\"delete a relation and its inverse, as `TYPE=SENSE`, or all of a TYPE; may be repeated\""
	Count        string   "json:\"count\" doc:\"its count, `N`, which tells the tagger how common it is\""
	ChangeOptions
}

// SenseEdit alters a sense.
var SenseEdit = Op[SenseEditRequest, SenseChange]{
	Name: "sense edit", Summary: "Change a sense's definition, examples, class, relations or rank", Access: ops.Write,
	Help: `The sense keeps its id and its labels. What belongs to its synset, as a definition
or a hypernym mostly does, changes for its synonyms too.`,
	Run: func(w *Workbench, ctx context.Context, r SenseEditRequest) (SenseChange, error) {
		return w.change(ctx, r.ChangeOptions, r.Sense, func(d *draft) {
			old := d.subject(curate.Edit, r.Sense)
			d.classify(r.SenseClass)
			d.DropExamples, d.Unrelate = d.examplesOf(old, "--drop-example", r.DropExamples), d.relationsOf(old, "--unrelate", r.Unrelate)
			d.fill(r.SenseContent)
			d.replaceHypernyms(old, r.Hypernyms)
			if d.count(r.Count); d.Summary() == "" {
				d.failf("there is nothing to change; give --definition, --example, --pos or another of the flags in 'yuyi sense edit --help'")
			}
		})
	},
}

// SenseSplitRequest is the request of SenseSplit.
type SenseSplitRequest struct {
	SenseArgument
	SenseClass
	SenseContent
	OldDefinition string   "json:\"old_definition\" doc:\"reword what is left of the old sense, as `TEXT`\""
	MoveExamples  []string "json:\"move_example\" doc:\"move this `EXAMPLE` to the new sense: its number, from 1, or a part of its text; may be repeated\""
	MoveRelations []string "json:\"move_relation\" doc:\"move a relation to the new sense, as `TYPE=SENSE`, or all of a TYPE; may be repeated\""
	MoveCount     string   "json:\"move_count\" doc:\"move `N` of the old sense's count, or a share such as 30%\""
	NewSenseOption
	ChangeOptions
}

// SenseSplit makes two senses of one.
var SenseSplit = Op[SenseSplitRequest, SenseChange]{
	Name: "sense split", Summary: "Split a new sense off an old one", Access: ops.Write,
	Help: `The old sense keeps its id and all that is not moved. --definition and the like describe
the new one, which has the same hypernyms unless it is given others.

The old sense's labels are offered for review again, since they may belong to either.`,
	Run: func(w *Workbench, ctx context.Context, r SenseSplitRequest) (SenseChange, error) {
		return w.change(ctx, r.ChangeOptions, r.Sense, func(d *draft) {
			old := d.subject(curate.Split, r.Sense)
			d.From, d.OldDefinition = []string{old.ID}, cleanText(r.OldDefinition)
			d.create(r.ID, r.SenseClass)
			d.MoveExamples, d.MoveRelations = d.examplesOf(old, "--move-example", r.MoveExamples), d.relationsOf(old, "--move-relation", r.MoveRelations)
			d.fill(r.SenseContent)
			if d.share(r.MoveCount, old.Count); d.Count == nil && old.Count > 0 && d.err == nil {
				d.notices = append(d.notices, "the old sense keeps all of its count, so the tagger will favour it; --move-count shares it out")
			}
		})
	},
}

// SenseMergeRequest is the request of SenseMerge.
type SenseMergeRequest struct {
	Senses []string `json:"senses" arg:"SENSE" required:"true" doc:"two or more senses of one word"`
	Into   string   "json:\"into\" doc:\"the `SENSE` that stays (default the first)\""
	SenseContent
	ChangeOptions
}

// SenseMerge makes one sense of several.
var SenseMerge = Op[SenseMergeRequest, SenseChange]{
	Name: "sense merge", Summary: "Merge senses of a word into one", Access: ops.Write,
	Help: `The sense that stays keeps its id and its definition, and takes the others' counts,
examples, relations and labels, and the best of their ranks. Their ids still lead to it.`,
	Run: func(w *Workbench, ctx context.Context, r SenseMergeRequest) (SenseChange, error) {
		return w.change(ctx, r.ChangeOptions, r.Senses[0], func(d *draft) {
			kept := d.subject(curate.Merge, cmp.Or(r.Into, r.Senses[0]))
			for _, name := range r.Senses {
				if id := d.sense(name).ID; id != kept.ID && !slices.Contains(d.From, id) {
					d.From = append(d.From, id)
				}
			}
			d.fill(r.SenseContent)
			d.replaceHypernyms(kept, r.Hypernyms)
		})
	},
}

// SenseRemoveRequest is the request of SenseRemove.
type SenseRemoveRequest struct {
	SenseArgument
	ChangeOptions
}

// SenseRemove deletes a sense.
var SenseRemove = Op[SenseRemoveRequest, SenseChange]{
	Name: "sense remove", Summary: "Remove a sense from a wordnet", Access: ops.Write,
	Help: `A synset that is left with no word goes too, and its hyponyms move up to its hypernyms.
The sense's labels are offered for review again.`,
	Run: func(w *Workbench, ctx context.Context, r SenseRemoveRequest) (SenseChange, error) {
		return w.change(ctx, r.ChangeOptions, r.Sense, func(d *draft) { d.subject(curate.Remove, r.Sense) })
	},
}

// change drafts a change from a request, and makes it. The word chooses the wordnet, if none is named.
func (w *Workbench) change(ctx context.Context, o ChangeOptions, word string, write func(*draft)) (SenseChange, error) {
	id, err := editableID(o.Wordnet)
	if err != nil {
		return SenseChange{}, err
	}
	if id == "" {
		id = w.wordnetFor(ctx, word)
	}
	wn, err := w.wordnet(ctx, id)
	if err != nil {
		return SenseChange{}, err
	}
	d := &draft{w: w, wn: wn}
	if write(d); d.err != nil {
		return SenseChange{}, d.err
	}
	made, err := w.makeChange(ctx, id, o.AuthorOptions, func(*revision) (curate.Change, string, error) { return d.Change, "", nil })
	for i := 0; err == nil && i < len(d.notices); i++ {
		progress.Noticef(ctx, "%s", d.notices[i])
	}
	return made, err
}

func editableID(id string) (string, error) {
	installed, base := installedID(id)
	if base {
		return "", fault.Invalidf("%s is the wordnet without its changes, and takes none; give --wordnet %s", id, installed)
	}
	return installed, nil
}
