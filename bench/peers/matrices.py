"""Counts, maps and classifiers in SciPy and scikit-learn."""

from pathlib import Path

import joblib
import numpy as np
from scipy import sparse
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.manifold import TSNE
from sklearn.pipeline import make_pipeline

import counts
from peers import Work, read_lines, read_rows


def svd(file: str) -> Work:
    def work() -> None:
        TruncatedSVD(counts.DIM, random_state=1).fit_transform(counts.ppmi(*counts.read(Path(file))))

    return work


def tf_idf(file: str, out: str) -> Work:
    vectorizer = TfidfVectorizer(analyzer=str.split, dtype=np.float32)
    return lambda: sparse.save_npz(Path(out, "out.npz"), vectorizer.fit_transform(read_lines(file)), compressed=False)


def tsne(file: str, top: str) -> Work:
    """The file is gensim's, whose matrix lies beside it."""
    rows = np.load(f"{file}.vectors.npy", mmap_mode="r")[: int(top)]

    def work() -> None:
        TSNE(perplexity=min(30, (len(rows) - 1) / 3), n_jobs=-1).fit_transform(rows / np.linalg.norm(rows, axis=1, keepdims=True))

    return work


def classifier(file: str, out: str) -> Work:
    def work() -> None:
        texts, labels = zip(*read_rows(file), strict=True)
        joblib.dump(make_pipeline(TfidfVectorizer(max_features=50_000), LogisticRegression(max_iter=1000)).fit(texts, labels), out)

    return work


def classify(model: str, file: str) -> Work:
    pipeline = joblib.load(model)
    return lambda: len(pipeline.predict_proba([row[0] for row in read_rows(file)]))
