package chat

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"yuyi/internal/fault"
)

const key = "sk-made-up-0123456789"

// scripted answers each completion with the next of its steps, and then with the last.
type scripted struct {
	sync.Mutex
	models string
	bodies []object
}

func serve(t *testing.T, steps ...http.HandlerFunc) (Model, *scripted) {
	t.Helper()
	s := &scripted{models: `{"data":[{"id":"tiny"}]}`}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/v1/models" {
			fmt.Fprint(w, s.models)
			return
		}
		if r.URL.Path == "/props" {
			fmt.Fprint(w, `{"chat_template_caps":{"supports_tools":false}}`)
			return
		}
		var body object
		data, _ := io.ReadAll(r.Body)
		if json.Unmarshal(data, &body) != nil || r.URL.Path != "/v1/chat/completions" || r.Header.Get("Authorization") != "Bearer "+key {
			t.Errorf("got %s %s", r.URL, data)
		}
		s.Lock()
		s.bodies = append(s.bodies, body)
		step := steps[min(len(s.bodies), len(steps))-1]
		s.Unlock()
		step(w, r)
	}))
	t.Cleanup(server.Close)
	m, err := connect(t.Context(), Endpoint{URL: server.URL, Key: key}, time.Microsecond)
	if err != nil {
		t.Fatal(err)
	}
	return m, s
}

func (s *scripted) asked() []object {
	s.Lock()
	defer s.Unlock()
	return s.bodies
}

func answers(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func says(content string) http.HandlerFunc {
	return answers(200, fmt.Sprintf(`{"choices":[{"message":{"content":%q},"finish_reason":"stop"}],"usage":{"prompt_tokens":3,"completion_tokens":2}}`, content))
}

func streams(events ...string) http.HandlerFunc {
	return answers(200, ": hello\r\n\r\ndata: "+strings.Join(events, "\r\n\r\ndata:")+"\r\n\r\n", "Content-Type", "text/event-stream")
}

func delta(s string) string { return `{"choices":[{"delta":` + s + `}]}` }

func question() Request { return Request{Messages: []Message{{Role: User, Content: "hello"}}} }

func TestFaults(t *testing.T) {
	hangs := func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	breaks := answers(200, `{"choi`, "Content-Length", "99")
	for name, c := range map[string]struct {
		steps    []http.HandlerFunc
		requests int
		message  string // "" if the reply comes
	}{
		"rate limit":      {[]http.HandlerFunc{answers(429, "", "Retry-After", "0.001"), answers(503, ""), answers(429, ""), says("ok")}, 4, ""},
		"broken body":     {[]http.HandlerFunc{breaks, says("ok")}, 2, ""},
		"always down":     {[]http.HandlerFunc{answers(500, `{"error":"out of memory"}`)}, 3, "out of memory"},
		"always limited":  {[]http.HandlerFunc{answers(429, "")}, 8, "replies so far are cached"},
		"long wait":       {[]http.HandlerFunc{answers(429, "", "Retry-After", "3600")}, 1, "asks to wait"},
		"quota":           {[]http.HandlerFunc{answers(429, `{"error":{"code":"insufficient_quota"}}`)}, 1, "quota"},
		"told not to":     {[]http.HandlerFunc{answers(500, "", "X-Should-Retry", "false")}, 1, "500"},
		"bad request":     {[]http.HandlerFunc{answers(400, `{"error":{"message":"no tools for `+key+`"}}`)}, 1, "no tools for [key]"},
		"wrong key":       {[]http.HandlerFunc{answers(401, `{"error":{"message":"sk-made***6789 is wrong"}}`)}, 1, "401 Unauthorized; check the key"},
		"web page":        {[]http.HandlerFunc{answers(200, "<html>")}, 1, "not that of an OpenAI-compatible"},
		"no choices":      {[]http.HandlerFunc{answers(200, `{"choices":[]}`)}, 1, "not that of an OpenAI-compatible"},
		"too long":        {[]http.HandlerFunc{answers(400, `{"error":{"code":400,"type":"exceed_context_size_error"}}`)}, 1, ErrTooLong.Error()},
		"time-out":        {[]http.HandlerFunc{hangs}, 3, "raise --llm-timeout"},
		"error in stream": {[]http.HandlerFunc{streams(`{"error":{"message":"overloaded"}}`), says("ok")}, 2, ""},
	} {
		t.Run(name, func(t *testing.T) {
			m, s := serve(t, c.steps...)
			if name == "time-out" {
				m.(*server).Timeout = 200 * time.Millisecond
			}
			reply, err := m.Reply(t.Context(), question())
			if len(s.asked()) != c.requests && name != "time-out" {
				t.Errorf("%d requests, want %d", len(s.asked()), c.requests)
			}
			if c.message == "" && (err != nil || reply.Content != "ok" || reply.Usage.PromptTokens != 3) {
				t.Errorf("got %+v, %v", reply, err)
			}
			if c.message != "" && (err == nil || !strings.Contains(err.Error(), c.message) || strings.Contains(err.Error(), "6789 ") || strings.Contains(err.Error(), key)) {
				t.Errorf("got %v, want %q", err, c.message)
			}
			if errors.Is(err, ErrTooLong) != (name == "too long") {
				t.Errorf("ErrTooLong does not fit %v", err)
			}
		})
	}
}

func TestRetryAfter(t *testing.T) {
	now := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	later := func(seconds time.Duration) []string {
		return []string{now.Add(seconds * time.Second).Format(http.TimeFormat)}
	}
	for want, header := range map[time.Duration]http.Header{
		2 * time.Second:        {"Retry-After": {"2"}},
		250 * time.Millisecond: {"Retry-After": {"2"}, "Retry-After-Ms": {"250"}},
		30 * time.Second:       {"Retry-After": later(30)},
		10 * time.Second:       {"Retry-After": later(30), "Date": later(20)},
		0:                      {"Retry-After": {"NaN"}},
	} {
		if got := (&refusal{header: header}).wait(now); got != want {
			t.Errorf("%v: got %v, want %v", header, got, want)
		}
	}
}

func TestAWaitEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	m, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		answers(429, "", "Retry-After", "100")(w, r)
		time.AfterFunc(10*time.Millisecond, cancel)
	})
	if _, err := m.Reply(ctx, question()); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestNothingFollowsARedirect(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the other server was asked") }))
	defer other.Close()
	m, _ := serve(t, answers(307, "", "Location", other.URL))
	if _, err := m.Reply(t.Context(), question()); err == nil || !strings.Contains(err.Error(), "follows no redirect") {
		t.Errorf("got %v", err)
	}
}

func TestStreams(t *testing.T) {
	call := func(index int, id, name, arguments string) string {
		return delta(fmt.Sprintf(`{"tool_calls":[{"index":%d,"id":%q,"function":{"name":%q,"arguments":%q}}]}`, index, id, name, arguments))
	}
	const usage, cut = `{"choices":[],"usage":{"prompt_tokens":5,"completion_tokens":7}}`, `{"choices":[{"delta":{},"finish_reason":"length"}]}`
	for name, c := range map[string]struct {
		events  []string
		content string
		calls   []Call
		finish  Finish
	}{
		"text":        {[]string{delta(`{"content":"茶 is"}`), delta(`{"content":null}`), delta(`{"content":" tea"}`), usage, "[DONE]"}, "茶 is tea", nil, Done},
		"split key":   {[]string{delta(`{"content":"a ` + key[:5] + `"}`), delta(`{"content":"` + key[5:] + ` sk"}`), usage, "[DONE]"}, "a [key] sk", nil, Done},
		"interleaved": {[]string{call(0, "a", "f", `{"x"`), call(1, "b", "g", ""), call(0, "", "", ":1}"), usage, "[DONE]"}, "", []Call{{"a", "f", `{"x":1}`}, {"b", "g", "{}"}}, Done},
		"one index":   {[]string{call(0, "a", "f", "{}"), call(0, "b", "g", "{"), call(0, "", "", "}"), usage, "[DONE]"}, "", []Call{{"a", "f", "{}"}, {"b", "g", "{}"}}, Done},
		"cut off":     {[]string{call(0, "a", "f", `{"x"`), cut, usage}, "", nil, CutOff},
		"refusal":     {[]string{delta(`{"refusal":"no"}`), usage, "[DONE]"}, "", nil, Filtered},
	} {
		m, _ := serve(t, streams(c.events...))
		r, shown := question(), ""
		r.Stream = func(piece string) { shown += piece }
		reply, err := m.Reply(t.Context(), r)
		if err != nil || reply.Content != c.content || shown != c.content || !reflect.DeepEqual(reply.Calls, c.calls) || reply.Finish != c.finish || reply.Usage.ReplyTokens != 7 {
			t.Errorf("%s: got %+v, %q, %v", name, reply, shown, err)
		}
	}
}

func TestAStreamThatBreaksOffIsNoReply(t *testing.T) {
	m, s := serve(t, streams(delta(`{"content":"half"}`)))
	r := question()
	r.Stream = func(string) {}
	if _, err := m.Reply(t.Context(), r); err == nil || !strings.Contains(err.Error(), "broke off") || len(s.asked()) != 1 {
		t.Errorf("got %v after %d requests", err, len(s.asked()))
	}
}

func TestAReasoningModelsParameters(t *testing.T) {
	refuses := func(parameter string) http.HandlerFunc {
		return answers(400, `{"error":{"param":"`+parameter+`","code":"unsupported_parameter"}}`)
	}
	m, s := serve(t, refuses("max_tokens"), refuses("temperature"), says(`{"answer":"b"}`))
	r := question()
	r.Choices = []string{"a", "b"}
	reply, err := m.Reply(t.Context(), r)
	if last := s.asked()[2]; err != nil || reply.Content != "b" || last["max_tokens"] != nil || last["temperature"] != nil || last["max_completion_tokens"] == nil {
		t.Errorf("got %+v, %v from %v", reply, err, last)
	}
}

func TestCache(t *testing.T) {
	m, s := serve(t, answers(400, ""), says("it is "+key))
	dir, r := t.TempDir(), question()
	ask := func(m Model, wantCached bool) {
		t.Helper()
		if reply, err := Cached(m, dir).Reply(t.Context(), r); err != nil || reply.Cached != wantCached || reply.Content != "it is [key]" || reply.Usage.ReplyTokens != 2 {
			t.Fatalf("got %+v, %v", reply, err)
		}
	}
	if _, err := Cached(m, dir).Reply(t.Context(), r); err == nil {
		t.Fatal("no error")
	}
	ask(m, false)
	ask(m, true)
	files, _ := filepath.Glob(filepath.Join(dir, "*", "*"))
	if data, _ := os.ReadFile(files[0]); strings.Contains(string(data), key) || os.WriteFile(files[0], data[:9], 0o666) != nil {
		t.Fatalf("the cache holds %s", data)
	}
	ask(m, false)
	r.Seed++
	ask(m, false)

	// llama.cpp is started again at the same address, with other weights under the same name.
	s.models = `{"data":[{"id":"tiny","meta":{"n_params":2,"size":3}}]}`
	again, err := connect(t.Context(), Endpoint{URL: m.Info().Server, Key: key, Model: "any"}, 0)
	if err != nil || again.Info().Model != "tiny" {
		t.Fatal(again, err)
	}
	ask(again, false)
}

func TestAServerWhoseTemplateKnowsNoTools(t *testing.T) {
	m, s := serve(t, says("Let me see. <tool_call>{"), says(`{"name":"show","arguments":{"word":"bank"}}`))
	s.models = `{"data":[{"id":"tiny","meta":{}}]}`
	m, err := connect(t.Context(), Endpoint{URL: m.Info().Server, Key: key}, 0)
	if err != nil {
		t.Fatal(err)
	}
	r := question()
	r.Tools = []Tool{{Name: "show"}}
	reply, err := m.Reply(t.Context(), r)
	if err != nil || reply.Content != "Let me see. " || len(reply.Calls) != 1 || reply.Calls[0].Arguments != `{"word":"bank"}` || reply.Usage.ReplyTokens != 4 {
		t.Fatalf("got %+v, %v", reply, err)
	}
	if last := s.asked()[1]; last["tools"] != nil || last["response_format"] == nil || !strings.Contains(fmt.Sprint(last["messages"]), `"name":"show"`) {
		t.Errorf("sent %v", last)
	}
}

func TestBaseURL(t *testing.T) {
	for given, want := range map[string]string{
		"http://LOCALHOST:8080": "http://localhost:8080/v1", "https://a.test/api/v1/": "https://a.test/api/v1",
		"https://a.test/v1/chat/completions": "https://a.test/v1", "https://a.test/chat/completions": "https://a.test",
		"https://me:secret@a.test": "", "https://a.test/v1?key=secret": "", "ftp://a.test": "", "http://secret:x": "",
	} {
		u, err := BaseURL(given)
		if want != "" && (err != nil || u.String() != want) || want == "" && (fault.KindOf(err) != fault.Invalid || strings.Contains(err.Error(), "secret")) {
			t.Errorf("%s: got %v, %v", given, u, err)
		}
	}
}
