"""Compare `yuyi corpus collocates` with NLTK's bigram counts and association measures.

usage: collocates.py YUYI CORPUS FILE.vrt WORD...

CORPUS was added from FILE.vrt, whose first column is the word and whose documents are <doc> or <text>.
"""

import html
import json
import math
import subprocess
import sys

from nltk.collocations import BigramAssocMeasures, BigramCollocationFinder

TOLERANCE = 1e-6  # relative; NLTK sums the four cells of log-likelihood with less care for rounding


def documents(path: str) -> list[list[str]]:
    docs: list[list[str]] = [[]]
    with open(path, encoding="utf-8") as lines:
        for line in lines:
            if line.startswith(("<doc", "<text")):
                docs.append([])
            elif line.strip() and not (line.startswith("<") and line.rstrip().endswith(">")):
                docs[-1].append(html.unescape(line.rstrip("\n").split("\t")[0]))
    return docs


def main() -> None:
    yuyi, corpus, path, *words = sys.argv[1:]
    finder = BigramCollocationFinder.from_documents(documents(path))
    measures = {
        "logdice": lambda *counts: 14 + math.log2(BigramAssocMeasures.dice(*counts)),
        "mi": BigramAssocMeasures.pmi,
        "mi3": lambda o, marginals, n: math.log2(BigramAssocMeasures.mi_like(o, marginals, n) * n),
        "t": BigramAssocMeasures.student_t,
        "ll": BigramAssocMeasures.likelihood_ratio,
    }
    pairs, worst = 0, 0.0
    for word in words:
        flags = ["--left", "0", "--right", "1", "--min-count", "1", "--limit", "0", "--format", "json"]
        output = subprocess.check_output([yuyi, "corpus", "collocates", corpus, f'"{word}"%l', *flags])
        rows = json.loads(output)["collocates"]
        counts = {second: n for (first, second), n in finder.ngram_fd.items() if first == word}
        if {row["collocate"]: row["o"] for row in rows} != counts:
            sys.exit(f"the counts of {word} differ")
        for row in rows:
            for name, measure in measures.items():
                theirs = finder.score_ngram(measure, word, row["collocate"])
                worst = max(worst, abs(row[name] - theirs) / max(1, abs(theirs)))
        pairs += len(rows)
    print(f"{pairs} pairs; the largest relative difference in a score is {worst:.1e}")
    sys.exit(pairs == 0 or worst > TOLERANCE)


if __name__ == "__main__":
    main()
