package hub

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"yuyi/internal/download"
	"yuyi/internal/fault"
	"yuyi/internal/progress"
)

const withoutNetwork = "on a machine without a network, copy the Hugging Face cache (HF_HOME) from one that has used the model, or name the model's folder with --model"

// remoteFile is what the hub says of a file.
type remoteFile struct {
	url, commit string
	hash        string // SHA-256 of a large file, git's hash of a small one
	size        int64
}

func authorization() http.Header {
	header := http.Header{}
	if token := os.Getenv("HF_TOKEN"); token != "" {
		header.Set("Authorization", "Bearer "+token)
	}
	return header
}

func (m *Model) describe(ctx context.Context, name string) (file remoteFile, err error) {
	if err := m.mayDownload(ctx, name); err != nil {
		return file, err
	}
	if offline() {
		return file, fault.Errorf(fault.Unavailable, "%s of model %s is not in %s, and HF_HUB_OFFLINE forbids a download; unset it, or %s",
			name, m.Name, cacheDir(), withoutNetwork)
	}
	endpoint := strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
	file.url = endpoint + "/" + m.Name + "/resolve/" + m.Revision + "/" + name
	request, err := http.NewRequestWithContext(ctx, http.MethodHead, file.url, nil)
	if err != nil {
		return file, fault.Invalidf("HF_ENDPOINT is no address: %w", err)
	}
	request.Header = authorization()
	// A large file redirects to another host, and its metadata is on the redirect.
	client := http.Client{Timeout: 2 * time.Minute, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if next.URL.Host != request.URL.Host || len(via) > 5 {
			return http.ErrUseLastResponse
		}
		return nil
	}}
	response, err := client.Do(request)
	if err != nil {
		return file, fault.Errorf(fault.Unavailable, "cannot download model %s (%w); check the network or HF_ENDPOINT, or %s", m.Name, err, withoutNetwork)
	}
	defer response.Body.Close()
	switch code := response.StatusCode; {
	case code == http.StatusNotFound && name != "config.json":
		return file, absent{m.lacks(name)}
	case code == http.StatusUnauthorized || code == http.StatusForbidden || code == http.StatusNotFound:
		return file, fault.Errorf(fault.NotFound, "model %s is no folder, and %s does not give its %s (%s); check the id, and set HF_TOKEN for a private model",
			m.Name, endpoint, name, response.Status)
	case code >= http.StatusBadRequest:
		return file, fault.Errorf(fault.Unavailable, "cannot download model %s: %s answers %s; try again later", m.Name, endpoint, response.Status)
	}
	h := response.Header
	file.commit = h.Get("X-Repo-Commit")
	file.hash = strings.Trim(strings.TrimPrefix(cmp.Or(h.Get("X-Linked-Etag"), h.Get("Etag")), "W/"), `"`)
	if file.size, _ = strconv.ParseInt(h.Get("X-Linked-Size"), 10, 64); file.size == 0 && response.StatusCode == http.StatusOK {
		file.size = max(response.ContentLength, 0)
	}
	// Both become names of files.
	if !isHex(file.commit, commitLength) || !isHex(file.hash, commitLength) && !isHex(file.hash, sha256Length) {
		return file, fault.Errorf(fault.Unavailable, "%s does not answer as Hugging Face does (no commit or hash for %s); check HF_ENDPOINT and any proxy", endpoint, name)
	}
	return file, nil
}

func (m *Model) fetch(ctx context.Context, name, path string) error {
	file, err := m.describe(ctx, name)
	if err != nil {
		return err
	}
	request := download.Request{
		URL: file.url, Path: filepath.Join(m.cache, "blobs", file.hash), Size: file.size,
		Header: authorization(), Label: m.Name + " " + name,
	}
	if len(file.hash) == sha256Length {
		request.SHA256 = file.hash
	}
	if file.size > 10e6 {
		progress.Noticef(ctx, "downloading model %s (%d MB), once", m.Name, file.size/1e6)
	}
	if err := download.File(ctx, request); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	err = os.Symlink(filepath.Join(strings.Repeat("../", 2+strings.Count(name, "/")), "blobs", file.hash), path)
	if err != nil && !errors.Is(err, fs.ErrExist) {
		// Windows allows symbolic links only to some users.
		err = os.Link(request.Path, path)
	}
	if errors.Is(err, fs.ErrExist) { // another process was first
		return nil
	}
	return err
}
