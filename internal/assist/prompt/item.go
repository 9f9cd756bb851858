package prompt

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"yuyi/internal/text"
)

// Task names an item's section of the templates.
type Task string

// The tasks.
const (
	WSD    Task = "wsd"
	WSI    Task = "wsi"
	Action Task = "action"
	QA     Task = "qa"
)

// Item is a question: with options, with uses to group, or with neither.
type Item struct {
	Task       Task
	ID         string // items with one id are the same question, perhaps in two languages
	Lang       string // of the prompt
	Word, Text string
	Columns    map[string]string // by name in lower case

	Options []string
	// Right holds the options or the free answers, any of which is right.
	Right []string
	// Groups has a sense for each line of Text, if the item asks for a grouping.
	Groups []string
	Wrong  string // a free answer that push-back may offer

	// Pool is the solved items from which its examples are retrieved.
	Pool []*Item
}

// MaxUses is the most that an item may ask to group: scoring takes 2 to that power steps.
const MaxUses = 12

// Marked sets a word off, since its sentence may have it twice.
func Marked(sentence string, word text.Span) string {
	return oneLine(sentence[:word.Start] + "**" + word.Of(sentence) + "**" + sentence[word.End:])
}

// Find places a word in a sentence, in any case. An English one may have a regular ending.
func Find(sentence, word string) (text.Span, bool) {
	pattern := regexp.QuoteMeta(word)
	if stem := strings.TrimRight(word, "ey"); text.LangOf(word) == text.English && stem != "" {
		last, _ := utf8.DecodeLastRuneInString(word)
		pattern = fmt.Sprintf(`(?:%s%s?|%si?)(?:e?s|e?d|ing|er|est)|%[1]s`, pattern, regexp.QuoteMeta(string(last)), regexp.QuoteMeta(word[:max(len(stem), len(word)-1)]))
		pattern = `(?:^|\P{Latin})(` + pattern + `)(?:$|\P{Latin})`
	} else {
		pattern = "(" + pattern + ")"
	}
	re, err := regexp.Compile("(?i)" + pattern)
	if err != nil { // the word is not UTF-8
		return text.Span{}, false
	}
	at := re.FindStringSubmatchIndex(sentence)
	if at == nil || word == "" {
		return text.Span{}, false
	}
	return text.Span{Start: at[2], End: at[3]}, true
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

// Numbered lists lines from 1.
func Numbered(lines []string) string { return (&Item{Options: lines, Task: WSD}).listed() }

// Shuffle puts the options in a random order, since models favour some places, and wordnets put the commonest first.
func (it *Item) Shuffle(random *rand.Rand) {
	it.Options = slices.Clone(it.Options)
	random.Shuffle(len(it.Options), func(i, j int) { it.Options[i], it.Options[j] = it.Options[j], it.Options[i] })
}

// lettered keeps the labels apart from options that are themselves numbers.
func (it *Item) lettered() bool { return it.Task == QA && len(it.Options) <= 26 }

func (it *Item) labels() []string {
	labels := make([]string, len(it.Options))
	for i := range labels {
		if labels[i] = strconv.Itoa(i + 1); it.lettered() {
			labels[i] = string(rune('A' + i))
		}
	}
	return labels
}

func (it *Item) listed() string {
	lines := it.labels()
	for i := range lines {
		lines[i] += ". " + oneLine(it.Options[i])
	}
	return strings.Join(lines, "\n")
}

// form names the section that says how to answer.
func (it *Item) form() string {
	switch {
	case it.Groups != nil:
		return "form groups"
	case it.Options == nil:
		return "form free"
	case it.lettered():
		return "form letter"
	}
	return "form number"
}

// Solution is the right answer, as a model should write it.
func (it *Item) Solution() string {
	if it.Groups != nil {
		return Grouping(it.Groups)
	}
	for i, label := range it.labels() {
		if slices.Contains(it.Right, it.Options[i]) {
			return label
		}
	}
	return it.Right[0]
}

// Grouping writes the same partition in the same way, whatever its groups are called.
func Grouping(groups []string) string {
	parts := make([]string, len(groups))
	for i, n := range groupNumbers(groups) {
		parts[i] = fmt.Sprintf("%d: %c", i+1, 'A'+n)
	}
	return strings.Join(parts, ", ")
}

func groupNumbers(groups []string) []int {
	numbers, seen := make([]int, len(groups)), map[string]int{}
	for i, g := range groups {
		if _, ok := seen[g]; !ok {
			seen[g] = len(seen)
		}
		numbers[i] = seen[g]
	}
	return numbers
}

// Score is 1 for a right answer and 0 for a wrong one. An answer is an option's text, a free
// text or a Grouping. A grouping scores the share of uses that are right under the best
// one-to-one pairing of its groups with the senses.
func (it *Item) Score(answer string, exact bool) float64 {
	switch {
	case answer == "":
		return 0
	case it.Groups != nil:
		return bestPairing(groupNumbers(it.readGroups(answer)), groupNumbers(it.Groups))
	case it.Options != nil && slices.Contains(it.Right, answer):
		return 1
	case it.Options == nil && slices.ContainsFunc(it.Right, func(right string) bool { return matches(answer, right, exact) }):
		return 1
	}
	return 0
}

func bestPairing(found, gold []int) float64 {
	n := len(gold)
	var shared [MaxUses][MaxUses]int
	for i := range found {
		shared[found[i]][gold[i]]++
	}
	best := make([]int, 1<<n) // for each set of senses, paired with as many of the first groups
	for set := 1; set < len(best); set++ {
		for sense := range n {
			if set>>sense&1 == 1 {
				best[set] = max(best[set], best[set^1<<sense]+shared[bits.OnesCount(uint(set))-1][sense])
			}
		}
	}
	return float64(best[len(best)-1]) / float64(n)
}

// Chance is the score that guessing among the options expects, or that of one group for all uses.
func (it *Item) Chance() (score float64) {
	if it.Groups != nil {
		return it.Score(Grouping(make([]string, len(it.Groups))), false)
	}
	for _, option := range it.Options {
		score += it.Score(option, false) / float64(len(it.Options))
	}
	return score
}

// terms are a text's words, and its Chinese characters singly and in pairs.
func terms(s string) []string {
	found := strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N) || text.IsHan(r) })
	last := ""
	for _, r := range s {
		if !text.IsHan(r) {
			last = ""
			continue
		}
		found, last = append(found, string(r), last+string(r)), string(r)
	}
	slices.Sort(found)
	return slices.Compact(found)
}
