"""Write the tests' tiny random encoders, with PyTorch's states for reference."""

import json
import string
from pathlib import Path

import torch
import transformers
from tokenizers import BertWordPieceTokenizer

from encoder import ROOT, word_vectors

LINES = ["she sat on the bank of a river today", "喝 茶", "money"]
PAIRS: list[tuple[str, ...]] = [
    ("the bank", "money"), ("喝 茶", "the river bank"), ("she sat on the bank of a river today", "the land beside some water"),
]
STEPS = 5
CHARACTERS = string.ascii_lowercase + ".,:;'打茶喝電話今天我他有個了的。，"
SIZES = {
    "hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2,
    "intermediate_size": 24, "max_position_embeddings": 40,
}


def randomise(model: torch.nn.Module) -> None:
    for name, weight in model.named_parameters():
        # Not the usual zeros and ones, under which a misplaced tensor would not show.
        torch.nn.init.normal_(weight, float("orm.weight" in name), 0.3)


def write_masked(config: transformers.PretrainedConfig, wordpiece: BertWordPieceTokenizer) -> None:
    """Write a model with a masked-word head, and its logits for a masked and a visible word."""
    config.tie_word_embeddings = config.model_type != "roberta"
    model = transformers.AutoModelForMaskedLM.from_config(config).eval()
    randomise(model)
    folder = ROOT / "internal" / "transformer" / "testdata" / f"{config.model_type}-masked"
    model.save_pretrained(folder)
    wordpiece.save(str(folder / "tokenizer.json"), pretty=False)
    logits = model(torch.tensor([wordpiece.encode("the [MASK] of a river").ids])).logits[0, [2, -2]]
    Path(folder / "logits.json").write_text(json.dumps(logits.detach().numpy().astype(float).round(5).tolist()) + "\n")


def write_classifier(config: transformers.PretrainedConfig, wordpiece: BertWordPieceTokenizer) -> None:
    """Write a model that classifies pairs, with its logits and the losses of training it."""
    model = transformers.AutoModelForSequenceClassification.from_config(config).eval()
    randomise(model)
    folder = ROOT / "internal" / "transformer" / "testdata" / f"{config.model_type}-pairs"
    model.save_pretrained(folder)
    wordpiece.save(str(folder / "tokenizer.json"), pretty=False)
    write_training(model, folder, PAIRS, [[1], [0], [1]])


def write_training(model: transformers.PreTrainedModel, folder: Path, texts: list[tuple[str, ...]], classes: list[list[int]]) -> None:
    """Write the logits of the texts, and the losses of AdamW on them with train.Run's schedule and no dropout."""
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_file=str(folder / "tokenizer.json"), pad_token="[PAD]")
    batch = tokenizer(*map(list, zip(*texts)), padding=True, truncation=True, max_length=30,
                      return_token_type_ids=model.config.model_type in ("bert", "roberta"), return_tensors="pt")
    logits = model(**batch).logits.detach().numpy().astype(float).round(5).tolist()
    width = batch["input_ids"].shape[1] if len(texts[0]) == 1 else 1
    labels = torch.tensor([row + [-100] * (width - len(row)) for row in classes])
    optimiser, losses = torch.optim.AdamW(model.parameters(), eps=1e-7, weight_decay=0.01), []
    for step in range(STEPS):
        optimiser.param_groups[0]["lr"] = 0.003 * (1 - (step + 0.5) / STEPS) / 0.97
        optimiser.zero_grad()
        loss = model(**batch, labels=labels).loss
        loss.backward()
        optimiser.step()
        losses.append(round(loss.item(), 5))
    Path(folder / "training.json").write_text(json.dumps({"logits": logits, "losses": losses}) + "\n")


def main() -> None:
    pieces = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", "[MASK]", "the", "bank", "river", "money", *CHARACTERS]
    pieces += ["##" + letter for letter in string.ascii_lowercase]
    wordpiece = BertWordPieceTokenizer({piece: i for i, piece in enumerate(pieces)})
    for kind in ("bert", "distilbert", "roberta", "xlm-roberta", "mpnet"):
        torch.manual_seed(1)
        sizes = dict(SIZES)
        if kind == "distilbert":
            sizes["hidden_dim"] = sizes.pop("intermediate_size")
        config = transformers.AutoConfig.for_model(kind, vocab_size=len(pieces), **sizes)
        # With a task head, so that the tensors' names have their prefix.
        model = transformers.AutoModelForTokenClassification.from_config(config).eval()
        randomise(model)
        folder = ROOT / "internal" / "transformer" / "testdata" / kind
        model.save_pretrained(folder)
        wordpiece.save(str(folder / "tokenizer.json"), pretty=False)
        tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_file=str(folder / "tokenizer.json"))
        states = {line: word_vectors(model.base_model, tokenizer, line).astype(float).round(6).tolist() for line in LINES}
        Path(folder / "states.json").write_text(json.dumps(states, ensure_ascii=False) + "\n", encoding="utf-8")
        if kind in ("bert", "distilbert", "roberta"):
            write_masked(config, wordpiece)
            write_classifier(config, wordpiece)
        if kind in ("bert", "mpnet"):
            write_training(model, folder, [("the bank money",), ("喝 茶",)], [[-100, 0, -100, 1], [-100, 1, 1]])


if __name__ == "__main__":
    main()
