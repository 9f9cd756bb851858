package export

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/corpustest"
	"yuyi/internal/corpus/subset"
	"yuyi/internal/table"
	"yuyi/internal/text"
)

// region adds one over the tokens [from, to), with attributes as "name=value".
func region(d *corpus.Document, name string, from, to int, attributes ...string) {
	r := corpus.Region{Name: name, Attributes: corpustest.Doc("", attributes...).Meta}
	if from < to {
		r.Span = text.Span{Start: d.Tokens[from].Start, End: d.Tokens[to-1].End}
	}
	d.Regions = append(d.Regions, r)
}

func sample(t *testing.T) *corpus.Corpus {
	d := corpustest.Doc("gave/VERB/give/g|1/0.5 up/ADP/up/g|1/0.5\n咖啡/Na/咖啡 <&/X/x", "id=a", "text=\"q\"\n")
	region(d, corpus.Multiword, 0, 2, "lemma=give up", "pos=VERB")
	region(d, corpus.Utterance, 0, 2, "speaker=Ann")
	region(d, corpus.Utterance, 2, 4, "speaker=Bo")
	region(d, corpus.Time, 2, 3, "start=1", "end=2")
	region(d, corpus.Time, 2, 4, "start=2", "end=3.5")
	region(d, corpus.Annotation, 0, 0, "value=nod")
	return corpustest.Build(t, []*corpus.Document{d}, []*corpus.Document{corpustest.Doc("", "id=empty"), corpustest.Doc("bare", "id=b")})
}

func written(t testing.TB, write func(context.Context, io.Writer) error) string {
	t.Helper()
	var b strings.Builder
	if err := write(context.Background(), &b); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func conllu(s Selection) func(context.Context, io.Writer) error {
	return func(ctx context.Context, w io.Writer) error {
		return s.WriteCoNLLU(ctx, w, func(tag string) bool { return slices.Contains([]string{"VERB", "ADP", "X", "DET"}, tag) })
	}
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got = strings.ReplaceAll(got, "\t", "·"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestVertical(t *testing.T) {
	expect(t, written(t, Selection{Corpus: sample(t)}.WriteVertical), `<!-- #vrt positional-attributes: word pos lemma sense p -->
<doc id="a" text="&quot;q&quot;&#10;">
<annotation value="nod">
</annotation>
<u speaker="Ann">
<s>
<mw lemma="give up" pos="VERB">
gave·VERB·give·g|1·0.5
up·ADP·up·g|1·0.5
</mw>
</s>
</u>
<u speaker="Bo">
<s>
<time start="1" end="3.5">
咖啡·Na·咖啡·_·_
</time>
<time start="2" end="3.5">
&lt;&amp;·X·x·_·_
</time>
</s>
</u>
</doc>
<doc id="empty">
</doc>
<doc id="b">
<s>
bare···_·_
</s>
</doc>
`)
}

func TestCoNLLU(t *testing.T) {
	expect(t, written(t, conllu(Selection{Corpus: sample(t)})), `# newdoc id = a
# meta::text = "q" 
# sent_id = 1-1
# text = gave up
# speaker = Ann
1·gave·give·VERB·_·_·_·_·_·Sense=g\p1|SenseP=0.5|SenseLemma=give_up|SenseSpan=1-2|SensePOS=VERB
2·up·up·ADP·_·_·_·_·_·_

# sent_id = 1-2
# text = 咖啡 <&
# speaker = Bo
1·咖啡·咖啡·NOUN·Na·_·_·_·_·AlignBegin=1000|AlignEnd=3500
2·<&·x·X·_·_·_·_·_·AlignBegin=2000|AlignEnd=3500

# newdoc id = b
# sent_id = 3-1
# text = bare
1·bare·_·_·_·_·_·_·_·_

`)
}

func TestCoNLLUKeepsContractionsAndGuessesNoTags(t *testing.T) {
	d := &corpus.Document{
		Text: "du\x1b[m pain.", Tokens: []text.Span{{End: 2}, {End: 2}, {Start: 6, End: 10}, {Start: 10, End: 11}},
		Columns: []corpus.Column{{Name: corpus.Word, Values: []string{"de", "le", "pain", "."}}, {Name: corpus.POS, Values: []string{"ADP", "DT", "NN", "X"}}},
	}
	expect(t, written(t, conllu(Selection{Corpus: corpustest.Build(t, []*corpus.Document{d})})), `# newdoc
# sent_id = 1-1
# text = du pain.
1-2·du·_·_·_·_·_·_·_·_
1·de·_·ADP·_·_·_·_·_·_
2·le·_·_·DT·_·_·_·_·_
3·pain·_·_·NN·_·_·_·_·SpaceAfter=No
4·.·_·X·_·_·_·_·_·_

`)
}

func TestJSONOfAPart(t *testing.T) {
	s := Selection{sample(t), subset.Subset{{End: 2}, {Start: 3, End: 4}}}
	line := `{"id":"a","text_":"\"q\"\n","text":"gave up\n<&\n","tokens":[` +
		`{"text":"gave up","start":0,"end":7,"pos":"VERB","lemma":"give up","sense":"g|1","p":0.5,"words":[` +
		`{"text":"gave","start":0,"end":4,"pos":"VERB","lemma":"give","sense":"g|1","p":0.5},{"text":"up","start":5,"end":7,"pos":"ADP","lemma":"up","sense":"g|1","p":0.5}]},` +
		`{"text":"<&","start":8,"end":10,"pos":"X","lemma":"x","time":[2,3.5]}],"regions":[{"name":"annotation","start":0,"end":0,"attributes":{"value":"nod"}},` +
		`{"name":"s","start":0,"end":7},{"name":"s","start":8,"end":10},{"name":"u","start":0,"end":7,"attributes":{"speaker":"Ann"}},` +
		`{"name":"u","start":8,"end":10,"attributes":{"speaker":"Bo"}},{"name":"time","start":8,"end":10,"attributes":{"start":"2","end":"3.5"}}]}`
	expect(t, written(t, s.WriteJSONL), line+"\n")
	for where, want := range map[*subset.Subset]int{new(subset.Subset): 3, {}: 0} {
		var list []any
		if err := json.Unmarshal([]byte(written(t, Selection{s.Corpus, *where}.WriteJSON)), &list); err != nil || len(list) != want {
			t.Errorf("%d records, not %d: %v", len(list), want, err)
		}
	}
}

func TestParquetHasTheRowsOfCSV(t *testing.T) {
	s := Selection{sample(t), subset.Subset{{Start: 1, End: 3}, {Start: 4, End: 5}}}
	want := `doc,sentence,position,start,end,word,pos,lemma,sense,p,mw_lemma,mw_pos,u_speaker,time_start,time_end,text
a,1,1,5,7,up,ADP,up,g|1,0.5,give up,VERB,Ann,,,"""q""
"
a,2,2,8,10,咖啡,Na,咖啡,,,,,Bo,1,3.5,"""q""
"
b,1,4,0,4,bare,,,,,,,,,,
`
	expect(t, written(t, func(ctx context.Context, w io.Writer) error { return s.WriteTable(ctx, w, table.CSV) }), want)
	data := written(t, func(ctx context.Context, w io.Writer) error { return s.WriteParquet(ctx, w) })
	reader := parquet.NewReader(strings.NewReader(data))
	var names []string
	for _, f := range reader.Schema().Fields() {
		names = append(names, f.Name())
	}
	var got bytes.Buffer
	out, _ := table.NewWriter(&got, table.CSV, table.Style{}, names...)
	rows := make([]parquet.Row, 9)
	n, _ := reader.ReadRows(rows)
	for _, row := range rows[:n] {
		var cells []any
		for _, v := range row {
			cells = append(cells, plain(v))
		}
		_ = out.Row(cells...)
	}
	_ = out.Close()
	expect(t, got.String(), want)
}

func TestBatchesComeInOrder(t *testing.T) {
	var docs []*corpus.Document
	var want strings.Builder
	for i := range 300 {
		docs = append(docs, corpustest.Doc(strings.Repeat(fmt.Sprint(i, " "), 1000)))
		want.WriteString(docs[i].Text + "\n\n")
	}
	if written(t, Selection{Corpus: corpustest.Build(t, docs[:200], docs[200:])}.WriteText) != want.String() {
		t.Error("the texts differ")
	}
}
