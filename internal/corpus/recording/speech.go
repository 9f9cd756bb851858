package recording

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/text"
)

// speech is a tier that becomes text.
type speech struct {
	*tier
	finer *tier // the same speech in shorter intervals, or nil
}

// chosen returns the tiers that the user names, and the names that fit none.
func (t *transcript) chosen(patterns []string) (taken []speech, missing []string, err error) {
	var named []*tier
	for _, pattern := range patterns {
		glob := regexp.MustCompile("(?is)^" + strings.ReplaceAll(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "")), `\*`, ".*") + "$")
		fits := func(t *tier) bool { return glob.MatchString(t.name) }
		if exact := func(t *tier) bool { return t.name == pattern }; slices.ContainsFunc(t.tiers, exact) {
			fits = exact
		}
		if found := those(t.tiers, fits); len(found) > 0 {
			named = append(named, found...)
		} else {
			missing = append(missing, pattern)
		}
	}
	if len(named) == 0 {
		return nil, nil, fault.Invalidf("it has no tier %s; name the speech with --tier, from%s", quoted(missing), t.listing())
	}
	others := those(t.candidates(), func(t *tier) bool { return !slices.Contains(named, t) })
	for _, tier := range those(t.tiers, func(t *tier) bool { return slices.Contains(named, t) }) {
		taken = append(taken, speech{tier, finest(tier, others)})
	}
	return taken, missing, nil
}

// candidates are the tiers that may be speech.
func (t *transcript) candidates() []*tier {
	return those(t.tiers, func(t *tier) bool {
		role := t.role()
		return len(t.intervals) > 0 && !t.labels && role != notSpeech && (role != unknown || !t.associated && !t.coded())
	})
}

// guessed finds the tiers of speech, and fails where a guess could take the same speech twice or take what is none.
func (t *transcript) guessed() (taken []speech, err error) {
	if t.spoken {
		for _, tier := range t.tiers {
			taken = append(taken, speech{tier: tier})
		}
		return taken, nil
	}
	candidates := t.candidates()
	slices.SortStableFunc(candidates, func(a, b *tier) int { return len(a.intervals) - len(b.intervals) })
	for i, tier := range candidates {
		if !slices.ContainsFunc(taken, func(s speech) bool { return repeats(tier, s.tier) }) {
			taken = append(taken, speech{tier, finest(tier, candidates[i+1:])})
		}
	}
	all := slices.Clone(taken)
	taken = slices.DeleteFunc(taken, func(s speech) bool { // beside a tier that says it is speech, one that does not is none
		return !s.named() && slices.ContainsFunc(all, func(other speech) bool { return other.named() && (s.speaker == "" || s.speaker == other.speaker) })
	})
	for i, a := range taken {
		for _, b := range taken[:i] {
			if !otherSpeakers(a.tier, b.tier) && (simultaneous(a.tier, b.tier) || !a.named() && (!a.prose() || !b.prose())) {
				return nil, fault.Invalidf("tiers %q and %q may each be the speech; name one or more with --tier, from%s", b.name, a.name, t.listing())
			}
		}
	}
	slices.SortFunc(taken, func(a, b speech) int { return slices.Index(t.tiers, a.tier) - slices.Index(t.tiers, b.tier) })
	return taken, nil
}

func (s speech) named() bool {
	return s.role() != unknown || s.finer != nil && s.finer.role() != unknown
}

func otherSpeakers(a, b *tier) bool {
	return a.speaker != "" && b.speaker != "" && a.speaker != b.speaker
}

// finest returns the tier that divides the speech of whole into the most stretches of time, or nil.
func finest(whole *tier, tiers []*tier) (finer *tier) {
	most := len(whole.intervals)
	for _, t := range tiers {
		if len(t.intervals) > most && !t.symbolic && repeats(t, whole) {
			finer, most = t, len(t.intervals)
		}
	}
	return finer
}

// repeats reports whether a tier has the speech of another, in the same intervals or in shorter ones.
func repeats(parts, whole *tier) bool {
	if otherSpeakers(parts, whole) {
		return false
	}
	letters, spelt, inside := 0, 0, 0
	for _, in := range whole.intervals {
		within := parts.within(in)
		found, n := spell(in.value, within)
		letters, inside = letters+n, inside+len(within)
		for _, f := range found {
			spelt += f.letters
		}
	}
	return 2*spelt > letters || parts.role() == words && whole.role() == utterances && 2*inside > len(parts.intervals)
}

// simultaneous is true of tiers that share most of their time, as speakers do not.
func simultaneous(a, b *tier) bool {
	shared, total := 0.0, 0.0
	for _, in := range slices.Concat(a.intervals, b.intervals) {
		total += in.End - in.Start
	}
	for p, q := a.intervals, b.intervals; len(p) > 0 && len(q) > 0; p = p[1:] {
		shared += max(0, min(p[0].End, q[0].End)-max(p[0].Start, q[0].Start))
		if p[0].End > q[0].End {
			p, q = q, p
		}
	}
	return 4*shared > total
}

// coded is true of numbers, and of a few labels that recur, such as phases of gestures or phones.
func (t *tier) coded() bool {
	distinct, numbers, short := map[string]bool{}, 0, 0
	for _, in := range t.intervals {
		distinct[in.value] = true
		if strings.Trim(in.value, "0123456789.,-+ ") == "" {
			numbers++
		} else if v := strings.TrimRight(in.value, "012"); len([]rune(v)) <= 2 && !strings.ContainsFunc(v, text.IsWide) {
			short++
		}
	}
	n := len(t.intervals)
	return 5*(numbers+short) > 4*n || len(distinct) <= 12 && n >= 4*len(distinct) && !t.prose()
}

// prose is true if at least a third of the intervals have several words.
func (t *tier) prose() bool { return 3*t.phrases() >= len(t.intervals) }

// phrases counts the intervals that have several words.
func (t *tier) phrases() (several int) {
	for _, in := range t.intervals {
		if !isWord(in.value) {
			several++
		}
	}
	return several
}

func those(tiers []*tier, test func(*tier) bool) []*tier {
	return slices.DeleteFunc(slices.Clone(tiers), func(t *tier) bool { return !test(t) })
}

func (t *transcript) listing() string {
	var b strings.Builder
	for _, tier := range t.tiers {
		if fmt.Fprintf(&b, "\n  %q: %d", tier.name, len(tier.intervals)); len(tier.intervals) > 0 {
			fmt.Fprintf(&b, ", such as %.40q", tier.intervals[0].value)
		}
	}
	return b.String()
}

func quoted(names []string) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprintf("%q", names), "[]"), `" "`, `", "`)
}
