package httpapi

import (
	"log/slog"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"yuyi/internal/workbench"
)

func TestHostOriginAndToken(t *testing.T) {
	const token = "0123456789abcdef"
	for _, c := range []struct {
		token, url, header string
		want               int
	}{
		{"", "http://127.0.0.1:1/v1/version", "", 200},
		{"", "http://[::1]:1/v1/version", "", 200},
		{"", "http://LOCALHOST:1/v1/version", "Origin: http://localhost:1", 200},
		{"", "http://localhost.example.invalid/v1/version", "", 403},
		{"", "http://192.0.2.1/v1/version", "", 403},
		{"", "http://localhost:1/v1/version", "Origin: http://localhost:2", 403},
		{"", "http://localhost:1/v1/version", "Origin: null", 403},
		{"", "http://localhost:1/v1/version", "Sec-Fetch-Site: cross-site", 403},
		{"", "http://localhost:1/v1/version", "Sec-Fetch-Site: same-origin", 200},
		{token, "http://192.0.2.1/v1/version", "", 401},
		{token, "http://localhost/openapi.json", "Authorization: Bearer wrong", 401},
		{token, "http://192.0.2.1/healthz", "", 200},
		{token, "http://192.0.2.1/v1/version", "Authorization: Bearer " + token, 200},
		{token, "http://lab.example.invalid/v1/version", "Authorization: Bearer " + token, 200},
		{token, "http://other.example.invalid/v1/version", "Authorization: Bearer " + token, 403},
	} {
		s := New(workbench.New(), Options{
			Operations: workbench.Served(), Token: c.token, Hosts: []string{"lab.example.invalid"}, Timeout: time.Minute, Log: slog.Default(),
		})
		request, answer := httptest.NewRequest("GET", c.url, nil), httptest.NewRecorder()
		if name, value, ok := strings.Cut(c.header, ": "); ok {
			request.Header.Set(name, value)
		}
		if s.ServeHTTP(answer, request); answer.Code != c.want || strings.Contains(answer.Body.String(), "memory") {
			t.Errorf("%s with %q: %d %s", c.url, c.header, answer.Code, answer.Body)
		}
	}
}
