package cli

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"yuyi/internal/corpus/concordance"
	"yuyi/internal/ops"
	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

func renderLines(out *output, r *workbench.SearchResult) (err error) {
	switch out.format {
	case table.JSON:
		return r.WriteJSON(out)
	case table.JSONL:
		err = ops.WriteRecords(table.NewRecords(out, out.format), r.Lines.JSON("\n"))
	default:
		err = renderLineTable(out, r.Lines)
	}
	if err != nil {
		return err
	}
	if r.Sample > 0 {
		return footer(out, "lines", r.Offset, r.Lines.Shown, min(r.Sample, r.Total), hitsCounted(r), r.Source())
	}
	return footer(out, "hits", r.Offset, r.Lines.Shown, r.Total, fmt.Sprintf("%.2f per million", r.PerMillion), r.Source())
}

// lineColumn is a column of a concordance.
type lineColumn struct {
	name string
	cell func(*concordance.Line) any
}

func renderLineTable(out *output, c *workbench.Concordance) (err error) {
	columns := exportedColumns(c)
	if c.Brief = out.format == table.Aligned; c.Brief {
		columns = readingColumns(c)
	}
	names, cells := make([]string, len(columns)), make([]any, len(columns))
	for i, column := range columns {
		names[i] = column.name
	}
	var t table.Writer = table.NewKWIC(out, out.style, names...)
	if !c.Brief {
		if t, err = table.NewWriter(out, out.format, out.style, names...); err != nil {
			return err
		}
	}
	for lines, err := range c.Lines() {
		for i := 0; err == nil && i < len(lines); i++ {
			for j, column := range columns {
				cells[j] = column.cell(&lines[i])
			}
			err = t.Row(cells...)
		}
		if err != nil {
			return cmp.Or(err, t.Flush()) // whole rows, before the error
		}
	}
	return t.Close()
}

func exportedColumns(c *workbench.Concordance) []lineColumn {
	columns := []lineColumn{
		{"start", func(l *concordance.Line) any { return l.Start }},
		{"end", func(l *concordance.Line) any { return l.End }},
		{"doc", func(l *concordance.Line) any { return l.Doc }},
		{"left", func(l *concordance.Line) any { return strings.TrimSpace(l.Left) }},
		{"hit", func(l *concordance.Line) any { return l.Text }},
		{"right", func(l *concordance.Line) any { return strings.TrimSpace(l.Right) }},
	}
	for i := range c.Keys {
		columns = append(columns, keyColumn(c, i))
	}
	columns = append(columns, captureAndOffsetColumns(c)...)
	if c.Offsets {
		columns = append(columns, lineColumn{"last_doc", func(l *concordance.Line) any { return l.LastDoc }})
	}
	if !c.Recorded {
		return columns
	}
	timed := func(l *concordance.Line, seconds float64) any {
		if l.Timed {
			return seconds
		}
		return nil
	}
	return append(columns,
		lineColumn{"media", func(l *concordance.Line) any { return l.Media }},
		lineColumn{"speaker", func(l *concordance.Line) any { return l.Speaker }},
		lineColumn{"clip_start", func(l *concordance.Line) any { return timed(l, l.Clip.Start) }},
		lineColumn{"clip_end", func(l *concordance.Line) any { return timed(l, l.Clip.End) }})
}

func keyColumn(c *workbench.Concordance, i int) lineColumn {
	return lineColumn{c.Names[i], func(l *concordance.Line) any {
		return strings.TrimSpace(strings.Join(padded(l.Values[i], c.Keys[i]), " "))
	}}
}

// padded puts _ for a token's empty value, so that each token keeps its place.
func padded(values []string, k concordance.Key) []string {
	for i := 0; i < len(values) && !k.IsMetadata(); i++ {
		values[i] = cmp.Or(values[i], "_")
	}
	return values
}

func captureAndOffsetColumns(c *workbench.Concordance) (columns []lineColumn) {
	for i, label := range c.Labels {
		columns = append(columns, lineColumn{label + ":", func(l *concordance.Line) any { return l.Captures[i].Text }})
	}
	if c.Offsets {
		columns = append(columns,
			lineColumn{"char_start", func(l *concordance.Line) any { return l.CharStart }},
			lineColumn{"char_end", func(l *concordance.Line) any { return l.CharEnd }})
	}
	return columns
}

// readingColumns have the attributes of a hit or a context in its place, as word/pos.
func readingColumns(c *workbench.Concordance) []lineColumn {
	var columns []lineColumn
	if c.Offsets {
		columns = append(columns, lineColumn{"doc", func(l *concordance.Line) any { return l.Doc }})
	} else if !c.Recorded {
		columns = append(columns, lineColumn{"start", func(l *concordance.Line) any { return l.Start }})
	}
	if c.Recorded {
		columns = append(columns,
			lineColumn{"media", func(l *concordance.Line) any { return path.Base(strings.ReplaceAll(cmp.Or(l.Media, l.Doc), `\`, "/")) }},
			lineColumn{"seconds", clipCell},
			lineColumn{"speaker", func(l *concordance.Line) any { return l.Speaker }})
	}
	inline := map[string][]int{}
	for i, k := range c.Keys {
		if k.IsInline() {
			inline[k.Place.Side] = append(inline[k.Place.Side], i)
		} else {
			columns = append(columns, keyColumn(c, i))
		}
	}
	part := func(side string, text func(*concordance.Line) string) lineColumn {
		return lineColumn{side, func(l *concordance.Line) any {
			if len(inline[side]) == 0 {
				return text(l)
			}
			tokens := slices.Clone(l.Values[inline[side][0]])
			for i := range tokens {
				for _, key := range inline[side][1:] {
					tokens[i] += "/" + l.Values[key][i]
				}
				tokens[i] = tokens[i][:max(len(strings.TrimRight(tokens[i], "/")), len(l.Values[inline[side][0]][i]))]
			}
			return strings.Join(tokens, " ")
		}}
	}
	return append(append(columns, captureAndOffsetColumns(c)...),
		part(concordance.Left, func(l *concordance.Line) string { return l.Left }),
		part(concordance.Hit, func(l *concordance.Line) string { return l.Text }),
		part(concordance.Right, func(l *concordance.Line) string { return l.Right }))
}

func clipCell(l *concordance.Line) any {
	if !l.Timed {
		return nil
	}
	return fmt.Sprintf("%.1f-%.1f", l.Clip.Start, l.Clip.End)
}
