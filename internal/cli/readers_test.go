//go:build unix

package cli

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/traditionalchinese"
	"golang.org/x/text/encoding/unicode"
)

// saved is a file as some program writes it.
type saved struct {
	by, ext, flags, content string
}

func crlf(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }

func utf16(s string) string {
	return must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s))
}

func big5(s string) string { return must(traditionalchinese.Big5.NewEncoder().String(s)) }

func textVariants(ext, clean string) []saved {
	all := []saved{
		{"Notepad as UTF-8 with BOM", ext, "", "\ufeff" + crlf(clean)},
		{"Notepad as UTF-16", ext, "", utf16(crlf(clean))},
		{"Notepad as ANSI", ext, " --encoding big5", big5(crlf(clean))},
	}
	if strings.HasPrefix(clean, "{") && ext != ".json" {
		all = append(all, saved{"Windows' copy, of two files", ext, "", "\ufeff" + crlf(strings.Replace(clean, "\n", "\n\ufeff", 1)) + "\x1a"})
	}
	return all
}

// tableVariants has the empty cells and rows that a spreadsheet writes for cells that were once used.
func tableVariants(rows [][]string, headed bool) []saved {
	write := func(separator rune, title string, spell func(row int, cell string) string) string {
		var file strings.Builder
		w := csv.NewWriter(&file)
		w.Comma = separator
		if title != "" && headed {
			check(w.Write(append([]string{title}, make([]string, len(rows[0])+1)...)))
		}
		for i, row := range append(slices.Clone(rows), make([]string, len(rows[0]))) {
			cells := make([]string, len(row)+2)
			for j, cell := range row {
				cells[j] = spell(i, cell)
			}
			check(w.Write(cells))
		}
		w.Flush()
		return file.String()
	}
	in := func(layout, point string) func(int, string) string {
		return func(row int, cell string) string {
			if date, err := time.Parse(time.DateOnly, cell); err == nil {
				return date.Format(layout)
			} else if _, err := strconv.ParseFloat(cell, 64); err == nil {
				return strings.Replace(regexp.MustCompile(`^0+\B`).ReplaceAllString(cell, ""), ".", point, 1)
			} else if row == 0 && headed {
				return strings.ToUpper(cell)
			}
			return cell
		}
	}
	all := []saved{
		{"Excel as CSV UTF-8", ".csv", "", "\ufeff" + crlf(write(',', "", in("1/2/2006", ".")))},
		{"Excel in Taiwan", ".CSV", " --encoding big5", big5(crlf(write(',', "", in("2006/1/2", "."))))},
		{"Excel in Germany", ".csv", "", "sep=;\r\n" + crlf(write(';', "", in("02.01.2006", ",")))},
		{"Excel as Unicode Text", ".txt", "", utf16(crlf(write('\t', "A title", in("2-Jan-2006", "."))))},
		{"Numbers as CSV", ".csv", "", crlf(write(';', "Table 1", in("Jan 2, 2006", ",")))},
		{"Numbers as xlsx", ".xlsx", "", workbook(rows, headed)},
	}
	return all
}

// workbook begins with Numbers' summary sheet. Its numbers are shown rounded and grouped, and its dates ambiguously.
func workbook(rows [][]string, titled bool) string {
	const sheet = "Sheet 1 - Table 1"
	book := excelize.NewFile()
	check(book.SetCellValue("Sheet1", "B3", "This document was exported from Numbers. Each table was converted to an Excel worksheet."))
	check(book.SetSheetRow("Sheet1", "B7", &[]string{"Numbers Sheet Name", "Numbers Table Name", "Excel Worksheet Name"}))
	must(book.NewSheet(sheet))
	first := 1
	if titled {
		first++
		check(book.SetCellValue(sheet, "A1", "Table 1"))
		check(book.MergeCell(sheet, "A1", "C1"))
	}
	for i, row := range rows {
		for j, cell := range row {
			value, format := any(cell), 0
			if date, err := time.Parse(time.DateOnly, cell); err == nil {
				value, format = date, 14
			} else if number, err := strconv.ParseFloat(cell, 64); err == nil {
				if value = number; !strings.HasPrefix(cell, "09") {
					format = 3
				}
			}
			at := must(excelize.CoordinatesToCellName(j+1, first+i))
			check(book.SetCellValue(sheet, at, value))
			check(book.SetCellStyle(sheet, at, at, must(book.NewStyle(&excelize.Style{NumFmt: format}))))
		}
	}
	return must(book.WriteToBuffer()).String()
}

func TestEveryReaderTakesFilesAsOtherProgramsSaveThem(t *testing.T) {
	l, table := newLab(t), must(txtar.ParseFile("testdata/readers.txtar"))
	l.inputs = append(l.inputs, table.Files...)
	made := l.sandbox(t, readTree(slices.Max(stores())))
	var readers [][]string
	for line := range strings.Lines(string(table.Comment)) {
		switch kind, rest, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " "); kind {
		case "make":
			made.succeed(rest)
		case "table", "list", "text":
			readers = append(readers, append([]string{kind}, strings.SplitN(rest, " ", 2)...))
		}
	}
	files := readTree(made.dir)
	for _, r := range readers {
		kind, name, commands := r[0], r[1], r[2]
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, clean, ext := l.sandbox(t, files), string(files[name].data), filepath.Ext(name)
			variants := textVariants(ext, clean)
			switch kind {
			case "table":
				variants = tableVariants(must(csv.NewReader(strings.NewReader(clean)).ReadAll()), true)
			case "list":
				variants = append(variants, tableVariants(slices.Collect(slices.Chunk(strings.Split(strings.TrimSpace(clean), "\n"), 1)), false)...)
			}
			stem := strings.TrimSuffix(name, ext)
			incidental := regexp.MustCompile(stem + `\.\w+|[\d-]+T[\d:.]+Z`)
			read := func(v saved) (o outcome) {
				put(filepath.Join(s.dir, "home/work.sqlite"), files["home/work.sqlite"].data)
				put(filepath.Join(s.dir, stem+v.ext), []byte(v.content))
				defer os.Remove(filepath.Join(s.dir, stem+v.ext))
				for command := range strings.SplitSeq(commands, " && ") {
					if o = s.run(strings.ReplaceAll(command, "{}", stem+v.ext+v.flags)); o.status != 0 {
						break
					}
				}
				o.stdout = strings.ToLower(incidental.ReplaceAllString(o.stdout, "")) // some results repeat the headings
				return o
			}
			want := read(saved{ext: ext, content: clean})
			if want.status != 0 || want.stdout == "" {
				t.Fatalf("%s gives %+v", commands, want)
			}
			for _, v := range variants {
				if got := read(v); got.status != 0 || got.stdout != want.stdout {
					t.Errorf("%s, saved by %s, gives\n%s%s\nand not\n%s", commands, v.by, got.stdout, got.stderr, want.stdout)
				}
			}
		})
	}
}
