"""Writes a made-up image in CwnGraph's layout, in several of pickle's protocols."""

import collections
import pickle
from pathlib import Path

V: dict[str, dict[str, object]] = {
    "G1": {"node_type": "glyph", "glyph": "茶"},
    "900001": {"node_type": "lemma", "lemma": "茶", "lemma_sno": 1, "zhuyin": "ㄔㄚˊ"},
    "900002": {"node_type": "lemma", "lemma": "茗", "lemma_sno": 70000, "zhuyin": None},
    "90000101": {"node_type": "sense", "def": "一種灌木和它的飲料。", "pos": "Na", "examples": "", "domain": "食品"},
    "9000010101": {"node_type": "facet", "def": "灌木。", "pos": "Na", "examples": ["山上種<茶>。"]},
    "9000010102": {"node_type": "facet", "def": "飲料。", "pos": None, "examples": "喝<茶>。\n倒<茶>。"},
    "90000102": {"node_type": "sense", "def": "褐色\\é𠀀", "pos": "VH,nom", "examples": list("<茶>色\n很<茶>")},
    "90000103": {"node_type": "sense", "def": "茶的雅稱。", "pos": "Na", "examples": ["品<茗>。", None]},
    "90000301": {"node_type": "sense", "def": "沒有詞的詞義。"},
    "syn_000001": {"node_type": "synset", "gloss": "茶類。", "pwn_word": "tea", "pwn_id": "00000001N"},
    "pwn_00000001N": {"node_type": "pwn_synset", "synset_word1": "tea", "synset_sno": 300},
}
EDGES = """G1 900001 has_lemma, 900001 90000101 has_sense, 900001 90000102 has_sense, 900002 90000103 has_sense,
90000101 9000010101 has_facet, 90000101 9000010102 has_facet, 90000101 syn_000001 is_synset, 90000103 syn_000001 is_synset,
90000103 9000010102 nearsynonym, 9000010101 pwn_00000001N synonym, 90000102 90000101 hypernym, syn_000001 pwn_00000001N generic"""
E = {(a, b): {"edge_type": kind} for a, b, kind in map(str.split, EDGES.split(","))}
# Over 256 values, so that the memo needs its long forms.
META = {"version": 2.0, "final": True, "size": 2**70, "notes": [str(i) for i in range(300)] * 2}

here = Path(__file__).parent
for protocol in (0, 1, 2, 4, 5):
    (here / f"protocol{protocol}.pyobj").write_bytes(pickle.dumps((V, E, META), protocol))
(here / "protocol3.pyobj").write_bytes(pickle.dumps((V, E), 3))
for protocol in (2, 4):
    (here / f"class{protocol}.pyobj").write_bytes(pickle.dumps((collections.OrderedDict(), {}), protocol))
