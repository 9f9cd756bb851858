package transformer

import "yuyi/internal/subword"

// Subwords returns the ids of a text's subwords, without the special tokens.
func (p *pretrained) Subwords(s string) []int32 { return idsOf(p.tokenizer.EncodePlain(s)) }

func idsOf(tokens []subword.Token) []int32 {
	ids := make([]int32, len(tokens))
	for i, t := range tokens {
		ids[i] = t.ID
	}
	return ids
}

// Embedding returns a subword's vector out of context, which must not be changed.
func (e *Encoder) Embedding(id int32) []float32 { return e.words.row(int(id)) }
