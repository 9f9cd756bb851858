package chinese

import (
	"slices"
	"strings"
	"testing"

	"yuyi/internal/text"
)

func TestReadDict(t *testing.T) {
	want := []Entry{{"詞彙網路", "Na"}, {"Go 語言", "Nb"}, {"打卡", ""}}
	for _, content := range []string{
		"詞彙網路 30 n\nGo 語言 nz\n打卡 3 v\n",
		"\uFEFF# 術語\r\n詞彙網路\tNab\t30\r\n\r\nGo 語言\tNb\r\n打卡\r\n",
		"詞彙網路\u3000na\nGo 語言  Nb  1.5\n 打卡 ",
		"詞彙網路,30,Na\n\"Go 語言\",\"1,000\",Nb\n,,\n打卡,,",
		"術語表\n\nNote;POS;Word\nx;Na;詞彙網路\n\"a;b\";Nb;Go 語言\n;;打卡",
		"詞彙 詞性\n詞彙網路 Na\nGo 語言 Nb\n打卡",
	} {
		if got, err := ReadDict(text.String("d", content)); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %v, %v", content, got, err)
		}
	}
	if got, _ := ReadDict(text.String("d", "詞彙\n#標籤\nNew York")); !slices.Equal(got, []Entry{{Word: "詞彙"}, {Word: "#標籤"}, {Word: "New York"}}) {
		t.Errorf("bare words: %v", got)
	}
}

func TestReadDictRefuses(t *testing.T) {
	for content, want := range map[string]string{
		"打卡\n詞彙 網路":   `d:2: "網路" is neither a frequency nor a tag`,
		"打卡,詞彙,網路":    `d:1: "詞彙" is neither`,
		"打卡 3 Xyz":    `d:1: "Xyz" is neither`,
		"word,pos\n":  "d holds no words",
		",Na":         "d:1: the row has no word",
		"\"打卡,Na\n網路": "d:1: extraneous or missing \"",
	} {
		if _, err := ReadDict(text.String("d", content)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
}
