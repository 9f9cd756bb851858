"""Write internal/subword/testdata: three tiny tokenisers, variations on them, and
what Hugging Face's library makes of a few texts with each.

    python bench/subword_fixtures.py
"""

import base64
import json
import struct
from pathlib import Path
from typing import Any

from tokenizers import Encoding, Tokenizer, pre_tokenizers

Json = dict[str, Any]
TESTDATA = Path(__file__).resolve().parent.parent / "internal/subword/testdata"

TEXTS = [
    "",
    "The banks, they're  banking 2024! ",
    " Café\u00a0İ 銀行\u200b한\x01 ﬁ😀",
    "e\u0301\u0323 ＡB\t\n a..b-½\u0898",
    "\x01a [SEP] <s>b  <mask>  Bank xbank aaaaa",
]
LLAMA_3_WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)


def stage(kind: str, **settings: object) -> Json:
    return {"type": kind, **settings}


def added(content: str, *flags: str) -> Json:
    names = ["single_word", "lstrip", "rstrip", "normalized", "special"]
    return {"id": 0, "content": content} | {name: name in flags for name in names}


def numbered(pieces: list[str]) -> dict[str, int]:
    return {piece: i for i, piece in enumerate(pieces)}


def template(first: str, last: str, ids: dict[str, int]) -> Json:
    single = [
        {"SpecialToken": {"id": first, "type_id": 0}},
        {"Sequence": {"id": "A", "type_id": 0}},
        {"SpecialToken": {"id": last, "type_id": 0}},
    ]
    specials = {s: {"id": s, "ids": [ids[s]], "tokens": [s]} for s in (first, last)}
    return stage("TemplateProcessing", single=single, pair=single, special_tokens=specials)


def charsmap(table: dict[str, str]) -> str:
    """Compile replacements into a double array of 256 units (see charsmap.go)."""
    units, taken, bases, blob = [0] * 256, {0}, set[int](), bytearray()

    def build(node: int, below: dict[bytes, str]) -> None:
        labels = sorted({key[0] if key else 0 for key in below})
        base = next(b for b in range(256) if b not in bases and not taken & {b ^ c for c in labels})
        bases.add(base)
        taken.update(base ^ c for c in labels)
        units[node] |= (node ^ base) << 10
        for c in labels:
            if c == 0:
                units[node] |= 1 << 8
                units[base] = 1 << 31 | len(blob)
                blob.extend(below[b""].encode() + b"\0")
            else:
                units[base ^ c] = c
                build(base ^ c, {k[1:]: v for k, v in below.items() if k[:1] == bytes([c])})

    build(0, {key.encode(): value for key, value in table.items()})
    return base64.b64encode(struct.pack("<257I", 1024, *units) + blob).decode()


def bert(clean: bool, chinese: bool, accents: bool | None, lower: bool) -> Json:
    return stage("BertNormalizer", clean_text=clean, handle_chinese_chars=chinese, strip_accents=accents, lowercase=lower)


def byte_level(prefix: bool = False, trim: bool = False, regex: bool = True) -> Json:
    return stage("ByteLevel", add_prefix_space=prefix, trim_offsets=trim, use_regex=regex)


def metaspace(scheme: str = "always", split: bool = True) -> Json:
    return stage("Metaspace", replacement="▁", prepend_scheme=scheme, split=split)


def wordpiece() -> Json:
    ids = numbered(
        [
            "[UNK]",
            "[CLS]",
            "[SEP]",
            "the",
            "they",
            "bank",
            "##s",
            "##ing",
            "cafe",
            "a",
            "##a",
            "##aa",
            "b",
            "e",
            "i",
            "re",
            ",",
            ".",
            "'",
            "[",
            "]",
            "sep",
            "銀",
            "行",
            "20",
            "##24",
        ]
    )
    return {
        "added_tokens": [added(s, "special") for s in ("[UNK]", "[CLS]", "[SEP]")],
        "normalizer": bert(True, True, None, True),
        "pre_tokenizer": stage("BertPreTokenizer"),
        "post_processor": template("[CLS]", "[SEP]", ids),
        "model": stage("WordPiece", unk_token="[UNK]", continuing_subword_prefix="##", max_input_chars_per_word=8, vocab=ids),
    }


def bpe() -> Json:
    merges = [
        "a a",
        "a n",
        "Ġ b",
        "an k",
        "Ġb ank",
        "h e",
        "T he",
        "i n",
        "in g",
        "r e",
        "' re",
        "Ġ Ġ",
        "aa aa",
        "2 0",
        "Ã ©",
        "é Ĭ",
    ]
    pieces = ["<s>", "</s>", *sorted(pre_tokenizers.ByteLevel.alphabet()), *(m.replace(" ", "") for m in merges)]
    return {
        "added_tokens": [added("<s>", "special"), added("</s>", "special"), added("<mask>", "special", "lstrip")],
        "pre_tokenizer": byte_level(),
        "post_processor": stage("RobertaProcessing", cls=["<s>", 0], sep=["</s>", 1], trim_offsets=True, add_prefix_space=False),
        "model": stage("BPE", vocab=numbered(pieces), merges=merges),
    }


def unigram() -> Json:
    pieces = [
        "▁",
        "a",
        "aa",
        "▁bank",
        "s",
        "ing",
        "▁The",
        "▁b",
        "ank",
        "b",
        "e",
        "é",
        "fi",
        "A",
        "B",
        "<",
        ">",
        ".",
        "銀行",
        "行",
        "▁a",
    ]
    vocab = [["<s>", 0.0], ["</s>", 0.0], ["<unk>", 0.0], *([p, -2 - i % 7 / 3] for i, p in enumerate(pieces))]
    table = {"\x01": "", "\t": " ", "\u00a0": " ", "ﬁ": "fi", "Ａ": "A", "e\u0301": "é"}
    return {
        "added_tokens": [added(s, "special") for s in ("<s>", "</s>", "<unk>")],
        "normalizer": stage("Precompiled", precompiled_charsmap=charsmap(table)),
        "pre_tokenizer": stage("Sequence", pretokenizers=[stage("WhitespaceSplit"), metaspace()]),
        "post_processor": template("<s>", "</s>", {"<s>": 0, "</s>": 1}),
        "model": stage("Unigram", unk_id=2, vocab=vocab),
    }


BASES = {"wordpiece": wordpiece(), "bpe": bpe(), "unigram": unigram()}


def variations() -> dict[str, tuple[str, Json]]:
    """Each is a base and the parts that replace the base's.

    Normalisers go with BPE, whose ids show every byte, and splitters with
    WordPiece, whose offsets show every word.
    """
    normalizers = {kind: stage(kind) for kind in ("NFC", "NFD", "NFKC", "NFKD", "Lowercase", "StripAccents")} | {
        "Bert uncased": bert(True, True, None, True),
        "Bert accents kept": bert(False, False, False, True),
        "Strip": stage("Strip", strip_left=True, strip_right=True),
        "Replace string": stage("Replace", pattern={"String": ".."}, content="…!"),
        "Replace regex": stage("Replace", pattern={"Regex": r"\s{2,}|\d"}, content=" "),
        "Sequence": stage("Sequence", normalizers=[stage("NFKD"), stage("StripAccents"), stage("Lowercase")]),
    }
    splitters = {kind: stage(kind) for kind in ("BertPreTokenizer", "Whitespace", "WhitespaceSplit", "Punctuation")} | {
        "Digits": stage("Digits", individual_digits=False),
        "Digits apart": stage("Digits", individual_digits=True),
        "GPT-2 words": byte_level(),
        "Split inverted": stage("Split", pattern={"Regex": r"[^\s.]+"}, behavior="Removed", invert=True),
    }
    for behavior in ("Removed", "Isolated", "MergedWithPrevious", "MergedWithNext", "Contiguous"):
        splitters[f"Split {behavior}"] = stage("Split", pattern={"String": " "}, behavior=behavior, invert=False)
    tokens = [
        added("<mask>", "special", "lstrip", "rstrip"),
        added("BANK", "normalized", "single_word"),
        added("aa", "normalized"),
        added("aaa", "normalized", "rstrip"),
    ]
    gappy = stage("BPE", vocab=numbered(["?", "a", "b", "n", "Ġ", "an"]), merges=[["a", "n"]])
    framing = stage("BertProcessing", cls=["</s>", 1], sep=["<s>", 0])
    spaced = stage(
        "Sequence", normalizers=[stage("Prepend", prepend="▁"), stage("Replace", pattern={"String": " "}, content="▁")]
    )
    spelt = stage(
        "BPE",
        unk_token="<unk>",
        fuse_unk=True,
        byte_fallback=True,
        merges=[["▁", "b"], ["a", "n"]],
        vocab=numbered(["<unk>", "▁", "a", "b", "n", "▁b", "an", *(f"<0x{byte:02X}>" for byte in range(256))]),
    )
    words = stage("Split", pattern={"Regex": LLAMA_3_WORDS}, behavior="Isolated", invert=False)
    return (
        {name: (name, {}) for name in BASES}
        | {name: ("bpe", {"normalizer": n, "post_processor": None}) for name, n in normalizers.items()}
        | {name: ("wordpiece", {"normalizer": None, "pre_tokenizer": p}) for name, p in splitters.items()}
        | {
            "added tokens": ("bpe", {"added_tokens": tokens, "normalizer": stage("Lowercase")}),
            "prefix space": (
                "bpe",
                {
                    "pre_tokenizer": byte_level(prefix=True),
                    "post_processor": stage("Sequence", processors=[byte_level(True, True), framing]),
                },
            ),
            "no regex": ("bpe", {"pre_tokenizer": byte_level(regex=False)}),
            "missing bytes": ("bpe", {"model": gappy, "post_processor": None}),
            "unknown bytes": ("bpe", {"model": gappy | {"unk_token": "?"}, "post_processor": None}),
            "fused unknowns": ("bpe", {"model": gappy | {"unk_token": "?", "fuse_unk": True}, "post_processor": None}),
            "whole words": (
                "bpe",
                {"model": gappy | {"ignore_merges": True, "vocab": gappy["vocab"] | {"Ġbanks": 6}}, "post_processor": None},
            ),
            "Llama 2": ("bpe", {"normalizer": spaced, "pre_tokenizer": None, "model": spelt, "post_processor": None}),
            "Llama 3": ("bpe", {"pre_tokenizer": stage("Sequence", pretokenizers=[words, byte_level(regex=False)])}),
            "Llama 3 words": ("wordpiece", {"normalizer": None, "pre_tokenizer": words}),
            "Metaspace first": ("unigram", {"pre_tokenizer": metaspace("first", split=False)}),
            "Metaspace never": ("unigram", {"pre_tokenizer": metaspace("never")}),
        }
    )


def load(spec: Json, plain: bool = False) -> Tokenizer:
    """Load the peer, as the counterpart of Encode or of EncodePlain."""
    if plain and isinstance(spec["model"]["vocab"], list):
        # encode_special_tokens alone lets Unigram find "<s>" in its own vocabulary.
        specials = {token["content"] for token in spec["added_tokens"] if token["special"]}
        vocab = [[f"never {p} spelt" if p in specials else p, score] for p, score in spec["model"]["vocab"]]
        spec = spec | {"model": spec["model"] | {"vocab": vocab}}
    elif plain and "max_input_chars_per_word" in spec["model"] and spec["pre_tokenizer"]["type"] != "BertPreTokenizer":
        # The same goes for WordPiece where nothing splits "[SEP]" at its brackets.
        names = {token["content"]: f"never {token['content']} spelt" for token in spec["added_tokens"] if token["special"]}
        ids = {names.get(p, p): i for p, i in spec["model"]["vocab"].items()}
        spec = spec | {"model": spec["model"] | {"vocab": ids, "unk_token": names[spec["model"]["unk_token"]]}}
    tokenizer = Tokenizer.from_str(json.dumps(spec | {"truncation": None, "padding": None}))
    tokenizer.encode_special_tokens = plain
    return tokenizer


def brief(encoding: Encoding) -> str:
    return " ".join(f"{i}:{start}-{end}" for i, (start, end) in zip(encoding.ids, encoding.offsets, strict=True))


def main() -> None:
    TESTDATA.mkdir(exist_ok=True)
    for name, spec in BASES.items():
        parts = ",\n".join(f'"{key}": {json.dumps(part, ensure_ascii=False)}' for key, part in spec.items())
        (TESTDATA / f"{name}.json").write_text(f"{{\n{parts}\n}}\n", encoding="utf-8")
    cases = []
    for name, (base, parts_replaced) in variations().items():
        spec = BASES[base] | parts_replaced
        peer = load(spec)
        case = {
            "name": name,
            "base": base,
            "parts": parts_replaced,
            "size": peer.get_vocab_size(),
            "frame": peer.encode("").ids,
            "tokens": [brief(peer.encode(s, add_special_tokens=False)) for s in TEXTS],
            "plain": brief(load(spec, plain=True).encode(TEXTS[-1], add_special_tokens=False)),
        }
        cases.append(json.dumps(case))
    lines = ",\n".join(cases)
    (TESTDATA / "expected.json").write_text(f'{{"texts": {json.dumps(TEXTS)}, "cases": [\n{lines}\n]}}\n', encoding="utf-8")


if __name__ == "__main__":
    main()
