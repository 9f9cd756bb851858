"""The peers of bench/suite. Each function loads what it needs, and returns the work to be timed."""

import csv
import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeAlias, TypeVar

# Work returns what the suite compares with yuyi's answer, or None.
Work: TypeAlias = Callable[[], object]
T = TypeVar("T")


def read_lines(path: str) -> list[str]:
    return Path(path).read_text(encoding="utf-8").rstrip("\n").split("\n")


def read_texts(path: str) -> list[str]:
    return [json.loads(line)["text"] for line in read_lines(path)]


def read_rows(path: str) -> list[list[str]]:
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.reader(file))[1:]


def batches(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[i : i + size] for i in range(0, len(items), size))
