package workbench

import (
	"context"
	"slices"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/inject/textbook"
	"yuyi/internal/ops"
	"yuyi/internal/text"
	"yuyi/internal/transformer"
	"yuyi/internal/wordnet"
)

// TextbookOptions say which lessons a wordnet gives. Requests embed them.
type TextbookOptions struct {
	Tasks []string "json:\"task\" serve:\"text\" doc:\"only lessons of this `KIND`: define, disambiguate, relate or exemplify\""
	Seed  uint64   "json:\"seed\" default:\"1\" doc:\"`SEED` of the choice and order of lessons, and of training\""
}

// LessonOptions say where lessons come from. Requests embed them.
type LessonOptions struct {
	Files   []text.Source `json:"files" arg:"FILE" text:"no" doc:"conversations, in JSONL"`
	Wordnet string        "json:\"wordnet\" doc:\"make lessons from the wordnet with this `ID`\""
	TextbookOptions
	MaxTokens int "json:\"max_tokens\" default:\"512\" minimum:\"2\" doc:\"leave out lessons of more than `N` tokens\""
}

const lessonHelp = `Lessons come from --wordnet, from files, or from both. A file has a JSON object a
line: {"messages": [{"role", "content"}]}, as 'yuyi wordnet textbook' writes,
{"prompt", "completion"} or {"instruction", "input", "output"}.`

// LessonProvenance is what made a result from lessons.
type LessonProvenance struct {
	Version   string                `json:"version"`
	Model     string                `json:"model"`
	Precision transformer.Precision `json:"model_precision"`
	Wordnet   string                `json:"wordnet"`
	Seed      uint64                `json:"seed"`
}

// WordnetTextbookRequest is the request of WordnetTextbook.
type WordnetTextbookRequest struct {
	Wordnet string         `json:"wordnet" arg:"ID" required:"true" doc:"the wordnet"`
	Split   textbook.Split "json:\"split\" enum:\"train,dev,test\" default:\"train\" doc:\"the `PART` of the words\""
	Limit   int            "json:\"limit\" default:\"20\" minimum:\"0\" doc:\"at most `N` lessons; 0 is all\""
	TextbookOptions
}

// WordnetTextbook writes instruction data.
var WordnetTextbook = Op[WordnetTextbookRequest, []textbook.Lesson]{
	Name: "wordnet textbook", Summary: "Write questions and answers that teach a wordnet to a chat model", Access: ops.Read,
	Help: `A word is always in the same part. No lesson for training shows a meaning
that a dev or test word has. --format jsonl gives transformers' "messages".`,
	Run: func(w *Workbench, ctx context.Context, r WordnetTextbookRequest) ([]textbook.Lesson, error) {
		wn, err := w.wordnet(ctx, r.Wordnet)
		if err != nil {
			return nil, err
		}
		return r.of(wn, r.Split, r.Limit)
	},
}

func (o TextbookOptions) of(wn *wordnet.Wordnet, split textbook.Split, limit int) (lessons []textbook.Lesson, _ error) {
	tasks, wanted := textbook.Tasks(), commaList(o.Tasks)
	for _, task := range wanted {
		if !slices.Contains(tasks, task) {
			return nil, fault.Invalidf("--task is %q; it must be one of %s", task, strings.Join(tasks, ", "))
		}
	}
	tasks = slices.DeleteFunc(tasks, func(task string) bool { return len(wanted) > 0 && !slices.Contains(wanted, task) })
	all, err := textbook.Lessons(wn, split, tasks, o.Seed)
	if err != nil {
		return nil, err
	}
	for lesson := range all {
		if lessons = append(lessons, lesson); len(lessons) == limit {
			break
		}
	}
	if lessons == nil {
		return nil, fault.Invalidf("wordnet %s gives no such lesson for its %s words; it needs more words with definitions, examples or relations", wn.Info().ID, split)
	}
	return lessons, nil
}

// lessons are all those of the files, and up to limit from a split of the wordnet.
func (w *Workbench) lessons(ctx context.Context, o LessonOptions, split textbook.Split, limit int, made *LessonProvenance) (lessons []textbook.Lesson, _ error) {
	made.Version, made.Seed = version, o.Seed
	switch {
	case o.Wordnet != "":
		wn, err := w.wordnet(ctx, o.Wordnet)
		if err != nil {
			return nil, err
		}
		if lessons, err = o.of(wn, split, limit); err != nil {
			return nil, err
		}
		made.Wordnet = wn.Signature()
	case len(o.Files) == 0:
		return nil, fault.Invalidf("there are no lessons; give --wordnet ID, or a FILE of conversations")
	case o.Tasks != nil:
		return nil, fault.Invalidf("--task chooses among a wordnet's lessons; add --wordnet, or leave it out")
	}
	for _, file := range o.Files {
		more, err := textbook.Read(file)
		if err != nil {
			return nil, err
		}
		lessons = append(lessons, more...)
	}
	return lessons, nil
}
