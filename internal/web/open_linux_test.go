package web_test

import (
	"os"
	"path/filepath"
	"testing"
)

func TestOpenGivesTheBrowserTheAddress(t *testing.T) {
	s := newServer(t)
	opener := s.file("bin/xdg-open", "#!/bin/sh\nprintf %s \"$1\" >\"$0.opened\"\n")
	s.check(os.Chmod(opener, 0o700))
	s.env, s.flags = append(s.env, "PATH="+filepath.Dir(opener)), []string{"--open"}
	s.start()
	var opened []byte
	s.await("the browser", func() bool {
		opened, _ = os.ReadFile(opener + ".opened")
		return len(opened) > 0
	})
	if string(opened) != s.url {
		t.Errorf("opened %q, want %q", opened, s.url)
	}
}
