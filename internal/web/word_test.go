package web_test

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestAWordIsWalkedFromItsSensesToItsUses(t *testing.T) {
	s := newServer(t).withWordnets()
	b := s.open("/word")
	b.fill("[name=word]", "bnak\r")
	b.activate(".near a", "bank")
	b.see(".senses", "a business that keeps money")
	b.activate(".tabs a", "Concordance")
	b.see("#pane .empty", "There is no corpus yet")

	rows := "date,text\n"
	for i := range 12 {
		rows += fmt.Sprintf("%d-05-01,The old dog saw the big bank %s. The big dog sat.\n", 2001+i%3, markup)
	}
	s.yuyi("corpus", "add", "c", s.file("c.csv", rows), "--tag", "--model", "tiny/bert")
	b.visit("/word?word=dogs")
	b.activate(".senses li a", "dog 1")
	b.see(".sense", "dog.n.01")
	b.see("#graph a", "animal")
	b.audit()
	if got, want := b.download("#pane .exports a", "SVG"), s.yuyi(append(strings.Fields(b.eval(`document.querySelector("#pane .command code").textContent`))[1:], "--format", "svg")...); got != want {
		t.Errorf("the exported figure is not the command's:\n%s\n%s", got, want)
	}
	b.activate(".tabs a", "Concordance")
	b.see("#pane p", "Hits in c: 24")
	b.see(".lines", "bank <img")
	b.reload()
	b.see(".lines", "dog")
	b.see(".senses [aria-current]", "dog 1")
	b.audit()
	b.activate(".tabs a", "Word sketch")
	b.see(".sketch a", "big")
	b.activate(".tabs a", "Trend")
	b.see(".shares", "2003")
	b.see("#pane .figure svg", "2002")
	b.audit()
	b.choose("#pane [name=by]", "date:month")
	b.see(".shares", "2003-05")
	b.do(chromedp.Evaluate[chromedp.Void]("history.back()"))
	b.see(".shares th", "date:year")

	b.visit("/word?word=dog&view=sketch")
	b.choose("#pane [name=pos]", "noun")
	b.see("#pane .command", "--pos noun")
	b.activate(".senses li a", "dog 1")
	b.see(".sense", "dog.n.01")

	b.activate(".tabs a", "Relations")
	b.activate("#graph a", "animal.n.01")
	b.see("h1", "animal.n.01")
	b.see(".related a", "dog")
	b.visit("/word?word=打")
	b.activate(".senses li a", "撥號")
	b.see(".sense .quotes", "我晚上再打電話給你。")
}

func TestAWordnetsMarkupStaysText(t *testing.T) {
	s := newServer(t)
	s.yuyi("wordnet", "add", s.file("g.csv", "word,definition,examples\n"+markup+","+markup+","+markup+"\n"), "--id", "g")
	b := s.open("/word?wordnet=g&word=" + url.QueryEscape(markup))
	b.activate(".senses li a", markup)
	b.see(".sense h2", markup)
	b.see("#graph svg", markup)
	b.audit()
}

func TestAServerIndexesItsWordnetsUnasked(t *testing.T) {
	s := newServer(t).withWordnets()
	cache := filepath.Join(s.dir, "home", "cache")
	s.check(os.RemoveAll(cache))
	s.start()
	for _, kind := range []string{"links", "graphs"} {
		s.await("both wordnets' "+kind, func() bool {
			files, _ := filepath.Glob(filepath.Join(cache, kind, "*.yuyi"))
			return len(files) == 2
		})
	}
}
