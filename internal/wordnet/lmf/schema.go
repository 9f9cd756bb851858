package lmf

import (
	"cmp"
	"slices"
	"strings"

	"yuyi/internal/wordnet"
)

// shape is what WN-LMF 1.4 lets an element hold. Earlier versions allow less.
type shape struct {
	attrs    []string
	children []string // in their order
	text     bool
	metadata bool // Dublin Core's attributes and the like
}

var metadata = []string{
	"dc:contributor", "dc:coverage", "dc:creator", "dc:date", "dc:description", "dc:format", "dc:identifier", "dc:publisher",
	"dc:relation", "dc:rights", "dc:source", "dc:subject", "dc:title", "dc:type", "status", "note", "confidenceScore",
}

// schema leaves out the attributes that always go to the model's fields.
var schema = map[string]shape{
	"LexicalResource": {children: []string{"Lexicon", "LexiconExtension"}},
	"Lexicon": {
		attrs: []string{"id", "language", "email", "url", "citation", "logo"}, metadata: true,
		children: []string{"Requires", "LexicalEntry", "Synset", "SyntacticBehaviour"},
	},
	"LexiconExtension": {children: []string{
		"Extends", "Requires", "LexicalEntry", "ExternalLexicalEntry", "Synset", "ExternalSynset", "SyntacticBehaviour",
	}},
	"Requires":           {attrs: []string{"ref", "version", "url"}},
	"SyntacticBehaviour": {attrs: []string{"id", "subcategorizationFrame"}},
	"LexicalEntry":       {attrs: []string{"index"}, metadata: true, children: []string{"Lemma", "Form", "Sense", "SyntacticBehaviour"}},
	"Lemma":              {attrs: []string{"script", "partOfSpeech"}, children: []string{"Pronunciation", "Tag"}},
	"Form":               {attrs: []string{"id", "writtenForm", "script"}, children: []string{"Pronunciation", "Tag"}},
	"Pronunciation":      {attrs: []string{"variety", "notation", "phonemic", "audio"}, text: true},
	"Tag":                {attrs: []string{"category"}, text: true},
	"Sense":              {attrs: []string{"id", "n", "lexicalized"}, metadata: true, children: []string{"SenseRelation", "Example", "Count"}},
	"Synset": {
		attrs: []string{"ili", "partOfSpeech", "members", "lexicalized"}, metadata: true,
		children: []string{"Definition", "ILIDefinition", "SynsetRelation", "Example"},
	},
	"Definition":     {attrs: []string{"language", "sourceSense"}, metadata: true, text: true},
	"ILIDefinition":  {metadata: true, text: true},
	"Example":        {attrs: []string{"language"}, metadata: true, text: true},
	"Count":          {metadata: true, text: true},
	"SenseRelation":  {metadata: true},
	"SynsetRelation": {metadata: true},

	"ExternalLexicalEntry": {children: []string{"ExternalLemma", "Form", "ExternalForm", "Sense", "ExternalSense", "SyntacticBehaviour"}},
	"ExternalLemma":        {children: []string{"Pronunciation", "Tag"}},
	"ExternalForm":         {children: []string{"Pronunciation", "Tag"}},
	"ExternalSense":        {children: []string{"SenseRelation", "Example", "Count"}},
	"ExternalSynset":       {children: []string{"Definition", "SynsetRelation", "Example"}},
}

var relationTypes = map[string][]string{
	"SenseRelation": strings.Fields(`
		agent also anto_converse anto_gradable anto_simple antonym augmentative body_part by_means_of derivation destination
		diminutive domain_region domain_topic event exemplifies feminine has_augmentative has_diminutive has_domain_region
		has_domain_topic has_feminine has_masculine has_metaphor has_metonym has_young instrument is_exemplified_by location
		masculine material metaphor metonym other participle pertainym property result secondary_aspect_ip secondary_aspect_pi
		similar simple_aspect_ip simple_aspect_pi state undergoer uses vehicle young`),
	"SynsetRelation": strings.Fields(`
		agent also anto_converse anto_gradable anto_simple antonym attribute augmentative be_in_state causes classified_by classifies
		co_agent_instrument co_agent_patient co_agent_result co_instrument_agent co_instrument_patient co_instrument_result
		co_patient_agent co_patient_instrument co_result_agent co_result_instrument co_role diminutive direction domain_region
		domain_topic entails eq_synonym exemplifies feminine has_augmentative has_diminutive has_domain_region has_domain_topic
		has_feminine has_masculine has_young holo_location holo_member holo_part holo_portion holo_substance holonym hypernym hyponym
		in_manner instance_hypernym instance_hyponym instrument involved involved_agent involved_direction involved_instrument
		involved_location involved_patient involved_result involved_source_direction involved_target_direction ir_synonym
		is_caused_by is_entailed_by is_exemplified_by is_subevent_of location manner_of masculine mero_location mero_member mero_part
		mero_portion mero_substance meronym other patient restricted_by restricts result role similar source_direction state_of
		subevent target_direction young`),
}

// Where an Attr goes in an element: among its attributes, as its nth kind of
// child, or, if WN-LMF has no room for it, in its note.
const (
	asAttribute = -1
	inNote      = 100
)

func placeOf(element string, a wordnet.Attr) int {
	s := schema[element]
	if a.Attrs == nil && (slices.Contains(s.attrs, a.Name) || s.metadata && slices.Contains(metadata, a.Name)) {
		return asAttribute
	}
	place := slices.Index(s.children, a.Name)
	if place < 0 || slices.ContainsFunc(a.Attrs, func(inner wordnet.Attr) bool { return placeOf(a.Name, inner) == inNote }) {
		return inNote
	}
	return place
}

// tidy sorts extras into an order that does not depend on the file's.
func tidy(element string, extra []wordnet.Attr) []wordnet.Attr {
	slices.SortStableFunc(extra, func(a, b wordnet.Attr) int {
		if place := placeOf(element, a); place != asAttribute || placeOf(element, b) != asAttribute {
			return cmp.Compare(place, placeOf(element, b))
		}
		return cmp.Compare(a.Name, b.Name)
	})
	return extra
}

// letters are WN-LMF's parts of speech, the first five in the order of wordnet.POS.
const letters = "nvarxstcpu"

func posOf(letter string) (pos wordnet.POS, ok bool) {
	i := strings.Index(letters, letter)
	if ok = i >= 0 && len(letter) == 1; letter == "s" {
		return wordnet.Adjective, ok
	}
	return min(wordnet.POS(i), wordnet.Other), ok
}

func letterOf(pos wordnet.POS) string { return letters[pos : pos+1] }
