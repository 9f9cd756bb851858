"""Check `yuyi wordnet stats pwn30` against NLTK's counts and SciPy's fits.

usage: python bench/stats.py YUYI WNDB_FOLDER
"""

import json
import subprocess
import sys
import warnings
from collections import Counter
from typing import Any

import nltk
import numpy as np
from nltk.corpus.reader import WordNetCorpusReader
from scipy import optimize, stats

POS = {"noun": "n", "verb": "v", "adjective": "a", "adverb": "r"}
SYNSET_LINKS = {
    "hypernym": ["hypernyms"],
    "hyponym": ["hyponyms"],
    "instance_hypernym": ["instance_hypernyms"],
    "instance_hyponym": ["instance_hyponyms"],
    "holo_member": ["member_holonyms"],
    "holo_part": ["part_holonyms"],
    "holo_substance": ["substance_holonyms"],
    "mero_member": ["member_meronyms"],
    "mero_part": ["part_meronyms"],
    "mero_substance": ["substance_meronyms"],
    "domain_topic": ["topic_domains"],
    "domain_region": ["region_domains"],
    "exemplifies": ["usage_domains"],
    "attribute": ["attributes"],
    "entails": ["entailments"],
    "causes": ["causes"],
    "also": ["also_sees"],
    "similar": ["similar_tos", "verb_groups"],
}
SENSE_LINKS = {"antonym": "antonyms", "derivation": "derivationally_related_forms"}


class Reader(WordNetCorpusReader):
    def map_wn(self, version: str = "wordnet") -> None:
        """Needs no second copy of WordNet."""


def references(wn: Any) -> dict[str, float]:
    found: Counter[str] = Counter()
    senses: Counter[str] = Counter()
    for pos, letter in POS.items():
        own: Counter[str] = Counter()
        for synset in wn.all_synsets(letter):
            found[f"pos {pos} synsets"] += 1
            own.update({name.lower() for name in synset.lemma_names()})
            for name, methods in SYNSET_LINKS.items():
                found[f"relations {name} from_synsets"] += sum(len(getattr(synset, m)()) for m in methods)
            for name, method in SENSE_LINKS.items():
                # Spellings in one synset that differ only in case are one sense, as in index.sense.
                pairs = [(a, b) for a in synset.lemmas() for b in getattr(a, method)()]
                links = {(a.name().lower(), b.synset(), b.name().lower()) for a, b in pairs}
                found[f"relations {name} from_senses"] += len(links)
        found[f"pos {pos} words"], found[f"pos {pos} senses"] = len(own), own.total()
        found[f"pos {pos} polysemous"] = sum(n > 1 for n in own.values())
        senses += own
    found.update({f"senses {n} words": words for n, words in Counter(senses.values()).items()})
    found.update({f"words {word} senses": n for word, n in senses.most_common(5)})

    k = np.array(sorted(senses.values(), reverse=True))
    exponent = optimize.minimize_scalar(
        lambda a: -stats.zipf.logpmf(k, a).sum(), bounds=(1.01, 10), options={"xatol": 1e-9}
    ).x
    observed = np.cumsum(np.bincount(k)[1:]) / len(k)
    line = stats.linregress(np.log(np.arange(1, len(k) + 1)), np.log(k))
    return {
        **found,
        "fit all exponent": exponent,
        "fit all ks": np.abs(observed - stats.zipf.cdf(np.arange(1, k[0] + 1), exponent)).max(),
        "fit all rank_exponent": -line.slope,
        "fit all rank_scale": np.exp(line.intercept),
        "fit all rank_r2": line.rvalue**2,
    }


def main() -> int:
    yuyi, folder = sys.argv[1:]
    command = [yuyi, "wordnet", "stats", "pwn30", "--format", "json"]
    ours = {}
    for table, rows in json.loads(subprocess.check_output(command)).items():
        if table == "fit":
            rows = [{"item": "all", **rows}]
        for row in rows if isinstance(rows, list) else []:
            (_, item), *measures = row.items()
            ours.update({f"{table} {item} {name}": value for name, value in measures})
    warnings.simplefilter("ignore")
    nltk.data.path.append(folder)
    theirs = references(Reader(folder, None))
    wrong = {name: value for name, value in theirs.items() if abs(ours[name] - value) > 1e-6}
    for name, value in wrong.items():
        print(f"{name}: yuyi {ours[name]}, reference {value}")
    print(f"{len(theirs) - len(wrong)} of {len(theirs)} numbers agree within 1e-6")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
