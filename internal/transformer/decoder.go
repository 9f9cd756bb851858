package transformer

import (
	"context"
	"errors"

	"yuyi/internal/subword"
)

// Int8 keeps a decoder's matrices in 8 bits. An encoder takes it for Auto.
const Int8 Precision = "int8"

// Kind is what a checkpoint predicts.
type Kind string

// The kinds.
const (
	Causal Kind = "causal" // for LoadDecoder
	Masked Kind = "masked" // for Load; Encoder.MaskedLM tells whether it has the head
)

// KindOf reads a model's config.json, and refuses an architecture that is not run here.
func KindOf(ctx context.Context, name string) (Kind, error) { return "", errors.ErrUnsupported }

// LoadTokenizer opens the tokeniser of any model, or a tokenizer.json, and downloads no weights.
func LoadTokenizer(ctx context.Context, name string) (*subword.Tokenizer, error) {
	return nil, errors.ErrUnsupported
}

// Decoder is a causal language model. It is safe for concurrent use.
type Decoder struct{}

// LoadDecoder opens the model in a folder or on the hub. Auto is Int8, which is
// for generating; scores that are to be reported call for FP32.
func LoadDecoder(ctx context.Context, name string, precision Precision) (*Decoder, error) {
	return nil, errors.ErrUnsupported
}

// Close releases the model.
func (d *Decoder) Close() error { return nil }

// Name is the folder, or the hub id with its revision.
func (d *Decoder) Name() string { return "" }

// Precision is the one in use, never Auto.
func (d *Decoder) Precision() Precision { return FP32 }

// Tokenizer is the model's own. Its Frame is what transformers puts around a text.
func (d *Decoder) Tokenizer() *subword.Tokenizer { return nil }

// Subwords returns the ids of a text's subwords, without the special tokens.
func (d *Decoder) Subwords(s string) []int32 { return nil }

// Start is the token that begins a text, if the model has one.
func (d *Decoder) Start() (int32, bool) { return 0, false }

// Ends are the tokens that end a text or a turn.
func (d *Decoder) Ends() []int32 { return nil }

// Context is the most tokens that the model reads.
func (d *Decoder) Context() int { return 0 }

// Width is the size of one layer's hidden state.
func (d *Decoder) Width() int { return 0 }

// Depth is the number of layers.
func (d *Decoder) Depth() int { return 0 }

// Sequence is tokens to score. The last is never read unless it is in At, so there may be Context()+1.
type Sequence struct {
	IDs []int32
	// From is the first token to score, and counts as 1 if less. With len(IDs), none is.
	From    int
	Entropy bool
	// At are places whose whole distribution is wanted: that of the token after IDs[at].
	At []int
}

// Scores are in nats.
type Scores struct {
	LogProbs      []float32   // of each of IDs[max(From, 1):], given the tokens before it
	Entropies     []float32   // of the distributions that those come from
	Distributions [][]float32 // log-probabilities by id, for each of At
}

// Score runs the sequences on all cores, with no padding and each shared prefix
// once. So the more it is given in one call, the less each costs.
func (d *Decoder) Score(ctx context.Context, sequences []Sequence) ([]Scores, error) {
	return nil, errors.ErrUnsupported
}

// States returns each sequence's hidden states at its places At, after so many layers.
// As in transformers, layer 0 is the embeddings and the last is normalised.
func (d *Decoder) States(ctx context.Context, sequences []Sequence, layer int) ([][][]float32, error) {
	return nil, errors.ErrUnsupported
}

// Session is a sequence that grows, with its KV cache. It is not safe for concurrent use.
type Session struct{}

// NewSession begins an empty sequence.
func (d *Decoder) NewSession() *Session { return &Session{} }

// Decoder is the session's model.
func (s *Session) Decoder() *Decoder { return nil }

// IDs are the tokens so far. They must not be changed.
func (s *Session) IDs() []int32 { return nil }

// Feed appends one or more tokens and returns the log-probabilities of the next, by id.
func (s *Session) Feed(ctx context.Context, ids ...int32) ([]float32, error) {
	return nil, errors.ErrUnsupported
}

// Set makes ids the whole sequence, and runs only what follows the prefix that it shares with the old one.
func (s *Session) Set(ctx context.Context, ids []int32) ([]float32, error) {
	return nil, errors.ErrUnsupported
}

// Cut keeps the first n tokens.
func (s *Session) Cut(n int) {}

// Fork returns a session with the same tokens, which goes its own way.
func (s *Session) Fork() *Session { return s }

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
