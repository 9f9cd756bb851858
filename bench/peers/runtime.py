"""Encoders in ONNX Runtime, in fp32 and in batches sorted by length."""

import os
import re
from collections.abc import Callable

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from peers import Work, batches, read_lines, read_rows


def encoding(folder: str, texts: Callable[[], list[str]]) -> Work:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = os.cpu_count()  # by default two threads of one core count as one
    session = onnxruntime.InferenceSession(f"{folder}/model.onnx", options)
    tokenizer = Tokenizer.from_file(f"{folder}/tokenizer.json")
    tokenizer.no_padding()

    def work() -> None:
        for batch in batches(sorted((e.ids for e in tokenizer.encode_batch(texts())), key=len), 16):
            ids = np.array([row + [0] * (len(batch[-1]) - len(row)) for row in batch])
            session.run(None, {"ids": ids, "mask": (ids != 0).astype(np.int64)})

    return work


def encode(folder: str, file: str) -> Work:
    return encoding(folder, lambda: read_lines(file))


def encode_column(folder: str, file: str) -> Work:
    """A mark such as <e1> is one token, as it is for yuyi."""
    return encoding(folder, lambda: [re.sub(r"</?e\d?>", " # ", row[0]) for row in read_rows(file)])
