package httpapi

import (
	"crypto/subtle"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"yuyi/internal/fault"
)

const shortestToken = 16

// Listen opens an address, unless other machines could reach it without a token.
func Listen(addr string, o Options) (net.Listener, error) {
	at, err := net.ResolveTCPAddr("tcp", addr)
	switch {
	case err != nil:
		return nil, fault.Invalidf("--addr is %q; it must be a host and a port, such as 127.0.0.1:8390", addr)
	case o.Token == "" && (!at.IP.IsLoopback() || len(o.Hosts) > 0):
		return nil, fault.Invalidf("other machines could reach this server, so it needs a token; set YUYI_TOKEN to a secret of %d characters or more, or use --addr 127.0.0.1:%d without --host",
			shortestToken, at.Port)
	case o.Token != "" && len(o.Token) < shortestToken:
		return nil, fault.Invalidf("YUYI_TOKEN is easy to guess; make it %d characters or more", shortestToken)
	}
	l, err := net.ListenTCP("tcp", at)
	if err != nil {
		return nil, fault.Errorf(fault.Unavailable, "%w; choose another --addr, or port 0 for any that is free", err)
	}
	return l, nil
}

// admit refuses what another site's page may have sent, and what lacks the token.
func (s *Server) admit(w http.ResponseWriter, r *http.Request) error {
	if !s.answersTo((&url.URL{Host: r.Host}).Hostname()) {
		return refuse(http.StatusForbidden, "this server does not answer to the host %.100q; use its address, or start it with --host", r.Host)
	}
	if origin := r.Header.Get("Origin"); origin != "" {
		if u, err := url.Parse(origin); err != nil || u.Host == "" || !strings.EqualFold(u.Host, r.Host) {
			return refuse(http.StatusForbidden, "pages from %.100q may not use this server", origin)
		}
	}
	// A browser sends no Origin for an image or a link, and either could start work.
	if site := r.Header.Get("Sec-Fetch-Site"); strings.HasSuffix(site, "-site") && strings.HasPrefix(r.URL.Path, "/v1/") {
		return refuse(http.StatusForbidden, "another site's page may not use this server; enter the address yourself")
	}
	if _, pattern := s.mux.Handler(r); !s.Authorised(r) && r.URL.Path != "/healthz" && !slices.Contains(s.open, pattern) {
		w.Header().Set("WWW-Authenticate", `Bearer realm="yuyi"`)
		return refuse(http.StatusUnauthorized, "the token is missing or wrong; send the header Authorization: Bearer TOKEN")
	}
	return nil
}

// answersTo keeps out a name that a stranger has pointed at this machine.
func (s *Server) answersTo(host string) bool {
	if addr, err := netip.ParseAddr(host); err == nil {
		return addr.IsLoopback() || s.Token != ""
	}
	return slices.ContainsFunc(append([]string{"localhost"}, s.Hosts...), func(name string) bool { return strings.EqualFold(name, host) })
}

// A browser gives the token and its user's name in these cookies.
const (
	TokenCookie = "yuyi-token"
	UserCookie  = "yuyi-user"
)

// Cookie is a cookie's percent-decoded value, or "".
func Cookie(r *http.Request, name string) (value string) {
	if c, err := r.Cookie(name); err == nil {
		value, _ = url.PathUnescape(c.Value)
	}
	return value
}

// Authorised reports whether a request bears the token, if there is one.
func (s *Server) Authorised(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.EqualFold(scheme, "Bearer") && s.IsToken(token) || s.IsToken(Cookie(r, TokenCookie))
}

// IsToken reports whether a secret opens the server.
func (s *Server) IsToken(secret string) bool {
	return s.Token == "" || subtle.ConstantTimeCompare([]byte(secret), []byte(s.Token)) == 1
}
