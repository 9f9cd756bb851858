package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"yuyi/internal/figure"
	"yuyi/internal/ops"
	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

func frequencyCommands() []face {
	return []face{
		plotted[workbench.CorpusFreqRequest, workbench.Frequencies]{
			command[workbench.CorpusFreqRequest, workbench.Frequencies]{
				op: workbench.CorpusFreq, render: renderFrequencies,
				example: `  yuyi corpus freq wiki --attribute lemma+pos --no-punct --dispersion
  yuyi corpus freq wiki --ngram 2 --pos 'ADJ NOUN' --limit 0 --output pairs.tsv
  yuyi corpus freq ptt 口罩 疫苗 --by date:month --plot trend.svg
  yuyi corpus freq news,blogs bank --attribute lemma+sense`,
			}, figure.English.Frequencies,
		},
		plotted[workbench.CorpusKeywordsRequest, workbench.Keywords]{
			command[workbench.CorpusKeywordsRequest, workbench.Keywords]{
				op: workbench.CorpusKeywords, render: renderKeywords,
				example: `  yuyi corpus keywords blogs --against news --attribute lemma
  yuyi corpus keywords ptt --where board=Stock --ngram 2 --plot stock.svg
  yuyi corpus keywords ptt --where date=2021 --against-where date=2019 --negative`,
			}, figure.English.Keywords,
		},
	}
}

func renderFrequencies(out *output, f workbench.Frequencies) error {
	note := describeCounted(f.Counted)
	if f.By != nil {
		note += "; low and high: 95% Wilson interval"
	}
	return renderCounts(out, f, f.Rows, note+"; "+describeCounting(f.Counting))
}

func renderKeywords(out *output, k workbench.Keywords) error {
	return renderCounts(out, k, k.Rows, fmt.Sprintf("%s against %s; by %s (simple maths adds %g; log ratio takes 0 as 0.5); %s",
		describeCounted(k.Focus), describeCounted(k.Reference), k.Measure, k.Smoothing, describeCounting(k.Counting)))
}

// renderCounts writes a result's rows, in a table above a note.
func renderCounts(out *output, result any, rows table.Rows, note string) error {
	if out.format == table.JSON {
		return ops.WriteJSON(out, result)
	}
	err := rows.Write(out, out.format, out.style)
	if err == nil && out.format == table.Aligned {
		_, err = io.WriteString(out, "\n"+strings.Join(table.Wrap(table.Printable(note), cmp.Or(out.style.Width, len(note))), "\n")+"\n")
	}
	return err
}

func describeCounted(c workbench.Counted) string {
	return fmt.Sprintf("%d tokens of %s", c.Tokens, figure.English.NameCounted(c, true))
}

func describeCounting(c workbench.Counting) string {
	parts := c.Filters
	if c.FoldCase {
		parts = append(parts, "in lower case")
	}
	if c.Within != "s" || c.Ngram > 1 {
		parts = append(parts, "n-grams within "+c.Within)
	}
	for _, tagger := range c.Taggers {
		parts = append(parts, "senses of "+tagger.Wordnet+" by "+tagger.Model)
	}
	return strings.Join(append(parts, "yuyi "+c.Version), "; ")
}
