package labels

import (
	"bytes"
	"cmp"
	"compress/zlib"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"yuyi/internal/corpus"
	"yuyi/internal/fault"
	"yuyi/internal/wordnet"
)

// Ticket is all that turns an answer into a Decision, so that a question can be answered later or
// elsewhere, whatever becomes of the corpus. It says nothing of the tagger's answer.
type Ticket struct {
	Corpus, Wordnet string
	// Words are those whose senses may be chosen. An answer that is no sense is about the first.
	Words   []Word
	Blind   *Draw    `json:",omitempty"`
	Settles []string `json:",omitempty"`
	Knew    []string `json:",omitempty"`
}

// Word is some text, and the lemmas that it may have.
type Word struct {
	Anchor
	Lemmas []string
}

// ticketMark begins a ticket, so that no spreadsheet takes one for a formula or a number.
const ticketMark = "t1."

// String has no character that needs quoting.
func (t Ticket) String() string {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	_ = json.NewEncoder(w).Encode(t) // plain values, into memory
	_ = w.Close()
	return ticketMark + base64.RawURLEncoding.EncodeToString(packed.Bytes())
}

// ParseTicket reads what String wrote.
func ParseTicket(s string) (t Ticket, err error) {
	var data []byte
	r, err := zlib.NewReader(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(strings.TrimPrefix(s, ticketMark))))
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(r, 1<<22))
	}
	if err != nil || json.Unmarshal(data, &t) != nil || len(t.Words) == 0 || len(t.Words[0].Lemmas) == 0 {
		return t, fault.Invalidf("the ticket is missing or altered; leave it as 'yuyi sense review' wrote it")
	}
	return t, nil
}

// Decide makes a new decision of an answer: a Verdict, or the id of one of the words' senses.
func (t Ticket) Decide(wn *wordnet.Wordnet, answer, who string) (*Decision, error) {
	d := &Decision{
		ID: strings.ToLower(rand.Text()[:16]), Corpus: t.Corpus, Anchor: t.Words[0].Anchor, Lemma: t.Words[0].Lemmas[0], Wordnet: t.Wordnet,
		Verdict: Verdict(answer), Who: who, When: time.Now().UTC(), Blind: t.Blind, Settles: t.Settles, Knew: t.Knew,
	}
	switch d.Verdict {
	case Skipped:
		d.Settles = nil
		return d, d.Check()
	case Unlisted, Boundary:
		return d, d.Check()
	default:
	}
	ref, found, err := wn.SenseByID(answer)
	if err != nil {
		return nil, err
	}
	index, err := wn.Index()
	for i := 0; err == nil && found && i < len(t.Words); i++ {
		if slices.ContainsFunc(t.Words[i].Lemmas, func(lemma string) bool { return slices.Contains(index.Senses(wordnet.Key(lemma)), ref) }) {
			sense, err := wn.Sense(ref)
			// The id is kept even if it was merged away since: a Move takes it on, and an undo back.
			d.Anchor, d.Answer, d.Lemma, d.POS = t.Words[i].Anchor, Answer{Listed, answer}, sense.Lemma, sense.POS.UPOS()
			return d, cmp.Or(err, d.Check())
		}
	}
	return nil, cmp.Or(err, fault.Invalidf("%q is no sense of %s in wordnet %s; give a sense's id, %s, %s or %s", answer, d.Lemma, t.Wordnet, Unlisted, Boundary, Skipped))
}

// Check refuses a decision that no ticket could have made.
func (d *Decision) Check() error {
	switch {
	case d.ID == "" || d.Who == "" || d.Wordnet == "" || d.When.IsZero():
		return fault.Invalidf("a label lacks its id, who, when or wordnet")
	case squeeze(d.Text) == "" || d.Start < 0 || d.End > corpus.MaxText || d.End-d.Start != utf8.RuneCountInString(d.Text):
		return fault.Invalidf("the text of a label does not fit its start and end")
	case !slices.Contains([]Verdict{Listed, Unlisted, Boundary, Skipped}, d.Verdict) || (d.Verdict == Listed) != (d.Sense != ""):
		return fault.Invalidf("a label has the verdict %q and the sense %q", d.Verdict, d.Sense)
	}
	return nil
}
