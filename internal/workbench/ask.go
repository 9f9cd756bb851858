package workbench

import (
	"context"
	"io"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"yuyi/internal/assist"
	"yuyi/internal/corpus/source"
	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/text"
)

// AskRequest is the request of Ask.
type AskRequest struct {
	Question string      `json:"question" arg:"QUESTION" required:"true" doc:"a question in English or Chinese"`
	Corpus   string      "json:\"corpus\" doc:\"the `NAME` of the corpus that questions are about (default the only one)\""
	File     text.Source "json:\"file\" doc:\"ask about your own `FILE`, such as a CSV, in place of a corpus\""
	source.Options
	Wordnets []string "json:\"wordnet\" doc:\"use the wordnet `ID` for its language, in place of pwn30 or cwn\""
	History  []string "json:\"history\" serve:\"text\" doc:\"an earlier `QUESTION` of the conversation; repeat it, the oldest first\""
	Trace    bool     `json:"trace" doc:"also show each step, with the model's unchecked words"`
	Stream   bool     `json:"stream" doc:"in JSONL, give each sentence as soon as it has been checked, and then the whole answer"`
	LLMOptions
	Tools    string "json:\"tools\" enum:\"short,all\" default:\"short\" doc:\"which `TOOLS` a model gets; all adds whole operations, for a large model\""
	MaxSteps int    "json:\"max_steps\" default:\"6\" minimum:\"2\" maximum:\"30\" doc:\"let a model reply at most `N` times to one question\""
}

// Reply is the answer to a question, which is found when Find is called.
type Reply struct {
	assist.Answer
	Version string `json:"version"`

	ctx       context.Context
	request   AskRequest
	assistant assist.Assistant
}

// Ask answers a question.
var Ask = Op[AskRequest, *Reply]{
	Name: "ask", Summary: "Answer a question about words, with sources that can be checked",
	Access: ops.Read, Run: (*Workbench).ask,
	Help: `It answers about senses, definitions, relations, translations, a word's sense in
a sentence, and a corpus's counts, collocates, trends and sentences. Each claim
cites a sense, a passage or the command that gives its number, and is checked
against it before it is shown. No language model is needed.`,
}

const (
	longestQuestion = 1000 // characters
	remembered      = 20   // earlier questions
)

func checkQuestion(question string) error {
	switch {
	case strings.TrimSpace(question) == "":
		return fault.Invalidf(`QUESTION is blank; ask one such as "How many senses does bank have?"`)
	case !utf8.ValidString(question):
		return fault.Invalidf("the question is not UTF-8; set the terminal to that encoding")
	case utf8.RuneCountInString(question) > longestQuestion:
		return fault.Invalidf("a question has over %d characters; shorten it, or give long text with --file or to 'yuyi tag'", longestQuestion)
	}
	return nil
}

func (w *Workbench) ask(ctx context.Context, r AskRequest) (_ *Reply, err error) {
	r.History = r.History[max(len(r.History)-remembered, 0):]
	for _, question := range append(slices.Clip(r.History), r.Question) {
		if err := checkQuestion(question); err != nil {
			return nil, err
		}
	}
	a := assist.Assistant{Tools: toolbox{w}, Corpus: r.Corpus, MaxSteps: r.MaxSteps}
	if a.Lexicon, err = w.askLexicon(ctx, r.Wordnets); err != nil {
		return nil, err
	}
	switch file := r.File.Raw != nil; {
	case file && r.Corpus != "":
		err = fault.Invalidf("both --corpus and --file are given; give one or the other")
	case !file && !reflect.DeepEqual(r.Options, ops.Defaults[source.Options]()):
		err = fault.Invalidf("a flag says how to read a file, but none is given; add --file")
	case file:
		a.File = filepath.Base(r.File.Name)
		a.Corpus, err = w.fileCorpus(ctx, r)
	}
	if err == nil && w.hasLLM(r.LLMOptions) {
		a.Model, err = w.openLLM(ctx, r.LLMOptions)
	}
	if r.Tools == "all" {
		a.Operations = operationTools()
	}
	return &Reply{Version: version, ctx: ctx, request: r, assistant: a}, err
}

// Find works the answer out. Show is given each sentence once it has been checked, and
// watch each step if a trace was asked for. Either may be nil.
func (r *Reply) Find(show func(assist.Sentence), watch func(assist.Step)) (err error) {
	var trace []assist.Step
	a := r.assistant
	if a.Show = show; r.request.Trace {
		a.Watch = func(s assist.Step) {
			if trace = append(trace, s); watch != nil {
				watch(s)
			}
		}
	}
	r.Answer, err = a.Ask(r.ctx, r.request.Question, r.request.History)
	r.Trace = trace
	return err
}

// Streams reports whether the sentences were asked for one by one.
func (r *Reply) Streams() bool { return r.request.Stream }

// Next is the reply to the conversation's next question.
func (r *Reply) Next(question string) (*Reply, error) {
	next := *r
	history := append(slices.Clip(r.request.History), r.request.Question)
	next.request.Question, next.request.History = question, history[max(len(history)-remembered, 0):]
	return &next, checkQuestion(question)
}

// WriteJSON finds the answer and writes it.
func (r *Reply) WriteJSON(out io.Writer) error {
	if err := r.Find(nil, nil); err != nil {
		return err
	}
	return ops.WriteValue(out, r)
}
