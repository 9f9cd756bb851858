package web

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// literal is the value of a string, or of a sum of them.
func literal(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.BasicLit:
		s, _ := strconv.Unquote(e.Value)
		return s
	case *ast.BinaryExpr:
		return literal(e.X) + literal(e.Y)
	}
	return ""
}

// formats lists the strings in some Go files, and those of them that are errors or notices.
func formats(t *testing.T, patterns ...string) (all, told map[string]bool) {
	all, told = map[string]bool{}, map[string]bool{}
	for name, source := range read(t, patterns...) {
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.SkipObjectResolution)
		if err != nil || strings.HasSuffix(name, "_test.go") {
			continue
		}
		for node := range ast.Preorder(file) {
			if e, ok := node.(ast.Expr); ok {
				all[literal(e)] = true
			}
			if call, ok := node.(*ast.CallExpr); ok {
				if f, ok := call.Fun.(*ast.SelectorExpr); ok && slices.Contains([]string{"Errorf", "Invalidf", "Noticef", "note"}, f.Sel.Name) {
					told[cmp.Or(literal(call.Args[0]), literal(call.Args[min(1, len(call.Args)-1)]))] = true
				}
			}
		}
	}
	return all, told
}

func TestMessagesAreThoseOfTheSource(t *testing.T) {
	messages := readMessages(read(t, "messages.txt")["messages.txt"])
	source, _ := formats(t, "../*/*.go", "../*/*/*.go")
	terminal := regexp.MustCompile(`--[a-z]|'yuyi |\b(WORD|TEXT|QUESTION)\b`)
	for _, m := range messages {
		if !source[m.format] && m.format[0] != '~' {
			t.Errorf("the source no longer says: %s", m.format)
		}
		if m.chinese == "" || m.english == "" && terminal.MatchString(m.format) {
			t.Errorf("a page lacks its own words for: %s", m.format)
		}
		for _, place := range regexp.MustCompile(`[{\[](\d)[}\]]`).FindAllStringSubmatch(m.english+m.chinese, -1) {
			if n, _ := strconv.Atoi(place[1]); n > regexp.MustCompile(m.pattern()).NumSubexp() {
				t.Errorf("there is no value %d in: %s", n, m.format)
			}
		}
	}
}

// docs/web.md says that these operations' own messages are all translated.
func TestTheMainOperationsSayNothingUntranslated(t *testing.T) {
	files := []string{"../ops/op.go"}
	for name := range strings.FieldsSeq(`corpus search corpus_collocates corpus_keywords corpus_sketch corpus_passage corpus_senses_expand
		sense_uses sense_freq sense_freq_survey sense_freq_notes sense_freq_text sense_trend sense_trend_words sense_review lm_fill`) {
		files = append(files, "../workbench/"+name+".go")
	}
	_, told := formats(t, files...)
	for _, m := range readMessages(read(t, "messages.txt")["messages.txt"]) {
		delete(told, m.format)
	}
	// These only wrap another, or come of options that no page has.
	unmet := regexp.MustCompile(`^(%s|%w.*|--\w+: %w|)$|--(page|count|offsets|min-p|inside|at|who)\b`)
	for _, format := range slices.Sorted(maps.Keys(told)) {
		if !unmet.MatchString(format) {
			t.Errorf("messages.txt lacks: %s", format)
		}
	}
}

func TestAFormatsPatternFindsItsValues(t *testing.T) {
	const format = "%s (%d, %.0f%%) has %q; %[1]s, not %[5]s."
	found := regexp.MustCompile(message{format: format}.pattern()).FindStringSubmatch(fmt.Sprintf(format, "a b", -2, 3.0, `x"; y`, "z"))
	if want := []string{"a b", "-2", "3", `"x\"; y"`, "z"}; len(found) == 0 || !slices.Equal(found[1:], want) {
		t.Errorf("found %q", found)
	}
}
