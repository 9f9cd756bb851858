package subword

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// vocabFile is {"piece": id, ...} or, for Unigram, [["piece", score], ...].
// It is read a token at a time, since most of loading is spent here.
type vocabFile struct {
	pieces []string
	ids    []int32
	scores []float64
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (v *vocabFile) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	*v = vocabFile{}
	r := tokenReader{d: d}
	if d.PeekKind() == '{' {
		for r.read('{'); r.err == nil && d.PeekKind() != '}'; {
			v.pieces = append(v.pieces, r.read('"'))
			id, err := strconv.ParseInt(r.read('0'), 10, 32)
			v.ids, r.err = append(v.ids, int32(id)), cmp.Or(r.err, err)
		}
		r.read('}')
		return r.err
	}
	for r.read('['); r.err == nil && d.PeekKind() != ']'; r.read(']') {
		r.read('[')
		v.pieces, v.ids = append(v.pieces, r.read('"')), append(v.ids, int32(len(v.ids)))
		score, err := parseScore(r.read('0'))
		v.scores, r.err = append(v.scores, score), cmp.Or(r.err, err)
	}
	r.read(']')
	return r.err
}

// parseScore rounds as Rust's serde_json does: the digits to a float, and then
// their quotient by a power of ten. That can be one bit off the nearest float,
// and the bit decides between paths that hold the same pieces in another order.
func parseScore(s string) (float64, error) {
	whole, fraction, _ := strings.Cut(s, ".")
	digits, err := strconv.ParseInt(whole+fraction, 10, 64)
	if err != nil {
		return strconv.ParseFloat(s, 64)
	}
	return float64(digits) / math.Pow10(len(fraction)), nil
}

// tokenReader keeps the first error.
type tokenReader struct {
	d   *jsontext.Decoder
	err error
}

func (r *tokenReader) read(want jsontext.Kind) string {
	if r.err != nil {
		return ""
	}
	var token jsontext.Token
	if token, r.err = r.d.ReadToken(); r.err != nil {
		return ""
	}
	if token.Kind() != want {
		r.err = fmt.Errorf("found %v, wanted %v", token.Kind(), want)
	}
	return token.String()
}

// merge is ["left", "right"] or, in older files, "left right".
type merge [2]string

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (m *merge) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() != '"' {
		return json.UnmarshalDecode(d, (*[2]string)(m))
	}
	r := tokenReader{d: d}
	var found bool
	if m[0], m[1], found = strings.Cut(r.read('"'), " "); r.err == nil && !found {
		return errors.New("a merge needs two pieces")
	}
	return r.err
}

// index fills t.pieces and returns the trie from pieces to ids.
func (l *loader) index(v *vocabFile, t *Tokenizer) *trie {
	vocabulary := newTrie(len(v.pieces))
	// Ids may have gaps, but a wild one must not decide how much is allocated.
	limit := int32(2*len(v.ids) + 1000)
	if low, high := slices.Min(v.ids), slices.Max(v.ids); low < 0 || high > limit {
		l.damaged("%d pieces have ids from %d to %d", len(v.ids), low, high)
		return vocabulary
	}
	t.pieces = make([]string, slices.Max(v.ids)+1)
	for i, piece := range v.pieces {
		t.pieces[v.ids[i]] = piece
		vocabulary.set(piece, v.ids[i])
	}
	return vocabulary
}
