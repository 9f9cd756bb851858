package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// missing is the reason for skipping a case or its peer.
type missing string

func (m missing) Error() string { return string(m) }

// maker makes what a placeholder names, once for each size. It has one of write, run and shell.
type maker struct {
	write func(j *job, n int) ([]byte, error) // gives a file's content
	run   []string                            // commands, in which {self} is the thing and {n/n} its size
	shell peer                                // likewise
	aside bool                                // the commands change a store that is then thrown away
	store bool                                // the thing is a name in yuyi's store, and not a path
	id    string                              // that name, if it must be just so
}

// job is the setting in which commands are expanded and run.
type job struct {
	*suite
	ctx       context.Context
	size      size
	home, tmp string
	try       int
	self      string
}

func (s *suite) keptHome() string { return filepath.Join(s.work, "home") }

func (j *job) expandAll(list []string) (expanded []string, err error) {
	for _, s := range list {
		if s, err = j.expand(s); err != nil {
			return nil, err
		}
		expanded = append(expanded, s)
	}
	return expanded, nil
}

func (j *job) expand(s string) (_ string, err error) {
	s = placeholder.ReplaceAllStringFunc(s, func(found string) (value string) {
		if err == nil {
			match := placeholder.FindStringSubmatch(found)
			value, err = j.value(match[1], j.size.of(match))
		}
		return value
	})
	if err == nil && strings.HasPrefix(s, j.data+"/") {
		err = exists(s)
	}
	return s, err
}

func exists(path string) error {
	if _, err := os.Stat(path); err != nil {
		return missing("there is no " + path)
	}
	return nil
}

func (j *job) value(name string, n int) (string, error) {
	switch name {
	case "":
		return strconv.Itoa(n), nil
	case "try":
		return strconv.Itoa(j.try), nil
	case "data":
		return j.data, nil
	case "tmp":
		return j.tmp, nil
	case "self":
		return j.self, nil
	case "ticket":
		return j.ticket()
	case "cwn":
		if j.cwn == "" {
			return "", missing("CWN names no folder of the Chinese Wordnet")
		}
		return j.cwn, nil
	}
	return j.made(name, n)
}

// made returns a thing's name or path, and first makes it unless an earlier run did.
func (j *job) made(name string, n int) (string, error) {
	m, ok := makers()[name]
	if !ok {
		return "", fmt.Errorf("nothing makes {%s}", name)
	}
	base := fmt.Sprintf("n%d-%s", n, name)
	self, mark := filepath.Join(j.work, "inputs", base), filepath.Join(j.work, "made", base)
	if m.store {
		self = cmp.Or(m.id, base)
	}
	if exists(mark) == nil {
		return self, nil
	}
	err := errors.Join(os.MkdirAll(filepath.Dir(mark), 0o777), os.MkdirAll(filepath.Join(j.work, "inputs"), 0o777))
	if err == nil {
		err = j.make(m, self, n)
	}
	if err != nil {
		return "", fmt.Errorf("making %s: %w", base, err)
	}
	return self, os.WriteFile(mark, nil, 0o666)
}

func (j *job) make(m maker, self string, n int) (err error) {
	sized := strings.NewReplacer("n/n}", fmt.Sprintf("%d/%[1]d}", n))
	j = &job{suite: j.suite, ctx: j.ctx, home: j.keptHome(), self: self}
	if !m.store {
		if err := os.RemoveAll(self); err != nil { // what a stopped run left
			return err
		}
	}
	switch {
	case m.write != nil:
		data, err := m.write(j, n)
		if err != nil {
			return err
		}
		return os.WriteFile(self, data, 0o666)
	case m.run == nil:
		m.shell.shell, m.shell.python = sized.Replace(m.shell.shell), sized.Replace(m.shell.python)
		command, err := j.peerCommand(m.shell, nil)
		if err == nil {
			_, _, err = j.runPeer(command, m.shell.python != "")
		}
		return err
	}
	lines := words(sized.Replace(strings.Join(m.run, " ")))
	if _, err := j.expandAll(lines); err != nil {
		return err
	}
	if m.aside {
		if j, err = j.aside(); err != nil {
			return err
		}
		defer j.discard()
	}
	for _, line := range m.run {
		if _, err := j.output(sized.Replace(line)); err != nil {
			return err
		}
	}
	return nil
}
