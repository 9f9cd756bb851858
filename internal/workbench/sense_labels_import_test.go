package workbench

import "testing"

func TestAnswersAsSpreadsheetsSaveThem(t *testing.T) {
	const cwn, glossary = "1. [06721017] a V: x\n2. [06721001] a V: y", "1. [2] a N: x\n2. [1] a N: y\n3. [3] a N: z"
	for _, c := range []struct{ senses, suggested, answer, want string }{
		{cwn, "6721001", "y", "06721001"},
		{cwn, "no-listed-sense", "Y", "no-listed-sense"},
		{cwn, "", "6721017", "06721017"},
		{cwn, "", "2.0", "06721001"},
		{cwn, "", "２．", "06721001"},
		{cwn, "", "1.5", ""},
		{glossary, "", "1", ""},
		{glossary, "", "[1]", "1"},
		{glossary, "", "3", "3"},
		{glossary, "1", "y", "1"},
	} {
		got, err := ReviewRow{Senses: c.senses, Suggested: c.suggested, Answer: c.answer}.answer()
		if got != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%+v: %q, %v", c, got, err)
		}
	}
}
