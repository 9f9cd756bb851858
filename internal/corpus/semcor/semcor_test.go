package semcor

import (
	"archive/tar"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"yuyi/internal/fault"
	"yuyi/internal/text"
)

const tagFile = `<contextfile concordance="brown"><context filename="br-x01"><p><s>
<wf cmd="done" pos="NNP" lemma="person" lexsn="1:03:00::" pn="person">Ann_Lee</wf>
<wf cmd="ignore" pos="MD">can</wf><wf cmd="ignore" pos="RB">n't</wf>
<wf cmd="done" pos="VB" lemma="give_up" lexsn="2:40:00::;2:41:00::">give_up</wf>
<punc>` + "``" + `</punc><wf cmd="done" pos="JJ" lemma="last" lexsn="5:00:00:past(a):00">last</wf><punc>''</punc>
<wf cmd="ignore" pos="CD">4</wf><punc>-</punc><wf cmd="tag" pos="NN">year</wf><punc>.</punc>
</s></p></context></contextfile>`

func show(docs []Document) string {
	var out strings.Builder
	for _, d := range docs {
		for _, s := range d.Sentences {
			fmt.Fprintf(&out, "%s %s\n", d.ID, s.Text)
			for _, t := range s.Tokens {
				fmt.Fprintf(&out, "%s/%s ", t.Of(s.Text), t.POS)
				if t.ID != "" {
					fmt.Fprint(&out, t.ID, "=", t.Lemma, t.Senses, t.Placeholder, " ")
				}
			}
		}
	}
	return out.String()
}

func TestArchiveAndFolderAgree(t *testing.T) {
	folder := fstest.MapFS{"brown1/br-x01.xml": {Data: []byte(tagFile)}, "README": {Data: []byte("x")}, "._a.xml": {}}
	docs, err := ReadFolder("semcor", folder)
	want := `br-x01 Ann Lee can't give up "last" 4-year.` + "\n" +
		`Ann Lee/PROPN br-x01.s1.t0=person[person%1:03:00::] true ca/AUX n't/PART ` +
		`give up/VERB br-x01.s1.t3=give up[give_up%2:40:00:: give_up%2:41:00::] false ` +
		`"/PUNCT last/ADJ br-x01.s1.t5=last[last%5:00:00:past:00] false "/PUNCT 4/NUM -/PUNCT year/NOUN ./PUNCT `
	if got := show(docs); got != want || err != nil {
		t.Fatalf("got  %s, %v\nwant %s", got, err, want)
	}
	var archive strings.Builder
	w := tar.NewWriter(&archive)
	if err := w.AddFS(folder); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	if same, err := Read(text.String("s.tar", archive.String())); err != nil || !reflect.DeepEqual(same, docs) {
		t.Errorf("the archive gives %s, %v", show(same), err)
	}
	cut, _, _ := strings.Cut(archive.String(), "give_up")
	if _, err := Read(text.String("s.tar", cut)); fault.KindOf(err) != fault.Invalid {
		t.Errorf("an archive that is cut short gives %v", err)
	}
}

const unified = `<?xml version="1.0" encoding="UTF-8" ?>
<corpus><text id="d0"><sentence>
<wf pos=".">` + "``" + `</wf><wf pos="NOUN">Bo</wf><wf pos="PRT">&apos;s</wf><wf pos=".">` + "``" + `</wf><wf pos=".">-LRB-</wf>
<instance id="t0" lemma="old_age" pos="NOUN">old age</instance><wf pos=".">-RRB-</wf>
</sentence></text></corpus>`

func TestUnified(t *testing.T) {
	docs, err := ReadUnified(text.String("a.xml", unified), text.String("a.txt", "t0 a%1 b%1\n\n"))
	want := `d0 "Bo's" (old age)` + "\n" + `"/PUNCT Bo/NOUN 's/PART "/PUNCT (/PUNCT old age/NOUN t0=old age[a%1 b%1] false )/PUNCT `
	if got := show(docs); got != want || err != nil {
		t.Errorf("got  %s, %v\nwant %s", got, err, want)
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	for _, c := range [][3]string{
		{unified, "t1 a", `a.xml:4: instance "t0"`},
		{unified, "t0 a\nt1 a", `a.txt:2: a.xml has no instance "t1"`},
		{unified, "t0 a\nt0 b", `a.txt:2: instance "t0" is also on line 1`},
		{unified, "t0", `a.txt:1: "t0" has no sense`},
		{unified[:len(unified)-5], "t0 a", "a.xml:5: unexpected EOF"},
		{tagFile, "", "a.xml:1: <contextfile> stands where <corpus> should"},
		{"", "", "a.xml:1: there is no <corpus>"},
	} {
		_, err := ReadUnified(text.String("a.xml", c[0]), text.String("a.txt", c[1]))
		if fault.KindOf(err) != fault.Invalid || !strings.HasPrefix(err.Error(), c[2]) {
			t.Errorf("got %v, want %s", err, c[2])
		}
	}
}
