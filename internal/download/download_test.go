package download

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"yuyi/internal/fault"
)

var (
	content = func() (b []byte) {
		for i := 0; len(b) < 10000; i++ {
			b = strconv.AppendInt(b, int64(i), 10)
		}
		return b[:10000]
	}()
	checksum = fmt.Sprintf("%x", sha256.Sum256(content))
	hasty    = patience{stall: time.Minute}
)

// site answers the n'th request with the n'th handler, and later ones with the last.
type site struct {
	mu     sync.Mutex
	ranges []string
}

func serve(t *testing.T, handlers ...http.HandlerFunc) (*site, Request) {
	s := &site{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		handler := handlers[min(len(s.ranges), len(handlers)-1)]
		s.ranges = append(s.ranges, r.Header.Get("Range"))
		s.mu.Unlock()
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	return s, Request{URL: server.URL + "/f", Path: filepath.Join(t.TempDir(), "new", "f"), SHA256: checksum, Label: "f"}
}

func (s *site) wantRanges(t *testing.T, want ...string) {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Equal(s.ranges, want) {
		t.Errorf("asked for ranges %q, want %q", s.ranges, want)
	}
}

func version(etag string, data []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("ETag", etag)
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
	}
}

var whole = version(`"1"`, content)

func noRanges(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Length", strconv.Itoa(len(content)))
	_, _ = w.Write(content)
}

func status(code int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
}

// cut sends the first n bytes of a handler's answer.
func cut(n int, handler http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		answer := httptest.NewRecorder()
		handler(answer, r)
		for name := range answer.Header() {
			w.Header().Set(name, answer.Header().Get(name))
		}
		w.WriteHeader(answer.Code)
		_, _ = w.Write(answer.Body.Next(n))
		_ = http.NewResponseController(w).Flush()
	}
}

func wantFile(t *testing.T, r Request, p patience) {
	t.Helper()
	if err := file(t.Context(), r, p); err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile(r.Path); !bytes.Equal(got, content) {
		t.Errorf("the file has %d bytes that are not the content", len(got))
	}
	if left, _ := filepath.Glob(r.Path + ".*"); left != nil {
		t.Errorf("left behind: %v", left)
	}
}

func wantFailure(t *testing.T, r Request, kind fault.Kind, message string) error {
	t.Helper()
	err := file(t.Context(), r, hasty)
	if err == nil || fault.KindOf(err) != kind || !strings.Contains(err.Error(), message) {
		t.Fatalf("got %v, want an error of kind %d with %q", err, kind, message)
	}
	if _, err := os.Stat(r.Path); err == nil {
		t.Error("the file is there after a failure")
	}
	return err
}

func TestRecovers(t *testing.T) {
	older := bytes.Repeat([]byte("x"), len(content))
	type handlers = []http.HandlerFunc
	for name, c := range map[string]struct {
		part       []byte
		noChecksum bool
		handlers   handlers
		ranges     []string
	}{
		"plain":                   {handlers: handlers{whole}, ranges: []string{""}},
		"cut again and again":     {handlers: handlers{cut(2000, whole)}, ranges: []string{"", "bytes=2000-", "bytes=4000-", "bytes=6000-", "bytes=8000-"}},
		"Range ignored":           {handlers: handlers{cut(3000, noRanges), noRanges}, ranges: []string{"", "bytes=3000-"}},
		"busy at first":           {handlers: handlers{status(503), whole}, ranges: []string{"", ""}},
		"old part":                {part: content[:7], handlers: handlers{whole}, ranges: []string{"bytes=7-"}},
		"old part is the whole":   {part: content, handlers: handlers{whole}, ranges: []string{"bytes=10000-"}},
		"old part is wrong":       {part: older[:7], handlers: handlers{whole}, ranges: []string{"bytes=7-", ""}},
		"old part is too long":    {part: append(older, 'x'), handlers: handlers{whole}, ranges: []string{"bytes=10001-", ""}},
		"old part is unprovable":  {part: append(older, 'x'), noChecksum: true, handlers: handlers{whole}, ranges: []string{""}},
		"changed in the meantime": {noChecksum: true, handlers: handlers{cut(10, version(`"0"`, older)), whole}, ranges: []string{"", "bytes=10-"}},
		"nothing to resume by":    {noChecksum: true, handlers: handlers{cut(10, noRanges), whole}, ranges: []string{"", ""}},
	} {
		t.Run(name, func(t *testing.T) {
			s, r := serve(t, c.handlers...)
			if c.noChecksum {
				r.SHA256 = ""
			}
			if err := errors.Join(os.MkdirAll(filepath.Dir(r.Path), 0o777), os.WriteFile(r.Path+".part", c.part, 0o666)); err != nil {
				t.Fatal(err)
			}
			wantFile(t, r, hasty)
			s.wantRanges(t, c.ranges...)
		})
	}
}

func TestGivesUpThenResumes(t *testing.T) {
	s, r := serve(t, cut(500, whole), cut(0, whole), cut(0, whole), cut(0, whole), whole)
	_ = wantFailure(t, r, fault.Unavailable, "broke off after 500 bytes")
	wantFile(t, r, hasty)
	s.wantRanges(t, "", "bytes=500-", "bytes=500-", "bytes=500-", "bytes=500-")
}

func TestEndsWhenEveryAttemptStartsOver(t *testing.T) {
	_, r := serve(t, cut(500, noRanges))
	_ = wantFailure(t, r, fault.Unavailable, "broke off")
}

func TestStall(t *testing.T) {
	s, r := serve(t, func(w http.ResponseWriter, r *http.Request) {
		cut(500, whole)(w, r)
		<-r.Context().Done()
	}, whole)
	wantFile(t, r, patience{stall: time.Second})
	s.wantRanges(t, "", "bytes=500-")
}

func TestWrongContent(t *testing.T) {
	_, r := serve(t, version(`"1"`, []byte("<html>sign in</html>")))
	_ = wantFailure(t, r, fault.Damaged, "should be "+checksum)
	for _, r.Size = range []int64{5, 500} {
		_ = wantFailure(t, r, fault.Damaged, "does not have the expected")
	}
	if _, err := os.Stat(r.Path + ".part"); err == nil {
		t.Error("the wrong content was kept")
	}
}

func TestRefusal(t *testing.T) {
	for code, requests := range map[int]int{404: 1, 503: idleAttempts} {
		s, r := serve(t, status(code))
		err := wantFailure(t, r, fault.Unavailable, strconv.Itoa(code))
		if e, ok := errors.AsType[*StatusError](err); !ok || e.Code != code {
			t.Errorf("%v is not a StatusError of %d", err, code)
		}
		s.wantRanges(t, make([]string, requests)...)
	}
}

func TestNoAnswer(t *testing.T) {
	s, r := serve(t, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	_ = wantFailure(t, r, fault.Unavailable, "check the network")
	s.wantRanges(t, "")
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, r := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})
	if err := File(ctx, r); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
}

func TestManyAtOnceFetchOnce(t *testing.T) {
	s, r := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "Bearer t" {
			whole(w, r)
		}
	})
	r.Header = http.Header{"Authorization": {"Bearer t"}}
	var all sync.WaitGroup
	for range 4 {
		all.Go(func() {
			if err := File(t.Context(), r); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	wantFile(t, r, hasty)
	s.wantRanges(t, "")
}
