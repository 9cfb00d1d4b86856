"""What the analysis commands share: progress on stderr, results on stdout, and plots."""

import argparse
import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from repertoire.progress import Progress
from repertoire.text import plain
from wiring import files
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


def check_outputs(*outputs: Path | None, inputs: Iterable[Path | None]) -> None:
    """Before the work, so that none is wasted and no input is lost."""
    taken = {path.resolve() for path in inputs if path}
    for output in filter(None, outputs):
        if output.resolve() in taken:
            raise Problem(f"{output} is also an input or another output. Give it another name.")
        taken.add(output.resolve())
        files.check_writable(output)


def plot_name(text: str) -> Path:
    """An argparse type."""
    if Path(text).suffix.lower() not in (".png", ".svg", ".pdf", ".jpg", ".jpeg"):
        raise argparse.ArgumentTypeError("must end in .png, .svg or .pdf")
    return Path(text)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


@contextmanager
def progress(label: str) -> Iterator[Progress]:
    """Gives a function to call with how much is done, and of how much."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import Progress as Bar

        with Bar(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task(label, total=None)
            yield lambda done, total: bar.update(task, completed=done, total=total)
        return
    last = time.monotonic()

    def log(done: int, total: int) -> None:
        nonlocal last
        if done < total and time.monotonic() - last > LOG_EVERY_S:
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


def print_json(result: dict[str, Any], skipped: Iterable[tuple[str, str]] | None = None) -> None:
    if skipped is not None:
        result = result | {"skipped": [{"source": name, "reason": why} for name, why in skipped]}
    print(json.dumps(result, indent=2))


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
        yield figure
        with files.drafted(path) as draft:
            figure.savefig(draft, format=path.suffix[1:].lower(), dpi=120)
