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
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import torch
from transformers import AutoModel, AutoTokenizer

ROOT = Path(__file__).resolve().parent.parent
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


def parity(work: Path, name: str, lines: list[str]) -> bool:
    # The long line reaches MPNet's farthest buckets.
    lines = [*lines[:40], " ".join(lines[40:48])]
    model, tokenizer = AutoModel.from_pretrained(name), AutoTokenizer.from_pretrained(name)
    want = np.concatenate([word_vectors(model, tokenizer, line) for line in lines])
    worst = {}
    for precision in ("fp32", "bf16"):
        got = run_yuyi(work, name, precision, lines)[1].reshape(want.shape)
        norms = np.linalg.norm(got, axis=1) * np.linalg.norm(want, axis=1)
        worst[precision] = float(((got * want).sum(1) / norms).min())
    print(f"{name}: worst cosine of {len(want)} words, fp32 {worst['fp32']:.6f}, bf16 {worst['bf16']:.4f}")
    return worst["fp32"] >= 0.9999


class LastLayer(torch.nn.Module):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.model = AutoModel.from_pretrained(name, attn_implementation="eager")

    def forward(self, ids: torch.Tensor, mask: torch.Tensor) -> Any:
        return self.model(input_ids=ids, attention_mask=mask).last_hidden_state


def onnx_session(work: Path, name: str) -> Any:
    ones = torch.ones(2, 9, dtype=torch.int64)
    axes = {0: "batch", 1: "token"}
    path = str(work / "model.onnx")
    torch.onnx.export(
        LastLayer(name).eval(), (ones, ones.tril(6)), path, dynamo=False, opset_version=17,
        input_names=["ids", "mask"], dynamic_axes={"ids": axes, "mask": axes},
    )
    return onnxruntime.InferenceSession(path)


def run_onnx(session: Any, tokenizer: Any, lines: list[str], size: int) -> float:
    """Seconds to tokenise and encode, in batches sorted by length."""
    began = time.perf_counter()
    rows = sorted(tokenizer(lines)["input_ids"], key=len)
    for i in range(0, len(rows), size):
        batch = rows[i : i + size]
        ids = np.array([row + [0] * (len(batch[-1]) - len(row)) for row in batch])
        session.run(None, {"ids": ids, "mask": (ids != 0).astype(np.int64)})
    return time.perf_counter() - began


def speed(work: Path, name: str, lines: list[str]) -> bool:
    lines = lines[:500]
    session, tokenizer = onnx_session(work, name), AutoTokenizer.from_pretrained(name)
    tokens = sum(map(len, tokenizer(lines)["input_ids"]))
    # Each side's best of three; the peer's three try different batch sizes.
    peer = min(run_onnx(session, tokenizer, lines, size) for size in (8, 16, 32))
    ours = {p: min(run_yuyi(work, name, p, lines)[0] for _ in range(3)) for p in ("fp32", "auto")}
    rates = ", ".join(f"yuyi {p} {tokens / s:.0f} ({peer / s:.2f}x)" for p, s in ours.items())
    print(f"{name}: tokens a second, ONNX Runtime fp32 {tokens / peer:.0f}, {rates}")
    return ours["fp32"] <= peer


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
