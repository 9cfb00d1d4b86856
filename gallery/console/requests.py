"""Asks the tracker or the generator to do something, again and again until it answers."""

import asyncio
from collections.abc import Mapping

from gallery.console.diagnosis import role
from wiring.messages import Done, Request, Snapshot
from wiring.problem import Problem

RECEIVERS = {
    "start_recording": "tracker",
    "stop_recording": "tracker",
    "recalibrate": "tracker",
    "test_sound": "generator",
}
# Then it is dropped: a recording must not start by surprise when the tracker comes back.
PATIENCE_S = 3.0
MOST_WAITING = 16


class Requests:
    def __init__(self, run: str) -> None:
        self._run, self._count = run, 0
        self._waiting: dict[Request, asyncio.Event] = {}

    def waiting_for(self, receiver: str) -> list[Request]:
        return [request for request in self._waiting if RECEIVERS[request.action] == receiver]

    def hear(self, heard: Mapping[str, Snapshot]) -> None:
        for sender, snapshot in heard.items():
            for request in self.waiting_for(role(sender)):
                if any(
                    d.run == self._run and d.number >= request.number for d in snapshot.all(Done)
                ):
                    self._waiting[request].set()

    async def ask(self, action: str) -> None:
        self._count += 1
        request = Request.model_validate({"number": self._count, "action": action})
        if len(self._waiting) >= MOST_WAITING:
            raise Problem("Too much is being asked at once. Try again in a moment.")
        self._waiting[request] = answered = asyncio.Event()
        try:
            await asyncio.wait_for(answered.wait(), PATIENCE_S)
        except TimeoutError:
            raise Problem(f"The {RECEIVERS[action]} did not answer. Try again.") from None
        finally:
            del self._waiting[request]
