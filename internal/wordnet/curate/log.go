package curate

import (
	"cmp"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"yuyi/internal/fault"
	"yuyi/internal/sqlite"
)

// Schema is the table of this package. A record is an Event as JSON.
func Schema() sqlite.Schema {
	return sqlite.Schema{Name: "edits", Steps: []string{`
		CREATE TABLE edits (place INTEGER PRIMARY KEY, wordnet TEXT NOT NULL, id TEXT NOT NULL, record TEXT NOT NULL, UNIQUE (wordnet, id))`}}
}

// Event makes a change, undoes one, or does both. Events are only ever added.
type Event struct {
	ID      string    `json:"id"`      // unique across machines
	Wordnet string    `json:"wordnet"` // its id where the event was made
	Who     string    `json:"who"`
	When    time.Time `json:"when"`
	Note    string    `json:"note,omitempty"`
	Change  *Change   `json:"change,omitempty"`
	Undoes  string    `json:"undoes,omitempty"` // the id of an event. With a Change, this is that one done again
}

// NewEvent is an event that happens now.
func NewEvent(wordnet, who, note string) Event {
	return Event{ID: random(), Wordnet: wordnet, Who: who, When: time.Now().UTC().Truncate(time.Millisecond), Note: note}
}

// Log is a wordnet's events, in the order in which this machine learnt of them.
type Log []Event

// ReadLog reads the log of the wordnet with an id.
func ReadLog(tx *sql.Tx, wordnet string) (log Log, err error) {
	var record []byte
	err = sqlite.Each(tx, `SELECT record FROM edits WHERE wordnet = ? ORDER BY place`, []any{wordnet}, []any{&record}, func() error {
		log = append(log, Event{})
		if err := json.Unmarshal(record, &log[len(log)-1]); err != nil {
			return fault.Errorf(fault.Damaged, "a stored change to %s cannot be read (%w); restore the database from a backup", wordnet, err)
		}
		return nil
	})
	return log, err
}

// Wordnets lists the ids of those that have a log, sorted.
func Wordnets(tx *sql.Tx) (ids []string, err error) {
	var id string
	err = sqlite.Each(tx, `SELECT DISTINCT wordnet FROM edits ORDER BY wordnet`, nil, []any{&id}, func() error {
		ids = append(ids, id)
		return nil
	})
	return ids, err
}

// Append stores events at the end of a wordnet's log.
func Append(tx *sql.Tx, wordnet string, events ...Event) error {
	for _, event := range events {
		record, err := json.Marshal(event)
		if err == nil {
			_, err = tx.Exec(`INSERT INTO edits (wordnet, id, record) VALUES (?, ?, ?)`, wordnet, event.ID, string(record))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Entry is a change, and what became of it.
type Entry struct {
	Event
	Number int    // from 1, on this machine
	First  string // the id of the event that first made it, if this one does it again; else its own
	Undone *Event // the first event that undid it
	Redone int    // the number under which it was done again, or 0
}

// Entries lists the changes, also those that were undone.
func (log Log) Entries() (entries []Entry) {
	places := map[string]int{}
	for i, event := range log {
		first := event.ID
		if place, ok := places[event.Undoes]; ok {
			undone := &entries[place]
			first = undone.First
			if undone.Undone = cmp.Or(undone.Undone, &log[i]); event.Change != nil {
				undone.Redone = len(entries) + 1
			}
		}
		if event.Change != nil {
			places[event.ID], entries = len(entries), append(entries, Entry{Event: event, Number: len(entries) + 1, First: first})
		}
	}
	return entries
}

// Standing lists the changes that have not been undone.
func (log Log) Standing() []Entry {
	return slices.DeleteFunc(log.Entries(), func(e Entry) bool { return e.Undone != nil })
}

// digest covers what the edited wordnet depends on.
func (log Log) digest() string {
	hash := sha256.New()
	for _, entry := range log.Standing() {
		fmt.Fprintln(hash, entry.Number, entry.ID)
	}
	return fmt.Sprintf("%.16x", hash.Sum(nil))
}

// Misfits says, by their numbers, why some changes do not apply.
type Misfits map[int]string

// Replay applies the changes that it can.
func (e *Editor) Replay(entries []Entry) Misfits {
	misfits := Misfits{}
	for _, entry := range entries {
		if err := e.try(*entry.Change); err != nil {
			misfits[entry.Number] = err.Error()
		}
	}
	return misfits
}

// Dependents lists the later changes that need one which has just been undone,
// given those that did not apply before and those that do not now.
func (log Log) Dependents(undone Entry, before, after Misfits) []Entry {
	return slices.DeleteFunc(log.Standing(), func(e Entry) bool {
		return e.Number < undone.Number || before[undone.Number] != "" || before[e.Number] != "" ||
			after[e.Number] == "" && !e.Change.Overrides(*undone.Change)
	})
}
