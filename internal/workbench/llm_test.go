package workbench

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Choosing opens no connection.
func TestAKeyGoesOnlyToItsOwnServer(t *testing.T) {
	w := &Workbench{home: t.TempDir()}
	t.Setenv("YUYI_LLM", "")
	t.Setenv("OPENAI_BASE_URL", "https://ambient.test/v1")
	if w.hasLLM(LLMOptions{}) {
		t.Error("a model was chosen that nobody named")
	}
	configure := func(content string) {
		if err := os.WriteFile(filepath.Join(w.home, "llm.json"), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	configure(`{"default": "lab", "models": {"lab": {"url": "https://lab.test", "key_env": "LAB_KEY"}, "small": {"model": "a/b"}}}`)
	t.Setenv("YUYI_LLM_MODEL", "big")
	for _, c := range []struct {
		ambient, flag string
		want          llmEntry
	}{
		{"", "", llmEntry{"https://lab.test", "", "LAB_KEY"}},
		{"", "none", llmEntry{}},
		{"none", "default", llmEntry{}},
		{"", "small", llmEntry{Model: "a/b"}},
		{"", "https://lab.test", llmEntry{URL: "https://lab.test"}},
		{"https://a.test", "", llmEntry{"https://a.test", "big", "YUYI_LLM_KEY"}},
		{"https://a.test", "https://A.test/v1/", llmEntry{"https://A.test/v1/", "big", "YUYI_LLM_KEY"}},
		{"https://a.test", "http://a.test", llmEntry{URL: "http://a.test"}},
		{"https://a.test", "https://a.test:8443", llmEntry{URL: "https://a.test:8443"}},
		{"https://a.test", "https://b.test", llmEntry{URL: "https://b.test"}},
		{"https://a.test", "lab", llmEntry{"https://lab.test", "", "LAB_KEY"}},
	} {
		t.Setenv("YUYI_LLM", c.ambient)
		if got, err := w.chooseLLM(LLMOptions{LLM: c.flag}); err != nil || got != c.want {
			t.Errorf("%+v: got %+v, %v", c, got, err)
		}
	}
	for _, entry := range []string{`"key": "sk-secret"`, `"key_env": "sk-secret"`} {
		configure(`{"models": {"lab": {"url": "https://lab.test", ` + entry + `}}}`)
		if _, err := w.chooseLLM(LLMOptions{}); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v", entry, err)
		}
	}
}
