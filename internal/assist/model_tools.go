package assist

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"yuyi/internal/assist/question"
	"yuyi/internal/chat"
	"yuyi/internal/fault"
)

// shortTool is a kind of question, offered to a model. Small models fail with long lists of long schemas.
type shortTool struct {
	name, description string
	arguments         string // all are required strings
	kind              question.Kind
	needsCorpus       bool
}

func shortTools() []shortTool {
	return []shortTool{
		{"senses", "How many senses a word has, and their definitions", "word", question.Define, false},
		{"sense_in_sentence", "What a word means in a sentence", "word sentence", question.InSentence, false},
		{"related", "A word's opposites, synonyms, kinds, parts or other relations", "word relation", question.Related, false},
		{"is_a", "Whether a word is a kind of another", "word other", question.IsRelated, false},
		{"compare", "How two words differ, and how similar they are", "word other", question.Compare, false},
		{"examples", "Example sentences with a word", "word", question.Examples, false},
		{"word_for", "The word for a description", "text", question.WordFor, false},
		{"translate", "Translate a word", "word", question.Translate, false},
		{"commonest_sense", "A word's commonest sense", "word", question.SenseShares, false},
		{"count", "How often a word occurs in the corpus", "word", question.Count, true},
		{"collocates", "The words that occur near a word", "word", question.Collocates, true},
		{"trend", "A word's frequency over time", "word", question.Trend, true},
		{"similar_sentences", "Sentences that are like a text", "text", question.Like, true},
		{"corpus", "The corpus's size and commonest words", "", question.Size, true},
	}
}

const offeredRelations = "antonym synonym hypernym hyponym meronym holonym entail cause derivation all"

func (d *dialogue) offered() (tools []chat.Tool) {
	hasCorpus := d.finding(d.read).corpusIfAny() != ""
	for _, t := range shortTools() {
		if t.needsCorpus && !hasCorpus {
			continue
		}
		names, properties := strings.Fields(t.arguments), []string{}
		for _, name := range names {
			schema := `"type":"string"`
			if name == "relation" {
				schema = `"type":"string","enum":["` + strings.ReplaceAll(offeredRelations, " ", `","`) + `"]`
			}
			properties = append(properties, fmt.Sprintf(`%q:{%s}`, name, schema))
		}
		required, _ := json.Marshal(names)
		schema := fmt.Sprintf(`{"type":"object","properties":{%s},"required":%s}`, strings.Join(properties, ","), required)
		tools = append(tools, chat.Tool{Name: t.name, Description: t.description, Parameters: json.RawMessage(schema)})
	}
	return append(tools, d.Operations...)
}

// answerCalls gives each call its results, or tells the model what was wrong with it.
func (d *dialogue) answerCalls(calls []chat.Call) error {
	const mostBytes = 2000 // of one call's results, for a small context
	for i, call := range calls {
		d.step("call", call.Name+" "+call.Arguments, "")
		f := d.finding(question.Question{Corpus: d.read.Corpus, Where: d.read.Where})
		switch same := (chat.Call{Name: call.Name, Arguments: call.Arguments}); {
		case i >= mostCalls:
			f.err = fault.Invalidf("too many calls at once")
		case d.called[same]:
			f.err = fault.Invalidf("you have these results already; answer the question now")
		default:
			d.called[same] = true
			d.run(call, f)
		}
		var lines []string
		size := 0
		for _, c := range f.claims {
			if size += len(c.Statement); size > mostBytes && len(lines) > 0 {
				break
			}
			if c.status = f.status; c.citations == nil {
				lines = append(lines, c.Statement)
				continue
			}
			d.evidence = append(d.evidence, c)
			lines = append(lines, fmt.Sprintf("[%d] %s", len(d.evidence), c.Statement))
		}
		if f.err != nil && d.ctx.Err() != nil {
			return f.err
		} else if f.err != nil {
			lines = append(lines, "Error: "+f.err.Error())
		}
		content := cmp.Or(strings.Join(lines, "\n"), "Nothing was found.")
		d.step("result", content, "")
		d.messages = append(d.messages, chat.Message{Role: chat.ToolResult, CallID: call.ID, Content: content})
	}
	return nil
}

func (d *dialogue) run(call chat.Call, f *finding) {
	if slices.ContainsFunc(d.Operations, func(t chat.Tool) bool { return t.Name == call.Name }) {
		d.runOperation(call, f)
		return
	}
	i := slices.IndexFunc(shortTools(), func(t shortTool) bool { return t.name == call.Name })
	var given map[string]any
	if i < 0 {
		f.err = fault.Invalidf("there is no such tool")
		return
	} else if json.Unmarshal([]byte(cmp.Or(call.Arguments, "{}")), &given) != nil {
		f.err = fault.Invalidf("the arguments are not a JSON object")
		return
	}
	tool := shortTools()[i]
	for name := range strings.FieldsSeq(tool.arguments) {
		value, _ := given[name].(string)
		switch value = d.Lexicon.Traditional(flat(value)); {
		case name == "relation" && !slices.Contains(strings.Fields(offeredRelations), value):
			f.err = fault.Invalidf("relation must be one of: %s", offeredRelations)
		case name == "relation":
			f.Relation = value
		case !d.grounded(value):
			f.err = fault.Invalidf("%s must be copied from the question or from a result", name)
		case name == "word" || name == "other":
			f.Words = append(f.Words, value)
		default:
			f.Text = value
		}
	}
	if f.err != nil {
		return
	}
	f.Relation = cmp.Or(f.Relation, "hypernym")
	if lemmas, _ := d.Lexicon.Lemmas(cmp.Or(append(f.Words, "")...)); tool.kind == question.Define && lemmas != nil {
		f.countSenses(f.Words[0])
	}
	f.Kind = tool.kind
	if f.find(); tool.kind == question.Size {
		f.topWords()
	}
}

// grounded keeps a model from making a text of its own into evidence, by having a tool repeat it.
func (d *dialogue) grounded(value string) bool {
	value = strings.ToLower(strings.TrimRight(value, ".。"))
	has := func(s string) bool { return strings.Contains(strings.ToLower(flat(s)), value) }
	return value != "" && (slices.ContainsFunc(d.checker.Asked, has) || slices.ContainsFunc(d.evidence, func(c claim) bool { return has(c.Statement) }))
}

// runOperation states a result's own fields, and then each of its first rows.
func (d *dialogue) runOperation(call chat.Call, f *finding) {
	const mostRows = 20
	r := f.callJSON(strings.ReplaceAll(call.Name, "_", " "), []byte(call.Arguments), nil)
	// What the result only repeats from the call is the model's own, and no evidence.
	var arguments any
	var given result
	_ = json.Unmarshal([]byte(call.Arguments), &arguments) // the operation has refused what is not JSON
	given.gather(arguments)
	own := func(value any) bool {
		switch v := value.(type) {
		case string:
			return !d.grounded(v) && slices.ContainsFunc(given.texts, func(t string) bool { return strings.Contains(t, v) || !d.grounded(t) && strings.Contains(v, t) })
		case float64:
			return slices.Contains(given.numbers, v)
		}
		return false
	}
	rows, _ := r.value.([]any)
	if object, ok := r.value.(map[string]any); ok {
		plain := maps.Clone(object)
		maps.DeleteFunc(plain, func(name string, value any) bool {
			list, isList := value.([]any)
			if isList && len(list) > 0 && len(list) > len(rows) {
				if _, ok := list[0].(map[string]any); ok {
					rows = list
				}
			}
			return isList || own(value) && name != "total" || name == "digest" || name == "version"
		})
		f.state(f.spell(plain, 0), r.asJSON().cite())
	}
	for _, row := range rows[:min(len(rows), mostRows)] {
		cited := r.asJSON().cite()
		if object, ok := row.(map[string]any); ok {
			cited.Citation = citationOf(object, cited.Citation)
			if call.Name == "tag" || call.Name == "corpus_freq" {
				row = without(object, own)
			}
		}
		f.state(f.spell(row, 0), cited)
	}
}

// without drops the strings that unwanted picks, at any depth.
func without(value any, unwanted func(any) bool) any {
	switch v := value.(type) {
	case map[string]any:
		kept := map[string]any{}
		for name, member := range v {
			kept[name] = without(member, unwanted)
		}
		return kept
	case []any:
		kept := make([]any, len(v))
		for i, item := range v {
			kept[i] = without(item, unwanted)
		}
		return kept
	case string:
		if unwanted(v) {
			return nil
		}
	}
	return value
}

// citationOf adds the sense or the passage that a row is.
func citationOf(row map[string]any, c Citation) Citation {
	get := func(name string) string { s, _ := row[name].(string); return s }
	if get("definition") != "" {
		c.Sense, c.Wordnet, c.Definition = cmp.Or(get("sense"), get("id")), get("wordnet"), get("definition")
	} else if start, ok := row["start"].(float64); ok && get("doc") != "" {
		line, _ := concordanceLine(row)
		c.Quote, c.Doc, c.Start = cmp.Or(line, get("text")), get("doc"), new(int(start))
	}
	return c
}

// spell writes a value briefly, with its texts as quotations.
func (f *finding) spell(value any, depth int) string {
	const mostItems, deepest = 12, 3
	var parts []string
	switch v := value.(type) {
	case string:
		if v != "" {
			return f.quote(v)
		}
	case float64:
		return strings.TrimSuffix(fmt.Sprintf("%.3f", v), ".000")
	case []any:
		for _, item := range v[:min(len(v), mostItems)] {
			parts = append(parts, f.spell(item, depth))
		}
	case map[string]any:
		if line, ok := concordanceLine(v); ok {
			return f.quote(line)
		}
		for _, name := range slices.Sorted(maps.Keys(v)) {
			if s := f.spell(v[name], depth+1); s != "" && depth < deepest {
				parts = append(parts, name+": "+s)
			}
		}
		if depth > 0 && parts != nil {
			return "(" + strings.Join(parts, ", ") + ")"
		}
	}
	return strings.Join(parts, ", ")
}
