package cli

import (
	"os"
	"slices"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"yuyi/internal/progress"
)

// A job that ends sooner than this shows no bar.
const barDelay = 700 * time.Millisecond

// reporter writes notices to stderr and, on a terminal, a bar for the task
// that began last.
type reporter struct {
	mu       sync.Mutex
	terminal bool
	tasks    []*task
}

type task struct {
	reporter *reporter
	bar      *progressbar.ProgressBar
	began    time.Time
	done     int64
	shown    bool
}

func newReporter() *reporter { return &reporter{terminal: isTerminal(os.Stderr)} }

func (r *reporter) Notice(message string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.clear()
	printError(message)
}

func (r *reporter) clear() {
	for _, t := range r.tasks {
		if t.shown {
			_ = t.bar.Clear()
			t.shown = false
		}
	}
}

func (r *reporter) Start(label string, total int64, unit progress.Unit) progress.Task {
	// Results that stream to the same terminal are their own sign of progress.
	if !r.terminal || total < 0 && isTerminal(os.Stdout) {
		return progress.Silent{}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if total <= 0 {
		total = -1
	}
	t := &task{reporter: r, began: time.Now(), bar: progressbar.NewOptions64(total,
		progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(label),
		progressbar.OptionShowBytes(unit == progress.Bytes), progressbar.OptionShowCount(),
		progressbar.OptionSetWidth(20), progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionSetSpinnerChangeInterval(0))}
	r.tasks = append(r.tasks, t)
	return t
}

func (t *task) Add(n int64) {
	r := t.reporter
	r.mu.Lock()
	defer r.mu.Unlock()
	t.done += n
	if len(r.tasks) > 0 && r.tasks[len(r.tasks)-1] == t && time.Since(t.began) > barDelay {
		if !t.shown {
			r.clear()
		}
		_ = t.bar.Set64(t.done)
		t.shown = true
	}
}

func (t *task) Done() {
	r := t.reporter
	r.mu.Lock()
	defer r.mu.Unlock()
	if t.shown {
		r.clear()
	}
	r.tasks = slices.DeleteFunc(r.tasks, func(other *task) bool { return other == t })
}
