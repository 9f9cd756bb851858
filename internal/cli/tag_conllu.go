package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"yuyi/internal/corpus/sinica"
	"yuyi/internal/segment/english"
	"yuyi/internal/sense"
	"yuyi/internal/table"
	"yuyi/internal/text"
	"yuyi/internal/workbench"
)

// documents tells where one text ends and the next begins: at a new file, or
// a record with another "doc".
type documents struct{ source, doc string }

func (d *documents) begins(r *workbench.Record) (id string, ok bool) {
	next := documents{r.Source, r.Doc}
	ok, *d = next != *d, next
	return table.Printable(cmp.Or(r.Doc, r.Source)), ok
}

// conlluWriter keeps the words of a multiword. Its sense is in MISC of the first.
type conlluWriter struct {
	out *bufio.Writer // keeps its first error, which the last write reports
	documents
	sentences int
}

func (w *conlluWriter) write(r *workbench.Record) (err error) {
	for _, s := range r.Sentences {
		if id, ok := w.begins(r); ok {
			fmt.Fprintf(w.out, "# newdoc id = %s\n", id)
		}
		w.sentences++
		fmt.Fprintf(w.out, "# sent_id = %d\n# text = %s\n", w.sentences, table.Printable(s.Text))
		labels := s.Labels
		for i, t := range s.Tokens {
			var misc []string
			if len(labels) > 0 && labels[0].From == i {
				t, misc, labels = labelled(t, labels[0]), senseFeatures(labels[0]), labels[1:]
			}
			if i+1 < len(s.Tokens) && s.Tokens[i+1].Start == t.End {
				misc = append(misc, "SpaceAfter=No")
			}
			upos, xpos := t.POS, "_"
			if !english.IsUPOS(t.POS) {
				upos, xpos = sinica.UPOS(t.POS), t.POS
			}
			fmt.Fprintf(w.out, "%d\t%s\t%s\t%s\t%s\t_\t_\t_\t_\t%s\n",
				i+1, table.Printable(t.Of(s.Text)), table.Printable(t.Lemma), upos, xpos, cmp.Or(strings.Join(misc, "|"), "_"))
		}
		err = w.out.WriteByte('\n')
	}
	return err
}

// labelled gives a word the lemma and tag that its sense was found under, as the other formats do.
func labelled(t text.Token, l sense.Label) text.Token {
	if l.To == l.From+1 {
		t.Lemma, t.POS = l.Lemma, l.POS
	}
	return t
}

// Sense keys hold "%", so the separators are escaped as UD escapes them in SpacesAfter.
var miscEscapes = strings.NewReplacer(`\`, `\\`, "|", `\p`, " ", `\s`)

func senseFeatures(l sense.Label) (misc []string) {
	for rank, c := range l.Choices {
		name := "Sense"
		if rank > 0 {
			name += strconv.Itoa(rank + 1)
		}
		misc = append(misc, name+"="+miscEscapes.Replace(table.Printable(c.ID)), name+"P="+probability(c))
	}
	holding, scores := facetCells(l.Facets)
	if holding != "" {
		misc = append(misc, "Facets="+miscEscapes.Replace(table.Printable(holding)))
	}
	if scores != "" {
		misc = append(misc, "FacetScores="+miscEscapes.Replace(table.Printable(scores)))
	}
	if l.To > l.From+1 {
		misc = append(misc, "SenseLemma="+miscEscapes.Replace(strings.ReplaceAll(l.Lemma, " ", "_")), fmt.Sprintf("SenseSpan=%d-%d", l.From+1, l.To))
	}
	return misc
}

func probability(c sense.Choice) string {
	return strconv.FormatFloat(workbench.Rounded(c.P), 'f', -1, 64)
}
