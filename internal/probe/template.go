package probe

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/lm"
	"yuyi/internal/table/sheet"
	"yuyi/internal/text"
	"yuyi/internal/wordnet/input"
)

// The places of the subject and the object in a template.
const (
	subjectSlot = "[X]"
	objectSlot  = "[Y]"
)

// Template is a sentence that states a relation, such as "[X] was born in [Y] ."
type Template struct {
	Relation string  `json:"relation"`
	Text     string  `json:"template"`
	Weight   float64 `json:"weight" doc:"of its log-probabilities, among the relation's templates"`
	Origin   string  `json:"origin" doc:"manual, given, mined or paraphrased"`
	label    string  // the relation in words
}

// gapIn puts a subject in a template, and leaves the object out.
func gapIn(template, subject string) lm.Gap {
	before, after, _ := strings.Cut(template, objectSlot)
	return lm.Gap{Before: strings.ReplaceAll(before, subjectSlot, subject), After: strings.ReplaceAll(after, subjectSlot, subject)}
}

// objectFirst reports whether a causal model would have to name the object before it has read the subject.
func objectFirst(template string) bool {
	return strings.Index(template, objectSlot) < strings.Index(template, subjectSlot)
}

// slotted spells a text's slots as templates do. It fails unless the object has one place.
func slotted(s string) (string, bool) {
	s = strings.NewReplacer("[x]", subjectSlot, "[y]", objectSlot, "[MASK]", objectSlot, "<mask>", objectSlot).Replace(s)
	if s != "" && !strings.Contains(s, objectSlot) { // a gap as lm fill takes it
		s = strings.Join(lm.ParseTemplate(s), objectSlot)
	}
	return s, strings.Count(s, objectSlot) == 1
}

// ReadTemplates reads tables or JSONL of templates, or plain lists. A file
// that names no relation is of the one that it is named after, as LPAQA's are.
func ReadTemplates(ctx context.Context, sources []text.Source) (templates []Template, err error) {
	if sources, err = unpacked(sources, ".jsonl", ".txt"); err != nil {
		return nil, err
	}
	for _, s := range sources {
		rows, err := templateRows(ctx, s)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			c := row.Cells
			template, ok := slotted(c[0])
			if !ok || !strings.Contains(template, subjectSlot) {
				return nil, s.Errorf(row.Line, "%q is no template; write [X] for the subject and one [Y] for the object", c[0])
			}
			if (c[2] == "") != (rows[0].Cells[2] == "") {
				return nil, s.Errorf(row.Line, "only some of the templates have a weight; give one in every row, or in none")
			}
			weight, err := strconv.ParseFloat(cmp.Or(c[2], "1"), 64)
			if err != nil || !(weight >= 0) || math.IsInf(weight, 0) {
				return nil, s.Errorf(row.Line, "the weight is %q; give a number that is not negative, such as 0.25", c[2])
			}
			templates = append(templates, Template{cmp.Or(c[1], stem(s)), template, weight, "given", c[3]})
		}
	}
	if templates == nil && len(sources) > 0 {
		return nil, fault.Invalidf("%s holds no template; give rows with the columns relation and template", sources[0].Name)
	}
	return templates, nil
}

func templateRows(ctx context.Context, s text.Source) (rows []input.Row, err error) {
	head, s, file, err := s.Peek(sheet.Head)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if s.Ext() != ".txt" || sheet.Heads(head, "template", "prompt") {
		return records(ctx, s,
			input.Column{Headings: []string{"template", "prompt"}},
			input.Column{Headings: []string{"relation"}, Optional: true},
			input.Column{Headings: []string{"weight"}, Optional: true, Number: true},
			input.Column{Headings: []string{"label"}, Optional: true})
	}
	for line, err := range s.Held().Lines() {
		if err != nil {
			return nil, err
		}
		if template := strings.TrimSpace(line.Text); template != "" {
			rows = append(rows, input.Row{Line: line.Number, Cells: []string{template, "", "", ""}})
		}
	}
	return rows, nil
}

// templatesOf picks a relation's templates. One that comes twice has the sum of its weights.
func templatesOf(all []Template, relation string) (own []Template) {
	for _, t := range all {
		if t.Relation != relation {
			continue
		}
		if at := slices.IndexFunc(own, func(u Template) bool { return u.Text == t.Text }); at >= 0 {
			own[at].Weight += t.Weight
		} else {
			own = append(own, t)
		}
	}
	return own
}

func weightsOf(templates []Template) (weights []float64) {
	for _, t := range templates {
		weights = append(weights, t.Weight)
	}
	return weights
}

// heaviest keeps the n templates of greatest weight, or with 0 all. The first of equals wins.
func heaviest(templates []Template, n int) []Template {
	templates = slices.Clone(templates)
	slices.SortStableFunc(templates, func(a, b Template) int { return cmp.Compare(b.Weight, a.Weight) })
	return templates[:min(cmp.Or(n, len(templates)), len(templates))]
}
