// Package httpapi offers the workbench's operations over HTTP. Routes, request
// schemas and the OpenAPI document come from the operations' declarations.
package httpapi

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"runtime"
	"runtime/metrics"
	"strings"
	"sync"
	"time"

	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

// Limits that no flag changes. docs/server.md states them.
const (
	mostBody     = 8 << 20  // JSON, or a form without its files
	mostFiles    = 1000     // in one request
	mostJSON     = 32 << 20 // a result that is held in memory
	mostStreamed = 4 << 30  // any other result
	transferTime = time.Hour
)

// Options say what a server offers, and to whom.
type Options struct {
	Operations []ops.Operation
	// Renderers give an operation's result, by its name, in formats other than JSON.
	Renderers map[string]Renderer
	Token     string   // if not empty, each request must bear it
	Hosts     []string // names that the server answers to, beside localhost and addresses
	Timeout   time.Duration
	JobTime   time.Duration
	Upload    int64 // bytes in a request with files
	Log       *slog.Logger
}

// Renderer writes an operation's result in any of its Formats. The first is an export's default.
type Renderer struct {
	Formats []table.Format
	Write   func(ctx context.Context, out io.Writer, format table.Format, result any) error
}

// Server is an http.Handler.
type Server struct {
	Options
	w                             *workbench.Workbench
	mux                           *http.ServeMux
	quick, heavy, models, batches *turns
	jobs                          *jobs
	openAPI                       func() []byte
	open                          []string // patterns whose handlers ask for the token themselves
}

// New returns a server, which the caller must close.
func New(w *workbench.Workbench, o Options) *Server {
	cores := max(runtime.GOMAXPROCS(0), 2)
	s := &Server{
		Options: o, w: w, mux: http.NewServeMux(),
		quick: newTurns(128, 64), heavy: newTurns(2*cores, cores), models: newTurns(2*cores, cores),
		batches: newTurns(cores, cores), jobs: newJobs(max(cores/2, 2)),
	}
	s.openAPI = sync.OnceValue(s.describe)
	for _, op := range o.Operations {
		call := s.handler(func(w http.ResponseWriter, r *http.Request) error { return s.call(w, r, op) })
		if s.mux.Handle("POST "+pathOf(op), call); op.Access == ops.Read {
			s.mux.Handle("GET "+pathOf(op), call)
		}
	}
	s.mux.Handle("GET /v1/jobs", s.handler(s.listJobs))
	s.mux.Handle("GET /v1/jobs/{id}", s.handler(s.showJob))
	s.mux.Handle("GET /v1/jobs/{id}/result", s.handler(s.jobResult))
	s.mux.Handle("DELETE /v1/jobs/{id}", s.handler(s.deleteJob))
	s.mux.Handle("GET /healthz", s.handler(s.health))
	s.mux.HandleFunc("GET /openapi.json", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", jsonType)
		_, _ = w.Write(s.openAPI())
	})
	return s
}

func pathOf(op ops.Operation) string { return "/v1/" + strings.ReplaceAll(op.Name, " ", "/") }

// Handle mounts another face, behind the same checks.
func (s *Server) Handle(pattern string, h http.Handler) { s.mux.Handle(pattern, h) }

// HandleOpen mounts pages that show a sign-in form to a request that is not Authorised.
func (s *Server) HandleOpen(pattern string, h http.Handler) {
	s.open = append(s.open, pattern)
	s.mux.Handle(pattern, h)
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; sandbox")
	w.Header().Set("Cache-Control", "no-store")
	err := s.admit(w, r)
	if h, pattern := s.mux.Handler(r); err == nil && pattern == "" {
		err = unrouted(w, r, h)
	}
	if err != nil {
		s.fail(w, r, err)
		return
	}
	// A client that stalls must not hold a connection for ever.
	control := http.NewResponseController(w)
	_, _ = control.SetReadDeadline(time.Now().Add(transferTime)), control.SetWriteDeadline(time.Now().Add(transferTime))
	s.mux.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), userKey{}, userOfRequest(r))))
}

// unrouted words the mux's own answer as a problem.
func unrouted(w http.ResponseWriter, r *http.Request, h http.Handler) error {
	if h.ServeHTTP(headersOnly{w}, r); w.Header().Get("Allow") != "" {
		return refuse(http.StatusMethodNotAllowed, "%.200s takes %s", r.URL.Path, w.Header().Get("Allow"))
	}
	return refuse(http.StatusNotFound, "there is no %.200s; /openapi.json lists what there is", r.URL.Path)
}

type headersOnly struct{ http.ResponseWriter }

func (headersOnly) WriteHeader(int)             {}
func (headersOnly) Write(p []byte) (int, error) { return len(p), nil }

func (s *Server) handler(serve func(http.ResponseWriter, *http.Request) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := serve(w, r); err != nil {
			s.fail(w, r, err)
		}
	})
}

// Serve answers until ctx ends, and then cancels what is running and waits for it.
func (s *Server) Serve(ctx context.Context, l net.Listener) error {
	fault.Outlast()
	server := &http.Server{
		Handler: s, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
		BaseContext: func(net.Listener) context.Context { return ctx },
		ErrorLog:    slog.NewLogLogger(s.Log.Handler(), slog.LevelError),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(l) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	if err := server.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}

// Close cancels the jobs, and deletes their results.
func (s *Server) Close() { s.jobs.close() }

// Health is the answer of /healthz.
type Health struct {
	Status string `json:"status" enum:"ok"`
	*Load
}

// Load is told only to a client that has the token, if there is one.
type Load struct {
	Running    int    `json:"running" doc:"requests and jobs"`
	Waiting    int    `json:"waiting"`
	Memory     uint64 `json:"memory" doc:"bytes in use after the last collection, without mapped files"`
	TagTexts   int64  `json:"tag_texts" doc:"the short texts that were tagged"`
	TagBatches int64  `json:"tag_batches" doc:"the batches that they made"`
}

func (s *Server) health(w http.ResponseWriter, r *http.Request) error {
	h := Health{Status: "ok"}
	if s.Authorised(r) {
		heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(heap)
		h.Load = &Load{Memory: heap[0].Value.Uint64()}
		h.TagTexts, h.TagBatches = s.w.Batching()
		for _, t := range []*turns{s.quick, s.heavy, s.models, s.jobs.turns} {
			running, waiting := t.count()
			h.Running, h.Waiting = h.Running+running, h.Waiting+waiting
		}
	}
	return reply(w, http.StatusOK, h)
}

const jsonType = "application/json"

func reply(w http.ResponseWriter, status int, value any) error {
	data, err := table.Marshal(value)
	if err == nil {
		_, isProblem := value.(*Problem)
		w.Header().Set("Content-Type", map[bool]string{false: jsonType, true: problemType}[isProblem])
		w.WriteHeader(status)
		_, _ = w.Write(append(data, '\n')) // a client that has gone needs no error
	}
	return err
}

type userKey struct{}

func userOf(ctx context.Context) string {
	user, _ := ctx.Value(userKey{}).(string)
	return user
}

// userOfRequest is the name that a client gives itself, or else its address. It
// serves to share the machine fairly, and proves nothing.
func userOfRequest(r *http.Request) string {
	host, _, _ := net.SplitHostPort(r.RemoteAddr)
	return cmp.Or(r.Header.Get("Yuyi-User"), Cookie(r, UserCookie), host)
}
