"""Finds the files that the user means. Knows nothing of what is in them."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from repertoire.errors import Refusal

MAX_FILES = 100_000
MAX_MEGABYTES = 32

Paths = str | Path | Iterable[str | Path]


class Skipped(NamedTuple):
    source: str
    reason: str


def find_files(paths: Paths, skipped: list[Skipped]) -> list[Path]:
    """Every file once, with folders walked in order of name and hidden entries passed over."""
    found: dict[str, Path] = {}
    for path in map(Path, [paths] if isinstance(paths, str | Path) else paths):
        if not path.exists():
            raise Refusal(f"{path}: there is no such file or folder. Check the name.")
        for file in _walk(path, skipped) if path.is_dir() else [path]:
            found.setdefault(os.path.realpath(file), file)
            if len(found) > MAX_FILES:
                raise Refusal(
                    f"{path} brings more than {MAX_FILES:,} files. Name a smaller folder."
                )
    return list(found.values())


def _walk(folder: Path, skipped: list[Skipped]) -> Iterator[Path]:
    def unlisted(error: OSError) -> None:
        skipped.append(Skipped(error.filename, str(error.strerror).lower()))

    seen = set()
    for parent, folders, names in os.walk(folder, onerror=unlisted, followlinks=True):
        seen.add(os.path.realpath(parent))
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith((".", "__MACOSX"))
            and os.path.realpath(Path(parent, name)) not in seen
        )
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))


def check(path: Path) -> None:
    """Refuses what no reader should open."""
    size = path.stat().st_size
    if not path.is_file():
        raise Refusal("it is not a regular file")
    if size == 0:
        raise Refusal("the file is empty")
    if size > MAX_MEGABYTES << 20:
        raise Refusal(f"it is larger than {MAX_MEGABYTES} MB; split it")


def text_of(path: Path) -> str:
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    if "\0" in text[:200]:
        raise Refusal("it is not UTF-8 text; save it as UTF-8")
    return text


@contextmanager
def skipping(source: object, skipped: list[Skipped]) -> Iterator[None]:
    """Turns the failure of one file into an entry of `skipped`."""
    try:
        yield
    except Refusal as error:
        skipped.append(Skipped(str(source), str(error)))
    except OSError as error:
        skipped.append(Skipped(str(source), str(error.strerror or error).lower()))
