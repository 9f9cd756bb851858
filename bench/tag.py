"""Time `yuyi tag` beside GlossBERT's method, and on one sentence.

Usage: tag.py FILE...
A FILE is English text, or a .data.xml(.gz) set of Raganato's, whose gold words
become targets. pwn30 must be installed.
"""

import gzip
import itertools
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from xml.etree import ElementTree

import torch
from transformers import AutoModel, AutoTokenizer

YUYI = str(Path(__file__).resolve().parent.parent / "bin" / "yuyi")
PEER_MODEL = "google-bert/bert-base-uncased"
# The peer would take a quarter of an hour, so it runs an even sample of its
# pairs, and its time is scaled by their tokens.
PEER_SAMPLE = 1500


def with_targets(path: Path, out: Path) -> Path:
    data = path.read_bytes()
    root = ElementTree.fromstring(gzip.decompress(data) if path.suffix == ".gz" else data)
    with out.open("w", encoding="utf-8") as records:
        for sentence in root.iter("sentence"):
            text, targets = "", []
            for word in sentence:
                start, text = len(text), f"{text}{word.text} "
                if word.tag == "instance":
                    targets.append({"start": start, "end": len(text) - 1, "lemma": word.get("lemma"), "pos": word.get("pos")})
            print(json.dumps({"text": text, "targets": targets}), file=records)
    return out


def run(home: Path, *args: str) -> tuple[float, float]:
    """Seconds and peak megabytes of a whole process. Every run in one home must give the same bytes."""
    command = ["/usr/bin/time", "-f", "%M", YUYI, "tag", *args, "--format", "jsonl"]
    began = time.perf_counter()
    done = subprocess.run(
        command, env={**os.environ, "YUYI_HOME": str(home)},
        capture_output=True, check=True,
    )
    seconds, first = time.perf_counter() - began, home / "first.jsonl"
    if not first.exists():
        first.write_bytes(done.stdout)
    if first.read_bytes() != done.stdout:
        sys.exit("two runs gave different results")
    return seconds, int(done.stderr.split()[-1]) * 1024 / 1e6


def gloss_pairs(path: Path) -> list[tuple[str, str]]:
    """A sentence and a gloss for each candidate sense of each ambiguous word."""
    output = subprocess.check_output([YUYI, "tag", str(path), "--top", "999", "--format", "jsonl"], text=True)
    return [
        (record["text"], f"{token['text']} : {sense['definition']}")
        for record in map(json.loads, output.rstrip("\n").split("\n"))
        for token in record["tokens"]
        if len(token.get("top", [])) > 1
        for sense in token["top"]
    ]


def time_peer(pairs: list[tuple[str, str]]) -> float:
    """Seconds in the model alone, in batches sorted by length: loading is not counted."""
    model, tokenizer = AutoModel.from_pretrained(PEER_MODEL), AutoTokenizer.from_pretrained(PEER_MODEL)
    rows = sorted(tokenizer([a for a, _ in pairs], [b for _, b in pairs], truncation=True)["input_ids"], key=len)
    batches = [rows[i : i + 16] for i in range(0, len(rows), 16)]
    sample = batches[:: max(len(rows) // PEER_SAMPLE, 1)]
    padded = [tokenizer.pad({"input_ids": batch}, return_tensors="pt") for batch in sample]
    with torch.inference_mode():
        model(**padded[0])
        began = time.perf_counter()
        for batch in padded:
            model(**batch)
    seconds = time.perf_counter() - began
    return seconds * sum(map(len, rows)) / sum(len(row) for batch in sample for row in batch)


def fresh_home(folder: Path) -> Path:
    """A store with the user's wordnets and an empty cache."""
    home = Path(tempfile.mkdtemp(dir=folder))
    own = os.environ.get("YUYI_HOME", Path.home() / ".local/share/yuyi")
    (home / "wordnets").symlink_to(Path(own).resolve() / "wordnets")
    return home


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for path in map(Path, sys.argv[1:]):
            source = with_targets(path, folder / "in.jsonl") if ".data.xml" in path.name else path
            pairs = gloss_pairs(source)
            peer = time_peer(pairs)
            print(f"{path.name}: GlossBERT's method {peer:.0f} s for {len(pairs)} pairs")
            for quality, precision in itertools.product(("balanced", "best"), ("auto", "fp32")):
                home, args = fresh_home(folder), (str(source), "--quality", quality, "--precision", precision)
                cold, cold_memory = run(home, *args)
                warm, memory = sorted(run(home, *args) for _ in range(3))[1]
                print(
                    f"  {quality}, {precision}: empty cache {cold:.1f} s ({peer / cold:.0f}x), {cold_memory:.0f} MB;"
                    f" warm {warm:.2f} s ({peer / warm:.0f}x), {memory:.0f} MB"
                )
        for precision in ("auto", "fp32"):
            home = fresh_home(folder)
            runs = [run(home, "--text", "She sat on the bank of the river.", "--precision", precision) for _ in range(10)][1:]
            print(f"one sentence, warm, {precision}: {statistics.median(s for s, _ in runs):.2f} s, {max(m for _, m in runs):.0f} MB")


if __name__ == "__main__":
    main()
