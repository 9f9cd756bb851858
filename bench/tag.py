"""Time `yuyi tag` beside GlossBERT's method, and on one sentence.

FILE is English text, or a .data.xml(.gz) set of Raganato's, whose gold words
become targets. pwn30 must be installed. On ALL, one quality takes under three
minutes on two cores; --quality fast can take some megabytes of text in that time.
"""

import argparse
import gzip
import json
import os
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
PEER_SAMPLE = 600
# Of a longer text it takes the pairs of an even sample of lines.
PEER_BYTES = 1_000_000
QUALITIES = ["fast", "balanced", "best"]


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


def run(home: Path, *args: str) -> tuple[float, float, bytes]:
    """Seconds, peak megabytes and output of a whole process."""
    command = ["/usr/bin/time", "-f", "%M", YUYI, "tag", *args, "--format", "jsonl"]
    with tempfile.TemporaryFile() as out:
        began = time.perf_counter()
        done = subprocess.run(command, env={**os.environ, "YUYI_HOME": str(home)}, stdout=out, stderr=subprocess.PIPE, check=True)
        seconds = time.perf_counter() - began
        out.seek(0)
        return seconds, int(done.stderr.split()[-1]) * 1024 / 1e6, out.read()


def warm(home: Path, *args: str) -> tuple[float, float, bytes]:
    """The middle of three runs, so one that fills the cache does not count."""
    runs = sorted(run(home, *args) for _ in range(3))
    if len({output for _, _, output in runs}) > 1:
        sys.exit("two runs gave different results")
    return runs[1]


def gloss_pairs(text: bytes) -> list[tuple[str, str]]:
    """A sentence and a gloss for each candidate sense of each ambiguous word."""
    output = subprocess.check_output([YUYI, "tag", "-", "--quality", "fast", "--top", "999", "--format", "jsonl"], input=text)
    return [
        (record["text"], f"{token['text']} : {sense['definition']}")
        for record in map(json.loads, output.splitlines())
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--quality", choices=QUALITIES, action="append", help="may be repeated (default: all)")
    parser.add_argument("--precision", default="auto")
    parser.add_argument("--cold", action="store_true", help="time one run from an empty cache instead")
    options = parser.parse_args()
    own = Path(os.environ.get("YUYI_HOME", Path.home() / ".local/share/yuyi")).resolve()
    with tempfile.TemporaryDirectory() as folder:
        source = with_targets(options.file, Path(folder) / "in.jsonl") if ".data.xml" in options.file.name else options.file
        text = source.read_bytes()
        sample = b"".join(text.splitlines(keepends=True)[:: len(text) // PEER_BYTES or 1])
        peer = time_peer(gloss_pairs(sample)) * len(text) / len(sample)
        print(f"{options.file.name}: GlossBERT's method {peer:.0f} s")
        for quality in options.quality or QUALITIES:
            flags = ("--quality", quality, "--precision", options.precision)
            if options.cold:
                home = Path(tempfile.mkdtemp(dir=folder))
                (home / "wordnets").symlink_to(own / "wordnets")
                seconds, memory, _ = run(home, str(source), *flags)
                print(f"  {quality}, empty cache: {seconds:.2f} s ({peer / seconds:.0f}x), {memory:.0f} MB")
                continue
            seconds, memory, output = warm(own, str(source), *flags)
            tokens = sum(len(json.loads(line)["tokens"]) for line in output.splitlines())
            print(f"  {quality}: {seconds:.2f} s ({peer / seconds:.0f}x), {tokens / seconds:,.0f} tokens a second, {memory:.0f} MB")
            seconds, memory, _ = warm(own, "--text", "She sat on the bank of the river.", *flags)
            print(f"  {quality}, one sentence: {seconds:.2f} s, {memory:.0f} MB")


if __name__ == "__main__":
    main()
