package main

const (
	space     = "{space:1000/20000}"
	keyed     = "{space.kv:1000/20000}"
	sentences = "{tokens.txt:200/6000}"
)

func trainVectors(method, options string, p peer) benchmark {
	return benchmark{run: "vectors train trained " + sentences + " --split spaces --punct keep --force --method " + method + " " + options, variant: method, peer: p}
}

var vectorCases = []benchmark{
	trainVectors("sgns", "--dim 100 --window 5 --min-count 5 --epochs 2", python("gensim", "spaces.word2vec $1 sgns 2")),
	trainVectors("cbow", "--dim 100 --window 5 --min-count 5 --epochs 2", python("gensim", "spaces.word2vec $1 cbow 2")),
	trainVectors("svd", "--dim 100 --window 5 --min-count 5", python("SciPy, scikit-learn", "matrices.svd $1")),
	trainVectors("tf-idf", "--matrix sentence-term --min-count 1", python("scikit-learn", "matrices.tf_idf $1 {tmp}")),
	{run: "vectors train trained {en.txt:2/100} --method encoder --model " + encoder + " --force", variant: "encoder",
		peer: python("ONNX Runtime int8", "runtime.encode {encoder.onnx} $1")},
	{run: "vectors train trained --method transe --triples {triples.tsv:100/2000} --epochs 2 --force", variant: "transe",
		peer: python("PyKEEN", "graphs.train $1 2")},
	{run: "eval triples {transe:100/400} {test.tsv:100/400}", peer: python("PyKEEN", "graphs.rank {triples.tsv:100/400} $2")},
	{run: "vectors predict {transe:100/2000} r1 --limit 20"},
	{run: "vectors relations {transe:100/2000}"},
	{run: "vectors near " + space + " w7", state: cached, answer: "neighbours.0.item", peer: python("gensim", "spaces.near "+keyed+" w7")},
	{run: "vectors near " + space + " --list {words.txt:500/500} --exact", variant: "many words", answer: "neighbours.*.score", within: 1e-3,
		peer: python("FAISS", "spaces.near_each "+keyed+" $2")},
	{run: "vectors analogy " + space + " w1 w2 w3", state: cached, answer: "neighbours.0.item", peer: python("gensim", "spaces.analogy "+keyed+" w1 w2 w3")},
	{run: "vectors cosine " + space + " --pairs {cosines.csv:5/5000}", answer: "pairs.*.cosine", within: 0.01,
		peer: python("gensim", "spaces.cosines "+keyed+" $2")},
	{run: "vectors show " + space},
	{run: "vectors plot " + space + " --top {10/100} --projection tsne", peer: python("scikit-learn", "matrices.tsne "+keyed+" $2")},
	{run: "vectors align {early:4000/4000} {late:4000/4000}"},
	{run: "vectors import imported {vectors.bin:1000/20000} --force", peer: python("gensim", "spaces.convert $1 {tmp}/out")},
	{run: "vectors export {space:1000/5000} --format text", answer: "lines", peer: python("gensim", "spaces.export {space.kv:1000/5000} {tmp}/out")},
	{run: "eval vectors " + space + " --set {analogies.txt:5/200}", answer: "scores.0.scored", peer: python("gensim", "spaces.analogies "+keyed+" $2")},
}
