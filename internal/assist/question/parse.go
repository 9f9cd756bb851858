package question

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"yuyi/internal/text"
)

// span is a run of tokens.
type span struct{ from, to int }

func (s span) overlaps(t span) bool { return s.from < t.to && t.from < s.to }

// piece is a phrase of the frame, a hole for what is asked about, or a token that is left over.
type piece struct {
	span
	cues
}

const (
	hole     = "hole"
	leftover = "leftover"
	pause    = "pause"
	named    = "named" // a corpus, or its metadata
)

// parser holds what all the readings of a question share.
type parser struct {
	Reader
	source  string
	tokens  []token
	earlier *Question
	starts  [][]piece // the phrases that start at each token
	whole   frame     // with no hole
	entries map[string]entry
}

type entry struct {
	lemmas []string
	adverb bool
}

func (r Reader) parse(s string, earlier *Question) *parser {
	p := &parser{Reader: r, source: s, tokens: tokenise(s), earlier: earlier, entries: map[string]entry{}}
	for i, t := range p.tokens {
		if t.class == latin && phrases()[t.key] == nil && p.entry(t.key).lemmas == nil {
			p.tokens[i].key = cmp.Or(respelt(t.key), t.key)
		}
	}
	p.starts = make([][]piece, len(p.tokens))
	own := r.names()
	for i := range p.tokens {
		for j := i + 1; j <= min(i+longestPhrase, len(p.tokens)); j++ {
			if found := p.cuesOf(span{i, j}, own); found != nil {
				p.starts[i] = append(p.starts[i], piece{span{i, j}, found})
			}
		}
	}
	p.whole = p.cover(nil)
	return p
}

func (p *parser) entry(form string) entry {
	e, known := p.entries[form]
	if !known {
		e.lemmas, e.adverb = p.Lexicon.Lemmas(form)
		p.entries[form] = e
	}
	return e
}

// names are the phrases that only this user's corpora give a meaning.
func (r Reader) names() phrasebook {
	book := phrasebook{}
	for _, name := range r.Corpora {
		book.add(name, named, "corpus", "corpus:"+name)
	}
	for field, values := range r.Metadata {
		book.add(field, named, "by:"+field)
		book.add(field+"s", named, "by:"+field)
		for _, value := range values {
			book.add(value, named, "where:"+field+"="+value)
		}
	}
	return book
}

func (p *parser) cuesOf(s span, own phrasebook) cues {
	tokens := p.tokens[s.from:s.to]
	first, key := tokens[0], keyOf(tokens)
	found := phrases()[key]
	if slices.ContainsFunc(tokens, func(t token) bool { return t.class == quoted }) {
		found, key = nil, keyOf(tokenise(key))
	}
	if names := own[key]; names != nil && p.placed(s) {
		if names.has("corpus") && s.from > 0 && slices.Contains([]string{"in", "corpus", "在", "庫"}, p.tokens[s.from-1].key) {
			// "in eras" asks for no trend, even of a corpus that has the field era.
			return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return strings.HasPrefix(name, "by:") })
		}
		return slices.Concat(found, names)
	}
	switch single := len(tokens) == 1; {
	case found != nil:
	case single && first.endsClause():
		return cues{pause, "stop"}
	case single && first.class == mark:
		return cues{"stop"}
	case single && first.class == latin && (text.IsDigits(first.key) || isDecade(first.key)):
		return cues{"number"}
	case single && first.class == latin && text.IsDigits(strings.TrimRight(first.key, "stndrh")):
		return cues{"ordinal"}
	case (single == (first.class == latin)) && first.class != quoted && len(tokens) <= 3 && p.entry(p.textOf(s)).adverb:
		return cues{"filler"}
	}
	return found
}

// placed reports whether a name stands where that of a corpus or of its metadata would.
func (p *parser) placed(s span) bool {
	before := p.tokens[:s.from]
	for len(before) > 0 && slices.Contains([]string{"the", "my", "our"}, before[len(before)-1].key) {
		before = before[:len(before)-1]
	}
	const leading, trailing = " in of from by per across each every between and or corpus is does over 在 各 按 依 個 同 和 與 庫 ", " corpus 語 中 裡 "
	return len(before) > 0 && strings.Contains(leading, " "+before[len(before)-1].key+" ") ||
		s.to < len(p.tokens) && strings.Contains(trailing, " "+p.tokens[s.to].key+" ")
}

// textOf is what the user typed there, without quotation marks around it all.
func (p *parser) textOf(s span) string {
	if s.to-s.from == 1 && p.tokens[s.from].class == quoted {
		return p.tokens[s.from].key
	}
	if s.to == s.from {
		return ""
	}
	return p.source[p.tokens[s.from].Start:p.tokens[s.to-1].End]
}

// cover makes a frame of the tokens around some holes, with as few left over, and then as few pieces, as can be.
func (p *parser) cover(holes []span) frame {
	n := len(p.tokens)
	cost, next := make([]int, n+1), make([]piece, n)
	limit := n
	for i := n - 1; i >= 0; i-- {
		if h := slices.IndexFunc(holes, span{i, i + 1}.overlaps); h >= 0 {
			next[i], cost[i], limit = piece{holes[h], cues{hole}}, cost[i+1], i
			continue
		}
		next[i], cost[i] = piece{span{i, i + 1}, cues{leftover}}, cost[i+1]+100
		for _, phrase := range p.starts[i] {
			price := 10
			if phrase.telling() {
				price = 9
			}
			if phrase.to <= limit && cost[phrase.to]+price <= cost[i] {
				next[i], cost[i] = phrase, cost[phrase.to]+price
			}
		}
	}
	var f frame
	for i := 0; i < n; i = next[i].to {
		f = append(f, next[i])
	}
	return f
}

// language is that of the frame, whatever the words that are asked about.
func (p *parser) language(f frame) text.Lang {
	votes := map[class]int{}
	for _, c := range f {
		if !c.has(hole) {
			votes[p.tokens[c.from].class]++
		}
	}
	switch {
	case votes[han] > 0 && votes[han] >= votes[latin]:
		return text.Chinese
	case votes[latin] > 0:
		return text.English
	case p.earlier != nil:
		return p.earlier.Lang
	}
	return cmp.Or(text.LangOf(p.source), text.English)
}

// spelling undoes the capitals that come from a word's place, or from shouting.
func (p *parser) spelling(s span) string {
	word := strings.Join(strings.Fields(p.textOf(s)), " ")
	if p.tokens[s.from].class == quoted {
		if bare := strings.TrimRight(word, "?!,.;？！，。"); p.entry(word).lemmas == nil && bare != "" && !strings.ContainsAny(word, `[\^*`) {
			return bare
		}
		return word
	}
	if lemmas := p.entry(word).lemmas; slices.Contains(lemmas, word) || lemmas == nil && strings.ContainsFunc(p.source, unicode.IsLower) {
		return word
	} else if i := slices.IndexFunc(lemmas, func(l string) bool { return strings.EqualFold(l, word) }); i >= 0 && !slices.Contains(lemmas, strings.ToLower(word)) {
		return lemmas[i]
	}
	return strings.ToLower(word)
}

// frame is a question as pieces.
type frame []piece

func (f frame) index(names string) int {
	return slices.IndexFunc(f, func(c piece) bool { return c.has(names) })
}

func (f frame) has(names string) bool { return f.index(names) >= 0 }

// meets reports whether the frame has each of some cues, or lacks those with "-" before them.
func (f frame) meets(conditions string) bool {
	for condition := range strings.FieldsSeq(conditions) {
		if names, negated := strings.CutPrefix(condition, "-"); f.has(names) == negated {
			return false
		}
	}
	return true
}

// at is the piece at a place. Beyond the ends there is a pause.
func (f frame) at(i int) piece {
	if i < 0 || i >= len(f) {
		return piece{cues: cues{pause}}
	}
	return f[i]
}

func (f frame) placeOf(s span) int {
	return slices.IndexFunc(f, func(c piece) bool { return c.span == s })
}

// clause is the pieces between the pauses around a place.
func (f frame) clause(i int) frame {
	from, to := i, i
	for !f.at(from - 1).has(pause) {
		from--
	}
	for !f.at(to).has(pause) {
		to++
	}
	return f[from:to]
}

func (f frame) telling() bool {
	return slices.ContainsFunc(f, func(c piece) bool { return !c.has(hole+"|"+leftover+"|"+pause) && c.telling() })
}
