package layer

import (
	"context"
	"sync/atomic"
	"time"

	"yuyi/internal/corpus"
	"yuyi/internal/parallel"
	"yuyi/internal/progress"
	"yuyi/internal/sense"
	"yuyi/internal/text"
)

// Tags returns the tags of the tokens at some positions in a corpus. It first
// tags those of their sentences that need it.
func (l *Layer) Tags(ctx context.Context, c *corpus.Corpus, positions []int) ([]Tag, error) {
	var units []unit
	for _, pos := range positions {
		if s, local := c.Locate(pos); !s.Tagged() && len(l.overruled.Within(pos, pos+1)) == 0 {
			units = append(units, unitAt(s, local))
		}
	}
	if err := l.tagAll(ctx, units); err != nil {
		return nil, err
	}
	tags := make([]Tag, len(positions))
	for i, pos := range positions {
		s, local := c.Locate(pos)
		tags[i], _ = l.At(s, local)
	}
	return tags, nil
}

const (
	batchTokens = 2000
	// tokensPerSecond is a rough figure for one core, with sense vectors at hand.
	tokensPerSecond = 3000
	// saveEvery is the most work that a crash loses, beyond the batches under way.
	saveEvery = 5 * time.Second
)

// batches cuts units into runs that give each core some work, and counts their tokens.
func batches(units []unit) (runs [][]unit, tokens int) {
	for _, u := range units {
		tokens += u.to - u.from
	}
	size, start := 0, 0
	for i, u := range units {
		if size += u.to - u.from; size >= min(batchTokens, tokens/parallel.Workers()) || i == len(units)-1 {
			runs, start, size = append(runs, units[start:i+1]), i+1, 0
		}
	}
	return runs, tokens
}

// tagAll tags the units that need it, each distinct sentence once, on all cores.
func (l *Layer) tagAll(ctx context.Context, units []unit) error {
	var distinct []unit
	copies := map[key][]unit{}
	for _, u := range units {
		if s := l.sentence(u); !s.tagged {
			if copies[s.key] = append(copies[s.key], u); len(copies[s.key]) == 1 {
				distinct = append(distinct, u)
			}
		}
	}
	return l.inBatches(ctx, distinct, func(ctx context.Context, run []unit) error {
		if err := l.tag(ctx, run); err != nil {
			return err
		}
		for _, u := range run {
			tagged := l.sentence(u)
			for _, same := range copies[tagged.key] {
				l.remember(same, tagged)
			}
		}
		return nil
	})
}

// inBatches has runs of units tagged on all cores, and saves what is found as it goes.
func (l *Layer) inBatches(ctx context.Context, units []unit, tag func(context.Context, []unit) error) error {
	if len(units) == 0 {
		return nil
	}
	runs, tokens := batches(units)
	progress.Noticef(ctx, "tagging %d of the corpus's sentences (%d tokens) with senses: about %s, and longer for words that are new to the tagger; the tags are kept, even if you interrupt",
		len(units), tokens, progress.RoughTime(time.Second/tokensPerSecond*time.Duration(tokens/parallel.Workers())))
	task := progress.Start(ctx, "tagging sentences", int64(len(units)), progress.Items)
	defer task.Done()
	defer l.save(ctx)
	var saves atomic.Int64
	began := time.Now()
	return parallel.Each(ctx, len(runs), func(ctx context.Context, _, i int) error {
		if err := tag(ctx, runs[i]); err != nil {
			return err
		}
		task.Add(int64(len(runs[i])))
		if due := int64(time.Since(began) / saveEvery); saves.Swap(due) < due {
			l.save(ctx)
		}
		return nil
	})
}

func (l *Layer) save(ctx context.Context) {
	if err := l.store.flush(); err != nil {
		progress.Noticef(ctx, "tags cannot be kept in %s, so each run finds them again; free some space, or set YUYI_HOME to a folder that you can write", l.store.dir)
	}
}

func (l *Layer) analyse(units []unit) ([]*sense.Sentence, error) {
	given := make([]text.Sentence, len(units))
	for i, u := range units {
		given[i].Text, given[i].Tokens = u.text()
	}
	return l.tagger.Analyse(given)
}

func (l *Layer) tag(ctx context.Context, units []unit) error {
	sentences, err := l.analyse(units)
	if err == nil {
		err = l.tagger.Tag(ctx, sentences)
	}
	if err != nil {
		return err
	}
	for i, u := range units {
		s, record := &sentence{key: l.sentence(u).key}, encode(sentences[i].Labels)
		s.labels, s.tagged = decode(record)
		l.remember(u, s)
		l.store.put(s.key, record)
	}
	return nil
}
