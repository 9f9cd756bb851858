package workbench

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/ops"
	"yuyi/internal/parallel"
	"yuyi/internal/progress"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// WordnetsOption says which wordnets to look in. Requests embed it.
type WordnetsOption struct {
	Wordnets []string "json:\"wordnet\" doc:\"look in the wordnets with these `IDS`, separated by commas, or in all (default by script: pwn30 or cwn)\""
}

// WordnetShowRequest is the request of WordnetShow.
type WordnetShowRequest struct {
	Word string `json:"word" arg:"WORD" required:"true" doc:"a word, an inflected form, a sense key, a name such as dog.n.01, an offset or an ILI"`
	WordnetsOption
}

// WordSenses is the result of WordnetShow.
type WordSenses struct {
	Wordnet     string       `json:"wordnet" doc:"the wordnets looked in, separated by commas"`
	Edited      []string     `json:"edited,omitempty" doc:"those of them that have changes laid over them"`
	Senses      []ShownSense `json:"senses"`
	Suggestions []string     `json:"suggestions,omitempty" doc:"words of near spelling, if there are no senses"`
}

// WordnetShow looks a word up.
var WordnetShow = Op[WordnetShowRequest, WordSenses]{
	Name: "wordnet show", Summary: "Show a word's senses", Access: ops.Read, Run: (*Workbench).showWord,
	Help: `The word's own senses come first, then those of the words that it may inflect:
"saw" also gives the senses of "see". Translations are the words of the linked
synsets in the other installed wordnets.`,
}

func (w *Workbench) showWord(ctx context.Context, r WordnetShowRequest) (result WordSenses, err error) {
	word := strings.Join(strings.Fields(r.Word), " ")
	if word == "" {
		return result, fault.Invalidf("WORD is blank; give a word or a sense's id")
	}
	wordnets, err := w.openWordnets(ctx, r.Wordnets, func() string { return w.wordnetFor(ctx, word) })
	if err != nil {
		return result, err
	}
	var ids []string
	result.Senses = []ShownSense{}
	for _, wn := range wordnets {
		if ids = append(ids, wn.Info().ID); wn.Info().Edits > 0 {
			result.Edited = append(result.Edited, wn.Signature())
		}
		noticeEdits(ctx, wn)
		senses, err := w.showSenses(ctx, wn, word)
		if err != nil {
			return result, err
		}
		result.Senses = append(result.Senses, senses...)
	}
	if result.Wordnet = strings.Join(ids, ","); len(result.Senses) > 0 {
		return result, nil
	}
	notice := fmt.Sprintf("wordnet %s has no %q", result.Wordnet, word)
	if len(ids) > 1 {
		notice = fmt.Sprintf("wordnets %s have no %q", strings.Join(ids, ", "), word)
	}
	if result.Suggestions, err = w.nearWords(wordnets, word); len(result.Suggestions) > 0 {
		notice += "; near spellings: " + strings.Join(result.Suggestions, ", ")
	}
	progress.Noticef(ctx, "%s", notice)
	return result, err
}

func (w *Workbench) showSenses(ctx context.Context, wn *wordnet.Wordnet, word string) ([]ShownSense, error) {
	refs, err := wn.Resolve(word)
	if err != nil {
		return nil, err
	}
	linked := w.linked(ctx, wn)
	if len(refs) == 0 {
		if refs, err = linked.resolve(ctx, word); err != nil {
			return nil, err
		}
	}
	senses := make([]ShownSense, len(refs))
	show := func(_ context.Context, _, i int) error {
		entry, err := readEntry(wn, refs[i])
		if err == nil {
			senses[i], err = entry.show(wn)
		}
		if err == nil {
			senses[i].Translations, err = linked.translations(entry.sense.Synset)
		}
		return err
	}
	if !w.session { // most of a command's time goes on checking the files' blocks, which cores can share
		return senses, parallel.Each(ctx, len(refs), show)
	}
	for i := 0; i < len(refs) && err == nil; i++ {
		err = show(ctx, 0, i)
	}
	return senses, err
}

// wordnetFor chooses by script. What has none, such as a CWN id, goes to the
// Chinese wordnet if that has it.
func (w *Workbench) wordnetFor(ctx context.Context, word string) string {
	lang := text.LangOf(word)
	if lang == "" {
		if wn, err := w.localWordnet(ctx, defaultWordnet(text.Chinese)); err == nil {
			if refs, err := wn.Resolve(word); err != nil || len(refs) > 0 {
				lang = text.Chinese
			}
		}
	}
	return defaultWordnet(lang)
}

// spellingFold makes a Simplified character and its Traditional forms equal, if the word needs that.
func (w *Workbench) spellingFold(word string) (func(rune) rune, error) {
	if !strings.ContainsFunc(word, text.IsHan) {
		return func(r rune) rune { return r }, nil
	}
	zh, err := w.openChinese(WordOptions{}, nil)
	if err != nil {
		return nil, err
	}
	return zh.Fold, nil
}

// nearWords takes each wordnet's nearest spellings in turn.
func (w *Workbench) nearWords(wordnets []*wordnet.Wordnet, word string) (words []string, err error) {
	const most = 8
	fold, err := w.spellingFold(word)
	if err != nil {
		return nil, err
	}
	lists := make([][]string, len(wordnets))
	for i, wn := range wordnets {
		if lists[i], err = wn.Near(word, fold, most); err != nil {
			return nil, err
		}
	}
	for place := range most {
		for _, list := range lists {
			if place < len(list) && len(words) < most && !slices.Contains(words, list[place]) {
				words = append(words, list[place])
			}
		}
	}
	return words, nil
}
