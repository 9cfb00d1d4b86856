"""Time and peak memory of every command and console action, on a usual input and on ten times it.

Needs the tune collections in ../shared, from which it draws seeded samples.
"""

import os
import random
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.actions import actions
from benchmarks.footage import recording
from benchmarks.table import heading, row, verdict
from gallery.cli import COMMANDS
from tests.needs import PROGRAM, SHARED
from tests.waiting import private_config

SECONDS, TUNES, SONGS, BARS, NOTES = 15, 100, 80, 16, 500


def measure(*arguments, statuses=(0,)):
    """Wall seconds, and the peak megabytes of its largest process."""
    began = time.perf_counter()
    with tempfile.TemporaryFile("w+") as said:
        # GNU time is small, and a child starts with the peak of whoever forked it.
        line = ["/usr/bin/time", "--format=\n%M", *PROGRAM, *map(str, arguments)]
        status = subprocess.call(line, stdout=subprocess.DEVNULL, stderr=said)
        seconds = time.perf_counter() - began
        said.seek(0)
        text = said.read()
    assert status in statuses, text
    return seconds, int(text.split()[-1]) / 1000


def sample(folder, files, count, rng):
    folder.mkdir()
    for number, path in enumerate(rng.sample(sorted(files), count)):
        shutil.copy(path, folder / f"{number}{path.suffix}")
    return folder


def melody(path, count, rng):
    """A note list in which a few phrases come back, transposed, among new ones."""

    def phrase():
        return [(rng.randrange(55, 75), rng.choice([0.25, 0.5, 1])) for _ in range(12)]

    themes, notes, onset, lines = [phrase() for _ in range(count // 100)], [], 0.0, []
    while len(notes) < count:
        shift = rng.randrange(5)
        notes += [(pitch + shift, length) for pitch, length in rng.choice([phrase(), *themes])]
    for pitch, length in notes:
        lines.append(f"{onset},{pitch},{pitch},{length},0")
        onset += length
    path.write_text("\n".join(lines))
    return path


def jobs(at, times):
    """For each row, the arguments at `times` the usual size."""
    at.mkdir()
    rng, music = random.Random(times), SHARED / "music"
    film = recording(at / "film.mcap", "crowd", 83, SECONDS, times)
    tunes = sample(at / "tunes", music.glob("ryans_mammoth/*.abc"), TUNES * times, rng)
    songs = sample(at / "songs", music.glob("billboard/salami_chords/**/*.txt"), SONGS * times, rng)
    notes, style, out = melody(at / "melody.csv", NOTES * times, rng), at / "my.style", at / "out"
    frames, some = f"{SECONDS} s of 8 visitors, 640x480", f"{TUNES} tunes"
    return {
        ("track", frames): ["track", film, "--out", f"{out}.jsonl"],
        ("track --video", "the same"): [
            "track",
            film,
            "--out",
            os.devnull,
            "--video",
            f"{out}.mp4",
        ],
        ("record", "the same"): ["record", film, f"{out}.mcap"],
        ("render --midi", "the same"): ["render", film, "--midi", f"{out}.mid"],
        ("render --wav", "the same"): ["render", film, "--wav", f"{out}.wav"],
        ("render --style", "the same"): ["render", film, "--midi", f"{out}.mid", "--style", "folk"],
        ("patterns", f"{NOTES} notes"): ["patterns", notes],
        ("sections", some): ["sections", tunes],
        ("chords", f"{SONGS} songs"): ["chords", songs],
        ("learn", some): ["learn", tunes, "--out", style],
        ("classify", some): ["classify", tunes, "--style", style, "--style", "folk"],
        ("compose", f"{BARS} bars, that style"): [
            *("compose", "--style", style, "--midi", f"{out}.mid", "--seed", 1),
            *("--bars", BARS * times),
        ],
    }


def shown(seconds, megabytes):
    took = f"{seconds:.1f} s" if seconds >= 1 else f"{1000 * seconds:.0f} ms"
    return f"{took}, {megabytes:.0f} MB"


def main(at):
    usual, large = jobs(at / "usual", 1), jobs(at / "large", 10)
    places = ("--config", private_config(at), "--state-dir", at / "state")
    heading("Command", "Usual input", "On that", "On ten times that")
    helps = [measure("--help"), *(measure(name, "--help") for name in COMMANDS)]
    row("`--help`", "the slowest of all", shown(*max(helps)), "")
    for name, arguments in {
        "chain": ("--entropy", 1.3, "--redundancy", 1.1),
        "doctor": places,
        "install": ("--root", at / "root"),
        "uninstall": ("--root", at / "root"),
    }.items():
        about = "with `--root`" if "--root" in arguments else ""
        row(f"`{name}`", about, shown(*measure(name, *arguments, statuses=(0, 1))), "")
    results = {}
    for (name, about), arguments in usual.items():
        results[name] = measure(*arguments), measure(*large[name, about])
        row(f"`{name}`", about, *(shown(*result) for result in results[name]))
    for (action, small), big in zip(actions(1).items(), actions(10).values(), strict=True):
        name, _, about = action.rstrip(")").partition(" (")
        row(f"Console: {name[0].lower()}{name[1:]}", about, shown(*small), shown(*big))
    speed = SECONDS / results["render --midi"][0][0]
    print(f"\n`--help` in 0.3 s: {verdict(max(helps)[0] <= 0.3)}.")
    print(f"`render --midi` at {speed:.1f} times real time, for 5: {verdict(speed >= 5)}.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
