"""Score and time `yuyi segment` beside jieba, each as a whole process.

    python bench/segment.py bin/yuyi $DATA/as_testing_gold.utf8

GOLD has a sentence a line, with spaces between words. The scorer here shares no
code with `yuyi eval segment`, and the run fails if their counts differ. yuyi
also tags and writes JSON; jieba only cuts. Both run once first, to fill their
caches. yuyi uses the wordnet in $YUYI_HOME, if there is one.
"""

import argparse
import gzip
import itertools
import json
import re
import resource
import subprocess
import sys
import tempfile
import time
import unicodedata
from pathlib import Path

JIEBA = """
import sys, jieba
jieba.setLogLevel(60)
for line in open(sys.argv[1], encoding="utf-8"):
    sys.stdout.buffer.write((" ".join(jieba.cut(line.rstrip())) + "\\n").encode())
"""


def read_gold(path: Path) -> list[list[str]]:
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [words for line in data.decode("utf-8-sig").splitlines() if (words := line.split())]


def spans(words: list[str]) -> set[tuple[int, int]]:
    return set(itertools.pairwise(itertools.accumulate(map(len, words), initial=0)))


def count(gold: list[str], found: list[str]) -> dict[str, int]:
    if "".join(gold) != "".join(found):
        sys.exit("the output does not spell the input")
    return {"gold": len(gold), "predicted": len(found), "correct": len(spans(gold) & spans(found))}


def f1(counts: dict[str, int]) -> float:
    return 200 * counts["correct"] / (counts["gold"] + counts["predicted"])


def output(command: list[str]) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.decode()


def timed(command: list[str]) -> tuple[float, float]:
    """Return the wall and CPU seconds of one run."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def yuyi_words(command: list[str]) -> list[str]:
    return [token["text"] for line in output(command).split("\n") if line for token in json.loads(line)["tokens"]]


def score(yuyi: str, gold: list[list[str]], folder: Path) -> None:
    words = [word for sentence in gold for word in sentence]
    raw = folder / "raw.txt"
    raw.write_text("".join("".join(s) + "\n" for s in gold), encoding="utf-8")
    ours = count(words, yuyi_words([yuyi, "segment", str(raw), "--format", "jsonl"]))
    theirs = count(words, output([sys.executable, "-c", JIEBA, str(raw)]).split())
    print(f"F1 from plain text: yuyi {f1(ours):.2f}, jieba {f1(theirs):.2f}")


def check_scorer(yuyi: str, gold: list[list[str]], folder: Path) -> None:
    # Both must score one analysis, and only `yuyi segment` re-cuts Latin letters and ends sentences at full stops.
    names = [" ".join(unicodedata.name(c, "") for c in "".join(s).rstrip("。")) for s in gold]
    gold = [s for s, name in zip(gold, names) if not re.search("LATIN|FULL STOP", name)]
    words = [word for sentence in gold for word in sentence]
    gold_path, records = folder / "gold.txt", folder / "records.jsonl"
    gold_path.write_text("".join(" ".join(s) + "\n" for s in gold), encoding="utf-8")
    records.write_text("".join(json.dumps({"text": "".join(s)}) + "\n" for s in gold), encoding="utf-8")
    here = count(words, yuyi_words([yuyi, "segment", str(records), "--lang", "zh", "--format", "jsonl"]))
    there = json.loads(output([yuyi, "eval", "segment", str(gold_path), "--format", "json"]))
    print(f"F1 without Latin or inner full stops: {f1(here):.2f}; yuyi eval segment: {100 * there['f1']:.2f}, wordnet {there['wordnet']}")
    if any(there[name] != n for name, n in here.items()):
        sys.exit(f"the scorers disagree: {here} and {there}")


def race(yuyi: str, name: str, content: str, runs: int, folder: Path) -> None:
    path = folder / "timed.txt"
    path.write_text(content, encoding="utf-8")
    commands = [[yuyi, "segment", str(path), "--format", "jsonl"], [sys.executable, "-c", JIEBA, str(path)]]
    ours, theirs = map(min, zip(*([timed(c) for c in commands] for _ in range(runs))))
    print(
        f"{name}, {len(content):,} characters: yuyi {ours[0]:.3f} s, jieba {theirs[0]:.3f} s;"
        f" {theirs[0] / ours[0]:.1f} times as fast, {theirs[1] / ours[1]:.1f} by CPU time"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("yuyi", help="the binary")
    parser.add_argument("gold", type=Path)
    parser.add_argument("--copies", type=int, default=10, help="of the text, in the large input")
    parser.add_argument("--runs", type=int, default=3, help="the fastest counts")
    args = parser.parse_args()
    gold = read_gold(args.gold)
    lines = ["".join(sentence) + "\n" for sentence in gold]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        score(args.yuyi, gold, folder)
        check_scorer(args.yuyi, gold, folder)
        race(args.yuyi, "one sentence", lines[0], args.runs, folder)
        race(args.yuyi, "the whole text", "".join(lines), args.runs, folder)
        race(args.yuyi, f"{args.copies} copies", "".join(lines) * args.copies, args.runs, folder)


if __name__ == "__main__":
    main()
