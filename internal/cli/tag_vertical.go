package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"strings"

	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

// verticalWriter writes what CWB and Sketch Engine index: word, lemma and POS,
// then sense and p, then facets and their scores.
// Each word of a multiword has its sense, inside <mw>.
type verticalWriter struct {
	out *bufio.Writer // keeps its first error, which the last write reports
	documents
	senses, facets, inDoc bool
}

var xmlEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

func xmlText(s string) string { return xmlEscapes.Replace(table.Printable(s)) }

func xmlAttribute(s string) string { return `"` + strings.ReplaceAll(xmlText(s), `"`, "&quot;") + `"` }

func (w *verticalWriter) endDoc() (err error) {
	if w.inDoc {
		_, err = w.out.WriteString("</doc>\n")
	}
	return err
}

func (w *verticalWriter) write(r *workbench.Record) (err error) {
	if id, ok := w.begins(r); ok {
		err, w.inDoc = w.endDoc(), true
		fmt.Fprintf(w.out, "<doc id=%s>\n", xmlAttribute(id))
	}
	for _, s := range r.Sentences {
		fmt.Fprintln(w.out, "<s>")
		labels := s.Labels
		for i, t := range s.Tokens {
			sense, after := "\t_\t_", ""
			var holding, scores string
			if len(labels) > 0 && labels[0].From <= i {
				l := labels[0]
				t = labelled(t, l)
				sense = "\t" + xmlText(l.Choices[0].ID) + "\t" + probability(l.Choices[0])
				holding, scores = facetCells(l.Facets)
				if i == l.From && l.To > i+1 {
					fmt.Fprintf(w.out, "<mw lemma=%s pos=%s>\n", xmlAttribute(l.Lemma), xmlAttribute(l.POS))
				}
				if i == l.To-1 && l.From < i {
					after = "</mw>\n"
				}
				if i == l.To-1 {
					labels = labels[1:]
				}
			}
			if !w.senses {
				sense = ""
			} else if w.facets {
				sense += "\t" + xmlText(cmp.Or(holding, "_")) + "\t" + xmlText(cmp.Or(scores, "_"))
			}
			fmt.Fprintf(w.out, "%s\t%s\t%s%s\n%s", xmlText(t.Of(s.Text)), xmlText(t.Lemma), xmlText(t.POS), sense, after)
		}
		_, err = fmt.Fprintln(w.out, "</s>")
	}
	return err
}
