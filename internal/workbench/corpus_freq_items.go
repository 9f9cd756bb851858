package workbench

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/frequency"
	"yuyi/internal/corpus/match"
	"yuyi/internal/corpus/store"
	"yuyi/internal/corpus/subset"
	"yuyi/internal/fault"
	"yuyi/internal/progress"
	"yuyi/internal/table"
	"yuyi/internal/table/sheet"
	"yuyi/internal/text"
)

// ItemOptions say what is counted and listed. Requests embed them.
type ItemOptions struct {
	Attribute string "json:\"attribute\" default:\"word\" doc:\"count the values of `ATTRIBUTE`, such as lemma, pos or sense, or of several, as lemma+pos\""
	Ngram     int    "json:\"ngram\" default:\"1\" minimum:\"1\" maximum:\"20\" doc:\"count runs of `N` tokens\""
	Within    string "json:\"within\" default:\"s\" doc:\"let no n-gram cross the edge of `STRUCTURE`: s for a sentence, doc, or corpus\""
	Folding
	NoPunct  bool        `json:"no_punct" doc:"leave out tokens with no letter or digit, and n-grams that have one"`
	Regex    string      "json:\"regex\" doc:\"keep items whose tokens match `REGEX`; or give one for each token, with spaces between\""
	POS      string      "json:\"pos\" doc:\"the same with a `REGEX` for the part of speech, such as 'NOUN|PROPN' or 'ADJ NOUN'\""
	Stoplist text.Source "json:\"stoplist\" doc:\"leave out the words in `FILE`, in any case, and n-grams that have one\""
	MinCount int         "json:\"min_count\" default:\"1\" minimum:\"0\" doc:\"leave out what occurs fewer than `N` times\""
	Limit    int         "json:\"limit\" default:\"20\" minimum:\"0\" doc:\"list at most `N` items; 0 means all\""
	LabelOptions
	TimeLimit
}

// Folding says whether words that differ only in case are counted as one. Requests embed it.
type Folding struct {
	FoldCase bool `json:"fold_case" doc:"count in lower case, all but tags"`
}

// Counting says how items were counted.
type Counting struct {
	Version    string   `json:"version"`
	Attributes []string `json:"attributes"`
	Ngram      int      `json:"ngram"`
	Within     string   `json:"within"`
	FoldCase   bool     `json:"fold_case"`
	Filters    []string `json:"filters,omitempty"`
	MeaningProvenance
}

// Counted is the text in which items were counted.
type Counted struct {
	Corpora []string `json:"corpora"` // name@digest
	Where   []string `json:"where,omitempty"`
	Rest    bool     `json:"rest,omitempty"` // without the text that it is compared with
	Tokens  int      `json:"tokens"`
}

// pool is several corpora end to end, so that they are counted as one.
type pool struct {
	*corpus.Corpus
	members []*store.Corpus
	ranges  []subset.Range // of each member
}

// pool opens the corpora in lists such as "news,blogs", each once.
func (w *Workbench) pool(lists ...string) (*pool, error) {
	p := &pool{}
	var names []string
	end := 0
	for _, name := range corpusNames(strings.Join(lists, ",")) {
		c, err := w.corpus(name)
		if err != nil {
			return nil, err
		}
		p.members, p.ranges, names = append(p.members, c), append(p.ranges, subset.Range{Start: end, End: end + c.Tokens}), append(names, name)
		end += c.Tokens
	}
	if names == nil {
		return nil, fault.Invalidf("NAME is %q; give the name of a corpus, or several with commas between them", lists[0])
	}
	p.join(strings.Join(names, ","))
	return p, nil
}

func (p *pool) join(name string) {
	var segments []*corpus.Segment
	for _, c := range p.members {
		for _, s := range c.Segments {
			segments = append(segments, new(*s)) // a copy, which gets a new Base
		}
	}
	p.Corpus = corpus.New(name, segments...)
}

// useLabels lays people's labels over the members' senses, and says what made those.
func (w *Workbench) useLabels(ctx context.Context, p *pool, o LabelOptions) (made MeaningProvenance, err error) {
	for i, c := range p.members {
		senses := w.corpusSenses(ctx, c, MeaningOptions{LabelOptions: o})
		if p.members[i], err = senses.labelled(); err != nil {
			return made, err
		}
		made.Taggers, made.Labels = append(made.Taggers, senses.made.Taggers...), append(made.Labels, senses.made.Labels...)
	}
	p.join(p.Name)
	return made, nil
}

func corpusNames(list string) (names []string) {
	for name := range strings.FieldsFuncSeq(strings.ToLower(list), isListSeparator) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func isListSeparator(r rune) bool { return strings.ContainsRune(",，、 \t\u3000", r) }

// choose returns the tokens of some members that meet the conditions of a flag.
func (p *pool) choose(ctx context.Context, list, flag string, conditions []string) (subset.Subset, Counted, error) {
	chosen, counted := subset.Subset{}, Counted{Where: conditions}
	for i, name := range corpusNames(p.Name) {
		if slices.Contains(corpusNames(list), name) {
			chosen.Add(p.ranges[i])
			counted.Corpora = append(counted.Corpora, name+"@"+p.members[i].Digest()[:12])
		}
	}
	where, err := subset.Where(ctx, p.Corpus, conditions)
	if err != nil {
		return nil, counted, fault.Errorf(fault.KindOf(err), "%s", strings.Replace(err.Error(), "--where", flag, 1))
	}
	chosen = chosen.Intersect(where)
	if counted.Tokens = chosen.Tokens(); counted.Tokens > 0 {
		return chosen, counted, nil
	}
	if len(conditions) == 0 {
		return nil, counted, fault.Invalidf("corpus %s has no tokens; add some with 'yuyi corpus append'", list)
	}
	return nil, counted, fault.Invalidf("no text of %s meets %s %s; loosen the condition", list, flag, strings.Join(conditions, " "+flag+" "))
}

// counter prepares to count the items, but only those that hold one of some words, if any are given.
func (w *Workbench) counter(ctx context.Context, p *pool, o ItemOptions, holding []string) (*frequency.Counter, Counting, error) {
	spec := frequency.Spec{N: o.Ngram, FoldCase: o.FoldCase}
	for name := range strings.FieldsFuncSeq(o.Attribute, func(r rune) bool { return r == '+' || isListSeparator(r) }) {
		if !slices.Contains(spec.Attributes, name) {
			spec.Attributes = append(spec.Attributes, name)
		}
	}
	made := Counting{Version: version, Attributes: spec.Attributes, Ngram: o.Ngram, Within: o.Within, FoldCase: o.FoldCase}
	if spec.Attributes == nil {
		return nil, made, fault.Invalidf("--attribute is %q; name one of %s", o.Attribute, strings.Join(p.Attributes, ", "))
	}
	for i, c := range p.members {
		if err := made.admit(c, o.POS != ""); err != nil {
			return nil, made, err
		}
		spec.Breaks = append(spec.Breaks, p.ranges[i].Start)
	}
	var err error
	if slices.Contains(spec.Attributes, corpus.Sense) || slices.Contains(spec.Attributes, corpus.P) {
		if made.MeaningProvenance, err = w.useLabels(ctx, p, o.LabelOptions); err != nil {
			return nil, made, err
		}
	}
	if o.Within != "corpus" {
		if spec.Within, err = p.StructureNamed(o.Within); err != nil {
			return nil, made, fmt.Errorf("--within: %w; or write corpus, to cross them all", err)
		}
	}
	if spec.Filters, made.Filters, err = o.filters(ctx, p.Corpus, spec.Attributes[0]); err != nil {
		return nil, made, err
	}
	if len(holding) > 0 {
		spec.Filters = append(spec.Filters, frequency.Filter{Attribute: spec.Attributes[0], Token: frequency.Some, Values: holding})
		made.Filters = append(made.Filters, "with "+strings.Join(holding, " or "))
	}
	counter, err := frequency.NewCounter(ctx, p.Corpus, spec)
	return counter, made, err
}

// admit checks that a corpus has what is counted.
func (m Counting) admit(c *store.Corpus, needsPOS bool) error {
	if slices.Contains(m.Attributes, corpus.Sense) && c.CheckAttribute(corpus.Sense) != nil {
		return fault.Invalidf("corpus %s has not been tagged with senses; add it with --tag, or count one sense with 'yuyi search %[1]s QUERY --count'", c.Name)
	}
	for _, name := range m.Attributes {
		if err := c.CheckAttribute(name); err != nil {
			return err
		}
	}
	if needsPOS {
		return c.CheckAttribute(corpus.POS)
	}
	return nil
}

// filters also tells them in words.
func (o ItemOptions) filters(ctx context.Context, c *corpus.Corpus, first string) (filters []frequency.Filter, told []string, err error) {
	for _, f := range []struct{ flag, attribute, patterns string }{{"--regex", first, o.Regex}, {"--pos", corpus.POS, o.POS}} {
		patterns := strings.Fields(f.patterns)
		if len(patterns) > 1 && len(patterns) != o.Ngram {
			return nil, nil, fault.Invalidf("%s has %d patterns and --ngram is %d; give one for all tokens or one for each, and write alternatives as A|B",
				f.flag, len(patterns), o.Ngram)
		}
		for token, source := range patterns {
			pattern, err := match.New(source, match.Flags{IgnoreCase: o.FoldCase})
			if f.flag == "--pos" {
				pattern, err = posPattern(ctx, c, source)
			}
			if err != nil {
				return nil, nil, fmt.Errorf("%s: %w", f.flag, err)
			}
			if len(patterns) == 1 {
				token = frequency.Every
			}
			filters = append(filters, frequency.Filter{Attribute: f.attribute, Token: token, Pattern: pattern})
		}
		if len(patterns) > 0 {
			told = append(told, f.flag+" "+f.patterns)
		}
	}
	if o.NoPunct {
		filters, told = append(filters, frequency.NoPunctuation()), append(told, "--no-punct")
	}
	if o.Stoplist.Raw != nil {
		if first != corpus.Lemma {
			first = corpus.Word
		}
		stop, err := readStoplist(o.Stoplist)
		if err != nil {
			return nil, nil, err
		}
		filters = append(filters, frequency.Filter{Attribute: first, Token: frequency.Every, Pattern: stop, Not: true})
		told = append(told, "--stoplist "+o.Stoplist.Name)
	}
	return filters, told, nil
}

// posPattern reads the REGEX of --pos, in any case. Some token must have such a tag.
func posPattern(ctx context.Context, c *corpus.Corpus, source string) (*match.Pattern, error) {
	pattern, err := match.New(source, match.Flags{IgnoreCase: true})
	if err = cmp.Or(c.CheckAttribute(corpus.POS), err); err != nil {
		return nil, err
	}
	for _, s := range c.Segments {
		if tags, err := pattern.Select(ctx, s.Attribute(corpus.POS)); err != nil || len(tags) > 0 {
			return pattern, err
		}
	}
	return nil, fault.Invalidf("no token has a tag such as %s; 'yuyi corpus freq %s --attribute pos' lists them", source, c.Name)
}

// readStoplist reads words with spaces, commas or line ends between them.
func readStoplist(src text.Source) (*match.Pattern, error) {
	words := map[string]bool{}
	for row, err := range sheet.List(src) {
		if err != nil {
			return nil, err
		}
		for field := range strings.FieldsSeq(strings.ToLower(strings.Join(row.Cells, " "))) {
			words[field] = true // it may be a comma
			for word := range strings.FieldsFuncSeq(field, func(r rune) bool { return r == ';' || r == '"' || isListSeparator(r) }) {
				words[word] = true
			}
		}
	}
	if len(words) == 0 {
		return nil, fault.Invalidf("%s has no words; write one a line", src.Name)
	}
	return match.Func(func(word string) bool { return words[strings.ToLower(word)] }), nil
}

// oneMore is the limit with which to count, so that cut can tell whether it hides anything.
func (o ItemOptions) oneMore() int {
	if o.Limit == 0 {
		return 0
	}
	return max(o.Limit, o.Limit+1) // which may overflow
}

func (o ItemOptions) cut(ctx context.Context, list *frequency.List) {
	if o.Limit > 0 && list.Len() > o.Limit {
		list.Counts = list.Counts[:o.Limit]
		progress.Noticef(ctx, "there are more items than %d; --limit 0 lists all", o.Limit)
	}
}

// itemRows is a table with some rows for each item, which begin with its attributes.
func itemRows(ctx context.Context, list *frequency.List, each int, columns []string, rest func(l *table.Line, item, row int)) table.Rows {
	return table.Rows{Columns: slices.Concat(list.Attributes, columns), Len: list.Len() * each, Row: func(l *table.Line, i int) {
		if i%4096 == 0 && ctx.Err() != nil {
			fault.Raise(context.Cause(ctx))
		}
		item, row := i, 0
		if each > 1 {
			item, row = i/each, i%each
		}
		for attribute := range list.Attributes {
			l.Append(func(b []byte) []byte { return list.AppendItem(b, item, attribute) })
		}
		rest(l, item, row)
	}}
}
