package assist

import (
	"cmp"
	"slices"
	"strings"

	"yuyi/internal/text"
)

// relation is what a question calls some of a wordnet's types of relation.
type relation struct {
	name, inverse    string
	types            string
	english, chinese string // what the targets are to the word
}

func relations() []relation {
	return []relation{
		{"synonym", "", "synonym,eq_synonym", "synonyms", "同義詞"},
		{"antonym", "", "antonym,anto_gradable,anto_simple,anto_converse", "opposites", "反義詞"},
		{"hypernym", "hyponym", "hypernym,instance_hypernym,instance_of", "hypernyms", "上位詞"},
		{"hyponym", "hypernym", "hyponym,instance_hyponym,has_instance", "kinds", "下位詞"},
		{"instance", "", "instance_hyponym,has_instance", "instances", "實例"},
		{"meronym", "holonym", "mero_part,meronym,mero_portion,mero_location", "parts", "部分詞"},
		{"holonym", "meronym", "holo_part,holonym,holo_portion,holo_location", "wholes (holonyms)", "整體詞"},
		{"member", "group", "mero_member", "members", "成員"},
		{"group", "member", "holo_member", "groups (member holonyms)", "所屬群體"},
		{"substance", "product", "mero_substance", "substances", "材料"},
		{"product", "substance", "holo_substance", "products (substance holonyms)", "製成品"},
		{"entail", "entailed", "entails", "entailments", "蘊涵的動作"},
		{"entailed", "entail", "is_entailed_by", "entailing verbs", "蘊涵它的動作"},
		{"cause", "caused", "causes", "effects", "導致的結果"},
		{"caused", "cause", "is_caused_by", "causes", "起因"},
		{"similar", "", "similar,paranym", "similar words", "近義詞"},
		{"attribute", "", "attribute", "attributes or values", "屬性"},
		{"derivation", "", "derivation", "derived forms", "衍生詞"},
		{"pertainym", "", "pertainym", "pertainyms", "所涉及的詞"},
		{"participle", "", "participle", "verbs of the participle", "分詞的動詞"},
		{"also_see", "", "also", "cross-references", "參見"},
		{"variant", "", "variant,varword", "variants", "異體"},
		{"topic", "terms", "domain_topic", "topics", "領域"},
		{"terms", "topic", "has_domain_topic", "terms of the topic", "領域用語"},
		{"region", "regional", "domain_region", "regions", "地區"},
		{"regional", "region", "has_domain_region", "terms of the region", "地區用語"},
		{"register", "registered", "exemplifies", "usage labels", "語體"},
		{"registered", "register", "is_exemplified_by", "words with the label", "屬於此語體的詞"},
	}
}

func relationNamed(name string) relation {
	return relations()[slices.IndexFunc(relations(), func(r relation) bool { return r.name == name })]
}

func (r relation) has(t string) bool { return slices.Contains(strings.Split(r.types, ","), t) }

// widen lists the relations that answer a question. Everyday words are broader than a wordnet's: a flock's parts are its members.
func widen(name string) (list []relation) {
	names := map[string]string{
		"meronym": "meronym member substance", "contents": "meronym member substance hyponym", "holonym": "holonym group product",
		"substance": "substance meronym", "group": "group holonym", "member": "member meronym", "instance": "instance hyponym",
		"similar": "synonym similar", "derivation": "derivation pertainym",
	}[name]
	if name == "all" {
		return slices.DeleteFunc(relations(), func(r relation) bool { return r.name == "instance" })
	}
	for name := range strings.FieldsSeq(cmp.Or(names, name)) {
		list = append(list, relationNamed(name))
	}
	return list
}

type synset struct {
	Name, ID, Definition string
	Words                []string
}

type step struct {
	Depth                int
	Source, Type, Origin string
	Lifted               bool
	Target               synset
}

// steps follows relations from each synset of a word, by the synset's id.
func (f *finding) steps(word string, r request) (map[string][]step, *result) {
	var found struct {
		Synsets []struct {
			ID        string
			Relations []step
		}
	}
	r["word"], r["wordnet"] = word, f.Lexicon.Wordnet(word)
	result, steps := f.call("wordnet relations", r, &found), map[string][]step{}
	for _, s := range found.Synsets {
		steps[s.ID] = s.Relations
	}
	return steps, result
}

// follow asks only for the types that the word has, since a wordnet refuses those of others.
func (f *finding) follow(word string, wanted []relation, closure bool) (map[string][]step, *result) {
	all, r := f.steps(word, request{})
	var types []string
	for _, steps := range all {
		for _, s := range steps {
			if slices.ContainsFunc(wanted, func(r relation) bool { return r.has(s.Type) }) {
				types = append(types, s.Type)
			}
		}
	}
	if len(types) == 0 || len(wanted) > 4 {
		return all, r
	}
	if closure && wanted[0].name == "hypernym" {
		types = append(types, "hypernym") // above an instance's class
	}
	slices.Sort(types)
	return f.steps(word, request{"type": strings.Join(slices.Compact(types), ","), "closure": closure})
}

// targets are the words that a relation leads to from a sense, a synset's with "/" between them.
func targets(s sense, steps []step, r relation) (words []string) {
	if r.name == "synonym" {
		words = slices.Clone(s.Synonyms)
	}
	for _, step := range steps {
		if !r.has(step.Type) {
			continue
		}
		names := step.Target.Words
		// Princeton's antonyms and derivations hold between words, not between their synsets.
		if step.Lifted && !s.SynsetInferred && text.LangOf(s.Lemma) != text.Chinese {
			own := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
				return !slices.ContainsFunc(s.Relations, func(r struct{ Type, ID, Lemma string }) bool { return r.Type == step.Type && r.Lemma == name })
			})
			if len(own) > 0 || r.name != "antonym" && step.Origin == "stated" {
				names = own
			}
		}
		if word := strings.Join(names, "/"); word != "" && word != s.Lemma && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}

func (f *finding) related(word string) {
	e, ok := f.lookUp(word)
	if !ok {
		return
	}
	wanted := widen(f.Relation)
	first := wanted[0]
	if f.Relation == "synonym" && text.LangOf(word) == text.Chinese {
		wanted = widen("similar")
	}
	if f.listRelated(e, wanted) || f.Relation == "antonym" && f.indirectOpposites(e) {
		return
	}
	for _, other := range e.others { // "ate" is an entry of its own, and a form of "eat"
		if e, _ := f.lookUp(other); f.listRelated(e, wanted) {
			return
		}
	}
	_, r := f.steps(word, request{})
	what := f.words(first.english, first.chinese)
	if f.Relation == "all" {
		what = f.words("relations", "語意關係")
	}
	if f.sense != "" {
		f.deny(f.words("The wordnet lists no %s for this sense: %s.", "詞網沒有列出這個詞義的%s：%s", what, f.gloss(e.senses[0])), r.citeSense(e.senses[0]))
		return
	}
	f.deny(f.words("The wordnet lists no %[1]s for %[2]s.", "詞網沒有列出%[2]s的%[1]s。", what, f.named(word)), r.cite())
	if slices.Contains([]string{"topic", "region", "register"}, first.name) { // a question seldom says which way these run
		f.listRelated(e, []relation{relationNamed(first.inverse)})
	}
}

func (f *finding) listRelated(e entry, wanted []relation) bool {
	const mostTargets = 80
	steps, r := f.follow(e.lemma, wanted, f.Has("closure"))
	type row struct {
		sense
		relation
		words []string
	}
	var rows []row
	for _, relation := range wanted {
		for _, s := range e.senses {
			if words := targets(s, steps[s.Synset], relation); len(words) > 0 {
				rows = append(rows, row{s, relation, words})
			}
		}
	}
	some(f, rows, 2*mostSenses, r, func(row row) {
		list, cited := f.list(row.words), r.citeSense(row.sense)
		if len(row.words) > mostTargets && !f.Has("every") {
			list = f.list(row.words[:mostTargets]) + f.words(", and more", "等")
		}
		if row.name == "synonym" {
			cited.Command, cited.result = e.command, &result{texts: slices.Concat(e.texts, r.texts)}
		}
		name := f.words(row.english, row.chinese)
		if f.Has("many") && row.name != "synonym" && len(row.words) == len(steps[row.Synset]) {
			name = f.words("%s (%d)", "%s（%d 個）", name, len(row.words))
		}
		// The definition is the sense's own, which its synset may not have.
		cited.result = &result{texts: append(slices.Clip(cited.texts), flat(row.Definition)), numbers: cited.numbers}
		f.state(f.words("%s has the %s: %s.", "%s的%s：%s。", f.gloss(row.sense), name, list), cited)
	})
	return len(rows) > 0
}

// indirectOpposites are those of the adjective at the head of a sense's cluster: damp is like wet, and so opposed to dry.
func (f *finding) indirectOpposites(e entry) (found bool) {
	if !slices.ContainsFunc(e.senses, func(s sense) bool { return s.POS == "ADJ" }) {
		return false
	}
	steps, r := f.steps(e.lemma, request{"type": "similar,antonym", "depth": 2})
	for _, s := range e.senses {
		for _, head := range steps[s.Synset] {
			for _, opposite := range steps[s.Synset] {
				if head.Type == "similar" && opposite.Type == "antonym" && opposite.Source == head.Target.Name {
					found = true
					f.state(f.words("%s is similar to %s, whose opposite is: %s.", "%s與 %s 相近，後者的反義詞：%s。",
						f.gloss(s), strings.Join(head.Target.Words, "/"), strings.Join(opposite.Target.Words, "/")), r.citeSense(s))
				}
			}
		}
	}
	return found
}
