package assist

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"yuyi/internal/fault"
)

type taggedToken struct {
	Text, Lemma, POS, Sense string
	P                       float64
	Top                     []struct {
		Sense, Definition string
		P                 float64
	}
}

func (f *finding) inSentence() {
	if f.Text == "" {
		f.needs(f.words("In which sentence? Give it in quotation marks.", "是在哪個句子裡？請用「」標出句子。"))
		return
	}
	f.passage = f.Text
	tokens, r := f.tag(request{"text": f.Text})
	if len(f.Words) > 0 {
		word := f.Words[0]
		whole, holding := f.tokensOf(word, tokens)
		if tokens = whole; whole == nil {
			tokens = holding
		}
		// The segmenter may have cut otherwise than the user does, or the tagger passed the word over.
		if before, _, found := strings.Cut(f.Text, word); found && !slices.ContainsFunc(tokens, func(t taggedToken) bool { return t.Top != nil }) {
			start := utf8.RuneCountInString(before)
			record, _ := json.Marshal(request{"text": f.Text, "targets": []request{{"start": start, "end": start + utf8.RuneCountInString(word)}}})
			tokens, r = f.tag(request{"text": string(record), "input": "jsonl"})
		}
	}
	for _, t := range tokens {
		f.stateSense(t, r)
	}
	if f.status != Answered && len(f.Words) > 0 {
		if e, ok := f.lookUp(f.Words[0]); ok {
			f.deny(f.words("The tagger gives %s no sense in this sentence. These are its senses in the wordnet.", "標記器沒有給這句中的%s任何詞義。以下是它在詞網中的詞義。", f.quote(f.Words[0])), r.cite())
			f.listSenses(e, mostSenses)
			f.status = NoEvidence
		}
	} else if f.status != Answered {
		f.deny(f.words("The tagger gives no word of this sentence a sense.", "標記器沒有給這個句子中的任何詞標上詞義。"), r.cite())
	}
}

// tag falls back on the tagger that needs no encoder, if none can be had.
func (f *finding) tag(input request) (tokens []taggedToken, r *result) {
	var records []struct{ Tokens []taggedToken }
	input["top"], input["wordnet"] = 2, f.Lexicon.Wordnet(append(f.Words, f.Text)[0])
	if r = f.call("tag", input, &records); f.err != nil && fault.KindOf(f.err) == fault.Unavailable {
		failure := f.err
		f.err, input["quality"] = nil, "fast"
		if r = f.call("tag", input, &records); f.err != nil {
			f.err = failure
		}
	}
	for _, record := range records {
		tokens = append(tokens, record.Tokens...)
	}
	return tokens, r
}

// tokensOf finds a word's uses, and the multiwords that hold it.
func (f *finding) tokensOf(word string, tokens []taggedToken) (whole, holding []taggedToken) {
	lemmas, _ := f.Lexicon.Lemmas(word)
	for _, t := range tokens {
		parts := strings.Fields(strings.ToLower(t.Text + " " + t.Lemma))
		if sameWord(t.Text, word) || sameWord(t.Lemma, word) || slices.Contains(lemmas, t.Lemma) {
			whole = append(whole, t)
		} else if slices.Contains(parts, strings.ToLower(word)) {
			holding = append(holding, t)
		}
	}
	return whole, holding
}

func (f *finding) stateSense(t taggedToken, r *result) {
	for i, choice := range t.Top {
		s := sense{ID: choice.Sense, Definition: choice.Definition}
		switch {
		case i == 0:
			f.sense = cmp.Or(f.sense, s.ID)
			f.state(f.words("Here %s most likely means %s (%s, p = %.3f).", "這裡的%s最可能的意思是%s（%s，p = %.3f）。", f.quote(t.Text), f.quote(s.Definition), s.ID, choice.P), r.citeSense(s))
			if t.Sense != s.ID {
				f.remark(f.words("But the tagger suspects that no listed sense fits.", "不過標記器認為，詞網所列的詞義可能都不合適。"))
			}
		case choice.P >= 0.2 && len(f.Words) > 0:
			f.state(f.words("The next likeliest is %s (%s, p = %.3f).", "其次是%s（%s，p = %.3f）。", f.quote(s.Definition), s.ID, choice.P), r.citeSense(s))
		}
	}
}
