"""Hide a sense of each word from a wordnet, and count the clusters that `yuyi sense induce` flags.

usage: induce.py YUYI WORDNET CONTEXTS.xml[.gz] GOLD.key

The files are in the formats of SemEval-2013 task 13. Words lose their commonest and their second
commonest sense in turn. A cluster is uncovered if most of its uses have the hidden sense.
"""

import collections
import gzip
import json
import os
import re
import subprocess
import sys
import tempfile
import xml.etree.ElementTree as ET
from pathlib import Path

FLAGS = ("uncovered", "doubtful")
CLASSES = {"n": "NOUN", "v": "VERB", "j": "ADJ"}


def read_key(path: str) -> dict[str, dict[str, str]]:
    """Give each instance of each word its most applicable sense."""
    key: dict[str, dict[str, str]] = collections.defaultdict(dict)
    for line in Path(path).read_text(encoding="utf-8").splitlines():
        word, instance, *senses = line.split()
        key[word][instance] = max(senses, key=lambda sense: float(sense.partition("/")[2] or 1)).partition("/")[0]
    return key


def vertical(path: str, key: dict[str, dict[str, str]]) -> tuple[str, dict[int, str]]:
    """Make a corpus in which only the marked words have lemmas, and give the sense at each position."""
    lines, gold, position = [], {}, 0
    with (gzip.open if path.endswith(".gz") else open)(path, "rb") as file:
        root = ET.parse(file).getroot()
    for lexelt in root.iter("lexelt"):
        word = lexelt.attrib["item"]
        lemma, _, tag = word.rpartition(".")
        for instance in lexelt.iter("instance"):
            context, head = next(instance.iter("context")), next(instance.iter("head"))
            left, right = ([f"{token}\tX\t-" for token in re.findall(r"\w+|[^\w\s<>&]", s or "")] for s in (context.text, head.tail))
            if sense := key.get(word, {}).get(instance.attrib["id"]):
                target = f"{head.text}\t{CLASSES.get(tag, tag)}\t{lemma}"
                lines += [f'<doc id="{instance.attrib["id"]}" item="{word}">', "<s>", *left, target, *right, "</s>", "</doc>"]
                gold[position + len(left)] = sense
                position += len(left) + 1 + len(right)
    return "\n".join(lines) + "\n", gold


def without(lmf: str, senses: set[str]) -> str:
    def keep(element: re.Match[str]) -> str:
        return "" if senses & set(re.findall(r'identifier="([^"]*)"', element[0])) else element[0]

    return re.sub(r"<Sense [^>]*/>|<Sense .*?</Sense>", keep, lmf, flags=re.DOTALL)


def main() -> None:
    yuyi, wordnet, contexts, key_path = sys.argv[1:]
    key = read_key(key_path)
    ranked = [collections.Counter(key[word].values()).most_common(2) for word in sorted(key)]
    hidden = {senses[n % len(senses)][0] for n, senses in enumerate(ranked)}
    corpus, gold = vertical(contexts, key)
    lmf = subprocess.check_output([yuyi, "wordnet", "export", wordnet, "--format", "xml"], encoding="utf-8")
    coverages: dict[bool, list[float]] = {True: [], False: []}
    flagged: collections.Counter[tuple[str, bool]] = collections.Counter()
    with tempfile.TemporaryDirectory() as folder:

        def run(*args: str) -> bytes:
            return subprocess.check_output([yuyi, *args], cwd=folder, env=os.environ | {"YUYI_HOME": folder})

        Path(folder, "less.xml").write_text(without(lmf, hidden), encoding="utf-8")
        Path(folder, "uses.vrt").write_text(corpus, encoding="utf-8")
        run("wordnet", "add", "less.xml", "--id", wordnet)
        run("corpus", "add", "uses", "uses.vrt", "--columns", "word,pos,lemma", "--wordnet", wordnet)
        for word in sorted(key):
            found = json.loads(run("sense", "induce", word.rpartition(".")[0], "--corpus", "uses", "--where", f"item={word}",
                                   "--wordnet", wordnet, "--substitutes", "0", "--format", "json"))
            for cluster in found["clusters"]:
                lost = sum(gold[use["position"]] in hidden for use in found["uses"] if use["cluster"] == cluster["cluster"])
                uncovered = 2 * lost > cluster["size"]
                coverages[uncovered].append(cluster["coverage"])
                flagged.update((flag, uncovered) for flag in FLAGS if cluster[flag])
                print(word, cluster["size"], lost, round(cluster["coverage"], 3), flush=True)
    pairs = [(low < high) + (low == high) / 2 for low in coverages[True] for high in coverages[False]]
    for flag in FLAGS:
        print(f"{flag}: {flagged[flag, True]} of {len(coverages[True])} uncovered clusters, {flagged[flag, False]} of {len(coverages[False])} covered ones")
    print(f"area under the ROC curve {sum(pairs) / len(pairs):.2f}")


if __name__ == "__main__":
    main()
