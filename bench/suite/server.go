package main

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// server starts one for each measurement, so that its peak memory is the case's own.
func server(j *job, b benchmark, output string) (cost, error) {
	c := j.command(j.yuyi, "serve", "--addr", "127.0.0.1:0", "--timeout", "1h")
	messages, err := c.StderrPipe()
	if err == nil {
		err = c.Start()
	}
	if err != nil {
		return cost{}, err
	}
	defer func() {
		_ = c.Process.Signal(syscall.SIGTERM)
		_ = c.Wait() // the measurement is over, however it ends
	}()
	first, _ := bufio.NewReader(messages).ReadString('\n')
	address := regexp.MustCompile(`http://[\d.:]+`).FindString(first)
	if address == "" {
		return cost{}, fmt.Errorf("the server said %q", first)
	}
	go func() { _, _ = io.Copy(io.Discard, messages) }()

	if b.state&once == 0 {
		// The small input loads the same models, and spares doing long work twice.
		size := j.size
		j.size = small
		if _, err := j.ask(address, b, output); err != nil {
			return cost{}, err
		}
		j.size = size
	}
	best, err := fastest(b.repetitions(), func() (cost, error) {
		before := cpuSeconds(c.Process.Pid)
		took, err := j.ask(address, b, output)
		took.CPU = cpuSeconds(c.Process.Pid) - before
		return took, err
	})
	if err == nil {
		best.MB, err = peakMB(c.Process.Pid)
	}
	return best, err
}

// ask times a request, from its first byte to the last of its reply.
func (j *job) ask(address string, b benchmark, output string) (cost, error) {
	args, out, err := j.next(b, output)
	if err != nil {
		return cost{}, err
	}
	defer out.Close()
	request, err := newRequest(j.ctx, address, args)
	if err != nil {
		return cost{}, err
	}
	start := time.Now()
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return cost{}, err
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		problem, _ := io.ReadAll(reply.Body)
		return cost{}, fmt.Errorf("%s: %.400s", reply.Status, problem)
	}
	_, err = io.Copy(out, reply.Body)
	return cost{Seconds: time.Since(start).Seconds()}, err
}

// cpuSeconds sums over threads, since the process's own figure counts only hundredths.
func cpuSeconds(pid int) (sum float64) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	for _, path := range threads {
		data, _ := os.ReadFile(path)
		first, _, _ := strings.Cut(string(data), " ")
		nanoseconds, _ := strconv.ParseFloat(first, 64)
		sum += nanoseconds / 1e9
	}
	return sum
}

func peakMB(pid int) (float64, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	match := regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(status)
	if match == nil {
		return 0, fmt.Errorf("the server's peak memory is not in /proc: %w", err)
	}
	kilobytes, err := strconv.ParseFloat(string(match[1]), 64)
	return kilobytes / 1024, err
}
