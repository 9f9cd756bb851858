package workbench

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strconv"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/concordance"
	"yuyi/internal/fault"
	"yuyi/internal/table"
)

// Concordance is lines that are made as they are read.
type Concordance struct {
	concordance.Layout
	Names    []string // of the keys, unlike those of a line's own fields
	Labels   []string
	Recorded bool // lines may have a speaker, a media file and a clip
	Shown    int  // lines so far

	ctx       context.Context
	search    *searching
	selection concordance.Selection
	result    *SearchResult
}

func (s *searching) concordance(ctx context.Context, r SearchRequest, result *SearchResult) (c *Concordance, err error) {
	c = &Concordance{
		Labels: s.view.Search.Labels(), Recorded: s.view.Recorded(), ctx: ctx, search: s, result: result,
		selection: concordance.Selection{Sample: r.Sample, Seed: r.Seed, Offset: r.skipped(), Limit: r.Limit},
	}
	if c.selection.Sort, err = s.view.Keys("--sort", r.Sort); err != nil {
		return nil, err
	}
	if c.Keys, err = s.view.Shown(r.Show); err != nil {
		return nil, err
	}
	if err := s.tag(ctx, c.selection.Sort, concordance.Selection{Sample: r.Sample, Seed: r.Seed}); err != nil {
		return nil, err
	}
	if err := s.tag(ctx, c.Keys, c.selection); err != nil {
		return nil, err
	}
	own := []string{"start", "end", "doc", "left", "hit", "right", "captures", "char_start", "char_end", "last_doc", "media", "speaker", "clip_start", "clip_end"}
	if c.Offsets = r.Offsets; !c.Recorded {
		own = own[:slices.Index(own, "media")]
	}
	c.Keys = slices.DeleteFunc(c.Keys, func(k concordance.Key) bool { // a recording's lines have them anyway
		return c.Recorded && (k.Label == corpus.Media || k.Label == corpus.Speaker && k.Structure == corpus.Utterance)
	})
	for _, k := range c.Keys {
		name := k.Label
		if slices.Contains(own, name) {
			name = "show." + name
		}
		c.Names = append(c.Names, name)
	}
	return c, nil
}

// lineShare is some lines in one form.
type lineShare[T any] struct {
	items []T
	lines int
}

// renderHits yields the lines in shares, and then completes the result.
func renderHits[T any](c *Concordance, add func([]T, *concordance.Line) []T) iter.Seq2[[]T, error] {
	return func(yield func([]T, error) bool) {
		ctx, cancel := c.search.options.limit(c.ctx)
		defer cancel()
		view := c.search.view
		for s, err := range concordance.Render(ctx, view, view.Select(ctx, c.selection, &c.result.Total), c.Layout,
			func(s lineShare[T], l *concordance.Line) lineShare[T] {
				return lineShare[T]{add(s.items, l), s.lines + 1}
			}) {
			if err != nil && c.Shown > 0 {
				err = fault.Errorf(fault.KindOf(err), "the result is cut off: %w", err)
			}
			if c.Shown += s.lines; !yield(s.items, err) || err != nil {
				return
			}
		}
		c.search.finish(ctx, c.result)
	}
}

// Lines yields the lines, some at a time.
func (c *Concordance) Lines() iter.Seq2[[]concordance.Line, error] {
	return renderHits(c, func(lines []concordance.Line, l *concordance.Line) []concordance.Line { return append(lines, *l) })
}

// JSON yields the lines as objects, some at a time with a separator between them.
func (c *Concordance) JSON(separator string) iter.Seq2[[]byte, error] {
	return renderHits(c, func(b []byte, l *concordance.Line) []byte {
		if len(b) > 0 {
			b = append(b, separator...)
		} else if c.selection.Limit == 0 {
			b = make([]byte, 0, 320<<10) // a usual share, so that it is not copied as it grows
		}
		return c.appendJSON(b, l)
	})
}

// appendJSON is written by hand because reflection would take longer than the search.
func (c *Concordance) appendJSON(b []byte, l *concordance.Line) []byte {
	b = table.AppendMember(appendSpan(b, l.Start, l.End), `,"doc":`, l.Doc)
	b = table.AppendMember(table.AppendMember(table.AppendMember(b, `,"left":`, l.Left), `,"hit":`, l.Text), `,"right":`, l.Right)
	for i, k := range c.Keys {
		b = appendValues(append(table.AppendMember(b, ",", c.Names[i]), ':'), k, l.Values[i])
	}
	if len(l.Captures) > 0 {
		before := `,"captures":{`
		for _, capture := range l.Captures {
			b, before = appendSpan(append(table.AppendMember(b, before, capture.Label), ':'), capture.Start, capture.End), ","
			b = append(table.AppendMember(b, `,"text":`, capture.Text), '}')
		}
		b = append(b, '}')
	}
	if c.Offsets {
		b = table.AppendMember(fmt.Appendf(b, `,"char_start":%d,"char_end":%d`, l.CharStart, l.CharEnd), `,"last_doc":`, l.LastDoc)
	}
	if c.Recorded {
		b = table.AppendMember(table.AppendMember(b, `,"media":`, l.Media), `,"speaker":`, l.Speaker)
	}
	if l.Timed {
		b = strconv.AppendFloat(append(b, `,"clip_start":`...), l.Clip.Start, 'f', -1, 64)
		b = strconv.AppendFloat(append(b, `,"clip_end":`...), l.Clip.End, 'f', -1, 64)
	}
	return append(b, '}')
}

// appendSpan opens an object.
func appendSpan(b []byte, start, end int) []byte {
	b = strconv.AppendInt(append(b, `{"start":`...), int64(start), 10)
	return strconv.AppendInt(append(b, `,"end":`...), int64(end), 10)
}

// appendValues writes metadata as a string, and the tokens' attribute as a list.
func appendValues(b []byte, k concordance.Key, values []string) []byte {
	if k.IsMetadata() {
		return table.AppendString(b, append(values, "")[0])
	}
	b = append(b, '[')
	for _, value := range values {
		if k.Name != corpus.P {
			b = table.AppendString(b, value)
		} else if p, err := strconv.ParseFloat(value, 64); err == nil && p >= 0 && p <= 1 {
			b = strconv.AppendFloat(b, p, 'f', -1, 64)
		} else if value == "" {
			b = append(b, "null"...)
		} else { // another attribute of that name
			b = table.AppendString(b, value)
		}
		b = append(b, ',')
	}
	return table.CloseList(b)
}
