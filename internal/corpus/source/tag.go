package source

import (
	"html"
	"strings"
	"unicode"

	"yuyi/internal/corpus"
)

// tag is a line that is one XML tag.
type tag struct {
	name, rest  string
	end, closed bool // </name>, <name/>
}

func parseTag(line string) (t tag, ok bool) {
	line = strings.Trim(line, " \t")
	if len(line) < len("<s>") || line[0] != '<' || line[len(line)-1] != '>' || strings.Contains(line, ">\t") { // that is a token with its columns
		return t, false
	}
	line, t.end = strings.CutPrefix(line[1:len(line)-1], "/")
	line, t.closed = strings.CutSuffix(line, "/")
	size := nameSize(line)
	t.name, t.rest = line[:size], line[size:]
	return t, size > 0 && (t.rest == "" || t.rest[0] == ' ' || t.rest[0] == '\t' && strings.Contains(t.rest, "="))
}

// nameSize is the size of the XML name that s begins with.
func nameSize(s string) int {
	for i, r := range s {
		if !unicode.IsLetter(r) && r != '_' && (i == 0 || !unicode.IsDigit(r) && r != '-' && r != '.' && r != ':') {
			return i
		}
	}
	return len(s)
}

// cutName cuts `name =` from the start of s.
func cutName(s string) (name, rest string, ok bool) {
	size := nameSize(s)
	rest, ok = strings.CutPrefix(strings.TrimLeft(s[size:], " \t"), "=")
	return s[:size], strings.TrimLeft(rest, " \t"), ok && size > 0
}

// attributes reads them as programs write them, which is often not XML: a value
// may hold its own quotation marks or have none. What has no name is the "value".
func (t tag) attributes() (fields []corpus.Field) {
	for s := strings.TrimSpace(t.rest); s != ""; s = strings.TrimSpace(s) {
		name, rest, ok := cutName(s)
		if !ok {
			return append(fields, corpus.Field{Name: corpus.Value, Value: s})
		}
		var value string
		if value, s = cutValue(rest); strings.Contains(value, "&") {
			value = unescapeValue(value)
		}
		fields = append(fields, corpus.Field{Name: name, Value: value})
	}
	return fields
}

func cutValue(s string) (value, rest string) {
	if s == "" || s[0] != '"' && s[0] != '\'' {
		value, rest, _ = strings.Cut(s, " ")
		return value, rest
	}
	for i := 1; i < len(s); i++ {
		if s[i] == s[0] {
			rest = strings.TrimLeft(s[i+1:], " \t")
			if _, _, named := cutName(rest); named || rest == "" {
				return s[1:i], rest
			}
		}
	}
	return s[1:], ""
}

// unescapeValue asks for the semicolon that HTML does not, since a URL may hold "&copy=1".
func unescapeValue(s string) string {
	parts := strings.Split(s, "&")
	for i, part := range parts[1:] {
		parts[i+1] = "&" + part
		if name, rest, ok := strings.Cut(part, ";"); ok && (strings.HasPrefix(name, "#") || nameSize(name) == len(name)) {
			parts[i+1] = html.UnescapeString("&"+name+";") + rest
		}
	}
	return strings.Join(parts, "")
}

// xmlEntities undoes what XML escapes, and any other pairs.
func xmlEntities(more ...string) *strings.Replacer {
	return strings.NewReplacer(append(more, "&lt;", "<", "&gt;", ">", "&amp;", "&", "&quot;", `"`, "&apos;", "'")...)
}
