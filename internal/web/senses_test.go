package web_test

import (
	"strings"
	"testing"
)

func TestEachShareOpensItsSentences(t *testing.T) {
	b := newServer(t).withStories().open("/senses")
	b.fill("[name=word]", "zebra\r")
	b.see(".problem", "zebra")
	b.choose("[name=by]", "genre")
	b.fill("[name=word]", "bank\r")
	b.see(".shares a", "66.7%")
	b.see(".shares", markup)
	b.audit()
	b.activate(".charts a", "a business that keeps money and lends it, news")
	b.see(".total", "12 hits")
	b.until(`document.querySelector("[name=where]").value === "genre=news"`)

	b.visit("/senses?word=bank&where=date%3D2002..2003")
	b.activate(".tabs a", "Trend")
	b.see(".shares th", "2003")
	b.audit()
	b.click(`.charts a[aria-label="2003: 75"] .target`)
	b.see(".total", "12 hits")

	b.visit("/senses?view=trend")
	b.activate(".empty a", "rank the common words")
	b.activate("table a", "bank")
	b.see(".shares th", "2001")
}

func TestClustersAreMappedAndBecomeASense(t *testing.T) {
	s := newServer(t).withStories()
	b := s.open("/senses?view=clusters&word=bank&clusters=2&masked_model=tiny/bert-masked&no_senses=true")
	b.activate("button", "Find the clusters")
	b.see(".total", "2 clusters")
	b.reload()
	b.activate(".charts a[href='#cluster-2']", "")
	b.see("#cluster-2 details li", "bank")
	b.see(".clusters", markup)
	b.see(".command", "yuyi sense induce bank --corpus stories")
	b.audit()
	if csv := b.download(".exports a", "CSV"); strings.Count(csv, ",bank,") != 36 {
		t.Error("the export is ", csv)
	}
	b.click(".charts a[href^='/passage']")
	b.see(".passage mark", "bank")
	b.audit()

	b.eval("history.back()")
	b.activate("#cluster-2 a", "Write a sense for it")
	b.fill("#add [name=definition]", "a made-up sense\r")
	b.fill("#name-dialog input", "Ann\r")
	b.see(".entry", "a made-up sense")
	if shown := s.yuyi("wordnet", "show", "bank", "--format", "json"); !strings.Contains(shown, "lends money") && !strings.Contains(shown, "Two dogs") {
		t.Error("the new sense has none of the cluster's uses: ", shown)
	}
}

func TestNoListedSenseOpensWhatTheTaggerPassedOver(t *testing.T) {
	s := newServer(t).withWordnets()
	s.yuyi("corpus", "add", "c", s.file("c.vrt", "<s>\nthe\tDET\nbank\tNOUN\n</s>\n<s>\nask\tVERB\nBank\tPROPN\n</s>\n<s>\nask\tVERB\nbank\tAUX\n</s>\n"), "--columns", "word,pos")
	b := s.open("/senses?word=bank&model=tiny/bert")
	b.see("#result", "A share is an estimate")
	b.activate(".charts a", "no listed sense")
	b.see(".kwic .left", "ask")
	b.see(".command", "--model tiny/bert")
}
