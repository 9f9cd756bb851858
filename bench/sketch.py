"""Score the sketch patterns of word order against a treebank's dependencies.

usage: sketch.py YUYI CORPUS, where CORPUS was added from English CoNLL-U
"""

import json
import subprocess
import sys
from collections import Counter

WORDS = 30  # of each class


def run(*arguments: str) -> str:
    return subprocess.run([sys.argv[1], *arguments], capture_output=True, text=True, check=True).stdout


def cells(word: str, pos: str, *flags: str) -> Counter[tuple[str, str]]:
    every = ["--no-senses", "--limit", "0", "--min-count", "1", "--format", "json"]
    sketch = json.loads(run("corpus", "sketch", sys.argv[2], word, "--pos", pos, *every, *flags))
    return Counter({(r["relation"], p["partner"]): p["count"] for r in sketch["relations"] for p in r["partners"]})


def main() -> None:
    right = found = parsed = 0
    for pos in ("noun", "verb"):
        lemmas = run("search", sys.argv[2], f'[pos="{pos.upper()}"]', "--by", "lemma", "--limit", str(WORDS), "--format", "jsonl")
        for line in lemmas.splitlines():
            word = json.loads(line)["lemma"]
            by_order, by_parse = cells(word, pos, "--by-order"), cells(word, pos)
            right += (by_order & by_parse).total()
            found += by_order.total()
            parsed += by_parse.total()
    print(f"{found} pairs by word order: precision {right / found:.2f}, recall {right / parsed:.2f}")


if __name__ == "__main__":
    main()
