package workbench

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/sense/labels"
	"yuyi/internal/table/sheet"
	"yuyi/internal/text"
)

// ReviewRow is a ReviewItem in a table that a person fills in.
type ReviewRow struct {
	Left      string   `json:"left"`
	Hit       string   `json:"hit"`
	Right     string   `json:"right"`
	Answer    string   `json:"answer"`
	Suggested string   `json:"suggested"`
	P         *float64 `json:"p"`
	Senses    string   `json:"senses"`
	Note      string   `json:"note"`
	Who       string   `json:"who"`
	Doc       string   `json:"doc"`
	Start     int      `json:"start"`
	Ticket    string   `json:"ticket"`
}

// Rows gives the queue as SenseLabelsImport reads it. Who is left to the person who fills it in, unless given.
func (q ReviewQueue) Rows(who string) []ReviewRow {
	const cell = 30_000 // a spreadsheet's cell holds little more
	rows := make([]ReviewRow, len(q.Items))
	for i, item := range q.Items {
		var senses []string
		for n, s := range item.Senses {
			senses = append(senses, fmt.Sprintf("%d. [%s] %s %s: %.*s", n+1, s.ID, s.Lemma, s.POS, max(cell/len(item.Senses)-100, 0), s.Definition))
		}
		rows[i] = ReviewRow{item.Left, item.Hit, item.Right, "", item.Suggested, nil, strings.Join(senses, "\n"), item.Note, who, item.Doc, item.Start, item.Ticket}
		if item.Suggested != "" {
			rows[i].P = &item.P
		}
	}
	return rows
}

// answer turns what a person wrote into a verdict or a sense's id. A number means what the row's own list says.
func (row ReviewRow) answer() (string, error) {
	written := width.Fold.String(row.Answer)
	switch strings.ToLower(strings.Join(strings.Fields(written), "-")) {
	case "y", "yes", "ok", "accept":
		if row.Suggested == "" {
			return "", fault.Invalidf("the answer is %q, but the row suggests nothing; write a sense's number", row.Answer)
		}
		return cmp.Or(row.listed(row.Suggested), row.Suggested), nil
	case "n", string(labels.Unlisted):
		return string(labels.Unlisted), nil
	case "b", string(labels.Boundary):
		return string(labels.Boundary), nil
	case "s", string(labels.Skipped):
		return string(labels.Skipped), nil
	}
	byNumber, byID := "", cmp.Or(row.listed(row.Answer), row.listed(written))
	number, _ := strconv.ParseFloat(written, 64) // pandas writes 1.0 in a column that has blanks
	for _, listed := range row.list() {
		if listed[1] == fmt.Sprint(number) {
			byNumber = listed[2]
		}
	}
	switch {
	case byNumber+byID == "":
		return "", fault.Invalidf(`the answer %q is not in the column "senses"; write a sense's number or id, or y (as suggested), n (no listed sense), b (wrong boundary) or s (skip)`, row.Answer)
	case byNumber != "" && byID != "" && byNumber != byID:
		return "", fault.Invalidf(`the answer %q is the number of one sense and the id of another; write [%s] or [%s]`, row.Answer, byNumber, byID)
	}
	return cmp.Or(byNumber, byID), nil
}

// list has each sense's number at 1, and its id at 2.
func (row ReviewRow) list() [][]string {
	return regexp.MustCompile(`(?:^|\s)(\d+)\. \[(.+?)\] `).FindAllStringSubmatch(row.Senses, -1)
}

// listed is the id in the row's list that a cell means, or "". A spreadsheet drops the zeros from one such as 05229101.
func (row ReviewRow) listed(cell string) (id string) {
	for _, listed := range row.list() {
		if cell == listed[2] || cell == "["+listed[2]+"]" {
			return listed[2]
		}
		if cell == strings.TrimLeft(listed[2], "0") {
			id = listed[2]
		}
	}
	return id
}

// SenseLabelsImportRequest is the request of SenseLabelsImport.
type SenseLabelsImportRequest struct {
	Files []text.Source `json:"files" arg:"FILE" required:"true" doc:"an export of labels, or a review's table with answers"`
	Person
	Replace bool `json:"replace" doc:"let a table's answers replace other ones that the same person gave to the same questions"`
	Redo    bool `json:"redo" doc:"take a table's answers even if they were undone since an earlier import"`
}

// LabelCounts says what an import did.
type LabelCounts struct {
	Added     int `json:"added"`
	Undone    int `json:"undone" doc:"decisions that were here, and have been taken back elsewhere"`
	Known     int `json:"known" doc:"decisions that were here already"`
	Blank     int `json:"blank" doc:"rows with no answer"`
	Conflicts int `json:"conflicts" doc:"words on which people now differ"`
}

// ImportedLabels is the result of SenseLabelsImport.
type ImportedLabels struct {
	LabelCounts
	Agreement []labels.Agreement `json:"agreement" doc:"over all labels"`
}

// SenseLabelsImport merges labels.
var SenseLabelsImport = Op[SenseLabelsImportRequest, ImportedLabels]{
	Name: "sense labels import", Summary: "Merge another machine's labels, or a review's filled-in table", Access: ops.Write, Run: (*Workbench).importLabels,
	Help: `FILE is from 'yuyi sense labels export', or from 'yuyi sense review --output'
as xlsx, CSV or TSV. In a table, the answer is a sense's number or id, or
  y  as suggested      n  no listed sense      b  wrong boundary      s  skip
Its answers are those of --who, or else of its column "who", or else yours.

What is stored already is not added again, and after an error nothing is stored.
Where people differ, the answer of more than half holds, and else the tagger's.
'yuyi sense review' offers such words first, and what is decided there holds.`,
}

func (w *Workbench) importLabels(ctx context.Context, r SenseLabelsImportRequest) (result ImportedLabels, err error) {
	var exported, answered []*labels.Decision
	for _, src := range r.Files {
		head, src, file, err := src.Peek(64)
		if err != nil {
			return result, err
		}
		var found []*labels.Decision
		if start := strings.TrimLeft(head, "\ufeff \t\r\n"); strings.HasPrefix(start, "{") || start == "" {
			found, err = readExported(src)
			exported = append(exported, found...)
		} else {
			found, err = w.readAnswers(ctx, src, r.Who, &result.Blank)
			answered = append(answered, found...)
		}
		if _ = file.Close(); err != nil {
			return result, err
		}
		if len(found) == 0 {
			progress.Noticef(ctx, "%s holds no label or answer", src.Name)
		}
	}
	takenBack := 0
	err = w.writeDatabase(ctx, func(tx *sql.Tx) error {
		// Exports go first, so that an undo which travels in one holds against the tables beside it.
		added, undone, err := labels.Merge(tx, exported...)
		if err != nil {
			return err
		}
		earlier, err := labels.AsMade(tx)
		if err != nil {
			return err
		}
		standing := answered
		if !r.Redo {
			standing = slices.DeleteFunc(slices.Clone(answered), labels.Undone(earlier))
		}
		takenBack = len(answered) - len(standing)
		news, replaced := labels.News(earlier, standing)
		if replaced > 0 && !r.Replace {
			return fault.Invalidf("%d answers differ from those that the same person gave before; if the table is another person's, name them with --who, and if it corrects those, give --replace", replaced)
		}
		result.Added, result.Undone = added+len(news), undone
		if _, _, err = labels.Merge(tx, news...); err != nil {
			return err
		}
		all, err := labels.Current(tx)
		placed := labels.Unplaced(all)
		for _, spot := range labels.Resolve(placed) {
			if spot.Conflict {
				result.Conflicts++
			}
		}
		result.Agreement = append([]labels.Agreement{}, labels.Agreements(placed)...)
		return err
	})
	result.Known = len(exported) + len(answered) - result.Added - result.Undone
	if err == nil && takenBack > 0 {
		progress.Noticef(ctx, "%d answers were undone earlier, and stay so; --redo takes them again", takenBack)
	}
	if err == nil && result.Conflicts > 0 {
		progress.Noticef(ctx, "people differ on %d words; 'yuyi sense review --corpus NAME' offers them first", result.Conflicts)
	}
	return result, err
}

func readExported(src text.Source) (decisions []*labels.Decision, err error) {
	for line, err := range src.Held().Records() {
		if err != nil {
			return nil, err
		}
		d := &labels.Decision{}
		if err = json.Unmarshal([]byte(line.Text), d); err == nil {
			err = d.Check()
		}
		if err != nil {
			return nil, src.Errorf(line.Number, "%w; import a whole file from 'yuyi sense labels export --format labels', or a review's table as xlsx, CSV or TSV", err)
		}
		decisions = append(decisions, d)
	}
	return decisions, nil
}

func (w *Workbench) readAnswers(ctx context.Context, src text.Source, who string, blank *int) (decisions []*labels.Decision, err error) {
	column := func(header []string, name string) int {
		return slices.IndexFunc(header, func(cell string) bool { return strings.EqualFold(cell, name) })
	}
	isHeader := func(row sheet.Row) bool { return column(row.Cells, "answer") >= 0 && column(row.Cells, "ticket") >= 0 }
	var header []string
	for row, err := range sheet.Rows(src.Held(), sheet.Options{IsHeader: isHeader, MaxWorkbook: 1 << 30}) {
		if err != nil {
			return nil, err
		}
		row = row.Tidy()
		cell := func(name string) string {
			if i := column(header, name); i >= 0 && i < len(row.Cells) {
				return sheet.Unguard(row.Cells[i])
			}
			return ""
		}
		switch {
		case isHeader(row):
			header = row.Cells
		case header != nil && row.Err != nil:
			return nil, row.Err
		case header == nil || cell("answer")+cell("ticket") == "":
		case cell("answer") == "":
			*blank++
		default:
			var d *labels.Decision
			answer, err := ReviewRow{Answer: cell("answer"), Suggested: cell("suggested"), Senses: cell("senses")}.answer()
			if err == nil {
				d, err = w.decide(ctx, SenseLabelsAddRequest{cell("ticket"), answer, Person{cmp.Or(who, cell("who"))}})
			}
			if err != nil {
				return nil, src.Errorf(row.Line, "%w", err)
			}
			decisions = append(decisions, d)
		}
	}
	if header == nil {
		return nil, fault.Invalidf(`%s has no columns "answer" and "ticket"; import a table from 'yuyi sense review --output', or a file from 'yuyi sense labels export'`, src.Name)
	}
	return decisions, nil
}
