package labels

import (
	"database/sql"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"yuyi/internal/fault"
	"yuyi/internal/sqlite"
	"yuyi/internal/wordnet"
)

// Schema is the tables of this package. A record is a Decision as JSON.
func Schema() sqlite.Schema {
	return sqlite.Schema{Name: "labels", Steps: []string{`
		CREATE TABLE decisions (id TEXT PRIMARY KEY, record TEXT NOT NULL);
		CREATE TABLE label_moves (edit TEXT NOT NULL, nanoseconds INTEGER NOT NULL,
			wordnet TEXT NOT NULL, sense TEXT NOT NULL, lemma TEXT NOT NULL, target TEXT NOT NULL)`,
		`ALTER TABLE label_moves ADD since INTEGER NOT NULL DEFAULT 0`}}
}

// Merge stores the decisions that are new, and marks as undone those that are so in either place.
func Merge(tx *sql.Tx, decisions ...*Decision) (added, undone int, err error) {
	for _, d := range decisions {
		record, err := json.Marshal(d)
		if err != nil {
			return 0, 0, err
		}
		n, err := changes(tx.Exec(`INSERT OR IGNORE INTO decisions VALUES (?, ?)`, d.ID, string(record)))
		if added += n; err == nil && n == 0 && !d.Undone.IsZero() {
			n, err = changes(tx.Exec(`UPDATE decisions SET record = json_insert(record, '$.undone', ?) WHERE id = ? AND record->>'undone' IS NULL`,
				d.Undone.Format(time.RFC3339Nano), d.ID))
			undone += n
		}
		if err != nil {
			return 0, 0, err
		}
	}
	return added, undone, nil
}

func changes(result sql.Result, err error) (int, error) {
	if err != nil {
		return 0, err
	}
	n, err := result.RowsAffected()
	return int(n), err
}

// AsMade returns every decision, undone or not, the earliest first.
func AsMade(tx *sql.Tx) (all []*Decision, err error) {
	var record []byte
	err = sqlite.Each(tx, `SELECT record FROM decisions`, nil, []any{&record}, func() error {
		d := &Decision{}
		if err := json.Unmarshal(record, d); err != nil {
			return fault.Errorf(fault.Damaged, "a stored label cannot be read (%w); restore the database from a backup", err)
		}
		all = append(all, d)
		return nil
	})
	slices.SortFunc(all, byTime)
	return all, err
}

// Undo marks the decisions that have some ids as undone or, with none, a person's latest that is not.
func Undo(tx *sql.Tx, who string, ids []string) (chosen []*Decision, err error) {
	all, err := AsMade(tx)
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		i := slices.IndexFunc(all, func(d *Decision) bool { return d.ID == id })
		if i < 0 {
			return nil, fault.Errorf(fault.NotFound, "no decision has the id %q; 'yuyi sense labels list' shows them", id)
		}
		chosen = append(chosen, all[i])
	}
	for _, d := range slices.Backward(all) {
		if chosen == nil && d.Who == who && d.Undone.IsZero() {
			chosen = append(chosen, d)
		}
	}
	if chosen == nil {
		return nil, fault.Errorf(fault.NotFound, "%s has no decision to undo; name another person with --who", who)
	}
	for _, d := range chosen {
		d.Undone = time.Now().UTC()
	}
	_, _, err = Merge(tx, chosen...)
	return chosen, err
}

// News leaves out the answers that only repeat their maker's latest decision on the same words.
// One that settles a conflict, or that was made blind, is news unless that decision was too.
func News(earlier, answers []*Decision) (news []*Decision) {
	type key struct {
		origin
		start, end   int
		who, wordnet string
		blind        bool
	}
	keyOf := func(d *Decision) key {
		return key{origin{d.Doc, d.Print}, d.Start, d.End, d.Who, d.Wordnet, d.Blind != nil}
	}
	latest := map[key]*Decision{}
	for _, d := range slices.SortedFunc(slices.Values(earlier), byTime) {
		if d.Undone.IsZero() {
			latest[keyOf(d)] = d
		}
	}
	for _, d := range answers {
		if old := latest[keyOf(d)]; old == nil || old.Answer != d.Answer || !slices.Equal(old.Settles, d.Settles) {
			news, latest[keyOf(d)] = append(news, d), d
		}
	}
	return news
}

// Current is AsMade without what was undone, and with the moves applied.
func Current(tx *sql.Tx) ([]*Decision, error) {
	all, err := AsMade(tx)
	if err != nil {
		return nil, err
	}
	all = slices.DeleteFunc(all, func(d *Decision) bool { return !d.Undone.IsZero() })
	var m Move
	var when int64
	return all, sqlite.Each(tx, `SELECT nanoseconds, wordnet, sense, lemma, target, since FROM label_moves ORDER BY rowid`, nil,
		[]any{&when, &m.Wordnet, &m.Sense, &m.Lemma, &m.To, &m.Since}, func() error {
			m.apply(all, time.Unix(0, when))
			return nil
		})
}

// Move is what a change to a wordnet does to the labels that were made before
// it, also to those that are imported later.
type Move struct {
	Wordnet string // its id
	// Sense is that of the labels. If it is "", they are those of Lemma that say "no listed sense".
	Sense, Lemma string
	// To is their new sense. If it is "", they count for nothing and are offered for review again.
	To string
	// Since, in Unix milliseconds, spares the labels that were made before it.
	Since int64
}

func (m Move) apply(decisions []*Decision, when time.Time) (touched int) {
	for _, d := range decisions {
		if d.Requeued || d.Sense != m.Sense || d.When.After(when) || d.When.UnixMilli() < m.Since || !strings.EqualFold(d.Wordnet, m.Wordnet) ||
			m.Sense == "" && (d.Verdict != Unlisted || wordnet.Key(d.Lemma) != wordnet.Key(m.Lemma)) {
			continue
		}
		if d.Requeued, touched = m.To == "", touched+1; !d.Requeued {
			d.Answer = Answer{Listed, m.To}
		}
	}
	return touched
}

// Record stores a move as part of an edit, and counts the decisions that it touches.
func (m Move) Record(tx *sql.Tx, edit string) (touched int, err error) {
	current, err := Current(tx)
	if err != nil {
		return 0, err
	}
	now := time.Now()
	_, err = tx.Exec(`INSERT INTO label_moves VALUES (?, ?, ?, ?, ?, ?, ?)`, edit, now.UnixNano(), m.Wordnet, m.Sense, m.Lemma, m.To, m.Since)
	return m.apply(current, now), err
}

// Unmove takes back an edit's moves. Labels of a sense that the wordnet then
// lacks need no move: they count for nothing, and are offered again.
func Unmove(tx *sql.Tx, edit string) error {
	_, err := tx.Exec(`DELETE FROM label_moves WHERE edit = ?`, edit)
	return err
}
