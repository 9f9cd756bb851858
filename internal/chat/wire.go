package chat

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
)

type object = map[string]any

// wireRequest is the body of a request to /chat/completions.
func wireRequest(model string, r Request, completionTokens, ownTemperature bool) object {
	var messages, tools []object
	for _, m := range r.Messages {
		messages = append(messages, wireMessage(m))
	}
	// llama.cpp takes the seed 2^32-1 for "random", and others take no more than 31 bits.
	body := object{"model": model, "messages": messages, "seed": r.Seed % (1 << 31)}
	limit := "max_tokens"
	if completionTokens {
		limit = "max_completion_tokens"
	}
	if body[limit] = cmp.Or(r.MaxTokens, DefaultMaxTokens); !ownTemperature {
		body["temperature"] = r.Temperature
	}
	for _, t := range r.Tools {
		tools = append(tools, object{"type": "function", "function": t.declared()})
	}
	if tools != nil {
		if body["tools"] = tools; r.MustCall {
			body["tool_choice"] = "required"
		}
	}
	format := func(schema object) {
		body["response_format"] = object{"type": "json_schema", "json_schema": schema}
	}
	if r.Schema != nil {
		format(object{"name": "reply", "schema": r.Schema})
	} else if r.Choices != nil { // the protocol takes only objects
		format(object{"name": "reply", "strict": true, "schema": object{
			"type": "object", "properties": object{"answer": object{"type": "string", "enum": r.Choices}},
			"required": []string{"answer"}, "additionalProperties": false,
		}})
		body[limit] = body[limit].(int) + 16
	}
	if r.Stream != nil {
		body["stream"], body["stream_options"] = true, object{"include_usage": true}
	}
	return body
}

// declared gives a tool without parameters the schema that says so.
func (t Tool) declared() Tool {
	if t.Parameters == nil {
		t.Parameters = json.RawMessage(`{"type":"object","properties":{}}`)
	}
	return t
}

func wireMessage(m Message) object {
	message := object{"role": m.Role, "content": m.Content}
	if m.Role == ToolResult {
		message["tool_call_id"] = m.CallID
	}
	var calls []object
	for _, c := range m.Calls {
		calls = append(calls, object{"id": c.ID, "type": "function", "function": object{"name": c.Name, "arguments": c.validArguments()}})
		message["tool_calls"] = calls
	}
	return message
}

// validArguments is for telling a model of its own earlier call: servers refuse a history that is not JSON.
func (c Call) validArguments() string {
	if !json.Valid([]byte(c.Arguments)) {
		return "{}"
	}
	return c.Arguments
}

// completion is a whole reply, or one chunk of a stream.
type completion struct {
	Choices []struct {
		Message, Delta *struct {
			Content, Refusal string
			Calls            []struct {
				Index    int
				ID       string
				Function struct {
					Name      string
					Arguments json.RawMessage // a string or, from some servers, the object itself
				}
			} `json:"tool_calls"`
		}
		Finish Finish `json:"finish_reason"`
	}
	Usage *struct {
		Prompt int `json:"prompt_tokens"`
		Reply  int `json:"completion_tokens"`
	}
	Error any
}

// decode tells a connection that broke, which is worth another try, from an answer of another protocol.
func decode(body io.Reader, v any) error {
	data, err := io.ReadAll(body)
	if err == nil && json.Unmarshal(data, v) != nil {
		return errNotProtocol
	}
	return err
}

// assembly is a reply as its chunks arrive.
type assembly struct {
	Reply
	content strings.Builder
	indexes []int // of each call in the stream
	refused bool
}

func (a *assembly) add(data []byte) error {
	var c completion
	if json.Unmarshal(data, &c) != nil {
		return errNotProtocol
	}
	if c.Error != nil {
		return newRefusal(http.StatusInternalServerError, nil, data)
	}
	if c.Usage != nil {
		a.Usage.PromptTokens, a.Usage.ReplyTokens = c.Usage.Prompt, c.Usage.Reply
	}
	if len(c.Choices) == 0 {
		return nil
	}
	choice := c.Choices[0]
	if a.Finish = cmp.Or(choice.Finish, a.Finish); choice.Message != nil {
		a.Finish = cmp.Or(a.Finish, Done)
	}
	m := cmp.Or(choice.Message, choice.Delta)
	if m == nil {
		return nil
	}
	a.content.WriteString(m.Content)
	a.refused = a.refused || m.Refusal != ""
	for _, part := range m.Calls {
		i := slices.Index(a.indexes, part.Index)
		if i < 0 || choice.Message != nil || part.ID != "" && part.ID != a.Calls[i].ID {
			if i >= 0 {
				a.indexes[i] = -1 // some servers give every call the index 0
			}
			i, a.indexes, a.Calls = len(a.Calls), append(a.indexes, part.Index), append(a.Calls, Call{ID: part.ID})
		}
		var arguments string
		if json.Unmarshal(part.Function.Arguments, &arguments) != nil {
			arguments = string(part.Function.Arguments)
		}
		a.Calls[i].Name, a.Calls[i].Arguments = cmp.Or(a.Calls[i].Name, part.Function.Name), a.Calls[i].Arguments+arguments
	}
	return nil
}

// stream reads server-sent events, and calls grown after each.
func (a *assembly) stream(body io.Reader, grown func()) error {
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, maxBody)
	var data []byte
	for more := true; more; {
		more = lines.Scan()
		if part, ok := bytes.CutPrefix(lines.Bytes(), []byte("data:")); ok {
			data = append(append(data, part...), '\n')
		}
		if data = bytes.TrimSpace(data); len(lines.Bytes()) > 0 || len(data) == 0 {
			continue
		}
		if string(data) == "[DONE]" {
			a.Finish = cmp.Or(a.Finish, Done)
			return nil
		}
		if !more && !json.Valid(data) {
			break
		}
		if err := a.add(data); err != nil {
			return err
		}
		data = data[:0]
		grown()
	}
	if a.Finish == "" {
		return cmp.Or(lines.Err(), io.ErrUnexpectedEOF)
	}
	return nil
}

func (s *server) read(body io.Reader, header http.Header, r Request) (_ Reply, err error) {
	var a assembly
	shown := 0
	show := func(text string) {
		if r.Stream != nil && len(text) > shown {
			r.Stream(text[shown:])
			shown = len(text)
		}
	}
	if strings.HasPrefix(header.Get("Content-Type"), "text/event-stream") {
		err = a.stream(body, func() {
			if r.Choices == nil {
				show(s.showable(a.content.String()))
			}
		})
	} else {
		var whole json.RawMessage
		if err = decode(body, &whole); err == nil {
			err = a.add(whole)
		}
		if err == nil && a.Finish == "" {
			err = errNotProtocol
		}
	}
	if err != nil && shown > 0 {
		err = fmt.Errorf("%w: %s", errMidway, err.Error())
	}
	if err != nil {
		return Reply{}, err
	}
	reply := a.finish(r, s.hide)
	show(reply.Content)
	return reply, nil
}

func (a *assembly) finish(r Request, hide func(string) string) Reply {
	a.Role, a.Content = Assistant, hide(a.content.String())
	switch {
	case a.refused || a.Finish == Filtered:
		a.Finish, a.Calls = Filtered, nil
	case a.Finish == CutOff:
		a.Calls = nil
	default:
		a.Finish = Done
	}
	for i, c := range a.Calls {
		a.Calls[i] = Call{hide(cmp.Or(c.ID, callID(r, i))), hide(c.Name), hide(cmp.Or(c.Arguments, "{}"))}
	}
	var chosen struct{ Answer *string }
	if r.Choices != nil && json.Unmarshal([]byte(a.Content), &chosen) == nil && chosen.Answer != nil {
		a.Content = hide(*chosen.Answer)
	}
	return a.Reply
}

// callID is unique in a conversation, and the same in each run so that the next request is found in the cache.
func callID(r Request, i int) string { return fmt.Sprintf("call%03d%02d", len(r.Messages), i) }
