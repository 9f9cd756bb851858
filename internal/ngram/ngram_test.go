package ngram

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"yuyi/internal/corpus/tokens"
	"yuyi/internal/fault"
	"yuyi/internal/lm"
	"yuyi/internal/lm/vocab"
	"yuyi/internal/pack"
	"yuyi/internal/progress"
	"yuyi/internal/text"
)

func succeeds[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func built(write func(io.Writer) ([]Order, error)) *Model {
	var file bytes.Buffer
	succeeds(write(&file))
	return succeeds(read(succeeds(pack.Parse("test", file.Bytes(), format))))
}

func estimated(t *testing.T, text vocab.Text, o Options) *Model {
	o.Memory = 1 << 30
	return built(func(w io.Writer) ([]Order, error) { return Estimate(t.Context(), text, o, w) })
}

func imported(t *testing.T, arpa string) *Model {
	return built(func(w io.Writer) ([]Order, error) {
		return Import(t.Context(), text.String("in.arpa", arpa), vocab.Rules{Split: tokens.Spaces}, nil, w)
	})
}

func exported(t *testing.T, m *Model) string {
	var arpa strings.Builder
	succeeds(0, m.WriteARPA(t.Context(), &arpa, ""))
	return arpa.String()
}

func textOf(t *testing.T, lines string) vocab.Text {
	text := succeeds(tokens.FromString(t.Context(), lines, tokens.Options{}))
	t.Cleanup(func() { _ = text.Close() })
	return vocab.TextOf(t.Context(), text, tokens.Spaces)
}

func fixture(name string) string { return string(succeeds(os.ReadFile("testdata/" + name))) }

func log10Of(t *testing.T, m *Model, sentence string) float64 {
	return succeeds(lm.LogProbs(t.Context(), m, []string{sentence}, lm.Options{}))[0] / math.Ln10
}

func near(a, b float64) bool { return a == b || math.Abs(a-b) < 2e-5 } // float32's rounding, summed

// plain is the textbook's formulae over maps.
type plain struct {
	Options
	size      int
	counts    map[string]map[int32]int // by context
	discounts [MaxOrder][3]float64
}

func plainOf(v *vocab.Vocabulary, sentences [][]int32, o Options) *plain {
	p := &plain{Options: o, size: v.Size() - 1, counts: map[string]map[int32]int{}}
	seen, lengths := map[string]bool{}, map[string]int{}
	for _, s := range sentences {
		s = slices.Concat([]int32{v.Start()}, s, []int32{v.End()})
		for at := 1; at < len(s); at++ {
			for from := at; from >= 0 && at-from < o.Order; from-- {
				context, longer := fmt.Sprint(s[from:at]), fmt.Sprint(s[max(from-1, 0):at+1])
				if p.counts[context] == nil {
					p.counts[context], lengths[context] = map[int32]int{}, at-from
				}
				if adjusted := o.Smoothing == KneserNey && from > 0 && at-from < o.Order-1; !adjusted || !seen[longer] {
					p.counts[context][s[at]]++
					seen[longer] = seen[longer] || adjusted
				}
			}
		}
	}
	var tallies [MaxOrder]tally
	for context, words := range p.counts {
		for _, n := range words {
			tallies[lengths[context]].add(uint32(n))
		}
	}
	for i, t := range tallies {
		p.discounts[i], _ = t.discounts()
	}
	return p
}

func (p *plain) p(history []int32, word int32) float64 {
	history = history[max(len(history)-p.Order+1, 0):]
	counts, total, freed := p.counts[fmt.Sprint(history)], 0.0, 0.0
	discount := func(n int) float64 { return append([]float64{0}, p.discounts[len(history)][:]...)[min(n, 3)] }
	for _, n := range counts {
		total, freed = total+float64(n), freed+discount(n)
	}
	lower := 1 / float64(p.size)
	if len(history) > 0 {
		lower = p.p(history[1:], word)
	}
	switch n := float64(counts[word]); {
	case p.Smoothing == AddK:
		return (n + p.K) / (total + p.K*float64(p.size))
	case total == 0:
		return lower
	case p.Smoothing == MLE:
		return n / total
	default:
		return (n - discount(counts[word]) + freed*lower) / total
	}
}

func TestModelsEqualTheFormulaeAlsoThroughARPA(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		size := rapid.SampledFrom([]int{2, 5, 40}).Draw(r, "size")
		sentence := rapid.SliceOfN(rapid.Int32Range(0, int32(size-1)), 0, 20)
		sentences := rapid.SliceOfN(sentence, 1, 30).Draw(r, "sentences")
		o := Options{Order: rapid.SampledFrom([]int{2, 3, 1, 4, 5, MaxOrder}).Draw(r, "order"), Smoothing: rapid.SampledFrom([]Smoothing{KneserNey, AddK, MLE}).Draw(r, "smoothing"), K: 0.5}
		m := estimated(t, vocab.Numbered(size, sentences), o)
		want := plainOf(m.Vocabulary, sentences, o)
		ids := slices.Concat([]int32{m.Start()}, sentences[0], sentence.Draw(r, "more"), []int32{m.Unknown(), m.End()})
		q := lm.Query{IDs: ids}
		for at := 1; at < len(ids); at++ {
			q.At = append(q.At, at)
		}
		for _, m := range []*Model{m, imported(t, exported(t, m))} {
			quick := succeeds(m.Predict(t.Context(), []lm.Query{q, q}, lm.Want{Entropy: true}))[1]
			all := make([]int32, m.Size())
			for id := range all {
				all[id] = int32(id)
			}
			whole := succeeds(m.Predict(t.Context(), []lm.Query{q}, lm.Want{Entropy: true, Class: all}))[0]
			for i, at := range q.At {
				logProb := math.Log(want.p(ids[:at], ids[at]))
				if !near(quick[i].LogProb, logProb) || !near(whole[i].LogProb, logProb) || !near(whole[i].Class, 0) || !near(quick[i].Entropy, whole[i].Entropy) {
					r.Fatalf("place %d: %v and %v, want %v", at, quick[i], whole[i], logProb)
				}
			}
		}
	})
}

func TestSumEqualsScoringEachToken(t *testing.T) {
	lines := append(strings.Split(fixture("zipf.txt"), "\n"), "<s> unheard of </s>")
	for _, smoothing := range []Smoothing{KneserNey, MLE} {
		m := estimated(t, textOf(t, strings.Join(lines[:100], "\n")), Options{Order: 4, Smoothing: smoothing})
		for _, ends := range []bool{false, true} {
			var want Sum
			for _, line := range lines {
				scored := succeeds(lm.Score(t.Context(), m, [][]lm.Token{m.Encode(line)}, lm.Options{End: ends}))[0]
				for i, p := range scored.Predictions {
					if want.Tokens, want.LogProb = want.Tokens+1, want.LogProb+p.LogProb; i < len(scored.Tokens) && !lm.Knows(m, scored.Tokens[i]) {
						want.Unknown++
					} else {
						want.KnownLogProb += p.LogProb
					}
					if math.IsInf(p.LogProb, -1) {
						want.Zeros++
					}
				}
			}
			if got := m.Sum(m.Vocabulary, lines, ends); got != want || got.Unknown == 0 {
				t.Errorf("%s, ends %v: %+v, want %+v", smoothing, ends, got, want)
			}
		}
	}
}

func TestDamageIsReportedAndNotScored(t *testing.T) {
	var file bytes.Buffer
	succeeds(Estimate(t.Context(), textOf(t, fixture("zipf.txt")), Options{Order: 3, Smoothing: KneserNey, Memory: 1 << 30}, &file))
	for _, name := range []string{entriesName(2), entriesName(3), contextsName(1), contextsName(2)} {
		f := succeeds(pack.Parse("test", bytes.Clone(file.Bytes()), format))
		succeeds(f.Section(name)).Unchecked()[3] ^= 0x40
		m := succeeds(read(f))
		err := fault.Guard(func() error { m.Sum(m.Vocabulary, strings.Split(fixture("zipf.txt"), "\n"), true); return nil })
		if fault.KindOf(err) != fault.Damaged {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// The totals are those of KenLM's query, after lmplz -o 3 on the first 190 lines.
func TestKneserNeyEqualsKenLMs(t *testing.T) {
	lines := strings.Split(fixture("zipf.txt"), "\n")
	m := estimated(t, textOf(t, strings.Join(lines[:190], "\n")), Options{Order: 3, Smoothing: KneserNey})
	for i, want := range []float64{-8.517689, -11.200638, -5.1844325, -5.8985095, -3.9069216, -6.4063416, -6.7260714, -8.963702, -11.302462, -9.960035} {
		if got := log10Of(t, m, lines[190+i]); !near(got, want) || m.Orders[i%3].Fallback {
			t.Errorf("%q: %v, want %v; %v", lines[190+i], got, want, m.Orders)
		}
	}
}

// four.arpa is from lmplz -o 3 --discount_fallback.
func TestFourSentencesTrainWithFallbackDiscounts(t *testing.T) {
	var told progress.Record
	ours := built(func(w io.Writer) ([]Order, error) {
		return Estimate(progress.With(t.Context(), &told), textOf(t, fixture("four.txt")), Options{Order: 3, Smoothing: KneserNey, Memory: 1 << 30}, w)
	})
	if notices := told.Notices(); len(notices) != 1 || !strings.Contains(notices[0], "fallback discounts") {
		t.Errorf("told %q", notices)
	}
	theirs := imported(t, fixture("four.arpa"))
	for _, s := range []string{"the cat sat", "a dog ran away", "sat sat bird", ""} {
		if got, want := log10Of(t, ours, s), log10Of(t, theirs, s); !near(got, want) {
			t.Errorf("%q: %v, want %v", s, got, want)
		}
	}
}

func TestSpecialTokensInTheText(t *testing.T) {
	marked := estimated(t, textOf(t, "<s> a <unk> </s>\n<s> a a </s>"), Options{Order: 1, Smoothing: MLE})
	if got := math.Pow(10, log10Of(t, marked, "<s> a b </s>")); marked.Size() != 4 || !near(got, 3.0/6*1/6*2/6) {
		t.Errorf("%d ids; p is %v", marked.Size(), got)
	}
}

func sortsThroughRuns[K key](t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		s := sorter[K]{spool: newSpool(""), most: rapid.IntRange(1, 200).Draw(r, "most")}
		defer s.spool.close()
		var want, got []K
		out := tape[K]{spool: s.spool}
		for i, n := range rapid.SliceOf(rapid.Uint64()).Draw(r, "numbers") {
			var k K
			k[i%len(k)] = n
			if out.add(1)[0], want = k, append(want, k); i%3 == 0 {
				out.flush()
			}
		}
		s.sort(out.finish(), func(sorted []K) { got = append(got, sorted...) })
		slices.SortFunc(want, func(a, b K) int {
			return slices.Compare(pack.View[uint64](bytesOf([]K{a})), pack.View[uint64](bytesOf([]K{b})))
		})
		if !slices.Equal(got, want) {
			r.Fatalf("%v, want %v", got, want)
		}
	})
}

func TestSortingMoreThanTheMemoryHolds(t *testing.T) {
	sortsThroughRuns[[2]uint64](t)
	sortsThroughRuns[[8]uint64](t)
}

// The text is large enough for many blocks and ranges, and its ids for wide keys.
func TestBytesDependOnNeitherCoresNorMemory(t *testing.T) {
	sentences, state := make([][]int32, 100), uint32(1)
	for i := range 100 * 1000 {
		state = state*1664525 + 1013904223
		sentences[i%100] = append(sentences[i%100], int32(state>>16>>(state>>8%16)))
	}
	var digests, arpas []string
	for _, memory := range []int{100 << 20, 1 << 30} {
		m := built(func(w io.Writer) ([]Order, error) {
			return Estimate(t.Context(), vocab.Numbered(1<<16, sentences), Options{Order: 7, Smoothing: KneserNey, Memory: memory}, w)
		})
		digests, arpas = append(digests, m.Digest()), append(arpas, exported(t, m))
	}
	again := strings.Split(exported(t, imported(t, arpas[0])), "\n")
	if digests[0] != digests[1] || arpas[0] != arpas[1] || len(again) != strings.Count(arpas[0], "\n")+1 {
		t.Errorf("digests %v; %d lines came back", digests, len(again))
	}
	_, err := Estimate(t.Context(), vocab.Numbered(1<<16, sentences), Options{Order: 7, Memory: 1 << 20}, io.Discard)
	if fault.KindOf(err) != fault.Invalid {
		t.Errorf("too little memory: %v", err)
	}
}

const pruned = `made by hand

\data\
ngram 1=4
ngram  2 = 2
ngram 3=1

\1-grams:
-99 <s> -0.5
-0.4 a -0.25
-0.6 b
-0.7 </s>

\2-grams:
-0.1 <s> a -0.125
-99 a a

\3-grams:
-0.2 <s> a b

\end\
`

func TestAPrunedFileBacksOff(t *testing.T) {
	m := imported(t, pruned)
	for s, want := range map[string]float64{"a b": -0.1 - 0.2 - 0.7, "a": -0.1 - 0.125 - 0.25 - 0.7, "b a b": -0.5 - 0.6 - 0.4 - 0.25 - 0.6 - 0.7, "b a a": math.Inf(-1), "c": math.Inf(-1)} {
		if got := log10Of(t, m, s); !near(got, want) {
			t.Errorf("%q: %v, want %v", s, got, want)
		}
	}
}

func TestABadFileIsRefusedWithItsCause(t *testing.T) {
	for _, c := range [][3]string{
		{`\data\`, "", "not an ARPA file"},
		{`\end\`, "", "cut short"},
		{"ngram 3=1", "ngram 4=1", `:6: found "ngram 4=1"`},
		{"ngram 3=1", "ngram 3=2", "there are 1 3-grams, and the header says 2"},
		{"ngram 3=1\n", "", `found \3-grams: where the header calls for \end\`},
		{"-0.6 b", "-0,6 b", `:11: "-0,6" is not a logarithm`},
		{"-0.6 b", "NaN b", "not a logarithm"},
		{"-0.6 b", "0.6 b", "at most 0"},
		{"-0.6 b", "-0.6 a", `ends in "a" is listed twice`},
		{"-99 a a", "-1 a", ":16: the line has 2 fields"},
		{"-99 a a", "-1 a c", `:16: "c" is not among the 1-grams`},
		{"<s> a b", "b a b", ":19: the first 2 words are not among the 2-grams"},
	} {
		_, err := Import(t.Context(), text.String("in.arpa", strings.Replace(pruned, c[0], c[1], 1)), vocab.Rules{}, nil, io.Discard)
		if fault.KindOf(err) != fault.Invalid || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%q for %q: %v", c[1], c[0], err)
		}
	}
}

// The file is parsed in many pieces at once, and a field that repeats the last line's is not parsed again.
func TestLongARPAFileInAnyOrder(t *testing.T) {
	var corpus strings.Builder
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 20_000 {
		fmt.Fprintf(&corpus, `\w%d%c`, random.IntN(50), " \n"[i%10/9])
	}
	want := exported(t, imported(t, exported(t, estimated(t, textOf(t, corpus.String()), Options{Order: 3, Smoothing: KneserNey}))))
	lines := strings.SplitAfter(want, "\n")
	trigrams := lines[slices.Index(lines, "\\3-grams:\n")+1 : len(lines)-3]
	random.Shuffle(len(trigrams), func(i, j int) { trigrams[i], trigrams[j] = trigrams[j], trigrams[i] })
	if got := exported(t, imported(t, strings.Join(lines, "\n \t"))); got != want || len(want) < 4<<16 {
		t.Errorf("%d bytes came back as %d other ones", len(want), len(got))
	}

	trigrams[len(trigrams)/2], trigrams[len(trigrams)-1] = "-1 first bad line\n", "-1 later\n"
	_, err := Import(t.Context(), text.String("in.arpa", strings.Join(lines, "")), vocab.Rules{}, nil, io.Discard)
	if place := fmt.Sprintf(`in.arpa:%d: "first"`, slices.Index(lines, "-1 first bad line\n")+1); !strings.HasPrefix(fmt.Sprint(err), place) {
		t.Errorf("got %v, want %s", err, place)
	}
}
