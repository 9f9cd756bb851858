// Package ptt parts what an author wrote from the rest of a post on PTT,
// Taiwan's bulletin boards, as a terminal or the web shows it.
package ptt

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Post is what is kept.
type Post struct {
	Author, Board, Title, Date string // from the header, as written
	// Parts are the body, then the comments with any text that the author put among them.
	Parts []Part
	// Joined tells that a crawler made the body one line, so that its quotations and footer stay in it.
	Joined bool
}

// Part is a comment, or with no Vote a stretch of the post itself.
type Part struct {
	Text               string
	Vote, Author, Time string // 推, 噓 or →; the time as written, which has no year
}

// The kinds of thing that are left out.
const (
	Headers    = "headers"
	Quoted     = "quoted lines"
	Signatures = "signatures"
	System     = "system lines"
	Colours    = "colour codes"
	Addresses  = "IP addresses"
)

type patterns struct{ colour, header, author, byline, comment, stamp *regexp.Regexp }

var compiled = sync.OnceValue(func() patterns {
	const colon, space = `[\t\pZ]*[:：]?[\s\pZ]*`, `[\t\pZ]*`
	const gap = `[\s\pZ]*`
	return patterns{
		// An editor shows the escape character as *.
		colour: regexp.MustCompile(`\x1b\[[0-9;]*[A-Za-z]|\*\[[0-9;]*m|\x1b`),
		author: regexp.MustCompile(`^\s*作者` + colon + `[A-Za-z][\w.]*[^\n]*?看板`),
		byline: regexp.MustCompile(`^\s*作者` + colon + `[A-Za-z]\w*` + space + `\(.*\)\s*$`),
		// The web's has no line ends, or one after each name and each value.
		header: regexp.MustCompile(`^` + gap + `(?:作者` + colon + `([A-Za-z][\w.@-]*)` + space + `(?:\([^\n]*?\))?)?` +
			`(?:` + gap + `(?:看板|站內)` + colon + `([\w.-]+))?` + `(?:` + gap + `標題` + colon + `([^\n]*?))?` +
			`(?:` + gap + `時間` + colon + `(\w{3}\pZ+\w{3}\pZ+\d+\pZ+[\d:]+\pZ+\d{4}|\d{4}[-/][\d/: -]*\d)|` + space + `(?m:$))(?:` + gap + `─+)?`),
		comment: regexp.MustCompile(`^\s*(推|噓|→)` + space + `([A-Za-z]\w*)` + space + `[:：]`),
		stamp:   regexp.MustCompile(`(\b\d{1,3}(?:\.\d{1,3}){3})?\s*(\d\d/\d\d(?: +\d\d:\d\d)?)\s*$`),
	}
})

// Splitter finds where posts begin in a file that may hold many.
type Splitter struct {
	reposted bool // the last filled line announced another post's header
	ended    bool // the post has had its footer
}

// Begins is given each line in turn, and reports whether it is the first of a post.
// An author without a board may be a signature, so that counts only after a footer.
func (s *Splitter) Begins(line string) (begins bool) {
	if line = Plain(line, map[string]int{}); strings.TrimSpace(line) == "" {
		return false
	}
	if strings.Contains(line, "作者") && !s.reposted {
		begins = compiled().author.MatchString(line) || s.ended && compiled().byline.MatchString(line)
	}
	s.reposted, s.ended = isRepost(line), !begins && (s.ended || isFooter(line))
	return begins
}

// Plain returns s without colour codes, and counts them.
func Plain(s string, leftOut map[string]int) string {
	if !strings.Contains(s, "\x1b") && !strings.Contains(s, "*[") {
		return s
	}
	return compiled().colour.ReplaceAllStringFunc(s, func(string) string { leftOut[Colours]++; return "" })
}

// Clean reads a post, and adds to the count of each kind that it leaves out.
func Clean(raw string, leftOut map[string]int) (p Post) {
	raw = Plain(strings.ReplaceAll(raw, "\r\n", "\n"), leftOut)
	raw = p.cutHeader(raw, leftOut)
	switch first, rest, _ := strings.Cut(strings.TrimSpace(raw), "\n"); {
	case rest == "" && isJoined(first):
		p.Parts, p.Joined = []Part{{Text: first}}, true
		return p
	case isRepost(first):
		raw = first + "\n" + new(Post).cutHeader(rest, leftOut)
	}
	lines := strings.Split(raw, "\n")
	// Before the footer, what looks like a comment was pasted by the author.
	end := slices.IndexFunc(lines, isFooter)
	if end < 0 {
		end = slices.IndexFunc(lines, func(line string) bool { _, ok := comment(line, map[string]int{}); return ok })
	}
	if end < 0 {
		end = len(lines)
	}
	own := unsigned(lines[:end], end < len(lines) && isFooter(lines[end]), leftOut)
	for _, line := range lines[end:] {
		if c, ok := comment(line, leftOut); ok {
			p.addOwn(own, leftOut)
			p.Parts, own = append(p.Parts, c), nil
		} else if !isDivider(line) {
			own = append(own, line)
		}
	}
	p.addOwn(own, leftOut)
	return p
}

// isJoined reports whether a body of one line holds more than the author's
// words. Nothing then shows where a quotation ends.
func isJoined(body string) bool {
	return isQuoted(body) || isRepost(body) || !isFooter(body) && strings.Contains(body, "※ 發信站")
}

// cutHeader reads a header, which has two fields or more, and returns what follows it.
func (p *Post) cutHeader(raw string, leftOut map[string]int) string {
	m := compiled().header.FindStringSubmatch(raw)
	if m == nil || len(slices.DeleteFunc(slices.Clone(m[1:]), func(field string) bool { return field == "" })) < 2 {
		return raw
	}
	p.Author, p.Board, p.Title, p.Date = m[1], m[2], m[3], m[4]
	leftOut[Headers]++
	return raw[len(m[0]):]
}

// isRepost reports whether a line says that another post follows, with its own header.
func isRepost(line string) bool { return marked(strings.TrimSpace(line), "[本文轉錄自") }

func (p *Post) addOwn(lines []string, leftOut map[string]int) {
	var kept []string
	for _, line := range lines {
		switch trimmed := strings.TrimSpace(line); {
		case isSystem(trimmed):
			leftOut[System]++
		case isQuoted(trimmed):
			leftOut[Quoted]++
		default:
			kept = append(kept, line)
		}
	}
	if s := strings.TrimSpace(strings.Join(kept, "\n")); s != "" {
		p.Parts = append(p.Parts, Part{Text: s})
	}
}

func isFooter(line string) bool { return marked(strings.TrimSpace(line), "發信站") }

func isDivider(line string) bool { return strings.TrimSpace(line) == "--" }

// marked reports whether a line is ※ and one of the words. Authors begin their own notes with ※ too.
func marked(line string, words ...string) bool {
	rest, ok := strings.CutPrefix(line, "※")
	rest = strings.TrimLeft(rest, " 　")
	return ok && slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(rest, word) })
}

func isSystem(line string) bool {
	return marked(line, "發信站", "文章網址", "編輯:", "編輯：", "轉錄者") || isRepost(line) || strings.HasPrefix(line, "◆ From:") ||
		line == "檔案過大！部分文章無法顯示" ||
		strings.HasPrefix(line, "※") && strings.Contains(line, ":轉錄至") || strings.HasPrefix(line, "Sent from ") && strings.Contains(strings.ToLower(line), "ptt")
}

func isQuoted(line string) bool {
	return marked(line, "引述") || line == ":" || line == ">" || strings.HasPrefix(line, ": ") || strings.HasPrefix(line, "> ") ||
		strings.HasPrefix(line, ":※") || strings.HasPrefix(line, ":: ") || strings.HasPrefix(line, ":　")
}

// signatureLines is the most that the boards allow. What is longer follows a rule that the author drew.
const signatureLines = 6

// unsigned returns a body without its signature. The boards put "--" before
// that, and again before the footer.
func unsigned(body []string, hasFooter bool, leftOut map[string]int) []string {
	filled := 0
	for i, line := range slices.Backward(body) {
		switch line = strings.TrimSpace(line); {
		case isDivider(line) && filled == 0 && hasFooter:
			body, hasFooter = body[:i], false
		case isDivider(line) || line == "-----" && filled == 1 && strings.Contains(strings.Join(body[i:], ""), "Sent from "):
			if filled > 0 {
				leftOut[Signatures]++
			}
			return slices.Clip(body[:i])
		case line != "":
			filled++
		}
		if filled > signatureLines {
			break
		}
	}
	return slices.Clip(body)
}

func comment(line string, leftOut map[string]int) (c Part, ok bool) {
	m := compiled().comment.FindStringSubmatch(line)
	if m == nil {
		return c, false
	}
	c.Vote, c.Author, c.Text = m[1], m[2], strings.TrimSpace(line[len(m[0]):])
	// Only the end is searched, since the expression is slow.
	tail := c.Text[max(0, len(c.Text)-len("255.255.255.255   12/31 23:59")):]
	if stamp := compiled().stamp.FindString(tail); stamp != "" {
		c.Text, c.Time = strings.TrimSpace(strings.TrimSuffix(c.Text, stamp)), Time(stamp, leftOut)
	}
	return c, true
}

// Time returns a comment's time without the address that some boards put before it.
func Time(stamp string, leftOut map[string]int) string {
	fields := strings.Fields(stamp)
	if len(fields) > 0 && strings.Count(fields[0], ".") == 3 {
		leftOut[Addresses]++
		fields = fields[1:]
	}
	return strings.Join(fields, " ")
}
