"""Run yuyi's neural commands on the CPU and on the GPU, and compare results and times.

    python bench/gpu.py bin/yuyi-gpu --chinese TEXT --english TEXT --gold GOLD --encoder MODEL --decoder MODEL

The wordnet cwn must be installed. Times are of whole processes, with warm caches.
"""

import argparse
import json
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path


def run(binary: str, device: str, args: list[str]) -> tuple[list[object], float]:
    start = time.perf_counter()
    done = subprocess.run([binary, *args, "--device", device, "--format", "jsonl"], capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(f"{' '.join(args)} failed on {device}: {done.stderr[-2000:]}")
    seconds = time.perf_counter() - start
    return [json.loads(line) for line in done.stdout.splitlines()], seconds


def values(result: object, key: str) -> Iterator[object]:
    """Every value under the key, at any depth."""
    if isinstance(result, dict):
        for name, value in result.items():
            yield from [value] if name == key else values(value, key)
    elif isinstance(result, list):
        for item in result:
            yield from values(item, key)


def difference(cpu: list[object], gpu: list[object], key: str) -> str:
    pairs = list(zip(values(cpu, key), values(gpu, key), strict=True))
    if not pairs:
        raise SystemExit(f"the results have no {key}")
    gaps = [abs(a - b) for a, b in pairs if isinstance(a, float) and isinstance(b, float)]
    if gaps:
        return f"{key}: at most {max(gaps):.2g} apart in {len(gaps):,}"
    return f"{key}: {sum(a != b for a, b in pairs):,} of {len(pairs):,} differ"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binaries", nargs="+", help="builds for a GPU; the first also runs on the CPU")
    for name in ("chinese", "english", "gold", "encoder", "decoder"):
        parser.add_argument(f"--{name}", required=True)
    parser.add_argument("--only", default="", help="run the jobs whose names begin so")
    a = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        tag = ["tag", a.chinese, "--wordnet", "cwn", "--model", a.encoder]
        jobs = {
            "tag fp32": ([*tag, "--precision", "fp32"], ["sense", "p"]),
            "tag bf16": ([*tag, "--precision", "bf16"], ["sense"]),
            "surprisal": (["lm", "surprisal", a.english, "--model", a.decoder, "--precision", "fp32"], ["surprisal"]),
            "generate": (["lm", "generate", "--text", "The river", "--model", a.decoder, "--precision", "fp32"], ["text"]),
            "fine-tune": (
                ["train", "segmenter", a.gold, "--method", "encoder", "--model", a.encoder, "--epochs", "1", "--output", str(Path(folder, "words"))],
                ["held_out_score"],
            ),
        }
        for name, (args, keys) in jobs.items():
            if not name.startswith(a.only):
                continue
            results = []
            for binary, device in [(a.binaries[0], "cpu")] + [(binary, "cuda") for binary in a.binaries]:
                cold = f" ({run(binary, device, args)[1]:.1f} s from an empty cache)" if args[0] == "tag" else ""
                results.append(run(binary, device, args))
                (cpu, cpu_seconds), (own, seconds) = results[0], results[-1]
                compared = "; ".join(difference(cpu, own, key) for key in keys) if device == "cuda" else ""
                print(f"{name:10} {Path(binary).name:10} {device:4} {seconds:6.1f} s{cold} {cpu_seconds / seconds:5.1f}x  {compared}", flush=True)


if __name__ == "__main__":
    main()
