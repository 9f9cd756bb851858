package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A child's own rusage would include the suite's peak, which Linux carries across exec.
const gnuTime = "/usr/bin/time"

// cost is a measurement. Its zero value is none.
type cost struct {
	Seconds float64 `json:"seconds"`
	CPU     float64 `json:"cpu_seconds,omitzero"`
	MB      float64 `json:"mb"`
}

func (j *job) command(args ...string) *exec.Cmd {
	c := exec.CommandContext(j.ctx, args[0], args[1:]...)
	// Without kept bytecode a peer would compile its libraries in every run.
	c.Env = append(os.Environ(), "YUYI_HOME="+j.home, "YUYI_LLM=", "PYTHONDONTWRITEBYTECODE=")
	c.WaitDelay = time.Second
	return c
}

// timed runs a whole process.
func (j *job) timed(args []string, out io.Writer) (cost, error) {
	var messages bytes.Buffer
	c := j.command(slices.Concat([]string{gnuTime, "--quiet", "--format", `\n%M`}, args)...)
	c.Stdout, c.Stderr, c.Dir = out, &messages, j.bench
	start := time.Now()
	err := c.Run()
	seconds := time.Since(start).Seconds()
	said, peak := cutLastLine(messages.String())
	if err != nil {
		_, last := cutLastLine(said)
		return cost{}, fmt.Errorf("%w: %.400s", err, last)
	}
	kilobytes, err := strconv.ParseFloat(peak, 64)
	return cost{seconds, (c.ProcessState.UserTime() + c.ProcessState.SystemTime()).Seconds(), kilobytes / 1024}, err
}

func cutLastLine(s string) (before, last string) {
	s = strings.TrimSpace(s)
	i := strings.LastIndexByte(s, '\n') + 1
	return s[:i], s[i:]
}

// output runs a command line of yuyi's.
func (j *job) output(line string) ([]byte, error) {
	args, err := j.expandAll(words(line))
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	if _, err = j.timed(append([]string{j.yuyi}, args...), &out); err != nil {
		return nil, fmt.Errorf("yuyi %s: %w", operation(line).Name, err)
	}
	return out.Bytes(), nil
}

// fastest repeats short work, whose time is mostly noise, and keeps the best.
func fastest(most int, work func() (cost, error)) (best cost, err error) {
	const patience = 600 * time.Millisecond
	for try, start := 0, time.Now(); try == 0 || try < most && time.Since(start) < patience; try++ {
		c, err := work()
		if err != nil {
			return cost{}, err
		}
		if try == 0 || c.Seconds < best.Seconds {
			best = c
		}
	}
	return best, nil
}
