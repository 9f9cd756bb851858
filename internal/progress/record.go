package progress

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
)

// Record is a Reporter that keeps what it is told, for a face that is asked later.
type Record struct {
	mu      sync.Mutex
	notices []string
	tasks   []*recordedTask
}

// Step is how far a task has come.
type Step struct {
	Label string `json:"label"`
	Done  int64  `json:"done"`
	Total int64  `json:"total,omitempty" doc:"absent if it is unknown"`
	Unit  string `json:"unit" enum:"items,bytes"`
}

type recordedTask struct {
	record *Record
	step   Step
	done   atomic.Int64
}

// Notice implements Reporter. It keeps the first hundred.
func (r *Record) Notice(message string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.notices) < 100 {
		r.notices = append(r.notices, message)
	}
}

// Start implements Reporter.
func (r *Record) Start(label string, total int64, unit Unit) Task {
	t := &recordedTask{record: r, step: Step{Label: label, Total: max(total, 0), Unit: []string{Items: "items", Bytes: "bytes"}[unit]}}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.tasks = append(r.tasks, t)
	return t
}

// Notices lists the notices so far.
func (r *Record) Notices() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return append([]string{}, r.notices...)
}

// Steps lists the tasks under way, the oldest first.
func (r *Record) Steps() []Step {
	r.mu.Lock()
	defer r.mu.Unlock()
	steps := make([]Step, len(r.tasks))
	for i, t := range r.tasks {
		steps[i] = t.step
		steps[i].Done = t.done.Load()
	}
	return steps
}

func (t *recordedTask) Add(n int64) { t.done.Add(n) }

func (t *recordedTask) Done() {
	t.record.mu.Lock()
	defer t.record.mu.Unlock()
	t.record.tasks = slices.DeleteFunc(t.record.tasks, func(other *recordedTask) bool { return other == t })
}

func (s Step) String() string {
	if s.Total == 0 {
		return fmt.Sprintf("%s: %d %s", s.Label, s.Done, s.Unit)
	}
	return fmt.Sprintf("%s: %d of %d %s", s.Label, s.Done, s.Total, s.Unit)
}
