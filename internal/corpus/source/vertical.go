package source

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/text"
)

// vertical reads a token a line, and finds the tokens that cwb-encode -xsB finds.
type vertical struct {
	*draft
	document  string // the element that is one
	outer     int    // how many regions were open when it began
	blankEnds bool   // the file has no <s>, so a blank line ends a sentence
	places    []int  // of each of the file's columns in the draft, or isWord or unwanted
	blankable []int  // the draft's columns in which "_" is no value
	entities  *strings.Replacer
	number    int
}

const (
	isWord   = -1
	unwanted = -2
)

func (r *reader) vertical() error {
	v := &vertical{draft: r.newDraft(), entities: xmlEntities("&#9;", "\t", "&#10;", "\n")}
	if err := v.layOut(); err != nil {
		return err
	}
	file, err := r.src.Open()
	if err != nil {
		return err
	}
	defer file.Close()
	for block, err := range r.src.BlocksOf(file) {
		if block != "" && !strings.HasSuffix(block, "\n") {
			block += "\n"
		}
		for size := 0; err == nil && block != ""; block = block[size+1:] {
			v.number++
			if c := block[0]; c != '<' && c != ' ' && c != '\n' {
				size, err = v.word(block)
			} else {
				line, _, _ := strings.Cut(block, "\n")
				size, err = len(line), v.other(line)
			}
		}
		if err != nil {
			return err
		}
	}
	if v.marked {
		v.noticef(v.line, "<%s> is never closed; the file may be cut short", v.document)
	} else if i := slices.IndexFunc(v.open, func(o opened) bool { return !v.isSentence(o) }); i >= 0 {
		v.noticef(v.number, "<%s> is never closed, so it lasts to the end; if it is a token, write &lt; for its <", v.regions[v.open[i].index].Name)
	}
	return v.begin(0, nil)
}

// word adds the token on the first line of s, which has its end, and returns the line's size.
func (v *vertical) word(s string) (size int, err error) {
	if len(v.text)+len(s) >= markedSize || len(v.text) >= unmarkedSize && !v.marked {
		line, _, _ := strings.Cut(s, "\n")
		if len(line) > unmarkedSize {
			return len(line), v.bad(v.number, line, v.src.Errorf(v.number, "the line has over a megabyte; a vertical file has one token a line"))
		}
		if len(v.text)+len(line) >= corpus.MaxText || v.afterFullStop() {
			if err := v.pause(len(line)); err != nil {
				return 0, err
			}
		}
	}
	word := ""
	for i, place := range v.places {
		var value string
		if i == 0 || s[size] == '\t' {
			at := size + min(i, 1)
			if size = at + plainSize(s[at:]); s[size] == '\t' || s[size] == '\n' {
				value = s[at:size]
			} else {
				size += strings.IndexAny(s[size:], "\t\n")
				value = v.entities.Replace(strings.Trim(s[at:size], " "))
			}
		} else {
			v.noticef(v.number, "the line has fewer than %d columns; here and on any such line the others are left empty", len(v.places))
		}
		if place >= 0 {
			c := &v.columns[place]
			c.Values = append(c.Values, value)
		} else if place == isWord {
			word = value
		}
	}
	if s[size] == '\t' {
		rest, _, _ := strings.Cut(s[size:], "\n")
		if size += len(rest); strings.TrimSpace(rest) != "" {
			v.noticef(v.number, "the line has more than %d columns; here and on any such line the others are left out, unless --columns names them", len(v.places))
		}
	}
	v.add(word)
	return size, nil
}

// plainSize is the size of s before a tab, a line end, a space, an ampersand or
// another byte as low. It tests eight at once, since a loop's exit is mispredicted
// at each word. s has a line end.
func plainSize(s string) (size int) {
	const ones = 0x0101010101010101
	for ; len(s)-size >= 8; size += 8 {
		x := binary.LittleEndian.Uint64([]byte(s[size : size+8]))
		if low := (x - ones*('&'+1)) &^ x & (ones * 0x80); low != 0 {
			return size + bits.TrailingZeros64(low)/8
		}
	}
	for s[size] > '&' {
		size++
	}
	return size
}

func (v *vertical) add(word string) {
	if word == "" {
		word = "__UNDEF__"
		v.noticef(v.number, "the token has no word; here and on any such line it is %s, as in CWB", word)
	}
	for _, place := range v.blankable {
		if value := &v.columns[place].Values[len(v.tokens)]; *value == "_" {
			*value = ""
		}
	}
	if v.blankEnds && !slices.ContainsFunc(v.open, v.isSentence) {
		v.enter(corpus.Sentence, nil)
	}
	start := v.write(word)
	v.tokens = append(v.tokens, text.Span{Start: start, End: len(v.text)})
}

func (v *vertical) isSentence(o opened) bool { return v.regions[o.index].Name == corpus.Sentence }

// afterFullStop finds a place to cut where no tag gives one.
func (v *vertical) afterFullStop() bool {
	if len(v.tokens) == 0 || slices.ContainsFunc(v.open, v.isSentence) {
		return false
	}
	last := string(v.text[v.tokens[len(v.tokens)-1].Start:])
	return last == "." || last == "。"
}

// other takes a line that need not be a token.
func (v *vertical) other(line string) error {
	if t, ok := parseTag(line); ok {
		return v.tag(t)
	}
	switch line = strings.TrimLeft(line, " "); {
	case line == "" && v.blankEnds:
		v.leave(corpus.Sentence)
		return v.pause(0)
	case line == "":
		return nil
	case strings.HasPrefix(line, "<?") || strings.HasPrefix(line, "<!"):
		if !strings.HasSuffix(strings.TrimSpace(line), ">") || strings.Contains(line, ">\t") || line == "<?>" {
			v.noticef(v.number, "a line that begins with <! or <? is skipped, as in CWB; if it is a token, write &lt; for its <")
		}
		return nil
	case line[0] == '<' && !strings.Contains(line, "\t") && (strings.Contains(line, `="`) || strings.HasPrefix(line, "<"+v.document+" ")):
		return v.bad(v.number, line, v.src.Errorf(v.number, "the line is not one whole tag; put each tag on a line of its own, from < to >"))
	}
	_, err := v.word(line + "\n")
	return err
}

func (v *vertical) tag(t tag) error {
	switch {
	case t.name == "g":
		v.gap = strings.TrimPrefix(v.gap, " ")
		return nil
	case t.name == v.document:
		return v.documentTag(t)
	case t.name == corpus.Doc:
		t.name = "doc1"
		v.noticef(v.number, "<%s> is the document, so <doc> is named doc1", v.document)
	case t.name != corpus.Sentence && t.name != corpus.Paragraph:
		t.name = usable(t.name)
	case !t.end: // they do not nest, so one ends the one before
		v.leave(t.name)
	}
	if !t.end {
		v.enter(t.name, v.named(t.attributes()))
	}
	if (t.end || t.closed) && !v.leave(t.name) {
		v.noticef(v.number, "</%s> closes nothing; it and any such tag are ignored", t.name)
	}
	if t.end && (t.name == corpus.Paragraph || t.name == corpus.Sentence) {
		return v.pause(0)
	}
	return nil
}

func (v *vertical) documentTag(t tag) error {
	if v.marked {
		for len(v.open) > v.outer {
			name := v.regions[v.open[len(v.open)-1].index].Name
			if v.leave(name); name != usable(v.document) && !v.blankEnds {
				v.noticef(v.number, "<%s> is still open; it and any such region end with their document", name)
			}
		}
	} else if v.blankEnds {
		v.leave(corpus.Sentence)
	}
	if t.end {
		return v.begin(v.number+1, nil)
	}
	meta := v.tolerantMetadata(v.number, t.attributes())
	if len(v.tokens) > 0 && !v.marked {
		v.noticef(v.line, "tokens lie outside any <%s>; each run of them becomes a document", v.document)
	}
	if err := v.begin(v.number, meta); err != nil {
		return err
	}
	if v.outer = len(v.open); !slices.Contains([]string{corpus.Doc, "text"}, v.document) {
		v.enter(usable(v.document), meta)
	}
	if t.closed {
		return v.documentTag(tag{end: true})
	}
	return nil
}
