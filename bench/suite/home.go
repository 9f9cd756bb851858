package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// aside gives the job a copy of the kept store, so that no case changes what another finds.
// The copy is of hard links, since yuyi replaces its files and does not rewrite them. The
// database and the tags do grow in place, so they are left out. So do the caches of definitions'
// vectors, but those are meant to be full.
func (j *job) aside() (*job, error) {
	if err := os.MkdirAll(j.keptHome(), 0o777); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(j.work, "run-")
	if err != nil {
		return nil, err
	}
	copied := *j
	copied.home, copied.tmp = filepath.Join(dir, "home"), filepath.Join(dir, "tmp")
	err = filepath.WalkDir(j.keptHome(), func(path string, entry fs.DirEntry, err error) error {
		to := copied.home + strings.TrimPrefix(path, j.keptHome())
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			return os.Mkdir(to, 0o777)
		case strings.HasPrefix(entry.Name(), "work.sqlite"), filepath.Ext(path) == ".tags":
			return nil
		}
		return os.Link(path, to)
	})
	if err != nil {
		copied.discard()
		return nil, err
	}
	return &copied, nil
}

func (j *job) discard() { os.RemoveAll(filepath.Dir(j.home)) }

func (j *job) emptyTmp() error {
	if err := os.RemoveAll(j.tmp); err != nil {
		return err
	}
	return os.Mkdir(j.tmp, 0o777)
}

// chooseChatModel writes llm.json, since a client of the server cannot name a chat model.
func (j *job) chooseChatModel() error {
	config := `{"default": "small", "models": {"small": {"model": "` + chatModel + `"}}}`
	return os.WriteFile(filepath.Join(j.home, "llm.json"), []byte(config), 0o666)
}
