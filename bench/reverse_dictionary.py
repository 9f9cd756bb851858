"""Rank the right answers of `yuyi wordnet find --like` for the descriptions in reverse_dictionary.tsv.

Usage: reverse_dictionary.py YUYI [FLAG...]
pwn30 and cwn must be installed. The flags, such as --shortlist 2000, go to yuyi.
"""

import json
import math
import statistics
import subprocess
import sys
from pathlib import Path


def rank(yuyi: str, flags: list[str], description: str, answers: set[str]) -> float:
    """The place of the first meaning with a right word: infinite if the shortlist has none."""
    command = [yuyi, "wordnet", "find", "--like", description, "--limit", "0", "--format", "json", *flags]
    senses = json.loads(subprocess.check_output(command))["senses"]
    for place, sense in enumerate(senses, 1):
        if answers & {word.lower() for word in [sense["lemma"], *sense["synonyms"]]}:
            return place
    return math.inf


def main() -> None:
    yuyi, *flags = sys.argv[1:]
    ranks: dict[str, list[float]] = {"English": [], "Chinese": []}
    for line in Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines()[1:]:
        description, answers = line.split("\t")
        place = rank(yuyi, flags, description, set(answers.split("|")))
        ranks["English" if description.isascii() else "Chinese"].append(place)
        print(f"{place:4} {description}", flush=True)
    for language, places in ranks.items():
        first, ten, missed = places.count(1), sum(place <= 10 for place in places), places.count(math.inf)
        print(f"{language}, {len(places)}: first {first}, in the top ten {ten}, not shortlisted {missed}, median rank {statistics.median(places)}")


if __name__ == "__main__":
    main()
