package cli

import (
	"encoding/csv"
	"os"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// answer fills in a review's table: "answer FILE 'river bank=2'" is for the row whose sentence has "river bank".
func answer(ts *testscript.TestScript, _ bool, args []string) {
	in := csv.NewReader(strings.NewReader(strings.TrimPrefix(ts.ReadFile(args[0]), "\ufeff")))
	if strings.HasSuffix(args[0], ".tsv") {
		in.Comma = '\t'
	}
	rows, err := in.ReadAll()
	ts.Check(err)
	for _, arg := range args[1:] {
		words, answer, _ := strings.Cut(arg, "=")
		i := slices.IndexFunc(rows, func(row []string) bool { return strings.Contains(row[0]+row[1]+row[2], words) })
		if i < 0 {
			ts.Fatalf("no row has %q", words)
		}
		rows[i][3] = answer
	}
	file, err := os.Create(ts.MkAbs(args[0]))
	ts.Check(err)
	out := csv.NewWriter(file)
	out.Comma = in.Comma
	ts.Check(out.WriteAll(rows))
	ts.Check(file.Close())
}
