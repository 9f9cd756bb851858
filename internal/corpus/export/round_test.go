package export

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/corpustest"
	"yuyi/internal/corpus/source"
	"yuyi/internal/text"
)

// facts lists all that a document holds but its spacing.
func facts(d *corpus.Document) string {
	var regions []string
	for _, r := range textOf(d).Placed {
		regions = append(regions, fmt.Sprintf("%s %d %d %q", r.Name, r.From, r.To, r.Attributes))
	}
	slices.Sort(regions)
	return fmt.Sprintf("%q %q %q %s", d.Meta, d.Column(corpus.Word), d.Column(corpus.POS), regions)
}

func TestWhatIsExportedComesBack(outer *testing.T) {
	token := rapid.SampledFrom([]string{"a/X", "<s>/_", "&amp;/<", "_/", "詞/Na", `"/'`, "#/&", "<!--/X"})
	value := rapid.StringOfN(rapid.RuneFrom([]rune("a \"'<>&;#=\n\t詞")), 1, 6, -1).Filter(func(s string) bool { return strings.TrimSpace(s) == s })
	rapid.Check(outer, func(t *rapid.T) {
		tokens := append(rapid.SliceOfN(token, 0, 7).Draw(t, "tokens"), "end/X")
		d := corpustest.Doc(strings.Join(tokens, " "), "id=d", "title="+value.Draw(t, "title"))
		for _, name := range []string{"np", corpus.Utterance, corpus.Annotation} { // regions of different names may cross
			from := rapid.IntRange(0, len(tokens)-1).Draw(t, "from")
			region(d, name, from, rapid.IntRange(from, len(tokens)).Draw(t, "to"), "value="+value.Draw(t, "value"))
		}
		s := Selection{Corpus: corpustest.Build(outer, []*corpus.Document{d})}
		for name, data := range map[string]string{"a.vrt": written(outer, s.WriteVertical), "a.jsonl": written(outer, s.WriteJSONL)} {
			var got []string
			for item, err := range source.Read(context.Background(), text.String(name, data), source.Options{}, nil) {
				if err != nil {
					t.Fatal(err)
				}
				got = append(got, facts(corpustest.Build(outer, []*corpus.Document{item.Document}).Segments[0].Document(0)))
			}
			if want := facts(s.Segments[0].Document(0)); !slices.Equal(got, []string{want}) {
				t.Fatalf("%s\n got %s\nwant %s", data, got, want)
			}
		}
	})
}
