"""Score `yuyi tag` beside GlossBERT on other domains and on rare senses.

Usage: hard.py BENCHMARK ALL.data.xml.gz [OPTION...]

BENCHMARK is a copy of SapienzaNLP/wsd-hard-benchmark (Maru et al., 2022), which
has the sets and GlossBERT's answers. The options go to `yuyi tag`.
"""

import gzip
import json
import math
import re
import statistics
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

Keys = dict[str, set[str]]
SPELLINGS = {"``": '"', "''": '"', "-LRB-": "(", "-RRB-": ")"}
LEANS_LEFT = re.compile(r"[,.;:?!)%]|''|-RRB-|n't|'(s|d|ll|m|re|ve)?")


def read_keys(path: Path) -> Keys:
    return {item: set(senses) for item, *senses in map(str.split, path.read_text().strip().splitlines())}


def record(doc: str, sentence: ElementTree.Element) -> dict[str, Any]:
    text, targets, previous = "", [], "("
    for token in sentence:
        word = token.text or ""
        if previous not in ("(", "-LRB-", "``") and not LEANS_LEFT.fullmatch(word):
            text += " "
        start, previous = len(text), word
        text += SPELLINGS.get(word, word.replace("_", " "))
        if token.tag == "instance":
            targets.append({"start": start, "end": len(text), "lemma": token.get("lemma"), "pos": token.get("pos"), "id": token.get("id")})
    return {"doc": doc, "text": text, "targets": targets}


def tag(xml: bytes, options: tuple[str, ...]) -> Keys:
    records = [record(doc.attrib["id"], sentence) for doc in ElementTree.fromstring(xml) for sentence in doc]
    lines = "".join(json.dumps(r) + "\n" for r in records)
    out = subprocess.run(["yuyi", "tag", "-", "--format", "jsonl", *options], input=lines, check=True, stdout=subprocess.PIPE, text=True)
    tagged = map(json.loads, out.stdout.splitlines())
    return {target["id"]: {token.get("sense") or ""} for r in tagged for target, token in zip(r["targets"], r["tokens"], strict=True)}


def macro_f1(gold: Keys, answers: Keys) -> float:
    """The mean of the gold senses' F1. A right answer counts for each of its item's senses."""
    found, missed, false = Counter[str](), Counter[str](), Counter[str]()
    for item, senses in gold.items():
        if senses & answers.get(item, set()):
            found.update(senses)
        else:
            missed.update(senses)
            false.update(answers.get(item, set()))
    return statistics.mean(2 * found[s] / (2 * found[s] + missed[s] + false[s]) for s in found | missed)


def report(name: str, gold: Keys, ours: Keys, theirs: Keys) -> None:
    a, b = ([bool(senses & answers.get(item, set())) for item, senses in gold.items()] for answers in (ours, theirs))
    margin = 1.96 * statistics.stdev(x - y for x, y in zip(a, b, strict=True)) / math.sqrt(len(gold))
    scores = statistics.mean(a), statistics.mean(b), margin, macro_f1(gold, ours), macro_f1(gold, theirs)
    print(name, len(gold), *(f"{100 * x:.1f}" for x in scores), sep="\t", flush=True)


def main(benchmark: str, raganato: str, *options: str) -> None:
    sets, golds, predictions = (Path(benchmark, part) for part in ("wsd_hard_benchmark", "evaluation/gold", "evaluation/predictions"))
    print("set\titems\tF1\tGlossBERT\t95% margin of the difference\tmacro F1\tGlossBERT")
    ours: Keys = {}
    theirs: Keys = {}
    for name in ("42D", "S10amended", "ALLamended"):
        ours |= tag((sets / name / f"{name}.data.xml").read_bytes(), options)
        theirs |= read_keys(predictions / name / f"glossbert-predictions.{name}.key.txt")
    for name in ("42D", "S10amended", "ALLamended", "softEN", "hardEN"):
        report(name, read_keys(golds / f"{name}.gold.key.txt"), ours, theirs)
    ours = tag(gzip.decompress(Path(raganato).read_bytes()), options)
    theirs = read_keys(predictions / "ALL/glossbert-predictions.key.txt")
    for name in ("ALL", "ALL-no-wn1st", "ALL-no-semcor"):
        report(name, read_keys(golds / f"{name}.gold.key.txt"), ours, theirs)


if __name__ == "__main__":
    main(*sys.argv[1:])
