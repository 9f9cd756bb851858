package web

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"html/template"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/httpapi"
	"yuyi/internal/progress"
)

const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; media-src 'self' blob:; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// view is one request for a page or a part.
type view struct {
	*site
	*language
	files *assets
	ctx   context.Context
	out   http.ResponseWriter
	r     *http.Request
	form  url.Values // the query, and a POST's fields
	title string     // what the page is about, before its name in the window's title
	ends  []func()   // run once the response is written
}

func (s *site) serve(w http.ResponseWriter, r *http.Request, to route) {
	files, err := s.assets()
	if err != nil {
		http.Error(w, s.api.Problem(err, r.URL.Path).Detail, http.StatusInternalServerError)
		return
	}
	v := &view{site: s, language: files.languageOf(r), files: files, ctx: r.Context(), out: w, r: r}
	defer func() {
		for _, end := range v.ends {
			end()
		}
	}()
	w.Header().Set("Content-Security-Policy", policy)
	w.Header().Set("Referrer-Policy", "same-origin")
	w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
	w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")

	to, status := v.admit(to)
	var body bytes.Buffer
	err = fault.Guard(func() error {
		if err := v.readForm(); err != nil {
			return err
		}
		data, err := to.handle(v)
		if err != nil || to.template == "" {
			return err
		}
		return v.templates.ExecuteTemplate(&body, to.template, data)
	})
	if elsewhere, ok := errors.AsType[redirect](err); ok {
		http.Redirect(w, r, string(elsewhere), http.StatusSeeOther)
		return
	} else if err != nil {
		p := v.problem(err)
		// A browser logs each failed request, and a script shows a part's problem as it shows the part.
		if body.Reset(); to.template == "" || p.Status >= http.StatusInternalServerError || p.Kind == "refused" {
			status = p.Status
		}
		_ = v.templates.ExecuteTemplate(&body, "problem", p) // it has only strings
	} else if to.template == "" {
		return
	}
	v.send(to, status, &body)
}

// admit gives the route that the request may have in place of the one it asks for.
func (v *view) admit(to route) (route, int) {
	here := func(*view) (any, error) { return v.here(), nil }
	refusal := func(status int, detail string) (route, int) {
		to.handle = func(*view) (any, error) {
			return nil, &httpapi.Problem{Status: status, Kind: "refused", Detail: detail}
		}
		return to, status
	}
	foreign := strings.HasSuffix(v.r.Header.Get("Sec-Fetch-Site"), "-site")
	switch {
	case foreign && (to.title == "" || v.r.Header.Get("Sec-Fetch-Dest") != "document"):
		return refusal(http.StatusForbidden, v.t("Another site's page may not use this server."))
	case !to.public && !v.api.Authorised(v.r) && to.title == "":
		return refusal(http.StatusUnauthorized, v.t("You are signed out. Reload the page to sign in."))
	case !to.public && !v.api.Authorised(v.r):
		return page("", "sign-in", "Sign in", func(*view) (any, error) { return signIn{Back: v.here()}, nil }), http.StatusOK
	case foreign && v.here() != "/": // even a look-up may start a download, or hours of tagging
		return page("", "foreign", to.title, here), http.StatusOK
	}
	return to, http.StatusOK
}

func (v *view) readForm() error {
	err := v.r.ParseForm()
	if v.form = v.r.Form; err != nil {
		return fault.Invalidf("the request cannot be read (%v); check the address, or send a shorter text", err)
	}
	return nil
}

type layout struct {
	Lang, Title, Body, Path, Here, Who string
	Content                            template.HTML
	Menu                               []link
	Script, Sheet                      bool
}

func (v *view) send(to route, status int, body *bytes.Buffer) {
	if to.title != "" {
		l := layout{
			Lang: v.tag, Title: strings.TrimPrefix(v.title+" · "+v.t(to.title), " · "), Body: to.template,
			Path: v.r.URL.Path, Here: v.here(), Who: v.who(), Content: template.HTML(body.String()), Menu: menu(), //nolint:gosec // a template wrote it
			Script: v.files.static[to.template+".js"] != nil, Sheet: v.files.static[to.template+".css"] != nil,
		}
		body = &bytes.Buffer{}
		_ = v.templates.ExecuteTemplate(body, "layout", l) // it has only strings
	}
	v.out.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.out.Header().Set("Content-Length", strconv.Itoa(body.Len()))
	v.out.WriteHeader(status)
	_, _ = body.WriteTo(v.out) // a browser that has gone needs no error
}

func (v *view) here() string { return v.r.URL.RequestURI() }

func (v *view) problem(err error) *httpapi.Problem { return v.api.Problem(err, v.r.URL.Path) }

// get is a field of the request, or else the first fallback that is not empty.
func (v *view) get(name string, fallbacks ...string) string {
	return cmp.Or(strings.TrimSpace(v.form.Get(name)), cmp.Or(fallbacks...))
}

// args makes an operation's arguments from the request's fields of these names, but for empty ones.
func (v *view) args(names ...string) url.Values {
	values := url.Values{}
	for _, name := range names {
		for _, value := range v.form[name] {
			if value = strings.TrimSpace(value); value != "" {
				values.Add(name, value)
			}
		}
	}
	return values
}

// who is the name under which the user labels, or "" if none is given yet.
func (v *view) who() string { return httpapi.Cookie(v.r, httpapi.UserCookie) }

// watched records a call's notices, and lets the script that waits for it see its progress.
func (v *view) watched() *progress.Record {
	record := &progress.Record{}
	if id := v.r.Header.Get("Yuyi-Watch"); id != "" {
		v.watching.Store(id, record)
		v.ends = append(v.ends, func() { v.watching.Delete(id) })
	}
	return record
}
