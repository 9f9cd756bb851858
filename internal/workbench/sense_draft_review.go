package workbench

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/sqlite"
	"yuyi/internal/wordnet"
	"yuyi/internal/wordnet/curate"
)

// The states of a draft.
const draftWaiting, draftAccepted, draftRejected = "waiting", "accepted", "rejected"

// draftSchema holds each Draft as JSON. That one was accepted is not stored here but read from
// the wordnet's log, so the two cannot disagree, and 'sense undo' makes the draft wait again.
func draftSchema() sqlite.Schema {
	return sqlite.Schema{Name: "drafts", Steps: []string{`CREATE TABLE drafts (number INTEGER PRIMARY KEY, record TEXT NOT NULL, rejection TEXT)`}}
}

func (w *Workbench) storeDraft(ctx context.Context, d Draft) (Draft, error) {
	d.State = draftWaiting
	record, err := json.Marshal(d)
	if err != nil {
		return d, err
	}
	err = w.writeDatabase(ctx, func(tx *sql.Tx) error {
		return tx.QueryRow(`INSERT INTO drafts (record) VALUES (?) RETURNING number`, string(record)).Scan(&d.Number)
	})
	return d, err
}

func reviewed(who, note string) string { return strings.TrimSuffix("by "+who+": "+note, ": ") }

func (w *Workbench) drafts(ctx context.Context) (all []Draft, err error) {
	err = w.readDatabase(ctx, func(tx *sql.Tx) error {
		var number int
		var record string
		var rejection sql.NullString
		err := sqlite.Each(tx, `SELECT number, record, rejection FROM drafts ORDER BY number`, nil, []any{&number, &record, &rejection}, func() error {
			var d Draft
			err := json.Unmarshal([]byte(record), &d)
			if d.Number = number; rejection.Valid {
				d.State, d.Review = draftRejected, rejection.String
			}
			all = append(all, d)
			return err
		})
		if err != nil {
			return err
		}
		return markAccepted(tx, all)
	})
	return all, err
}

func markAccepted(tx *sql.Tx, drafts []Draft) error {
	read, additions := map[string]bool{}, map[string]curate.Entry{}
	for i, d := range drafts {
		if !read[d.Wordnet] {
			log, err := curate.ReadLog(tx, d.Wordnet)
			if read[d.Wordnet] = true; err != nil {
				return err
			}
			for _, e := range log.Standing() {
				if e.Change.Kind == curate.Add {
					additions[e.Change.Sense] = e
				}
			}
		}
		if e, added := additions[d.Sense]; added {
			drafts[i].State, drafts[i].Review = draftAccepted, fmt.Sprintf("as change %d %s", e.Number, reviewed(e.Who, e.Note))
		}
	}
	return nil
}

// SenseDraftsListRequest is the request of SenseDraftsList.
type SenseDraftsListRequest struct {
	Word  string `json:"word" arg:"WORD" doc:"list only this word's"`
	State string "json:\"state\" enum:\"waiting,accepted,rejected,all\" default:\"waiting\" doc:\"list the drafts in this `STATE`\""
}

// SenseDraftsList lists drafts.
var SenseDraftsList = Op[SenseDraftsListRequest, []Draft]{
	Name: "sense drafts list", Summary: "List the model-written drafts that wait for review", Access: ops.Read,
	Run: func(w *Workbench, ctx context.Context, r SenseDraftsListRequest) ([]Draft, error) {
		all, err := w.drafts(ctx)
		return slices.DeleteFunc(append([]Draft{}, all...), func(d Draft) bool {
			return r.State != "all" && d.State != r.State || r.Word != "" && wordnet.Key(r.Word) != wordnet.Key(d.Word)
		}), err
	},
}

// DraftVerdict names a draft, and who reviews it. Requests embed it.
type DraftVerdict struct {
	Number string `json:"number" arg:"NUMBER" required:"true" doc:"a draft's number, from 'yuyi sense drafts list'"`
	AuthorOptions
}

// openDraft finds a draft that has not been accepted. A rejection may be thought better of.
func (w *Workbench) openDraft(ctx context.Context, number string) (Draft, error) {
	all, err := w.drafts(ctx)
	if err != nil {
		return Draft{}, err
	}
	i := slices.IndexFunc(all, func(d Draft) bool { return strconv.Itoa(d.Number) == number })
	if i < 0 {
		return Draft{}, fault.Errorf(fault.NotFound, "there is no draft %q; 'yuyi sense drafts list' gives their numbers", number)
	}
	if all[i].State == draftAccepted {
		return Draft{}, fault.Invalidf("draft %s was accepted %s; 'yuyi sense undo' takes that back, and 'yuyi sense edit %s' alters the sense", number, all[i].Review, all[i].Sense)
	}
	return all[i], nil
}

// SenseDraftsAcceptRequest is the request of SenseDraftsAccept.
type SenseDraftsAcceptRequest struct {
	DraftVerdict
	SenseClass
	SenseContent
	DropExamples []string "json:\"drop_example\" doc:\"leave out this `EXAMPLE`: its number, from 1, or a part of its text; may be repeated\""
	Unrelate     []string "json:\"unrelate\" doc:\"leave out the relation of this `TYPE`, or all; may be repeated\""
	Count        string   "json:\"count\" doc:\"its count, `N`, which tells the tagger how common it is\""
}

// SenseDraftsAccept adds a draft to its wordnet.
var SenseDraftsAccept = Op[SenseDraftsAcceptRequest, SenseChange]{
	Name: "sense drafts accept", Summary: "Add a draft to its wordnet, with any changes of yours", Access: ops.Write, Run: (*Workbench).acceptDraft,
	Help: `This is a 'yuyi sense add', whose sense is marked as model-written. --definition, --pos and
--hypernym replace the draft's; --example and --relate add to it. After 'yuyi sense undo' the draft waits again.`,
}

func (w *Workbench) acceptDraft(ctx context.Context, r SenseDraftsAcceptRequest) (SenseChange, error) {
	written, err := w.openDraft(ctx, r.Number)
	if err != nil {
		return SenseChange{}, err
	}
	return w.change(ctx, ChangeOptions{written.Wordnet, r.AuthorOptions}, written.Word, func(d *draft) {
		d.Kind, d.Lemma, d.DraftedBy = curate.Add, written.Word, cleanText(written.WrittenBy.Model)
		d.create(written.Sense, SenseClass{cmp.Or(r.POS, written.POS), r.Synset})
		if r.Synset == "" { // a synonym has its synset's
			r.Definition = cmp.Or(r.Definition, written.Definition)
		}
		shown := ShownSense{ID: "draft " + r.Number}
		for _, e := range written.Examples {
			shown.Examples = append(shown.Examples, e.Text)
		}
		dropped := d.examplesOf(shown, "--drop-example", r.DropExamples)
		r.Examples = append(slices.DeleteFunc(shown.Examples, func(e string) bool { return slices.Contains(dropped, e) }), r.Examples...)
		unwanted := commaList(r.Unrelate)
		for _, kind := range unwanted {
			if kind != "all" && !slices.ContainsFunc(written.Relations, func(l DraftRelation) bool { return l.Type == kind }) {
				d.failf("--unrelate is %q, and draft %s has no relation of that type; give one of its types, or all", kind, r.Number)
			}
		}
		for _, l := range written.Relations {
			replaced := r.Synset != "" || l.Type == "hypernym" && len(r.Hypernyms) > 0
			if !replaced && !slices.Contains(unwanted, l.Type) && !slices.Contains(unwanted, "all") {
				d.relate(l.Type, l.ID)
			}
		}
		d.fill(r.SenseContent)
		d.count(r.Count)
	})
}

// SenseDraftsReject sets a draft aside.
var SenseDraftsReject = Op[DraftVerdict, Draft]{
	Name: "sense drafts reject", Summary: "Set a draft aside", Access: ops.Write,
	Help: `It is kept, with your --note, and can still be accepted.`,
	Run: func(w *Workbench, ctx context.Context, r DraftVerdict) (Draft, error) {
		d, err := w.openDraft(ctx, r.Number)
		if err != nil {
			return d, err
		}
		who, err := r.name()
		if err != nil {
			return d, err
		}
		d.State, d.Review = draftRejected, reviewed(who, cleanText(r.Note))
		return d, w.writeDatabase(ctx, func(tx *sql.Tx) error {
			_, err := tx.Exec(`UPDATE drafts SET rejection = ? WHERE number = ?`, d.Review, d.Number)
			return err
		})
	},
}
