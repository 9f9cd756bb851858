package recording

import (
	"io"
	"strconv"
	"strings"
	"unicode"

	"yuyi/internal/corpus"
	"yuyi/internal/fault"
	"yuyi/internal/text"
)

func readTextGrid(src text.Source) (*transcript, error) {
	data, err := readAll(src)
	if err != nil {
		return nil, err
	}
	p := praat{src: src, data: data}
	if !strings.HasPrefix(p.string(), "ooTextFile") || p.string() != "TextGrid" {
		return nil, fault.Invalidf("%s does not begin as a TextGrid does; in Praat, select the TextGrid and choose \"Save as text file\"", src.Name)
	}
	p.number()
	p.number()
	t := &transcript{}
	if value, _ := p.next(); value != "<absent>" {
		for n := p.count(); n > 0 && p.err == nil; n-- {
			t.tiers = append(t.tiers, p.tier())
		}
	}
	if value, quoted := p.next(); value != "" || quoted {
		p.fail("the file goes on after as many tiers and intervals as it announces")
	}
	return t, p.err
}

func readAll(src text.Source) (string, error) {
	r, err := src.Open()
	if err != nil {
		return "", err
	}
	defer r.Close()
	var b strings.Builder
	_, err = io.Copy(&b, r)
	return b.String(), err
}

// praat reads Praat's text files, which are numbers, quoted strings and <flags>.
// All else is comment, so the long form and the short are the same. It keeps its first error.
type praat struct {
	src  text.Source
	data string
	at   int
	err  error
}

func (p *praat) tier() *tier {
	class := p.string()
	if class != "IntervalTier" && class != "TextTier" {
		p.fail("a tier of class IntervalTier or TextTier was expected")
	}
	t := &tier{name: p.string(), labels: class == "TextTier"}
	p.number()
	p.number()
	for n := p.count(); n > 0 && p.err == nil; n-- {
		start := p.number()
		clip := corpus.Clip{Start: start, End: start}
		if !t.labels {
			clip.End = p.number()
		}
		if clip.End < clip.Start {
			p.fail("an interval ends before it starts")
		}
		t.intervals = append(t.intervals, interval{Clip: clip, value: p.string()})
	}
	return t
}

func (p *praat) fail(cause string) {
	if p.err == nil {
		line := 1 + strings.Count(strings.TrimRight(p.data[:p.at], "\n"), "\n")
		p.err = p.src.Errorf(line, "%s; the TextGrid is cut short or wrongly edited, so save it again from Praat", cause)
	}
}

// next returns the next value, or "" unquoted at the end.
func (p *praat) next() (value string, quoted bool) {
	for p.err == nil {
		rest := strings.TrimLeftFunc(p.data[p.at:], isSeparator)
		p.at = len(p.data) - len(rest)
		switch {
		case rest == "":
			return "", false
		case rest[0] == '"':
			return p.quoted(), true
		case rest[0] == '!':
			value, _, _ = strings.Cut(rest, "\n")
		case rest[0] == '[': // an item's number
			value, _, _ = strings.Cut(rest, "]")
		default:
			value = rest
			if end := strings.IndexFunc(rest, isSeparator); end >= 0 {
				value = rest[:end]
			}
		}
		if p.at += len(value); strings.IndexByte("0123456789+-.<", value[0]) >= 0 {
			return value, false
		}
	}
	return "", false
}

func isSeparator(r rune) bool { return r == '=' || unicode.IsSpace(r) }

// quoted reads a string, in which a quotation mark is written twice.
func (p *praat) quoted() string {
	start := p.at + 1
	for strings.HasPrefix(p.data[p.at:], `"`) {
		length := strings.IndexByte(p.data[p.at+1:], '"')
		if length < 0 {
			p.at++
			p.fail("a quotation mark is never closed")
			return ""
		}
		p.at += length + 2
	}
	return strings.ReplaceAll(p.data[start:p.at-1], `""`, `"`)
}

func (p *praat) string() string {
	value, quoted := p.next()
	if !quoted {
		p.fail("a text in quotation marks was expected")
	}
	return value
}

func (p *praat) number() float64 {
	value, quoted := p.next()
	number, err := strconv.ParseFloat(value, 64)
	if quoted || err != nil || number-number != 0 {
		p.fail("a number such as 1.25 was expected")
	}
	return number
}

func (p *praat) count() int {
	value, quoted := p.next()
	n, err := strconv.Atoi(value)
	if quoted || err != nil || n < 0 {
		p.fail("a count was expected")
	}
	return n
}
