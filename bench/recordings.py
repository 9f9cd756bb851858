"""Check yuyi's reading of recordings against pympi, praatio, srt, webvtt-py and csv.

    python bench/recordings.py bin/yuyi FILE...

Each file becomes a corpus in an empty store. The run fails unless its exported
annotations are the peer's: the same tier, start, end and value, as many times.
Subtitles are compared by cue, without white space or tags. Each SRT file is
also turned into WebVTT by webvtt-py, and checked as that.
"""

import argparse
import csv
import gzip
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import pympi
import srt
import webvtt
from praatio import textgrid

Annotation = tuple[str, float, float, str]


def seconds(clock: str) -> float:
    return float(sum(float(field) * 60**i for i, field in enumerate(reversed(clock.split(":")))))


def elan(path: Path) -> Iterator[Annotation]:
    """pympi gives a slot that has no time as None, so the nearest ones on the tier stand in."""
    eaf = pympi.Eaf(str(path))
    origin = int(eaf.media_descriptors[0].get("TIME_ORIGIN", 0)) if eaf.media_descriptors else 0
    for name, (aligned, referring, *_) in eaf.tiers.items():
        before, after = {a[1]: a[0] for a in aligned.values()}, {a[0]: a[1] for a in aligned.values()}
        for start, end, value, _ in aligned.values():
            while eaf.timeslots[start] is None:
                start = before[start]
            while eaf.timeslots[end] is None:
                end = after[end]
            yield name, (eaf.timeslots[start] + origin) / 1000, (eaf.timeslots[end] + origin) / 1000, value
        for key, (_, value, *_) in referring.items():
            start, end, *_ = eaf.get_parent_aligned_annotation(key)
            yield name, (eaf.timeslots[start] + origin) / 1000, (eaf.timeslots[end] + origin) / 1000, value


def peer(path: Path) -> Iterator[Annotation]:
    match path.suffix.lower():
        case ".eaf":
            yield from elan(path)
        case ".textgrid":
            for tier in textgrid.openTextgrid(str(path), False, reportingMode="silence").tiers:
                yield from ((tier.name, entry[0], entry[-2], entry[-1]) for entry in tier.entries)
        case ".srt":
            for cue in srt.parse(path.read_text("utf-8-sig")):
                yield "", cue.start.total_seconds(), cue.end.total_seconds(), re.sub("</?[biu]>", "", cue.content)
        case ".vtt":
            yield from (("", seconds(cue.start), seconds(cue.end), cue.text) for cue in webvtt.read(str(path)))
        case _:
            for row in csv.DictReader(path.read_text("utf-8-sig").splitlines(keepends=True)):
                yield "text", seconds(row["from"]), seconds(row["to"]), row["text"]


def ours(yuyi: str, path: Path) -> Iterator[Annotation]:
    with tempfile.TemporaryDirectory() as home:
        env = os.environ | {"YUYI_HOME": home}
        subprocess.run([yuyi, "corpus", "add", "c", str(path), "--tier", "*"], env=env, check=True, capture_output=True)
        lines = subprocess.check_output([yuyi, "corpus", "export", "c", "--format", "jsonl"], env=env).splitlines()
    for region in (region for line in lines for region in json.loads(line)["regions"]):
        if region["name"] == "annotation":
            a = region["attributes"]
            yield a.get("tier", ""), float(a["start"]), float(a["end"]), a["value"]


def tally(annotations: Iterable[Annotation], by_cue: bool) -> Counter[Annotation]:
    found = [(tier, round(start, 6), round(end, 6), value.strip()) for tier, start, end, value in annotations if value and value.strip()]
    if not by_cue:
        return Counter(found)
    cues: dict[tuple[float, float], list[str]] = defaultdict(list)
    for _, start, end, value in found:
        cues[start, end] += "".join(value.split())
    return Counter(("", start, end, "".join(sorted(letters))) for (start, end), letters in cues.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("yuyi")
    parser.add_argument("files", nargs="+", type=Path)
    args = parser.parse_args()
    failed = False
    with tempfile.TemporaryDirectory() as scratch:
        for path in args.files:
            if path.suffix == ".gz":
                data, path = gzip.decompress(path.read_bytes()), Path(scratch, path.stem)
                path.write_bytes(data)
            if path.suffix == ".srt":
                args.files.append(Path(scratch, path.stem + ".vtt"))
                webvtt.from_srt(str(path)).save(str(args.files[-1]))
            by_cue = path.suffix in (".srt", ".vtt")
            got, wanted = tally(ours(args.yuyi, path), by_cue), tally(peer(path), by_cue)
            print(f"{path.name}\t{wanted.total()} annotations\t{(wanted - got).total()} missing\t{(got - wanted).total()} extra")
            for annotation in [*(wanted - got), *(got - wanted)][:4]:
                print("\t", annotation)
            failed |= got != wanted
    sys.exit(failed)


if __name__ == "__main__":
    main()
