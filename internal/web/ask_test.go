package web_test

import (
	"net/url"
	"strings"
	"testing"
)

func TestAnAnswersCitationsOpenTheirSources(t *testing.T) {
	b := newServer(t).withStories().open("/ask")
	b.activate("#examples a", "What does bank mean?")
	b.see(".answer", "a business that keeps money")
	b.fill("[name=question]", "How often does it occur in the corpus?\r")
	b.see(".turn:nth-of-type(2) .answer", "36")
	b.fill("[name=question]", "Show sentences with dogs in the corpus\r")
	b.see(".turn:nth-of-type(3) .answer", markup)
	b.activate(".turn:nth-of-type(3) .sources summary", "")
	b.audit()
	if csv := b.download(".turn:nth-of-type(2) .exports a", "CSV"); !strings.Contains(csv, "yuyi search stories") {
		t.Error("the export is ", csv)
	}
	conversation := b.eval("location.pathname + location.search")
	for _, c := range []struct{ citation, selector, text string }{
		{`.answer a[href*="bank%251%3A14"]`, ".sense", "a business that keeps money"},
		{".turn:nth-of-type(2) .answer a", ".total", "36 hits"},
		{`.turn:nth-of-type(3) .answer a[href^="/passage"]`, ".passage mark", "dogs"},
	} {
		b.visit(conversation)
		b.see(".turn:nth-of-type(3) .about", "")
		b.activate(c.citation, "")
		b.see(c.selector, c.text)
	}
	b.visit("/cited?command=" + url.QueryEscape("yuyi wordnet path dog goose"))
	b.see("pre", "animal")
	b.audit()
	b.visit("/cited?command=" + url.QueryEscape("yuyi corpus remove stories"))
	b.see(".problem", "no command that an answer cites")
}
