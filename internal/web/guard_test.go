package web_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestAnotherSitesPageChangesNothing(t *testing.T) {
	s := newServer(t).withWordnets()
	s.yuyi("corpus", "add", "c", s.file("c.txt", "Moles dig."))
	b := s.open("/")
	own := s.url
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `<!doctype html><link rel="icon" href="data:,"><a href="%[1]s/word?word=bank">link</a>
			<form method="post" enctype="multipart/form-data" action="%[1]s/v1/corpus/remove"><button name="name" value="c">remove</button></form>
			<form method="post" action="%[1]s/settings"><button name="who" value="someone">rename</button></form>`, own)
	}))
	defer other.Close()
	for _, button := range []string{"remove", "rename"} {
		s.url = other.URL
		b.visit("/")
		b.expect("status of 403")
		b.activate("button", button)
		b.see("body", "may not use this server")
	}
	b.visit("/")
	s.url = own
	b.activate("a", "link")
	b.activate("button", "Open the view")
	b.see(".senses", "sloping land")
	b.see("#who", "Your name")
	b.see("[name=corpus]", "c")
}

func TestASharedServerAsksForItsToken(t *testing.T) {
	const token = "a secret; 夠長的"
	s := newServer(t).withWordnets()
	s.env, s.flags = append(s.env, "YUYI_TOKEN="+token), []string{"--read-only"}
	b := s.open("/word?word=bank")
	for _, path := range []string{"/word/pane?word=bank", "/v1/wordnet/show?word=bank", "/progress/1"} {
		b.expect("status of 401")
		if status := b.eval(script("fetch(%s).then((r) => r.status)", path)); status != "401" {
			t.Errorf("%s gives %s without the token", path, status)
		}
	}
	b.fill("main [name=who]", "Ann")
	b.fill("[name=token]", "a guess\r")
	b.see(".problem", "That is not the token")
	b.audit()
	b.fill("[name=token]", token+"\r")
	b.see("#graph svg", "bank")
	b.see("#who", "Ann")
	if csv := b.download(".senses .exports a", "CSV"); !strings.Contains(csv, "sloping land") {
		t.Errorf("exported %q", csv)
	}
	b.visit("/corpora")
	b.see("main", "read-only")
	if policy := b.eval(`fetch("/").then((r) => r.headers.get("Content-Security-Policy"))`); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
		t.Errorf("the policy is %q", policy)
	}
}
