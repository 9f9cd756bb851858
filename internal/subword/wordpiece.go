package subword

// wordPiece takes the longest piece that fits, from left to right.
type wordPiece struct {
	vocabulary   *trie
	continuation int32 // the node of "##", below which are the pieces that continue a word
	unknown      int32 // stands for a whole word that is too long or cannot be spelt
	longestWord  int
}

func (l *loader) wordPiece(m *modelFile, vocabulary *trie) model {
	return &wordPiece{
		vocabulary:   vocabulary,
		continuation: vocabulary.walk(root, need[string](l, m.Settings, "continuing_subword_prefix")),
		unknown:      l.id(vocabulary, need[string](l, m.Settings, "unk_token")),
		longestWord:  need[int](l, m.Settings, "max_input_chars_per_word"),
	}
}

func (m *wordPiece) split(e *encoder, word []char) {
	if before := len(e.tokens); len(word) > m.longestWord || !m.spell(e, word) {
		e.tokens = e.tokens[:before]
		e.emit(m.unknown, word)
	}
}

func (m *wordPiece) spell(e *encoder, word []char) bool {
	for node := int32(root); len(word) > 0; node = m.continuation {
		length, id := 0, int32(none)
		for n, candidate := range m.vocabulary.prefixes(node, word) {
			if !e.hides(candidate) {
				length, id = n, candidate
			}
		}
		if id == none {
			return false
		}
		e.emit(id, word[:length])
		word = word[length:]
	}
	return true
}
