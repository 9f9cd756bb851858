package main

const terms = "{terms:10/5000}"

var wordnetCases = []benchmark{
	// Other formats than JSON bypass the server's store of recent look-ups, which would answer every repetition.
	{run: "wordnet show charge --format tsv", needs: "{pwn30}", answer: "rows", peer: python("wn", "lexicon.wn_show {wn} charge")},
	{run: "wordnet find 'river.*sea' --in definition --wordnet {pwn30} --limit 0 --format jsonl", answer: "lines",
		peer: python("NLTK", "lexicon.find {wordnet} 'river.*sea'")},
	{run: "wordnet find 'river.*sea' --in definition --wordnet " + terms + " --limit 0 --format jsonl", variant: "glossary", answer: "lines"},
	{run: "wordnet find --like 'a tool for cutting hedges' --wordnet {terms:10/100}", variant: "like", state: cached},
	{run: "wordnet relations animal.n.01 --type hyponym --closure --format tsv", needs: "{pwn30}", answer: "rows",
		peer: python("NLTK", "lexicon.closure {wordnet} animal.n.01")},
	{run: "wordnet path otter.n.02 kettle.n.01 --format jsonl", needs: "{pwn30}", answer: "length", peer: python("NLTK", "lexicon.path {wordnet} otter.n.02 kettle.n.01")},
	{run: "wordnet similarity --pairs {synsets.csv:1/1000} --measure wup --format jsonl", needs: "{pwn30}", answer: "*.value", within: 1e-9,
		peer: python("NLTK", "lexicon.wu_palmer {wordnet} $1")},
	{run: "wordnet stats {pwn30}", answer: "pos.4.synsets", peer: python("NLTK", "lexicon.stats {wordnet}")},
	{run: "wordnet graph charge --depth 3 --format svg", needs: "{pwn30}"},
	{run: "wordnet validate {terms.xml:10/2000}", peer: python("wn", "lexicon.wn_validate $1")},
	{run: "wordnet add {terms.xml:10/2000} --id added{try} --force", peer: python("wn", "lexicon.wn_add {tmp} $1")},
	{run: "wordnet export {terms:10/2000} --format xml", answer: "lines", peer: python("wn", "lexicon.wn_export {wn-terms:10/2000} {tmp}").unchecked()},
	{run: "wordnet list", needs: "{pwn30} " + terms},
	{run: "wordnet remove gone", before: []string{"wordnet add {glossary.csv:10/500} --id gone"}},
	{run: "wordnet textbook {pwn30} --limit {1/2000} --format jsonl", answer: "lines"},
	{run: "wordnet build built --entities {entities.csv:10/1000} --force"},
}

var textCases = []benchmark{
	{run: "tag {en.txt:1/60} --lines break --format jsonl", needs: "{pwn30}", state: cached, answer: "lines",
		peer: python("ONNX Runtime int8, the encoder alone", "runtime.encode {tagger.onnx} $1").unchecked()},
	{run: "tag {en.txt:1/300} --quality fast --lines break --format jsonl", variant: "fast", needs: "{pwn30}", state: cached, answer: "lines"},
	{run: "tag {zh.txt:1/3} --wordnet {chinese} --lines break --format jsonl", variant: "Chinese", state: cached, answer: "lines"},
	{run: "segment {en.txt:1/2000} --lines break --format jsonl", needs: "{pwn30}", answer: "lines"},
	{run: "segment {zh.txt:1/3000} --lines break --format jsonl", variant: "Chinese", answer: "lines", peer: python("jieba, without tags", "words.cut $1").unchecked()},
	{run: "link {en.jsonl:1/50} --wordnet {kb:2000/2000} --mentions names --format jsonl", state: cached, answer: "lines"},
	{run: "eval linking {linked.jsonl:5/40} --wordnet {kb:2000/2000} --mentions names", state: cached},
	{run: "train linker {linked.jsonl:20/40} --wordnet {kb:2000/2000} --mentions names", state: cached},
	{run: "eval wsd {senses.jsonl:5/50}", needs: "{pwn30}", state: cached},
	{run: "eval wsi {senses.jsonl:25/25} --masked-model " + masked, needs: "{pwn30}"},
	{run: "eval pos {en.conllu:5/1000}", needs: "{pwn30}", answer: "accuracy"},
	{run: "eval segment {zh-gold.txt:5/5000}", answer: "f1"},
	{run: "train pos {en.conllu:20/200} --output {tmp}/english.yuyi"},
	{run: "train segmenter {zh-gold.txt:50/500} --wordnet none --output {tmp}/chinese.yuyi"},
	{run: "train wsd {senses.jsonl:40/40} --install --epochs 2", needs: "{pwn30}", state: once},
}
