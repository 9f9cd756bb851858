package input

import (
	"regexp"
	"strings"

	"yuyi/internal/text"
	"yuyi/internal/wordnet"
)

// IDs finds senses by their ids as users' tables have them.
type IDs map[string]int

// SenseIDs maps ids to places among the senses, and also ids that a spreadsheet
// has stripped of their leading zeros, where that leaves no doubt.
func SenseIDs(senses []wordnet.Sense) IDs {
	refs, stripped := make(IDs, len(senses)), map[string][]int{}
	for ref := range senses {
		id := senses[ref].ID
		refs[id] = ref
		if short := strings.TrimLeft(id, "0"); short != id && text.IsDigits(short) {
			stripped[short] = append(stripped[short], ref)
		}
	}
	for short, candidates := range stripped {
		if _, taken := refs[short]; !taken && len(candidates) == 1 {
			refs[short] = candidates[0]
		}
	}
	return refs
}

// cntlist.rev leaves the adjective's marker on a satellite's head.
var headMarker = regexp.MustCompile(`\((?:a|p|ip)\)(:\d\d)$`)

// Find returns a sense's place.
func (ids IDs) Find(id string) (ref int, ok bool) {
	if ref, ok = ids[id]; !ok && strings.Contains(id, "%") { // sense keys are in lower case
		ref, ok = ids[headMarker.ReplaceAllString(strings.ToLower(id), "$1")]
	}
	return ref, ok
}
