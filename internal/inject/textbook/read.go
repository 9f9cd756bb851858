package textbook

import (
	"cmp"
	"slices"
	"strings"

	"yuyi/internal/chat"
	"yuyi/internal/fault"
	"yuyi/internal/text"
)

const recordForms = `write one object a line: {"messages": [{"role", "content"}]}, {"prompt", "completion"} or {"instruction", "input", "output"}`

// Read takes JSONL in the forms that instruction data usually has. Each turn of the assistant is a lesson.
func Read(source text.Source) (lessons []Lesson, _ error) {
	type record struct {
		Lesson
		Prompt, Completion, Instruction, Input, Output string
	}
	err := text.EachRecord(source.Held(), recordForms, func(line int, r record) error {
		if question := cmp.Or(r.Prompt, strings.TrimSpace(r.Instruction+"\n\n"+r.Input)); r.Messages == nil && question != "" {
			r.Messages = conversation(question, cmp.Or(r.Completion, r.Output))
		}
		had := len(lessons)
		for i := range r.Messages {
			m := &r.Messages[i]
			if m.Role = chat.Role(strings.ToLower(string(m.Role))); !slices.Contains([]chat.Role{chat.System, chat.User, chat.Assistant}, m.Role) {
				return source.Errorf(line, "message %d has the role %q; it must be system, user or assistant", i+1, m.Role)
			}
			if m.Role == chat.Assistant && m.Content != "" && i > 0 {
				lessons = append(lessons, Lesson{cmp.Or(r.Task, "other"), r.Split, r.Word, r.Sense, r.Messages[:i+1], nil})
			}
		}
		if len(lessons) == had {
			return source.Errorf(line, "this has no question with an answer; %s", recordForms)
		}
		last := &lessons[len(lessons)-1]
		if last.Choices = r.Choices; len(r.Choices) > 0 && last.right() < 0 {
			return source.Errorf(line, `the answer begins with none of "choices"; add the right one, or leave them out`)
		}
		return nil
	})
	if err != nil {
		return nil, err
	} else if lessons == nil {
		return nil, fault.Invalidf("%s is empty; %s", source.Name, recordForms)
	}
	return lessons, nil
}

// right is the longest choice that the answer begins with, or -1.
func (l Lesson) right() int {
	found, length := -1, 0
	for i, choice := range l.Choices {
		if len(choice) > length && strings.HasPrefix(l.Messages[len(l.Messages)-1].Content, choice) {
			found, length = i, len(choice)
		}
	}
	return found
}
