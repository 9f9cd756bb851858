package sqlite

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"yuyi/internal/fault"
)

func exec(statement string) func(*sql.Tx) error {
	return func(tx *sql.Tx) error { _, err := tx.Exec(statement); return err }
}

func TestWritersTakeTurnsAndSchemasGrow(t *testing.T) {
	path := filepath.Join(t.TempDir(), "語意 100% #1", "work.sqlite")
	schema := Schema{"count", []string{`CREATE TABLE t (n); INSERT INTO t VALUES (0)`}}
	var writers errgroup.Group
	for range 4 {
		writers.Go(func() error {
			db, err := Open(t.Context(), path, schema)
			if err != nil {
				return err
			}
			return errors.Join(db.Write(t.Context(), exec(`UPDATE t SET n = n + 1`)), db.Close())
		})
	}
	if err := writers.Wait(); err != nil || !Exists(path) {
		t.Fatal(err)
	}
	db, err := Open(t.Context(), path, Schema{"count", append(schema.Steps, `UPDATE t SET n = n * 10`)})
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if db.Write(t.Context(), exec(`UPDATE t SET n = 0; nonsense`)) == nil {
		t.Error("nonsense was accepted")
	}
	n := 0
	if err := db.Read(t.Context(), func(tx *sql.Tx) error { return tx.QueryRow(`SELECT n FROM t`).Scan(&n) }); err != nil || n != 40 {
		t.Errorf("got %d (%v), want 40", n, err)
	}
	if _, err := Open(t.Context(), path, schema); fault.KindOf(err) != fault.Unsupported {
		t.Errorf("an older schema opened it: %v", err)
	}
}

func TestAnotherKindOfFileIsDamaged(t *testing.T) {
	path := filepath.Join(t.TempDir(), "work.sqlite")
	if err := os.WriteFile(path, []byte(strings.Repeat("text ", 500)), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(t.Context(), path, Schema{"none", []string{`SELECT 1`}}); fault.KindOf(err) != fault.Damaged {
		t.Error(err)
	}
}
