"""Recall@10 and speed of the nearest-neighbour index, beside faiss.

    python bench/neighbours.py VECTORS [--metric cosine] [--limit N] [--threads N] [--peer SPEC]...

VECTORS is a .npy matrix, or a model.safetensors whose table of word embeddings is used.
Some rows are held out as queries, and numpy gives their true neighbours.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
import timeit
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeAlias

import faiss
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

Matrix: TypeAlias = NDArray[np.float32]
# A setting, the neighbours found, and the seconds to build, for a batch and for single queries.
Run = tuple[str, Any, float, float, float]


def load(path: Path) -> Matrix:
    if path.suffix == ".npy":
        return np.asarray(np.load(path), dtype=np.float32)
    with safe_open(path, "np") as model:
        names = model.keys()
        name = next(name for name in names if name.endswith("word_embeddings.weight"))
        return np.asarray(model.get_tensor(name), dtype=np.float32)


def ours(vectors: Matrix, queries: Matrix, metric: str, threads: int) -> Iterator[Run]:
    with tempfile.TemporaryDirectory() as folder:
        vectors.tofile(f"{folder}/vectors.f32")
        queries.tofile(f"{folder}/queries.f32")
        command = ["go", "run", "./neighbours", folder, str(vectors.shape[1]), metric]
        env = os.environ | {"GOEXPERIMENT": "simd", "GOMAXPROCS": str(threads)}
        lines = subprocess.check_output(command, cwd=Path(__file__).parent, env=env).splitlines()
    for run in map(json.loads, lines):
        found = [[n["ID"] for n in row] for row in run["found"]]
        yield f"yuyi effort={run['effort']}", found, run["build"], run["batch"], run["single"]


def peer(spec: str, vectors: Matrix, queries: Matrix, metric: str) -> Iterator[Run]:
    start = time.perf_counter()
    kind = faiss.METRIC_L2 if metric == "euclidean" else faiss.METRIC_INNER_PRODUCT
    index: Any = faiss.index_factory(vectors.shape[1], spec, kind)
    index.train(vectors[: 96 * int(len(vectors) ** 0.5)])  # as many points as yuyi trains on
    index.add(vectors)
    built = time.perf_counter() - start
    if "RFlat" in spec:
        index.k_factor = 4
    for step in range(6, 22):
        name, value = "efSearch" if "HNSW" in spec else "nprobe", round(2 ** (step / 2))
        faiss.ParameterSpace().set_index_parameter(index, name, value)
        batch = min(timeit.repeat(lambda: index.search(queries, 10), number=1, repeat=3))
        single = min(timeit.repeat(lambda: [index.search(q[None], 10) for q in queries], number=1, repeat=3))
        yield f"{spec} {name}={value}", index.search(queries, 10)[1], built, batch, single


def report(runs: Iterator[Run], truth: Any) -> None:
    for name, found, built, batch, single in runs:
        recall = np.mean([len(set(a) & set(b)) / 10 for a, b in zip(found, truth, strict=True)])
        print(f"{name:44}{recall:7.3f}{built:9.1f}{len(truth) / batch:11.0f}{len(truth) / single:11.0f}", flush=True)
        if recall >= 0.97 and not name.startswith("yuyi"):
            return


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vectors", type=Path)
    parser.add_argument("--metric", choices=["cosine", "inner-product", "euclidean"], default="cosine")
    parser.add_argument("--limit", type=int)
    parser.add_argument("--queries", type=int, default=300)
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    parser.add_argument("--peer", action="append", help="a faiss factory string, in which {lists} and {half} are filled in")
    args = parser.parse_args()
    faiss.omp_set_num_threads(args.threads)
    rows = np.random.default_rng(0).permutation(load(args.vectors))[: args.limit]
    if args.metric == "cosine":
        faiss.normalize_L2(rows)
    queries, vectors = rows[: args.queries], rows[args.queries :]
    scores = queries @ vectors.T
    if args.metric == "euclidean":
        scores -= (vectors**2).sum(axis=1) / 2
    truth = np.argpartition(-scores, 10, axis=1)[:, :10]
    print(f"{len(vectors)} vectors of {vectors.shape[1]}, {args.metric}, {args.threads} threads")
    print(f"{'':44}{'recall':>7}{'build s':>9}{'batch q/s':>11}{'single q/s':>11}")
    report(ours(vectors, queries, args.metric, args.threads), truth)
    for spec in args.peer or ["IVF{lists},Flat", "IVF{lists},PQ{half}x4fs,RFlat", "HNSW32"]:
        if spec:
            filled = spec.format(lists=int(2 * len(vectors) ** 0.5), half=vectors.shape[1] // 2)
            report(peer(filled, vectors, queries, args.metric), truth)


if __name__ == "__main__":
    main()
