package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

func table(header string, rows [][]string) ([]byte, error) {
	out := bytes.NewBufferString(header + "\n")
	err := csv.NewWriter(out).WriteAll(rows)
	return out.Bytes(), err
}

// use is a context of SemEval-2013 task 13, with its first gold sense.
type use struct{ before, word, after, lemma, pos, sense string }

// uses keeps each word's together, so that a few of them are enough to cluster.
func (j *job) uses(n int) (list []use, _ error) {
	const folder = "en/wsi-semeval2013/"
	contexts, err := j.read(folder + "contexts/senseval2-format/semeval-2013-task-13-test-data.senseval2.xml.gz")
	if err != nil {
		return nil, err
	}
	key, err := j.read(folder + "keys/gold/all.singlesense.key")
	if err != nil {
		return nil, err
	}
	senses := map[string]string{}
	for _, m := range regexp.MustCompile(`(?m)^\S+ (\S+) ([^\s/]+)`).FindAllStringSubmatch(string(key), -1) {
		senses[m[1]] = m[2]
	}
	instance := regexp.MustCompile(`<instance id="((\w+)\.(\w)\.\d+)">\s*<context>(.*)<head>(.*)</head>(.*)</context>`)
	for _, m := range instance.FindAllStringSubmatch(string(contexts), -1) {
		if sense := senses[m[1]]; sense != "" {
			pos := map[string]string{"n": "NOUN", "v": "VERB", "j": "ADJ"}[m[3]]
			list = append(list, use{html.UnescapeString(m[4]), m[5], html.UnescapeString(m[6]), m[2], pos, sense})
		}
	}
	return cycled(list, n), nil
}

type object = map[string]any

func labelledUses(j *job, n int) ([]byte, error) {
	uses, err := j.uses(n)
	if err != nil {
		return nil, err
	}
	var list []object
	for _, u := range uses {
		start := utf8.RuneCountInString(u.before)
		target := object{"start": start, "end": start + utf8.RuneCountInString(u.word), "lemma": u.lemma, "pos": u.pos, "sense": u.sense}
		list = append(list, object{"text": u.before + u.word + u.after, "targets": []object{target}})
	}
	return jsonLines(list)
}

func labelledVertical(j *job, n int) ([]byte, error) {
	uses, err := j.uses(n)
	var out bytes.Buffer
	others := func(s string) {
		for _, word := range token.FindAllString(s, -1) {
			fmt.Fprintf(&out, "%s\t%[1]s\tX\t_\n", word)
		}
	}
	for _, u := range uses {
		out.WriteString("<doc>\n<s>\n")
		others(u.before)
		fmt.Fprintf(&out, "%s\t%s\t%s\t%s\n", u.word, u.lemma, u.pos, u.sense)
		others(u.after)
		out.WriteString("</s>\n</doc>\n")
	}
	return out.Bytes(), err
}

// related is a sentence of FewRel.
type related struct {
	Tokens   []string
	H, T     mention
	relation string
}

// mention spans the tokens from start to before end.
type mention struct {
	id         string
	start, end int
}

func (m *mention) UnmarshalJSON(data []byte) error {
	var places [][]int
	if err := json.Unmarshal(data, &[]any{new(string), &m.id, &places}); err != nil {
		return err
	}
	m.start, m.end = places[0][0], slices.Max(places[0])+1
	return nil
}

func (r related) text(from, to int) string { return strings.Join(r.Tokens[from:to], " ") }
func (r related) whole() string            { return r.text(0, len(r.Tokens)) }

// marking puts each tag around its mention.
func (r related) marking(tags map[string]mention) string {
	r.Tokens = slices.Clone(r.Tokens)
	for tag, m := range tags {
		r.Tokens[m.start] = "<" + tag + ">" + r.Tokens[m.start]
		r.Tokens[m.end-1] += "</" + tag + ">"
	}
	return r.whole()
}

func (j *job) fewRel(n int) (list []related, _ error) {
	file, err := records[map[string][]related](j.read("en/fewrel/val_wiki.json.gz"))
	if err != nil {
		return nil, err
	}
	for _, relation := range slices.Sorted(maps.Keys(file[0])) {
		for _, r := range file[0][relation] {
			if r.relation = relation; r.H.end <= r.T.start || r.T.end <= r.H.start {
				list = append(list, r)
			}
		}
	}
	return cycled(shuffle(list), n), nil
}

func fromFewRel(header string, row func(related) []string) func(*job, int) ([]byte, error) {
	return func(j *job, n int) ([]byte, error) {
		sentences, err := j.fewRel(n)
		if err != nil {
			return nil, err
		}
		var rows [][]string
		for _, r := range sentences {
			rows = append(rows, row(r))
		}
		return table(header, rows)
	}
}

func relationRow(r related) []string { return []string{r.whole(), r.relation} }

func markedRow(r related) []string {
	return []string{r.marking(map[string]mention{"e1": r.H, "e2": r.T}), r.relation}
}

func typedRow(r related) []string {
	return []string{r.marking(map[string]mention{"e": r.T}), r.relation}
}

func questionRow(r related) []string {
	return []string{"What is " + r.text(r.H.start, r.H.end) + " related to?", r.text(r.T.start, r.T.end), r.whole()}
}

// entities are those of n sentences, each described by the first that names it.
func entities(j *job, n int) ([]byte, error) {
	sentences, err := j.fewRel(n)
	if err != nil {
		return nil, err
	}
	var rows [][]string
	seen := map[string]bool{}
	for _, r := range sentences {
		for _, m := range []mention{r.H, r.T} {
			if !seen[m.id] {
				seen[m.id] = true
				rows = append(rows, []string{m.id, r.text(m.start, m.end), r.whole()})
			}
		}
	}
	return table("id,name,description", rows)
}

func linkedSentences(j *job, n int) ([]byte, error) {
	sentences, err := j.fewRel(n)
	if err != nil {
		return nil, err
	}
	var list []object
	for _, r := range sentences {
		var mentions []object
		for _, m := range []mention{r.H, r.T} {
			end := utf8.RuneCountInString(r.text(0, m.end))
			mentions = append(mentions, object{"start": end - utf8.RuneCountInString(r.text(m.start, m.end)), "end": end, "entity": m.id})
		}
		list = append(list, object{"text": r.whole(), "mentions": mentions})
	}
	return jsonLines(list)
}

func docRED(j *job, n int) ([]byte, error) {
	file, err := records[[]json.RawMessage](j.read("en/re-docred/test_revised.json.gz"))
	if err != nil {
		return nil, err
	}
	return json.Marshal(cycled(file[0], n))
}

func minimalPairs(j *job, n int) ([]byte, error) {
	var rows [][]string
	for _, name := range []string{"ellipsis_n_bar_2", "principle_A_domain_2", "tough_vs_raising_2", "wh_questions_subject_gap"} {
		pairs, err := records[object](j.read("en/blimp/data/" + name + ".jsonl.gz"))
		if err != nil {
			return nil, err
		}
		for _, p := range pairs {
			rows = append(rows, []string{fmt.Sprint(p["sentence_good"]), fmt.Sprint(p["sentence_bad"])})
		}
	}
	return table("good,bad", cycled(shuffle(rows), n))
}

func facts(j *job, n int) ([]byte, error) {
	pairs, err := records[struct{ Sub, Obj string }](j.read("en/lama/TREx-pairs/P17.jsonl"))
	if err != nil {
		return nil, err
	}
	var rows [][]string
	for _, p := range cycled(pairs, n) {
		rows = append(rows, []string{p.Sub, strings.ToLower(p.Obj), "country", "[X] is located in [Y] ."})
	}
	return table("subject,object,relation,template", rows)
}
