"""One pass of fine-tuning in transformers and PEFT, in fp32 and with yuyi's batch sizes."""

import json
import re
from collections.abc import Iterable
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoModelForSequenceClassification, AutoTokenizer

from peers import Work, batches, read_lines, read_rows


def learn(model: Any, losses: Iterable[Any], out: str) -> None:
    weights = [weight for weight in model.train().parameters() if weight.requires_grad]
    optimiser = torch.optim.AdamW(weights, 1e-4, fused=True)
    for loss in losses:
        loss.backward()
        torch.nn.utils.clip_grad_norm_(weights, 1)
        optimiser.step()
        optimiser.zero_grad()
    model.save_pretrained(out)


def classifier(name: str, file: str, out: str) -> Work:
    rows = read_rows(file)
    labels = sorted({label for _, label in rows})
    model, tokenizer = AutoModelForSequenceClassification.from_pretrained(name, num_labels=len(labels)), AutoTokenizer.from_pretrained(name)

    def loss(batch: Any) -> Any:
        encoded = tokenizer([re.sub(r"</?e\d>", " # ", text) for text, _ in batch], padding=True, return_tensors="pt")
        return model(**encoded, labels=torch.tensor([labels.index(label) for _, label in batch])).loss

    return lambda: learn(model, map(loss, batches(rows, 16)), out)


def adapter(name: str, file: str, out: str) -> Work:
    import peft

    config = peft.LoraConfig(task_type="CAUSAL_LM", r=8, lora_alpha=16, target_modules="all-linear")
    model = peft.get_peft_model(AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32), config)
    tokenizer = AutoTokenizer.from_pretrained(name)

    def loss(batch: Any) -> Any:
        texts = [tokenizer.apply_chat_template(json.loads(line)["messages"], tokenize=False) for line in batch]
        encoded = tokenizer(texts, padding=True, return_tensors="pt")
        return model(**encoded, labels=encoded.input_ids.masked_fill(encoded.attention_mask == 0, -100)).loss

    return lambda: learn(model, map(loss, batches(read_lines(file), 4)), out)


def merge(name: str, folder: str, out: str) -> Work:
    import peft

    def work() -> None:
        base = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
        peft.PeftModel.from_pretrained(base, folder).merge_and_unload().save_pretrained(out)

    return work
