package recording

import (
	"context"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"yuyi/internal/corpus"
	"yuyi/internal/fault"
	"yuyi/internal/table/sheet"
	"yuyi/internal/text"
)

func read(src text.Source, content string, o Options) (*corpus.Document, error) {
	docs := Read(context.Background(), src, Detect(src.Ext(), content), o)
	if src.Ext() == ".csv" {
		rows, _ := csv.NewReader(strings.NewReader(content)).ReadAll()
		table := NewTable(src, rows[0], rows[1], slices.Index(rows[0], "text"), o)
		if table == nil {
			return nil, fault.Invalidf("not timed")
		}
		for i, row := range rows[1:] {
			if err := table.Add(sheet.Row{Line: i + 2, Cells: row}); err != nil {
				return nil, err
			}
		}
		docs = table.Documents(context.Background())
	}
	for d, err := range docs {
		return d, err
	}
	return nil, nil
}

// regions shows those of one name, as "text{values}".
func regions(d *corpus.Document, name string) string {
	var all []string
	for _, r := range d.Regions {
		if r.Name == name {
			var values []string
			for _, f := range r.Attributes {
				values = append(values, f.Value)
			}
			all = append(all, strings.TrimSpace(r.Of(d.Text))+"{"+strings.Join(values, " ")+"}")
		}
	}
	return strings.Join(all, " ")
}

// grid writes a short TextGrid from tiers such as "words: 0 1 hello; 1 2 there".
func grid(tiers ...string) string {
	var b strings.Builder
	fmt.Fprintf(&b, "File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n\n0\n99\n<exists>\n%d\n", len(tiers))
	for _, tier := range tiers {
		name, list, _ := strings.Cut(tier, ": ")
		intervals := strings.Split(list, "; ")
		fmt.Fprintf(&b, "\"IntervalTier\"\n%q\n0\n99\n%d\n", name, len(intervals))
		for _, in := range intervals {
			f := strings.SplitN(in, " ", 3)
			fmt.Fprintf(&b, "%s\n%s\n\"%s\"\n", f[0], f[1], strings.ReplaceAll(f[2], `"`, `""`))
		}
	}
	return b.String()
}

func fixture(t *testing.T, name string) string {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestReading(t *testing.T) {
	eaf, long := fixture(t, "talk.eaf"), fixture(t, "long.TextGrid")
	utf16, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(long)
	for _, c := range []struct {
		name, content, region, want string
		o                           Options
	}{
		{"a.eaf", eaf, "u", "Look at that dog!{Ann A 11 13} 很可愛{Bo B 12.5 14}", Options{}},
		{"a.eaf", eaf, "time", "Look{11 11.4} at{11.4 12.2} that{11.4 12.2} dog!{12.2 13} 很可愛{12.5 14}", Options{}},
		{"a.eaf", eaf, "annotation", "{Ann A Look at that dog! 11 13} {Bo B 很可愛 12.5 14} {Ann A-words Look 11 11.4} {Ann A-words at 11.4 12.2} " +
			"{Ann A-words that 11.4 12.2} {Ann A-words dog 12.2 13} {Bo B-parts 很 12.5 14} {Bo B-parts 可愛 12.5 14} {Bo B-en very cute 12.5 14} {Ann moves point 12.3 12.9}", Options{}},
		{"a.eaf", eaf, "u", "very cute{Bo B-en 12.5 14}", Options{Tier: []string{"*-EN"}}},
		{"a.eaf", eaf, "u", "很可愛{Bo B-parts 12.5 14}", Options{Tier: []string{"B-parts"}}},
		{"a.TextGrid", long, "annotation", "{text He said \"好\"\nand left = 3 0.5 2} {tones H* 1.25 1.25}", Options{}},
		{"a.TextGrid", utf16, "u", "He said \"好\"\nand left = 3{text 0.5 2}", Options{}},
		{"a.TextGrid", grid("A - words: 0 1 good; 1 1.2 sp; 1.2 2 day; 3 4 yes", "A - phones: 0 1 G", "B - words: 0.5 1.5 hello"), "u",
			"good day{A A - words 0 2} hello{B B - words 0.5 1.5} yes{A A - words 3 4}", Options{}},
		{"a.TextGrid", grid("詞: 0 1 我; 1 2 喜歡; 2 3 jazz", "詞性: 0 1 Nh"), "time", "我{0 1} 喜歡{1 2} jazz{2 3}", Options{}},
		{"a.TextGrid", grid("words: 0 1 well; 1 2 <unk>; 2 3 isn't; 3 4 it; 6 7 stray", `Mary: 0 4 "Well, Zed, isn't it?"`), "time",
			`"Well,{0 1} Zed,{1 2} isn't{2 3} it?"{3 4} stray{6 7}`, Options{}},
		{"a.TextGrid", grid("Mary: 0 2 how are you", "John: 1.9 3 fine and you"), "u", "how are you{Mary Mary 0 2} fine and you{John John 1.9 3}", Options{}},
		{"a.TextGrid", grid("text: 0 2 one two", "copy of text: 0 2 One, two"), "u", "one two{text 0 2}", Options{}},
		{"a.TextGrid", grid("x: 0 1 DH; 1 2 AH0"), "u", "", Options{}},
		{"a.srt", "1\n00:00:01,000 --> 00:00:02,500 X1:3\n{\\an8}<i>one</i> &amp;\ntwo < 3\n\nmore\n2\n01:00:03,000 --> 01:00:04,000\n1984\n\n3\n01:00:04,000 --> 01:00:05,000\n你\n好", "u",
			"one & two < 3 more{subtitles 1 2.5} 1984{subtitles 3603 3604} 你好{subtitles 3604 3605}", Options{}},
		{"a.srt", "1\n00:00:01,000 --> 00:00:02,000\n你好\nHello\n", "u", "你好{zh 1 2} Hello{en 1 2}", Options{}},
		{"a.srt", "1\n00:00:01,000 --> 00:00:02,000\n你好\nHello\n", "u", "Hello{en 1 2}", Options{Tier: []string{"en"}}},
		{"a.txt", "WEBVTT x\nKind: captions\n\nSTYLE\n::cue {}\n\nNOTE no\nspeech\n\nfirst\n00:01.000 --> 00:04.000 line:0\n<v.loud Ann Lee>Hi</v>\n<v Bo><ruby>Ho<rt>reading</rt></ruby>\n\nNOTE end", "u",
			"Hi{Ann Lee subtitles 1 4} Ho{Bo subtitles 1 4}", Options{}},
		{"a.vtt", "WEBVTT\n\n00:01.000 --> 00:04.000\n<00:01.200>one<00:02.000><c> two</c> <00:03.000>three\n", "time", "one{1.2 2} two{2 3} three{3 4}", Options{}},
		{"a.vtt", "WEBVTT\n\n00:00.000 --> 00:02.000\n \nno<00:01.000><c> way</c>\n\n00:02.000 --> 00:02.010\nno way\n \n\n00:02.010 --> 00:04.000\nno way\nno<00:03.000><c> way</c>\n", "time",
			"no{0 1} way{1 2} no{2.01 3} way{3 4}", Options{}},
		{"a.vtt", "WEBVTT\n\n00:00.000 --> 00:01.000\nGo\n\n00:01.000 --> 00:02.000\nGo\n\n00:02.000 --> 00:03.000\nGo\n", "time", "Go{0 1} Go{1 2} Go{2 3}", Options{}},
		{"a.csv", "n,from,to,speaker,text\n1,0:00:05,0:00:09,甲,我們開始吧\n2,0:00:02,0:00:06.5,乙,請大家坐好\n", "u", "請大家坐好{乙 text 2 6.5 2} 我們開始吧{甲 text 5 9 1}", Options{}},
		{"a.csv", "start_ms,end_ms,text\n0,400,good\n400,900,day\n", "time", "good{0 0.4} day{0.4 0.9}", Options{}},
		{"a.csv", "start,end,text\n0,4,good day\n", "time", "good day{0 4}", Options{TimeUnit: "s"}},
		{"a.csv", "Tier,Begin Time - ss.msec,End Time - ss.msec,text\nspeech,0,4,good day\ngesture,1,2,wave\n", "u", "good day{speech 0 4}", Options{}},
		{"a.csv", "start,end,text\n\"0,5\",\"1,25\",good day\n", "time", "good day{0.5 1.25}", Options{}},
	} {
		d, err := read(text.String(c.name, c.content), c.content, c.o)
		if err != nil {
			t.Errorf("%.200q: %v", c.content, err)
		} else if got := regions(d, c.region); got != c.want {
			t.Errorf("%.200q:\n got %s\nwant %s", c.content, got, c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	eaf, long := fixture(t, "talk.eaf"), fixture(t, "long.TextGrid")
	for _, c := range [][3]string{
		{"a.eaf", eaf[:900], "not a whole ELAN file"},
		{"a.eaf", "<html/>", "a.eaf:1: this is not"},
		{"a.eaf", strings.Replace(eaf, `REF2="t5"`, `REF2="t0"`, 1), "names a time slot that the file lacks"},
		{"a.eaf", strings.Replace(eaf, `"b4" ANNOTATION_REF="b1"`, `"b4" ANNOTATION_REF="b4"`, 1), "leads to no annotation"},
		{"a.TextGrid", long[:len(long)-20], "cut short"},
		{"a.TextGrid", strings.Replace(long, "size = 2", "size = 1", 1), "goes on after"},
		{"a.TextGrid", grid("x: 2 1 a"), "ends before it starts"},
		{"a.TextGrid", grid("one: 0 2 good day to you", "two: 0 2 bonjour à vous"), "\"two\": 1, such as \"bonjour à vous\""},
		{"a.TextGrid", grid("one: 0 2 good day to you", "two: 5 6 wave"), "may each be the speech"},
		{"a.srt", "1\n00:00:03,000 --> 00:00:02,000\nx\n", "a.srt:2: "},
		{"a.srt", "1\n00:00:01,000 --> 00:00:02,000\nx\n\n2\n00:00:03,000 -> 00:00:04,000\ny\n", "a.srt:5: "},
		{"a.csv", "start,end,text\n0,1500,good day\n", "--time-unit"},
		{"a.csv", "start,end,text\n0.5,1500.5,good day\n", "--time-unit"},
		{"a.csv", "start,end,text\n0:01,0:02,a\n0:03,00:00:04:12,b\n", "a.csv:3: "},
		{"a.csv", "from,to,text\nann,bo,a letter\n", "not timed"},
		{"a.csv", "start,end,text\n2020-01-01,2020-02-01,a fair\n", "not timed"},
	} {
		if _, err := read(text.String(c[0], c[1]), c[1], Options{}); fault.KindOf(err) != fault.Invalid || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%.200q: got %v, want %s", c[1], err, c[2])
		}
	}
}

func TestMedia(t *testing.T) {
	dir := t.TempDir()
	media := func(name, content string) string {
		t.Helper()
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if content == "" {
			return path
		}
		d, err := read(text.File(path), content, Options{Media: "given.mp3"})
		if err != nil {
			t.Fatal(err)
		}
		return corpus.Lookup(d.Meta, corpus.Media)
	}
	const srt = "1\n0:01,0 --> 0:02,0\nx\n"
	check := func(got, want string) {
		t.Helper()
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	check(media("a.eaf", fixture(t, "talk.eaf")), "C:/field work/talk.mp4")
	video := media("talk.mp4", "")
	check(media("a.eaf", fixture(t, "talk.eaf")), video)
	check(media("talk.en.srt", srt), video)
	check(media("talk.2.srt", srt), "given.mp3")
}

// However words and utterances differ, each letter has exactly one time, and it lies in its utterance's.
func TestTimesTileTheSpeech(t *testing.T) {
	word := rapid.SampledFrom([]string{"a", "an", "An,", "(ant)", "我", "我們", "İ", "…", `"`, "sp"})
	rapid.Check(t, func(t *rapid.T) {
		said := strings.Join(rapid.SliceOfN(word, 1, 8).Draw(t, "said"), " ")
		var words []string
		for i, w := range rapid.SliceOfN(word, 2, 8).Draw(t, "words") {
			words = append(words, fmt.Sprint(i+1, " ", i+2, " ", w))
		}
		content := grid("text: 1 10 "+said, "words: "+strings.Join(words, "; "))
		d, err := read(text.String("a.TextGrid", content), content, Options{})
		if err != nil {
			t.Fatal(err)
		}
		var tiled string
		for _, r := range d.Regions {
			var start, end float64
			if _, err := fmt.Sscan(corpus.Lookup(r.Attributes, "start")+" "+corpus.Lookup(r.Attributes, "end"), &start, &end); err != nil || start < 1 || end <= start || end > 10 {
				t.Fatal(r, err)
			}
			if r.Name == corpus.Time {
				tiled += r.Of(d.Text)
			}
		}
		if tiled != said || d.Text != said+"\n" {
			t.Fatalf("the times cover %q of %q", tiled, d.Text)
		}
	})
}
