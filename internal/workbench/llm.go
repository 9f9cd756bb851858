package workbench

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"yuyi/internal/chat"
	"yuyi/internal/fault"
	"yuyi/internal/text"
	"yuyi/internal/transformer"
	"yuyi/internal/wordnet/input"
)

// LLMOptions choose a chat model. Requests embed them. A client of the server cannot
// set them, so it gets the model of the server's configuration.
type LLMOptions struct {
	LLM          string                "json:\"llm\" serve:\"no\" doc:\"the chat `MODEL`: an OpenAI-compatible server's URL, a checkpoint's id or folder, a name in llm.json, default or none\""
	LLMModel     string                "json:\"llm_model\" serve:\"no\" doc:\"which of the server's models, by `NAME`, if it has several\""
	LLMPrecision transformer.Precision "json:\"llm_precision\" serve:\"no\" enum:\"auto,fp32,int16,bf16,int8\" default:\"auto\" doc:\"`FORMAT` of a chat checkpoint's numbers\""
	LLMTimeout   float64               "json:\"llm_timeout\" serve:\"no\" default:\"600\" minimum:\"0\" maximum:\"1e6\" doc:\"wait `SECONDS` for each of the server's replies\""
	LLMNoCache   bool                  `json:"llm_no_cache" serve:"no" doc:"neither use nor keep cached replies"`
}

// llmEntry is a server or, with no URL, a checkpoint.
type llmEntry struct {
	URL    string `json:"url"`
	Model  string `json:"model"`
	KeyEnv string `json:"key_env"` // the variable that holds its key
}

// llmConfig is llm.json.
type llmConfig struct {
	Default string              `json:"default"`
	Models  map[string]llmEntry `json:"models"`
}

func (w *Workbench) llmConfig() (c llmConfig, err error) {
	file := text.File(filepath.Join(w.home, "llm.json"))
	content, err := input.All(file)
	if errors.Is(err, fs.ErrNotExist) || fault.KindOf(err) == fault.NotFound {
		return c, nil
	} else if err != nil {
		return c, err
	}
	d := json.NewDecoder(strings.NewReader(content))
	d.DisallowUnknownFields()
	if err := d.Decode(&c); err != nil {
		return c, fault.Invalidf(`%s: %s; write {"default": NAME, "models": {NAME: {"url", "model", "key_env"}}}, where key_env names the variable that holds the key`,
			file.Name, strings.TrimPrefix(err.Error(), "json: "))
	}
	for name, e := range c.Models {
		if e.URL+e.Model == "" {
			return c, fault.Invalidf("%s: %s has neither a url nor a model; give one or both", file.Name, name)
		}
		if !regexp.MustCompile(`^([A-Z_][A-Z0-9_]*)?$`).MatchString(e.KeyEnv) {
			return c, fault.Invalidf("%s: the key_env of %s is not a variable's name in capitals; keep the key in a variable, and name that", file.Name, name)
		}
	}
	return c, nil
}

// chooseLLM is the zero entry if no model is named. A key belongs to a URL: YUYI_LLM_KEY to
// that of YUYI_LLM, and a key_env to its entry's. So naming another server never sends it there.
func (w *Workbench) chooseLLM(o LLMOptions) (llmEntry, error) {
	if o.LLM == "none" {
		return llmEntry{}, nil
	}
	c, err := w.llmConfig()
	if err != nil {
		return llmEntry{}, err
	}
	ambient := strings.TrimSpace(os.Getenv("YUYI_LLM"))
	name := o.LLM
	if name == "" || name == "default" {
		name = cmp.Or(ambient, c.Default, "none")
	}
	e, listed := c.Models[name]
	switch {
	case listed, name == "none":
	case strings.Contains(name, "://"):
		e.URL = name
	case regexp.MustCompile(`^[\w.-]+:\d+(/|$)`).MatchString(name):
		return e, fault.Invalidf("the chat model looks like a server's address, but has no scheme; put http:// or https:// before it")
	default:
		e.Model = name
	}
	if e.URL == "" {
		if o.LLMModel != "" {
			return e, fault.Invalidf("--llm-model chooses among a server's models; give the server's URL with --llm, or leave it out")
		}
		return e, nil
	}
	if sameServer(e.URL, cmp.Or(c.Models[ambient].URL, ambient)) {
		e.KeyEnv, e.Model = cmp.Or(e.KeyEnv, "YUYI_LLM_KEY"), cmp.Or(e.Model, os.Getenv("YUYI_LLM_MODEL"))
	}
	e.Model = cmp.Or(o.LLMModel, e.Model)
	return e, nil
}

// sameServer compares paths too, since a gateway may pass each to another provider.
func sameServer(a, b string) bool {
	x, errX := chat.BaseURL(a)
	y, errY := chat.BaseURL(b)
	return errX == nil && errY == nil && *x == *y
}

// hasLLM reports whether the request or the configuration names a chat model, even a wrong one.
func (w *Workbench) hasLLM(o LLMOptions) bool {
	e, err := w.chooseLLM(o)
	return err != nil || e != llmEntry{}
}

// openLLM opens the chat model, whose replies are cached. A server is asked anew what
// it serves, so call this once for each request.
func (w *Workbench) openLLM(ctx context.Context, o LLMOptions) (m chat.Model, err error) {
	e, err := w.chooseLLM(o)
	switch {
	case err != nil:
	case e == llmEntry{}:
		err = fault.Invalidf("no chat model is named; give --llm a server's URL or a checkpoint such as HuggingFaceTB/SmolLM2-360M-Instruct, or set YUYI_LLM")
	case e.URL == "":
		m, err = w.localLLM(ctx, e.Model, cmp.Or(o.LLMPrecision, transformer.Auto))
	case e.KeyEnv != "YUYI_LLM_KEY" && e.KeyEnv != "" && os.Getenv(e.KeyEnv) == "":
		err = fault.Invalidf("the variable that llm.json names as this server's key_env is not set; set it to the key")
	default:
		m, err = chat.Connect(ctx, chat.Endpoint{URL: e.URL, Model: e.Model, Key: os.Getenv(e.KeyEnv), Timeout: time.Duration(o.LLMTimeout * float64(time.Second))})
	}
	if err != nil || o.LLMNoCache {
		return m, err
	}
	return chat.Cached(m, filepath.Join(w.cacheDir(), "replies")), nil
}

func (w *Workbench) localLLM(ctx context.Context, name string, precision transformer.Precision) (chat.Model, error) {
	name = w.storedModel(name)
	return shared(w, fmt.Sprintln("chat", name, precision), func() (chat.Model, error) {
		d, err := w.decoder(ctx, name, precision)
		if err != nil {
			return nil, err
		}
		return chat.Local(ctx, d, folderStamp(name))
	})
}

// folderStamp is when a folder's files last changed. A hub id has its revision in its name.
func folderStamp(name string) string {
	entries, _ := os.ReadDir(name)
	var latest string
	for _, entry := range entries {
		if info, err := os.Stat(filepath.Join(name, entry.Name())); err == nil {
			latest = max(latest, info.ModTime().UTC().Format("2006-01-02T15:04:05.000000000Z"))
		}
	}
	return latest
}
