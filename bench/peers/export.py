"""Set-up for runtime.py, which then needs no PyTorch."""

from pathlib import Path

from transformers import AutoTokenizer

from encoder import export
from peers import Work


def onnx(model: str, folder: str) -> Work:
    Path(folder).mkdir()
    export(Path(folder), model)
    return lambda: AutoTokenizer.from_pretrained(model).backend_tokenizer.save(f"{folder}/tokenizer.json")
