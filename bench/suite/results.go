package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
)

// result is a line of the results' file.
type result struct {
	Case     string   `json:"case"`
	Size     string   `json:"size"`
	Command  []string `json:"command"`
	Answer   string   `json:"answer,omitzero"`
	CLI      cost     `json:"cli,omitzero"`
	HTTP     cost     `json:"http,omitzero"`
	Peer     cost     `json:"peer,omitzero"`
	PeerWarm float64  `json:"peer_warm_seconds,omitzero"`
	Missing  string   `json:"missing,omitzero"`
	Failed   string   `json:"failed,omitzero"`
}

type key struct{ name, size string }

type results map[key]result

// readResults keeps the latest line of each measurement, and passes over one that a crash cut short.
func readResults(path string) (results, error) {
	all := results{}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return all, nil
	}
	for line := range bytes.Lines(data) {
		var r result
		if json.Unmarshal(line, &r) == nil {
			all[key{r.Case, r.Size}] = r
		}
	}
	return all, err
}

func (all results) add(path string, r result) error {
	if all[key{r.Case, r.Size}] = r; path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString("\n") // ends a line that a crash cut short
	return errors.Join(err, json.NewEncoder(file).Encode(r), file.Close())
}
