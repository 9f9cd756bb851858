package source

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"yuyi/internal/corpus"
	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/text"
)

type notices struct{ strings.Builder }

func (n *notices) Notice(message string)                          { n.WriteString(message + "\n") }
func (*notices) Start(string, int64, progress.Unit) progress.Task { return progress.Silent{} }

// read gives the file as a pipe would, and checks each document against the rules of a corpus.
func read(name, content string, o Options, report *Report) (items []Item, told string, err error) {
	var n notices
	pipe := iotest.HalfReader(strings.NewReader(content))
	src := text.Source{Name: name, Raw: func() (io.ReadCloser, error) { return io.NopCloser(pipe), nil }}
	for item, err := range Read(progress.With(context.Background(), &n), src, o, report) {
		if err == nil && len(item.Text) < 1<<16 {
			err = corpus.NewBuilder().Add(item.Document)
		}
		if err != nil {
			return items, n.String(), err
		}
		items = append(items, item)
	}
	return items, n.String(), nil
}

func showFields(fields []corpus.Field) (s string) {
	for _, f := range fields {
		s += " " + f.Name + "=" + f.Value
	}
	return s
}

func show(items []Item) string {
	var s strings.Builder
	for _, item := range items {
		fmt.Fprintf(&s, "{%s} %q", showFields(item.Meta)[1:], item.Text)
		for i, t := range item.Tokens {
			s.WriteString(" " + t.Of(item.Text))
			for _, c := range item.Columns {
				if c.Values[i] != "" && (c.Name != corpus.Word || c.Values[i] != t.Of(item.Text)) {
					s.WriteString("/" + c.Name[:min(3, len(c.Name))] + ":" + c.Values[i])
				}
			}
		}
		for _, r := range item.Regions {
			fmt.Fprintf(&s, " <%s%s>%s", r.Name, showFields(r.Attributes), strings.ReplaceAll(r.Of(item.Text), "\n", "~"))
		}
		s.WriteString("\n")
	}
	return s.String()
}

const post = "\x1b[1;34m作者  amy (小美)   看板  Tea\x1b[m\n標題  [閒聊] 茶\n時間  Sat Jan  2 13:14:37 2027\n────\n\n" +
	"※ 引述《bob (寶)》之銘言：\n: 誰喝茶\n:\n我喝。\n推 fake: 貼上的\n\n--\n簽名\n\n--\n※ 發信站: 批踢踢實業坊(ptt.cc)\n※ 文章網址: x\n" +
	"推 bob: 好 1.2.3.4 01/02 13:15\n謝謝\n※ 編輯: amy\n噓 cat : 不: 好   01/02 13:16\n"

func TestFormats(t *testing.T) {
	for _, c := range []struct {
		name, content string
		options       Options
		want, notice  string
	}{
		{name: "a/b.txt", content: "One\ntwo.\n\n　　三\n　　四\n", want: `{id=a/b.txt file=b.txt folder=a} "One\ntwo.\n\n\u3000\u3000三\n\u3000\u3000四\n" <p>One~two. <p>三 <p>四`},
		{name: "f", want: `{id=f file=f} ""`},
		{name: "f", content: `{"ID":7,"text":"a","user":{"name":"b","x y":null},"tags":["c",1],"Date":"2020/1/5","deep":[{"a":1}]}` + "\n\n" + `{"text":null}`,
			want: `{id=7 user_name=b user_x_y= tags=c;1 date=2020-01-05 deep=[{"a":1}]} "a" <p>a` + "\n" + `{id=f:3} ""`},
		{name: "f.json", content: "[\n {\"text\": \"a\"},\n {\n\"text\": \"b\"}]", want: "{id=f.json:2} \"a\" <p>a\n{id=f.json:3} \"b\" <p>b"},
		{name: "f", content: `{"text":"茶 gave up","tokens":[{"text":"茶","start":0,"end":1,"lemma":"茶","pos":"Na"},{"start":2,"end":9,"lemma":"give up","pos":"VERB","sense":"x","p":0.5}]}`,
			want: `{id=f:1} "茶 gave up" 茶/lem:茶/pos:Na gave/lem:give/pos:VERB/sen:x/p:0.5 up/lem:up/pos:VERB/sen:x/p:0.5 <mw lemma=give up pos=VERB>gave up`},
		{name: "f", content: `{"text":"a b","tokens":[{"start":0,"end":3,"lemma":"l","pos":"X","words":[{"start":0,"end":1,"word":"A"},{"start":2,"end":3}]}],"regions":[{"name":"s","start":0,"end":3,"attributes":{"n":"1"}}]}`,
			want: `{id=f:1} "a b" a/wor:A b <mw lemma=l pos=X>a b <s n=1>a b`},
		{name: "f.csv", content: "My posts\r\n\r\n;Post Body;發文 日期\r\n0;\"a;\r\nb\";2020年1月5日\r\n;;\r\n1;;\r\n", options: Options{TextColumn: "post body"},
			want: "{id=f.csv:4 column1=0 發文_日期=2020-01-05} \"a;\\nb\" <p>a;~b\n{id=f.csv:7 column1=1 發文_日期=} \"\"", notice: "rows above it (1)"},
		{name: "f", content: `{"text":"a","d":"2020/1/5"}`, options: Options{DateColumn: []string{"day"}}, want: `{id=f:1 d=2020/1/5} "a" <p>a`, notice: "--date-column day does nothing"},
		{name: "f.csv", content: "text\na, b\n", want: `{id=f.csv:2} "a, b" <p>a, b`},
		{name: "wiki_00", content: "<doc id=\"1\" url=\"u?a&copy=1\" title=\"The \"A\" &amp; B\">\nA\n\nb &amp; &amp;lt; &c\nd\n\n</doc>\n",
			want: `{id=1 url=u?a&copy=1 title=The "A" & B} "A\n\nb & &lt; &c\nd" <p>A <p>b & &lt; &c <p>d`},
		{name: "wiki_00", content: `{"url":"u?curid=1","text":"a&amp;b\nc"}` + "\n" + `{"text":"&amp;"}`,
			want: `{id=wiki_00:1 url=u?curid=1} "a&b\nc" <p>a&b <p>c` + "\n" + `{id=wiki_00:2} "&amp;" <p>&amp;`},
		{name: "f.vrt", content: "a\n<b>\nc\n", want: `{id=f.vrt file=f.vrt} "a c" a c <b>c`, notice: "<b> is never closed"},
		{name: "f.vrt", content: "a\tX\n<?>\t<?>\n", want: `{id=f.vrt file=f.vrt} "a" a/pos:X`, notice: "f.vrt:2: a line that begins with <! or <?"},
		{name: "f", content: "<?xml version=\"1.0\"?>\n<corpus>\n<text id='a' pub-date=2020/1/5>\n<s>\n<np>\n<np n=\"1\">\n&lt;b&amp;\tX\n</np>\n<\tY\n</np>\n<g/>\n<3\tY\n<pause/>\n\n<s>\n<unk>\tZ\t\n我\tNh\n喝\n</text>\n<text/>\n</corpus>",
			want: `{id=a pub_date=2020-01-05} "<b& <<3 <unk>我喝" <b&/pos:X </pos:Y <3/pos:Y <unk>/pos:Z 我/pos:Nh 喝 <corpus><b& <<3 <unk>我喝 <s><b& <<3 <np><b& < <np n=1><b& <pause> <s><unk>我喝` +
				"\n" + `{id=f:20} ""`, notice: "f:18: the line has fewer than 2"},
		{name: "f.vrt", content: "<article n=\"1\">\na\tX\ta\n\nb\tY\tb\n</article>\n", want: `{id=f.vrt:1 n=1} "a b" a/pos:X/lem:a b/pos:Y/lem:b <article n=1>a b <s>a <s>b`, notice: "word,pos,lemma"},
		{name: "f.vrt", content: "<doc id=\"d\">\n<s>\na\ta\tX\t_\t_\nb\tb\tY\tb%1\t0.9\n</s>\n</doc>\n", want: `{id=d} "a b" a/lem:a/pos:X b/lem:b/pos:Y/sen:b%1/p:0.9 <s>a b`},
		{name: "f.vrt", content: "<!-- #vrt positional-attributes: word tag/ -->\na\t_\nb\tX", want: `{id=f.vrt file=f.vrt} "a b" a/tag:_ b/tag:X`},
		{name: "f", content: "1\ta\tX\n", options: Options{Columns: []string{"-,word", "pos"}}, want: `{id=f file=f} "a" a/pos:X`},
		{name: "f", content: "# newdoc id = d\n# genre = g\n# newpar\n# sent_id = 1\n# who = w\n1-2\tdu\t_\t_\t_\t_\t_\t_\t_\t_\n1\tde\tde\tADP\t_\t_\t0\troot\t_\t_\n2\tle\t_\tDET\t_\t_\t_\t_\t_\t_\n" +
			"3\tgo\t_\tVERB\tVB\t_\t_\t_\t_\tSense=a\\pb|SenseP=1|SenseLemma=go_on|SenseSpan=3-4\n4\ton\t_\tADP\t_\t_\t_\t_\t_\tGloss=x\n",
			want: `{id=d genre=g} "du go on" du/lem:de/pos:ADP/hea:0/dep:root/ind:1/wor:de du/pos:DET/wor:le go/pos:VERB/xpo:VB/sen:a|b/p:1 on/pos:ADP/mis:Gloss=x/sen:a|b/p:1 <p>du go on <s id=1 who=w>du go on <mw lemma=go on pos=VERB>go on`},
		{name: "f", content: "%% 文類=報導\n%% 作者=\n1.　我(Nhaa)　研究(VE)[+nom]　((PARENTHESISCATEGORY)\n*****\n%% 文類=散文\n喝(VC)茶(Na) A(H1)(FW)\n",
			want: `{id=f:1 文類=報導} "我研究(" 我/lem:我/pos:Nhaa 研究/lem:研究/pos:VE/fea:+nom (/lem:(/pos:PARENTHESISCATEGORY <s>我研究(` + "\n" +
				`{id=f:5 文類=散文} "喝茶A(H1)" 喝/lem:喝/pos:VC 茶/lem:茶/pos:Na A(H1)/lem:A(H1)/pos:FW <s>喝茶A(H1)`},
		{name: "f.xml", content: "<corpus>\n<article no=\"1\">\n<genre>報導</genre>\n<text>\n<sentence>茶(Na)　。(PERIODCATEGORY)</sentence>\n</text>\n</article>\n</corpus>",
			want: `{id=f.xml:2 no=1 genre=報導} "茶。" 茶/lem:茶/pos:Na 。/lem:。/pos:PERIODCATEGORY <s>茶。`},
		{name: "f.xml", content: `<contextfile><context filename="d"><p><s><wf pos="NNP" lemma="person" lexsn="1:03:00::" pn="person">Al</wf><wf pos="VB" lemma="go_on" lexsn="2:42:00::">went_on</wf></s></p></context></contextfile>`,
			want: `{id=d senses=all} "Al went on" Al/lem:Al/pos:PROPN/xpo:NNP went/lem:go/pos:VERB/sen:go_on%2:42:00::/p:1/xpo:VB on/lem:on/pos:VERB/sen:go_on%2:42:00::/p:1/xpo:VB <p>Al went on <s>Al went on <mw lemma=go on pos=VERB>went on`},
		{name: "f", content: post + "作者dan (丹)看板Tea標題Re: 茶時間Sun Jan  3 01:02:03 2027\n時間過得快", options: Options{Clean: "ptt"},
			want: `{id=f file=f author=amy board=Tea title=[閒聊] 茶 date=2027-01-02T13:14:37} "我喝。\n推 fake: 貼上的\n\n好\n\n謝謝\n\n不: 好" <post>我喝。~推 fake: 貼上的 <p>我喝。~推 fake: 貼上的` +
				` <comment author=bob vote=推 time=01/02 13:15>好 <post>謝謝 <p>謝謝 <comment author=cat vote=噓 time=01/02 13:16>不: 好` + "\n" +
				`{id=f:22 file=f author=dan board=Tea title=Re: 茶 date=2027-01-03T01:02:03} "時間過得快" <post>時間過得快 <p>時間過得快`},
		{name: "f.json", content: `{"articles": [{"content":"作者認為","messages":[{"push_tag":"推 ","push_userid":"bob","push_content":": 好","push_ipdatetime":"01/02 13:15"}]}]}`, options: Options{Clean: "ptt"},
			want: `{id=f.json:1} "作者認為\n\n好" <post>作者認為 <p>作者認為 <comment author=bob vote=推 time=01/02 13:15>好`},
		{name: "f", content: `{"content":": 誰 我"}`, options: Options{Clean: "ptt"}, want: `{id=f:1} ": 誰 我" <post>: 誰 我 <p>: 誰 我`, notice: "lost its line ends"},
	} {
		items, told, err := read(c.name, c.content, c.options, nil)
		if got := show(items); err != nil || got != c.want+"\n" || !strings.Contains(told, c.notice) {
			t.Errorf("%q: %v\n got %swant %s\nnotices: %s", c.content, err, got, c.want, told)
		}
	}
}

func TestASentenceWithoutSensesInATaggedFileIsTagged(t *testing.T) {
	plain, tagged := `{"text":"a","tokens":[{"start":0,"end":1}]}`+"\n", `{"text":"a","tokens":[{"start":0,"end":1,"sense":"x"}]}`+"\n"
	items, _, err := read("f", plain+tagged+plain, Options{}, nil)
	if err != nil || len(items) != 3 || slices.ContainsFunc(items, func(item Item) bool { return item.Column(corpus.Sense) == nil }) {
		t.Errorf("got %s%v", show(items), err)
	}
}

func TestCleaningIsCounted(t *testing.T) {
	var report Report
	_, _, err := read("f", post, Options{Clean: "ptt"}, &report)
	if want := "map[IP addresses:1 colour codes:2 headers:1 quoted lines:3 signatures:1 system lines:3]"; err != nil || fmt.Sprint(report.LeftOut) != want {
		t.Errorf("got %v, %v", report.LeftOut, err)
	}
}

func TestBadRowsStopOrAreSetAside(t *testing.T) {
	for _, c := range []struct {
		name, before, row, after, cause string
	}{
		{"f.jsonl", "{\"text\":\"a\"}\n", `{"text":"b`, "\n{\"text\":\"c\"}", "f.jsonl:2: not a JSON object"},
		{"f.jsonl", "{\"text\":\"a\"}\n", "{\"text\":\"\xff\"}", "\n{\"text\":\"c\"}", "f.jsonl:2: bytes that are not valid"},
		{"f.jsonl", "{\"text\":\"a\"}\n", `{"body":"b"}`, "\n{\"text\":\"c\"}", `f.jsonl:2: no field is named "text"`},
		{"f.jsonl", "{\"text\":\"a\"}\n", `{"text":"b","tokens":[{"start":0,"end":2}]}`, "\n{\"text\":\"c\"}", "f.jsonl:2: token 1 is not at its place"},
		{"f.jsonl", "{\"text\":\"a\"}\n", `{"text":[{"line":"b"}]}`, "\n{\"text\":\"c\"}", "f.jsonl:2: the field of the text is a list of objects"},
		{"f.csv", "date,text\n2020,\"a\n\"\n", "2020,b,b", "\n2020,c", "f.csv:4: the row has 3 cells"},
		{"f.csv", "date,text\n2020,a\n", "b", "\n2020,c", "f.csv:3: the row has 1 cells"},
		{"f.csv", "date,text\n2020,a\n", "2020,\"b", "\n2020,c", "f.csv:3: a quotation mark is never closed"},
		{"f.tsv", "n\ttext\n1\ta\n", "2\t\"b\n3\tb\"", "\n4\tc", "f.tsv:3: a quotation mark joins"},
		{"f.csv", "date,text\n2020,a\n", "2020-02-30,b", "\n2020,c", `f.csv:3: date is "2020-02-30", which is not a date`},
		{"f.csv", "posted,text\nsoon,a\n", "01/02/2024,b", "\n2020,c", `f.csv:3: posted is "01/02/2024", whose order`},
		{"f.conllu", "# newdoc\n1\ta\t_\t_\t_\t_\t_\t_\t_\t_\n\n", "# newdoc\n1\tb\n", "\n1\tc\t_\t_\t_\t_\t_\t_\t_\t_\n", "f.conllu:5: CoNLL-U has 10"},
		{"f.txt", "%% a=1\n茶(Na)\n%% a=2\n喝(VC)\n", "茶(Na) 好", "\n", `f.txt:5: "好" has no tag`},
		{"f.vrt", "<doc>\na\n</doc>\n<doc>\n", `<s n="1"`, "\nc\n</doc>", "f.vrt:5: the line is not one whole tag"},
	} {
		content := c.before + c.row + c.after
		if _, _, err := read(c.name, content, Options{}, nil); fault.KindOf(err) != fault.Invalid || !strings.HasPrefix(err.Error(), c.cause) {
			t.Errorf("%q: got %v, want %s", content, err, c.cause)
		}
		var bad []BadRow
		var report Report
		items, _, err := read(c.name, content, Options{BadRow: func(row BadRow) error { bad = append(bad, row); return nil }}, &report)
		if err != nil || len(items) != 2 || report.BadRows != 1 || bad[0].Row != c.row || bad[0].Line != 1+strings.Count(c.before, "\n") {
			t.Errorf("%q: %v, %s%+v", content, err, show(items), bad)
		}
	}
}

func TestATableWithoutItsTextColumnListsThem(t *testing.T) {
	for _, rows := range []string{"a,b\n", "text,b\nc,d\n"} {
		_, _, err := read("f.csv", "Title\nwho,body\n"+rows, Options{}, nil)
		if want := `f.csv:2: no column is named "text"; name the one that holds the text with --text-column: "who", "body"`; err == nil || err.Error() != want {
			t.Errorf("%q: got %v", rows, err)
		}
	}
}

func TestLongFilesAreCutBetweenSentences(t *testing.T) {
	for name, content := range map[string]string{
		"f.txt": strings.Repeat(strings.Repeat("茶", 300)+"。\n\n", 20000),
		"f.vrt": "<part n=\"1\">\n" + strings.Repeat("<s>\n"+strings.Repeat("茶", 300)+"\n。\n</s>\n", 20000) + "</part>\n",
		"f":     strings.Repeat(strings.Repeat("茶", 300)+"(Na) 。(PERIODCATEGORY)\n", 2000),
	} {
		var report Report
		items, _, err := read(name, content, Options{}, &report)
		if err != nil || len(items) != 2 || report.Cut != 1 || items[1].Meta[0].Value != items[0].Meta[0].Value+"#2" {
			t.Fatalf("%s: %d parts, %v", name, len(items), err)
		}
		if first := items[0].Text; len(first) > corpus.MaxText || !strings.HasSuffix(strings.TrimSpace(first), "。") || strings.Count(first+items[1].Text, "茶") != strings.Count(content, "茶") {
			t.Errorf("%s: the first part has %d bytes", name, len(first))
		}
	}
}

func TestEveryLineOfAVerticalFileThatIsNoTagIsAToken(t *testing.T) {
	tags := []string{"<doc>", "</doc>", "<text a=\"1\">", "</text>", "<s>", "</s>", "<p>", "</p>", "<x>", "</x>", "<y/>", "<g/>", "", "<!-- a -->"}
	words := []string{"a", "茶", "<", "<3", "<a>", `<a href="x">`, "#", "&", "New York", "\"", "a-rather-long-word"}
	rapid.Check(t, func(t *rapid.T) {
		var content string
		var want, got []string
		for _, line := range rapid.SliceOf(rapid.SampledFrom(slices.Concat(tags, words))).Draw(t, "lines") {
			if slices.Contains(words, line) {
				want, line = append(want, line+"/"+line), line+"\t"+line
			}
			content += line + "\n"
		}
		items, _, err := read("f.vrt", content, Options{Columns: []string{"word,x"}}, nil)
		for _, item := range items {
			for i, token := range item.Tokens {
				got = append(got, token.Of(item.Text)+"/"+item.Column("x")[i])
			}
		}
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}
