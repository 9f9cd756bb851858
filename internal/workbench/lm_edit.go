package workbench

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/lm"
	"yuyi/internal/ops"
	"yuyi/internal/pack"
)

// memory is a language model whose facts lie outside its weights. It is stored as a
// folder, with a list of edits that are made again whenever it is opened.
type memory interface {
	lm.Model
	io.Closer
	Add(ctx context.Context, fact string) error
	Remove(ctx context.Context, fact string) error
}

// memoryOpener opens such a folder, and makes no edit.
type memoryOpener func(w *Workbench, ctx context.Context, dir, name string) (memory, error)

func memories() map[string]memoryOpener {
	return map[string]memoryOpener{knnKind: (*Workbench).openKNN, kglmKind: (*Workbench).openKGLM}
}

// MemoryEdit is one change to a model's memory.
type MemoryEdit struct {
	Action string `json:"action" doc:"add or remove"`
	Fact   string `json:"fact"`
}

// LMEditRequest is the request of LMEdit.
type LMEditRequest struct {
	Name   string   `json:"name" arg:"NAME" required:"true" doc:"a model that 'yuyi train knn' or 'yuyi train kglm' made"`
	Remove []string "json:\"remove\" serve:\"text\" doc:\"take `FACT` out of the memory; may be repeated\""
	Add    []string "json:\"add\" serve:\"text\" doc:\"then put `FACT` in; may be repeated\""
	Undo   int      "json:\"undo\" minimum:\"0\" doc:\"first take back the last `N` edits\""
}

// LMEdit changes what a model remembers.
var LMEdit = Op[LMEditRequest, []MemoryEdit]{
	Name: "lm edit", Summary: "Change a fact in a model's memory, with no training", Access: ops.Write, Run: (*Workbench).lmEdit,
	Help: `For a kNN-LM a fact is text: --remove takes out every occurrence of those very words.
For a KGLM it is "HEAD | RELATION | TAIL", with entities by id or by name. --add makes
an entity that is new, and --remove with no tail takes out every tail.
All the model's edits so far are listed. With no option, none is made.`,
}

func (w *Workbench) lmEdit(ctx context.Context, r LMEditRequest) (edits []MemoryEdit, err error) {
	kind := w.modelKind(r.Name)
	if kind == "" {
		return nil, fault.Errorf(fault.NotFound, "the store has no model named %q; 'yuyi train knn' and 'yuyi train kglm' make those that can be edited", r.Name)
	} else if memories()[kind] == nil {
		return nil, w.wrongKind(r.Name, "a model with a memory to edit")
	}
	current := func() string { return w.modelItem(r.Name).Path(filepath.Base(w.manifestOf(r.Name).File)) }
	if r.Undo+len(r.Remove)+len(r.Add) == 0 {
		return readEdits(current())
	}
	err = w.storeModel(ctx, NewModel{r.Name, true}, kind, "", func(dir string) error {
		if edits, err = readEdits(current()); err != nil {
			return err
		}
		if r.Undo > len(edits) {
			return fault.Invalidf("--undo is %d; %s has %d edits", r.Undo, r.Name, len(edits))
		}
		edits = edits[:len(edits)-r.Undo]
		for _, fact := range r.Remove {
			edits = append(edits, MemoryEdit{"remove", fact})
		}
		for _, fact := range r.Add {
			edits = append(edits, MemoryEdit{"add", fact})
		}
		if err := errors.Join(pack.WriteFile(filepath.Join(dir, editsFile), editsFormat(), pack.JSONPart("edits", edits)), linkUnedited(current(), dir)); err != nil {
			return err
		}
		m, err := w.editedMemory(ctx, kind, dir, r.Name) // so that an edit that fails is not stored
		if err != nil {
			return err
		}
		return m.Close()
	})
	return edits, err
}

const editsFile = "edits.yuyi"

func editsFormat() pack.Format {
	return pack.Format{Kind: "edits", Version: 1, Remedy: "delete it, and make the edits again"}
}

func readEdits(dir string) ([]MemoryEdit, error) {
	edits := []MemoryEdit{}
	f, err := pack.Open(filepath.Join(dir, editsFile), editsFormat())
	if errors.Is(err, fs.ErrNotExist) {
		return edits, nil
	} else if err != nil {
		return nil, err
	}
	err = errors.Join(f.JSON("edits", &edits), f.Close())
	return edits, err
}

// linkUnedited shares a model's other files, which may be of gigabytes.
func linkUnedited(from, to string) error {
	files, err := os.ReadDir(from)
	for _, f := range files {
		if f.Name() != editsFile && err == nil {
			err = os.Link(filepath.Join(from, f.Name()), filepath.Join(to, f.Name()))
		}
	}
	return err
}

// editedMemory has the number of its edits in its name, so that every result tells of them.
func (w *Workbench) editedMemory(ctx context.Context, kind, dir, name string) (memory, error) {
	edits, err := readEdits(dir)
	if err != nil {
		return nil, err
	}
	if name = strings.ToLower(name); len(edits) > 0 {
		name += fmt.Sprintf(" (edits: %d)", len(edits))
	}
	m, err := memories()[kind](w, ctx, dir, name)
	if err != nil {
		return nil, err
	}
	for _, e := range edits {
		edit := m.Add
		if e.Action == "remove" {
			edit = m.Remove
		}
		if err := edit(ctx, e.Fact); err != nil {
			return nil, errors.Join(err, m.Close())
		}
	}
	return m, nil
}

// storedMemory is the lmOpener of each kind of memory.
func storedMemory(kind string) lmOpener {
	return func(w *Workbench, ctx context.Context, o LanguageModel) (lm.Model, error) {
		m, err := openModel(w, o.Model, kind, func(dir string) (memory, error) { return w.editedMemory(ctx, kind, dir, o.Model) })
		if err != nil {
			return nil, err
		}
		if made := m.Info().Precision; made != "" && o.Precision != "" && o.Precision != "auto" && string(o.Precision) != made {
			return nil, fault.Invalidf("the keys of %s were made in %s, and so must its queries be; leave out --precision", o.Model, made)
		}
		return m, nil
	}
}
