package subword

// addedToken is a string that is cut out whole before the model sees the text.
type addedToken struct {
	Content    string `json:"content"`
	SingleWord bool   `json:"single_word"` // not inside a word
	LeftStrip  bool   `json:"lstrip"`      // takes the spaces before it
	RightStrip bool   `json:"rstrip"`
	Normalized bool   `json:"normalized"` // is looked for in normalised text
	Special    bool   `json:"special"`
	id         int32
}

type addedTokens struct {
	tokens []addedToken
	index  *trie     // into tokens
	starts [256]bool // by the low byte of a first character: spares most look-ups
}

// addTokens numbers the added tokens as Hugging Face does, which is by the
// vocabulary and then in order, whatever ids the file gives them.
func (t *Tokenizer) addTokens(tokens []addedToken, vocabulary *trie) {
	t.rawAdded.index, t.normalAdded.index = newTrie(0), newTrie(0)
	t.special = make([]bool, len(t.pieces), len(t.pieces)+len(tokens))
	t.added = map[int32]bool{}
	fresh := map[string]int32{}
	for _, token := range tokens {
		if token.Content == "" {
			continue
		}
		if token.id = vocabulary.get(token.Content); token.id == none {
			if _, seen := fresh[token.Content]; !seen {
				fresh[token.Content] = int32(len(t.pieces))
				t.pieces, t.special = append(t.pieces, token.Content), append(t.special, false)
			}
			token.id = fresh[token.Content]
		}
		t.special[token.id], t.added[token.id] = t.special[token.id] || token.Special, true
		if token.Normalized {
			e := encoder{Tokenizer: t}
			t.normalAdded.add(spell(e.normalize(appendChars(nil, token.Content))), token)
		} else {
			t.rawAdded.add(token.Content, token)
		}
	}
}

func (a *addedTokens) add(spelling string, token addedToken) {
	for _, r := range spelling {
		a.starts[byte(r)] = true
		break
	}
	a.index.set(spelling, int32(len(a.tokens)))
	a.tokens = append(a.tokens, token)
}

// split emits the added tokens in chars, leftmost and longest first, and
// passes on the text between them.
func (a *addedTokens) split(e *encoder, chars []char, between sink) {
	done := 0
	for next := 0; next < len(chars); {
		start, token := next, (*addedToken)(nil)
		next++
		if !a.starts[byte(chars[start].r)] {
			continue
		}
		for length, i := range a.index.prefixes(root, chars[start:]) {
			next, token = start+length, &a.tokens[i]
		}
		end := next
		if token == nil || e.hides(token.id) || token.SingleWord && touchesWord(chars, start, end) {
			continue
		}
		if token.LeftStrip {
			start = done + runStart(chars[done:max(done, start)], space)
		}
		if token.RightStrip {
			end = runEnd(chars, max(done, end), space)
		}
		if done < start {
			between(chars[done:start])
		}
		if start < end {
			spelling := ""
			if e.post.trims {
				spelling = spell(chars[start:end])
			}
			e.emitSpelt(token.id, chars[start:end], spelling)
		}
		done = end
	}
	if done < len(chars) {
		between(chars[done:])
	}
}

func touchesWord(chars []char, start, end int) bool {
	return start > 0 && classOf(chars[start-1].r)&wordChar != 0 ||
		end < len(chars) && classOf(chars[end].r)&wordChar != 0
}
