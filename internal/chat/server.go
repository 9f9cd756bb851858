package chat

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"yuyi/internal/fault"
	"yuyi/internal/progress"
)

// Endpoint is a server that the user named. The client is ours because openai-go
// would add 1 ms to every start of yuyi, and over a minute to its build.
type Endpoint struct {
	URL     string
	Model   string // may be empty if the server has only one
	Key     string
	Timeout time.Duration // of one attempt
}

type server struct {
	Endpoint
	info    Info
	backoff time.Duration // before the first retry
	// Reasoning models refuse max_tokens and temperature, which the other servers need.
	completionTokens, ownTemperature atomic.Bool
}

// BaseURL checks a server's address, and returns the part before /chat/completions.
// Its errors do not quote the address, which may hold a secret.
func BaseURL(address string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return nil, fault.Invalidf("the chat server's address is not an http or https URL; give one such as http://127.0.0.1:8080/v1")
	}
	if u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		return nil, fault.Invalidf("the chat server's URL holds a user, a query or a fragment, which results would show; take that out, and give any key by YUYI_LLM_KEY or llm.json")
	}
	path, whole := strings.CutSuffix(strings.TrimRight(u.Path, "/"), "/chat/completions")
	if path == "" && !whole {
		path = "/v1"
	}
	return &url.URL{Scheme: u.Scheme, Host: strings.ToLower(u.Host), Path: path}, nil
}

// Connect asks a server which models it has. It sends no text.
func Connect(ctx context.Context, e Endpoint) (Model, error) { return connect(ctx, e, time.Second/2) }

func connect(ctx context.Context, e Endpoint, backoff time.Duration) (Model, error) {
	base, err := BaseURL(e.URL)
	if err != nil {
		return nil, err
	}
	e.URL, e.Key = base.String(), strings.TrimSpace(e.Key)
	if strings.ContainsFunc(e.Key, func(r rune) bool { return r < ' ' || r > '~' }) {
		return nil, fault.Invalidf("the key for %s holds a line end or a character that is not ASCII; copy it again", e.URL)
	}
	s := &server{Endpoint: e, backoff: backoff}
	var list struct{ Data []listedModel }
	_, err = s.exchange(ctx, "/models", nil, func(body io.Reader, _ http.Header) error { return decode(body, &list) })
	// Not every server lists its models, or lets every key see them.
	if r, refused := errors.AsType[*refusal](err); e.Model != "" && (refused && r.status/100 == 4 && r.status != http.StatusUnauthorized || errors.Is(err, errNotProtocol)) {
		err = nil
	}
	if err != nil {
		return nil, s.explain(err)
	}
	if err := s.choose(ctx, list.Data); err != nil || s.info.Revision == "" {
		return s, err
	}
	return s.asLlamaCpp(ctx), nil
}

// asLlamaCpp asks how the server words its prompts. An older one does not say.
func (s *server) asLlamaCpp(ctx context.Context) Model {
	var props struct {
		Template string `json:"chat_template"`
		Can      struct {
			Tools *bool `json:"supports_tools"`
		} `json:"chat_template_caps"`
	}
	if s.attempt(ctx, strings.TrimSuffix(s.URL, "/v1")+"/props", nil, func(body io.Reader, _ http.Header) error { return decode(body, &props) }) != nil {
		return s
	}
	s.info.Revision += fmt.Sprintf(", template %.4x", sha256.Sum256([]byte(props.Template)))
	if props.Can.Tools != nil && !*props.Can.Tools {
		return toolless{s}
	}
	return s
}

type listedModel struct {
	ID          string
	MaxModelLen int `json:"max_model_len"` // vLLM's
	// Meta is llama.cpp's.
	Meta *struct {
		Parameters int64 `json:"n_params"`
		Size       int64
		Context    int `json:"n_ctx"`
	}
}

func (s *server) choose(ctx context.Context, models []listedModel) error {
	i := slices.IndexFunc(models, func(m listedModel) bool { return m.ID == s.Model })
	// llama.cpp answers with the model that it has loaded, whatever is asked for.
	if len(models) == 1 && i < 0 && (s.Model == "" || models[0].Meta != nil) {
		if s.Model != "" {
			progress.Noticef(ctx, "%s has only the model %s, which answers in place of %s", s.URL, s.hide(models[0].ID), s.Model)
		}
		i, s.Model = 0, models[0].ID
	}
	if s.Model == "" {
		var ids []string
		for _, m := range models[:min(len(models), 12)] {
			ids = append(ids, m.ID)
		}
		return fault.Invalidf("%s has %d models (%s); choose with --llm-model", s.URL, len(models), s.hide(strings.Join(ids, ", ")))
	}
	if s.info = (Info{Model: s.hide(s.Model), Server: s.URL}); i >= 0 {
		s.info.Context = models[i].MaxModelLen
		if meta := models[i].Meta; meta != nil {
			s.info.Revision, s.info.Context = fmt.Sprintf("%d parameters in %d bytes", meta.Parameters, meta.Size), meta.Context
		}
	}
	return nil
}

func (s *server) Info() Info { return s.info }

func (s *server) Reply(ctx context.Context, r Request) (reply Reply, err error) {
	for {
		renamed, dropped := s.completionTokens.Load(), s.ownTemperature.Load()
		body, err := json.Marshal(wireRequest(s.Model, r, renamed, dropped))
		if err != nil {
			return reply, err
		}
		took, err := s.exchange(ctx, "/chat/completions", body, func(body io.Reader, header http.Header) (err error) {
			reply, err = s.read(body, header, r)
			return err
		})
		reply.Usage.Seconds = took.Seconds()
		refused, _ := errors.AsType[*refusal](err)
		switch {
		case refused.isOf("max_tokens") && !renamed:
			s.completionTokens.Store(true)
		case refused.isOf("temperature") && !dropped:
			progress.Noticef(ctx, "%s takes no temperature, so its replies are sampled as it sees fit", s.info.Model)
			s.ownTemperature.Store(true)
		default:
			return reply, s.explain(err)
		}
	}
}

// client follows no redirect, since text and key are for the named server alone. For the
// same reason it uses a proxy only for https, which the proxy cannot read.
var client = sync.OnceValue(func() *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = 64
	transport.Proxy = func(r *http.Request) (*url.URL, error) {
		if r.URL.Scheme != "https" {
			return nil, nil
		}
		return http.ProxyFromEnvironment(r)
	}
	return &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
})

// maxBody is far above any real reply.
const maxBody = 64 << 20

// attempt sends one request: a GET if there is no body.
func (s *server) attempt(ctx context.Context, address string, body []byte, read func(io.Reader, http.Header) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, cmp.Or(s.Timeout, 10*time.Minute), errTimeout)
	defer cancel()
	method := http.MethodGet
	if body != nil {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "yuyi")
	if s.Key != "" {
		request.Header.Set("Authorization", "Bearer "+s.Key)
	}
	response, err := client().Do(request)
	if err != nil {
		return cmp.Or(context.Cause(ctx), errors.Unwrap(err))
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		data, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // the status says enough without it
		return newRefusal(response.StatusCode, response.Header, data)
	}
	if err = read(io.LimitReader(response.Body, maxBody), response.Header); err != nil && !errors.Is(err, errMidway) {
		return cmp.Or(context.Cause(ctx), err)
	}
	return err
}

// A shorter key is a placeholder such as "ollama", and may be an ordinary word of a reply.
const shortestSecret = 8

// hide takes the key out of what a server sent.
func (s *server) hide(text string) string {
	if len(s.Key) < shortestSecret {
		return text
	}
	return strings.ReplaceAll(text, s.Key, "[key]")
}

// showable is hide for a text that goes on: it leaves out an end that may begin the key.
func (s *server) showable(text string) string {
	text = s.hide(text)
	for n := min(len(s.Key), len(text)); n > 0 && len(s.Key) >= shortestSecret; n-- {
		if strings.HasSuffix(text, s.Key[:n]) {
			return text[:len(text)-n]
		}
	}
	return text
}
