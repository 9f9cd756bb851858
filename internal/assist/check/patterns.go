package check

import (
	"regexp"
	"strings"
	"sync"
)

type expressions struct {
	number, digits, percent, exactly, counted, unit, another       *regexp.Regexp
	citation, trailing, opening, abbreviated, id, bullet, nextWord *regexp.Regexp
}

var patterns = sync.OnceValue(func() expressions {
	const (
		digits        = `(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?|\.\d+`
		percent       = `\s?(?:%|percent\b|per cent\b)`
		numeral       = `[零〇一二兩两三四五六七八九十廿卅百千萬万億亿壹貳叁玖柒捌拾佰仟]+`
		things        = `(?:sense|meaning|time|occurrence|hit|token|use|document|definition)`
		chineseThings = `[個種項條]?(?:意思|意義|詞義|義項|次|筆|篇|[同反近]義詞|[上下]位詞)`
		citation      = `[\[【]\s*\d+(?:\s*[,，、]\s*\d+)*\s*[\]】]`
	)
	either := func(words string) string { return `(?:` + strings.ReplaceAll(words, " ", "|") + `)\b` }
	word := either(units + " " + tens + " " + ordinals + " dozens? hundreds? thousands? millions? billions?")
	return expressions{
		number: regexp.MustCompile(`(?i)(?:第|百分之)?(?:\B[-−])?(?:` + digits + `)(?:(?:st|nd|rd|th|k|m)\b|\s?(?:(?:hundred|thousand|million|billion)\b|[百千]萬|[百千萬万億亿]))?(?:` + percent + `)?` +
			`|\b(?:half|an? (?:third|quarter)|once|twice|thrice)\b|\b` + word + `(?:(?:-| | and )` + word + `)*(?:` + percent + `)?` +
			`|一半|第?` + numeral + `(?:分之` + numeral + `|成)?(?:點[零一二三四五六七八九]+)?`),
		digits:      regexp.MustCompile(`^[-−]?(?:` + digits + `)`),
		percent:     regexp.MustCompile(percent + `|^百分之`),
		exactly:     regexp.MustCompile(`(?i)(?:\b(?:only|just|exactly|occurs|appears|used|is|has) |只有|僅有|僅|只)$`),
		counted:     regexp.MustCompile(`(?i)^(?: (?:\w+ )?` + things + `\b|` + chineseThings + `)`),
		unit:        regexp.MustCompile(`(?i)^ ?(?:` + things + `s?\b|` + chineseThings + `)`),
		another:     regexp.MustCompile(`(?i)(?:\bin |另|每|其中|這|那|哪|同)$`),
		nextWord:    regexp.MustCompile(`^(?:[ -]\p{Latin}+|\p{Han}{2})`),
		bullet:      regexp.MustCompile(`^(?:[-*•#]+|\d{1,2}[.)、])\s+`),
		citation:    regexp.MustCompile(` ?` + citation),
		trailing:    regexp.MustCompile(`^(?: ?` + citation + `)*`),
		opening:     regexp.MustCompile(`^[\[【][\d\s,，、]*$`),
		abbreviated: regexp.MustCompile(`(?i)(?:\b(?:e\.g|i\.e|etc|vs|cf|mr|dr|st)|^\s*\d+)\.$`),
		id: regexp.MustCompile(`[\p{L}\d_.'-]+%\d[\d:]*(?:[\w-]*:\d*)?|[\p{L}\d_'-]+\.[nvasr]\.\d+|` +
			`\b(?:[a-z]+[-_])*\d{6,10}-[nvasr]\b|\b(?:syn_|[nvasr])?0\d{5,9}\b|\bsyn_\d+|\bi\d{3,6}\b`),
	}
})
