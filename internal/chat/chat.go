// Package chat talks to a language model: an OpenAI-compatible server, or a
// checkpoint on yuyi's own runtime.
package chat

import (
	"context"
	"encoding/json"
	"errors"
)

// Model answers conversations. It is safe for concurrent use.
type Model interface {
	// Reply gives the assistant's next message. One that was cut off is no error: see Reply.Finish.
	Reply(context.Context, Request) (Reply, error)
	Info() Info
}

// Info says what a model is. It never holds a key.
type Info struct {
	Model     string `json:"model"`
	Server    string `json:"server,omitempty"`    // empty for a checkpoint that yuyi runs
	Precision string `json:"precision,omitempty"` // of such a checkpoint
	// Revision changes with the weights, as far as can be known.
	Revision string `json:"revision,omitempty"`
	// Context is the most tokens of a prompt and its reply together, or 0 if that is unknown.
	Context int `json:"-"`
}

func (i Info) String() string {
	if i.Server != "" {
		return i.Model + " at " + i.Server
	}
	return i.Model + " (" + i.Precision + ")"
}

// ErrTooLong is in the chain of the error for a conversation that does not fit the model's context.
var ErrTooLong = errors.New("the prompt does not fit the model's context")

// Role says who speaks.
type Role string

// The roles.
const (
	System     Role = "system"
	User       Role = "user"
	Assistant  Role = "assistant"
	ToolResult Role = "tool"
)

// Message is one turn.
type Message struct {
	Role    Role   `json:"role"`
	Content string `json:"content"`
	Calls   []Call `json:"calls,omitempty"`   // that an assistant makes
	CallID  string `json:"call_id,omitempty"` // that a tool's result answers
}

// Call is a model's use of a tool. From a checkpoint, its name and the form of
// its arguments are valid. A server may send anything, so check both.
type Call struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"` // a JSON object
}

// Tool is a function that the model may call.
type Tool struct {
	Name        string          `json:"name"` // letters, digits, "_" and "-"
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"` // the JSON Schema of an object
}

// Request asks for one message. It has at most one of Tools, Schema and Choices.
type Request struct {
	Messages []Message `json:"messages"`
	Tools    []Tool    `json:"tools,omitempty"`
	// MustCall leaves the model no choice but to call one of the tools.
	MustCall bool `json:"must_call,omitempty"`
	// Schema is the JSON Schema of an object, which the reply's content is to be. The model is
	// not shown it, so the prompt should describe it. A checkpoint writes properties in their order here.
	Schema json.RawMessage `json:"schema,omitempty"`
	// Choices are the strings of which the reply's content is to be one.
	// A server may ignore these and Schema, so check the content.
	Choices     []string `json:"choices,omitempty"`
	MaxTokens   int      `json:"max_tokens"`  // 0 is DefaultMaxTokens
	Temperature float64  `json:"temperature"` // 0 takes the likeliest token
	// Seed also tells the samples of one prompt apart in the cache.
	Seed uint64 `json:"seed"`
	// Stream, if set, is given the reply's content in pieces, as it is written.
	Stream func(piece string) `json:"-"`
}

// DefaultMaxTokens bounds a reply, since small models can repeat themselves without end.
const DefaultMaxTokens = 512

// Finish says why a reply ended.
type Finish string

// The ways to end.
const (
	Done     Finish = "stop"           // with content, or with calls
	CutOff   Finish = "length"         // at MaxTokens, or the end of the context. It has no calls, and its JSON is unfinished
	Filtered Finish = "content_filter" // the server withheld it, or the model refused
)

// Reply is a model's message, which can be appended to the conversation.
type Reply struct {
	Message
	Finish Finish `json:"finish"`
	Usage  Usage  `json:"usage"` // of a cached reply: what it took when it was made
	Cached bool   `json:"-"`
}

// Usage is what replies cost. Tokens are 0 if the server does not count them.
type Usage struct {
	PromptTokens int     `json:"prompt_tokens"`
	ReplyTokens  int     `json:"reply_tokens"`
	Seconds      float64 `json:"seconds"`
}

// Add counts more in.
func (u *Usage) Add(more Usage) {
	u.PromptTokens += more.PromptTokens
	u.ReplyTokens += more.ReplyTokens
	u.Seconds += more.Seconds
}
