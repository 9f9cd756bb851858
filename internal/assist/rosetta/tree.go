package rosetta

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"yuyi/internal/chat"
)

// hypothesis is what a model has claimed so far.
type hypothesis struct {
	Morphemes []claim  `json:"morphemes"`
	Order     []string `json:"order"` // of a clause's phrases
}

type claim struct {
	Form  string `json:"form"`
	Gloss string `json:"gloss"`
}

// thought is a hypothesis that has been tested.
type thought struct {
	hypothesis
	grammar     *Grammar
	score       Score
	derivations []Derivation
	id          int
}

// think cuts the given sentences with the claimed morphemes and no others, and tests the result.
func (e *Evidence) think(h hypothesis) thought {
	offered := map[uint64][]formCount{}
	for _, c := range h.Morphemes {
		form, _ := e.encode(c.Form)
		offered[glossID(c.Gloss)] = append(offered[glossID(c.Gloss)], formCount{form, 1})
	}
	s := e.newSearch(0, 0)
	s.model.stated = statedOrder(h.Order)
	s.start(func(c *concept) []formCount { return offered[c.glossID] }, false)
	t := thought{hypothesis: h, grammar: e.grammar(s.model, s.cuts)}
	t.score, t.derivations = t.grammar.Test()
	return t
}

// Tree is the shape of a tree-of-thought search.
type Tree struct {
	Depth    int // rounds
	Beam     int // hypotheses that are kept after each
	Branches int // proposals for each of them
}

// Step is one proposal in a search.
type Step struct {
	ID       int      `json:"id"`
	Parent   int      `json:"parent" doc:"0 is the empty hypothesis"`
	Depth    int      `json:"depth"`
	Accepted []string `json:"accepted" doc:"the claims that raised the score"`
	Rejected []string `json:"rejected"`
	Score
	Kept bool `json:"kept" doc:"it was among the best of its round"`
}

// Search lets the model extend the best hypotheses so far, round by round, until one re-derives every pair.
func (a *Asker) Search(ctx context.Context, e *Evidence, tree Tree) (*Grammar, []Step, error) {
	best, steps := []thought{e.think(hypothesis{})}, []Step{}
	for depth := 1; depth <= tree.Depth && best[0].score.Rederived < len(e.Given); depth++ {
		for _, parent := range slices.Clone(best) {
			for range tree.Branches {
				step := Step{ID: len(steps) + 1, Parent: parent.id, Depth: depth}
				proposal, err := a.propose(ctx, e, parent, step.ID)
				if err != nil {
					return nil, nil, err
				}
				child := e.extend(parent, proposal, &step)
				child.id, step.Score = step.ID, child.score
				if steps = append(steps, step); !slices.ContainsFunc(best, func(t thought) bool { return t.score == child.score }) {
					best = append(best, child)
				}
			}
		}
		slices.SortStableFunc(best, func(a, b thought) int { return cmp.Compare(b.score.value(), a.score.value()) })
		best = best[:min(len(best), tree.Beam)]
		for _, t := range best {
			if t.id > 0 {
				steps[t.id-1].Kept = true
			}
		}
	}
	return best[0].grammar, steps, nil
}

// extend adds all of a proposal that the pairs could bear out, since a stem and its affix may help only
// together. Then it takes back each claim that the score does not miss.
func (e *Evidence) extend(parent thought, proposal hypothesis, step *Step) thought {
	step.Accepted, step.Rejected = []string{}, []string{}
	h := hypothesis{slices.Clone(parent.Morphemes), parent.Order}
	for _, c := range proposal.Morphemes[:min(len(proposal.Morphemes), 4*claimsAsked)] {
		if known, ok := e.attested(c); !ok {
			step.Rejected = append(step.Rejected, c.String())
		} else if !slices.Contains(h.Morphemes, known) {
			h.Morphemes = append(h.Morphemes, known)
		}
	}
	t := e.think(h)
	for i, c := range slices.Backward(h.Morphemes) {
		if without := e.think(hypothesis{slices.Delete(slices.Clone(t.Morphemes), i, i+1), t.Order}); without.score.value() >= t.score.value() {
			t, step.Rejected = without, append(step.Rejected, c.String())
		} else if i >= len(parent.Morphemes) {
			step.Accepted = slices.Insert(step.Accepted, 0, c.String())
		}
	}
	if order := proposal.Order; len(order) > 1 && len(order) <= maxConcepts && !slices.Equal(order, t.Order) {
		if ordered := e.think(hypothesis{t.Morphemes, order}); ordered.score.value() > t.score.value() && ordered.score.Rederived >= t.score.Rederived {
			t, step.Accepted = ordered, append(step.Accepted, strings.Join(order, " < "))
		} else {
			step.Rejected = append(step.Rejected, strings.Join(order, " < "))
		}
	}
	return t
}

func (c claim) String() string { return c.Form + " = " + c.Gloss }

// attested spells a claim as the puzzle does, if some pair has both its form and its gloss.
func (e *Evidence) attested(c claim) (claim, bool) {
	form, ok := e.encode(strings.Trim(c.Form, "- "))
	for _, x := range e.examples {
		at := slices.IndexFunc(x.concepts, func(d concept) bool { return d.gloss == c.Gloss })
		if at < 0 && !slices.Contains(e.glosses(), c.Gloss) {
			at = slices.IndexFunc(x.concepts, func(d concept) bool { return strings.EqualFold(d.gloss, strings.TrimSpace(c.Gloss)) })
		}
		if ok && form != "" && at >= 0 && strings.Contains(x.letters, form) {
			return claim{e.decode(form), x.concepts[at].gloss}, true
		}
	}
	return c, false
}

// glosses are those that a model may use. The rest serve the symbolic search, and would puzzle a reader.
func (e *Evidence) glosses() (list []string) {
	for _, x := range e.examples {
		for _, c := range x.concepts {
			if !slices.Contains(list, c.gloss) && !among("NEGATIVE PHRASE", c.gloss) {
				list = append(list, c.gloss)
			}
		}
	}
	return list
}

const claimsAsked = 6

func (a *Asker) propose(ctx context.Context, e *Evidence, parent thought, id int) (h hypothesis, err error) {
	var roles []string
	for _, x := range e.examples {
		own, _ := x.meaning.roles()
		roles = append(roles, own...)
	}
	slices.Sort(roles)
	roles = slices.Compact(roles)
	prompt := e.statement() + "Work out the words and affixes of the language. Their meanings are among: " + strings.Join(e.glosses(), ", ") + ".\n" +
		"1SG is I or me, 2PL is plural you, and so on; 1, 2 and 3 are a subject's person alone. SUBJECT and OBJECT are case markers. " +
		"NOUN and VERB are markers that any noun or verb has.\n\n" + parent.report() +
		fmt.Sprintf(`Propose up to %d new words or affixes, spelt as in the sentences, and the order of %s. Reply with JSON: `, claimsAsked, strings.Join(roles, ", ")) +
		`{"morphemes": [{"form": "...", "gloss": "..."}], "order": ["..."]}`
	quoted := func(list []string) []byte {
		data, _ := json.Marshal(append([]string{}, list...)) // strings cannot fail
		return data
	}
	schema := fmt.Appendf(nil, `{"type": "object", "additionalProperties": false, "required": ["morphemes", "order"], "properties": {
		"morphemes": {"type": "array", "minItems": 1, "maxItems": %d, "items": {"type": "object", "additionalProperties": false, "required": ["form", "gloss"],
			"properties": {"form": {"type": "string", "maxLength": %d}, "gloss": {"type": "string", "enum": %s}}}},
		"order": {"type": "array", "maxItems": %d, "items": {"type": "string", "enum": %s}}}}`, claimsAsked, longestForm, quoted(e.glosses()), len(roles), quoted(roles))
	reply, err := a.reply(ctx, chat.Request{
		Messages: []chat.Message{{Role: chat.User, Content: prompt}}, Schema: schema,
		MaxTokens: max(a.AnswerTokens, 320), Temperature: 0.8, Seed: mix(a.Seed, uint64(id)) >> 33,
	})
	_, object, _ := strings.Cut(reply.Content, "{")
	if json.NewDecoder(strings.NewReader("{"+object)).Decode(&h) != nil {
		a.Unusable++
		return hypothesis{}, err
	}
	return h, err
}

// report tells the model what stands, and where it fails.
func (t thought) report() (s string) {
	if t.Morphemes == nil {
		return ""
	}
	s = "Found so far:\n"
	for _, c := range t.Morphemes {
		s += c.String() + "\n"
	}
	s += "\nThese sentences are not yet explained:\n"
	failed := slices.DeleteFunc(slices.Clone(t.derivations), func(d Derivation) bool { return d.Rederived })
	for _, d := range failed[:min(len(failed), 5)] {
		s += fmt.Sprintf("%q comes out as %s but should be %s\n", d.English, d.Derived, d.Foreign)
	}
	return s + "\n"
}
