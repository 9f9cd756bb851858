package cli

import (
	"maps"
	"slices"
	"strings"

	"yuyi/internal/table"
	"yuyi/internal/workbench"
)

var passageCommand = command[workbench.CorpusPassageRequest, workbench.Passage]{
	op: workbench.CorpusPassage, render: renderPassage, example: "  yuyi corpus passage wiki 806543 --context 300",
}

func renderPassage(out *output, p workbench.Passage) error {
	if out.isJSON() {
		return out.json(p)
	} else if out.format != table.Aligned {
		return oneRow(out, p.Quotation)
	}
	r := &report{output: out}
	for line := range strings.SplitSeq(p.Before+p.Left+"["+p.Hit+"]"+p.Right+p.After, "\n") {
		r.printf("%s", line)
	}
	r.printf("")
	for _, name := range slices.Sorted(maps.Keys(p.Meta)) {
		r.printf("%s: %s", name, p.Meta[name])
	}
	r.printf("corpus %s@%.12s", p.Corpus, p.Digest)
	return r.err
}
