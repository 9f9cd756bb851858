package workbench

import (
	"cmp"
	"context"
	"database/sql"
	"maps"
	"slices"
	"strings"
	"time"

	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/sense/labels"
	"yuyi/internal/wordnet"
)

// LabelRow is a decision, and what it counts for.
type LabelRow struct {
	ID      string       `json:"id"`
	State   labels.State `json:"state"`
	Who     string       `json:"who"`
	When    string       `json:"when"`
	Blind   bool         `json:"blind"`
	Corpus  string       `json:"corpus" doc:"in which it was made"`
	Doc     string       `json:"doc"`
	Start   int          `json:"char_start" doc:"in code points, as the document then was"`
	End     int          `json:"char_end"`
	Token   *int         `json:"start" doc:"its position in the corpus that was named"`
	Wordnet string       `json:"wordnet"`
	Lemma   string       `json:"lemma"`
	Answer  string       `json:"answer"`
	Context string       `json:"context"`
}

const undone labels.State = "undone"

func labelRow(d *labels.Decision, state labels.State) LabelRow {
	return LabelRow{
		d.ID, state, d.Who, d.When.Format(time.RFC3339), d.Blind != nil, d.Corpus, d.Doc, d.Start, d.End, nil, d.Wordnet, d.Lemma, d.String(),
		strings.Join(strings.Fields(d.Before+"["+d.Text+"]"+d.After), " "),
	}
}

// SenseLabelsAddRequest is the request of SenseLabelsAdd.
type SenseLabelsAddRequest struct {
	Ticket string `json:"ticket" arg:"TICKET" required:"true" doc:"that of an item from 'yuyi sense review'"`
	Answer string `json:"answer" arg:"ANSWER" required:"true" doc:"a sense's id, no-listed-sense, wrong-boundary or skip"`
	Person
}

// SenseLabelsAdd stores one decision.
var SenseLabelsAdd = Op[SenseLabelsAddRequest, LabelRow]{
	Name: "sense labels add", Summary: "Store the answer to one item of a review", Access: ops.Write,
	Help: "It is for programs, which get tickets from 'yuyi sense review --format json'.\nANSWER is a sense's id, no-listed-sense, wrong-boundary or skip.",
	Run: func(w *Workbench, ctx context.Context, r SenseLabelsAddRequest) (LabelRow, error) {
		d, err := w.decide(ctx, r)
		if err != nil {
			return LabelRow{}, err
		}
		return labelRow(d, "stored"), w.writeDatabase(ctx, func(tx *sql.Tx) error { _, _, err := labels.Merge(tx, d); return err })
	},
}

// decide makes a decision, and does not store it.
func (w *Workbench) decide(ctx context.Context, r SenseLabelsAddRequest) (*labels.Decision, error) {
	who, err := r.name()
	if err != nil {
		return nil, err
	}
	ticket, err := labels.ParseTicket(r.Ticket)
	if err != nil {
		return nil, err
	}
	wn, err := w.wordnet(ctx, ticket.Wordnet)
	if err != nil {
		return nil, err
	}
	return ticket.Decide(wn, r.Answer, who)
}

// SenseLabelsUndoRequest is the request of SenseLabelsUndo.
type SenseLabelsUndoRequest struct {
	IDs []string `json:"ids" arg:"ID" doc:"of decisions, as 'yuyi sense labels list' gives them"`
	Person
}

// SenseLabelsUndo takes decisions back.
var SenseLabelsUndo = Op[SenseLabelsUndoRequest, []LabelRow]{
	Name: "sense labels undo", Summary: "Take back your latest decision, or those that are named", Access: ops.Write, Run: (*Workbench).undoLabels,
	Help: "What was in force before is so again. The decision stays on record as undone,\nand an export tells other machines so.",
}

func (w *Workbench) undoLabels(ctx context.Context, r SenseLabelsUndoRequest) (rows []LabelRow, err error) {
	who, err := r.name()
	if err != nil {
		return nil, err
	}
	err = w.writeDatabase(ctx, func(tx *sql.Tx) error {
		chosen, err := labels.Undo(tx, who, r.IDs)
		for _, d := range chosen {
			rows = append(rows, labelRow(d, undone))
		}
		return err
	})
	return rows, err
}

// LabelFilter chooses decisions. Requests embed it.
type LabelFilter struct {
	Word     string   `json:"word" arg:"WORD" doc:"take only the labels of this lemma"`
	Corpus   string   "json:\"corpus\" doc:\"take only the labels that were made in the corpus `NAME`, or fit its text\""
	Wordnets []string "json:\"wordnet\" doc:\"read that corpus's senses in the wordnet `ID`, in place of its own for that language\""
}

func (f LabelFilter) takes(d *labels.Decision) bool {
	key := wordnet.Key(f.Word)
	return key == "" || key == wordnet.Key(d.Lemma) || key == wordnet.Key(d.Text) || d.Blind != nil && key == wordnet.Key(d.Blind.Word)
}

func (w *Workbench) readLabels(ctx context.Context, read func(*sql.Tx) ([]*labels.Decision, error)) (all []*labels.Decision, err error) {
	err = w.readDatabase(ctx, func(tx *sql.Tx) error { all, err = read(tx); return err })
	return all, err
}

// labelsOf places the decisions in the corpus or, if none is named, beside each other.
func (w *Workbench) labelsOf(ctx context.Context, f LabelFilter) (*corpusLabels, error) {
	if f.Corpus == "" {
		all, err := w.readLabels(ctx, labels.Current)
		placed := labels.Unplaced(all)
		return &corpusLabels{Spots: labels.Resolve(placed), placed: placed}, err
	}
	c, err := w.corpus(f.Corpus)
	if err != nil {
		return nil, err
	}
	return w.corpusSenses(ctx, c, MeaningOptions{Wordnets: f.Wordnets}).decisions()
}

// SenseLabelsListRequest is the request of SenseLabelsList.
type SenseLabelsListRequest struct {
	LabelFilter
	Who   string "json:\"who\" doc:\"take only the decisions of `NAME`\""
	State string "json:\"state\" enum:\"current,in-force,problem,undone\" default:\"current\" doc:\"list the decisions in `STATE`\""
}

// SenseLabelsList lists decisions.
var SenseLabelsList = Op[SenseLabelsListRequest, []LabelRow]{
	Name: "sense labels list", Summary: "List people's decisions, and what each counts for", Access: ops.Read, Run: (*Workbench).listLabels,
	Help: `The earliest come first. With --corpus, labels are checked against its text and
its wordnet. --state problem lists those in conflict, those whose sense has
changed, and those that no longer fit.`,
}

func (w *Workbench) listLabels(ctx context.Context, r SenseLabelsListRequest) ([]LabelRow, error) {
	l, err := w.labelsOf(ctx, r.LabelFilter)
	if err != nil {
		return nil, err
	}
	all, err := w.readLabels(ctx, labels.AsMade)
	if err != nil {
		return nil, err
	}
	current := map[string]LabelRow{}
	for d, why := range l.misfits {
		if why == wordnetUnused || strings.EqualFold(d.Corpus, r.Corpus) {
			current[d.ID] = labelRow(d, labels.State(why))
		}
	}
	for _, p := range l.placed {
		row := labelRow(p.Decision, l.State(p))
		if r.Corpus != "" {
			row.Token = &p.From
		}
		current[p.ID] = row
	}
	rows := []LabelRow{}
	for _, d := range all {
		row, ok := current[d.ID]
		switch r.State {
		case "undone":
			row, ok = labelRow(d, undone), !d.Undone.IsZero() && strings.EqualFold(cmp.Or(r.Corpus, d.Corpus), d.Corpus)
		case "in-force":
			ok = row.State == labels.InForce || row.State == labels.Disputed
		case "problem":
			ok = ok && row.State.Problem() && d.Verdict != labels.Skipped
		}
		if ok && r.takes(d) && (r.Who == "" || d.By(r.Who)) {
			rows = append(rows, row)
		}
	}
	if len(all) == 0 {
		progress.Noticef(ctx, "there are no labels yet; 'yuyi sense review --corpus NAME' makes them")
	}
	return rows, nil
}

// SenseLabelsAgreementRequest is the request of SenseLabelsAgreement.
type SenseLabelsAgreementRequest struct {
	LabelFilter
	Blind  bool `json:"blind" doc:"take only the labels that were made without seeing the tagger's answer"`
	ByWord bool `json:"by_word" doc:"give each word rows of its own"`
}

// WordAgreement is a row of SenseLabelsAgreement.
type WordAgreement struct {
	Word string `json:"word" doc:"empty for all"`
	labels.Agreement
}

// SenseLabelsAgreement measures how far people agree.
var SenseLabelsAgreement = Op[SenseLabelsAgreementRequest, []WordAgreement]{
	Name: "sense labels agreement", Summary: "Measure how far people gave the same labels", Access: ops.Read, Run: (*Workbench).labelAgreement,
	Help: `Each person's latest answer counts, unless it was given in view of another's.
Over several words, chance agreement is near 0, since no two share a sense: so
kappa and alpha say more with WORD or --by-word. People who saw the tagger's
answer agree for that reason too, and --blind leaves their labels out.`,
}

func (w *Workbench) labelAgreement(ctx context.Context, r SenseLabelsAgreementRequest) ([]WordAgreement, error) {
	l, err := w.labelsOf(ctx, r.LabelFilter)
	if err != nil {
		return nil, err
	}
	// People may differ even on the lemma, so a spot goes with the word of its first decision.
	byWord := map[string][]labels.Placed{}
	for _, spot := range l.Spots {
		own := slices.DeleteFunc(slices.Clone(spot.All), func(p labels.Placed) bool { return r.Blind && p.Blind == nil })
		if slices.ContainsFunc(own, func(p labels.Placed) bool { return r.takes(p.Decision) }) {
			word := r.Word
			if r.ByWord {
				word = own[0].Word()
			}
			byWord[word] = append(byWord[word], own...)
		}
	}
	rows := []WordAgreement{}
	for _, word := range slices.Sorted(maps.Keys(byWord)) {
		for _, a := range labels.Agreements(byWord[word]) {
			rows = append(rows, WordAgreement{word, a})
		}
	}
	if len(rows) == 0 {
		progress.Noticef(ctx, "no word has been labelled by two people; the same 'yuyi sense review --random N' gives each the same uses")
	}
	return rows, nil
}
