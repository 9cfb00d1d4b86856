"""The study's addresses. Each result is saved as it comes, in a file for each participant."""

import asyncio
import random
import secrets
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Annotated, TypeVar

from aiohttp import web
from pydantic import Field

from gallery.console.answers import download, given
from gallery.console.hub import Hub
from gallery.console.stored import Strict
from gallery.console.study import export, plot
from gallery.console.study.sitting import (
    MOST_MARKS,
    Heard,
    Mark,
    Score,
    Sitting,
    TrialNumber,
    heard,
    plan,
)
from wiring.messages import Melody, Share, Voice
from wiring.problem import Problem

T = TypeVar("T")


class Start(Strict):
    participant: str = Field("", max_length=80)


class Liked(Strict):
    trial: TrialNumber
    voice: int
    background: int | None = None


class Lingered(Strict):
    trial: TrialNumber
    places: list[tuple[Share, Share, Annotated[float, Field(ge=0, le=60)]]]


class Finish(Strict):
    score: Score = None


def _now() -> str:
    return datetime.now().astimezone().isoformat(timespec="milliseconds")


class Study:
    def __init__(self, hub: Hub) -> None:
        self._hub, self._folder = hub, hub.service.state / "study"
        self._reading = asyncio.Lock()

    def table(self) -> list[web.RouteDef]:
        one = r"/api/study/{id:\d{8}-\d{6}-[0-9a-f]{6}}"
        return [
            web.post("/api/study", self.start),
            web.post(f"{one}/mark", self.mark),
            web.post(f"{one}/linger", self.linger),
            web.post(f"{one}/finish", self.finish),
            web.get("/api/study", self.summary),
            web.get(f"/api/study/{{table:{'|'.join(export.TABLES)}}}.csv", self.csv),
            web.get("/api/study/plot.svg", self.picture),
        ]

    def _path(self, id: str) -> Path:
        return self._folder / f"{id}.json"

    def _sitting(self, request: web.Request) -> Sitting:
        if not (sitting := self._hub.keeper.read(Sitting, self._path(request.match_info["id"]))):
            raise web.HTTPNotFound(text="This participant's file is gone. Start again.")
        return sitting

    def _keep(self, sitting: Sitting) -> web.Response:
        self._hub.keeper.keep(self._path(sitting.id), sitting)
        return web.json_response({"marks": len(sitting.marks)})

    def _check_plain(self) -> None:
        """In a style, the matrix that a mark keeps would not be what was heard."""
        if self._hub.service.settings.music.style:
            raise Problem("The study needs the plain triangle: set Style to none in the console.")

    async def start(self, request: web.Request) -> web.Response:
        self._check_plain()
        participant = (await given(request, Start)).participant.strip()
        id = f"{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"
        self._keep(sitting := plan(id, _now(), participant, random.Random(id)))
        return web.json_response(text=sitting.model_dump_json())

    def _heard(self, id: int | None) -> Heard:
        hub = self._hub
        voice = next((voice for voice in hub.all(Voice) if voice.id == id), None)
        melody = next((melody for melody in hub.all(Melody) if melody.voice == id), None)
        sound = hub.service.settings.sound
        if not (voice and melody and hub.status.open and sound.volume) or sound.mute:
            raise Problem("Nothing is playing, so nothing was marked.")
        return heard(voice, melody, hub.service.settings.music)

    async def mark(self, request: web.Request) -> web.Response:
        self._check_plain()
        liked, music = await given(request, Liked), self._hub.service.settings.music
        sitting = self._sitting(request)
        if len(sitting.marks) >= MOST_MARKS:
            raise Problem(f"One participant can make at most {MOST_MARKS} marks.")
        accompanied = sitting.trials[liked.trial].background
        sitting.marks.append(
            Mark(
                trial=liked.trial,
                time=_now(),
                tempo=music.tempo,
                scale=music.scale,
                key=music.key,
                melody=self._heard(liked.voice),
                background=self._heard(liked.background) if accompanied else None,
            )
        )
        return self._keep(sitting)

    async def linger(self, request: web.Request) -> web.Response:
        lingered = await given(request, Lingered)
        sitting = self._sitting(request)
        for place in lingered.places:
            sitting.trials[lingered.trial].linger(*place)
        return self._keep(sitting)

    async def finish(self, request: web.Request) -> web.Response:
        score = (await given(request, Finish)).score
        sitting = self._sitting(request)
        sitting.score, sitting.finished = score, True
        return self._keep(sitting)

    async def _over_all(self, work: Callable[[list[Sitting], list[str]], T]) -> T:
        """Hands `work` the sittings, and a line for each file left out, away from the loop."""
        keeper = self._hub.keeper
        unsaved = [path for path in keeper.unsaved if path.parent == self._folder]

        def read_and_work() -> T:
            sittings, left_out = [], []
            for path in sorted({*self._folder.glob("[!.]*.json"), *unsaved}):
                try:
                    sittings.append(keeper.read(Sitting, path))
                except (Problem, OSError) as problem:
                    left_out.append(str(problem))
            return work([sitting for sitting in sittings if sitting], left_out)

        async with self._reading:
            return await asyncio.to_thread(read_and_work)

    async def summary(self, _: web.Request) -> web.Response:
        def summarise(sittings: list[Sitting], left_out: list[str]) -> web.Response:
            shown = {"started", "participant", "score", "finished"}
            rows = [one.model_dump(include=shown) | {"marks": len(one.marks)} for one in sittings]
            return web.json_response({"sittings": rows, "left_out": left_out})

        return await self._over_all(summarise)

    async def csv(self, request: web.Request) -> web.Response:
        name = request.match_info["table"]
        data = await self._over_all(lambda sittings, _: export.table(name, sittings))
        return download(f"{name}.csv", "text/csv", data)

    async def picture(self, _: web.Request) -> web.Response:
        data = await self._over_all(lambda sittings, _: plot.draw(sittings))
        return download("study.svg", "image/svg+xml", data)
