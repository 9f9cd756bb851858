package workbench

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/parallel"
)

func servedOp(t *testing.T, name string) ops.Operation {
	t.Helper()
	i := slices.IndexFunc(Served(), func(o ops.Operation) bool { return o.Name == name })
	if i < 0 {
		t.Fatalf("%s is not served", name)
	}
	return Served()[i]
}

func served(t *testing.T, w *Workbench, name, request string) (string, error) {
	t.Helper()
	r, err := servedOp(t, name).Decode([]byte(request))
	if err != nil {
		return "", err
	}
	var out bytes.Buffer
	err = w.JSON(t.Context(), r, &out)
	return out.String(), err
}

func mustServe(t *testing.T, w *Workbench, name, request string) string {
	t.Helper()
	out, err := served(t, w, name, request)
	if err != nil {
		t.Fatalf("%s %s: %v", name, request, err)
	}
	return out
}

func TestEveryOperationIsListed(t *testing.T) {
	files, _ := filepath.Glob("*.go")
	declared := 0
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range regexp.MustCompile(`(?s)\nvar \w+ = Op\[.*?Name: +"([^"]+)"`).FindAllSubmatch(source, -1) {
			if declared++; !slices.ContainsFunc(Operations(), func(o ops.Operation) bool { return o.Name == string(m[1]) }) {
				t.Errorf("%s: add %s to the list in ops.go", file, m[1])
			}
		}
	}
	names := map[string]bool{}
	for _, o := range Served() {
		if names[o.Name] {
			t.Errorf("%s is served twice", o.Name)
		}
		names[o.Name] = true
	}
	if declared < 50 {
		t.Errorf("found only %d declarations", declared)
	}
}

// A field that is not classed is withheld, which is safe but seldom what was meant.
func TestEveryServedFieldIsClassed(t *testing.T) {
	for _, o := range Served() {
		for _, f := range o.Declared() {
			u, classed := f.Classed()
			if !classed || !slices.Contains([]ops.Use{ops.Withheld, ops.AsText, ops.AsName, ops.AsModel}, u) {
				t.Errorf(`%s: give %s a tag serve:"text", "name", "model" or "no"`, o.Name, f.Name)
			}
			if u == ops.Withheld && f.Tag.Get("required") == "true" {
				t.Errorf("%s needs %s, which no client may give; make it LocalOnly", o.Name, f.Name)
			}
			// Help that speaks of a place gives away a field that only shares its name with harmless ones.
			if u == ops.AsText && !f.IsSource() && regexp.MustCompile("`(FILE|PATH|DIR|FOLDER|URL)`|\\b(folder|URL)\\b").MatchString(f.Tag.Get("doc")) {
				t.Errorf("%s: %s is taken for text, but its help says %q", o.Name, f.Name, f.Tag.Get("doc"))
			}
		}
	}
}

func TestAFieldThatNobodyClassedIsWithheld(t *testing.T) {
	type request struct {
		Glossary string `json:"glossary"`
	}
	op := Op[request, string]{Name: "later"}.Erased()
	if _, err := op.Decode([]byte(`{"glossary": "x"}`)); err == nil || len(op.Fields()) > 0 {
		t.Errorf("the field is offered: %v", err)
	}
}

func TestNoFieldNamesAPlace(t *testing.T) {
	t.Setenv("HF_HOME", t.TempDir())
	dir := t.TempDir()
	t.Chdir(dir)
	for _, folder := range []string{"mine", "openai-community/gpt2", "en=google-bert/bert-base-cased"} {
		if err := os.MkdirAll(folder, 0o777); err != nil {
			t.Fatal(err)
		}
	}
	places := []string{dir, "../mine", "./mine", `..\mine`, "..", "http://example.invalid/x", "zh=" + dir}
	tried, w := 0, newBench(t)
	for _, o := range Served() {
		for _, f := range o.Fields() {
			values := places
			if f.Use() == ops.AsModel {
				values = append(values, "mine", "en=mine", "someone/unlisted", "openai-community/gpt2", "en=google-bert/bert-base-cased", "distilbert/distilgpt2@../x")
			} else if f.Use() != ops.AsName {
				continue
			}
			for _, value := range values {
				if tried++; f.Admit(value, w.CheckModel) == nil {
					t.Errorf("%s takes %q for %s", o.Name, value, f.Name)
				}
			}
		}
	}
	if tried == 0 {
		t.Error("no field was tried")
	}
	for _, c := range [][3]string{
		{"tag", `{"text": "a", "model": "mine"}`, "neither installed nor in the catalogue"},
		{"tag", `{"text": "a", "head": "x"}`, "only on the command line"},
		{"corpus add", `{"name": "a", "text": "a", "media": "x"}`, "only on the command line"},
		{"corpus add", `{"name": "a", "text": "a", "bad_rows": "x"}`, "only on the command line"},
		{"corpus freq", `{"name": "a,../b"}`, "must be a name"},
		{"wordnet add", `{"source": "mine"}`, "neither installed nor in the catalogue"},
		{"wordnet validate", `{"source": "mine"}`, "neither installed nor in the catalogue"},
		{"train wsd", `{"output": "x"}`, "only on the command line"},
	} {
		if _, err := served(t, w, c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s %s: %v", c[0], c[1], err)
		}
	}
}

func TestAnIDIsNotTakenForAFileBesideTheServer(t *testing.T) {
	w := emptyWorkbench(t)
	t.Chdir(t.TempDir())
	if err := os.Mkdir("cwn", 0o777); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"wordnet add", "wordnet validate"} {
		if _, err := served(t, w, name, `{"source": "cwn"}`); err == nil || !strings.Contains(err.Error(), "beside the server") {
			t.Errorf("%s gave %v", name, err)
		}
	}
}

func TestAClientsExperimentNamesItsSetAndNoFolder(t *testing.T) {
	t.Setenv("YUYI_LLM", filepath.Join("..", "transformer", "testdata", "llama"))
	got := mustServe(t, emptyWorkbench(t), "eval prompts", `{"task": "qa", "strategy": "few-shot+constrained",
		"file": {"name": "quiz.csv", "text": "question,options,answer\nOne and one?,2|3,2\n"},
		"examples": {"name": "solved.csv", "text": "question,options,answer\nOne and two?,2|3,3\nTwo and two?,4|5,4\n"}}`)
	if !strings.Contains(got, `"set":"quiz.csv"`) || !strings.Contains(got, `"shots":2`) {
		t.Errorf("got %s", got)
	}
}

func TestAClientMayNameAModelOfTheStore(t *testing.T) {
	w := newBench(t)
	if err := os.CopyFS(filepath.Join(w.modelsDir(), "mine"), os.DirFS("../transformer/testdata/gpt2")); err != nil {
		t.Fatal(err)
	}
	const request = `{"text": "the bank", "model": "mine", "max_tokens": 1, "temperature": 0, "top_p": 0.5}`
	if got, err := served(t, w, "lm generate", request); err != nil || !strings.Contains(got, `"method":"greedy"`) {
		t.Errorf("got %s, %v", got, err)
	}
	t.Chdir(w.modelsDir()) // where the name is a path
	if _, err := served(t, w, "lm generate", request); err == nil {
		t.Error("a folder of the server's was opened")
	}
}

func TestCommandSpellsTheRequest(t *testing.T) {
	for _, c := range [][3]string{
		{"wordnet show", `{"word": "gave up", "wordnet": ["a", "b"]}`, "yuyi wordnet show 'gave up' --wordnet a --wordnet b"},
		{"wordnet show", `{"word": "-ism", "wordnet": "a"}`, "yuyi wordnet show --wordnet a -- -ism"},
		{"tag", `{"text": "it's 打", "top": 2.0}`, `yuyi tag --text 'it'\''s 打' --top 2`},
		{"tag", `{"files": [{"name": "/tmp/a.txt", "base64": "YQ=="}], "encoding": "big5"}`, "yuyi tag a.txt --encoding big5"},
		{"search", `{"name": "c", "query": "[pos=\"X\"]", "context": 5, "count": true, "seed": 1}`, `yuyi search c '[pos="X"]' --count --context 5`},
		{"search", `{"name": "c", "query": "a", "sample": 30}`, "yuyi search c a --sample 30 --limit 0"},
		{"search", `{"name": "c", "query": "a", "sample": 30, "limit": 20}`, "yuyi search c a --sample 30 --limit 20"},
		{"corpus freq", `{"name": "c", "offset": 20}`, "yuyi corpus freq c --limit 40"},
		{"wordnet add", `{"file": {"name": "g.csv"}, "id": "g"}`, "yuyi wordnet add g.csv --id g"},
	} {
		if r, err := servedOp(t, c[0]).Decode([]byte(c[1])); err != nil {
			t.Error(err)
		} else if r.Command() != c[2] {
			t.Errorf("%s is spelt %s, want %s", c[1], r.Command(), c[2])
		}
	}
}

func TestEveryResultCanBeJSON(t *testing.T) {
	for _, o := range Served() {
		own := o.Result.Implements(reflect.TypeFor[interface{ WriteJSON(io.Writer) error }]()) || o.Result.Kind() == reflect.Func && o.Result.CanSeq2()
		if _, err := json.Marshal(reflect.Zero(o.Result).Interface()); err != nil && !own && !o.Exports() {
			t.Errorf("%s: %v; give its result a WriteJSON", o.Name, err)
		}
	}
}

func TestAPanicIsItsRequestsError(t *testing.T) {
	fault.Outlast()
	op := Op[struct{}, int]{Run: func(_ *Workbench, ctx context.Context, _ struct{}) (int, error) {
		return 0, parallel.Each(ctx, 2, func(context.Context, int, int) error { panic("on another goroutine") })
	}}.Erased()
	r, err := op.Decode(nil)
	if err == nil {
		err = newBench(t).Do(t.Context(), r, func(any) error { return nil })
	}
	if _, ok := errors.AsType[*fault.Bug](err); !ok {
		t.Errorf("got %v", err)
	}
}
