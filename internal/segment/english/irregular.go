package english

import (
	"strings"
	"sync"
)

// irregulars gives, for each tag, entries "lemma:form,form" that no rule for endings covers.
var irregulars = map[tag]string{
	aux: irregularAuxiliaries + " get:got,gets,getting,gotten will:'ll,ll,wo can:ca shall:sha would:'d,d",
	verb: irregularAuxiliaries + ` arise:arose,arisen awake:awoke,awoken bear:bore,borne,born beat:beaten become:became begin:began,begun
		bend:bent bind:bound bite:bit,bitten bleed:bled blow:blew,blown break:broke,broken breed:bred bring:brought build:built burn:burnt
		buy:bought catch:caught choose:chose,chosen cling:clung come:came creep:crept deal:dealt dig:dug draw:drew,drawn dream:dreamt
		drink:drank,drunk drive:drove,driven dwell:dwelt eat:ate,eaten fall:fell,fallen feed:fed feel:felt fight:fought find:found flee:fled
		fling:flung fly:flew,flown forbid:forbade,forbidden forget:forgot,forgotten forgive:forgave,forgiven freeze:froze,frozen get:got,gotten
		give:gave,given go:went,gone,goes,gon grind:ground grow:grew,grown hang:hung hear:heard hide:hid,hidden hold:held keep:kept kneel:knelt
		know:knew,known lay:laid lead:led leap:leapt learn:learnt leave:left lend:lent lie:lay,lain light:lit lose:lost make:made mean:meant
		meet:met pay:paid prove:proven ride:rode,ridden ring:rang,rung rise:rose,risen run:ran say:said see:saw,seen seek:sought sell:sold
		send:sent sew:sewn shake:shook,shaken shine:shone shoot:shot show:shown shrink:shrank,shrunk sing:sang,sung sink:sank,sunk sit:sat
		slay:slew,slain sleep:slept slide:slid smell:smelt sow:sown speak:spoke,spoken speed:sped spell:spelt spend:spent spill:spilt spin:spun
		spit:spat spring:sprang,sprung stand:stood steal:stole,stolen stick:stuck sting:stung stink:stank,stunk stride:strode strike:struck,stricken
		string:strung strive:strove,striven swear:swore,sworn sweep:swept swell:swollen swim:swam,swum swing:swung take:took,taken teach:taught
		tear:tore,torn tell:told think:thought throw:threw,thrown tread:trod,trodden wake:woke,woken want:wan wear:wore,worn weave:wove,woven
		weep:wept win:won wind:wound wring:wrung write:wrote,written`,
	noun: `child:children foot:feet tooth:teeth goose:geese mouse:mice louse:lice ox:oxen criterion:criteria phenomenon:phenomena
		analysis:analyses crisis:crises thesis:theses hypothesis:hypotheses diagnosis:diagnoses index:indices matrix:matrices vertex:vertices
		corpus:corpora genus:genera stimulus:stimuli fungus:fungi nucleus:nuclei cactus:cacti alumnus:alumni larva:larvae
		omen:omen ramen:ramen amen:amen abdomen:abdomen specimen:specimen regimen:regimen semen:semen stamen:stamen acumen:acumen lumen:lumen`,
	adj:  "good:better,best bad:worse,worst far:farther,farthest,furthest",
	adv:  "well:better,best badly:worse,worst far:farther,farthest,furthest",
	pron: "I:i,me he:him she:her we:us,'s they:them,'em you:u this:these that:those",
	det:  "a:an this:these that:those",
	part: "not:n't,nt to:na,ta 's:',s",
}

const irregularAuxiliaries = "be:am,is,are,was,were,been,being,'m,'re,'s,m,re,s,ai have:has,had,having,'ve,ve do:does,did,done,doing"

var irregularLemmas = sync.OnceValue(func() (lemmas [tagCount]map[string]string) {
	for t, entries := range irregulars {
		lemmas[t] = map[string]string{}
		for entry := range strings.FieldsSeq(entries) {
			lemma, forms, _ := strings.Cut(entry, ":")
			for form := range strings.SplitSeq(forms, ",") {
				lemmas[t][form] = lemma
			}
		}
	}
	return lemmas
})

// irregularLemma looks word i up, and reads its neighbours where a form has two lemmas.
func irregularLemma(words []word, i int) (string, bool) {
	w := &words[i]
	lemma, ok := irregularLemmas()[w.tag][w.lower]
	if !ok {
		return prefixedIrregular(w)
	}
	switch w.lower {
	case "found", "saw", "lay", "fell", "wound", "ground", "bore", "bound", "smelt":
		if isInfinitive(words, i) {
			return w.lower, true
		}
	case "'s", "'d":
		if w.tag == aux && isPerfect(words, i) {
			return "have", true
		}
	case "her":
		if next := wordAt(words, i+1).tag; next == noun || next == adj || next == propn {
			return "her", true
		}
	}
	return lemma, true
}

// prefixedIrregular finds "overcame" and "rewritten".
func prefixedIrregular(w *word) (string, bool) {
	if w.tag != verb || len(w.lower) < 6 {
		return "", false
	}
	for _, prefix := range [...]string{"over", "under", "misunder", "with", "fore", "out", "mis", "re", "up", "un", "be"} {
		if rest, ok := strings.CutPrefix(w.lower, prefix); ok && len(rest) > 2 && rest != "bound" && rest != "lay" {
			if lemma, ok := irregularLemmas()[verb][rest]; ok && lemma != "be" && lemma != "send" {
				return prefix + lemma, true
			}
		}
	}
	return "", false
}

func isInfinitive(words []word, i int) bool {
	for wordAt(words, i-1).tag == adv || wordAt(words, i-1).lemma == "not" {
		i--
	}
	before := wordAt(words, i-1)
	return before.tag == part && before.lemma == "to" || before.tag == aux && before.lemma != "be" && before.lemma != "have" && before.lemma != "get"
}

// isPerfect tells the 's of "has" from that of "is", and the 'd of "had" from that of "would".
func isPerfect(words []word, i int) bool {
	j := i + 1
	for wordAt(words, j).tag == adv || wordAt(words, j).lower == "not" {
		j++
	}
	next := wordAt(words, j)
	if next.lower == "been" || next.lower == "got" || next.lower == "had" {
		return true
	}
	_, irregular := irregularLemmas()[verb][next.lower]
	participle := next.tag == verb && !strings.HasSuffix(next.lower, "ing") &&
		(irregular || strings.HasSuffix(next.lower, "ed") && !strings.HasSuffix(next.lower, "eed"))
	// A passive has no object.
	object := wordAt(words, j+1).tag
	return participle && (words[i].lower == "'d" || object == det || object == pron || object == noun)
}
