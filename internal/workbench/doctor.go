package workbench

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sys/cpu"

	"yuyi/internal/corpus/store"
	"yuyi/internal/fault"
	"yuyi/internal/hub"
	"yuyi/internal/ops"
	"yuyi/internal/pack"
	"yuyi/internal/progress"
	"yuyi/internal/shelf"
	"yuyi/internal/transformer"
)

// Health is how a thing was found.
type Health string

// The degrees of health.
const (
	Sound   Health = "ok"
	Advised Health = "note"    // it works, but the user may want to act
	Broken  Health = "problem" // some command would fail
)

// Finding is one check of Doctor.
type Finding struct {
	Status Health `json:"status"`
	Check  string `json:"check"`
	Detail string `json:"detail" doc:"what was found and, unless it is ok, what to do"`
}

// Doctor checks an installation. It names paths, so it is never served.
var Doctor = Op[struct{}, []Finding]{
	Name: "doctor", Summary: "Check the store, the CPU's fast path and the models, and say what to do", Access: ops.LocalOnly, Run: (*Workbench).doctor,
	Help: "It reads every stored file against its checksums, and repairs and downloads nothing.\nThe exit status is 1 if it finds a problem.",
}

type checkup struct {
	*Workbench
	findings []Finding
}

func (c *checkup) add(status Health, check, format string, args ...any) {
	c.findings = append(c.findings, Finding{status, check, fmt.Sprintf(format, args...)})
}

// try records what a check says of a sound thing, or its error.
func (c *checkup) try(check string, run func() (string, error)) {
	var detail string
	if err := fault.Guard(func() (err error) { detail, err = run(); return err }); err != nil {
		c.add(Broken, check, "%v", err)
	} else {
		c.add(Sound, check, "%s", detail)
	}
}

func (w *Workbench) doctor(ctx context.Context, _ struct{}) ([]Finding, error) {
	c := &checkup{Workbench: w}
	checks := []func(context.Context) error{c.processor, c.folder, c.checkWordnets, c.checkCorpora, c.typed, c.checkModels, c.loose}
	task := progress.Start(ctx, "checks", int64(len(checks)), progress.Items)
	defer task.Done()
	for _, check := range checks {
		if err := check(ctx); ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil {
			c.add(Broken, "store", "%v; check its permissions, or set YUYI_HOME to a folder of yours", err)
		}
		task.Add(1)
	}
	return c.findings, nil
}

func (c *checkup) processor(context.Context) error {
	about := fmt.Sprintf("yuyi %s on %s/%s, %d cores", version, runtime.GOOS, runtime.GOARCH, runtime.GOMAXPROCS(0))
	switch x86 := runtime.GOARCH == "amd64"; {
	case !transformer.SIMD:
		c.add(Advised, "cpu", "%s; this build has no SIMD, so models run 20 times slower or more; build it with 'make build'", about)
	case x86 && !cpu.X86.HasAVX2:
		c.add(Advised, "cpu", "%s; the processor has no AVX2, so models are slow; tag with --quality fast, or in a virtual machine pass the host's CPU through", about)
	case x86 && cpu.X86.HasAVX512:
		c.add(Sound, "cpu", "%s, AVX-512; encoders run in %s", about, transformer.Auto.Resolve())
	case x86:
		c.add(Sound, "cpu", "%s, AVX2; encoders run in %s", about, transformer.Auto.Resolve())
	default:
		c.add(Sound, "cpu", "%s; encoders run in %s", about, transformer.Auto.Resolve())
	}
	return nil
}

// folder tries the nearest folder that exists, as the first command makes the rest.
func (c *checkup) folder(context.Context) error {
	const little = 2e9 // an encoder and a corpus of some size
	dir := c.home
	for !exists(dir) && filepath.Dir(dir) != dir {
		dir = filepath.Dir(dir)
	}
	f, err := os.CreateTemp(dir, ".doctor")
	if err != nil {
		return fmt.Errorf("cannot write in %s: %w", dir, errors.Unwrap(err))
	}
	if err := errors.Join(f.Close(), os.Remove(f.Name())); err != nil {
		return err
	}
	if free, err := store.Store(dir).Free(); err == nil && free < little {
		c.add(Advised, "store", "%s has only %s free; delete its cache/, or set YUYI_HOME to a folder on another disk", c.home, progress.RoughBytes(free))
	} else {
		c.add(Sound, "store", "%s can be written, and has %s free", c.home, progress.RoughBytes(free))
	}
	return nil
}

func (c *checkup) checkWordnets(context.Context) error {
	ids, err := c.wordnets().IDs()
	if err == nil && len(ids) == 0 {
		c.add(Advised, "wordnets", "there is none; 'yuyi wordnet add pwn30' gets English's, and 'yuyi wordnet add cwn' Chinese's")
	}
	for _, id := range ids {
		c.try("wordnet "+id, func() (string, error) {
			wn, err := c.wordnets().Open(id)
			if err != nil {
				return "", err
			}
			defer wn.Close()
			return wn.Signature(), wn.Verify()
		})
	}
	return err
}

func (c *checkup) checkCorpora(ctx context.Context) error {
	names, err := c.corpora().Names()
	for _, name := range names {
		var changes []string
		c.try("corpus "+name, func() (string, error) {
			corpus, err := c.corpora().Open(name)
			if err != nil {
				return "", err
			}
			defer corpus.Close()
			if corpus.Settings.Tag {
				changes = c.changedWordnets(ctx, corpus.Settings)
			}
			return fmt.Sprintf("%d tokens in %s", corpus.Tokens, progress.RoughBytes(corpus.Bytes())), corpus.Verify()
		})
		if changes != nil {
			c.add(Advised, "corpus "+name, "it was tagged, and %s; to have today's senses, add it again with --force", strings.Join(changes, ", and "))
		}
	}
	unfinished, failed := c.corpora().Unfinished()
	for _, name := range unfinished {
		c.add(Advised, "corpus "+name, "a job on it is unfinished; if it was stopped, the same command resumes it")
	}
	return errors.Join(err, failed)
}

// typed checks what people have written, which nothing can make again.
func (c *checkup) typed(ctx context.Context) error {
	if exists(c.databasePath()) {
		c.try("labels and changes", func() (string, error) {
			verdict := "ok"
			err := c.readDatabase(ctx, func(tx *sql.Tx) error { return tx.QueryRowContext(ctx, "PRAGMA integrity_check(1)").Scan(&verdict) })
			if err == nil && verdict != "ok" {
				err = fmt.Errorf("%s is damaged: %s; restore it from a backup", c.databasePath(), strings.Join(strings.Fields(verdict), " "))
			}
			return c.databasePath(), err
		})
	}
	if exists(filepath.Join(c.home, "llm.json")) {
		c.try("llm.json", func() (string, error) {
			config, err := c.llmConfig()
			return fmt.Sprintf("%d chat models, which were not called", len(config.Models)), err
		})
	}
	return nil
}

// checkModels leaves out what other programs have put in Hugging Face's cache, which may be huge.
func (c *checkup) checkModels(ctx context.Context) error {
	models, err := c.installedModels()
	for _, m := range models {
		if m.Store == "yuyi" {
			c.try("model "+m.Name, func() (string, error) {
				return m.Kind + ", " + progress.RoughBytes(m.Bytes), c.checkStored(ctx, m.Name)
			})
		} else if slices.Contains(hub.Catalogue(), m.Name) {
			c.try("model "+m.Name, func() (string, error) {
				return fmt.Sprintf("revision %.12s, %s", m.Revision, progress.RoughBytes(m.Bytes)), hub.VerifyCached(ctx, m.Name, m.Revision)
			})
		}
	}
	if !slices.ContainsFunc(models, func(m InstalledModel) bool { return m.Store != "yuyi" && m.Weights }) {
		c.add(Advised, "models", "no encoder has been downloaded; the first 'yuyi tag' gets one, and 'yuyi tag --quality fast' needs none")
	}
	return err
}

func (c *checkup) checkStored(ctx context.Context, name string) error {
	item, manifest := c.modelItem(name), c.manifestOf(name)
	switch {
	case manifest.Kind == "":
		return c.checkManifest(name)
	case manifest.File != "" && !exists(item.Path(filepath.Base(manifest.File))):
		return fault.Errorf(fault.Damaged, "model %s has lost its file; make it again, with --force", name)
	case manifest.Kind == transformerKind:
		if err := transformer.Check(ctx, c.storedModel(name)); err != nil {
			return err
		}
	}
	if err := hub.CheckFolder(item.Path(filepath.Base(manifest.File))); err != nil { // a fused model's encoder
		return err
	}
	_, damaged := checkContainers(ctx, string(item), "make the model again, with --force")
	return errors.Join(damaged...)
}

// loose checks the files that no manifest names.
func (c *checkup) loose(ctx context.Context) error {
	for _, folder := range [][2]string{{"heads", "make it again with 'yuyi train wsd --install'"}, {"cache", "delete it, and it is made again"}} {
		size, damaged := checkContainers(ctx, filepath.Join(c.home, folder[0]), folder[1])
		for _, err := range damaged {
			c.add(Broken, folder[0], "%v", err)
		}
		if size > 0 && damaged == nil {
			c.add(Sound, folder[0], "%s in files with checksums", progress.RoughBytes(size))
		}
	}
	return nil
}

func checkContainers(ctx context.Context, dir, remedy string) (size int64, damaged []error) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && filepath.Ext(path) != ".tmp" && entry.Name() != shelf.Manifest {
			n, err := pack.Check(path, remedy)
			if size += n; err != nil && !errors.Is(err, fs.ErrNotExist) { // another command may sweep it meanwhile
				damaged = append(damaged, err)
			}
		}
		return ctx.Err()
	})
	return size, damaged
}
