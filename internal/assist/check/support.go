package check

import (
	"slices"
	"strings"
	"unicode"

	"yuyi/internal/text"
)

// ownWords are those in which any answer may be put.
const ownWords = `a an the of in on at to for from by with as and or but also than that this these those which it its they their there here is are was were be
has have had can may does do yes no not only just both each all some most more about such other another one first while whereas so when example examples
include includes including word words term sense senses meaning meanings mean means refer refers defined definition used use uses usage mostly usually text texts wordnet corpus according
lists listed shows gives says found occurs appears times total different distinct noun verb adjective adverb sentence common commonest frequent frequently often
i you your we answer`

const ownCharacters = "的了是有在和與及或也都而且這那個些種其它為中裡上一共總分別包括例如指表示意思義詞語字根據網料庫出現次最常見用法以可不沒並則句子答案我你您"

// words are English words in lower case, and Chinese characters.
func words(s string) (found []string) {
	for run := range strings.FieldsFuncSeq(strings.ToLower(s), func(r rune) bool { return !unicode.IsLetter(r) }) {
		for run != "" {
			size := strings.IndexFunc(run, text.IsHan)
			if size == 0 {
				size = len(string([]rune(run)[0]))
			} else if size < 0 {
				size = len(run)
			}
			found, run = append(found, run[:size]), run[size:]
		}
	}
	return found
}

// stem is rough, since it only has to join "opposites" to "opposite".
func stem(word string) string {
	for _, ending := range []string{"ing", "ed", "es", "s", "e"} {
		if rest, ok := strings.CutSuffix(word, ending); ok && len(rest) >= 3 {
			return rest
		}
	}
	return word
}

// marks are what a sentence says of its own: its stems and numbers.
func marks(s string) (found []string) {
	s = fold(s)
	for _, n := range Numbers(s) {
		found, s = append(found, "#"+strings.ReplaceAll(n.Of(s), ",", "")), blank(s, n.Span)
	}
	own := strings.Fields(ownWords)
	for _, word := range words(s) {
		if !slices.Contains(own, word) && !strings.Contains(ownCharacters, word) {
			found = append(found, stem(word))
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// Support checks a sentence that a model wrote, and says which of the cited evidence it used.
func (c Checker) Support(sentence string, cited []Evidence) (used []int, flaw *Flaw) {
	if flaw := c.Facts(sentence, cited); flaw != nil {
		return nil, flaw
	}
	asked := marks(strings.Join(c.Asked, " "))
	said := marks(sentence)
	lacking := slices.DeleteFunc(slices.Clone(said), func(mark string) bool { return slices.Contains(asked, mark) && mark[0] != '#' })
	if len(lacking) == 0 { // it only says yes or no to the question's words, so the evidence must have those
		lacking = said
	}
	// The evidence that explains most is taken first, so what adds nothing is never listed.
	sought := len(lacking)
	for {
		best, most := -1, lacking
		for i, e := range cited {
			stated := marks(e.Statement)
			rest := slices.DeleteFunc(slices.Clone(lacking), func(mark string) bool { return slices.Contains(stated, mark) })
			if len(rest) < len(most) {
				best, most = i, rest
			}
		}
		if best < 0 {
			break
		}
		used, lacking = append(used, best), most
	}
	used = c.complete(sentence, cited, used)
	lacking = slices.DeleteFunc(lacking, func(mark string) bool { return mark[0] == '#' }) // Facts has passed these
	if len(used) == 0 || 4*len(lacking) > sought || denies(sentence) != slices.ContainsFunc(used, func(i int) bool { return denies(cited[i].Statement) }) {
		return nil, &Flaw{Unsupported, strings.Join(lacking, ", ")}
	}
	if word := c.misnamed(said, cited, used); word != "" {
		return nil, &Flaw{Unsupported, word}
	}
	slices.Sort(used)
	return used, nil
}

// misnamed is a word of the question to which a sentence gives what was found of another, or "".
func (c Checker) misnamed(said []string, cited []Evidence, used []int) string {
	among := func(all, some []string) bool {
		return !slices.ContainsFunc(some, func(mark string) bool { return !slices.Contains(all, mark) })
	}
	for _, word := range c.Words {
		own := marks(word)
		if among(said, own) && !slices.ContainsFunc(used, func(i int) bool { return among(marks(cited[i].About+" "+cited[i].Statement), own) }) {
			return word
		}
	}
	return ""
}

// complete adds the evidence that a rounded number, or a quotation of common words, still needs.
func (c Checker) complete(sentence string, cited []Evidence, used []int) []int {
	pick := func(places []int) (some []Evidence) {
		for _, i := range places {
			some = append(some, cited[i])
		}
		return some
	}
	if c.Facts(sentence, pick(used)) == nil {
		return used
	}
	all := make([]int, len(cited))
	for i := range all {
		all[i] = i
	}
	for i := range cited {
		if fewer := slices.DeleteFunc(slices.Clone(all), func(j int) bool { return j == i }); !slices.Contains(used, i) && c.Facts(sentence, pick(fewer)) == nil {
			all = fewer
		}
	}
	return all
}

// denies reports whether a sentence, outside its quotations, says that something is not so.
func denies(s string) bool {
	for _, q := range Quotations(s, false) {
		s = blank(s, q.Outer)
	}
	s = strings.NewReplacer("不同", "", "n't", " not", "n’t", " not").Replace(s)
	return slices.ContainsFunc(words(s), func(word string) bool {
		return slices.Contains(strings.Fields("no not never none cannot 不 沒 未 無 否"), word)
	})
}
