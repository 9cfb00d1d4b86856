"""The latest snapshot of each sender. Knows nothing of sockets or clocks."""

from collections.abc import Collection

from wiring.codec import decode
from wiring.messages import Snapshot

SILENCE_S = 1.0
# Until a run has been quiet this long, another of the same name is a straggler or a second copy.
HANDOVER_S = 0.3
MOST_SENDERS = 16
SEQUENCES = 2**31


class Inbox:
    def __init__(self, roles: Collection[str]) -> None:
        self._roles = roles
        self._heard: dict[str, tuple[float, Snapshot]] = {}
        self.dropped = 0

    def take(self, datagram: bytes, now: float) -> None:
        try:
            snapshot = decode(datagram)
        except ValueError:
            self.dropped += 1
            return
        if self._welcome(snapshot, now):
            self._heard[snapshot.header.sender] = now, snapshot
        else:
            self.dropped += 1

    def _welcome(self, snapshot: Snapshot, now: float) -> bool:
        new = snapshot.header
        if new.sender not in self._heard:
            role = new.sender.partition(":")[0]
            return role in self._roles and len(self.latest(now)) < MOST_SENDERS
        then, last = self._heard[new.sender]
        if new.run != last.header.run:
            return now - then > HANDOVER_S
        return 0 < (new.sequence - last.header.sequence) % SEQUENCES < SEQUENCES // 2

    def latest(self, now: float) -> dict[str, Snapshot]:
        """By sender, without those who have fallen silent."""
        self._heard = {
            sender: heard for sender, heard in self._heard.items() if now - heard[0] < SILENCE_S
        }
        return {sender: snapshot for sender, (_, snapshot) in self._heard.items()}
