"""Compare `yuyi lm surprisal` and `yuyi lm score` with transformers in fp32.

Usage: surprisal.py ENGLISH CHINESE [SENTENCES [MODEL...]]
ENGLISH and CHINESE have a sentence a line, as FLORES-200's eng_Latn and zho_Hant
do. It prints the largest differences, those of bf16 too, and fails beyond 0.02 bits.
"""

import json
import math
import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeAlias

import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForMaskedLM, AutoTokenizer

YUYI = os.environ.get("YUYI", str(Path(__file__).resolve().parent.parent / "bin" / "yuyi"))
MODELS = ["openai-community/gpt2", "HuggingFaceTB/SmolLM2-135M-Instruct", "google-bert/bert-base-cased"]
TOLERANCE = 0.02
LN2 = math.log(2)

Json: TypeAlias = dict[str, Any]


def yuyi(verb: str, model: str, texts: list[str], *flags: str) -> list[Json]:
    records = "".join(json.dumps({"text": text}) + "\n" for text in texts)
    form = "jsonl" if verb == "surprisal" else "json"
    command = [YUYI, "lm", verb, "-", "--model", model, "--format", form, *flags]
    out = subprocess.run(command, input=records, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
    return [json.loads(line) for line in out.splitlines()] if form == "jsonl" else [json.loads(out)]


def report(model: str, what: str, differences: Iterable[float], binding: bool = True) -> bool:
    sizes = [abs(d) for d in differences]
    print(f"{model:38} {what:46} largest of {len(sizes):4}: {max(sizes):.4f}", flush=True)
    return not binding or max(sizes) <= TOLERANCE


def word_differences(line: Json, bits: list[float | None], entropies: list[float] | None = None) -> list[float]:
    """Gives each word its subwords in turn, which must use up the reference's."""
    differences, at = [], 0
    for word in line["tokens"]:
        own = bits[at : at + word["subwords"]]
        assert (word["surprisal"] is None) == (None in own), word
        if word["surprisal"] is not None:
            differences.append(word["entropy"] - entropies[at] if entropies else word["surprisal"] - sum(b or 0 for b in own))
        at += word["subwords"]
    assert at == len(bits), line
    return differences


class Causal:
    def __init__(self, name: str) -> None:
        self.name, self.tokenizer = name, AutoTokenizer.from_pretrained(name)
        self.model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
        spellings = self.tokenizer.batch_decode([[i] for i in range(len(self.tokenizer))], skip_special_tokens=True)
        self.boundary = torch.tensor([not s or s[0].isspace() and s[0] not in "\x1c\x1d\x1e\x1f" for s in spellings])

    def ids(self, text: str) -> list[int]:
        return list(self.tokenizer(text, add_special_tokens=False).input_ids)

    def log_probs(self, ids: list[int]) -> torch.Tensor:
        return torch.log_softmax(self.model(torch.tensor([ids])).logits[0], -1)

    def sentences(self, label: str, texts: list[str]) -> list[bool]:
        found: dict[str, list[float]] = defaultdict(list)
        flags = [[], ["--start-token"], ["--start-token", "--boundaries"], ["--start-token", "--precision", "bf16"]]
        for text, *lines in zip(texts, *(yuyi("surprisal", self.name, texts, *f) for f in flags), strict=True):
            ids = self.ids(text)
            alone = -self.log_probs(ids)[range(len(ids) - 1), ids[1:]] / LN2
            found["surprisal"] += word_differences(lines[0], [None, *alone.tolist()])
            after = self.log_probs([self.model.config.bos_token_id, *ids])
            bits = -after[range(len(ids)), ids] / LN2
            found["with the start token"] += word_differences(lines[1], bits.tolist())
            found["entropy"] += word_differences(lines[1], bits.tolist(), (-(after.exp() * after).sum(-1) / LN2).tolist())
            space = -after[:, self.boundary].logsumexp(-1) / LN2 * torch.cat([self.boundary[ids], torch.tensor([True])])
            found["with boundaries"] += word_differences(lines[2], (bits - space[:-1] + space[1:]).tolist())
            found["in bf16"] += word_differences(lines[3], bits.tolist())
        return [
            report(self.name, f"{label} words: {what}", differences, what != "in bf16") for what, differences in found.items()
        ]

    def window(self, text: str, size: int, stride: int) -> bool:
        ids, total, done = self.ids(text), 0.0, 1
        for first in range(0, len(ids), stride):
            part = ids[first : first + size]
            total -= self.log_probs(part)[range(done - first - 1, len(part) - 1), part[done - first :]].sum().item()
            if (done := first + len(part)) == len(ids):
                break
        whole = size == self.model.config.max_position_embeddings
        ours = yuyi("score", self.name, [text], *([] if whole else ["--context", str(size - 1), "--stride", str(stride)]))[0]
        assert ours["tokens"] == len(ids) - 1
        what = f"perplexity {ours['perplexity']:.2f}, {len(ids)} tokens by {size}"
        return report(self.name, what, [ours["perplexity"] - math.exp(total / (len(ids) - 1))])


def pseudo(name: str, texts: list[str]) -> list[bool]:
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModelForMaskedLM.from_pretrained(name, dtype=torch.float32)
    passed = []
    for masking in "token", "word":
        want = []
        for text in texts:
            encoded = tokenizer(text)
            ids, words = encoded.input_ids, encoded.word_ids()
            places = range(1, len(ids) - 1)
            hidden = [[j == i or masking == "word" and j > i and words[j] == words[i] for j in range(len(ids))] for i in places]
            logits = model(torch.where(torch.tensor(hidden), tokenizer.mask_token_id, torch.tensor(ids))).logits
            want.append(torch.log_softmax(logits[range(len(places)), places], -1)[range(len(places)), ids[1:-1]].sum().item())
        for precision in ["fp32", "bf16"] if masking == "token" else ["fp32"]:
            got = yuyi("score", name, texts, "--masking", masking, "--precision", precision)[0]["texts"]
            differences = [(g["log_probability"] - w) / LN2 for g, w in zip(got, want, strict=True)]
            passed.append(report(name, f"sentences' PLL, masking {masking}, in {precision}", differences, precision == "fp32"))
    return passed


def main(english_file: str, chinese_file: str, sentences: str = "24", *names: str) -> None:
    english, chinese = (
        [s.strip() for s in Path(path).read_text(encoding="utf-8").splitlines()] for path in (english_file, chinese_file)
    )
    n, passed = int(sentences), []
    torch.set_grad_enabled(False)
    for name in names or MODELS:
        if "bert" in AutoConfig.from_pretrained(name).model_type:
            passed += pseudo(name, english[: max(n // 6, 1)])
            continue
        model = Causal(name)
        passed += model.sentences("English", english[:n]) + model.sentences("Chinese", chinese[: max(n // 6, 1)])
        passed.append(model.window("\n".join(english[:10]), 64, 24))
        if model.model.config.max_position_embeddings == 1024:
            passed.append(model.window("\n".join(english[:50]), 1024, 512))
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main(*sys.argv[1:])
