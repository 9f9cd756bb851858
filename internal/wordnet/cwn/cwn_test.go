package cwn

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"yuyi/internal/fault"
	"yuyi/internal/wordnet"
)

// remark puts brackets around an example's targets.
func remark(e wordnet.Example, opening, closing string) string {
	var b strings.Builder
	at := 0
	for _, target := range e.Targets {
		b.WriteString(e.Text[at:target.Start] + opening + target.Of(e.Text) + closing)
		at = target.End
	}
	return b.String() + e.Text[at:]
}

func importFrom(t *testing.T, dir string) (*wordnet.Lexicon, error) {
	export, err := Find(dir)
	if err != nil {
		return nil, err
	}
	return export.Import(t.Context())
}

func TestImport(t *testing.T) {
	lex, err := importFrom(t, "../testdata/cwn")
	if err == nil {
		_, err = lex.Build()
	}
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for _, s := range lex.Senses {
		line := fmt.Sprint(s.Lemma, " ", s.POS, s.Rank, s.Tags, " ", s.Zhuyin)
		for _, e := range append(s.Examples, lex.Synsets[s.Synset].Examples...) {
			line += " " + remark(e, "[", "]")
		}
		for _, r := range s.Relations {
			if ref, ok := r.Sense(); ok {
				line += " " + r.Type + ":" + lex.Senses[ref].ID
			} else {
				line += " " + r.Type + ":missing " + r.Lemma + r.ID
			}
		}
		got[s.ID] = line
	}
	for id, want := range map[string]string{
		"09000101":      "打 verb 1 [VC] ㄉㄚˇ 他用力[打]了桌子一下。 別[打]那隻狗，[打]了牠會叫。 synonym:09000801 synonym:missing 0900990101",
		"09000102":      "打 verb 2 [VC nom] ㄉㄚˇ 我晚上再[打]電話給你。 她[打]了三通電話都沒人接。",
		"09000201":      "打 other 1 [Nf] ㄉㄚˊ 媽媽買了一[打]雞蛋。",
		"09000301":      "茶 noun 1 [Na] ㄔㄚˊ 山坡上種滿了[茶]。 [山上]的[茶]今年長得很好。",
		"09000302":      "茶 noun 2 [Na] ㄔㄚˊ 請坐下來喝杯[茶]。 這壺[茶]已經涼了。 hypernym:09000901",
		"09000401":      "今天 noun 1 [Nd] ㄐㄧㄣ ㄊㄧㄢ [今天]天氣很好。 我[今天]不上班。",
		"0['900005']01": "電話 noun 1 [Na] ㄉㄧㄢˋ ㄏㄨㄚˋ 桌上的[電話]響了。",
		"09000601":      "喝 verb 1 [VC nom] ㄏㄜ 他每天早上[喝]牛奶。 多[喝]水對身體好(p<0.05)。 similar:missing 飲090099",
		"09000701":      "有 verb 1 [V_2] ㄧㄡˇ 我有兩本書。",
		"09000801":      "敲 other 1 [] ㄑㄧㄠ synonym:09000101",
		"09001001":      "GG verb 1 [FW VH]  忘了存檔，這下 [GG] 了。",
		"09001101":      "便宜 verb 1 [D VH] ㄆㄧㄢˊ ㄧˊ 這家店的菜很[便宜]。",
	} {
		if got[id] != want {
			t.Errorf("%s:\n got %s\nwant %s", id, got[id], want)
		}
	}
}

func TestUnmarkLosesOnlyMarks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		wellFormed := rapid.StringMatching(`([打他a ]|<[打他a]{1,3}>)*`).Draw(t, "well formed")
		if got := remark(unmark("打", wellFormed), "<", ">"); got != wellFormed {
			t.Fatalf("got %q", got)
		}
		marks := strings.NewReplacer("<", "", ">", "", "＜", "", "＞", "")
		dirty := rapid.StringMatching(`[打他 <>＜＞]*`).Draw(t, "dirty")
		if got := remark(unmark("打", dirty), "", ""); marks.Replace(got) != marks.Replace(dirty) {
			t.Fatalf("got %q", got)
		}
	})
}

func TestMalformed(t *testing.T) {
	const good = `{"打": [{"cwn_id": "1"}]}`
	for want, files := range map[string]map[int]string{
		"_0.json:2: unexpected end":            {0: "{\n\"打\": ["},
		"_0.json:3: an unexpected number":      {0: "{\"打\":\n\n[{\"cwn_id\": 1}]}"},
		"_0.json:1: it holds no sense":         {0: "{}"},
		"lacks its cwn_id":                     {0: `{"打": [{}]}`},
		"_1.json: the id 1 of 打 is used twice": {0: good, 1: good},
		"lacks cwn_web_data_1.json":            {0: good, 2: good},
	} {
		parent := t.TempDir()
		err := os.Mkdir(filepath.Join(parent, "cwn_web"), 0o777)
		for i, content := range files {
			if err == nil {
				err = os.WriteFile(filepath.Join(parent, "cwn_web", FileName(i)), []byte(content), 0o666)
			}
		}
		if err == nil {
			_, err = importFrom(t, parent)
		}
		if fault.KindOf(err) != fault.Invalid || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
