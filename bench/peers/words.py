"""Chinese words in jieba, and BM25 in bm25s."""

import os
from pathlib import Path

from peers import Work, read_lines


def cut(file: str) -> Work:
    import jieba

    jieba.initialize()
    if Path(file).stat().st_size > 100_000:  # below that, starting processes costs more than it gains
        jieba.enable_parallel(os.cpu_count())

    def work() -> None:
        " ".join(jieba.cut(Path(file).read_text(encoding="utf-8")))

    return work


def bm25_index(folder: str, file: str) -> Work:
    import bm25s

    index = bm25s.BM25(method="lucene", k1=1.2, b=0.75)
    index.index([line.split() for line in read_lines(file)], show_progress=False)
    return lambda: index.save(folder)


def bm25_search(folder: str, query: str) -> Work:
    import bm25s

    index = bm25s.BM25.load(folder, mmap=True)
    return lambda: index.retrieve([query.split()], k=10, show_progress=False).scores[0, 0]
