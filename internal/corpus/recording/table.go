package recording

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/fault"
	"yuyi/internal/table/sheet"
	"yuyi/internal/text"
)

// Table gathers the rows of a table whose lines have times.
type Table struct {
	src     text.Source
	options Options
	header  []string
	// The numbers of the columns, or -1.
	text, start, end, speaker, tier, media int
	units                                  [2]string // of the start and the end, if they are known

	recordings []*transcript
	byMedia    map[string]*transcript
	rows       int
	// Of the rows whose numbers have no known unit.
	unsure, firstUnsure int
	fractions           bool
	length              float64
}

// NewTable returns nil unless the header has columns for a start and an end,
// and the first row has times in them. textColumn is the number of the column
// of text. Every row, the first too, then goes to Add.
func NewTable(src text.Source, header, first []string, textColumn int, o Options) *Table {
	t := &Table{src: src, options: o, header: header, text: textColumn, byMedia: map[string]*transcript{}}
	t.start, t.units[0] = timeColumn(header, "start", "from", "begin", "onset", "tmin", "xmin", "開始", "起始", "开始")
	t.end, t.units[1] = timeColumn(header, "end", "to", "stop", "offset", "tmax", "xmax", "結束", "结束")
	if t.start < 0 || t.end < 0 || o.TimeUnit == "none" || !meantAsTime(cell(first, t.start)) && !meantAsTime(cell(first, t.end)) {
		return nil
	}
	column := func(names ...string) int {
		return slices.IndexFunc(header, func(h string) bool { return slices.Contains(names, strings.Join(nameWords(h), "")) })
	}
	t.speaker = column("speaker", "speakerid", "speakername", "participant", "who", "說話者", "說話人", "講者", "發言人", "说话人")
	t.tier, t.media = column("tier", "tiername"), column("media", "mediafile", "audio", "video", "file", "filename", "recording")
	t.units = [2]string{cmp.Or(o.TimeUnit, t.units[0], t.units[1]), cmp.Or(o.TimeUnit, t.units[1], t.units[0])}
	return t
}

// timeColumn finds a heading such as "start", "startTime", "start_ms" or ELAN's "Begin Time - ss.msec".
func timeColumn(header []string, names ...string) (column int, unit string) {
	units := map[string]string{
		"": "", "hhmmss": "", "hhmmssms": "",
		"s": "s", "sec": "s", "secs": "s", "seconds": "s", "ssmsec": "s", "秒": "s",
		"ms": "ms", "msec": "ms", "millis": "ms", "milliseconds": "ms", "毫秒": "ms",
	}
	for column, heading := range header {
		heading = strings.NewReplacer("timestamp", "", "time", "", "時間", "", "时间", "").Replace(strings.Join(nameWords(heading), ""))
		for _, name := range names {
			if rest, ok := strings.CutPrefix(heading, name); ok {
				if unit, ok := units[rest]; ok {
					return column, unit
				}
			}
		}
	}
	return -1, ""
}

// meantAsTime tells times, even faulty ones, from dates and from the addresses of letters.
func meantAsTime(s string) bool {
	s = strings.TrimRight(s, " APMapms")
	return s != "" && strings.Trim(s, "0123456789:;.,") == "" && strings.Count(s, ".") < 2
}

func cell(cells []string, column int) string {
	if column < 0 || column >= len(cells) {
		return ""
	}
	return strings.TrimSpace(cells[column])
}

// Add takes a row. An error is about this row alone, and names its line.
func (t *Table) Add(row sheet.Row) error {
	line, cells := row.Line, row.Cells
	from, to := strings.TrimSpace(row.Number(t.start)), strings.TrimSpace(row.Number(t.end))
	start, startSure, hasStart := readTime(from, t.units[0])
	end, endSure, hasEnd := readTime(to, t.units[1])
	switch {
	case !hasStart || !hasEnd || start != 0 && startSure != endSure:
		return t.src.Errorf(line, "%q to %q is not a start and an end; write both as 0:01:02.5, or both as 62.5", from, to)
	case end < start:
		return t.src.Errorf(line, "the row ends at %s, before its start at %s; correct the times", to, from)
	case !endSure && end > 0:
		t.unsure, t.firstUnsure, t.length = t.unsure+1, cmp.Or(t.firstUnsure, line), t.length+end-start
		t.fractions = t.fractions || start != math.Trunc(start) || end != math.Trunc(end)
	}
	in := interval{Start: start, End: end, value: cell(cells, t.text), speaker: cell(cells, t.speaker), order: t.rows}
	for i, name := range t.header {
		if value := cell(cells, i); value != "" && name != "" && !slices.Contains([]int{t.text, t.start, t.end, t.speaker, t.tier, t.media}, i) {
			in.fields = append(in.fields, corpus.Field{Name: name, Value: value})
		}
	}
	media := cell(cells, t.media)
	r := t.byMedia[media]
	if r == nil {
		r = &transcript{media: []string{media}, spoken: t.tier < 0}
		t.byMedia[media], t.recordings = r, append(t.recordings, r)
	}
	tier := r.tier(cmp.Or(cell(cells, t.tier), "text"))
	tier.intervals = append(tier.intervals, in)
	t.rows++
	return nil
}

// readTime reads a clock time or a number, as seconds. It is not sure of a number that has no unit.
func readTime(s, unit string) (seconds float64, sure, ok bool) {
	if seconds, ok := clock(s); ok {
		return seconds, true, true
	}
	if _, fraction, _ := strings.Cut(s, ","); len(fraction) != 3 || unit == "s" { // else it may mark thousands
		s = strings.Replace(s, ",", ".", 1)
	}
	seconds, err := strconv.ParseFloat(s, 64)
	if unit == "ms" {
		seconds /= 1000
	}
	return seconds, unit != "", err == nil && seconds >= 0 && seconds < math.MaxInt64
}

// Documents yields a document, without an id, for each media file of the table. An error ends the sequence.
func (t *Table) Documents(ctx context.Context) iter.Seq2[*corpus.Document, error] {
	return func(yield func(*corpus.Document, error) bool) {
		const longestTurn = 60 // seconds, on average; in milliseconds no word is as short
		if t.unsure > 0 && (!t.fractions || t.length > longestTurn*float64(t.unsure)) {
			yield(nil, fault.Invalidf("%s:%d: the numbers under %q and %q may be seconds or milliseconds; add --time-unit s or --time-unit ms, or --time-unit none if they are no times",
				t.src.Name, t.firstUnsure, t.header[t.start], t.header[t.end]))
			return
		}
		if t.unsure > 0 {
			t.options.notice(ctx, t.src, "the times are read as seconds; --time-unit names another unit")
		}
		if t.options.TimeUnit == "" && max(t.speaker, t.tier, t.media) < 0 { // a diary of events has a start and an end too
			t.options.notice(ctx, t.src, "the rows have a start and an end, so they are one recording; --time-unit none makes each a document")
		}
		for _, r := range t.recordings {
			if d, err := r.document(ctx, t.src, t.options); !yield(d, err) || err != nil {
				return
			}
		}
	}
}
