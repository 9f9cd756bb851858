package download

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"yuyi/internal/fault"
	"yuyi/internal/progress"
)

// A download gives up after this many attempts in a row that get no further.
const idleAttempts = 3

type transfer struct {
	Request
	patience
	part      *os.File
	have      int64  // bytes of part that are good so far
	validator string // the ETag or date of those bytes
	answered  bool   // the server has begun to send the file
	task      progress.Task
	shown     int64
}

// networkError is a failure that another attempt might not meet.
type networkError struct{ error }

func (e networkError) Unwrap() error { return e.error }

// fetch makes attempts for as long as they get further.
func (t *transfer) fetch(ctx context.Context) error {
	furthest, idle := t.have, 0
	for {
		err := t.attempt(ctx)
		if err != nil && ctx.Err() != nil {
			return ctx.Err()
		}
		if _, transient := errors.AsType[networkError](err); !transient {
			return err
		}
		if idle++; t.have > furthest {
			furthest, idle = t.have, 0
		}
		status, refused := errors.AsType[*StatusError](err)
		switch {
		case !t.answered && !refused: // no network: say so at once
			return fault.Errorf(fault.Unavailable, "%s cannot be reached (%w); check the network, and HTTPS_PROXY if you need a proxy", t.URL, err)
		case idle < idleAttempts:
		case refused:
			return fault.Errorf(fault.Unavailable, "%w; try again later", status)
		default:
			return fault.Errorf(fault.Unavailable, "%s: the download broke off after %d bytes (%w); run the command again", t.URL, t.have, err)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(t.pause << idle):
		}
	}
}

// attempt asks for what the part file lacks, and appends as much as comes.
func (t *transfer) attempt(ctx context.Context) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(t.stall, func() { cancel(fmt.Errorf("nothing came for %v", t.stall)) })
	defer watchdog.Stop()

	response, err := t.request(ctx)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	total, err := t.accept(response)
	if err != nil {
		return err
	}
	if err := t.part.Truncate(t.have); err != nil || t.have == total {
		return err
	}
	buffer := make([]byte, 256<<10)
	for {
		n, readErr := response.Body.Read(buffer)
		if _, err := t.part.WriteAt(buffer[:n], t.have); err != nil {
			return err
		}
		watchdog.Reset(t.stall)
		t.have += int64(n)
		t.advance(ctx, total)
		switch {
		case t.Size > 0 && t.have > t.Size:
			return t.verify()
		case readErr == nil:
		case !errors.Is(readErr, io.EOF):
			return networkError{cmp.Or(context.Cause(ctx), readErr)}
		case t.have < total, total < 0 && t.have < t.Size:
			return networkError{io.ErrUnexpectedEOF}
		default:
			return nil
		}
	}
}

func (t *transfer) request(ctx context.Context) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, t.URL, nil)
	if err != nil {
		return nil, fault.Invalidf("%w; correct the address", err)
	}
	maps.Copy(request.Header, t.Header)
	request.Header.Set("Accept-Encoding", "identity") // offsets must count the file's own bytes
	// With neither a checksum nor a validator, two versions could be joined unseen.
	if t.have > 0 && (t.SHA256 != "" || t.validator != "") {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", t.have))
		if t.validator != "" {
			request.Header.Set("If-Range", t.validator)
		}
	}
	response, err := http.DefaultClient.Do(request)
	if e, ok := errors.AsType[*url.Error](err); ok {
		// Its own message repeats the address, which after a redirect may hold a signature.
		return nil, networkError{cmp.Or(context.Cause(ctx), e.Err)}
	}
	return response, err
}

// accept sets t.have to where the body starts, and returns the size of the
// whole file, or -1 if the server does not tell.
func (t *transfer) accept(response *http.Response) (total int64, err error) {
	code, contentRange := response.StatusCode, response.Header.Get("Content-Range")
	switch {
	case code == http.StatusOK: // also from a server that ignores Range
		t.have, t.answered = 0, true
		if t.validator = response.Header.Get("ETag"); t.validator == "" || strings.HasPrefix(t.validator, "W/") {
			t.validator = response.Header.Get("Last-Modified")
		}
		return response.ContentLength, nil
	case code == http.StatusPartialContent:
		var first, last int64
		total, t.answered = -1, true
		// A total of "*" ends the scan early, and stays -1.
		if n, _ := fmt.Sscanf(contentRange, "bytes %d-%d/%d", &first, &last, &total); n < 2 || first != t.have {
			t.have = 0
			return 0, networkError{fmt.Errorf("the server sent the wrong range, %q", contentRange)}
		}
		return total, nil
	case code == http.StatusRequestedRangeNotSatisfiable && t.have > 0:
		if contentRange == fmt.Sprintf("bytes */%d", t.have) { // the part is the whole
			return t.have, nil
		}
		t.have, t.answered = 0, true
		return 0, networkError{errors.New("the server would not resume")}
	}
	status := &StatusError{URL: t.URL, Code: code}
	if code >= http.StatusInternalServerError || code == http.StatusTooManyRequests {
		return 0, networkError{status}
	}
	return 0, fault.Errorf(fault.Unavailable, "%w; check the address, and that you may read it", status)
}
