package check

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"yuyi/internal/text"
)

// Number is a number as it is written: in digits, in English words or in Chinese numerals.
type Number struct {
	text.Span
	Value   float64
	Unit    float64 // of its last digit: 0.01 for 3.14, and 100,000 for 21.6 million
	Percent bool
	Ordinal bool
}

// Is reports whether the number is v, rounded. A percentage may stand for a share.
func (n Number) Is(v float64) bool {
	near := func(v float64) bool { return math.Abs(v-n.Value) <= n.Unit/2*(1+1e-9) }
	if n.Percent {
		return v <= 1 && near(100*v)
	}
	return near(v) && (n.Unit != 1 || v == n.Value || v >= 1) // 0.86 is not "1"
}

// Numbers finds the numbers in text whose width is folded.
func Numbers(s string) (found []Number) {
	p := patterns()
	for _, at := range p.number.FindAllStringIndex(s, -1) {
		n := Number{Start: at[0], End: at[1], Unit: 1}
		written := strings.ToLower(n.Of(s))
		written, n.Ordinal = strings.CutPrefix(written, "第")
		if bare := p.percent.ReplaceAllString(written, ""); bare != written {
			written, n.Percent = bare, true
		}
		switch before, after := s[:n.Start], s[n.End:]; {
		case p.digits.MatchString(written):
			n.readDigits(written)
		case written[0] < 0x80:
			if n.readWords(written); (written == "one" || written == "once") && !counts(before, after) || written == "million" && strings.HasSuffix(before, "per ") {
				continue
			}
		default:
			if n.readChinese(written); !n.Percent && !n.Ordinal && isIdiom(before, written, after) {
				continue
			}
		}
		found = append(found, n)
	}
	return found
}

// counts tells "only one" and "one sense" from "one of them" and "the one".
func counts(before, after string) bool {
	p := patterns()
	return p.exactly.MatchString(before) || p.counted.MatchString(after) && !p.another.MatchString(before)
}

// isIdiom is true of a numeral that counts nothing, as in 一種動物, 十分 and 兩者.
func isIdiom(before, written, after string) bool {
	if written == "百萬" && strings.HasSuffix(before, "每") {
		return true
	}
	if written == "一" {
		return !counts(before, after)
	}
	for idiom := range strings.FieldsSeq("十分 萬一 千萬別 千萬不 兩者 二者 兩個詞 兩詞 零件 四捨五入 五入 百科 百姓 四處 四周 萬物 一一") {
		if rest, ok := strings.CutPrefix(idiom, written); ok && strings.HasPrefix(after, rest) && !strings.HasPrefix(after, "分之") && !patterns().counted.MatchString(after) {
			return true
		}
	}
	return false
}

func (n *Number) readDigits(s string) {
	digits := patterns().digits.FindString(s)
	plain := strings.ReplaceAll(strings.ReplaceAll(digits, ",", ""), "−", "-")
	n.Value, _ = strconv.ParseFloat(plain, 64) // too long a number is infinite, and so matches none
	if _, decimals, ok := strings.Cut(plain, "."); ok {
		n.Unit = math.Pow10(-len(decimals))
	}
	scale := 1.0
	switch suffix := strings.TrimSpace(s[len(digits):]); suffix {
	case "":
	case "st", "nd", "rd", "th":
		n.Ordinal = true
	default:
		scale = map[string]float64{
			"hundred": 100, "thousand": 1e3, "k": 1e3, "million": 1e6, "m": 1e6, "billion": 1e9, "百": 100, "千": 1e3, "萬": 1e4, "万": 1e4, "百萬": 1e6, "千萬": 1e7, "億": 1e8, "亿": 1e8, "成": 0.1,
		}[suffix]
	}
	n.Value, n.Unit = n.Value*scale, n.Unit*scale
}

const (
	units    = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
	tens     = "twenty thirty forty fifty sixty seventy eighty ninety"
	ordinals = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)

func (n *Number) readWords(s string) {
	if s == "half" || strings.HasSuffix(s, "quarter") || s == "a third" {
		n.Value, n.Percent = map[byte]float64{'f': 50, 'r': 25, 'd': 33}[s[len(s)-1]], true
		return
	}
	var group float64
	for word := range strings.FieldsSeq(strings.ReplaceAll(s, "-", " ")) {
		place := func(list string) int { return slices.Index(strings.Fields(list), word) }
		switch scale := map[string]float64{"dozen": 12, "hundred": 100, "thousand": 1e3, "million": 1e6, "billion": 1e9}[strings.TrimSuffix(word, "s")]; {
		case scale >= 1e3:
			n.Value, group = n.Value+max(group, 1)*scale, 0
		case scale > 0:
			group = max(group, 1) * scale
		case place(units) >= 0:
			group += float64(place(units))
		case place(tens) >= 0:
			group += float64(20 + 10*place(tens))
		case place(ordinals) >= 0:
			group, n.Ordinal = group+float64(1+place(ordinals)), true
		default:
			group += float64(place("and once twice thrice"))
		}
	}
	n.Value += group
}

func (n *Number) readChinese(s string) {
	if s == "一半" {
		n.Value, n.Percent = 50, true
		return
	}
	if below, above, ok := strings.Cut(s, "分之"); ok {
		var whole, part Number
		whole.readChinese(below)
		part.readChinese(above)
		n.Value, n.Percent = 100*part.Value/whole.Value, true
		return
	}
	s, tenths := strings.CutSuffix(s, "成")
	s, decimals, _ := strings.Cut(s, "點")
	digit := func(r rune) int {
		return slices.IndexFunc([]string{"零〇", "一壹", "二兩两貳", "三叁", "四肆", "五伍", "六陸", "七柒", "八捌", "九玖"}, func(forms string) bool { return strings.ContainsRune(forms, r) })
	}
	var group, last float64
	for _, r := range s {
		switch scale := map[rune]float64{'十': 10, '拾': 10, '佰': 100, '仟': 1e3, '廿': 20, '卅': 30, '百': 100, '千': 1e3, '萬': 1e4, '万': 1e4, '億': 1e8, '亿': 1e8}[r]; {
		case scale >= 1e4:
			n.Value, group, last = n.Value+max(group+last, 1)*scale, 0, 0
		case scale > 0:
			group, last = group+max(last, 1)*scale, 0
		default:
			last = 10*last + float64(digit(r)) // years are read digit by digit
		}
	}
	n.Value += group + last
	for _, r := range decimals {
		n.Unit /= 10
		n.Value += n.Unit * float64(digit(r))
	}
	if tenths {
		n.Value, n.Unit, n.Percent = 10*n.Value, 10, true
	}
}
