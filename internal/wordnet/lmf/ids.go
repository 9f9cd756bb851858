package lmf

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"yuyi/internal/wordnet"
)

// kind is what an XML id names. Its value follows the lexicon's id in the ids that yuyi makes.
type kind string

const (
	synsetKind kind = "-"
	senseKind  kind = "-s-"
	wordKind   kind = "-w-"
	frameKind  kind = "-frame-"
)

// isNameRune keeps to what every edition of XML allows in a name.
func isNameRune(r rune) bool {
	return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9' || r == '-' || r == '.' || r == '_' || 0x4E00 <= r && r <= 0x9FA5
}

// isName accepts the names of XML's fifth edition, as files in use have them.
func isName(id string) bool {
	for i, r := range id {
		starts := 'a' <= r|0x20 && r|0x20 <= 'z' || r == '_' || r == ':' ||
			r >= 0xC0 && unicode.IsLetter(r) || 0x370 <= r && r <= 0x1FFF && r != 0x37E || 0x3001 <= r && r <= 0xD7FF
		if !starts && (i == 0 || !isNameRune(r) && r != 0xB7 && (r < 0x300 || r > 0x36F)) {
			return false
		}
	}
	return id != ""
}

// madeID is the XML id for an id of the model. It spells sense keys as the Open English WordNet does.
func madeID(lexicon string, k kind, id string) string {
	b := append(append(make([]byte, 0, 96), lexicon...), k...)
	for i, r := range id {
		switch {
		case isNameRune(r):
			b = append(b, id[i:i+len(string(r))]...)
		case r == '%':
			b = append(b, "__"...)
		case r == ':':
			b = append(b, '.')
		case r == ' ':
			b = append(b, '_')
		default:
			b = fmt.Appendf(b, "-%X-", r)
		}
	}
	return string(b)
}

func madeWordID(lexicon string, w *wordnet.Word) string {
	return madeID(lexicon, wordKind, w.Lemma+"-"+letterOf(w.POS))
}

// identity is a lexicon's XML id, and whether yuyi made that up.
type identity struct {
	id   string
	made bool
}

func identityOf(info wordnet.Info) identity {
	if id := wordnet.Value(info.Extra, "id"); isName(id) {
		return identity{id, false}
	}
	id := madeID("", "", info.ID)
	if !isName(id) {
		id = "_" + id
	}
	return identity{id, true}
}

// IDOf is the id by which WN-LMF's Extends and Requires name a wordnet.
func IDOf(info wordnet.Info) string { return identityOf(info).id }

// modelID is the id that an element gets on import, given its dc:identifier.
func (l identity) modelID(k kind, id, identifier string) string {
	if identifier != "" && id == madeID(l.id, k, identifier) {
		return identifier
	}
	return id
}

func (l identity) wordID(id, identifier string, w *wordnet.Word) string {
	if l.made && id == madeWordID(l.id, w) {
		return ""
	}
	return l.modelID(wordKind, id, identifier)
}

// senseID is the sense's key, if the file gives one.
func (l identity) senseID(id, identifier, lemma string) string {
	if _, tail, _ := strings.Cut(identifier, "%"); strings.Count(tail, ":") == 4 {
		return identifier
	}
	if own := l.modelID(senseKind, id, identifier); own != id || !strings.Contains(id, "__") {
		return own
	}
	return cmp.Or(keyInID(strings.TrimPrefix(id, l.id+"-"), lemma), id)
}

var (
	oewnID = regexp.MustCompile(`^(.+)__([1-5])\.(\d\d)\.(\d\d)\.(.*)\.(\d*)$`)
	// The Open English WordNet changed its escapes in 2025, and then began to double hyphens.
	oldEscapes = strings.NewReplacer("-ap-", "'", "-ex-", "!", "-cm-", ",", "-cn-", ":", "-pl-", "+", "-sl-", "/", "-lb-", "(", "-rb-", ")", "-sp-", "_")
	newEscapes = strings.NewReplacer("--", "-", "-apos-", "'", "-excl-", "!", "-comma-", ",", "-colon-", ":", "-plus-", "+", "-sol-", "/",
		"-lpar-", "(", "-rpar-", ")", "-sp-", "_", "-amp-", "&", "-ast-", "*", "-num-", "#", "-dollar-", "$", "-percnt-", "%", "-ap-", "'")
)

// keyInID reads "bank__1.17.01.." as a sense key, or returns "". The lemma tells which escapes are in use.
func keyInID(id, lemma string) string {
	m := oewnID.FindStringSubmatch(id)
	if m == nil {
		return ""
	}
	escapes := oldEscapes
	if wordnet.Key(newEscapes.Replace(m[1])) == wordnet.Key(lemma) {
		escapes = newEscapes
	}
	return escapes.Replace(m[1]) + "%" + m[2] + ":" + m[3] + ":" + m[4] + ":" + escapes.Replace(m[5]) + ":" + m[6]
}

// names are the XML ids of a lexicon's parts: their source's, or else made.
type names struct {
	identity
	words, senses, synsets []string
	frames                 []string          // texts, in order of first mention
	frameIDs               map[string]string // by text
	used                   map[string]bool
}

func namesOf(lex *wordnet.Lexicon) *names {
	n := &names{identity: identityOf(lex.Info), frameIDs: map[string]string{}, used: make(map[string]bool, len(lex.Words)+len(lex.Senses)+len(lex.Synsets))}
	n.used[n.id] = true
	name := func(k kind, id string) string {
		if n.made || !isName(id) {
			id = madeID(n.id, k, id)
		}
		return n.unique(id)
	}
	for _, a := range lex.Info.Extra {
		if a.Name == "SyntacticBehaviour" {
			id := wordnet.Value(a.Attrs, "id")
			n.frameIDs[wordnet.Value(a.Attrs, "subcategorizationFrame")], n.used[id] = id, true
		}
	}
	for i := range lex.Synsets {
		n.synsets = append(n.synsets, name(synsetKind, lex.Synsets[i].ID))
	}
	for i := range lex.Senses {
		s := &lex.Senses[i]
		if id := wordnet.Value(s.Extra, "id"); isName(id) {
			n.senses = append(n.senses, n.unique(id))
		} else {
			n.senses = append(n.senses, name(senseKind, s.ID))
		}
		n.nameFrames(s)
	}
	for i := range lex.Words {
		if w := &lex.Words[i]; w.ID == "" {
			n.words = append(n.words, n.unique(madeWordID(n.id, w)))
		} else {
			n.words = append(n.words, name(wordKind, w.ID))
		}
	}
	return n
}

func (n *names) nameFrames(s *wordnet.Sense) {
	for _, frame := range s.Frames {
		if n.frameIDs[frame] == "" {
			n.frames = append(n.frames, frame)
			n.frameIDs[frame] = n.unique(madeID(n.id, frameKind, strconv.Itoa(len(n.frames))))
		}
	}
}

func (n *names) unique(id string) string {
	for n.used[id] {
		id += "." + strconv.Itoa(len(n.used))
	}
	n.used[id] = true
	return id
}

// standing is what decides a sense's rank.
type standing struct {
	entry
	n      int  // its attribute "n", or else its place in its entry
	varied bool // its lemma is not in lower case, which loses a tie
}

type entry struct {
	key string
	pos wordnet.POS
}

func standingOf(s *wordnet.Sense, n int) standing {
	key := wordnet.Key(s.Lemma)
	return standing{entry{key, s.POS}, n, key != s.Lemma}
}

// ranked returns the places of senses in the file, in the order that they get
// on import. Those of one key and POS change places among themselves.
func ranked(senses []standing) []int {
	groups, order := make(map[entry][]int, len(senses)), make([]int, len(senses))
	for i, s := range senses {
		groups[s.entry] = append(groups[s.entry], i)
	}
	weight := func(i int) int {
		if senses[i].varied {
			return 2*senses[i].n + 1
		}
		return 2 * senses[i].n
	}
	var sorted []int
	for _, places := range groups {
		sorted = append(sorted[:0], places...)
		slices.SortStableFunc(sorted, func(a, b int) int { return cmp.Compare(weight(a), weight(b)) })
		for i, place := range places {
			order[place] = sorted[i]
		}
	}
	return order
}
