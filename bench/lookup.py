"""Time a whole-process `yuyi wordnet show` beside NLTK and `wn`, and check every synset's name.

Usage: lookup.py YUYI WORDNET [FOLDER]
WORDNET is the folder of Princeton's or NLTK's WordNet 3.0; NLTK wants its files
writable by their owner alone. FOLDER keeps the stores for another run, since
`wn` takes long to import.

yuyi gets pwn30 and three made-up wordnets that each have a word for every
synset, and prints translations and relations. The peers get WordNet 3.0 alone,
and print only words, definitions and examples.
"""

import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

WORDS = ["dog", "bank", "run"]
LANGUAGES = ["fra", "ita", "spa"]
NLTK = "import sys, nltk\nnltk.data.path.insert(0, sys.argv[1])\nfrom nltk.corpus import wordnet\n"
NLTK_SHOW = NLTK + "for s in wordnet.synsets(sys.argv[2]): print(s.lemma_names(), s.definition(), s.examples())"
NLTK_NAMES = NLTK + "for s in wordnet.all_synsets(): print(f'{s.offset():08}-{s.pos()}', s.name())"
WN = "import sys, wn\nwn.config.data_directory = sys.argv[1]\n"
WN_ADD = WN + "wn.add(sys.argv[2], progress_handler=None)"
WN_SHOW = WN + "for s in wn.synsets(sys.argv[2]): print(s.lemmas(), s.definition(), s.examples())"


def run(*command: str | Path) -> tuple[str, float, float]:
    """Return a command's output, and its wall and CPU seconds."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return output, wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def medians(runs: list[tuple[str, float, float]]) -> tuple[float, float]:
    return statistics.median(wall for _, wall, _ in runs), statistics.median(cpu for _, _, cpu in runs)


def install(yuyi: str, source: Path, work: Path, names: dict[str, str]) -> None:
    run(yuyi, "wordnet", "add", source, "--id", "pwn30", "--force")
    for language in LANGUAGES:
        tab = work / f"wn-data-{language}.tab"
        rows = [f"{synset}\t{language}:lemma\t{language} {name}\n" for synset, name in names.items()]
        tab.write_text(f"# Made up\t{language}\n" + "".join(rows), encoding="utf-8")
        run(yuyi, "wordnet", "add", tab, "--force", "--borrow", "none")
    run(yuyi, "wordnet", "export", "pwn30", "--output", work / "pwn30.xml")
    shutil.rmtree(work / "wn", ignore_errors=True)
    (work / "wn").mkdir()
    run(sys.executable, "-c", WN_ADD, work / "wn", work / "pwn30.xml")
    (work / "installed").touch()


def check_names(yuyi: str, names: dict[str, str]) -> None:
    output = run(yuyi, "wordnet", "find", ".", "--in", "lemma", "--limit", "0", "--format", "jsonl")[0]
    if {sense["synset"]: sense["name"] for sense in map(json.loads, output.splitlines())} != names:
        sys.exit("some names differ from NLTK's")
    print(f"all {len(names):,} names equal NLTK's")


def compare(yuyi: str, work: Path, word: str) -> None:
    senses = json.loads(run(yuyi, "wordnet", "show", word, "--format", "json")[0])["senses"]
    if not senses or any(len(sense["translations"]) != len(LANGUAGES) for sense in senses):
        sys.exit(f"{word} lacks some translations")
    for name, times, program, data in (("NLTK", 1, NLTK_SHOW, work / "nltk"), ("wn", 15, WN_SHOW, work / "wn")):
        ours, theirs = [], []
        for _ in range(times):  # in turn, so that both meet the same load
            ours += [run(yuyi, "wordnet", "show", word) for _ in range(30 // times)]
            theirs.append(run(sys.executable, "-c", program, data, word))
        if len(theirs[0][0].splitlines()) < len(senses):
            sys.exit(f"{name} finds fewer senses of {word}")
        (wall, cpu), (peer_wall, peer_cpu) = medians(ours), medians(theirs)
        print(
            f"{word}, {len(senses)} senses: yuyi {wall * 1000:.1f} ms, {name} {peer_wall * 1000:.0f} ms;"
            f" {peer_wall / wall:.1f} times as fast, {peer_cpu / cpu:.1f} by CPU time", flush=True,
        )


def main() -> None:
    yuyi, source = sys.argv[1], Path(sys.argv[2]).resolve()
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(sys.argv[3] if len(sys.argv) > 3 else temporary).resolve()
        work.mkdir(exist_ok=True)
        os.environ["YUYI_HOME"] = str(work / "yuyi")
        shutil.copytree(source, work / "nltk/corpora/wordnet", dirs_exist_ok=True)
        names = dict(line.split() for line in run(sys.executable, "-c", NLTK_NAMES, work / "nltk")[0].splitlines())
        if not (work / "installed").exists():
            install(yuyi, source, work, names)
        check_names(yuyi, names)
        for word in WORDS:
            compare(yuyi, work, word)


if __name__ == "__main__":
    main()
