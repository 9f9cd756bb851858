package fuzz

import (
	"archive/zip"
	"io"
	"iter"
	"strings"
	"testing"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/concordance"
	"yuyi/internal/corpus/corpustest"
	"yuyi/internal/corpus/cql"
	"yuyi/internal/corpus/ptt"
	"yuyi/internal/corpus/search"
	"yuyi/internal/corpus/semcor"
	"yuyi/internal/corpus/source"
	"yuyi/internal/corpus/subset"
	"yuyi/internal/table/sheet"
	"yuyi/internal/text"
)

// documents wants whatever is read to be fit for a corpus.
func documents(o source.Options) func(*testing.T, text.Source) error {
	return func(t *testing.T, src text.Source) error {
		b := corpus.NewBuilder()
		for item, err := range source.Read(t.Context(), src, o, nil) {
			if err != nil {
				return err
			}
			if item.Document != nil && len(item.Tokens) > 0 {
				if err := b.Add(item.Document); err != nil {
					return err
				}
			}
		}
		return b.Write(t.Context(), io.Discard)
	}
}

func format(name string) func(*testing.T, text.Source) error {
	return documents(source.Options{Format: name})
}

func FuzzAnyCorpusFile(f *testing.F) { file(f, `corpus_(readers|ingest|media).txtar/`, format("auto")) }
func FuzzPosts(f *testing.F)         { file(f, `corpus_\w+.txtar/.*\.(jsonl?|csv|tsv)$`, format("auto")) }
func FuzzCoNLLU(f *testing.F)        { file(f, `\.conllu$`, format("conllu")) }
func FuzzSinica(f *testing.F)        { file(f, `/(tagged|trees)\.txt$`, format("sinica")) }
func FuzzWikiExtractor(f *testing.F) { file(f, `/pages\.txt$`, format("wikiextractor")) }
func FuzzSemCor(f *testing.F)        { file(f, `semcor.*\.xml$`, format("semcor")) }
func FuzzELAN(f *testing.F)          { file(f, `\.eaf$`, format("elan")) }
func FuzzTextGrid(f *testing.F)      { file(f, `\.TextGrid$`, format("textgrid")) }

func FuzzSubtitles(f *testing.F) {
	file(f, `\.(srt|vtt)$`, format("auto"), "a.vtt", "WEBVTT\n\nNOTE a\n\n1\n00:01.000 --> 00:02.500 line:0\n<v Ann>A <i>dog</i> &amp; a cat.\n")
}

func FuzzVertical(f *testing.F) {
	file(f, `\.vrt$`, documents(source.Options{Format: "vertical", Columns: []string{"word", "pos", "lemma"}}))
}

func FuzzUnifiedSemCor(f *testing.F) {
	f.Add(string(matching(f, `set\.data\.xml$`)[0].Data), string(matching(f, `set\.gold\.key\.txt$`)[0].Data))
	f.Fuzz(func(t *testing.T, data, keys string) {
		refuses(t, errOf(semcor.ReadUnified(text.String("a.data.xml", data), text.String("a.gold.key.txt", keys))))
	})
}

func FuzzPTT(f *testing.F) {
	f.Add("作者 ann (安) 看板 Test\n標題 [問卦] 貓\n時間 Sun Jan  5 12:00:00 2020\n\n\x1b[1;31m貓\x1b[m在河邊\n※ 引述《bo》之銘言：\n: 狗\n--\n※ 發信站: 批踢踢實業坊\n推 bo: 好 01/05 12:01\n")
	f.Fuzz(func(_ *testing.T, post string) { ptt.Clean(post, map[string]int{}) })
}

func FuzzSheet(f *testing.F) {
	file(f, `(glossary|corpus_readers|classifier_counts).txtar/.*\.[ct]sv$`, func(t *testing.T, src text.Source) error {
		if _, err := source.Peek(t.Context(), src, "auto"); err != nil {
			return err
		}
		return drain(sheet.Rows(src, sheet.Options{MaxWorkbook: 1 << 20, IsHeader: func(r sheet.Row) bool { return len(r.Cells) > 1 }}))
	})
}

// A workbook's parts are changed before they are zipped, or the checksums would refuse them all.
func FuzzWorkbook(f *testing.F) {
	const styles = `<numFmts><numFmt numFmtId="164" formatCode="[$-404]e&quot;年&quot;m\/d [h]:mm;@"/></numFmts><cellXfs><xf/><xf numFmtId="164"/><xf numFmtId="3"/></cellXfs>`
	const cells = `<sheetData><row r="1"><c r="A1" t="s"><v>0</v></c><c r="B1" s="1"><v>43855.5</v></c><c r="C1" s="2"><v>1200.5</v></c></row>` +
		`<row r="2"><c r="B2" t="b"><f>1=1</f><v>1</v></c></row></sheetData><mergeCells><mergeCell ref="A1:A2"/></mergeCells>`
	const office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	const links = `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">`
	const spaces = ` xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="` + office + `">`
	rows := func(styles, cells string) iter.Seq2[sheet.Row, error] {
		var file strings.Builder
		book := zip.NewWriter(&file)
		for name, content := range map[string]string{
			"_rels/.rels":                links + `<Relationship Type="` + office + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
			"xl/_rels/workbook.xml.rels": links + `<Relationship Id="a" Target="worksheets/sheet1.xml"/></Relationships>`,
			"xl/workbook.xml":            "<workbook" + spaces + `<sheets><sheet name="a" sheetId="1" r:id="a"/></sheets></workbook>`,
			"xl/sharedStrings.xml":       "<sst" + spaces + "<si><t>貓</t></si></sst>",
			"xl/styles.xml":              "<styleSheet" + spaces + styles + "</styleSheet>",
			"xl/worksheets/sheet1.xml":   "<worksheet" + spaces + cells + "</worksheet>",
		} {
			part, _ := book.CreateHeader(&zip.FileHeader{Name: name}) // a Builder cannot fail
			_, _ = io.WriteString(part, content)
		}
		_ = book.Close()
		return sheet.Rows(text.String("a.xlsx", file.String()), sheet.Options{MaxWorkbook: 1 << 20, IsHeader: func(sheet.Row) bool { return true }})
	}
	var read []string
	for row, err := range rows(styles, cells) {
		if read = append(read, row.Unmerged().Cells...); err != nil {
			f.Fatal(err)
		}
	}
	if want := "貓|2020-01-25 12:00:00|1,201|貓|TRUE"; strings.Join(read, "|") != want {
		f.Fatalf("the seed reads as %q, not %s", read, want)
	}
	f.Add(styles, cells)
	f.Fuzz(func(t *testing.T, styles, cells string) { refuses(t, drain(rows(styles, cells))) })
}

func smallCorpus(f *testing.F) *corpus.Corpus {
	return corpustest.Build(f, []*corpus.Document{
		corpustest.Doc("The/DET/the dogs/NOUN/dog sat/VERB/sit\non/ADP/on the/DET/the bank/NOUN/bank", "genre=news", "date=2019-03-01"),
		corpustest.Doc("貓/Na/貓 在/P/在 河邊/Nc/河邊", "genre=tale", "date=2020"),
	})
}

// A query that parses prints as one that means the same, and can be run.
func FuzzQuery(f *testing.F) {
	c := smallCorpus(f)
	f.Add(`a:[pos="DET"] []{0,2} ("dogs"%c | [lemma!="b.*" & !pos="X"])+ within <s/>`)
	argument(f, `yuyi search \w+ '([^']+)'`, func(t *testing.T, s string) error {
		q, err := cql.Parse(s, false)
		if err != nil {
			return err
		}
		if again, err := cql.Parse(q.String(), false); err != nil || again.String() != q.String() {
			t.Fatalf("%q prints as %q, which reads as %v, %v", s, q, again, err)
		}
		if strings.Contains(s, "isa") || strings.Contains(s, "syn") || strings.Contains(s, "sense") {
			return nil // these need a wordnet
		}
		compiled, err := search.Compile(t.Context(), c, q, search.Options{})
		if err != nil {
			return err
		}
		return errOf(compiled.Count(t.Context()))
	})
}

func FuzzCorpusOptions(f *testing.F) {
	c := smallCorpus(f)
	argument(f, `--(?:where|by|context) '?([^' \n]+)`, func(t *testing.T, s string) error {
		refuses(t, errOf(subset.Where(t.Context(), c, []string{s})))
		refuses(t, errOf(subset.By(c, []string{s})))
		return errOf(concordance.ParseContext(c, s))
	})
}
