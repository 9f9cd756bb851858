package labels

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"yuyi/internal/corpus"
	"yuyi/internal/corpus/corpustest"
	"yuyi/internal/sqlite"
	"yuyi/internal/text"
)

// doc takes "|" for a cut between tokens that has no space.
func doc(id, tokens string) *corpus.Document {
	d := &corpus.Document{Meta: []corpus.Field{{Name: corpus.ID, Value: id}}}
	for word := range strings.SplitSeq(tokens, " ") {
		for token := range strings.FieldsFuncSeq(word, func(r rune) bool { return r == '|' }) {
			d.Tokens, d.Text = append(d.Tokens, text.Span{Start: len(d.Text), End: len(d.Text) + len(token)}), d.Text+token
		}
		d.Text += " "
	}
	return d
}

func TestALabelFindsItsWordOrSaysWhyNot(t *testing.T) {
	const story, tail = "他|去|銀行|存|錢", " and then a good many more words follow here"
	made := AnchorsOf(corpustest.Build(t, []*corpus.Document{doc("a/x.txt", story+tail)})).At(2, 3)
	if made.Start != 2 || made.End != 4 || made.Text != "銀行" {
		t.Fatalf("%+v", made)
	}
	for name, c := range map[string]struct {
		docs     []*corpus.Document
		sense    string
		boundary string
	}{
		"after another":       {[]*corpus.Document{doc("b", "一|二"), doc("a/x.txt", story+tail)}, "[4 5]", "[4 5]"},
		"sharing its id":      {[]*corpus.Document{doc("a/x.txt", story+tail+" too"), doc("a/x.txt", story+tail)}, "[17 18]", "[17 18]"},
		"copied":              {[]*corpus.Document{doc("a/x.txt", story+tail), doc("a/x.txt", story+tail)}, "[2 3][16 17]", "[2 3][16 17]"},
		"a copy by that name": {[]*corpus.Document{doc("y.txt", story+tail), doc("c/x.txt", story+tail)}, "[16 17]", "[16 17]"},
		"renamed, respaced":   {[]*corpus.Document{doc("7", "他 去  銀行 存 錢"+tail)}, "[2 3]", "[2 3]"},
		"shifted":             {[]*corpus.Document{doc("a/x.txt", "昨天|"+story+tail)}, "[3 4]", "[3 4]"},
		"cut finer":           {[]*corpus.Document{doc("a/x.txt", "他去|銀|行|存錢"+tail)}, "[1 3]", string(Recut)},
		"cut across":          {[]*corpus.Document{doc("a/x.txt", "他|去銀|行|存錢"+tail)}, string(Recut), string(Recut)},
		"rewritten":           {[]*corpus.Document{doc("a/x.txt", "他|去|銀行|借|錢"+tail)}, string(Changed), string(Changed)},
		"ambiguous":           {[]*corpus.Document{doc("a/x.txt", story+tail+" too"), doc("a/x.txt", story+tail+" again")}, string(Changed), string(Changed)},
		"gone":                {[]*corpus.Document{doc("b", "一|二")}, string(NoDocument), string(NoDocument)},
	} {
		for verdict, want := range map[Verdict]string{Listed: c.sense, Boundary: c.boundary} {
			d := &Decision{Anchor: made, Verdict: verdict}
			placed, misfits, err := Place(t.Context(), corpustest.Build(t, c.docs), []*Decision{d})
			got := string(misfits[d])
			for _, p := range placed {
				got += fmt.Sprint([]int{p.From, p.To})
			}
			if err != nil || got != want {
				t.Errorf("%s, %s: got %s (%v), want %s", name, verdict, got, err, want)
			}
		}
	}
}

// said reads "who=answer@from-to!settled,...", in order of time. Their ids count from 0.
func said(decisions string) (placed []Placed) {
	for i, field := range strings.Fields(decisions) {
		field, settled, _ := strings.Cut(field, "!")
		field, span, _ := strings.Cut(field, "@")
		who, answer, _ := strings.Cut(field, "=")
		p := Placed{&Decision{ID: fmt.Sprint(i), Who: who, When: time.Unix(int64(i), 0), Answer: Answer{Listed, answer}}, 0, 1}
		if answer == "" {
			p.Answer = Answer{Verdict: Skipped}
		}
		p.Settles, p.Requeued = strings.FieldsFunc(settled, func(r rune) bool { return r == ',' }), answer == "old"
		_, _ = fmt.Sscanf(span, "%d-%d", &p.From, &p.To)
		placed = append(placed, p)
	}
	return placed
}

func TestTheRuleForConflicts(t *testing.T) {
	for decisions, want := range map[string]string{
		"a=x a=y":                 "y: replaced; in force",
		"a=x a=":                  "x: in force; skipped",
		"a=x b=y":                 "open: tied; tied",
		"a=x b=y c=y":             "y open: outvoted; in force, disputed; in force, disputed",
		"a=x b=y c=z!0,1":         "z: overruled; overruled; in force",
		"a=x b=y c=z!0,1 d=x":     "open: overruled; overruled; tied; tied",
		"a=old":                   "open: sense changed",
		"a=old b=x":               "x: sense changed; in force",
		"a=x@0-2 b=y@1-2":         "open: tied; tied",
		"a=x@0-2 a=y@0-1 a=z@1-2": "y z: replaced; in force; in force",
	} {
		placed := said(decisions)
		spots := Resolve(placed)
		var holds, states []string
		for _, spot := range spots {
			if holds = append(holds, spot.Sense); spot.Open() {
				holds = append(holds, "open")
			}
		}
		for _, p := range placed {
			states = append(states, string(spots.State(p)))
		}
		if got := strings.TrimSpace(strings.Join(holds, " ")) + ": " + strings.Join(states, "; "); got != want {
			t.Errorf("%s: got %q, want %q", decisions, got, want)
		}
	}
}

func database(t *testing.T) func(func(*sql.Tx) error) {
	db, err := sqlite.Open(t.Context(), filepath.Join(t.TempDir(), "work.sqlite"), Schema())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return func(write func(*sql.Tx) error) {
		t.Helper()
		if err := db.Write(t.Context(), write); err != nil {
			t.Fatal(err)
		}
	}
}

func TestMergesGiveTheSameInAnyOrderAndAnyNumberOfTimes(t *testing.T) {
	write := database(t)
	rapid.Check(t, func(r *rapid.T) {
		copies := rapid.SliceOf(rapid.Custom(func(r *rapid.T) *Decision {
			d := &Decision{ID: rapid.StringMatching("[a-e]").Draw(r, "id")}
			if rapid.Bool().Draw(r, "undone") {
				d.Undone = time.Unix(9, 0).UTC()
			}
			return d
		})).Draw(r, "copies")
		var results []string
		write(func(tx *sql.Tx) error {
			for _, order := range [][]*Decision{copies, append(rapid.Permutation(copies).Draw(r, "order"), copies...)} {
				_, _ = tx.Exec(`DELETE FROM decisions`)
				if _, _, err := Merge(tx, order...); err != nil {
					return err
				}
				all, _ := AsMade(tx)
				data, _ := json.Marshal(all)
				results = append(results, string(data))
			}
			return nil
		})
		if results[0] != results[1] {
			r.Fatal(results)
		}
	})
}

func TestMovesChainAndAreUndone(t *testing.T) {
	database(t)(func(tx *sql.Tx) error {
		_, _, err := Merge(tx,
			&Decision{ID: "1", When: time.Unix(1, 0), Wordnet: "w", Answer: Answer{Listed, "x"}}, &Decision{ID: "2", When: time.Unix(1, 0), Wordnet: "other", Answer: Answer{Listed, "x"}},
			&Decision{ID: "3", When: time.Unix(1, 0), Wordnet: "w", Lemma: "Run", Verdict: Unlisted}, &Decision{ID: "4", Wordnet: "w", Answer: Answer{Listed, "y"}, When: time.Unix(2, 0), Knew: []string{"0", "1"}})
		expect := func(want string) {
			current, _ := Current(tx)
			got := ""
			for _, d := range current {
				got += d.String() + map[bool]string{true: "? ", false: " "}[d.Requeued]
			}
			if got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		}
		for _, m := range []Move{{"0", "w", "x", "", "y", false}, {"1", "w", "y", "", "", false}, {"2", "w", "", "run", "", false}} {
			err = errors.Join(err, m.Record(tx))
		}
		expect("y? x no-listed-sense? y ")
		_ = Unmove(tx, "1")
		expect("y x no-listed-sense? y ")
		err = errors.Join(err, Unmove(tx, "0"), Move{"0", "w", "y", "", "", true}.Record(tx))
		expect("x x no-listed-sense? y? ")
		return err
	})
}

func repeats(t *testing.T, docs int) (*corpus.Corpus, []int) {
	var all []*corpus.Document
	var uses []int
	for i := range docs {
		all = append(all, doc(fmt.Sprint(i), strings.Repeat("bank of the very same river again and again ", 5)))
	}
	c := corpustest.Build(t, all)
	for pos := 0; pos < c.Tokens; pos += 9 {
		uses = append(uses, pos)
	}
	return c, uses
}

func TestADrawIsUniformEvenOverRepeats(t *testing.T) {
	c, uses := repeats(t, 4)
	const seeds = 4000
	counts, together := map[int]float64{}, 0
	for seed := range uint64(seeds) {
		order := Draw{Seed: seed}.Order(c, uses)
		if counts[order[0]]++; order[0]/45 == order[1]/45 {
			together++
		}
	}
	chiSquare := 0.0
	for _, pos := range uses {
		chiSquare += (counts[pos] - seeds/20) * (counts[pos] - seeds/20) / (seeds / 20)
	}
	// 43.8 is the 99.9th percentile. The first two share a document 4 times in 19.
	if chiSquare > 43.8 || together < 760 || together > 925 {
		t.Errorf("chi-square %.1f, and %d pairs in one document", chiSquare, together)
	}
}

func TestAnAuditIsOnlyWhatIsUniform(t *testing.T) {
	c, uses := repeats(t, 8)
	draw, half := &Draw{"bank", 1}, uses[:20]
	var placed []Placed
	for i, pos := range draw.Order(c, half)[:10] {
		p := said([]string{"a=x", "a="}[i/9])[0]
		p.Blind, p.From, p.To, p.Start = draw, pos, pos+1, pos
		corrected := said("- b=y!0")[1]
		corrected.From, corrected.To = pos, pos+1
		placed = append(placed, p, corrected)
	}
	spots := Resolve(placed)
	if a := spots.Audit(c, "bank", half); len(a.Labels) != 9 || a.Skipped != 1 || a.Stranded != 0 || slices.ContainsFunc(a.Labels, func(l Audited) bool { return l.Sense != "x" }) {
		t.Errorf("the draw's own uses: %+v", a)
	}
	if a := spots.Audit(c, "bank", half[:10]); len(a.Labels) == 0 || a.Stranded != 0 {
		t.Errorf("a part of them: %+v", a)
	}
	if a := spots.Audit(c, "bank", uses); a.Stranded != 10 || len(a.Labels)+a.Skipped != 0 {
		t.Errorf("twice as many: %+v", a)
	}
}

// The uses before a split sense's first have none of it, so they would put its share at 0.
func TestAnAuditWaitsForItsGapsToBeFilled(t *testing.T) {
	c, uses := repeats(t, 30)
	draw := &Draw{"bank", 1}
	for gap, want := range map[int][2]int{-1: {120, 0}, 30: {0, 119}, 99: {0, 119}, 100: {100, 19}} {
		var placed []Placed
		for i, pos := range draw.Order(c, uses)[:120] {
			p := said("a=x")[0]
			p.Blind, p.From, p.To, p.Start, p.Requeued = draw, pos, pos+1, pos, i == gap
			placed = append(placed, p)
		}
		if a := Resolve(placed).Audit(c, "bank", uses); [2]int{len(a.Labels), a.Stranded} != want {
			t.Errorf("a gap at %d: %d labels and %d stranded, want %v", gap, len(a.Labels), a.Stranded, want)
		}
	}
}

func TestALabelThatHoldsTwiceMakesNoGap(t *testing.T) {
	c, uses := repeats(t, 8)
	draw := &Draw{"bank", 1}
	order, d := draw.Order(c, uses), said("a=x")[0].Decision
	d.Blind = draw
	if a := Resolve([]Placed{{d, order[0], order[0] + 1}, {d, order[9], order[9] + 1}}).Audit(c, "bank", uses); len(a.Labels) != 1 || a.Stranded != 0 {
		t.Errorf("%+v", a)
	}
}

func TestRankPrefersDoubtAndVariety(t *testing.T) {
	got := Rank([]Candidate{{0.5, 1, 9, "a", "0"}, {0.6, 1, 9, "a", "1"}, {0.6, 1, 9, "a", "1"}, {0.48, 1, 9, "b", "3"}, {0, 9, 9, "c", "4"}, {0.48, 999, 9, "d", "5"}, {0.6, 1, 9, "e", "6"}, {0.9, 1, 1, "f", "7"}}, map[string]int{"e": 20})
	if want := []int{5, 1, 3, 0, 6, 7}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
