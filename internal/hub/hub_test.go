package hub

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"yuyi/internal/fault"
)

const content = "the weights"

var commit = strings.Repeat("ab", 20)

// serve imitates the hub, which redirects to a second host for the bytes.
func serve(t *testing.T, delivered string) *httptest.Server {
	files := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(delivered))
	}))
	hub := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.URL.Path, "/org/model/resolve/") || r.Header.Get("Authorization") != "Bearer secret" {
			http.Error(w, "no", http.StatusUnauthorized)
			return
		}
		if strings.HasSuffix(r.URL.Path, "/absent.json") {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("X-Repo-Commit", commit)
		w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(content))))
		w.Header().Set("X-Linked-Size", fmt.Sprint(len(content)))
		http.Redirect(w, r, files.URL, http.StatusFound)
	}))
	t.Cleanup(files.Close)
	t.Cleanup(hub.Close)
	for name, value := range map[string]string{
		"HF_ENDPOINT": hub.URL, "HF_HOME": t.TempDir(), "HF_TOKEN": "secret", "HF_HUB_CACHE": "", "HF_HUB_OFFLINE": "",
	} {
		t.Setenv(name, value)
	}
	return hub
}

func get(t *testing.T, name string) (string, error) {
	m, err := Open(t.Context(), name)
	if err != nil {
		return "", err
	}
	return m.File(t.Context(), "model.safetensors")
}

func TestDownloadsOnceIntoHuggingFacesLayout(t *testing.T) {
	hub := serve(t, content)
	repo := filepath.Join(os.Getenv("HF_HOME"), "hub", "models--org--model")
	for _, name := range []string{"org/model", "org/model", "org/model@" + commit} {
		path, err := get(t, name)
		if err != nil {
			t.Fatal(err)
		}
		got, _ := os.ReadFile(path)
		ref, _ := os.ReadFile(filepath.Join(repo, "refs", "main"))
		if path != filepath.Join(repo, "snapshots", commit, "model.safetensors") || string(got) != content || string(ref) != commit {
			t.Errorf("%s holds %q; main is %q", path, got, ref)
		}
		hub.Close()
	}
}

func TestAFileInASubfolder(t *testing.T) {
	hub := serve(t, content)
	m, err := Open(t.Context(), "org/model")
	if err != nil {
		t.Fatal(err)
	}
	for range 2 {
		path, err := m.Optional(t.Context(), "1_Pooling/config.json")
		if got, _ := os.ReadFile(path); err != nil || string(got) != content {
			t.Errorf("%s holds %q: %v", path, got, err)
		}
		hub.Close()
	}
}

func TestAnAbsentFileIsAskedForOnce(t *testing.T) {
	hub := serve(t, content)
	m, err := Open(t.Context(), "org/model")
	if err != nil {
		t.Fatal(err)
	}
	for range 2 {
		absent, err := m.Optional(t.Context(), "absent.json")
		if present, _ := m.Optional(t.Context(), "present.json"); absent != "" || err != nil || present == "" {
			t.Errorf("got %q, %v and %q", absent, err, present)
		}
		hub.Close()
	}
	if _, err := m.Optional(t.Context(), "unknown.json"); fault.KindOf(err) != fault.Unavailable {
		t.Errorf("with no network: %v", err)
	}
}

func TestDamageAfterTheDownloadIsFound(t *testing.T) {
	serve(t, content)
	path, err := get(t, "org/model")
	m, _ := Open(t.Context(), "org/model")
	marks := t.TempDir()
	if err := errors.Join(err, m.Verify("model.safetensors", marks)); err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(os.WriteFile(path, []byte("the wrong!!"), 0o666), os.Chtimes(path, time.Time{}, time.Unix(1, 0))); err != nil {
		t.Fatal(err)
	}
	if err := m.Verify("model.safetensors", marks); fault.KindOf(err) != fault.Damaged {
		t.Errorf("got %v", err)
	}
}

func TestFailuresNameTheirRemedy(t *testing.T) {
	check := func(name string, kind fault.Kind, want string) {
		t.Helper()
		if _, err := get(t, name); fault.KindOf(err) != kind || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
	hub := serve(t, "the wrong!!")
	check("org/model", fault.Damaged, "SHA-256")
	check("org/other", fault.NotFound, "HF_TOKEN")
	check("../absent", fault.NotFound, "neither a folder nor")
	check(t.TempDir(), fault.NotFound, "has no model.safetensors")
	hub.Close()
	check("org/other", fault.Unavailable, "check the network")
	t.Setenv("HF_HUB_OFFLINE", "True")
	check("org/other", fault.Unavailable, "HF_HUB_OFFLINE")
}
