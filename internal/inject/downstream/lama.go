package downstream

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/probe"
	"yuyi/internal/progress"
	"yuyi/internal/text"
)

// fact is a record of LAMA's T-REx or Google-RE.
type fact struct {
	Subject   string `json:"sub_label"`
	Object    string `json:"obj_label"`
	Wikidata  string `json:"predicate_id"`
	Freebase  string `json:"pred"`
	Judgments []struct{ Judgment string }
	Evidences []struct {
		Snippet string
		Masked  string `json:"masked_sentence"`
		Object  string `json:"obj_surface"`
	}
}

// IsTest depends on the subject alone, so that nothing is learnt about one that is tested. A fifth are.
func IsTest(subject string) bool { return sha256.Sum256([]byte(strings.ToLower(subject)))[0] < 51 }

// QuestionsOfLAMA asks for the object of each fact that has evidence, which becomes the context. The title is
// the subject. The wordings are those of relations.jsonl among the files, or else of templates.
func QuestionsOfLAMA(ctx context.Context, files []text.Source, templates []probe.Template) (questions []Question, _ error) {
	isTemplates := func(s text.Source) bool { return strings.HasPrefix(filepath.Base(s.Name), "relations.jsonl") }
	wordings := map[string]string{
		"place_of_birth": "Where was [X] born?", "date_of_birth": "In what year was [X] born?", "place_of_death": "Where did [X] die?",
	}
	own, err := probe.ReadTemplates(ctx, slices.DeleteFunc(slices.Clone(files), func(s text.Source) bool { return !isTemplates(s) }))
	if err != nil {
		return nil, err
	}
	for _, t := range slices.Backward(slices.Concat(templates, own)) {
		wordings[t.Relation] = asking(t.Text)
	}
	skipped, asked := map[string]int{}, map[string]bool{}
	for _, file := range slices.DeleteFunc(slices.Clone(files), isTemplates) {
		const remedy = `write a fact of LAMA's on each line, with "sub_label", "obj_label", "predicate_id" and "evidences"`
		err := text.EachRecord(file.Held(), remedy, func(_ int, f fact) error {
			if f.Evidences == nil { // as in LAMA's other sets and files
				return nil
			}
			relation := cmp.Or(f.Wikidata, path.Base(f.Freebase))
			q, why := f.question(wordings[relation])
			if why == "" && asked[q.Text] {
				why = "repeat a question"
			}
			if why != "" {
				skipped[why]++
				return nil
			}
			q.ID, asked[q.Text] = fmt.Sprint(relation, "-", len(questions)+1), true
			questions = append(questions, q)
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	for _, why := range slices.Sorted(maps.Keys(skipped)) {
		progress.Noticef(ctx, "%d facts %s, and are left out", skipped[why], why)
	}
	if questions == nil {
		return nil, fault.Invalidf("no fact gives a question; name LAMA's unpacked folder, whose TREx and Google_RE have the field \"evidences\"")
	}
	return questions, nil
}

// asking puts "what" in the object's place.
func asking(template string) string {
	what := "what"
	if template = strings.TrimRight(template, " .?"); strings.HasPrefix(template, "[Y]") {
		what = "What"
	}
	return strings.Replace(template, "[Y]", what, 1) + "?"
}

// question takes the first evidence that names the subject in full, or else the first, of those that have the object.
func (f fact) question(wording string) (q Question, whyNot string) {
	yes := 0
	for _, j := range f.Judgments {
		if j.Judgment == "yes" {
			yes++
		}
	}
	if wording == "" {
		return q, "have no template in relations.jsonl or --templates"
	} else if 2*yes < len(f.Judgments) {
		return q, "were not confirmed by most of their raters"
	}
	q = Question{Title: f.Subject, Text: strings.ReplaceAll(wording, "[X]", f.Subject), Answers: []string{f.Object}}
	for _, e := range f.Evidences {
		evidence, spans := e.Snippet, occurrences(e.Snippet, f.Object)
		if before, _, masked := strings.Cut(e.Masked, "[MASK]"); masked && e.Object == f.Object {
			evidence, spans = strings.ReplaceAll(e.Masked, "[MASK]", f.Object), []text.Span{{Start: len(before), End: len(before) + len(f.Object)}}
		}
		if spans != nil && (q.Context == "" || !strings.Contains(q.Context, f.Subject) && strings.Contains(evidence, f.Subject)) {
			q.Context, q.At = evidence, spans[0]
		}
	}
	if q.Context == "" || f.Subject == "" || f.Object == "" {
		return q, "have no evidence that spells out the object"
	}
	return q, ""
}
