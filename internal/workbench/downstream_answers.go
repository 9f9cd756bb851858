package workbench

import (
	"context"
	"slices"

	"yuyi/internal/chat"
	"yuyi/internal/fault"
	"yuyi/internal/inject/downstream"
	"yuyi/internal/metric"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/transformer"
)

// The ways to answer.
const (
	byReading   = "reading"
	byRetrieval = "retrieval"
	byMemory    = "closed-book"
)

const questionHelp = `A file is SQuAD's JSON, or a table or JSONL with the columns question, answer and
context. 'yuyi probe questions' makes one from LAMA.`

func questionData(ctx context.Context, answered bool) taskData[downstream.Question] {
	return taskData[downstream.Question]{
		read:  func(s text.Source) ([]downstream.Question, error) { return downstream.ReadQuestions(ctx, s, answered) },
		group: downstream.Question.Group,
		text:  func(q downstream.Question) string { return q.Text },
	}
}

// TrainAnswersRequest is the request of TrainAnswers.
type TrainAnswersRequest struct {
	Files  []text.Source `json:"files" arg:"FILE" required:"true" text:"no" doc:"questions with their answers"`
	Method string        "json:\"method\" enum:\"reading,closed-book\" default:\"reading\" doc:\"`HOW` it answers: from a passage, or from memory\""
	TaskTraining
	Examples int "json:\"examples\" default:\"3000\" minimum:\"0\" doc:\"learn from at most `N` questions; 0 is all\""
	Epochs   int "json:\"epochs\" default:\"2\" minimum:\"1\" doc:\"`N` passes over them\""
}

// TrainAnswers fine-tunes an encoder for question answering.
var TrainAnswers = Op[TrainAnswersRequest, TrainedTask]{
	Name: "train answers", Summary: "Fine-tune an encoder to answer questions, from a passage or from memory", Access: ops.LocalOnly, Help: questionHelp + taskHelp,
	Run: func(w *Workbench, ctx context.Context, r TrainAnswersRequest) (TrainedTask, error) {
		data, task, learn := questionData(ctx, true), downstream.Reading, downstream.TrainReader
		if r.Method == byMemory {
			task, learn = downstream.ClosedBook, downstream.TrainClosedBook
		}
		learnt, held, err := data.split(ctx, r.Files, r.TaskTraining, r.Examples)
		if err != nil {
			return TrainedTask{}, err
		}
		body, options, err := w.startTask(ctx, r.TaskTraining, task, data.chinese(learnt), r.Epochs)
		if err != nil {
			return TrainedTask{}, err
		}
		best, err := learn(ctx, body, learnt, held, options)
		return r.result(body, len(learnt), len(held), best), err
	},
}

// Answering says how questions are answered. Requests embed it.
type Answering struct {
	Method string "json:\"method\" enum:\"reading,retrieval,closed-book\" doc:\"`HOW` to answer (default: retrieval with --corpus; closed-book for such a model, or a chat model with no contexts; else reading)\""
	Retrieval
	Abstain bool `json:"abstain" doc:"let a reader give no answer, as SQuAD 2.0 needs"`
	LLMOptions
}

const answeringHelp = `

reading looks in each question's own context. retrieval looks in BM25's best passages
of --corpus, or else of all the files' contexts. closed-book shows the model no text.
--model is a folder of 'yuyi train answers', or a checkpoint for question answering
such as distilbert/distilbert-base-cased-distilled-squad. --llm asks a chat model.`

// answerer is a model of ours, or else a chat model.
type answerer struct {
	name  string
	model *downstream.Model
	chat  chat.Model
}

func (w *Workbench) answerers(ctx context.Context, names []string, o LLMOptions) (all []answerer, _ error) {
	for _, name := range names {
		body, err := w.body(ctx, name, transformer.FP32)
		if err != nil {
			return nil, err
		}
		m, err := body.Trained("train answers", downstream.Reading, downstream.ClosedBook)
		if err != nil {
			return nil, err
		}
		all = append(all, answerer{name: name, model: m})
	}
	if o.LLM != "" {
		m, err := w.openLLM(ctx, o)
		if err != nil {
			return nil, err
		}
		all = append(all, answerer{name: m.Info().String(), chat: m})
	}
	if all == nil {
		return nil, fault.Invalidf("no model is named; give --model, such as distilbert/distilbert-base-cased-distilled-squad, or --llm")
	}
	return all, nil
}

// method refuses what the model cannot do.
func (o Answering) method(a answerer, questions []downstream.Question) (string, error) {
	method, recalls := o.Method, a.model != nil && a.model.Task == downstream.ClosedBook
	switch {
	case method != "":
	case recalls:
		method = byMemory
	case o.Corpus != "":
		method = byRetrieval
	case a.chat != nil && !slices.ContainsFunc(questions, func(q downstream.Question) bool { return q.Context != "" }):
		method = byMemory
	default:
		method = byReading
	}
	switch {
	case a.model != nil && recalls != (method == byMemory):
		return "", fault.Invalidf("model %s was not trained for --method %s; leave that out, or name another model", a.name, method)
	case o.Corpus != "" && o.Method != "" && method != byRetrieval:
		return "", fault.Invalidf("--corpus is only for --method retrieval")
	case o.Corpus == "" && (o.Unit != "" || o.Where != nil):
		return "", fault.Invalidf("--unit and --where choose passages of a corpus; add --corpus, or leave them out")
	}
	return method, nil
}

// answered is what a model made of some questions.
type answered struct {
	method    string
	answers   []downstream.Answer
	retrieved [][]downstream.Passage
}

// answer takes the questions that are asked, and all those whose contexts retrieval may find.
func (w *Workbench) answer(ctx context.Context, a answerer, o Answering, asked, all []downstream.Question) (result answered, err error) {
	var passages [][]downstream.Passage
	switch result.method, err = o.method(a, asked); result.method {
	case byReading:
		passages, err = downstream.OwnPassages(asked)
	case byRetrieval:
		passages, err = w.retrievePassages(ctx, o.Retrieval, asked, all)
		result.retrieved = passages
	}
	switch {
	case err != nil:
	case a.chat != nil:
		result.answers, err = downstream.Chat(ctx, a.chat, asked, passages)
	case result.method == byMemory:
		result.answers, err = a.model.Recall(ctx, asked)
	default:
		result.answers, err = a.model.Read(ctx, asked, passages, o.Abstain)
	}
	return result, err
}

// EvalAnswersRequest is the request of EvalAnswers.
type EvalAnswersRequest struct {
	Files  []text.Source `json:"files" arg:"FILE" required:"true" text:"no" doc:"questions with their answers"`
	Models []string      "json:\"model\" doc:\"the model, by `FOLDER` or Hugging Face id; repeat it to compare others with the first\""
	Answering
	Sample int    "json:\"sample\" minimum:\"0\" doc:\"ask only `N` random questions\""
	Seed   uint64 "json:\"seed\" default:\"1\" doc:\"`SEED` of that sample\""
}

// AnswerScore is a row of EvalAnswers.
type AnswerScore struct {
	Model  string `json:"model"`
	Method string `json:"method"`
	downstream.AnswerScores
	Corpus  string `json:"corpus,omitempty"`
	Version string `json:"version"`
}

// EvalAnswers scores question answering.
var EvalAnswers = Op[EvalAnswersRequest, []AnswerScore]{
	Name: "eval answers", Summary: "Score question answering by SQuAD's exact match and F1", Access: ops.LocalOnly, Help: questionHelp + answeringHelp,
	Run: (*Workbench).evalAnswers,
}

func (w *Workbench) evalAnswers(ctx context.Context, r EvalAnswersRequest) (rows []AnswerScore, _ error) {
	all, err := questionData(ctx, true).readAll(r.Files...)
	if err != nil {
		return nil, err
	}
	asked := all
	if r.Sample > 0 {
		asked = downstream.Sample(all, r.Sample, r.Seed)
	}
	models, err := w.answerers(ctx, r.Models, r.LLMOptions)
	if err != nil {
		return nil, err
	}
	if !r.Abstain && slices.ContainsFunc(asked, func(q downstream.Question) bool { return q.Answers == nil }) {
		progress.Noticef(ctx, "some questions have no answer; add --abstain, or a reader gets them all wrong")
	}
	for i, a := range models {
		got, err := w.answer(ctx, a, r.Answering, asked, all)
		if err != nil {
			return nil, err
		}
		row := AnswerScore{Model: a.name, Method: got.method, AnswerScores: downstream.ScoreAnswers(asked, got.answers, got.retrieved), Version: version}
		if got.method == byRetrieval {
			row.Corpus = r.Corpus
		}
		if i > 0 {
			row.Against(rows[0].Estimate)
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// PredictAnswersRequest is the request of PredictAnswers.
type PredictAnswersRequest struct {
	Files    []text.Source `json:"files" arg:"FILE" text:"no" doc:"questions"`
	Question []string      "json:\"question\" doc:\"ask this `QUESTION`\""
	Context  string        "json:\"context\" doc:\"the `TEXT` to read for --question\""
	Model    string        "json:\"model\" doc:\"the model, by `FOLDER` or Hugging Face id\""
	Answering
}

// PredictedAnswer is a row of PredictAnswers.
type PredictedAnswer struct {
	ID       string   `json:"id" doc:"the file's, or else the question's number in it"`
	Question string   `json:"question"`
	Answer   string   `json:"answer" doc:"empty if there is none"`
	Score    *float64 `json:"score,omitempty" doc:"only to compare the answers of one model"`
	Doc      string   `json:"doc,omitempty"`
	Passage  string   `json:"passage,omitempty" doc:"the retrieved one that has the answer"`
}

// PredictAnswers answers new questions.
var PredictAnswers = Op[PredictAnswersRequest, []PredictedAnswer]{
	Name: "predict answers", Summary: "Answer questions from a passage, a corpus or a model's memory", Access: ops.LocalOnly,
	Help: questionHelp + " A .txt file has a question on each line." + answeringHelp, Run: (*Workbench).predictAnswers,
}

func (w *Workbench) predictAnswers(ctx context.Context, r PredictAnswersRequest) (rows []PredictedAnswer, _ error) {
	switch {
	case (r.Files == nil) == (r.Question == nil):
		return nil, fault.Invalidf("give either a FILE or --question")
	case r.Context != "" && (r.Files != nil || r.Corpus != ""):
		return nil, fault.Invalidf("--context is only for --question, without --corpus")
	case r.Model != "" && r.LLM != "":
		return nil, fault.Invalidf("give either --model or --llm")
	case r.Question != nil:
		r.Files = []text.Source{asLines("--question", r.Question)}
	}
	questions, err := questionData(ctx, false).readAll(r.Files...)
	if err != nil {
		return nil, err
	}
	for i := 0; r.Context != "" && i < len(questions); i++ {
		questions[i].Context = r.Context
	}
	models, err := w.answerers(ctx, slices.DeleteFunc([]string{r.Model}, func(name string) bool { return name == "" }), r.LLMOptions)
	if err != nil {
		return nil, err
	}
	got, err := w.answer(ctx, models[0], r.Answering, questions, questions)
	if got.method == byMemory && r.Context+r.Corpus != "" {
		progress.Noticef(ctx, "the answers are from memory, and no text is read")
	}
	for i, a := range got.answers {
		row := PredictedAnswer{ID: questions[i].ID, Question: questions[i].Text, Answer: a.Text}
		if models[0].model != nil && a.Text != "" {
			row.Score = new(metric.Rounded(a.Score))
		}
		if got.method == byRetrieval {
			row.Doc, row.Passage = a.Passage.Doc, a.Passage.Text
		}
		rows = append(rows, row)
	}
	return rows, err
}
