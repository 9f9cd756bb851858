package workbench

import (
	"cmp"
	"context"
	"os"

	"yuyi/internal/chat"
	"yuyi/internal/fault"
)

// LLMOptions choose a chat model.
type LLMOptions struct {
	LLM string `json:"llm" doc:"the chat model: an OpenAI-compatible server's URL, a name in llm.json, a checkpoint's id or folder, or none (default: $YUYI_LLM)"`
}

// hasLLM reports whether the request or the configuration names a chat model.
func (w *Workbench) hasLLM(o LLMOptions) bool {
	name := cmp.Or(o.LLM, os.Getenv("YUYI_LLM"))
	return name != "" && name != "none"
}

// openLLM opens the chat model, whose replies are cached.
func (w *Workbench) openLLM(context.Context, LLMOptions) (chat.Model, error) {
	return nil, fault.Errorf(fault.Unsupported, "no chat model can be opened yet")
}
