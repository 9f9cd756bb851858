"""Time `yuyi wordnet add` of WN-LMF beside `wn`'s, each as a whole process.

    python bench/lmf.py bin/yuyi [--wordnet pwn30] [--dtd WN-LMF-1.4.dtd]

The input is yuyi's export of a wordnet in $YUYI_HOME. Each program imports it
into an empty store. The run fails unless both find the same numbers of senses
and synsets, yuyi's second export equals its first, and the file fits the DTD.
"""

import argparse
import filecmp
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from lxml import etree

WN = """
import sys, wn
wn.config.data_directory = sys.argv[1]
"""
WN_ADD = WN + "wn.add(sys.argv[2], progress_handler=None)"
WN_COUNT = WN + "print(len(wn.senses()), len(wn.synsets()))"


def run(command: list[str], home: Path | None = None) -> tuple[str, float, float]:
    """Return a command's output, and its wall and CPU seconds."""
    env = os.environ | ({"YUYI_HOME": str(home)} if home else {})
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    output = subprocess.run(command, env=env, check=True, stdout=subprocess.PIPE, text=True).stdout
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return output, wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def validate(path: Path, dtd: Path) -> None:
    schema = etree.DTD(str(dtd))
    if not schema.validate(etree.parse(str(path))):
        sys.exit(f"the export does not fit the DTD: {schema.error_log[0]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("yuyi")
    parser.add_argument("--wordnet", default="pwn30")
    parser.add_argument("--dtd", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        first, second, store = work / "first.xml", work / "second.xml", work / "wn"
        store.mkdir()
        run([args.yuyi, "wordnet", "export", args.wordnet, "--output", str(first)])
        added, wall, cpu = run([args.yuyi, "wordnet", "add", str(first), "--format", "json"], work / "yuyi")
        _, peer_wall, peer_cpu = run([sys.executable, "-c", WN_ADD, str(store), str(first)])
        print(f"{first.stat().st_size / 1e6:.0f} MB of XML")
        print(f"yuyi  {wall:6.2f} s, {cpu:6.2f} s of CPU")
        print(f"wn    {peer_wall:6.2f} s, {peer_cpu:6.2f} s of CPU")
        print(f"ratio {peer_wall / wall:6.1f},   {peer_cpu / cpu:6.1f}", flush=True)

        info = json.loads(added)
        counted = run([sys.executable, "-c", WN_COUNT, str(store)])[0].split()
        if counted != [str(info["senses"]), str(info["synsets"])]:
            sys.exit(f"wn finds {counted} senses and synsets, and yuyi {info}")
        run([args.yuyi, "wordnet", "export", info["id"], "--output", str(second)], work / "yuyi")
        if not filecmp.cmp(first, second, shallow=False):
            sys.exit("the second export differs from the first")
        if args.dtd:
            validate(first, args.dtd)
        print("the checks pass")


if __name__ == "__main__":
    main()
