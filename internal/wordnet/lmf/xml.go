package lmf

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"yuyi/internal/text"
)

// element is an XML element. Its strings are parts of the file's text.
type element struct {
	name, text string
	at         int // byte offset in the file
	attrs      []attribute
	children   []element
	empty      bool // written <name/>
}

type attribute struct{ name, value string }

// take removes an attribute and returns its value, so that what is left at the
// end is what the model has no field for.
func (e *element) take(name string) string {
	for i, a := range e.attrs {
		if a.name == name {
			e.attrs = slices.Delete(e.attrs, i, i+1)
			return a.value
		}
	}
	return ""
}

func (e *element) get(name string) string {
	for _, a := range e.attrs {
		if a.name == name {
			return a.value
		}
	}
	return ""
}

// scanner reads the XML that WN-LMF needs, several times as fast as
// encoding/xml. It knows only the five standard entities and never opens a DTD.
// It keeps the first error, after which it finds nothing.
type scanner struct {
	source text.Source
	in     string
	at     int
	err    error
}

func (s *scanner) line(at int) int { return 1 + strings.Count(s.in[:at], "\n") }

func (s *scanner) fail(at int, format string, args ...any) {
	if s.err == nil {
		s.err = s.source.Errorf(s.line(at), format, args...)
	}
	s.at = len(s.in)
}

func (s *scanner) malformed(at int, cause string) {
	s.fail(at, "%s; correct the XML, or copy or download the file again", cause)
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

func (s *scanner) skipSpace() {
	for s.at < len(s.in) && isSpace(s.in[s.at]) {
		s.at++
	}
}

func (s *scanner) skip(prefix string) bool {
	ok := strings.HasPrefix(s.in[s.at:], prefix)
	if ok {
		s.at += len(prefix)
	}
	return ok
}

// until returns the text before end, and passes over end.
func (s *scanner) until(end string) string {
	before, _, ok := strings.Cut(s.in[s.at:], end)
	if !ok {
		s.malformed(s.at, "the file ends with no closing "+end)
		return ""
	}
	s.at += len(before) + len(end)
	return before
}

func (s *scanner) name() string {
	start := s.at
	for ; s.at < len(s.in); s.at++ {
		if c := s.in[s.at]; c != ':' && c < utf8.RuneSelf && !isNameRune(rune(c)) {
			break
		}
	}
	return s.in[start:s.at]
}

// skipAsides passes over spaces, comments and processing instructions.
func (s *scanner) skipAsides() {
	for s.skipSpace(); s.skipAside(); {
		s.skipSpace()
	}
}

func (s *scanner) skipAside() bool {
	switch {
	case s.skip("<!--"):
		s.until("-->")
	case s.skip("<?"):
		s.until("?>")
	default:
		return false
	}
	return true
}

func (s *scanner) prolog() {
	s.skipAsides()
	if at := s.at; s.skip("<!DOCTYPE") && strings.Contains(s.until(">"), "[") {
		s.fail(at, "the DOCTYPE has declarations of its own, which yuyi does not read; write out any entities, as 'xmllint --noent --dropdtd' does for a file that you trust")
	}
	s.skipAsides()
}

// next reads the start tag of parent's next child into e, or else parent's end.
func (s *scanner) next(parent, e *element) bool {
	if parent.empty {
		return false
	}
	s.skipAsides()
	switch at := s.at; {
	case at == len(s.in):
		s.malformed(at, "the file ends inside <"+parent.name+">")
	case s.skip("</"):
		s.endTag(parent)
	case s.in[at] != '<':
		s.malformed(at, "text stands where an element should be")
	default:
		if s.startTag(e); !slices.Contains(schema[parent.name].children, e.name) {
			s.fail(at, "WN-LMF has no <%.40s> inside <%s>; correct or remove it", e.name, parent.name)
		}
		return s.err == nil
	}
	return false
}

func (s *scanner) endTag(e *element) {
	at, name := s.at, s.name()
	if s.skipSpace(); name != e.name || !s.skip(">") {
		s.malformed(at, "<"+e.name+"> of line "+strconv.Itoa(s.line(e.at))+" is not closed")
	}
}

func (s *scanner) startTag(e *element) {
	const maxAttributes = 100 // which bounds the search for repeats
	*e = element{at: s.at, attrs: e.attrs[:0], children: e.children[:0]}
	s.skip("<")
	for e.name = s.name(); s.err == nil; {
		s.skipSpace()
		if e.empty = s.skip("/>"); e.empty || s.skip(">") {
			return
		}
		at, name := s.at, s.name()
		s.skipSpace()
		equals := s.skip("=")
		if s.skipSpace(); name == "" || !equals || !s.skip(`"`) && !s.skip("'") {
			s.malformed(at, `the tag is cut short, or has something other than name="value"`)
			return
		}
		value := s.until(s.in[s.at-1 : s.at])
		if len(e.attrs) == maxAttributes || slices.ContainsFunc(e.attrs, func(a attribute) bool { return a.name == name }) {
			s.malformed(at, "the tag repeats an attribute, or has too many")
		}
		e.attrs = append(e.attrs, attribute{name, s.attributeValue(at, value)})
	}
}

func (s *scanner) attributeValue(at int, raw string) string {
	for i := range len(raw) {
		if c := raw[i]; c == '<' || c == '&' || c < ' ' {
			if strings.Contains(raw, "<") {
				s.malformed(at, "a value holds < or lacks its closing quotation mark")
			}
			return s.unescape(at, strings.ReplaceAll(strings.ReplaceAll(raw, "\n", " "), "\t", " "))
		}
	}
	return raw
}

// content reads all that follows an element's start tag. The schema bounds the depth.
func (s *scanner) content(e *element) {
	const maxChildren = 100_000
	if schema[e.name].text {
		s.characters(e)
		return
	}
	for n := 0; !e.empty; n++ {
		// The slots of earlier elements are used again.
		e.children = slices.Grow(e.children, 1)[:n+1]
		if !s.next(e, &e.children[n]) {
			e.children = e.children[:n]
			return
		}
		if s.content(&e.children[n]); n == maxChildren {
			s.fail(e.at, "<%s> holds over %d elements; check that the file is a wordnet", e.name, maxChildren)
		}
	}
}

func (s *scanner) characters(e *element) {
	parts := make([]string, 0, 4)
	for open := !e.empty; open && s.err == nil; {
		at := s.at
		if parts = append(parts, s.unescape(at, s.until("<"))); s.err != nil {
			return
		}
		switch s.at--; {
		case s.skip("<![CDATA["):
			parts = append(parts, s.until("]]>"))
		case s.skip("</"):
			s.endTag(e)
			open = false
		case !s.skipAside():
			s.malformed(s.at, "<"+e.name+"> may hold only text, with &lt; for <")
		}
	}
	if e.text = strings.Join(parts, ""); e.take("xml:space") != "preserve" {
		e.text = collapse(e.text)
	}
}

// collapse makes each run of XML's white space one space, and trims the ends.
func collapse(s string) string {
	for i := range len(s) {
		if c := s[i]; isSpace(c) && (c != ' ' || i == 0 || i == len(s)-1 || s[i+1] == ' ') {
			return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return r <= ' ' && isSpace(byte(r)) }), " ")
		}
	}
	return s
}

var entities = map[string]rune{"lt": '<', "gt": '>', "amp": '&', "apos": '\'', "quot": '"'}

func (s *scanner) unescape(at int, raw string) string {
	if !strings.Contains(raw, "&") {
		return raw
	}
	out := make([]byte, 0, len(raw))
	for rest := raw; ; {
		before, after, found := strings.Cut(rest, "&")
		if out = append(out, before...); !found {
			return string(out)
		}
		name, tail, closed := strings.Cut(after, ";")
		r := cmp.Or(entities[name], characterReference(name))
		if !closed || !isCharacter(r) {
			s.fail(at+len(raw)-len(after), "%.12q is not one of XML's own entities; write the character itself, or &amp; for &", "&"+name)
			return ""
		}
		out, rest = utf8.AppendRune(out, r), tail
	}
}

// characterReference reads "#38" or "#x26", or returns 0.
func characterReference(name string) rune {
	digits, numeric := strings.CutPrefix(name, "#")
	base := 10
	if hex, ok := strings.CutPrefix(digits, "x"); ok {
		digits, base = hex, 16
	}
	if n, err := strconv.ParseUint(digits, base, 31); numeric && err == nil {
		return rune(n)
	}
	return 0
}

// isCharacter reports whether XML 1.0 can hold r.
func isCharacter(r rune) bool {
	return r == '\t' || r == '\n' || r == '\r' || r >= ' ' && utf8.ValidRune(r) && r != 0xFFFE && r != 0xFFFF
}
