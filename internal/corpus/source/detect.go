package source

import (
	"iter"
	"strings"

	"yuyi/internal/corpus/recording"
	"yuyi/internal/corpus/sinica"
	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/table/sheet"
)

// detect tells the format by the file's extension, or else by how it begins. It
// is "" for markup that is not known.
func (r *reader) detect() string {
	if format := recording.Detect(r.src.Ext(), r.head); format != "" {
		return format
	}
	switch r.src.Ext() {
	case ".vrt", ".vert":
		return "vertical"
	case ".conllu":
		return "conllu"
	case ".jsonl", ".ndjson", ".json":
		return "jsonl"
	case ".tar":
		return "semcor"
	case ".csv", ".xlsx", ".xls":
		return "table"
	}
	start, lines := strings.TrimSpace(r.head), r.survey()
	first, _, _ := strings.Cut(start, "\n")
	switch {
	case sheet.IsWorkbook(r.head):
		return "table"
	case begins(start, `{"`) || begins(start, `[{"`):
		return "jsonl"
	case strings.HasPrefix(start, "<") && (strings.Contains(start, "<contextfile") || isUnified(start)):
		return "semcor"
	case 2*lines.conllu > lines.other && lines.conllu > 0:
		return "conllu"
	case len(r.Columns) > 0:
		return "vertical"
	case r.src.Ext() == ".tsv":
		return "table"
	case 2*lines.tagged > lines.other || lines.tagged > 0 && strings.Contains(start, "<sentence>"):
		return "sinica"
	case lines.tags > 0 && strings.HasPrefix(start, "<") && 2*lines.tabbed > lines.other:
		return "vertical"
	case strings.HasPrefix(first, "<doc ") && strings.Contains(first, " title="):
		return "wikiextractor"
	case lines.tags > 0 && strings.HasPrefix(start, "<") && lines.other > 0 && lines.single == lines.other && r.src.Ext() != ".xml":
		return "vertical"
	case r.TextColumn != "" && r.src.Ext() != ".md" && strings.Contains(strings.ToLower(first), strings.ToLower(r.TextColumn)) && strings.ContainsAny(first, "\t,;|"):
		return "table"
	case r.src.Ext() == ".txt" && r.textAmong(sheet.TabbedHeader(r.head)) >= 0:
		r.noticef(1, "the file has tabs and a header, so it is read as a table; --input text reads it as plain text")
		return "table"
	case r.src.Ext() == ".xml":
		return ""
	}
	if 2*lines.tabbed > lines.other || lines.tags > 0 {
		r.noticef(1, "the file is read as plain text, with its markup or columns; if it is a table or a vertical file, say so with --input")
	}
	return "text"
}

// begins ignores white space between the marks.
func begins(s, marks string) bool {
	for _, mark := range marks {
		var ok bool
		if s, ok = strings.CutPrefix(strings.TrimLeft(s, " \t\n"), string(mark)); !ok {
			return false
		}
	}
	return true
}

// headLines yields the lines at the start of the file that are whole and not blank.
func (r *reader) headLines() iter.Seq[string] {
	return func(yield func(string) bool) {
		head := r.head
		if end := strings.LastIndexByte(head, '\n'); len(head) == headSize && end > 0 {
			head = head[:end]
		}
		for line := range strings.SplitSeq(head, "\n") {
			if line = strings.Trim(line, " "); line != "" && !yield(line) {
				return
			}
		}
	}
}

// kinds counts lines. Those that are neither tags nor comments are other, and may be more besides.
type kinds struct{ tags, other, conllu, tagged, tabbed, single int }

func (r *reader) survey() (k kinds) {
	for line := range r.headLines() {
		if _, ok := parseTag(line); ok {
			k.tags++
			continue
		}
		if strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "%%") || strings.HasPrefix(line, "<?") || strings.HasPrefix(line, "<!") || isRule(line) {
			continue
		}
		if k.other++; k.other > 200 {
			break
		}
		first, _, tabbed := strings.Cut(line, "\t")
		switch {
		case strings.Count(line, "\t") == 9 && first != "" && strings.Trim(first, "0123456789-.") == "" && r.src.Ext() != ".tsv" && r.TextColumn == "" && !strings.HasPrefix(r.head, "<"):
			k.conllu++
		case sinica.HasTags(unwrapped(line)):
			k.tagged++
		case tabbed && first != "":
			k.tabbed++
		case len(line) < 40 && !strings.Contains(line, " "):
			k.single++
		}
	}
	return k
}

// checkOptions says what will not be done, since one command may read files of several formats.
func (r *reader) checkOptions(format string) error {
	rows := format == "jsonl" || format == "table"
	switch {
	case format == "":
		return fault.Invalidf("%s is XML of a kind that yuyi does not read; convert it to JSONL or a vertical file, or give --input text to keep its markup as text", r.src.Name)
	case r.Clean != "" && !rows && format != "text":
		progress.Noticef(r.ctx, "--clean does nothing to files in the format %s", format)
	case r.TextColumn != "" && !rows:
		progress.Noticef(r.ctx, "--text-column does nothing to files in the format %s; --input table reads a file as a table", format)
	case len(r.Columns) > 0 && format != "vertical":
		progress.Noticef(r.ctx, "--columns does nothing to files in the format %s; --input vertical reads a file as vertical", format)
	}
	return nil
}
