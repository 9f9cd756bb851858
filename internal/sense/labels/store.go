package labels

import (
	"cmp"
	"database/sql"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"yuyi/internal/fault"
	"yuyi/internal/sqlite"
)

// Schema is the tables of this package. A record is a Decision as JSON.
func Schema() sqlite.Schema {
	return sqlite.Schema{Name: "labels", Steps: []string{`
		CREATE TABLE decisions (id TEXT PRIMARY KEY, record TEXT NOT NULL);
		CREATE TABLE label_moves (edit TEXT NOT NULL, nanoseconds INTEGER NOT NULL,
			wordnet TEXT NOT NULL, sense TEXT NOT NULL, lemma TEXT NOT NULL, target TEXT NOT NULL)`,
		`CREATE INDEX label_moves_by_edit ON label_moves (edit)`}}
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
		if chosen == nil && d.By(who) && d.Undone.IsZero() {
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

// question is what one person was asked.
type question struct {
	origin
	start, end   int
	who, wordnet string
	blind        bool
}

func (d *Decision) question() question {
	return question{origin{d.Doc, d.Print}, d.Start, d.End, strings.ToLower(d.Who), d.Wordnet, d.Blind != nil}
}

// Undone reports whether an answer repeats one that its maker has taken back, and not given since.
func Undone(earlier []*Decision) func(answer *Decision) bool {
	type key struct {
		question
		Answer
		settles, knew string
	}
	keyOf := func(d *Decision) key {
		return key{d.question(), d.Answer, strings.Join(d.Settles, " "), strings.Join(d.Knew, " ")}
	}
	undone := map[key]bool{}
	for _, d := range slices.SortedFunc(slices.Values(earlier), byTime) {
		undone[keyOf(d)] = !d.Undone.IsZero()
	}
	return func(d *Decision) bool { return undone[keyOf(d)] }
}

// News leaves out the answers that only repeat their maker's latest decision on the same words.
// One that settles a conflict, or that was made blind or after a change to its word, is news unless that decision was too.
// Replaced counts those that take the place of another answer of their maker's, to the same question.
func News(earlier, answers []*Decision) (news []*Decision, replaced int) {
	latest := map[question]*Decision{}
	for _, d := range slices.SortedFunc(slices.Values(earlier), byTime) {
		if d.Undone.IsZero() {
			latest[d.question()] = d
		}
	}
	for _, d := range answers {
		old := latest[d.question()]
		if old != nil && slices.Equal(old.Settles, d.Settles) && slices.Equal(old.Knew, d.Knew) {
			if old.Answer == d.Answer {
				continue
			}
			if old.Verdict != Skipped && d.Verdict != Skipped {
				replaced++
			}
		}
		news, latest[d.question()] = append(news, d), d
	}
	return news, replaced
}

// Current is AsMade without what was undone, with the moves applied, and with each person's name as it was first spelt.
func Current(tx *sql.Tx) ([]*Decision, error) {
	all, err := AsMade(tx)
	if err != nil {
		return nil, err
	}
	all = slices.DeleteFunc(all, func(d *Decision) bool { return !d.Undone.IsZero() })
	names := map[string]string{}
	for _, d := range all {
		key := strings.ToLower(d.Who)
		names[key] = cmp.Or(names[key], d.Who)
		d.Who = names[key]
	}
	moves, err := ReadMoves(tx)
	for _, m := range moves {
		m.apply(all)
	}
	return all, err
}
