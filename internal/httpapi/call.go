package httpapi

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

// About is what comes with a result.
type About struct {
	Command string   `json:"command" doc:"the command line that gives the same result"`
	Notices []string `json:"notices" doc:"what the command would print beside its result"`
	Next    int      `json:"next_offset,omitempty" doc:"the offset of the next page, if there may be one"`
}

func (c *call) about(record *progress.Record) About {
	return About{c.Command(), record.Notices(), c.Next()}
}

// enveloped reports whether the result comes in one object with its About.
func (c *call) enveloped() bool { return c.format == table.JSON && !c.Exports() }

func (s *Server) call(w http.ResponseWriter, r *http.Request, op ops.Operation) error {
	c := &call{}
	err := s.read(w, r, op, c)
	if err == nil {
		err = s.w.Check(c.Request)
	}
	if err == nil && c.job {
		return s.startJob(w, r, c)
	}
	defer c.close()
	if err != nil {
		return err
	}
	record := &progress.Record{}
	ctx, cancel := ops.Within(progress.With(r.Context(), record), s.Timeout, "add ?job=true to run it as a job")
	defer cancel()
	ctx, done, err := s.Turn(ctx, op, c.size)
	if err != nil {
		return err
	}
	run := func(out io.Writer) error {
		return ops.Promptly(ctx, out, func(out io.Writer) error {
			defer done()
			return s.run(ctx, c, record, out)
		})
	}
	// While it is written, a result holds its turn and its resources.
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(s.Timeout + 10*time.Second))
	switch {
	case c.enveloped():
		var result bytes.Buffer
		if err = run(ops.Capped(&result, mostJSON, "ask for a page, for ?format=jsonl, or for a job")); err == nil {
			w.Header().Set("Content-Type", jsonType)
			w.Header().Set("Content-Length", fmt.Sprint(result.Len()))
			_, _ = result.WriteTo(w) // a client that has gone needs no error
		}
	case c.format == events:
		s.sendEvents(ctx, w, c, record, run)
	default:
		err = s.stream(w, c, record, run)
	}
	if err != nil {
		return s.problemWith(err, c, record)
	}
	return nil
}

func (s *Server) problemWith(err error, c *call, record *progress.Record) *Problem {
	p := s.problemOf(err, pathOf(c.Operation))
	p.Notices = record.Notices()
	return p
}

// run writes the call's result in its format.
func (s *Server) run(ctx context.Context, c *call, record *progress.Record, out io.Writer) error {
	if !c.enveloped() {
		return s.w.Do(ctx, c.Request, func(result any) error {
			if c.format == events {
				return s.writeLines(ctx, c, out, result)
			}
			return s.Renderers[c.Name].Write(ctx, &marked{out, c.format.Mark()}, c.format, result)
		})
	}
	_, err := io.WriteString(out, `{"result":`)
	if err = cmp.Or(err, s.w.JSON(ctx, c.Request, out)); err != nil {
		return err
	}
	about, err := table.Marshal(c.about(record))
	if err == nil {
		_, err = fmt.Fprintf(out, ",%s\n", about[len("{"):])
	}
	return err
}

// marked begins a file with its format's mark, but not before there is a file.
type marked struct {
	io.Writer
	mark string
}

func (m *marked) Write(p []byte) (int, error) {
	if mark := m.mark; mark != "" {
		m.mark = ""
		if _, err := io.WriteString(m.Writer, mark); err != nil {
			return 0, err
		}
	}
	return m.Writer.Write(p)
}

func mediaType(format table.Format) string {
	switch format {
	case table.JSON:
		return jsonType
	case table.JSONL, workbench.Decisions:
		return "application/x-ndjson"
	case table.CSV:
		return "text/csv; charset=utf-8"
	case table.TSV:
		return "text/tab-separated-values; charset=utf-8"
	case table.XLSX:
		return "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
	case workbench.Parquet:
		return "application/vnd.apache.parquet"
	case "svg":
		return "image/svg+xml"
	case "xml", workbench.SemCor:
		return "application/xml"
	case events:
		return "text/event-stream"
	}
	return "text/plain; charset=utf-8"
}

// describeIn puts an About in the headers of a result that has no room for it.
func describeIn(h http.Header, format table.Format, about About) {
	const most = 4000 // bytes, since clients and proxies refuse long headers
	escape := func(s string) string { return strings.ReplaceAll(url.PathEscape(s), "%20", " ") }
	h.Set("Content-Type", mediaType(format))
	if command := escape(about.Command); len(command) < most {
		h.Set("Yuyi-Command", command)
	}
	size := 0
	for _, notice := range about.Notices {
		if size += len(escape(notice)) + 100; size < most {
			h.Add("Yuyi-Notice", escape(notice))
		}
	}
	if about.Next > 0 {
		h.Set("Yuyi-Next-Offset", fmt.Sprint(about.Next))
	}
}
