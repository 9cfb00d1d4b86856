import logging
import math
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from gallery.arguments import SOURCE, check_outputs, seconds
from tracker.sources import camera_in
from wiring.problem import Problem

log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SOURCE", help=SOURCE)
    add("--midi", type=Path, metavar="F.mid", help="write the notes, one track a voice")
    add("--wav", type=Path, metavar="F.wav", help="write the built-in synth's sound")
    add("--seed", type=int, metavar="N", help="other melodies for the same visitors")
    add("--style", metavar="F", help="play in a style: its file, or a name such as folk")
    add("--duration", type=seconds, metavar="S", help="stop after this many seconds of frames")


def _check(args: Namespace) -> None:
    if not (args.midi or args.wav):
        raise Problem("Say what to write: --midi F.mid, --wav F.wav, or both.")
    if camera_in(args.source) and not args.duration:
        raise Problem("A camera never ends, so give --duration.")
    check_outputs(args.midi, args.wav)


def run(args: Namespace) -> None:
    from gallery.render import music
    from gallery.replay import recorded_settings
    from generator.midi.file import write_midi
    from generator.midi.ports import switches
    from generator.styled.shelf import Shelf
    from generator.synth import write_wav
    from tracker.core import Sight
    from tracker.offline import sights
    from wiring.files import state_folder
    from wiring.settings import layers

    asked = {"music": {} if args.seed is None else {"seed": args.seed}}
    shelf = Shelf(args.config, state_folder(args.state_dir))
    _check(args)
    settings = layers.load(args.config, None, asked, recorded_settings(args.source, 0, shelf))
    name = settings.music.style if args.style is None else args.style
    # A file on the command line is looked for here, and not beside the settings.
    style = shelf.load(name, Path() if args.style else None)
    times = []

    def timed() -> Iterator[tuple[float, Sight]]:
        for seen in sights(args.source, args.duration or math.inf):
            times.append(seen.t)
            yield seen.t, seen.sight

    notes = list(music(timed(), settings, style))
    length = times[-1] - times[0] if times else 0.0
    if args.midi:
        write_midi(notes, args.midi, settings.music.tempo, switches(settings.sound))
    if args.wav:
        write_wav(notes, args.wav, length)
    voices = len({note.voice for note in notes})
    log.info("Seconds: %.1f. Voices: %d. Notes: %d.", length, voices, len(notes))
