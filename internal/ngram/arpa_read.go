package ngram

import (
	"context"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"yuyi/internal/corpus/tokens"
	"yuyi/internal/fault"
	"yuyi/internal/lm"
	"yuyi/internal/lm/vocab"
	"yuyi/internal/pack"
	"yuyi/internal/parallel"
	"yuyi/internal/progress"
	"yuyi/internal/text"
)

// Import writes the model of an ARPA file, which it holds in memory. Made is as in Options.
func Import(ctx context.Context, src text.Source, rules vocab.Rules, made any, w io.Writer) (_ []Order, err error) {
	defer fault.Recover(&err)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	task := progress.Start(ctx, "reading", -1, progress.Bytes)
	defer task.Done()
	r := &arpaReader{Model: &Model{levels: make([]level, 1)}, src: src, rules: rules, n: -1}
	for p, err := range parallel.Stream(ctx, arpaPieces(ctx, src), r.parse) {
		if err != nil {
			return nil, err
		}
		if task.Add(int64(len(p.text))); r.take(p) {
			if !slices.Contains(r.words, vocab.Unknown) {
				progress.Noticef(ctx, "%s has no %s, so a word outside its vocabulary has probability zero", src.Name, vocab.Unknown)
			}
			return r.Orders, pack.Write(w, format, append(header(r.Vocabulary, r.Orders, made), r.parts...)...)
		}
		if p.taken != nil {
			close(p.taken)
		}
	}
	if r.n < 0 {
		return nil, fault.Invalidf(`%s has no line \data\, so it is not an ARPA file; give one, as lmplz or ngram-count writes it`, src.Name)
	}
	return nil, src.Errorf(r.line, `the file ends before \end\, so it is cut short; fetch or write it again`)
}

// arpaReader builds a model order by order. It raises its errors.
type arpaReader struct {
	*Model
	arpaPlace
	rules vocab.Rules
	n     int // the order in hand: 0 in the header, and -1 before it
	parts []pack.Part

	words    []string    // of the unigrams
	grams    [][2]uint64 // context's link and word; log₁₀ probability and back-off weight
	backoffs []uint32    // of the order before
}

// take reports whether the piece is the last.
func (r *arpaReader) take(p *arpaPiece) (end bool) {
	if r.n > 0 && p.taken == nil {
		r.line, r.words = p.line, append(r.words, p.words...)
		// The header's count may be false, so it is believed only a step at a time.
		if had := len(r.grams); had+len(p.grams) > cap(r.grams) {
			r.grams = slices.Grow(r.grams, max(min(7*had, r.Orders[r.n-1].NGrams-had), 0))
		}
		r.grams = append(r.grams, p.grams...)
		return false
	}
	for line := range strings.Lines(p.text) {
		r.line++
		switch fields := appendFields(nil, line); {
		case len(fields) == 0:
		case r.n < 0:
			if strings.EqualFold(fields[0], `\data\`) {
				r.n = 0
			}
		case p.taken != nil:
			return r.nextSection(fields[0])
		default:
			order, count, _ := strings.Cut(strings.ToLower(strings.Join(fields, "")), "=")
			n, err := strconv.ParseUint(count, 10, 31)
			if err != nil || order != "ngram"+strconv.Itoa(len(r.Orders)+1) || len(r.Orders) == MaxOrder {
				r.fail("found %.60q; the header must go on with 'ngram %d=COUNT', up to order %d", strings.TrimSpace(line), len(r.Orders)+1, MaxOrder)
			}
			r.Orders = append(r.Orders, Order{Order: len(r.Orders) + 1, NGrams: int(n)})
		}
	}
	return false
}

func (r *arpaReader) nextSection(heading string) (end bool) {
	wanted := `\` + strconv.Itoa(r.n+1) + "-grams:"
	if r.Orders == nil {
		r.fail("the header has no line 'ngram 1=COUNT'; add one for each order")
	} else if end = r.n == len(r.Orders); end {
		wanted = `\end\`
	}
	if !strings.EqualFold(heading, wanted) {
		r.fail("found %.40s where the header calls for %s; mend one of them", heading, wanted)
	}
	if r.n > 0 {
		r.finishOrder()
	}
	r.n++
	return end
}

// numberWords gives the special tokens probability zero if they are missing, and Start always.
func (r *arpaReader) numberWords() {
	specials := []string{vocab.Unknown, vocab.Start, vocab.End}
	r.Vocabulary = vocab.New(slices.DeleteFunc(slices.Clone(r.words), func(word string) bool { return slices.Contains(specials, word) }), r.rules)
	if r.ID(tokens.Space) != lm.None {
		r.Split = tokens.Characters
	}
	zero := uint64(math.Float32bits(float32(math.Inf(-1)))) << 32
	for i, word := range r.words {
		if r.grams[i][0] = uint64(r.ID(word)); word == vocab.Start {
			r.grams[i][1] = zero | r.grams[i][1]&math.MaxUint32
		}
	}
	for _, word := range specials {
		if !slices.Contains(r.words, word) {
			r.grams = append(r.grams, [2]uint64{uint64(r.ID(word)), zero})
		}
	}
	r.Orders[0].NGrams = len(r.grams)
}

// finishOrder makes the order's entries, and the contexts that lead to them. An n-gram's link is its place.
func (r *arpaReader) finishOrder() {
	if wanted := r.Orders[r.n-1].NGrams; len(r.grams) != wanted {
		r.fail("there are %d %d-grams, and the header says %d; mend the header, or fetch the file again", len(r.grams), r.n, wanted)
	}
	if r.n == 1 {
		r.numberWords()
	}
	grams, width := radixSort(r.grams, make([][2]uint64, len(r.grams)), 1), widthOf(r.n, len(r.Orders))
	entries, contexts, backoffs := make([]uint32, 0, width*len(grams)), make([]uint32, 2*len(r.backoffs)+1), make([]uint32, len(grams))
	for i, g := range grams {
		if i > 0 && g[0] == grams[i-1][0] {
			r.fail("a %d-gram that ends in %.80q is listed twice above; delete one", r.n, r.Word(int32(g[0])))
		}
		if entries, backoffs[i] = append(entries, []uint32{uint32(g[0]), uint32(g[1] >> 32), uint32(i)}[:width]...), uint32(g[1]); r.n > 1 {
			contexts[2*(g[0]>>32)+2]++
		}
	}
	for i, backoff := range r.backoffs {
		contexts[2*i+1], contexts[2*i+2] = backoff, contexts[2*i]+contexts[2*i+2]
	}
	if r.n > 1 {
		r.levels[r.n-1].contexts, r.levels[r.n-1].allContexts = func(from, to int) []uint32 { return contexts[from:to] }, contexts
		r.parts = append(r.parts, pack.Part{Name: contextsName(r.n - 1), Data: pack.Raw(contexts)})
	}
	r.levels = append(r.levels, level{entries: func(from, to int) []uint32 { return entries[from:to] }, allEntries: entries, width: width})
	r.parts = append(r.parts, pack.Part{Name: entriesName(r.n), Data: pack.Raw(entries)})
	r.grams, r.backoffs = r.grams[:0], backoffs
}
