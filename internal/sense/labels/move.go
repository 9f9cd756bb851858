package labels

import (
	"database/sql"
	"slices"
	"strings"
	"time"

	"yuyi/internal/sqlite"
	"yuyi/internal/wordnet"
)

// Move is what a change to a wordnet does to the labels that were asked for without
// it. Clocks play no part, so it holds for labels and changes that are imported in any order.
type Move struct {
	Edit    string // names the change, on every machine
	Wordnet string // its id
	// Sense is that of the labels. If it is "", they are those of Lemma that say "no listed sense".
	Sense, Lemma string
	// To is their new sense, whenever they were asked for. If it is "", they count for nothing and are offered for review again.
	To string
	// Undone means that the change was taken back, and the move is of the labels that were asked for with it.
	Undone bool
}

// undoneMark goes before the stored name of an edit that is Undone.
const undoneMark = "undone "

func (m Move) apply(decisions []*Decision) {
	for _, d := range decisions {
		if d.Requeued || d.Sense != m.Sense || m.To == "" && slices.Contains(d.Knew, m.Edit) != m.Undone || !strings.EqualFold(d.Wordnet, m.Wordnet) ||
			m.Sense == "" && (d.Verdict != Unlisted || wordnet.Key(d.Lemma) != wordnet.Key(m.Lemma)) {
			continue
		}
		if d.Requeued = m.To == ""; !d.Requeued {
			d.Answer = Answer{Listed, m.To}
		}
	}
}

// Record stores a move.
func (m Move) Record(tx *sql.Tx) error {
	if m.Undone {
		m.Edit = undoneMark + m.Edit
	}
	_, err := tx.Exec(`INSERT INTO label_moves (edit, nanoseconds, wordnet, sense, lemma, target) VALUES (?, ?, ?, ?, ?, ?)`,
		m.Edit, time.Now().UnixNano(), m.Wordnet, m.Sense, m.Lemma, m.To)
	return err
}

// Unmove takes back an edit's moves. Labels of a sense that the wordnet then
// lacks need no move: they count for nothing, and are offered again.
func Unmove(tx *sql.Tx, edit string) error {
	_, err := tx.Exec(`DELETE FROM label_moves WHERE edit IN (?, ?)`, edit, undoneMark+edit)
	return err
}

// Moves are in the order in which they were recorded.
type Moves []Move

// ReadMoves reads them all.
func ReadMoves(tx *sql.Tx) (moves Moves, err error) {
	var m Move
	err = sqlite.Each(tx, `SELECT edit, wordnet, sense, lemma, target FROM label_moves ORDER BY rowid`, nil,
		[]any{&m.Edit, &m.Wordnet, &m.Sense, &m.Lemma, &m.To}, func() error {
			m.Edit, m.Undone = strings.CutPrefix(m.Edit, undoneMark)
			moves = append(moves, m)
			return nil
		})
	return moves, err
}

// Known lists the edits in force that bear on a question, which offers the senses with these ids.
func (moves Moves) Known(t Ticket, senses []string) (edits []string) {
	for _, m := range moves {
		asked := func(w Word) bool { return slices.Contains(w.Lemmas, wordnet.Key(m.Lemma)) }
		if !m.Undone && strings.EqualFold(m.Wordnet, t.Wordnet) &&
			(slices.Contains(senses, m.Sense) || slices.Contains(senses, m.To) || slices.ContainsFunc(t.Words, asked)) {
			edits = append(edits, m.Edit)
		}
	}
	return slices.Compact(edits)
}
