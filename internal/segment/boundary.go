package segment

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"yuyi/internal/segment/english"
	"yuyi/internal/text"
)

// MaxSentence is the length, in characters, at which a sentence is cut.
const MaxSentence = 2000

// longestRun is how many bytes of marks or emoji are read at once, so that a
// run of them cannot carry a sentence far beyond MaxSentence.
const longestRun = 256

const (
	stops   = ".!?…。！？｡"
	closers = "\"')]}”’»」』）》〉】〕］"
)

// sentenceEnd is the length of the first sentence of s, which begins with no space.
func sentenceEnd(s string) int {
	for at, count := 0, 0; at < len(s); count++ {
		if count >= MaxSentence {
			return bestCut(s, at)
		}
		r, size := rune(s[at]), 1
		if r >= utf8.RuneSelf {
			r, size = utf8.DecodeRuneInString(s[at:])
		}
		if !isStop(r) {
			at += size
			continue
		}
		e := endingAt(prefix(s, at+longestRun), at)
		if e.endsSentence(s) {
			return e.end + trailingEmoji(prefix(s[e.end:], longestRun))
		}
		count += utf8.RuneCountInString(s[at:e.end]) - 1
		at = e.end
	}
	return len(s)
}

// prefix is the whole characters in the first n bytes of s.
func prefix(s string, n int) string {
	if n >= len(s) {
		return s
	}
	for back := 1; back < utf8.UTFMax && !utf8.RuneStart(s[n]); back++ {
		n--
	}
	return s[:n]
}

func isStop(r rune) bool {
	return r == '.' || r == '!' || r == '?' || r >= '…' && (r == '…' || r == '。' || r == '！' || r == '？' || r == '｡')
}

// ending is a run of stops, [start, closed), and what closes after them, [closed, end).
type ending struct{ start, closed, end int }

func endingAt(s string, start int) ending {
	rest := strings.TrimLeft(s[start:], stops)
	for strings.HasPrefix(rest, " .") && (len(rest) == 2 || rest[2] == ' ' || rest[2] == '"') { // ". . ."
		rest = rest[2:]
	}
	closed := len(s) - len(rest)
	rest = strings.TrimLeft(rest, closers)
	// With no space to tell, a straight quote closes only if one is open.
	if next, _ := utf8.DecodeRuneInString(rest); unicode.IsLetter(next) &&
		strings.HasSuffix(s[:len(s)-len(rest)], `"`) && strings.Count(s[:len(s)-len(rest)], `"`)%2 == 1 {
		rest = s[len(s)-len(rest)-1:]
	}
	for strings.HasPrefix(rest, "[") { // a footnote's number
		after := strings.TrimLeft(rest[1:], "0123456789")
		if !strings.HasPrefix(after, "]") {
			break
		}
		rest = after[1:]
	}
	return ending{start, closed, len(s) - len(rest)}
}

const hanDigits = "〇零一二三四五六七八九十"

func (e ending) endsSentence(s string) bool {
	before, marks, closing := s[:e.start], s[e.start:e.closed], s[e.closed:e.end]
	after := strings.TrimLeftFunc(s[e.end:], unicode.IsSpace)
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	spaced := e.end+len(after) < len(s)
	ellipsis := strings.Trim(marks, ".… ") == "" && marks != "."
	switch {
	case after == "":
		return true
	case before == "" || strings.ContainsRune(",;:，、；：", next) || unicode.IsMark(next):
		return false
	case marks == "." && !spaced && strings.ContainsRune(hanDigits, last) && strings.ContainsRune(hanDigits, next):
		return false
	case strings.ContainsAny(marks, "。｡"):
		return true
	case strings.ContainsAny(marks, "！？"), !ellipsis && text.IsHan(last) && (marks != "." || spaced || text.IsHan(next)),
		strings.ContainsAny(marks, "!?") && text.IsHan(next):
		return closing == "" || isSpeech(before) || strings.ContainsRune("「『“", next)
	case !spaced:
		return false
	case ellipsis:
		return unicode.IsUpper(next) && !strings.HasPrefix(after, "I ")
	case closing != "" && unicode.IsLower(next):
		return false
	case marks == ".":
		return closing != "" && closing[0] != ')' || english.PeriodEnds(before, after)
	}
	return !strings.HasSuffix(before, "Yahoo")
}

// isSpeech reports whether the Chinese quotation that is open at the end of s
// stands by itself, as in 他問：「好嗎？」, and is not part of a clause that goes on,
// as in 「好嗎？」他問。
func isSpeech(s string) bool {
	open := strings.LastIndexAny(s, "「『“\"（(《〈【")
	last, _ := utf8.DecodeLastRuneInString(s[:max(open, 0)])
	return open < 0 || strings.ContainsRune("：:，", last)
}

// trailingEmoji measures the emoji that follow a sentence's stop, and belong to it.
func trailingEmoji(s string) int {
	end := 0
	for {
		rest := strings.TrimLeft(s[end:], " ")
		r, _ := utf8.DecodeRuneInString(rest)
		if (r < 0x1F1E6 || r > 0x1FAFF) && (r < 0x2600 || r > 0x27BF) {
			return end
		}
		_, rest, _, _ = uniseg.FirstGraphemeClusterInString(rest, -1)
		end = len(s) - len(rest)
	}
}

// bestCut finds where to cut an over-long sentence, in the second half of
// s[:limit]: after a clause, else after a word, else between two characters.
func bestCut(s string, limit int) int {
	half := limit / 2
	for _, marks := range [][]string{{"; ", "；"}, {", ", ": ", "，", "：", "、"}, {" ", "\t", "\u3000"}} {
		cut := 0
		for _, mark := range marks {
			if i := strings.LastIndex(s[half:limit], mark); i >= 0 {
				cut = max(cut, half+i+len(mark))
			}
		}
		if cut > 0 {
			return cut
		}
	}
	cut := 0
	for rest, state := prefix(s, limit+utf8.UTFMax), -1; rest != ""; {
		var cluster string
		if cluster, rest, _, state = uniseg.FirstGraphemeClusterInString(rest, state); cut+len(cluster) > limit {
			break
		}
		cut += len(cluster)
	}
	if cut == 0 {
		return limit
	}
	return cut
}
