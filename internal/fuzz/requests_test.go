package fuzz

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"yuyi/internal/httpapi"
	"yuyi/internal/mcp"
	"yuyi/internal/ops"
	"yuyi/internal/web"
	"yuyi/internal/workbench"
)

// store copies the commands' stored example, and keeps the workbench from the network and from the user's own files.
func store(f *testing.F) (_ *workbench.Workbench, home string) {
	dir := f.TempDir()
	home, hub := filepath.Join(dir, "home"), filepath.Join(dir, "hub")
	copied := func(to, from string) {
		if err := os.CopyFS(to, os.DirFS(from)); err != nil {
			f.Fatal(err)
		}
	}
	copied(home, "../cli/testdata/stored/1/home")
	model, commit := filepath.Join(hub, "models--test--bert"), strings.Repeat("a", 40)
	copied(filepath.Join(model, "snapshots", commit), "../transformer/testdata/bert")
	if os.Mkdir(filepath.Join(model, "refs"), 0o777) != nil || os.WriteFile(filepath.Join(model, "refs", "main"), []byte(commit), 0o666) != nil {
		f.Fatal("cannot name the model's revision")
	}
	for name, value := range map[string]string{
		"YUYI_HOME": home, "YUYI_WORDNET_PATH": hub, "HF_HUB_CACHE": hub, "HF_HUB_OFFLINE": "1", "YUYI_MIRROR": "off", "YUYI_LLM": "", "YUYI_LLM_KEY": "",
	} {
		f.Setenv(name, value)
	}
	w := workbench.New()
	f.Cleanup(func() { _ = w.Close() })
	return w, home
}

// patience ends a request that asks for much work, as a server's timeout would.
const patience = 2 * time.Second

func served(tb testing.TB, name string) ops.Operation {
	all := workbench.Served()
	i := slices.IndexFunc(all, func(op ops.Operation) bool { return op.Name == name })
	if i < 0 {
		tb.Fatalf("%s is not served", name)
	}
	return all[i]
}

// answer runs a request, and wants JSON unless it is refused.
func answer(t *testing.T, w *workbench.Workbench, r *ops.Request) error {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	var out bytes.Buffer
	err := w.JSON(ctx, r, &out)
	if ctx.Err() != nil {
		return nil
	} else if err == nil && !json.Valid(out.Bytes()) {
		t.Fatalf("%s writes %s", r.Command(), &out)
	}
	return err
}

// Whatever an operation can decode, it can check and spell.
func FuzzRequestBody(f *testing.F) {
	w, _ := store(f)
	all := workbench.Served()
	for i, op := range all {
		fields := map[string]any{}
		for _, field := range op.Fields() {
			if fields[field.Name] = json.RawMessage(`{"name": "a.csv", "base64": "YQ=="}`); !field.IsSource() {
				fields[field.Name] = field.Value.Interface()
			}
		}
		delete(fields, "text")
		body, _ := json.Marshal(fields)
		f.Add(uint8(i), body)
	}
	f.Fuzz(func(t *testing.T, which uint8, body []byte) {
		r, err := all[int(which)%len(all)].Decode(body)
		if err == nil {
			if err = w.Check(r); !strings.HasPrefix(r.Command(), "yuyi "+r.Name) {
				t.Fatalf("%s is spelt %q", body, r.Command())
			}
		}
		refuses(t, err)
	})
}

// queries have the options that are little languages of their own.
var queries = [][2]string{
	{"search", `name=story&query=bank&sort=R1,-hit.lemma&show=pos,L2.lemma&filter=L3..R3~river&filter=hit!=Bank&context=s&offset=1`},
	{"search", `name=story&query=a:[pos="DET"]+[]&by=a.lemma,R1&sample=2&limit=1&page=2`},
	{"corpus freq", `name=story,tagged&attribute=lemma%2Bpos&ngram=2&pos=DET+NOUN&regex=t.*+b.*&within=s&dispersion=true&offset=1`},
	{"corpus collocates", `name=story&query=bank&left=2&right=3&within=s&filter=R1.pos=VERB&min_count=1`},
	{"corpus keywords", `name=story&against=tagged&attribute=lemma&smoothing=0.5&limit=3`},
	{"corpus passage", `name=story&at=5&length=2&context=3`},
	{"wordnet show", `word=bank%251:17:01::&wordnet=pwn30`},
	{"wordnet find", `pattern=^b.n&in=lemma,definition&pos=noun,verb&wordnet=all`},
	{"wordnet relations", `word=dog.n.01&type=hypernym,hyponym&depth=2`},
	{"wordnet similarity", `a=dog&b=goose&measure=wup`},
	{"vectors near", `name=toy&words=bank&minus=money&regex=r&among=3&limit=2`},
	{"lm score", `text=dog+is+in+bank.&model=grams&context=1,2`},
	{"lm generate", `text=dog+is&model=grams&temperature=0.5&max_tokens=3`},
	{"sense freq", `word=bank&corpus=tagged&model=test/bert&gloss=bank%251:17:01::=shore`},
	{"ask", `question=How+often+does+bank+occur%3F&corpus=story&history=What+is+a+dog%3F`},
}

func FuzzOptions(f *testing.F) {
	w, _ := store(f)
	var offered []ops.Operation
	run := func(t *testing.T, op ops.Operation, query string) error {
		form, _ := url.ParseQuery(query) // what can be read of it
		r, err := op.DecodeForm(form)
		if err != nil {
			return err
		}
		return answer(t, w, r)
	}
	for i, q := range queries {
		offered = append(offered, served(f, q[0]))
		f.Add(uint8(i), q[1])
	}
	f.Fuzz(func(t *testing.T, which uint8, query string) {
		i := int(which) % len(offered)
		err := run(t, offered[i], query)
		if refuses(t, err); err != nil && query == queries[i][1] {
			t.Fatalf("the seed is refused: %v", err)
		}
	})
}

// A command that an answer cites is read as the request that it spells.
func FuzzCitedCommand(f *testing.F) {
	f.Add(`yuyi search story '[word="it'\''s"]' --where genre=news --count --limit=3 --format csv`)
	f.Add(`yuyi wordnet show --wordnet pwn30 -- -ing`)
	read := func(command string) (*ops.Request, error) {
		op, form, err := ops.ReadCommand(command, workbench.AssistantTools())
		if err != nil {
			return nil, err
		}
		return op.DecodeForm(form)
	}
	f.Fuzz(func(t *testing.T, command string) {
		r, err := read(command)
		if refuses(t, err); err == nil {
			refuses(t, errOf(read(r.Command())))
		}
	})
}

// alarm is a log that holds only what a server blames on itself.
type alarm struct{ strings.Builder }

func (a *alarm) log() *slog.Logger {
	return slog.New(slog.NewTextHandler(a, &slog.HandlerOptions{Level: slog.LevelError}))
}

func (a *alarm) check(t *testing.T, answer *httptest.ResponseRecorder) {
	defer a.Reset()
	if a.Len() > 0 || answer.Code >= http.StatusInternalServerError {
		t.Fatalf("status %d: %s\n%s", answer.Code, answer.Body, a)
	}
}

func quick(f *testing.F) (offered []ops.Operation) {
	for _, name := range []string{"version", "wordnet show", "search", "corpus freq", "corpus preview"} {
		offered = append(offered, served(f, name))
	}
	return offered
}

func FuzzHTTP(f *testing.F) {
	w, _ := store(f)
	var a alarm
	s := httpapi.New(w, httpapi.Options{Operations: quick(f), Timeout: patience, JobTime: patience, Upload: 1 << 20, Log: a.log()})
	f.Cleanup(s.Close)
	const form = "--b\r\nContent-Disposition: form-data; name=\"encoding\"\r\n\r\nbig5\r\n" +
		"--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a.csv\"\r\n\r\nid,text\n1,\xbf\xdf\r\n--b--\r\n"
	seeds := map[[2]string]string{
		{"GET /v1/wordnet/show?word=bank&format=json", "Origin: http://localhost\r\nCookie: a=b\r\nYuyi-User: ann"}: "",
		{"GET /v1/jobs?wait=0", "Authorization: Bearer a\r\nSec-Fetch-Site: same-origin"}:                           "",
		{"POST /v1/search?job=false", "Content-Type: application/json"}:                                             `{"name": "story", "query": "bank", "context": 2, "limit": 5.0}`,
		{"POST /v1/corpus/preview", "Content-Type: multipart/form-data; boundary=b"}:                                form,
	}
	serve := func(head, body string) *httptest.ResponseRecorder {
		r, err := http.ReadRequest(bufio.NewReader(strings.NewReader(head + "\r\nContent-Length: " + strconv.Itoa(len(body)) + "\r\n\r\n" + body)))
		answer := httptest.NewRecorder()
		if err == nil {
			s.ServeHTTP(answer, r)
		}
		return answer
	}
	for _, seed := range slices.SortedFunc(maps.Keys(seeds), func(a, b [2]string) int { return strings.Compare(a[0], b[0]) }) {
		head := seed[0] + " HTTP/1.1\r\nHost: localhost\r\n" + seed[1]
		if answer := serve(head, seeds[seed]); answer.Code != http.StatusOK || answer.Body.Len() == 0 {
			f.Fatalf("%s is answered %d: %s", seed[0], answer.Code, answer.Body)
		}
		f.Add(head, seeds[seed])
	}
	f.Fuzz(func(t *testing.T, head, body string) {
		answer := serve(head, body)
		if a.check(t, answer); strings.HasSuffix(answer.Header().Get("Content-Type"), "json") && answer.Body.Len() > 0 && !json.Valid(answer.Body.Bytes()) {
			t.Fatalf("the answer is not JSON: %s", answer.Body)
		}
	})
}

func FuzzPages(f *testing.F) {
	w, _ := store(f)
	var a alarm
	s := httpapi.New(w, httpapi.Options{Operations: workbench.Served(), Timeout: patience, Log: a.log()})
	f.Cleanup(s.Close)
	web.Mount(s, w)
	pages := [][2]string{
		{"/search/result", "corpus=story&query=the+ba*&mode=simple&match=lemma&sort=R1&show=pos&filter=L1.word~the&offset=1&limit=1"},
		{"/search/result", "corpus=story&query=the&view=collocates&min_count=1&left=0&right=1"},
		{"/search/result", "corpus=story&view=words&ngram=2&attribute=lemma"},
		{"/passage", "corpus=story&at=5&length=2"},
		{"/word", "word=bank&sense=bank%251:17:01::&wordnet=pwn30"},
		{"/word/graph", "word=dog&depth=2"},
		{"/tag/result", "text=the+river+bank&model=test/bert"},
		{"/senses/result", "word=bank&corpus=tagged&model=test/bert&view=freq"},
		{"/review/result", "corpus=story&word=bank&model=test/bert&limit=1"},
		{"/models/result", "view=neighbours&space=toy&text=bank+-+money"},
		{"/cited", "command=yuyi+search+story+bank+--count"},
	}
	for i, page := range pages {
		f.Add(uint8(i), page[1])
	}
	f.Fuzz(func(t *testing.T, which uint8, query string) {
		page := pages[int(which)%len(pages)]
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		defer cancel()
		r, answer := httptest.NewRequestWithContext(ctx, http.MethodGet, "http://localhost"+page[0], nil), httptest.NewRecorder()
		r.URL.RawQuery = query
		s.ServeHTTP(answer, r)
		if a.check(t, answer); query == page[1] && (answer.Code >= http.StatusBadRequest || strings.Contains(answer.Body.String(), `<div class="problem"`)) {
			t.Fatalf("the seed is refused: %s", regexp.MustCompile(`(?s)<div class="problem".*?</div>`).Find(answer.Body.Bytes()))
		}
	})
}

// The messages' frame is the SDK's, so what varies is a call's parameters.
func FuzzMCP(f *testing.F) {
	w, _ := store(f)
	var a alarm
	h := mcp.Handler(w, mcp.Options{Operations: quick(f), Timeout: patience, Log: a.log()})
	call := func(tool, arguments string) *httptest.ResponseRecorder {
		body := `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": ` + strconv.Quote(tool) + `, "arguments": ` + arguments + `}}`
		r, answer := httptest.NewRequest(http.MethodPost, "http://localhost/mcp", strings.NewReader(body)), httptest.NewRecorder()
		r.Header.Set("Content-Type", "application/json")
		r.Header.Set("Accept", "application/json, text/event-stream")
		h.ServeHTTP(answer, r)
		return answer
	}
	for _, seed := range [][2]string{
		{"search", `{"name": "story", "query": "[]", "max_bytes": 1000}`},
		{"wordnet_show", `{"word": "bank", "wordnet": "pwn30"}`},
		{"corpus_preview", `{"file": {"name": "a.csv", "text": "id,text\n1,貓"}}`},
	} {
		if answer := call(seed[0], seed[1]); !strings.Contains(answer.Body.String(), `"structuredContent"`) {
			f.Fatalf("%s is answered %d: %s", seed, answer.Code, answer.Body)
		}
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, tool, arguments string) { a.check(t, call(tool, arguments)) })
}
