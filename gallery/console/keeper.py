"""The console's own files in the state folder. A slow or full disk never holds up the loop."""

import asyncio
from pathlib import Path

from gallery.console.stored import S, Stored, parse
from wiring.files import replace
from wiring.messages import Fault
from wiring.problem import Problem

RETRY_S = 5.0


class Keeper:
    """Writes in the background, and holds what it could not write until it can."""

    def __init__(self) -> None:
        self.unsaved: dict[Path, Stored] = {}
        self._unreadable: dict[Path, str] = {}
        self._wanted = asyncio.Event()
        self._writing = asyncio.Lock()
        self._trouble = ""

    def read(self, kind: type[S], path: Path) -> S | None:
        if isinstance(held := self.unsaved.get(path), kind):
            return held
        return parse(kind, path.read_bytes(), str(path)) if path.exists() else None

    def resume(self, kind: type[S], path: Path) -> S:
        """What was stored, or a fresh start. A file that cannot be read is never overwritten."""
        try:
            return self.read(kind, path) or kind()
        except (Problem, OSError) as problem:
            self._unreadable[path] = f"{problem!s:.500} Move it away, then restart."
            return kind()

    def keep(self, path: Path, value: Stored) -> None:
        if path not in self._unreadable:
            self.unsaved[path] = value
            self._wanted.set()

    @property
    def faults(self) -> list[Fault]:
        unreadable = [Fault(code="stored", sentence=text) for text in self._unreadable.values()]
        return [Fault(code="disk", sentence=self._trouble)] if self._trouble else unreadable

    async def flush(self) -> bool:
        async with self._writing:
            trouble = ""
            for path, value in list(self.unsaved.items()):
                data = value.model_dump_json()
                try:
                    await asyncio.to_thread(_write, path, data)
                except OSError as error:
                    trouble = (
                        f"Totals and study results cannot be saved ({error.strerror}): "
                        "free some disk space before switching off."
                    )
                else:
                    if self.unsaved[path].model_dump_json() == data:
                        del self.unsaved[path]
            self._trouble = trouble
            return not trouble

    async def run(self) -> None:
        while await self._wanted.wait():
            self._wanted.clear()
            if not await self.flush():
                await asyncio.sleep(RETRY_S)
                self._wanted.set()


def _write(path: Path, data: str) -> None:
    path.parent.mkdir(exist_ok=True)
    replace(path, data.encode(), 0o600)
