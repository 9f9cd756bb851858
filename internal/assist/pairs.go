package assist

import (
	"slices"
	"strings"

	"yuyi/internal/fault"
	"yuyi/internal/text"
)

// link is a way from a sense of one word to another word.
type link struct {
	from     sense
	relation relation
	chain    []string
	*result
}

func (f *finding) link(a, b entry, wanted []relation) (l link, found bool) {
	transitive := slices.Contains([]string{"hypernym", "hyponym", "meronym", "holonym"}, wanted[0].name)
	steps, r := f.follow(a.lemma, wanted, transitive)
	return linkAmong(steps, r, a, b, wanted)
}

// inheritedPart also goes up the hierarchy: a car has what any motor vehicle has, and its car wheel is a wheel.
func (f *finding) inheritedPart(whole, part entry) (l link, found bool) {
	if f.err != nil {
		return l, false
	}
	steps, r := f.steps(whole.lemma, request{"type": "hypernym,mero_part", "closure": true})
	if fault.KindOf(f.err) == fault.Invalid { // the wordnet has no such types
		f.err = nil
	}
	return linkAmong(steps, r, whole, part, []relation{relationNamed("meronym")})
}

// linkAmong finds a way to b of which some step is of a wanted relation.
func linkAmong(steps map[string][]step, r *result, a, b entry, wanted []relation) (l link, found bool) {
	isB := func(id string) bool {
		return slices.ContainsFunc(b.senses, func(s sense) bool { return s.Synset == id })
	}
	for _, s := range a.senses {
		if wanted[0].name == "synonym" && isB(s.Synset) {
			return link{s, wanted[0], []string{b.lemma}, a.result}, true
		}
		own := steps[s.Synset]
		for _, last := range own {
			if !isB(last.Target.ID) {
				continue
			}
			chain, types := []string{b.lemma}, []string{last.Type}
			for at := last; at.Depth > 1; {
				at = own[slices.IndexFunc(own, func(s step) bool { return s.Target.Name == at.Source })]
				chain, types = slices.Insert(chain, 0, append(at.Target.Words, at.Target.Name)[0]), append(types, at.Type)
			}
			if i := slices.IndexFunc(wanted, func(r relation) bool { return slices.ContainsFunc(types, r.has) }); i >= 0 {
				return link{s, wanted[i], chain, r}, true
			}
		}
	}
	return link{result: r}, false
}

func (f *finding) stateLink(opening string, a, b entry, l link) {
	way := ""
	if len(l.chain) > 1 {
		way = f.words(" (by way of %s)", "（經由 %s）", strings.Join(l.chain[:len(l.chain)-1], " → "))
	}
	cited := l.citeSense(l.from)
	cited.result = &result{texts: slices.Concat(l.texts, a.texts, b.texts)}
	f.state(opening+f.words("%[1]s is among the %[2]s of %[3]s%[4]s.", "%[1]s是 %[3]s的%[2]s%[4]s。", f.quote(b.lemma), f.words(l.relation.english, l.relation.chinese), f.gloss(l.from), way), cited)
}

func (f *finding) both(first, second string) (a, b entry, ok bool) {
	a, ok = f.lookUp(first)
	b, also := f.lookUp(second)
	return a, b, ok && also
}

func (f *finding) isRelated(first, second string) {
	a, b, ok := f.both(first, second)
	if !ok {
		return
	}
	wanted := widen(f.Relation)
	if f.Relation == "hyponym" { // upwards there is little to search
		a, b, wanted = b, a, widen("hypernym")
	}
	l, found := f.link(a, b, wanted)
	for _, other := range a.others { // "dogs", "glasses"
		if e, _ := f.lookUp(other); !found {
			if l, found = f.link(e, b, wanted); found {
				a = e
			}
		}
	}
	if whole, part := a, b; !found && (f.Relation == "meronym" || f.Relation == "holonym") {
		if f.Relation == "holonym" {
			whole, part = b, a
		}
		if inherited, ok := f.inheritedPart(whole, part); ok {
			a, b, l, found = whole, part, inherited, true
		}
	}
	if found {
		f.stateLink(f.words("Yes: ", "是的："), a, b, l)
		return
	}
	f.state(f.words("No: the wordnet does not list %[1]s among the %[2]s of %[3]s.", "不是：詞網沒有把%[1]s列為%[3]s的%[2]s。",
		f.quote(b.lemma), f.words(wanted[0].english, wanted[0].chinese), f.quote(a.lemma)), l.cite(), b.cite())
}

func (f *finding) compare(first, second string) {
	const few = 6
	if text.LangOf(first) == text.LangOf(second) {
		f.similarity(first, second)
	} else {
		f.both(first, second)
	}
	f.otherPairs()
	if f.claims != nil && f.status != Answered {
		if f.corpusIfAny() != "" {
			f.counts()
		}
		return
	}
	for _, word := range f.Words {
		f.countSenses(word)
		e, _ := f.lookUp(word)
		f.listSenses(e, few)
	}
	if f.Corpus != "" || f.Assistant.Corpus != "" {
		f.counts()
	}
}

// otherPairs gives the similarity of each pair of the words but the first.
func (f *finding) otherPairs() {
	for i := 2; i < len(f.Words); i++ {
		for _, earlier := range f.Words[:i] {
			f.similarity(earlier, f.Words[i])
		}
	}
}

func (f *finding) similarity(first, second string) {
	a, b, ok := f.both(first, second)
	if !ok {
		return
	}
	if text.LangOf(first) != text.LangOf(second) {
		f.remark(f.words("The words are in different wordnets, so there is no measure of their similarity.", "這兩個詞屬於不同的詞網，無法計算相似度。"))
		return
	}
	pair := request{"a": a.lemma, "b": b.lemma, "pos": f.POS, "wordnet": f.Lexicon.Wordnet(first)}
	var path struct {
		Length *int
		Lowest []synset `json:"lowest_common_hypernyms"`
	}
	walked := f.call("wordnet path", pair, &path)
	measure := [2]string{"wup", "Wu-Palmer"}
	for _, m := range [][2]string{{"path", "path"}, {"lch", "Leacock-Chodorow"}, {"res", "Resnik"}, {"jcn", "Jiang-Conrath"}, {"lin", "Lin"}} {
		if f.Has("measure_" + m[0]) {
			measure = m
		}
	}
	var score struct {
		Value *float64
		A     string `json:"synset_a"`
		B     string `json:"synset_b"`
	}
	pair["measure"] = measure[0]
	if r := f.call("wordnet similarity", pair, &score); score.Value != nil {
		f.state(f.words("The %[1]s similarity of %[2]s and %[3]s is %.3[4]f, between their nearest senses, %[5]s and %[6]s.", "%[2]s和%[3]s的 %[1]s 相似度是 %.3[4]f（最接近的詞義：%[5]s 與 %[6]s）。",
			measure[1], f.quote(a.lemma), f.quote(b.lemma), *score.Value, score.A, score.B), r.cite())
	} else {
		f.state(f.words("The wordnet's hierarchy gives %s and %s no similarity value.", "詞網的階層無法給出%s和%s的相似度。", f.quote(a.lemma), f.quote(b.lemma)), r.cite())
	}
	for _, lowest := range path.Lowest {
		f.state(f.words("The lowest common hypernym of their closest senses is %s, %s.", "兩者最近的共同上位詞是 %s：%s", strings.Join(lowest.Words, "/"), f.quote(lowest.Definition)), walked.cite())
	}
	if path.Length != nil && f.Has("steps") {
		f.state(f.words("The shortest path between them has length %d.", "兩者之間的最短路徑長度是 %d。", *path.Length), walked.asJSON().cite())
	}
	if l, found := f.link(a, b, widen("all")); found {
		f.stateLink("", a, b, l)
	}
}
