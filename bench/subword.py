"""Compare internal/subword with Hugging Face's tokenizers: ids, offsets and speed.

    python bench/subword.py FLORES [--sets flores random unicode] [--only NAME ...]

FLORES is the folder that holds dev/ and devtest/. Both sides run on one thread.
The exit status is 1 if any text differs.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from subword_fixtures import BASES, Json, load, variations

MODELS = [
    "google-bert/bert-base-uncased",
    "google-bert/bert-base-cased",
    "google-bert/bert-base-chinese",
    "sentence-transformers/all-MiniLM-L12-v2",
    "sentence-transformers/all-mpnet-base-v2",
    "FacebookAI/roberta-base",
    "openai-community/gpt2",
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    "FacebookAI/xlm-roberta-base",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
]

# The fixtures that between them show every property of a character.
UNICODE_PROBES = ["NFC", "NFKD", "StripAccents", "Bert uncased", "BertPreTokenizer", "Whitespace", "Digits", "GPT-2 words"]

BLOCKS = [
    (0, 0x7F), (0x80, 0x24F), (0x300, 0x36F), (0x370, 0x6FF), (0x900, 0xFFF), (0x1100, 0x11FF), (0x1AB0, 0x1FFF),
    (0x2000, 0x218F), (0x3000, 0x33FF), (0x4E00, 0x9FFF), (0xAC00, 0xD7A3), (0xF900, 0xFFFF), (0x1F1E6, 0x1F1FF),
    (0x1F300, 0x1FAFF), (0x10000, 0x10FFFF),
]  # fmt: skip
WORDS = [
    *[
        "the",
        "Bank",
        "bank",
        "banking",
        "a",
        "aa",
        "e",
        "'s",
        "'ll",
        "'re",
        "'",
        "##",
        "..",
        "...",
        "2024",
        "▁",
        "Ġ",
        "İ",
        "Σ",
        "銀行",
        "👩\u200d👩\u200d👧",
        "👍🏽",
        "❤️",
    ],
    *" \t\n\r\x0b\x1c\x85\xa0\u2009\u200b\u200d\u2028\u3000\ufeff\ufffd\x00\x01\x04\u0301\u0323",
    *[" "] * 12,
    "\r\n",
]


def flores(folder: Path) -> list[str]:
    paths = sorted([*folder.glob("dev/*.dev"), *folder.glob("devtest/*.devtest")])
    if not paths:
        sys.exit(f"{folder} has no dev/*.dev or devtest/*.devtest; name the FLORES folder")
    return [line for path in paths for line in path.read_text(encoding="utf-8").removesuffix("\n").split("\n")]


def random_texts(spec: Json, count: int) -> list[str]:
    rng = random.Random(1)
    added = [token["content"] for token in spec["added_tokens"]]

    def part() -> str:
        kind = rng.random()
        if kind < 0.08:
            return str(rng.choice(added))
        if kind < 0.6:
            return rng.choice(WORDS) * rng.choice([1, 1, 1, 1, 2, 5])
        block = rng.choice(BLOCKS)
        return "".join(chr(rng.randint(*block)) for _ in range(rng.randint(1, 3)))

    return ["".join(part() for _ in range(rng.randint(0, 16))) for _ in range(count)]


def unicode_texts() -> list[str]:
    """Each character of planes 0 to 3 and 14, after a letter and among marks."""
    points = [*range(0xD800), *range(0xE000, 0x33500), *range(0xE0000, 0xE0200), 0xF0000, 0x10FFFF]
    return [f"a{chr(p)}\u0334\u0301 1{chr(p)}" for p in points]


def tied_texts(peer: Tokenizer) -> list[str]:
    """Runs such as 00000, which several orders of the same pieces spell equally well."""
    doubled = sorted(piece[0] for piece in peer.get_vocab() if piece == piece[0] * 2)
    return [f"{start}{c * n}" for c in doubled for start in ("", "x", "1") for n in range(3, 14)]


def write_reference(path: Path, runs: list[tuple[Tokenizer, bool]], texts: list[str]) -> float:
    """Return the peer's time. Batches spare it Python's cost for each call."""
    seconds = 0.0
    with path.open("w", encoding="utf-8") as out:
        for peer, plain in runs:
            for at in range(0, len(texts), 256):
                batch = texts[at : at + 256]
                start = time.perf_counter()
                encodings = peer.encode_batch(batch, add_special_tokens=False)
                seconds += time.perf_counter() - start
                for text, e in zip(batch, encodings, strict=True):
                    print(json.dumps({"text": text, "plain": plain, "ids": e.ids, "offsets": e.offsets}), file=out)
    return seconds


def compare(name: str, path: Path, sets: list[str], data: Path, work: Path) -> Iterator[bool]:
    spec = json.loads(path.read_text(encoding="utf-8"))
    start = time.perf_counter()
    Tokenizer.from_file(str(path))
    peer_load = time.perf_counter() - start
    peer = load(spec)
    for kind in sets:
        runs = [(peer, False)]
        if kind == "flores" and name in MODELS:
            texts = flores(data)
        elif kind == "random":
            texts = random_texts(spec, 20000 if name in MODELS else 3000) + tied_texts(peer)
            runs.append((load(spec, plain=True), True))
        elif kind == "unicode" and name in [*UNICODE_PROBES, "FacebookAI/xlm-roberta-base"]:
            texts = unicode_texts()
        else:
            continue
        peer_seconds = write_reference(work / "reference.jsonl", runs, texts)
        command = [work / "subword", path, work / "reference.jsonl"]
        ours = json.loads(
            subprocess.run(command, check=True, stdout=subprocess.PIPE, env=os.environ | {"GOMAXPROCS": "1"}).stdout
        )
        same_frame = (ours["Frame"] or []) == peer.encode("").ids and ours["Size"] == max(peer.get_vocab().values()) + 1
        print(
            f"{name} {kind}: {ours['Different']} of {len(texts) * len(runs)} differ{'' if same_frame else '; FRAME OR SIZE DIFFERS'}; "
            f"{ours['Seconds']:.2f} s against {peer_seconds:.2f} s ({peer_seconds / ours['Seconds']:.1f} times); "
            f"load {ours['LoadSeconds'] * 1000:.0f} ms against {peer_load * 1000:.0f} ms",
            flush=True,
        )
        yield same_frame and ours["Different"] == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("flores", type=Path)
    parser.add_argument("--sets", nargs="+", choices=["flores", "random", "unicode"], default=["flores", "random", "unicode"])
    parser.add_argument("--only", nargs="+", default=[*MODELS, *variations()], help="model ids, or names of fixtures")
    args = parser.parse_args()
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    same: list[bool] = []
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        subprocess.run(["go", "build", "-o", work / "subword", "./subword"], cwd=Path(__file__).parent, check=True)
        for name in args.only:
            if name in variations():
                base, parts = variations()[name]
                path = work / "tokenizer.json"
                path.write_text(json.dumps(BASES[base] | parts), encoding="utf-8")
            else:
                path = Path(hf_hub_download(name, "tokenizer.json"))
            same.extend(compare(name, path, args.sets, args.flores, work))
    sys.exit(0 if same and all(same) else 1)


if __name__ == "__main__":
    main()
