"""What the analysis commands share: progress and skipped files on stderr, tables on stdout."""

import argparse
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from wiring.problem import Problem

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# A log gets a line this often, and none for short work.
LOG_EVERY_S = 3.0
NAMES_SHOWN = 100


def between(low: int, high: int) -> Callable[[str], int]:
    """An argparse type for a whole number in this range."""

    def number(text: str) -> int:
        if not low <= int(text) <= high:
            raise argparse.ArgumentTypeError(f"must be between {low:,} and {high:,}")
        return int(text)

    return number


def plain(text: object) -> str:
    """Text from a file, without the control characters that a terminal would obey."""
    return "".join(c if c.isprintable() else " " for c in str(text))


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with how much is done, and of how much."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(label, total=None)
            yield lambda done, total: bar.update(task, completed=done, total=total)
        return
    last = time.monotonic()

    def log(done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last > LOG_EVERY_S:
            last = time.monotonic()
            print(f"{label}: {done:,} of {total:,}", file=sys.stderr)

    yield log


def name_skipped(skipped: Iterable[tuple[str, str]]) -> None:
    """Names each (source, reason). A reason that very many share is cut short."""
    by_reason: dict[str, list[str]] = {}
    for source, reason in skipped:
        by_reason.setdefault(reason, []).append(source)
    for reason, sources in by_reason.items():
        if (more := len(sources) - NAMES_SHOWN) > 1:
            sources = [*sources[:NAMES_SHOWN], f"{more:,} more"]
        for source in sources:
            print(plain(f"Skipped {source}: {reason}."), file=sys.stderr)


def print_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Cells are never read as markup. A heading that starts with ">" aligns its column right."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in columns:
        heading = Text(column.removeprefix(">"))
        table.add_column(heading, justify="right" if column[:1] == ">" else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(plain(cell)) for cell in row))
    # In a pipe a row stays on one line.
    console = Console(width=None if sys.stdout.isatty() else 1000)
    with console.capture() as captured:
        console.print(Text(plain(title), style="bold"), table)
    print(*(line.rstrip() for line in captured.get().splitlines()), "", sep="\n")


@contextmanager
def plot(path: Path, width: float, height: float) -> Iterator["Figure"]:
    """A figure of so many inches, saved on leaving. Dollar signs in it stay dollar signs."""
    import warnings

    import matplotlib
    from matplotlib.figure import Figure

    with matplotlib.rc_context({"text.parse_math": False}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(width, height), layout="constrained")
        if path.suffix[1:].lower() not in figure.canvas.get_supported_filetypes():
            raise Problem(f"{path}: a plot's name must end in .png, .svg or .pdf.")
        yield figure
        figure.savefig(path, dpi=120)
