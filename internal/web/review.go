package web

import (
	"encoding/json"

	"yuyi/internal/workbench"
)

func reviewRoutes() []route {
	return []route{
		page("/review", "review", "Review", func(v *view) (any, error) { return newReview(v) }),
		part("/review/result", "review-result", reviewResult),
	}
}

type reviewData struct {
	Here     place
	Corpora  corpusChoice
	Menus    corpusMenus
	View     string
	Writable bool

	Queue     *answer[workbench.ReviewQueue]
	Entry     *answer[workbench.WordSenses]
	History   *answer[[]workbench.ChangeRecord]
	Drafts    *answer[[]workbench.Draft]
	Labels    *answer[[]workbench.LabelRow]
	Agreement *answer[[]workbench.WordAgreement]
}

func newReview(v *view) (d *reviewData, err error) {
	d = &reviewData{View: v.get("view", "label"), Writable: v.offers(workbench.SenseLabelsAdd.Name)}
	if d.Corpora, err = v.corpora(); err != nil {
		return nil, err
	}
	v.title, d.Here, d.Menus = v.get("word"), v.place("/review"), v.menusOf(d.Corpora)
	return d, nil
}

func reviewResult(v *view) (any, error) {
	d, err := newReview(v)
	if err != nil {
		return nil, err
	}
	switch p := d.Here; {
	case d.View == "senses":
		if p.Has("word") {
			d.Entry = call(v, workbench.WordnetShow, p.of(workbench.WordnetShow.Name))
		}
		d.History = call(v, workbench.SenseHistory, p.of(workbench.SenseHistory.Name))
	case d.View == "drafts":
		d.Drafts = call(v, workbench.SenseDraftsList, p.of(workbench.SenseDraftsList.Name))
	case d.View == "labels":
		p = p.With("corpus", d.Corpora.Chosen)
		d.Labels = call(v, workbench.SenseLabelsList, p.of(workbench.SenseLabelsList.Name))
		d.Agreement = call(v, workbench.SenseLabelsAgreement, p.of(workbench.SenseLabelsAgreement.Name))
	case v.who() != "":
		d.Queue = call(v, workbench.SenseReview, p.With("who", v.who()).of(workbench.SenseReview.Name))
	}
	return d, nil
}

// QueueJSON is for the script that asks about each use.
func (d *reviewData) QueueJSON() (string, error) {
	data, err := json.Marshal(d.Queue.Value)
	return string(data), err
}

// Latest is the last labels, the newest first.
func (d *reviewData) Latest() (rows []workbench.LabelRow) {
	const most = 200
	for i := len(d.Labels.Value) - 1; i >= 0 && len(rows) < most; i-- {
		rows = append(rows, d.Labels.Value[i])
	}
	return rows
}

// Position is that of a label that fits the corpus.
func (*reviewData) Position(row workbench.LabelRow) int { return *row.Token }
