"""Compare yuyi's decoders with PyTorch's and llama.cpp's.

    python bench/decode.py parity SENTENCES.txt [--model ID ...]
    python bench/decode.py speed [--model ID] [--llama-bench PATH --gguf FILE]

Parity compares the log-probability of every token of some sentences, and greedy
text, with PyTorch's in fp32; the exit status is 1 if fp32 misses. Speed is the best of
three runs' tokens a second after the first token, so loading is left out. Each side has as many threads
as PyTorch takes, which OMP_NUM_THREADS sets.
"""

import argparse
import json
import math
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import torch
import transformers

from encoder import ROOT

MODELS = ["openai-community/gpt2", "HuggingFaceTB/SmolLM2-135M-Instruct"]
PROMPT = "She sat on the bank of the river and"
THREADS = torch.get_num_threads()
RUNS = 3


def load(name: str, dtype: torch.dtype) -> tuple[Any, Any]:
    return transformers.AutoTokenizer.from_pretrained(name), transformers.AutoModelForCausalLM.from_pretrained(
        name, dtype=dtype
    ).eval()


def generate(yuyi: Path, model: str, precision: str, prompt: str, tokens: int) -> tuple[list[int], float]:
    """Return the greedy tokens, and how many came a second."""
    command = [
        str(yuyi),
        "lm",
        "generate",
        "--text",
        prompt,
        "--model",
        model,
        "--precision",
        precision,
        "--max-tokens",
        str(tokens),
        "--format",
        "jsonl",
    ]
    command += ["--threads", str(THREADS)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        steps = [(json.loads(line), time.perf_counter()) for line in process.stdout][:-1]
    if process.returncode:
        sys.exit(f"{command} failed")
    return [step["ids"][0] for step, _ in steps], (len(steps) - 1) / max(steps[-1][1] - steps[0][1], 1e-9)


def parity(args: argparse.Namespace, name: str, scorer: Path) -> bool:
    tokenizer, model = load(name, torch.float32)
    lines = args.sentences.read_text(encoding="utf-8").splitlines()[: args.limit]
    # The last text takes several steps of the KV cache.
    texts = [tokenizer(line).input_ids for line in lines] + [tokenizer(" ".join(lines)).input_ids[:600]]
    logs = [model(torch.tensor([ids])).logits[0, :-1].log_softmax(-1).gather(1, torch.tensor(ids)[1:, None]) for ids in texts]
    want = torch.cat(logs)[:, 0] / math.log(2)
    prompts = [" ".join(line.split()[:6]) for line in lines[:3]]
    greedy = []
    for prompt in prompts:
        batch = tokenizer(prompt, return_tensors="pt")
        greedy.append(
            model.generate(**batch, max_new_tokens=40, do_sample=False, pad_token_id=0)[0, batch.input_ids.shape[1] :].tolist()
        )
    passed = True
    for precision in args.precision:
        answer = subprocess.run(
            [str(scorer), name, precision], input=json.dumps(texts).encode(), stdout=subprocess.PIPE, check=True
        ).stdout
        got = torch.tensor(json.loads(answer)) / math.log(2)
        same = sum(
            generate(args.yuyi, name, precision, prompt, 40)[0] == ids for prompt, ids in zip(prompts, greedy, strict=True)
        )
        off = (got - want).abs()
        print(
            f"{name} {precision}: {len(off)} tokens are off by {off.mean():.5f} bits on average and {off.max():.5f} at most; "
            f"perplexity {2 ** -got.mean():.2f} against {2 ** -want.mean():.2f}; {same} of {len(prompts)} greedy texts are the same",
            flush=True,
        )
        passed &= precision != "fp32" or bool(off.max() <= 0.02) and same == len(prompts)
    return passed


def torch_speed(name: str, dtype: torch.dtype, tokens: int) -> float:
    """A bare loop over the KV cache, which is faster than model.generate."""
    tokenizer, model = load(name, dtype)
    best = 0.0
    for _ in range(RUNS):
        output = model(torch.tensor([tokenizer(PROMPT).input_ids]), logits_to_keep=1)
        start = time.perf_counter()
        for _ in range(tokens - 1):
            output = model(output.logits[:, -1:].argmax(-1), past_key_values=output.past_key_values)
        best = max(best, (tokens - 1) / (time.perf_counter() - start))
    return best


def speed(args: argparse.Namespace, name: str) -> None:
    peers = {
        "PyTorch fp32": torch_speed(name, torch.float32, args.tokens),
        "PyTorch bf16": torch_speed(name, torch.bfloat16, args.tokens),
    }
    if args.gguf:
        command = [
            args.llama_bench,
            "-m",
            args.gguf,
            "-p",
            "0",
            "-n",
            str(args.tokens),
            "-t",
            str(THREADS),
            "-r",
            str(RUNS),
            "-o",
            "json",
        ]
        peers["llama.cpp"] = max(json.loads(subprocess.run(command, capture_output=True, check=True).stdout)[0]["samples_ts"])
    print(f"{name}, tokens a second: " + ", ".join(f"{peer} {rate:.0f}" for peer, rate in peers.items()))
    for precision in args.precision:
        runs = [generate(args.yuyi, name, precision, PROMPT, args.tokens) for _ in range(RUNS)]
        ours = max(rate for _, rate in runs)
        print(
            f"yuyi {precision}: {ours:.0f} over {len(runs[0][0])} tokens; "
            + ", ".join(f"{ours / rate:.2f} times {peer}" for peer, rate in peers.items())
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=["parity", "speed"])
    parser.add_argument("sentences", type=Path, nargs="?", help="one a line")
    parser.add_argument("--model", nargs="+", default=MODELS)
    parser.add_argument("--precision", nargs="+", default=["fp32", "int16", "bf16", "int8"])
    parser.add_argument("--limit", type=int, default=30, help="of sentences")
    parser.add_argument("--tokens", type=int, default=128)
    parser.add_argument("--yuyi", type=Path, default=ROOT / "bin" / "yuyi")
    parser.add_argument("--llama-bench", default="llama-bench")
    parser.add_argument("--gguf", help="the one --model, in Q8_0")
    args = parser.parse_args()
    if args.task == "parity" and not args.sentences or args.gguf and len(args.model) > 1:
        parser.error("parity needs sentences, and --gguf one --model")
    transformers.logging.disable_progress_bar()
    with torch.inference_mode(), tempfile.TemporaryDirectory() as folder:
        if args.task == "speed":
            for name in args.model:
                speed(args, name)
            return
        subprocess.run(["go", "build", "-o", f"{folder}/decode", "./decode"], cwd=ROOT / "bench", check=True)
        passed = [parity(args, name, Path(folder, "decode")) for name in args.model]
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
