"""Wordnets in NLTK and wn. Each is imported only where it is used, since importing is timed."""

import re
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from peers import Work, read_rows


def open_nltk(folder: str) -> Any:
    from similarity import open_wordnet

    return open_wordnet(Path(folder, "corpora", "wordnet"))


def open_wn(folder: str) -> Any:
    import wn

    wn.config.data_directory = folder
    return wn


def find(folder: str, pattern: str) -> Work:
    wordnet, regex = open_nltk(folder), re.compile(pattern, re.IGNORECASE)
    return lambda: sum(len(s.lemmas()) for s in wordnet.all_synsets() if regex.search(s.definition()))


def closure(folder: str, name: str) -> Work:
    wordnet = open_nltk(folder)
    return lambda: len([(s.name(), s.definition()) for s in wordnet.synset(name).closure(lambda s: s.hyponyms())])


def path(folder: str, a: str, b: str) -> Work:
    wordnet = open_nltk(folder)

    def work() -> object:
        wordnet.synset(a).lowest_common_hypernyms(wordnet.synset(b))
        return wordnet.synset(a).shortest_path_distance(wordnet.synset(b))

    return work


def wu_palmer(folder: str, pairs: str) -> Work:
    wordnet = open_nltk(folder)
    return lambda: sum(wordnet.synset(a).wup_similarity(wordnet.synset(b)) for a, b in read_rows(pairs))


def stats(folder: str) -> Work:
    wordnet = open_nltk(folder)

    def work() -> int:
        synsets = list(wordnet.all_synsets())
        senses: Counter[tuple[str, str]] = Counter()
        links: Counter[str] = Counter()
        for synset in synsets:
            senses.update((name, synset.pos()) for name in synset.lemma_names())
            links.update({kind: len(targets) for kind, targets in synset._pointers.items()})
        senses.most_common(20)
        return len(synsets)

    return work


def wn_show(folder: str, word: str) -> Work:
    wordnet = open_wn(folder).Wordnet()
    return lambda: len([(s.lemmas(), s.definition(), s.examples(), s.relations()) for s in wordnet.synsets(word)])


def wn_add(folder: str, file: str) -> Work:
    """The first run fills the folder, and each later one a new database inside it."""
    Path(folder).mkdir(exist_ok=True)
    wn = open_wn(folder)

    def work() -> None:
        wn.add(file, progress_handler=None)
        wn.config.data_directory = tempfile.mkdtemp(dir=folder)

    return work


def wn_export(folder: str, out: str) -> Work:
    wn = open_wn(folder)
    return lambda: wn.export(wn.lexicons(), Path(out, "out.xml"))


def wn_validate(file: str) -> Work:
    from wn import lmf, validate

    def work() -> None:
        for lexicon in lmf.load(file, progress_handler=None)["lexicons"]:
            validate.validate(lexicon, progress_handler=None)

    return work
