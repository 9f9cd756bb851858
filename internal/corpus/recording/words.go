package recording

import (
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"yuyi/internal/corpus"
	"yuyi/internal/text"
)

// pause is the silence, in seconds, that ends an utterance of single words.
const pause = 0.5

// joint is what stands between two pieces of running text.
func joint(before, after string) string {
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(after)
	if before == "" || unicode.IsSpace(last) || unicode.IsSpace(first) || text.IsWide(last) && text.IsWide(first) || strings.Trim(after, ".,?!;:") == "" {
		return ""
	}
	return " "
}

func isWord(s string) bool {
	const longest = 3 // characters of nearly any Chinese word
	return !strings.ContainsFunc(s, unicode.IsSpace) && (!strings.ContainsFunc(s, text.IsHan) || utf8.RuneCountInString(s) <= longest)
}

// isSilence is true of what aligners write between words.
func isSilence(s string) bool {
	return slices.Contains([]string{"sp", "sil", "<sil>", "<eps>", "<p:>", "<p>", "{sl}", "[sil]", "#", "_"}, strings.ToLower(s))
}

// ofWords is true of a tier of single words.
func (t *tier) ofWords() bool { return 10*t.phrases() <= len(t.intervals) }

// joined makes utterances of each speaker's words.
func joined(words []interval) (utterances []interval) {
	var texts [][]byte
	open := map[string]int{} // each speaker's last utterance
	for _, w := range words {
		if isSilence(w.value) {
			continue
		}
		i, ok := open[w.speaker]
		if !ok || w.parent != utterances[i].parent || w.Start-utterances[i].End >= pause-1e-9 {
			i, open[w.speaker] = len(utterances), len(utterances)
			utterances, texts = append(utterances, interval{Clip: w.Clip, speaker: w.speaker, parent: w.parent, order: w.order}), append(texts, nil)
		}
		u := &utterances[i]
		texts[i] = append(texts[i], joint(u.value, w.value)...) // its value is the last word so far
		u.value, u.End, u.parts = w.value, max(u.End, w.End), append(u.parts, part{len(texts[i]), w.Clip, w.fields})
		texts[i] = append(texts[i], w.value...)
	}
	for i := range utterances {
		utterances[i].value = string(texts[i])
	}
	return utterances
}

// within returns the intervals of the same speaker whose middles lie in another's.
func (t *tier) within(whole interval) (inside []interval) {
	from, to := t.between(whole.Clip)
	for _, in := range t.intervals[from:to] {
		if in.speaker == whole.speaker || in.speaker == "" || whole.speaker == "" {
			inside = append(inside, in)
		}
	}
	return inside
}

func (t *tier) between(c corpus.Clip) (from, to int) {
	from = sort.Search(len(t.intervals), func(i int) bool { return t.intervals[i].Start >= c.Start })
	if from > 0 && middle(t.intervals[from-1]) >= c.Start {
		from--
	}
	for to = from; to < len(t.intervals) && middle(t.intervals[to]) < c.End; {
		to++
	}
	return from, to
}

func middle(in interval) float64 { return (in.Start + in.End) / 2 }

// spelling is where a word stands in its utterance.
type spelling struct {
	text.Span
	clip    corpus.Clip
	letters int
}

// spell finds words in an utterance, in order, whatever their case and punctuation.
// It also returns how many letters the utterance has, counted in bytes.
func spell(utterance string, words []interval) (found []spelling, letters int) {
	const reach = 64 // bytes of the utterance that the words may leave out at one place
	folded, offsets := fold(utterance)
	// A word begins and ends where the letters are not adjacent, or anywhere in Chinese.
	edge := func(i int) bool {
		if i == 0 || i == len(folded) {
			return true
		}
		before, _ := utf8.DecodeLastRuneInString(utterance[:offsets[i].Start])
		after, _ := utf8.DecodeRuneInString(folded[i:])
		return offsets[i-1].End < offsets[i].Start || text.IsWide(before) || text.IsWide(after)
	}
	at := 0
	for _, w := range words {
		word, _ := fold(w.value)
		for i := at; word != "" && i <= min(at+reach, len(folded)-len(word)); i++ {
			if end := i + len(word); folded[i:end] == word && (i == at || edge(i) && edge(end) && !isSilence(w.value)) {
				found, at = append(found, spelling{text.Span{Start: offsets[i].Start, End: offsets[end-1].End}, w.Clip, len(word)}), end
				break
			}
		}
	}
	return found, len(folded)
}

// fold keeps the letters and digits of s in lower case, and tells for each byte where its character stood.
func fold(s string) (folded string, offsets []text.Span) {
	var b []byte
	for i, r := range s {
		if unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) {
			for b = utf8.AppendRune(b, unicode.ToLower(r)); len(offsets) < len(b); {
				offsets = append(offsets, text.Span{Start: i, End: i + utf8.RuneLen(r)})
			}
		}
	}
	return string(b), offsets
}

// timed divides an utterance by the times of its words. What no word spells
// has the time between its neighbours, and punctuation goes with the word before.
func timed(u interval, words []interval) (parts []part) {
	found, _ := spell(u.value, words)
	end := spelling{Start: len(u.value), clip: corpus.Clip{Start: u.End}}
	last := spelling{clip: corpus.Clip{End: u.Start}}
	for _, word := range append(found, end) {
		if _, offsets := fold(u.value[last.End:word.Start]); len(offsets) > 0 {
			gap := corpus.Clip{Start: last.clip.End, End: word.clip.Start}
			if gap.End <= gap.Start {
				gap = u.Clip
			}
			parts = append(parts, part{from: last.End + offsets[0].Start, Clip: gap})
		}
		if last = word; word != end {
			parts = append(parts, part{from: word.Start, Clip: word.clip})
		}
	}
	return parts
}
