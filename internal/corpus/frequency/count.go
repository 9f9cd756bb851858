package frequency

import (
	"context"
	"maps"
	"slices"
	"strings"

	"yuyi/internal/corpus/subset"
)

// Sort is the order of a list: the highest first, and ties in the order of their values.
type Sort string

// The orders.
const (
	ByCount     Sort = "count"
	ByItem      Sort = "item"
	ByDocuments Sort = "documents"
	ByARF       Sort = "arf"
)

// Options say where to count, and what to list.
type Options struct {
	Where           subset.Subset
	MinCount, Limit int // Limit 0 is all
	Sort            Sort
	Dispersion      bool       // ByDocuments and ByARF need it
	Groups          *Partition // of Where; an item is counted in the group of its first token
}

// Count lists the items.
func (k *Counter) Count(ctx context.Context, o Options) (*List, error) {
	err := k.checkTagged(o.Where)
	if err != nil {
		return nil, err
	}
	job := &walk{Counter: k, where: o.Where, least: o.MinCount, limit: o.Limit}
	job.by = map[Sort]order{ByItem: byKey, ByDocuments: byCappedScore, ByARF: byCappedScore}[o.Sort]
	if o.Dispersion || o.Groups != nil {
		var documents *documents
		if o.Dispersion {
			documents = documentsOf(k.corpus, o.Where)
		}
		job.newGauge = func() gauge { return &spread{documents: documents, groups: o.Groups, sort: o.Sort} }
	}
	if job.sizes, err = k.columns[0].Counts(ctx, o.Where); err != nil {
		return nil, err
	}
	if !k.indexed() || job.newGauge != nil {
		if job.starts, err = k.starts(ctx, o.Where); err != nil {
			return nil, err
		}
	}
	return job.run(ctx)
}

// indexed reports whether the items' counts are those of a vocabulary.
func (k *Counter) indexed() bool { return len(k.columns) == 1 && k.marked == nil && k.continues == nil }

// Find lists the given words and phrases in their order, whatever the counter's
// N and the limit. Each is values of the first attribute, with spaces between
// them, and has a row for each way that the other attributes go with it. One
// that does not occur has a row with the count 0.
func (k *Counter) Find(ctx context.Context, phrases []string, o Options) (*List, error) {
	byLength := map[int][][]string{}
	var names []string
	for _, phrase := range phrases {
		tokens := k.tokensOf(phrase)
		if name := strings.Join(tokens, " "); !slices.Contains(names, name) {
			names, byLength[len(tokens)] = append(names, name), append(byLength[len(tokens)], tokens)
		}
	}
	type row struct {
		*List
		i int
	}
	found := map[string][]row{}
	least := o.MinCount
	o.Limit, o.MinCount = 0, 1
	for _, n := range slices.Sorted(maps.Keys(byLength)) {
		list, err := k.countPhrases(ctx, byLength[n], o)
		if err != nil {
			return nil, err
		}
		for i := range list.Len() {
			name := list.Item(i)[0]
			found[name] = append(found[name], row{list, i})
		}
	}
	l := &List{Attributes: k.Attributes}
	add := func(item []string, count int, detail Detail) {
		if count >= least || least <= 1 {
			l.named, l.Counts, l.Details = append(l.named, item), append(l.Counts, count), append(l.Details, detail)
		}
	}
	for _, name := range names {
		if found[name] == nil {
			add(append([]string{name}, make([]string, len(k.Attributes)-1)...), 0, Detail{})
		}
		for _, r := range found[name] {
			var detail Detail
			if r.Details != nil {
				detail = r.Details[r.i]
			}
			add(r.Item(r.i), r.Counts[r.i], detail)
		}
	}
	return l, nil
}

func (k *Counter) tokensOf(phrase string) []string {
	first := k.columns[0]
	if _, found := first.Find(phrase); found || strings.TrimSpace(phrase) == "" { // a token may hold a space
		return []string{first.Fold(phrase)}
	}
	return strings.Fields(first.Fold(phrase))
}

// Unknown returns the first of a phrase's tokens that the corpus has nowhere.
func (k *Counter) Unknown(phrase string) (token string, ok bool) {
	for _, token := range k.tokensOf(phrase) {
		if _, found := k.columns[0].Find(token); !found {
			return token, true
		}
	}
	return "", false
}

// countPhrases lists phrases of one length, and others that are made of their tokens.
func (k *Counter) countPhrases(ctx context.Context, phrases [][]string, o Options) (*List, error) {
	spec := k.Spec
	spec.N, spec.Filters = len(phrases[0]), slices.Clone(spec.Filters)
	for token := range spec.N {
		f := Filter{Attribute: k.Attributes[0], Token: token}
		for _, phrase := range phrases {
			f.Values = append(f.Values, phrase[token])
		}
		spec.Filters = append(spec.Filters, f)
	}
	counter, err := k.with(ctx, spec)
	if err != nil {
		return nil, err
	}
	return counter.Count(ctx, o)
}

// PerMillion is a count's share of some tokens.
func PerMillion(count, tokens int) float64 { return float64(count) * 1e6 / float64(tokens) }
