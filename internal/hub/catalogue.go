package hub

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"yuyi/internal/fault"
)

// Catalogue lists the models that a server downloads for its clients: those
// that yuyi uses by default, and a few small ones. Its encoders all pool by the mean.
func Catalogue() []string {
	return []string{
		"sentence-transformers/all-MiniLM-L6-v2", "sentence-transformers/all-MiniLM-L12-v2", "sentence-transformers/all-mpnet-base-v2",
		"sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
		"google-bert/bert-base-uncased", "google-bert/bert-base-cased", "google-bert/bert-base-chinese",
		"FacebookAI/roberta-base", "FacebookAI/xlm-roberta-base",
		"openai-community/gpt2", "distilbert/distilgpt2", "HuggingFaceTB/SmolLM2-135M-Instruct", "HuggingFaceTB/SmolLM2-360M-Instruct",
	}
}

// fullID gives a catalogued model its maker's name, which papers and old scripts
// leave out, as in gpt2. It is left out still if the model is cached that way.
func fullID(id string) string {
	for _, full := range Catalogue() {
		if _, name, _ := strings.Cut(full, "/"); name == id {
			if _, absent := os.Stat(repository(id)); absent != nil {
				return full
			}
		}
	}
	return id
}

// CheckServed refuses a client's name for a model unless it is the id of one in the cache or in the catalogue.
func CheckServed(name string) error {
	id, _, _ := strings.Cut(name, "@")
	if _, absent := os.Stat(name); absent != nil && isID(name) {
		if _, err := os.Stat(filepath.Join(repository(id), "snapshots")); err == nil || slices.Contains(Catalogue(), id) {
			return nil
		}
	}
	return fault.Invalidf("model %.100q is neither installed nor in the catalogue; use it once on the command line, by its Hugging Face id, or name one of %s",
		name, strings.Join(Catalogue(), ", "))
}

type servedKey struct{}

// Served returns a context in which only the catalogue's models are downloaded.
func Served(ctx context.Context) context.Context { return context.WithValue(ctx, servedKey{}, true) }

func (m *Model) mayDownload(ctx context.Context, file string) error {
	if ctx.Value(servedKey{}) == nil || slices.Contains(Catalogue(), m.Name) {
		return nil
	}
	return fault.Errorf(fault.Unavailable, "%s of model %s is not in the cache, and the model is not in the catalogue; run the command once on the command line", file, m.Name)
}
