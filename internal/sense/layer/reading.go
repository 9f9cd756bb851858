package layer

import (
	"context"
	"encoding/binary"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"yuyi/internal/corpus"
	"yuyi/internal/sense"
	"yuyi/internal/text"
)

// Reading is all that the tagger makes of one token. The zero value is of a
// token that it gives no sense, such as a name.
type Reading struct {
	Before, After int // the other tokens of the multiword that holds it
	// Choices are all its candidates, the likeliest first. They lack definitions.
	Choices []sense.Choice
	// Unlisted is the probability that none of them is right.
	Unlisted float64
}

// Readings returns the tagger's readings of the tokens at some positions in a
// corpus, whatever senses are stored there. The Tagger must list all of a
// word's senses. Other words are not tagged, which saves finding their senses' vectors.
func (l *Layer) Readings(ctx context.Context, c *corpus.Corpus, positions []int) ([]Reading, error) {
	readings, keys := make([]Reading, len(positions)), make([]key, len(positions))
	var units []unit
	wanted := map[unit][]int{} // indexes of positions
	for i, pos := range positions {
		s, local := c.Locate(pos)
		u := unitAt(s, local)
		sentence := l.sentence(u).key.Bytes()
		keys[i] = xxh3.Hash128(binary.AppendUvarint(append(sentence[:], "reading"...), uint64(local-u.from)))
		if l.store.read(keys[i], readings[i].decode) {
			continue
		}
		if wanted[u] = append(wanted[u], i); len(wanted[u]) == 1 {
			units = append(units, u)
		}
	}
	return readings, l.inBatches(ctx, units, func(ctx context.Context, run []unit) error {
		sentences, err := l.analyse(run)
		if err != nil {
			return err
		}
		tokens := make([][]int, len(run))
		for n, u := range run {
			for _, i := range wanted[u] {
				tokens[n] = append(tokens[n], positions[i]-u.segment.Base-u.from)
			}
			focus(sentences[n], tokens[n])
		}
		if err := l.tagger.Tag(ctx, sentences); err != nil {
			return err
		}
		for n, u := range run {
			for k, i := range wanted[u] {
				record := encodeReading(sentences[n].Labels, tokens[n][k])
				readings[i].decode(record)
				l.store.put(keys[i], record)
			}
		}
		return nil
	})
}

// focus leaves a language, and so a sense, only to some tokens and their multiwords.
func focus(s *sense.Sentence, tokens []int) {
	for i := range s.Tokens {
		if !slices.Contains(tokens, i) && !slices.ContainsFunc(s.Multiwords, func(m text.Multiword) bool {
			return m.From == i && slices.ContainsFunc(tokens, func(t int) bool { return m.From <= t && t < m.To })
		}) {
			s.Tokens[i].Lang = ""
		}
	}
}

// encodeReading writes Before and After as bytes and Unlisted as float32, then
// each choice's P and Prior as float32 and its ID.
func encodeReading(labels []sense.Label, token int) []byte {
	i := slices.IndexFunc(labels, func(l sense.Label) bool { return l.From <= token && token < l.To })
	if i < 0 {
		return make([]byte, 6)
	}
	float := func(b []byte, x float64) []byte {
		return binary.LittleEndian.AppendUint32(b, math.Float32bits(float32(x)))
	}
	l := labels[i]
	record := float([]byte{byte(token - l.From), byte(l.To - 1 - token)}, l.Unlisted)
	for _, c := range l.Choices {
		record = appendString(float(float(record, c.P), c.Prior), c.ID)
	}
	return record
}

func (r *Reading) decode(record []byte) (ok bool) {
	float := func(at int) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(record[at:]))) }
	if len(record) < 6 {
		return false
	}
	*r = Reading{Before: int(record[0]), After: int(record[1]), Unlisted: float(2)}
	for record = record[6:]; len(record) > 8; {
		n, size := binary.Uvarint(record[8:])
		if size <= 0 || n > uint64(len(record)-8-size) {
			return false
		}
		r.Choices = append(r.Choices, sense.Choice{ID: string(record[8+size:][:n]), P: float(0), Prior: float(4)})
		record = record[8+size+int(n):]
	}
	return len(record) == 0
}
