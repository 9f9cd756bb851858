package workbench

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"yuyi/internal/corpus/conllu"
	"yuyi/internal/fault"
	"yuyi/internal/gold"
	"yuyi/internal/ops"
	"yuyi/internal/segment"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// EvalPOSRequest is the request of EvalPOS.
type EvalPOSRequest struct {
	Gold    text.Source `json:"gold" arg:"GOLD" required:"true" doc:"an English .conllu file, or Chinese with CKIP tags"`
	Wordnet string      "json:\"wordnet\" doc:\"`ID` of the wordnet that helps, or none (default pwn30 or cwn, if it is on this machine)\""
	WordOptions
}

// POSScores is the result of EvalPOS. Scores are shares from 0 to 1, and are
// missing where the gold file has nothing to compare with.
type POSScores struct {
	Lang          text.Lang `json:"lang"`
	Wordnet       string    `json:"wordnet"`
	Tokens        int       `json:"tokens"`
	Accuracy      float64   `json:"accuracy" doc:"of tags, given the gold tokens"`
	LemmaAccuracy *float64  `json:"lemma_accuracy" doc:"given the gold tokens, ignoring case"`
	SentenceF1    *float64  `json:"sentence_f1" doc:"from raw text, as are the scores below"`
	TokenF1       float64   `json:"token_f1"`
	POSF1         float64   `json:"pos_f1" doc:"of tokens with the right span and tag"`
}

// EvalPOS scores tags and lemmas.
var EvalPOS = Op[EvalPOSRequest, POSScores]{
	Name: "eval pos", Summary: "Score tags and lemmas against a treebank", Access: ops.Read, Run: (*Workbench).evalPOS,
	Help: `GOLD is English CoNLL-U if its name ends in .conllu, and otherwise Chinese, in
the Sinica Treebank's layout or as words such as 茶(Na). --lang overrules the
name: Chinese CoNLL-U needs --lang zh, and CKIP's tags in its fifth column.

accuracy and lemma_accuracy are given the gold tokens. The F1 scores start from
raw text: English paragraphs, or Chinese lines.`,
}

func (w *Workbench) evalPOS(ctx context.Context, r EvalPOSRequest) (POSScores, error) {
	result := POSScores{Lang: r.Lang}
	if result.Lang == "" {
		if result.Lang = text.Chinese; r.Gold.Ext() == ".conllu" {
			result.Lang = text.English
		}
	}
	wn, err := w.helpingWordnet(ctx, r.Wordnet, result.Lang)
	if err != nil {
		return result, err
	}
	result.Wordnet = idOrNone(wn)
	wordnetFor := func(lang text.Lang) (*wordnet.Wordnet, error) {
		if lang != result.Lang {
			return nil, nil
		}
		return wn, nil
	}
	score := w.scoreEnglish
	if result.Lang == text.Chinese {
		score = w.scoreChinese
	}
	given, raw, err := score(ctx, r, wordnetFor)
	if err != nil {
		return result, err
	}
	result.Tokens, result.Accuracy = given.Tags.Gold, given.Tags.Recall()
	result.TokenF1, result.POSF1 = raw.Tokens.F1(), raw.Tags.F1()
	if result.Lang == text.English {
		result.SentenceF1 = new(raw.Sentences.F1())
		if given.Lemmas.Gold > 0 {
			result.LemmaAccuracy = new(given.Lemmas.Recall())
		}
	}
	return result, nil
}

// helpingWordnet is nil for "none", and for a default wordnet that is not on this machine.
func (w *Workbench) helpingWordnet(ctx context.Context, id string, lang text.Lang) (*wordnet.Wordnet, error) {
	switch id {
	case "none":
		return nil, nil
	case "":
		wn, err := w.localWordnet(ctx, defaultWordnet(lang))
		if fault.KindOf(err) == fault.NotFound {
			return nil, nil
		}
		return wn, err
	}
	wn, err := w.wordnet(ctx, id)
	if err == nil && wn.Info().Lang != lang {
		return nil, fault.Invalidf("wordnet %s is %s, and the text is %s; name another, or none", id, wn.Info().Lang.Name(), lang.Name())
	}
	return wn, err
}

func (w *Workbench) scoreEnglish(ctx context.Context, r EvalPOSRequest, wordnetFor wordnetChooser) (given, raw segment.Scores, err error) {
	treebank, err := gold.ReadTreebank(r.Gold)
	if err != nil {
		return given, raw, err
	}
	load, err := w.englishAnalyser(r.WordOptions, wordnetFor)
	if err != nil {
		return given, raw, err
	}
	en, err := load()
	if err != nil {
		return given, raw, err
	}
	gold, running := goldText(treebank)
	var found []text.Sentence
	for piece, err := range segment.Sentences(strings.NewReader(running), r.Lines) {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return given, raw, err
		}
		found = append(found, en.Analyse(piece.Text))
	}
	for _, sentence := range gold {
		tagged := text.Sentence{Text: sentence.Text, Tokens: en.Tag(sentence.Text, text.Spans(sentence.Tokens))}
		given.Add(segment.Score([]text.Sentence{sentence}, []text.Sentence{tagged}))
	}
	return given, segment.Score(gold, found), nil
}

// goldText gives a treebank's sentences, and its text with nothing to mark them but paragraphs.
func goldText(treebank []conllu.Sentence) (gold []text.Sentence, running string) {
	var all strings.Builder
	for _, s := range treebank {
		if s.ParagraphStart {
			all.WriteString("\n\n")
		}
		all.WriteString(s.Text + " ")
		sentence := text.Sentence{Text: s.Text}
		for _, t := range s.Tokens {
			sentence.Tokens = append(sentence.Tokens, text.Token{Span: t.Span, Lemma: t.Lemma, POS: t.UPOS})
		}
		gold = append(gold, sentence)
	}
	return gold, all.String()
}

// scoreChinese leaves English words their CKIP tag, FW, as the gold files do.
func (w *Workbench) scoreChinese(ctx context.Context, r EvalPOSRequest, wordnetFor wordnetChooser) (given, raw segment.Scores, err error) {
	sentences, err := gold.ReadChinese(r.Gold)
	if err != nil {
		return given, raw, fmt.Errorf("%w (for English CoNLL-U, end the name in .conllu or add --lang en)", err)
	}
	load, err := w.chineseAnalyser(r.WordOptions, wordnetFor)
	if err != nil {
		return given, raw, err
	}
	zh, err := load()
	if err != nil {
		return given, raw, err
	}
	encoders, err := w.chineseEncoders(ctx, r.ChineseEncoders)
	if err != nil {
		return given, raw, err
	}
	for _, gold := range sentences {
		if err := ctx.Err(); err != nil {
			return given, raw, err
		}
		if slices.ContainsFunc(gold.Tokens, func(t text.Token) bool { return t.POS == "" }) {
			return given, raw, fault.Invalidf("%s has words with no CKIP tag; write each word with its tag, as in 茶(Na)", r.Gold.Name)
		}
		score := func(found []text.Token) segment.Scores {
			return segment.Score([]text.Sentence{gold}, []text.Sentence{{Text: gold.Text, Tokens: found}})
		}
		tagged, err := encoders.Tag(ctx, zh, gold.Text, text.Spans(gold.Tokens))
		if err != nil {
			return given, raw, err
		}
		found, err := encoders.Analyse(ctx, zh, gold.Text)
		if err != nil {
			return given, raw, err
		}
		given.Add(score(tagged))
		raw.Add(score(found[0]))
	}
	return given, raw, nil
}
