package downstream

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"yuyi/internal/classify"
	"yuyi/internal/fault"
	"yuyi/internal/inject"
	"yuyi/internal/progress"
	"yuyi/internal/table/sheet"
	"yuyi/internal/text"
	"yuyi/internal/wordnet/input"
)

// Reader reads the instances of Relations or Types.
type Reader struct {
	Task        Task
	Text, Label string // a table's columns; Label may be "" for the usual names
	Labelled    bool   // each instance must have a label
}

// Read takes a table or JSONL; plain text, with SemEval-2010 task 8's layout or a marked text a line; and for Types, DocRED's JSON.
func (r Reader) Read(ctx context.Context, source text.Source) (instances []Instance, err error) {
	listed := r.Task == Types && listsMentions(source)
	head, source, file, err := source.Peek(sheet.Head)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	switch ext := source.Ext(); {
	case ext == ".json" && r.Task == Types:
		instances, err = readDocRED(source)
	case ext == ".json":
		err = fault.Invalidf("%s is JSON; give relations as a table, as JSONL, or in SemEval-2010 task 8's layout", source.Name)
	case (ext == ".txt" || ext == "") && !sheet.Heads(head, r.Text):
		instances, err = r.readLines(source)
	case listed:
		instances, err = r.readListed(ctx, source)
	default:
		instances, err = r.readTable(ctx, source)
	}
	if err != nil {
		return nil, err
	} else if len(instances) == 0 {
		return nil, fault.Invalidf("%s has no examples; write a text on each line, such as %s", source.Name, r.sample())
	}
	for i, in := range instances {
		if r.Labelled && in.Label == "" {
			return nil, fault.Invalidf("%s: the example has no label; give a table with the columns %s and %s, and fill in each row", in.place, r.Text, cmp.Or(r.Label, "label"))
		}
		instances[i].ID, instances[i].Group = cmp.Or(in.ID, strconv.Itoa(i+1)), cmp.Or(in.Group, in.Text)
	}
	return instances, nil
}

// sides has the tag of each mention, and then the columns that may name it.
func (r Reader) sides() [][]string {
	if r.Task == Types {
		return [][]string{{"e", "mention", "entity"}}
	}
	return [][]string{{"e1", "e1", "head", "subject"}, {"e2", "e2", "tail", "object"}}
}

func (r Reader) sample() string {
	if r.Task == Types {
		return `"<e>Ada</e> wrote it."`
	}
	return `"The <e1>fire</e1> made <e2>smoke</e2>."`
}

func placeOf(source text.Source, line int) string { return fmt.Sprint(source.Name, ":", line) }

var (
	tag      = regexp.MustCompile(`(?i)<(/?)(e[12]?)>`)
	numbered = regexp.MustCompile(`^(\d+)\s+"(.*)"$`)
)

// tagged takes the tags out of a text.
func (r Reader) tagged(s, place string) (Instance, error) {
	in, edges, done := Instance{place: place}, map[string]int{}, 0
	found := tag.FindAllStringSubmatchIndex(s, -1)
	for _, at := range found {
		in.Text, done = in.Text+s[done:at[0]], at[1]
		edges[strings.ToLower(s[at[2]:at[5]])] = len(in.Text)
	}
	in.Text += s[done:]
	for _, side := range r.sides() {
		start, opens := edges[side[0]]
		end := edges["/"+side[0]]
		if !opens || end <= start || len(found) != 2*len(r.sides()) || strings.TrimSpace(in.Text[start:end]) == "" {
			return in, fault.Invalidf("%s: the text does not mark each mention once; write it as %s", place, r.sample())
		}
		in.Mentions = append(in.Mentions, text.Span{Start: start, End: end})
	}
	return in, nil
}

// readLines takes a line with no tag, after a numbered one, as its label.
func (r Reader) readLines(source text.Source) (instances []Instance, _ error) {
	awaited := false
	for line, err := range source.Held().Lines() {
		if err != nil {
			return nil, err
		}
		s, id := strings.TrimSpace(line.Text), ""
		if parts := numbered.FindStringSubmatch(s); parts != nil {
			id, s = parts[1], parts[2]
		}
		switch {
		case s == "" || id == "" && strings.HasPrefix(s, "Comment:"):
		case id == "" && awaited && !tag.MatchString(s):
			instances[len(instances)-1].Label, awaited = s, false
		default:
			in, err := r.tagged(s, placeOf(source, line.Number))
			if err != nil {
				return nil, err
			}
			in.ID, awaited = id, id != ""
			instances = append(instances, in)
		}
	}
	return instances, nil
}

// cell is a row's value in the first of the named columns that the table has.
func cell(t classify.Table, row classify.Row, names ...string) string {
	for _, name := range names {
		if i := slices.IndexFunc(t.Columns, sameLabel(name)); i >= 0 && name != "" {
			return row.Cells[i]
		}
	}
	return ""
}

func (r Reader) readTable(ctx context.Context, source text.Source) (instances []Instance, _ error) {
	needed, labels := []string{r.Text}, []string{"label", map[Task]string{Relations: "relation", Types: "type"}[r.Task]}
	if r.Label != "" {
		needed, labels = append(needed, r.Label), []string{r.Label}
	}
	t, err := classify.Read(ctx, source, needed...)
	if err != nil {
		return nil, err
	}
	for _, row := range t.Rows {
		in := Instance{Text: cell(t, row, r.Text), place: placeOf(source, row.Line)}
		if tag.MatchString(in.Text) {
			in, err = r.tagged(in.Text, in.place)
		} else {
			for _, side := range r.sides() {
				span, failed := r.locate(in, cell(t, row, side[1:]...), side[1])
				in.Mentions, err = append(in.Mentions, span), cmp.Or(err, failed)
			}
		}
		if err != nil {
			return nil, err
		}
		in.ID, in.Label, in.Group = cell(t, row, "id"), cell(t, row, labels...), cell(t, row, "doc")
		instances = append(instances, in)
	}
	return instances, nil
}

// locate finds a name that the text has once as whole words.
func (r Reader) locate(in Instance, name, column string) (text.Span, error) {
	if name == "" {
		return text.Span{}, fault.Invalidf("%s: the row has no mention; mark the text as %s, or fill in a column named %s", in.place, r.sample(), column)
	}
	spans := occurrences(in.Text, name)
	if len(spans) != 1 {
		return text.Span{}, fault.Invalidf("%s: the text has %q %d times; mark the one that is meant, as in %s", in.place, name, len(spans), r.sample())
	}
	return spans[0], nil
}

// inWord reports whether an offset is inside a word.
func inWord(s string, at int) bool {
	last, _ := utf8.DecodeLastRuneInString(s[:at])
	next, _ := utf8.DecodeRuneInString(s[at:])
	return inject.InWord(last) && inject.InWord(next)
}

// occurrences are where a text has a name as whole words.
func occurrences(s, name string) (spans []text.Span) {
	for at := 0; name != ""; at++ {
		found := strings.Index(s[at:], name)
		if found < 0 {
			break
		}
		if at += found; !inWord(s, at) && !inWord(s, at+len(name)) {
			spans = append(spans, text.Span{Start: at, End: at + len(name)})
		}
	}
	return spans
}

// listsMentions tells JSONL whose first record has offsets. A table's cells are trimmed, which would move those.
func listsMentions(source text.Source) bool {
	if ext := source.Ext(); ext != ".jsonl" && ext != ".ndjson" {
		return false
	}
	for line, err := range source.Held().Records() { // an error comes again when the file is read
		return err == nil && strings.Contains(line.Text, `"mentions"`)
	}
	return false
}

// readListed makes an instance of each mention in records such as 'yuyi link' writes.
func (r Reader) readListed(ctx context.Context, source text.Source) (instances []Instance, _ error) {
	const shape = `a record must be {"text", "mentions": [{"start", "end", "type"}]}; offsets count the text's code points from 0, and the end is exclusive`
	type listed struct {
		Text     string
		Doc      json.RawMessage
		Mentions []struct {
			Start, End  float64
			Type, Label string
		}
	}
	told := false
	err := text.EachRecord(source.Held(), shape, func(line int, record listed) error {
		offsets := text.OffsetsOf(record.Text)
		for _, m := range record.Mentions {
			start, ok1 := offsets.Byte(int(m.Start))
			end, ok2 := offsets.Byte(int(m.End))
			if !ok1 || !ok2 || start >= end {
				return source.Errorf(line, shape)
			} else if name := record.Text[start:end]; !told && (name != strings.TrimSpace(name) || inWord(record.Text, start) || inWord(record.Text, end)) {
				told = true
				progress.Noticef(ctx, "%s: the mention %q is not whole words; check that offsets count code points from 0", placeOf(source, line), name)
			}
			instances = append(instances, Instance{Text: record.Text, Mentions: []text.Span{{Start: start, End: end}},
				Label: strings.TrimSpace(cmp.Or(m.Type, m.Label)), Group: string(record.Doc), place: placeOf(source, line)})
		}
		return nil
	})
	return instances, err
}

// readDocRED keeps each mention's own type, where a graph has one for all entities of a name.
func readDocRED(source text.Source) (instances []Instance, _ error) {
	var documents []struct {
		Title     string
		Sents     [][]string
		VertexSet [][]struct {
			Type     string
			Pos      [2]int
			Sentence int `json:"sent_id"`
		}
	}
	const remedy = "give a list of documents with sents and vertexSet, as DocRED has them"
	if err := readJSON(source, &documents, remedy); err != nil {
		return nil, err
	}
	for i, d := range documents {
		place, seen := fmt.Sprintf("%s: document %d (%s)", source.Name, i+1, d.Title), map[[3]int]bool{}
		for _, m := range slices.Concat(d.VertexSet...) {
			from, to := m.Pos[0], m.Pos[1]
			if m.Sentence < 0 || m.Sentence >= len(d.Sents) || from < 0 || from >= to || to > len(d.Sents[m.Sentence]) {
				return nil, fault.Invalidf("%s has a mention outside its sentences; %s", place, remedy)
			}
			if key, words := [3]int{m.Sentence, from, to}, d.Sents[m.Sentence]; !seen[key] {
				end := len(strings.Join(words[:to], " "))
				span := text.Span{Start: end - len(strings.Join(words[from:to], " ")), End: end}
				seen[key], instances = true, append(instances, Instance{Text: strings.Join(words, " "), Mentions: []text.Span{span}, Label: m.Type, Group: place, place: place})
			}
		}
	}
	return instances, nil
}

func readJSON(source text.Source, v any, remedy string) error {
	content, err := input.All(source)
	if err != nil {
		return err
	}
	return input.JSON(source, content, v, remedy)
}
