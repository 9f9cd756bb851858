package synsets

import (
	"slices"
	"sync"
)

// Upward lists the types that lead up the taxonomy, and downward their inverses.
var (
	Upward   = []string{"hypernym", "instance_hypernym", "instance_of"}
	downward = []string{"hyponym", "instance_hyponym", "has_instance"}
)

// These are WN-LMF's, and CWN's own. "also", "pertainym" and "participle" have no inverse.
var inverses = sync.OnceValue(func() map[string]string {
	m := map[string]string{}
	pair := func(a, b string) { m[a], m[b] = b, a }
	for _, symmetric := range []string{
		"antonym", "anto_gradable", "anto_simple", "anto_converse", "attribute", "co_role", "derivation",
		"eq_synonym", "ir_synonym", "paranym", "similar", "synonym", "variant",
	} {
		pair(symmetric, symmetric)
	}
	for i := range Upward {
		pair(Upward[i], downward[i])
	}
	for _, kind := range []string{"nym", "_location", "_member", "_part", "_portion", "_substance"} {
		pair("holo"+kind, "mero"+kind)
	}
	for _, role := range []string{"agent", "patient", "result", "instrument", "location", "direction", "target_direction", "source_direction"} {
		pair(role, "involved_"+role)
	}
	for _, kind := range []string{
		"domain_topic", "domain_region", "feminine", "masculine", "young", "diminutive", "augmentative", "metaphor", "metonym",
	} {
		pair(kind, "has_"+kind)
	}
	for p := range slices.Chunk([]string{
		"causes", "is_caused_by", "entails", "is_entailed_by", "exemplifies", "is_exemplified_by",
		"subevent", "is_subevent_of", "be_in_state", "state_of", "classifies", "classified_by",
		"restricts", "restricted_by", "in_manner", "manner_of", "role", "involved",
		"co_agent_patient", "co_patient_agent", "co_agent_instrument", "co_instrument_agent",
		"co_agent_result", "co_result_agent", "co_patient_instrument", "co_instrument_patient",
		"co_result_instrument", "co_instrument_result",
		"simple_aspect_ip", "simple_aspect_pi", "secondary_aspect_ip", "secondary_aspect_pi",
	}, 2) {
		pair(p[0], p[1])
	}
	return m
})

// Inverse returns the type of the relation that leads back, if there is one.
func Inverse(relation string) (string, bool) {
	inverse, ok := inverses()[relation]
	return inverse, ok
}
