"""Compare yuyi's encoder with PyTorch for agreement and ONNX Runtime for speed.

Usage: encoder.py parity|speed SENTENCES [MODEL...]
SENTENCES is a text file with one sentence a line.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import torch
from onnxruntime.quantization import quantize_dynamic
from transformers import AutoModel, AutoTokenizer

ROOT = Path(__file__).resolve().parent.parent
CORES = os.cpu_count() or 1
MODELS = {
    "parity": [
        "sentence-transformers/all-MiniLM-L12-v2",
        "google-bert/bert-base-chinese",
        "distilbert/distilbert-base-uncased",
        "FacebookAI/roberta-base",
        "FacebookAI/xlm-roberta-base",
        "sentence-transformers/all-mpnet-base-v2",
    ],
    "speed": [
        "sentence-transformers/all-MiniLM-L12-v2",
        "google-bert/bert-base-uncased",
    ],
}


def word_vectors(model: Any, tokenizer: Any, line: str) -> Any:
    """Each word's mean state in the last layer, by PyTorch."""
    encoded = tokenizer(line, return_offsets_mapping=True, return_tensors="pt")
    start, end = encoded["offset_mapping"][0].T
    with torch.no_grad():
        states = model(input_ids=encoded["input_ids"]).last_hidden_state[0]
    words = re.finditer("[^ ]+", line)
    means = [states[(end > w.start()) & (start < w.end())].mean(0) for w in words]
    return torch.stack(means).numpy()


def run_yuyi(work: Path, name: str, precision: str, lines: list[str]) -> tuple[float, Any]:
    (work / "lines").write_text("\n".join(lines) + "\n", encoding="utf-8")
    command = [work / "encoder", name, precision, work / "lines", work / "vectors"]
    seconds = float(subprocess.check_output([str(part) for part in command]))
    return seconds, np.fromfile(work / "vectors", dtype=np.float32)


def worst_cosine(a: Any, b: Any) -> float:
    return float(((a * b).sum(1) / np.linalg.norm(a, axis=1) / np.linalg.norm(b, axis=1)).min())


def parity(work: Path, name: str, lines: list[str]) -> bool:
    # The long line reaches MPNet's farthest buckets.
    lines = [*lines[:40], " ".join(lines[40:48])]
    model, tokenizer = AutoModel.from_pretrained(name), AutoTokenizer.from_pretrained(name)
    want = np.concatenate([word_vectors(model, tokenizer, line) for line in lines])
    worst = {}
    for precision in ("fp32", "int16", "bf16"):
        got = run_yuyi(work, name, precision, lines)[1].reshape(want.shape)
        worst[precision] = worst_cosine(got, want)
    print(f"{name}: worst cosine of {len(want)} words,", ", ".join(f"{p} {cosine:.6f}" for p, cosine in worst.items()))
    return min(worst["fp32"], worst["int16"]) >= 0.9999


class LastLayer(torch.nn.Module):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.model = AutoModel.from_pretrained(name, attn_implementation="eager")

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> Any:
        return self.model(input_ids=ids, attention_mask=mask).last_hidden_state


def export(work: Path, name: str) -> dict[str, Path]:
    """The model for ONNX Runtime, by precision. Its int8 is quantize_dynamic's default."""
    ones = torch.ones(2, 9, dtype=torch.int64)
    axes = {0: "batch", 1: "token"}
    paths = {"fp32": work / "model.onnx", "int8": work / "int8.onnx"}
    torch.onnx.export(
        LastLayer(name).eval(), (ones, ones.tril(6)), str(paths["fp32"]), dynamo=False, opset_version=17,
        input_names=["ids", "mask"], dynamic_axes={"ids": axes, "mask": axes},
    )
    quantize_dynamic(paths["fp32"], paths["int8"], op_types_to_quantize=["MatMul"])
    return paths


def run_onnx(path: Path, tokenizer: Any, lines: list[str], size: int, side_by_side: int) -> tuple[float, list[Any]]:
    """Seconds to tokenise and encode in batches sorted by length, and the states of the longest text."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = CORES // side_by_side
    session = onnxruntime.InferenceSession(path, options)

    def encode(batch: list[list[int]]) -> Any:
        ids = np.array([row + [0] * (len(batch[-1]) - len(row)) for row in batch])
        return session.run(None, {"ids": ids, "mask": (ids != 0).astype(np.int64)})[0]

    encode(sorted(tokenizer(lines[:8])["input_ids"], key=len))
    began = time.perf_counter()
    rows = sorted(tokenizer(lines)["input_ids"], key=len)
    with ThreadPoolExecutor(side_by_side) as pool:
        states = list(pool.map(encode, [rows[i : i + size] for i in range(0, len(rows), size)]))
    return time.perf_counter() - began, states[-1][-1]


def speed(work: Path, name: str, lines: list[str]) -> bool:
    lines = lines[:500]
    tokenizer = AutoTokenizer.from_pretrained(name)
    tokens = sum(map(len, tokenizer(lines)["input_ids"]))
    # Each side's best of three. The peer's three try other batch sizes, and a core for each batch.
    ways = [(16, 1), (8, CORES), (16, CORES)]
    runs = {p: [run_onnx(path, tokenizer, lines, *way) for way in ways] for p, path in export(work, name).items()}
    peers = {p: min(seconds for seconds, _ in three) for p, three in runs.items()}
    ours = {p: min(run_yuyi(work, name, p, lines)[0] for _ in ways) for p in ("fp32", "auto")}
    print(f"{name}, tokens a second")
    for precision, seconds in peers.items():
        cosine = worst_cosine(runs[precision][0][1], runs["fp32"][0][1])
        print(f"  ONNX Runtime {precision}: {tokens / seconds:.0f}; worst cosine in the longest text {cosine:.3f}")
    for precision, seconds in ours.items():
        print(f"  yuyi {precision}: {tokens / seconds:.0f};", ", ".join(f"{s / seconds:.2f} times its {p}" for p, s in peers.items()))
    return ours["auto"] <= peers["fp32"]


def main() -> int:
    mode, path, *names = sys.argv[1:]
    lines = Path(path).read_text(encoding="utf-8").splitlines()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        env = os.environ | {"GOEXPERIMENT": "simd"}  # as in the Makefile; without it the slow kernels are timed
        subprocess.run(["go", "build", "-o", str(work / "encoder"), "./bench/encoder"], cwd=ROOT, env=env, check=True)
        check = {"parity": parity, "speed": speed}[mode]
        passed = [check(work, name, lines) for name in names or MODELS[mode]]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
