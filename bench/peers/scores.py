"""Sentences' scores in minicons, in fp32 as yuyi's are, and in batches sorted by length."""

import torch
from minicons import scorer

from peers import Work, batches, read_rows, read_texts


def surprisal(model: str, file: str) -> Work:
    lm = scorer.IncrementalLMScorer(model, dtype=torch.float32)
    return lambda: sum(
        bits
        for batch in batches(sorted(read_texts(file), key=len), 16)
        for tokens in lm.token_score(list(batch), surprisal=True, base_two=True, bos_token=True)
        for _, bits in tokens
    )


def pairs(model: str, file: str) -> Work:
    lm = scorer.IncrementalLMScorer(model, dtype=torch.float32)

    def work() -> float:
        rows = read_rows(file)
        scores: dict[str, float] = {}
        for batch in batches(sorted({text for row in rows for text in row}, key=len), 32):
            scores.update(zip(batch, lm.sequence_score(list(batch), reduction=lambda x: x.sum().item(), bos_token=True), strict=True))
        return sum(scores[good] > scores[bad] for good, bad in rows) / len(rows)

    return work
