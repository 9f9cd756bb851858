package ngram

import (
	"context"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/lm"
	"yuyi/internal/lm/vocab"
	"yuyi/internal/text"
)

// arpaPlace is the last line that was read.
type arpaPlace struct {
	src  text.Source
	line int
}

func (p *arpaPlace) fail(format string, args ...any) {
	fault.Raise(p.src.Errorf(p.line, format, args...))
}

// arpaPiece is a heading, such as \2-grams:, or some lines between two.
type arpaPiece struct {
	arpaPlace
	text  string
	taken chan struct{} // only a heading has it

	words []string // of unigrams
	grams [][2]uint64
}

// arpaPieces waits after a heading until it is taken, since that changes how lines are parsed.
func arpaPieces(ctx context.Context, src text.Source) iter.Seq2[*arpaPiece, error] {
	return func(yield func(*arpaPiece, error) bool) {
		file, err := src.Open()
		if err != nil {
			yield(nil, err)
			return
		}
		defer file.Close()
		line := 0
		for block, err := range src.BlocksOf(file) {
			if err != nil {
				yield(nil, err)
				return
			}
			for block != "" {
				p := &arpaPiece{src: src, line: line, text: block[:beforeHeading(block)]}
				if p.text == "" {
					_, rest, _ := strings.Cut(block, "\n")
					p.text, p.taken = block[:len(block)-len(rest)], make(chan struct{})
				}
				if line, block = line+strings.Count(p.text, "\n"), block[len(p.text):]; !yield(p, nil) {
					return
				}
				if p.taken != nil {
					select {
					case <-p.taken:
					case <-ctx.Done():
						return
					}
				}
			}
		}
	}
}

// beforeHeading is the length of the lines before the first whose first field begins with a backslash.
func beforeHeading(lines string) int {
	for from := 0; ; from++ {
		i := strings.IndexByte(lines[from:], '\\')
		if i < 0 {
			return len(lines)
		}
		from += i
		if before := strings.TrimRight(lines[:from], " \t"); before == "" || before[len(before)-1] == '\n' {
			return len(before)
		}
	}
}

// appendFields does not cut at other white space, which KenLM takes for words.
func appendFields(fields []string, line string) []string {
	start := 0
	for i := range len(line) {
		if c := line[i]; c <= ' ' && (c == ' ' || c == '\t' || c == '\n') {
			if start < i {
				fields = append(fields, line[start:i])
			}
			start = i + 1
		}
	}
	if start < len(line) {
		fields = append(fields, line[start:])
	}
	return fields
}

// parse reads a piece's n-grams, and changes nothing else.
func (r *arpaReader) parse(_ context.Context, p *arpaPiece) error {
	if p.taken != nil || r.n < 1 {
		return nil
	}
	var fields, before []string
	var values [MaxOrder + 2]uint32 // of the fields: ids, and the bits of logarithms
	most := strings.Count(p.text, "\n") + 1
	lines, ids := make([]int, 0, most), make([][]uint32, r.n)
	for i := range ids {
		ids[i] = make([]uint32, 0, most)
	}
	p.grams = make([][2]uint64, 0, most)
	for line := range strings.Lines(p.text) {
		p.line++
		if fields, before = appendFields(before[:0], line), fields; len(fields) == 0 {
			continue
		} else if extra := len(fields) - r.n; extra != 1 && extra != 2 {
			p.fail("the line has %d fields; one of order %d has a log-probability, so many words, and perhaps a back-off weight", len(fields), r.n)
		} else if extra == 1 {
			values[r.n+1] = 0
		}
		for i, field := range fields {
			switch {
			case i == 1 && r.n == 1:
				p.words = append(p.words, strings.Clone(spelling(field)))
			case i < len(before) && field == before[i]: // which is usual, as files are sorted
			case i == 0 || i > r.n:
				values[i] = math.Float32bits(p.logarithm(field, r.n))
			default:
				id := r.ID(spelling(field))
				if id == lm.None {
					p.fail("%.80q is not among the 1-grams; add it there", spelling(field))
				}
				values[i] = uint32(id)
			}
		}
		if logProb := math.Float32frombits(values[0]); logProb > 0 {
			p.fail("the log-probability is %v; it must be at most 0", logProb)
		}
		p.grams, lines = append(p.grams, [2]uint64{uint64(values[r.n]), uint64(values[0])<<32 | uint64(values[r.n+1])}), append(lines, p.line)
		for i := range ids {
			ids[i] = append(ids[i], values[1+i])
		}
	}
	if r.n == 1 {
		return nil
	}
	links := r.linksOf(ids[:r.n-1])
	if i := slices.Index(links, absent); i >= 0 {
		return p.src.Errorf(lines[i], "the first %d words are not among the %d-grams; add them there, with their back-off weight", r.n-1, r.n-1)
	}
	for i, link := range links {
		p.grams[i][0] |= uint64(link) << 32
	}
	return nil
}

func spelling(word string) string {
	if word == "<UNK>" {
		return vocab.Unknown
	}
	return word
}

func (p *arpaPiece) logarithm(field string, order int) float32 {
	log, err := strconv.ParseFloat(field, 32)
	if err != nil || !(log < -arpaZero) {
		p.fail("%.40q is not a logarithm; a line of order %d is a log-probability, so many words, and perhaps a back-off weight", field, order)
	}
	if log <= arpaZero {
		log = math.Inf(-1)
	}
	return float32(log)
}

// linksOf looks up some n-grams, whose words are given place by place.
func (m *Model) linksOf(ids [][]uint32) []uint32 {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	links := ids[0]
	s.logProbs = resized(s.logProbs, len(links))
	for n := 1; n < len(ids); n++ {
		longer := absentLinks(nil, len(links))
		m.follow(s, n, links, ids[n], s.logProbs, longer)
		links = longer
	}
	return links
}
