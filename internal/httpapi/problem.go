package httpapi

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"yuyi/internal/fault"
	"yuyi/internal/ops"
)

const problemType = "application/problem+json"

// Problem is an error in the form of RFC 9457.
type Problem struct {
	Title   string   `json:"title"`
	Status  int      `json:"status"`
	Detail  string   `json:"detail" doc:"the cause, and what to do"`
	Kind    string   `json:"kind" enum:"refused,invalid,not-found,unsupported,over-limit,unavailable,cancelled,damaged,failed"`
	Notices []string `json:"notices,omitempty"`
}

func (p *Problem) Error() string { return p.Detail }

func newProblem(status int, kind, detail string) *Problem {
	return &Problem{Title: http.StatusText(status), Status: status, Detail: detail, Kind: kind}
}

// refuse is for a request that never reaches an operation.
func refuse(status int, format string, args ...any) *Problem {
	return newProblem(status, "refused", fmt.Sprintf(format, args...))
}

// problemOf translates an error, and logs it if it is the server's own.
func (s *Server) problemOf(err error, path string) *Problem {
	if p, ok := errors.AsType[*Problem](err); ok {
		return p
	}
	status, kind := http.StatusInternalServerError, "failed"
	switch fault.KindOf(err) {
	case fault.Invalid:
		status, kind = http.StatusBadRequest, "invalid"
	case fault.NotFound:
		status, kind = http.StatusNotFound, "not-found"
	case fault.Unsupported:
		status, kind = http.StatusUnprocessableEntity, "unsupported"
	case fault.Unavailable:
		status, kind = http.StatusFailedDependency, "unavailable"
	case fault.Damaged:
		kind = "damaged"
	}
	if _, over := errors.AsType[ops.OverLimit](err); over {
		status, kind = http.StatusUnprocessableEntity, "over-limit"
	} else if errors.Is(err, context.Canceled) {
		return newProblem(http.StatusConflict, "cancelled", "it was cancelled, or the server is stopping")
	}
	if bug, ok := errors.AsType[*fault.Bug](err); ok {
		s.Log.Error("panic", "path", path, "value", bug.Value, "stack", string(bug.Stack))
	} else if status >= http.StatusInternalServerError {
		s.Log.Error(err.Error(), "path", path)
	}
	return newProblem(status, kind, err.Error())
}

// Problem words an error for a mounted face.
func (s *Server) Problem(err error, path string) *Problem { return s.problemOf(err, path) }

func (s *Server) fail(w http.ResponseWriter, r *http.Request, err error) {
	p := s.problemOf(err, r.URL.Path)
	if p.Status == http.StatusTooManyRequests {
		w.Header().Set("Retry-After", "5")
	}
	_ = reply(w, p.Status, p) // a Problem can always be encoded
}
