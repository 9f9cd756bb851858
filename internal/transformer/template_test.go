package transformer

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"yuyi/internal/fault"
)

func TestChatPrompts(t *testing.T) {
	hello := Chat{Messages: []any{map[string]string{"role": "user", "content": "茶 <b>"}}}
	d := loadDecoder(t, "testdata/llama", FP32)
	ids := succeeds(d.ChatPrompt(t.Context(), hello))
	if got := d.tokenizer.Decode(ids); got != "<|im_start|>user\n茶 <b><|im_end|>\n<|im_start|>assistant\n" || !d.tokenizer.Special(ids[0]) {
		t.Errorf("got %q", got)
	}
	if _, err := loadDecoder(t, "testdata/gpt2", FP32).ChatPrompt(t.Context(), hello); fault.KindOf(err) != fault.Unsupported {
		t.Errorf("with no template: %v", err)
	}

	// The expected texts are Python's: blocks are trimmed, keys keep their order, and JSON has spaces and no escapes.
	withTools := hello
	withTools.Tools = []any{json.RawMessage(`{"name":"茶<","a":[1,2.5,null,true]}`)}
	named := []map[string]string{{"name": "default", "template": "plain"}, {"name": "tool_use", "template": "tools"}}
	for _, c := range []struct {
		template any
		chat     Chat
		want     string
	}{
		{"{{ bos_token }}{{ tools[0] | tojson }}", withTools, `<|im_start|>{"name": "茶<", "a": [1, 2.5, null, true]}`},
		{"  {% if tools is none %}\nnone\n  {% endif %}\n", hello, "none\n"},
		{"{{ terse }}", Chat{Variables: map[string]any{"terse": false}}, "False"},
		{named, hello, "plain"},
		{named, withTools, "tools"},
		{"{{ raise_exception('roles must alternate') }}", hello, "roles must alternate"},
		{"{% if %}", hello, "fails on this conversation"},
	} {
		dir := reconfigured(t, "gpt2", nil)
		settings := map[string]any{"chat_template": c.template, "bos_token": map[string]string{"content": "<|im_start|>"}}
		if err := os.WriteFile(filepath.Join(dir, "tokenizer_config.json"), succeeds(json.Marshal(settings)), 0o666); err != nil {
			t.Fatal(err)
		}
		d := loadDecoder(t, dir, FP32)
		ids, err := d.ChatPrompt(t.Context(), c.chat)
		if got := d.tokenizer.Decode(ids); got != c.want && (err == nil || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%v: got %q and %v", c.template, got, err)
		}
	}
}
