package main

// The models are small, and only the tagger's and the chat model are defaults.
const (
	encoder   = "sentence-transformers/all-MiniLM-L6-v2"
	causal    = "distilbert/distilgpt2"
	masked    = "distilbert/distilbert-base-uncased"
	reader    = "distilbert/distilbert-base-cased-distilled-squad"
	chatModel = "HuggingFaceTB/SmolLM2-135M-Instruct"
)

func written(write func(*job, int) ([]byte, error)) maker { return maker{write: write} }
func stored(lines ...string) maker                        { return maker{run: lines, store: true} }
func output(lines ...string) maker                        { return maker{run: lines, aside: true} }
func script(p peer) maker                                 { return maker{shell: p} }

func shell(name, script string, programs ...string) peer {
	return peer{name: name, shell: script, programs: programs}
}

// cwbIndex fills the empty folder $dir from the vertical file $file.
const cwbIndex = "mkdir $dir/data; cwb-encode -xsB -c utf8 -d $dir/data -R $dir/c -f $file -P lemma -P pos -S doc:0+id+genre+date -S p -S s 2>/dev/null; " +
	"cwb-makeall -M 2000 -r $dir C >/dev/null"

func makers() map[string]maker {
	return map[string]maker{
		"pool.txt":      written(pool),
		"en.txt":        written(englishText),
		"en.jsonl":      written(englishRecords),
		"docs.jsonl":    written(documents),
		"tokens.txt":    written(tokenised),
		"held.txt":      written(heldOut),
		"zh.txt":        written(chineseText),
		"zh-gold.txt":   written(repeated("zh/sighan2005/as_testing_gold.utf8.gz", "\n")),
		"en.conllu":     written(repeated("en/ud-ewt/en_ewt-ud-test.conllu.gz", "\n\n")),
		"semeval.txt":   written(repeated("en/semeval2010-task8/TRAIN_FILE.TXT.gz", "\r\n\r\n")),
		"senses.jsonl":  written(labelledUses),
		"senses.vrt":    written(labelledVertical),
		"labelled.csv":  written(fromFewRel("text,label", relationRow)),
		"marked.csv":    written(fromFewRel("text,label", markedRow)),
		"typed.csv":     written(fromFewRel("text,label", typedRow)),
		"questions.csv": written(fromFewRel("question,answer,context", questionRow)),
		"entities.csv":  written(entities),
		"linked.jsonl":  written(linkedSentences),
		"docred.json":   written(docRED),
		"blimp.csv":     written(minimalPairs),
		"facts.csv":     written(facts),
		"glossary.csv":  written(glossary),
		"synsets.csv":   written(synsetPairs),
		"vectors.bin":   written(randomVectors),
		"later.txt":     written(tokenisedLater),
		"words.txt":     written(randomWords),
		"cosines.csv":   written(ratedPairs),
		"analogies.txt": written(analogies),
		"triples.tsv":   written(triples(1)),
		"test.tsv":      written(triples(2)),
		"answered.csv":  written(answeredReview),
		"changes.jsonl": written(changes),

		"wordnet":        script(shell("", "mkdir -p {self}/corpora; tar -C {self}/corpora --no-same-owner --no-same-permissions -xf {wordnet.tar.xz}", "tar", "xz")),
		"flores":         script(shell("", "mkdir {self}; tar -C {self} -xf {flores.tar.xz} dev", "tar", "xz")),
		"wordnet.tar.xz": written(copied("en/wordnet-3.0/wordnet-3.0.tar.xz")),
		"flores.tar.xz":  written(copied("flores200/flores200-32-languages.tar.xz")),
		"pwn30": {store: true, id: "pwn30", run: []string{
			"wordnet add {wordnet}/corpora/wordnet --id pwn30 --force", "wordnet path dog cat", "wordnet show dog"}},
		"chinese":           {store: true, id: "cwn", run: []string{"wordnet add {cwn} --id cwn --force"}},
		"pwn30.xml":         output("wordnet export {pwn30} --output {self}"),
		"terms":             stored("wordnet add {glossary.csv:n/n} --id {self} --force"),
		"terms.xml":         output("wordnet export {terms:n/n} --output {self}"),
		"kb":                stored("wordnet build {self} --entities {entities.csv:n/n} --force"),
		"wn":                script(python("", "lexicon.wn_add {self} {pwn30.xml}")),
		"wn-terms":          script(python("", "lexicon.wn_add {self} {terms.xml:n/n}")),
		"corpus":            stored("wordnet show dog --wordnet {pwn30}", "corpus add {self} {docs.jsonl:n/n} --force"),
		"gold":              stored("wordnet show dog --wordnet {pwn30}", "corpus add {self} {senses.vrt:n/n} --columns word,lemma,pos,sense --force"),
		"corpus.vrt":        output("corpus export {corpus:n/n} --output {self}"),
		"cwb":               script(shell("", "dir={self} file={corpus.vrt:n/n}; mkdir $dir; "+cwbIndex, "cwb-encode", "cwb-makeall")),
		"bm25":              script(python("", "words.bm25_index {self} {tokens.txt:n/n}")),
		"lines":             stored("corpus add {self} {lines.vrt:n/n} --columns word --force"),
		"lines.vrt":         written(tokenisedVertical),
		"space":             stored("vectors import {self} {vectors.bin:n/n} --force"),
		"space.kv":          script(python("", "spaces.convert {vectors.bin:n/n} {self}")),
		"early":             stored("vectors train {self} {tokens.txt:n/n} --split spaces --epochs 1 --force"),
		"late":              stored("vectors train {self} {later.txt:n/n} --split spaces --epochs 1 --force"),
		"transe":            stored("vectors train {self} --method transe --triples {triples.tsv:n/n} --epochs 2 --force"),
		"ngram":             stored("train ngram {self} {tokens.txt:n/n} --split spaces --order 5 --force"),
		"ngram.arpa":        output("lm export {ngram:n/n} --output {self}"),
		"kenlm":             script(shell("", "build_binary {ngram.arpa:n/n} {self}", "build_binary")),
		"knn":               stored("train knn {self} {en.txt:n/n} --model " + causal + " --force"),
		"classifier":        stored("train classifier {self} {labelled.csv:1000/1000} --force"),
		"classifier.joblib": script(python("", "matrices.classifier {labelled.csv:1000/1000} {self}")),
		"relations":         output("train relations {semeval.txt:200/200} --model " + encoder + " --epochs 1 --output {self}"),
		"types":             output("train types {typed.csv:200/200} --model " + encoder + " --epochs 1 --output {self}"),
		"lessons.jsonl":     output("wordnet textbook {pwn30} --limit {n/n} --output {self}"),
		"adapter":           output("train lora {lessons.jsonl:4/4} --held-out {lessons.jsonl:1/1} --output {self}"),
		"tagger.onnx":       script(python("", "export.onnx sentence-transformers/all-MiniLM-L12-v2 {self}")),
		"encoder.onnx":      script(python("", "export.onnx "+encoder+" {self}")),
	}
}
