package probe

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"yuyi/internal/chat"
	"yuyi/internal/lm"
	"yuyi/internal/text"
)

// Paraphrase rewords a template with the model itself. Each paraphrase changes
// or adds one word: one that the model finds likely there, with some facts
// filled in. That probability is its weight.
func Paraphrase(ctx context.Context, m lm.Model, t Template, facts []Fact) (paraphrases []Template, err error) {
	const (
		examples = 6
		perPlace = 6
	)
	facts = facts[:min(examples, len(facts))]
	places := editPlaces(t.Text)
	var gaps []lm.Gap
	for _, p := range places {
		for _, f := range facts {
			fill := strings.NewReplacer(subjectSlot, f.Subject, objectSlot, f.Objects[0]).Replace
			gaps = append(gaps, lm.Gap{Before: fill(p.Before), After: fill(p.After)})
		}
	}
	scores, err := tokenCandidates(m, nil, false).score(ctx, gaps)
	if err != nil || len(gaps) == 0 {
		return nil, err
	}
	mixed := make([]float32, m.Info().Size)
	for i, p := range places {
		mix(mixed, scores[i*len(facts):][:len(facts)], slices.Repeat([]float64{share(1, len(facts))}, len(facts)))
		for _, best := range lm.Best(mixed, perPlace) {
			word := strings.TrimSpace(m.Spell(int32(best.ID)))
			whole := lm.WordID(m, word) == int32(best.ID) || strings.ContainsFunc(word, text.IsHan)
			if reworded := p.Before + word + p.After; whole && strings.ContainsFunc(word, unicode.IsLetter) && !strings.EqualFold(reworded, t.Text) {
				paraphrases = append(paraphrases, Template{Relation: t.Relation, Text: reworded, Weight: math.Exp(float64(best.Score)), Origin: "paraphrased"})
			}
		}
	}
	return paraphrases, nil
}

// editPlaces are a template's gaps: in place of each word, and before each word or slot.
func editPlaces(template string) (places []lm.Gap) {
	space := " "
	if strings.ContainsFunc(template, text.IsHan) {
		space = ""
	}
	for _, at := range regexp.MustCompile(`\[[XY]\]|\p{Han}|[\p{Latin}\p{Greek}\p{Cyrillic}'’-]+`).FindAllStringIndex(template, -1) {
		before, unit, after := template[:at[0]], template[at[0]:at[1]], template[at[1]:]
		if at[0] > 0 || unit == subjectSlot {
			places = append(places, lm.Gap{Before: before, After: space + unit + after})
		}
		if unit != subjectSlot && unit != objectSlot {
			places = append(places, lm.Gap{Before: before, After: after})
		}
	}
	return places
}

// ParaphraseByChat asks a chat model to reword a template, in the role that
// translating there and back has in LPAQA. Lines that are no templates are dropped.
func ParaphraseByChat(ctx context.Context, m chat.Model, t Template, example Fact, n int) (paraphrases []Template, err error) {
	reply, err := m.Reply(ctx, chat.Request{Messages: []chat.Message{{Role: chat.User, Content: fmt.Sprintf(
		"In the sentence below, [X] stands for something like %q and [Y] for something like %q. Say the same in %d other ways, in the same language. "+
			"Keep [X] and [Y] as they are. Write one sentence a line, and nothing else.\n\n%s", example.Subject, example.Objects[0], n, t.Text)}}})
	lines := strings.Split(reply.Content, "\n")
	if reply.Finish == chat.CutOff {
		lines = lines[:len(lines)-1]
	}
	bullet := regexp.MustCompile(`^\s*(\d+[.)、]|[-*•])?\s*`)
	for _, line := range lines {
		template, ok := slotted(strings.Trim(bullet.ReplaceAllString(line, ""), "\"“” \r"))
		if ok && strings.Contains(template, subjectSlot) {
			paraphrases = append(paraphrases, Template{Relation: t.Relation, Text: template, Weight: 1, Origin: "paraphrased"})
		}
	}
	return paraphrases, err
}
