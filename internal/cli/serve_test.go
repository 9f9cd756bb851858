package cli

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"yuyi/internal/httpapi"
	"yuyi/internal/workbench"
)

type testServer struct {
	*testing.T
	url, home string
}

// newTestServer has a wordnet g, and a corpus c with 30 moles in it.
func newTestServer(t *testing.T, timeout time.Duration) testServer {
	home := t.TempDir()
	for name, value := range map[string]string{"YUYI_HOME": home, "YUYI_WORDNET_PATH": home, "HF_HOME": home, "HF_HUB_OFFLINE": "1", "YUYI_MIRROR": "off"} {
		t.Setenv(name, value)
	}
	w := workbench.New()
	api := httpapi.New(w, httpapi.Options{
		Operations: workbench.Served(), Renderers: renderers(), Timeout: timeout, JobTime: time.Minute, Upload: 1 << 20, Log: slog.Default(),
	})
	listener := httptest.NewServer(api)
	t.Cleanup(func() { listener.Close(); api.Close(); w.Close() })
	s := testServer{t, listener.URL, home}
	s.finish(s.job("/v1/wordnet/add", `{"id": "g", "file": {"name": "g.csv", "text": "word,definition\nmole,a digger\nmole,a spy\n"}}`))
	s.finish(s.job("/v1/corpus/add", `{"name": "c", "text": "`+strings.Repeat("The mole dug a hole. A blind mole slept. ", 15)+`"}`))
	return s
}

func (s testServer) send(method, path, kind string, body io.Reader, status int) (string, http.Header) {
	s.Helper()
	request, _ := http.NewRequestWithContext(s.Context(), method, s.url+path, body)
	request.Header.Set("Content-Type", kind)
	answer, err := http.DefaultClient.Do(request)
	if err != nil {
		s.Fatal(err)
	}
	defer answer.Body.Close()
	data, err := io.ReadAll(answer.Body)
	if answer.StatusCode != status || status >= 400 && answer.Header.Get("Content-Type") != "application/problem+json" {
		s.Fatalf("%s %s: %s %.500s", method, path, answer.Status, data)
	}
	if err != nil {
		data = append(data, "(broken)"...)
	}
	return string(data), answer.Header
}

func (s testServer) call(method, path, body string, status int, wanted ...string) string {
	s.Helper()
	out, _ := s.send(method, path, "application/json", strings.NewReader(body), status)
	for _, want := range wanted {
		if !strings.Contains(out, want) {
			s.Errorf("%s %s lacks %q: %.800s", method, path, want, out)
		}
	}
	return out
}

func (s testServer) job(path, body string) (location string) {
	s.Helper()
	if !strings.Contains(path, "?") {
		path += "?"
	}
	_, header := s.send("POST", path+"&job=true", "", strings.NewReader(body), 202)
	return header.Get("Location")
}

func (s testServer) finish(job string) { s.call("GET", job+"?wait=60", "", 200, `"state":"done"`) }

func (s testServer) upload(path, name string, content []byte, status int, fields ...string) string {
	s.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	file, _ := form.CreateFormFile("files", name)
	_, _ = file.Write(content)
	for pair := range slices.Chunk(fields, 2) {
		_ = form.WriteField(pair[0], pair[1])
	}
	_ = form.Close()
	out, _ := s.send("POST", path, form.FormDataContentType(), &body, status)
	return out
}

func TestServedResultsAreThoseOfTheirCommands(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("commands are spelt for a POSIX shell")
	}
	s := newTestServer(t, time.Minute)
	for path, body := range map[string]string{
		"wordnet/show":      `{"word": "moles", "wordnet": "g"}`,
		"wordnet/validate":  `{"source": "g"}`,
		"segment":           `{"text": "It's a \"mole\". 他在睡覺。"}`,
		"search":            `{"name": "c", "query": "[word=\"m.*\"]", "sample": 25, "show": ["pos"]}`,
		"corpus/freq":       `{"name": "c", "words": ["mole", "a hole"]}`,
		"corpus/collocates": `{"name": "c", "query": "mole", "limit": 2, "page": 2}`,
		"corpus/list":       ``,
	} {
		var served struct {
			Result  any
			Command string
		}
		var printed any
		_ = json.Unmarshal([]byte(s.call("POST", "/v1/"+path, body, 200)), &served)
		out, err := exec.CommandContext(t.Context(), "sh", "-c", served.Command+" --format json").Output()
		if err != nil || json.Unmarshal(out, &printed) != nil || !reflect.DeepEqual(printed, served.Result) {
			t.Errorf("%s: %v\n%s\nwas served as %v", served.Command, err, out, served.Result)
		}
	}
}

func TestEachServedFieldIsAFlag(t *testing.T) {
	for _, op := range workbench.Served() {
		i := slices.IndexFunc(commands(), func(c face) bool { return c.name() == op.Name })
		if i < 0 {
			t.Fatalf("%s has no command", op.Name)
		}
		flags := commands()[i].cobra(workbench.New()).Flags()
		for _, f := range op.Fields() {
			if name, isFlag := strings.CutPrefix(f.Label(), "--"); isFlag && flags.Lookup(name) == nil && name != "limit" && name != "offset" {
				t.Errorf("%s has no --%s", op.Name, name)
			}
		}
	}
}

func TestServerPagesFormatsAndProblems(t *testing.T) {
	s := newTestServer(t, time.Minute)
	s.call("GET", "/openapi.json", "", 200, `"/v1/corpus/freq"`)
	s.call("GET", "/v1/search?name=c&query=mole", "", 200, `"next_offset":20`)
	if last := s.call("GET", "/v1/search?name=c&query=mole&offset=20", "", 200); strings.Contains(last, "next_offset") || strings.Count(last, `"hit"`) != 10 {
		t.Errorf("the last page is %s", last)
	}
	whole := strings.SplitAfter(s.call("GET", "/v1/corpus/freq?name=c&format=jsonl", "", 200), "\n")
	if page := s.call("GET", "/v1/corpus/freq?name=c&format=jsonl&limit=2&offset=3", "", 200); page != whole[3]+whole[4] {
		t.Errorf("the page is %s", page)
	}
	s.call("GET", "/v1/search?name=c&query=Mole", "", 200, "--ignore-case finds 30")
	if out, header := s.send("GET", "/v1/search?name=c&query=mole&format=csv", "", nil, 200); !strings.HasPrefix(out, "\ufeffstart,") ||
		header.Get("Yuyi-Command") != "yuyi search c mole" || !strings.Contains(header.Get("Yuyi-Notice"), "of 30") {
		t.Errorf("%v %s", header, out)
	}
	s.call("GET", "/v1/corpus/freq?name=c&format=svg", "", 200, "<svg")
	s.call("GET", "/v1/corpus/export?name=c", "", 200, "<doc")
	s.call("GET", "/v1/search?name=c&query=mole&format=events", "", 200, "event: row\ndata: {\"start\":1,", "event: notice", "event: done")
	s.call("GET", "/v1/search?name=d&query=mole&format=events", "", 200, "event: problem")
	s.call("POST", "/v1/segment?format=jsonl", fmt.Sprintf(`{"text": %q}`, strings.Repeat(`{"text": "A mole dug a hole."}`+"\n", 5000)+"{\n"), 200, `{"error":`, "(broken)")

	s.call("GET", "/v1/search?name=d&query=mole&format=csv", "", 404, "corpus add")
	s.call("GET", "/v1/search?name=c&query=mole&format=svg", "", 400, "groups")
	s.call("GET", "/v1/search?name=c&query=mole&limit=many", "", 400, "integer")
	s.call("POST", "/v1/search", `{"corpus": "c"}`, 400, "it has name")
	s.call("POST", "/v1/search", `[`, 400)
	s.call("POST", "/v1/segment", strings.Repeat(" ", 8<<20+1), 413)
	s.call("POST", "/v1/wordnet/add", `{"source": "oewn"}`, 424)
	s.call("GET", "/v1/corpus/remove?name=c", "", 405)
	s.call("POST", "/v1/train/pos", "", 404)
}

func TestServerTakesUploads(t *testing.T) {
	s := newTestServer(t, time.Minute)
	s.upload("/v1/corpus/add", "../big5.csv", []byte("body\n\xa5\xb4\n"), 200, "name", "b", "text_column", "body", "encoding", "big5")
	s.call("GET", "/v1/search?name=b&query=打&count=True", "", 200, `"total":1`)
	s.upload("/v1/segment", "a.txt", make([]byte, 1<<20), 413)
	s.call("POST", "/v1/segment", `{"text": "a", "pos_model": "no model"}`, 400, "train pos")
	var packed bytes.Buffer
	z := gzip.NewWriter(&packed)
	_, _ = z.Write(bytes.Repeat([]byte(" "), 32<<20))
	_ = z.Close()
	if out := s.upload("/v1/segment", "a.jsonl.gz", packed.Bytes(), 400); !strings.Contains(out, "send it uncompressed") {
		t.Error(out)
	}
}

func TestJobsAndTimeLimits(t *testing.T) {
	s := newTestServer(t, 300*time.Millisecond)
	export := s.job("/v1/corpus/export?format=text", `{"name": "c"}`)
	s.finish(export)
	s.call("GET", export+"/result", "", 200, "The mole dug")
	s.call("DELETE", export, "", 200)
	s.call("GET", export, "", 404)

	// Another writer's lock keeps an append waiting for as long as the test likes.
	lock := flock.New(s.home + "/corpora/.locks/c")
	if err := lock.Lock(); err != nil {
		t.Fatal(err)
	}
	const more = `{"name": "c", "text": "One more mole."}`
	s.call("POST", "/v1/corpus/append", more, 422, "over-limit", "job=true")
	first := s.job("/v1/corpus/append", more)
	s.call("GET", first+"?wait=1", "", 200, `"running"`)
	second := s.job("/v1/corpus/append", more)
	s.call("GET", second, "", 200, `"waiting"`)
	s.call("GET", first+"/result", "", 409)
	s.call("DELETE", first, "", 200)
	s.call("GET", first+"?wait=60", "", 200, `"state":"cancelled"`)
	_ = lock.Close()
	s.finish(second)
	s.call("GET", second+"/result", "", 200, `"documents":1`)
	missing := s.job("/v1/search", `{"name": "d", "query": "a"}`)
	s.call("GET", missing+"?wait=60", "", 200, `"state":"failed"`)
	s.call("GET", missing+"/result", "", 404, "corpus add")
}

func TestMCPOnStdio(t *testing.T) {
	newTestServer(t, time.Minute)
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: exec.Command("yuyi", "mcp")}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil || !tool.Annotations.ReadOnlyHint {
			t.Fatalf("%v is offered: %v", tool, err)
		}
	}
	for arguments, want := range map[string]string{
		`{"name": "c", "query": "mole", "count": true}`:     `"command":"yuyi search c mole --count"`,
		`{"name": "c", "query": "mole", "max_bytes": 1000}`: ` of 20 are shown`,
		`{"name": "../c", "query": "mole"}`:                 `must be a name`,
	} {
		result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "search", Arguments: json.RawMessage(arguments)})
		if err != nil {
			t.Fatal(err)
		}
		if got := result.Content[0].(*sdk.TextContent).Text; !strings.Contains(got, want) || result.IsError == strings.Contains(got, "command") {
			t.Errorf("%s gives %s", arguments, got)
		}
	}
}
