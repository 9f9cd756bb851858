"""Encoders in ONNX Runtime, in int8 and in batches sorted by length."""

import os
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from peers import Work, batches, read_lines, read_rows


def encoding(folder: str, texts: Callable[[], list[str]]) -> Work:
    """It is not encoder.run_onnx, whose module would add PyTorch's import to the time."""
    cores, size = os.cpu_count() or 1, 8
    side_by_side = cores if len(texts()) >= 2 * size * cores else 1  # a core for each batch is fastest, given enough batches
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = cores // side_by_side
    session = onnxruntime.InferenceSession(f"{folder}/int8.onnx", options)
    tokenizer, pool = Tokenizer.from_file(f"{folder}/tokenizer.json"), ThreadPoolExecutor(side_by_side)
    tokenizer.no_padding()

    def run(batch: Sequence[list[int]]) -> None:
        ids = np.array([row + [0] * (len(batch[-1]) - len(row)) for row in batch])
        session.run(None, {"ids": ids, "mask": (ids != 0).astype(np.int64)})

    def work() -> None:
        list(pool.map(run, batches(sorted((e.ids for e in tokenizer.encode_batch(texts())), key=len), size)))

    return work


def encode(folder: str, file: str) -> Work:
    return encoding(folder, lambda: read_lines(file))


def encode_column(folder: str, file: str) -> Work:
    """A mark such as <e1> is one token, as it is for yuyi."""
    return encoding(folder, lambda: [re.sub(r"</?e\d?>", " # ", row[0]) for row in read_rows(file)])
