package ingest

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"yuyi/internal/corpus/source"
	"yuyi/internal/corpus/store"
	"yuyi/internal/fault"
	"yuyi/internal/shard"
)

// divide finds a shard's documents, by reading the input once to count them.
func (j *Job) divide(ctx context.Context) error {
	if j.Shard.Of == 0 {
		return nil
	}
	counter, options, documents := &Job{}, j.Options, 0
	if options.Together = j.Files; j.BadRows != nil {
		options.BadRow = func(source.BadRow) error { return nil }
	}
	for _, file := range j.Files {
		for item, err := range source.Read(ctx, file, options, &counter.report) {
			if err != nil {
				return err
			}
			if documents++; j.Dedupe {
				counter.countDuplicate(item.Text)
			}
		}
	}
	if documents -= counter.duplicates; documents < j.Shard.Of {
		return fault.Invalidf("%s has %d documents, too few for %d shards, which take whole documents; use fewer shards", j.inputs.name(), documents, j.Shard.Of)
	}
	j.from, j.to = j.Shard.Range(documents)
	j.inputs.own = float64(j.to-j.from) / float64(documents)
	return nil
}

// JoinHistories puts the shards of a job in their order, where the first of them stands among the
// sources, and gives them the one addition that a single run would have made.
func JoinHistories(sources []*store.Corpus) (history []store.Addition, _ error) {
	type part struct {
		*store.Corpus
		shard.Shard
		history []store.Addition
	}
	var jobs [][]part
	known := map[string]int{}
	for i, c := range sources {
		own, err := c.History()
		if err != nil {
			return nil, err
		}
		p, job := part{Corpus: c, history: own}, fmt.Sprint(i)
		if len(own) == 1 && own[0].Shard != "" {
			p.Shard, _ = shard.Parse(own[0].Shard)
			job = fmt.Sprint(p.Of, own[0].Dedupe)
			for _, input := range own[0].Inputs {
				job += input.Sample
			}
		}
		if _, ok := known[job]; !ok {
			known[job], jobs = len(jobs), append(jobs, nil)
		}
		jobs[known[job]] = append(jobs[known[job]], p)
	}
	sources = sources[:0]
	for _, parts := range jobs {
		slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(a.Index, b.Index) })
		first := parts[0]
		for i := 0; first.Of > 0 && i < max(first.Of, len(parts)); i++ {
			if i >= len(parts) || parts[i].Index > i+1 {
				return nil, fault.Invalidf("corpus %s is a shard, and the sources lack shard %d/%d of the same input; name all %[3]d", first.Name, i+1, first.Of)
			} else if parts[i].Index <= i {
				return nil, fault.Invalidf("corpora %s and %s are both shard %s, which would double its counts; name one", parts[i-1].Name, parts[i].Name, parts[i].Shard)
			}
		}
		history, sources = append(history, first.history...), append(sources, first.Corpus)
		for _, p := range parts[1:] {
			whole, a := &history[len(history)-1], p.history[0]
			whole.Documents, whole.Tokens, whole.Duplicates, whole.BadRows = whole.Documents+a.Documents, whole.Tokens+a.Tokens, a.Duplicates, a.BadRows
			sources = append(sources, p.Corpus)
		}
		if first.Of > 0 {
			history[len(history)-1].Shard = ""
		}
	}
	return history, nil
}
