package validate

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"yuyi/internal/text"
	"yuyi/internal/wordnet"
	"yuyi/internal/wordnet/cwn"
	"yuyi/internal/wordnet/input"
)

// Source is what a wordnet's files say and its model does not: where each part
// stands, and the faults that an importer would stop at. The zero value knows nothing.
type Source struct {
	Findings []Finding
	lines    map[string]position // by id, and for a sense of WN-LMF also by member
	targets  map[string]bool     // ids of the senses and synsets of all its lexicons
	stubs    map[string]bool     // ids of the synsets that mending made up
}

type position struct {
	file string
	line int
}

func member(synset, lemma string) string { return synset + "\x00" + lemma }

func (s *Source) note(id string, at position) {
	if s.lines == nil {
		s.lines = map[string]position{}
	}
	if _, known := s.lines[id]; !known && id != "" {
		s.lines[id] = at
	}
}

func (at position) of(f Finding) Finding {
	f.File, f.Line = at.file, &at.line
	return f
}

// located gives the findings their files and lines, where the source knows them.
func (c *checker) located(w *wordnet.Wordnet) ([]Finding, error) {
	lines := c.Source.lines
	findings := slices.DeleteFunc(c.findings, func(f Finding) bool { return c.Source.stubs[f.ID] })
	for i, f := range findings {
		ref, isSense, err := w.SenseByID(f.ID)
		if err != nil {
			return nil, err
		}
		at := lines[f.ID]
		if isSense { // a file need not spell a sense's key out
			synset := c.synsets[c.senses[ref].Synset].ID
			at = cmp.Or(at, lines[member(synset, f.Word)], lines[synset])
		}
		if at.line > 0 {
			findings[i] = at.of(f)
		}
	}
	return findings, nil
}

// Folder finds the lines of a WNDB folder or of CWN's export. It knows nothing of any other path.
func Folder(path string) (s Source, err error) {
	export, err := cwn.Find(path)
	if err != nil {
		return s, err
	}
	if export != nil {
		err = s.search(export, regexp.MustCompile(`"cwn_id"\s*:\s*"([^"]+)"`), "$1")
		return s, err
	}
	var files []string
	for _, dir := range []string{path, filepath.Join(path, "dict")} {
		for _, pos := range []string{"noun", "verb", "adj", "adv"} {
			if _, err := os.Stat(filepath.Join(dir, "data."+pos)); err == nil {
				files = append(files, filepath.Join(dir, "data."+pos))
			}
		}
	}
	err = s.search(files, regexp.MustCompile(`^(\d{8}) \d\d ([nvasr]) `), "$1-$2")
	return s, err
}

// search notes the line of each id, which the template makes of a match.
func (s *Source) search(files []string, pattern *regexp.Regexp, template string) error {
	for _, file := range files {
		content, err := input.All(text.File(file))
		if err != nil {
			return err
		}
		at := position{file: file}
		for line := range strings.Lines(content) {
			at.line++
			for _, match := range pattern.FindAllStringSubmatchIndex(line, -1) {
				s.note(string(pattern.ExpandString(nil, template, line, match)), at)
			}
		}
	}
	return nil
}
