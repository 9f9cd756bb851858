package sinica

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"yuyi/internal/text"
)

func read(content string) (string, error) {
	var out []string
	for s, err := range Read(text.String("f", content)) {
		if err != nil {
			return "", err
		}
		for _, t := range s.Tokens {
			out = append(out, strings.TrimSuffix(t.Of(s.Text)+"/"+t.POS, "/"))
		}
		out = append(out, "|")
	}
	return strings.Join(out, " "), nil
}

func TestLayouts(t *testing.T) {
	for content, want := range map[string]string{
		"\uFEFF貓\u3000喝  水\r\n\r\n( 好 )\n":                                                             "貓 喝 水 | ( 好 ) |",
		"貓(Nab) 研究(VE)[+nom] ((PARENTHESISCATEGORY) 跑(VA4[+ASP])":                                      "貓/Na 研究/VE (/PARENTHESISCATEGORY 跑/VA |",
		"#1:1.[1] S(agent:NP(Head:Nab:貓|quantifier:Naea:們)|Head:VC1:到|goal:Ncb:院子)# 。(PERIODCATEGORY)": "貓們/Na 到/VCL 院子/Nc 。/PERIODCATEGORY |",
		"到(VCL)\u3000New York(FW)\u3000了(Di) 。(PERIODCATEGORY)":                                        "到/VCL New York/FW 了/Di 。/PERIODCATEGORY |",
		"VP(epistemics:Dbaa:是|Head:Head:VH16:豐富|Head:Caa[P1]:、)":                                       "是/SHI 豐富/VHC 、/PAUSECATEGORY |",
	} {
		if got, err := read(content); got != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", content, got, err, want)
		}
	}
}

func TestCompounds(t *testing.T) {
	for compound, want := range map[string]string{
		"這三隻": "這/Nep 三/Neu 隻/Nf", "另一大杯": "另/Nes 一/Neu 大/VH 杯/Nf", "兩個月": "兩/Neu 個/Nf 月/Na",
		"五歲半": "五/Neu 歲/Nf 半/Neqb", "三點五公里": "三點五/Neu 公里/Nf", "三點": "三/Neu 點/Nf", "第二十多名": "第二十多/Neu 名/Nf",
		"兩小時": "兩/Neu 小時/Nf", "很多次": "很多/Neqa 次/Nf", "個": "個/Nf", "一樣": "一樣/VH",
	} {
		if got, _ := read("NP(Head:DM:" + compound + ")#"); got != want+" |" {
			t.Errorf("%s: got %q, want %q", compound, got, want)
		}
	}
}

func TestSimplify(t *testing.T) {
	for fine, want := range map[string]string{
		"Ncda": "Ncd", "Nca": "Nc", "Ndaaa": "Nd", "Nfg": "Nf", "Nv4": "Nv", "Daa": "Da", "Dab": "D", "Dbab": "D", "Dfa": "Dfa",
		"Cbab": "Cba", "Cbba": "Cbb", "Cbbb": "Cbb", "VA2": "VAC", "VA11": "VA", "VC31": "VC", "P21": "P", "Tc": "T", "V_2": "V_2", "DE7": "DE",
	} {
		if got, ok := Simplify(fine); got != want || !ok {
			t.Errorf("%s: got %s, %v; want %s", fine, got, ok, want)
		}
	}
	for _, other := range []string{"NOUN", "NN", "VV", "PN", "DEC", "n", ""} {
		if got, ok := Simplify(other); ok || got != other {
			t.Errorf("%s was taken for %s", other, got)
		}
	}
}

func TestRefusals(t *testing.T) {
	for content, want := range map[string]string{
		"貓(Na) 跑(VA)\n貓(Na) 跑":               `f:2: "跑" has no tag`,
		"標題\n貓(Na) 跑(VA)":                    "f:2: this line has tags",
		"NP(Head:Nab:貓)#\nS(theme:NP(Head:N": "f:2: this is not a whole tree",
		"貓/n 跑/v":                            "f:1: these words have tags after /",
		"1\t貓\t貓\tNOUN\t_\t_\t0\troot\t_\t_": "f:1: this is CoNLL-U",
	} {
		if _, err := read(content); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", content, err, want)
		}
	}
}

func TestCompoundsLoseNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := rapid.StringOfN(rapid.RuneFrom([]rune("有這每半整第好一十多點大小時個月３")), 1, 8, -1).Draw(t, "compound")
		var joined strings.Builder
		for _, w := range splitCompound(s) {
			joined.WriteString(w.Text)
		}
		if joined.String() != s {
			t.Fatalf("became %s", joined.String())
		}
	})
}
