package chat

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"yuyi/internal/fault"
	"yuyi/internal/progress"
)

var (
	errTimeout     = errors.New("no reply came in time")
	errNotProtocol = errors.New("the answer is not that of an OpenAI-compatible server")
	errMidway      = errors.New("the reply broke off") // after some was shown, so it cannot be asked for again
)

const (
	// A server that answers is busy or still loading, and is worth more patience than one that does not.
	retriesIfSilent, retriesIfBusy = 2, 7
	longestWait                    = 2 * time.Minute
)

// exchange makes attempts until one succeeds, or fails in a way that another would not mend.
// It times the one that succeeds.
func (s *server) exchange(ctx context.Context, path string, body []byte, read func(io.Reader, http.Header) error) (time.Duration, error) {
	for tries := 0; ; tries++ {
		began := time.Now()
		err := s.attempt(ctx, s.URL+path, body, read)
		if err == nil || ctx.Err() != nil {
			return time.Since(began), cmp.Or(ctx.Err(), err)
		}
		_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
		retries, wait := retriesIfSilent, time.Duration(float64(s.backoff<<tries)*(1-rand.Float64()/4))
		if r, refused := errors.AsType[*refusal](err); refused {
			retries, wait = r.retries(), cmp.Or(r.wait(began), wait)
		} else if untrusted || errors.Is(err, errNotProtocol) || errors.Is(err, errMidway) {
			retries = 0
		}
		switch {
		case tries >= retries:
			return 0, err
		case wait > longestWait:
			return 0, fmt.Errorf("%w, and asks to wait %s", err, progress.RoughTime(wait))
		case wait > 5*time.Second || errors.Is(err, errTimeout):
			progress.Noticef(ctx, "%s is busy or limits the rate; waiting to try again", s.URL)
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return 0, ctx.Err()
		}
	}
}

// refusal is an error that a server sent.
type refusal struct {
	status int
	header http.Header
	wireError
}

// wireError is OpenAI's. llama.cpp's code is a number.
type wireError struct {
	Message, Type, Param string
	Code                 any
}

func newRefusal(status int, header http.Header, body []byte) *refusal {
	r := &refusal{status: status, header: header}
	var outer struct{ Error json.RawMessage }
	// Some servers send the fields bare, or only a string. What does not fit stays empty.
	if json.Unmarshal(body, &outer) == nil && outer.Error != nil {
		body = outer.Error
	}
	if json.Unmarshal(body, &r.Message) != nil {
		_ = json.Unmarshal(body, &r.wireError)
	}
	return r
}

func (r *refusal) Error() string {
	said := fmt.Sprintf("it answered %d %s", r.status, http.StatusText(r.status))
	// The message of a 401 may quote a part of the key.
	if r.Message != "" && r.status != http.StatusUnauthorized {
		said += " (" + r.Message + ")"
	}
	return said
}

// isOf reports whether the server does not support a parameter, or its value.
func (r *refusal) isOf(parameter string) bool {
	return r != nil && r.status == http.StatusBadRequest && r.Param == parameter && strings.HasPrefix(fmt.Sprint(r.Code), "unsupported_")
}

func (r *refusal) tooLong() bool {
	said := strings.ToLower(fmt.Sprint(r.Code, " ", r.Type, " ", r.Message))
	return r.status == http.StatusRequestEntityTooLarge || r.status != http.StatusTooManyRequests &&
		slices.ContainsFunc([]string{"context_length_exceeded", "exceed_context_size", "maximum context length"}, func(s string) bool { return strings.Contains(said, s) })
}

func (r *refusal) retries() int {
	switch {
	case r.header.Get("X-Should-Retry") == "false", r.Code == "insufficient_quota", r.tooLong(), r.status == http.StatusNotImplemented:
		return 0
	case r.status == http.StatusTooManyRequests, r.status == http.StatusServiceUnavailable:
		return retriesIfBusy
	case r.status == http.StatusRequestTimeout, r.status == http.StatusConflict, r.status >= 500, r.header.Get("X-Should-Retry") == "true":
		return retriesIfSilent
	}
	return 0
}

// wait is what Retry-After asks for, or 0. A date is read by the server's own clock, if it gives that.
func (r *refusal) wait(now time.Time) time.Duration {
	seconds, err := strconv.ParseFloat(r.header.Get("Retry-After"), 64)
	if until, dateErr := http.ParseTime(r.header.Get("Retry-After")); err != nil && dateErr == nil {
		if theirs, err := http.ParseTime(r.header.Get("Date")); err == nil {
			now = theirs
		}
		seconds = until.Sub(now).Seconds()
	}
	if ms, err := strconv.ParseFloat(r.header.Get("Retry-After-Ms"), 64); err == nil {
		seconds = ms / 1000
	}
	if !(seconds > 0) {
		return 0
	}
	return time.Duration(min(seconds, 1e9) * float64(time.Second))
}

// explain gives an error its kind and its remedy. It wraps nothing that a server sent, since that may hold the key.
func (s *server) explain(err error) error {
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) && !isNetwork(err) {
		return err
	}
	cause := fmt.Sprintf("%.400s", strings.Join(strings.Fields(s.hide(err.Error())), " "))
	remedy := "check that the server is running there"
	switch r, refused := errors.AsType[*refusal](err); {
	case errors.Is(err, errTimeout):
		remedy = "raise --llm-timeout"
	case errors.Is(err, errNotProtocol):
		remedy = "check the URL, which mostly ends in /v1"
	case !refused:
	case r.tooLong():
		return fault.Invalidf("chat server %s: %w: %s; shorten it, or give the server a longer context", s.URL, ErrTooLong, cause)
	case r.status/100 == 3:
		remedy = "yuyi follows no redirect, so name the server's own URL"
	case r.status == http.StatusUnauthorized && s.Key == "":
		remedy = "no key was sent: set YUYI_LLM to this URL and YUYI_LLM_KEY to its key, or give it a key_env in llm.json"
	case r.status == http.StatusUnauthorized, r.status == http.StatusForbidden:
		remedy = "check the key"
	case r.status == http.StatusNotFound:
		remedy = "check --llm-model, and the URL, which mostly ends in /v1"
	case r.Code == "insufficient_quota":
		remedy = "check the account's quota"
	case r.retries() > 0:
		remedy = "run the command again later: the replies so far are cached"
	default:
		remedy = "check that the server and its model support what is asked"
	}
	return fault.Errorf(fault.Unavailable, "chat server %s: %s; %s", s.URL, cause, remedy)
}

func isNetwork(err error) bool {
	_, ok := errors.AsType[*net.OpError](err)
	return ok
}
