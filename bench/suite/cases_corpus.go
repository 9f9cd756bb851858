package main

const (
	corpus   = "{corpus:200/30000}"
	reviewed = "{corpus:30000/30000}"
	labels   = "{answered.csv:5/100}"
	edits    = "{changes.jsonl:1/5}"
)

// cqp runs a script that begins by storing the query's hits as A.
func cqp(query, rest string) peer {
	return shell("CQP", "echo 'C; A = "+query+"; "+rest+";' | cqp -c -r {cwb:200/30000}", "cqp")
}

func counting(variant, query string) benchmark {
	return benchmark{run: "search " + corpus + " '" + query + "' --count", variant: variant, answer: "total", peer: cqp(query, "size A")}
}

var corpusCases = []benchmark{
	{run: "corpus add added {docs.jsonl:20/3000} --force", variant: "text", needs: "{pwn30}"},
	{run: "corpus add added {corpus.vrt:200/30000} --force", variant: "vertical",
		peer: shell("CWB", "dir={tmp} file=$1; "+cwbIndex, "cwb-encode", "cwb-makeall")},
	{run: "corpus append " + corpus + " {docs.jsonl:20/2000}"},
	{run: "corpus merge merged " + corpus + " {corpus:100/100} --force"},
	{run: "corpus preview {docs.jsonl:20/3000}"},
	{run: "corpus list", needs: corpus},
	{run: "corpus info " + corpus + " --verify"},
	{run: "corpus remove " + corpus, state: once},
	{run: "corpus export " + corpus + " --format vertical", answer: "lines",
		peer: shell("CWB", "cwb-decode -C -r {cwb:200/30000} C -ALL >{tmp}/out", "cwb-decode").unchecked()},
	{run: "corpus passage " + corpus + " 1000"},
	{run: "search " + corpus + ` '[lemma="play"]' --sort R1 --limit 1000`, variant: "concordance", answer: "total",
		peer: cqp(`[lemma="play"]`, `sort A by word on matchend[1]; set Context 10 words; cat A 0 999; size A`)},
	counting("tags", `[pos="ADV"] [pos="VERB"] [pos="ADP"] within s`),
	counting("gap", `"from" []{1,6} "to" within s`),
	counting("regex", `[word="[A-Z].*(ia|land)"] [word="[a-z]+ed"]`),
	counting("labels", `a:[pos="PROPN"] []{1,4} b:[pos="PROPN"] :: a.word = b.word within s`),
	{run: "search " + corpus + ` '[lemma="old"] [isa="person.n.01"]' --count`, variant: "by meaning", state: cached | once, answer: "total"},
	{run: "corpus freq " + corpus + " --limit 0 --format tsv", answer: "rows",
		peer: shell("CWB", "cwb-lexdecode -f -r {cwb:200/30000} C | sort -rn | wc -l", "cwb-lexdecode")},
	{run: "corpus freq " + corpus + " --ngram 3 --within corpus --min-count 2 --limit 0 --format tsv", variant: "trigrams", answer: "rows",
		peer: shell("CWB", "cwb-scan-corpus -q -f 2 -r {cwb:200/30000} C word+0 word+1 word+2 | wc -l", "cwb-scan-corpus")},
	{run: "corpus collocates " + corpus + ` '"in"' --left 0 --right 1 --measure count`, answer: "collocates.0.o",
		peer: shell("CQP", `echo 'set PrettyPrint off; C; A = "in"; group A match[1] word;' | cqp -c -r {cwb:200/30000} | awk 'NR == 2 {print $NF}'`, "cqp")},
	{run: "corpus keywords " + corpus + " --where genre=g1"},
	{run: "corpus sketch " + corpus + " city --no-senses"},
	{run: "corpus similar {lines:200/10000} 'the old city is on a river near the sea' --method bm25", answer: "passages.0.score", within: 1e-3,
		peer: python("bm25s", "words.bm25_search {bm25:200/10000} 'the old city is on a river near the sea'")},
	{run: "corpus similar {corpus:200/300} 'an old town by the water'", variant: "hybrid", state: cached},
}

var senseCases = []benchmark{
	{run: "sense freq play --corpus " + corpus + " --sample {10/50}", before: []string{play}, state: once},
	{run: "sense trend play --corpus " + corpus + " --by date:year --sample {10/50}", before: []string{play}, state: once},
	{run: "sense induce play --corpus " + reviewed + " --sample {10/20} --masked-model " + masked, before: []string{play}, state: once},
	{run: "sense clusters play", before: []string{"sense induce play --corpus " + reviewed + " --sample 10 --no-senses --masked-model " + masked}, state: once},
	{run: "sense review play --corpus " + corpus + " --sample {10/50}", before: []string{play}, state: once},
	{run: "eval freq --corpus {gold:100/400} --audit 20", state: cached | once},

	{run: "sense add doggo{try} --hypernym dog.n.01 --definition 'a dog of kind {try}'", before: []string{"sense changes import " + edits}},
	{run: "sense edit bank.n.02 --definition 'a firm of kind {try}'", before: []string{"sense changes import " + edits}},
	{run: "sense split bank.n.01 --definition 'a slope of kind {try}'", before: []string{"sense changes import " + edits}},
	{run: "sense merge break.v.02 break.v.03", before: []string{"sense changes import " + edits}, state: once},
	{run: "sense remove bank.n.10", before: []string{"sense changes import " + edits}, state: once},
	{run: "sense undo", before: []string{"sense changes import " + edits, "sense edit bank.n.02 --definition 'a firm of kind {try}'"}},
	{run: "sense redo", before: []string{"sense changes import " + edits, "sense undo"}},
	{run: "sense history", before: []string{"sense changes import " + edits}},
	{run: "sense changes export --format jsonl", before: []string{"sense changes import " + edits}, state: once, answer: "lines"}, // warming would add a change
	{run: "sense changes import " + edits, state: once},

	{run: "sense labels import " + labels, state: once},
	{run: "sense labels list --corpus " + reviewed + " --format jsonl", before: []string{"sense labels import " + labels}, answer: "lines"},
	{run: "sense labels agreement", before: []string{"sense labels import " + labels, "sense labels import " + labels + " --who bob"}},
	{run: "sense labels export --corpus " + reviewed + " --format jsonl", before: []string{"sense labels import " + labels}, answer: "lines"},
	{run: "sense labels add {ticket} skip --who who{try}", before: []string{"sense labels import " + labels}},
	{run: "sense labels undo --who who{try}", before: []string{"sense labels import " + labels + " --who who{try}"}},

	{run: draft, needs: "{pwn30}", chat: true, state: once},
	{run: "sense drafts list", needs: "{pwn30}", before: []string{draft}, chat: true, state: once},
	{run: "sense drafts accept 1", needs: "{pwn30}", before: []string{draft}, chat: true, state: once},
	{run: "sense drafts reject 1", needs: "{pwn30}", before: []string{draft}, chat: true, state: once},
}

// play fills the cache of that word's definitions.
const play = "tag --wordnet {pwn30} --text 'They play in a play.'"

const draft = "sense draft doomscroll --pos verb --example 'I <doomscrolled> through the news all night.'"
