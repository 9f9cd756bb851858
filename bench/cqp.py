"""Compare corpus searches with CQP's: the same hits, and the time of the whole process.

    python bench/cqp.py answers FOLDER    toy.vrt and answers.tsv, which holds CQP's answers
    python bench/cqp.py hits FILE.vrt     random queries, hit by hit
    python bench/cqp.py speed FILE.vrt    indexing, queries and bigrams

A vertical file has the columns word and pos (UPOS), in <text> and <s>. CWB's programs must be on the PATH.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from json import loads
from pathlib import Path

# The first seven are the usual ones; the rest were written before any was timed.
QUERIES = [
    '"bank"',
    '"the" [] "of"',
    '[word=".*ing"] "the"',
    '"the" []{0,3} "volcano" within s',
    '[word="[A-Z].*"]{3,} within s',
    'a:[] "by" b:[] :: a.word = b.word',
    '[] [] "volcano"',
    '"the"',
    '"river"%c',
    '"New" "York"',
    '"cafe"%cd',
    '[word="un.*able"]',
    '[word=".*[aeiou]{3}.*"]',
    '[pos="ADJ"] [pos="NOUN"]',
    '[pos="DET"]? [pos="ADJ"]* [pos="NOUN"]+ within s',
    '[pos="VERB"] [pos="ADP"] [pos="DET"] [pos="NOUN"] within s',
    '[pos="ADJ"]+ "volcano"',
    '("cat" | "dog" | "horse") [pos="VERB"]',
    '"either" []* "or" within s',
    '"not" "only" []{1,10} "but" "also"',
    '<s> [pos="ADV"] ","',
    '[pos="NOUN"] [] </s>',
    '[word="to"] [pos!="VERB" & word!="the"]',
    'a:[pos="NOUN"] []{1,5} b:[pos="NOUN"] :: a.word = b.word within s',
    'MU(meet "war" "peace" -5 5)',
    '[pos="PROPN"]+ :: match.text_id="1.*"',
    '"volcano" expand to s',
]
# A syntax error in CQP, with a query that means the same there.
OTHER_DIALECTS = {
    '"dog" within <s/>': '"dog"',
    '<s/> containing "dog"': '"dog" expand to s',
    '1:[] "by" 2:[] & 1.word=2.word': 'a:[] "by" b:[] :: a.word = b.word',
}


def run(*command: str | Path, stdin: str = "") -> str:
    return subprocess.run(command, input=stdin, capture_output=True, text=True, check=True).stdout


def seconds(*command: str | Path, stdin: str = "") -> float:
    start = time.perf_counter()
    subprocess.run(command, input=stdin.encode(), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def size(folder: Path) -> int:
    return sum(f.stat().st_size for f in folder.rglob("*") if f.is_file())


class Engines:
    """Both engines, over one vertical file."""

    def __init__(self, yuyi: str, work: Path) -> None:
        self.yuyi, self.data, self.registry = yuyi, work / "cwb", work / "registry"
        self.data.mkdir()
        self.registry.mkdir()
        self.home = work / "home"
        os.environ["YUYI_HOME"] = str(self.home)

    def index_ours(self, file: Path) -> float:
        return seconds(self.yuyi, "corpus", "add", "c", file, "--columns", "word,pos", "--force")

    def index_theirs(self, file: Path) -> float:
        for old in self.data.iterdir():
            old.unlink()
        encode = ["-c", "utf8", "-x", "-s", "-d", str(self.data), "-R", str(self.registry / "c"), "-P", "pos", "-S", "s", "-S", "text:0+id"]
        return seconds("cwb-encode", "-f", file, *encode) + seconds("cwb-makeall", "-M", "2000", "-r", self.registry, "C")

    def our_hits(self, query: str, strategy: str) -> list[tuple[int, int]]:
        lines = run(self.yuyi, "search", "c", query, "--strategy", strategy, "--limit", "0", "--format", "jsonl")
        return [(hit["start"], hit["end"] - 1) for hit in map(loads, lines.split("\n")[:-1])]

    def cqp(self) -> list[str | Path]:
        return ["cqp", "-c", "-r", self.registry]

    def their_hits(self, query: str, strategy: str) -> list[tuple[int, int]]:
        lines = run(*self.cqp(), stdin=f"C; set ms {strategy}; A = {query}; dump A;\n").splitlines()[1:]
        return [(int(line.split()[0]), int(line.split()[1])) for line in lines]


def answers(engines: Engines, folder: Path) -> bool:
    engines.index_ours(folder / "toy.vrt")
    rows = [line.split("\t") for line in (folder / "answers.tsv").read_text().splitlines()[1:]]
    standard = {query: answer for strategy, query, answer in rows if strategy == "standard"}
    standard['"dog"'] = standard['"t|dog"']
    right = 0
    for strategy, query, answer in rows:
        wanted = standard[OTHER_DIALECTS[query]] if answer == "ERROR syntax" else answer
        try:
            got = " ".join(f"{start}-{end}" for start, end in engines.our_hits(query, strategy))
        except subprocess.CalledProcessError as error:
            got = "ERROR query matches the empty string" if "no tokens" in error.stderr else error.stderr
        right += got == wanted
        if got != wanted:
            print(f"{strategy} {query}: {got}, not {wanted}")
    print(f"{right} of {len(rows)} answers")
    return right == len(rows)


def random_query(rng: random.Random) -> str:
    def token() -> str:
        tag = rng.choice(["NOUN", "VERB", "ADJ", "DET", "ADP", "PROPN|PRON"])
        word = rng.choice(["the", "of", "is", "a|an", ".*ed", "[A-Z].*", "s.*", r"\d+", r"\w{2}", ","])
        return rng.choice(["[]", f'"{word}"', f'"{word}"%c', f'[pos="{tag}"]', f'[pos="{tag}"]', f'[pos!="{tag}" & word="{word}"]'])

    def sequence() -> str:
        parts = [token() + rng.choice(["", "", "", "?", "*", "+", "{1,3}"]) for _ in range(rng.randrange(3))]
        parts.insert(rng.randrange(len(parts) + 1), token())
        return " ".join(parts)

    shapes = ["{0}", "{0}", "{0} | {1}", "({0} | {1}) {2}", "<s> {0}", "{0} </s>", "a:{2} {0} b:[] :: a.pos = b.pos"]
    return rng.choice(shapes).format(sequence(), sequence(), token()) + " within s"


def hits(engines: Engines, file: Path, queries: int) -> bool:
    engines.index_ours(file)
    engines.index_theirs(file)
    rng, same, found = random.Random(1), 0, 0
    for _ in range(queries):
        query, strategy = random_query(rng), rng.choice(["standard", "shortest", "longest"])
        ours, theirs = engines.our_hits(query, strategy), engines.their_hits(query, strategy)
        same, found = same + (ours == theirs), found + len(theirs)
        if ours != theirs:
            print(f"{strategy} {query}: only ours {sorted(set(ours) - set(theirs))[:3]}, only CQP's {sorted(set(theirs) - set(ours))[:3]}")
    print(f"{same} of {queries} queries have the same hits, {found:,} in all")
    return same == queries


def speed(engines: Engines, file: Path, queries: list[str]) -> bool:
    ours, theirs = (min(index(file) for _ in range(2)) for index in (engines.index_ours, engines.index_theirs))
    print(f"indexing: {ours:.2f} s and {theirs:.2f} s, {theirs / ours:.1f} times; {size(engines.home) / 1e6:.0f} MB and {size(engines.data) / 1e6:.0f} MB")
    ratios, agree = [], True
    for query in queries:
        command, script = [engines.yuyi, "search", "c", query, "--count"], f"C; A = {query}; size A;\n"
        count, their_count = int(run(*command)), int(run(*engines.cqp(), stdin=script).split()[-1])
        ours, theirs = min(seconds(*command) for _ in range(5)), min(seconds(*engines.cqp(), stdin=script) for _ in range(3))
        ratios.append(theirs / ours)
        agree = agree and count == their_count
        print(f"{query:68} {count:9,} {ours * 1e3:7.1f} ms {theirs * 1e3:7.1f} ms {ratios[-1]:6.1f}", f"CQP has {their_count:,}" * (count != their_count))
    print(f"geometric mean: {statistics.geometric_mean(ratios[:7]):.1f} times on the first seven, {statistics.geometric_mean(ratios):.1f} on all")
    ours = min(seconds(engines.yuyi, "corpus", "freq", "c", "--ngram", "2", "--within", "corpus", "--limit", "0", "--format", "tsv") for _ in range(3))
    theirs = min(seconds("cwb-scan-corpus", "-q", "-r", engines.registry, "C", "word+0", "word+1") for _ in range(2))
    print(f"all bigrams: {ours:.2f} s and {theirs:.2f} s, {theirs / ours:.1f} times")
    return agree


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("check", choices=["answers", "hits", "speed"])
    parser.add_argument("path", type=Path)
    parser.add_argument("--yuyi", default="bin/yuyi")
    parser.add_argument("--random", type=int, default=300, help="how many queries hits tries")
    parser.add_argument("--queries", type=Path, help="a file of queries for speed, one a line")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        engines = Engines(args.yuyi, Path(work))
        if args.check == "answers":
            good = answers(engines, args.path)
        elif args.check == "hits":
            good = hits(engines, args.path, args.random)
        else:
            good = speed(engines, args.path, args.queries.read_text().splitlines() if args.queries else QUERIES)
    sys.exit(not good)


if __name__ == "__main__":
    main()
