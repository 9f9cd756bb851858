package prompt

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"yuyi/internal/chat"
	"yuyi/internal/fault"
)

// Brief is what a model is shown to draft a sense from.
type Brief struct {
	Word, Lang string
	Class      string // "" lets the model choose
	Uses       []string
	// Entries are similar ones of other words, and Senses the word's own.
	Entries, Senses []string
}

// Entry is what a model wrote.
type Entry struct {
	POS, Definition string
	Genus           string // a more general word
	Examples        []string
}

// Relation is to one of the entries that the model was offered.
type Relation struct {
	Type  string
	Entry int // from 0
}

// MaxLength bounds a definition or an example, in characters, since a small model may never end one.
const MaxLength = 200

// Draft asks for an entry.
func (a *Asker) Draft(ctx context.Context, b Brief) (e Entry, err error) {
	classes := []string{"noun", "verb", "adjective", "adverb"}
	if b.Class != "" {
		classes = []string{b.Class}
	}
	listed, _ := json.Marshal(classes)
	schema := fmt.Appendf(nil, `{"type":"object","properties":{"pos":{"type":"string","enum":%[1]s},"definition":{"type":"string","minLength":2,"maxLength":%[2]d},`+
		`"genus":{"type":"string","maxLength":30},"examples":{"type":"array","minItems":2,"maxItems":2,"items":{"type":"string","minLength":6,"maxLength":%[2]d}}},`+
		`"required":["pos","definition","genus","examples"],"additionalProperties":false}`, listed, MaxLength)
	bulleted := func(lines []string) string { return "- " + cmp.Or(strings.Join(lines, "\n- "), "(none)") }
	values := map[string]string{"word": b.Word, "text": Numbered(b.Uses), "entries": bulleted(b.Entries), "senses": bulleted(b.Senses)}
	if err = a.object(ctx, "draft", b.Lang, values, schema, &e); err != nil {
		return e, err
	}
	if e.POS = cmp.Or(b.Class, strings.ToLower(e.POS)); !slices.Contains(classes, e.POS) || strings.TrimSpace(e.Definition) == "" {
		return e, fault.Errorf(fault.Failed, "%s wrote no definition, or no known part of speech; give --pos, or try another model", a.Model.Info())
	}
	if strings.EqualFold(e.Genus, e.POS) { // as small models say of anything
		e.Genus = ""
	}
	return e, nil
}

// Relate asks how a new sense stands to some entries. Each entry gets at most one relation.
func (a *Asker) Relate(ctx context.Context, b Brief, definition string, entries []string) (relations []Relation, err error) {
	if len(entries) == 0 {
		return nil, nil
	}
	number := fmt.Sprintf(`{"type":"integer","minimum":0,"maximum":%d}`, len(entries))
	schema := fmt.Appendf(nil, `{"type":"object","properties":{"hypernym":%s,"similar":%[1]s,"antonym":%[1]s},"required":["hypernym","similar","antonym"],"additionalProperties":false}`, number)
	var chosen struct{ Hypernym, Similar, Antonym int }
	err = a.object(ctx, "relate", b.Lang, map[string]string{"word": b.Word, "definition": definition, "options": Numbered(entries)}, schema, &chosen)
	for _, r := range []Relation{{"hypernym", chosen.Hypernym - 1}, {"similar", chosen.Similar - 1}, {"antonym", chosen.Antonym - 1}} {
		if 0 <= r.Entry && r.Entry < len(entries) && !slices.ContainsFunc(relations, func(other Relation) bool { return other.Entry == r.Entry }) {
			relations = append(relations, r)
		}
	}
	return relations, err
}

// object asks for a JSON object. A server that ignores the schema may put prose around it.
func (a *Asker) object(ctx context.Context, section, lang string, values map[string]string, schema json.RawMessage, into any) error {
	question, err := a.Templates.Fill(section, lang, values)
	if err != nil {
		return err
	}
	reply, err := a.Model.Reply(ctx, chat.Request{
		Messages: []chat.Message{{Role: chat.User, Content: question}}, Schema: schema, MaxTokens: a.AnswerTokens, Temperature: a.Temperature, Seed: a.Seed,
	})
	if err != nil {
		return err
	}
	if reply.Finish == chat.CutOff {
		return fault.Errorf(fault.Failed, "the reply of %s was cut off at %d tokens; raise --answer-tokens", a.Model.Info(), a.AnswerTokens)
	}
	_, object, _ := strings.Cut(reading().thought.ReplaceAllString(reply.Content, ""), "{")
	if json.NewDecoder(strings.NewReader("{"+object)).Decode(into) != nil {
		return fault.Errorf(fault.Failed, "%s did not write the JSON object that was asked for, but %.120q; try --temperature 0.7, or another model", a.Model.Info(), reply.Content)
	}
	return nil
}
