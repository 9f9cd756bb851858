package workbench

import (
	"cmp"
	"context"
	"errors"
	"math"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/metric"
	"yuyi/internal/ops"
	"yuyi/internal/progress"
	"yuyi/internal/retrieve"
	"yuyi/internal/text"
	"yuyi/internal/transformer"
	"yuyi/internal/wordnet"
)

// WordnetFindRequest is the request of WordnetFind.
type WordnetFindRequest struct {
	Pattern       string   `json:"pattern" arg:"PATTERN" doc:"a regular expression"`
	Like          string   "json:\"like\" doc:\"find the words whose meaning is like this `DESCRIPTION`\""
	In            []string "json:\"in\" doc:\"match PATTERN in these `FIELDS`, separated by commas: lemma, definition, example (default all)\""
	CaseSensitive bool     `json:"case_sensitive" doc:"tell capitals from small letters in PATTERN"`
	POS           []string "json:\"pos\" doc:\"keep these `PARTS` of speech, separated by commas: noun, verb, adjective, adverb, other\""
	Limit         int      "json:\"limit\" default:\"20\" minimum:\"0\" doc:\"list at most `N` senses; 0 means all\""
	WordnetsOption
	Shortlist int "json:\"shortlist\" default:\"500\" minimum:\"0\" doc:\"for --like, encode the `N` likeliest definitions of each wordnet; 0 means all, which takes minutes once\""
	ModelOptions
}

// FoundSenses is the result of WordnetFind.
type FoundSenses struct {
	Total  int          `json:"total" doc:"how many senses matched, or with like were ranked, whatever the limit"`
	Model  string       `json:"model,omitempty" doc:"the encoder that ranked them"`
	Senses []FoundSense `json:"senses"`
}

// FoundSense is a sense, and why it was found.
type FoundSense struct {
	SenseSummary
	Field retrieve.Field `json:"field,omitempty" doc:"the first field in which the pattern matched"`
	Text  string         `json:"text,omitempty" doc:"the word, definition or example that it matched"`
	Score *float64       `json:"score,omitempty" doc:"the cosine with the description"`
}

// WordnetFind searches wordnets.
var WordnetFind = Op[WordnetFindRequest, FoundSenses]{
	Name: "wordnet find", Summary: "Find senses by a regular expression, or by a description of their meaning",
	Access: ops.Read, Run: (*Workbench).findSenses,
	Help: `PATTERN has RE2's syntax, and may match anywhere in a word, a definition or an
example. --like is a reverse dictionary, and downloads a sentence encoder on
first use.`,
}

// wordnetHit is a hit in one of several wordnets.
type wordnetHit struct {
	retrieve.Hit
	wn *wordnet.Wordnet
}

// finder finds the hits of one request in a wordnet.
type finder func(*wordnet.Wordnet, wordnet.POSSet) ([]retrieve.Hit, error)

func (w *Workbench) findSenses(ctx context.Context, r WordnetFindRequest) (result FoundSenses, err error) {
	r.Like = strings.Join(strings.Fields(r.Like), " ")
	pos, err := partsOfSpeech(r.POS)
	if err = cmp.Or(r.check(), err); err != nil {
		return result, err
	}
	find, err := r.byPattern(ctx)
	if err != nil {
		return result, err
	}
	wordnets, err := w.openWordnets(ctx, r.Wordnets, func() string {
		// An expression's own letters, as in \w, say nothing of its language.
		if strings.ContainsFunc(r.Pattern, text.IsHan) || strings.Contains(r.Pattern, `\p{Han}`) {
			return defaultWordnet(text.Chinese)
		}
		return defaultWordnet(text.LangOf(r.Like))
	})
	if err == nil && r.Like != "" {
		find, result.Model, err = w.byMeaning(ctx, r, wordnets)
	}
	if err != nil {
		return result, err
	}
	var hits []wordnetHit
	for _, wn := range wordnets {
		found, err := find(wn, pos)
		if err != nil {
			return result, err
		}
		for _, hit := range found {
			hits = append(hits, wordnetHit{hit, wn})
		}
	}
	result.Total = len(hits)
	result.Senses, err = r.list(ctx, hits)
	return result, err
}

func (r WordnetFindRequest) check() error {
	switch {
	case r.Pattern == "" && r.Like == "":
		return fault.Invalidf("there is nothing to find; give a regular expression, or a description with --like")
	case r.Pattern != "" && r.Like != "":
		return fault.Invalidf("PATTERN is %q and --like is %q; give one, and put a description in quotation marks", r.Pattern, r.Like)
	case r.Like != "" && (len(r.In) > 0 || r.CaseSensitive):
		return fault.Invalidf("--in and --case-sensitive are for a PATTERN; leave them out with --like")
	case len(r.Like) > 2000:
		return fault.Invalidf("--like has %d bytes; describe the meaning in at most 2000", len(r.Like))
	}
	return nil
}

// list describes the best hits.
func (r WordnetFindRequest) list(ctx context.Context, hits []wordnetHit) ([]FoundSense, error) {
	slices.SortStableFunc(hits, func(a, b wordnetHit) int { return cmp.Compare(b.Score, a.Score) })
	if len(hits) == 0 {
		progress.Noticef(ctx, "no sense matches")
	}
	if 0 < r.Limit && r.Limit < len(hits) {
		if r.Like == "" {
			progress.Noticef(ctx, "these are the first %d of %d senses; --limit 0 lists all", r.Limit, len(hits))
		}
		hits = hits[:r.Limit]
	}
	senses := make([]FoundSense, len(hits))
	for i, hit := range hits {
		entry, err := readEntry(hit.wn, hit.Sense)
		if err != nil {
			return nil, err
		}
		senses[i] = FoundSense{SenseSummary: entry.SenseSummary, Field: hit.Field, Text: hit.Text}
		if r.Like != "" {
			senses[i].Score = new(metric.Rounded(float64(hit.Score)))
		}
	}
	return senses, nil
}

func (r WordnetFindRequest) byPattern(ctx context.Context) (finder, error) {
	var fields []retrieve.Field
	for _, name := range commaList(r.In) {
		field := retrieve.Field(strings.TrimSuffix(name, "s"))
		if !slices.Contains(retrieve.Fields(), field) {
			return nil, fault.Invalidf("--in is %q; it must be lemma, definition or example", name)
		}
		fields = append(fields, field)
	}
	if fields == nil {
		fields = retrieve.Fields()
	}
	// The user's own expression is compiled first, so that an error quotes just that.
	re, err := regexp.Compile(r.Pattern)
	if err == nil && !r.CaseSensitive {
		re, err = regexp.Compile("(?i)" + r.Pattern)
	}
	if wrong, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, fault.Invalidf(`PATTERN has %s: %s; put \ before a character that stands for itself (the syntax is RE2's, with no look-around or back-references)`, wrong.Code, wrong.Expr)
	}
	return func(wn *wordnet.Wordnet, pos wordnet.POSSet) ([]retrieve.Hit, error) {
		return retrieve.Match(ctx, wn, re, fields, pos)
	}, err
}

// byMeaning uses one encoder for all the wordnets, so that their scores compare.
func (w *Workbench) byMeaning(ctx context.Context, r WordnetFindRequest, wordnets []*wordnet.Wordnet) (find finder, model string, err error) {
	chinese := text.LangOf(r.Like) == text.Chinese
	english := !chinese
	for _, wn := range wordnets {
		chinese, english = chinese || wn.Info().Lang == text.Chinese, english && wn.Info().Lang == text.English
	}
	encoder, err := w.sentenceEncoder(ctx, r.ModelOptions, chinese, !english)
	if err != nil {
		return nil, "", err
	}
	return func(wn *wordnet.Wordnet, pos wordnet.POSSet) ([]retrieve.Hit, error) {
		d := retrieve.Dictionary{Wordnet: wn, Encoder: encoder, CacheDir: w.cacheDir(), Shortlist: r.Shortlist}
		return d.Like(ctx, r.Like, pos)
	}, encoder.Name(), nil
}

// sentenceEncoder is the user's, or else the default for text that has Chinese, another language, or English alone.
func (w *Workbench) sentenceEncoder(ctx context.Context, o ModelOptions, chinese, other bool) (*transformer.Encoder, error) {
	model := cmp.Or(o.model(text.English), retrieve.EnglishModel)
	if chinese || other {
		model = cmp.Or(o.model(text.Chinese), retrieve.MultilingualModel)
	}
	encoder, err := w.encoder(ctx, model, o.Precision)
	if err == nil && chinese && !encoder.ReadsChinese() {
		return nil, fault.Invalidf("model %s lacks most Chinese characters; choose another, or leave out --model", encoder.Name())
	}
	return encoder, err
}

// partsOfSpeech also takes the names that results print, and WordNet's letters. None means all.
func partsOfSpeech(names []string) (set wordnet.POSSet, err error) {
	for _, name := range commaList(names) {
		pos := wordnet.Noun
		for pos <= wordnet.Other && name != pos.String() && !strings.EqualFold(name, pos.UPOS()) && name != "nvarx"[pos:pos+1] {
			pos++
		}
		if pos > wordnet.Other {
			return 0, fault.Invalidf("--pos is %q; it must be noun, verb, adjective, adverb or other", name)
		}
		set = set.With(pos)
	}
	return cmp.Or(set, math.MaxUint8), nil
}
