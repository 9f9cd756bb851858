package workbench

import (
	"context"
	"slices"
	"strings"

	"yuyi/internal/corpus/frequency"
	"yuyi/internal/corpus/subset"
	"yuyi/internal/fault"
	"yuyi/internal/metric"
	"yuyi/internal/progress"
	"yuyi/internal/table"
)

// CorpusFreqRequest asks for a frequency list.
type CorpusFreqRequest struct {
	CorpusOptions
	Words []string `json:"words" arg:"WORD" doc:"words or phrases to count, instead of the commonest"`
	ItemOptions
	By         []string "json:\"by\" doc:\"count in each group of `METADATA`, such as genre, date:year or board,date:month\""
	Dispersion bool     `json:"dispersion" doc:"add the number of documents, the average reduced frequency and Gries's DP"`
	Sort       string   "json:\"sort\" default:\"count\" enum:\"count,item,documents,arf\" doc:\"list in the order of `KEY`\""
}

// Frequencies is items with their counts.
type Frequencies struct {
	Counting
	Counted
	By     []string          `json:"by,omitempty"`
	Groups []frequency.Group `json:"-"`
	Items  *frequency.List   `json:"-"`
	Rows   table.Rows        `json:"-"`
}

// CorpusFreq counts words and n-grams.
var CorpusFreq = Op[CorpusFreqRequest, Frequencies]{
	Name:    "corpus freq",
	Summary: "Count words, lemmas, senses or n-grams, in all or by group",
	Help: `NAME may be several corpora with commas between them, which are counted as one.
Without WORD the commonest items are listed. With --ngram, single WORDs choose
the n-grams that hold one of them.

An n-gram stays within a sentence, unless --within says otherwise. Per million
is of all the tokens that --where chooses, or of the group's, with punctuation.
With --by, low and high are its 95% Wilson interval.`,
	Run: (*Workbench).corpusFreq,
}

func (w *Workbench) corpusFreq(ctx context.Context, r CorpusFreqRequest) (f Frequencies, err error) {
	o := frequency.Options{MinCount: r.MinCount, Limit: r.oneMore(), Sort: frequency.Sort(r.Sort)}
	o.Dispersion = r.Dispersion || o.Sort == frequency.ByDocuments || o.Sort == frequency.ByARF
	if r.Dispersion && len(r.By) > 0 {
		return f, fault.Invalidf("--dispersion is over all the text, and --by divides it; give one of them, and choose a part with --where")
	}
	holding, err := r.holding()
	if err != nil {
		return f, err
	}
	limited, cancel := r.limit(ctx)
	defer cancel()
	p, err := w.pool(r.Name)
	if err != nil {
		return f, err
	}
	if o.Where, f.Counted, err = p.choose(limited, r.Name, "--where", r.Where); err != nil {
		return f, err
	}
	if o.Groups, err = f.divide(limited, p, o.Where, r.By); err != nil {
		return f, err
	}
	counter, made, err := w.counter(limited, p, r.ItemOptions, holding)
	if f.Counting = made; err != nil {
		return f, err
	}
	if len(r.Words) > len(holding) {
		f.Items, err = counter.Find(limited, r.Words, o)
	} else if f.Items, err = counter.Count(limited, o); err == nil {
		r.cut(ctx, f.Items)
	}
	if err != nil {
		return f, err
	}
	for _, word := range r.Words {
		if token, unknown := counter.Unknown(word); unknown {
			progress.Noticef(ctx, "no token has the %s %q; write a phrase with spaces between its tokens, and a pattern as --regex", made.Attributes[0], token)
			break
		}
	}
	if f.Rows = f.listRows(ctx, o.Dispersion); o.Groups != nil {
		f.Rows = f.groupRows(ctx)
	}
	return f, nil
}

// holding returns the words if they choose the n-grams, and nil if they are themselves the items.
func (r CorpusFreqRequest) holding() ([]string, error) {
	longest := 0
	for _, word := range r.Words {
		n := len(strings.Fields(word))
		if n == 0 {
			return nil, fault.Invalidf("a WORD is empty; leave it out to list the commonest")
		}
		longest = max(longest, n)
	}
	if r.Ngram > 1 && longest == 1 {
		return r.Words, nil
	}
	for _, word := range r.Words {
		if n := len(strings.Fields(word)); r.Ngram > 1 && n != r.Ngram {
			return nil, fault.Invalidf("%q is no %d-gram; leave out --ngram to count phrases of any length, or choose n-grams by --regex", word, r.Ngram)
		}
	}
	return nil, nil
}

func (f *Frequencies) divide(ctx context.Context, p *pool, where subset.Subset, names []string) (*frequency.Partition, error) {
	by, err := subset.By(p.Corpus, names)
	if err != nil || len(by) == 0 {
		return nil, err
	}
	for _, criterion := range by {
		f.By = append(f.By, criterion.Label)
	}
	groups, err := frequency.Divide(ctx, p.Corpus, where, by)
	if err == nil {
		f.Groups = groups.Groups
	}
	return groups, err
}

func (f Frequencies) listRows(ctx context.Context, dispersion bool) table.Rows {
	columns, items, tokens := []string{"count", "per_million"}, f.Items, f.Tokens
	if dispersion {
		columns = append(columns, "documents", "arf", "dp")
	}
	return itemRows(ctx, items, 1, columns, func(l *table.Line, item, _ int) {
		count := items.Counts[item]
		l.Int(count)
		if l.Float(frequency.PerMillion(count, tokens)); !dispersion {
			return
		}
		d := &items.Details[item]
		l.Int(d.Documents)
		if l.Float(d.ARF); count > 0 {
			l.Float(d.DP)
		} else {
			l.Missing("")
		}
	})
}

// Rate is an item's frequency in a group. All but Count are per million tokens.
type Rate struct {
	Count                 int
	PerMillion, Low, High float64
}

// In returns an item's frequency in one of the Groups.
func (f *Frequencies) In(item, group int) Rate {
	count, tokens := f.Items.Details[item].In(group), f.Groups[group].Tokens
	low, high := metric.Wilson(count, tokens)
	return Rate{count, frequency.PerMillion(count, tokens), 1e6 * low, 1e6 * high}
}

// NoValue is how a table or a chart names the group that lacks some metadata.
const NoValue = "(none)"

func (f Frequencies) groupRows(ctx context.Context) table.Rows {
	own := []string{"count", "tokens", "per_million", "low", "high"}
	columns := slices.Clone(f.By)
	for i, name := range columns {
		if slices.Contains(own, name) || slices.Contains(f.Attributes, name) {
			columns[i] = "by_" + name
		}
	}
	return itemRows(ctx, f.Items, len(f.Groups), append(columns, own...), func(l *table.Line, item, group int) {
		for _, label := range f.Groups[group].Labels {
			if label == "" {
				l.Missing(NoValue)
			} else {
				l.Text(label)
			}
		}
		rate := f.In(item, group)
		l.Int(rate.Count)
		l.Int(f.Groups[group].Tokens)
		l.Float(rate.PerMillion)
		l.Float(rate.Low)
		l.Float(rate.High)
	})
}
