package layer

import (
	"encoding/binary"
	"math"
	"strconv"

	"yuyi/internal/corpus"
	"yuyi/internal/sense"
)

// label is the sense of a unit's tokens [from, to).
type label struct {
	from, to int
	p        float64
	sense    string
}

// pSteps is how finely a probability is kept: as a corpus stores it.
const pSteps = 1e4

// encode writes, for each label, from, to and p in steps as uvarints, then the sense.
func encode(labels []sense.Label) []byte {
	record := []byte{}
	for _, l := range labels {
		for _, n := range []int{l.From, l.To, int(math.Round(l.Answer().P * pSteps))} {
			record = binary.AppendUvarint(record, uint64(n))
		}
		record = appendString(record, l.Answer().ID)
	}
	return record
}

func appendString(b []byte, s string) []byte {
	return append(binary.AppendUvarint(b, uint64(len(s))), s...)
}

func decode(record []byte) (labels []label, ok bool) {
	for len(record) > 0 {
		var numbers [4]int
		for i := range numbers {
			n, size := binary.Uvarint(record)
			if size <= 0 || n > math.MaxInt32 {
				return nil, false
			}
			numbers[i], record = int(n), record[size:]
		}
		if numbers[3] > len(record) {
			return nil, false
		}
		labels = append(labels, label{numbers[0], numbers[1], float64(numbers[2]) / pSteps, string(record[:numbers[3]])})
		record = record[numbers[3]:]
	}
	return labels, true
}

// Stored is the tag of a token in a segment that is Tagged.
func Stored(s *corpus.Segment, pos int) Tag {
	id := s.Attribute(corpus.Sense).At(pos)
	if id == "" {
		return Tag{}
	}
	p, err := strconv.ParseFloat(s.Attribute(corpus.P).At(pos), 64)
	if err != nil {
		p = 1
	}
	return Tag{id, p, s.Continues(pos)}
}
