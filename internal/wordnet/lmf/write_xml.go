package lmf

import (
	"bufio"
	"encoding/json"
	"reflect"

	"yuyi/internal/wordnet"
)

// printer writes indented XML. Its errors wait for Flush.
type printer struct {
	*bufio.Writer
	open     []string
	inTag    bool // a start tag lacks its ">"
	replaced int  // characters that XML cannot hold
}

func (p *printer) put(parts ...string) {
	for _, s := range parts {
		_, _ = p.WriteString(s)
	}
}

func (p *printer) newLine() {
	const indent = "\n            "
	p.put(indent[:1+2*len(p.open)])
}

func (p *printer) start(name string) {
	if p.inTag {
		p.put(">")
	}
	p.newLine()
	p.put("<", name)
	p.open, p.inTag = append(p.open, name), true
}

func (p *printer) pop() (name string) {
	name, p.open, p.inTag = p.open[len(p.open)-1], p.open[:len(p.open)-1], false
	return name
}

func (p *printer) end() {
	if p.inTag {
		p.pop()
		p.put("/>")
		return
	}
	name := p.pop()
	p.newLine()
	p.put("</", name, ">")
}

// endWith ends an element that holds text.
func (p *printer) endWith(text string) {
	if collapse(text) != text {
		p.attr("xml:space", "preserve")
	}
	p.put(">")
	p.escape(text, 0)
	p.put("</", p.pop(), ">")
}

func (p *printer) attr(name, value string) {
	p.put(" ", name, `="`)
	p.escape(value, '"')
	p.put(`"`)
}

func (p *printer) optional(name, value string) {
	if value != "" {
		p.attr(name, value)
	}
}

var escapes = [...]string{'\t': "&#9;", '\n': "&#10;", '\r': "&#13;", '"': "&quot;", '&': "&amp;", '\'': "&apos;", '<': "&lt;", '>': "&gt;"}

func (p *printer) escape(s string, quote rune) {
	done := 0
	for i, r := range s {
		switch {
		case !isCharacter(r):
			p.put(s[done:i], "\uFFFD")
			done, p.replaced = i+len(string(r)), p.replaced+1
		case int(r) < len(escapes) && escapes[r] != "" && (r == quote || r != '"' && r != '\''):
			p.put(s[done:i], escapes[r])
			done = i + 1
		}
	}
	p.put(s[done:])
}

// attrs ends the open tag's attributes with its extras and its note, but for
// the extras that the caller writes itself.
func (p *printer) attrs(extra []wordnet.Attr, n note, own ...string) {
	element, theirs := p.open[len(p.open)-1], -1
	written := map[string]bool{}
	for _, name := range own {
		written[name] = true
	}
	for i, a := range extra {
		switch place := placeOf(element, a); {
		case written[a.Name]:
		case place == inNote:
			n.Extra = append(n.Extra, a)
		case a.Name == "note":
			theirs = i
		case place == asAttribute:
			p.attr(a.Name, a.Value)
		}
	}
	if reflect.ValueOf(&n).Elem().IsZero() {
		if theirs >= 0 {
			p.attr("note", extra[theirs].Value)
		}
		return
	}
	if theirs >= 0 {
		n.Extra = append(n.Extra, extra[theirs])
	}
	data, _ := json.Marshal(n) // it holds only strings and numbers
	p.put(" note='", notePrefix)
	p.escape(string(data), '\'')
	p.put("'")
}

// children writes the extras that are elements of one name.
func (p *printer) children(extra []wordnet.Attr, name string) {
	for _, a := range extra {
		if a.Name != name || placeOf(p.open[len(p.open)-1], a) == inNote {
			continue
		}
		p.start(name)
		p.rest(a)
	}
}

// rest writes what an extra holds into the open element, and ends that.
func (p *printer) rest(a wordnet.Attr, own ...string) {
	s := schema[p.open[len(p.open)-1]]
	if p.attrs(a.Attrs, note{}, own...); s.text {
		p.endWith(a.Value)
		return
	}
	for _, child := range s.children {
		p.children(a.Attrs, child)
	}
	p.end()
}
