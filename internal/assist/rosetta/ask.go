package rosetta

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"yuyi/internal/chat"
)

// Asker puts a puzzle to a chat model. It is for one goroutine.
type Asker struct {
	Model           chat.Model
	AnswerTokens    int // of an answer or a hypothesis; 0 suits a model that does not reason first
	ReasoningTokens int
	Seed            uint64
	Spent
}

// Spent is what a model was asked, and what came of it.
type Spent struct {
	Replies  int `json:"replies"`
	Unusable int `json:"unusable" doc:"replies with no answer or hypothesis, and prompts that did not fit"`
	chat.Usage
}

// Add counts more in.
func (s *Spent) Add(more Spent) {
	s.Replies, s.Unusable = s.Replies+more.Replies, s.Unusable+more.Unusable
	s.Usage.Add(more.Usage)
}

// reply is empty if the prompt is too long for the model, which is the model's failure and not the run's.
func (a *Asker) reply(ctx context.Context, r chat.Request) (chat.Reply, error) {
	reply, err := a.Model.Reply(ctx, r)
	a.Add(Spent{Replies: 1, Usage: reply.Usage})
	if errors.Is(err, chat.ErrTooLong) {
		return chat.Reply{}, nil
	}
	if _, after, thought := strings.Cut(reply.Content, "</think>"); thought {
		reply.Content = after
	}
	return reply, err
}

func (p Puzzle) called() string {
	if p.unnamed {
		return "the unknown language"
	}
	return capitalise(p.Language)
}

// statement holds no answer.
func (p Puzzle) statement() string {
	s := fmt.Sprintf("This is a Linguistics Olympiad puzzle. Here are sentences in %s with their English translations.\n\n", p.called())
	var pairs strings.Builder
	for _, pair := range p.Given {
		fmt.Fprintf(&pairs, "%s = %s\n", pair.Foreign, pair.English)
	}
	return s + pairs.String() + flag(p.Note != "", "\nNote: "+p.Note+"\n") + "\n"
}

// Translate asks for one answer, at once or after a chain of thought.
func (a *Asker) Translate(ctx context.Context, p Puzzle, q Question, reason bool) (string, error) {
	const brief = "Reply with the translation alone."
	into := p.called()
	if q.ToEnglish {
		into = "English"
	}
	task := fmt.Sprintf("%sTranslate into %s: %s\n", p.statement(), into, q.Text)
	messages := []chat.Message{{Role: chat.User, Content: task + brief}}
	marker := regexp.MustCompile(`(?im)^[\W_]*(?:final )?(?:answer|translation)[*_ ]*:[*_ ]*(\S.*)`)
	if reason {
		messages[0].Content = task + "Think step by step: work out the words, their parts and their order from the examples. End with a line that begins with \"Answer:\"."
		thought, err := a.reply(ctx, chat.Request{Messages: messages, MaxTokens: a.ReasoningTokens, Seed: a.Seed})
		if found := marker.FindAllStringSubmatch(thought.Content, -1); err != nil {
			return "", err
		} else if found != nil && thought.Finish == chat.Done {
			return bare(lastOf(found)[1], q), nil
		}
		messages = append(messages, chat.Message{Role: chat.Assistant, Content: thought.Content},
			chat.Message{Role: chat.User, Content: fmt.Sprintf("So what is %q in %s? %s", q.Text, into, brief)})
	}
	reply, err := a.reply(ctx, chat.Request{Messages: messages, MaxTokens: max(a.AnswerTokens, 64), Seed: a.Seed})
	answer := ""
	for line := range strings.Lines(reply.Content) {
		if line = strings.TrimSpace(line); answer == "" && !strings.HasSuffix(line, ":") {
			answer = line
		}
	}
	if found := marker.FindStringSubmatch(reply.Content); found != nil {
		answer = found[1]
	}
	if answer = bare(answer, q); answer == "" {
		a.Unusable++
	}
	return answer, err
}

// bare removes what a model puts around an answer: marks, and the question in the form of a pair.
func bare(answer string, q Question) string {
	if left, right, paired := strings.Cut(answer, " = "); paired && plain(right) == plain(q.Text) {
		answer = left
	} else if paired {
		answer = right
	}
	return strings.Trim(answer, "\"“”*` \r\t")
}
