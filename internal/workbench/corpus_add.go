package workbench

import (
	"context"
	"io"
	"slices"

	"yuyi/internal/corpus/source"
	"yuyi/internal/corpus/store"
	"yuyi/internal/fault"
	"yuyi/internal/ingest"
	"yuyi/internal/ops"
	"yuyi/internal/shard"
	"yuyi/internal/shelf"
	"yuyi/internal/sqlite"
	"yuyi/internal/table"
	"yuyi/internal/text"
)

// Sink is a table that a face has somewhere to put. It keeps what write wrote only if that succeeds.
type Sink func(write func(io.Writer, table.Format) error) error

// CorpusAppendRequest is the request of CorpusAppend.
type CorpusAppendRequest struct {
	CorpusName
	Files []text.Source `json:"files" arg:"FILE" doc:"the text, in any of the formats"`
	source.Options
	Dedupe  bool `json:"dedupe" doc:"drop each document whose text has come before, white space aside"`
	BadRows Sink "json:\"bad_rows\" doc:\"write the rows that cannot be read to `FILE`, and go on\""
}

// CorpusAddRequest is the request of CorpusAdd.
type CorpusAddRequest struct {
	CorpusAppendRequest
	Force    bool     `json:"force" doc:"replace a corpus of the same name, once the new one is whole"`
	Tag      bool     `json:"tag" doc:"tag every word with its sense now"`
	Wordnets []string "json:\"wordnet\" doc:\"use the wordnet `ID` for its language, in place of pwn30 or cwn\""
	WordOptions
	SenseOptions
	ShardOption
}

// Added is the result of CorpusAdd and CorpusAppend.
type Added struct {
	Name string `json:"name"`
	ingest.Counts
	Corpus CorpusSummary `json:"corpus" doc:"as it is now"`
}

const corpusInputHelp = `FILE is a file, a folder or "-", and may be compressed (gz, xz, zst). Searches go
on meanwhile, and see the change only when it is whole. If a long job is stopped,
the same command resumes it.`

// CorpusAdd makes a corpus.
var CorpusAdd = Op[CorpusAddRequest, Added]{
	Name: "corpus add", Summary: "Make a corpus from text, tables, annotated files or transcripts",
	Access: ops.Write, Run: (*Workbench).addCorpus,
	Help: corpusInputHelp + `

Raw text gets sentences, tokens, lemmas and parts of speech. Text that has tokens
keeps them as they are. Senses can be searched for without --tag: they are then
found when a query needs them.`,
}

// CorpusAppend adds documents to a corpus.
var CorpusAppend = Op[CorpusAppendRequest, Added]{
	Name: "corpus append", Summary: "Add documents to a corpus, analysed like the rest",
	Access: ops.Write, Run: (*Workbench).appendCorpus, Help: corpusInputHelp,
}

func (w *Workbench) addCorpus(ctx context.Context, r CorpusAddRequest) (Added, error) {
	settings, err := r.settings()
	if err != nil {
		return Added{}, err
	}
	part, err := shard.ParseFor(r.Shard, r.Files)
	if err != nil {
		return Added{}, err
	}
	writer, err := w.corpora().Lock(ctx, r.Name)
	if err != nil {
		return Added{}, err
	}
	defer writer.Close()
	defer w.sweepSegmentCaches()
	if err := w.CheckNewCorpus(writer.Name, r.Force); err != nil {
		return Added{}, err
	}
	in := w.ingestion(r.CorpusAppendRequest, writer, settings)
	in.Shard = part
	return w.ingest(ctx, in)
}

// CheckNewCorpus refuses a name that CorpusAdd would.
func (w *Workbench) CheckNewCorpus(name string, force bool) error {
	name, err := shelf.CleanID(name, "a corpus's name")
	if err != nil {
		return err
	}
	return w.checkFree(name, force, "or add to it with 'yuyi corpus append'")
}

func (w *Workbench) checkFree(name string, force bool, otherwise string) error {
	names, err := w.corpora().Names()
	if !force && slices.Contains(names, name) {
		return fault.Invalidf("corpus %s exists already; add --force to replace it, %s", name, otherwise)
	}
	return err
}

func (w *Workbench) appendCorpus(ctx context.Context, r CorpusAppendRequest) (Added, error) {
	writer, err := w.corpora().Lock(ctx, r.Name)
	if err != nil {
		return Added{}, err
	}
	defer writer.Close()
	defer w.sweepSegmentCaches()
	in := w.ingestion(r, writer, store.Settings{})
	if in.Base, err = writer.Current(); err != nil {
		return Added{}, w.explainAbsent(r.Name, err)
	}
	if in.History, err = in.Base.History(); err != nil {
		return Added{}, err
	}
	if in.Base.Settings.Tag && sqlite.Exists(w.databasePath()) {
		w = w.asTagged(in.Base.Settings)
		defer w.Close()
	}
	if in.Settings, err = w.appendSettings(ctx, in.Base); err != nil {
		return Added{}, err
	}
	in.FollowHistory(ctx)
	return w.ingest(ctx, in)
}

func (w *Workbench) ingestion(r CorpusAppendRequest, writer *store.Writer, settings store.Settings) *ingest.Job {
	return &ingest.Job{Files: r.Files, Options: r.Options, Dedupe: r.Dedupe, BadRows: r.BadRows, Store: w.corpora(), Writer: writer, Settings: settings, Version: version}
}

func (w *Workbench) ingest(ctx context.Context, in *ingest.Job) (Added, error) {
	counts, err := in.Run(ctx, func() (*ingest.Analyser, error) {
		p, err := w.corpusPipeline(ctx, in.Settings)
		if err != nil {
			return nil, err
		}
		current := func(s store.Settings) bool { return len(w.changedWordnets(ctx, s)) == 0 }
		return &ingest.Analyser{Segmenter: p.segmenter, Lines: p.Lines, Tag: p.tagAnalysed, Used: p.used, Current: current}, nil
	})
	if err != nil {
		return Added{}, err
	}
	c, err := in.Writer.Current()
	if err != nil {
		return Added{}, err
	}
	noticeUneven(ctx, c.Corpus)
	return Added{c.Name, counts, summaryOf(c)}, nil
}

// corpusPipeline without Tag can only find words, and downloads nothing.
func (w *Workbench) corpusPipeline(ctx context.Context, s store.Settings) (p *pipeline, err error) {
	r := tagRequestOf(s)
	if s.Tag {
		return w.pipeline(ctx, r)
	}
	p = &pipeline{TagRequest: r}
	if p.wordnets, err = w.chooseWordnets(ctx, r.Wordnets, w.localWordnet); err != nil {
		return nil, err
	}
	if p.segmenter, err = w.segmenter(ctx, r.WordOptions, p.wordnets.optional); err != nil {
		return nil, err
	}
	p.segmenter = p.segmenter.WithoutMultiwords()
	return p, nil
}
