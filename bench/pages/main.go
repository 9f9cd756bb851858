// Command pages starts `yuyi serve`, and times in Chromium how soon its pages show.
//
// Usage: go run ./bench/pages YUYI CORPUS
//
// CORPUS is English, and the store must have pwn30. A time runs from the start of the
// navigation to the end of the first frame that has the content. Each page is timed on 21 words.
package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"log"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// The first only starts the page: it pays for opening the files and fetching the scripts.
const words = "river bank have can be make time run break people play line water head light good state work world set take"

// watcher resolves once the frame after the content's arrival has been drawn.
const watcher = `window.shown = new Promise((resolve) => new MutationObserver((_, observer) => {
	if (!document.querySelector(%q)) return;
	observer.disconnect();
	requestAnimationFrame(() => setTimeout(() => resolve(performance.now())));
}).observe(document, {childList: true, subtree: true}))`

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: pages YUYI CORPUS")
	}
	cmd := exec.Command(os.Args[1], "serve", "--addr", "127.0.0.1:0") //nolint:gosec // the user names the binary
	said := bufio.NewReader(must(cmd.StderrPipe()))
	must(0, cmd.Start())
	defer func() { _, _ = cmd.Process.Signal(os.Interrupt), cmd.Wait() }()
	_, server, _ := strings.Cut(strings.TrimSpace(must(said.ReadString('\n'))), "serving at ")

	allocator, stop := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium")), chromedp.DisableGPU, chromedp.WindowSize(1280, 900),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))...)
	defer stop()
	tab, _ := chromedp.NewContext(allocator)
	ctx, cancel := context.WithTimeout(tab, 3*time.Minute)
	defer cancel()
	must(0, chromedp.Do(ctx, chromedp.Navigate(server), chromedp.Sleep(2*time.Second))) // as --open does

	in := "corpus=" + url.QueryEscape(os.Args[2])
	fmt.Printf("%-34s %8s %8s %8s\n", "milliseconds", "first", "median", "slowest")
	measure(ctx, "word page: its senses", server+"/word?"+in+"&word=", "#pane, .empty")
	measure(ctx, "concordance: its first page", server+"/search?"+in+"&query=", ".kwic ~ *, .about")
	measure(ctx, "word page with its graph", server+"/word?"+in+"&word=", "#graph svg, .empty")
	measure(ctx, "word page with its concordance", server+"/word?view=concordance&"+in+"&word=", ".lines, .empty")
}

func measure(ctx context.Context, name, address, selector string) {
	added := must(chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: fmt.Sprintf(watcher, selector)}))
	var times []float64
	for word := range strings.FieldsSeq(words) {
		must(0, chromedp.Do(ctx, chromedp.Navigate(address+word)))
		times = append(times, must(chromedp.Run(ctx, chromedp.Evaluate[float64]("shown", chromedp.EvalAwaitPromise))))
		time.Sleep(200 * time.Millisecond)
	}
	must(chromedp.Call(ctx, page.RemoveScriptToEvaluateOnNewDocument, page.RemoveScriptToEvaluateOnNewDocumentParams(added)))
	rest := slices.Sorted(slices.Values(times[1:]))
	fmt.Printf("%-34s %8.0f %8.0f %8.0f\n", name, times[0], rest[len(rest)/2], rest[len(rest)-1])
}
