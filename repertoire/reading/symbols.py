"""Chord symbols, in Harte's notation (A:min7/b3) and as musicians type them (Am7/C)."""

import re
from functools import lru_cache

from repertoire.chords.chord import Chord
from repertoire.tune import MODES, pitch_class

SIGNS = str.maketrans("♭♯Δ△∆°º\N{EN DASH}\N{MINUS SIGN}", "b#^^^oo--")
SYMBOL = re.compile(r"([A-G](?:##?|bb?)?)(:(?=.))?(.*?)(?:/([A-Ga-g][#b]?|[#b]*\d\d?))?")
SUFFIX = re.compile(
    r"""(?P<triad>min(?:or)?|Min|mi|m(?!a)|-|dim|o|hdim|ø|Ø|aug|\+)?
        \(?(?P<major>[Mm]aj(?:or)?|MAJ|ma|M|\^)?
        (?P<top>6/?9|13|11|[1245679])?
        (?P<changes>(?:sus[24]?|alt|aug|\+|(?:add|no|omit|\*)?[#b+-]*(?:1[13]|[1-9])|[(),])*)""",
    re.VERBOSE,
)
CHANGE = re.compile(r"sus[24]?|aug|(add|no|omit|\*)?([#b+-]*)(1[13]|[1-9])|\+")

TRIADS = {
    "m": (3, 7),
    "-": (3, 7),
    "d": (3, 6),
    "o": (3, 6),
    "h": (3, 6, 10),
    "ø": (3, 6, 10),
    "a": (4, 8),
    "+": (4, 8),
}
# What a number adds besides the seventh.
STACKED = {"7": (), "9": (2,), "11": (2, 5), "13": (2, 9)}
ADDED = {"6": (9,), "69": (2, 9), "6/9": (2, 9), "2": (2,)}
WHOLE = {"1": (), "5": (7,), "4": (5, 7)}


def _interval(signs: str, step: str) -> int:
    shift = sum(1 if sign in "#+" else -1 for sign in signs)
    return (MODES["major"][(int(step) - 1) % 7] + shift) % 12


@lru_cache(maxsize=10_000)
def parse_chord(text: str) -> Chord | None:
    """None if the text is not a chord."""
    symbol = len(text) < 40 and SYMBOL.fullmatch(text.translate(SIGNS).replace("6/9", "69"))
    if not symbol:
        return None
    name, colon, rest, under = symbol.groups()
    # In Harte's notation a bare list is the whole chord.
    suffix = SUFFIX.fullmatch("1" + rest if colon and rest[:1] == "(" else rest)
    if not suffix:
        return None
    root = pitch_class(name)
    bass = 0
    if under and under[-1].isdigit():
        bass = _interval(under.rstrip("0123456789"), under.lstrip("#b"))
    elif under:
        bass = (pitch_class(under) - root) % 12
    return Chord(root, frozenset(_intervals(suffix, bool(colon)) | {0}), bass)


def _intervals(suffix: re.Match[str], harte: bool) -> set[int]:
    triad = (suffix["triad"] or " ")[0].lower()
    top = suffix["top"] or ("7" if suffix["major"] == "^" else "")
    tones = set(TRIADS.get(triad, WHOLE.get(top, (4, 7))))
    tones.update(ADDED.get(top, ()))
    if top in STACKED:
        tones.update(STACKED[top], [11 if suffix["major"] else 9 if triad in "do" else 10])
    for change in CHANGE.finditer(suffix["changes"]):
        word, signs, step = change.groups()
        if change[0].startswith("sus"):
            tones = tones - {3, 4} | {2 if change[0] == "sus2" else 5}
        elif not step:
            tones = tones - {7} | {8}
        elif word in ("no", "omit", "*"):
            tones -= {3, 4} if step == "3" else {_interval(signs, step)}
        else:
            if step == "5" and not harte:
                tones.discard(7)
            tones.add(_interval(signs, step))
    return tones
