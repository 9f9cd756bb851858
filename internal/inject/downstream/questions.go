package downstream

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"yuyi/internal/classify"
	"yuyi/internal/fault"
	"yuyi/internal/table/sheet"
	"yuyi/internal/text"
)

// Question has its right answers. With none, its context does not say, as in SQuAD 2.0.
type Question struct {
	ID, Title, Text, Context string
	Answers                  []string
	// At is where the context has the first answer. It is empty if it does not.
	At    text.Span
	place string
}

// Group is shared by the questions of one article, or else of one passage.
func (q Question) Group() string { return cmp.Or(q.Title, q.Context, q.Text) }

// SQuAD is a file in that format.
type SQuAD struct {
	Version any            `json:"version"`
	Data    []squadArticle `json:"data"`
}

type squadArticle struct {
	Title      string           `json:"title"`
	Paragraphs []squadParagraph `json:"paragraphs"`
}

type squadParagraph struct {
	Context   string          `json:"context"`
	Questions []squadQuestion `json:"qas"`
}

type squadQuestion struct {
	ID       any           `json:"id"`
	Question string        `json:"question"`
	Answers  []squadAnswer `json:"answers"`
}

type squadAnswer struct {
	Text  string   `json:"text"`
	Start *float64 `json:"answer_start"` // in code points; pandas writes 7.0
}

// Start is the code point at which the context has the answer.
func (q Question) Start() int { return len([]rune(q.Context[:q.At.Start])) }

// AsSQuAD makes an article of each question, which has one answer in its context.
func AsSQuAD(questions []Question) SQuAD {
	file := SQuAD{Version: "1.1"}
	for _, q := range questions {
		asked := squadQuestion{q.ID, q.Text, []squadAnswer{{q.Answers[0], new(float64(q.Start()))}}}
		file.Data = append(file.Data, squadArticle{q.Title, []squadParagraph{{q.Context, []squadQuestion{asked}}}})
	}
	return file
}

// ReadQuestions takes SQuAD's JSON, a table, JSONL, or a question a line. If answered is set, the file must give answers.
func ReadQuestions(ctx context.Context, source text.Source, answered bool) (questions []Question, err error) {
	if source.Ext() == ".json" {
		questions, err = readSQuAD(source)
	} else {
		questions, err = readQuestionTable(ctx, source, answered)
	}
	switch {
	case err != nil:
		return nil, err
	case answered && !slices.ContainsFunc(questions, func(q Question) bool { return q.Answers != nil }):
		return nil, fault.Invalidf("%s has no question with an answer; give SQuAD's JSON, or a table with the columns question, answer and context", source.Name)
	case len(questions) == 0:
		return nil, fault.Invalidf("%s has no questions; %s", source.Name, squadRemedy)
	}
	for i, q := range questions {
		if strings.TrimSpace(q.Text) == "" {
			return nil, fault.Invalidf("%s: the question is empty; write it, or delete it", q.place)
		}
		questions[i].ID = cmp.Or(q.ID, strconv.Itoa(i+1))
	}
	return questions, nil
}

const squadRemedy = `SQuAD's format is {"data": [{"paragraphs": [{"context", "qas": [{"id", "question", "answers": [{"text", "answer_start"}]}]}]}]}`

func readSQuAD(source text.Source) (questions []Question, _ error) {
	var file SQuAD
	if err := readJSON(source, &file, squadRemedy); err != nil {
		return nil, err
	}
	for _, article := range file.Data {
		for _, p := range article.Paragraphs {
			for _, asked := range p.Questions {
				q := Question{Title: article.Title, Text: asked.Question, Context: p.Context, place: fmt.Sprintf("%s: question %d", source.Name, len(questions)+1)}
				if number, ok := asked.ID.(float64); ok {
					asked.ID = strconv.FormatFloat(number, 'f', -1, 64)
				}
				q.ID, _ = asked.ID.(string)
				questions = append(questions, q.with(asked.Answers))
			}
		}
	}
	return questions, nil
}

// with finds the first answer where it is nearest to its stated start, since files are often a little off.
func (q Question) with(answers []squadAnswer) Question {
	answers = slices.DeleteFunc(answers, func(a squadAnswer) bool { return strings.TrimSpace(a.Text) == "" })
	for _, a := range answers {
		q.Answers = append(q.Answers, strings.TrimSpace(a.Text))
	}
	if q.Answers == nil {
		return q
	}
	stated, offsets := 0, text.OffsetsOf(q.Context)
	if start := answers[0].Start; start != nil {
		var within bool
		if stated, within = offsets.Byte(int(*start)); within && strings.HasPrefix(q.Context[stated:], q.Answers[0]) {
			q.At = text.Span{Start: stated, End: stated + len(q.Answers[0])} // perhaps a part of a word
			return q
		}
	}
	if spans := occurrences(q.Context, q.Answers[0]); spans != nil {
		distance := func(s text.Span) int { return max(s.Start-stated, stated-s.Start) }
		q.At = slices.MinFunc(spans, func(a, b text.Span) int { return distance(a) - distance(b) })
	}
	return q
}

func readQuestionTable(ctx context.Context, source text.Source, answered bool) (questions []Question, err error) {
	head, source, file, err := source.Peek(sheet.Head)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var t classify.Table
	if ext := source.Ext(); (ext == ".txt" || ext == "") && !sheet.Heads(head, "question") {
		t, err = classify.ReadLines(source, "question")
	} else {
		t, err = classify.Read(ctx, source, "question")
	}
	for i := 0; err == nil && i < len(t.Rows); i++ {
		row := t.Rows[i]
		q := Question{ID: cell(t, row, "id"), Title: cell(t, row, "title"), Text: cell(t, row, "question"), Context: cell(t, row, "context", "passage"), place: placeOf(source, row.Line)}
		answers, ok := parseAnswers(cell(t, row, "answer", "answers"))
		if start, err := strconv.ParseFloat(cell(t, row, "answer_start"), 64); err == nil && len(answers) > 0 {
			answers[0].Start = &start
		}
		if answered && !ok {
			return nil, source.Errorf(row.Line, `the question has no answer that can be read; in a column named answer, give a text, a list such as ["Paris", "in Paris"], or [] if the context has none`)
		}
		questions = append(questions, q.with(answers))
	}
	return questions, err
}

// parseAnswers takes a text, a list of texts or of SQuAD's answers, or the lists that Hugging Face's datasets write.
func parseAnswers(s string) (answers []squadAnswer, ok bool) {
	var lists struct {
		Text  []string  `json:"text"`
		Start []float64 `json:"answer_start"`
	}
	switch data := []byte(s); {
	case !strings.HasPrefix(s, "[") && !strings.HasPrefix(s, "{"):
		return []squadAnswer{{Text: s}}, s != ""
	case json.Unmarshal(data, &answers) == nil:
		return answers, true
	case json.Unmarshal(data, &lists.Text) != nil && (json.Unmarshal(data, &lists) != nil || lists.Text == nil):
		return nil, false
	}
	answers = make([]squadAnswer, len(lists.Text))
	for i := range answers {
		if answers[i].Text = lists.Text[i]; i < len(lists.Start) {
			answers[i].Start = &lists.Start[i]
		}
	}
	return answers, true
}
