package chinese

import "cmp"

// Fold gives the one character that stands for r's Simplified, Traditional and
// variant forms. It is for comparing words: 發 and 髮 both become 发.
func (a *Analyser) Fold(r rune) rune { return cmp.Or(rune(a.lexicon.char(r).key), r) }
