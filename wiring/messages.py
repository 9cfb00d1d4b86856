"""Every message between the processes. Knows nothing of sockets or bytes.

An entry is one OSC message: its fields are the arguments, in order, and a last field that is a
tuple takes all that remain. A snapshot is a bundle of entries: all that its sender has to say.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Annotated, ClassVar, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from wiring.instruments import INSTRUMENTS

MAX_VISITORS = 64
MAX_TOKENS = 16
MAX_VOICES = 96
GESTURES_KEPT = 4

Count = Annotated[int, Field(ge=0, lt=2**31)]
Share = Annotated[float, Field(ge=0, le=1)]
Metres = Annotated[float, Field(ge=-100, le=100)]
Name = Annotated[str, Field(max_length=120)]
Sentence = Annotated[str, Field(max_length=600)]
Register = Annotated[int, Field(ge=-2, le=2)]
Instrument = Annotated[int, Field(ge=0, lt=len(INSTRUMENTS))]
Factor = Annotated[int, Field(ge=1, le=36)]
Channel = Annotated[int, Field(ge=0, le=16)]


class Gesture(StrEnum):
    DOUBLE_TEMPO = "double_tempo"
    HALVE_TEMPO = "halve_tempo"
    TRIPLE_TEMPO = "triple_tempo"
    THIRD_TEMPO = "third_tempo"
    OFF_BEAT = "off_beat"
    CHANGE_INSTRUMENT = "change_instrument"
    RESET_TEMPO = "reset_tempo"


class Entry(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, extra="forbid", defer_build=True)
    address: ClassVar[str]


class Header(Entry):
    """Opens every snapshot."""

    address = "/triangle/snapshot"
    sender: Name = Field(description="The process, and its name when there are several")
    run: Name = Field(description="New at each start")
    sequence: Count = Field(description="Rises by one; older snapshots are dropped")


class Visitor(Entry):
    """From the tracker: one person."""

    address = "/triangle/visitor"
    id: Count
    x: Metres = Field(description="Metres to the camera's right")
    y: Metres = Field(description="Metres away from the camera")
    height: Metres = 1.7
    speed: float = Field(0.0, ge=0, le=100, description="Metres a second")
    crouching: bool = False
    gesture_count: Count = Field(0, description="Gestures so far, so the number of the last one")
    gestures: tuple[Gesture, ...] = Field(
        (), max_length=GESTURES_KEPT, description="The last four, oldest first"
    )


class Mount(Entry):
    """From the tracker, once it has found the floor: where the camera hangs."""

    address = "/triangle/mount"
    calibration: Name = Field(description="Changes when floor coordinates start anew")
    height: Metres
    pitch: float = Field(description="Degrees below the horizon")
    roll: float = Field(description="Degrees")


class Area(Entry):
    """From the tracker: where a standing person is tracked, gestures are read, or furniture is."""

    address = "/triangle/area"
    kind: Literal["tracked", "gestures", "furniture"]
    outline: tuple[Metres, ...] = Field(min_length=6, max_length=128, description="x, y, x, y ...")


class Picture(Entry):
    """From the tracker, while the console asks for it: the depth picture."""

    address = "/triangle/picture"
    jpeg: bytes


class Token(Entry):
    """From the console: one token on a screen."""

    address = "/triangle/token"
    id: Count
    entropy: Share = Field(description="Entropy rate, as a share of log2 N")
    redundancy: Share = Field(description="Redundancy, as a share of log2 N")
    pir: float = Field(-1.0, ge=-1, le=1, description="0 to 1; below 0 follows the settings")
    faster: Factor = Field(1, description="The tempo ratio is faster / slower")
    slower: Factor = 1
    off_beat: bool = False
    instrument: int = Field(-1, ge=-1, lt=len(INSTRUMENTS), description="-1 lets the mapper choose")
    octave: Register = Field(0, description="The register, in octaves from the middle")
    volume: Share = 0.8
    seed: Count = Field(0, description="Fixes the melody; 0 lets the mapper choose")
    channel: Channel = Field(0, description="A fixed MIDI channel; 0 lets the generator choose")


class Voice(Entry):
    """From the mapper: one melody."""

    address = "/triangle/voice"
    id: Count = Field(description="Lasts as long as the voice")
    entropy: Share = Field(description="Entropy rate, as a share of log2 N")
    redundancy: Share = Field(description="Redundancy, as a share of log2 N")
    pir: Share = 1.0
    faster: Factor = Field(1, description="The tempo ratio is faster / slower")
    slower: Factor = 1
    off_beat: bool = False
    instrument: Instrument = 0
    octave: Register = Field(0, description="The register, in octaves from the middle")
    volume: Share = 0.8
    pan: float = Field(0.0, ge=-1, le=1, description="-1 is left, for someone facing the camera")
    seed: Count = Field(1, description="Fixes the random stream and the notes of the symbols")
    channel: Channel = Field(0, description="A fixed MIDI channel; 0 lets the generator choose")
    waiting: bool = Field(False, description="Silent until its turn comes")
    cue_count: Count = Field(0, description="Rises with each gesture")
    cue: Gesture | Literal[""] = Field("", description="The last gesture")
    colour: Count = Field(0, description="The lowest number that was free")
    kind: Literal["visitor", "token"] = "visitor"
    sender: Name = Field("", description="Who placed it")
    owner: Count = Field(0, description="The id that its sender gave to the visitor or token")
    x: Metres = Field(0.0, description="Where the visitor stands; 0 for a token")
    y: Metres = 0.0


class Triangle(Entry):
    """From the mapper: the triangle on the floor."""

    address = "/triangle/corners"
    fitted: bool = Field(description="False when the curator set it")
    corners: tuple[Metres, ...] = Field(
        min_length=6, max_length=6, description="x and y of repetition, periodicity and noise"
    )


class Melody(Entry):
    """From the generator: the chain that a voice is playing."""

    address = "/triangle/melody"
    voice: Count
    number: Count = Field(description="Rises when the voice locks on to another chain")
    entropy: float = Field(description="Bits")
    redundancy: float = Field(description="Bits")
    pir: float = Field(description="Bits")
    section: Name = Field("", description="A or B while a phrase comes back")
    again: bool = Field(False, description="The section is being played for the second time")
    matrix: tuple[float, ...] = Field(max_length=256, description="Row by row")


class Played(Entry):
    """From the generator: a note, repeated in snapshots for a second so that none is lost."""

    address = "/triangle/note"
    number: Count
    voice: Count
    start_ms: Count = Field(description="On the generator's clock, which wraps at 2^31")
    length: float = Field(ge=0, le=600, description="Seconds")
    pitch: int = Field(ge=0, le=127)
    velocity: int = Field(ge=1, le=127)
    instrument: Instrument
    drum: bool = False


class Playing(Entry):
    """From the generator: its clock and outputs."""

    address = "/triangle/playing"
    now_ms: Count = Field(description="The clock that notes start on")
    output: Name = Field(description="Where notes go")
    ports: tuple[Name, ...] = Field((), max_length=64, description="The MIDI ports on offer")


class Recording(Entry):
    """From the tracker, while it stores depth frames."""

    address = "/triangle/recording"
    path: Sentence
    seconds: Count


class Request(Entry):
    """An action, repeated until the receiver's snapshot has a `done` for it."""

    address = "/triangle/request"
    number: Count
    action: Literal["start_recording", "stop_recording", "recalibrate", "test_sound"]


class Watching(Entry):
    """Asks the tracker for pictures for as long as it is sent."""

    address = "/triangle/watching"


class Done(Entry):
    """Echoes the last request of one sender."""

    address = "/triangle/done"
    run: Name
    number: Count


class Health(Entry):
    """From each process: proof that its work loop turns."""

    address = "/triangle/health"
    dropped: Count = Field(description="Datagrams refused since it started")


class Fault(Entry):
    """From any process, for as long as something is wrong."""

    address = "/triangle/fault"
    code: Name = Field(description="A fixed word for scripts, such as no_camera")
    sentence: Sentence = Field(description="What is wrong and what to do")


E = TypeVar("E", bound=Entry)


@dataclass(frozen=True)
class Snapshot:
    header: Header
    entries: tuple[Entry, ...]

    def all(self, kind: type[E]) -> list[E]:
        return [entry for entry in self.entries if type(entry) is kind]

    def one(self, kind: type[E]) -> E | None:
        return next(iter(self.all(kind)), None)
