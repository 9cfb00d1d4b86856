"""Splits a tunebook, and reduces each tune to its written notes. Runs nothing.

abc2midi performs what it reads: it rolls ornaments, swings hornpipes and accompanies chord symbols.
So it is given the bare notes. It reports no bar lines or chord symbols either, so each becomes a
controller change, which comes back at every place where the repeats bring it.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from repertoire.errors import Refusal
from repertoire.reading.keys import parse_key
from repertoire.tune import Key

MAX_TUNES = 100_000

BARLINE_CONTROL = 102
SYMBOL_CONTROL = 103
# A controller alone would come too early after a rest; a program change waits for it.
MARK = "[I:MIDI program 0][I:MIDI control {} {}]"

FIELD = re.compile(r"([A-Za-z+])\s?:(?![|:])\s*(.*)")
PLAYED_FIELDS = "KLMPV"
PLAYED_DIRECTIVES = re.compile(r"(?:%%|I:\s*)(MIDI[ =]+channel +\d+|propagate-accidentals \w+)")
TOKENS = re.compile(
    r"""(?P<field>\[[A-Za-z]:[^\]\n]{0,500}\])
      | (?P<tuplet>\(\d:\d*(?::\d*)?)
      | (?P<symbol>"[^"\n]*")
      | (?P<barline>:*\[?\|[|\]:]*|::+)
      | ![^!|\s]*! | \+[a-z][^+|\s]*\+ | \{[^{}\n]*\} | [H-WYh-wy~.!$*`\\]|[^\x20-\x7e]""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Written:
    """One tune as its book has it."""

    source: str
    fields: dict[str, str]
    """The first of each in the header."""
    header: list[str]
    body: list[str]

    @property
    def title(self) -> str:
        return self.fields.get("T", "")

    @property
    def key(self) -> Key | None:
        return parse_key(self.fields.get("K", ""))

    @property
    def names_mode(self) -> bool:
        return self.key == parse_key(self.fields.get("K", ""), unnamed="")

    @property
    def bar(self) -> float | None:
        metre = self.fields.get("M", "")
        if match := re.match(r"\(?([\d+]{1,20})\)?\s*/\s*([1-9]\d?)", metre):
            return 4 * sum(int(beats or 0) for beats in match[1].split("+")) / int(match[2]) or None
        return 4.0 if metre.startswith("C") else None

    @property
    def symbols(self) -> list[str]:
        """The distinct texts in quotes, as many as a controller can number."""
        quoted = re.findall(r'"([^"\n]*)"', "\n".join(self.body))
        return list(dict.fromkeys(text for text in quoted if re.match("[A-GN]", text)))[:128]

    def bare(self, with_symbols: bool) -> str:
        """The tune for abc2midi, without its X: line."""
        symbols = {f'"{text}"': n for n, text in enumerate(self.symbols)} if with_symbols else {}

        def reduce(token: re.Match[str]) -> str:
            if token.lastgroup == "barline":
                return MARK.format(BARLINE_CONTROL, 0) + token[0]
            if token.lastgroup == "tuplet":
                return token[0]
            if token.lastgroup == "field" and token[0][1] in PLAYED_FIELDS:
                return token[0]
            if token[0] in symbols:
                return MARK.format(SYMBOL_CONTROL, symbols[token[0]])
            return ""

        body = (
            line if line[0] == "%" or FIELD.match(line) else TOKENS.sub(reduce, line)
            for line in self.body
        )
        # Without the stagger that it gives to the notes of a chord.
        lines = ["T:", *self.header, "%%MIDI chordattack 0", *body]
        # At written pitch, which is what the key refers to.
        return re.sub(r"transpose=\S*?\d+", "", "\n".join(line for line in lines if line.strip()))


def is_abc(text: str) -> bool:
    return bool(re.search(r"^[ \t]*K:", text, re.MULTILINE))


def split_book(text: str, source: str) -> list[Written]:
    pieces = re.split(r"^[ \t\ufeff]*(?=X\s?:)", text, flags=re.MULTILINE)
    if len(pieces) == 1:
        # Typed without numbers: a title after an empty line starts the next tune.
        pieces = re.split(r"\n[ \t]*\n(?=T:)", text)
    if len(pieces) == 1 or (is_abc(pieces[0]) and "|" in pieces[0]):
        pieces.insert(0, "")
    # The book's own header gives defaults.
    shared = re.findall(r"^(?:[LMC]:|%%propagate).*", pieces[0], re.MULTILINE)
    if len(pieces) > MAX_TUNES:
        raise Refusal(f"it has more than {MAX_TUNES:,} tunes; split it")
    tunes = [_written(piece, shared[-20:], source) for piece in pieces[1:]]
    return tunes if len(tunes) == 1 else list(_numbered(tunes))


def _numbered(tunes: list[Written]) -> Iterator[Written]:
    """Books that were pasted together use a number twice. The second 7 is "7 (2)"."""
    seen: Counter[str] = Counter()
    for place, tune in enumerate(tunes, 1):
        number = tune.fields.get("X") or str(place)
        seen[number] += 1
        again = f" ({seen[number]})" if seen[number] > 1 else ""
        yield replace(tune, source=f"{tune.source}, tune {number}{again}")


def _written(text: str, shared: list[str], source: str) -> Written:
    fields: dict[str, str] = {}
    header: list[str] = []
    body: list[str] = []
    after_gap = False
    own = set(re.findall(r"^[ \t]*(\w:)", re.split(r"\n[ \t]*K:", text)[0], re.MULTILINE))
    for raw in [*(line for line in shared if line[:2] not in own), *text.split("\n")]:
        lines = body if "K" in fields else header
        if directive := PLAYED_DIRECTIVES.match(raw.strip()):
            lines.append(f"%%{directive[1].replace('=', ' ')}")
            continue
        line = re.split(r"(?<!\\)%", raw, maxsplit=1)[0].strip()
        after_gap |= bool(body) and not raw.strip()
        if field := FIELD.match(line):
            name, value = field.groups()
            if lines is header:
                fields.setdefault(name, value)
            # P: also holds remarks, which would be taken for an order of parts.
            remark = name == "P" and not re.fullmatch(r"[A-Z0-9(). ]+", value)
            if name in PLAYED_FIELDS and not remark:
                lines.append(f"{name}:{value}")
        # An empty line ends a tune and prose may follow, but people also leave one between parts.
        elif line and lines is body and ("|" in line or not after_gap):
            body.append(line)
    return Written(source, fields, header, body)
