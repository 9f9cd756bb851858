package workbench

import (
	"cmp"
	"context"
	"io"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"yuyi/internal/assist/prompt"
	"yuyi/internal/chat"
	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/table"
	"yuyi/internal/text"
)

// PromptOptions choose a chat model and the words put to it. Requests embed them.
type PromptOptions struct {
	LLMOptions
	Templates    text.Source "json:\"templates\" serve:\"no\" doc:\"lay the sections of `FILE` over those of 'yuyi prompts templates'\""
	PromptLang   string      "json:\"prompt_lang\" serve:\"no\" doc:\"word every prompt in the language `CODE`, such as en (default each item's own)\""
	AnswerTokens int         "json:\"answer_tokens\" serve:\"no\" minimum:\"0\" doc:\"a chat model's answer has at most `N` tokens; a reasoning model needs thousands (default 32, or 400 for a draft)\""
}

// ParallelOption is for servers that answer several requests at once. Requests embed it.
type ParallelOption struct {
	Parallel int "json:\"llm_parallel\" serve:\"no\" default:\"1\" minimum:\"0\" maximum:\"256\" doc:\"keep `N` requests to the chat server open at once\""
}

// EvalPromptsRequest is the request of EvalPrompts.
type EvalPromptsRequest struct {
	Task       string      `json:"task" arg:"TASK" required:"true" enum:"wsd,code-switched,wsi,action,qa" doc:"wsd, code-switched, wsi, action or qa"`
	File       text.Source `json:"file" arg:"FILE" doc:"the labelled set"`
	Strategies []string    "json:\"strategy\" serve:\"text\" doc:\"compare these `STRATEGIES`, separated by commas, or all (default zero-shot,few-shot,chain-of-thought)\""
	By         []string    "json:\"by\" doc:\"also score each value of these `COLUMNS`, such as lang\""
	Sample     int         "json:\"sample\" default:\"100\" minimum:\"0\" doc:\"ask a random `N` of the items; 0 asks all\""
	Seed       uint64      "json:\"seed\" default:\"1\" doc:\"`N` chooses the sample, the order of options and the samples of self-consistency\""
	PromptOptions
	ParallelOption
	Replies Sink "json:\"replies\" doc:\"write each item's prompt, reply and score to `FILE`\""

	Shots           int         "json:\"shots\" default:\"3\" minimum:\"1\" maximum:\"100\" doc:\"few-shot shows `N` examples\""
	Examples        text.Source "json:\"examples\" serve:\"text\" doc:\"few-shot retrieves them from the labelled set `FILE`\""
	Votes           int         "json:\"votes\" default:\"5\" minimum:\"1\" maximum:\"1000\" doc:\"self-consistency draws `N` samples\""
	Temperature     float64     "json:\"temperature\" default:\"0.7\" minimum:\"0\" maximum:\"2\" doc:\"it draws them at the temperature `T`\""
	ReasoningTokens int         "json:\"reasoning_tokens\" default:\"256\" minimum:\"1\" doc:\"a chain of thought has at most `N` tokens\""
	Order           string      "json:\"order\" enum:\"shuffled,given\" default:\"shuffled\" doc:\"the `ORDER` of the options\""
	Match           string      "json:\"match\" enum:\"contains,exact\" default:\"contains\" doc:\"`HOW` a reply without options must fit the right answer\""
	MaxOptions      int         "json:\"max_options\" minimum:\"0\" doc:\"offer only the tagger's `N` likeliest senses (default all)\""
	Unsure          float64     "json:\"unsure\" minimum:\"0\" maximum:\"1\" doc:\"take only the words whose likeliest sense has a probability under `P` (default all)\""
	Uses            int         "json:\"uses\" default:\"8\" minimum:\"3\" maximum:\"12\" doc:\"an item of wsi has `N` uses to group\""
	Wordnets        []string    "json:\"wordnet\" doc:\"use the wordnet `ID` for its language, in place of pwn30 or cwn\""
	SenseOptions
}

// PromptComparison is the result of EvalPrompts.
type PromptComparison struct {
	Task      string          `json:"task"`
	Set       string          `json:"set"`
	Labels    string          `json:"labels,omitempty" doc:"model-labelled, if the set is built in"`
	Scores    []StrategyScore `json:"scores"`
	LLM       chat.Info       `json:"llm"`
	Templates string          `json:"templates" doc:"their digest"`
	Taggers   []Provenance    `json:"taggers,omitempty"`
	Seed      uint64          `json:"seed"`
	Version   string          `json:"version"`
}

// StrategyScore is the score of a strategy or a baseline.
type StrategyScore struct {
	Group    string `json:"group" doc:"all, or a column and one of its values"`
	Strategy string `json:"strategy"`
	Baseline bool   `json:"baseline" doc:"no chat model was asked"`
	prompt.Score
}

// EvalPrompts compares ways of prompting.
var EvalPrompts = Op[EvalPromptsRequest, PromptComparison]{
	Name: "eval prompts", Summary: "Compare ways of prompting a chat model, on a labelled set",
	Access: ops.LocalOnly, Run: (*Workbench).evalPrompts,
	Help: `TASK is one of
  wsd            which sense is meant? FILE is in any format of 'yuyi eval wsd'
  code-switched  the same, where the word is of another language than its sentence
  wsi            group a word's uses by meaning. FILE is as for 'yuyi eval wsi'
  action         which act does a command ask for? FILE has the columns command, word,
                 options (separated by |) and answer
  qa             FILE is a table or JSONL with question, answer, and perhaps options
Without FILE, code-switched, action and qa take a small, model-labelled set.

A strategy is zero-shot, few-shot, chain-of-thought, self-consistency, constrained,
push-back, persona, polite, rude, deep-breath, tip, a section of your own templates,
or several of these joined by +. Replies are cached, so a run that was stopped resumes.`,
}

// sentEvalPrompts asks the server's own chat model.
func sentEvalPrompts() Op[EvalPromptsRequest, PromptComparison] {
	return sent(EvalPrompts, ops.Read, func(_ *Workbench, r EvalPromptsRequest) (EvalPromptsRequest, error) { return r, nil })
}

// PromptTemplates gives the built-in templates.
var PromptTemplates = Op[struct{}, TemplateText]{
	Name: "prompts templates", Summary: "Print the prompts that are sent to chat models, to be edited for --templates", Access: ops.Read,
	Run: func(*Workbench, context.Context, struct{}) (TemplateText, error) {
		return TemplateText{prompt.BuiltIn}, nil
	},
}

// TemplateText is a file of templates.
type TemplateText struct {
	Text string `json:"text"`
}

// promptSet is the items that are to be asked, with what the baselines made of them.
type promptSet struct {
	items     []*prompt.Item
	baselines []string
	outcomes  map[string][]prompt.Outcome // by baseline, then by item
	taggers   []Provenance
}

// answer records a baseline's answer to the next item.
func (s *promptSet) answer(baseline string, it *prompt.Item, answer string) {
	s.record(baseline, prompt.Outcome{Answer: answer, Score: it.Score(answer, false)})
}

func (s *promptSet) record(baseline string, o prompt.Outcome) {
	if s.outcomes == nil {
		s.outcomes = map[string][]prompt.Outcome{}
	}
	if s.outcomes[baseline] == nil {
		s.baselines = append(s.baselines, baseline)
	}
	s.outcomes[baseline] = append(s.outcomes[baseline], o)
}

// prompter opens a model and templates, and takes the settings of the strategies from an experiment.
func (w *Workbench) prompter(ctx context.Context, o PromptOptions, s EvalPromptsRequest) (a *prompt.Asker, err error) {
	a = &prompt.Asker{
		Shots: s.Shots, Votes: s.Votes, Temperature: s.Temperature, Seed: s.Seed,
		AnswerTokens: cmp.Or(o.AnswerTokens, 32), ReasoningTokens: s.ReasoningTokens, Exact: s.Match == "exact",
	}
	if a.Templates, err = prompt.ReadTemplates(o.Templates); err == nil {
		a.Model, err = w.openLLM(ctx, o.LLMOptions)
	}
	return a, err
}

func (w *Workbench) evalPrompts(ctx context.Context, r EvalPromptsRequest) (result PromptComparison, err error) {
	result = PromptComparison{Task: r.Task, Set: filepath.Base(r.File.Name), Seed: r.Seed, Version: version}
	if r.File.Raw == nil {
		file := map[string]string{"code-switched": "code-switched.jsonl", "action": "action.tsv", "qa": "qa.tsv"}[r.Task]
		if file == "" {
			return result, fault.Invalidf("FILE is missing; name a set that is labelled with senses, or try the task code-switched, which has one built in")
		}
		r.File, result.Set, result.Labels = prompt.Set(file), "built-in", "model-labelled"
	}
	a, err := w.prompter(ctx, r.PromptOptions, r)
	if err != nil {
		return result, err
	}
	names := commaList(r.Strategies)
	if len(names) == 0 {
		names = []string{"zero-shot", "few-shot", "chain-of-thought"}
	}
	strategies, err := a.Templates.Strategies(names)
	if err != nil {
		return result, err
	}
	set, err := w.promptSet(ctx, r)
	if err != nil {
		return result, err
	}
	r.arrange(set.items, r.Order == "shuffled", r.Seed)
	groups, err := groupItems(set.items, strings.FieldsFunc(strings.ToLower(strings.Join(r.By, ",")), func(r rune) bool { return r == ',' }))
	if err != nil {
		return result, err
	}
	outcomes, err := a.Run(ctx, strategies, set.items, max(r.Parallel, 1))
	if err != nil {
		return result, err
	}
	result.LLM, result.Templates, result.Taggers = a.Model.Info(), a.Templates.Digest(), set.taggers
	result.Scores = set.score(groups, strategies, outcomes)
	for s := range strategies {
		noticeUnanswered(ctx, result.Scores[s])
		noticeOnePlace(ctx, strategies[s], set.items, outcomes[s])
	}
	if r.Replies != nil {
		err = r.Replies(func(out io.Writer, format table.Format) error {
			return table.Write(out, format, table.Style{}, replyRows(set.items, strategies, outcomes))
		})
	}
	return result, err
}

// arrange gives items and their examples their language and their order of options. That depends
// on the item alone, so a larger sample finds a smaller one's replies in the cache.
func (o PromptOptions) arrange(items []*prompt.Item, shuffle bool, seed uint64) {
	all, pooled := map[*prompt.Item]bool{}, map[*prompt.Item]bool{}
	for _, it := range items {
		all[it] = true
		for i := 0; i < len(it.Pool) && !pooled[it.Pool[i]]; i++ { // a table's items share one pool
			all[it.Pool[i]], pooled[it.Pool[i]] = true, true
		}
	}
	for it := range all {
		if it.Lang = cmp.Or(o.PromptLang, it.Lang); shuffle {
			it.Shuffle(rand.New(rand.NewPCG(seed, xxh3.HashString(cmp.Or(it.ID, it.Text)))))
		}
	}
}

// itemGroup is the places of the items that share a value.
type itemGroup struct {
	name  string
	items []int
}

func groupItems(items []*prompt.Item, columns []string) ([]itemGroup, error) {
	groups, known := []itemGroup{{name: "all"}}, map[string]string{}
	for i, it := range items {
		groups[0].items = append(groups[0].items, i)
		maps.Copy(known, it.Columns)
	}
	for _, column := range columns {
		column = strings.TrimSpace(column)
		if _, ok := known[column]; !ok {
			return nil, fault.Invalidf("--by is %q; the set has the columns %s", column, strings.Join(slices.Sorted(maps.Keys(known)), ", "))
		}
		byValue := map[string][]int{}
		for i, it := range items {
			value := cleanText(it.Columns[column])
			byValue[value] = append(byValue[value], i)
		}
		for _, value := range slices.Sorted(maps.Keys(byValue)) {
			groups = append(groups, itemGroup{column + "=" + value, byValue[value]})
		}
	}
	return groups, nil
}

func (s *promptSet) score(groups []itemGroup, strategies []prompt.Strategy, outcomes [][]prompt.Outcome) (scores []StrategyScore) {
	for _, g := range groups {
		pick := func(all []prompt.Outcome) (own []prompt.Outcome) {
			for _, i := range g.items {
				own = append(own, all[i])
			}
			return own
		}
		var first []prompt.Outcome
		for n, strategy := range strategies {
			scores = append(scores, StrategyScore{g.name, string(strategy), false, prompt.Tally(pick(outcomes[n]), first)})
			first = pick(outcomes[0])
		}
		for _, baseline := range s.baselines {
			scores = append(scores, StrategyScore{g.name, baseline, true, prompt.Tally(pick(s.outcomes[baseline]), first)})
		}
		chance := 0.0
		for _, i := range g.items {
			chance += s.items[i].Chance()
		}
		if chance > 0 { // which is an expectation, with no interval
			scores = append(scores, StrategyScore{g.name, "chance", true, prompt.Score{Items: len(g.items), Accuracy: chance / float64(len(g.items))}})
		}
	}
	return scores
}

func noticeUnanswered(ctx context.Context, s StrategyScore) {
	if s.TooLong > 0 {
		progress.Noticef(ctx, "%s: %d prompts did not fit the model, and count as wrong; --max-options and --shots shorten them", s.Strategy, s.TooLong)
	}
	if 2*min(s.Unparsable, s.CutOff) > s.Items {
		progress.Noticef(ctx, "%s: most replies were cut off before an answer; raise --answer-tokens, or add +constrained", s.Strategy)
	}
	if prompt.Strategy(s.Strategy).UsesExamples() && s.Shots == 0 {
		progress.Noticef(ctx, "%s found no examples; name a labelled set with --examples", s.Strategy)
	}
}

// noticeOnePlace tells of a model that takes an option for where it stands, as small ones do.
func noticeOnePlace(ctx context.Context, strategy prompt.Strategy, items []*prompt.Item, outcomes []prompt.Outcome) {
	chosen, right, answered := map[int]int{}, map[int]int{}, 0
	for i, o := range outcomes {
		if at := slices.Index(items[i].Options, o.Answer); at >= 0 {
			chosen[at], right[at], answered = chosen[at]+1, right[at]+int(o.Score), answered+1
		}
	}
	for at, n := range chosen {
		if answered >= 20 && 5*n >= 4*answered && 3*right[at] < 2*n {
			progress.Noticef(ctx, "%s: %d of %d answers are option %d, so the model seems to go by place and not by meaning", strategy, n, answered, at+1)
		}
	}
}

type replyRow struct {
	Item         int     `json:"item"`
	Strategy     string  `json:"strategy"`
	Text         string  `json:"text"`
	Right        string  `json:"right"`
	Answer       string  `json:"answer"`
	Score        float64 `json:"score"`
	Reply        string  `json:"reply"`
	Prompt       string  `json:"prompt"`
	PromptTokens int     `json:"prompt_tokens"`
	ReplyTokens  int     `json:"reply_tokens"`
}

func replyRows(items []*prompt.Item, strategies []prompt.Strategy, outcomes [][]prompt.Outcome) (rows []replyRow) {
	for i, it := range items {
		for s, strategy := range strategies {
			o := outcomes[s][i]
			row := replyRow{i + 1, string(strategy), it.Text, cmp.Or(prompt.Grouping(it.Groups), strings.Join(it.Right, " | ")), o.Answer, o.Score, "", "", o.Usage.PromptTokens, o.Usage.ReplyTokens}
			for n, turn := range o.Turns {
				if row.Reply = turn.Content; n < len(o.Turns)-1 {
					row.Prompt += "[" + string(turn.Role) + "]\n" + turn.Content + "\n"
				}
			}
			rows = append(rows, row)
		}
	}
	return rows
}
