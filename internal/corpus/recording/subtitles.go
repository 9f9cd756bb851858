package recording

import (
	"html"
	"slices"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/text"
)

const (
	arrow        = "-->"
	subtitleTier = "subtitles"
)

// readSubtitles reads SRT and WebVTT, which differ in nothing that one could mistake for the other.
func readSubtitles(src text.Source) (*transcript, error) {
	data, err := readAll(src)
	if err != nil {
		return nil, err
	}
	lines := strings.Split(data, "\n")
	for i := range lines {
		lines[i] = strings.TrimSpace(lines[i])
	}
	isVTT := strings.HasPrefix(strings.TrimSpace(data), "WEBVTT")
	var cues []cue
	skipping := false // a header or a comment
	for i, line := range lines {
		first, timed := i == 0 || lines[i-1] == "", i+1 < len(lines) && isTiming(lines[i+1])
		keyword, _, _ := strings.Cut(strings.ReplaceAll(line, "\t", " "), " ")
		switch {
		case line == "":
			skipping = false
		case isTiming(line):
			clip, ok := timing(line)
			if !ok {
				return nil, src.Errorf(i+1, "%q is not a start and a later end; write them as 00:01:02.500 --> 00:01:04.000", line)
			}
			cues, skipping = append(cues, cue{Clip: clip}), false
		case skipping, timed && (text.IsDigits(line) || first && isVTT): // the cue's name
		case first && isVTT && slices.Contains([]string{"WEBVTT", "NOTE", "STYLE", "REGION"}, keyword):
			skipping = true
		case len(cues) == 0 || first && (text.IsDigits(line) || startsWithClock(line)):
			return nil, src.Errorf(i+1, "%.40q is in no cue; a cue begins with a line such as 00:01:02.500 --> 00:01:04.000", line)
		default: // perhaps after a blank line in the cue, which players allow
			cues[len(cues)-1].lines = append(cues[len(cues)-1].lines, line)
		}
	}
	rolled := unroll(cues)
	t := subtitles(cues)
	t.rolled = rolled
	return t, nil
}

// unroll takes from each cue the lines that only stay on the screen from the one
// before, if most cues have such lines, as YouTube's automatic captions do.
func unroll(cues []cue) bool {
	const screen = 4 // lines
	same := func(a, b string) bool { return untagged(a) == untagged(b) }
	stale, repeating, growing := make([]int, len(cues)), 0, 0
	for i := 1; i < len(cues); i++ {
		before, lines := cues[i-1].lines, cues[i].lines
		for n := min(len(before), len(lines), screen); n > 0 && cues[i].Start <= cues[i-1].End; n-- {
			if slices.EqualFunc(before[len(before)-n:], lines[:n], same) {
				stale[i], repeating, growing = n, repeating+1, growing+len(lines)-n
				break
			}
		}
	}
	if 2*repeating <= len(cues) || growing == 0 { // a chant repeats whole cues
		return false
	}
	for i, n := range stale {
		cues[i].lines = cues[i].lines[n:]
	}
	return true
}

func untagged(line string) string {
	m := markup{tier: &tier{}}
	m.line(line)
	return strings.TrimSpace(m.value)
}

type cue struct {
	corpus.Clip
	lines []string
}

func startsWithClock(line string) bool {
	before, after, _ := strings.Cut(line, ":")
	return text.IsDigits(before) && len(after) > 2 && text.IsDigits(after[:2]) && strings.IndexByte(":.,", after[2]) >= 0
}

// isTiming is also true of a line that was meant as one, but not of speech that has an arrow.
func isTiming(line string) bool {
	before, after, ok := strings.Cut(line, arrow)
	return ok && (startsWithClock(before) || startsWithClock(strings.TrimSpace(after)))
}

func timing(line string) (corpus.Clip, bool) {
	before, after, _ := strings.Cut(line, arrow)
	after = append(strings.Fields(after), "")[0] // settings may follow
	start, hasStart := clock(strings.TrimSpace(before))
	end, hasEnd := clock(after)
	return corpus.Clip{Start: start, End: end}, hasStart && hasEnd && start <= end
}

// subtitles keeps the languages of bilingual subtitles on tiers of their own.
func subtitles(cues []cue) *transcript {
	inChinese := func(line string) bool { return strings.ContainsFunc(line, text.IsHan) }
	bilingual := 0
	for _, c := range cues {
		if slices.ContainsFunc(c.lines, inChinese) && slices.ContainsFunc(c.lines, func(line string) bool { return text.LangOf(line) != "" && !inChinese(line) }) {
			bilingual++
		}
	}
	t := &transcript{spoken: true, cues: true}
	var m markup
	for _, c := range cues {
		m = markup{Clip: c.Clip, order: m.order}
		for _, line := range c.lines {
			name := subtitleTier
			if 2*bilingual > len(cues) {
				if name = string(text.English); inChinese(line) {
					name = string(text.Chinese)
				}
			}
			if to := t.tier(name); to != m.tier {
				m.endTurn()
				m.tier = to
			}
			m.line(line)
		}
		m.endTurn()
	}
	return t
}

// markup takes the tags out of a cue, and adds an interval for each voice in it.
type markup struct {
	interval
	tier   *tier
	voice  string // of the text to come
	hidden bool   // in a ruby's reading
}

func (m *markup) endTurn() {
	if m.value != "" {
		m.tier.intervals = append(m.tier.intervals, m.interval)
	}
	m.value, m.parts, m.order = "", nil, m.order+1
}

func (m *markup) line(line string) {
	for fresh := true; line != ""; {
		length := tagLength(line)
		if length > 0 {
			m.tag(line[1 : length-1])
		} else {
			length = len(line)
			if next := strings.IndexAny(line[1:], "<{"); next >= 0 {
				length = next + 1
			}
			if piece := html.UnescapeString(line[:length]); !m.hidden {
				if m.voice != m.speaker && strings.TrimSpace(piece) != "" {
					m.endTurn()
					m.speaker = m.voice
				}
				if fresh {
					m.value += joint(m.value, piece)
				}
				m.value, fresh = m.value+piece, false
			}
		}
		line = line[length:]
	}
}

// tagLength is that of the <tag> or {\an8} at the start of s, and 0 for a "<" that is speech.
func tagLength(s string) int {
	s = s[:min(len(s), 256)]
	if strings.HasPrefix(s, `{\`) {
		return strings.IndexByte(s, '}') + 1
	}
	inside, _, closed := strings.Cut(s, ">")
	if s[0] != '<' || !closed {
		return 0
	}
	known := []string{"b", "i", "u", "s", "c", "v", "br", "font", "lang", "ruby", "rt"}
	if _, isTime := clock(inside[1:]); isTime || slices.Contains(known, strings.Trim(tagName(inside[1:]), "/")) {
		return len(inside) + 1
	}
	return 0
}

func tagName(tag string) string { return strings.ToLower(tag[:strings.IndexAny(tag+" ", ". \t")]) }

func (m *markup) tag(tag string) {
	switch name := tagName(tag); name {
	case "v", "/v":
		_, m.voice, _ = strings.Cut(strings.Join(strings.Fields(html.UnescapeString(tag)), " "), " ")
	case "rt", "/rt", "/ruby":
		m.hidden = name == "rt"
	case "br", "br/":
		m.value += " "
	default:
		if at, ok := clock(tag); ok && m.Start <= at && at <= m.End {
			m.cut(at)
		}
	}
}

// cut notes that the text so far was said before an inline timestamp.
func (m *markup) cut(at float64) {
	if len(m.parts) == 0 {
		m.parts = []part{{Clip: m.Clip}}
	}
	last := &m.parts[len(m.parts)-1]
	last.End = max(at, last.Start)
	m.parts = append(m.parts, part{from: len(m.value), Start: last.End, End: m.End})
}
