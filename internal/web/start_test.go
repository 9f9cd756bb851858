package web_test

import (
	"strings"
	"testing"
)

func TestStartOffersWordnetsAndThenItsBoxLeadsOn(t *testing.T) {
	s := newServer(t)
	b := s.open("/")
	b.see(".offers", "First, install a wordnet")
	b.see(".offer", "It may not be used commercially")
	b.audit()
	b.activate(".offer button", "Accept")
	b.see(".offer .problem", "YUYI_MIRROR is off")

	b.activate("summary", "from a file")
	b.upload("[name=file]", s.file("g.csv", "word,definition\nmole,a digger\nmole,a spy\n"))
	b.fill("[name=id]", "pwn30\r")
	b.see("#wordnets td", "pwn30")
	b.see(".examples a", "bank")
	if offers := b.eval(`document.querySelectorAll(".offer").length`); offers != "1" {
		t.Errorf("%s offers, want the one of cwn", offers)
	}
	if got, want := b.download(".exports a", "CSV"), s.yuyi("wordnet", "list", "--format", "csv"); strings.TrimPrefix(got, "\uFEFF") != want {
		t.Errorf("exported %q, but the command gives %q", got, want)
	}
	for typed, path := range map[string]string{"mole": "/word", "give up": "/word", "打": "/word", "他打完電話就去打籃球。": "/tag", "What is a mole?": "/ask", `[word="mole"]`: "/search"} {
		b.visit("/")
		b.fill("[name=q]", typed+"\r")
		b.until(script("location.pathname === %s", path))
	}
}

func TestTheLanguageAndTheNameAreKept(t *testing.T) {
	b := newServer(t).open("/word?word=bank")
	b.activate("#who", "")
	b.fill("#name-dialog [name=who]", "小明"+markup+"\r")
	b.see("#who", "小明")
	b.activate("[name=language]", "中文")
	b.see("html[lang=zh-Hant-TW] h2", "請先安裝詞網")
	b.see("#who", "小明"+markup)
	b.see("h1", "bank")
	b.audit()
}
