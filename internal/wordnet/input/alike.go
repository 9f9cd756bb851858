package input

import (
	"context"
	"strings"

	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// NoticeAlike tells of the first names in a Table's columns that may be two spellings of one.
// They stay apart, as Turkey and turkey should.
func NoticeAlike(ctx context.Context, source text.Source, rows []Row, columns ...int) {
	spellings := map[string]string{}
	for _, row := range rows {
		for _, column := range columns {
			name := row.Cells[column]
			key := strings.TrimSuffix(wordnet.Key(name), ".")
			if other, seen := spellings[key]; !seen {
				spellings[key] = name
			} else if other != name {
				progress.Noticef(ctx, "%s:%d: %q and %q are spelt differently, so they are two things; if they are one, spell them alike", source.Name, row.Line, name, other)
				return
			}
		}
	}
}
