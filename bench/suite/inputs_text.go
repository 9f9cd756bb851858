package main

import (
	"archive/tar"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"yuyi/internal/text"
)

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func shuffle[T any](list []T) []T {
	seeded(1).Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
	return list
}

// read decompresses a file of the data.
func (j *job) read(name string) ([]byte, error) {
	path := filepath.Join(j.data, name)
	if err := exists(path); err != nil {
		return nil, err
	}
	r, err := text.File(path).Bytes()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}

// records reads a sequence of JSON values.
func records[T any](data []byte, err error) (list []T, _ error) {
	for decoder := json.NewDecoder(bytes.NewReader(data)); err == nil && decoder.More(); {
		var value T
		err = decoder.Decode(&value)
		list = append(list, value)
	}
	return list, err
}

func jsonLines[T any](values []T) ([]byte, error) {
	var out bytes.Buffer
	for _, value := range values {
		if err := json.NewEncoder(&out).Encode(value); err != nil {
			return nil, err
		}
	}
	return out.Bytes(), nil
}

func lines(list []string) []byte { return []byte(strings.Join(list, "\n") + "\n") }

// cycled takes n items, and starts again if there are too few.
func cycled[T any](list []T, n int) []T { return slices.Repeat(list, n/len(list)+1)[:n] }

func copied(name string) func(*job, int) ([]byte, error) {
	return func(j *job, _ int) ([]byte, error) {
		path := filepath.Join(j.data, name)
		if err := exists(path); err != nil {
			return nil, err
		}
		return os.ReadFile(path)
	}
}

// repeated takes n items of a file, each of which has the given end.
func repeated(name, end string) func(*job, int) ([]byte, error) {
	return func(j *job, n int) ([]byte, error) {
		data, err := j.read(name)
		items := strings.Split(strings.TrimSpace(string(data)), end)
		return []byte(strings.Join(cycled(items, n), end) + end), err
	}
}

// pool has the distinct sentences of T-REx's evidence in LAMA, in random order. It leaves out
// those with Chinese characters, for which yuyi would load a second encoder, and no peer would.
func pool(j *job, _ int) ([]byte, error) {
	type fact struct {
		Evidences []struct {
			Object   string `json:"obj_surface"`
			Sentence string `json:"masked_sentence"`
		}
	}
	data, err := j.read("en/lama/TREx-original-28-relations.tar.xz")
	if err != nil {
		return nil, err
	}
	found, archive := map[string]bool{}, tar.NewReader(bytes.NewReader(data))
	for _, err = archive.Next(); err == nil; _, err = archive.Next() {
		facts, err := records[fact](io.ReadAll(archive))
		if err != nil {
			return nil, err
		}
		for _, f := range facts {
			for _, e := range f.Evidences {
				sentence := strings.ReplaceAll(e.Sentence, "[MASK]", e.Object)
				if words := strings.Fields(sentence); len(words) > 4 && len(words) <= 60 && !strings.ContainsFunc(sentence, text.IsWide) {
					found[strings.Join(words, " ")] = true
				}
			}
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return lines(shuffle(slices.Sorted(maps.Keys(found)))), nil
}

func (j *job) lines(name string, n int) ([]string, error) {
	path, err := j.made(name, n)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	return strings.Split(strings.TrimSpace(string(data)), "\n"), err
}

func (j *job) english(n int) ([]string, error) {
	sentences, err := j.lines("pool.txt", 0)
	if err != nil {
		return nil, err
	}
	return enlarged(sentences, n), nil
}

// enlarged gives n sentences. Each further copy swaps words of about the same
// frequency, so that its n-grams are new. The commonest words stay, and so most of the syntax.
func enlarged(sentences []string, n int) []string {
	const kept, band = 300, 16
	if n <= len(sentences) {
		return sentences[:n]
	}
	counts := map[string]int{}
	for _, s := range sentences {
		for word := range strings.FieldsSeq(s) {
			counts[word]++
		}
	}
	ranked := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	all, random := slices.Clone(sentences), seeded(1)
	for len(all) < n {
		swapped := map[string]string{}
		for some := range slices.Chunk(ranked[min(kept, len(ranked)):], band) {
			for from, to := range random.Perm(len(some)) {
				swapped[some[from]] = some[to]
			}
		}
		for _, s := range sentences {
			words := strings.Fields(s)
			for i, word := range words {
				words[i] = cmp.Or(swapped[word], word)
			}
			all = append(all, strings.Join(words, " "))
		}
	}
	return all[:n]
}

func englishText(j *job, n int) ([]byte, error) {
	sentences, err := j.english(n)
	return lines(sentences), err
}

func englishRecords(j *job, n int) ([]byte, error) {
	sentences, err := j.english(n)
	if err != nil {
		return nil, err
	}
	var list []map[string]string
	for _, s := range sentences {
		list = append(list, map[string]string{"text": s})
	}
	return jsonLines(list)
}

// documents have twenty sentences each, and made-up metadata.
func documents(j *job, n int) ([]byte, error) {
	sentences, err := j.english(n)
	if err != nil {
		return nil, err
	}
	var list []map[string]string
	for some := range slices.Chunk(sentences, 20) {
		i := len(list)
		list = append(list, map[string]string{"text": strings.Join(some, " "), "genre": fmt.Sprint("g", i%4), "date": fmt.Sprint(2001 + i%5)})
	}
	return jsonLines(list)
}

var token = regexp.MustCompile(`[\pL\pN]+|[.,;:!?()]`)

func tokens(sentences []string) []string {
	for i, s := range sentences {
		sentences[i] = strings.Join(token.FindAllString(strings.ToLower(s), -1), " ")
	}
	return slices.DeleteFunc(sentences, func(s string) bool { return s == "" })
}

func tokenised(j *job, n int) ([]byte, error) {
	sentences, err := j.english(n)
	return lines(tokens(sentences)), err
}

// tokenisedLater has the n sentences after those of tokenised.
func tokenisedLater(j *job, n int) ([]byte, error) {
	sentences, err := j.english(2 * n)
	return lines(tokens(sentences[len(sentences)/2:])), err
}

func tokenisedVertical(j *job, n int) ([]byte, error) {
	sentences, err := j.lines("tokens.txt", n)
	var out bytes.Buffer
	for some := range slices.Chunk(sentences, 20) {
		fmt.Fprintf(&out, "<doc>\n<s>\n%s\n</s>\n</doc>\n", strings.ReplaceAll(strings.Join(some, " </s> <s> "), " ", "\n"))
	}
	return out.Bytes(), err
}

// heldOut is text from another source than the pool's.
func heldOut(j *job, n int) ([]byte, error) {
	data, err := j.read("en/wikitext2-eval/valid.txt.gz")
	if err != nil {
		return nil, err
	}
	return lines(enlarged(tokens(strings.SplitAfter(string(data), " . ")), n)), nil
}

// chineseText has lines of modern speech and of the prose of the Republic and the Qing, in random order.
func chineseText(j *job, n int) ([]byte, error) {
	var all []string
	for _, name := range []string{"7-2020s", "6-republic", "5-qing"} {
		docs, err := records[struct{ Text string }](j.read("zh/diachronic/" + name + ".jsonl.gz"))
		if err != nil {
			return nil, err
		}
		for _, doc := range docs {
			for line := range strings.SplitSeq(strings.ReplaceAll(doc.Text, "。", "。\n"), "\n") {
				if line = strings.TrimSpace(line); len(line) >= 18 && len(line) <= 300 {
					all = append(all, line)
				}
			}
		}
	}
	return lines(cycled(shuffle(all), n)), nil
}
