package workbench

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/store"
	"yuyi/internal/fault"
	"yuyi/internal/ingest"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/table"
)

// CorpusSummary describes a corpus in the store.
type CorpusSummary struct {
	Name       string   `json:"name"`
	Tokens     int      `json:"tokens"`
	Documents  int      `json:"documents"`
	Attributes []string `json:"attributes"`
	Segments   int      `json:"segments"`
	Bytes      int64    `json:"bytes"`
	Digest     string   `json:"digest"`
}

func summaryOf(c *store.Corpus) CorpusSummary {
	return CorpusSummary{c.Name, c.Tokens, c.Count(corpus.Doc), c.Attributes, len(c.Segments), c.Bytes(), c.Digest()[:12]}
}

// CorpusList lists the corpora.
var CorpusList = Op[struct{}, []CorpusSummary]{Name: "corpus list", Summary: "List the corpora", Access: ops.Read, Run: (*Workbench).listCorpora}

func (w *Workbench) listCorpora(ctx context.Context, _ struct{}) ([]CorpusSummary, error) {
	names, err := w.corpora().Names()
	if err != nil {
		return nil, err
	}
	unfinished, err := w.corpora().Unfinished()
	for _, name := range unfinished {
		progress.Noticef(ctx, "a job on %s is unfinished; if it was stopped, the same command resumes it", name)
	}
	if len(names)+len(unfinished) == 0 {
		progress.Noticef(ctx, "there is no corpus yet; 'yuyi corpus add NAME FILE' makes one")
	}
	list := []CorpusSummary{}
	for _, name := range names {
		c, err := w.corpora().Open(name)
		if err != nil { // one bad corpus must not hide the others
			progress.Noticef(ctx, "%v", err)
			list = append(list, CorpusSummary{Name: name, Attributes: []string{}, Digest: "(cannot be opened)"})
			continue
		}
		list = append(list, summaryOf(c))
		_ = c.Close()
	}
	return list, err
}

// RemovedCorpus is the result of CorpusRemove.
type RemovedCorpus struct {
	Name string `json:"removed"`
}

// CorpusRemove deletes a corpus.
var CorpusRemove = Op[CorpusName, RemovedCorpus]{
	Name: "corpus remove", Summary: "Delete a corpus, even a damaged or unfinished one", Access: ops.Write,
	Run: func(w *Workbench, ctx context.Context, r CorpusName) (RemovedCorpus, error) {
		defer w.sweepSegmentCaches()
		err := w.corpora().Remove(ctx, r.Name)
		if errors.Is(err, store.ErrAbsent) {
			err = fmt.Errorf("%w; 'yuyi corpus list' shows those that do", err)
		}
		return RemovedCorpus(r), err
	},
}

// sweepSegmentCaches deletes the vectors and tables of segments that no corpus has any more.
func (w *Workbench) sweepSegmentCaches() {
	w.pruneTags(mostTagBytes)
	corpus.SweepCache(w.cacheDir(), func() (dirs []string, err error) {
		names, err := w.corpora().Names()
		for _, name := range names {
			c, err := w.corpora().Open(name)
			if err != nil {
				return nil, err
			}
			for _, s := range c.Segments {
				dirs = append(dirs, s.CacheDir(w.cacheDir()))
			}
			_ = c.Close()
		}
		return dirs, err
	})
}

// CorpusMergeRequest is the request of CorpusMerge.
type CorpusMergeRequest struct {
	CorpusName
	Sources []string `json:"sources" arg:"SOURCE" doc:"the corpora to join, in order"`
	Force   bool     `json:"force" doc:"replace a corpus of the same name"`
}

// CorpusMerge joins corpora, or compacts one.
var CorpusMerge = Op[CorpusMergeRequest, CorpusSummary]{
	Name: "corpus merge", Summary: "Join corpora into one, or compact one that was appended to",
	Access: ops.Write, Run: (*Workbench).mergeCorpus,
	Help: `With sources, NAME is made from their documents, in order, and may be one of
them. The others stay as they are. Without sources, NAME's small segments are
merged, which makes searches a little faster and changes no result. The shards
of 'corpus add --shard' are put in their order, and none may be missing.`,
}

func (w *Workbench) mergeCorpus(ctx context.Context, r CorpusMergeRequest) (CorpusSummary, error) {
	writer, err := w.corpora().Lock(ctx, r.Name)
	if err != nil {
		return CorpusSummary{}, err
	}
	defer writer.Close()
	defer w.sweepSegmentCaches()
	if len(r.Sources) == 0 {
		err = w.explainAbsent(r.Name, writer.Compact(ctx))
	} else {
		err = w.joinCorpora(ctx, writer, r)
	}
	if err != nil {
		return CorpusSummary{}, err
	}
	c, err := writer.Current()
	if err != nil {
		return CorpusSummary{}, err
	}
	noticeUneven(ctx, c.Corpus)
	return summaryOf(c), nil
}

func (w *Workbench) joinCorpora(ctx context.Context, writer *store.Writer, r CorpusMergeRequest) error {
	var sources []*store.Corpus
	named := func(name string) bool {
		return slices.ContainsFunc(sources, func(c *store.Corpus) bool { return c.Name == name })
	}
	for _, name := range r.Sources {
		c, err := w.corpora().Open(name)
		if err != nil {
			return w.explainAbsent(name, err)
		}
		defer c.Close()
		if named(c.Name) {
			return fault.Invalidf("corpus %s is named twice, which would double its counts; name it once", c.Name)
		}
		sources = append(sources, c)
	}
	if err := w.checkFree(writer.Name, r.Force || named(writer.Name), "or name it among the sources to keep its text"); err != nil {
		return err
	}
	history, err := ingest.JoinHistories(sources)
	if err != nil {
		return err
	}
	settings, err := joinSettings(ctx, sources)
	if err != nil {
		return err
	}
	var earlier []*corpus.Segment
	for _, c := range sources {
		if err := writer.Take(ctx, c); err != nil {
			return err
		}
		ingest.NoticeSharedIDs(ctx, earlier, c.Segments)
		earlier = append(earlier, c.Segments...)
	}
	ingest.NoticeTaggers(ctx, writer.Name, settings)
	return writer.Commit(ctx, nil, settings, history)
}

// joinSettings takes the settings of the first source that has senses, or else of the first.
func joinSettings(ctx context.Context, sources []*store.Corpus) (store.Settings, error) {
	hasSenses := func(c *store.Corpus) bool { return slices.Contains(c.Attributes, corpus.Sense) }
	untagged := slices.DeleteFunc(slices.Clone(sources), hasSenses)
	sources = append(slices.DeleteFunc(slices.Clone(sources), func(c *store.Corpus) bool { return !hasSenses(c) }), untagged...)
	first := sources[0]
	joined, err := first.Load()
	if err != nil {
		return joined, err
	}
	for _, c := range sources[1:] {
		differs := methodOf(c.Settings) != methodOf(first.Settings)
		for _, wn := range c.Settings.Wordnets {
			switch had, _ := joined.Wordnet(wn.Lang); {
			case had.ID == "":
				if joined.Use(wn); slices.Contains(c.Settings.Named, wn.ID) {
					joined.Named = append(slices.Clip(joined.Named), wn.ID)
				}
			case wn.ID != "" && had.Digest != wn.Digest && hasSenses(c):
				return joined, fault.Invalidf("the %s senses of %s are from wordnet %s@%.12s, and another source's from %s@%.12s; add one again, so that both have the same wordnet and changes",
					wn.Lang.Name(), c.Name, wn.ID, wn.Digest, had.ID, had.Digest)
			case had.Digest != wn.Digest:
				differs = true
			}
		}
		for _, t := range c.Settings.Taggers {
			joined.Credit(t)
		}
		if differs {
			progress.Noticef(ctx, "%s and %s were analysed with different settings; text that is appended gets those of %[1]s", first.Name, c.Name)
		}
	}
	return joined, nil
}

// methodOf is the same for settings that differ at most in their wordnets.
func methodOf(s store.Settings) string {
	s.Named, s.Wordnets, s.Taggers = nil, nil, nil
	data, _ := table.Marshal(s) // plain values
	return string(data)
}
