"""Count the tagger's errors that `yuyi sense review` finds, against chance order.

Usage: review.py CORPUS [OPTION...], where the corpus has gold senses, as SemCor
does once it is added. The gold senses stand for the person; the review does not
read them. The options go to `yuyi sense review`.
"""

import json
import subprocess
import sys
from typing import Any


def yuyi(*args: str) -> list[dict[str, Any]]:
    command = ["yuyi", *args, "--no-labels"] if args[0] == "search" else ["yuyi", *args]
    out = subprocess.run([*command, "--limit", "0", "--format", "jsonl"], check=True, stdout=subprocess.PIPE, text=True)
    return [json.loads(line) for line in out.stdout.splitlines()]


def main(corpus: str, *options: str) -> None:
    gold = {hit["start"]: hit["sense"][0].split(";") for hit in yuyi("search", corpus, '[sense=".+"]', "--show", "sense")}
    queue = [item for item in yuyi("sense", "review", "--corpus", corpus, *options) if item["start"] in gold]
    wrong = [item["suggested"] not in gold[item["start"]] for item in queue if len(item["senses"]) > 1]
    print(f"chance order\t{sum(wrong) / len(wrong):.3f}\tof {len(wrong)} ambiguous words with a gold sense")
    for looks in (50, 200, 1000):
        if looks < len(wrong):
            print(f"first {looks}\t{sum(wrong[:looks]) / looks:.3f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
