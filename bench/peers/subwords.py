"""Subwords in Hugging Face's tokenizers."""

from pathlib import Path
from typing import Any

from huggingface_hub import try_to_load_from_cache
from tokenizers import Tokenizer

from peers import Work, read_texts


def load(model: str) -> Any:
    return Tokenizer.from_file(try_to_load_from_cache(model, "tokenizer.json"))


def cut(model: str, file: str) -> Work:
    tokenizer = load(model)

    def work() -> int:
        encoded = tokenizer.encode_batch(read_texts(file), add_special_tokens=False)
        rows = [f"{token}\t{number}\t{start}\t{end}" for e in encoded for token, number, (start, end) in zip(e.tokens, e.ids, e.offsets, strict=True)]
        return len(rows)

    return work


def fairness(model: str, folder: str) -> Work:
    tokenizer = load(model)

    def work() -> int:
        # As in Petrov et al. (2023), a language is one text, with spaces for its line ends.
        texts = [file.read_text(encoding="utf-8").replace("\n", " ") for file in Path(folder).iterdir()]
        return sum(map(len, tokenizer.encode_batch_fast(texts, add_special_tokens=False)))

    return work
