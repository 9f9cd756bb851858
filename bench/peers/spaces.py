"""Word vectors in gensim and FAISS."""

import json
import os
from pathlib import Path
from typing import Any

import numpy as np
from gensim.models import KeyedVectors, Word2Vec

from peers import Work, read_lines, read_rows


def load(file: str) -> Any:
    return KeyedVectors.load(file, mmap="r")


def word2vec(file: str, method: str, epochs: str) -> Work:
    def work() -> None:
        Word2Vec(corpus_file=file, sg=method == "sgns", vector_size=100, window=5, min_count=5, epochs=int(epochs), workers=os.cpu_count())

    return work


def convert(source: str, file: str) -> Work:
    return lambda: KeyedVectors.load_word2vec_format(source, binary=True).save(file, sep_limit=0)


def export(file: str, out: str) -> Work:
    vectors = load(file)

    def work() -> int:
        vectors.save_word2vec_format(out)
        return Path(out).read_bytes().count(b"\n")

    return work


def near(file: str, word: str) -> Work:
    vectors = load(file)
    return lambda: vectors.most_similar(word)[0][0]


def near_each(file: str, words: str) -> Work:
    import faiss

    vectors = load(file)
    unit, index = vectors.get_normed_vectors(), faiss.IndexFlatIP(vectors.vector_size)
    index.add(unit)
    # Each word is its own nearest.
    return lambda: index.search(unit[[vectors.get_index(word) for word in read_lines(words)]], 11)[0][:, 1:].sum()


def analogy(file: str, a: str, b: str, c: str) -> Work:
    vectors = load(file)
    return lambda: vectors.most_similar([b, c], [a])[0][0]


def cosines(file: str, pairs: str) -> Work:
    vectors = load(file)

    def work() -> object:
        rows = read_rows(pairs)
        a, b = (vectors.vectors[[vectors.key_to_index[row[side]] for row in rows]] for side in (0, 1))
        values = (a * b).sum(1) / np.linalg.norm(a, axis=1) / np.linalg.norm(b, axis=1)
        json.dumps([{"cells": row, "cosine": value} for row, value in zip(rows, values.tolist(), strict=True)])
        return values.sum()

    return work


def analogies(file: str, questions: str) -> Work:
    vectors = load(file)

    def work() -> int:
        total = vectors.evaluate_word_analogies(questions, restrict_vocab=30_000)[1][-1]
        return len(total["correct"] + total["incorrect"])

    return work
