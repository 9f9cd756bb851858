"""Pretrained language models in transformers."""

import math
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoModelForMaskedLM, AutoModelForQuestionAnswering, AutoTokenizer

from peers import Work, batches, read_rows

# Where yuyi leaves fp32 by default, so does the peer, if the processor gains by it.
FASTEST = torch.bfloat16 if "avx512_bf16" in Path("/proc/cpuinfo").read_text() else torch.float32
torch.set_grad_enabled(False)


def load(kind: Any, name: str, dtype: Any) -> tuple[Any, Any]:
    return kind.from_pretrained(name, dtype=dtype), AutoTokenizer.from_pretrained(name)


def perplexity(name: str, file: str) -> Work:
    model, tokenizer = load(AutoModelForCausalLM, name, torch.float32)
    window = model.config.max_position_embeddings

    def work() -> float:
        ids = torch.tensor(tokenizer(Path(file).read_text(encoding="utf-8").strip()).input_ids)
        total, done, first = 0.0, 1, 0
        while done < len(ids):
            part = ids[first : first + window]
            logits = model(part[None], logits_to_keep=first + len(part) - done + 1, use_cache=False).logits[0, :-1]
            total += torch.nn.functional.cross_entropy(logits, part[done - first :], reduction="sum").item()
            done, first = first + len(part), first + window // 2
        return math.exp(total / (len(ids) - 1))

    return work


def generate(name: str, prompt: str, tokens: str) -> Work:
    model, tokenizer = load(AutoModelForCausalLM, name, FASTEST)

    def work() -> int:
        encoded = tokenizer(prompt, return_tensors="pt")
        written = model.generate(**encoded, max_new_tokens=int(tokens), do_sample=False)[0, encoded.input_ids.shape[1] :]
        tokenizer.decode(written)
        return len(written)

    return work


def filling(name: str) -> Any:
    model, tokenizer = load(AutoModelForMaskedLM, name, torch.float32)

    def best(texts: list[str]) -> Any:
        encoded = tokenizer(texts, return_tensors="pt", padding=True)
        found = model(**encoded).logits[encoded.input_ids == tokenizer.mask_token_id].topk(10).indices
        return tokenizer.convert_ids_to_tokens(found[:, 0].tolist())

    return best


def fill(name: str, text: str) -> Work:
    best = filling(name)
    return lambda: best([text])[0]


def facts(name: str, file: str) -> Work:
    best = filling(name)

    def work() -> float:
        asked = [(template.replace("[X]", subject).replace("[Y]", "[MASK]"), right) for subject, right, _, template in read_rows(file)]
        asked.sort(key=lambda pair: len(pair[0]))
        found = [word for batch in batches(asked, 32) for word in best([text for text, _ in batch])]
        return sum(word == right for word, (_, right) in zip(found, asked, strict=True)) / len(asked)

    return work


def answer(name: str, file: str) -> Work:
    model, tokenizer = load(AutoModelForQuestionAnswering, name, FASTEST)

    def work() -> int:
        answers = []
        for batch in batches(sorted(read_rows(file), key=lambda row: len(row[0] + row[2])), 16):
            encoded = tokenizer([row[0] for row in batch], [row[2] for row in batch], return_tensors="pt", padding=True)
            out = model(input_ids=encoded.input_ids, attention_mask=encoded.attention_mask)
            for ids, start, end in zip(encoded.input_ids, out.start_logits.argmax(1), out.end_logits.argmax(1), strict=True):
                answers.append(tokenizer.decode(ids[start : end + 1]))
        return len(answers)

    return work
