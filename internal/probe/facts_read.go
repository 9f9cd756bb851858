package probe

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/table/sheet"
	"yuyi/internal/text"
	"yuyi/internal/wordnet/input"
)

// Fact is a subject, and the objects that are right answers for it.
type Fact struct {
	Subject string
	Objects []string
	Cloze   string // its own sentence, which serves if its relation has no template
	skipped string // why it is not asked
}

// Relation is facts of one kind, and the templates that ask for them.
type Relation struct {
	Name, Label string
	Templates   []Template
	Facts       []Fact
}

// Set is the facts of one probe.
type Set struct {
	Name       string
	Relations  []Relation
	Vocabulary []string // the answers that a model chooses among; nil for its own
	Pooled     bool     // its score is by custom the mean over facts, not over relations
	NoEcho     bool     // a fact's subject is no candidate for its object
}

// Sample keeps a random n facts of each relation, or with 0 all.
func (s *Set) Sample(n int, seed uint64) {
	for i := range s.Relations {
		s.Relations[i].Facts = sample(s.Relations[i].Facts, n, seed)
	}
}

// Keep leaves only the named relations, or with none all. A string may hold several, with commas between them.
func (s *Set) Keep(names []string) error {
	var all []string
	for _, r := range s.Relations {
		all = append(all, r.Name)
	}
	wanted := map[string]bool{}
	for _, name := range strings.FieldsFunc(strings.Join(names, ","), func(r rune) bool { return r == ',' }) {
		at := slices.IndexFunc(all, func(own string) bool { return strings.EqualFold(own, strings.TrimSpace(name)) })
		if at < 0 {
			return fault.Errorf(fault.NotFound, "%s has no relation %q; it has %s", s.Name, name, strings.Join(all, ", "))
		}
		wanted[all[at]] = true
	}
	s.Relations = slices.DeleteFunc(s.Relations, func(r Relation) bool { return len(wanted) > 0 && !wanted[r.Name] })
	return nil
}

// Use gives each relation its n heaviest of the templates, if they have any for it. It returns the names of the others.
func (s *Set) Use(templates []Template, n int) (without []string) {
	for i, r := range s.Relations {
		if own := templatesOf(templates, r.Name); own != nil {
			s.Relations[i].Templates = heaviest(own, n)
		} else {
			without = append(without, r.Name)
		}
	}
	return without
}

// LAMASets are LAMA's sets, the default first.
func LAMASets() []string { return []string{"trex", "google-re", "squad", "conceptnet"} }

// lamaSet tells by its folder which set a file's facts are of, and of which relation.
func lamaSet(s text.Source) (set, relation string) {
	folder := filepath.Dir(s.Name)
	if s.Ext() != ".jsonl" {
		return "", ""
	}
	if filepath.Base(filepath.Dir(folder)) == "ConceptNet-pairs" && stem(s) == "test" {
		return "conceptnet", filepath.Base(folder)
	}
	switch strings.ToLower(filepath.Base(folder)) {
	case "trex", "trex-pairs":
		return "trex", stem(s)
	case "google_re":
		return "google-re", strings.TrimSuffix(stem(s), "_test")
	case "squad":
		return "squad", "squad"
	case "conceptnet":
		return "conceptnet", ""
	}
	return "", ""
}

// ReadSet reads one of LAMA's sets from the files of its folder, by default
// the first that is there. Files that are not laid out so are a user's own facts.
func ReadSet(ctx context.Context, sources []text.Source, name string) (*Set, error) {
	present := func(set string) bool {
		return slices.ContainsFunc(sources, func(s text.Source) bool { of, _ := lamaSet(s); return of == set })
	}
	if !slices.ContainsFunc(LAMASets(), present) || name != "" && !present(name) {
		var err error
		if sources, err = unpacked(sources, ".jsonl", ".txt"); err != nil {
			return nil, err
		}
	}
	if at := slices.IndexFunc(LAMASets(), present); name == "" && at >= 0 {
		name = LAMASets()[at]
	}
	if name != "" && !present(name) {
		return nil, fault.Errorf(fault.NotFound, "the input holds no facts of %s; name LAMA's folder, which has TREx, Google_RE, Squad and ConceptNet in it", name)
	}
	set := &Set{Name: cmp.Or(name, "own")}
	var templates []Template
	read := map[string]bool{} // a relation is read once, though the folder holds two editions of it
	for _, s := range sources {
		of, relation := lamaSet(s)
		var more []Template
		var err error
		switch {
		case stem(s) == "common_vocab_cased":
			set.Vocabulary, err = ReadVocabulary(s)
		case stem(s) == "relations" && (name == "trex" || name == "" && len(sources) > 1),
			filepath.Base(filepath.Dir(s.Name)) == "ConceptNet-prompts" && name == "conceptnet":
			more, err = ReadTemplates(ctx, []text.Source{s})
		case name == "" && (s.Ext() != ".txt" || len(sources) == 1):
			err = set.add(ctx, s, "")
		case name != "" && of == name && !read[relation]:
			read[relation] = true
			err = set.add(ctx, s, relation)
		}
		if templates = append(templates, more...); err != nil {
			return nil, err
		}
	}
	if len(set.Relations) == 0 {
		return nil, fault.Invalidf("there are no facts in the input; name LAMA's folder, or a table with the columns subject, object and template")
	}
	set.Pooled = name == "conceptnet"
	set.settle(append(templates, googleTemplates(name)...))
	return set, nil
}

// googleTemplates are in LAMA's scripts, and not among its data.
func googleTemplates(set string) []Template {
	if set != "google-re" {
		return nil
	}
	return []Template{
		{Relation: "place_of_birth", Text: "[X] was born in [Y] ."},
		{Relation: "date_of_birth", Text: "[X] (born [Y])."},
		{Relation: "place_of_death", Text: "[X] died in [Y] ."},
	}
}

// settle gives each relation its first template, and marks the facts that would be asked twice.
func (s *Set) settle(templates []Template) {
	for i := range s.Relations {
		r := &s.Relations[i]
		if own := templatesOf(templates, r.Name); own != nil {
			r.Label, r.Templates = own[0].label, []Template{{Relation: r.Name, Text: own[0].Text, Weight: 1, Origin: "manual"}}
		}
		if shared := r.sharedCloze(); r.Templates == nil && shared != "" {
			r.Templates = []Template{{Relation: r.Name, Text: shared, Weight: 1, Origin: "manual"}}
		}
		seen := map[[3]string]bool{}
		for j, f := range r.Facts {
			key := [3]string{f.Subject, f.Objects[0], f.Cloze}
			if r.Templates != nil {
				key[2] = ""
			} else if !strings.Contains(f.Cloze, subjectSlot) && f.Cloze != "" {
				continue // LAMA keeps the repeats among sentences
			}
			if seen[key] {
				r.Facts[j].skipped = cmp.Or(f.skipped, skipRepeat)
			}
			seen[key] = seen[key] || f.skipped == ""
		}
	}
}

// sharedCloze is the template of a table that gives one for the relation, in some rows or in all.
func (r Relation) sharedCloze() (shared string) {
	for _, f := range r.Facts {
		if f.Cloze != "" && (!strings.Contains(f.Cloze, subjectSlot) || shared != "" && f.Cloze != shared) {
			return ""
		}
		shared = cmp.Or(shared, f.Cloze)
	}
	return shared
}

// add reads a file of facts. Without a relation, its rows name theirs, or else the file does.
func (s *Set) add(ctx context.Context, source text.Source, relation string) error {
	rows, err := records(ctx, source,
		input.Column{Headings: []string{"subject", "sub_label", "sub", "主語", "主詞"}, Optional: true},
		input.Column{Headings: []string{"object", "obj_label", "obj", "answer", "賓語", "受詞", "答案"}},
		input.Column{Headings: []string{"relation", "predicate_id", "pred", "關係"}, Optional: true},
		input.Column{Headings: []string{"template", "masked_sentences", "sentence", "prompt", "模板", "句子"}, Optional: true},
		input.Column{Headings: []string{"judgments"}, Optional: true})
	if err != nil {
		return fmt.Errorf("%w (facts have the columns subject, object, relation and template)", err)
	}
	input.NoticeAlike(ctx, source, rows, 2)
	places := map[string]int{}
	for i, r := range s.Relations {
		places[r.Name] = i
	}
	for _, row := range rows {
		c := row.Cells
		f := Fact{Subject: c[0], Objects: []string{c[1]}}
		cloze, ok := slotted(c[3])
		switch {
		case c[1] == "":
			return source.Errorf(row.Line, "the fact has no object; give one, or delete the row")
		case c[0] == "" && (c[3] == "" || strings.Contains(cloze, subjectSlot)):
			return source.Errorf(row.Line, "the fact has no subject; give one, or a whole sentence with [MASK] in a column headed sentence")
		case ok:
			f.Cloze = cloze
		case c[3] != "" && s.Name == "own":
			return source.Errorf(row.Line, "%q has not one place for the object; mark it [Y] or [MASK]", c[3])
		}
		if denied(c[4]) {
			f.skipped = skipDenied
		}
		if s.Name == "squad" { // whose subject is always "Squad"
			f.Subject = ""
		}
		name := cmp.Or(relation, c[2], stem(source))
		if _, known := places[name]; !known {
			places[name], s.Relations = len(s.Relations), append(s.Relations, Relation{Name: name})
		}
		s.Relations[places[name]].Facts = append(s.Relations[places[name]].Facts, f)
	}
	return nil
}

// denied reports whether most of Google-RE's raters did not confirm a fact.
func denied(judgments string) bool {
	var raters []struct {
		Judgment string `json:"judgment"`
	}
	_ = json.Unmarshal([]byte(judgments), &raters) // other sets have none
	balance := 0
	for _, r := range raters {
		if balance--; r.Judgment == "yes" {
			balance += 2
		}
	}
	return balance < 0
}

// ReadVocabulary reads words, one a line, or a table's first column.
func ReadVocabulary(s text.Source) (words []string, err error) {
	for row, err := range sheet.List(s) {
		if err != nil {
			return nil, err
		} else if row.Cells[0] != "" {
			words = append(words, row.Cells[0])
		}
	}
	if words == nil {
		return nil, fault.Invalidf("%s holds no words; give one a line", s.Name)
	}
	return words, nil
}
