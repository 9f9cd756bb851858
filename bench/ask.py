"""Score `yuyi ask` on questions with known answers, and audit what it shows.

Usage: ask.py YUYI QUESTIONS.tsv ENGLISH CHINESE [--every N] [--skip KINDS] [-- FLAGS OF ASK]
ENGLISH and CHINESE name two corpora with dates. pwn30 and cwn must be installed.

An answer is right if it has what yuyi's plain commands give for the row's kind and
word, so this measures understanding and wording, and not the tagger. The audit runs
each cited command again, and seeks every quotation, id and number in what it prints.
"""

import argparse
import functools
import json
import re
import shlex
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from typing import Any

HAN = re.compile("[\u3400-\u9fff]")
QUOTE = re.compile(r"“([^“”]*)”|「([^「」]*)」|\"([^\"]*)\"")
ID = re.compile(r"[\w.'-]+%\d[\w:-]*|[\w'-]+\.[nvasr]\.\d\d|\b0\d{7}\b", re.ASCII)
NUMBER = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?%?")
TYPES = {
    "hypernym": "hypernym instance_hypernym", "hyponym": "hyponym instance_hyponym", "instance": "instance_hyponym",
    "meronym": "mero_part meronym", "holonym": "holo_part holonym", "member": "mero_member", "group": "holo_member",
    "substance": "mero_substance", "product": "holo_substance", "entail": "entails", "entailed": "is_entailed_by",
    "cause": "causes", "caused": "is_caused_by",
}  # fmt: skip


@functools.cache
def run(yuyi: str, *args: str) -> Any:
    done = subprocess.run([yuyi, *args, "--format", "json"], capture_output=True, text=True, check=False)
    return json.loads(done.stdout) if done.returncode == 0 else None


def leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, dict):
        if "hit" in value:
            yield value["left"] + value["hit"] + value["right"]
        value = list(value.values())
    elif isinstance(value, list):
        yield len(value)
    else:
        yield value
        return
    for item in value:
        yield from leaves(item)


def expected(yuyi: str, kind: str, word: str, detail: str, corpus: str) -> list[list[str]] | None:
    """The answer must have one string of each list. None means that there is no evidence."""
    senses = [s for s in run(yuyi, "wordnet", "show", word)["senses"] if s["lemma"].lower() == word.lower()] if word else []
    if kind in ("senses", "define", "sense", "related", "shares") and not senses:
        return None
    match kind:
        case "senses":
            return [[str(sum(not detail or s["pos"][0] == detail[0].upper() for s in senses))]]
        case "define":
            return [[senses[0]["definition"]]]
        case "sense":
            tokens = [t for record in run(yuyi, "tag", "--text", detail) for t in record["tokens"]]
            chosen = [t["sense"] for t in tokens if "sense" in t and word in t["lemma"]]
            return [chosen or [s["id"] for s in senses]]
        case "related":
            steps = [r for s in run(yuyi, "wordnet", "relations", word)["synsets"] for r in s["relations"]]
            words = [w for r in steps if r["type"] in TYPES.get(detail, detail).split() for w in r["target"]["words"]]
            if detail == "synonym":
                words += [w for s in senses for w in s["synonyms"]]
            return [[w for w in words if w != word]] if words else [[word]]
        case "isa":
            above = run(yuyi, "wordnet", "relations", word, "--type", "hypernym,instance_hypernym", "--closure")
            if not above or not run(yuyi, "wordnet", "show", detail)["senses"]:
                return None
            holds = any(detail in r["target"]["words"] for s in above["synsets"] for r in s["relations"])
            return [["Yes", "是的"] if holds else ["No", "不是"]]
        case "compare":
            firsts = [run(yuyi, "wordnet", "show", w)["senses"][:1] for w in (word, detail)]
            return [[s[0]["definition"]] for s in firsts] if all(firsts) else None
        case "similarity":
            score = run(yuyi, "wordnet", "similarity", word, detail, "--measure", "wup")
            return score and [[f"{score['value']:.3f}"] if score["value"] else ["similarity", "相似度"]]
        case "count":
            return [[str(run(yuyi, "search", corpus, word, "--count")["total"])]]
        case "top":
            return [[run(yuyi, "corpus", "freq", corpus, "--no-punct", "--limit", "1", *(["--pos", detail] if detail else []))["rows"][0]["word"]]]
        case "size":
            return [[str(run(yuyi, "corpus", "info", corpus)[detail or "tokens"])]]
        case "shares":
            shares = run(yuyi, "sense", "freq", word, "--corpus", corpus)
            return shares and [[shares["senses"][0]["definition"]]]
        case "collocates":
            found = [run(yuyi, "corpus", "collocates", corpus, word, "--no-punct", "--min-count", n)["collocates"] for n in "31"]
            return [[c["collocate"] for c in (found[0] or found[1])[:3]]] if found[1] else None
        case "trend":
            years = run(yuyi, "search", corpus, word, "--by", "date:year")
            return [[g["values"][0]] for g in years["groups"]] if years["total"] else None
        case "examples":
            hits = run(yuyi, "search", corpus, word, "--context", "s", "--limit", "0")["hits"]
            texts = [h["left"] + h["hit"] + h["right"] for h in hits] or [e for s in senses for e in s["examples"]]
            return [texts] if texts else None
        case "like":
            return [[run(yuyi, "corpus", "similar", corpus, detail)["passages"][0]["text"]]]
        case "wordfor":
            return [[s["lemma"] for s in run(yuyi, "wordnet", "find", "--like", detail, "--limit", "3")["senses"]]]
        case "translate":
            shown = run(yuyi, "wordnet", "show", word, "--wordnet", "all")["senses"]
            words = [w for s in shown for t in s["translations"] for w in t["words"] if bool(HAN.search(w)) != bool(HAN.search(word))]
            return [words] if words else None
    return None


def flat(s: str) -> str:
    return " ".join(s.split())


def is_right(answer: dict[str, Any], wanted: list[list[str]] | None) -> bool:
    if wanted is None:
        return bool(answer["status"] != "answered")
    text = flat(re.sub(r"\[\d+\]", "", answer["answer"]))
    return all(any(re.search(rf"(?<![0-9A-Za-z]){re.escape(flat(s))}(?![0-9A-Za-z])", text) for s in some) for some in wanted)


def invented(yuyi: str, answer: dict[str, Any], asked: str) -> Iterator[str]:
    """Yields whatever the answer shows that its own line's commands do not."""
    cited = {c["n"]: c for c in answer["citations"]}
    yield from (f"unused citation {n}" for n in cited if f"[{n}]" not in answer["answer"])
    for line in answer["answer"].split("\n"):
        marks = re.search(r"(?:\[\d+\])*$", line)
        assert marks
        own = [cited[int(n)] for n in re.findall(r"\d+", marks[0])]
        values = [v for c in own for v in leaves(run(yuyi, *shlex.split(c["command"])[1:]))]
        for c in own:
            if "sense" in c:
                shown = run(yuyi, "wordnet", "show", c["sense"], "--wordnet", "all")["senses"]
                values += [s[key] for s in shown for key in ("definition", "lemma")]
                yield from [] if shown else [c["sense"]]
        texts = sorted({flat(v) for v in values if isinstance(v, str) and v}, key=len, reverse=True)
        line = line[: marks.start()]
        for text in texts:  # a source's own quotation marks and digits are not the answer's
            if len(text) > 1 and re.search(r"[\d“”「」\"]", text):
                line = line.replace(text, "")
        for quote in ("".join(groups).strip(" .,。") for groups in QUOTE.findall(line)):
            if not any(quote.lower() in text.lower() for text in [*texts, asked, *(c["command"] for c in own)]):
                yield quote
        line = QUOTE.sub("", line)
        yield from ID.findall(line)
        numbers = [v for v in values if isinstance(v, int | float)]
        for written in NUMBER.findall(ID.sub("", line)):
            digits, scale = written.rstrip("%").replace(",", ""), 100 if written.endswith("%") else 1
            unit = 10 ** -len(digits.partition(".")[2])
            if not any(abs(v * scale - float(digits)) <= unit * 0.501 for v in numbers) and not any(digits in c["command"] for c in own):
                yield written


def main() -> None:
    parser = argparse.ArgumentParser()
    for name in ("yuyi", "questions", "english", "chinese"):
        parser.add_argument(name)
    parser.add_argument("--every", type=int, default=1, help="take every Nth question")
    parser.add_argument("--skip", default="", help="kinds to leave out, with commas between them")
    parser.add_argument("flags", nargs="*")
    args = parser.parse_intermixed_args()
    with open(args.questions, encoding="utf-8") as file:
        rows = [line.rstrip("\n").split("\t") for line in file if not line.startswith("#")]
    tally: Counter[str] = Counter()
    for kind, word, detail, asked in [row for row in rows if row[0] not in args.skip.split(",")][:: args.every]:
        *history, question = asked.split(" || ")
        corpus = args.chinese if HAN.search(word or detail + question) else args.english
        answer = run(args.yuyi, "ask", question, "--corpus", corpus, *(f"--history={q}" for q in history), *args.flags)
        if answer is None:
            print("failed:", asked, flush=True)
            tally.update(["questions", "failed"])
            continue
        right = is_right(answer, expected(args.yuyi, kind, word, detail, corpus))
        faults = list(invented(args.yuyi, answer, f"{asked} {word}"))
        by = answer["worded_by"]
        tally.update({"questions": 1, "right": right, f"worded by {by}": 1, f"right by {by}": right})
        tally.update({"invented": len(faults), "sentences removed": len(answer["removed"])})
        if not right or faults:
            print("wrong:" if not right else f"invented {faults}:", asked, "=>", flat(answer["answer"])[:200], flush=True)
    print(", ".join(f"{name} {n}" for name, n in tally.items()), f"({tally['right'] / tally['questions']:.1%} right)")
    sys.exit(tally["invented"] > 0)


if __name__ == "__main__":
    main()
