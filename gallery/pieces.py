"""Picks one piece from a file, for the commands that work on one."""

import sys
from collections import defaultdict
from pathlib import Path

from gallery import report
from repertoire.reading import read_tunes
from repertoire.text import plain
from repertoire.tune import Tune
from wiring.problem import Problem


def by_source(tunes: list[Tune]) -> dict[str, list[Tune]]:
    """The parts of each piece."""
    pieces = defaultdict(list)
    for tune in tunes:
        pieces[tune.source].append(tune)
    return pieces


def choose(path: Path, wanted: str | None = None, *, parts: bool = False) -> list[Tune]:
    """The melody or the parts of the piece with this X: number or title, or else of the first."""
    if path.is_dir():
        raise Problem(f"{path} is a folder. Name one of its files.")
    with report.progress("Reading") as tell:
        tunes, skipped = read_tunes(path, tell, parts=parts)
    if not tunes:
        reason = skipped[0].reason if skipped else "it has no tunes"
        raise Problem(plain(f"{path} cannot be used: {reason}."))
    report.name_skipped(skipped)
    pieces = list(by_source(tunes).values())
    if wanted is None:
        if len(pieces) > 1:
            taken = f"Taking the first of {len(pieces):,} tunes: {tunes[0].title}"
            print(plain(taken), file=sys.stderr)
        return pieces[0]
    title = wanted.casefold()
    matches = [piece for piece in pieces if piece[0].source.endswith(f", tune {wanted}")]
    matches += [piece for piece in pieces if title == piece[0].title.casefold()]
    if not title.isdecimal():
        matches += [piece for piece in pieces if title in piece[0].title.casefold()]
    if not matches:
        raise Problem(f"{path} has no tune {wanted!r}. Give --tune an X: number or a title.")
    return matches[0]
