package httpapi

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
)

const (
	mostOwnJobs = 16 // unfinished, of one user
	mostJobs    = 256
	jobKept     = time.Hour // after its end
	resultFile  = "result"
)

// Job is a request that runs on while its client is away.
type Job struct {
	ID        string          `json:"id"`
	Operation string          `json:"operation"`
	State     string          `json:"state" enum:"waiting,running,done,failed,cancelled"`
	Created   time.Time       `json:"created"`
	Progress  []progress.Step `json:"progress" doc:"the tasks under way"`
	About
	Result  string   `json:"result,omitempty" doc:"the path of the result, once it is done"`
	Problem *Problem `json:"problem,omitempty"`
}

type job struct {
	call   *call
	user   string
	record progress.Record
	cancel context.CancelFunc
	ended  chan struct{}
	status Job // guarded by jobs.mu
}

func (j *job) isOver() bool {
	select {
	case <-j.ended:
		return true
	default:
		return false
	}
}

type jobs struct {
	turns *turns
	mu    sync.Mutex
	all   []*job // the oldest first
}

// newJobs gives each user one place, so that nobody's queue holds up the rest.
func newJobs(places int) *jobs { return &jobs{turns: newTurns(places, 1)} }

func (s *Server) startJob(w http.ResponseWriter, r *http.Request, c *call) error {
	j := &job{call: c, user: userOf(r.Context()), ended: make(chan struct{})}
	j.status = Job{ID: rand.Text(), Operation: c.Name, State: "waiting", Created: time.Now().UTC(), Command: c.Command()}
	var ctx context.Context
	ctx, j.cancel = context.WithCancel(progress.With(context.Background(), &j.record))
	if err := s.jobs.add(j); err != nil {
		j.cancel()
		c.close()
		return err
	}
	go func() {
		defer j.cancel()
		err := fault.Guard(func() error { return s.runJob(ctx, j) })
		s.jobs.mu.Lock()
		defer s.jobs.mu.Unlock()
		if err == nil {
			j.status.State, j.status.Result, j.status.Next = "done", "/v1/jobs/"+j.status.ID+"/result", c.Next()
		} else if j.status.State, j.status.Problem = "failed", s.problemOf(err, pathOf(c.Operation)); ctx.Err() != nil {
			j.status.State = "cancelled"
		}
		j.call = &call{format: c.format, dir: c.dir} // without its text
		close(j.ended)
		time.AfterFunc(jobKept, func() { s.jobs.remove(j) })
	}()
	w.Header().Set("Location", "/v1/jobs/"+j.status.ID)
	return reply(w, http.StatusAccepted, s.jobs.status(j))
}

func (s *Server) runJob(ctx context.Context, j *job) error {
	defer j.call.dropUploads()
	ctx, done, err := s.jobs.turns.paced(ctx, j.user, s.batches)
	if err != nil {
		return err
	}
	defer done()
	s.jobs.mu.Lock()
	j.status.State = "running"
	s.jobs.mu.Unlock()
	ctx, cancel := ops.Within(ctx, s.JobTime, "use the command line, or start the server with a longer --job-timeout")
	defer cancel()
	f, err := s.newFile(j.call, resultFile)
	if err != nil {
		return err
	}
	defer f.Close()
	out := bufio.NewWriter(f)
	return cmp.Or(s.run(ctx, j.call, &j.record, ops.Capped(out, mostStreamed, overStreamed)), out.Flush())
}

func (c *call) dropUploads() {
	entries, _ := os.ReadDir(c.dir) // it may have none
	for _, e := range entries {
		if e.Name() != resultFile {
			_ = os.Remove(filepath.Join(c.dir, e.Name()))
		}
	}
}

// add makes room by forgetting the oldest job that is over.
func (js *jobs) add(j *job) error {
	js.mu.Lock()
	defer js.mu.Unlock()
	own := 0
	for _, other := range js.all {
		if other.user == j.user && !other.isOver() {
			own++
		}
	}
	oldest := slices.IndexFunc(js.all, (*job).isOver)
	if own >= mostOwnJobs || len(js.all) >= mostJobs && oldest < 0 {
		return refuse(http.StatusTooManyRequests, "too many jobs are waiting (%d of yours); wait for one, or cancel one", own)
	}
	if len(js.all) >= mostJobs {
		js.all[oldest].call.close()
		js.all = slices.Delete(js.all, oldest, oldest+1)
	}
	js.all = append(js.all, j)
	return nil
}

// remove forgets a job that is over.
func (js *jobs) remove(j *job) {
	js.mu.Lock()
	defer js.mu.Unlock()
	js.all = slices.DeleteFunc(js.all, func(other *job) bool { return other == j })
	j.call.close()
}

func (js *jobs) list() []*job {
	js.mu.Lock()
	defer js.mu.Unlock()
	return slices.Clone(js.all)
}

func (js *jobs) close() {
	all := js.list()
	for _, j := range all {
		j.cancel()
	}
	for _, j := range all {
		<-j.ended
		js.remove(j)
	}
}

func (js *jobs) status(j *job) Job {
	js.mu.Lock()
	defer js.mu.Unlock()
	status := j.status
	status.Progress, status.Notices = j.record.Steps(), j.record.Notices()
	return status
}

func (js *jobs) find(r *http.Request) (*job, error) {
	for _, j := range js.list() {
		if j.status.ID == r.PathValue("id") {
			return j, nil
		}
	}
	return nil, fault.Errorf(fault.NotFound, "there is no job %.80q; one is kept for an hour after its end, and not across a restart", r.PathValue("id"))
}

func (s *Server) listJobs(w http.ResponseWriter, r *http.Request) error {
	own := []Job{}
	for _, j := range s.jobs.list() {
		if j.user == userOf(r.Context()) {
			own = append(own, s.jobs.status(j))
		}
	}
	return reply(w, http.StatusOK, own)
}

const longestWait = 60

func (s *Server) showJob(w http.ResponseWriter, r *http.Request) error {
	seconds, err := strconv.ParseFloat(cmp.Or(r.URL.Query().Get("wait"), "0"), 64)
	if err != nil || !(seconds >= 0 && seconds <= longestWait) {
		return fault.Invalidf("wait must be from 0 to %d seconds", longestWait)
	}
	j, err := s.jobs.find(r)
	if err != nil {
		return err
	}
	j.await(r.Context(), time.Duration(seconds*float64(time.Second)))
	return reply(w, http.StatusOK, s.jobs.status(j))
}

func (j *job) await(ctx context.Context, longest time.Duration) {
	select {
	case <-j.ended:
	case <-time.After(longest):
	case <-ctx.Done():
	}
}

// deleteJob cancels a job or, if it is over, forgets it.
func (s *Server) deleteJob(w http.ResponseWriter, r *http.Request) error {
	j, err := s.jobs.find(r)
	if err != nil {
		return err
	}
	if j.isOver() {
		s.jobs.remove(j)
	}
	j.cancel()
	j.await(r.Context(), 5*time.Second)
	return reply(w, http.StatusOK, s.jobs.status(j))
}

func (s *Server) jobResult(w http.ResponseWriter, r *http.Request) error {
	j, err := s.jobs.find(r)
	if err != nil {
		return err
	}
	if !j.isOver() {
		return refuse(http.StatusConflict, "the job is not over; ask for /v1/jobs/%s?wait=30 until it is", j.status.ID)
	}
	status := s.jobs.status(j)
	if status.Problem != nil {
		return status.Problem
	}
	f, err := os.Open(filepath.Join(j.call.dir, resultFile))
	if errors.Is(err, os.ErrNotExist) {
		return fault.Errorf(fault.NotFound, "the job's result has been deleted; run it again")
	} else if err != nil {
		return err
	}
	defer f.Close()
	describeIn(w.Header(), j.call.format, status.About)
	http.ServeContent(w, r, "", time.Time{}, f)
	return nil
}
