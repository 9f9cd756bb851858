package english

import (
	"slices"
	"strings"
)

// Inflect gives a verb's form that ends, where it is regular, in "s", "ing" or "ed", or
// its past participle, "en". It does not know the present and past of "be".
func Inflect(lemma, ending string) string {
	past := ending == "ed" || ending == "en"
	if form := irregularPast(lemma, ending == "en"); past && form != "" {
		return form
	} else if past {
		ending = "ed"
	}
	vowel := func(back int) bool {
		return len(lemma) >= back && strings.IndexByte("aeiou", lemma[len(lemma)-back]) >= 0
	}
	ends := func(list ...string) bool {
		return slices.ContainsFunc(list, func(s string) bool { return strings.HasSuffix(lemma, s) })
	}
	switch {
	case ending == "s" && lemma == "have":
		return "has"
	case ending != "ing" && ends("y") && !vowel(2):
		return lemma[:len(lemma)-1] + "ie" + ending[len(ending)-1:]
	case ending == "s" && (ends("s", "x", "z", "ch", "sh") || ends("o") && !vowel(2)):
		return lemma + "es"
	case ending == "s", ending == "ing" && (lemma == "be" || ends("ee", "oe", "ye")):
	case ending == "ing" && ends("ie"):
		return lemma[:len(lemma)-2] + "ying"
	case ends("e"):
		return lemma[:len(lemma)-1] + ending
	case !vowel(1) && vowel(2) && !ends("w", "x", "y") && strings.IndexAny(lemma, "aeiou") == len(lemma)-2:
		return lemma + lemma[len(lemma)-1:] + ending
	}
	return lemma + ending
}

// Plural gives a noun's plural.
func Plural(lemma string) string {
	switch forms := irregularForms(noun, lemma); {
	case forms != nil && forms[0] != lemma:
		return forms[0]
	case strings.HasSuffix(lemma, "man") && lemma != "human" && lemma != "shaman":
		return strings.TrimSuffix(lemma, "an") + "en"
	case slices.Contains(strings.Fields("calf elf half knife leaf life loaf shelf thief wife wolf"), lemma):
		return lemma[:strings.LastIndex(lemma, "f")] + "ves"
	case slices.Contains(strings.Fields("deer fish sheep"), lemma):
		return lemma
	}
	return Inflect(lemma, "s")
}

func irregularForms(t tag, lemma string) []string {
	for entry := range strings.FieldsSeq(irregulars[t]) {
		if forms, ok := strings.CutPrefix(entry, lemma+":"); ok {
			return strings.Split(forms, ",")
		}
	}
	return nil
}

// irregularPast reads the table, which has the past before the participle but for these cases.
func irregularPast(lemma string, participle bool) string {
	among := func(list string) bool { return strings.Contains(list, " "+lemma+" ") }
	forms := irregularForms(verb, lemma)
	switch {
	case among(" bet burst cast cost cut hit hurt let put quit read set shut split spread "),
		participle && among(" become come run "), !participle && lemma == "beat":
		return lemma
	case forms == nil, lemma == "want", !participle && among(" prove sew show sow swell "):
		return ""
	case lemma == "be":
		return "been"
	case lemma == "have":
		return "had"
	case lemma == "do":
		forms = forms[1:]
	}
	if participle {
		return forms[min(1, len(forms)-1)]
	}
	return forms[0]
}
