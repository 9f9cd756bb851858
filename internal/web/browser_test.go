package web_test

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/rogpeppe/go-internal/testscript"

	"yuyi/internal/cli"
)

// A test starts a server, opens a tab on it, and acts as a user does:
//
//	s := newServer(t).withWordnets()
//	s.yuyi("corpus", "add", "c", s.file("c.txt", "The geese sat."))
//	b := s.open("/word")
//	b.fill("[name=word]", "bank"+kb.Enter)
//	b.see(".senses", "sloping land")
//	b.audit()

// markup must come out as text wherever it goes in. If it ran, the policy would log an error.
const markup = `<img src=x onerror=alert(1)><b id=injected>`

// patience is long, since it only delays a failure.
const patience = 60 * time.Second

type suite struct{ *testing.M }

func (s suite) Run() int {
	defer func() { closeChromium() }()
	return s.M.Run()
}

func TestMain(m *testing.M) {
	testscript.Main(suite{m}, map[string]func(){"yuyi": func() { os.Exit(cli.Main()) }})
}

// need skips a test that lacks a tool, unless .ci/run has promised it.
func need(t *testing.T, err error, remedy string) {
	t.Helper()
	if err != nil && os.Getenv("YUYI_BROWSER_TESTS") != "" {
		t.Fatalf("%v; %s", err, remedy)
	} else if err != nil {
		t.Skipf("%v; %s", err, remedy)
	}
}

var closeChromium = func() {}

var chromium = sync.OnceValues(func() (context.Context, error) {
	path, err := exec.LookPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium"))
	if err != nil {
		return nil, err
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.StartTimeout(patience),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("accept-lang", "en"),
		chromedp.Flag("autoplay-policy", "no-user-gesture-required"), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, _ := chromedp.NewContext(allocator)
	closeChromium = func() { _ = chromedp.Cancel(ctx); stop() }
	return ctx, chromedp.Do(ctx)
})

// server is yuyi with a store of its own. Its Hugging Face cache has the tiny models, as tiny/bert, tiny/gpt2 and so on.
type server struct {
	*testing.T
	dir, url string
	env      []string
	flags    []string // of serve
}

func newServer(t *testing.T) *server {
	s := &server{T: t, dir: t.TempDir()}
	s.env = append(os.Environ(), "YUYI_HOME="+filepath.Join(s.dir, "home"), "HF_HOME="+s.dir, "HF_HUB_CACHE="+filepath.Join(s.dir, "hub"),
		"HF_HUB_OFFLINE=1", "YUYI_MIRROR=off", "YUYI_TOKEN=", "YUYI_WORDNET_PATH="+filepath.Join(s.dir, "none"))
	for _, name := range []string{"bert", "bert-masked", "gpt2", "llama"} {
		s.model("tiny/"+name, name)
	}
	return s
}

// model puts one of the tiny models in the cache under an id.
func (s *server) model(id, tiny string) {
	repository, revision := filepath.Join("hub", "models--"+strings.ReplaceAll(id, "/", "--")), strings.Repeat("1", 40)
	s.file(filepath.Join(repository, "refs", "main"), revision)
	s.check(os.CopyFS(filepath.Join(s.dir, repository, "snapshots", revision), os.DirFS("../transformer/testdata/"+tiny)))
}

// withWordnets installs the miniatures of pwn30 and cwn.
func (s *server) withWordnets() *server {
	s.yuyi("wordnet", "add", "../wordnet/testdata/wndb", "--id", "pwn30")
	s.yuyi("wordnet", "add", "../wordnet/testdata/cwn", "--id", "cwn")
	return s
}

func (s *server) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// await waits for something that is done outside the browser.
func (s *server) await(what string, done func() bool) {
	s.Helper()
	for end := time.Now().Add(patience); !done(); time.Sleep(15 * time.Millisecond) {
		if time.Now().After(end) {
			s.Fatal("waited in vain for ", what)
		}
	}
}

// file writes a file, and gives its path.
func (s *server) file(name, content string) string {
	path := filepath.Join(s.dir, name)
	s.check(cmp.Or(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o600)))
	return path
}

// yuyi runs a command on the server's store, and gives its output.
func (s *server) yuyi(args ...string) string {
	s.Helper()
	var told strings.Builder
	cmd := exec.CommandContext(s.Context(), "yuyi", args...)
	cmd.Env, cmd.Stderr = s.env, &told
	out, err := cmd.Output()
	if err != nil {
		s.Fatalf("yuyi %s: %v: %s", args, err, &told)
	}
	return string(out)
}

// start serves, unless it does already.
func (s *server) start() {
	if s.url != "" {
		return
	}
	cmd := exec.CommandContext(s.Context(), "yuyi", append([]string{"serve", "--addr", "127.0.0.1:0"}, s.flags...)...)
	cmd.Env = s.env
	stderr, err := cmd.StderrPipe()
	s.check(cmp.Or(err, cmd.Start()))
	lines, ended := bufio.NewScanner(stderr), make(chan struct{})
	lines.Scan()
	first := lines.Text()
	go func() {
		defer close(ended)
		for lines.Scan() {
			s.Error("the server logged: ", lines.Text())
		}
	}()
	s.Cleanup(func() { <-ended; _ = cmd.Wait() })
	if _, s.url, _ = strings.Cut(first, "serving at "); s.url == "" {
		s.Fatal(first)
	}
}

// tab is a user's browser, with cookies of its own. Any error on its console fails the test.
type tab struct {
	*server
	ctx       context.Context
	downloads string

	mu       sync.Mutex
	logged   []string
	expected []string
}

func (s *server) open(path string) *tab {
	s.Helper()
	root, err := chromium()
	need(s.T, err, "install Chromium, or set CHROMIUM to its path")
	s.start()
	b := &tab{server: s, downloads: s.TempDir()}
	var closeTab func()
	b.ctx, closeTab = chromedp.NewContext(root, chromedp.WithNewBrowserContext(), chromedp.WithListener(b.listen))
	s.check(chromedp.Do(b.ctx))
	s.Cleanup(func() { b.checkConsole(); closeTab() })
	_, err = chromedp.CallBrowser(b.ctx, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
		Behavior: cdpbrowser.SetDownloadBehaviorBehaviorAllow, BrowserContextID: chromedp.FromContext(b.ctx).BrowserContextID, DownloadPath: b.downloads,
	})
	s.check(err)
	b.do(chromedp.EmulateViewport(1280, 900))
	b.visit(path)
	return b
}

func (b *tab) listen(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		b.logged = append(b.logged, e.ExceptionDetails.Text+" "+cmp.Or(e.ExceptionDetails.Exception, &runtime.RemoteObject{}).Description)
	case *runtime.EventConsoleAPICalled:
		if e.Type == "error" {
			data, _ := json.Marshal(e.Args)
			b.logged = append(b.logged, string(data))
		}
	case *log.EventEntryAdded:
		if e.Entry.Level == "error" {
			b.logged = append(b.logged, e.Entry.Text+" "+e.Entry.URL)
		}
	}
}

// expect allows one error on the console, such as "status of 400" for a request that is meant to fail.
func (b *tab) expect(text string) { b.expected = append(b.expected, text) }

func (b *tab) checkConsole() {
	b.mu.Lock()
	defer b.mu.Unlock()
logged:
	for _, line := range b.logged {
		for i, text := range b.expected {
			if text != "" && strings.Contains(line, text) {
				b.expected[i] = ""
				continue logged
			}
		}
		b.Error("on the console: ", line)
	}
}

func (b *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	b.check(chromedp.Do(ctx, actions...))
}

func (b *tab) visit(path string) {
	b.Helper()
	b.do(chromedp.Navigate(b.url + path))
}

func (b *tab) reload() {
	b.Helper()
	b.do(chromedp.Reload())
}

// script quotes the values into an expression, at each %s.
func script(format string, values ...string) string {
	quoted := make([]any, len(values))
	for i, value := range values {
		data, _ := json.Marshal(value)
		quoted[i] = data
	}
	return fmt.Sprintf(format, quoted...)
}

// eval gives an expression's value as a string, once it is settled.
func (b *tab) eval(expression string) string {
	b.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("(async () => String(await ("+expression+")))()", chromedp.EvalAwaitPromise))
	b.check(err)
	return value
}

// until waits for an expression to be true, also across a navigation.
func (b *tab) until(expression string) {
	b.Helper()
	guarded := `(() => { try { return document.readyState === "complete" && Boolean(` + expression + `) } catch { return false } })()`
	for end := time.Now().Add(patience); time.Now().Before(end); time.Sleep(15 * time.Millisecond) {
		if holds, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool](guarded)); holds {
			return
		}
	}
	b.Fatalf("waited in vain for %s in %s", expression, b.eval(`location.href + "\n" + document.body.innerText.slice(0, 2500)`))
}

// see waits for a visible element that matches, and has the text.
func (b *tab) see(selector, text string) {
	b.Helper()
	b.until(script(`[...document.querySelectorAll(%s)].some((e) => e.checkVisibility() && e.textContent.includes(%s))`, selector, text))
}

// focus takes the first visible element that matches and has the text. Tab must be able to reach it, or its group.
func (b *tab) focus(selector, text string) {
	b.Helper()
	b.until(script(`((e) => (e.focus(), document.activeElement === e))([...document.querySelectorAll(%s)].find((e) => e.checkVisibility() && e.textContent.includes(%s)))`, selector, text))
}

// activate uses a link or a button by keyboard.
func (b *tab) activate(selector, text string) {
	b.Helper()
	b.focus(selector, text)
	b.press("\r")
}

// press types keys: characters, or those of package kb.
func (b *tab) press(keys string) {
	b.Helper()
	b.do(chromedp.KeyEvent(keys))
}

// fill replaces a field's text, and presses Enter if the text ends with it.
func (b *tab) fill(selector, text string) {
	b.Helper()
	b.focus(selector, "")
	b.eval("document.activeElement.select()")
	text, enter := strings.CutSuffix(text, "\r")
	_, err := chromedp.Call(b.ctx, input.InsertText, input.InsertTextParams{Text: text})
	if b.check(err); enter {
		b.press("\r")
	}
}

// choose picks an option of a menu by its value.
func (b *tab) choose(selector, value string) {
	b.Helper()
	b.until(script(`((e, value) => (e.value = value, e.value === value && e.dispatchEvent(new Event("change", {bubbles: true}))))(document.querySelector(%s), %s)`, selector, value))
}

// point moves the mouse onto an element, and gives the place.
func (b *tab) point(selector string) (x, y float64) {
	b.Helper()
	b.see(selector, "")
	_, err := fmt.Sscan(b.eval(script(`((e) => (e.scrollIntoView({block: "center"}), ((r) => (r.x + r.width / 2) + " " + (r.y + r.height / 2))(e.getBoundingClientRect())))(document.querySelector(%s))`, selector)), &x, &y)
	b.check(err)
	b.do(chromedp.MouseEvent("mouseMoved", x, y))
	return x, y
}

func (b *tab) click(selector string) {
	b.Helper()
	b.do(chromedp.MouseClickXY(b.point(selector)))
}

func (b *tab) upload(selector string, paths ...string) {
	b.Helper()
	b.do(chromedp.SetUploadFiles(chromedp.CSS(selector), paths))
}

// download activates a link or a button, and gives the content of the file that it saves.
func (b *tab) download(selector, text string) string {
	b.Helper()
	b.activate(selector, text)
	for end := time.Now().Add(patience); time.Now().Before(end); time.Sleep(15 * time.Millisecond) {
		// Chromium keeps the name with an empty file until the download is whole.
		if files, _ := filepath.Glob(filepath.Join(b.downloads, "*")); len(files) == 1 && !strings.Contains(files[0], "crdownload") && filepath.Base(files[0])[0] != '.' {
			if data, _ := os.ReadFile(files[0]); len(data) > 0 {
				b.check(os.Remove(files[0]))
				return string(data)
			}
		}
	}
	b.Fatalf("%s %s saved no file", selector, text)
	return ""
}

// audit fails on a serious finding of axe-core, on a page wider than a phone, and on markup that became an element.
// It looks at the page wide and light, and narrow and dark.
func (b *tab) audit() {
	b.Helper()
	b.until(`!document.querySelector("[aria-busy=true]")`)
	if b.eval(`document.querySelector("#injected, img[src=x]")`) != "null" {
		b.Error("a text's markup became an element")
	}
	axe, err := os.ReadFile("../../.tools/axe/axe.min.js")
	if err != nil && os.Getenv("YUYI_BROWSER_TESTS") == "" {
		b.Log("no axe-core; 'make browser-tools' fetches it")
		return
	}
	if b.check(err); b.eval("typeof axe") == "undefined" {
		_, err = chromedp.Run(b.ctx, chromedp.Evaluate[bool](string(axe)+"\n;true"))
		b.check(err)
	}
	for _, look := range []struct {
		scheme, rules string
		width         int64
	}{{"dark", `runOnly: ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]`, 375}, {"light", "", 1280}} {
		_, err = chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: look.scheme}}})
		b.check(err)
		b.do(chromedp.EmulateViewport(look.width, 900))
		findings := b.eval(`axe.run({resultTypes: ["violations"], preload: false, ` + look.rules + `}).then((r) => r.violations.filter((v) => ["serious", "critical"].includes(v.impact))
			.map((v) => v.id + ": " + v.nodes.slice(0, 3).map((n) => n.html.slice(0, 200) + " " + n.failureSummary).join("\n")).join("\n"))`)
		if b.eval("document.documentElement.scrollWidth > innerWidth") == "true" {
			findings += "\nthe page is wider than the window"
		}
		if findings != "" {
			b.Errorf("%s, %s at %d pixels: %s", b.eval("location.href"), look.scheme, look.width, findings)
		}
	}
}
