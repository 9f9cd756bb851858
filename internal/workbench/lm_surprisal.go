package workbench

import (
	"cmp"
	"context"
	"iter"
	"math"
	"slices"
	"sort"
	"strings"
	"unicode"

	"yuyi/internal/fault"
	"yuyi/internal/lm"
	"yuyi/internal/metric"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/record"
	"yuyi/internal/table"
	"yuyi/internal/text"
)

// LMSurprisalRequest is the request of LMSurprisal.
type LMSurprisalRequest struct {
	Unit       string  "json:\"unit\" enum:\"word,spaced,token\" default:\"word\" doc:\"the `UNIT` that gets a value\""
	Keep       float64 "json:\"keep\" default:\"1\" minimum:\"0\" maximum:\"1\" doc:\"compress the text to this `SHARE` of its words, by dropping the most predictable\""
	Boundaries bool    `json:"boundaries" doc:"count the space after a word as part of it, not the space before"`
	Context    int     "json:\"context\" minimum:\"0\" doc:\"predict each token from at most `N` others (default all that the model takes)\""
	ReadingOptions
}

// SurprisalLine is a sentence of plain text, or a record of JSONL.
type SurprisalLine struct {
	Text       string          `json:"text"`
	Tokens     []SurprisalWord `json:"tokens"`
	Compressed *string         `json:"compressed,omitempty" doc:"the words that were kept"`
	Reading    Reading         `json:"reading"`

	Source string `json:"-"`
	Line   int    `json:"-"`
	fields []byte // the record's own, as Record has them
}

// SurprisalWord is a word with its measures, in bits.
type SurprisalWord struct {
	Text       string   `json:"text"`
	Start      int      `json:"start"`
	End        int      `json:"end"`
	Surprisal  *float64 `json:"surprisal" doc:"null if nothing came before the word, if the model cannot spell it, or if it is impossible"`
	Impossible bool     `json:"impossible,omitempty" doc:"its probability is zero, so its surprisal is infinite"`
	Entropy    *float64 `json:"entropy" doc:"of the distribution that its first subword came from"`
	Subwords   int      `json:"subwords"`
	Parts      []string `json:"parts,omitempty" doc:"the words that were joined, as a subword straddles them"`
	Kept       *bool    `json:"kept,omitempty"`
}

// MarshalJSON puts a record's other fields first.
func (l SurprisalLine) MarshalJSON() ([]byte, error) {
	type plain SurprisalLine
	own, err := table.Marshal(plain(l))
	if err != nil {
		return nil, err
	}
	return slices.Concat([]byte("{"), record.FieldsWithout(l.fields, "compressed", "reading"), own[1:]), nil // those are of an earlier result
}

// LMSurprisal measures how unexpected each word is.
var LMSurprisal = Op[LMSurprisalRequest, iter.Seq2[SurprisalLine, error]]{
	Name: "lm surprisal", Summary: "Measure each word's surprisal and entropy, in bits",
	Access: ops.Read, Run: (*Workbench).surprisal,
	Help: inputHelp + `

A word's surprisal is the sum over its subwords. Words that share a subword are
joined. With no --start-token, a causal model gives the first word no value.
Each sentence or record is read alone unless --scope is document. --unit spaced
takes whatever stands between spaces, as corpora of reading times do.
The default model is ` + defaultCausal + ".",
}

func (w *Workbench) surprisal(ctx context.Context, r LMSurprisalRequest) (iter.Seq2[SurprisalLine, error], error) {
	if r.Keep == 0 {
		return nil, fault.Invalidf("--keep is 0, which would leave nothing; give a share such as 0.6")
	}
	scorer, err := w.textScorer(ctx, r.ReadingOptions)
	if err != nil {
		return nil, err
	}
	scorer.options.Context, scorer.options.Boundaries, scorer.options.Entropy = r.Context, r.Boundaries, true
	s := surpriser{textScorer: scorer, unit: r.Unit, keep: r.Keep}
	if s.made, err = scorer.reading(cmp.Or(r.Scope, sentenceScope)); err != nil {
		return nil, err
	}
	return func(yield func(SurprisalLine, error) bool) {
		for _, src := range r.Files {
			for passages, err := range passagesOf(ctx, src, r.SegmentRequest, s.made.Scope) {
				var lines []SurprisalLine
				if err == nil {
					lines, err = s.measure(ctx, passages)
				}
				if err != nil {
					yield(SurprisalLine{}, err)
					return
				}
				for _, line := range lines {
					if !yield(line, nil) {
						return
					}
				}
			}
		}
	}, nil
}

type surpriser struct {
	*textScorer
	unit string
	keep float64
	made Reading
}

func (s surpriser) measure(ctx context.Context, passages []passage) (all []SurprisalLine, err error) {
	texts, err := s.encodeAll(ctx, passages)
	if err != nil {
		return nil, err
	}
	scored, err := s.score(ctx, texts, s.options)
	if err != nil {
		return nil, err
	}
	for i, p := range passages {
		lines, err := s.linesOf(ctx, p, scored[i])
		if err != nil {
			return nil, err
		}
		if all = append(all, lines...); s.keep < 1 {
			compress(all[len(all)-len(lines):], s.keep)
		}
	}
	return all, nil
}

func (s surpriser) linesOf(ctx context.Context, p passage, scored lm.Scored) (lines []SurprisalLine, err error) {
	whole := string(p.text)
	spans, err := s.units(p, whole, scored.Tokens)
	words, points := lm.Words(whole, scored.Tokens, spans), text.OffsetsOf(whole)
	for i, r := range p.records {
		own := words[:sort.Search(len(words), func(j int) bool { return words[j].Start >= p.offsets[i]+len(r.Text) })]
		if words = words[len(own):]; r.Targets != nil {
			own = nil
			for _, target := range r.Targets {
				own = append(own, lm.WordAt(whole, scored.Tokens, target.Moved(p.offsets[i])))
			}
		}
		line := SurprisalLine{Text: r.Text, Tokens: []SurprisalWord{}, Reading: s.made, Source: r.Source, Line: r.Line, fields: r.Fields}
		origin := points.Point(p.offsets[i])
		for _, word := range own {
			out := s.word(ctx, whole, word, scored)
			out.Start, out.End = points.Point(word.Start)-origin, points.Point(word.End)-origin
			line.Tokens = append(line.Tokens, out)
		}
		lines = append(lines, line)
	}
	return lines, err
}

func (s surpriser) units(p passage, whole string, tokens []lm.Token) (spans []text.Span, err error) {
	switch s.unit {
	case "spaced":
		at := 0
		for field := range strings.FieldsSeq(whole) {
			at += strings.Index(whole[at:], field) + len(field)
			spans = append(spans, text.Span{Start: at - len(field), End: at})
		}
	case "token":
		for _, t := range tokens {
			if seen := lm.Visible(whole, t.Span); seen.Start < seen.End {
				spans = append(spans, seen)
			}
		}
	default:
		return s.words(p)
	}
	return spans, nil
}

func (s surpriser) word(ctx context.Context, whole string, word lm.Word, scored lm.Scored) SurprisalWord {
	out := SurprisalWord{Text: word.Of(whole), Subwords: word.To - word.From}
	if len(word.Parts) > 1 && s.unit != "token" {
		for _, part := range word.Parts {
			out.Parts = append(out.Parts, part.Of(whole))
		}
	}
	if word.From < scored.Skipped || word.From == word.To {
		return out
	}
	out.Entropy = inBits(scored.Predictions[word.From].Entropy)
	if !lm.Knows(s.model, scored.Tokens[word.From:word.To]...) {
		progress.Noticef(ctx, "the model's vocabulary cannot spell some words, which get no surprisal; if they are many, name another with --model")
		return out
	}
	out.Surprisal = inBits(-lm.Scored{Predictions: scored.Predictions[word.From:word.To]}.LogProb())
	if out.Impossible = out.Surprisal == nil; out.Impossible {
		progress.Noticef(ctx, "some words have probability zero, so their surprisal is infinite")
	}
	return out
}

func inBits(nats float64) *float64 { return finite(nats / math.Ln2) }

// finite rounds a figure, or is nil for one that a probability of zero made. It adds 0 to turn -0 into 0.
func finite(x float64) *float64 { return metric.Finite(metric.Rounded(x) + 0) }

// compress keeps a share of the words of all the lines together.
func compress(lines []SurprisalLine, share float64) {
	var surprisals []*float64
	for _, line := range lines {
		for _, word := range line.Tokens {
			surprisals = append(surprisals, word.Surprisal)
		}
	}
	kept := lm.Keep(surprisals, share)
	for i, line := range lines {
		var b strings.Builder
		chars, end := []rune(line.Text), 0
		for j := range line.Tokens {
			word := &line.Tokens[j]
			if word.Kept, kept = &kept[0], kept[1:]; !*word.Kept {
				continue
			}
			// Chinese words close up. Others stay apart, unless they were written together.
			between := string(chars[min(end, len(chars)):max(word.Start, min(end, len(chars)))])
			if b.Len() > 0 && between != "" && (strings.ContainsFunc(between, unicode.IsSpace) || !strings.ContainsFunc(line.Text, text.IsHan)) {
				b.WriteByte(' ')
			}
			b.WriteString(word.Text)
			end = word.End
		}
		lines[i].Compressed = new(b.String())
	}
}
