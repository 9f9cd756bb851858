package recording

import (
	"context"
	"iter"

	"yuyi/internal/corpus"
	"yuyi/internal/text"
)

// Table gathers the rows of a table whose lines have times.
type Table struct{}

// NewTable returns nil unless the header has columns for a start and an end,
// and the first row has times in them. textColumn is the number of the column
// of text. Every row, the first too, then goes to Add.
func NewTable(src text.Source, header, first []string, textColumn int, o Options) *Table { return nil }

// Add takes a row. An error is about this row alone, and names its line.
func (t *Table) Add(line int, cells []string) error { return nil }

// Documents yields a document, without an id, for each media file of the table. An error ends the sequence.
func (t *Table) Documents(ctx context.Context) iter.Seq2[*corpus.Document, error] { return nil }
