// Package download fetches a file over HTTP, whole or not at all.
package download

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"yuyi/internal/fault"
	"yuyi/internal/progress"
)

// Request names a file and where to put it.
type Request struct {
	URL    string
	Path   string
	SHA256 string // in hex; optional
	Size   int64  // in bytes; optional
	Header http.Header
	Label  string // of the progress bar; none is shown without it
}

// StatusError is a server's refusal. File wraps it as fault.Unavailable.
type StatusError struct {
	URL  string
	Code int
}

func (e *StatusError) Error() string {
	return fmt.Sprintf("%s: the server answered %d %s", e.URL, e.Code, http.StatusText(e.Code))
}

// File downloads to Path, unless a file is there already. Given a checksum, it
// resumes what an earlier call left in Path.part. It waits for another process
// that is fetching the same path.
func File(ctx context.Context, r Request) error {
	return file(ctx, r, patience{stall: 30 * time.Second, pause: 500 * time.Millisecond})
}

type patience struct {
	stall time.Duration // with no byte received, after which an attempt ends
	pause time.Duration // between attempts
}

func file(ctx context.Context, r Request, p patience) error {
	if r.done() {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(r.Path), 0o777); err != nil {
		return err
	}
	lock := flock.New(r.Path + ".lock")
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return err
	}
	defer func() {
		// Once the file is there, it no longer matters who holds which lock.
		if lock.Close() == nil && r.done() {
			_ = os.Remove(lock.Path())
		}
	}()
	if r.done() {
		return nil
	}
	part, err := os.OpenFile(r.Path+".part", os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	t := &transfer{Request: r, patience: p, part: part}
	err = errors.Join(t.run(ctx), part.Sync(), part.Close())
	if err == nil {
		return os.Rename(part.Name(), r.Path)
	}
	if t.have == 0 || fault.KindOf(err) == fault.Damaged {
		_ = os.Remove(part.Name())
	}
	return err
}

func (r Request) done() bool {
	info, err := os.Stat(r.Path)
	return err == nil && info.Mode().IsRegular() && (r.Size == 0 || info.Size() == r.Size)
}

// run fills the part file and checks it.
func (t *transfer) run(ctx context.Context) (err error) {
	defer func() {
		if t.task != nil {
			t.task.Done()
		}
	}()
	// Only a checksum can tell that an old part is of the same content.
	if t.SHA256 != "" {
		if t.have, err = t.part.Seek(0, io.SeekEnd); err != nil {
			return err
		}
	}
	resumed := t.have > 0
	if err = t.fetch(ctx); err == nil {
		err = t.verify()
	}
	if resumed && fault.KindOf(err) == fault.Damaged { // the old part may be to blame
		t.have = 0
		if err = t.fetch(ctx); err == nil {
			err = t.verify()
		}
	}
	return err
}

func (t *transfer) verify() error {
	if t.Size > 0 && t.have != t.Size {
		return t.wrongContent(fmt.Sprintf("it does not have the expected %d bytes", t.Size))
	}
	if t.SHA256 == "" {
		return nil
	}
	hash := sha256.New()
	if _, err := io.Copy(hash, io.NewSectionReader(t.part, 0, t.have)); err != nil {
		return err
	}
	if got := hex.EncodeToString(hash.Sum(nil)); !strings.EqualFold(got, t.SHA256) {
		return t.wrongContent(fmt.Sprintf("its SHA-256 is %s and should be %s", got, t.SHA256))
	}
	return nil
}

func (t *transfer) wrongContent(cause string) error {
	return fault.Errorf(fault.Damaged, "%s: %s, so it was thrown away; try again, and check that no proxy or sign-in page answers in its place", t.URL, cause)
}

// advance moves the progress bar to what the part file holds.
func (t *transfer) advance(ctx context.Context, total int64) {
	if t.Label == "" {
		return
	}
	if t.task == nil {
		t.task = progress.Start(ctx, t.Label, cmp.Or(t.Size, total), progress.Bytes)
	}
	t.task.Add(t.have - t.shown)
	t.shown = t.have
}
