"""Check `yuyi corpus similar --method bm25` against bm25s, and time both.

    python bench/bm25.py VERTICAL [--sentences N] [--queries N]

VERTICAL has a word in its first column, and <s> tags. yuyi must be on the PATH.
"""

import argparse
import itertools
import json
import os
import random
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import bm25s
import numpy as np


def read(path: Path) -> Iterator[list[str]]:
    words: list[str] = []
    with path.open(encoding="utf-8") as lines:
        for line in lines:
            if line.startswith("</s>") and words:
                yield words
                words = []
            elif "\t" in line and line[0] not in "<&":
                words.append(line.split("\t")[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vertical", type=Path)
    parser.add_argument("--sentences", type=int, default=100_000)
    parser.add_argument("--queries", type=int, default=50)
    args = parser.parse_args()
    sentences = list(itertools.islice(read(args.vertical), args.sentences))
    starts = {start: i for i, start in enumerate(itertools.accumulate(map(len, sentences), initial=0))}
    began = time.perf_counter()
    peer = bm25s.BM25(method="lucene", k1=1.2, b=0.75)
    peer.index([[word.lower() for word in words] for words in sentences], show_progress=False)
    print(f"bm25s indexed {len(sentences)} sentences in {time.perf_counter() - began:.1f} s")
    worst, times = 0.0, []
    with tempfile.TemporaryDirectory() as home:
        env, source = os.environ | {"YUYI_HOME": home}, Path(home, "text.vrt")
        with source.open("w", encoding="utf-8") as out:
            for first in range(0, len(sentences), 1000):
                part = sentences[first : first + 1000]
                out.write("<text>\n" + "".join("<s>\n" + "\n".join(words) + "\n</s>\n" for words in part) + "</text>\n")
        subprocess.run(["yuyi", "corpus", "add", "text", source, "--columns", "word"], env=env, check=True, capture_output=True)
        for words in random.Random(0).sample(sentences, args.queries):
            query = [word.lower() for word in words if word.isascii() and word.isalpha()] or ["the"]
            began = time.perf_counter()
            command = ["yuyi", "corpus", "similar", "text", " ".join(query), "--method", "bm25", "--format", "json"]
            found = json.loads(subprocess.check_output(command, env=env))["passages"]
            times.append(time.perf_counter() - began)
            scores = peer.get_scores(query)
            ours = np.array([p["score"] for p in found])
            same_passages = scores[[starts[p["start"]] for p in found]]
            same_ranks = np.sort(scores)[::-1][: len(found)]
            worst = max(worst, np.abs(ours - same_passages).max(), np.abs(ours - same_ranks).max())
    print(f"largest difference in the top ten: {worst:.5f}; median whole process: {1000 * statistics.median(times):.0f} ms")
    if worst > 2e-4:  # scores are printed to four places
        raise SystemExit("the scores differ")


if __name__ == "__main__":
    main()
