package httpapi

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"sync"
	"time"

	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/table"
)

// events is the format of server-sent events, which carry progress and notices among the rows.
const events table.Format = "events"

const overStreamed = "ask for a part, or use the command line"

// stream sends a result as it is made. A failure after its start breaks the
// connection, so that no client takes a part for the whole.
func (s *Server) stream(w http.ResponseWriter, c *call, record *progress.Record, run func(io.Writer) error) error {
	out := &lateStart{w: w, since: time.Now(), headers: func() { describeIn(w.Header(), c.format, About{c.Command(), record.Notices(), 0}) }}
	err := run(ops.Capped(out, mostStreamed, overStreamed))
	switch {
	case err == nil && !out.started:
		describeIn(w.Header(), c.format, c.about(record))
		_, _ = out.held.WriteTo(w) // a client that has gone needs no error
	case err != nil && out.started:
		if line, _ := table.Marshal(s.problemWith(err, c, record)); c.format == table.JSONL {
			_, _ = fmt.Fprintf(out, "\n{\"error\":%s}\n", line)
		}
		panic(http.ErrAbortHandler)
	}
	return err
}

// lateStart holds back a result that is short and quick, so that its errors get a status and its notices a header.
type lateStart struct {
	w       http.ResponseWriter
	headers func()
	since   time.Time
	held    bytes.Buffer
	started bool
}

func (l *lateStart) Write(p []byte) (int, error) {
	l.held.Write(p)
	if !l.started && (l.held.Len() == len(p) || time.Since(l.since) < time.Second) && l.held.Len() < 256<<10 {
		return len(p), nil
	}
	if !l.started {
		l.started = true
		l.headers()
	}
	_, err := l.held.WriteTo(l.w)
	if err == nil {
		err = http.NewResponseController(l.w).Flush()
	}
	if err != nil {
		return 0, context.Canceled // the client has gone
	}
	return len(p), nil
}

// eventStream turns each line that is written to it into an event.
type eventStream struct {
	mu      sync.Mutex
	w       http.ResponseWriter
	record  *progress.Record
	told    int // notices
	partial []byte
}

func (s *Server) sendEvents(ctx context.Context, w http.ResponseWriter, c *call, record *progress.Record, run func(io.Writer) error) {
	w.Header().Set("Content-Type", mediaType(events))
	e := &eventStream{w: w, record: record}
	running, stop := context.WithCancel(ctx)
	var reporting sync.WaitGroup
	reporting.Go(func() { e.report(running) })
	err := run(ops.Capped(e, mostStreamed, overStreamed))
	stop()
	reporting.Wait()
	if err != nil {
		e.send("problem", s.problemWith(err, c, record))
	} else {
		e.send("done", c.about(record))
	}
}

// writeLines writes a result's rows or, if it has none, all of it on one line.
func (s *Server) writeLines(ctx context.Context, c *call, out io.Writer, result any) error {
	if r := s.Renderers[c.Name]; slices.Contains(r.Formats, table.JSONL) {
		return r.Write(ctx, out, table.JSONL, result)
	}
	var whole bytes.Buffer
	err := ops.WriteJSON(ops.Capped(&whole, mostJSON, overStreamed), result)
	if err == nil {
		_, err = out.Write(append(bytes.ReplaceAll(whole.Bytes(), []byte("\n"), nil), '\n'))
	}
	return err
}

func (e *eventStream) report(ctx context.Context) {
	for tick := time.Tick(250 * time.Millisecond); ; {
		select {
		case <-tick:
			e.send("progress", e.record.Steps())
		case <-ctx.Done():
			return
		}
	}
}

// send leaves a failure to the request's context, which ends when the client has gone.
func (e *eventStream) send(event string, value any) {
	e.mu.Lock()
	defer e.mu.Unlock()
	notices := e.record.Notices()
	for _, notice := range notices[e.told:] {
		_, _ = fmt.Fprintf(e.w, "event: notice\ndata: %s\n\n", table.AppendString(nil, notice))
	}
	e.told = len(notices)
	data, _ := table.Marshal(value)
	_, _ = fmt.Fprintf(e.w, "event: %s\ndata: %s\n\n", event, data)
	_ = http.NewResponseController(e.w).Flush()
}

func (e *eventStream) Write(p []byte) (int, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.partial = append(e.partial, p...)
	whole := bytes.LastIndexByte(e.partial, '\n') + 1
	for line := range bytes.Lines(e.partial[:whole]) {
		_, _ = fmt.Fprintf(e.w, "event: row\ndata: %s\n", line)
	}
	e.partial = append(e.partial[:0], e.partial[whole:]...)
	if http.NewResponseController(e.w).Flush() != nil {
		return 0, context.Canceled
	}
	return len(p), nil
}
