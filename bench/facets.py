"""Scores `yuyi tag --facets` on facets.tsv: facets.py YUYI dev|test.

Each word gets one sense, so only the facets are judged. For dev it also lists other thresholds.
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path


def main() -> None:
    yuyi, part = sys.argv[1:]
    lines = Path(__file__).with_suffix(".tsv").read_text(encoding="utf-8").splitlines()
    rows = list(csv.DictReader(lines[1:], delimiter="\t"))
    facets = [r for r in rows if r["part"] == "facet"]
    items = [r for r in rows if r["part"] == part]
    with tempfile.TemporaryDirectory() as home:

        def run(*args: str, stdin: str = "") -> str:
            env = os.environ | {"YUYI_HOME": home}
            return subprocess.run([yuyi, *args], input=stdin, env=env, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout

        words = Path(home, "words.tsv")
        words.write_text("word\tdefinition\tid\n" + "".join("{word}\t{word}\t{word}\n".format(**r) for r in facets), encoding="utf-8")
        table = "sense\tfacet\tdefinition\texamples\n" + "".join("{word}\t{facets}\t{text}\t{examples}\n".format(**r) for r in facets)
        run("wordnet", "add", str(words), "--id", "words", "--facets", "-", stdin=table)
        records = ""
        for r in items:
            start = r["text"].index(r["word"])
            records += json.dumps({"text": r["text"], "targets": [{"start": start, "end": start + len(r["word"])}]}) + "\n"
        tagged = run("tag", "--wordnet", "words", "--facets", "--input", "jsonl", "--format", "jsonl", stdin=records)
    found = [json.loads(line)["tokens"][0]["facets"] for line in tagged.splitlines()]
    tally: dict[int, list[bool]] = {}
    for r, scored in zip(items, found, strict=True):
        right = ",".join(f["id"] for f in scored if f["holds"]) == r["facets"]
        tally.setdefault(len(r["facets"].replace(",", " ").split()), []).append(right)
        if not right:
            print("wrong:", r["text"], r["facets"], [(f["id"], f["score"], f["cue"]) for f in scored])
    for n, results in sorted(tally.items()):
        print(f"sentences with {n} facets: {sum(results)} of {len(results)} exactly right")
    for threshold in [i / 200 for i in range(17)] if part == "dev" else []:
        held = [",".join(f["id"] for f in scored if f["score"] >= threshold) for scored in found]
        print(f"{threshold}: {sum(h == r['facets'] for h, r in zip(held, items, strict=True))}", end="  ")
    print()


if __name__ == "__main__":
    main()
