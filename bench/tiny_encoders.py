"""Write the tests' tiny random encoders, with PyTorch's states for reference."""

import json
import string
from pathlib import Path

import torch
import transformers
from tokenizers import BertWordPieceTokenizer

from encoder import ROOT, word_vectors

LINES = ["she sat on the bank of a river today", "喝 茶", "money"]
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


if __name__ == "__main__":
    main()
