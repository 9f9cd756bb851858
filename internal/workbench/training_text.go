package workbench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"strings"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/concordance"
	"yuyi/internal/corpus/store"
	"yuyi/internal/corpus/subset"
	"yuyi/internal/corpus/tokens"
	"yuyi/internal/embed"
	"yuyi/internal/fault"
	"yuyi/internal/ingest"
	"yuyi/internal/ops"
	"yuyi/internal/text"
)

// TrainingText names the text that a model learns from, and says what its words are. Requests embed it,
// and their commands search folders for source.Extensions.
type TrainingText struct {
	Files     []text.Source `json:"files" arg:"FILE" text:"no" doc:"the text, if it is not a corpus"`
	Corpus    string        "json:\"corpus\" doc:\"learn from the corpus `NAME`\""
	Where     []string      "json:\"where\" doc:\"take only the text whose metadata meets `CONDITION`, such as genre=news or date=2019..2020-06\""
	Split     string        "json:\"split\" enum:\"spaces,characters\" doc:\"take each line of the files as a sentence, cut into tokens by `RULE` and not by the segmenter\""
	Attribute string        "json:\"attribute\" doc:\"read the tokens as their `ATTRIBUTE`, such as lemma or sense (default word)\""
	Case      string        "json:\"case\" enum:\"lower,keep\" doc:\"what to do with `CAPITALS`, if not the method's default\""
	Punct     string        "json:\"punct\" enum:\"drop,keep\" doc:\"what to do with `PUNCTUATION`, if not the method's default\""
	MinCount  int           "json:\"min_count\" minimum:\"0\" doc:\"leave out words that occur fewer than `N` times, if not the method's default\""
	MaxWords  int           "json:\"max_words\" minimum:\"0\" doc:\"keep only the `N` commonest words\""
}

// TextUsed says what a model learnt from.
type TextUsed struct {
	Corpus string        `json:"corpus,omitempty" doc:"name@digest"`
	Where  []string      `json:"where,omitempty"`
	Files  []store.Input `json:"files,omitempty"`
	Split  string        `json:"split,omitempty"`
	tokens.Options
	Tokens    int `json:"tokens"`
	Documents int `json:"documents"`
	MeaningProvenance
}

// String names the corpus or the files.
func (u TextUsed) String() string {
	if len(u.Files) > 1 {
		return fmt.Sprintf("%s and %d more files", u.Files[0].Name, len(u.Files)-1)
	} else if len(u.Files) > 0 {
		return u.Files[0].Name
	}
	return strings.Join(append([]string{u.Corpus}, u.Where...), " --where ")
}

// textTokens is a TrainingText that is being read.
type textTokens struct {
	*tokens.Text
	Used     TextUsed
	wordnets []store.Wordnet // with which its corpus was made
	dir      string          // for temporary files
	files    *store.Writer   // of a corpus there
}

// note records the text among what made a space, by the names of its options.
func (t *textTokens) note(info *embed.Info) {
	u, choose := t.Used, map[bool][2]string{true: {"lower", "drop"}, false: {"keep", "keep"}}
	info.Lower = u.Lower
	for name, value := range map[string]any{
		"corpus": u.Corpus, "files": u.Files, "attribute": u.Attribute, "case": choose[u.Lower][0], "punct": choose[u.NoPunct][1],
		"min_count": u.MinCount, "tokens": u.Tokens, "senses": u.MeaningProvenance.String(),
	} {
		if !reflect.ValueOf(value).IsZero() {
			info.Note(name, value)
		}
	}
}

// Close deletes what was made from files.
func (t *textTokens) Close() (err error) {
	if t.Text != nil {
		err = t.Text.Close()
	}
	if t.files != nil {
		t.files.Close()
	}
	return errors.Join(err, os.RemoveAll(t.dir))
}

// openTokens opens a text, which the caller closes. A method's defaults hold
// where the request says nothing. The vocabulary is not empty.
func (w *Workbench) openTokens(ctx context.Context, r TrainingText, defaults tokens.Options) (_ *textTokens, err error) {
	if err := r.check(defaults); err != nil {
		return nil, err
	}
	t := &textTokens{Used: TextUsed{Where: r.Where, Split: r.Split, Options: r.over(defaults)}}
	if r.Corpus != "" {
		err = w.readCorpus(ctx, r, t)
	} else {
		err = w.readFiles(ctx, r, t)
	}
	switch {
	case err != nil:
	case t.Tokens == 0:
		err = fault.Invalidf("%s has no words to learn from; check the input", t.Used)
	case len(t.Words) == 0:
		err = fault.Invalidf("no word of %s occurs %d times; give more text, or --min-count 1", t.Used, t.Used.MinCount)
	default:
		t.Used.Tokens, t.Used.Documents = t.Tokens, t.Documents
		return t, nil
	}
	_ = t.Close() // the first error is the one to tell
	return nil, err
}

func (r TrainingText) check(defaults tokens.Options) error {
	switch {
	case r.Corpus == "" && len(r.Files) == 0:
		return fault.Invalidf("there is no text to learn from; name files, or give --corpus NAME")
	case r.Corpus != "" && len(r.Files) > 0:
		return fault.Invalidf("both files and --corpus are given; give one, or add the files with 'yuyi corpus append %s'", r.Corpus)
	case r.Corpus != "" && r.Split != "":
		return fault.Invalidf("--split is for files; the tokens of corpus %s were fixed when it was added", r.Corpus)
	case r.Split != "" && (len(r.Where) > 0 || cmp.Or(r.Attribute, corpus.Word) != corpus.Word || defaults.Entities != ""):
		return fault.Invalidf("with --split the files have only words, and no lemmas, senses, entities or metadata; leave it out, or give --corpus")
	}
	return nil
}

func (r TrainingText) over(o tokens.Options) tokens.Options {
	o.Attribute, o.MinCount, o.MaxWords = cmp.Or(r.Attribute, o.Attribute, corpus.Word), cmp.Or(r.MinCount, o.MinCount, 1), cmp.Or(r.MaxWords, o.MaxWords)
	o.Lower, o.NoPunct = r.Case == "lower" || r.Case == "" && o.Lower, r.Punct == "drop" || r.Punct == "" && o.NoPunct
	return o
}

func (u TextUsed) needsSenses() bool {
	return u.Attribute == corpus.Sense || u.Entities == corpus.Sense
}

func (w *Workbench) readCorpus(ctx context.Context, r TrainingText, t *textTokens) error {
	c, where, err := w.subcorpus(ctx, CorpusOptions{CorpusName{r.Corpus}, r.Where})
	if err != nil {
		return err
	}
	if t.Used.Corpus = c.Name + "@" + c.Digest()[:12]; t.Used.needsSenses() {
		if !concordance.Tagged(c.Corpus) {
			return fault.Invalidf("corpus %s does not store senses for all its text; add it again with --tag", c.Name)
		}
		senses := w.corpusSenses(ctx, c, MeaningOptions{})
		if c, err = senses.labelled(); err != nil {
			return err
		}
		t.Used.MeaningProvenance = senses.provenance()
	}
	t.wordnets = c.Settings.Wordnets
	t.Text, err = tokens.FromCorpus(ctx, c.Corpus, where, t.Used.Options)
	return err
}

// readFiles makes a temporary corpus of files that are not simply split, so that they are read as by 'corpus add'.
func (w *Workbench) readFiles(ctx context.Context, r TrainingText, t *textTokens) error {
	inputs, err := ingest.Describe(r.Files)
	if err != nil {
		return err
	}
	t.Used.Files = inputs
	if t.dir, err = w.TempDir(); err != nil {
		return err
	}
	if r.Split != "" {
		t.Text, err = tokens.FromFiles(ctx, r.Files, tokens.Split(r.Split), t.dir, t.Used.Options)
		return err
	}
	add := ops.Defaults[CorpusAddRequest]()
	add.Files, add.Tag = r.Files, t.Used.needsSenses()
	settings, err := add.settings()
	if err != nil {
		return err
	}
	if t.files, err = store.Store(t.dir).Lock(ctx, "files"); err != nil {
		return err
	}
	if _, err := w.ingest(ctx, w.ingestion(add.CorpusAppendRequest, t.files, settings)); err != nil {
		return err
	}
	c, err := t.files.Current()
	if err != nil {
		return err
	}
	t.Used.MeaningProvenance = w.corpusSenses(ctx, c, MeaningOptions{}).provenance() // the tagger, if one ran
	where, err := subset.Where(ctx, c.Corpus, r.Where)
	if err == nil {
		t.Text, err = tokens.FromCorpus(ctx, c.Corpus, where, t.Used.Options)
	}
	return err
}
