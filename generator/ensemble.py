"""Voices in, timed notes out. Knows nothing of clocks, sockets or devices.

Every change first plays out the time before it, and each voice has its own random stream, so the
notes do not depend on how often `advance` is called. A change cannot reach notes that were already
handed out: it takes effect just after them.
"""

import math
import random
from collections.abc import Iterable, Sequence

from generator import cues
from generator.channels import DRUMS, Channels
from generator.grid import Grid
from generator.mapping import seed_apart
from generator.notes import ROOM, Note
from generator.part import Part, Stroke, audible
from generator.scales import is_drums
from generator.styled.cadence import cadence
from generator.styled.manner import Manner, Rehearsed
from wiring.instruments import INSTRUMENTS
from wiring.messages import Melody, Voice
from wiring.settings import Settings
from wiring.settings.music import Music

FULL_VELOCITY = 112
# Each of n voices has n to this power of its amplitude: twelve are 3 dB louder than one, not 11.
CROWD = -0.35
HOST = Voice(id=ROOM, entropy=0, redundancy=0, instrument=INSTRUMENTS.index("vibraphone"))


class Ensemble:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._closed = settings, False
        self.grid = Grid(settings.music.tempo)
        self.reached = 0.0  # every note before this time has been made
        self._parts: dict[int, Part] = {}
        self._seeds: dict[tuple[int, int], int] = {}  # by id and the seed that it came with
        self._channels = Channels()
        self._crowd = 1
        self._notes: list[Note] = []
        self._quiet_since = 0.0
        self._invitations = 0
        self._style: Rehearsed | None = None
        self._manner: Manner | None = None
        self._cadence: list[Note] = []

    def configure(self, settings: Settings, now: float, closed: bool = False) -> None:
        """While `closed`, nothing sounds but the test."""
        now = self._play(now)
        before, self._settings, self._closed = self._settings, settings, closed
        if settings.music.tempo != before.music.tempo:
            self.grid = self.grid.retuned(settings.music.tempo, now)
        if settings.music.invitation != before.music.invitation:
            self._quiet_since = now
        if closed or settings.sound.mute:
            self._notes = [note for note in self._notes if note.start < now]
        self._agree(now, anew=False)

    def restyle(self, style: Rehearsed | None, now: float) -> None:
        """None is the plain triangle."""
        if style is not self._style:
            now, self._style = self._play(now), style
            self._agree(now, anew=True)

    def hear(self, voices: Sequence[Voice], now: float) -> None:
        """Take all the voices there are. Any other falls silent."""
        now = self._play(now)
        present = self._set_apart(voices)
        if self._parts and not present:
            self._quiet_since = now
            self._close(now)
        elif present and not self._parts:
            self._open(now)
        self._channels.allot([voice for voice in present.values() if not voice.waiting])
        self._crowd = max(1, sum(map(audible, present.values())))
        before, self._parts = self._parts, {}
        for voice in present.values():
            if part := before.get(voice.id):
                gestured = voice.cue_count > part.voice.cue_count
                part.hear(voice, self.grid, now)
                if gestured and voice.cue and self._settings.music.cues and audible(voice):
                    self._sound(voice, cues.cue(voice.cue, self._for_cues, voice.octave, now))
            self._parts[voice.id] = part or Part(voice, self.grid, now)

    def advance(self, until: float) -> list[Note]:
        """The notes that start before `until` and were not handed out yet, in order."""
        self._play(until)
        due = [note for note in self._notes if note.start < until]
        self._notes = [note for note in self._notes if note.start >= until]
        return sorted(due, key=lambda note: (note.start, note.voice, note.pitch, note.length))

    def melodies(self) -> list[Melody]:
        playing = (part for part in self._parts.values() if not part.voice.waiting)
        return [part.melody for part in playing if part.melody]

    def skip(self, now: float) -> None:
        """Leave out all that should have started before `now`, as after a stall."""
        self._notes = [note for note in self._notes if note.start >= now]
        self._quiet_since += max(now - self.reached, 0)
        self.reached = max(now, self.reached)
        self._fall_in()

    def follow(self, grid: Grid) -> None:
        """Take another's beat, from the time that has been reached."""
        jumps = not math.isclose(
            grid.beat_at(self.reached), self.grid.beat_at(self.reached), rel_tol=0, abs_tol=1e-6
        )
        self.grid = grid
        if jumps:
            self._fall_in()

    def test_sound(self, now: float) -> None:
        """Five rising notes from left to right, which try both loudspeakers."""
        strokes = cues.sound_check(self._settings.music, self._play(now))
        for place, stroke in enumerate(strokes):
            host = HOST.model_copy(update={"pan": 2 * place / (len(strokes) - 1) - 1})
            self._add(host, [stroke])

    @property
    def _for_cues(self) -> Music:
        return self._manner.for_cues if self._manner else self._settings.music

    def _set_apart(self, voices: Sequence[Voice]) -> dict[int, Voice]:
        """By id. A visitor keeps the seed picked on arrival; a token's melody is its own choice."""
        present = {voice.id: voice for voice in voices}
        seeds, self._seeds = self._seeds, {}
        for voice in sorted(voices, key=lambda voice: (voice.id, voice.seed) not in seeds):
            if voice.kind == "visitor":
                if (key := (voice.id, voice.seed)) not in seeds:
                    settled = (present[id] for id, _ in self._seeds)
                    seeds[key] = seed_apart(self._settings.music, voice, settled)
                self._seeds[key] = seeds[key]
                if seeds[key] != voice.seed:
                    present[voice.id] = voice.model_copy(update={"seed": seeds[key]})
        return present

    def _agree(self, now: float, anew: bool) -> None:
        """Settle what the voices share. A piece that begins `anew` counts from the next bar."""
        before = None if anew else self._manner
        manner = Manner.of(self._style, self._settings, self.grid.beat_at(now), before)
        self._manner = before if manner == before else manner

    def _open(self, now: float) -> None:
        """A newcomer cuts short the cadence of the last piece."""
        unplayed = {note for note in self._cadence if note.start >= now}
        self._notes, self._cadence = [note for note in self._notes if note not in unplayed], []
        self._agree(now, anew=True)

    def _close(self, now: float) -> None:
        if self._manner and self._manner.harmonic and any(p.melody for p in self._parts.values()):
            strokes, made = cadence(self._manner, self.grid, now), len(self._notes)
            self._crowd = 1
            self._sound(HOST, strokes)
            self._cadence = self._notes[made:]
            self._quiet_since = strokes[-1].start + strokes[-1].length

    def _fall_in(self) -> None:
        for part in self._parts.values():
            part.fall_in(self.grid, self.reached)

    def _play(self, until: float) -> float:
        """Make the notes before `until`. Gives the first time that is still open to change."""
        if until > self.reached:
            music = self._settings.music
            for part in self._parts.values():
                strokes = part.play(self.grid, music, self._manner, self.reached, until)
                self._sound(part.voice, strokes)
            if music.invitation and not self._parts:
                self._invite(until)
            self.reached = until
        return self.reached

    def _invite(self, until: float) -> None:
        music = self._settings.music
        while (start := self._quiet_since + music.invitation) < until:
            self._invitations += 1
            dice = random.Random(f"invitation {music.seed} {self._invitations}")
            strokes = cues.invitation(self._for_cues, dice, start)
            self._sound(HOST, strokes)
            self._quiet_since = strokes[-1].start + strokes[-1].length

    def _sound(self, voice: Voice, strokes: Iterable[Stroke]) -> None:
        made = list(strokes)  # tunes go on while nobody can hear them
        if made and not self._closed:
            self._add(voice, made)

    def _add(self, voice: Voice, strokes: Iterable[Stroke]) -> None:
        sound, drum = self._settings.sound, is_drums(self._settings.music)
        if sound.mute or not sound.volume:
            return
        # In General MIDI, amplitude goes with the square of velocity.
        level = FULL_VELOCITY * math.sqrt(sound.volume * voice.volume * self._crowd**CROWD)
        channel = DRUMS if drum else self._channels.of.get(voice.id, self._channels.spare)
        for start, length, pitch, stress in strokes:
            velocity = min(max(round(level * stress), 1), 127)
            self._notes.append(
                Note(
                    start,
                    length,
                    pitch,
                    velocity,
                    voice.id,
                    voice.instrument,
                    voice.pan,
                    channel,
                    drum,
                )
            )
