package rosetta

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"yuyi/internal/fault"
	"yuyi/internal/segment/english"
)

// Evidence is a puzzle made ready for hypotheses to be tested on it.
type Evidence struct {
	Puzzle
	examples []*example
	asked    []meaning // of the questions that are in English
	spelling spelling
	alphabet
}

// example is a given pair.
type example struct {
	meaning meaning
	*analysis
	letters string
}

// alphabet gives each letter, with its marks, one byte. Forms are strings of these.
type alphabet struct {
	names []string
	codes map[string]byte
	cost  [256]float64 // in nats, as are all costs
	vowel [256]bool
}

const space = 0

func lettersOf(s string) (letters []string) {
	for _, r := range s {
		if n := len(letters); n > 0 && letters[n-1] != " " && (unicode.IsMark(r) || r == 'ː' || r == ':') {
			letters[n-1] += string(r)
		} else {
			letters = append(letters, string(r))
		}
	}
	return letters
}

// encode reports whether the puzzle has all the letters.
func (a *alphabet) encode(s string) (string, bool) {
	var codes []byte
	for _, letter := range lettersOf(plain(s)) {
		code, ok := a.codes[letter]
		if !ok {
			return "", false
		}
		codes = append(codes, code)
	}
	return string(codes), true
}

func (a *alphabet) decode(codes string) string {
	var s strings.Builder
	for i := range len(codes) {
		s.WriteString(a.names[codes[i]])
	}
	return s.String()
}

func (a *alphabet) spell(codes string) (cost float64) {
	for i := range len(codes) {
		cost += a.cost[codes[i]]
	}
	return cost
}

func newAlphabet(texts []string) (a alphabet, err error) {
	a.names, a.codes = []string{" "}, map[string]byte{" ": space}
	var counts [256]float64
	total := 0.0
	for _, letter := range lettersOf(plain(strings.Join(texts, " "))) {
		if _, ok := a.codes[letter]; !ok {
			if len(a.names) == len(counts) {
				return a, fault.Invalidf("the puzzle has over %d different letters; write its language in an alphabet", len(counts)-1)
			}
			a.codes[letter], a.names = byte(len(a.names)), append(a.names, letter)
		}
		counts[a.codes[letter]]++
		total++
	}
	for code, letter := range a.names {
		a.cost[code] = -math.Log((counts[code] + 5) / (total + 5*float64(len(a.names))))
		a.vowel[code] = strings.ContainsRune("aeiouæøœɐɑɒɔəәǝɛɜɤɨɪɯʉʊʌıаеиоуыэюяαεηιουω", []rune(norm.NFD.String(letter))[0])
	}
	a.cost[space] = spaceCost
	return a, nil
}

// Prepare analyses a puzzle's English.
func Prepare(p Puzzle, tagger *english.Analyser) (e *Evidence, err error) {
	e = &Evidence{Puzzle: p, spelling: spelling{}}
	var foreign, glosses []string
	for _, pair := range p.Given {
		foreign, glosses = append(foreign, readings(pair.Foreign)[0]), append(glosses, pair.English)
	}
	for _, q := range p.Questions {
		foreign, glosses = append(foreign, flag(q.ToEnglish, readings(q.Text)[0])), append(glosses, flag(!q.ToEnglish, q.Text))
	}
	if e.alphabet, err = newAlphabet(foreign); err != nil {
		return nil, err
	}
	sentences := make([][]word, len(glosses))
	for i, s := range glosses {
		sentences[i] = tokenise(tagger, s)
	}
	retag(slices.DeleteFunc(slices.Clone(sentences), func(words []word) bool { return words == nil }))
	for i, words := range sentences {
		m := (&parser{words: words, question: strings.Contains(glosses[i], "?"), spelling: e.spelling}).sentence()
		if i >= len(p.Given) {
			e.asked = append(e.asked, m)
			continue
		}
		letters, _ := e.encode(foreign[i])
		e.examples = append(e.examples, &example{m, analyse(m), letters})
	}
	e.resolveSynonyms(tagger)
	return e, nil
}

// resolveSynonyms lets a question say "arrived" where a given pair has (come/arrived).
func (e *Evidence) resolveSynonyms(tagger *english.Analyser) {
	synonyms := map[string]string{}
	for i, pair := range e.Given {
		first := e.examples[i].meaning.all(nil)
		for _, reading := range readings(pair.English)[1:] {
			other := (&parser{words: tokenise(tagger, reading), question: strings.Contains(reading, "?"), spelling: spelling{}}).sentence().all(nil)
			for k := 0; k < len(first) && len(first) == len(other); k++ {
				if first[k].kind == other[k].kind && first[k].kind != pronoun {
					synonyms[other[k].head] = first[k].head
				}
			}
		}
	}
	for _, x := range e.examples {
		for _, p := range x.meaning.all(nil) {
			delete(synonyms, p.head)
		}
	}
	for _, m := range e.asked {
		for _, p := range m.all(nil) {
			p.head = cmp.Or(synonyms[p.head], p.head)
		}
	}
}
