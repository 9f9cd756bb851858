package ingest

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/source"
	"yuyi/internal/corpus/store"
	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/text"
)

// Counts is what a job did.
type Counts struct {
	Documents  int            `json:"documents" doc:"that were added"`
	Tokens     int            `json:"tokens" doc:"that were added"`
	Duplicates int            `json:"duplicates" doc:"documents that --dedupe dropped"`
	BadRows    int            `json:"bad_rows"`
	Cut        int            `json:"cut" doc:"documents that were stored in parts, for their length"`
	LeftOut    map[string]int `json:"left_out" doc:"by --clean, for each kind"`
}

// FollowHistory reads files as the last of their kind were read. It drops no
// text unasked, but says so if text was dropped before.
func (j *Job) FollowHistory(ctx context.Context) {
	for _, earlier := range slices.Backward(j.History) {
		was, name := earlier.Reading, earlier.Inputs[0].Name
		if !slices.ContainsFunc(j.Files, func(f text.Source) bool { return f.Name == name || f.Ext() != "" && f.Ext() == text.File(name).Ext() }) {
			continue
		}
		var taken []string
		if j.TextColumn == "" && was.TextColumn != "" {
			j.TextColumn, taken = was.TextColumn, append(taken, "--text-column "+was.TextColumn)
		}
		if j.DateOrder == "" && was.DateOrder != "" {
			j.DateOrder, taken = was.DateOrder, append(taken, "--date-order "+was.DateOrder)
		}
		if len(j.DateColumn) == 0 && len(was.DateColumn) > 0 {
			j.DateColumn, taken = was.DateColumn, append(taken, "--date-column "+strings.Join(was.DateColumn, ","))
		}
		if len(j.Columns) == 0 && len(was.Columns) > 0 {
			j.Columns, taken = was.Columns, append(taken, "--columns "+strings.Join(was.Columns, ","))
		}
		if len(taken) > 0 {
			progress.Noticef(ctx, "reading with %s, as for %s", strings.Join(taken, " "), name)
		}
		if earlier.Dedupe && !j.Dedupe {
			progress.Noticef(ctx, "%s was last added to with --dedupe; without it, repeated documents are kept", j.Writer.Name)
		}
		if was.Clean != "" && j.Clean == "" {
			progress.Noticef(ctx, "%s was last added to with --clean %s; without it, the new text is kept whole", j.Writer.Name, was.Clean)
		}
		return
	}
}

// Run runs the job and commits it. It calls open once the input has proved readable.
func (j *Job) Run(ctx context.Context, open func() (*Analyser, error)) (Counts, error) {
	if err := j.begin(ctx, open); err != nil {
		return Counts{}, err
	}
	if err := j.withBadRows(func() error { return j.run(ctx) }); err != nil {
		return Counts{}, err
	}
	if !j.Shard.Last() { // the last reads all the input, and tells of it
		j.report, j.duplicates = source.Report{}, 0
	}
	if j.report.BadRows > 0 {
		progress.Noticef(ctx, "rows that could not be read, and were set aside: %d", j.report.BadRows)
	}
	if j.Base == nil && j.tokens == 0 && (j.Shard.Of == 0 || j.documents == 0) {
		return Counts{}, fault.Invalidf("%s holds no text, so no corpus was made; check the input, and --input or --text-column", j.inputs.name())
	}
	if j.documents > 0 {
		if err := j.commit(ctx); err != nil {
			return Counts{}, err
		}
	}
	added := Counts{j.documents, j.tokens, j.duplicates, j.report.BadRows, j.report.Cut, j.report.LeftOut}
	if added.LeftOut == nil {
		added.LeftOut = map[string]int{}
	}
	return added, nil
}

func (j *Job) commit(ctx context.Context) error {
	settings := j.analyser.Used(j.Settings)
	addition := store.Addition{
		Time: time.Now().UTC().Truncate(time.Second), Version: j.Version, Inputs: j.inputs.described,
		Documents: j.documents, Tokens: j.tokens, Duplicates: j.duplicates, BadRows: j.report.BadRows,
		Dedupe: j.Dedupe, Reading: j.Options, Folders: foldersOf(j.inputs.sources), Shard: j.Shard.String(),
	}
	if err := j.Writer.Commit(ctx, j.Base, settings, append(j.History, addition)); err != nil {
		return err
	}
	NoticeTaggers(ctx, j.Writer.Name, settings)
	c, err := j.Writer.Current()
	if err != nil {
		return err
	}
	if j.Base == nil {
		NoticeSharedIDs(ctx, nil, c.Segments)
		return nil
	}
	NoticeSharedIDs(ctx, j.Base.Segments, c.Segments[len(j.Base.Segments):])
	if err := j.Writer.Tidy(ctx); err != nil && ctx.Err() == nil {
		progress.Noticef(ctx, "the documents were added, but small segments were not merged (%v); 'yuyi corpus merge %s' does that", cmp.Or(errors.Unwrap(err), err), j.Writer.Name)
	}
	return nil
}

// NoticeTaggers tells of a language whose senses come from two taggers.
func NoticeTaggers(ctx context.Context, name string, s store.Settings) {
	for i, t := range s.Taggers {
		if j := slices.IndexFunc(s.Taggers[:i], func(u store.Tagger) bool { return u.Lang == t.Lang }); j >= 0 {
			progress.Noticef(ctx, "the %s senses of %s come from more than one tagger: %v, and %v", t.Lang.Name(), name, s.Taggers[j], t)
		}
	}
}

// foldersOf lists those of this machine that hold the sources. An upload has none.
func foldersOf(sources []text.Source) (folders []string) {
	for _, src := range sources {
		if _, err := os.Stat(src.Name); err != nil || src.Sent {
			continue
		}
		if folder, err := filepath.Abs(filepath.Dir(src.Name)); err == nil {
			folders = append(folders, folder)
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// repeatedID finds an id that two documents of a segment have.
func repeatedID(s *corpus.Segment) (id string, found bool) {
	ids := s.Docs.Attribute(corpus.ID)
	seen := make([]bool, ids.Len())
	for doc := range s.Docs.Len() {
		if seen[ids.ID(doc)] {
			return ids.At(doc), true
		}
		seen[ids.ID(doc)] = true
	}
	return "", false
}

// NoticeSharedIDs tells of later documents that have the id of an earlier one.
// Between segments it tries only some of many.
func NoticeSharedIDs(ctx context.Context, earlier, later []*corpus.Segment) {
	for _, s := range later {
		id, found := repeatedID(s)
		for ids, i := s.Docs.Attribute(corpus.ID), 0; i < ids.Len() && !found; i += 1 + ids.Len()/1000 {
			id = ids.Value(i)
			found = slices.ContainsFunc(earlier, func(e *corpus.Segment) bool {
				_, ok := e.Docs.Attribute(corpus.ID).Find(id)
				return ok
			})
		}
		if found {
			progress.Noticef(ctx, "some documents have the same id as earlier ones, such as %q; all are kept", id)
			return
		}
		earlier = append(slices.Clip(earlier), s)
	}
}
