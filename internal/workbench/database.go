package workbench

import (
	"context"
	"database/sql"
	"path/filepath"

	"yuyi/internal/sense/labels"
	"yuyi/internal/sqlite"
	"yuyi/internal/wordnet/curate"
)

func (w *Workbench) databasePath() string { return filepath.Join(w.home, "work.sqlite") }

// database opens or makes the file that holds what people have typed.
func (w *Workbench) database(ctx context.Context) (*sqlite.DB, error) {
	return shared(w, "database", func() (*sqlite.DB, error) {
		return sqlite.Open(ctx, w.databasePath(), labels.Schema(), curate.Schema(), draftSchema())
	})
}

// readDatabase does not call read, and opens nothing, if nothing was ever stored.
func (w *Workbench) readDatabase(ctx context.Context, read func(*sql.Tx) error) error {
	if !sqlite.Exists(w.databasePath()) {
		return nil
	}
	db, err := w.database(ctx)
	if err != nil {
		return err
	}
	return db.Read(ctx, read)
}

// writeDatabase stores all that write does or, if it fails, none.
func (w *Workbench) writeDatabase(ctx context.Context, write func(*sql.Tx) error) error {
	db, err := w.database(ctx)
	if err != nil {
		return err
	}
	return db.Write(ctx, write)
}
