package workbench

import (
	"bytes"
	"context"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"yuyi/internal/ops"
	"yuyi/internal/progress"
)

const mostLookupBytes = 32 << 20

// lookups keeps the latest answers that depend on the wordnets alone. The words
// that people look up most have most senses, and so cost most.
type lookups struct {
	mu           sync.Mutex
	stamp        string // of the wordnets that gave them
	newer, older map[string]lookup
	bytes        int    // in newer
	recent       string // the stamp at the time checked
	checked      time.Time
}

type lookup struct {
	json    []byte
	notices []string
}

func isLookup(r *ops.Request) bool {
	return slices.Contains([]string{WordnetShow.Name, WordnetRelations.Name, WordnetPath.Name, WordnetGraph.Name}, r.Name)
}

func (w *Workbench) wordnetsStamp() string {
	ids, _ := w.wordnets().IDs() // the look-up will say what is wrong
	for i, id := range ids {
		ids[i] += w.wordnetStamp(id)
	}
	return strings.Join(ids, " ")
}

// recentStamp may be a millisecond old, which is less than another process takes
// from its change to its end. A change by this one clears it.
func (w *Workbench) recentStamp() string {
	l := &w.open.lookups
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.checked) > time.Millisecond {
		l.checked, l.recent = time.Now(), w.wordnetsStamp()
	}
	return l.recent
}

func (l *lookups) recheck() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.checked = time.Time{}
}

func (w *Workbench) lookUp(ctx context.Context, r *ops.Request, out io.Writer) (err error) {
	key, stamp := r.Command(), w.recentStamp()
	answer, known := w.open.lookups.get(key, stamp)
	if !known {
		var result bytes.Buffer
		record := &progress.Record{}
		err = w.Do(progress.With(ctx, record), r, func(value any) error { return ops.WriteJSON(&result, value) })
		if answer = (lookup{result.Bytes(), record.Notices()}); err == nil && w.wordnetsStamp() == stamp {
			w.open.lookups.put(key, stamp, answer)
		}
	}
	for _, notice := range answer.notices {
		progress.Noticef(ctx, "%s", notice)
	}
	if err == nil {
		_, err = out.Write(answer.json)
	}
	return err
}

func (l *lookups) get(key, stamp string) (answer lookup, known bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if stamp != l.stamp {
		return answer, false
	}
	if answer, known = l.newer[key]; !known {
		if answer, known = l.older[key]; known {
			l.add(key, answer)
		}
	}
	return answer, known
}

func (l *lookups) put(key, stamp string, answer lookup) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if stamp != l.stamp {
		l.stamp, l.newer, l.older = stamp, nil, nil
	}
	if len(key)+cap(answer.json) < mostLookupBytes/32 {
		l.add(key, answer)
	}
}

func (l *lookups) add(key string, answer lookup) {
	if l.newer == nil || l.bytes > mostLookupBytes/2 {
		l.newer, l.older, l.bytes = map[string]lookup{}, l.newer, 0
	}
	l.newer[key] = answer
	l.bytes += 2*len(key) + cap(answer.json) + 300 // about what notices and the map take
}
