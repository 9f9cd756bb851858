package chat

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Tools are put to every checkpoint in one way, that of Hermes and Qwen, since most small models' templates know none.
const (
	callOpen, callClose = "<tool_call>", "</tool_call>"
	toolsIntro          = "You may call these tools:\n<tools>\n%s</tools>\nTo call one, write\n" +
		callOpen + "\n{\"name\": <its name>, \"arguments\": <a JSON object>}\n" + callClose
)

// plainTurns writes tools, calls and results into the text of turns that any template takes.
func plainTurns(r Request) (turns []Message) {
	var tools strings.Builder
	for _, t := range r.Tools {
		line, _ := json.Marshal(t.declared()) // a schema that is not JSON fails where it is used
		tools.Write(append(line, '\n'))
	}
	messages := r.Messages
	if tools.Len() > 0 {
		at := 0
		for at < len(messages) && messages[at].Role == System {
			at++
		}
		messages = slices.Insert(slices.Clone(messages), at, Message{Role: System, Content: fmt.Sprintf(toolsIntro, tools.String())})
	}
	for _, m := range messages {
		if m.Role == ToolResult {
			m.Role, m.Content = User, "<tool_response>\n"+m.Content+"\n</tool_response>"
		}
		for _, c := range m.Calls {
			m.Content = strings.TrimSpace(fmt.Sprintf("%s\n%s\n{\"name\": %q, \"arguments\": %s}\n%s", m.Content, callOpen, c.Name, c.validArguments(), callClose))
		}
		if last := len(turns) - 1; last >= 0 && turns[last].Role == m.Role {
			turns[last].Content += "\n\n" + m.Content
		} else {
			turns = append(turns, Message{Role: m.Role, Content: m.Content})
		}
	}
	return turns
}

// writtenCall reads the JSON of a call. It is nil if that is none.
func writtenCall(r Request, text string) []Call {
	var call struct {
		Name      string
		Arguments json.RawMessage
	}
	if json.Unmarshal([]byte(text), &call) != nil || call.Name == "" {
		return nil
	}
	return []Call{{callID(r, 0), call.Name, string(call.Arguments)}}
}

// toolless is a server that would drop the tools without a word, as llama.cpp does if its model's
// template knows none. So it is told of them as a checkpoint is, and held to a call by a schema.
type toolless struct{ Model }

func (t toolless) Reply(ctx context.Context, r Request) (reply Reply, err error) {
	plain := r
	if plain.Messages, plain.Tools, plain.MustCall = plainTurns(r), nil, false; len(r.Tools) == 0 {
		return t.Model.Reply(ctx, plain)
	}
	plain.Stream = nil
	calls := r.MustCall
	if !calls {
		if reply, err = t.Model.Reply(ctx, plain); err != nil {
			return reply, err
		}
		if reply.Content, _, calls = strings.Cut(reply.Content, callOpen); r.Stream != nil && reply.Content != "" {
			r.Stream(reply.Content)
		}
	}
	if !calls {
		return reply, nil
	}
	var forms []string
	for _, tool := range r.Tools {
		forms = append(forms, fmt.Sprintf(`{"type":"object","properties":{"name":{"const":%q},"arguments":%s},"required":["name","arguments"],"additionalProperties":false}`,
			tool.Name, tool.declared().Parameters))
	}
	plain.Schema = json.RawMessage(`{"anyOf":[` + strings.Join(forms, ",") + `]}`)
	call, err := t.Model.Reply(ctx, plain)
	reply.Usage.Add(call.Usage)
	if reply.Role, reply.Finish = Assistant, call.Finish; call.Finish == Done {
		reply.Calls = writtenCall(r, call.Content)
	}
	return reply, err
}
