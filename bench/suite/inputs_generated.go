package main

import (
	"bytes"
	"encoding/binary"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// glossary defines a word of each sentence by that sentence.
func glossary(j *job, n int) ([]byte, error) {
	sentences, err := j.english(n)
	if err != nil {
		return nil, err
	}
	var rows [][]string
	for _, s := range sentences {
		longest := slices.MaxFunc(token.FindAllString(strings.ToLower(s), -1), func(a, b string) int { return len(a) - len(b) })
		rows = append(rows, []string{longest, s, "noun"})
	}
	return table("word,definition,pos", rows)
}

// synsetPairs names the first senses of random nouns.
func synsetPairs(j *job, n int) ([]byte, error) {
	folder, err := j.made("wordnet", 0)
	if err != nil {
		return nil, err
	}
	index, err := os.ReadFile(filepath.Join(folder, "corpora", "wordnet", "index.noun"))
	if err != nil {
		return nil, err
	}
	var names []string
	for line := range strings.Lines(string(index)) {
		if noun, _, _ := strings.Cut(line, " "); noun != "" && token.FindString(noun) == noun {
			names = append(names, noun+".n.01")
		}
	}
	rows, random := make([][]string, n), seeded(1)
	for i := range rows {
		rows[i] = []string{names[random.IntN(len(names))], names[random.IntN(len(names))]}
	}
	return table("a,b", rows)
}

// randomVectors are in word2vec's format, and lie around 200 centres. The words are w0, w1 and so on.
func randomVectors(_ *job, n int) (out []byte, err error) {
	const dim = 100
	var centres [200][dim]float32
	random := seeded(1)
	for i := range len(centres) * dim {
		centres[i/dim][i%dim] = float32(random.NormFloat64())
	}
	out = fmt.Appendln(out, n, dim)
	for i := range n {
		vector := centres[random.IntN(len(centres))]
		for d := range vector {
			vector[d] += float32(random.NormFloat64())
		}
		if out, err = binary.Append(fmt.Appendf(out, "w%d ", i), binary.LittleEndian, vector[:]); err != nil {
			return nil, err
		}
		out = append(out, '\n')
	}
	return out, nil
}

// randomRows has n lines of different words, which the smallest space has too.
func randomRows(n, width int, format func(words []any, random *rand.Rand) string) []byte {
	list, random := make([]string, n), seeded(1)
	for i := range list {
		var words []any
		for _, k := range random.Perm(1000)[:width] {
			words = append(words, fmt.Sprint("w", k))
		}
		list[i] = format(words, random)
	}
	return lines(list)
}

func randomWords(_ *job, n int) ([]byte, error) {
	list := make([]string, n)
	for i := range list {
		list[i] = fmt.Sprint("w", i)
	}
	return lines(list), nil
}

func ratedPairs(_ *job, n int) ([]byte, error) {
	return append([]byte("a,b,rating\n"), randomRows(n, 2, func(words []any, random *rand.Rand) string {
		return fmt.Sprintf("%s,%s,%.2f", words[0], words[1], 10*random.Float64())
	})...), nil
}

func analogies(_ *job, n int) ([]byte, error) {
	return append([]byte(": random\n"), randomRows(n, 4, func(words []any, _ *rand.Rand) string {
		return fmt.Sprintf("%s %s %s %s", words...)
	})...), nil
}

// triples has n facts among n/4 entities.
func triples(seed uint64) func(*job, int) ([]byte, error) {
	return func(_ *job, n int) (out []byte, _ error) {
		random := seeded(seed)
		for range n {
			out = fmt.Appendf(out, "e%d\tr%d\te%d\n", random.IntN(n/4), random.IntN(10), random.IntN(n/4))
		}
		return out, nil
	}
}

// answeredReview is a review of n uses in which the answer is always the first sense.
func answeredReview(j *job, n int) ([]byte, error) {
	if _, err := j.expand(reviewed); err != nil {
		return nil, err
	}
	review, err := j.output(fmt.Sprintf("sense review be --corpus %s --random %d --who ann --format csv", reviewed, n))
	if err != nil {
		return nil, err
	}
	rows, err := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(review, []byte("\ufeff")))).ReadAll()
	if err != nil {
		return nil, err
	}
	for _, row := range rows[1:] {
		row[slices.Index(rows[0], "answer")] = "1"
	}
	return table(strings.Join(rows[0], ","), rows[1:])
}

func (j *job) ticket() (string, error) {
	review, err := j.output("sense review be --corpus " + reviewed + " --random 1 --format json")
	if err != nil {
		return "", err
	}
	return extract(review, "items.0.ticket")
}

// changes adds n words to WordNet.
func changes(j *job, n int) (_ []byte, err error) {
	if _, err = j.expand("{pwn30}"); err != nil {
		return nil, err
	}
	if j, err = j.aside(); err != nil {
		return nil, err
	}
	defer j.discard()
	for i := range n {
		if _, err := j.output(fmt.Sprintf("sense add breed%d --hypernym dog.n.01 --definition 'the dog of number %[1]d'", i)); err != nil {
			return nil, err
		}
	}
	return j.output("sense changes export")
}
