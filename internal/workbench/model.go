package workbench

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"yuyi/internal/fault"
	"yuyi/internal/hub"
	"yuyi/internal/ops"
	"yuyi/internal/shelf"
)

// InstalledModel is a model on this machine.
type InstalledModel struct {
	Name     string `json:"name" doc:"as --model takes it"`
	Type     string `json:"type" doc:"its architecture, as its config.json says, or the method that made it"`
	Weights  bool   `json:"weights" doc:"false if it has no safetensors yet, as when only its tokeniser was used"`
	Bytes    int64  `json:"bytes" doc:"of all its revisions"`
	Revision string `json:"revision"`
	Modified string `json:"modified"`
	Store    string `json:"store" doc:"huggingface, for its cache, or yuyi"`
	Kind     string `json:"kind" doc:"such as transformer, vectors or classifier"`

	path string
}

// ModelName is the request of ModelRemove.
type ModelName struct {
	Name string `json:"name" arg:"NAME" required:"true" doc:"a model's name, as 'yuyi model list' shows it"`
}

// ModelList lists the installed models.
var ModelList = Op[struct{}, []InstalledModel]{
	Name: "model list", Summary: "List the models in Hugging Face's cache and in yuyi's store", Access: ops.Read,
	Run: func(w *Workbench, _ context.Context, _ struct{}) ([]InstalledModel, error) {
		return w.installedModels()
	},
}

// ModelRemove deletes a model. It is never served, since other programs share the cache.
var ModelRemove = Op[ModelName, InstalledModel]{
	Name: "model remove", Summary: "Delete a model, in all its revisions", Access: ops.LocalOnly, Run: (*Workbench).removeModel,
	Help: `A model of Hugging Face's cache is gone for other programs too, and is downloaded again
when it is next used. One of yuyi's store, $YUYI_HOME/models, is gone for good.`,
}

func (w *Workbench) modelsDir() string { return filepath.Join(w.home, "models") }

// storedModel returns the folder of a model in the store, and any other name as it is.
func (w *Workbench) storedModel(name string) string {
	if m := w.manifestOf(name); m.Kind == transformerKind && m.File != "" && !exists(name) {
		return w.modelItem(name).Path(filepath.Base(m.File))
	}
	if path := filepath.Join(w.modelsDir(), name); shelf.Safe(name) && !exists(name) && exists(path) {
		return path
	}
	return name
}

// CheckModel refuses a client's name for a model that is not in the store, in Hugging Face's cache or in the catalogue.
func (w *Workbench) CheckModel(name string) error {
	if w.storedModel(name) != name {
		return nil
	}
	return hub.CheckServed(name)
}

// installedModels lists the store first, as a name is sought there first.
func (w *Workbench) installedModels() ([]InstalledModel, error) {
	models := []InstalledModel{}
	stored, err := os.ReadDir(w.modelsDir())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range stored {
		if path := filepath.Join(w.modelsDir(), entry.Name()); shelf.Safe(entry.Name()) {
			manifest := w.manifestOf(entry.Name())
			models = append(models, InstalledModel{Name: entry.Name(), Kind: manifest.Kind, Type: manifest.Method, Store: "yuyi", path: path}.surveyed(path))
		}
	}
	cached, err := hub.Cached()
	for _, c := range cached {
		models = append(models, InstalledModel{Name: c.ID, Kind: transformerKind, Revision: c.Revision, Store: "huggingface", path: c.Path}.surveyed(c.Snapshot))
	}
	return models, err
}

// surveyed fills in what it can: a damaged model must still be listed, so that it can be removed.
func (m InstalledModel) surveyed(files string) InstalledModel {
	var config struct {
		Type string `json:"model_type"`
	}
	if data, err := os.ReadFile(filepath.Join(files, "config.json")); err == nil && json.Unmarshal(data, &config) == nil {
		m.Type = config.Type
	}
	entries, _ := os.ReadDir(files)
	m.Weights = slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		return slices.Contains([]string{".safetensors", ".yuyi"}, filepath.Ext(e.Name()))
	})
	var counted []fs.FileInfo // without symbolic links, a snapshot's files are hard links to its blobs
	_ = filepath.WalkDir(m.path, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return nil //nolint:nilerr // see above
		}
		if info, err := entry.Info(); err == nil && !slices.ContainsFunc(counted, func(seen fs.FileInfo) bool { return os.SameFile(seen, info) }) {
			counted, m.Bytes, m.Modified = append(counted, info), m.Bytes+info.Size(), max(m.Modified, info.ModTime().Format(time.DateOnly))
		}
		return nil
	})
	return m
}

func (w *Workbench) removeModel(ctx context.Context, r ModelName) (InstalledModel, error) {
	models, err := w.installedModels()
	if err != nil {
		return InstalledModel{}, err
	}
	if i := slices.IndexFunc(models, func(m InstalledModel) bool { return m.Name == r.Name }); i >= 0 {
		if models[i].Store == "yuyi" {
			return models[i], w.removeStored(ctx, models[i])
		}
		return models[i], os.RemoveAll(models[i].path)
	}
	remedy := "'yuyi model list' shows those that are"
	id, _, _ := strings.Cut(strings.ToLower(r.Name), "@")
	if i := slices.IndexFunc(models, func(m InstalledModel) bool { return strings.HasSuffix("/"+strings.ToLower(m.Name), "/"+id) }); i >= 0 {
		remedy = "to delete " + models[i].Name + ", in all its revisions, give just that name"
	}
	return InstalledModel{}, fault.Errorf(fault.NotFound, "no model named %q is installed; %s", r.Name, remedy)
}

// removeStored waits for a command that is storing the model.
func (w *Workbench) removeStored(ctx context.Context, m InstalledModel) error {
	lock, err := w.modelItem(m.Name).Lock(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()
	_ = os.Remove(filepath.Join(m.path, shelf.Manifest)) // first, so that no reader finds a part
	return errors.Join(os.RemoveAll(m.path), os.RemoveAll(w.indexDir(m.Name)))
}
