package source

import (
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func workbook(rows ...[]any) *excelize.File {
	book := excelize.NewFile()
	for i, row := range rows {
		_ = book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row)
	}
	return book
}

func readBook(book *excelize.File) (shown, told string) {
	content, _ := book.WriteToBuffer()
	items, told, err := read("f", content.String(), Options{}, nil)
	if err != nil {
		return err.Error(), told
	}
	return show(items), told
}

func TestDateCellsAreReadHoweverTheyAreShown(t *testing.T) {
	const noon, anHourIn = 43835.5, 3723.45 / 86400
	for _, c := range []struct {
		format any
		value  float64
		want   string
	}{
		{14, noon, "2020-01-05"},
		{`d/m/yy h:mm`, noon, "2020-01-05 12:00:00"},
		{`m/d/yy;@`, noon, "2020-01-05"},
		{`m"月"d"日";@`, noon, "2020-01-05"},
		{`[$-404]e/m/d;@`, noon, "2020-01-05"},
		{`[$-404]gge"年"m"月"`, noon, "2020-01-05"},
		{47, anHourIn, "1:02:03.450"},
		{`mm:ss.00`, anHourIn, "1:02:03.450"},
		{`h:mm`, anHourIn, "1:02"},
		{`0\ \d\a\y\s`, 3, "3 days"},
		{`[Red]0" days"`, 3, "3 days"},
		{`0.0E+00`, 1200, "1.2E+03"},
		{`General`, 3, "3"},
	} {
		book, style := workbook([]any{"text", "x"}, []any{"a", c.value}), &excelize.Style{}
		if custom, ok := c.format.(string); ok {
			style.CustomNumFmt = &custom
		} else {
			style.NumFmt = c.format.(int)
		}
		id, _ := book.NewStyle(style)
		_ = book.SetCellStyle("Sheet1", "B2", "B2", id)
		if got, _ := readBook(book); !strings.Contains(got, " x="+c.want+"}") {
			t.Errorf("%v: got %s, want %s", c.format, got, c.want)
		}
	}
}

func TestAMergedCellDescribesEachOfItsRowsButIsOneText(t *testing.T) {
	book := workbook([]any{"text", "who"}, []any{"a", "Ann"}, []any{"b"}, []any{"c", "Bo"}, []any{nil, "Cy"}, []any{"d"})
	_, _ = book.MergeCell("Sheet1", "B2", "B3"), book.MergeCell("Sheet1", "A4", "A5")
	_, _ = book.NewSheet("More")
	_ = book.SetCellStr("More", "A1", "text")
	want := `{id=f:2 who=Ann} "a" <p>a
{id=f:3 who=Ann} "b" <p>b
{id=f:4 who=Bo} "c" <p>c
{id=f:5 who=Cy} ""
{id=f:6 who=} "d" <p>d
`
	if got, told := readBook(book); got != want || !strings.Contains(told, `"More" is not read`) {
		t.Errorf("got %s%s", got, told)
	}
}

func TestFilesWithNoRowsDoNotStopAFolder(t *testing.T) {
	for name, content := range map[string]string{"in/f.csv": "", "in/~$f.xlsx": "\x03Ann\x00"} {
		if items, told, err := read(name, content, Options{}, nil); len(items) > 0 || err != nil || !strings.Contains(told, name) {
			t.Errorf("%s: %v, %s", name, err, told)
		}
	}
}

func TestOtherZipFilesGetTheirOwnRemedy(t *testing.T) {
	for name, want := range map[string]string{"f.zip": "unpack", "f.docx": "plain text", "f.xlsx": "save it again"} {
		if _, _, err := read(name, "PK\x03\x04", Options{}, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
