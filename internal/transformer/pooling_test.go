package transformer

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"yuyi/internal/fault"
)

func TestAHubModelsPoolingIsNeverGuessed(t *testing.T) {
	commit := strings.Repeat("ab", 20)
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		model, rest, _ := strings.Cut(r.URL.Path, "/resolve/")
		_, name, _ := strings.Cut(rest, "/")
		data, err := os.ReadFile("testdata/bert/" + name)
		if model == "/org/first" && name == "1_Pooling/config.json" {
			data = []byte(`{"pooling_mode_cls_token": true, "pooling_mode_mean_tokens": false}`)
		} else if err != nil {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("X-Repo-Commit", commit)
		w.Header().Set("Etag", fmt.Sprintf(`"%x"`, sha256.Sum256(data)))
		w.Header().Set("Content-Length", fmt.Sprint(len(data)))
		_, _ = w.Write(data)
	}))
	defer hub.Close()
	for name, value := range map[string]string{"HF_ENDPOINT": hub.URL, "HF_HUB_CACHE": t.TempDir(), "HF_HUB_OFFLINE": ""} {
		t.Setenv(name, value)
	}
	encoders := map[string]*Encoder{}
	for _, name := range []string{"org/first", "org/plain", "org/unasked", "sentence-transformers/all-MiniLM-L12-v2"} {
		e, err := Load(t.Context(), name, FP32)
		if err != nil {
			t.Fatal(err)
		}
		defer e.Close()
		encoders[name] = e
	}
	expect := func(name string, want Pooling) {
		t.Helper()
		if got, err := encoders[name].Pooling(t.Context()); got != want {
			t.Errorf("%s pools by %q, want %s: %v", name, got, want, err)
		}
	}
	for range 2 {
		expect("org/first", CLSToken)
		expect("org/plain", MeanTokens)
		hub.Close()
	}
	expect("sentence-transformers/all-MiniLM-L12-v2", MeanTokens)
	if _, err := encoders["org/unasked"].Pooling(t.Context()); fault.KindOf(err) != fault.Unavailable {
		t.Errorf("with no network: %v", err)
	}
}
