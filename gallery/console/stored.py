"""The console's own files in the state folder. A slow or full disk never holds up the loop."""

import asyncio
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from wiring.files import replace
from wiring.messages import Fault
from wiring.problem import Problem

VERSION = 1
RETRY_S = 5.0


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)


class Stored(Strict):
    version: int = VERSION


S = TypeVar("S", bound=Stored)


class _Versioned(BaseModel):
    version: int


def parse(kind: type[S], data: bytes, name: str) -> S:
    text = data.decode("utf-8-sig", errors="replace")
    try:
        version = _Versioned.model_validate_json(text).version
    except ValidationError:
        raise Problem(f"{name} is damaged, or was not saved by Melody Triangle.") from None
    if version != VERSION:
        raise Problem(f"{name} has version {version}, but this release reads version {VERSION}.")
    try:
        return kind.model_validate_json(text)
    except ValidationError as errors:
        raise Problem(f"{name} cannot be read: {mistake(errors)}") from None


def mistake(errors: ValidationError) -> str:
    error = errors.errors()[0]
    place = ".".join(map(str, error["loc"]))[:80]
    return f"{place}: {error['msg']}." if place else f"{error['msg']}."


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
