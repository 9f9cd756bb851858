"""Checks the chrF of `yuyi eval puzzles` against sacreBLEU, and its exact matches against a second count.

usage: puzzles.py YUYI PUZZLING [flags of eval puzzles]
"""

import json
import re
import subprocess
import sys
import tempfile
import unicodedata
from pathlib import Path

from sacrebleu.metrics.chrf import CHRF


def readings(sentence: str) -> list[str]:
    """Spells out (a/b) and [a], and removes what is not scored."""
    sentence = re.sub(r"\[([^\[\]]+)\]", r"(\1/ )", sentence)
    if choice := re.search(r"\(([^()]+/[^()]+)\)", sentence):
        before, after = sentence[: choice.start()], sentence[choice.end() :]
        return [r for option in choice[1].split("/") for r in readings(before + option.strip() + after)]
    sentence = re.sub(r"\.(SG|PL2-|PL2|PL3|PL)|[.,!?]", "", sentence).lower()
    return [" ".join(re.sub("[’‘]", "'", unicodedata.normalize("NFC", sentence)).split())]


def main() -> None:
    yuyi, *arguments = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "items.json")
        command = [yuyi, "eval", "puzzles", *arguments, "--items", str(path), "--format", "json"]
        scores = json.loads(subprocess.check_output(command))["scores"]
        items = json.loads(path.read_text())
    largest, miscounted = 0.0, 0
    for score in scores:
        own = [i for i in items if i["method"] == score["method"] and score["group"] in ("all", i["direction"], i["puzzle"])]
        answers = [readings(i["answer"])[0] for i in own]
        references = [readings(i["right"]) for i in own]
        streams = [[r[min(n, len(r) - 1)] for r in references] for n in range(max(map(len, references)))]
        chrf = CHRF().corpus_score(answers, streams).score
        right = sum(a in r for a, r in zip(answers, references, strict=True))
        largest, miscounted = max(largest, abs(chrf - score["chrf"])), miscounted + (right != score["right"])
        print(f"{score['group']:14}{score['method']:18}{right:3} of {len(own):<4}chrF {score['chrf']:6.2f}, sacreBLEU {chrf:6.2f}")
    print(f"largest difference in chrF: {largest:.1e}; groups whose exact matches differ: {miscounted}")
    sys.exit(largest > 1e-9 or miscounted > 0)


if __name__ == "__main__":
    main()
