package prompt

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"yuyi/internal/text"
)

type readers struct{ thought, marker, leading, listed, number, letter, pair, token *regexp.Regexp }

var reading = sync.OnceValue(func() readers {
	return readers{
		thought: regexp.MustCompile(`(?s)^.*</think>|<think>.*$`),
		marker:  regexp.MustCompile(`(?i)(?:\banswer\s*(?:is\b\s*:?|:)|答案\s*(?:應該)?(?:是:?|為:?|为:?|:))\s*`),
		leading: regexp.MustCompile(`^(?i:option |choice |number |選項 ?)?[(\["'「]?(\d+|[A-Z])(?:[.:)\]"'」、。](?:\D|$)|\s*$|\s*\n| - )`),
		listed:  regexp.MustCompile(`(?m)^\s*(\d+|[A-Z])[.)]\s`),
		number:  regexp.MustCompile(`\d+(?:\.\d+)?`),
		// A and I are also words, so they count only before a mark.
		letter: regexp.MustCompile(`\b([B-HJ-Z])\b|\b([AI])(?:[.,):]|\s*$|\p{Han})`),
		pair:   regexp.MustCompile(`(\d+)"?\s*(?:[:.=)]|-+>?|→)\s*"?(?i:group )?([A-Z])(?:[,.;)"。、]|\s*$|\s*\n|\s+\d|\s+[(-])`),
		token:  regexp.MustCompile(`(?:\B-)?\d+(?:,\d{3})*(?:\.\d+)?|\p{Han}|[\p{L}\p{M}]+`),
	}
})

// conclusion is what follows a reply's last "Answer:", if it has one, without its markup.
func conclusion(reply string) (s string, marked bool) {
	s = strings.NewReplacer("*", "", "`", "", "−", "-").Replace(norm.NFKC.String(reading().thought.ReplaceAllString(reply, "")))
	if at := reading().marker.FindAllStringIndex(s, -1); at != nil {
		s, marked = s[at[len(at)-1][1]:], true
	}
	return strings.TrimSpace(s), marked
}

// read finds the answer in a reply, as Score takes it. It is "" if there is none, or more than one.
func (it *Item) read(reply string) string {
	s, _ := conclusion(reply)
	switch {
	case it.Groups != nil:
		return Grouping(it.readGroups(s))
	case it.Options != nil:
		if i := it.readOption(s); i >= 0 {
			return it.Options[i]
		}
		return ""
	}
	line, rest, _ := strings.Cut(s, "\n")
	if strings.HasSuffix(line, ":") {
		line, _, _ = strings.Cut(strings.TrimSpace(rest), "\n")
	}
	return strings.Join(tokens(line), " ")
}

func (it *Item) readOption(s string) int {
	labels := it.labels()
	only := func(pattern *regexp.Regexp) (found []int) {
		for _, m := range pattern.FindAllStringSubmatch(s, -1) {
			label := m[0]
			if len(m) > 1 {
				label = strings.Join(m[1:], "")
			}
			if i := slices.Index(labels, label); i >= 0 && !slices.Contains(found, i) {
				found = append(found, i)
			}
		}
		return found
	}
	if len(only(reading().listed)) > 1 { // it repeats the list
		return -1
	}
	inWords := reading().number
	if it.lettered() {
		inWords = reading().letter
	}
	for _, found := range [][]int{only(reading().leading), it.quoted(s), only(inWords)} {
		if len(found) == 1 {
			return found[0]
		}
	}
	return -1
}

// quoted lists the options whose text a reply has, but for those that are only a part of another.
func (it *Item) quoted(s string) (found []int) {
	for i, option := range it.Options {
		if matches(s, option, false) {
			found = append(found, i)
		}
	}
	return slices.DeleteFunc(slices.Clone(found), func(i int) bool {
		return slices.ContainsFunc(found, func(j int) bool {
			return len(it.Options[j]) > len(it.Options[i]) && matches(it.Options[j], it.Options[i], false)
		})
	})
}

// readGroups is nil unless every use has a group.
func (it *Item) readGroups(s string) []string {
	groups := make([]string, len(it.Groups))
	for m := reading().pair.FindStringSubmatchIndex(s); m != nil; m = reading().pair.FindStringSubmatchIndex(s) {
		if n, err := strconv.Atoi(s[m[2]:m[3]]); err == nil && 1 <= n && n <= len(groups) {
			groups[n-1] = s[m[4]:m[5]]
		}
		s = s[m[5]:]
	}
	if slices.Contains(groups, "") {
		return nil
	}
	return groups
}

// tokens are a text's numbers, words and Chinese characters, without case, width or an English article in front.
func tokens(s string) (found []string) {
	var spaced strings.Builder
	for _, r := range strings.ToLower(norm.NFKC.String(s)) {
		if text.IsHan(r) || unicode.In(r, unicode.Hiragana, unicode.Katakana) { // which have no spaces between words
			spaced.WriteString(" " + string(r) + " ")
		} else {
			spaced.WriteRune(r)
		}
	}
	for _, t := range reading().token.FindAllString(spaced.String(), -1) {
		if t = strings.ReplaceAll(t, ",", ""); strings.Contains(t, ".") {
			t = strings.TrimSuffix(strings.TrimRight(t, "0"), ".")
		}
		found = append(found, t)
	}
	if len(found) > 1 && (found[0] == "the" || found[0] == "a" || found[0] == "an") {
		return found[1:]
	}
	return found
}

// matches reports whether an answer is the right one or, unless exact, holds it. A number
// must be the answer's last, since the working comes before it.
func matches(answer, right string, exact bool) bool {
	have, want := tokens(answer), tokens(right)
	if len(want) == 0 || exact {
		return len(want) > 0 && slices.Equal(have, want)
	}
	isNumber := func(t string) bool { return unicode.IsDigit(rune(t[len(t)-1])) }
	if len(want) == 1 && isNumber(want[0]) {
		have = slices.DeleteFunc(have, func(t string) bool { return !isNumber(t) })
		return len(have) > 0 && have[len(have)-1] == want[0]
	}
	return strings.Contains(" "+strings.Join(have, " ")+" ", " "+strings.Join(want, " ")+" ")
}
