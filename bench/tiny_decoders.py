"""Write the tests' tiny random decoders, with PyTorch's results for reference."""

import json
from pathlib import Path
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

from encoder import ROOT
from tiny_encoders import randomise

TEXT = "she sat on the bank of the river, and drank 茶 all day"
SPECIAL = ["<|endoftext|>", "<|im_start|>", "<|im_end|>"]
TEMPLATE = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|im_start|>assistant\n{% endif %}"
)
LLAMA = {
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "intermediate_size": 32,
    "max_position_embeddings": 2048,
    "tie_word_embeddings": True,
}
SIZES: dict[str, dict[str, Any]] = {
    "gpt2": {"n_embd": 32, "n_layer": 2, "n_head": 2, "n_inner": 40, "n_positions": 128},
    "llama": LLAMA | {"tie_word_embeddings": False},
    "qwen2": LLAMA,
    "qwen3": LLAMA | {"head_dim": 16, "num_attention_heads": 2, "num_key_value_heads": 1, "attention_bias": True},
}
STRETCHED = {"factor": 4.0, "original_max_position_embeddings": 512}
# Changes to config.json, in the forms of transformers 4 and 5.
VARIANTS: dict[str, list[dict[str, Any]]] = {
    "gpt2": [{"scale_attn_by_inverse_layer_idx": True}, {"scale_attn_weights": False}],
    "llama": [
        {"model_type": "mistral", "sliding_window": 64},
        {"rope_parameters": None, "rope_theta": 50.0},
        {"rope_parameters": None, "rope_theta": 50.0, "rope_scaling": {"type": "linear", "factor": 2.0}},
        {"rope_parameters": {"rope_theta": 50.0, "rope_type": "dynamic", "factor": 2.0}},
        {
            "rope_parameters": {"rope_theta": 500.0, "rope_type": "llama3", "low_freq_factor": 1.0, "high_freq_factor": 8.0}
            | STRETCHED
        },
    ],
    "qwen3": [{"rope_parameters": {"rope_theta": 500.0, "rope_type": "yarn"} | STRETCHED}],
}


def make_tokenizer() -> transformers.PreTrainedTokenizerFast:
    bpe = Tokenizer(models.BPE())
    bpe.pre_tokenizer, bpe.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    bpe.train_from_iterator(
        ["the the the bank bank river"],
        trainers.BpeTrainer(special_tokens=SPECIAL, initial_alphabet=pre_tokenizers.ByteLevel.alphabet(), show_progress=False),
    )
    return transformers.PreTrainedTokenizerFast(tokenizer_object=bpe, bos_token=SPECIAL[0], eos_token=SPECIAL[0])


def rounded(values: torch.Tensor) -> Any:
    return values.numpy().astype(float).round(5).tolist()


def reference(folder: Path, changes: dict[str, Any], ids: torch.Tensor) -> dict[str, Any]:
    settings = {
        key: value for key, value in (json.loads((folder / "config.json").read_text()) | changes).items() if value is not None
    }
    config = transformers.AutoConfig.for_model(**json.loads(json.dumps(settings)))
    model = transformers.AutoModelForCausalLM.from_pretrained(folder, config=config, dtype=torch.float32).eval()
    output = model(ids, output_hidden_states=True)
    logs = output.logits[0, :-1].log_softmax(-1)
    result = {"changes": changes, "logProbs": rounded(logs.gather(1, ids[0, 1:, None])[:, 0])}
    if changes:
        return result

    def continuation(beams: int) -> Any:
        return model.generate(ids, max_new_tokens=12, do_sample=False, num_beams=beams, pad_token_id=0)[
            0, ids.shape[1] :
        ].tolist()

    return result | {
        "ids": ids[0].tolist(),
        "entropies": rounded(-(logs.exp() * logs).sum(-1)),
        "states": [rounded(state[0, -1]) for state in output.hidden_states],
        "greedy": continuation(1),
        "beam": continuation(3),
    }


def main() -> None:
    torch.set_grad_enabled(False)
    for kind, sizes in SIZES.items():
        torch.manual_seed(1)
        tokenizer = make_tokenizer()
        config = transformers.AutoConfig.for_model(kind, vocab_size=len(tokenizer), bos_token_id=0, eos_token_id=0, **sizes)
        model = transformers.AutoModelForCausalLM.from_config(config)
        randomise(model)
        for name, weight in model.named_parameters():
            weight += float(".ln_" in name and name.endswith("weight"))
        folder = ROOT / "internal" / "transformer" / "testdata" / kind
        model.to(torch.float16 if kind == "gpt2" else torch.bfloat16).save_pretrained(
            folder, max_shard_size="40KB" if kind == "llama" else "1GB"
        )
        tokenizer.chat_template = None if kind == "gpt2" else TEMPLATE
        tokenizer.save_pretrained(folder)
        tokenizer.backend_tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
        ids = torch.tensor([tokenizer(TEXT).input_ids])
        results = [reference(folder, changes, ids) for changes in [{}, *VARIANTS.get(kind, [])]]
        (folder / "reference.json").write_text(json.dumps(results) + "\n")


if __name__ == "__main__":
    main()
