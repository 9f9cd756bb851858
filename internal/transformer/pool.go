package transformer

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"yuyi/internal/device"
	"yuyi/internal/fault"
	"yuyi/internal/subword"
	"yuyi/internal/text"
	"yuyi/internal/vector"
)

// Passage is a text and the spans of it whose vectors are wanted.
type Passage struct {
	Text  string
	Spans []text.Span
}

// window is as much of a passage as the model takes at once.
type window struct {
	ids    []int32 // with the special tokens
	second int     // how many of the last ids are of token type 1
	parts  []part
}

// part is the tokens [from, to) of a window that belong to one span.
type part struct {
	span     *[]float32 // where the span's vector goes
	from, to int
	weight   float32
	sum      []float32
}

// Pool returns a vector for each span of each passage: the mean state of the
// subwords that it touches, in the given layers, one layer after another.
// Layer 0 is the embeddings.
func (e *Encoder) Pool(ctx context.Context, passages []Passage, layers []int) ([][][]float32, error) {
	vectors := make([][][]float32, len(passages))
	var windows []*window
	for i, p := range passages {
		vectors[i] = make([][]float32, len(p.Spans))
		windows = append(windows, e.windows(e.tokenizer.EncodePlain(p.Text), p.Spans, vectors[i])...)
	}
	if err := e.pool(ctx, windows, layers); err != nil {
		return nil, err
	}
	return vectors, nil
}

// pool encodes windows on all cores, and adds each part to its span's vector.
func (e *Encoder) pool(ctx context.Context, windows []*window, layers []int) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, batch := range batches(windows) {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return fault.Guard(func() error { return e.run(batch, layers) })
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	// Summed here, in a fixed order, so that the result does not depend on timing.
	for _, w := range windows {
		for _, p := range w.parts {
			if *p.span == nil {
				*p.span = p.sum
			} else {
				vector.AddScaled(*p.span, p.sum, 1)
			}
		}
	}
	return nil
}

// window is the number of a text's own tokens that fit in the model.
func (e *Encoder) window() int {
	before, after := e.tokenizer.Frame()
	return e.Positions - e.firstPosition() - len(before) - len(after)
}

// windows cuts a passage into windows that overlap by half, and gives each
// token to the one in which it has most context. Windows that no span needs
// are left out.
func (e *Encoder) windows(tokens []subword.Token, spans []text.Span, vectors [][]float32) []*window {
	before, after := e.tokenizer.Frame()
	size := e.window()
	stride, margin := size/2, size/4
	last := max(len(tokens)-size+stride-1, 0) / stride
	windows := make([]*window, last+1)
	for s, span := range spans {
		from, to := subwords(tokens, span)
		weight := 1 / float32(to-from)
		for from < to {
			w, end := min(max(from-margin, 0)/stride, last), to
			if w < last {
				end = min(to, (w+1)*stride+margin)
			}
			start := min(w*stride, max(len(tokens)-size, 0))
			if windows[w] == nil {
				ids := slices.Clone(before)
				for _, t := range tokens[start:min(start+size, len(tokens))] {
					ids = append(ids, t.ID)
				}
				windows[w] = &window{ids: append(ids, after...)}
			}
			// A text with no subword at all is its first special token.
			shift := min(len(before), len(windows[w].ids)-1)*min(len(tokens), 1) - start
			windows[w].parts = append(windows[w].parts, part{span: &vectors[s], from: from + shift, to: end + shift, weight: weight})
			from = end
		}
	}
	return slices.DeleteFunc(windows, func(w *window) bool { return w == nil })
}

// subwords finds the tokens that a span touches, or else the nearest one: a
// tokeniser drops some characters.
func subwords(tokens []subword.Token, span text.Span) (from, to int) {
	from, to = subword.Covering(tokens, span)
	from = max(min(from, len(tokens)-1), 0)
	return from, max(to, from+1)
}

// Enough rows to keep a matrix kernel busy, and few enough that the
// activations stay in the processor's cache. A GPU wants many more, and can afford more padding.
const batchTokens, gpuBatchTokens = 512, 8192

// batches groups windows of like length, so that little of a batch is padding.
func batches(windows []*window) (all [][]*window) {
	windows = slices.Clone(windows)
	slices.SortStableFunc(windows, func(a, b *window) int { return cmp.Compare(len(b.ids), len(a.ids)) })
	most, quarters := batchTokens, 3 // of the longest window, that the shortest must have
	if device.OnGPU() {
		most, quarters = gpuBatchTokens, 1
	}
	for len(windows) > 0 {
		longest, n := device.Pad(len(windows[0].ids)), 1
		for n < len(windows) && (n+1)*longest <= most && 4*device.Pad(len(windows[n].ids)) >= quarters*longest {
			n++
		}
		all, windows = append(all, windows[:n]), windows[n:]
	}
	return all
}
