// Package cwn imports the Chinese Wordnet from its web export: files
// cwn_web_data_N.json, each of which maps words to their senses.
package cwn

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
	"yuyi/internal/wordnet/input"
)

// Terms is shown to whoever adds the Chinese Wordnet.
const Terms = "The Chinese Wordnet is the work of Academia Sinica and of the LOPE lab at National Taiwan University. " +
	"It is free for academic use. It may not be used commercially, nor reproduced without their permission."

// Info describes the Chinese Wordnet.
func Info() wordnet.Info {
	return wordnet.Info{ID: "cwn", Lang: text.Chinese, Title: "Chinese Wordnet 2.0", Version: "2.0", Licence: Terms}
}

// Files is how many files the published export has.
const Files = 50

const remedy = "the export is cut short or altered, so copy or download it again"

// FileName is the name of the export's i'th file, from 0.
func FileName(i int) string { return fmt.Sprintf("cwn_web_data_%d.json", i) }

// Export is the paths of an export's files, in order.
type Export []string

// Find locates the export in a folder or in its cwn_web/. It returns nil if
// there is none.
func Find(path string) (Export, error) {
	for _, dir := range []string{path, filepath.Join(path, "cwn_web")} {
		entries, _ := os.ReadDir(dir) // what cannot be listed holds no export
		var export Export
		for _, e := range entries {
			if fileName.MatchString(e.Name()) {
				export = append(export, filepath.Join(dir, FileName(len(export))))
			}
		}
		for _, file := range export {
			if _, err := os.Stat(file); err != nil {
				return nil, fault.Invalidf("%s lacks %s; %s", dir, filepath.Base(file), remedy)
			}
		}
		if export != nil {
			return export, nil
		}
	}
	return nil, nil
}

var fileName = regexp.MustCompile(`^cwn_web_data_\d+\.json$`)

type record struct {
	Lemma      string                 `json:"lemma"`
	Zhuyin     string                 `json:"zhuyin"`
	ID         string                 `json:"cwn_id"`
	Definition string                 `json:"definition"`
	POS        string                 `json:"pos"`
	Examples   []string               `json:"examples"`
	Relations  map[string][][2]string `json:"relations"` // by type: lemma and id
}

// Import reads the export. It has no synsets, so they are inferred from its
// synonym links. Each sense keeps its own definition, examples and relations.
func (e Export) Import(ctx context.Context) (*wordnet.Lexicon, error) {
	if len(e) < Files {
		progress.Noticef(ctx, "%s holds %d of the export's %d files, so it is only a part of the Chinese Wordnet", filepath.Dir(e[0]), len(e), Files)
	}
	var records []record
	refs := map[string]wordnet.SenseRef{}
	for _, path := range e {
		more, err := read(text.File(path))
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for _, r := range more {
			if _, twice := refs[r.ID]; twice {
				return nil, fault.Invalidf("%s: the id %s of %s is used twice; %s", path, r.ID, r.Lemma, remedy)
			}
			refs[r.ID], records = wordnet.SenseRef(len(records)), append(records, r)
		}
	}
	lex := &wordnet.Lexicon{Info: Info()}
	for _, r := range records {
		sense := wordnet.Sense{ID: r.ID, Lemma: r.Lemma, Zhuyin: strings.Join(strings.Fields(r.Zhuyin), " "), Relations: relations(r, refs)}
		sense.Tags, sense.POS = Tags(r.POS)
		lex.Add(sense, Unwrap(r.Definition), Examples(r.Lemma, r.Examples)...)
	}
	inferSynsets(ctx, lex)
	return lex, nil
}

var reading = regexp.MustCompile(`(.)\s*\([\p{Bopomofo}ˊˇˋ˙\s]+\)$`)

// Headword takes off the reading that a lemma may carry, to tell it from a homograph.
func Headword(lemma string) string { return reading.ReplaceAllString(strings.TrimSpace(lemma), "$1") }

func read(source text.Source) (records []record, err error) {
	content, err := input.All(source)
	if err != nil {
		return nil, err
	}
	var words map[string][]record
	if err := input.JSON(source, content, &words, remedy); err != nil {
		return nil, err
	}
	for _, word := range slices.Sorted(maps.Keys(words)) {
		for _, r := range words[word] {
			r.Lemma = Headword(cmp.Or(r.Lemma, word))
			if r.ID == "" || r.Lemma == "" {
				return nil, fault.Invalidf("%s: a sense of %q lacks its cwn_id or its lemma; %s", source.Name, word, remedy)
			}
			records = append(records, r)
		}
	}
	if len(records) == 0 {
		return nil, source.Errorf(1, "it holds no sense; %s", remedy)
	}
	return records, nil
}

// Tags reads a list of CKIP tags, whose order means nothing. Of several classes
// the sense takes the first in the order noun, verb, adjective, adverb. "nom"
// marks a verb that is also used as a noun, so it decides only when alone.
func Tags(list string) (tags []string, pos wordnet.POS) {
	pos = wordnet.Other
	for tag := range strings.SplitSeq(list, ",") {
		switch tag = strings.TrimSpace(tag); {
		case strings.EqualFold(tag, "nom"):
			tags = append(tags, "nom")
		case tag != "":
			tags, pos = append(tags, tag), min(pos, wordnet.POSOf(tag))
		}
	}
	slices.Sort(tags)
	if tags = slices.Compact(tags); len(tags) == 1 {
		pos = wordnet.POSOf(tags[0])
	}
	return tags, pos
}

// RelationType gives one of CWN's relations WN-LMF's name, where it has one.
func RelationType(kind string) string {
	switch kind {
	case "nearsynonym":
		return "similar"
	case "instance_of":
		return "instance_hypernym"
	case "has_instance":
		return "instance_hyponym"
	}
	return kind
}

func relations(r record, refs map[string]wordnet.SenseRef) (relations []wordnet.Relation) {
	for _, kind := range slices.Sorted(maps.Keys(r.Relations)) {
		name := RelationType(kind)
		for _, target := range r.Relations[kind] {
			relation := wordnet.Relation{Type: name, Lemma: target[0], ID: target[1]}
			if ref, ok := refs[target[1]]; ok {
				relation = wordnet.Relation{Type: name, To: wordnet.ToSense, Ref: uint32(ref)}
			}
			relations = append(relations, relation)
		}
	}
	return relations
}
