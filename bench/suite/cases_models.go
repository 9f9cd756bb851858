package main

const (
	grams    = "{ngram:200/6000}"
	byCausal = " --model " + causal
	byMasked = " --model " + masked
	memory   = "{knn:20/40}"
)

var lmCases = []benchmark{
	{run: "train ngram trained {tokens.txt:200/15000} --split spaces --order 5 --force",
		peer: shell("KenLM, to ARPA", "lmplz -o 5 -S 1G -T {tmp} --discount_fallback --text $1 --arpa {tmp}/out", "lmplz")},
	{run: "lm perplexity {held.txt:5/10000} --model " + grams, answer: "models.0.perplexity", within: 1e-3,
		peer: shell("KenLM", "query -v summary {kenlm:200/6000} <$1 | awk 'NR == 1 {print $NF}'", "query")},
	{run: "lm import imported {ngram.arpa:200/6000} --force", peer: shell("KenLM", "build_binary $1 {tmp}/out", "build_binary")},
	{run: "lm export " + grams + " --format arpa", answer: "lines"},
	{run: "lm sample --model " + grams + " --samples {1/100}", variant: "n-grams"},
	{run: "lm sample She --length 6 --samples {1/1} --burn-in 3" + byMasked, variant: "Gibbs"},
	{run: "lm tokens {en.jsonl:1/2000} --format tsv" + byCausal, answer: "rows", peer: python("tokenizers", "subwords.cut "+causal+" $1")},
	{run: "lm surprisal {en.jsonl:1/10} --start-token --format jsonl" + byCausal, answer: "*.tokens.*.surprisal", within: 1e-3,
		peer: python("minicons", "scores.surprisal "+causal+" $1")},
	{run: "lm score {en.txt:1/6}" + byCausal, answer: "perplexity", within: 0.01, peer: python("transformers", "language.perplexity "+causal+" $1")},
	{run: "lm fill 'The farmer sold his [MASK] at the market.'" + byMasked, answer: "answers.0.answer.0",
		peer: python("transformers", "language.fill "+masked+" 'The farmer sold his [MASK] at the market.'")},
	{run: "lm generate --text 'The history of the harbour begins' --max-tokens {2/12}" + byCausal, answer: "tokens",
		peer: python("transformers", "language.generate "+causal+" 'The history of the harbour begins' $1")},
	{run: "lm attention 'The farmer sold his oldest horse at the market in the next town.'" + byCausal},
	{run: "lm contexts " + reviewed + " --sample {10/20} --clusters 3" + byCausal},
	{run: "train knn trained {en.txt:10/10} --force" + byCausal, state: once},
	{run: "eval knn {held.txt:2/5} --model " + memory},
	{run: "lm neighbours 'He was born in' --model " + memory},
	{run: "lm edit " + memory + " --add 'Ada was born in town {try}.'", state: once},
	{run: "probe pairs {blimp.csv:2/20} --start-token" + byCausal, answer: "accuracy", within: 0.01, peer: python("minicons", "scores.pairs "+causal+" $1")},
	{run: "probe facts {facts.csv:5/50} --candidates model" + byMasked, answer: "p_at_1", within: 0.01,
		peer: python("transformers", "language.facts "+masked+" $1")},
	{run: "probe prompts {facts.csv:10/10} --candidates model --paraphrase --pool 4" + byMasked},
	{run: "probe fairness {flores}/dev" + byCausal, answer: "premiums.*.tokens",
		peer: python("tokenizers", "subwords.fairness "+causal+" $1/dev")},
	{run: "probe questions {data}/en/lama"},
}

const (
	tuning   = " --epochs 1 --model " + encoder + " --output {tmp}/out"
	teaching = " taught {docred.json:2/2} --epochs 1 --sentences {4/4} --force" + byMasked
)

var trainingCases = []benchmark{
	{run: "train feedforward trained {tokens.txt:40/150} --split spaces --epochs 1 --force", peer: python("PyTorch", "networks.train feedforward $1")},
	{run: "train lstm trained {tokens.txt:40/60} --split spaces --epochs 1 --force", peer: python("PyTorch", "networks.train lstm $1")},
	{run: "train classifier trained {labelled.csv:100/1000} --hold-out 0 --force", peer: python("scikit-learn", "matrices.classifier $1 {tmp}/out")},
	{run: "classify {classifier} {labelled.csv:1/5000} --format jsonl", answer: "lines", peer: python("scikit-learn", "matrices.classify {classifier.joblib} $2")},
	{run: "eval classifier {classifier} {labelled.csv:10/5000}"},
	{run: "train relations {marked.csv:16/32} --held-out {marked.csv:4/4}" + tuning, peer: python("transformers", "tuning.classifier "+encoder+" $1 {tmp}")},
	{run: "train types {typed.csv:16/24} --held-out {typed.csv:4/4}" + tuning},
	{run: "train answers {questions.csv:16/24} --held-out {questions.csv:4/4}" + tuning},
	{run: "eval relations {semeval.txt:5/50} --model {relations}"},
	{run: "eval types {typed.csv:5/50} --model {types}"},
	{run: "eval answers {questions.csv:2/10} --model " + reader},
	{run: "predict relations {marked.csv:1/100} --model {relations} --format tsv", answer: "rows", peer: python("ONNX Runtime int8, the encoder alone", "runtime.encode_column {encoder.onnx} $1").unchecked()},
	{run: "predict types {typed.csv:1/50} --model {types} --format tsv"},
	{run: "predict answers {questions.csv:1/15} --model " + reader + " --format jsonl", answer: "lines", peer: python("transformers", "language.answer "+reader+" $1")},
	{run: "train lora {lessons.jsonl:2/2} --held-out {lessons.jsonl:1/1} --output {tmp}/out", peer: python("PEFT", "tuning.adapter "+chatModel+" $1 {tmp}")},
	{run: "eval lora {lessons.jsonl:2/2} --model {adapter}"},
	{run: "model merge {adapter} --output {tmp}/out", peer: python("PEFT", "tuning.merge "+chatModel+" $1 {tmp}")},
	{run: "train masked" + teaching, state: once},
	{run: "train wklm" + teaching, state: once},
	{run: "train ernie" + teaching, state: once},
	{run: "train knowbert" + teaching, state: once},
	{run: "train kglm taught {docred.json:2/10} --epochs 1 --force", state: once},
	{run: "eval knowledge --world made-up --method base,kglm --seeds 1 --people 4 --epochs 1", state: once},
	{run: "probe icl --corpus compositional --steps {2/10} --checkpoints 1 --questions {5/5}", state: once},
}

var otherCases = []benchmark{
	{run: "ask 'Which words go with city?' --corpus " + corpus, state: cached},
	{run: "ask 'What does charge mean in \"They will charge the battery\"?'", variant: "a sense", needs: "{pwn30}", state: cached},
	{run: "eval prompts qa --strategy zero-shot --sample {1/1}", chat: true, state: once},
	{run: "prompts templates"},
	{run: "solve {data}/puzzling/chickasaw.json --searches {1/2}"},
	{run: "eval puzzles {data}/puzzling/public_reference_data_dev --searches 1"},
	{run: "icl grammar"},
	{run: "icl world --objects {5/10}"},
	{run: "icl sample --documents {1/2000} --format jsonl", answer: "lines"},
	{run: "icl complexity"},
	{run: "model list", needs: space},
	{run: "model remove " + space, state: once},
	{run: "doctor", needs: "{pwn30}"},
	{run: "version"},
}
