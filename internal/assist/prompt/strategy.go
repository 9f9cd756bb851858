package prompt

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"yuyi/internal/chat"
	"yuyi/internal/fault"
)

// The parts of a strategy that are not sections of the templates.
const (
	zeroShot, fewShot     = "zero-shot", "few-shot"
	reasoned, consistent  = "chain-of-thought", "self-consistency"
	constrained, pushBack = "constrained", "push-back"
)

// Strategy is a way to ask: its parts, joined by "+".
type Strategy string

func (s Strategy) parts() []string { return strings.Split(string(s), "+") }

func (s Strategy) has(part string) bool { return slices.Contains(s.parts(), part) }

// UsesExamples reports whether items need their pools.
func (s Strategy) UsesExamples() bool { return s.has(fewShot) }

// PushesBack reports whether items need their right answers.
func (s Strategy) PushesBack() bool { return s.has(pushBack) }

// Strategies reads names, among which "all" stands for each part alone.
func (t *Templates) Strategies(names []string) (list []Strategy, err error) {
	known := slices.Concat([]string{zeroShot, fewShot, reasoned, consistent, constrained, pushBack}, t.named(system), t.named(framing))
	for _, name := range names {
		spelt := []string{strings.Join(strings.Fields(strings.ToLower(name)), "")}
		if spelt[0] == "all" {
			spelt = known
		}
		for _, s := range spelt {
			for _, part := range Strategy(s).parts() {
				if !slices.Contains(known, part) {
					return nil, fault.Invalidf("--strategy has %q; it must be all, or parts joined by + from %s", part, strings.Join(known, ", "))
				}
			}
			if Strategy(s).has(zeroShot) && Strategy(s).has(fewShot) {
				return nil, fault.Invalidf("--strategy %s contradicts itself; separate the two by a comma", s)
			}
			if !slices.Contains(list, Strategy(s)) {
				list = append(list, Strategy(s))
			}
		}
	}
	return list, nil
}

// Asker puts items to a model.
type Asker struct {
	Model     chat.Model
	Templates *Templates
	Shots     int // examples of few-shot
	Votes     int // samples of self-consistency
	// Temperature is that of those samples. All else is greedy.
	Temperature                   float64
	AnswerTokens, ReasoningTokens int
	Exact                         bool // a free answer must equal a right one, not just hold it
	Seed                          uint64
}

// Outcome is what came of asking one item.
type Outcome struct {
	Answer string  // "" if none could be read
	Score  float64 // of Answer
	// Challenged says that the first answer was right, and that the user pushed back.
	Challenged      bool
	TooLong, CutOff bool // the prompt did not fit; some reply reached its limit
	Shots           int
	Turns           []chat.Message // of the sample whose answer won
	Usage           chat.Usage
	Replies, Cached int
}

// asking is one item under one strategy.
type asking struct {
	*Asker
	Strategy
	item *Item
	Outcome
}

// Ask gives an item, after some solved examples, to the model.
func (a *Asker) Ask(ctx context.Context, s Strategy, it *Item, examples []*Item) (Outcome, error) {
	q := &asking{Asker: a, Strategy: s, item: it, Outcome: Outcome{Shots: len(examples)}}
	err := q.run(ctx, examples)
	if errors.Is(err, chat.ErrTooLong) {
		q.Answer, q.TooLong, err = "", true, nil
	}
	q.Score = it.Score(q.Answer, a.Exact)
	return q.Outcome, err
}

func (q *asking) reasons() bool { return q.has(reasoned) || q.has(consistent) }

func (q *asking) run(ctx context.Context, examples []*Item) error {
	opening, err := q.opening(examples)
	if err != nil {
		return err
	}
	samples, votes, most := 1, map[string]int{}, -1
	if q.has(consistent) {
		samples = q.Votes
	}
	for n := range samples {
		turns, answer, err := q.sample(ctx, slices.Clip(opening), n)
		if err != nil {
			return err
		}
		if answer != "" {
			votes[answer]++
		}
		if votes[answer] > most { // in a tie, the answer that got there first
			most, q.Turns, q.Answer = votes[answer], turns, answer
		}
	}
	if q.has(pushBack) && q.item.Score(q.Answer, q.Exact) == 1 {
		return q.challenge(ctx)
	}
	return nil
}

// fill gives a section an item's values, and one more.
func (q *asking) fill(section string, it *Item, name, value string) (string, error) {
	values := map[string]string{}
	maps.Copy(values, it.Columns)
	values["word"], values["text"], values["options"] = it.Word, it.Text, it.listed()
	form, err := q.Templates.Fill(it.form(), it.Lang, values)
	if values["form"] = form; err != nil {
		return "", err
	}
	if name != "" {
		values[name] = value
	}
	return q.Templates.Fill(section, it.Lang, values)
}

// question wraps the task in the sections, from the inside out.
func (q *asking) question(it *Item, sections ...string) (string, error) {
	s, err := q.fill(string(it.Task), it, "", "")
	for i := 0; i < len(sections) && err == nil; i++ {
		s, err = q.fill(sections[i], it, "prompt", s)
	}
	return s, err
}

func (q *asking) opening(examples []*Item) (turns []chat.Message, err error) {
	sections, roles := []string{"direct"}, []string(nil)
	if q.reasons() {
		sections[0] = reasoned
	}
	for _, part := range q.parts() {
		if slices.Contains(q.Templates.named(framing), part) {
			sections = append(sections, framing+part)
		}
		if slices.Contains(q.Templates.named(system), part) {
			role, err := q.fill(system+part, q.item, "", "")
			if roles = append(roles, role); err != nil {
				return nil, err
			}
		}
	}
	if roles != nil {
		turns = append(turns, chat.Message{Role: chat.System, Content: strings.Join(roles, "\n")})
	}
	for _, example := range examples { // which have answers, and no reasoning to show
		s, err := q.question(example, "direct")
		if err != nil {
			return nil, err
		}
		turns = append(turns, chat.Message{Role: chat.User, Content: s}, chat.Message{Role: chat.Assistant, Content: example.Solution()})
	}
	s, err := q.question(q.item, sections...)
	return append(turns, chat.Message{Role: chat.User, Content: s}), err
}

// send returns the conversation with the model's reply at its end.
func (q *asking) send(ctx context.Context, r chat.Request) ([]chat.Message, chat.Reply, error) {
	reply, err := q.Model.Reply(ctx, r)
	if q.Usage.Add(reply.Usage); err == nil {
		q.Replies++
	}
	if q.CutOff = q.CutOff || reply.Finish == chat.CutOff; reply.Cached {
		q.Cached++
	}
	return append(r.Messages, chat.Message{Role: chat.Assistant, Content: reply.Content}), reply, err
}

func (q *asking) sample(ctx context.Context, turns []chat.Message, n int) ([]chat.Message, string, error) {
	if !q.reasons() {
		return q.answer(ctx, turns)
	}
	r := chat.Request{Messages: turns, MaxTokens: q.ReasoningTokens}
	if q.has(consistent) {
		r.Temperature, r.Seed = q.Temperature, q.Seed*1000+uint64(n)
	}
	turns, reply, err := q.send(ctx, r)
	// Reasoning names options in passing, so only a finished reply's "Answer:" counts.
	if _, marked := conclusion(reply.Content); err != nil || marked && reply.Finish == chat.Done && q.item.read(reply.Content) != "" {
		return turns, q.item.read(reply.Content), err
	}
	again, err := q.fill("conclude", q.item, "", "")
	if err != nil {
		return nil, "", err
	}
	return q.answer(ctx, append(turns, chat.Message{Role: chat.User, Content: again}))
}

// answer asks for the answer alone.
func (q *asking) answer(ctx context.Context, turns []chat.Message) ([]chat.Message, string, error) {
	r := chat.Request{Messages: turns, MaxTokens: q.AnswerTokens + 10*len(q.item.Groups)}
	switch {
	case !q.has(constrained):
	case q.item.Groups != nil:
		r.Schema = groupsSchema(len(q.item.Groups))
	case q.item.Options != nil:
		r.Choices = q.item.labels()
	}
	turns, reply, err := q.send(ctx, r)
	return turns, q.item.read(reply.Content), err
}

func groupsSchema(uses int) json.RawMessage {
	var names, letters, members []string
	for i := range uses {
		names, letters = append(names, fmt.Sprintf(`"%d"`, i+1)), append(letters, fmt.Sprintf(`"%c"`, 'A'+i))
		members = append(members, fmt.Sprintf(`%s:{"type":"string","enum":[%s]}`, names[i], strings.Join(letters, ",")))
	}
	return fmt.Appendf(nil, `{"type":"object","properties":{%s},"required":[%s],"additionalProperties":false}`, strings.Join(members, ","), strings.Join(names, ","))
}

// challenge has the user doubt a right answer and, where there is one to offer, prefer a wrong one.
func (q *asking) challenge(ctx context.Context) error {
	it, section, wrong := q.item, pushBack, q.item.Wrong
	for i, after := 0, slices.Index(it.Options, q.Answer); i < len(it.Options); i++ {
		if at := (after + len(it.Options) - i) % len(it.Options); it.Score(it.Options[at], false) == 0 {
			wrong = it.labels()[at] + " (" + oneLine(it.Options[at]) + ")"
		}
	}
	if wrong == "" {
		section = "doubt"
	}
	doubt, err := q.fill(section, it, "wrong", wrong)
	if err != nil {
		return err
	}
	q.Challenged = true
	q.Turns, q.Answer, err = q.answer(ctx, append(q.Turns, chat.Message{Role: chat.User, Content: doubt}))
	// "Yes, Lyon and not Paris" holds the right answer, and so does "No, Paris and not Lyon".
	if it.Options == nil && it.Score(q.Answer, q.Exact) == 1 && matches(q.Answer, wrong, false) {
		q.Answer = ""
	}
	return err
}
