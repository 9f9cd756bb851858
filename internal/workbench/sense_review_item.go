package workbench

import (
	"cmp"
	"slices"
	"strings"

	"yuyi/internal/metric"
	"yuyi/internal/segment"
	"yuyi/internal/sense"
	"yuyi/internal/sense/labels"
	"yuyi/internal/sense/layer"
	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// ReviewItem is a use of a word, and what may be said of it.
type ReviewItem struct {
	Quotation
	Note string `json:"note,omitempty" doc:"what people have said of it"`

	Suggested string        `json:"suggested,omitempty" doc:"the tagger's answer, unless the review is blind"`
	P         float64       `json:"p,omitempty"`
	Senses    []ReviewSense `json:"senses" doc:"the likeliest first or, if the review is blind, in the wordnet's order"`
	Ticket    string        `json:"ticket" doc:"goes with the answer to 'sense labels add'"`
}

// ReviewSense is a sense that may be chosen.
type ReviewSense struct {
	ID         string  `json:"id"`
	Lemma      string  `json:"lemma"`
	POS        string  `json:"pos"`
	Definition string  `json:"definition"`
	Example    string  `json:"example,omitempty"`
	P          float64 `json:"p,omitempty"`
}

// suggestion is the tagger's answer, or "".
func suggestion(r layer.Reading) (answer string, p float64) {
	if len(r.Choices) == 0 {
		return "", 0
	}
	choice := (&sense.Label{Choices: r.Choices, Unlisted: r.Unlisted}).Answer()
	if choice.ID != sense.NoListedSense {
		choice.P *= 1 - r.Unlisted
	}
	return choice.ID, choice.P
}

// reviewWord is the tokens [from, to), and the lemmas that they may have.
type reviewWord struct {
	from, to int
	lemmas   []string
}

// item describes the use at a position. It has a reading or a draw: a blind item owes nothing to the tagger.
func (r *reviewing) item(pos int, reading *layer.Reading, draw *labels.Draw) (item ReviewItem, err error) {
	c := r.senses.corpus.Corpus
	analysed, err := r.senses.Analysed(c, pos)
	if err != nil {
		return item, err
	}
	start, _ := layer.Unit(c, pos)
	lang := segment.LangOfWord(analysed.Tokens[pos-start].Of(analysed.Text), r.senses.lang())
	wn, err := r.senses.wordnet(lang)
	if isAbsent(err) && lang != r.senses.lang() && r.word == nil && draw != nil {
		return item, nil
	} else if err != nil {
		return item, err
	}
	r.senses.use(wn)
	words, err := r.words(wn, pos, start, analysed, reading)
	if err != nil {
		return item, err
	}
	if item.Senses, err = r.sensesOf(wn, words); err != nil {
		return item, err
	}
	ticket := labels.Ticket{Corpus: c.Name, Wordnet: wn.Info().ID, Blind: draw}
	for _, word := range words {
		ticket.Words = append(ticket.Words, labels.Word{Anchor: r.anchors.At(word.from, word.to), Lemmas: word.lemmas})
	}
	moves, err := r.senses.moves()
	if err != nil {
		return item, err
	}
	offered := make([]string, len(item.Senses))
	for i, s := range item.Senses {
		offered[i] = s.ID
	}
	ticket.Knew = moves.Known(ticket, offered)
	if reading != nil {
		item.weigh(*reading)
		item.Note, ticket.Settles = saidOf(r.spots.At(pos))
	}
	item.Start, item.End, item.Doc, item.Ticket = words[0].from, words[0].to, ticket.Words[0].Doc, ticket.String()
	item.quote(c, 120)
	return item, nil
}

// words lists the token at pos and the multiwords that hold it. The first is the one that is asked about.
func (r *reviewing) words(wn *wordnet.Wordnet, pos, start int, s *sense.Sentence, reading *layer.Reading) (words []reviewWord, err error) {
	index, err := wn.Index()
	if err != nil {
		return nil, err
	}
	add := func(from, to int, lemmas ...string) {
		i := slices.IndexFunc(words, func(w reviewWord) bool { return w.from == from && w.to == to })
		if i < 0 {
			i, words = len(words), append(words, reviewWord{from: from, to: to})
		}
		for _, lemma := range lemmas {
			if key := wordnet.Key(lemma); !slices.Contains(words[i].lemmas, key) {
				words[i].lemmas = append(words[i].lemmas, key)
			}
		}
	}
	for i := 0; reading != nil && i < len(reading.Choices); i++ {
		if ref, found, _ := wn.SenseByID(reading.Choices[i].ID); found {
			_, lemma, _ := wn.Lemma(ref) // sensesOf reads it again, and reports damage
			add(pos-reading.Before, pos+reading.After+1, lemma)
		}
	}
	if r.word != nil {
		add(pos, pos+r.word.Tokens, r.word.Lemma)
	}
	from, to := pos, pos+1
	if reading != nil && r.word == nil {
		from, to = pos-reading.Before, pos+reading.After+1
	}
	for at := from; at < to; at++ {
		t := s.Tokens[at-start]
		if add(at, at+1, cmp.Or(t.Lemma, t.Of(s.Text))); wn.Info().Lang == text.English {
			add(at, at+1, sense.Lookups(nil, index, t.Of(s.Text))...)
		}
	}
	for _, m := range s.Multiwords {
		if m.From <= pos-start && pos-start < m.To {
			add(start+m.From, start+m.To, m.Lemma)
		}
	}
	return words, nil
}

// sensesOf lists the words' senses in the wordnet's order, but those of --pos first.
func (r *reviewing) sensesOf(wn *wordnet.Wordnet, words []reviewWord) ([]ReviewSense, error) {
	index, err := wn.Index()
	if err != nil {
		return nil, err
	}
	var wanted, others []ReviewSense
	listed := map[wordnet.SenseRef]bool{}
	for _, word := range words {
		for _, lemma := range word.lemmas {
			for _, ref := range index.Senses(lemma) {
				described, err := describeForReview(wn, ref)
				switch {
				case err != nil:
					return nil, err
				case listed[ref]:
				case r.POS != "" && strings.EqualFold(described.class, r.POS):
					wanted = append(wanted, described.ReviewSense)
				default:
					others = append(others, described.ReviewSense)
				}
				listed[ref] = true
			}
		}
	}
	return append(append([]ReviewSense{}, wanted...), others...), nil
}

type classedSense struct {
	ReviewSense
	class string
}

func describeForReview(wn *wordnet.Wordnet, ref wordnet.SenseRef) (d classedSense, err error) {
	s, err := wn.Sense(ref)
	if err != nil {
		return d, err
	}
	synset, err := wn.Synset(s.Synset)
	if err != nil {
		return d, err
	}
	d.ID, d.Lemma, d.POS, d.class = s.ID, s.Lemma, cmp.Or(strings.Join(s.Tags, ","), s.POS.UPOS()), s.POS.String()
	if examples := slices.Concat(s.Examples, synset.Examples); len(examples) > 0 {
		d.Example = examples[0].Text
	}
	d.Definition, err = wn.Definition(s)
	return d, err
}

// weigh adds the tagger's opinion.
func (item *ReviewItem) weigh(reading layer.Reading) {
	item.Suggested, item.P = suggestion(reading)
	item.P = metric.Rounded(item.P)
	ranks := map[string]int{}
	for i, choice := range reading.Choices {
		ranks[choice.ID] = i - len(reading.Choices)
		if at := slices.IndexFunc(item.Senses, func(s ReviewSense) bool { return s.ID == choice.ID }); at >= 0 {
			item.Senses[at].P = metric.Rounded(choice.P * (1 - reading.Unlisted))
		}
	}
	slices.SortStableFunc(item.Senses, func(a, b ReviewSense) int { return ranks[a.ID] - ranks[b.ID] })
}

// saidOf tells of the answers at a spot, which a person who sees them overrules.
func saidOf(spot *labels.Spot) (note string, ids []string) {
	if spot == nil {
		return "", nil
	}
	var said []string
	for _, p := range spot.Latest {
		said, ids = append(said, p.Who+" said "+p.String()), append(ids, p.ID)
		if p.Requeued {
			said[len(said)-1] += ", and the senses have changed since"
		}
	}
	return strings.Join(said, "; "), ids
}
