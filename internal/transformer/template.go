package transformer

import (
	"context"
	"encoding/json"
	"errors"
)

// tokenizerSettings is tokenizer_config.json.
type tokenizerSettings struct {
	Begin    specialToken    `json:"bos_token"`
	End      specialToken    `json:"eos_token"`
	Unknown  specialToken    `json:"unk_token"`
	Pad      specialToken    `json:"pad_token"`
	Template json.RawMessage `json:"chat_template"`
}

// specialToken is a piece, or an object with it as its content.
type specialToken string

func (s *specialToken) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		return json.Unmarshal(data, &struct{ Content *string }{(*string)(s)})
	}
	return json.Unmarshal(data, (*string)(s))
}

// Chat is what a chat template reads. Messages and tools are in transformers' form: a message
// has "role" and "content", and perhaps "tool_calls". Each is a value that marshals to a JSON
// object, or a json.RawMessage; the order of its keys is kept.
type Chat struct {
	Messages, Tools []any
	Variables       map[string]any // such as Qwen3's enable_thinking
}

// ChatTemplate is the model's Jinja template, or fault.Unsupported if it has none.
func (d *Decoder) ChatTemplate(ctx context.Context) (string, error) { return "", errors.ErrUnsupported }

// ChatPrompt renders a conversation up to the start of the assistant's next turn.
func (d *Decoder) ChatPrompt(ctx context.Context, chat Chat) ([]int32, error) {
	return nil, errors.ErrUnsupported
}
