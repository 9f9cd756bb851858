package source

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"yuyi/internal/corpus"
	"yuyi/internal/progress"
)

// usable makes a name one that a query can hold: "Post date (UTC)" is Post_date_UTC.
func usable(name string) string {
	if name != "" && !unicode.IsDigit(rune(name[0])) && !strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII || isBreak(r) }) {
		return name
	}
	name = strings.Join(strings.FieldsFunc(width.Fold.String(name), isBreak), "_")
	if name != "" && unicode.IsDigit(rune(name[0])) {
		return "_" + name
	}
	return name
}

func isBreak(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// sameName is how a user's name for a column is matched with the file's.
func sameName(a, b string) bool {
	return a == b || strings.EqualFold(usable(a), usable(b)) && usable(a) != ""
}

// field is what a name in the file stands for.
type field struct {
	name  string
	dates dates
}

// dates says whether a field holds them.
type dates int

const (
	never dates = iota
	perhaps
	always
)

func (r *reader) field(given string) field {
	f, ok := r.fields[given]
	if ok {
		return f
	}
	f.name = cmp.Or(usable(given), "_")
	lower := strings.ToLower(f.name)
	if lower == corpus.ID || lower == "date" {
		f.name = lower
	}
	switch {
	case slices.ContainsFunc(r.DateColumn, func(name string) bool { return sameName(name, given) }),
		len(r.DateColumn) == 0 && (lower == "date" || lower == "日期"):
		f.dates = always
	case !slices.Equal(r.DateColumn, []string{"none"}) && suggestsDates(f.name):
		f.dates = perhaps
	}
	r.fields[given] = f
	return f
}

// noticeAbsentDates tells of a --date-column that named nothing in a file with metadata.
func (r *reader) noticeAbsentDates() {
	given := slices.Collect(maps.Keys(r.fields))
	for _, name := range r.DateColumn {
		key := "--date-column " + name
		if name != "none" && len(given) > 0 && !r.report.told[key] && !slices.ContainsFunc(given, func(g string) bool { return sameName(g, name) }) {
			r.report.told[key] = true
			progress.Noticef(r.ctx, "%s does nothing to %s, which has no field of that name", key, r.src.Name)
		}
	}
}

func suggestsDates(name string) bool {
	lower := strings.ToLower(name)
	return strings.HasSuffix(name, "At") || strings.HasSuffix(name, "Date") || strings.HasSuffix(name, "Time") ||
		slices.ContainsFunc([]string{"日期", "時間", "时间"}, func(s string) bool { return strings.Contains(name, s) }) ||
		slices.ContainsFunc(strings.Split(lower, "_"), func(s string) bool {
			return slices.Contains([]string{"date", "time", "datetime", "timestamp", "day", "at", "created", "published", "pubdate", "posted", "updated", "modified"}, s)
		})
}

// named gives fields names that are usable and distinct, in place.
func (r *reader) named(fields []corpus.Field) []corpus.Field {
	for i := range fields {
		base := r.field(fields[i].Name).name
		name := base
		for n := 2; slices.ContainsFunc(fields[:i], func(f corpus.Field) bool { return f.Name == name }); n++ {
			name = base + "_" + strconv.Itoa(n)
		}
		fields[i].Name = name
	}
	return fields
}

// maxFields bounds a corpus's metadata, each name of which is a column.
const maxFields = 1000

// metadata is named for a document, whose dates it also rewrites. A date that
// cannot be read is an error, and stays as it is. The result is not nil.
func (r *reader) metadata(line int, fields []corpus.Field) (_ []corpus.Field, err error) {
	if max(len(fields), len(r.fields)) > maxFields {
		return fields[:0], r.src.Errorf(line, "the file has over %d names of metadata; keep those that you will search by", maxFields)
	}
	for i, f := range fields {
		_, known := r.fields[f.Name]
		kind := r.field(f.Name).dates
		if kind == never && known || isMissing(f.Value) && kind != always {
			continue
		}
		date, problem := parseDate(f.Value, r.DateOrder, kind == always)
		switch {
		case isMissing(f.Value):
			fields[i].Value = ""
		case kind == never:
			if problem == nil && len(date) >= len("2006-01-02") && date != f.Value && len(r.DateColumn) == 0 && strings.Trim(f.Value, "0123456789") != "" {
				r.noticef(line, "%s is kept as written; if it holds dates, give --date-column %[3]s", f.Name)
			}
		case problem == nil:
			fields[i].Value = date
		case kind == always || errors.Is(problem, errAmbiguous) && len(r.DateColumn) == 0:
			err = cmp.Or(err, r.src.Errorf(line, "%s is %.40q, %w", f.Name, f.Value, problem))
		}
	}
	if fields == nil {
		return []corpus.Field{}, nil
	}
	return r.named(fields), err
}

// tolerantMetadata is for a document that has tokens, which must keep their positions whatever its date.
func (r *reader) tolerantMetadata(line int, fields []corpus.Field) []corpus.Field {
	meta, err := r.metadata(line, fields)
	if err != nil && !r.told["date"] {
		r.told["date"] = true
		progress.Noticef(r.ctx, "%v; meanwhile it and any such value are kept as written", err)
	}
	return meta
}

func isMissing(value string) bool {
	return slices.Contains([]string{"", "-", "na", "n/a", "#n/a", "nan", "nat", "null", "none"}, strings.ToLower(strings.TrimSpace(value)))
}
