package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"yuyi/internal/ops"
)

const repetitions = 7

func (s *suite) measure(ctx context.Context, b benchmark, z size, onlySetUp bool) result {
	r := result{Case: b.name(), Size: z.String()}
	j := &job{suite: s, ctx: ctx, size: z, home: s.keptHome(), tmp: filepath.Join(s.work, "tmp")}
	err := j.setUp(b, &r)
	if err == nil && !onlySetUp {
		err = j.measureFaces(b, &r)
	}
	if err == nil && b.peer.name != "" && slices.Contains(s.peerSizes, z.String()) {
		err = j.measurePeer(b, &r, onlySetUp)
	}
	if reason, ok := errors.AsType[missing](err); ok {
		r.Missing = string(reason)
	} else if err != nil {
		r.Failed = err.Error()
	}
	return r
}

// setUp puts all that the case needs into the work folder.
func (j *job) setUp(b benchmark, r *result) error {
	warming := *j
	warming.size = small
	for _, j := range []*job{&warming, j} {
		if _, err := j.expandAll(words(b.run + " " + b.needs + " " + strings.Join(b.before, " "))); err != nil {
			return err
		}
	}
	args, err := j.expandAll(b.arguments())
	if r.Command = append([]string{"yuyi"}, args...); err != nil || b.state&cached == 0 {
		return err
	}
	_, err = j.output(b.run)
	return err
}

func (j *job) measureFaces(b benchmark, r *result) (err error) {
	r.CLI, r.Answer, err = j.measureFace(b, commandLine)
	// The usual size is there only to show how the command's time grows.
	if err != nil || j.size == usual || operation(b.run).Access == ops.LocalOnly {
		return err
	}
	var answer string
	if r.HTTP, answer, err = j.measureFace(b, server); err != nil {
		return fmt.Errorf("HTTP: %w", err)
	}
	return b.agree(r.Answer, "HTTP", answer)
}

// face measures a case in a job that has a store of its own. It leaves the output in a file.
type face func(j *job, b benchmark, output string) (cost, error)

func (j *job) measureFace(b benchmark, measure face) (c cost, answer string, err error) {
	if j, err = j.aside(); err != nil {
		return c, "", err
	}
	defer j.discard()
	if b.chat {
		if err := j.chooseChatModel(); err != nil {
			return c, "", err
		}
	}
	output := filepath.Join(filepath.Dir(j.home), "output")
	if c, err = measure(j, b, output); err != nil || b.answer == "" {
		return c, "", err
	}
	data, err := os.ReadFile(output)
	if err == nil {
		answer, err = extract(data, b.answer)
	}
	return c, answer, err
}

// next readies a repetition, and returns its arguments and its file of output.
func (j *job) next(b benchmark, output string) (args []string, out *os.File, err error) {
	j.try++
	if err := j.emptyTmp(); err != nil {
		return nil, nil, err
	}
	for _, line := range b.before {
		if _, err := j.output(line); err != nil {
			return nil, nil, err
		}
	}
	if args, err = j.expandAll(b.arguments()); err != nil {
		return nil, nil, err
	}
	out, err = os.Create(output)
	return args, out, err
}

func (b benchmark) repetitions() int {
	if b.state&once != 0 {
		return 1
	}
	return repetitions
}

func commandLine(j *job, b benchmark, output string) (cost, error) {
	return fastest(b.repetitions(), func() (cost, error) {
		args, out, err := j.next(b, output)
		if err != nil {
			return cost{}, err
		}
		defer out.Close()
		return j.timed(append([]string{j.yuyi}, args...), out)
	})
}
