"""Compare `yuyi wordnet similarity` with NLTK: every value, then Wu-Palmer's speed.

Usage: similarity.py WORDNET IC
WORDNET is the folder of Princeton's or NLTK's WordNet 3.0, and IC is one of
Pedersen's files. Fails on any difference of a kind that is not named here.
"""

import csv
import math
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from collections import Counter
from pathlib import Path
from typing import Any

import nltk
from nltk.corpus.reader.wordnet import WordNetCorpusReader, WordNetError, WordNetICCorpusReader

YUYI = os.environ.get("YUYI", str(Path(__file__).resolve().parent.parent / "bin" / "yuyi"))
MEASURES = ["path", "wup", "lch", "res", "jcn", "lin"]
INFINITE = 1e299  # NLTK writes infinity as 1e300
UNEXPLAINED = "UNEXPLAINED"

Pair = tuple[Any, Any]


class Reader(WordNetCorpusReader):
    def map_wn(self, version: str = "wordnet") -> None:
        """Only other languages need this map, and it wants a second copy of WordNet."""


def open_wordnet(folder: Path) -> Any:
    warnings.simplefilter("ignore")
    nltk.data.path.append(str(folder))
    return Reader(str(folder), None)


def random_pairs(pools: list[list[Any]], n: int, rng: random.Random) -> list[Pair]:
    return [(rng.choice(pools[i % 2]), rng.choice(pools[i % 2])) for i in range(n)]


def hard_pairs(pools: list[list[Any]], n: int, rng: random.Random) -> list[Pair]:
    """What random pairs seldom are: one synset twice, a hypernym, a cousin, a noun and a verb."""
    pairs = []
    for i in range(n // 4):
        synset = rng.choice(pools[i % 2])
        line = rng.choice(sorted(synset.hypernym_paths()))
        cousin = rng.choice(line[-3:])
        for _ in range(2):
            cousin = rng.choice(sorted(cousin.hyponyms()) or [cousin])
        pairs += [(synset, synset), (synset, rng.choice(line)), (synset, cousin), (synset, rng.choice(pools[1 - i % 2]))]
    return pairs


def write_pairs(path: Path, pairs: list[Pair]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as out:
        csv.writer(out).writerows([("a", "b"), *((a.name(), b.name()) for a, b in pairs)])
    return path


def read_values(path: Path) -> list[float | None]:
    with path.open(encoding="utf-8", newline="") as rows:
        return [float(row["value"]) if row["value"] else None for row in csv.DictReader(rows)]


def command(pairs: Path, out: Path, measure: str, *more: str) -> list[str]:
    return [YUYI, "wordnet", "similarity", "--pairs", str(pairs), "--measure", measure, "--wordnet", "peer", "--output", str(out), *more]


def nltk_value(a: Any, b: Any, measure: str, ic: Any) -> float | None:
    try:
        value: float | None = getattr(a, measure + "_similarity")(b, *([ic] if measure in MEASURES[3:] else []))
    except (WordNetError, ZeroDivisionError):
        return None
    return value


def same(x: float | None, y: float | None) -> bool:
    # The same formulae, with divisions in another order; and NLTK's 1e-300 for 0.
    return x is y if x is None or y is None else math.isclose(x, y, rel_tol=1e-9, abs_tol=1e-12)


def classify(a: Any, b: Any, measure: str, ours: float | None, ic: Any) -> str:
    theirs = nltk_value(a, b, measure, ic)
    if same(ours, theirs):
        return "equal" if ours is not None else "no value in either"
    if ours is None and theirs is not None and theirs > INFINITE:
        if measure == "jcn" and a != b and a.res_similarity(b, ic) > INFINITE:
            return "common hypernym never seen: null, not a number"
        return "infinite: null, not 1e300"
    if measure == "lin" and ours is None and theirs == 1 and a.res_similarity(b, ic) > INFINITE:
        return "common hypernym never seen: null, not a number"
    if measure == "wup" and a == b and ours == 1:
        return "a synset with itself: 1, not less"
    if measure == "wup" and same(ours, nltk_value(b, a, measure, ic)):
        return "NLTK's value for the other order"
    return UNEXPLAINED


def compare(title: str, pairs: list[Pair], ic_file: Path, work: Path) -> bool:
    nltk.data.path.append(str(ic_file.parent))
    ic = WordNetICCorpusReader(str(ic_file.parent), [ic_file.name]).ic(ic_file.name)
    both = write_pairs(work / "both.csv", pairs + [(b, a) for a, b in pairs])
    print(f"{len(pairs):,} {title}")
    sound = True
    for measure in MEASURES:
        more = ["--ic", str(ic_file)] if measure in MEASURES[3:] else []
        subprocess.run(command(both, work / "out.csv", measure, *more), check=True, capture_output=True)
        values = read_values(work / "out.csv")
        ours, reverse = values[: len(pairs)], values[len(pairs) :]
        kinds = Counter(classify(a, b, measure, value, ic) for (a, b), value in zip(pairs, ours, strict=True))
        sound = sound and ours == reverse and UNEXPLAINED not in kinds
        print(f"  {measure:5}{'' if ours == reverse else 'ASYMMETRIC; '}" + "; ".join(f"{n:,} {kind}" for kind, n in kinds.most_common()))
    return sound


def peer(folder: Path, pairs: Path, out: Path) -> None:
    """What yuyi's command does, in NLTK. Prints the seconds that came after start-up."""
    wordnet = open_wordnet(folder)
    began = time.perf_counter()
    with pairs.open(encoding="utf-8", newline="") as rows, out.open("w", encoding="utf-8", newline="") as scored:
        reader, writer = csv.reader(rows), csv.writer(scored)
        writer.writerow([*next(reader), "value"])
        writer.writerows((a, b, wordnet.synset(a).wup_similarity(wordnet.synset(b))) for a, b in reader)
    print(time.perf_counter() - began)


def timed(args: list[str]) -> tuple[float, str]:
    began = time.perf_counter()
    output = subprocess.run(args, check=True, capture_output=True, text=True).stdout
    return time.perf_counter() - began, output


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def race(folder: Path, pairs: list[Pair], work: Path) -> None:
    path, n = write_pairs(work / "race.csv", pairs), len(pairs)
    runs, before = 7, cpu_seconds()
    ours = statistics.median(timed(command(path, work / "out.csv", "wup"))[0] for _ in range(runs))
    between = cpu_seconds()
    theirs, working = timed([sys.executable, __file__, "--peer", str(folder), str(path), str(work / "peer.csv")])
    print(
        f"wup, {n:,} pairs, whole process: yuyi {ours:.3f} s ({n / ours:,.0f} a second), NLTK {theirs:.1f} s ({n / theirs:,.0f}): "
        f"{theirs / ours:.0f} times; {float(working) / ours:.0f} times without NLTK's start-up; "
        f"{(cpu_seconds() - between) * runs / (between - before):.0f} times by CPU time"
    )


def main(folder: Path, ic_file: Path) -> None:
    wordnet, rng = open_wordnet(folder), random.Random(1)
    pools = [list(wordnet.all_synsets(pos)) for pos in "nv"]
    with tempfile.TemporaryDirectory() as home:
        os.environ["YUYI_HOME"] = home
        subprocess.run([YUYI, "wordnet", "add", str(folder), "--id", "peer"], check=True, capture_output=True)
        first, second = (timed([YUYI, "wordnet", "similarity", "dog", "cat", "--wordnet", "peer"])[0] for _ in range(2))
        print(f"NLTK {nltk.__version__}; one pair: {first:.2f} s the first time, which compiles the graph, and then {second:.3f} s")
        sound = compare("random pairs, half of nouns and half of verbs", random_pairs(pools, 10_000, rng), ic_file, Path(home))
        sound = compare("hard pairs", hard_pairs(pools, 4_000, rng), ic_file, Path(home)) and sound
        for n in (10_000, 100_000):
            race(folder, random_pairs(pools, n, rng), Path(home))
    sys.exit(0 if sound else "some differences are unexplained")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--peer"]:
        peer(*(Path(arg) for arg in sys.argv[2:]))
    elif len(sys.argv) == 3:
        main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())
    else:
        sys.exit(__doc__)
