package subword

import "slices"

// unigram takes the pieces whose log probabilities have the highest sum.
type unigram struct {
	vocabulary   *trie
	scores       []float64 // by id
	unknown      int32
	unknownScore float64 // for each character that is no piece
}

func (l *loader) unigram(m *modelFile, vocabulary *trie) model {
	scores := m.Vocab.scores
	unknown := optional[int32](l, m.Settings, "unk_id", none)
	switch {
	case len(scores) == 0:
		l.damaged("the Unigram vocabulary has no scores")
	case optional(l, m.Settings, "byte_fallback", false):
		l.unsupported("Unigram with byte_fallback")
	case unknown == none:
		l.unsupported("Unigram without unk_id")
	case unknown < 0 || int(unknown) >= len(scores):
		l.damaged("unk_id %d is not in the vocabulary", unknown)
	default:
		const penalty = 10 // SentencePiece's
		return &unigram{vocabulary, scores, unknown, slices.Min(scores) - penalty}
	}
	return nil
}

// latticeNode is the last piece of the best path to a place in the word.
type latticeNode struct {
	score  float64
	id     int32
	length int32 // 0 until the place is reached
}

// offer keeps the earlier of two equal paths.
func (n *latticeNode) offer(score float64, id int32, length int) {
	if n.length == 0 || score > n.score {
		*n = latticeNode{score, id, int32(length)}
	}
}

func (m *unigram) split(e *encoder, word []char) {
	e.lattice = append(e.lattice[:0], make([]latticeNode, len(word)+1)...)
	best := e.lattice
	for start := range word {
		known := false
		for length, id := range m.vocabulary.prefixes(root, word[start:]) {
			if !e.hides(id) {
				best[start+length].offer(best[start].score+m.scores[id], id, length)
				known = known || length == 1
			}
		}
		if !known {
			best[start+1].offer(best[start].score+m.unknownScore, m.unknown, 1)
		}
	}
	// Turn the path round: store each piece at its start, with a run of unknown
	// characters as one piece.
	count := 0
	for end, piece := len(word), best[len(word)]; end > 0; {
		start := end - int(piece.length)
		previous := best[start]
		if start > 0 && piece.id == m.unknown && previous.id == m.unknown {
			piece.length += previous.length
			continue
		}
		best[start], piece, end = piece, previous, start
		count++
	}
	e.tokens = slices.Grow(e.tokens, count)
	for start := 0; start < len(word); start += int(best[start].length) {
		e.emit(best[start].id, word[start:start+int(best[start].length)])
	}
}
