package workbench

import (
	"context"
	"slices"

	"yuyi/internal/fault"
	"yuyi/internal/inject/downstream"
	"yuyi/internal/ops"
	"yuyi/internal/probe"
	"yuyi/internal/text"
)

// ProbeQuestionsRequest is the request of ProbeQuestions.
type ProbeQuestionsRequest struct {
	Files     []text.Source `json:"files" arg:"DIR" required:"true" doc:"LAMA's folder, or some of its files"`
	Templates []text.Source "json:\"templates\" doc:\"word the questions as in `FILE`, which has the columns relation and template\""
	Split     string        "json:\"split\" enum:\"train,test,all\" default:\"all\" doc:\"the `PART` of the subjects; a fifth are for testing\""
}

// ProbeQuestions makes a data set for question answering.
var ProbeQuestions = Op[ProbeQuestionsRequest, []downstream.Question]{
	Name: "probe questions", Summary: "Make questions in SQuAD's format from LAMA's facts and their evidence", Access: ops.LocalOnly,
	Help: `A fact of T-REx or Google-RE gives a question if its evidence spells out the object.
A subject is always in the same part. --format json is SQuAD's.`,
	Run: func(_ *Workbench, ctx context.Context, r ProbeQuestionsRequest) ([]downstream.Question, error) {
		templates, err := probe.ReadTemplates(ctx, r.Templates)
		if err != nil {
			return nil, err
		}
		questions, err := downstream.QuestionsOfLAMA(ctx, r.Files, templates)
		if err != nil {
			return nil, err
		}
		questions = slices.DeleteFunc(questions, func(q downstream.Question) bool {
			return r.Split != "all" && downstream.IsTest(q.Title) != (r.Split == "test")
		})
		if len(questions) == 0 {
			return nil, fault.Invalidf("no subject falls in the %s part; give more facts, or leave out --split", r.Split)
		}
		return questions, nil
	},
}
