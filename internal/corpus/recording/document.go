package recording

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"yuyi/internal/corpus"
	"yuyi/internal/fault"
	"yuyi/internal/text"
)

// placed is an interval with its tier's name.
type placed struct {
	interval
	tier string
}

func (t *transcript) document(ctx context.Context, src text.Source, o Options) (d *corpus.Document, err error) {
	for _, tier := range t.tiers {
		tier.tidy()
	}
	var taken []speech
	var missing []string
	if len(o.Tier) > 0 {
		taken, missing, err = t.chosen(o.Tier)
	} else {
		taken, err = t.guessed()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", src.Name, err)
	}
	if t.rolled {
		o.notice(ctx, src, "the captions roll up, so a line that stays on the screen is read once")
	}
	if len(missing) > 0 {
		o.notice(ctx, src, "there is no tier "+quoted(missing))
	}
	if len(o.Tier) == 0 && (len(t.tiers) > 1 || len(taken) == 0) {
		o.notice(ctx, src, t.account(taken))
	}
	d = &corpus.Document{}
	if media := mediaOf(src, t.media, o.Media); media != "" {
		d.Meta = []corpus.Field{{Name: corpus.Media, Value: media}}
	}
	if write(d, t.utterances(taken, len(o.Tier) == 0)); len(d.Text) > corpus.MaxText {
		return nil, fault.Invalidf("%s has over %d MB of speech for one recording; divide it into several files", src.Name, corpus.MaxText>>20)
	}
	for _, tier := range t.tiers {
		for _, in := range tier.intervals {
			fields := placed{in, tier.name}.attributes(corpus.Field{Name: corpus.Value, Value: in.value})
			d.Regions = append(d.Regions, corpus.Region{Name: corpus.Annotation, Attributes: fields})
		}
	}
	return d, nil
}

// tidy drops the empty intervals that fill a tier's silences, and puts the others in order.
func (t *tier) tidy() {
	_, speaker := splitSpeaker(t.name)
	t.speaker = cmp.Or(t.speaker, speaker)
	for i := range t.intervals {
		in := &t.intervals[i]
		trimmed := strings.TrimLeftFunc(in.value, unicode.IsSpace)
		lead := len(in.value) - len(trimmed)
		in.value, in.speaker = strings.TrimSpace(trimmed), cmp.Or(in.speaker, t.speaker)
		for j := range in.parts {
			in.parts[j].from = min(max(in.parts[j].from-lead, 0), len(in.value))
		}
	}
	t.intervals = slices.DeleteFunc(t.intervals, func(in interval) bool { return in.value == "" })
	slices.SortStableFunc(t.intervals, inTime)
	// A table names the speaker on each row.
	if len(t.intervals) > 0 && !slices.ContainsFunc(t.intervals, func(in interval) bool { return in.speaker != t.intervals[0].speaker }) {
		t.speaker = t.intervals[0].speaker
	}
}

// account says which tiers were taken as speech.
func (t *transcript) account(taken []speech) string {
	var spoken, finer, others []string
	for _, tier := range t.tiers {
		switch {
		case slices.ContainsFunc(taken, func(s speech) bool { return s.tier == tier }):
			spoken = append(spoken, tier.name)
		case slices.ContainsFunc(taken, func(s speech) bool { return s.finer == tier }):
			finer = append(finer, tier.name)
		default:
			others = append(others, tier.name)
		}
	}
	account := "the speech is from " + quoted(spoken)
	if len(spoken) == 0 {
		account = "no tier holds speech, so there is no text"
	}
	if len(finer) > 0 {
		account += ", timed by " + quoted(finer)
	}
	if len(others) > 0 {
		account += "; kept as annotations only: " + quoted(others)
	}
	return account + "; --tier chooses otherwise"
}

// utterances lists the speech in order of time. With strays, it takes in the
// words of a finer tier that lie in no utterance.
func (t *transcript) utterances(taken []speech, strays bool) (all []placed) {
	used := map[*tier][]bool{}
	for _, s := range taken {
		if len(taken) > 1 && !t.spoken { // such tiers are named for their speakers
			s.nameSpeaker()
		}
		list := s.intervals
		if s.finer == nil && s.ofWords() && !t.cues {
			list = joined(list)
		}
		if s.finer != nil && used[s.finer] == nil {
			used[s.finer] = make([]bool, len(s.finer.intervals))
		}
		for _, u := range list {
			if s.finer != nil {
				u.parts = timed(u, s.finer.within(u))
				for i, to := s.finer.between(u.Clip); i < to; i++ {
					used[s.finer][i] = true
				}
			}
			all = append(all, placed{u, s.name})
		}
	}
	for _, tier := range t.tiers {
		var left []interval
		for i, inside := range used[tier] {
			if strays && !inside {
				left = append(left, tier.intervals[i])
			}
		}
		for _, u := range joined(left) {
			all = append(all, placed{u, tier.name})
		}
	}
	slices.SortStableFunc(all, func(a, b placed) int { return inTime(a.interval, b.interval) })
	return all
}

func (t *tier) nameSpeaker() {
	for i := range t.intervals {
		t.intervals[i].speaker = cmp.Or(t.intervals[i].speaker, t.name)
	}
}

// write gives a document its text, an utterance a line.
func write(d *corpus.Document, utterances []placed) {
	var b strings.Builder
	for _, u := range utterances {
		at := b.Len()
		b.WriteString(u.value + "\n")
		d.Regions = append(d.Regions, corpus.Region{Name: corpus.Utterance, Start: at, End: at + len(u.value), Attributes: u.attributes()})
		if len(u.parts) == 0 {
			u.parts = []part{{Clip: u.Clip}}
		}
		for i, p := range u.parts {
			span := text.Span{Start: at + p.from, End: at + len(u.value)}
			if i == 0 {
				span.Start = at
			}
			if i+1 < len(u.parts) {
				span.End = at + u.parts[i+1].from
			}
			if strings.TrimSpace(span.Of(b.String())) != "" {
				d.Regions = append(d.Regions, corpus.Region{Name: corpus.Time, Span: span, Attributes: append(timeFields(p.Clip), p.fields...)})
			}
		}
	}
	d.Text = b.String()
}

func (p placed) attributes(more ...corpus.Field) []corpus.Field {
	var fields []corpus.Field
	for _, f := range slices.Concat([]corpus.Field{{Name: corpus.Speaker, Value: p.speaker}, {Name: corpus.Tier, Value: p.tier}}, more, timeFields(p.Clip), p.fields) {
		if f.Value != "" && corpus.Lookup(fields, f.Name) == "" {
			fields = append(fields, f)
		}
	}
	return fields
}
