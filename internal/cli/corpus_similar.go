package cli

import (
	"fmt"
	"maps"
	"slices"

	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

var corpusSimilarCommand = command[workbench.CorpusSimilarRequest, workbench.SimilarPassages]{
	op: workbench.CorpusSimilar, render: renderSimilar,
	example: `  yuyi corpus similar wiki "Why do leaves change colour?"
  yuyi corpus similar ptt 房價太高買不起 --method bm25 --where date=2020
  yuyi corpus similar wiki --prepare`,
}

// similarColumn is a column of passages. A cell that has no value is nil.
type similarColumn struct {
	name  string
	brief bool // a terminal has room for it
	cell  func(*workbench.SimilarPassage) any
}

func similarColumns(result workbench.SimilarPassages) []similarColumn {
	type passage = *workbench.SimilarPassage
	number := func(n *float64) any {
		if n == nil {
			return nil
		}
		return *n
	}
	columns := []similarColumn{
		{"rank", true, func(p passage) any { return p.Rank }},
		{"method", false, func(p passage) any { return string(p.Method) }},
		{"reach", false, func(p passage) any { return string(p.Reach) }},
		{"score", false, func(p passage) any { return p.Score }},
		{"bm25", true, func(p passage) any { return number(p.BM25) }},
		{"cosine", true, func(p passage) any { return number(p.Cosine) }},
		{"doc", true, func(p passage) any { return p.Doc }},
		{"start", true, func(p passage) any { return p.Start }},
		{"end", false, func(p passage) any { return p.End }},
		{"char_start", false, func(p passage) any { return p.CharStart }},
		{"char_end", false, func(p passage) any { return p.CharEnd }},
		{"speaker", true, func(p passage) any { return p.Speaker }},
		{"media", false, func(p passage) any { return p.Media }},
		{"clip_start", true, func(p passage) any { return number(p.ClipStart) }},
		{"clip_end", true, func(p passage) any { return number(p.ClipEnd) }},
		{"text", true, func(p passage) any { return p.Text }},
	}
	fields := map[string]string{}
	for _, p := range result.Passages {
		maps.Copy(fields, p.Meta)
	}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		columns = append(columns, similarColumn{"doc." + name, false, func(p passage) any { return p.Meta[name] }})
	}
	return columns
}

func renderSimilar(out *output, result workbench.SimilarPassages) error {
	if out.format == table.JSON {
		return out.json(result)
	}
	if out.format == table.JSONL {
		for _, p := range result.Passages {
			if err := out.json(p); err != nil {
				return err
			}
		}
		return nil
	}
	columns := similarColumns(result)
	if out.format == table.Aligned {
		made := string(result.Method)
		if result.Reach != "" {
			made += " (" + string(result.Reach) + ")"
		}
		if result.Query == "" {
			made = "indexed"
		}
		if result.Model != "" {
			made += fmt.Sprintf(", %s, %s", result.Model, result.Precision)
		}
		_, err := fmt.Fprintf(out, "%d <%s> of %s: %s\n", result.Total, result.Unit, result.Corpus, made)
		if err != nil || len(result.Passages) == 0 {
			return err
		}
		columns = slices.DeleteFunc(columns, func(c similarColumn) bool {
			return !c.brief || !slices.ContainsFunc(result.Passages, func(p workbench.SimilarPassage) bool { return c.cell(&p) != nil && c.cell(&p) != "" })
		})
	}
	names, cells := make([]string, len(columns)), make([]any, len(columns))
	for i, c := range columns {
		names[i] = c.name
	}
	w, err := table.NewWriter(out, out.format, out.style, names...)
	if err != nil {
		return err
	}
	for _, p := range result.Passages {
		for i, c := range columns {
			cells[i] = c.cell(&p)
		}
		if err := w.Row(cells...); err != nil {
			return err
		}
	}
	return w.Close()
}
