"""Real processes for tests, and waiting for what they do."""

import contextlib
import subprocess
import time

from tests.needs import PROGRAM
from wiring.link import free_addresses

LINKS = ("tracker", "mapper", "generator", "console", "osc_input", "tuio_input")


def until(look, seconds=30.0):
    """The first true value that `look` gives."""
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, f"still not so after {seconds} s"
        time.sleep(0.02)
    return found


def private_config(folder, more=""):
    """A settings file whose ports nobody else has. `more` is further TOML."""
    lines = [f'{k} = "{v}"' for k, v in zip(LINKS, free_addresses(len(LINKS)), strict=True)]
    path = folder / "gallery.toml"
    path.write_text("\n".join(["[network]", *lines, more, ""]))
    return path


@contextlib.contextmanager
def running(*arguments, line=PROGRAM, **options):
    """melody-triangle, or another program's `line`, for the length of a `with` block."""
    with subprocess.Popen([*line, *map(str, arguments)], **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(10)
            process.kill()
