"""One pass of a feed-forward or LSTM language model in PyTorch, with yuyi's default sizes."""

from collections import Counter
from typing import Any

import torch
from torch import nn

from peers import Work, batches, read_lines

DIM, HIDDEN, DROPOUT, CONTEXT, WORDS, SENTENCES = 128, 256, 0.2, 4, 10_000, 32
END, UNKNOWN = 0, 1


def train(kind: str, file: str) -> Work:
    def work() -> None:
        sentences = [line.split() for line in read_lines(file)]
        common = Counter(word for words in sentences for word in words).most_common(WORDS)
        ids = {word: i for i, (word, _) in enumerate(common, UNKNOWN + 1)}
        embed, drop, out = nn.Embedding(len(ids) + 2, DIM), nn.Dropout(DROPOUT), nn.Linear(HIDDEN, len(ids) + 2)
        layer: Any = nn.LSTM(DIM, HIDDEN, batch_first=True) if kind == "lstm" else nn.Linear(CONTEXT * DIM, HIDDEN)
        optimiser = torch.optim.AdamW(nn.ModuleList([embed, layer, out]).parameters(), 0.005, fused=True)
        for batch in batches(sorted(sentences, key=len), SENTENCES):
            rows = [torch.tensor([*(ids.get(word, UNKNOWN) for word in words), END]) for words in batch]
            targets = nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=-1)
            before, real = nn.functional.pad(targets.clamp(min=END), (CONTEXT, -1)), targets >= 0
            if kind == "lstm":
                states = layer(drop(embed(before[:, CONTEXT - 1 :])))[0][real]
            else:
                states = layer(drop(embed(before.unfold(1, CONTEXT, 1)[real]).flatten(1))).tanh()
            nn.functional.cross_entropy(out(drop(states)), targets[real]).backward()
            optimiser.step()
            optimiser.zero_grad()

    return work
