"""Compare yuyi's probes with minicons and transformers, item by item and in speed.

pairs DATA: BLiMP's folder, beside minicons. facts DATA: LAMA's folder, beside transformers.
Both sides compute in fp32 on the same items, and loading the model is not timed.
"""

import argparse
import json
import math
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import torch
from minicons import scorer
from transformers import AutoModelForMaskedLM, AutoTokenizer

ROOT = Path(__file__).resolve().parent.parent
Seconds: TypeAlias = tuple[float, float]  # on the clock, and of the processor
Peer: TypeAlias = Callable[[list[str]], list[Any]]
T = TypeVar("T")


def timed(work: Callable[[], T]) -> tuple[Seconds, T]:
    def now() -> Seconds:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.perf_counter(), time.process_time() + children.ru_utime + children.ru_stime

    before, result = now(), work()
    after = now()
    return (after[0] - before[0], after[1] - before[1]), result


def run_yuyi(args: argparse.Namespace, options: list[str]) -> tuple[Seconds, Any]:
    """A run on the sample, less one on a single pair, which is all loading."""

    def run(*words: str) -> Any:
        command = [args.yuyi, "probe", *words, "--model", args.model, "--precision", args.precision]
        command += ["--threads", str(args.threads), "--format", "json"]
        return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)

    with tempfile.TemporaryDirectory() as folder:
        one = Path(folder, "one.csv")
        one.write_text("good,bad\nHe is,He are\n", encoding="utf-8")
        loading = min(timed(lambda: run("pairs", str(one)))[0] for _ in range(2))
    whole, result = timed(lambda: run(args.probe, args.data, "--sample", str(args.sample), *options))
    return (whole[0] - loading[0], whole[1] - loading[1]), result


def run_peer(peer: Peer, texts: list[str], sizes: list[int], sort: bool) -> tuple[Seconds, int, list[Any]]:
    """Runs at the batch size that is fastest on a part of the texts."""

    def run(some: list[str], size: int) -> list[Any]:
        return [score for i in range(0, len(some), size) for score in peer(some[i : i + size])]

    order = sorted(range(len(texts)), key=lambda i: len(texts[i]) if sort else i)
    ordered = [texts[i] for i in order]
    part = ordered[len(texts) // 2 :][: 2 * max(sizes)]
    run(part[:2], 2)
    size = sizes[0]
    if len(sizes) > 1:
        size = min(sizes, key=lambda n: timed(lambda: run(part, n))[0][1])
    seconds, scores = timed(lambda: run(ordered, size))
    return seconds, size, [score for _, score in sorted(zip(order, scores, strict=True))]


def report(ours: Seconds, theirs: Seconds, name: str, size: int) -> None:
    for i, kind in enumerate(("clock", "processor")):
        print(f"{kind}: yuyi {ours[i]:.1f} s, {name} {theirs[i]:.1f} s in batches of {size}: {theirs[i] / ours[i]:.2f}x")


def pairs(args: argparse.Namespace) -> bool:
    ours, result = run_yuyi(args, ["--by", "pair", "--masking", args.masking, *["--start-token"] * args.start_token])
    items, masked = result["items"], result["model_kind"] == "masked"
    if masked:
        model, sizes = scorer.MaskedLMScorer(args.model), [2, 4, 8, 16]
        model.tokenizer.batch_encode_plus = model.tokenizer  # minicons calls what transformers 5 has dropped
        options = {"PLL_metric": {"token": "original", "word": "within_word_l2r"}[args.masking]}
    else:
        model, sizes = scorer.IncrementalLMScorer(args.model, dtype=torch.float32), [16, 32, 64, 128]
        options = {"bos_token": args.start_token}

    def peer(batch: list[str]) -> list[Any]:
        return list(model.sequence_score(batch, reduction=lambda x: x.sum().item() / math.log(2), **options))

    texts = [item[side] for item in items for side in ("good", "bad")]
    theirs, size, scores = run_peer(peer, texts, [args.batch] if args.batch else sizes, args.sort)
    got = [item[side] for item in items for side in ("good_log2_prob", "bad_log2_prob")]
    worst = max(abs(a - b) for a, b in zip(got, scores, strict=True))
    right = [good > bad for good, bad in zip(scores[::2], scores[1::2], strict=True)]
    differ = sum(item["correct"] != ok for item, ok in zip(items, right, strict=True))
    print(f"{args.model}: {len(items)} pairs of {len(result['paradigms'])} paradigms; accuracy {result['accuracy']:.4f},")
    print(f"minicons {sum(right) / len(right):.4f}; {differ} pairs differ; a sentence differs by at most {worst:.4f} bits")
    report(ours, theirs, "minicons", size)
    return differ == 0


def facts(args: argparse.Namespace) -> bool:
    ours, result = run_yuyi(args, ["--by", "fact", "--set", "trex"])
    items = [item for item in result["items"] if not item["skipped"]]
    model, tokenizer = AutoModelForMaskedLM.from_pretrained(args.model).eval(), AutoTokenizer.from_pretrained(args.model)
    words = Path(args.data, "common_vocab_cased.txt").read_text(encoding="utf-8").split()
    ids = tokenizer.convert_tokens_to_ids(words)
    among = torch.tensor([i for i in ids if i != tokenizer.unk_token_id])

    def peer(batch: list[str]) -> list[Any]:
        encoded = tokenizer(batch, return_tensors="pt", padding=True)
        with torch.inference_mode():
            logits = model(**encoded).logits[encoded["input_ids"] == tokenizer.mask_token_id]
        return list(among[logits[:, among].topk(10).indices].tolist())

    sizes = [args.batch] if args.batch else [16, 32, 64, 128]
    theirs, size, tops = run_peer(peer, [item["prompt"] for item in items], sizes, args.sort)
    differ = 0
    for item, top in zip(items, tops, strict=True):
        best = tokenizer.convert_ids_to_tokens(top)
        differ += best[0] != item["best"] or [*best, item["objects"][0]].index(item["objects"][0]) + 1 != min(item["rank"], 11)
    print(f"{args.model}: {len(items)} facts; P@1 {result['p_at_1']:.4f}; {differ} differ in their first choice or their rank up to 10")
    report(ours, theirs, "transformers", size)
    return differ == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("probe", choices=["pairs", "facts"])
    parser.add_argument("data")
    parser.add_argument("model")
    parser.add_argument("--sample", type=int, default=10, help="items of each paradigm or relation")
    parser.add_argument("--batch", type=int, help="the peer's batch size, if not its fastest")
    parser.add_argument("--sort", action="store_true", help="sort the peer's sentences by length, which spares it padding")
    parser.add_argument("--start-token", action="store_true")
    parser.add_argument("--masking", choices=["token", "word"], default="token")
    parser.add_argument("--precision", default="auto", help="yuyi's")
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--yuyi", default=str(ROOT / "bin" / "yuyi"))
    args = parser.parse_args()
    torch.set_num_threads(args.threads)
    return 0 if {"pairs": pairs, "facts": facts}[args.probe](args) else 1


if __name__ == "__main__":
    sys.exit(main())
