// Package assist answers questions about wordnets and corpora, so that the answers can be checked.
//
// Code calls the tools and words their results as claims, each with its sources.
// With no model, package question chooses the calls, and the claims are the answer.
// A model chooses them itself, and puts the claims in its own words. Either way, a
// sentence is shown only if package check finds its quotations, numbers and ids in its sources.
package assist

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"yuyi/internal/assist/check"
	"yuyi/internal/assist/question"
	"yuyi/internal/chat"
	"yuyi/internal/text"
)

// Tools runs operations that change nothing. There is no other way out of this package, but to the model.
type Tools interface {
	// Call runs an operation on a JSON request. It returns the result, and the command that gives the same.
	Call(ctx context.Context, operation string, request []byte) (result []byte, command string, err error)
}

// Lexicon knows the words of the wordnets in use.
type Lexicon interface {
	question.Lexicon
	// Wordnet is the one that the user chose for a word's language, or "".
	Wordnet(word string) string
	// Traditional converts Simplified characters.
	Traditional(string) string
}

// Assistant answers questions.
type Assistant struct {
	Tools   Tools
	Lexicon Lexicon
	Corpus  string // may be empty
	File    string // the name of the user's file, if Corpus was made from one

	Model chat.Model // may be nil
	// Operations are offered to the model beside the short tools. Their names have "_" for a space.
	Operations []chat.Tool
	MaxSteps   int // replies of the model

	// Show, if set, is given each sentence of the answer once it has been checked, and Watch each step.
	Show  func(Sentence)
	Watch func(Step)
}

// Status says how far a question was answered.
type Status string

// The statuses.
const (
	Answered      Status = "answered"
	NoEvidence    Status = "no-evidence"
	Incomplete    Status = "incomplete" // the question lacks its word, sentence or corpus
	NotUnderstood Status = "not-understood"
)

// Answer is what may be shown.
type Answer struct {
	Question  string     `json:"question"`
	Answer    string     `json:"answer" doc:"a sentence to a line, each with the numbers of its citations in brackets"`
	Citations []Citation `json:"citations" doc:"only those that the answer uses"`
	Status    Status     `json:"status" enum:"answered,no-evidence,incomplete,not-understood"`
	Lang      text.Lang  `json:"lang"`
	Ignored   []string   `json:"ignored,omitempty" doc:"the words of the question that the answer does not take into account"`
	WordedBy  string     `json:"worded_by" enum:"rules,model,both"`
	Removed   []Removal  `json:"removed" doc:"the sentences that failed their check; only the trace has their text"`

	Model *chat.Info  `json:"model,omitempty"`
	Usage *chat.Usage `json:"usage,omitempty"`
	Trace []Step      `json:"trace,omitempty"`
}

// Sentence is a line of an answer.
type Sentence struct {
	Text      string     `json:"text"`
	Citations []Citation `json:"citations" doc:"those that it is the first to use"`
}

// Citation is a command that gives a result, and perhaps the sense or the passage that is meant there.
type Citation struct {
	N       int    `json:"n"`
	Command string `json:"command"`

	Sense      string `json:"sense,omitempty"`
	Wordnet    string `json:"wordnet,omitempty"`
	Definition string `json:"definition,omitempty"`

	Quote  string `json:"quote,omitempty" doc:"a passage of the corpus, or an example of the sense"`
	Corpus string `json:"corpus,omitempty"`
	Doc    string `json:"doc,omitempty"`
	Start  *int   `json:"start,omitempty" doc:"the position in the corpus of the word that was sought, or else of the passage's first token"`
}

// Removal reports a sentence that is not shown.
type Removal struct {
	Reason check.Kind `json:"reason" enum:"quotation,number,id,citation,unsupported"`
}

// Step is one thing that was done.
type Step struct {
	Step   string `json:"step" enum:"read,command,call,result,reply,accepted,rejected,stop"`
	Text   string `json:"text" doc:"in a call, a reply or a rejection, the model's own unchecked words"`
	Detail string `json:"detail,omitempty"`
}

// session is the work on one question.
type session struct {
	Assistant
	ctx     context.Context
	checker check.Checker
	results map[string]*result
	answer  Answer
	lines   []string
}

// Ask answers a question. History is the questions before it, the oldest first: what was
// answered then is found again, so nothing that a client says is taken for evidence.
func (a Assistant) Ask(ctx context.Context, asked string, history []string) (Answer, error) {
	s := &session{Assistant: a, ctx: ctx, results: map[string]*result{}}
	s.answer = Answer{Question: asked, Citations: []Citation{}, Removed: []Removal{}, WordedBy: "rules"}
	s.checker.IsID = func(id string) bool { lemmas, _ := a.Lexicon.Lemmas(id); return lemmas != nil }
	questions := append(slices.Clip(history), asked)
	q, err := s.read(questions)
	if err != nil {
		return s.answer, err
	}
	s.checker.Words = q.Words
	if s.answer.Lang = q.Lang; a.Model != nil {
		err = s.converse(questions, q)
	}
	if err == nil {
		err = s.byRules(q)
	}
	if err == nil {
		s.reportRemovals()
	}
	s.answer.Answer = strings.Join(s.lines, "\n")
	return s.answer, err
}

// read understands the last of some questions.
func (s *session) read(questions []string) (q question.Question, err error) {
	f := s.finding(q)
	reader := question.Reader{Lexicon: s.Lexicon, Corpora: f.corpora()}
	if s.Corpus != "" {
		reader.Metadata = f.info(s.Corpus).values()
	} else if len(reader.Corpora) == 1 {
		reader.Metadata = s.finding(q).info(reader.Corpora[0]).values() // a fault in it matters only if it is asked about
	}
	var earlier *question.Question
	for _, asked := range questions {
		converted := s.Lexicon.Traditional(asked)
		s.checker.Asked = append(s.checker.Asked, asked, converted)
		if q = reader.Read(converted, earlier); q.Corpus != "" && q.Corpus != s.Corpus {
			reader.Metadata = s.finding(q).info(q.Corpus).values()
			q = reader.Read(converted, earlier)
		}
		if q.Kind != "" && q.Kind != question.Help {
			earlier = new(q)
		}
	}
	understood, _ := json.Marshal(q)
	s.step("read", string(understood), "")
	return q, f.err
}

// byRules gives the rules' answer, unless a model has answered from the same evidence. A small
// model often calls the wrong tool, and then says what is true and beside the point.
func (s *session) byRules(q question.Question) error {
	f, byModel := s.finding(q), len(s.lines) > 0
	if byModel && (q.Kind == "" || q.Kind == question.Help || len(q.Ignored) > 0) {
		return nil
	}
	f.find()
	switch {
	case byModel && (f.err != nil || f.status == Incomplete || slices.ContainsFunc(f.claims, s.cites)):
		return s.ctx.Err()
	case f.err != nil:
		return f.err
	case byModel:
		s.answer.WordedBy = "both"
		s.show(s.words("(The model may have missed the question. Without it, the answer is this.)", "（模型可能答非所問。以下是不用模型的回答。）"), nil)
	}
	s.answer.Status = f.status
	for _, c := range f.claims {
		if flaw := s.checker.Facts(c.Statement, []check.Evidence{c.Evidence}); flaw != nil && c.citations != nil {
			s.remove(c.Statement, flaw)
		} else {
			s.show(c.Statement, c.citations)
		}
	}
	if len(q.Ignored) > 0 && f.status != NotUnderstood {
		s.answer.Ignored = q.Ignored
		s.show(s.words("(I did not take into account: %s.)", "（沒有考慮：%s。）", strings.Join(q.Ignored, ", ")), nil)
	}
	if s.Model != nil && !byModel {
		s.show(s.words("(The model gave no answer that passed the checks, so this was worded without it.)", "（模型沒有給出能通過查核的回答，以上內容未使用模型。）"), nil)
	}
	return nil
}

// cites reports whether the answer so far has a claim's first source.
func (s *session) cites(c claim) bool {
	return c.citations != nil && slices.ContainsFunc(s.answer.Citations, c.citations[0].same)
}

func (c Citation) same(d Citation) bool {
	return c.Command == d.Command && c.Sense == d.Sense && c.Quote == d.Quote && c.Doc == d.Doc
}

func (s *session) step(kind, text, detail string) {
	if s.Watch != nil {
		s.Watch(Step{kind, text, detail})
	}
}

// show adds a line to the answer, and numbers its sources as they are first used.
func (s *session) show(line string, sources []Citation) {
	first, marks := len(s.answer.Citations), ""
	for _, source := range sources {
		i := slices.IndexFunc(s.answer.Citations, source.same)
		if i < 0 {
			i, source.N = len(s.answer.Citations), len(s.answer.Citations)+1
			s.answer.Citations = append(s.answer.Citations, source)
		}
		if mark := fmt.Sprintf("[%d]", i+1); !strings.Contains(marks, mark) {
			marks += mark
		}
	}
	line = strings.TrimSpace(line + " " + marks)
	if s.lines = append(s.lines, line); s.Show != nil {
		s.Show(Sentence{line, s.answer.Citations[first:]})
	}
}

func (s *session) remove(sentence string, flaw *check.Flaw) {
	s.step("rejected", sentence, objection(flaw))
	s.answer.Removed = append(s.answer.Removed, Removal{flaw.Kind})
}

func (s *session) reportRemovals() {
	var reasons []string
	for _, r := range s.answer.Removed {
		reason := map[check.Kind]string{
			check.BadQuotation: s.words("a quotation that is not in its source", "引文不在出處中"),
			check.BadNumber:    s.words("a number that is not in its source", "數字不在出處中"),
			check.BadID:        s.words("an id that is not in its source", "編號不在出處中"),
			check.BadCitation:  s.words("a source that does not exist", "出處不存在"),
			check.Unsupported:  s.words("a claim that no source supports", "沒有出處支持的說法"),
		}[r.Reason]
		if !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
	}
	if reasons != nil {
		s.show(s.words("(Text was removed for %s.)", "（部分文字已移除：%s。）", strings.Join(reasons, s.words("; ", "；"))), nil)
	}
}

// words formats whichever of its two wordings is in the question's language.
func (s *session) words(english, chinese string, args ...any) string {
	if s.answer.Lang == text.Chinese {
		english = chinese
	}
	if len(args) == 0 {
		return english
	}
	return fmt.Sprintf(english, args...)
}

func flat(s string) string { return strings.Join(strings.Fields(s), " ") }

func (s *session) quote(text string) string { return s.words("“%s”", "「%s」", flat(text)) }

func (s *session) list(items []string) string { return strings.Join(items, s.words(", ", "、")) }
