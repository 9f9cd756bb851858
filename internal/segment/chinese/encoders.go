package chinese

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"yuyi/internal/corpus/sinica"
	"yuyi/internal/fault"
	"yuyi/internal/text"
	"yuyi/internal/transformer"
)

// Encoders are checkpoints that classify each character, as CKIP's do, in place
// of an Analyser's perceptrons. All else stays the analyser's: the script, the
// user's words, lemmas, and the tokens that are not Chinese. Either may be nil.
type Encoders struct {
	// Words labels the first character of a word B or S, and any other I, M or E.
	Words *transformer.Classifier
	// Tags labels the first character of a word with the word's tag.
	Tags *transformer.Classifier
}

// NewEncoders refuses a checkpoint with other labels. Either may be nil.
func NewEncoders(words, tags *transformer.Encoder) (e Encoders, err error) {
	if e.Words, err = characterClassifier(words); err != nil {
		return e, err
	}
	if e.Tags, err = characterClassifier(tags); err != nil {
		return e, err
	}
	refuse := func(c *transformer.Classifier, want string) error {
		return fault.Errorf(fault.Unsupported, "model %s has labels such as %s, and not %s; name a checkpoint that has, such as one from 'yuyi train segmenter --method encoder'",
			c.Name(), strings.Join(c.Classes[:min(len(c.Classes), 4)], ", "), want)
	}
	if words != nil && (!slices.ContainsFunc(e.Words.Classes, begins) || slices.ContainsFunc(e.Words.Classes, func(label string) bool {
		return !slices.Contains([]string{"B", "S", "I", "M", "E"}, place(label))
	})) {
		return e, refuse(e.Words, "a segmenter's B and I")
	}
	// Other tag sets share a few of CKIP's names, such as P and I.
	if tags != nil && 2*len(slices.DeleteFunc(wordTags(e.Tags.Classes), func(tag string) bool { return tag == "" })) <= len(e.Tags.Classes) {
		return e, refuse(e.Tags, "CKIP's tags")
	}
	return e, nil
}

func characterClassifier(e *transformer.Encoder) (*transformer.Classifier, error) {
	if e == nil {
		return nil, nil
	}
	if err := checkChinese(e); err != nil {
		return nil, err
	}
	return e.Classifier(transformer.Tokens)
}

func checkChinese(e *transformer.Encoder) error {
	if !e.ReadsChinese() {
		return fault.Invalidf("model %s lacks most Chinese characters; choose another, such as google-bert/bert-base-chinese", e.Name())
	}
	return nil
}

// place is the B of b or B-WORD.
func place(label string) string {
	place, _, _ := strings.Cut(strings.ToUpper(label), "-")
	return place
}

func begins(label string) bool { return place(label) == "B" || place(label) == "S" }

// wordTags is each label as a simplified tag, or "" if it is none that a Chinese word can have.
func wordTags(labels []string) []string {
	tags := make([]string, len(labels))
	for i, label := range labels {
		if tag, ok := sinica.Simplify(label); ok && !sinica.IsMark(tag) {
			tags[i] = tag
		}
	}
	return tags
}

// characters is a text as a checkpoint reads it: a subword for each character.
type characters struct {
	ids    []int32
	starts []int // in the text
}

// read leaves out what the tokeniser drops, such as spaces.
func read(e *transformer.Encoder, s string) (c characters) {
	for at := 0; at < len(s); {
		_, size := utf8.DecodeRuneInString(s[at:])
		if ids := e.Subwords(s[at : at+size]); len(ids) > 0 {
			// SentencePiece puts a space first.
			c.ids, c.starts = append(c.ids, ids[len(ids)-1]), append(c.starts, at)
		}
		at += size
	}
	return c
}

// labelling is the likeliest class of each character of a text.
type labelling struct {
	characters
	classes []int
}

func (l labelling) at(offset int) (class int, ok bool) {
	if i, found := slices.BinarySearch(l.starts, offset); found {
		return l.classes[i], true
	}
	return 0, false
}

// label chooses among the classes that are allowed.
func label(ctx context.Context, c *transformer.Classifier, texts []string, allowed func(class int) bool) ([]labelling, error) {
	all, ids := make([]labelling, len(texts)), make([][]int32, len(texts))
	for i, s := range texts {
		all[i].characters = read(c.Encoder, s)
		ids[i] = all[i].ids
	}
	var classes []int
	for class := range c.Classes {
		if allowed(class) {
			classes = append(classes, class)
		}
	}
	logits, err := c.ClassifyTokens(ctx, ids)
	for i := range logits {
		for _, row := range logits[i] {
			all[i].classes = append(all[i].classes, slices.MaxFunc(classes, func(a, b int) int { return cmp.Compare(row[a], row[b]) }))
		}
	}
	return all, err
}

func (a *Analyser) converted(sentences []string) []string {
	converted := make([]string, len(sentences))
	for i, s := range sentences {
		converted[i] = a.lexicon.traditional(s)
	}
	return converted
}

// Analyse is a.Analyse for each sentence. An encoder is faster on many at once.
func (e Encoders) Analyse(ctx context.Context, a *Analyser, sentences ...string) ([][]text.Token, error) {
	tokens := make([][]text.Token, len(sentences))
	if e.Words == nil {
		for i, s := range sentences {
			tokens[i] = a.Analyse(s)
		}
		return tokens, e.retag(ctx, a, sentences, tokens)
	}
	labellings, err := label(ctx, e.Words, a.converted(sentences), func(int) bool { return true })
	if err != nil {
		return nil, err
	}
	for i, l := range labellings {
		tokens[i] = a.analyse(sentences[i], func(offset int) bool {
			class, ok := l.at(offset)
			return ok && begins(e.Words.Classes[class])
		})
	}
	return tokens, e.retag(ctx, a, sentences, tokens)
}

// Tag is a.Tag.
func (e Encoders) Tag(ctx context.Context, a *Analyser, s string, spans []text.Span) ([]text.Token, error) {
	tokens := a.Tag(s, spans)
	return tokens, e.retag(ctx, a, []string{s}, [][]text.Token{tokens})
}

func (e Encoders) retag(ctx context.Context, a *Analyser, sentences []string, tokens [][]text.Token) error {
	if e.Tags == nil {
		return nil
	}
	tags, converted := wordTags(e.Tags.Classes), a.converted(sentences)
	labellings, err := label(ctx, e.Tags, converted, func(class int) bool { return tags[class] != "" })
	if err != nil {
		return err
	}
	for i, l := range labellings {
		for n, t := range tokens[i] {
			own, _ := a.user.tag(t.Of(sentences[i]), t.Of(converted[i]))
			_, k := a.lexicon.describe(converted[i], &t)
			if class, ok := l.at(t.Start); ok && own == "" && k.joins() {
				tokens[i][n].POS = tags[class]
			}
		}
	}
	return nil
}

// cutWhere yields a clause's words, given the offsets at which one begins.
func (c *clause) cutWhere(begins func(offset int) bool, yield func(text.Span)) {
	start, last := c.atoms[padding].start, len(c.atoms)-padding
	for i := padding + 1; i <= last; i++ {
		if end := c.atoms[i].start; i == last || begins(end) {
			yield(text.Span{Start: start, End: end})
			start = end
		}
	}
}
