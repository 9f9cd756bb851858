package fuzz

import (
	"io"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"yuyi/internal/ops"
	"yuyi/internal/text"
	"yuyi/internal/workbench"
)

// upload fuzzes a reader that is the workbench's own, as the file of a request. Its sample must be read.
func upload(f *testing.F, operation, query, field, pattern, name, sample string) {
	w, _ := store(f)
	op := served(f, operation)
	form, _ := url.ParseQuery(query)
	request := func(src text.Source) (*ops.Request, error) {
		r, err := op.DecodeForm(form)
		if err != nil {
			return nil, err
		}
		return r, r.Attach(field, src)
	}
	r, err := request(text.String(name, sample))
	if err == nil {
		err = w.Do(f.Context(), r, func(result any) error { return ops.WriteJSON(io.Discard, result) })
	}
	if err != nil {
		f.Fatalf("the sample is refused: %v", err)
	}
	file(f, pattern, func(t *testing.T, src text.Source) error {
		r, err := request(src)
		if err != nil {
			return err
		}
		return answer(t, w, r)
	}, name, sample)
}

const record = `{"id": 7, "doc": "a", "text": "貓 by the bank", "targets": [{"start": 9, "end": 13, "lemma": "bank", "pos": "NOUN", "sense": ["bank-1"]}]}` + "\n"

func FuzzRecords(f *testing.F) {
	upload(f, "segment", "", "files", `readers.txtar/records\.jsonl$`, "a.jsonl", record)
}

func FuzzGoldSenses(f *testing.F) {
	upload(f, "eval wsd", "quality=fast&wordnet=terms", "files", `writers.txtar/terms\.jsonl$`, "a.jsonl",
		record+`{"sentence": "a bank", "start": 2, "end": 6, "word": "bank", "pos": "NOUN", "sense_id": "bank-2"}`)
}

func FuzzGoldWords(f *testing.F) {
	upload(f, "eval segment", "", "gold", `writers.txtar/tagged\.txt$`, "a.conllu", "1\t貓\t貓\tNOUN\tNa\t_\t_\t_\t_\tSpaceAfter=No\n2\t在\t在\tADP\tP\t_\t_\t_\t_\t_\n")
}

func FuzzLabels(f *testing.F) {
	upload(f, "sense labels import", "who=ann", "files", `writers.txtar/.*\.labels$`, "a.csv", "ticket,answer,suggested,senses,who\nx,,1,1 [bank%1:17:01::] land,bo\n")
}

func FuzzStoplist(f *testing.F) {
	upload(f, "corpus freq", "name=story", "stoplist", `readers.txtar/stop\.txt$`, "a.csv", "the,a\n\",\"\n")
}

func FuzzWordPairs(f *testing.F) {
	upload(f, "wordnet similarity", "wordnet=pwn30", "pairs", `readers.txtar/(two|rated)\.csv$`, "a.txt", "# pairs\ndog goose 3.5\n")
}

func FuzzVectorSets(f *testing.F) {
	upload(f, "eval vectors", "names=toy", "set", `readers.txtar/(rated\.csv|analogies\.txt)$`, "a.tsv", "bank\triver\t1,5\nbank\tmoney\t2\n")
}

func FuzzItemList(f *testing.F) {
	upload(f, "vectors near", "name=toy", "list", `readers.txtar/words\.txt$`, "a.csv", "bank,place\nmoney\n")
}

func FuzzLinkerWeights(f *testing.F) {
	upload(f, "link", "wordnet=terms&model=test/bert&mentions=all&text=The+bank+lent+money.", "weights", `writers.txtar/terms\.jsonl$`, "a.json", `{"format": 1, "clues": {}}`)
}

func FuzzTeacher(f *testing.F) {
	w, home := store(f)
	file(f, `writers.txtar/terms\.jsonl$`, func(t *testing.T, src text.Source) error {
		r := ops.Defaults[workbench.TrainWSDRequest]()
		r.Teacher, r.Method, r.Wordnet, r.Models, r.Epochs, r.Output = []text.Source{src}, "fast", "terms", []string{"test/bert"}, 1, filepath.Join(home, "fast.yuyi")
		defer os.Remove(r.Output)
		return errOf(workbench.TrainWSD.Call(t.Context(), w, r))
	}, "a.jsonl", `{"text": "a bank", "tokens": [{"start": 2, "end": 6, "lemma": "bank", "pos": "NOUN", "sense": "bank-1", "p": 0.75, "top": [{"sense": "bank-1", "p": 0.75}, {"sense": "bank-2", "p": 0.25}]}]}`)
}

func FuzzFacts(f *testing.F) {
	w, _ := store(f)
	f.Add("dog | home", "cat ｜ home ｜ barn")
	f.Fuzz(func(t *testing.T, remove, add string) {
		edit := workbench.LMEditRequest{Name: "homes", Remove: []string{remove}, Add: []string{add}}
		_, err := workbench.LMEdit.Call(t.Context(), w, edit)
		if refuses(t, err); err != nil {
			return
		}
		if left, err := workbench.LMEdit.Call(t.Context(), w, workbench.LMEditRequest{Name: "homes", Undo: 2}); err != nil || len(left) != 1 {
			t.Fatalf("undoing leaves %v, %v", left, err)
		}
	})
}
